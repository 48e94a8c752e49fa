//! Buffer instructions: range checks, swizzling and formats.

use crate::kernel::Kernel;

/// The last dword of a raw buffer's descriptor.
const RAW_GFX9: u32 = 0x0002_7fac;
const RAW_GFX11: u32 = 0x3101_6fac;

/// A kernel with a descriptor of the buffer in `s[8:11]`. `stride` is the upper half of its second dword.
fn kernel(cpu: &str, stride: u32, records: u32, options: u32, body: &str) -> Kernel {
    let descriptor = format!(
        "s_mov_b32 s8, s4 | s_or_b32 s9, s5, {} | s_mov_b32 s10, {records} | s_mov_b32 s11, {options}",
        stride << 16
    );
    Kernel::new(cpu, &format!("{descriptor} | {body}"))
}

#[test]
fn each_dword_is_checked_by_itself() {
    let body = "buffer_load_dwordx2 v[4:5], v1, s[8:11], 0 offen offset:4 | s_waitcnt 0 | v_add_u32 v2, v4, v5";
    assert_eq!(kernel("gfx942", 0, 16, RAW_GFX9, body).v2(), [1 + 2, 2 + 3, 3, 0]);
}

#[test]
fn stores_out_of_range_are_dropped() {
    let body = "v_mov_b32 v2, 9 | buffer_store_b32 v2, v1, s[8:11], 0 offen";
    assert_eq!(kernel("gfx1100", 0, 10, RAW_GFX11, body).words()[..4], [9, 9, 2, 3]);
}

#[test]
fn the_scalar_offset_counts_in_the_range_only_on_rdna() {
    let body = "buffer_load_dword v2, v1, s[8:11], 8 offen";
    assert_eq!(kernel("gfx900", 0, 12, RAW_GFX9, body).v2(), [2, 3, 4, 0]);
    assert_eq!(kernel("gfx1100", 0, 12, RAW_GFX11, body).v2(), [2, 0, 0, 0]);
}

#[test]
fn a_descriptor_without_a_format_is_unbound() {
    assert_eq!(kernel("gfx942", 0, 64, 0, "buffer_load_dword v2, v1, s[8:11], 0 offen").v2(), [0; 4]);
}

#[test]
fn a_structured_buffer_checks_the_index() {
    let body = "buffer_load_dword v2, v0, s[8:11], 0 idxen offset:4";
    assert_eq!(kernel("gfx900", 12, 3, RAW_GFX9, body).v2(), [1, 4, 7, 0]);
}

#[test]
fn swizzling_interleaves_the_dwords_of_eight_records() {
    let body = "buffer_load_dwordx2 v[4:5], v0, s[8:11], 0 idxen offset:4 | s_waitcnt 0 | v_mov_b32 v2, v5";
    assert_eq!(kernel("gfx900", 0x8000 | 16, 8, RAW_GFX9, body).v2(), [16, 17, 18, 19]);
}

#[test]
fn the_private_segment_buffer_reaches_the_same_scratch_as_flat_scratch() {
    let code =
        "s_load_dwordx2 s[4:5], s[4:5], 0 | v_lshlrev_b32 v1, 2, v0 | s_add_u32 s0, s0, s9 | s_addc_u32 s1, s1, 0
        s_add_u32 flat_scratch_lo, s6, s9 | s_addc_u32 flat_scratch_hi, s7, 0
        buffer_store_dword v0, off, s[0:3], 0 offset:8 | v_mov_b32 v3, 8 | scratch_load_dword v2, v3, off";
    let kernel =
        Kernel::bare("gfx900", code).with("user_sgpr_private_segment_buffer 1").with("user_sgpr_flat_scratch_init 1");
    let kernel = kernel.with("system_sgpr_private_segment_wavefront_offset 1").with("private_segment_fixed_size 12");
    assert_eq!(kernel.items(130).v2(), (0..130).collect::<Vec<_>>());
}

#[test]
fn a_typed_load_converts_and_fills_in_missing_components() {
    let load =
        "tbuffer_load_format_xyzw v[4:7], v1, s[8:11], 0 format:[BUF_FMT_8_8_UNORM] offen offset:1008 | s_waitcnt 0";
    let component =
        |register| kernel("gfx1100", 0, 1024, RAW_GFX11, &format!("{load} | v_mov_b32 v2, {register}")).v2();
    assert_eq!(component("v4"), [252.0, 253.0, 254.0, 255.0].map(|value: f32| (value / 255.0).to_bits()));
    assert_eq!([component("v6")[0], component("v7")[0]], [0, 1.0_f32.to_bits()]);
}

#[test]
fn a_typed_store_saturates_and_packs_from_the_lowest_bits() {
    let body = "v_mov_b32 v4, 2000 | v_mov_b32 v5, 1 | v_mov_b32 v6, 0 | v_mov_b32 v7, 2
        tbuffer_store_format_xyzw v[4:7], v1, s[8:11], 0 format:[BUF_DATA_FORMAT_2_10_10_10,BUF_NUM_FORMAT_UINT] offen";
    assert_eq!(kernel("gfx900", 0, 64, RAW_GFX9, body).words()[0], 1023 | 1 << 10 | 2 << 30);
}

#[test]
fn a_formatted_load_follows_the_descriptors_selections() {
    const SWAPPED_32_32_UINT: u32 = 11 << 15 | 4 << 12 | 0o45;
    let body = "buffer_load_format_d16_xy v2, v1, s[8:11], 0 offen";
    assert_eq!(kernel("gfx900", 0, 64, SWAPPED_32_32_UINT, body).v2()[2], 2 << 16 | 3);
}

#[test]
fn a_scalar_buffer_load_reads_zero_past_the_end() {
    let body =
        "s_buffer_load_b64 s[12:13], s[8:11], 8 | s_waitcnt 0 | s_lshl4_add_u32 s12, s13, s12 | v_mov_b32 v2, s12";
    assert_eq!(kernel("gfx1100", 0, 12, RAW_GFX11, body).v2()[0], 2);
}

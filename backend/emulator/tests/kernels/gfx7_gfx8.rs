//! What only gfx7 and gfx8 have.

use gcn_emulator::Cause;

use crate::kernel::{Kernel, stops, v2};

/// The body also has the address of the work-item's word in `v[4:5]`. What it leaves in `v2` is stored there.
fn kernel(cpu: &str, body: &str) -> Kernel {
    let add = if cpu == "gfx700" { "v_add_i32" } else { "v_add_u32" };
    let address = format!("v_mov_b32 v5, s5 | {add} v4, vcc, s4, v1 | v_addc_u32 v5, vcc, 0, v5, vcc");
    Kernel::new(cpu, &format!("{address} | {body} | s_waitcnt 0 | flat_store_dword v[4:5], v2"))
}

#[test]
fn addr64_adds_a_whole_address_and_has_no_range() {
    let body = "s_mov_b64 s[8:9], 8 | s_mov_b32 s10, 0 | s_mov_b32 s11, 0xf000 \
                | buffer_load_dword v2, v[4:5], s[8:11], 4 addr64 offset:16";
    assert_eq!(v2(kernel("gfx700", body)), [7, 8, 9, 10]);
}

#[test]
fn a_scalar_offset_counts_words_on_gfx7() {
    let body = "s_load_dword s6, s[4:5], 8 | s_waitcnt 0 | v_mov_b32 v2, s6";
    assert_eq!(["gfx700", "gfx803"].map(|cpu| v2(kernel(cpu, body))[0]), [8, 2]);
    let far = "s_sub_u32 s4, s4, 0x40000 | s_subb_u32 s5, s5, 0 | s_load_dword s6, s[4:5], 0x10003 | s_waitcnt 0 \
               | v_mov_b32 v2, s6";
    assert_eq!(v2(kernel("gfx700", far)), [3; 4]);
}

#[test]
fn m0_limits_the_lds() {
    let with = |start| kernel("gfx803", &format!("{start} | ds_write_b32 v1, v0 | ds_read_b32 v2, v1"));
    assert_eq!(v2(with("s_mov_b32 m0, 16")), [0, 1, 2, 3]);
    stops(with("s_mov_b32 m0, 12"), Cause::Address, "lane 3 goes beyond the 12 bytes");
    stops(with("s_nop 0"), Cause::Address, "has not been set");
}

#[test]
fn the_lds_needs_alignment() {
    stops(kernel("gfx700", "s_mov_b32 m0, -1 | ds_read_b64 v[2:3], v1"), Cause::Address, "not a multiple of 8");
}

#[test]
fn flat_loads_of_global_memory_finish_in_order() {
    let loads = "flat_load_dword v3, v[4:5] | flat_load_dword v6, v[4:5]";
    let with = |count| kernel("gfx803", &format!("{loads} | s_waitcnt vmcnt({count}) | v_lshlrev_b32 v2, 1, v3"));
    assert_eq!(v2(with(1)), [0, 2, 4, 6]);
    stops(with(2), Cause::MissingWait, "vmcnt(1)");
}

//! LDS, and the exchanges between lanes that use its crossbar.

use gcn_emulator::Cause;

use crate::kernel::Kernel;

/// Word `i` of LDS becomes `i`, for as many words as there are work-items.
const NUMBERED: &str = "ds_write_b32 v1, v0 | s_waitcnt 0";

#[test]
fn two_addresses_count_elements() {
    let body = "v_mov_b32 v3, 9 | ds_write2st64_b32 v1, v0, v3 offset0:1 offset1:2
        ds_read2_b32 v[4:5], v1 offset0:64 offset1:128 | s_waitcnt 0 | v_add_u32 v2, v4, v5";
    assert_eq!(Kernel::new("gfx942", body).v2(), [9, 10, 11, 12]);
}

#[test]
fn addresses_wrap_at_32_bits() {
    let body = format!("{NUMBERED} | v_mov_b32 v3, -4 | ds_load_b32 v2, v3 offset:12");
    assert_eq!(Kernel::new("gfx1100", &body).v2(), [2; 4]);
}

#[test]
fn lds_ends_where_the_launch_says() {
    let kernel = || Kernel::new("gfx1100", "ds_store_b32 v1, v0 offset:1012");
    let stop = kernel().stop(Cause::Address);
    assert_eq!(stop.message, "lane 3 writes 4 bytes at LDS address 0x400; the work-group has 1024 bytes");
    let mut larger = kernel();
    larger.launch.dynamic_lds = 4;
    assert_eq!(larger.stats().waves, 1);
}

#[test]
fn each_group_starts_with_garbage() {
    let body = "ds_load_b32 v2, v1 | ds_store_b32 v1, v0";
    let [one, two] = [4, 8].map(|items| Kernel::new("gfx1100", body).grid(&[items], &[4]).v2());
    assert!(one == two && one.iter().all(|&value| value > 0xffff));
}

#[test]
fn compare_and_store_exchanged_its_operands_on_gfx11() {
    let after = |cpu, swap: &str| {
        Kernel::new(
            cpu,
            &format!("{NUMBERED} | v_mov_b32 v3, 1 | v_mov_b32 v4, 2 | {swap} v1, v3, v4 | ds_read_b32 v2, v1"),
        )
        .v2()
    };
    assert_eq!(after("gfx1030", "ds_cmpst_b32"), [0, 2, 2, 3]);
    assert_eq!(after("gfx1100", "ds_cmpstore_b32"), [0, 1, 1, 3]);
}

#[test]
fn atomics_compute_what_the_manual_says() {
    let cases = [
        ("gfx1100", "ds_rsub_u32 v1, v3", [2, 1, 0, u32::MAX]),
        ("gfx1100", "ds_dec_u32 v1, v3", [2, 0, 1, 2]),
        ("gfx1100", "ds_mskor_b32 v1, v3, v1", [0, 5, 8, 13]),
        ("gfx1100", "ds_wrap_rtn_b32 v4, v1, v3, v1", [0, 5, 0, 1]),
        ("gfx1201", "ds_cond_sub_u32 v1, v3", [0, 1, 0, 1]),
        ("gfx1201", "ds_sub_clamp_u32 v1, v3", [0, 0, 0, 1]),
        ("gfx1201", "ds_min_i32 v1, v3", [0, 1, 2, 2]),
        ("gfx900", "ds_write_b32 v1, v3 offset:16 | ds_add_src2_u32 v1 offset:4", [2, 3, 4, 5]),
    ];
    for (cpu, atomic, expected) in cases {
        let body = format!("{NUMBERED} | v_mov_b32 v3, 2 | {atomic} | ds_read_b32 v2, v1");
        assert_eq!(Kernel::new(cpu, &body).v2(), expected, "{atomic}");
    }
}

#[test]
fn a_float_addition_follows_the_denormal_mode() {
    let kernel = || Kernel::new("gfx1100", &format!("{NUMBERED} | ds_add_f32 v1, v0 | ds_load_b32 v2, v1"));
    assert_eq!(kernel().v2(), [0, 2, 4, 6]);
    assert_eq!(kernel().with("float_denorm_mode_32 0").v2(), [0; 4]);
}

#[test]
fn append_counts_the_active_lanes() {
    let body = format!("{NUMBERED} | s_mov_b32 m0, 4 | ds_append v3 offset:4 | ds_consume v2 offset:4");
    assert_eq!(Kernel::new("gfx1100", &body).v2(), [2 + 4; 4]);
}

#[test]
fn bpermute_stays_in_its_half_of_the_wave_on_gfx11() {
    let pulled = |cpu| Kernel::new(cpu, "ds_bpermute_b32 v2, v1, v0 offset:4").items(64).v2()[31];
    assert_eq!([pulled("gfx942"), pulled("gfx1100-w64"), pulled("gfx1201-w64")], [32, 0, 32]);
}

#[test]
fn inactive_lanes_give_zero() {
    assert_eq!(Kernel::new("gfx1100", "ds_bpermute_b32 v2, v1, v1 offset:4").v2(), [4, 8, 12, 0]);
    assert_eq!(Kernel::new("gfx1100", "ds_permute_b32 v2, v1, v1 offset:8").v2(), [0, 0, 0, 4]);
}

#[test]
fn swizzles_have_four_modes() {
    let first = |pattern: &str| {
        Kernel::new("gfx942", &format!("ds_swizzle_b32 v2, v0 offset:{pattern}")).items(64).v2()[32..36].to_vec()
    };
    assert_eq!(first("swizzle(QUAD_PERM,3,3,0,1)"), [35, 35, 32, 33]);
    assert_eq!(first("swizzle(SWAP,16)"), [48, 49, 50, 51]);
    assert_eq!(first("swizzle(ROTATE,1,1)"), [63, 32, 33, 34]);
    assert_eq!(first("swizzle(FFT,0)"), [32, 48, 40, 56]);
}

#[test]
fn a_transposing_read_gives_each_lane_a_column() {
    let body =
        "v_lshlrev_b32 v3, 1, v0 | ds_write_b16 v3, v0 | v_lshlrev_b32 v3, 3, v0 | ds_read_b64_tr_b16 v[2:3], v3";
    assert_eq!(Kernel::new("gfx950", body).items(64).v2()[5], 21 << 16 | 5);
}

//! Integer instructions, and how operands of every kind are read and written.

use super::check;

#[test]
fn only_some_scalar_instructions_write_scc() {
    for keeps in ["s_mov_b32 s0, 0", "s_mul_i32 s0, 0, 0", "s_brev_b32 s0, 0", "s_bfm_b32 s0, 0, 0", "s_mulk_i32 s0, 0"]
        .into_iter()
        .chain(["s_ff1_i32_b32 s0, 1", "s_sext_i32_i8 s0, 0", "s_pack_ll_b32_b16 s0, 0, 0", "s_bitset0_b32 s0, 0"])
    {
        check("gfx942", &[&format!("scc = 0x1; {keeps} => scc 0x1")]);
    }
    for clears in
        ["s_not_b32 s0, -1", "s_lshl_b64 s[0:1], 0, 1", "s_bfe_u32 s0, 1, 0", "s_abs_i32 s0, 0", "s_addk_i32 s0, 1"]
            .into_iter()
            .chain(["s_bcnt1_i32_b32 s0, 0", "s_wqm_b64 s[0:1], 0", "s_min_u32 s0, 2, 1", "s_andn2_b32 s0, 1, 1"])
    {
        check("gfx942", &[&format!("scc = 0x1; {clears} => scc 0x0")]);
    }
}

#[test]
fn scc_carries_and_reports_overflow() {
    check(
        "gfx1100",
        &[
            "s_add_u32 s0, -1, 2; s_addc_u32 s1, 0, 0 => s[0:1] 0x1_00000001",
            "scc = 0x1; s_addc_u32 s0, 5, -1 => scc 0x1",
            "s_sub_u32 s0, 0, 1; s_subb_u32 s1, 0, 0 => s[0:1] 0xffffffff_ffffffff",
            "s_add_i32 s0, -1, 2 => scc 0x0",
            "s_add_i32 s0, 0x7fffffff, 1 => scc 0x1",
            "s_lshl4_add_u32 s0, 0x10000000, 0 => scc 0x1",
            "s0 = 0xffffffff; s_cmpk_eq_i32 s0, 0xffff => scc 0x1",
            "s0 = 0xffffffff; s_cmpk_eq_u32 s0, 0xffff => scc 0x0",
            "s0 = 0x7; s_cmov_b32 s0, 1 => s0 0x7",
            "s_add_u32 null, 1, 2; s_mov_b64 s[0:1], null => s[0:1] 0x0",
        ],
    );
}

#[test]
fn a_64_bit_literal_has_its_sign_only_for_signed_instructions() {
    check(
        "gfx1100",
        &[
            "s_mov_b64 s[0:1], 0x80000000 => s[0:1] 0x80000000",
            "s_ashr_i64 s[0:1], 0x80000000, 0 => s[0:1] 0xffffffff_80000000",
            "s_mov_b64 s[0:1], -2 => s[0:1] 0xffffffff_fffffffe",
        ],
    );
}

#[test]
fn exec_is_saved_and_combined() {
    check(
        "gfx942",
        &[
            "s_and_saveexec_b64 s[0:1], 6 => exec 0x6",
            "exec = 0x3; s_andn2_saveexec_b64 s[0:1], 6 => s[0:1] 0x3",
            "exec = 0x3; s_andn2_saveexec_b64 s[0:1], 6 => exec 0x4",
            "exec = 0x3; s_andn1_wrexec_b64 s[0:1], 6 => s[0:1] 0x1",
            "v_cmpx_gt_u32 vcc, 3, v255 => vcc 0x7",
        ],
    );
    check("gfx1100", &["v_cmpx_gt_u32 3, v255 => exec_lo 0x7", "vcc_lo = 0x5; v_cmpx_gt_u32 3, v255 => vcc_lo 0x5"]);
}

#[test]
fn inactive_lanes_keep_their_registers_and_clear_their_mask_bits() {
    check(
        "gfx942",
        &[
            "v0 = 0x9; exec = 0x2; v_mov_b32 v0, 1 => v0 0x9",
            "vcc = 0xff; exec = 0x80000000_00000002; v_cmp_eq_u32 vcc, v0, v0 => vcc 0x80000000_00000002",
            "v0 = 0x1; exec = 0x5; v_add_co_u32 v0, vcc, -1, v0 => vcc 0x5",
        ],
    );
    check("gfx1100", &["vcc_hi = 0x5; v_cmp_eq_u32 vcc_lo, v0, v0 => vcc 0x5_ffffffff"]);
}

#[test]
fn clamp_saturates_integers() {
    check(
        "gfx1100",
        &[
            "v_add_nc_u32 v0, -1, 2 clamp => v0 0xffffffff",
            "v_subrev_nc_u32 v0, 2, 1 clamp => v0 0x0",
            "v_sub_nc_i32 v0, 0x80000000, 1 clamp => v0 0x80000000",
            "v_add_co_u32 v0, s0, -1, 2 clamp => s0 0xffffffff",
            "v_mad_i32_i24 v0, 0x7fffff, 0x7fffff, 0 clamp => v0 0x7fffffff",
            "v_mad_u16 v0.l, 0x4000, 8, 0 clamp => v0 0xffff",
            "v_pk_sub_i16 v0, 0x80000005, 1 op_sel_hi:[1,0] clamp => v0 0x80000004",
            "v_dot4_u32_u8 v0, 2, 1, -1 clamp => v0 0xffffffff",
        ],
    );
}

#[test]
fn wide_products_carry() {
    check(
        "gfx1100",
        &[
            "v_mad_u64_u32 v[0:1], s0, -1, -1, -1 => v[0:1] 0xfffffffe_00000000",
            "v_mad_u64_u32 v[0:1], s0, -1, -1, -1 => s0 0xffffffff",
            "v_mad_i64_i32 v[0:1], null, -2, 3, 1 => v[0:1] 0xffffffff_fffffffb",
            "v_dot4_i32_iu8 v0, 0xff, 0xff, 0 neg_lo:[1,0,0] => v0 0xffffff01",
        ],
    );
}

#[test]
fn a_16_bit_result_keeps_or_clears_the_other_half() {
    check(
        "gfx900",
        &[
            "v0 = 0x55550001; v_add_u16 v0, 1, v0 => v0 0x2",
            "v0 = 0x55550001; v_mad_u16 v0, v0, 2, 1 => v0 0x55550003",
            "v0 = 0x00050001; v_mad_u16 v0, v0, 2, 1 op_sel:[1,0,0,1] => v0 0x000b0001",
            "v0 = 0x55550001; v_mad_legacy_u16 v0, v0, 2, 1 => v0 0x3",
        ],
    );
    check("gfx1030", &["v0 = 0x55550001; v_add_nc_u16 v0, 1, v0 => v0 0x55550002"]);
    check(
        "gfx1100",
        &[
            "v0 = 0x00050001; v_add_nc_u16 v0.h, v0.h, v0.l => v0 0x00060001",
            "v0 = 0x00050001; v_mov_b16 v0.l, v0.h => v0 0x00050005",
            "v0 = 0x00050001; v_swap_b16 v0.l, v0.h => v0 0x00010005",
            "v0 = 0x80000001; v_cvt_i32_i16 v0, v0.h => v0 0xffff8000",
            "v1 = 0x00040008; v_alignbit_b32 v0, 0, 0x100, v1.h => v0 0x10",
        ],
    );
}

#[test]
fn sdwa_selects_and_places_parts() {
    let selected = "v0 = 0x11111111; v1 = 0x00f00300; v_add_u32_sdwa v0, sext(v1), v1";
    let sources = "src0_sel:BYTE_2 src1_sel:BYTE_1";
    check(
        "gfx900",
        &[
            &format!("{selected} dst_sel:DWORD dst_unused:UNUSED_PAD {sources} => v0 0xfffffff3"),
            &format!("{selected} dst_sel:BYTE_1 dst_unused:UNUSED_PAD {sources} => v0 0xf300"),
            &format!("{selected} dst_sel:BYTE_1 dst_unused:UNUSED_SEXT {sources} => v0 0xfffff300"),
            &format!("{selected} dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE {sources} => v0 0xfff31111"),
            "v1 = 0x3c000000; v_cvt_f32_f16_sdwa v0, -v1 src0_sel:WORD_1 => v0 0xbf800000",
        ],
    );
}

#[test]
fn both_halves_of_a_pair_read_before_either_writes() {
    let exchange = "v0 = 0x1; v1 = 0x2; v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v1, v0";
    check(
        "gfx1100",
        &[
            &format!("{exchange} => v[0:1] 0x1_00000002"),
            "v3 = 0x7; vcc_lo = 0x1; \
             v_dual_cndmask_b32 v0, v2, v3 :: v_dual_add_nc_u32 v1, 1, v0 => v[0:1] 0x1_00000007",
        ],
    );
}

#[test]
fn bytes_are_averaged_and_compared() {
    check("gfx942", &["v1 = 0x01ff04; v2 = 0x02ff01; v3 = 0x010002; v_lerp_u8 v0, v1, v2, v3 => v0 0x02ff02"]);
    check(
        "gfx942",
        &[
            "v[2:3] = 0x07060504_03020100; v_qsad_pk_u16_u8 v[0:1], v[2:3], 1, 0 => v[0:1] 0x0011000d_00090007",
            "v[2:3] = 0x07060504_03020100; v_mqsad_pk_u16_u8 v[0:1], v[2:3], 1, 0 => v[0:1] 0x00020001_00000001",
        ],
    );
}

#[test]
fn a_truth_table_is_a_modifier() {
    check("gfx950", &["v1 = 0xf0; v2 = 0xcc; v3 = 0xaa; v_bitop3_b32 v0, v1, v2, v3 bitop3:0xe8 => v0 0xe8"]);
}

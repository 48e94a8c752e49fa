//! One instruction of each format with the words that `llvm-mc` gives it, and the other ways to write instructions.

use super::{read, target, text_of};

fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

#[test]
fn each_format_has_the_words_of_llvm() {
    #[rustfmt::skip]
    let cases: &[(&str, &str, &[u32])] = &[
        ("gfx1250", "s_mov_b64 s[0:1], 0x123456789", &[0xbe8001fe, 0x23456789, 0x00000001]),
        ("gfx1250", "v_add_f64_e32 v[0:1], lit64(0x1), v[2:3]", &[0x040004fe, 0x00000001, 0x00000000]),
        ("gfx1250", "v_dual_fma_f32 v10, -v1, v2, v3 :: v_dual_bitop2_b32 v8, v0, v1 bitop3:0x40",
            &[0xcf4d2101, 0x03020300, 0x0840010a]),
        ("gfx1250", "flat_load_b32 v1, v2, s[4:5] offset:-8 scale_offset", &[0xec050004, 0x00010001, 0xfffff802]),
        ("gfx1250", "tensor_load_to_lds s[0:3], s[4:11]", &[0xd0710001, 0x7c000000, 0x7c7c0400]),
        ("gfx700", "s_load_dwordx2 s[4:5], s[2:3], 0x12345", &[0xc04202ff, 0x00012345]),
        ("gfx700", "buffer_load_dword v1, v[2:3], s[4:7], s1 addr64 offset:16 glc", &[0xe030c010, 0x01010102]),
        ("gfx700", "v_add_i32_e64 v0, s[2:3], v1, v2", &[0xd24a0200, 0x00020501]),
        ("gfx700", "v_mul_f32_e32 v0, 0x3e22f983, v1", &[0x100002ff, 0x3e22f983]),
        ("gfx700", "ds_write_b32 v1, v2 offset:8 gds", &[0xd8360008, 0x00000201]),
        ("gfx803", "s_load_dwordx2 s[4:5], s[2:3], 0x12345", &[0xc0060101, 0x00012345]),
        ("gfx803", "flat_load_dword v1, v[2:3] glc", &[0xdc510000, 0x01000002]),
        ("gfx803", "v_add_u32_e32 v0, vcc, v1, v2", &[0x32000501]),
        ("gfx803", "v_cmp_lt_i16 vcc, sext(v1), v4 src0_sel:BYTE_1 src1_sel:WORD_1", &[0x7d4208f9, 0x05090001]),
        ("gfx803", "buffer_load_format_d16_xy v[0:1], off, s[4:7], 0", &[0xe0240000, 0x80010000]),
        ("gfx900", "s_add_u32 s0, 0x12345, vcc_lo", &[0x80006aff, 0x00012345]),
        ("gfx900", "s_load_dwordx2 s[4:5], s[2:3], s6 offset:0x10 glc", &[0xc0074101, 0x0c000010]),
        ("gfx900", "s_sendmsg sendmsg(MSG_GS, GS_OP_EMIT, 1)", &[0xbf900122]),
        ("gfx900", "s_waitcnt vmcnt(17) lgkmcnt(0)", &[0xbf8c4071]),
        ("gfx900", "v_cmp_lt_i16_sdwa s[2:3], sext(v1), s4 src0_sel:BYTE_1 src1_sel:WORD_1", &[0x7d4208f9, 0x85098201]),
        ("gfx900", "v_interp_p1_f32_e32 v1, v2, attr3.y", &[0xd4040d02]),
        ("gfx900", "tbuffer_load_format_x v1, v2, s[4:7], 0 format:[BUF_DATA_FORMAT_32] idxen",
            &[0xe8202000, 0x80010102]),
        ("gfx900", "exp mrt1 v1, v1, off, off done compr", &[0xc4000c13, 0x00000001]),
        ("gfx942", "v_pk_fma_f32 v[0:1], v[2:3], 0.5, s[4:5] op_sel_hi:[1,0,1] neg_lo:[0,0,1]",
            &[0xd3b04000, 0x8811e102]),
        ("gfx942", "v_mfma_f32_16x16x16_f16 a[0:3], v[4:5], a[6:7], a[0:3] cbsz:1 blgp:2", &[0xd3cd8100, 0x54020d04]),
        ("gfx942", "global_atomic_add v1, v2, v3, s[4:5] offset:-8 sc0 sc1", &[0xdf099ff8, 0x01040302]),
        ("gfx942", "ds_write2_b64 v1, a[2:3], a[4:5] offset0:1 offset1:2", &[0xda9c0201, 0x00040201]),
        ("gfx950", "v_bitop3_b32 v0, v1, v2, s3 bitop3:0x96", &[0xd2340200, 0xd00e0501]),
        ("gfx950",
            "v_mfma_scale_f32_16x16x128_f8f6f4 v[0:3], v[4:7], v[8:13], v[0:3], v20, v21 op_sel_hi:[1,0,0] cbsz:4 blgp:2",
            &[0xd3ac0000, 0x08022b14, 0xd3ad0c00, 0x44021104]),
        ("gfx1030", "image_sample_l v[0:1], [v4, v9, v6], s[8:15], s[4:7] dmask:0x5 dim:SQ_RSRC_IMG_2D",
            &[0xf090050a, 0x00220004, 0x00000609]),
        ("gfx1100", "v_dual_fmamk_f32 v0, v1, 0x40400000, v3 :: v_dual_cndmask_b32 v5, v2, v4",
            &[0xc8920701, 0x00040902, 0x40400000]),
        ("gfx1030", "v_add_co_ci_u32_e64 v0, s1, 0x12345, v3, s4", &[0xd5280100, 0x001206ff, 0x00012345]),
        ("gfx1100", "v_fma_f16 v0.h, -v1.l, |v2.h|, 1.0 op_sel:[0,1,0,1] clamp", &[0xd648d200, 0x23ca0501]),
        ("gfx1100", "v_max3_f32_e64_dpp v0, v1, v2, v3 dpp8:[7,6,5,4,3,2,1,0] fi:1",
            &[0xd61c0000, 0x040e04ea, 0x05397701]),
        ("gfx1100", "s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(SALU_CYCLE_1)", &[0xbf870491]),
        ("gfx1100", "ds_swizzle_b32 v0, v1 offset:swizzle(SWAP,16)", &[0xd8d4401f, 0x00000001]),
        ("gfx1100", "scratch_store_b64 off, v[2:3], s4 offset:16", &[0xdc6d0010, 0x00040200]),
        ("gfx1201", "buffer_load_b64 v[0:2], v[4:5], s[8:11], null idxen offen th:TH_LOAD_BYPASS scope:SCOPE_SYS tfe",
            &[0xc445407c, 0xc0bc1000, 0x00000004]),
        ("gfx1201", "s_setreg_b32 hwreg(HW_REG_WAVE_MODE, 2, 4), s1", &[0xb9011881]),
        ("gfx1201", "v_swmmac_f32_16x16x32_f16 v[0:7], v[8:11], v[12:19], v20 index_key:1", &[0xcc504800, 0x1c521908]),
    ];
    for &(cpu, text, words) in cases {
        assert_eq!(read(cpu, text).unwrap().code.words(), words, "{text}");
        assert_eq!(text_of(target(cpu), &bytes(words)), text);
    }
}

#[track_caller]
fn assert_means(cpu: &str, written: &str, printed: &str) {
    assert_eq!(text_of(target(cpu), &bytes(read(cpu, written).unwrap().code.words())), printed);
}

#[test]
fn the_shortest_form_is_chosen() {
    assert_means("gfx900", "v_add_f32 v0, s1, v2", "v_add_f32_e32 v0, s1, v2");
    assert_means("gfx900", "v_add_f32 v0, v1, s2", "v_add_f32_e64 v0, v1, s2");
    assert_means("gfx1100", "v_add_f16 v200.l, v1.l, v2.l", "v_add_f16_e64 v200.l, v1.l, v2.l");
    assert_means("gfx1100", "v_not_b32 v0, v1 row_shl:1", "v_not_b32_dpp v0, v1 row_shl:1 row_mask:0xf bank_mask:0xf");
}

#[test]
fn old_names_are_taken() {
    assert_means("gfx1100", "global_load_dword v0, v[2:3], off", "global_load_b32 v0, v[2:3], off");
    assert_means("gfx1201", "v_max_f32 v0, v1, v2", "v_max_num_f32_e32 v0, v1, v2");
}

#[test]
fn a_number_means_what_the_operand_s_type_makes_of_it() {
    assert_means("gfx900", "v_mov_b32 v0, 0x3f800000", "v_mov_b32_e32 v0, 1.0");
    assert_means("gfx900", "v_add_f16 v0, 1.5, v1", "v_add_f16_e32 v0, 0x3e00, v1");
    assert_means("gfx900", "v_ceil_f64 v[0:1], 1.5", "v_ceil_f64_e32 v[0:1], 0x3ff80000");
    assert_means("gfx900", "v_mul_f32 v0, -|2.0|, v1", "v_mul_f32_e32 v0, -2.0, v1");
    assert_means("gfx900", "s_mov_b32 s0, lit(1)", "s_mov_b32 s0, lit(0x1)");
}

#[test]
fn spelling_is_loose() {
    assert_means("gfx900", "\tS_MOV_B64  [s2, s3]\ts[ 4 : 5 ]\r", "s_mov_b64 s[2:3], s[4:5]");
    assert_means("gfx900", "v_cmp_lt_f32 v0, v1", "v_cmp_lt_f32_e32 vcc, v0, v1");
    assert_means("gfx900", "flat_load_dword v0, v[2:3] slc noglc offset:4", "flat_load_dword v0, v[2:3] offset:4 slc");
    assert_means("gfx1030", "s_waitcnt lgkmcnt_sat(99), vmcnt(1)", "s_waitcnt vmcnt(1)");
}

#[test]
fn a_first_operand_may_start_like_a_modifier() {
    assert_means("gfx1100", "v_cmpx_o_f32_e64 neg(0), v0", "v_cmpx_o_f32_e64 neg(0), v0");
    assert_means("gfx90a", "image_load a16, v0, s[0:7] a16", "image_load a16, v0, s[0:7] a16");
}

#[test]
fn whole_vgprs_stand_for_their_low_halves() {
    assert_means("gfx1100", "v_add_f16 v0, v1, v2", "v_add_f16_e32 v0.l, v1.l, v2.l");
}

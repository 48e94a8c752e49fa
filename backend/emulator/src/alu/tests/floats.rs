//! Floating-point instructions: modifiers, constants, modes, packed operands and the small formats.

use super::check;

#[test]
fn abs_and_neg_apply_to_conversions_and_selections() {
    check(
        "gfx1100",
        &[
            "v1 = 0x40200000; v_cvt_i32_f32 v0, -v1 => v0 0xfffffffe",
            "v1 = 0xc0000000; v_cvt_f16_f32 v0.l, |v1| => v0 0x4000",
            "v1 = 0x3c00; v_cvt_f32_f16 v0, -|v1.l| => v0 0xbf800000",
            "v[2:3] = 0x40000000_00000000; v_cvt_f32_f64 v0, -v[2:3] => v0 0xc0000000",
            "v1 = 0x1; v_cndmask_b32 v0, -v1, v1, s0 => v0 0x80000001",
        ],
    );
}

#[test]
fn double_constants_fill_the_right_words() {
    check(
        "gfx1100",
        &[
            "v_add_f64 v[0:1], 0x40080000, 0 => v[0:1] 0x40080000_00000000",
            "v_add_f64 v[0:1], 0.15915494309189532, 0 => v[0:1] 0x3fc45f30_6dc9c882",
            "v_add_f64 v[0:1], 1, 0 => v[0:1] 0x1",
        ],
    );
}

#[test]
fn a_packed_inline_constant_is_in_the_lower_half() {
    check(
        "gfx1100",
        &[
            "v_pk_add_f16 v0, 1.0, 0 => v0 0x3c00",
            "v_pk_add_f16 v0, 1.0, 0 op_sel_hi:[0,1] => v0 0x3c003c00",
            "v_pk_add_u16 v0, -2, 0 => v0 0xfffffffe",
            "v_pk_add_u16 v0, 1.0, 0 => v0 0x3f800000",
            "v1 = 0x3c003c00; v_dot2acc_f32_f16 v0, 1.0, v1 => v0 0x40000000",
        ],
    );
    check("gfx942", &["v_pk_add_f32 v[0:1], v[2:3], 1.0 op_sel_hi:[1,0] => v[0:1] 0x3f800000_3f800000"]);
}

#[test]
fn packed_sources_choose_and_negate_each_half() {
    check(
        "gfx942",
        &[
            "v1 = 0x40003c00; v_pk_add_f16 v0, v1, 0 op_sel:[1,0] op_sel_hi:[0,0] neg_hi:[1,0] => v0 0xbc004000",
            "v[2:3] = 0x40000000_3f800000; \
             v_pk_mul_f32 v[0:1], v[2:3], v[2:3] op_sel:[1,0] neg_lo:[0,1] => v[0:1] 0x40800000_c0000000",
            "v[0:1] = 0x2_00000001; v_pk_mov_b32 v[0:1], v[0:1], v[0:1] op_sel:[1,0] => v[0:1] 0x1_00000002",
        ],
    );
}

#[test]
fn mixed_precision_widens_chosen_halves() {
    let sources = "v0 = 0x11112222; v1 = 0xc0003c00; v2 = 0x40400000";
    check(
        "gfx1100",
        &[
            &format!("{sources}; v_fma_mix_f32 v0, |v1|, v2, v1 op_sel:[1,0,0] op_sel_hi:[1,0,1] => v0 0x40e00000"),
            &format!("{sources}; v_fma_mixlo_f16 v0, v2, 1.0, 0 op_sel_hi:[0,1,0] => v0 0x11114200"),
            &format!("{sources}; v_fma_mixhi_f16 v0, v2, v2, 0 clamp => v0 0x3c002222"),
        ],
    );
}

#[test]
fn clamp_and_omod_depend_on_the_mode() {
    check(
        "gfx1100",
        &[
            "v_add_f32 v0, 2.0, 0 clamp => v0 0x3f800000",
            "v_add_f32 v0, 0x7fc00000, 0 clamp => v0 0x0",
            "mode = 0x2f0; v_add_f32 v0, 0x7fc00000, 0 clamp => v0 0x7fc00000",
            "v_add_f32 v0, 1.0, 0 mul:4 => v0 0x3f800000",
            "mode = 0x0c0; v_add_f32 v0, 1.0, 0 mul:4 => v0 0x40800000",
            "mode = 0x0c0; v_mul_f32 v0, -1.0, 0 div:2 => v0 0x0",
        ],
    );
    check("gfx1201", &["v_add_f32 v0, 1.0, 0 mul:4 => v0 0x40800000"]);
}

#[test]
fn denormals_follow_the_mode_of_their_width() {
    check(
        "gfx1100",
        &[
            "v_mul_f32 v0, 2, 1.0 => v0 0x2",
            "mode = 0x3c0; v_mul_f32 v0, 0x400000, 4.0 => v0 0x0",
            "mode = 0x3d0; v_mul_f32 v0, 0x400000, 4.0 => v0 0x1000000",
            "mode = 0x3d0; v_mul_f32 v0, 0x800000, -0.5 => v0 0x80000000",
            "mode = 0x3c0; v_mul_f16 v0.l, 2, 1.0 => v0 0x2",
            "mode = 0x330; v_mul_f64 v[0:1], 2, 1.0 => v[0:1] 0x0",
            "mode = 0x3c0; v_cmp_eq_f32 s0, 1, 0 => s0 0xffffffff",
            "mode = 0x3c0; v_cmp_class_f32 s0, 1, 0x80 => s0 0xffffffff",
        ],
    );
    check("gfx900", &["v_mad_f32 v0, 2, 1.0, 0 => v0 0x0"]);
}

#[test]
fn results_are_rounded_as_the_mode_says() {
    check(
        "gfx1100",
        &[
            "v_add_f32 v0, 1.0, 1 => v0 0x3f800000",
            "mode = 0x3f1; v_add_f32 v0, 1.0, 1 => v0 0x3f800001",
            "mode = 0x3f2; v_fma_f32 v0, -1.0, 1, 1.0 => v0 0x3f7fffff",
            "mode = 0x3f3; v_cvt_f32_u32 v0, -1 => v0 0x4f7fffff",
            "mode = 0x3f4; v_cvt_f16_f32 v0.l, 0x3f800001 => v0 0x3c01",
            "mode = 0x3f4; v_add_f64 v[0:1], 1.0, 1 => v[0:1] 0x3ff00000_00000001",
            "mode = 0x8003f0; v_mul_f16 v0.l, 0x7bff, 2.0 => v0 0x7bff",
        ],
    );
}

#[test]
fn a_signalling_nan_wins_a_maximum_only_in_ieee_mode() {
    check(
        "gfx1100",
        &[
            "v_max_f32 v0, 0x7f800001, 1.0 => v0 0x7fc00001",
            "mode = 0x1f0; v_max_f32 v0, 0x7f800001, 1.0 => v0 0x3f800000",
        ],
    );
    check("gfx1201", &["v_max_num_f32 v0, 0x7f800001, 1.0 => v0 0x3f800000"]);
}

#[test]
fn the_scalar_unit_computes_with_floats() {
    check(
        "gfx1201",
        &[
            "s_mov_b32 exec_lo, 0; s0 = 0x3f800000; s_fmac_f32 s0, 2.0, 4.0 => s0 0x41100000",
            "s0 = 0xffffffff; s_cvt_f16_f32 s0, 1.0 => s0 0x3c00",
            "s_cmp_nlt_f32 0x7fc00000, 1.0 => scc 0x1",
            "v_s_rcp_f32 s0, -4.0 => s0 0xbe800000",
        ],
    );
}

#[test]
fn bytes_convert_in_each_processor_s_format() {
    check(
        "gfx942",
        &[
            "v1 = 0x00400000; v_cvt_f32_fp8_sdwa v0, v1 src0_sel:BYTE_2 => v0 0x3f800000",
            "v0 = 0x1111; v_cvt_pk_bf8_f32 v0, 1.0, -2.0 op_sel:[0,0,1] => v0 0xc4401111",
            "v0 = 0x11111111; v_cvt_sr_fp8_f32 v0, 1.0, 0 op_sel:[0,0,1,0] => v0 0x11114011",
        ],
    );
    check(
        "gfx1201",
        &[
            "v1 = 0x00380000; v_cvt_f32_fp8 v0, v1 byte_sel:2 => v0 0x3f800000",
            "v1 = 0xc03c; v_cvt_pk_f32_bf8 v[0:1], v1 => v[0:1] 0xc0000000_3f800000",
            "v_cvt_sr_fp8_f32 v0, 0x3f800001, -1 byte_sel:3 => v0 0x39000000",
            "v1 = 0x4038; v2 = 0x3c40; v_dot4_f32_fp8_bf8 v0, v1, v2, 1.0 => v0 0x40a00000",
        ],
    );
}

#[test]
fn scaled_conversions_use_only_the_scale_s_exponent() {
    check(
        "gfx950",
        &[
            "v1 = 0xf200; v2 = 0x40400000; \
             v_cvt_scalef32_pk_f32_fp4 v[0:1], v1, v2 op_sel:[1,0,0] => v[0:1] 0xc1400000_40000000",
            "v1 = 0x40000000; v_cvt_scalef32_pk_fp4_f32 v0, v1, -4.0, 2.0 op_sel:[0,0,0,1] => v0 0x00c20000",
            "v16 = 0x3f800000; v32 = 0xbf800000; \
             v_cvt_scalef32_2xpk16_fp6_f32 v[0:5], v[16:31], v[32:47], 1.0 => v0 0xa08",
            "v[32:33] = 0x2_00000000; v_cvt_scalef32_pk32_f32_fp6 v[0:31], v[32:37], 4.0 => v5 0x40800000",
        ],
    );
}

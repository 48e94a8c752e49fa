// Vector arithmetic in single and double precision.

#ifndef GCN_TD
include "instructions/vector-bits.td"
#endif

// Sums and products.

def V_ADD_F32    : Vop2<F32x2, Op<0x01, 0x03, 0x03, 0x03>, (fadd $a, $b), [Commutative, Dual<4>]>;
def V_SUB_F32    : Vop2<F32x2, Op<0x02, 0x04, 0x04, 0x04>, (fsub $a, $b), [Dual<5>]>;
def V_SUBREV_F32 : Vop2<F32x2, Op<0x03, 0x05, 0x05, 0x05>, (fsub $b, $a), [Swapped<"V_SUB_F32">, Dual<6>, Reversed]>;
def V_MUL_F32    : Vop2<F32x2, Op<0x05, 0x08, 0x08, 0x08>, (fmul $a, $b), [Commutative, Dual<3>]>;

def V_ADD_F64 : Vop2<F64x2, Op<0x280, 0x164, 0x327,  0x02>, (fadd $a, $b), [Commutative, Cdna5Dual<33>]>;
def V_MUL_F64 : Vop2<F64x2, Op<0x281, 0x165, 0x328,  0x06>, (fmul $a, $b), [Commutative, Cdna5Dual<34>]>;
def V_FMA_F32 : Vop3<F32x3, Op<0x1cb, 0x14b, 0x213, 0x213>, (fma $a, $b, $c), [Commutative, Cdna5Dual<19>]>;
def V_FMA_F64 : Vop3<F64x3, Op<0x1cc, 0x14c, 0x214, 0x214>, (fma $a, $b, $c), [Commutative, Cdna5Dual<32>]>;

def V_FMAC_F32  : Vop2<Accumulate<f32>,    Op<0x3b, 0x2b, 0x2b, 0x2b>, (fma $a, $b, $c),
                       [Commutative, DlInsts, Dual<0>]>;
def V_FMAC_F64  : Vop2<Accumulate<f64>,    Op<gfx90a = 0x04, gfx125 = 0x17>, (fma $a, $b, $c), [Commutative]>;
def V_FMAMK_F32 : Vop2<LiteralFactor<f32>, Op<   _, 0x2c, 0x2c, 0x2c, gfx94 = 0x17>, (fma $a, $k, $b), [Dual<2>]>;
def V_FMAAK_F32 : Vop2<LiteralAddend<f32>, Op<   _, 0x2d, 0x2d, 0x2d, gfx94 = 0x18>, (fma $a, $b, $k),
                       [Commutative, Dual<1>]>;
def V_FMAMK_F64 : Vop2<LiteralFactor<f64>, OpCdna5<0x23>, (fma $a, $k, $b), [NotSelected]>;
def V_FMAAK_F64 : Vop2<LiteralAddend<f64>, OpCdna5<0x24>, (fma $a, $b, $k), [Commutative, NotSelected]>;

// Rounded twice, and without denormals.

class MadOp<int gfx9, int gfx101> : Op<gfx9, gfx94 = _, gfx101 = gfx101>;

def V_MAD_F32   : Vop3<F32x3,              MadOp<0x1c1, 0x141>, (fmad_ftz $a, $b, $c), [Commutative]>;
def V_MAC_F32   : Vop2<Accumulate<f32>,    MadOp< 0x16,  0x1f>, (fmad_ftz $a, $b, $c), [Commutative]>;
def V_MADMK_F32 : Vop2<LiteralFactor<f32>, MadOp< 0x17,  0x20>, (fmad_ftz $a, $k, $b)>;
def V_MADAK_F32 : Vop2<LiteralAddend<f32>, MadOp< 0x18,  0x21>, (fmad_ftz $a, $b, $k), [Commutative]>;

// By the rules of Direct3D 9, where zero times anything is zero.

def V_MUL_DX9_ZERO_F32  : Vop2<F32x2,           Op< 0x04,  0x07,  0x07,  0x07, gfx90a = 0x2a1>, (fmul_legacy $a, $b),
                               [Commutative, OldName<"v_mul_legacy_f32">, Dual<7>]>;
def V_FMA_DX9_ZERO_F32  : Vop3<F32x3,           Op<    _, 0x140, 0x209, 0x209, gfx101 = _>, (fma_legacy $a, $b, $c),
                               [Commutative, OldName<"v_fma_legacy_f32">, NoDpp]>;
def V_FMAC_DX9_ZERO_F32 : Vop2<Accumulate<f32>, Op<    _,  0x06,  0x06,     _, gfx101 = _>, (fma_legacy $a, $b, $c),
                               [Commutative, OldName<"v_fmac_legacy_f32">, NoDpp]>;
def V_MAD_LEGACY_F32    : Vop3<F32x3,           MadOp<0x1c0, 0x140>,
                               (fmad_ftz (fmul_legacy $a, $b), "1.0", $c), [Commutative]>;
def V_MAC_LEGACY_F32    : Vop2<Accumulate<f32>, MadOp<_, 0x06>,
                               (fmad_ftz (fmul_legacy $a, $b), "1.0", $c), [Commutative, NoDpp]>;
def V_MULLIT_F32        : Vop3<F32x3,           Op<    _, 0x150, 0x218, 0x218>, (mullit $a, $b, $c)>;

// The steps of a division.

class Scaling<Type type>   : Profile<(outs type:$d, Mask:$sd), (ins type:$a, type:$b, type:$c)>;
class Unscaling<Type type>
    : Profile<(outs type:$d), (ins type:$a, type:$b, type:$c, VccMask:$scaled), [ReadsDenormals]>;

defvar ScaleForDivision = (results (div_scale_value $a, $b, $c), (div_scale_flag $a, $b, $c));

def V_DIV_SCALE_F32 : Vop3<Scaling<f32>,   Op<0x1e0, 0x16d, 0x2fc, 0x2fc>, ScaleForDivision, [NoDpp]>;
def V_DIV_SCALE_F64 : Vop3<Scaling<f64>,   Op<0x1e1, 0x16e, 0x2fd, 0x2fd>, ScaleForDivision>;
def V_DIV_FMAS_F32  : Vop3<Unscaling<f32>, Op<0x1e2, 0x16f, 0x237, 0x237>, (div_fmas $a, $b, $c, $scaled),
                           [Commutative, NoDpp]>;
def V_DIV_FMAS_F64  : Vop3<Unscaling<f64>, Op<0x1e3, 0x170, 0x238, 0x238>, (div_fmas $a, $b, $c, $scaled),
                           [Commutative]>;
def V_DIV_FIXUP_F32 : Vop3<F32x3,          Op<0x1de, 0x15f, 0x227, 0x227>, (div_fixup $a, $b, $c), [NoDpp]>;
def V_DIV_FIXUP_F64 : Vop3<F64x3,          Op<0x1df, 0x160, 0x228, 0x228>, (div_fixup $a, $b, $c)>;

// Extremes that prefer a number to a NaN. Only in IEEE mode does a signalling NaN win.

def V_MIN_F32    : Vop2<F32x2, Op< 0x0a,  0x0f,  0x0f,  0x15>, (fminnum $a, $b),
                        [Commutative, Gfx12Name<"v_min_num_f32">, Dual<11>]>;
def V_MAX_F32    : Vop2<F32x2, Op< 0x0b,  0x10,  0x10,  0x16>, (fmaxnum $a, $b),
                        [Commutative, Gfx12Name<"v_max_num_f32">, Dual<10>]>;
def V_MIN_F64    : Vop2<F64x2, Op<0x282, 0x166, 0x329,  0x0d>, (fminnum $a, $b),
                        [Commutative, Gfx12Name<"v_min_num_f64">, Cdna5Dual<36>]>;
def V_MAX_F64    : Vop2<F64x2, Op<0x283, 0x167, 0x32a,  0x0e>, (fmaxnum $a, $b),
                        [Commutative, Gfx12Name<"v_max_num_f64">, Cdna5Dual<35>]>;
def V_MIN3_F32   : Vop3<F32x3, Op<0x1d0, 0x151, 0x219, 0x229>, (fminnum (fminnum $a, $b), $c),
                        [Commutative, Gfx12Name<"v_min3_num_f32">]>;
def V_MAX3_F32   : Vop3<F32x3, Op<0x1d3, 0x154, 0x21c, 0x22a>, (fmaxnum (fmaxnum $a, $b), $c),
                        [Commutative, Gfx12Name<"v_max3_num_f32">]>;
def V_MED3_F32   : Vop3<F32x3, Op<0x1d6, 0x157, 0x21f, 0x231>, (fmed3 $a, $b, $c),
                        [Commutative, Gfx12Name<"v_med3_num_f32">]>;
def V_MINMAX_F32 : Vop3<F32x3, Op<    _,     _, 0x25f, 0x268>, (fmaxnum (fminnum $a, $b), $c),
                        [Commutative, Gfx12Name<"v_minmax_num_f32">]>;
def V_MAXMIN_F32 : Vop3<F32x3, Op<    _,     _, 0x25e, 0x269>, (fminnum (fmaxnum $a, $b), $c),
                        [Commutative, Gfx12Name<"v_maxmin_num_f32">]>;

// Extremes that prefer a NaN.

def V_MINIMUM_F32        : Vop3<F32x2, OpGfx12<0x365>, (fminimum $a, $b), [Commutative]>;
def V_MAXIMUM_F32        : Vop3<F32x2, OpGfx12<0x366>, (fmaximum $a, $b), [Commutative]>;
def V_MINIMUM_F64        : Vop3<F64x2, OpGfx12<0x341>, (fminimum $a, $b), [Commutative]>;
def V_MAXIMUM_F64        : Vop3<F64x2, OpGfx12<0x342>, (fmaximum $a, $b), [Commutative]>;
def V_MINIMUM3_F32       : Vop3<F32x3, Op<_, _, _, 0x22d, gfx94 = 0x2a8>, (fminimum (fminimum $a, $b), $c),
                                [Commutative, Minimum3Insts]>;
def V_MAXIMUM3_F32       : Vop3<F32x3, Op<_, _, _, 0x22e, gfx94 = 0x2a9>, (fmaximum (fmaximum $a, $b), $c),
                                [Commutative, Minimum3Insts]>;
def V_MINIMUMMAXIMUM_F32 : Vop3<F32x3, OpGfx12<0x26c>, (fmaximum (fminimum $a, $b), $c), [Commutative]>;
def V_MAXIMUMMINIMUM_F32 : Vop3<F32x3, OpGfx12<0x26d>, (fminimum (fmaximum $a, $b), $c), [Commutative]>;

// Whole numbers and fractions.

def V_FLOOR_F32 : Vop1<F32x1, Op<0x1f, 0x24, 0x24, 0x24>, (ffloor $a)>;
def V_FLOOR_F64 : Vop1<F64x1, OpAll<0x1a>,                (ffloor $a)>;
def V_CEIL_F32  : Vop1<F32x1, Op<0x1d, 0x22, 0x22, 0x22>, (fceil $a)>;
def V_CEIL_F64  : Vop1<F64x1, OpAll<0x18>,                (fceil $a)>;
def V_TRUNC_F32 : Vop1<F32x1, Op<0x1c, 0x21, 0x21, 0x21>, (ftrunc $a)>;
def V_TRUNC_F64 : Vop1<F64x1, OpAll<0x17>,                (ftrunc $a)>;
def V_RNDNE_F32 : Vop1<F32x1, Op<0x1e, 0x23, 0x23, 0x23>, (frint $a)>;
def V_RNDNE_F64 : Vop1<F64x1, OpAll<0x19>,                (frint $a)>;
def V_FRACT_F32 : Vop1<F32x1, Op<0x1b, 0x20, 0x20, 0x20>, (fract $a)>;
def V_FRACT_F64 : Vop1<F64x1, Op<0x32, 0x3e, 0x3e, 0x3e>, (fract $a)>;

// Exponents and significands.

def V_LDEXP_F32         : Vop2<Fn<f32, [f32, i32]>, Op<0x288, 0x362, 0x31c, 0x31c, gfx7 = 0x2b>, (ldexp $a, $b)>;
def V_LDEXP_F64         : Vop3<Fn<f64, [f64, i32]>, Op<0x284, 0x168, 0x32b, 0x32b>, (ldexp $a, $b)>;
def V_FREXP_MANT_F32    : Vop1<F32x1,               Op< 0x34,  0x40,  0x40,  0x40>, (frexp_mant $a)>;
def V_FREXP_MANT_F64    : Vop1<F64x1,               Op< 0x31,  0x3d,  0x3d,  0x3d>, (frexp_mant $a)>;
def V_FREXP_EXP_I32_F32 : Vop1<Fn<i32, [f32]>,      Op< 0x33,  0x3f,  0x3f,  0x3f>, (frexp_exp $a)>;
def V_FREXP_EXP_I32_F64 : Vop1<Fn<i32, [f64]>,      Op< 0x30,  0x3c,  0x3c,  0x3c>, (frexp_exp $a), [Scales]>;
def V_TRIG_PREOP_F64    : Vop3<Fn<f64, [f64, i32]>, Op<0x292, 0x174, 0x32f, 0x32f>, (trig_preop $a, $b)>;

// Approximations.

def V_RCP_F32        : Vop1<F32x1, Op<0x22, 0x2a, 0x2a, 0x2a>, (rcp $a), [Trans]>;
def V_RCP_F64        : Vop1<F64x1, Op<0x25, 0x2f, 0x2f, 0x2f>, (rcp $a), [Trans]>;
def V_RCP_IFLAG_F32  : Vop1<F32x1, Op<0x23, 0x2b, 0x2b, 0x2b>, (rcp $a), [Trans]>;
def V_RSQ_F32        : Vop1<F32x1, Op<0x24, 0x2e, 0x2e, 0x2e>, (rsq $a), [Trans]>;
def V_RSQ_F64        : Vop1<F64x1, Op<0x26, 0x31, 0x31, 0x31>, (rsq $a), [Trans]>;
def V_SQRT_F32       : Vop1<F32x1, Op<0x27, 0x33, 0x33, 0x33>, (sqrt $a), [Trans]>;
def V_SQRT_F64       : Vop1<F64x1, Op<0x28, 0x34, 0x34, 0x34>, (sqrt $a), [Trans]>;
def V_EXP_F32        : Vop1<F32x1, Op<0x20, 0x25, 0x25, 0x25>, (exp2 $a), [Trans]>;
def V_LOG_F32        : Vop1<F32x1, Op<0x21, 0x27, 0x27, 0x27>, (log $a), [Trans]>;
def V_EXP_LEGACY_F32 : Vop1<F32x1, Op<0x4b, gfx7 = 0x46>,               (exp2 $a), [Trans]>;
def V_LOG_LEGACY_F32 : Vop1<F32x1, Op<0x4c, gfx7 = 0x45>,               (log $a), [Trans]>;
def V_SIN_F32        : Vop1<F32x1, Op<0x29, 0x35, 0x35, 0x35>, (sin $a), [Trans]>;
def V_COS_F32        : Vop1<F32x1, Op<0x2a, 0x36, 0x36, 0x36>, (cos $a), [Trans]>;
def V_TANH_F32       : Vop1<F32x1, OpCdna5<0x1e>,              (tanh $a), [Trans]>;

// Graphics.

def V_CUBEID_F32 : Vop3<F32x3, Op<0x1c4, 0x144, 0x20c, 0x20c>, (cubeid $a, $b, $c)>;
def V_CUBESC_F32 : Vop3<F32x3, Op<0x1c5, 0x145, 0x20d, 0x20d>, (cubesc $a, $b, $c)>;
def V_CUBETC_F32 : Vop3<F32x3, Op<0x1c6, 0x146, 0x20e, 0x20e>, (cubetc $a, $b, $c)>;
def V_CUBEMA_F32 : Vop3<F32x3, Op<0x1c7, 0x147, 0x20f, 0x20f>, (cubema $a, $b, $c)>;

def V_SCREEN_PARTITION_4SE_B32 : Vop1<I32x1, OpGfx9<0x37>>;

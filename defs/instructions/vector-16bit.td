// Vector arithmetic on 16-bit integers and half-precision numbers.

#ifndef GCN_TD
include "instructions/vector-float.td"
#endif

// A 64-bit encoding whose `op_sel` chooses the halves that it reads and writes, on gfx9 too.
class Vop3Half<Profile p, Op op, dag value, list<Trait> traits = []>
    : Vop3<p, op, value, traits # [OpSel, KeepsOtherHalf]>;

// Integers.

def V_ADD_NC_U16 : Vop2<I16x2,     Op< 0x26, 0x303, 0x303, 0x303>, (add $a, $b), UnsignedSum # [Gfx9Name<"v_add_u16">]>;
def V_SUB_NC_U16 : Vop2<I16x2,     Op< 0x27, 0x304, 0x304, 0x304>, (sub $a, $b),
                        UnsignedDiff # [Gfx9Name<"v_sub_u16">]>;
def V_SUBREV_U16 : Vop2<I16x2,     OpGfx9<0x28>,                   (sub $b, $a),
                        ReverseDiff # [Swapped<"V_SUB_NC_U16">, Reversed]>;
def V_ADD_NC_I16 : Vop3Half<I16x2, Op<0x29e, 0x30d, 0x30d, 0x30d>, (add $a, $b), SignedSum # [Gfx9Name<"v_add_i16">]>;
def V_SUB_NC_I16 : Vop3Half<I16x2, Op<0x29f, 0x30e, 0x30e, 0x30e>, (sub $a, $b), SignedDiff # [Gfx9Name<"v_sub_i16">]>;

defvar UnsignedMad16 = [Commutative, Clamps, Saturates<(trunc_usat (i32 (add UnsignedProduct, (zext $c))))>];
defvar SignedMad16   = [Commutative, Clamps, Saturates<(trunc_ssat (i32 (add SignedProduct, (sext $c))))>];

def V_MUL_LO_U16     : Vop2<I16x2,     Op< 0x29, 0x305, 0x305, 0x305>, (mul $a, $b), [Commutative]>;
def V_MAD_U16        : Vop3Half<I16x3, Op<0x204, 0x340, 0x241, 0x241>, (add (mul $a, $b), $c), UnsignedMad16>;
def V_MAD_I16        : Vop3Half<I16x3, Op<0x205, 0x35e, 0x253, 0x253>, (add (mul $a, $b), $c), SignedMad16>;
def V_MAD_LEGACY_U16 : Vop3<I16x3,     OpGfx9<0x1eb>,                  (add (mul $a, $b), $c),
                            UnsignedMad16 # [Gfx8Name<"v_mad_u16">]>;
def V_MAD_LEGACY_I16 : Vop3<I16x3,     OpGfx9<0x1ec>,                  (add (mul $a, $b), $c),
                            SignedMad16 # [Gfx8Name<"v_mad_i16">]>;

def MadInto32 : Fn<i32, [i16, i16, i32], [Commutative, Clamps, OpSel]>;

def V_MAD_U32_U16 : Vop3<MadInto32, Op<0x1f1, 0x373, 0x259, 0x259>, (add UnsignedProduct, $c),
                         [Saturates<(uaddsat UnsignedProduct, $c)>]>;
def V_MAD_I32_I16 : Vop3<MadInto32, Op<0x1f2, 0x375, 0x25a, 0x25a>, (add SignedProduct, $c),
                         [Saturates<(saddsat SignedProduct, $c)>]>;

def V_MIN_I16 : Vop2<I16x2, Op<0x32, 0x30c, 0x30c, 0x30c>, (smin $a, $b), [Commutative]>;
def V_MAX_I16 : Vop2<I16x2, Op<0x30, 0x30a, 0x30a, 0x30a>, (smax $a, $b), [Commutative]>;
def V_MIN_U16 : Vop2<I16x2, Op<0x31, 0x30b, 0x30b, 0x30b>, (umin $a, $b), [Commutative]>;
def V_MAX_U16 : Vop2<I16x2, Op<0x2f, 0x309, 0x309, 0x309>, (umax $a, $b), [Commutative]>;

def V_MIN3_I16 : Vop3Half<I16x3, Op<0x1f5, 0x352, 0x24a, 0x24a>, (smin (smin $a, $b), $c), [Commutative, Clamps]>;
def V_MAX3_I16 : Vop3Half<I16x3, Op<0x1f8, 0x355, 0x24d, 0x24d>, (smax (smax $a, $b), $c), [Commutative, Clamps]>;
def V_MED3_I16 : Vop3Half<I16x3, Op<0x1fb, 0x358, 0x250, 0x250>, SignedMedian, [Commutative, Clamps]>;
def V_MIN3_U16 : Vop3Half<I16x3, Op<0x1f6, 0x353, 0x24b, 0x24b>, (umin (umin $a, $b), $c), [Commutative, Clamps]>;
def V_MAX3_U16 : Vop3Half<I16x3, Op<0x1f9, 0x356, 0x24e, 0x24e>, (umax (umax $a, $b), $c), [Commutative, Clamps]>;
def V_MED3_U16 : Vop3Half<I16x3, Op<0x1fc, 0x359, 0x251, 0x251>, UnsignedMedian, [Commutative, Clamps]>;

def V_NOT_B16     : Vop1<I16x1, Op<   _,     _,  0x69,  0x69>, (xor $a, -1)>;
def V_AND_B16     : Vop3<I16x2, Op<   _,     _, 0x362, 0x362>, (and $a, $b), [Commutative]>;
def V_OR_B16      : Vop3<I16x2, Op<   _,     _, 0x363, 0x363>, (or $a, $b), [Commutative]>;
def V_XOR_B16     : Vop3<I16x2, Op<   _,     _, 0x364, 0x364>, (xor $a, $b), [Commutative]>;
def V_LSHLREV_B16 : Vop2<I16x2, Op<0x2a, 0x314, 0x338, 0x338>, (shl $b, (and $a, 15)), [Reversed]>;
def V_LSHRREV_B16 : Vop2<I16x2, Op<0x2b, 0x307, 0x339, 0x339>, (lshr $b, (and $a, 15)), [Reversed]>;
def V_ASHRREV_I16 : Vop2<I16x2, Op<0x2c, 0x308, 0x33a, 0x33a>, (ashr $b, (and $a, 15)), [Reversed]>;

// Half precision.

def V_ADD_F16    : Vop2<F16x2, Op<0x1f, 0x32, 0x32, 0x32>, (fadd $a, $b), [Commutative]>;
def V_SUB_F16    : Vop2<F16x2, Op<0x20, 0x33, 0x33, 0x33>, (fsub $a, $b)>;
def V_SUBREV_F16 : Vop2<F16x2, Op<0x21, 0x34, 0x34, 0x34>, (fsub $b, $a), [Swapped<"V_SUB_F16">, Reversed]>;
def V_MUL_F16    : Vop2<F16x2, Op<0x22, 0x35, 0x35, 0x35>, (fmul $a, $b), [Commutative]>;

def V_FMA_F16        : Vop3Half<F16x3, Op<0x206, 0x34b, 0x248, 0x248>, (fma $a, $b, $c), [Commutative]>;
def V_MAD_F16        : Vop3Half<F16x3, OpGfx9<0x203>,                  (fmad_ftz $a, $b, $c), [Commutative]>;
def V_FMA_LEGACY_F16 : Vop3<F16x3,     OpGfx9<0x1ee>,                  (fma $a, $b, $c),
                            [Commutative, Gfx8Name<"v_fma_f16">]>;
def V_MAD_LEGACY_F16 : Vop3<F16x3,     OpGfx9<0x1ea>,                  (fmad_ftz $a, $b, $c),
                            [Commutative, Gfx8Name<"v_mad_f16">]>;

def V_FMAC_F16  : Vop2<Accumulate<f16>,    Op<_, 0x36, 0x36, 0x36>, (fma $a, $b, $c), [Commutative]>;
def V_FMAMK_F16 : Vop2<LiteralFactor<f16>, Op<_, 0x37, 0x37, 0x37>, (fma $a, $k, $b)>;
def V_FMAAK_F16 : Vop2<LiteralAddend<f16>, Op<_, 0x38, 0x38, 0x38>, (fma $a, $b, $k), [Commutative]>;
def V_MAC_F16   : Vop2<Accumulate<f16>,    OpGfx9<0x23>,            (fmad_ftz $a, $b, $c), [Commutative]>;
def V_MADMK_F16 : Vop2<LiteralFactor<f16>, OpGfx9<0x24>,            (fmad_ftz $a, $k, $b)>;
def V_MADAK_F16 : Vop2<LiteralAddend<f16>, OpGfx9<0x25>,            (fmad_ftz $a, $b, $k), [Commutative]>;

def V_DIV_FIXUP_F16        : Vop3Half<F16x3, Op<0x207, 0x35f, 0x254, 0x254>, (div_fixup $a, $b, $c)>;
def V_DIV_FIXUP_LEGACY_F16 : Vop3<F16x3,     OpGfx9<0x1ef>,                  (div_fixup $a, $b, $c),
                                  [Gfx8Name<"v_div_fixup_f16">]>;

def V_MIN_F16 : Vop2<F16x2, Op<0x2e, 0x3a, 0x3a, 0x30>, (fminnum $a, $b), [Commutative, Gfx12Name<"v_min_num_f16">]>;
def V_MAX_F16 : Vop2<F16x2, Op<0x2d, 0x39, 0x39, 0x31>, (fmaxnum $a, $b), [Commutative, Gfx12Name<"v_max_num_f16">]>;

def V_MIN3_F16   : Vop3Half<F16x3, Op<0x1f4, 0x351, 0x249, 0x22b>, (fminnum (fminnum $a, $b), $c),
                            [Commutative, Gfx12Name<"v_min3_num_f16">]>;
def V_MAX3_F16   : Vop3Half<F16x3, Op<0x1f7, 0x354, 0x24c, 0x22c>, (fmaxnum (fmaxnum $a, $b), $c),
                            [Commutative, Gfx12Name<"v_max3_num_f16">]>;
def V_MED3_F16   : Vop3Half<F16x3, Op<0x1fa, 0x357, 0x24f, 0x232>, (fmed3 $a, $b, $c),
                            [Commutative, Gfx12Name<"v_med3_num_f16">]>;
def V_MINMAX_F16 : Vop3<F16x3,     Op<    _,     _, 0x261, 0x26a>, (fmaxnum (fminnum $a, $b), $c),
                        [Commutative, Gfx12Name<"v_minmax_num_f16">]>;
def V_MAXMIN_F16 : Vop3<F16x3,     Op<    _,     _, 0x260, 0x26b>, (fminnum (fmaxnum $a, $b), $c),
                        [Commutative, Gfx12Name<"v_maxmin_num_f16">]>;

def V_MINIMUM_F16        : Vop3<F16x2, OpGfx12<0x367>, (fminimum $a, $b), [Commutative]>;
def V_MAXIMUM_F16        : Vop3<F16x2, OpGfx12<0x368>, (fmaximum $a, $b), [Commutative]>;
def V_MINIMUM3_F16       : Vop3<F16x3, OpGfx12<0x22f>, (fminimum (fminimum $a, $b), $c), [Commutative]>;
def V_MAXIMUM3_F16       : Vop3<F16x3, OpGfx12<0x230>, (fmaximum (fmaximum $a, $b), $c), [Commutative]>;
def V_MINIMUMMAXIMUM_F16 : Vop3<F16x3, OpGfx12<0x26e>, (fmaximum (fminimum $a, $b), $c), [Commutative]>;
def V_MAXIMUMMINIMUM_F16 : Vop3<F16x3, OpGfx12<0x26f>, (fminimum (fmaximum $a, $b), $c), [Commutative]>;

def V_FLOOR_F16 : Vop1<F16x1, Op<0x44, 0x5b, 0x5b, 0x5b>, (ffloor $a)>;
def V_CEIL_F16  : Vop1<F16x1, Op<0x45, 0x5c, 0x5c, 0x5c>, (fceil $a)>;
def V_TRUNC_F16 : Vop1<F16x1, Op<0x46, 0x5d, 0x5d, 0x5d>, (ftrunc $a)>;
def V_RNDNE_F16 : Vop1<F16x1, Op<0x47, 0x5e, 0x5e, 0x5e>, (frint $a)>;
def V_FRACT_F16 : Vop1<F16x1, Op<0x48, 0x5f, 0x5f, 0x5f>, (fract $a)>;

def V_LDEXP_F16         : Vop2<Fn<f16, [f16, i16]>, Op<0x33, 0x3b, 0x3b, 0x3b>, (ldexp $a, (sext $b))>;
def V_FREXP_MANT_F16    : Vop1<F16x1,               Op<0x42, 0x59, 0x59, 0x59>, (frexp_mant $a)>;
def V_FREXP_EXP_I16_F16 : Vop1<Fn<i16, [f16]>,      Op<0x43, 0x5a, 0x5a, 0x5a>, (frexp_exp $a), [Scales]>;

def V_RCP_F16  : Vop1<F16x1, Op<0x3d, 0x54, 0x54, 0x54>, (rcp $a), [Trans]>;
def V_RSQ_F16  : Vop1<F16x1, Op<0x3f, 0x56, 0x56, 0x56>, (rsq $a), [Trans]>;
def V_SQRT_F16 : Vop1<F16x1, Op<0x3e, 0x55, 0x55, 0x55>, (sqrt $a), [Trans]>;
def V_EXP_F16  : Vop1<F16x1, Op<0x41, 0x58, 0x58, 0x58>, (exp2 $a), [Trans]>;
def V_LOG_F16  : Vop1<F16x1, Op<0x40, 0x57, 0x57, 0x57>, (log $a), [Trans]>;
def V_SIN_F16  : Vop1<F16x1, Op<0x49, 0x60, 0x60, 0x60>, (sin $a), [Trans]>;
def V_COS_F16  : Vop1<F16x1, Op<0x4a, 0x61, 0x61, 0x61>, (cos $a), [Trans]>;
def V_TANH_F16 : Vop1<F16x1, OpCdna5<0x1f>,              (tanh $a), [Trans]>;

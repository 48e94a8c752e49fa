// Vector arithmetic on 32-bit and 64-bit integers.

#ifndef GCN_TD
include "instructions/moves.td"
#endif

// Sums and differences.

defvar UnsignedSum  = [Commutative, Clamps, Saturates<(uaddsat $a, $b)>];
defvar SignedSum    = [Commutative, Clamps, Saturates<(saddsat $a, $b)>];
defvar UnsignedDiff = [Clamps, Saturates<(usubsat $a, $b)>];
defvar SignedDiff   = [Clamps, Saturates<(ssubsat $a, $b)>];
defvar ReverseDiff  = [Clamps, Saturates<(usubsat $b, $a)>];

def V_ADD_NC_U32    : Vop2<I32x2, Op< 0x34,  0x25,  0x25,  0x25>, (add $a, $b),
                           UnsignedSum # [Gfx9Name<"v_add_u32">, Dual<16>, Alias<"v_add_u32", FromGfx11>]>;
def V_SUB_NC_U32    : Vop2<I32x2, Op< 0x35,  0x26,  0x26,  0x26>, (sub $a, $b),
                           UnsignedDiff # [Gfx9Name<"v_sub_u32">, Cdna5Dual<20>, Alias<"v_sub_u32", FromGfx11>]>;
def V_SUBREV_NC_U32 : Vop2<I32x2, Op< 0x36,  0x27,  0x27,  0x27>, (sub $b, $a),
                           ReverseDiff # [Gfx9Name<"v_subrev_u32">, Swapped<"V_SUB_NC_U32">, Reversed,
                                          Alias<"v_subrev_u32", FromGfx11>]>;
def V_ADD_NC_I32    : Vop3<I32x2, Op<0x29c, 0x37f, 0x326, 0x326>, (add $a, $b),
                           SignedSum # [Gfx9Name<"v_add_i32">, Alias<"v_add_i32", FromGfx11>]>;
def V_SUB_NC_I32    : Vop3<I32x2, Op<0x29d, 0x376, 0x325, 0x325>, (sub $a, $b),
                           SignedDiff # [Gfx9Name<"v_sub_i32">, Alias<"v_sub_i32", FromGfx11>]>;

def V_ADD_CO_U32    : Vop2<CarryOut, Op<0x19, 0x30f, 0x300, 0x300, gfx7 = 0x25>, (results (add $a, $b), (ult $d, $a)),
                           UnsignedSum # [Gfx8Name<"v_add_u32">, Gfx7Name<"v_add_i32">]>;
def V_SUB_CO_U32    : Vop2<CarryOut, Op<0x1a, 0x310, 0x301, 0x301, gfx7 = 0x26>, (results (sub $a, $b), (ult $a, $b)),
                           UnsignedDiff # [Gfx8Name<"v_sub_u32">, Gfx7Name<"v_sub_i32">]>;
def V_SUBREV_CO_U32 : Vop2<CarryOut, Op<0x1b, 0x319, 0x302, 0x302, gfx7 = 0x27>, (results (sub $b, $a), (ult $b, $a)),
                           ReverseDiff # [Swapped<"V_SUB_CO_U32">, Reversed, Gfx8Name<"v_subrev_u32">,
                                          Gfx7Name<"v_subrev_i32">]>;

defvar ReverseWithBorrow = (results (sub (sub $b, $a), (zext $c)), (select $c, (ule $b, $a), (ult $b, $a)));

def V_ADD_CO_CI_U32    : Vop2<CarryInOut, Op<0x1c, 0x28, 0x20, 0x20>, AddWithCarry,
                              [Commutative, Clamps, Saturates<(uaddsat (uaddsat $a, $b), (zext $c))>,
                               Gfx9Name<"v_addc_co_u32">, Gfx8Name<"v_addc_u32">]>;
def V_SUB_CO_CI_U32    : Vop2<CarryInOut, Op<0x1d, 0x29, 0x21, 0x21>, SubWithBorrow,
                              [Clamps, Saturates<(usubsat (usubsat $a, $b), (zext $c))>, Gfx9Name<"v_subb_co_u32">,
                              Gfx8Name<"v_subb_u32">]>;
def V_SUBREV_CO_CI_U32 : Vop2<CarryInOut, Op<0x1e, 0x2a, 0x22, 0x22>, ReverseWithBorrow,
                              [Clamps, Saturates<(usubsat (usubsat $b, $a), (zext $c))>, Gfx9Name<"v_subbrev_co_u32">,
                               Swapped<"V_SUB_CO_CI_U32">, Reversed, Gfx8Name<"v_subbrev_u32">]>;

def V_ADD3_U32     : Vop3<I32x3, Op<0x1ff, 0x36d, 0x255, 0x255>, (add (add $a, $b), $c),
                          [Commutative, Alias<"v_add3_nc_u32", FromGfx11>]>;
def V_XAD_U32      : Vop3<I32x3, Op<0x1f3, 0x345, 0x245, 0x245>, (add (xor $a, $b), $c),
                          [Commutative, Alias<"v_xor_add_u32", FromGfx11>]>;
def V_LSHL_ADD_U32 : Vop3<I32x3, Op<0x1fd, 0x346, 0x246, 0x246>, (add (shl $a, (and $b, 31)), $c)>;
def V_ADD_LSHL_U32 : Vop3<I32x3, Op<0x1fe, 0x347, 0x247, 0x247>, (shl (add $a, $b), (and $c, 31)), [Commutative]>;

// Shifts by more than 4 are not supported.
def V_LSHL_ADD_U64 : Vop3<Fn<i64, [i64, i32, i64]>, Op<gfx94 = 0x208, gfx125 = 0x252>, (add (shl $a, (and $b, 7)), $c)>;

def V_ADD_NC_U64 : Vop2<I64x2, OpCdna5<0x28>, (add $a, $b), UnsignedSum>;
def V_SUB_NC_U64 : Vop2<I64x2, OpCdna5<0x29>, (sub $a, $b), UnsignedDiff>;

// Products.

defvar SlowProduct = [Commutative, QuarterRate, InBut<AllGenerations, Gfx1251, [NoDpp]>, RowDppOnly];

def V_MUL_LO_U32 : Vop3<I32x2, Op<0x285, 0x169, 0x32c, 0x32c>, (mul $a, $b), SlowProduct>;
def V_MUL_LO_I32 : Vop3<I32x2, Op<gfx101 = 0x16b>,             (mul $a, $b), [Commutative, QuarterRate, NotSelected]>;
def V_MUL_HI_U32 : Vop3<I32x2, Op<0x286, 0x16a, 0x32d, 0x32d>, (umulh $a, $b), SlowProduct>;
def V_MUL_HI_I32 : Vop3<I32x2, Op<0x287, 0x16c, 0x32e, 0x32e>, (smulh $a, $b), SlowProduct>;
def V_MAD_U32    : Vop3<I32x3, OpCdna5<0x235>,                 (add (mul $a, $b), $c), SlowProduct>;
def V_MUL_U64    : Vop2<I64x2, OpCdna5<0x2a>,                  (mul $a, $b), [Commutative, QuarterRate, NoDpp, NotSelected]>;

defvar WholeU24 = (i64 (pack (mul_u24 $a, $b), (mulhi_u24 $a, $b)));
defvar WholeI24 = (i64 (pack (mul_i24 $a, $b), (mulhi_i24 $a, $b)));

def V_MUL_U32_U24    : Vop2<I32x2, Op< 0x08,  0x0b,  0x0b,  0x0b>, (mul_u24 $a, $b),
                            [Commutative, Clamps, Saturates<(trunc_usat WholeU24)>]>;
def V_MUL_I32_I24    : Vop2<I32x2, Op< 0x06,  0x09,  0x09,  0x09>, (mul_i24 $a, $b),
                            [Commutative, Clamps, Saturates<(trunc_ssat WholeI24)>]>;
def V_MUL_HI_U32_U24 : Vop2<I32x2, Op< 0x09,  0x0c,  0x0c,  0x0c>, (mulhi_u24 $a, $b), [Commutative]>;
def V_MUL_HI_I32_I24 : Vop2<I32x2, Op< 0x07,  0x0a,  0x0a,  0x0a>, (mulhi_i24 $a, $b), [Commutative]>;
def V_MAD_U32_U24    : Vop3<I32x3, Op<0x1c3, 0x143, 0x20b, 0x20b>, (add (mul_u24 $a, $b), $c),
                            [Commutative, Clamps, Saturates<(trunc_usat (add WholeU24, (zext $c)))>]>;
def V_MAD_I32_I24    : Vop3<I32x3, Op<0x1c2, 0x142, 0x20a, 0x20a>, (add (mul_i24 $a, $b), $c),
                            [Commutative, Clamps, Saturates<(trunc_ssat (add WholeI24, (sext $c)))>]>;

// The second result is bit 64 of the sum.
def WideMad : Profile<(outs i64:$d, Mask:$sd), (ins i32:$a, i32:$b, i64:$c), [Commutative, QuarterRate, Clamps]>;

defvar UnsignedProduct = (mul (zext $a), (zext $b));
defvar SignedProduct   = (mul (sext $a), (sext $b));

def V_MAD_U64_U32 : Vop3<WideMad, Op<0x1e8, 0x176, 0x2fe, 0x2fe>, (results (add UnsignedProduct, $c), (ult $d, $c)),
                         [Saturates<(uaddsat UnsignedProduct, $c)>, Gfx12Name<"v_mad_co_u64_u32">]>;
def V_MAD_I64_I32 : Vop3<WideMad, Op<0x1e9, 0x177, 0x2ff, 0x2ff>,
                         (results (add SignedProduct, $c), (slt (saddsat SignedProduct, $c), 0)),
                         [SignedLiteral, Saturates<(saddsat SignedProduct, $c)>, Gfx12Name<"v_mad_co_i64_i32">]>;

def CarrylessMad : Fn<i64, [i32, i32, i64], [Commutative, QuarterRate, Clamps, NotSelected]>;

def V_MAD_NC_U64_U32 : Vop3<CarrylessMad, OpCdna5<0x2fa>, (add UnsignedProduct, $c),
                            [Saturates<(uaddsat UnsignedProduct, $c)>]>;
def V_MAD_NC_I64_I32 : Vop3<CarrylessMad, OpCdna5<0x2fb>, (add SignedProduct, $c),
                            [SignedLiteral, Saturates<(saddsat SignedProduct, $c)>]>;

// Extremes.

defvar SignedMedian   = (smax (smin $a, $b), (smin (smax $a, $b), $c));
defvar UnsignedMedian = (umax (umin $a, $b), (umin (umax $a, $b), $c));

def V_MIN_I32 : Vop2<I32x2, Op<0x0c, 0x11, 0x11, 0x11>, (smin $a, $b), [Commutative, Cdna5Dual<24>]>;
def V_MAX_I32 : Vop2<I32x2, Op<0x0d, 0x12, 0x12, 0x12>, (smax $a, $b), [Commutative, Cdna5Dual<23>]>;
def V_MIN_U32 : Vop2<I32x2, Op<0x0e, 0x13, 0x13, 0x13>, (umin $a, $b), [Commutative]>;
def V_MAX_U32 : Vop2<I32x2, Op<0x0f, 0x14, 0x14, 0x14>, (umax $a, $b), [Commutative]>;

def V_MIN3_I32   : Vop3<I32x3, Op<0x1d1, 0x152, 0x21a, 0x21a>, (smin (smin $a, $b), $c), [Commutative]>;
def V_MAX3_I32   : Vop3<I32x3, Op<0x1d4, 0x155, 0x21d, 0x21d>, (smax (smax $a, $b), $c), [Commutative]>;
def V_MED3_I32   : Vop3<I32x3, Op<0x1d7, 0x158, 0x220, 0x220>, SignedMedian, [Commutative]>;
def V_MIN3_U32   : Vop3<I32x3, Op<0x1d2, 0x153, 0x21b, 0x21b>, (umin (umin $a, $b), $c), [Commutative]>;
def V_MAX3_U32   : Vop3<I32x3, Op<0x1d5, 0x156, 0x21e, 0x21e>, (umax (umax $a, $b), $c), [Commutative]>;
def V_MED3_U32   : Vop3<I32x3, Op<0x1d8, 0x159, 0x221, 0x221>, UnsignedMedian, [Commutative]>;
def V_MINMAX_I32 : Vop3<I32x3, Op<    _,     _, 0x265, 0x265>, (smax (smin $a, $b), $c), [Commutative]>;
def V_MAXMIN_I32 : Vop3<I32x3, Op<    _,     _, 0x264, 0x264>, (smin (smax $a, $b), $c), [Commutative]>;
def V_MINMAX_U32 : Vop3<I32x3, Op<    _,     _, 0x263, 0x263>, (umax (umin $a, $b), $c), [Commutative]>;
def V_MAXMIN_U32 : Vop3<I32x3, Op<    _,     _, 0x262, 0x262>, (umin (umax $a, $b), $c), [Commutative]>;

def V_MIN_U64 : Vop3<I64x2, OpCdna5<0x318>, (umin $a, $b), [Commutative]>;
def V_MAX_U64 : Vop3<I64x2, OpCdna5<0x319>, (umax $a, $b), [Commutative]>;
def V_MIN_I64 : Vop3<I64x2, OpCdna5<0x31a>, (smin $a, $b), [Commutative, SignedLiteral]>;
def V_MAX_I64 : Vop3<I64x2, OpCdna5<0x31b>, (smax $a, $b), [Commutative, SignedLiteral]>;

// The extreme of a saturated sum and $c. With `clamp`, a signed result is at least zero.
class SumExtreme<int number, dag value, list<Trait> traits = []>
    : Vop3<I32x3, OpCdna5<number>, value, traits # [Commutative, Clamps]>;
class SignedSumExtreme<int number, dag value> : SumExtreme<number, value, [Saturates<(smax value, 0)>]>;

def V_ADD_MAX_I32 : SignedSumExtreme<0x25e, (smax (saddsat $a, $b), $c)>;
def V_ADD_MIN_I32 : SignedSumExtreme<0x260, (smin (saddsat $a, $b), $c)>;
def V_ADD_MAX_U32 : SumExtreme<0x25f, (umax (uaddsat $a, $b), $c)>;
def V_ADD_MIN_U32 : SumExtreme<0x261, (umin (uaddsat $a, $b), $c)>;

// Packed arithmetic, on both halves of an operand at once, and the multiply-adds that mix precisions.

#ifndef GCN_TD
include "instructions/small-floats.td"
#endif

def V_PK_ADD_U16     : Vop3p<V2I16x2, OpAll<0x0a>, (add $a, $b), UnsignedSum>;
def V_PK_ADD_I16     : Vop3p<V2I16x2, OpAll<0x02>, (add $a, $b), SignedSum>;
def V_PK_SUB_U16     : Vop3p<V2I16x2, OpAll<0x0b>, (sub $a, $b), UnsignedDiff>;
def V_PK_SUB_I16     : Vop3p<V2I16x2, OpAll<0x03>, (sub $a, $b), SignedDiff>;
def V_PK_MUL_LO_U16  : Vop3p<V2I16x2, OpAll<0x01>, (mul $a, $b), [Commutative]>;
def V_PK_MAD_U16     : Vop3p<V2I16x3, OpAll<0x09>, (add (mul $a, $b), $c),
                             [Commutative, Saturates<(trunc_usat (v2i32 (add UnsignedProduct, (zext $c))))>]>;
def V_PK_MAD_I16     : Vop3p<V2I16x3, OpAll<0x00>, (add (mul $a, $b), $c),
                             [Commutative, Saturates<(trunc_ssat (v2i32 (add SignedProduct, (sext $c))))>]>;
def V_PK_MIN_I16     : Vop3p<V2I16x2, OpAll<0x08>, (smin $a, $b), [Commutative]>;
def V_PK_MAX_I16     : Vop3p<V2I16x2, OpAll<0x07>, (smax $a, $b), [Commutative]>;
def V_PK_MIN_U16     : Vop3p<V2I16x2, OpAll<0x0d>, (umin $a, $b), [Commutative]>;
def V_PK_MAX_U16     : Vop3p<V2I16x2, OpAll<0x0c>, (umax $a, $b), [Commutative]>;
def V_PK_LSHLREV_B16 : Vop3p<V2I16x2, OpAll<0x04>, (shl $b, (and $a, 0x000f000f)), [Reversed]>;
def V_PK_LSHRREV_B16 : Vop3p<V2I16x2, OpAll<0x05>, (lshr $b, (and $a, 0x000f000f)), [Reversed]>;
def V_PK_ASHRREV_I16 : Vop3p<V2I16x2, OpAll<0x06>, (ashr $b, (and $a, 0x000f000f)), [Reversed]>;

// With `clamp`, a signed result is at least zero.
class PackedSigned<int number, dag value>
    : Vop3p<V2I16x3, OpCdna5<number>, value, [Commutative, Saturates<(smax value, 0)>]>;
class PackedUnsigned<int number, dag value> : Vop3p<V2I16x3, OpCdna5<number>, value, [Commutative]>;

def V_PK_MIN3_I16    : PackedSigned<0x31,   (smin (smin $a, $b), $c)>;
def V_PK_MAX3_I16    : PackedSigned<0x2f,   (smax (smax $a, $b), $c)>;
def V_PK_MIN3_U16    : PackedUnsigned<0x32, (umin (umin $a, $b), $c)>;
def V_PK_MAX3_U16    : PackedUnsigned<0x30, (umax (umax $a, $b), $c)>;
def V_PK_ADD_MIN_I16 : PackedSigned<0x2d,   (smin (saddsat $a, $b), $c)>;
def V_PK_ADD_MAX_I16 : PackedSigned<0x14,   (smax (saddsat $a, $b), $c)>;
def V_PK_ADD_MIN_U16 : PackedUnsigned<0x2e, (umin (uaddsat $a, $b), $c)>;
def V_PK_ADD_MAX_U16 : PackedUnsigned<0x15, (umax (uaddsat $a, $b), $c)>;

def V_PK_ADD_F16 : Vop3p<V2F16x2, OpAll<0x0f>,                (fadd $a, $b), [Commutative]>;
def V_PK_MUL_F16 : Vop3p<V2F16x2, OpAll<0x10>,                (fmul $a, $b), [Commutative]>;
def V_PK_FMA_F16 : Vop3p<V2F16x3, OpAll<0x0e>,                (fma $a, $b, $c), [Commutative]>;
def V_PK_MIN_F16 : Vop3p<V2F16x2, Op<0x11, 0x11, 0x11, 0x1b>, (fminnum $a, $b),
                         [Commutative, Gfx12Name<"v_pk_min_num_f16">]>;
def V_PK_MAX_F16 : Vop3p<V2F16x2, Op<0x12, 0x12, 0x12, 0x1c>, (fmaxnum $a, $b),
                         [Commutative, Gfx12Name<"v_pk_max_num_f16">]>;

def V_PK_FMAC_F16 : Vop2<Accumulate<v2f16>, Op<_, 0x3c, 0x3c, 0x3c, gfx908 = 0x3c, gfx90a = 0x3c>, (fma $a, $b, $c),
                         [Commutative, RepeatsInline, In<FromGfx10, [NoE64, NoSdwa]>, In<FromGfx11,
                         [NoDpp]>]>;

def V_PK_MINIMUM_F16  : Vop3p<V2F16x2, OpGfx12<0x1d>, (fminimum $a, $b), [Commutative]>;
def V_PK_MAXIMUM_F16  : Vop3p<V2F16x2, OpGfx12<0x1e>, (fmaximum $a, $b), [Commutative]>;
def V_PK_MINIMUM3_F16 : Vop3p<V2F16x3, Op<gfx94 = 0x1b, gfx125 = 0x36>, (fminimum (fminimum $a, $b), $c),
                              [Commutative, Cdna4AluInsts]>;
def V_PK_MAXIMUM3_F16 : Vop3p<V2F16x3, Op<gfx94 = 0x1c, gfx125 = 0x37>, (fmaximum (fmaximum $a, $b), $c),
                              [Commutative, Cdna4AluInsts]>;
def V_PK_MIN3_NUM_F16 : Vop3p<V2F16x3, OpCdna5<0x38>, (fminnum (fminnum $a, $b), $c), [Commutative]>;
def V_PK_MAX3_NUM_F16 : Vop3p<V2F16x3, OpCdna5<0x39>, (fmaxnum (fmaxnum $a, $b), $c), [Commutative]>;

def V_PK_ADD_F32 : Vop3p<V2F32x2, Op<gfx90a = 0x32, gfx125 = 0x29>, (fadd $a, $b), [Commutative, PackedFp32]>;
def V_PK_MUL_F32 : Vop3p<V2F32x2, Op<gfx90a = 0x31, gfx125 = 0x28>, (fmul $a, $b), [Commutative, PackedFp32]>;
def V_PK_FMA_F32 : Vop3p<V2F32x3, Op<gfx90a = 0x30, gfx125 = 0x1f>, (fma $a, $b, $c), [Commutative, PackedFp32]>;

// Each source is an f32, or an f16 that is widened first. The result is an f32, or an f16 in one half of a register.

def IntoHalf : Profile<(outs i32:$d), (ins f32:$a, f32:$b, f32:$c, Tied<i32>:$old)>;

multiclass MixedMad<Op f32Op, Op lowOp, Op highOp, Operation mad, Feature feature> {
  defvar traits = [Commutative, Mix, feature];
  defvar half = (f16 (fptrunc (mad $a, $b, $c)));
  defvar clamped = (fminnum (fmaxnum half, "0.0"), "1.0");
  def _MIX_F32   : Vop3p<F32x3, f32Op, (mad $a, $b, $c), traits>;
  def _MIXLO_F16 : Vop3p<IntoHalf, lowOp, (pack half, (high_half $old)),
                         traits # [Saturates<(pack clamped, (high_half $old))>]>;
  def _MIXHI_F16 : Vop3p<IntoHalf, highOp, (pack (low_half $old), half),
                         traits # [Saturates<(pack (low_half $old), clamped)>]>;
}

defm V_FMA : MixedMad<OpAll<0x20>, OpAll<0x21>, OpAll<0x22>, fma, FmaMixInsts>;
defm V_MAD : MixedMad<Op<0x20, _, _, _, _>, Op<0x21, _, _, _, _>, Op<0x22, _, _, _, _>, fmad_ftz, MadMixInsts>;

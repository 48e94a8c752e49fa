// Arithmetic on bf16, on gfx1250. It rounds to the nearest and keeps denormals, whatever the mode.

#ifndef GCN_TD
include "instructions/packed.td"
#endif

// The compiler computes with bf16 in single precision, and selects none of these.
class PackedBf16<int sources, int number, dag value>
    : Vop3p<Fn<v2bf16, !listsplat(v2bf16, sources)>, OpCdna5<number>, value, [Commutative, NotSelected]>;

def V_PK_ADD_BF16     : PackedBf16<2, 0x23, (fadd $a, $b)>;
def V_PK_MUL_BF16     : PackedBf16<2, 0x2a, (fmul $a, $b)>;
def V_PK_FMA_BF16     : PackedBf16<3, 0x11, (fma $a, $b, $c)>;
def V_PK_MIN_NUM_BF16 : PackedBf16<2, 0x2b, (fminnum $a, $b)>;
def V_PK_MAX_NUM_BF16 : PackedBf16<2, 0x2c, (fmaxnum $a, $b)>;

class Bf16Approximation<int number, Operation function>
    : Vop1<Fn<bf16, [bf16]>, OpCdna5<number>, (function $a), [Trans, NoClamp, NoOmod]>;

def V_RCP_BF16  : Bf16Approximation<0x79, rcp>;
def V_SQRT_BF16 : Bf16Approximation<0x7a, sqrt>;
def V_RSQ_BF16  : Bf16Approximation<0x7b, rsq>;
def V_LOG_BF16  : Bf16Approximation<0x7c, log>;
def V_EXP_BF16  : Bf16Approximation<0x7d, exp2>;
def V_SIN_BF16  : Bf16Approximation<0x7e, sin>;
def V_COS_BF16  : Bf16Approximation<0x7f, cos>;
def V_TANH_BF16 : Bf16Approximation<0x4a, tanh>;

// As `v_fma_mix*`, with bf16 in the place of f16.

def MixesBf16 : Flag<"A source with `HALF` is a bf16.">;

defvar MixedBf16 = [Commutative, Mix, MixesBf16, NotSelected];
defvar FusedBf16 = (bf16 (fptrunc (fma $a, $b, $c)));
defvar ClampedBf16 = (fminnum (fmaxnum FusedBf16, "0.0"), "1.0");

def V_FMA_MIX_F32_BF16 : Vop3p<F32x3, OpCdna5<0x3d>, (fma $a, $b, $c), MixedBf16>;
def V_FMA_MIXLO_BF16   : Vop3p<IntoHalf, OpCdna5<0x3e>, (pack FusedBf16, (high_half $old)),
                               MixedBf16 # [Saturates<(pack ClampedBf16, (high_half $old))>]>;
def V_FMA_MIXHI_BF16   : Vop3p<IntoHalf, OpCdna5<0x3f>, (pack (low_half $old), FusedBf16),
                               MixedBf16 # [Saturates<(pack (low_half $old), ClampedBf16)>]>;

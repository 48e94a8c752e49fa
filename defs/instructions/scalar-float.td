// Scalar floating-point instructions, from gfx1150 on. A 16-bit result clears the upper half of its SGPR.

#ifndef GCN_TD
include "instructions/vector-compare.td"
#endif

class FloatSop1<Profile p, int number, dag value> : Sop1<p, Op<_, _, number, number>, value, [SaluFloat]>;
class FloatSop2<Profile p, int number, dag value, list<Trait> traits = []>
    : Sop2<p, Op<_, _, number, number>, value, traits # [SaluFloat]>;

def S_ADD_F32 : FloatSop2<F32x2, 0x40, (fadd $a, $b), [Commutative]>;
def S_SUB_F32 : FloatSop2<F32x2, 0x41, (fsub $a, $b)>;
def S_MUL_F32 : FloatSop2<F32x2, 0x44, (fmul $a, $b), [Commutative]>;
def S_MIN_F32 : FloatSop2<F32x2, 0x42, (fminnum $a, $b), [Commutative, Gfx12Name<"s_min_num_f32">]>;
def S_MAX_F32 : FloatSop2<F32x2, 0x43, (fmaxnum $a, $b), [Commutative, Gfx12Name<"s_max_num_f32">]>;
def S_ADD_F16 : FloatSop2<F16x2, 0x49, (fadd $a, $b), [Commutative]>;
def S_SUB_F16 : FloatSop2<F16x2, 0x4a, (fsub $a, $b)>;
def S_MUL_F16 : FloatSop2<F16x2, 0x4d, (fmul $a, $b), [Commutative]>;
def S_MIN_F16 : FloatSop2<F16x2, 0x4b, (fminnum $a, $b), [Commutative, Gfx12Name<"s_min_num_f16">]>;
def S_MAX_F16 : FloatSop2<F16x2, 0x4c, (fmaxnum $a, $b), [Commutative, Gfx12Name<"s_max_num_f16">]>;

def S_FMAC_F32  : FloatSop2<Accumulate<f32>,    0x47, (fma $a, $b, $c), [Commutative]>;
def S_FMAC_F16  : FloatSop2<Accumulate<f16>,    0x4e, (fma $a, $b, $c), [Commutative]>;
def S_FMAAK_F32 : FloatSop2<LiteralAddend<f32>, 0x45, (fma $a, $b, $k), [Commutative]>;
def S_FMAMK_F32 : FloatSop2<LiteralFactor<f32>, 0x46, (fma $a, $k, $b)>;

def S_MINIMUM_F32 : Sop2<F32x2, OpGfx12<0x4f>, (fminimum $a, $b), [Commutative]>;
def S_MAXIMUM_F32 : Sop2<F32x2, OpGfx12<0x50>, (fmaximum $a, $b), [Commutative]>;
def S_MINIMUM_F16 : Sop2<F16x2, OpGfx12<0x51>, (fminimum $a, $b), [Commutative]>;
def S_MAXIMUM_F16 : Sop2<F16x2, OpGfx12<0x52>, (fmaximum $a, $b), [Commutative]>;

def S_CEIL_F32  : FloatSop1<F32x1, 0x60, (fceil $a)>;
def S_FLOOR_F32 : FloatSop1<F32x1, 0x61, (ffloor $a)>;
def S_TRUNC_F32 : FloatSop1<F32x1, 0x62, (ftrunc $a)>;
def S_RNDNE_F32 : FloatSop1<F32x1, 0x63, (frint $a)>;
def S_CEIL_F16  : FloatSop1<F16x1, 0x6b, (fceil $a)>;
def S_FLOOR_F16 : FloatSop1<F16x1, 0x6c, (ffloor $a)>;
def S_TRUNC_F16 : FloatSop1<F16x1, 0x6d, (ftrunc $a)>;
def S_RNDNE_F16 : FloatSop1<F16x1, 0x6e, (frint $a)>;

def S_CVT_F32_I32    : FloatSop1<Fn<f32, [i32]>, 0x64, (sitofp $a)>;
def S_CVT_F32_U32    : FloatSop1<Fn<f32, [i32]>, 0x65, (uitofp $a)>;
def S_CVT_I32_F32    : FloatSop1<Fn<i32, [f32]>, 0x66, (fptosi_sat $a)>;
def S_CVT_U32_F32    : FloatSop1<Fn<i32, [f32]>, 0x67, (fptoui_sat $a)>;
def S_CVT_F16_F32    : FloatSop1<Fn<f16, [f32]>, 0x68, (fptrunc $a)>;
def S_CVT_F32_F16    : FloatSop1<Fn<f32, [f16]>, 0x69, (fpext $a)>;
def S_CVT_HI_F32_F16 : FloatSop1<Fn<f32, [i32]>, 0x6a, (fpext (f16 (high_half $a)))>;

def S_CVT_PK_RTZ_F16_F32 : FloatSop2<Fn<v2f16, [f32, f32]>, 0x48, (cvt_pkrtz $a, $b)>;

// The comparisons have the predicates of the vector ones, but for the two that are constant.
foreach predicate = FloatPredicates[1...14] in
  foreach type = [f32, f16] in {
    defvar number = !add(!if(!eq(type, f32), 0x40, 0x50), predicate.Offset);
    defvar suffix = "_" # !toupper(!cast<string>(type));
    def "S_CMP_" # predicate.Text # suffix
        : Sopc<ScalarCompare<type>, Op<_, _, number, number>, predicate.Value,
               Mirror<predicate, "S_CMP_", suffix>.Traits # [SaluFloat]>;
  }

// Approximations of scalar values, which run on the vector unit.

class ScalarTrans<Type type, Op op, dag value>
    : Vop3<Profile<(outs Sgpr<type>:$d), (ins Scalar<type>:$a)>, op, value, [Trans, NoDpp, NoOpSel]>;

def V_S_EXP_F32  : ScalarTrans<f32, OpGfx12<0x280>, (exp2 $a)>;
def V_S_EXP_F16  : ScalarTrans<f16, OpGfx12<0x281>, (exp2 $a)>;
def V_S_LOG_F32  : ScalarTrans<f32, OpGfx12<0x282>, (log $a)>;
def V_S_LOG_F16  : ScalarTrans<f16, OpGfx12<0x283>, (log $a)>;
def V_S_RCP_F32  : ScalarTrans<f32, OpGfx12<0x284>, (rcp $a)>;
def V_S_RCP_F16  : ScalarTrans<f16, OpGfx12<0x285>, (rcp $a)>;
def V_S_RSQ_F32  : ScalarTrans<f32, OpGfx12<0x286>, (rsq $a)>;
def V_S_RSQ_F16  : ScalarTrans<f16, OpGfx12<0x287>, (rsq $a)>;
def V_S_SQRT_F32 : ScalarTrans<f32, OpGfx12<0x288>, (sqrt $a)>;
def V_S_SQRT_F16 : ScalarTrans<f16, OpGfx12<0x289>, (sqrt $a)>;

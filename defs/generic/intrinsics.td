// What LLVM's intrinsics stand for, where an operation does not say so itself.

#ifndef GCN_TD
include "generic/gpu.td"
#endif

// Arguments beyond the operation's sources are hints, and are dropped.
class Intrinsic<string name, Operation operation> : AnyIntrinsic<name> {
  Operation Meaning = operation;
}

class IgnoredIntrinsic<string name>  : AnyIntrinsic<name>;
class IdentityIntrinsic<string name> : AnyIntrinsic<name>;

// One that rounds as the wave's mode says where it stands.
class ConstrainedIntrinsic<string name, Operation operation> : Intrinsic<"experimental.constrained." # name, operation>;

// One that the reader spells out.
class ReaderKind;
foreach kind = ["VaStart", "VaCopy", "Comparison", "RoundingTruncation", "Cooperative", "Prefetching"] in
  def kind : ReaderKind;
class ReaderIntrinsic<string name, ReaderKind kind> : AnyIntrinsic<name> {
  ReaderKind Kind = kind;
}

// Intrinsics that are named as their operations are, after a prefix and with dots for underscores.
multiclass SameNames<string prefix, list<Operation> operations> {
  foreach operation = operations in
    def : Intrinsic<prefix # !subst("_", ".", !cast<string>(operation)), operation>;
}

foreach name = ["assume", "dbg.assign", "dbg.declare", "dbg.label", "dbg.value", "donothing", "sideeffect",
                "experimental.noalias.scope.decl", "invariant.end", "pseudoprobe",
                "invariant.start", "fake.use", "var.annotation",
                "amdgcn.unreachable", "amdgcn.end.cf", "amdgcn.dead", "amdgcn.s.prefetch.data",
                "amdgcn.s.buffer.prefetch.data", "amdgcn.s.prefetch.inst", "va_end", "experimental.convergence.entry",
                "experimental.convergence.anchor", "experimental.convergence.loop"] in
  def : IgnoredIntrinsic<name>;
foreach name = ["expect", "expect.with.probability", "ssa.copy", "launder.invariant.group", "strip.invariant.group",
                "annotation", "ptr.annotation"] in
  def : IdentityIntrinsic<name>;

defm : SameNames<"", [smin, smax, umin, umax, ctpop, ctlz, cttz, bitreverse, bswap, fshl, fshr, fma, fabs, ldexp,
                      fptosi_sat, fptoui_sat, powi, frexp, sincos, ucmp, scmp, stacksave, stackrestore, trap, debugtrap,
                      returnaddress, lround, lrint, minimumnum, maximumnum, modf, ushl_sat, sshl_sat, objectsize,
                      stepvector, vector_reverse, vector_extract, vector_insert, masked_load, masked_store]>;
defm : SameNames<"", [umul_fix, smul_fix, umul_fix_sat, smul_fix_sat]>;
def : ReaderIntrinsic<"va_start", VaStart>;
def : ReaderIntrinsic<"va_copy", VaCopy>;
def : Intrinsic<"llround", lround>;
def : Intrinsic<"llrint", lrint>;
def : Intrinsic<"is.constant", is_literal>;
def : Intrinsic<"masked.gather", masked_load>;
def : Intrinsic<"masked.scatter", masked_store>;
def : Intrinsic<"ubsantrap", trap>;
def : Intrinsic<"convert.to.fp16", to_half_bits>;
def : Intrinsic<"convert.from.fp16", from_half_bits>;
foreach name = ["uadd", "sadd", "usub", "ssub", "umul", "smul"] in
  def : Intrinsic<name # ".with.overflow", !cast<Operation>(name # "o")>;
foreach name = ["add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax", "fadd", "fmul", "fminimum", "fmaximum"] in
  def : Intrinsic<"vector.reduce." # name, !cast<Operation>("reduce_" # name)>;
def : Intrinsic<"vector.reduce.fmin", reduce_fminnum>;
def : Intrinsic<"vector.reduce.fmax", reduce_fmaxnum>;
defm : SameNames<"", [memcpy, memmove, memset, lifetime_start, lifetime_end]>;
def : Intrinsic<"memcpy.inline", memcpy>;
def : Intrinsic<"memset.inline", memset>;
def : Intrinsic<"abs", iabs>;
def : Intrinsic<"uadd.sat", uaddsat>;
def : Intrinsic<"sadd.sat", saddsat>;
def : Intrinsic<"usub.sat", usubsat>;
def : Intrinsic<"ssub.sat", ssubsat>;
def : Intrinsic<"ptrmask", and>;

foreach name = ["copysign", "canonicalize", "minnum", "maxnum", "minimum", "maximum", "floor", "ceil", "trunc", "rint",
                "round", "sqrt", "exp2", "log2", "exp", "exp10", "log", "log10", "sin", "cos", "pow"] in
  def : Intrinsic<name, !cast<Operation>("f" # name)>;
def : Intrinsic<"nearbyint", frint>;
def : Intrinsic<"roundeven", frint>;
def : Intrinsic<"fmuladd", fma>;
def : Intrinsic<"is.fpclass", fclass>;
def : ReaderIntrinsic<"fptrunc.round", RoundingTruncation>;

foreach operation = [fadd, fsub, fmul, fdiv, frem, fma, ldexp, fptrunc, fpext, sitofp, uitofp, fptosi, fptoui] in
  def : ConstrainedIntrinsic<!cast<string>(operation), operation>;
foreach name = ["minnum", "maxnum", "minimum", "maximum", "floor", "ceil", "trunc", "sqrt", "exp2", "log2", "exp", "log",
                "log10", "sin", "cos"] in
  def : ConstrainedIntrinsic<name, !cast<Operation>("f" # name)>;
def : ConstrainedIntrinsic<"fmuladd", fma>;
def : ConstrainedIntrinsic<"roundeven", frint>;
foreach name = ["fcmp", "fcmps"] in def : ReaderIntrinsic<"experimental.constrained." # name, Comparison>;

defm : SameNames<"amdgcn.", [
  rcp, rsq, sqrt, exp2, log, sin, cos, tanh, fract, frexp_mant, frexp_exp, trig_preop, div_fmas, div_fixup, fmed3,
  fmul_legacy, fma_legacy, cubeid, cubesc, cubetc, cubema, cvt_pkrtz, cvt_pknorm_i16, cvt_pknorm_u16, cvt_pk_i16,
  cvt_pk_u16, cvt_pk_u8_f32, mul_u24, mul_i24, mulhi_u24, mulhi_i24, ubfe, sbfe, sffbh, perm, alignbyte, lerp, sad_u8,
  sad_hi_u8, sad_u16, msad_u8,
  workitem_id_x, workitem_id_y, workitem_id_z, workgroup_id_x, workgroup_id_y, workgroup_id_z, dispatch_ptr,
  dispatch_id, queue_ptr, kernarg_segment_ptr, implicitarg_ptr, groupstaticsize, wavefrontsize,
  ballot, readfirstlane, readlane, writelane, update_dpp, permlane16, permlanex16, permlane64, ds_bpermute, ds_permute,
  ds_swizzle, mbcnt_lo, mbcnt_hi, s_barrier, wave_barrier, sched_barrier, s_setprio, s_sleep, s_waitcnt,
  s_sendmsg, s_sendmsghalt, set_inactive, strict_wwm, is_shared, is_private, cvt_off_f32_i4, fmad_ftz, bitop3,
  sdot2, udot2, sdot4, udot4, sdot8, udot8, sudot4, sudot8, fdot2_f16_f16, fdot2_bf16_bf16, prng_b32,
  sched_group_barrier, iglp_opt]>;
def : Intrinsic<"amdgcn.wwm", strict_wwm>;
def : Intrinsic<"amdgcn.class", fclass>;
def : Intrinsic<"amdgcn.fdiv.fast", fdiv>;
def : Intrinsic<"amdgcn.addrspacecast.nonnull", addrspacecast>;

// What older front ends wrote in place of `atomicrmw`.
foreach name = ["fadd", "fmin", "fmax"] in
  foreach family = ["ds.", "flat.atomic.", "global.atomic."] in
    def : Intrinsic<"amdgcn." # family # name, !cast<Operation>("atomic_" # name)>;
foreach name = ["fmin", "fmax"] in
  foreach family = ["flat.atomic.", "global.atomic."] in
    def : Intrinsic<"amdgcn." # family # name # ".num", !cast<Operation>("atomic_" # name)>;
def : Intrinsic<"amdgcn.atomic.inc", atomic_uinc_wrap>;
def : Intrinsic<"amdgcn.atomic.dec", atomic_udec_wrap>;
def : Intrinsic<"amdgcn.atomic.cond.sub.u32", atomic_usub_cond>;
def : Intrinsic<"amdgcn.global.atomic.csub", atomic_usub_sat>;

// What LLVM's intrinsics stand for. Names leave out `llvm.` and the types at their end.

class AnyIntrinsic<string name> {
  string Name = name;
}

// Arguments beyond the operation's sources are hints, and are dropped.
class Intrinsic<string name, Operation operation> : AnyIntrinsic<name> {
  Operation Meaning = operation;
}

class IgnoredIntrinsic<string name>  : AnyIntrinsic<name>;
class IdentityIntrinsic<string name> : AnyIntrinsic<name>;

// Intrinsics that are named as their operations are, after a prefix and with dots for underscores.
multiclass SameNames<string prefix, list<Operation> operations> {
  foreach operation = operations in
    def : Intrinsic<prefix # !subst("_", ".", !cast<string>(operation)), operation>;
}

foreach name = ["assume", "dbg.assign", "dbg.declare", "dbg.label", "dbg.value", "donothing", "sideeffect",
                "experimental.noalias.scope.decl", "lifetime.start", "lifetime.end", "invariant.end", "pseudoprobe",
                "prefetch", "amdgcn.iglp.opt", "amdgcn.sched.group.barrier"] in
  def : IgnoredIntrinsic<name>;
foreach name = ["expect", "expect.with.probability", "ssa.copy", "launder.invariant.group", "strip.invariant.group"] in
  def : IdentityIntrinsic<name>;

defm : SameNames<"", [smin, smax, umin, umax, ctpop, ctlz, cttz, bitreverse, bswap, fshl, fshr, fma, fabs, ldexp,
                      fptosi_sat, fptoui_sat, powi, frexp, sincos, ucmp, scmp, stacksave, stackrestore, trap]>;
foreach name = ["uadd", "sadd", "usub", "ssub", "umul", "smul"] in
  def : Intrinsic<name # ".with.overflow", !cast<Operation>(name # "o")>;
foreach name = ["add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax", "fadd", "fmul", "fminimum", "fmaximum"] in
  def : Intrinsic<"vector.reduce." # name, !cast<Operation>("reduce_" # name)>;
def : Intrinsic<"vector.reduce.fmin", reduce_fminnum>;
def : Intrinsic<"vector.reduce.fmax", reduce_fmaxnum>;
defm : SameNames<"", [memcpy, memmove, memset]>;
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

defm : SameNames<"amdgcn.", [
  rcp, rsq, sqrt, exp2, log, sin, cos, fract, frexp_mant, frexp_exp, trig_preop, div_fmas, div_fixup, fmed3,
  fmul_legacy, fma_legacy, cubeid, cubesc, cubetc, cubema, cvt_pkrtz, cvt_pknorm_i16, cvt_pknorm_u16, cvt_pk_i16,
  cvt_pk_u16, cvt_pk_u8_f32, mul_u24, mul_i24, mulhi_u24, mulhi_i24, ubfe, sbfe, sffbh, perm, alignbyte, lerp, sad_u8,
  sad_hi_u8, sad_u16, msad_u8,
  workitem_id_x, workitem_id_y, workitem_id_z, workgroup_id_x, workgroup_id_y, workgroup_id_z, dispatch_ptr,
  dispatch_id, queue_ptr, kernarg_segment_ptr, implicitarg_ptr, groupstaticsize, wavefrontsize,
  ballot, readfirstlane, readlane, writelane, update_dpp, permlane16, permlanex16, permlane64, ds_bpermute, ds_permute,
  ds_swizzle, mbcnt_lo, mbcnt_hi, s_barrier, wave_barrier, sched_barrier, s_setprio, s_sleep, s_waitcnt,
  s_sendmsg, s_sendmsghalt, set_inactive, strict_wwm, is_shared, is_private, make_buffer_rsrc]>;
def : Intrinsic<"amdgcn.wwm", strict_wwm>;
def : Intrinsic<"amdgcn.class", fclass>;
foreach prefix = ["amdgcn.raw.", "amdgcn.raw.ptr."] in
  defm : SameNames<prefix, [
    buffer_load, buffer_store, buffer_atomic_swap, buffer_atomic_cmpswap, buffer_atomic_add, buffer_atomic_sub,
    buffer_atomic_smin, buffer_atomic_umin, buffer_atomic_smax, buffer_atomic_umax, buffer_atomic_and, buffer_atomic_or,
    buffer_atomic_xor, buffer_atomic_inc, buffer_atomic_dec, buffer_atomic_fadd, buffer_atomic_fmin, buffer_atomic_fmax]>;

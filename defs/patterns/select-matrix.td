// The matrix intrinsics. Each is an operation of its own, whose operands have the sizes of its instruction's.

class MatrixOperation<string name>
    : GpuOperation<(outs T:$d), (ins variadic), "`llvm.amdgcn." # name # "`.", [Convergent, Divergent]>,
      AnyIntrinsic<"amdgcn." # name>;

multiclass MfmaIntrinsic<string name, Instruction instruction> {
  defvar operation = "mfma_" # !subst(".", "_", name);
  def NAME#operation : MatrixOperation<"mfma." # name>;
  def : VectorPat<(!cast<Operation>(NAME # operation) $a, $b, $c, i32:$broadcast, i32:$block, i32:$lanes),
                  (instruction $a, $b, $c, (Cbsz $broadcast), (Abid $block), (Blgp $lanes))>;
}

foreach shape = [["32X32X1", "_2B"], ["16X16X1", "_4B"], ["4X4X1", "_16B"], ["32X32X2", ""], ["16X16X4", ""]] in
  defm "" : MfmaIntrinsic<"f32." # !tolower(shape[0]) # "f32", !cast<Instruction>("V_MFMA_F32_" # shape[0] # shape[1] # "_F32")>;

foreach shape = [["32X32X4", "_2B"], ["16X16X4", "_4B"], ["4X4X4", "_16B"], ["32X32X8", ""], ["16X16X16", ""]] in {
  defvar stem = "V_MFMA_F32_" # shape[0] # shape[1];
  defm "" : MfmaIntrinsic<"f32." # !tolower(shape[0]) # "f16", !cast<Instruction>(stem # "_F16")>;
  defm "" : MfmaIntrinsic<"f32." # !tolower(shape[0]) # "bf16.1k", !cast<Instruction>(stem # "_BF16")>;
}

foreach shape = [["32X32X4", "_2B"], ["16X16X4", "_4B"], ["4X4X4", "_16B"]] in
  defm "" : MfmaIntrinsic<"i32." # !tolower(shape[0]) # "i8", !cast<Instruction>("V_MFMA_I32_" # shape[0] # shape[1] # "_I8")>;

defm "" : MfmaIntrinsic<"f64.16x16x4f64", V_MFMA_F64_16X16X4_F64>;
defm "" : MfmaIntrinsic<"f64.4x4x4f64", V_MFMA_F64_4X4X4_4B_F64>;

// The others are named as their instructions are.
foreach name = [
  "f32.32x32x2bf16", "f32.16x16x2bf16", "f32.4x4x2bf16", "f32.32x32x4bf16", "f32.16x16x8bf16", "i32.32x32x8i8",
  "i32.16x16x16i8", "f32.16x16x8.xf32", "f32.32x32x4.xf32", "f32.32x32x16.f16", "f32.16x16x32.f16", "f32.32x32x16.bf16",
  "f32.16x16x32.bf16", "i32.32x32x16.i8", "i32.16x16x32.i8", "i32.32x32x32.i8", "i32.16x16x64.i8",
  "f32.16x16x32.bf8.bf8", "f32.16x16x32.bf8.fp8", "f32.16x16x32.fp8.bf8", "f32.16x16x32.fp8.fp8",
  "f32.32x32x16.bf8.bf8", "f32.32x32x16.bf8.fp8", "f32.32x32x16.fp8.bf8", "f32.32x32x16.fp8.fp8"] in
  defm "" : MfmaIntrinsic<name, !cast<Instruction>("V_MFMA_" # !toupper(!subst(".", "_", name)))>;

// gfx11 and gfx12 lay out the same products differently, so each has an instruction of its own.

foreach name = ["f32_16x16x16_f16", "f32_16x16x16_bf16", "i32_16x16x16_iu8", "i32_16x16x16_iu4"] in
  def wmma_#name : MatrixOperation<"wmma." # !subst("_", ".", name)>;

foreach suffix = ["", "_GFX12"] in {
  foreach name = ["f32_16x16x16_f16", "f32_16x16x16_bf16"] in
    def : VectorPat<(!cast<Operation>("wmma_" # name) $a, $b, $c),
                    (!cast<Instruction>("V_WMMA_" # !toupper(name) # suffix) $a, $b, $c)>;
  foreach name = ["i32_16x16x16_iu8", "i32_16x16x16_iu4"] in
    def : VectorPat<(!cast<Operation>("wmma_" # name) i1:$a_signed, $a, i1:$b_signed, $b, $c, i1:$clamp),
                    (!cast<Instruction>("V_WMMA_" # !toupper(name) # suffix)
                        (neg_if $a_signed, $a), (neg_if $b_signed, $b), $c, (Clamp $clamp))>;
}

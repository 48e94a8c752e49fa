// The matrix intrinsics. Each is an operation of its own, whose operands have the sizes of its instruction's.

#ifndef GCN_TD
include "patterns/select-wave.td"
#endif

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

// On gfx11 a 16-bit sum is in one half of each register. The tied intrinsics keep the other half as it is in C.
foreach name = ["f16_16x16x16_f16", "bf16_16x16x16_bf16"] in {
  def wmma_#name        : MatrixOperation<"wmma." # !subst("_", ".", name)>;
  def wmma_#name#"_tied" : MatrixOperation<"wmma." # !subst("_", ".", name) # ".tied">;
  defvar op = !cast<Operation>("wmma_" # name);
  defvar instruction = !cast<Instruction>("V_WMMA_" # !toupper(name));
  def : VectorPat<(op $a, $b, $c, i1:$high), (instruction $a, $b, (high_if $high, $c))>;
  def : VectorPat<(op $a, $b, $c, (i1 0)), (!cast<Instruction>(instruction # "_GFX12") $a, $b, $c)>;
  def : VectorPat<(!cast<Operation>(op # "_tied") $a, $b, $c, i1:$high), (instruction $a, $b, (high_if $high, $c), $c)>;
}

// The rest are named as their instructions are, and their operands differ only in order.
multiclass MatrixIntrinsic<dag sources, dag operands> {
  def "" : MatrixOperation<!subst("_", ".", NAME)>;
  def : VectorPat<!setdagop(sources, !cast<Operation>(NAME)),
                  !setdagop(operands, !cast<Instruction>("V_" # !toupper(NAME)))>;
}

defvar EightBitPairs = ["fp8_fp8", "fp8_bf8", "bf8_fp8", "bf8_bf8"];
defvar SignedFactors = (ins i1:$a_signed, $a, i1:$b_signed, $b);
defvar MarkedFactors = (ins (neg_if $a_signed, $a), (neg_if $b_signed, $b));

foreach formats = EightBitPairs in defm wmma_f32_16x16x16_#formats : MatrixIntrinsic<(ins $a, $b, $c),
                                                                                     (ins $a, $b, $c)>;
defm wmma_i32_16x16x32_iu4 : MatrixIntrinsic<!con(SignedFactors, (ins $c, i1:$clamp)),
                                             !con(MarkedFactors, (ins $c, (Clamp $clamp)))>;

foreach name = [
  "f32_16x16x32_f16", "f32_32x32x16_f16", "f32_16x16x32_bf16", "f32_32x32x16_bf16", "i32_16x16x64_i8",
  "i32_32x32x32_i8",
  "f32_16x16x64_f16", "f32_32x32x32_f16", "f32_16x16x64_bf16", "f32_32x32x32_bf16", "i32_16x16x128_i8",
  "i32_32x32x64_i8"
] # !listflatten(!foreach(shape, ["16x16x64", "32x32x32", "16x16x128", "32x32x64"],
                          !foreach(formats, EightBitPairs, "f32_" # shape # "_" # formats))) in
  defm smfmac_#name : MatrixIntrinsic<(ins $a, $b, $c, $index, i32:$size, i32:$set),
                                      (ins $a, $b, $index, $c, (Cbsz $size), (Abid $set))>;

// A lane's indices take `wave32` or `wave64` bits of their register, and `index_key` says which.
multiclass SparseWmma<dag factors, dag marked, dag more, dag modifiers, int wave32, int wave64> {
  defm "" : MatrixIntrinsic<!con(factors, (ins $c, $index), more), !con(marked, (ins $index, $c), modifiers)>;
  foreach lanes = [32, 64] in {
    defvar width = !if(!eq(lanes, 32), wave32, wave64);
    if !lt(width, 32) then
      def : VectorPat<!setdagop(!con(factors, (ins $c, (lshr i32:$word, $shift)), more), !cast<Operation>(NAME)),
                      !setdagop(!con(marked, (ins $word, $c, (IndexKey (udiv $shift, width))), modifiers),
                                !cast<Instruction>("V_" # !toupper(NAME))),
                      (all (eq (and $shift, !xor(!sub(32, width), -1)), 0))> {
        let Needs = [!cast<Feature>("Wave" # lanes)];
      }
  }
}

foreach name = ["f32_16x16x32_f16", "f32_16x16x32_bf16", "f16_16x16x32_f16", "bf16_16x16x32_bf16"]
             # !foreach(formats, EightBitPairs, "f32_16x16x32_" # formats) in
  defm swmmac_#name : SparseWmma<(ins $a, $b), (ins $a, $b), (ins), (ins), 16, 8>;

multiclass IntegerSparseWmma<int wave32, int wave64>
    : SparseWmma<SignedFactors, MarkedFactors, (ins i1:$clamp), (ins (Clamp $clamp)), wave32, wave64>;

defm swmmac_i32_16x16x32_iu8 : IntegerSparseWmma<16, 8>;
defm swmmac_i32_16x16x32_iu4 : IntegerSparseWmma<16, 16>;
defm swmmac_i32_16x16x64_iu4 : IntegerSparseWmma<32, 16>;

// The formats decide the sizes of A and B, so the selector has code for these.
foreach shape = [["16x16x128", "v4f32"], ["32x32x64", "v16f32"]] in {
  defvar sum = !cast<Type>(shape[1]);
  def "mfma_scale_f32_"#shape[0]#"_f8f6f4"
      : Amdgcn<(outs sum:$d), (ins T:$a, T2:$b, sum:$c, i32:$a_format, i32:$b_format, i32:$a_byte, i32:$a_scale,
                                   i32:$b_byte, i32:$b_scale),
               "A product of numbers of 8, 6 or 4 bits, each matrix times a power of two.", [Convergent, Divergent]>;
}

// The matrix multiplications of CDNA: D = A * B + C, for `blocks` independent products of an M x K by a K x N matrix.
//
// The matrices are spread over all 64 lanes, whatever EXEC is. M and N are always equal.

#ifndef GCN_TD
include "instructions/cross-lane.td"
#endif

def mfma   : Routine<(ins i32:$size, i32:$depth, i32:$blocks, Element:$d, Element:$a, Element:$b),
                     "A dense product with M = N = `size` and K = `depth`.">;
def smfmac : Routine<(ins i32:$size, i32:$depth, Element:$d, Element:$a, Element:$b),
                     "A product whose A has two elements in four, at the places in $index.">;

class Shape<int size, int depth, int blocks = 1> {
  int Size = size;
  int Depth = depth;
  int Blocks = blocks;
}

// The operands that hold A and B in one lane, and how their elements are read.
class Factors<Type type, ElementFormat a, ElementFormat b = a> {
  Type Ty = type;
  ElementFormat A = a;
  ElementFormat B = b;
  Type Sum = !cond(!eq(a, AsI8) : i32, !eq(a, AsF64) : f64, true : f32);
  ElementFormat SumFormat = !cond(!eq(a, AsI8) : AsI32, !eq(a, AsF64) : AsF64, true : AsF32);
  list<Trait> Needs = !if(!or(!eq(a, AsFp8), !eq(a, AsBf8)), [Fp8Insts], []<Feature>);
}

// A lane's share of C and D.
class Accumulator<Shape shape, Type element> {
  defvar count = !div(!mul(shape.Size, shape.Size, shape.Blocks), 64);
  Type Ty = !if(!eq(count, 1), element, !cast<Type>("v" # count # element));
}

class DenseProfile<Type sum, Type factor>
    : Profile<(outs AnyVgpr<sum>:$d),
              (ins AnyVgpr<factor>:$a, AnyVgpr<factor>:$b, Operand<sum, [VGPR, AGPR, INLINE]>:$c)>;

// gfx942 also takes a name without the number of blocks and without the underscores after the shape.
class RunTogether<string kind, Shape shape, Factors factors>
    : Alias<"v_" # kind # "_" # factors.Sum # "_" # shape.Size # "x" # shape.Size # "x" # shape.Depth
                # !tolower(!substr(!cast<string>(factors.A), 2))
                # !if(!or(!eq(factors.A, AsFp8), !eq(factors.A, AsBf8)), !tolower(!substr(!cast<string>(factors.B), 2)),
                      ""),
            [Gfx94]>;

class Dense<Shape shape, Factors factors, Op op, int passes, list<Trait> traits = []>
    : VopMfma<DenseProfile<Accumulator<shape, factors.Sum>.Ty, factors.Ty>, op,
              (mfma shape.Size, shape.Depth, shape.Blocks, factors.SumFormat, factors.A, factors.B),
              [Passes<passes>,
               RunTogether<!if(!eq(!find(NAME, "SCALE"), -1), "mfma", "mfma_scale"), shape, factors>]
                  # factors.Needs # traits>;

class BeforeGfx94<int number> : Op<gfx908 = number, gfx90a = number, gfx94 = _>;
class Moved<int gfx90a, int gfx94> : Op<_, _, _, _, gfx90a, gfx94>;

// The name on gfx908 and gfx90a, which the later processors still accept.
class Was<string text> : Name<"v_mfma_" # text, [Gfx908, Gfx90a]> { let AliasIn = [Gfx94]; }

// Single and double precision.

def V_MFMA_F32_32X32X1_2B_F32 : Dense<Shape<32, 1, 2>, Factors<f32, AsF32>, OpAgprs<0x40>, 16, [Was<"f32_32x32x1f32">]>;
def V_MFMA_F32_16X16X1_4B_F32 : Dense<Shape<16, 1, 4>, Factors<f32, AsF32>, OpAgprs<0x41>, 8, [Was<"f32_16x16x1f32">]>;
def V_MFMA_F32_4X4X1_16B_F32  : Dense<Shape<4, 1, 16>, Factors<f32, AsF32>, OpAgprs<0x42>, 2, [Was<"f32_4x4x1f32">]>;
def V_MFMA_F32_32X32X2_F32    : Dense<Shape<32, 2>, Factors<f32, AsF32>,    OpAgprs<0x44>, 16, [Was<"f32_32x32x2f32">]>;
def V_MFMA_F32_16X16X4_F32    : Dense<Shape<16, 4>, Factors<f32, AsF32>,    OpAgprs<0x45>, 8, [Was<"f32_16x16x4f32">]>;

def V_MFMA_F32_16X16X8_XF32 : Dense<Shape<16, 8>, Factors<v2f32, AsXf32>, OpGfx94<0x3e>, 4, [Xf32Insts]>;
def V_MFMA_F32_32X32X4_XF32 : Dense<Shape<32, 4>, Factors<v2f32, AsXf32>, OpGfx94<0x3f>, 8, [Xf32Insts]>;

def V_MFMA_F64_16X16X4_F64  : Dense<Shape<16, 4>, Factors<f64, AsF64>,   OpCdna<0x6e>, 8,
                                    [Passes<16, [Gfx950Insts]>, Was<"f64_16x16x4f64">]>;
def V_MFMA_F64_4X4X4_4B_F64 : Dense<Shape<4, 4, 4>, Factors<f64, AsF64>, OpCdna<0x6f>, 4, [Was<"f64_4x4x4f64">]>;

// 16-bit factors.

def V_MFMA_F32_32X32X4_2B_F16 : Dense<Shape<32, 4, 2>, Factors<v4f16, AsF16>, OpAgprs<0x48>,  16,
                                      [Was<"f32_32x32x4f16">]>;
def V_MFMA_F32_16X16X4_4B_F16 : Dense<Shape<16, 4, 4>, Factors<v4f16, AsF16>, OpAgprs<0x49>,  8,
                                      [Was<"f32_16x16x4f16">]>;
def V_MFMA_F32_4X4X4_16B_F16  : Dense<Shape<4, 4, 16>, Factors<v4f16, AsF16>, OpAgprs<0x4a>,  2, [Was<"f32_4x4x4f16">]>;
def V_MFMA_F32_32X32X8_F16    : Dense<Shape<32, 8>, Factors<v4f16, AsF16>,    OpAgprs<0x4c>,  16,
                                      [Passes<8, [Gfx94]>, Was<"f32_32x32x8f16">]>;
def V_MFMA_F32_16X16X16_F16   : Dense<Shape<16, 16>, Factors<v4f16, AsF16>,   OpAgprs<0x4d>,  8,
                                      [Passes<4, [Gfx94]>, Was<"f32_16x16x16f16">]>;
def V_MFMA_F32_32X32X16_F16   : Dense<Shape<32, 16>, Factors<v8f16, AsF16>,   OpGfx94<0x55>, 8, [Gfx950Insts]>;
def V_MFMA_F32_16X16X32_F16   : Dense<Shape<16, 32>, Factors<v8f16, AsF16>,   OpGfx94<0x54>, 4, [Gfx950Insts]>;

def V_MFMA_F32_32X32X4_2B_BF16 : Dense<Shape<32, 4, 2>, Factors<v4bf16, AsBf16>, Moved<0x63, 0x5d>, 16,
                                       [Was<"f32_32x32x4bf16_1k">]>;
def V_MFMA_F32_16X16X4_4B_BF16 : Dense<Shape<16, 4, 4>, Factors<v4bf16, AsBf16>, Moved<0x64, 0x5e>, 8,
                                       [Was<"f32_16x16x4bf16_1k">]>;
def V_MFMA_F32_4X4X4_16B_BF16  : Dense<Shape<4, 4, 16>, Factors<v4bf16, AsBf16>, Moved<0x65, 0x5f>, 2,
                                       [Was<"f32_4x4x4bf16_1k">]>;
def V_MFMA_F32_32X32X8_BF16    : Dense<Shape<32, 8>, Factors<v4bf16, AsBf16>,    Moved<0x66, 0x60>, 16,
                                       [Passes<8, [Gfx94]>, Was<"f32_32x32x8bf16_1k">]>;
def V_MFMA_F32_16X16X16_BF16   : Dense<Shape<16, 16>, Factors<v4bf16, AsBf16>,   Moved<0x67, 0x61>, 8,
                                       [Passes<4, [Gfx94]>, Was<"f32_16x16x16bf16_1k">]>;
def V_MFMA_F32_32X32X16_BF16   : Dense<Shape<32, 16>, Factors<v8bf16, AsBf16>,   OpGfx94<0x37>, 8, [Gfx950Insts]>;
def V_MFMA_F32_16X16X32_BF16   : Dense<Shape<16, 32>, Factors<v8bf16, AsBf16>,   OpGfx94<0x35>, 4, [Gfx950Insts]>;

// Only gfx908 and gfx90a have these, with half as many factors in a lane.

def V_MFMA_F32_32X32X2BF16 : Dense<Shape<32, 2, 2>, Factors<v2bf16, AsBf16>, BeforeGfx94<0x68>, 16>;
def V_MFMA_F32_16X16X2BF16 : Dense<Shape<16, 2, 4>, Factors<v2bf16, AsBf16>, BeforeGfx94<0x69>, 8>;
def V_MFMA_F32_4X4X2BF16   : Dense<Shape<4, 2, 16>, Factors<v2bf16, AsBf16>, BeforeGfx94<0x6b>, 2>;
def V_MFMA_F32_32X32X4BF16 : Dense<Shape<32, 4>, Factors<v2bf16, AsBf16>, BeforeGfx94<0x6c>, 16>;
def V_MFMA_F32_16X16X8BF16 : Dense<Shape<16, 8>, Factors<v2bf16, AsBf16>, BeforeGfx94<0x6d>, 8>;
def V_MFMA_I32_32X32X8I8   : Dense<Shape<32, 8>, Factors<i32, AsI8>, BeforeGfx94<0x54>, 16>;
def V_MFMA_I32_16X16X16I8  : Dense<Shape<16, 16>, Factors<i32, AsI8>, BeforeGfx94<0x55>, 8>;

// 8-bit integers.

def V_MFMA_I32_32X32X4_2B_I8 : Dense<Shape<32, 4, 2>, Factors<i32, AsI8>, OpAgprs<0x50>,  16, [Was<"i32_32x32x4i8">]>;
def V_MFMA_I32_16X16X4_4B_I8 : Dense<Shape<16, 4, 4>, Factors<i32, AsI8>, OpAgprs<0x51>,  8, [Was<"i32_16x16x4i8">]>;
def V_MFMA_I32_4X4X4_16B_I8  : Dense<Shape<4, 4, 16>, Factors<i32, AsI8>, OpAgprs<0x52>,  2, [Was<"i32_4x4x4i8">]>;
def V_MFMA_I32_32X32X16_I8   : Dense<Shape<32, 16>, Factors<i64, AsI8>,   OpGfx94<0x56>, 8>;
def V_MFMA_I32_16X16X32_I8   : Dense<Shape<16, 32>, Factors<i64, AsI8>,   OpGfx94<0x57>, 4>;
def V_MFMA_I32_32X32X32_I8   : Dense<Shape<32, 32>, Factors<v4i32, AsI8>, OpGfx94<0x38>, 8, [Gfx950Insts]>;
def V_MFMA_I32_16X16X64_I8   : Dense<Shape<16, 64>, Factors<v4i32, AsI8>, OpGfx94<0x36>, 4, [Gfx950Insts]>;

// Floating-point numbers of 8 bits and fewer.

def V_MFMA_F32_16X16X32_BF8_BF8 : Dense<Shape<16, 32>, Factors<i64, AsBf8, AsBf8>, OpGfx94<0x70>, 4>;
def V_MFMA_F32_16X16X32_BF8_FP8 : Dense<Shape<16, 32>, Factors<i64, AsBf8, AsFp8>, OpGfx94<0x71>, 4>;
def V_MFMA_F32_16X16X32_FP8_BF8 : Dense<Shape<16, 32>, Factors<i64, AsFp8, AsBf8>, OpGfx94<0x72>, 4>;
def V_MFMA_F32_16X16X32_FP8_FP8 : Dense<Shape<16, 32>, Factors<i64, AsFp8, AsFp8>, OpGfx94<0x73>, 4>;
def V_MFMA_F32_32X32X16_BF8_BF8 : Dense<Shape<32, 16>, Factors<i64, AsBf8, AsBf8>, OpGfx94<0x74>, 8>;
def V_MFMA_F32_32X32X16_BF8_FP8 : Dense<Shape<32, 16>, Factors<i64, AsBf8, AsFp8>, OpGfx94<0x75>, 8>;
def V_MFMA_F32_32X32X16_FP8_BF8 : Dense<Shape<32, 16>, Factors<i64, AsFp8, AsBf8>, OpGfx94<0x76>, 8>;
def V_MFMA_F32_32X32X16_FP8_FP8 : Dense<Shape<32, 16>, Factors<i64, AsFp8, AsFp8>, OpGfx94<0x77>, 8>;

// With narrower elements, A or B has six or four registers. If neither has eight, half the passes are enough.
def V_MFMA_F32_16X16X128_F8F6F4 : Dense<Shape<16, 128>, Factors<v8i32, AsF8F6F4>, OpGfx94<0x2d>, 8,
                                        [Gfx950Insts, MixedFormats]>;
def V_MFMA_F32_32X32X64_F8F6F4  : Dense<Shape<32, 64>, Factors<v8i32, AsF8F6F4>,  OpGfx94<0x2e>, 16,
                                        [Gfx950Insts, MixedFormats]>;

// The same with a scale for A and one for B, each a byte of its register that `op_sel` and `op_sel_hi` choose.
class Scaled<Shape shape, Op op, int passes>
    : Dense<shape, Factors<v8i32, AsF8F6F4>, op, passes, [Gfx950Insts, MixedFormats]> {
  defvar plain = DenseProfile<Accumulator<shape, f32>.Ty, v8i32>;
  let Operands = Profile<plain.Results, !con(plain.Sources, (ins i32:$scale_a, i32:$scale_b))>;
}

def V_MFMA_SCALE_F32_16X16X128_F8F6F4 : Scaled<Shape<16, 128>, OpGfx94<0x2d>, 8>;
def V_MFMA_SCALE_F32_32X32X64_F8F6F4  : Scaled<Shape<32, 64>,  OpGfx94<0x2e>, 16>;

def ScaleSources : Profile<(outs), (ins i32:$a, i32:$b)>;

// The first half of a scaled product. It means nothing without the second.
def V_MFMA_LD_SCALE_B32 : Vop3p<ScaleSources, OpGfx94<0x2c>, traits = [SideEffects, Gfx950Insts, NoClamp, NoNegation]>;

// Sparse products, which add to their result's registers. `factors` has the type of A.

class SparseProfile<Type sum, Type a, Type b>
    : Profile<(outs AnyVgpr<sum>:$d), (ins AnyVgpr<a>:$a, AnyVgpr<b>:$b, Vgpr<i32>:$index, Tied<sum>:$c)>;

class Sparse<Shape shape, Factors factors, Type b, Op op, list<Trait> traits = []>
    : VopMfma<SparseProfile<Accumulator<shape, factors.Sum>.Ty, factors.Ty, b>, op,
              (smfmac shape.Size, shape.Depth, factors.SumFormat, factors.A, factors.B),
              [Passes<!div(shape.Size, 4)>, RunTogether<"smfmac", shape, factors>] # factors.Needs # traits>;

def V_SMFMAC_F32_16X16X32_F16  : Sparse<Shape<16, 32>, Factors<v4f16, AsF16>, v8f16,    OpGfx94<0x62>>;
def V_SMFMAC_F32_32X32X16_F16  : Sparse<Shape<32, 16>, Factors<v4f16, AsF16>, v8f16,    OpGfx94<0x64>>;
def V_SMFMAC_F32_16X16X32_BF16 : Sparse<Shape<16, 32>, Factors<v4bf16, AsBf16>, v8bf16, OpGfx94<0x66>>;
def V_SMFMAC_F32_32X32X16_BF16 : Sparse<Shape<32, 16>, Factors<v4bf16, AsBf16>, v8bf16, OpGfx94<0x68>>;
def V_SMFMAC_I32_16X16X64_I8   : Sparse<Shape<16, 64>, Factors<v2i32, AsI8>, v4i32,     OpGfx94<0x6a>>;
def V_SMFMAC_I32_32X32X32_I8   : Sparse<Shape<32, 32>, Factors<v2i32, AsI8>, v4i32,     OpGfx94<0x6c>>;

def V_SMFMAC_F32_16X16X64_BF8_BF8 : Sparse<Shape<16, 64>, Factors<v2i32, AsBf8, AsBf8>, v4i32, OpGfx94<0x78>>;
def V_SMFMAC_F32_16X16X64_BF8_FP8 : Sparse<Shape<16, 64>, Factors<v2i32, AsBf8, AsFp8>, v4i32, OpGfx94<0x79>>;
def V_SMFMAC_F32_16X16X64_FP8_BF8 : Sparse<Shape<16, 64>, Factors<v2i32, AsFp8, AsBf8>, v4i32, OpGfx94<0x7a>>;
def V_SMFMAC_F32_16X16X64_FP8_FP8 : Sparse<Shape<16, 64>, Factors<v2i32, AsFp8, AsFp8>, v4i32, OpGfx94<0x7b>>;
def V_SMFMAC_F32_32X32X32_BF8_BF8 : Sparse<Shape<32, 32>, Factors<v2i32, AsBf8, AsBf8>, v4i32, OpGfx94<0x7c>>;
def V_SMFMAC_F32_32X32X32_BF8_FP8 : Sparse<Shape<32, 32>, Factors<v2i32, AsBf8, AsFp8>, v4i32, OpGfx94<0x7d>>;
def V_SMFMAC_F32_32X32X32_FP8_BF8 : Sparse<Shape<32, 32>, Factors<v2i32, AsFp8, AsBf8>, v4i32, OpGfx94<0x7e>>;
def V_SMFMAC_F32_32X32X32_FP8_FP8 : Sparse<Shape<32, 32>, Factors<v2i32, AsFp8, AsFp8>, v4i32, OpGfx94<0x7f>>;

def V_SMFMAC_F32_16X16X64_F16  : Sparse<Shape<16, 64>, Factors<v8f16, AsF16>, v16f16,    OpGfx94<0x5a>, [Gfx950Insts]>;
def V_SMFMAC_F32_32X32X32_F16  : Sparse<Shape<32, 32>, Factors<v8f16, AsF16>, v16f16,    OpGfx94<0x5b>, [Gfx950Insts]>;
def V_SMFMAC_F32_16X16X64_BF16 : Sparse<Shape<16, 64>, Factors<v8bf16, AsBf16>, v16bf16, OpGfx94<0x39>, [Gfx950Insts]>;
def V_SMFMAC_F32_32X32X32_BF16 : Sparse<Shape<32, 32>, Factors<v8bf16, AsBf16>, v16bf16, OpGfx94<0x46>, [Gfx950Insts]>;
def V_SMFMAC_I32_16X16X128_I8  : Sparse<Shape<16, 128>, Factors<v4i32, AsI8>, v8i32,     OpGfx94<0x3a>, [Gfx950Insts]>;
def V_SMFMAC_I32_32X32X64_I8   : Sparse<Shape<32, 64>, Factors<v4i32, AsI8>, v8i32,      OpGfx94<0x47>, [Gfx950Insts]>;

def V_SMFMAC_F32_16X16X128_BF8_BF8 : Sparse<Shape<16, 128>, Factors<v4i32, AsBf8, AsBf8>, v8i32, OpGfx94<0x3b>,
                                            [Gfx950Insts]>;
def V_SMFMAC_F32_16X16X128_BF8_FP8 : Sparse<Shape<16, 128>, Factors<v4i32, AsBf8, AsFp8>, v8i32, OpGfx94<0x3c>,
                                            [Gfx950Insts]>;
def V_SMFMAC_F32_16X16X128_FP8_BF8 : Sparse<Shape<16, 128>, Factors<v4i32, AsFp8, AsBf8>, v8i32, OpGfx94<0x3d>,
                                            [Gfx950Insts]>;
def V_SMFMAC_F32_16X16X128_FP8_FP8 : Sparse<Shape<16, 128>, Factors<v4i32, AsFp8, AsFp8>, v8i32, OpGfx94<0x43>,
                                            [Gfx950Insts]>;
def V_SMFMAC_F32_32X32X64_BF8_BF8  : Sparse<Shape<32, 64>, Factors<v4i32, AsBf8, AsBf8>, v8i32,  OpGfx94<0x4b>,
                                            [Gfx950Insts]>;
def V_SMFMAC_F32_32X32X64_BF8_FP8  : Sparse<Shape<32, 64>, Factors<v4i32, AsBf8, AsFp8>, v8i32,  OpGfx94<0x4e>,
                                            [Gfx950Insts]>;
def V_SMFMAC_F32_32X32X64_FP8_BF8  : Sparse<Shape<32, 64>, Factors<v4i32, AsFp8, AsBf8>, v8i32,  OpGfx94<0x4f>,
                                            [Gfx950Insts]>;
def V_SMFMAC_F32_32X32X64_FP8_FP8  : Sparse<Shape<32, 64>, Factors<v4i32, AsFp8, AsFp8>, v8i32,  OpGfx94<0x53>,
                                            [Gfx950Insts]>;

// Conversions from and to the floating-point formats of 8, 6 and 4 bits, and conversions that round at random.
//
// Elements are packed densely. Where they fill only part of a register, `op_sel`, `byte_sel` or SDWA chooses the part,
// and the rest of a result's register is kept. A scale is the last source: a power of two, of which only the exponent
// counts. Widening multiplies by it and narrowing divides by it.

#ifndef GCN_TD
include "instructions/conversions.td"
#endif

def widen  : Routine<(ins Element:$to, Element:$from, i32:$count, i1:$scaled), "Converts `count` elements of $a.">;
def narrow : Routine<(ins Element:$to, Element:$from, i32:$count, i1:$scaled, i1:$stochastic),
                     "Converts `count` elements of $a, or of $a and $b in turn. "
                     "A stochastic conversion adds the random bits of $b and truncates.">;

// The result is part of a register.
class IntoPart<list<Type> sources, list<Trait> traits = [OpSel, NoClamp]> : Fn<i32, sources, traits> {
  let Sources = !con(Fn<i32, sources>.Sources, (ins Tied<i32>:$old));
}

// Without a scale. On gfx1250, `clamp` turns the fp8 of three of these into E5M3, which is a format of scales.

def ClampsOnlyOnCdna5 : InBut<AllGenerations, Gfx125, [NoClamp]>;

def V_CVT_F32_FP8    : Vop1<Fn<f32, [i32]>,   Op<_, _, _, 0x6c, gfx94 = 0x54>, (widen AsF32, AsFp8, 1, false),
                            [ReadsByte, In<[Gfx12], [NoOmod]>, InBut<[Gfx12], Gfx125, [NoClamp]>, WholeResult, Fp8Insts]>;
def V_CVT_F32_BF8    : Vop1<Fn<f32, [i32]>,   Op<_, _, _, 0x6d, gfx94 = 0x55>, (widen AsF32, AsBf8, 1, false),
                            [ReadsByte, In<[Gfx12], [NoClamp, NoOmod]>, WholeResult, Fp8Insts]>;
def V_CVT_PK_F32_FP8 : Vop1<Fn<v2f32, [i16]>, Op<_, _, _, 0x6e, gfx94 = 0x56>, (widen AsF32, AsFp8, 2, false),
                            [In<[Gfx12],
                            [NoClamp, NoOmod]>, WholeResult, Fp8Insts]>;
def V_CVT_PK_F32_BF8 : Vop1<Fn<v2f32, [i16]>, Op<_, _, _, 0x6f, gfx94 = 0x57>, (widen AsF32, AsBf8, 2, false),
                            [In<[Gfx12],
                            [NoClamp, NoOmod]>, WholeResult, Fp8Insts]>;

def V_CVT_PK_FP8_F32 : Vop3Half<Pair<i16, f32>,   Op<_, _, _, 0x369, gfx94 = 0x2a2>,
                                (narrow AsFp8, AsF32, 2, false, false), [ClampsOnlyOnCdna5, Fp8Insts]>;
def V_CVT_PK_BF8_F32 : Vop3Half<Pair<i16, f32>,   Op<_, _, _, 0x36a, gfx94 = 0x2a3>,
                                (narrow AsBf8, AsF32, 2, false, false), [NoClamp, Fp8Insts]>;
def V_CVT_SR_FP8_F32 : Vop3<IntoPart<[f32, i32], [OpSel, ClampsOnlyOnCdna5]>, Op<_, _, _, 0x36b, gfx94 = 0x2a4>,
                            (narrow AsFp8, AsF32, 1, false, true), [WritesByte, OldIsThird, Fp8Insts]>;
def V_CVT_SR_BF8_F32 : Vop3<IntoPart<[f32, i32]>, Op<_, _, _, 0x36c, gfx94 = 0x2a5>,
                            (narrow AsBf8, AsF32, 1, false, true), [WritesByte, OldIsThird, Fp8Insts]>;

def V_CVT_SR_F16_F32  : Vop3<IntoPart<[f32, i32]>, OpGfx94<0x2a6>, (narrow AsF16, AsF32, 1, false, true),
                             [Gfx950Insts]>;
def V_CVT_SR_BF16_F32 : Vop3<IntoPart<[f32, i32]>, OpGfx94<0x2a7>, (narrow AsBf16, AsF32, 1, false, true),
                             [Gfx950Insts]>;

foreach small = [0, 1] in {
  defvar name = !if(small, "BF8", "FP8");
  defvar format = !if(small, AsBf8, AsFp8);
  def V_CVT_F16_#name    : Vop1<Fn<f16, [i32]>, OpCdna5<!add(0x77, small)>, (widen AsF16, format, 1, false),
                                [ReadsByte, AlsoHalves, NoClamp, NoOmod]>;
  def V_CVT_PK_F16_#name : Vop1<Fn<v2f16, [i16]>, OpCdna5<!add(0x75, small)>, (widen AsF16, format, 2, false),
                                [NoSuffix, NoClamp, NoOmod]>;
  def V_CVT_PK_#name#_F16 : Vop3Half<Fn<i16, [v2f16]>, OpCdna5<!add(0x372, small)>, (narrow format, AsF16, 2, false, false)>;
  def V_CVT_SR_#name#_F16 : Vop3<IntoPart<[f16, i32]>, OpCdna5<!add(0x374, small)>, (narrow format, AsF16, 1, false, true),
                                 [WritesByte, AlsoHalves]>;
}

// With a scale, on gfx950.

class Widen<Profile p, int number, ElementFormat to, ElementFormat from, int count>
    : Vop3<p, OpGfx94<number>, (widen to, from, count, true), [Gfx950Insts, NoOmod, NoClamp]>;
class Narrow<Profile p, int number, ElementFormat to, ElementFormat from, int count, bit stochastic = false>
    : Vop3<p, OpGfx94<number>, (narrow to, from, count, true, stochastic), [Gfx950Insts, NoOmod, NoClamp]>;
class NarrowAtRandom<Profile p, int number, ElementFormat to, ElementFormat from, int count>
    : Narrow<p, number, to, from, count, true>;

class FromPart<Type result> : Fn<result, [i32, f32], [OpSel]>;
class IntoByteOf<Type source> : IntoPart<[source, f32]> { let Traits = [OpSel, NoClamp, OldIsThird]; }
// These take several cycles, and write while they still read.
class Wide<Type result, list<Type> sources> : Fn<result, sources> {
  let Results = (outs EarlyClobber<result>:$d);
  let Sources = !dag(ins, !foreach(type, sources, Operand<type, !if(!gt(type.Bits, 32), [VGPR], []<OperandKind>)>),
                     !foreach(i, !range(sources), SourceNames[i]));
}

def V_CVT_SCALEF32_F32_FP8 : Widen<FromPart<f32>,        0x23b, AsF32, AsFp8, 1>;
def V_CVT_SCALEF32_F32_BF8 : Widen<FromPart<f32>,        0x23c, AsF32, AsBf8, 1>;
def V_CVT_SCALEF32_F16_FP8 : Widen<IntoPart<[i32, f32]>, 0x24a, AsF16, AsFp8, 1>;
def V_CVT_SCALEF32_F16_BF8 : Widen<IntoPart<[i32, f32]>, 0x24b, AsF16, AsBf8, 1>;

def V_CVT_SCALEF32_PK_F32_FP8  : Widen<FromPart<v2f32>,  0x239, AsF32, AsFp8, 2>;
def V_CVT_SCALEF32_PK_F32_BF8  : Widen<FromPart<v2f32>,  0x23a, AsF32, AsBf8, 2>;
def V_CVT_SCALEF32_PK_F32_FP4  : Widen<FromPart<v2f32>,  0x23f, AsF32, AsFp4, 2>;
def V_CVT_SCALEF32_PK_F16_FP8  : Widen<FromPart<v2f16>,  0x248, AsF16, AsFp8, 2>;
def V_CVT_SCALEF32_PK_F16_BF8  : Widen<FromPart<v2f16>,  0x249, AsF16, AsBf8, 2>;
def V_CVT_SCALEF32_PK_F16_FP4  : Widen<FromPart<v2f16>,  0x250, AsF16, AsFp4, 2>;
def V_CVT_SCALEF32_PK_BF16_FP8 : Widen<FromPart<v2bf16>, 0x269, AsBf16, AsFp8, 2>;
def V_CVT_SCALEF32_PK_BF16_BF8 : Widen<FromPart<v2bf16>, 0x26a, AsBf16, AsBf8, 2>;
def V_CVT_SCALEF32_PK_BF16_FP4 : Widen<FromPart<v2bf16>, 0x251, AsBf16, AsFp4, 2>;

def V_CVT_SCALEF32_PK32_F32_FP6  : Widen<Wide<v32f32, [v6i32, f32]>,  0x256, AsF32, AsFp6, 32>;
def V_CVT_SCALEF32_PK32_F32_BF6  : Widen<Wide<v32f32, [v6i32, f32]>,  0x257, AsF32, AsBf6, 32>;
def V_CVT_SCALEF32_PK32_F16_FP6  : Widen<Wide<v32f16, [v6i32, f32]>,  0x260, AsF16, AsFp6, 32>;
def V_CVT_SCALEF32_PK32_F16_BF6  : Widen<Wide<v32f16, [v6i32, f32]>,  0x262, AsF16, AsBf6, 32>;
def V_CVT_SCALEF32_PK32_BF16_FP6 : Widen<Wide<v32bf16, [v6i32, f32]>, 0x261, AsBf16, AsFp6, 32>;
def V_CVT_SCALEF32_PK32_BF16_BF6 : Widen<Wide<v32bf16, [v6i32, f32]>, 0x263, AsBf16, AsBf6, 32>;

def V_CVT_SCALEF32_PK_FP8_F32  : Narrow<IntoPart<[f32, f32, f32]>, 0x235, AsFp8, AsF32, 2>;
def V_CVT_SCALEF32_PK_FP8_F16  : Narrow<IntoPart<[v2f16, f32]>,    0x240, AsFp8, AsF16, 2>;
def V_CVT_SCALEF32_PK_FP8_BF16 : Narrow<IntoPart<[v2bf16, f32]>,   0x244, AsFp8, AsBf16, 2>;
def V_CVT_SCALEF32_PK_BF8_F32  : Narrow<IntoPart<[f32, f32, f32]>, 0x236, AsBf8, AsF32, 2>;
def V_CVT_SCALEF32_PK_BF8_F16  : Narrow<IntoPart<[v2f16, f32]>,    0x241, AsBf8, AsF16, 2>;
def V_CVT_SCALEF32_PK_BF8_BF16 : Narrow<IntoPart<[v2bf16, f32]>,   0x245, AsBf8, AsBf16, 2>;
def V_CVT_SCALEF32_PK_FP4_F32  : Narrow<IntoPart<[f32, f32, f32]>, 0x23d, AsFp4, AsF32, 2>;
def V_CVT_SCALEF32_PK_FP4_F16  : Narrow<IntoByteOf<v2f16>,         0x24c, AsFp4, AsF16, 2>;
def V_CVT_SCALEF32_PK_FP4_BF16 : Narrow<IntoByteOf<v2bf16>,        0x24d, AsFp4, AsBf16, 2>;

def V_CVT_SCALEF32_2XPK16_FP6_F32 : Narrow<Wide<v6i32, [v16f32, v16f32, f32]>, 0x252, AsFp6, AsF32, 32>;
def V_CVT_SCALEF32_PK32_FP6_F16   : Narrow<Wide<v6i32, [v32f16, f32]>,         0x258, AsFp6, AsF16, 32>;
def V_CVT_SCALEF32_PK32_FP6_BF16  : Narrow<Wide<v6i32, [v32bf16, f32]>,        0x259, AsFp6, AsBf16, 32>;
def V_CVT_SCALEF32_2XPK16_BF6_F32 : Narrow<Wide<v6i32, [v16f32, v16f32, f32]>, 0x253, AsBf6, AsF32, 32>;
def V_CVT_SCALEF32_PK32_BF6_F16   : Narrow<Wide<v6i32, [v32f16, f32]>,         0x25a, AsBf6, AsF16, 32>;
def V_CVT_SCALEF32_PK32_BF6_BF16  : Narrow<Wide<v6i32, [v32bf16, f32]>,        0x25b, AsBf6, AsBf16, 32>;

def V_CVT_SCALEF32_SR_FP8_F32  : NarrowAtRandom<IntoPart<[f32, i32, f32]>,  0x237, AsFp8, AsF32, 1>;
def V_CVT_SCALEF32_SR_FP8_F16  : NarrowAtRandom<IntoPart<[f16, i32, f32]>,  0x242, AsFp8, AsF16, 1>;
def V_CVT_SCALEF32_SR_FP8_BF16 : NarrowAtRandom<IntoPart<[bf16, i32, f32]>, 0x246, AsFp8, AsBf16, 1>;
def V_CVT_SCALEF32_SR_BF8_F32  : NarrowAtRandom<IntoPart<[f32, i32, f32]>,  0x238, AsBf8, AsF32, 1>;
def V_CVT_SCALEF32_SR_BF8_F16  : NarrowAtRandom<IntoPart<[f16, i32, f32]>,  0x243, AsBf8, AsF16, 1>;
def V_CVT_SCALEF32_SR_BF8_BF16 : NarrowAtRandom<IntoPart<[bf16, i32, f32]>, 0x247, AsBf8, AsBf16, 1>;

def V_CVT_SCALEF32_SR_PK_FP4_F32  : NarrowAtRandom<IntoPart<[v2f32, i32, f32]>,  0x23e, AsFp4, AsF32, 2>;
def V_CVT_SCALEF32_SR_PK_FP4_F16  : NarrowAtRandom<IntoPart<[v2f16, i32, f32]>,  0x24e, AsFp4, AsF16, 2>;
def V_CVT_SCALEF32_SR_PK_FP4_BF16 : NarrowAtRandom<IntoPart<[v2bf16, i32, f32]>, 0x24f, AsFp4, AsBf16, 2>;

def V_CVT_SCALEF32_SR_PK32_FP6_F32  : NarrowAtRandom<Wide<v6i32, [v32f32, i32, f32]>,  0x254, AsFp6, AsF32, 32>;
def V_CVT_SCALEF32_SR_PK32_FP6_F16  : NarrowAtRandom<Wide<v6i32, [v32f16, i32, f32]>,  0x25c, AsFp6, AsF16, 32>;
def V_CVT_SCALEF32_SR_PK32_FP6_BF16 : NarrowAtRandom<Wide<v6i32, [v32bf16, i32, f32]>, 0x25d, AsFp6, AsBf16, 32>;
def V_CVT_SCALEF32_SR_PK32_BF6_F32  : NarrowAtRandom<Wide<v6i32, [v32f32, i32, f32]>,  0x255, AsBf6, AsF32, 32>;
def V_CVT_SCALEF32_SR_PK32_BF6_F16  : NarrowAtRandom<Wide<v6i32, [v32f16, i32, f32]>,  0x25e, AsBf6, AsF16, 32>;
def V_CVT_SCALEF32_SR_PK32_BF6_BF16 : NarrowAtRandom<Wide<v6i32, [v32bf16, i32, f32]>, 0x25f, AsBf6, AsBf16, 32>;

// With a scale, on gfx1250: eight elements of 8 or 4 bits, or sixteen of 6. These have no signs.

def widen_blocks : Routine<(ins Element:$to, Element:$from, i32:$count),
                           "Converts `count` elements of $a, times the power of two in a byte of $b of some lane.">;

class BareVgprs<Type type> : Vgpr<type> { let HasSign = 0; }
class Blockwise<Type result, Type source, dag rest> : Profile<(outs EarlyClobber<result>:$d),
    !con((ins BareVgprs<source>:$a), rest), [NoOmod, NoClamp, NoDpp]>;

// The numbers are for f16, bf16 and f32: of widening, of narrowing, and of narrowing at random.
multiclass BlockConversions<ElementFormat format, Type packed, int count, list<list<int>> numbers> {
  foreach index = 0...2 in {
    defvar scalar = [f16, bf16, f32][index];
    defvar wide = !cast<Type>("v" # count # scalar);
    defvar name = !toupper(!cast<string>(scalar));
    defvar other = [AsF16, AsBf16, AsF32][index];
    def "V_CVT_SCALE_PK" # count # "_" # name # "_" # NAME
        : Vop3<Blockwise<wide, packed, (ins i32:$b)>, OpCdna5<numbers[0][index]>, (widen_blocks other, format, count),
               [SelectsScale]>;
    def "V_CVT_SCALEF32_PK" # count # "_" # NAME # "_" # name
        : Vop3<Blockwise<packed, wide, (ins WithoutSign<f32>:$b)>, OpCdna5<numbers[1][index]>,
               (narrow format, other, count, true, false)>;
    def "V_CVT_SCALEF32_SR_PK" # count # "_" # NAME # "_" # name
        : Vop3<Blockwise<packed, wide, (ins i32:$b, WithoutSign<f32>:$c)>, OpCdna5<numbers[2][index]>,
               (narrow format, other, count, true, true)>;
  }
}

defm FP4 : BlockConversions<AsFp4, i32,    8, [[0x29f, 0x2a0, 0x2a1], [0x2b3, 0x2b8, 0x2b0], [0x2b9, 0x2bc, 0x297]]>;
defm FP8 : BlockConversions<AsFp8, v2i32,  8, [[0x2a8, 0x2a9, 0x2aa], [0x2c4, 0x2b4, 0x2c3], [0x2bf, 0x2c0, 0x298]]>;
defm BF8 : BlockConversions<AsBf8, v2i32,  8, [[0x2ab, 0x2ac, 0x2ad], [0x2c6, 0x2b5, 0x2c5], [0x2c1, 0x2c2, 0x299]]>;
defm FP6 : BlockConversions<AsFp6, v3i32, 16, [[0x2c7, 0x2c8, 0x2c9], [0x2cf, 0x2d1, 0x2cd], [0x2d5, 0x2d7, 0x2d3]]>;
defm BF6 : BlockConversions<AsBf6, v3i32, 16, [[0x2ca, 0x2cb, 0x2cc], [0x2d0, 0x2d2, 0x2ce], [0x2d6, 0x2d8, 0x2d4]]>;

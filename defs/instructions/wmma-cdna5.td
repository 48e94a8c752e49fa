// The matrix multiplications of gfx1250. They have the layouts of gfx12's in wave32, and go further along K.

#ifndef GCN_TD
include "instructions/wmma.td"
#endif

def deep_wmma   : Routine<(ins i32:$rows, i32:$depth, Element:$d, Element:$c, Element:$a, Element:$b),
                          "A product with M = `rows` and K = `depth`. Where there are scales, each is for 32 or 16 of K.">;
def deep_swmmac : Routine<(ins i32:$depth, Element:$d, Element:$c, Element:$a, Element:$b),
                          "`deep_wmma` whose A has two elements in each four, at the places in $index.">;

// A lane's share of a matrix.
class Share<Type type, ElementFormat format> : Tile<type, type, format>;

def ShareF16     : Share<v8f16, AsF16>;
def ShareBf16    : Share<v8bf16, AsBf16>;
def ShareF32     : Share<v8f32, AsF32>;
def ShareI32     : Share<v8i32, AsI32>;
def FactorF16    : Share<v16f16, AsF16>;
def FactorBf16   : Share<v16bf16, AsBf16>;
def FactorF8F6F4 : Share<v16i32, AsF8F6F4>;

// The cycles for which the matrix unit is busy. gfx1251 takes twice as long.
class Cycles<int count> {
  list<Trait> Traits = [Passes<count>, Passes<!mul(2, count), [Gfx1251]>];
}

class DeepWmma<int number, int depth, Tile sum, Tile a, Tile b = a, list<Trait> traits = Cycles<8>.Traits, Tile d = sum,
               int rows = 16, dag scales = (ins)>
    : VopWmma<Profile<(outs d.Register:$d), !con((ins a.Register:$a, b.Register:$b, sum.OrConstant:$c), scales)>,
              OpCdna5<number>, (deep_wmma rows, depth, d.Format, sum.Format, a.Format, b.Format), traits>;

def V_WMMA_F32_16X16X4_F32       : DeepWmma<0x5d,  4, ShareF32, Share<v2f32, AsF32>, traits = Cycles<16>.Traits>;
def V_WMMA_F32_16X16X32_F16      : DeepWmma<0x60, 32, ShareF32, FactorF16>;
def V_WMMA_F16_16X16X32_F16      : DeepWmma<0x61, 32, ShareF16, FactorF16>;
def V_WMMA_F32_16X16X32_BF16     : DeepWmma<0x62, 32, ShareF32, FactorBf16>;
def V_WMMA_BF16_16X16X32_BF16    : DeepWmma<0x63, 32, ShareBf16, FactorBf16>;
def V_WMMA_BF16F32_16X16X32_BF16 : DeepWmma<0x64, 32, ShareF32, FactorBf16, d = ShareBf16>;
def V_WMMA_I32_16X16X64_IU8      : DeepWmma<0x72, 64, ShareI32, Share<v8i32, AsIu8>, traits = Cycles<16>.Traits # [Clamps]>;

class DeepSwmmac<int number, int depth, Tile sum, Tile a, Tile b, list<Trait> traits = Cycles<8>.Traits, Tile d = sum>
    : VopWmma<Profile<(outs sum.Register:$d), (ins a.Register:$a, b.Register:$b,
                                                   Vgpr<!if(!eq(depth, 64), i32, i64)>:$index, TiedTile<sum>:$c)>,
              OpCdna5<number>, (deep_swmmac depth, d.Format, sum.Format, a.Format, b.Format), traits>;

def V_SWMMAC_F32_16X16X64_F16      : DeepSwmmac<0x65, 64, ShareF32, FactorF16, Share<v32f16, AsF16>>;
def V_SWMMAC_F32_16X16X64_BF16     : DeepSwmmac<0x66, 64, ShareF32, FactorBf16, Share<v32bf16, AsBf16>>;
def V_SWMMAC_F16_16X16X64_F16      : DeepSwmmac<0x67, 64, ShareF16, FactorF16, Share<v32f16, AsF16>>;
def V_SWMMAC_BF16_16X16X64_BF16    : DeepSwmmac<0x68, 64, ShareBf16, FactorBf16, Share<v32bf16, AsBf16>>;
// Its result fills the first half of the registers.
def V_SWMMAC_BF16F32_16X16X64_BF16 : DeepSwmmac<0x69, 64, ShareF32, FactorBf16, Share<v32bf16, AsBf16>, d = ShareBf16>;
def V_SWMMAC_I32_16X16X128_IU8     : DeepSwmmac<0x7b, 128, ShareI32, Share<v8i32, AsIu8>, Share<v16i32, AsIu8>,
                                                Cycles<16>.Traits # [Clamps]>;

// Each of A and B is fp8 or bf8, and the sum f32 or f16.
foreach index = 0...7 in {
  defvar sum = !if(!and(index, 4), ShareF16, ShareF32);
  defvar a = !if(!and(index, 2), AsBf8, AsFp8);
  defvar b = !if(!and(index, 1), AsBf8, AsFp8);
  defvar result = !if(!and(index, 4), "F16", "F32");
  defvar formats = ["FP8_FP8", "FP8_BF8", "BF8_FP8", "BF8_BF8"][!and(index, 3)];
  def V_WMMA_#result#_16X16X64_#formats    : DeepWmma<!add(0x6a, index), 64, sum, Share<v8i32, a>, Share<v8i32, b>>;
  def V_WMMA_#result#_16X16X128_#formats   : DeepWmma<!add(0x80, index), 128, sum, Share<v16i32, a>, Share<v16i32, b>>;
  def V_SWMMAC_#result#_16X16X128_#formats : DeepSwmmac<!add(0x73, index), 128, sum, Share<v8i32, a>, Share<v16i32, b>>;
}

class Scale<Type type> : Operand<type, [SGPR, VGPR, INLINE]>;

// Numbers of 8, 6 and 4 bits: without scales, with a byte of scale for each 32 of K, and with one for each 16.
multiclass SmallProducts<dag scales> {
  def _F32_16X16X128_F8F6F4 : DeepWmma<0x33, 128, ShareF32, FactorF8F6F4, traits = Cycles<16>.Traits # [MixedFormats],
                                       scales = scales>;
  def _F32_32X16X128_F4     : DeepWmma<0x88, 128, Share<v16f32, AsF32>, Share<v16i32, AsFp4>, Share<v8i32, AsFp4>,
                                       Cycles<16>.Traits # [NoReuse], rows = 32, scales = scales>;
}

defm V_WMMA         : SmallProducts<(ins)>;
defm V_WMMA_SCALE   : SmallProducts<(ins Scale<i32>:$scale_a, Scale<i32>:$scale_b)>;
defm V_WMMA_SCALE16 : SmallProducts<(ins Scale<i64>:$scale_a, Scale<i64>:$scale_b)>;

// The first half of a scaled product, which means nothing alone.
def WmmaScaleFamily : VectorAlu<Parts<[Vop3pFormat, E64Form, WmmaScales]>, [SideEffects]>;
class WmmaScaleLoad<Type type, int number>
    : Described<WmmaScaleFamily, Profile<(outs), (ins type:$scale_a, type:$scale_b)>, OpCdna5<number>, []>;

def V_WMMA_LD_SCALE_PAIRED_B32   : WmmaScaleLoad<i32, 0x35>;
def V_WMMA_LD_SCALE16_PAIRED_B64 : WmmaScaleLoad<i64, 0x3a>;

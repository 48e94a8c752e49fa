// The matrix multiplications of RDNA: D = A * B + C, where D and C are 16 x 16, spread over all lanes of the wave.

#ifndef GCN_TD
include "instructions/mfma.td"
#endif

def wmma_gfx11 : Routine<(ins Element:$d, Element:$a, Element:$b),
                         "A product with K = 16, where each row of 16 lanes has a copy of A and B.">;
def wmma       : Routine<(ins i32:$depth, Element:$d, Element:$a, Element:$b),
                         "A product with K = `depth`, where each element is in one lane.">;
def swmmac     : Routine<(ins i32:$depth, Element:$d, Element:$a, Element:$b),
                         "`wmma` whose A has two elements in each four, at the places in $index.">;

// A lane's share of a matrix in wave32 and in wave64, and how its elements are read.
class Tile<Type wave32, Type wave64, ElementFormat format> {
  PerWave Register = PerWave<wave32, wave64>;
  PerWave OrConstant = PerWave<wave32, wave64, [VGPR, INLINE]>;
  ElementFormat Format = format;
}

class TiedTile<Tile tile> : PerWave<tile.Register.Ty, tile.Register.Wave64Ty> { let IsTied = 1; }

class WmmaProfile<Tile sum, Tile a, Tile b>
    : Profile<(outs sum.Register:$d), (ins a.Register:$a, b.Register:$b, sum.OrConstant:$c)>;

def SumF32 : Tile<v8f32, v4f32, AsF32>;
def SumI32 : Tile<v8i32, v4i32, AsI32>;

// gfx11. A 16-bit element of C and D is in the half of a register that `op_sel` chooses.

class Gfx11Wmma<int number, Tile sum, Type type, ElementFormat format, list<Trait> traits = []>
    : VopWmma<WmmaProfile<sum, Tile<type, type, format>, Tile<type, type, format>>, Op<_, _, number, _>,
              (wmma_gfx11 sum.Format, format, format), traits>;

def V_WMMA_F32_16X16X16_F16   : Gfx11Wmma<0x40, SumF32, v16f16, AsF16>;
def V_WMMA_F32_16X16X16_BF16  : Gfx11Wmma<0x41, SumF32, v16bf16, AsBf16>;
def V_WMMA_F16_16X16X16_F16   : Gfx11Wmma<0x42, Tile<v16f16, v8f16, AsF16>, v16f16, AsF16, [OpSel]>;
def V_WMMA_BF16_16X16X16_BF16 : Gfx11Wmma<0x43, Tile<v16bf16, v8bf16, AsBf16>, v16bf16, AsBf16, [OpSel]>;
def V_WMMA_I32_16X16X16_IU8   : Gfx11Wmma<0x44, SumI32, v4i32, AsIu8, [Clamps]>;
def V_WMMA_I32_16X16X16_IU4   : Gfx11Wmma<0x45, SumI32, v2i32, AsIu4, [Clamps]>;

// gfx12.

def TileF16  : Tile<v8f16, v4f16, AsF16>;
def TileBf16 : Tile<v8bf16, v4bf16, AsBf16>;
def SmallIu4 : Tile<i32, i32, AsIu4>;
// Tiles of 256 and 512 bytes.
class Bytes256<ElementFormat format> : Tile<v2i32, i32, format>;
class Bytes512<ElementFormat format> : Tile<v4i32, v2i32, format>;

class Gfx12Wmma<int number, int depth, Tile sum, Tile a, Tile b = a, list<Trait> traits = []>
    : VopWmma<WmmaProfile<sum, a, b>, OpRdna4<number>, (wmma depth, sum.Format, a.Format, b.Format),
              traits # [Name<!tolower(!subst("_GFX12", "", NAME))>]>;

def V_WMMA_F32_16X16X16_F16_GFX12   : Gfx12Wmma<0x40, 16, SumF32, TileF16>;
def V_WMMA_F32_16X16X16_BF16_GFX12  : Gfx12Wmma<0x41, 16, SumF32, TileBf16>;
def V_WMMA_F16_16X16X16_F16_GFX12   : Gfx12Wmma<0x42, 16, TileF16, TileF16>;
def V_WMMA_BF16_16X16X16_BF16_GFX12 : Gfx12Wmma<0x43, 16, TileBf16, TileBf16>;
def V_WMMA_I32_16X16X16_IU8_GFX12   : Gfx12Wmma<0x44, 16, SumI32, Bytes256<AsIu8>, traits = [Clamps]>;
def V_WMMA_I32_16X16X16_IU4_GFX12   : Gfx12Wmma<0x45, 16, SumI32, SmallIu4, traits = [Clamps]>;
def V_WMMA_F32_16X16X16_FP8_FP8     : Gfx12Wmma<0x46, 16, SumF32, Bytes256<AsFp8>, Bytes256<AsFp8>>;
def V_WMMA_F32_16X16X16_FP8_BF8     : Gfx12Wmma<0x47, 16, SumF32, Bytes256<AsFp8>, Bytes256<AsBf8>>;
def V_WMMA_F32_16X16X16_BF8_FP8     : Gfx12Wmma<0x48, 16, SumF32, Bytes256<AsBf8>, Bytes256<AsFp8>>;
def V_WMMA_F32_16X16X16_BF8_BF8     : Gfx12Wmma<0x49, 16, SumF32, Bytes256<AsBf8>, Bytes256<AsBf8>>;
def V_WMMA_I32_16X16X32_IU4         : Gfx12Wmma<0x4a, 32, SumI32, Bytes256<AsIu4>, traits = [Clamps]>;

// Sparse products, which add to their result's registers.

class SwmmacProfile<Tile sum, Tile a, Tile b>
    : Profile<(outs sum.Register:$d), (ins a.Register:$a, b.Register:$b, Vgpr<i32>:$index, TiedTile<sum>:$c)>;

class Swmmac<int number, int depth, Tile sum, Tile a, Tile b, list<Trait> traits = []>
    : VopWmma<SwmmacProfile<sum, a, b>, OpRdna4<number>, (swmmac depth, sum.Format, a.Format, b.Format), traits>;

def DeepF16  : Tile<v16f16, v8f16, AsF16>;
def DeepBf16 : Tile<v16bf16, v8bf16, AsBf16>;

def V_SWMMAC_F32_16X16X32_F16     : Swmmac<0x50, 32, SumF32, TileF16, DeepF16>;
def V_SWMMAC_F32_16X16X32_BF16    : Swmmac<0x51, 32, SumF32, TileBf16, DeepBf16>;
def V_SWMMAC_F16_16X16X32_F16     : Swmmac<0x52, 32, TileF16, TileF16, DeepF16>;
def V_SWMMAC_BF16_16X16X32_BF16   : Swmmac<0x53, 32, TileBf16, TileBf16, DeepBf16>;
def V_SWMMAC_I32_16X16X32_IU8     : Swmmac<0x54, 32, SumI32, Bytes256<AsIu8>, Bytes512<AsIu8>, [Clamps]>;
def V_SWMMAC_I32_16X16X32_IU4     : Swmmac<0x55, 32, SumI32, SmallIu4, Bytes256<AsIu4>, [Clamps]>;
def V_SWMMAC_I32_16X16X64_IU4     : Swmmac<0x56, 64, SumI32, Bytes256<AsIu4>, Bytes512<AsIu4>, [Clamps]>;
def V_SWMMAC_F32_16X16X32_FP8_FP8 : Swmmac<0x57, 32, SumF32, Bytes256<AsFp8>, Bytes512<AsFp8>>;
def V_SWMMAC_F32_16X16X32_FP8_BF8 : Swmmac<0x58, 32, SumF32, Bytes256<AsFp8>, Bytes512<AsBf8>>;
def V_SWMMAC_F32_16X16X32_BF8_FP8 : Swmmac<0x59, 32, SumF32, Bytes256<AsBf8>, Bytes512<AsFp8>>;
def V_SWMMAC_F32_16X16X32_BF8_BF8 : Swmmac<0x5a, 32, SumF32, Bytes256<AsBf8>, Bytes512<AsBf8>>;

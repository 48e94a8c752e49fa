// Image instructions. gfx90a has those without a sampler, and `image_sample`; gfx942 and later CDNA have none.
//
// The types are those of the largest data and of one address register; the modifiers decide the real sizes.

#ifndef GCN_TD
include "instructions/asynchronous.td"
#endif

class ImageOp<int gfx9, int gfx10, int gfx11, int gfx12 = gfx11> : Op<gfx9, gfx10, gfx11, gfx12, gfx94 = _, gfx125 = _>;
class SamplerOp<int gfx9, int gfx10, int gfx11> : Op<gfx9, gfx10, gfx11, gfx11, gfx90a = _, gfx125 = _>;

defvar ImageAddress = (ins Vgpr<i32>:$vaddr, Sgpr<v8i32>:$srsrc);

def ImageRead   : Profile<(outs v4i32:$vdst), ImageAddress, [MayLoad]>;
def ImageWrite  : Profile<(outs), !con((ins v4i32:$vdata), ImageAddress), [MayStore]>;
def ImageChange : Profile<(outs OptionalResult<i32>:$vdst), !con((ins Shared<i32>:$vdata), ImageAddress)>;
def ImageSample : Profile<(outs v4i32:$vdst), !con(ImageAddress, (ins Sgpr<v4i32>:$ssamp)), [MayLoad]>;

class ImageInstruction<Profile profile, Op op, list<Trait> traits> : Described<ImageFamily, profile, op, traits>;

def AtTexel : AddressShape;
def AtMip   : AddressShape<level = 1>;

//                                                               gfx9  gfx10 gfx11
def IMAGE_LOAD             : ImageInstruction<ImageRead,  ImageOp<0x00, 0x00, 0x00>, [AtTexel]>;
def IMAGE_LOAD_MIP         : ImageInstruction<ImageRead,  ImageOp<0x01, 0x01, 0x01>, [AtMip]>;
def IMAGE_LOAD_PCK         : ImageInstruction<ImageRead,  ImageOp<0x02, 0x02, 0x02>, [AtTexel, RawData]>;
def IMAGE_LOAD_PCK_SGN     : ImageInstruction<ImageRead,  ImageOp<0x03, 0x03, 0x03>, [AtTexel, RawData]>;
def IMAGE_LOAD_MIP_PCK     : ImageInstruction<ImageRead,  ImageOp<0x04, 0x04, 0x04>, [AtMip, RawData]>;
def IMAGE_LOAD_MIP_PCK_SGN : ImageInstruction<ImageRead,  ImageOp<0x05, 0x05, 0x05>, [AtMip, RawData]>;
def IMAGE_STORE            : ImageInstruction<ImageWrite, ImageOp<0x08, 0x08, 0x06>, [AtTexel]>;
def IMAGE_STORE_MIP        : ImageInstruction<ImageWrite, ImageOp<0x09, 0x09, 0x07>, [AtMip]>;
def IMAGE_STORE_PCK        : ImageInstruction<ImageWrite, ImageOp<0x0a, 0x0a, 0x08>, [AtTexel, RawData]>;
def IMAGE_STORE_MIP_PCK    : ImageInstruction<ImageWrite, ImageOp<0x0b, 0x0b, 0x09>, [AtMip, RawData]>;
def IMAGE_GET_RESINFO      : ImageInstruction<ImageRead,  ImageOp<0x0e, 0x0e, 0x17>,
                                              [AddressShape<coordinates = 0, level = 1>, RawData]>;
def IMAGE_GET_LOD          : ImageInstruction<ImageSample, SamplerOp<0x60, 0x60, 0x38>, [AtTexel, RawData]>;

// From gfx11 it reads four samples of one component.
def IMAGE_MSAA_LOAD_GFX10 : ImageInstruction<ImageRead, ImageOp<_, 0x80, _>,
                                             [AddressShape<multisampled = 1>, RayInsts, Name<"image_msaa_load">]>;
def IMAGE_MSAA_LOAD       : ImageInstruction<ImageRead, ImageOp<_, _, 0x18>,
                                             [AddressShape<gathers = 1, multisampled = 1>, SampleEncoded]>;

class ImageAtomic<string operation, Op op, string gfx12 = "", Type type = i32> : ImageInstruction<ImageChange, op,
  !listconcat([AtTexel, Accesses<operation, type>], OtherNames<"image_atomic_", "", "", gfx12>.Traits)>;

def IMAGE_ATOMIC_SWAP        : ImageAtomic<"Swap",        ImageOp<0x10, 0x0f, 0x0a>>;
def IMAGE_ATOMIC_CMPSWAP     : ImageAtomic<"CompareSwap", ImageOp<0x11, 0x10, 0x0b>>;
def IMAGE_ATOMIC_ADD         : ImageAtomic<"Add",         ImageOp<0x12, 0x11, 0x0c>, "add_uint">;
def IMAGE_ATOMIC_SUB         : ImageAtomic<"Sub",         ImageOp<0x13, 0x12, 0x0d>, "sub_uint">;
def IMAGE_ATOMIC_SMIN        : ImageAtomic<"SMin",        ImageOp<0x14, 0x14, 0x0e>, "min_int">;
def IMAGE_ATOMIC_UMIN        : ImageAtomic<"UMin",        ImageOp<0x15, 0x15, 0x0f>, "min_uint">;
def IMAGE_ATOMIC_SMAX        : ImageAtomic<"SMax",        ImageOp<0x16, 0x16, 0x10>, "max_int">;
def IMAGE_ATOMIC_UMAX        : ImageAtomic<"UMax",        ImageOp<0x17, 0x17, 0x11>, "max_uint">;
def IMAGE_ATOMIC_AND         : ImageAtomic<"And",         ImageOp<0x18, 0x18, 0x12>>;
def IMAGE_ATOMIC_OR          : ImageAtomic<"Or",          ImageOp<0x19, 0x19, 0x13>>;
def IMAGE_ATOMIC_XOR         : ImageAtomic<"Xor",         ImageOp<0x1a, 0x1a, 0x14>>;
def IMAGE_ATOMIC_INC         : ImageAtomic<"Inc",         ImageOp<0x1b, 0x1b, 0x15>, "inc_uint">;
def IMAGE_ATOMIC_DEC         : ImageAtomic<"Dec",         ImageOp<0x1c, 0x1c, 0x16>, "dec_uint">;
def IMAGE_ATOMIC_FCMPSWAP    : ImageAtomic<"CompareSwap", ImageOp<_, 0x1d, _>, type = f32>;
def IMAGE_ATOMIC_FMIN        : ImageAtomic<"FMin",        ImageOp<_, 0x1e, _, 0x84>, "min_flt", f32>;
def IMAGE_ATOMIC_FMAX        : ImageAtomic<"FMax",        ImageOp<_, 0x1f, _, 0x85>, "max_flt", f32>;
def IMAGE_ATOMIC_ADD_FLT     : ImageAtomic<"FAdd",        OpRdna4<0x83>, type = f32>;
def IMAGE_ATOMIC_PK_ADD_F16  : ImageAtomic<"FAdd",        OpRdna4<0x86>, type = v2f16>;
def IMAGE_ATOMIC_PK_ADD_BF16 : ImageAtomic<"FAdd",        OpRdna4<0x87>, type = v2bf16>;

// The letters in a sampling instruction's name say what its address has: an Offset, a Bias, a value to Compare with,
// Derivatives (or Coarse ones; of 16 bits with G16), and a Level or a CLamp.
class Letter<string name, string letter> {
  int Count = !ne(!find(name # "_", "_" # letter # "_"), -1);
}

class Sampling<string name, Op op> : ImageInstruction<ImageSample, op, [AddressShape<
  extras = !add(Letter<name, "O">.Count, Letter<name, "B">.Count, Letter<name, "C">.Count),
  gradientBits = !mul(!add(Letter<name, "D">.Count, Letter<name, "CD">.Count), !if(Letter<name, "G16">.Count, 16, 32)),
  level = !or(Letter<name, "L">.Count, Letter<name, "CL">.Count),
  gathers = !ne(!find(name, "GATHER4"), -1)>]>;

// Before gfx11, the variants with a comparison are 8 above the plain one, and those with an offset 16. From gfx11 each
// has its own number: the plain one, `_c`, `_o` and `_c_o`.
multiclass Variants<string letters, int number, list<int> gfx11, string tail = "", bit onGfx9 = 1> {
  foreach variant = 0...3 in {
    defvar old = !add(number, !mul(variant, !if(!eq(!find(letters, "CD"), -1), 8, 2)));
    defvar rest = ["", "_C", "", "_C"][variant] # letters # ["", "", "_O", "_O"][variant] # tail;
    def IMAGE_#NAME#rest : Sampling<NAME # rest, Op<!if(onGfx9, old, _), old, gfx11[variant], gfx11[variant], gfx125 = _,
                                                    gfx90a = !if(!eq(NAME # rest, "SAMPLE"), old, _), gfx94 = _>>;
  }
}

defm SAMPLE : Variants<"",       0x20, [0x1b, 0x20, 0x25, 0x2a]>;
defm SAMPLE : Variants<"_CL",    0x21, [0x40, 0x43, 0x46, 0x49]>;
defm SAMPLE : Variants<"_D",     0x22, [0x1c, 0x21, 0x26, 0x2b]>;
defm SAMPLE : Variants<"_D_CL",  0x23, [0x41, 0x44, 0x47, 0x4a]>;
defm SAMPLE : Variants<"_L",     0x24, [0x1d, 0x22, 0x27, 0x2c]>;
defm SAMPLE : Variants<"_B",     0x25, [0x1e, 0x23, 0x28, 0x2d]>;
defm SAMPLE : Variants<"_B_CL",  0x26, [0x42, 0x45, 0x48, 0x4b]>;
defm SAMPLE : Variants<"_LZ",    0x27, [0x1f, 0x24, 0x29, 0x2e]>;
defm SAMPLE : Variants<"_D",     0xa2, [0x39, 0x3a, 0x3b, 0x3c], "_G16", onGfx9 = 0>;
defm SAMPLE : Variants<"_D_CL",  0xa3, [0x5f, 0x54, 0x55, 0x56], "_G16", onGfx9 = 0>;
// With coarse derivatives the steps are 2 and 4.
defm SAMPLE : Variants<"_CD",    0x68, [_, _, _, _]>;
defm SAMPLE : Variants<"_CD_CL", 0x69, [_, _, _, _]>;
defm SAMPLE : Variants<"_CD",    0xe8, [_, _, _, _], "_G16", onGfx9 = 0>;
defm SAMPLE : Variants<"_CD_CL", 0xe9, [_, _, _, _], "_G16", onGfx9 = 0>;

defm GATHER4 : Variants<"",      0x40, [0x2f, 0x33, 0x35, _]>;
defm GATHER4 : Variants<"_CL",   0x41, [0x60, 0x62, _, _]>;
defm GATHER4 : Variants<"_L",    0x44, [0x30, 0x63, _, _]>;
defm GATHER4 : Variants<"_B",    0x45, [0x31, 0x64, _, _]>;
defm GATHER4 : Variants<"_B_CL", 0x46, [0x61, 0x65, _, _]>;
defm GATHER4 : Variants<"_LZ",   0x47, [0x32, 0x34, 0x36, 0x37]>;
def IMAGE_GATHER4H : Sampling<"GATHER4H", SamplerOp<0x42, 0x61, 0x90>>;

// Ray tracing. The address has the node, the extent, and the ray's origin, direction and inverse direction.
class Intersection<Type result, Op op, RayShape shape, list<Trait> traits = []> : ImageInstruction<
  Profile<(outs result:$vdst), (ins Vgpr<i32>:$vaddr, Sgpr<v4i32>:$srsrc)>, op,
  traits # [shape, RayTracing, MayLoad, RayInsts]>;

def v10i32 : Type<"Int", 32, 10>;

def IMAGE_BVH_INTERSECT_RAY      : Intersection<v4i32, ImageOp<_, 0xe6, 0x19>, RayShape<[1, 1, 3, 3, 3], [1, 1, 3, 3]>>;
def IMAGE_BVH64_INTERSECT_RAY    : Intersection<v4i32, ImageOp<_, 0xe7, 0x1a>, RayShape<[2, 1, 3, 3, 3], [2, 1, 3, 3]>>;
def IMAGE_BVH_DUAL_INTERSECT_RAY : Intersection<v10i32, OpRdna4<0x80>, RayShape<[2, 2, 3, 3, 2]>>;
def IMAGE_BVH8_INTERSECT_RAY     : Intersection<v10i32, OpRdna4<0x81>, RayShape<[2, 2, 3, 3, 1]>>;

// Flat, global, scratch and buffer instructions. The four number their operations alike, so one line defines them all.

#ifndef GCN_TD
include "instructions/data-share.td"
#endif

// The names of an instruction before gfx11, on gfx7 and gfx10 alone, and on gfx12, where they are not empty.
class OtherNames<string family, string old, string gfx10, string gfx12> {
  list<Trait> Traits = !listconcat(!if(!empty(old), []<Trait>, [OldName<family # old>]),
                                   !if(!empty(gfx10), []<Trait>, [Name<family # gfx10, [Gfx7, Gfx10]>]),
                                   !if(!empty(gfx12), []<Trait>, [Gfx12Name<family # gfx12>]));
}

// `old` is the name before gfx11.
multiclass InAllFamilies<dag results, dag data, dag rest, string old, Op op, Accesses access> {
  def FLAT_#NAME    : FlatInstruction<results, data, rest, op, [access, OldName<"flat_" # old>]>;
  def BASED_FLAT_#NAME : BasedFlatInstruction<"flat_" # !tolower(NAME), results, data, rest, op,
                                              [access, OldName<"flat_" # old>]>;
  def GLOBAL_#NAME  : GlobalInstruction<results, data, rest, op, [access, OldName<"global_" # old>]>;
  def SCRATCH_#NAME : ScratchInstruction<results, data, rest, op, [access, OldName<"scratch_" # old>]>;
  def BUFFER_#NAME  : BufferInstruction<results, data, rest, op, [access, OldName<"buffer_" # old>]>;
}

// A load into one half keeps the other, and so has the old register as its last source.
class Kept<string half> {
  dag Sources = !if(!empty(half), (ins), (ins Tied<i32>:$old));
}

multiclass VectorLoad<string operation, Type type, string old, Op op, string half = "">
    : InAllFamilies<(outs InRegisters<type>.Ty:$vdst), (ins), Kept<half>.Sources, "load_" # old, op,
                    Accesses<operation, type, half>>;
multiclass VectorStore<Type type, string old, Op op, string half = "">
    : InAllFamilies<(outs), (ins InRegisters<type>.Ty:$vdata), (ins), "store_" # old, op,
                    Accesses<"Store", type, half>>;

//                                                                        gfx9  gfx10 gfx11 gfx12
defm LOAD_U8         : VectorLoad<"Load",       i8,    "ubyte",        Op<0x10, 0x08, 0x10, 0x10>>;
defm LOAD_I8         : VectorLoad<"LoadSigned", i8,    "sbyte",        Op<0x11, 0x09, 0x11, 0x11>>;
defm LOAD_U16        : VectorLoad<"Load",       i16,   "ushort",       Op<0x12, 0x0a, 0x12, 0x12>>;
defm LOAD_I16        : VectorLoad<"LoadSigned", i16,   "sshort",       Op<0x13, 0x0b, 0x13, 0x13>>;
defm LOAD_B32        : VectorLoad<"Load",       i32,   "dword",        Op<0x14, 0x0c, 0x14, 0x14>>;
defm LOAD_B64        : VectorLoad<"Load",       i64,   "dwordx2",      Op<0x15, 0x0d, 0x15, 0x15>>;
defm LOAD_B96        : VectorLoad<"Load",       v3i32, "dwordx3",      Op<0x16, 0x0f, 0x16, 0x16>>;
defm LOAD_B128       : VectorLoad<"Load",       v4i32, "dwordx4",      Op<0x17, 0x0e, 0x17, 0x17>>;
defm LOAD_D16_U8     : VectorLoad<"Load",       i8,    "ubyte_d16",    Op<0x20, 0x20, 0x1e, 0x1e>, "Low">;
defm LOAD_D16_HI_U8  : VectorLoad<"Load",       i8,    "ubyte_d16_hi", Op<0x21, 0x21, 0x21, 0x21>, "High">;
defm LOAD_D16_I8     : VectorLoad<"LoadSigned", i8,    "sbyte_d16",    Op<0x22, 0x22, 0x1f, 0x1f>, "Low">;
defm LOAD_D16_HI_I8  : VectorLoad<"LoadSigned", i8,    "sbyte_d16_hi", Op<0x23, 0x23, 0x22, 0x22>, "High">;
defm LOAD_D16_B16    : VectorLoad<"Load",       i16,   "short_d16",    Op<0x24, 0x24, 0x20, 0x20>, "Low">;
defm LOAD_D16_HI_B16 : VectorLoad<"Load",       i16,   "short_d16_hi", Op<0x25, 0x25, 0x23, 0x23>, "High">;

defm STORE_B8         : VectorStore<i8,    "byte",         Op<0x18, 0x18, 0x18, 0x18>>;
defm STORE_B16        : VectorStore<i16,   "short",        Op<0x1a, 0x1a, 0x19, 0x19>>;
defm STORE_B32        : VectorStore<i32,   "dword",        Op<0x1c, 0x1c, 0x1a, 0x1a>>;
defm STORE_B64        : VectorStore<i64,   "dwordx2",      Op<0x1d, 0x1d, 0x1b, 0x1b>>;
defm STORE_B96        : VectorStore<v3i32, "dwordx3",      Op<0x1e, 0x1f, 0x1c, 0x1c>>;
defm STORE_B128       : VectorStore<v4i32, "dwordx4",      Op<0x1f, 0x1e, 0x1d, 0x1d>>;
defm STORE_D16_HI_B8  : VectorStore<i8,    "byte_d16_hi",  Op<0x19, 0x19, 0x24, 0x24>, "High">;
defm STORE_D16_HI_B16 : VectorStore<i16,   "short_d16_hi", Op<0x1b, 0x1b, 0x25, 0x25>, "High">;

// Atomics. A compare-and-swap has the new value and then the one to compare with in $vdata. Scratch has none.

multiclass VectorAtomic<string operation, Type type, string old, Op op, string gfx12 = "", string gfx10 = "",
                        Op flat = op, list<Trait> bufferNeeds = []> {
  defvar data = InRegisters<type, !if(!eq(operation, "CompareSwap"), 2, 1)>.Ty;
  defvar result = (outs OptionalResult<type>:$vdst);
  defvar access = [Accesses<operation, type>];
  def FLAT_ATOMIC_#NAME : FlatInstruction<result, (ins data:$vdata), (ins), flat,
    !listconcat(access, OtherNames<"flat_atomic_", old, gfx10, gfx12>.Traits)>;
  if OnlyOnCdna5<flat>.Exists then
    def BASED_FLAT_ATOMIC_#NAME : BasedFlatInstruction<"flat_atomic_" # !tolower(NAME), result, (ins data:$vdata), (ins),
      flat, !listconcat(access, OtherNames<"flat_atomic_", old, gfx10, gfx12>.Traits)>;
  def GLOBAL_ATOMIC_#NAME : GlobalInstruction<result, (ins data:$vdata), (ins), op,
    !listconcat(access, OtherNames<"global_atomic_", old, gfx10, gfx12>.Traits)>;
  def BUFFER_ATOMIC_#NAME : BufferInstruction<(outs OptionalResult<data>:$vdst), (ins Shared<data>:$vdata), (ins), op,
    !listconcat(access, OtherNames<"buffer_atomic_", old, gfx10, gfx12>.Traits, bufferNeeds)>;
}

// Before gfx11 the 64-bit atomic is 0x20 above the 32-bit one.
multiclass IntegerAtomic<string operation, string old, int gfx9, int gfx10, int gfx11, int gfx11Wide> {
  defm NAME#32 : VectorAtomic<operation, i32, old, Op<gfx9, gfx10, gfx11, gfx11>>;
  defm NAME#64 : VectorAtomic<operation, i64, old # "_x2",
                              Op<!add(gfx9, 0x20), !add(gfx10, 0x20), gfx11Wide, gfx11Wide>>;
}

//                                                      gfx9  gfx10 gfx11 and 12
defm SWAP_B    : IntegerAtomic<"Swap",        "swap",    0x40, 0x30, 0x33, 0x41>;
defm CMPSWAP_B : IntegerAtomic<"CompareSwap", "cmpswap", 0x41, 0x31, 0x34, 0x42>;
defm ADD_U     : IntegerAtomic<"Add",         "add",     0x42, 0x32, 0x35, 0x43>;
defm SUB_U     : IntegerAtomic<"Sub",         "sub",     0x43, 0x33, 0x36, 0x44>;
defm MIN_I     : IntegerAtomic<"SMin",        "smin",    0x44, 0x35, 0x38, 0x45>;
defm MIN_U     : IntegerAtomic<"UMin",        "umin",    0x45, 0x36, 0x39, 0x46>;
defm MAX_I     : IntegerAtomic<"SMax",        "smax",    0x46, 0x37, 0x3a, 0x47>;
defm MAX_U     : IntegerAtomic<"UMax",        "umax",    0x47, 0x38, 0x3b, 0x48>;
defm AND_B     : IntegerAtomic<"And",         "and",     0x48, 0x39, 0x3c, 0x49>;
defm OR_B      : IntegerAtomic<"Or",          "or",      0x49, 0x3a, 0x3d, 0x4a>;
defm XOR_B     : IntegerAtomic<"Xor",         "xor",     0x4a, 0x3b, 0x3e, 0x4b>;
defm INC_U     : IntegerAtomic<"Inc",         "inc",     0x4b, 0x3c, 0x3f, 0x4c>;
defm DEC_U     : IntegerAtomic<"Dec",         "dec",     0x4c, 0x3d, 0x40, 0x4d>;

defm CSUB_U32     : VectorAtomic<"SubClamp", i32, "csub", Op<_, 0x34, 0x37, 0x37, gfx101 = _>, "sub_clamp_u32",
                                 flat = OpGfx12<0x37>>;
defm COND_SUB_U32 : VectorAtomic<"CondSub", i32, "", OpGfx12<0x50>>;
defm CMPSWAP_F32  : VectorAtomic<"CompareSwap", f32, "fcmpswap", Op<_, 0x3e, 0x50, _>>;
defm FCMPSWAP_X2  : VectorAtomic<"CompareSwap", f64, "", Op<_, 0x5e, _, _>>;
defm MIN_F32      : VectorAtomic<"FMin", f32, "fmin", Op<_, 0x3f, 0x51, 0x51>, "min_num_f32">;
defm MAX_F32      : VectorAtomic<"FMax", f32, "fmax", Op<_, 0x40, 0x52, 0x52>, "max_num_f32">;
defm ADD_F32      : VectorAtomic<"FAdd", f32, "", Op<_, _, 0x56, 0x56, 0x4d, gfx908 = 0x4d>,
                                 flat = Op<_, _, 0x56, 0x56, gfx94 = 0x4d>>;
defm ADD_F64      : VectorAtomic<"FAdd", f64, "", Op<gfx90a = 0x4f, gfx125 = 0x55>>;
defm PK_ADD_F16   : VectorAtomic<"FAdd", v2f16, "", Op<_, _, _, 0x59, 0x4e, gfx908 = 0x4e>,
                                 flat = Op<_, _, _, 0x59, gfx94 = 0x4e>>;
defm PK_ADD_BF16  : VectorAtomic<"FAdd", v2bf16, "", Op<_, _, _, 0x5a, gfx94 = 0x52>, bufferNeeds = [BufferBf16Atomic]>;
defm MIN_F64      : VectorAtomic<"FMin", f64, "", Op<_, 0x5f, _, _, 0x50, gfx125 = 0x5b>, "min_num_f64", gfx10 = "fmin_x2">;
defm MAX_F64      : VectorAtomic<"FMax", f64, "", Op<_, 0x60, _, _, 0x51, gfx125 = 0x5c>, "max_num_f64", gfx10 = "fmax_x2">;

def GLOBAL_ATOMIC_ORDERED_ADD_B64 : GlobalInstruction<(outs OptionalResult<i64>:$vdst), (ins i64:$vdata), (ins),
                                                      OpRdna4<0x73>, [Accesses<"OrderedAdd", i64>]>;

// Loads to LDS. gfx942 has opcodes for the global and scratch ones; elsewhere they are plain loads with `lds`.

multiclass LoadToLds<string operation, Type type, string name, int gfx9, int gfx10, int gfx94> {
  defvar traits = [ToLds, Accesses<operation, type>];
  defvar op = Op<gfx9, gfx10, _, _, gfx94 = gfx94>;
  def GLOBAL_#NAME : GlobalInstruction<(outs), (ins), (ins InM0:$m0), op,
    !listconcat(traits, [Name<"global_load_" # name>, Name<"global_load_lds_" # name, [Gfx94]>])>;
  def SCRATCH_#NAME : ScratchInstruction<(outs), (ins), (ins InM0:$m0), op,
    !listconcat(traits, [Name<"scratch_load_" # name>, Name<"scratch_load_lds_" # name, [Gfx94]>])>;
  def BUFFER_#NAME : BufferInstruction<(outs), (ins), (ins InM0:$m0), Op<gfx9, gfx10, _, _>,
    !listconcat(traits, [Name<"buffer_load_" # name>])>;
}

defm LOAD_LDS_U8  : LoadToLds<"LoadToLds",       i8,  "ubyte",  0x10, 0x08, 0x26>;
defm LOAD_LDS_I8  : LoadToLds<"LoadSignedToLds", i8,  "sbyte",  0x11, 0x09, 0x27>;
defm LOAD_LDS_U16 : LoadToLds<"LoadToLds",       i16, "ushort", 0x12, 0x0a, 0x28>;
defm LOAD_LDS_I16 : LoadToLds<"LoadSignedToLds", i16, "sshort", 0x13, 0x0b, 0x29>;
defm LOAD_LDS_B32 : LoadToLds<"LoadToLds",       i32, "dword",  0x14, 0x0c, 0x2a>;

multiclass WideLoadToLds<Type type, string name, int global, int buffer> {
  defvar traits = [ToLds, Gfx950Insts, Accesses<"LoadToLds", type>];
  def GLOBAL_#NAME : GlobalInstruction<(outs), (ins), (ins InM0:$m0), OpGfx94<global>,
                                       !listconcat(traits, [Name<"global_load_lds_" # name>])>;
  def BUFFER_#NAME : BufferInstruction<(outs), (ins), (ins InM0:$m0), OpGfx94<buffer>,
                                       !listconcat(traits, [Name<"buffer_load_" # name>])>;
}

defm LOAD_LDS_B96  : WideLoadToLds<v3i32, "dwordx3", 0x7e, 0x16>;
defm LOAD_LDS_B128 : WideLoadToLds<v4i32, "dwordx4", 0x7d, 0x17>;

def BUFFER_LOAD_LDS_FORMAT_X : BufferInstruction<(outs), (ins), (ins InM0:$m0), Op<0x00, 0x00, _, _>,
                                                 [ToLds, Accesses<"LoadFormatToLds", i32>,
                                                  Name<"buffer_load_format_x">]>;
def BUFFER_STORE_LDS_DWORD   : Described<BufferFamily, Profile<(outs), !con(BufferDescriptor, (ins InM0:$m0))>,
                                         Op<0x3d, _, _, _, gfx94 = _>, [ToLds, MayStore]>;

// Global accesses in which each lane adds four times its number to the scalar base.

def GLOBAL_LOAD_ADDTID_B32  : Described<GlobalFamily, Profile<(outs i32:$vdst), (ins OptionalSgpr<i64>:$saddr)>,
  Op<_, 0x16, 0x28, 0x28, gfx101 = _>,
  [Accesses<"Load", i32, addsLane = 1>, Divergent, OldName<"global_load_dword_addtid">]>;
def GLOBAL_STORE_ADDTID_B32 : Described<GlobalFamily, Profile<(outs), (ins i32:$vdata, OptionalSgpr<i64>:$saddr)>,
  Op<_, 0x17, 0x29, 0x29, gfx101 = _>,
  [Accesses<"Store", i32, addsLane = 1>, OldName<"global_store_dword_addtid">]>;

// Blocks of registers, and transposed matrices.

defvar BlockRead = [Accesses<"LoadBlock", v32i32>];
defvar BlockWrite = [Accesses<"StoreBlock", v32i32>];

def GLOBAL_LOAD_BLOCK   : GlobalInstruction<(outs v32i32:$vdst), (ins), (ins InM0:$m0), OpGfx12<0x53>, BlockRead>;
def SCRATCH_LOAD_BLOCK  : ScratchInstruction<(outs v32i32:$vdst), (ins), (ins InM0:$m0), OpGfx12<0x53>, BlockRead>;
def GLOBAL_STORE_BLOCK  : GlobalInstruction<(outs), (ins v32i32:$vdata), (ins InM0:$m0), OpGfx12<0x54>, BlockWrite>;
def SCRATCH_STORE_BLOCK : ScratchInstruction<(outs), (ins v32i32:$vdata), (ins InM0:$m0), OpGfx12<0x54>, BlockWrite>;
def GLOBAL_LOAD_TR_B128 : GlobalInstruction<(outs PerWave<v8i16, v4i16>:$vdst), (ins), (ins), OpGfx12<0x57>,
                                            [Accesses<"LoadTransposed", v8i16>, Cdna5Name<"global_load_tr16_b128">]>;
def GLOBAL_LOAD_TR_B64  : GlobalInstruction<(outs PerWave<v2i32, i32>:$vdst), (ins), (ins), OpGfx12<0x58>,
                                            [Accesses<"LoadTransposed", v8i8>, Cdna5Name<"global_load_tr8_b64">]>;
def GLOBAL_LOAD_TR4_B64 : GlobalInstruction<(outs v2i32:$vdst), (ins), (ins), OpCdna5<0x73>,
                                            [Accesses<"LoadTransposed", v2i32>]>;
def GLOBAL_LOAD_TR6_B96 : GlobalInstruction<(outs v3i32:$vdst), (ins), (ins), OpCdna5<0x74>,
                                            [Accesses<"LoadTransposed", v3i32>, AnyAlignment]>;

// Buffer accesses that convert their elements: by the descriptor's format, or for a typed buffer by the instruction's.

class OpFormatted<int number> : Op<number, number, number, number, gfx125 = _>;

multiclass Formatted<dag results, dag data, string operation, Type type, string old, int number, int gfx10> {
  defvar access = Accesses<operation, type>;
  def BUFFER_#NAME  : BufferInstruction<results, data, (ins), Op<number, gfx10, number, number, gfx125 = _>,
                                        [access, OldName<"buffer_" # old>]>;
  def TBUFFER_#NAME : BufferInstruction<results, data, (ins), OpFormatted<number>,
                                        [access, Typed, OldName<"tbuffer_" # old>]>;
}

foreach index = 0...3 in {
  defvar name = !substr("XYZW", 0, !add(index, 1));
  defvar old = !tolower(name);
  defvar words = [i32, v2i32, v3i32, v4i32][index];
  defvar halves = [i16, v2i16, v3i16, v4i16][index];
  defvar packed = InRegisters<halves>.Ty;
  defm LOAD_FORMAT_#name      : Formatted<(outs words:$vdst), (ins), "LoadFormat", words, "load_format_" # old, index,
                                          index>;
  defm STORE_FORMAT_#name     : Formatted<(outs), (ins words:$vdata), "StoreFormat", words, "store_format_" # old,
                                          !add(index, 4), !add(index, 4)>;
  defm LOAD_D16_FORMAT_#name  : Formatted<(outs packed:$vdst), (ins), "LoadFormat", halves, "load_format_d16_" # old,
                                          !add(index, 8), !add(index, 0x80)>;
  defm STORE_D16_FORMAT_#name : Formatted<(outs), (ins packed:$vdata), "StoreFormat", halves, "store_format_d16_" # old,
                                          !add(index, 12), !add(index, 0x84)>;
}

def BUFFER_LOAD_D16_HI_FORMAT_X  : BufferInstruction<(outs i32:$vdst), (ins), Kept<"High">.Sources, OpFormatted<0x26>,
                                                     [Accesses<"LoadFormat", i16, "High">,
                                                      OldName<"buffer_load_format_d16_hi_x">]>;
def BUFFER_STORE_D16_HI_FORMAT_X : BufferInstruction<(outs), (ins i32:$vdata), (ins), OpFormatted<0x27>,
                                                     [Accesses<"StoreFormat", i16, "High">,
                                                      OldName<"buffer_store_format_d16_hi_x">]>;

// Caches. Only those of gfx12 count as outstanding: an invalidation as a load, and a write-back as a store.

class CacheControl<Family family, Op op, list<Trait> traits = []>
    : Described<family, NoOperands, op, traits # [SideEffects]>;

def BUFFER_WBINVL1     : CacheControl<BufferFamily, Op<0x3e, _, _, _, gfx94 = _, gfx7 = 0x71>>;
def BUFFER_WBINVL1_VOL : CacheControl<BufferFamily, Op<0x3f, _, _, _, gfx94 = _, gfx7 = 0x70>>;
def BUFFER_WBL2        : CacheControl<BufferFamily, OpCdna<0x28>, [Scoped]>;
def BUFFER_INVL2       : CacheControl<BufferFamily, Op<_, _, _, _, 0x29, _>>;
def BUFFER_INV         : CacheControl<BufferFamily, OpGfx94<0x29>, [Scoped]>;
def BUFFER_GL0_INV     : CacheControl<BufferFamily, Op<_, 0x71, 0x2b, _>>;
def BUFFER_GL1_INV     : CacheControl<BufferFamily, Op<_, 0x72, 0x2c, _>>;
def GLOBAL_INV         : CacheControl<GlobalFamily, OpGfx12<0x2b>, [MayLoad]>;
def GLOBAL_WB          : CacheControl<GlobalFamily, OpGfx12<0x2c>, [MayStore]>;
def GLOBAL_WBINV       : CacheControl<GlobalFamily, OpGfx12<0x4f>, [MayStore]>;

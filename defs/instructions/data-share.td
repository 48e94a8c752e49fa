// Instructions on the local and the global data share.

#ifndef GCN_TD
include "instructions/scalar-memory.td"
#endif

defvar DsAddress = (ins Vgpr<i32>:$addr);

class DsSources<Type type, int count> {
  defvar data = InRegisters<type>.Ty;
  dag Sources = !con(DsAddress, !if(!eq(count, 1), (ins data:$data0), (ins data:$data0, data:$data1)));
}

// Before gfx11 the mnemonics said `read` and `write`, and `2` or `2st64` for two addresses.

class DsLoad<string operation, Type type, string old, Op op>
    : Ds<(outs InRegisters<type>.Ty:$vdst), DsAddress, op, [Accesses<operation, type>, OldName<"ds_read_" # old>]>;
class DsLoadHalf<string operation, Type type, string half, string old, Op op>
    : Ds<(outs i32:$vdst), !con(DsAddress, (ins Tied<i32>:$old)), op,
         [Accesses<operation, type, half>, OldName<"ds_read_" # old>]>;
class DsStore<Type type, string old, Op op, string half = "">
    : Ds<(outs), DsSources<type, 1>.Sources, op, [Accesses<"Store", type, half>, OldName<"ds_write_" # old>]>;

def DS_LOAD_I8         : DsLoad<"LoadSigned", i8,    "i8",   OpAll<0x39>>;
def DS_LOAD_U8         : DsLoad<"Load",       i8,    "u8",   OpAll<0x3a>>;
def DS_LOAD_I16        : DsLoad<"LoadSigned", i16,   "i16",  OpAll<0x3b>>;
def DS_LOAD_U16        : DsLoad<"Load",       i16,   "u16",  OpAll<0x3c>>;
def DS_LOAD_B32        : DsLoad<"Load",       i32,   "b32",  OpAll<0x36>>;
def DS_LOAD_B64        : DsLoad<"Load",       i64,   "b64",  OpAll<0x76>>;
def DS_LOAD_B96        : DsLoad<"Load",       v3i32, "b96",  OpAll<0xfe>>;
def DS_LOAD_B128       : DsLoad<"Load",       v4i32, "b128", OpAll<0xff>>;
def DS_LOAD_U8_D16     : DsLoadHalf<"Load",       i8,  "Low",  "u8_d16",     Op<0x56, 0xa2, 0xa2, 0xa2>>;
def DS_LOAD_U8_D16_HI  : DsLoadHalf<"Load",       i8,  "High", "u8_d16_hi",  Op<0x57, 0xa3, 0xa3, 0xa3>>;
def DS_LOAD_I8_D16     : DsLoadHalf<"LoadSigned", i8,  "Low",  "i8_d16",     Op<0x58, 0xa4, 0xa4, 0xa4>>;
def DS_LOAD_I8_D16_HI  : DsLoadHalf<"LoadSigned", i8,  "High", "i8_d16_hi",  Op<0x59, 0xa5, 0xa5, 0xa5>>;
def DS_LOAD_U16_D16    : DsLoadHalf<"Load",       i16, "Low",  "u16_d16",    Op<0x5a, 0xa6, 0xa6, 0xa6>>;
def DS_LOAD_U16_D16_HI : DsLoadHalf<"Load",       i16, "High", "u16_d16_hi", Op<0x5b, 0xa7, 0xa7, 0xa7>>;

def DS_STORE_B8         : DsStore<i8,    "b8",   OpAll<0x1e>>;
def DS_STORE_B16        : DsStore<i16,   "b16",  OpAll<0x1f>>;
def DS_STORE_B32        : DsStore<i32,   "b32",  OpAll<0x0d>>;
def DS_STORE_B64        : DsStore<i64,   "b64",  OpAll<0x4d>>;
def DS_STORE_B96        : DsStore<v3i32, "b96",  OpAll<0xde>>;
def DS_STORE_B128       : DsStore<v4i32, "b128", OpAll<0xdf>>;
def DS_STORE_B8_D16_HI  : DsStore<i8,  "b8_d16_hi",  Op<0x54, 0xa0, 0xa0, 0xa0>, "High">;
def DS_STORE_B16_D16_HI : DsStore<i16, "b16_d16_hi", Op<0x55, 0xa1, 0xa1, 0xa1>, "High">;

// The 64-bit instructions are 0x40 above the 32-bit ones, and those with the long stride one above the others.
foreach type = [i32, i64] in {
  defvar width = !cast<string>(type.Bits);
  defvar pair = InRegisters<type, 2>.Ty;
  defvar base = !if(!eq(type.Bits, 64), 0x40, 0);

  def DS_STOREXCHG_RTN_B#width : Ds<(outs type:$vdst), DsSources<type, 1>.Sources, OpAll<!add(base, 0x2d)>,
                                    [Accesses<"Swap", type>, OldName<"ds_wrxchg_rtn_b" # width>]>;

  foreach long = [0, 1] in {
    defvar stride = !if(long, 64, 1);
    defvar name = !if(long, "2ADDR_STRIDE64", "2ADDR");
    defvar old = !if(long, "2st64", "2");
    def DS_LOAD_#name#_B#width : Ds<(outs pair:$vdst), DsAddress, OpAll<!add(base, 0x37, long)>,
      [TwoOffsets, Accesses<"Load", type, stride = stride>, OldName<"ds_read" # old # "_b" # width>]>;
    def DS_STORE_#name#_B#width : Ds<(outs), DsSources<type, 2>.Sources, OpAll<!add(base, 0x0e, long)>,
      [TwoOffsets, Accesses<"Store", type, stride = stride>, OldName<"ds_write" # old # "_b" # width>]>;
    def DS_STOREXCHG_#name#_RTN_B#width : Ds<(outs pair:$vdst), DsSources<type, 2>.Sources,
                                             OpAll<!add(base, 0x2e, long)>,
      [TwoOffsets, Accesses<"Swap", type, stride = stride>, OldName<"ds_wrxchg" # old # "_rtn_b" # width>]>;
  }
}

// Each lane's address is M0, the offset, and four times its number.
def DS_LOAD_ADDTID_B32  : Ds<(outs i32:$vdst), (ins InM0:$m0), Op<0xb6, 0xb1, 0xb1, 0xb1>,
                             [Accesses<"Load", i32, addsLane = 1>, Divergent, OldName<"ds_read_addtid_b32">]>;
def DS_STORE_ADDTID_B32 : Ds<(outs), (ins i32:$data0, InM0:$m0), Op<0x1d, 0xb0, 0xb0, 0xb0>,
                             [Accesses<"Store", i32, addsLane = 1>, OldName<"ds_write_addtid_b32">]>;

// The type is that of one lane's share, in elements of the matrix where they are whole bytes.
class DsTranspose<Type type, int number, list<Trait> traits = []>
    : Ds<(outs type:$vdst), DsAddress, OpGfx94<number>, traits # [Accesses<"LoadTransposed", type>, Gfx950Insts]>;
def DS_READ_B64_TR_B4  : DsTranspose<v2i32, 0xe0>;
def DS_READ_B96_TR_B6  : DsTranspose<v3i32, 0xe1, [AnyAlignment]>;
def DS_READ_B64_TR_B8  : DsTranspose<v8i8,  0xe2>;
def DS_READ_B64_TR_B16 : DsTranspose<v4i16, 0xe3>;

class Cdna5DsTranspose<Type type, int number, string alias = "", list<Trait> traits = []>
    : Ds<(outs type:$vdst), DsAddress, OpCdna5<number>,
         !listconcat(traits, [Accesses<"LoadTransposed", type>], !if(!empty(alias), []<Trait>, [Alias<alias>]))>;
def DS_LOAD_TR4_B64   : Cdna5DsTranspose<v2i32, 0xfa>;
def DS_LOAD_TR6_B96   : Cdna5DsTranspose<v3i32, 0xfb, traits = [AnyAlignment]>;
def DS_LOAD_TR16_B128 : Cdna5DsTranspose<v8i16, 0xfc, "ds_load_tr_b128">;
def DS_LOAD_TR8_B64   : Cdna5DsTranspose<v8i8,  0xfd, "ds_load_tr_b64">;

// Atomics. Each has a second opcode that returns the old value.

multiclass DsAtomic<string suffix, string operation, Type type, Op plain, Op returning, int count = 1,
                    string gfx12 = ""> {
  defvar sources = DsSources<type, count>.Sources;
  defvar tail = !tolower(suffix);
  def DS_#NAME#_#suffix : Ds<(outs), sources, plain,
    !listconcat([Accesses<operation, type>], !if(!empty(gfx12), []<Trait>, [Gfx12Name<"ds_" # gfx12 # "_" # tail>]))>;
  def DS_#NAME#_RTN_#suffix : Ds<(outs type:$vdst), sources, returning,
    !listconcat([Accesses<operation, type>],
                !if(!empty(gfx12), []<Trait>, [Gfx12Name<"ds_" # gfx12 # "_rtn_" # tail>]))>;
}

// The operations that come in both widths, numbered in the usual way. `letter` is I, U, B or F.
multiclass DsAtomics<string letter, string operation, Op op, int count = 1, string gfx12 = ""> {
  foreach width = [32, 64] in {
    defvar base = !if(!eq(width, 64), 0x40, 0);
    defm NAME : DsAtomic<letter # width, operation, !cast<Type>(!if(!eq(letter, "F"), "f", "i") # width),
                         Plus<op, base>, Plus<op, !add(base, 0x20)>, count, gfx12>;
  }
}

defm ADD      : DsAtomics<"U", "Add",        OpAll<0x00>>;
defm SUB      : DsAtomics<"U", "Sub",        OpAll<0x01>>;
defm RSUB     : DsAtomics<"U", "ReverseSub", OpAll<0x02>>;
defm INC      : DsAtomics<"U", "Inc",        OpAll<0x03>>;
defm DEC      : DsAtomics<"U", "Dec",        OpAll<0x04>>;
defm MIN      : DsAtomics<"I", "SMin",       OpAll<0x05>>;
defm MAX      : DsAtomics<"I", "SMax",       OpAll<0x06>>;
defm MIN      : DsAtomics<"U", "UMin",       OpAll<0x07>>;
defm MAX      : DsAtomics<"U", "UMax",       OpAll<0x08>>;
defm AND      : DsAtomics<"B", "And",        OpAll<0x09>>;
defm OR       : DsAtomics<"B", "Or",         OpAll<0x0a>>;
defm XOR      : DsAtomics<"B", "Xor",        OpAll<0x0b>>;
defm MSKOR    : DsAtomics<"B", "MaskOr",     OpAll<0x0c>, 2>;
defm MIN      : DsAtomics<"F", "FMin",       OpAll<0x12>, gfx12 = "min_num">;
defm MAX      : DsAtomics<"F", "FMax",       OpAll<0x13>, gfx12 = "max_num">;
// gfx11 exchanged the two data operands, and changed the name.
defm CMPST    : DsAtomics<"B", "CompareFirstSwap", Op<0x10, 0x10, _, _>, 2>;
defm CMPST    : DsAtomics<"F", "CompareFirstSwap", Op<0x11, 0x11, _, _>, 2>;
defm CMPSTORE : DsAtomics<"B", "CompareSwap",      Op<_, _, 0x10, 0x10>, 2>;
defm CMPSTORE : DsAtomics<"F", "CompareSwap",      Op<_, _, 0x11, _>, 2>;

defm ADD       : DsAtomic<"F32",  "FAdd",     f32,    OpAll<0x15>, Op<0x35, 0x55, 0x79, 0x79>>;
defm ADD       : DsAtomic<"F64",  "FAdd",     f64,    Op<gfx90a = 0x5c, gfx125 = 0x54>, Op<gfx90a = 0x7c, gfx125 = 0x74>>;
defm PK_ADD    : DsAtomic<"F16",  "FAdd",     v2f16,  Op<_, _, _, 0x9a, gfx94 = 0x17>, Op<_, _, _, 0xaa, gfx94 = 0xb7>>;
defm PK_ADD    : DsAtomic<"BF16", "FAdd",     v2bf16, Op<_, _, _, 0x9b, gfx94 = 0x18>, Op<_, _, _, 0xab, gfx94 = 0xb8>>;
defm COND_SUB  : DsAtomic<"U32",  "CondSub",  i32,    OpGfx12<0x98>, OpGfx12<0xa8>>;
defm SUB_CLAMP : DsAtomic<"U32",  "SubClamp", i32,    OpGfx12<0x99>, OpGfx12<0xa9>>;

def DS_WRAP_RTN_B32       : Ds<(outs i32:$vdst), DsSources<i32, 2>.Sources, Op<0x34, 0x34, 0x34, _>,
                               [Accesses<"Wrap", i32>]>;
def DS_CONDXCHG32_RTN_B64 : Ds<(outs i64:$vdst), DsSources<i64, 1>.Sources, OpAll<0x7e>, [Accesses<"CondSwap", i64>]>;

// A barrier in 64 bits of LDS. The second arrives once, when the wave's earlier asynchronous loads are done.
def DS_ATOMIC_BARRIER_ARRIVE_RTN_B64   : Ds<(outs i64:$vdst), DsSources<i64, 1>.Sources, OpCdna5<0x75>,
                                            [MayLoad, MayStore, Atomic]>;
def DS_ATOMIC_ASYNC_BARRIER_ARRIVE_B64 : Ds<(outs), DsAddress, OpCdna5<0x56>, [MayLoad, MayStore, Atomic, Asynchronous]>;

// On gfx9 and gfx10.1 the operand of an atomic can be at a second address.
multiclass DsFromMemory<string letter, string operation, int number, list<int> widths = [32, 64]> {
  foreach width = widths in
    def DS_#NAME#_SRC2_#letter#width : Ds<(outs), DsAddress,
                                          Plus<Op<number, gfx90a = _, gfx101 = number>, !if(!eq(width, 64), 0x40, 0)>,
                                          [Accesses<operation, !cast<Type>(!if(!eq(letter, "F"), "f", "i") # width)>]>;
}

defm ADD   : DsFromMemory<"U", "Add",        0x80>;
defm SUB   : DsFromMemory<"U", "Sub",        0x81>;
defm RSUB  : DsFromMemory<"U", "ReverseSub", 0x82>;
defm INC   : DsFromMemory<"U", "Inc",        0x83>;
defm DEC   : DsFromMemory<"U", "Dec",        0x84>;
defm MIN   : DsFromMemory<"I", "SMin",       0x85>;
defm MAX   : DsFromMemory<"I", "SMax",       0x86>;
defm MIN   : DsFromMemory<"U", "UMin",       0x87>;
defm MAX   : DsFromMemory<"U", "UMax",       0x88>;
defm AND   : DsFromMemory<"B", "And",        0x89>;
defm OR    : DsFromMemory<"B", "Or",         0x8a>;
defm XOR   : DsFromMemory<"B", "Xor",        0x8b>;
defm WRITE : DsFromMemory<"B", "Swap",       0x8d>;
defm MIN   : DsFromMemory<"F", "FMin",       0x92>;
defm MAX   : DsFromMemory<"F", "FMax",       0x93>;
defm ADD   : DsFromMemory<"F", "FAdd",       0x95, [32]>;

// Exchanges between lanes, which use the crossbar of LDS and none of its memory.

def DS_SWIZZLE_B32     : Ds<(outs i32:$vdst), DsAddress, Op<0x3d, 0x35, 0x35, 0x35>,
                            [Convergent, Divergent, SwizzleOffset]>;
def DS_PERMUTE_B32     : Ds<(outs i32:$vdst), DsSources<i32, 1>.Sources, Op<0x3e, 0xb2, 0xb2, 0xb2>,
                            [Convergent, Divergent, NoGds]>;
def DS_BPERMUTE_B32    : Ds<(outs i32:$vdst), DsSources<i32, 1>.Sources, Op<0x3f, 0xb3, 0xb3, 0xb3>,
                            [Convergent, Divergent, NoGds]>;
def DS_BPERMUTE_FI_B32 : Ds<(outs i32:$vdst), DsSources<i32, 1>.Sources, OpGfx12<0xcd>, [Convergent, Divergent, NoGds]>;
def DS_NOP             : Ds<(outs), (ins), OpAll<0x14>, [SideEffects, NoOffset, NoGds]>;

// Counters at M0 plus the offset, which go up or down by the number of active lanes.

defvar Counts = [MayLoad, MayStore, Atomic, Convergent];

def DS_CONSUME        : Ds<(outs i32:$vdst), (ins InM0:$m0), Op<0xbd, 0x3d, 0x3d, 0x3d>, Counts>;
def DS_APPEND         : Ds<(outs i32:$vdst), (ins InM0:$m0), Op<0xbe, 0x3e, 0x3e, 0x3e>, Counts>;
def DS_ORDERED_COUNT  : Ds<(outs i32:$vdst), !con(DsAddress, (ins InM0:$m0)), Op<0xbf, 0x3f, 0x3f, _, _>,
                           [SideEffects, Convergent, OnlyGds]>;
def DS_ADD_GS_REG_RTN : Ds<(outs i64:$vdst), (ins i32:$data0), Op<_, _, 0x7a, _>, [SideEffects, OnlyGds]>;
def DS_SUB_GS_REG_RTN : Ds<(outs i64:$vdst), (ins i32:$data0), Op<_, _, 0x7b, _>, [SideEffects, OnlyGds]>;

// Global wave sync. The resource is M0 plus the offset.

class Gws<int number, dag data = (ins)>
    : Ds<(outs), !con(data, (ins InM0:$m0)), Op<!add(number, 0x80), number, number, _>,
         [SideEffects, Convergent, OnlyGds]>;

def DS_GWS_SEMA_RELEASE_ALL : Gws<0x18>;
def DS_GWS_INIT             : Gws<0x19, (ins i32:$data0)>;
def DS_GWS_SEMA_V           : Gws<0x1a>;
def DS_GWS_SEMA_BR          : Gws<0x1b, (ins i32:$data0)>;
def DS_GWS_SEMA_P           : Gws<0x1c>;
def DS_GWS_BARRIER          : Gws<0x1d, (ins i32:$data0)>;

// The stack of a ray's traversal. The address is updated.

class BvhStack<Type result, Type pushed, Op op, list<Trait> traits = []>
    : Ds<(outs result:$vdst, Vgpr<i32>:$next), (ins Shared<i32, 1, [VGPR]>:$addr, i32:$data0, pushed:$data1), op,
         traits # [MayLoad, MayStore, NoGds]>;

def DS_BVH_STACK_RTN_B32            : BvhStack<i32, v4i32, Op<_, _, 0xad, 0xe0, gfx125 = _>,
                                               [Gfx12Name<"ds_bvh_stack_push4_pop1_rtn_b32">]>;
def DS_BVH_STACK_PUSH8_POP1_RTN_B32 : BvhStack<i32, v8i32, OpRdna4<0xe1>>;
def DS_BVH_STACK_PUSH8_POP2_RTN_B64 : BvhStack<i64, v8i32, OpRdna4<0xe2>>;

// Scalar memory: through an address in an SGPR pair, or through a buffer descriptor.

#ifndef GCN_TD
include "instructions/control.td"
#endif

class SmemAddress<Type base> {
  dag Sources = (ins base:$sbase, OptionalSgpr<i32>:$soffset);
}

class SmemLoad<Type base, string operation, Type type, Op op, list<Trait> traits = []>
    : SmemInstruction<(outs InRegisters<type>.Ty:$sdst), SmemAddress<base>.Sources, op,
                      traits # [Accesses<operation, type>]>;

multiclass ScalarLoad<Type type, string old, int number> {
  def S_LOAD_#NAME        : SmemLoad<i64, "Load", type, OpAll<number>, [OldName<"s_load_" # old>]>;
  defvar buffer = !add(number, 8);
  def S_BUFFER_LOAD_#NAME : SmemLoad<v4i32, "Load", type, Op<buffer, buffer, buffer, !add(number, 0x10)>,
                                     [OldName<"s_buffer_load_" # old>]>;
}

defm B32  : ScalarLoad<i32,    "dword",    0x00>;
defm B64  : ScalarLoad<i64,    "dwordx2",  0x01>;
defm B128 : ScalarLoad<v4i32,  "dwordx4",  0x02>;
defm B256 : ScalarLoad<v8i32,  "dwordx8",  0x03>;
defm B512 : ScalarLoad<v16i32, "dwordx16", 0x04>;

multiclass ScalarLoad12<string operation, Type type, int number> {
  def S_LOAD_#NAME        : SmemLoad<i64, operation, type, OpGfx12<number>>;
  def S_BUFFER_LOAD_#NAME : SmemLoad<v4i32, operation, type, OpGfx12<!add(number, 0x10)>>;
}

defm B96 : ScalarLoad12<"Load",       v3i32, 0x05>;
defm I8  : ScalarLoad12<"LoadSigned", i8,    0x08>;
defm U8  : ScalarLoad12<"Load",       i8,    0x09>;
defm I16 : ScalarLoad12<"LoadSigned", i16,   0x0a>;
defm U16 : ScalarLoad12<"Load",       i16,   0x0b>;

// Only gfx9, CDNA and gfx10.1 can store, reach scratch, and do atomics. gfx8 can store.

class StoreOp<int number> : Op<number, gfx101 = number>;

class SmemStore<Type base, Type type, int number, list<Trait> traits>
    : SmemInstruction<(outs), !con((ins type:$sdata), SmemAddress<base>.Sources), StoreOp<number>, traits>;

multiclass ScalarStore<Type type, int number> {
  def S_STORE_#NAME         : SmemStore<i64, type, !add(number, 0x10), [Accesses<"Store", type>]>;
  def S_BUFFER_STORE_#NAME  : SmemStore<v4i32, type, !add(number, 0x18), [Accesses<"Store", type>]>;
  def S_SCRATCH_STORE_#NAME : SmemStore<i64, type, !add(number, 0x15), [Accesses<"Store", type>]>;
  def S_SCRATCH_LOAD_#NAME  : SmemLoad<i64, "Load", type, StoreOp<!add(number, 0x05)>>;
}

defm DWORD   : ScalarStore<i32,   0>;
defm DWORDX2 : ScalarStore<i64,   1>;
defm DWORDX4 : ScalarStore<v4i32, 2>;

class SmemAtomic<Type base, string operation, Type type, int number>
    : SmemInstruction<(outs), (ins), StoreOp<number>, [Accesses<operation, type>]> {
  defvar data = InRegisters<type, !if(!eq(operation, "CompareSwap"), 2, 1)>.Ty;
  let Operands = Profile<(outs OptionalSgpr<data>:$sdst), !con((ins Shared<data>:$sdata), SmemAddress<base>.Sources)>;
}

multiclass ScalarAtomic<string operation, int number> {
  def S_BUFFER_ATOMIC_#NAME     : SmemAtomic<v4i32, operation, i32, !add(number, 0x40)>;
  def S_BUFFER_ATOMIC_#NAME#_X2 : SmemAtomic<v4i32, operation, i64, !add(number, 0x60)>;
  def S_ATOMIC_#NAME            : SmemAtomic<i64, operation, i32, !add(number, 0x80)>;
  def S_ATOMIC_#NAME#_X2        : SmemAtomic<i64, operation, i64, !add(number, 0xa0)>;
}

defm SWAP    : ScalarAtomic<"Swap", 0x0>;
defm CMPSWAP : ScalarAtomic<"CompareSwap", 0x1>;
defm ADD     : ScalarAtomic<"Add",  0x2>;
defm SUB     : ScalarAtomic<"Sub",  0x3>;
defm SMIN    : ScalarAtomic<"SMin", 0x4>;
defm UMIN    : ScalarAtomic<"UMin", 0x5>;
defm SMAX    : ScalarAtomic<"SMax", 0x6>;
defm UMAX    : ScalarAtomic<"UMax", 0x7>;
defm AND     : ScalarAtomic<"And",  0x8>;
defm OR      : ScalarAtomic<"Or",   0x9>;
defm XOR     : ScalarAtomic<"Xor",  0xa>;
defm INC     : ScalarAtomic<"Inc",  0xb>;
defm DEC     : ScalarAtomic<"Dec",  0xc>;

// Caches and clocks.

class SmemEffect<Op op, dag sources = (ins), dag results = (outs)>
    : SmemInstruction<results, sources, op, [SideEffects]>;

defvar ProbeMode = (ins Immediate<i8, Compact>:$k);

def S_GL1_INV           : SmemEffect<Op<_, 0x1f, 0x20, _>>;
def S_DCACHE_INV        : SmemEffect<Op<0x20, 0x20, 0x21, 0x21, gfx7 = 0x1f>>;
def S_DCACHE_WB         : SmemEffect<StoreOp<0x21>>;
def S_DCACHE_INV_VOL    : SmemEffect<Op<0x22, gfx7 = 0x1d>>;
def S_DCACHE_WB_VOL     : SmemEffect<OpGfx9<0x23>>;
def S_DCACHE_DISCARD    : SmemEffect<StoreOp<0x28>, SmemAddress<i64>.Sources>;
def S_DCACHE_DISCARD_X2 : SmemEffect<StoreOp<0x29>, SmemAddress<i64>.Sources>;
def S_MEMTIME           : SmemEffect<Op<0x24, 0x24, _, _, gfx7 = 0x1e>, results = (outs i64:$sdst)>;
def S_MEMREALTIME       : SmemEffect<Op<0x25, 0x25, _, _>, results = (outs i64:$sdst)>;
def S_ATC_PROBE         : SmemEffect<Op<0x26, 0x26, 0x22, 0x22>, !con(ProbeMode, SmemAddress<i64>.Sources)>;
def S_ATC_PROBE_BUFFER  : SmemEffect<Op<0x27, 0x27, 0x23, 0x23>, !con(ProbeMode, SmemAddress<v4i32>.Sources)>;

def S_GET_WAVEID_IN_WORKGROUP : SmemEffect<Op<gfx101 = 0x2a>, results = (outs i32:$sdst)>;

// A prefetch has its length in $soffset + $k.
class SmemPrefetch<int number, dag base = (ins)> : SmemEffect<OpGfx12<number>,
  !con(base, (ins Immediate<i32, SignedHex>:$offset, i32:$soffset, Immediate<i8, Compact>:$k))>;

def S_PREFETCH_INST        : SmemPrefetch<0x24, (ins i64:$sbase)>;
def S_PREFETCH_INST_PC_REL : SmemPrefetch<0x25>;
def S_PREFETCH_DATA        : SmemPrefetch<0x26, (ins i64:$sbase)>;
def S_BUFFER_PREFETCH_DATA : SmemPrefetch<0x27, (ins v4i32:$sbase)>;
def S_PREFETCH_DATA_PC_REL : SmemPrefetch<0x28>;

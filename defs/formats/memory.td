// What the memory families share: the description of an access, and the cache policy of each generation.

#ifndef GCN_TD
include "formats/profiles.td"
#endif

// Each becomes a variant of `MemoryOp`. `old` is the value in memory; `data` is the first operand, and `data2` the
// next.
class MemoryOperation<string name, string doc, list<Flag> flags = [MayLoad, MayStore, Atomic]> {
  string Name = name;
  string Doc = doc;
  list<Flag> Flags = flags;
}

def : MemoryOperation<"Load", "Reads, and zero-extends.", [MayLoad]>;
def : MemoryOperation<"LoadSigned", "Reads, and sign-extends.", [MayLoad]>;
def : MemoryOperation<"LoadFormat", "Reads, and converts from the descriptor's format.", [MayLoad]>;
def : MemoryOperation<"LoadTransposed", "Reads a matrix, and exchanges its elements between the lanes.",
                      [MayLoad, Convergent]>;
def : MemoryOperation<"LoadBlock", "Reads the registers whose bits are set in M0.", [MayLoad]>;
def : MemoryOperation<"LoadToLds", "Reads, zero-extends to a dword, and writes to LDS at M0.", [MayLoad, MayStore]>;
def : MemoryOperation<"LoadSignedToLds", "The same with sign extension.", [MayLoad, MayStore]>;
def : MemoryOperation<"LoadFormatToLds", "The same with conversion from the descriptor's format.", [MayLoad, MayStore]>;
def : MemoryOperation<"CopyToLds", "Reads, and writes the same bytes to LDS at each lane's $lds.", [MayLoad, MayStore]>;
def : MemoryOperation<"CopyFromLds", "Reads LDS at each lane's $lds, and writes the same bytes.", [MayLoad, MayStore]>;
def : MemoryOperation<"Store", "Writes.", [MayStore]>;
def : MemoryOperation<"StoreFormat", "Converts to the descriptor's format, and writes.", [MayStore]>;
def : MemoryOperation<"StoreBlock", "Writes the registers whose bits are set in M0.", [MayStore]>;
def : MemoryOperation<"Swap", "`data`">;
def : MemoryOperation<"CompareSwap", "`old == data2 ? data : old`">;
def : MemoryOperation<"CompareFirstSwap", "`old == data ? data2 : old`">;
def : MemoryOperation<"CondSwap", "In each dword, `data` without its top bit if that is set, and otherwise `old`.">;
def : MemoryOperation<"OrderedAdd",
                      "If the low dwords are equal, the next number there and the sum in the high dword.">;
def : MemoryOperation<"Add", "`old + data`">;
def : MemoryOperation<"Sub", "`old - data`">;
def : MemoryOperation<"ReverseSub", "`data - old`">;
def : MemoryOperation<"SubClamp", "`old >= data ? old - data : 0`">;
def : MemoryOperation<"CondSub", "`old >= data ? old - data : old`">;
def : MemoryOperation<"Wrap", "`old >= data ? old - data : old + data2`">;
def : MemoryOperation<"SMin", "The signed minimum.">;
def : MemoryOperation<"UMin", "The unsigned minimum.">;
def : MemoryOperation<"SMax", "The signed maximum.">;
def : MemoryOperation<"UMax", "The unsigned maximum.">;
def : MemoryOperation<"And", "`old & data`">;
def : MemoryOperation<"Or", "`old | data`">;
def : MemoryOperation<"Xor", "`old ^ data`">;
def : MemoryOperation<"MaskOr", "`old & !data | data2`">;
def : MemoryOperation<"Inc", "`old >= data ? 0 : old + 1`">;
def : MemoryOperation<"Dec", "`old == 0 || old > data ? data : old - 1`">;
def : MemoryOperation<"FAdd", "The floating-point sum, by element.">;
def : MemoryOperation<"FMin", "The floating-point minimum.">;
def : MemoryOperation<"FMax", "The floating-point maximum.">;

// What an instruction does at its address, which also gives it the flags of the operation. The comparison of a swap
// is that of the type. `half` is "Low" or "High" for a `d16` instruction; `stride` is for DS with two addresses.
class Accesses<string operation, Type type, string half = "", int stride = 0, bit addsLane = 0> : Trait {
  string Operation = operation;
  Type Ty = type;
  string Half = half;
  int Stride = stride;
  bit AddsLane = addsLane;
}

// The type of the registers that hold `count` values of a type.
class InRegisters<Type type, int count = 1> {
  defvar dwords = !mul(count, !div(!add(type.Bits, 31), 32));
  Type Ty = !cond(!and(!eq(count, 1), !eq(type.Bits, !mul(dwords, 32))) : type,
                  !eq(dwords, 1) : i32,
                  true : !cast<Type>("v" # dwords # "i32"));
}

def CanReturn : NoneOf<[AllOf<[Gfx908, IsOneOf<"vdata", [f32, v2f16]>]>]>;

// `glc` (`sc0` on gfx942) and bit 0 of `th` also make an atomic return the old value, in $vdst.
class ReturnBit<int position, Part result> : If<Atomic, [Choice<[
  Parts<[Pin<At<position>, 0>, Place<"vdst", AsAbsent>, Place<"sdst", AsAbsent>]>,
  Parts<[Require<CanReturn>, Pin<At<position>, 1>, result]>]>], [result]>;

// The bits of the cache policy before gfx12. The third is `scc` on gfx90a and `dlc` from gfx10.
class CacheBits<int glc, int slc, int third> : If<Gfx94,
  [Switch<"sc0", glc>, Switch<"nt", slc>, Switch<"sc1", third>],
  [Switch<"glc", glc>, Switch<"slc", slc>, If<Gfx90a, [Switch<"scc", third>]>, If<SinceGfx10, [Switch<"dlc", third>]>]>;

// It counts on `asynccnt`, and on no other counter.
def Asynchronous : Flag<"Moves data between global memory and LDS, or signals that it has, in an order of its own.">;
// Its temporal hint is that of a load, or of a store, whatever else it does.
def HintsAsLoad  : Property;
def HintsAsStore : Property;

class HintAndScope<At hint, At scope, int nonVolatile = 7> : Parts<[
  If<Atomic, [SettingAs<"th", hint, AtomicHint>],
     [If<AnyOf<[Except<AllOf<[MayStore, Has<"">]>, [HintsAsLoad]>, HintsAsStore]>,
         [SettingAs<"th", hint, StoreHint>], [Setting<"th", hint>]>]>,
  Setting<"scope", scope>, If<Gfx125, [Switch<"nv", nonVolatile>]>]>;

def VectorHintAndScope : HintAndScope<At<54, 52>, At<51, 50>>;

// Vector data may be in AGPRs on CDNA.
class DataMayBeAgprs<int position> : If<InCdna, [AccumulatorBit<["vdst", "vdata", "data0", "data1"], position>]>;

defvar VectorData = [VGPR, AGPR];
class OptionalResult<Type type> : Operand<type, [VGPR, AGPR, OFF]>;
class OptionalVgpr<Type type>   : Operand<type, [VGPR, OFF]>;
class OptionalSgpr<Type type>   : Operand<type, [SGPR, OFF]>;

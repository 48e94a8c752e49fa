// What makes atomic, volatile and nontemporal accesses and fences mean what LLVM's memory model says.

#ifndef GCN_TD
include "hazards/hints.td"
#endif

// When a rule applies. Each becomes a constant of `memory_model::Occasions`.
class Occasion<string doc> {
  string Doc = doc;
}

def Release           : Occasion<"Before an access that releases, and in such a fence.">;
def OrderedLoad       : Occasion<"Before a sequentially consistent load.">;
def Acquire           : Occasion<"After an access that acquires, and in such a fence.">;
def AtomicLoad        : Occasion<"On an atomic load.">;
def AtomicStore       : Occasion<"On an atomic store.">;
def AtomicUpdate      : Occasion<"On an atomic read-modify-write.">;
def VolatileLoad      : Occasion<"On and after a volatile load.">;
def VolatileStore     : Occasion<"On and after a volatile store.">;
def NontemporalLoad   : Occasion<"On a nontemporal load that is not volatile.">;
def NontemporalStore  : Occasion<"On a nontemporal store that is not volatile.">;

// With whom the access synchronizes. Each becomes a constant of `memory_model::Reach`. Within a wave nothing is needed.
class Reach<string doc> {
  string Doc = doc;
}

def OneUnit      : Reach<"A workgroup that is on one compute unit, and so behind one first-level cache.">;
def SeveralUnits : Reach<"A workgroup that may be spread over compute units.">;
def WholeAgent   : Reach<"The GPU.">;
def WholeSystem  : Reach<"Every agent. Volatile and nontemporal accesses count as this.">;

defvar AnyWorkgroup = [OneUnit, SeveralUnits];
defvar BeyondUnit   = [SeveralUnits, WholeAgent, WholeSystem];
defvar BeyondGroup  = [WholeAgent, WholeSystem];
defvar AnyReach     = AnyWorkgroup # BeyondGroup;

// Each is a variant of `memory_model::Step`. All but `AwaitLocal` are left out where global memory is not ordered.
class Step;
// Waits for the accesses to global memory or to LDS: after an access for that one, and otherwise for all.
def AwaitGlobal : Step;
def AwaitLocal  : Step;
// Waits for all loads from global memory.
def AwaitLoads  : Step;
// Gives the access a modifier.
class CacheBit<string modifier, int value = 1> : Step {
  string ModifierName = modifier;
  int Value = value;
}
class CacheOperation<Instruction instruction, list<CacheBit> modifiers = []> : Step {
  Instruction Operation = instruction;
  list<CacheBit> Modifiers = modifiers;
}

// Every rule that applies is followed, in the order of this file.
class OrderingRule<list<Generation> generations, list<Occasion> occasions, list<Reach> reach, list<Step> steps> {
  list<Generation> Generations = generations;
  list<Occasion> Occasions = occasions;
  list<Reach> Reaches = reach;
  list<Step> Steps = steps;
}

defvar Orders      = [Release, OrderedLoad, Acquire];
defvar LoadOrStore = [AtomicLoad, AtomicStore];
defvar AnyAtomic   = [AtomicLoad, AtomicStore, AtomicUpdate];
defvar AnyVolatile = [VolatileLoad, VolatileStore];
defvar Nontemporal = [NontemporalLoad, NontemporalStore];

defvar GlcBit = CacheBit<"glc">;
defvar SlcBit = CacheBit<"slc">;
defvar DlcBit = CacheBit<"dlc">;
defvar Sc0Bit = CacheBit<"sc0">;
defvar Sc1Bit = CacheBit<"sc1">;
defvar ScopeSe     = CacheBit<"scope", 1>;
defvar ScopeDevice = CacheBit<"scope", 2>;
defvar ScopeSystem = CacheBit<"scope", 3>;

// A release first writes back the caches that the others do not share.
def : OrderingRule<[Gfx90a], [Release], [WholeSystem], [CacheOperation<BUFFER_WBL2>]>;
def : OrderingRule<[Gfx94],  [Release], [WholeAgent],  [CacheOperation<BUFFER_WBL2, [Sc1Bit]>]>;
def : OrderingRule<[Gfx94],  [Release], [WholeSystem], [CacheOperation<BUFFER_WBL2, [Sc0Bit, Sc1Bit]>]>;
def : OrderingRule<[Gfx125], [Release], BeyondGroup,   [AwaitGlobal]>;
def : OrderingRule<[Gfx125], [Release], [WholeAgent],  [CacheOperation<GLOBAL_WB, [ScopeDevice]>]>;
def : OrderingRule<[Gfx12],  [Release], [WholeSystem], [CacheOperation<GLOBAL_WB, [ScopeSystem]>]>;

// Up to CDNA, the first-level cache keeps the accesses of its waves in order.
def : OrderingRule<AllGfx9,        Orders,      BeyondUnit, [AwaitGlobal]>;
def : OrderingRule<FromGfx10,      Orders,      AnyReach,   [AwaitGlobal]>;
def : OrderingRule<AllGenerations, Orders,      AnyReach,   [AwaitLocal]>;
def : OrderingRule<AllGenerations, AnyVolatile, AnyReach,   [AwaitGlobal]>;

// An acquire ends by invalidating them, the outer ones first.
def : OrderingRule<[Gfx90a],       [Acquire], [WholeSystem],  [CacheOperation<BUFFER_INVL2>]>;
def : OrderingRule<[Gfx9, Gfx90a], [Acquire], BeyondUnit,     [CacheOperation<BUFFER_WBINVL1_VOL>]>;
def : OrderingRule<[Gfx94],        [Acquire], [SeveralUnits], [CacheOperation<BUFFER_INV, [Sc0Bit]>]>;
def : OrderingRule<[Gfx94],        [Acquire], [WholeAgent],   [CacheOperation<BUFFER_INV, [Sc1Bit]>]>;
def : OrderingRule<[Gfx94],        [Acquire], [WholeSystem],  [CacheOperation<BUFFER_INV, [Sc0Bit, Sc1Bit]>]>;
def : OrderingRule<[Gfx10, Gfx11], [Acquire], BeyondGroup,    [CacheOperation<BUFFER_GL1_INV>]>;
def : OrderingRule<[Gfx10, Gfx11], [Acquire], BeyondUnit,     [CacheOperation<BUFFER_GL0_INV>]>;
def : OrderingRule<[Gfx12],        [Acquire], [SeveralUnits], [CacheOperation<GLOBAL_INV, [ScopeSe]>]>;
def : OrderingRule<[Gfx12],        [Acquire], [WholeAgent],   [CacheOperation<GLOBAL_INV, [ScopeDevice]>]>;
def : OrderingRule<[Gfx12],        [Acquire], [WholeSystem],  [CacheOperation<GLOBAL_INV, [ScopeSystem]>]>;
// Later loads could overtake the invalidation.
def : OrderingRule<[Gfx125],       [Acquire], BeyondGroup,    [AwaitLoads]>;

// An atomic access passes the caches that are not shared.
def : OrderingRule<[Gfx9, Gfx90a, Gfx10, Gfx11], [AtomicLoad],   BeyondUnit,     [GlcBit]>;
def : OrderingRule<[Gfx10],                      [AtomicLoad],   BeyondGroup,    [DlcBit]>;
def : OrderingRule<[Gfx94],                      LoadOrStore,    AnyWorkgroup,   [Sc0Bit]>;
def : OrderingRule<[Gfx94],                      LoadOrStore,    [WholeAgent],   [Sc1Bit]>;
def : OrderingRule<[Gfx94],                      LoadOrStore,    [WholeSystem],  [Sc0Bit, Sc1Bit]>;
def : OrderingRule<[Gfx94],                      [AtomicUpdate], [WholeSystem],  [Sc1Bit]>;
def : OrderingRule<[Gfx12],                      AnyAtomic,      [SeveralUnits], [ScopeSe]>;
def : OrderingRule<[Gfx12],                      AnyAtomic,      [WholeAgent],   [ScopeDevice]>;
def : OrderingRule<[Gfx12],                      AnyAtomic,      [WholeSystem],  [ScopeSystem]>;

def : OrderingRule<[Gfx9, Gfx90a], [VolatileLoad],  AnyReach, [GlcBit]>;
def : OrderingRule<[Gfx10, Gfx11], [VolatileLoad],  AnyReach, [GlcBit, DlcBit]>;
def : OrderingRule<[Gfx11],        [VolatileStore], AnyReach, [DlcBit]>;
def : OrderingRule<[Gfx94],        AnyVolatile,     AnyReach, [Sc0Bit, Sc1Bit]>;
def : OrderingRule<[Gfx12],        AnyVolatile,     AnyReach, [ScopeSystem]>;

def : OrderingRule<[Gfx9, Gfx90a], Nontemporal,        AnyReach, [GlcBit, SlcBit]>;
def : OrderingRule<[Gfx94],        Nontemporal,        AnyReach, [CacheBit<"nt">]>;
def : OrderingRule<[Gfx10, Gfx11], Nontemporal,        AnyReach, [SlcBit]>;
def : OrderingRule<[Gfx10, Gfx11], [NontemporalStore], AnyReach, [GlcBit]>;
def : OrderingRule<[Gfx11],        Nontemporal,        AnyReach, [DlcBit]>;
def : OrderingRule<[Gfx12],        Nontemporal,        AnyReach, [CacheBit<"th", 1>]>;

def NeedsLoadsDone : Group<Named<["BUFFER_WBINVL1*", "BUFFER_GL*_INV"]>,
    "Invalidates a cache that loads in flight could fill again, and so must wait for them.">;
def WritesBack : Group<Named<["BUFFER_WBL2"]>, "Writes a cache back, which only a wait for vmcnt to be zero proves done.">;

// Operations on memory. The instruction's `Memory` gives the address space, the alignment and the ordering.
//
// A pointer is an integer of its address space's width.

#ifndef GCN_TD
include "generic/library.td"
#endif

class OnMemory<dag results, dag sources, string doc, list<Flag> flags>
    : Operation<results, sources, doc, !listconcat([Generic], flags)>;

def load  : OnMemory<(outs T:$d), (ins Int2:$pointer), "Reads memory.", [MayLoad]>;
def store : OnMemory<(outs), (ins Int2:$pointer, T:$data), "Writes memory.", [MayStore]>;
def fence : OnMemory<(outs), (ins), "Orders the accesses around it.", [MayLoad, MayStore, SideEffects]>;

def ptradd : OnMemory<(outs Int:$d), (ins Int:$pointer, Int2:$bytes), "Moves a pointer by a signed offset.", []>;
def addrspacecast : OnMemory<(outs Int2:$d), (ins Int:$pointer, i32:$from, i32:$to, variadic),
                             "The same address in another space. The spaces are constants. An aperture that has been "
                             "loaded from memory follows them.", []>;
def alloca : OnMemory<(outs Int:$d), (ins Int2:$bytes),
                             "Private memory that lasts until the function returns.", [SideEffects]>;

def lifetime_start : OnMemory<(outs), (ins Int:$pointer), "Forgets what an alloca holds.", [Expanded, SideEffects]>;
def lifetime_end   : OnMemory<(outs), (ins Int:$pointer), "Says that an alloca is unused until it starts again.", [Expanded, SideEffects]>;

// Runs of bytes. The spaces are constants, and the alignment holds for both pointers.
class OnBytes<dag data, string doc, list<Flag> flags>
    : OnMemory<(outs), !con((ins Int:$to), data, (ins T2:$bytes, i32:$to_space, i32:$from_space)), doc, flags>;

def memcpy  : OnBytes<(ins Int2:$from), "Copies bytes to the same place or to one apart.", [Expanded, MayLoad, MayStore]>;
def memmove : OnBytes<(ins Int2:$from), "Copies bytes to a place that may overlap them.", [Expanded, MayLoad, MayStore]>;
def memset  : OnBytes<(ins i8:$byte), "Fills memory with a byte. Both spaces are the same.", [Expanded, MayStore]>;

def stacksave    : OnMemory<(outs Int:$d), (ins), "Where the next alloca would go.", [SideEffects]>;
def stackrestore : OnMemory<(outs), (ins Int:$saved), "Frees the allocas since a `stacksave`.", [SideEffects]>;

// `effect` is the name of the `MemoryOperation` that does it, if one does.
class Effect<string effect> {
  string Effect = effect;
}

class ReadModifyWrite<string effect, string doc, dag more = (ins)>
    : OnMemory<(outs T:$old), !con((ins Int2:$pointer, T:$data), more), doc # " Gives what was there.",
               [MayLoad, MayStore, Atomic, Divergent]>, Effect<effect>;
class Updates<string effect, Operation step>
    : ReadModifyWrite<effect, "Combines memory with the data by `" # !cast<string>(step) # "`.">, Repeats<step>;

def atomic_xchg      : ReadModifyWrite<"Swap", "Replaces memory.">;
def atomic_cmpxchg   : ReadModifyWrite<"CompareSwap", "Replaces memory if it is as expected.", (ins T:$expected)>;
def atomic_nand      : ReadModifyWrite<"", "Leaves the bits that are not set in both.">;
def atomic_uinc_wrap : ReadModifyWrite<"Inc", "Adds one, or wraps to zero from the data on.">;
def atomic_udec_wrap : ReadModifyWrite<"Dec", "Takes one away, or wraps to the data.">;
def atomic_usub_cond : ReadModifyWrite<"CondSub", "Subtracts the data if it fits.">;
def atomic_usub_sat  : Updates<"SubClamp", usubsat>;
def atomic_add       : Updates<"Add", add>;
def atomic_sub       : Updates<"Sub", sub>;
def atomic_and       : Updates<"And", and>;
def atomic_or        : Updates<"Or", or>;
def atomic_xor       : Updates<"Xor", xor>;
def atomic_smin      : Updates<"SMin", smin>;
def atomic_smax      : Updates<"SMax", smax>;
def atomic_umin      : Updates<"UMin", umin>;
def atomic_umax      : Updates<"UMax", umax>;
def atomic_fadd      : Updates<"FAdd", fadd>;
def atomic_fsub      : Updates<"", fsub>;
def atomic_fmin      : Updates<"FMin", fminnum>;
def atomic_fmax      : Updates<"FMax", fmaxnum>;
def atomic_fminimum  : Updates<"", fminimum>;
def atomic_fmaximum  : Updates<"", fmaximum>;

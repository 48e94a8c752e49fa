// Operations on memory. The instruction's `Memory` gives the address space, the alignment and the ordering.
//
// A pointer is an integer of its address space's width.

class OnMemory<dag results, dag sources, string doc, list<Flag> flags>
    : Operation<results, sources, doc, !listconcat([Generic], flags)>;

def load  : OnMemory<(outs T:$d), (ins Int2:$pointer), "Reads memory.", [MayLoad]>;
def store : OnMemory<(outs), (ins Int2:$pointer, T:$data), "Writes memory.", [MayStore]>;
def fence : OnMemory<(outs), (ins), "Orders the accesses around it.", [MayLoad, MayStore, SideEffects]>;

def ptradd : OnMemory<(outs Int:$d), (ins Int:$pointer, Int2:$bytes), "Moves a pointer by a signed offset.", []>;
def addrspacecast : OnMemory<(outs Int2:$d), (ins Int:$pointer, i32:$from, i32:$to),
                                    "The same address in another space. The spaces are constants.", []>;
def alloca : OnMemory<(outs Int:$d), (ins Int2:$bytes),
                             "Private memory that lasts until the function returns.", [SideEffects]>;

// Runs of bytes. The spaces are constants, and the alignment holds for both pointers.
class OnBytes<dag data, string doc, list<Flag> flags>
    : OnMemory<(outs), !con((ins Int:$to), data, (ins T2:$bytes, i32:$to_space, i32:$from_space)), doc, flags>;

def memcpy  : OnBytes<(ins Int2:$from), "Copies bytes to the same place or to one apart.", [MayLoad, MayStore]>;
def memmove : OnBytes<(ins Int2:$from), "Copies bytes to a place that may overlap them.", [MayLoad, MayStore]>;
def memset  : OnBytes<(ins i8:$byte), "Fills memory with a byte. Both spaces are the same.", [MayStore]>;

class ReadModifyWrite<string doc>
    : OnMemory<(outs T:$old), (ins Int2:$pointer, T:$data), doc, [MayLoad, MayStore, Divergent]>;

def atomic_xchg : ReadModifyWrite<"Replaces memory, and gives what was there.">;
foreach name = ["add", "sub", "and", "nand", "or", "xor", "smin", "smax", "umin", "umax", "uinc_wrap", "udec_wrap",
                "usub_cond", "usub_sat", "fadd", "fsub", "fmin", "fmax", "fminimum", "fmaximum"] in
  def atomic_#name : ReadModifyWrite<"Combines memory with the data by `" # name # "`, and gives what was there.">;

def atomic_cmpxchg : OnMemory<(outs T:$old), (ins Int2:$pointer, T:$data, T:$expected),
                                     "Replaces memory if it is as expected, and gives what was there.",
                                     [MayLoad, MayStore, Divergent]>;

// Pseudo-instructions, which outlive selection. Later passes turn them into machine instructions or into nothing.

#ifndef GCN_TD
include "abi.td"
#endif

class PseudoInstruction<dag results, dag sources, string doc, list<Flag> flags = []>
    : Operation<results, sources, doc, !listconcat([Pseudo], flags)>;

def PHI     : PseudoInstruction<(outs T:$d), (ins variadic), "The source that belongs to the edge just taken.">;
def COPY    : PseudoInstruction<(outs T:$d), (ins T:$a), "The same value, perhaps in another bank.">;
def COLLECT : PseudoInstruction<(outs T:$d), (ins variadic), "A tuple of 32-bit words, the lowest first.">;
def SPLIT   : PseudoInstruction<(outs variadic), (ins T:$tuple), "The 32-bit words of a tuple, the lowest first.">;
def LIVE_IN : PseudoInstruction<(outs variadic), (ins), "What fixed registers hold on entry. It comes first.",
                                [SideEffects]>;

def PARALLEL_COPY : PseudoInstruction<(outs variadic), (ins variadic),
                                      "Reads every source, then writes each to the result of its index.">;
def FENCE         : PseudoInstruction<(outs), (ins), "The waits and cache operations that its ordering needs.",
                                      [MayLoad, MayStore, SideEffects]>;
def MARK_COPIES   : PseudoInstruction<(outs), (ins), "Marks the loads to the LDS so far.", [MayLoad, MayStore, SideEffects]>;
def AWAIT_MARKS   : PseudoInstruction<(outs), (ins i32:$pending), "Waits for the loads before all but the last marks.",
                                      [MayLoad, MayStore, SideEffects]>;
def DRAIN         : PseudoInstruction<(outs), (ins i32:$counters),
                                      "Waits for some counters to be zero, unless they are already.", [SideEffects]>;

def JUMP         : PseudoInstruction<(outs), (ins), "Takes the only successor.", [Terminator]>;
def BRANCH_LANES : PseudoInstruction<(outs), (ins i1:$mask),
                                     "A divergent branch: the lanes of the mask take the first successor.", [Terminator]>;
def BRANCH_SCC   : PseudoInstruction<(outs), (ins i1:$scc), "Takes the first successor if SCC is set.", [Terminator]>;
def BRANCH_EXEC  : PseudoInstruction<(outs), (ins), "Takes the first successor if any lane is active.", [Terminator]>;

def SCHED_BARRIER  : PseudoInstruction<(outs), (ins), "Keeps instructions from moving across it.",
                                       [MayLoad, MayStore, SideEffects]>;
// Its sources are immediates: the kinds, the size, and whether it is repeated in turn with others like it.
def SCHED_GROUP    : PseudoInstruction<(outs), (ins variadic), "Asks for some instructions to come after the last group's.",
                                       [SideEffects]>;
def SYMBOL_ADDRESS : PseudoInstruction<(outs i64:$d, i1:$scc), (ins variadic),
                                       "The address of a symbol plus a constant, or of its entry in the GOT.">;

// These have operands in fixed registers. A call's first result is the return address, and its first source the callee.
// It overwrites every register that the convention does not preserve.
def CALL         : PseudoInstruction<(outs variadic), (ins variadic), "Calls a function.",
                                     [MayLoad, MayStore, SideEffects, Convergent, Divergent]>;
def RETURN       : PseudoInstruction<(outs), (ins variadic), "Goes to the address in its first source.", [Terminator]>;
def GET_REGISTER : PseudoInstruction<(outs variadic), (ins variadic), "Reads a reserved register.", [SideEffects]>;
def SET_REGISTER : PseudoInstruction<(outs variadic), (ins variadic), "Writes a reserved register.", [SideEffects]>;

def SET_INACTIVE : PseudoInstruction<(outs T:$d), (ins T:$a, T:$inactive),
                                     "Copies `a` over the active lanes of `inactive`, which is tied to the result.">;
def STRICT_WWM   : PseudoInstruction<(outs T:$d), (ins T:$a), "Copies what was computed with all lanes active.">;
def STRICT_WQM   : PseudoInstruction<(outs T:$d), (ins T:$a), "Copies what was computed with whole quads active.">;

// The index is in M0, which they may overwrite.
def READ_INDEXED  : PseudoInstruction<(outs i32:$d), (ins T:$tuple, i32:$index), "One word of a tuple.">;
def WRITE_INDEXED : PseudoInstruction<(outs T:$d), (ins i32:$word, T:$tuple, i32:$index),
                                      "Replaces one word of a tuple, which is tied to the result.">;

// The last source is the index of the statement. Each result has its bank from the start, which says if it is uniform.
def INLINE_ASM : PseudoInstruction<(outs variadic), (ins variadic), "A statement of inline assembly.",
                                   [MayLoad, MayStore, SideEffects, Convergent, Uniform]>;

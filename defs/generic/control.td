// Operations that shape a function: its inputs, its tuples and its control flow.
//
// A terminator's targets are the successors of its block, in order.

#ifndef GCN_TD
include "generic/pseudo.td"
#endif

def Whole : Flag<"It takes each vector as one value, and not element by element.">;

class Shaping<dag results, dag sources, string doc, list<Flag> flags = []>
    : Operation<results, sources, doc, !listconcat([Generic], flags)>;

def argument : Shaping<(outs T:$d), (ins i32:$index, i32:$offset),
                       "A parameter, or the part of an aggregate parameter at a byte offset. A callable function reads all of "
                       "them first, in order.", [SideEffects]>;
def call     : Shaping<(outs variadic), (ins i64:$callee, variadic), "Calls a function.",
                       [MayLoad, MayStore, SideEffects, Convergent, Divergent]>;
def in_register : Shaping<(outs T:$d), (ins T:$a), "As an argument of a call, the source in scalar registers.">;
def by_value    : Shaping<(outs Int:$d), (ins Int:$pointer, i64:$bytes),
                          "As an argument of a call, a copy of private memory, with the access's alignment.">;
def freeze   : Shaping<(outs T:$d), (ins T:$a), "The source, or some fixed value if it is poison.">;

def extract_bits    : Shaping<(outs T2:$d), (ins T:$a, i32:$first), "The bits from a constant position on.">;
def concat          : Shaping<(outs T2:$d), (ins variadic), "The bytes of all sources, from the lowest.">;
def extract_element : Shaping<(outs T2:$d), (ins T:$vector, Int2:$index), "One element of a vector.">;
def insert_element  : Shaping<(outs T:$d), (ins T:$vector, T2:$element, Int2:$index), "Replaces one element.">;
def extract_word    : Shaping<(outs i32:$d), (ins T:$tuple, i32:$index), "`extract_element`, once legalized.", [Whole]>;
def insert_word     : Shaping<(outs T:$d), (ins T:$tuple, i32:$word, i32:$index), "`insert_element`, once legalized.",
                              [Whole]>;
def shuffle         : Shaping<(outs T2:$d), (ins T:$a, T:$b, Int2:$indices),
                              "The elements of both vectors that a constant vector of indices picks.">;

def branch      : Shaping<(outs), (ins i1:$condition), "Takes the first successor if the condition holds.", [Terminator]>;
def switch      : Shaping<(outs), (ins Int:$selector, variadic),
                          "Takes successor N if the selector equals source N, and otherwise the first.", [Terminator]>;
def return      : Shaping<(outs), (ins variadic), "Returns its sources.", [Terminator]>;
def unreachable : Shaping<(outs), (ins), "Is never reached.", [Terminator]>;
def dead_end    : Shaping<(outs), (ins), "Is never reached, because the call or trap before it stops the whole wave.",
                          [Terminator]>;

// The operands of ALU instructions. `I32x3` has three i32 sources and an i32 result; `Fn<f32, [i32]>` converts.

#ifndef GCN_TD
include "formats/alu.td"
#endif

defvar SourceNames = ["a", "b", "c"];

// One result $d from the sources $a, $b and $c.
class Fn<Type result, list<Type> sources, list<Trait> traits = []>
    : Profile<(outs result:$d), !dag(ins, sources, !foreach(i, !range(sources), SourceNames[i])), traits>;

// The same, and SCC as a second result.
class FnScc<Type result, list<Type> sources> : Fn<result, sources> {
  let Results = (outs result:$d, Scc:$scc);
}

foreach type = [i16, i32, i64, f16, f32, f64, v2i16, v2f16, v2f32] in
  foreach count = [1, 2, 3] in
    def !toupper(!cast<string>(type)) # "x" # count : Fn<type, !listsplat(type, count)>;

def NoOperands : Profile<(outs), (ins)>;

// Adds to its result's register: `v_fmac_f32`.
class Accumulate<Type result, Type source = result>
    : Profile<(outs result:$d), (ins source:$a, source:$b, Tied<result>:$c)>;
// `v_fmamk_f32` and `v_fmaak_f32`.
class LiteralFactor<Type type> : Profile<(outs type:$d), (ins type:$a, Literal<type>:$k, type:$b)>;
class LiteralAddend<Type type> : Profile<(outs type:$d), (ins type:$a, type:$b, Literal<type>:$k)>;

class ScalarCompare<Type a, Type b = a> : Profile<(outs Scc:$scc), (ins a:$a, b:$b)>;
class VectorCompare<Type a, Type b = a> : Profile<(outs Mask:$d), (ins a:$a, b:$b)>;

def CarryOut   : Profile<(outs i32:$d, Mask:$sd), (ins i32:$a, i32:$b)>;
def CarryInOut : Profile<(outs i32:$d, Mask:$sd), (ins i32:$a, i32:$b, Mask:$c)>;

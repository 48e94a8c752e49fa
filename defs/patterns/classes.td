// The pattern language. docs/patterns.md explains it.
//
// A pattern replaces a dag of generic operations. `$x` is any value, a number or a quoted float is that constant, and
// `(...):$name` names a node. Of the patterns that match, the one with the highest priority wins, then the one that
// asks for most. The build refuses a pattern that can never win, and two that can tie.

#ifndef GCN_TD
include "relations.td"
#endif

def all;

class Pattern<dag source, dag result> {
  dag Source = source;
  dag Result = result;
  // Conditions: queries, and pure operations that give an i1. A variable in a pure operation must be a constant.
  dag When = (all);
  list<Feature> Needs = [];
  int Priority = 0;
  // Whether the new operations get the flags of the old one, such as `afn`. In a `Canonical` pattern they get those
  // that all matched operations have.
  bit KeepsFlags = 0;

  // What the semantic check allows. A floating-point result may be wrong by this many units in the last place, or by
  // this distance, and by anything where the values of the source's variables are outside the domain.
  int Ulps = 0;
  string AbsoluteError = "0";
  dag Domain = (all);
}

// Simplifies scalars in the optimizer, which have the types of the source program. Only the amount of a shift is always
// an i32. The result is simplified in its turn.
class Canonical<dag source, dag result, dag when = (all)> : Pattern<source, result> { let When = when; }

// Improves legalized code. The result is rewritten in its turn, so it must be simpler.
class Combine<dag source, dag result, dag when = (all)> : Pattern<source, result> { let When = when; }

// Both of these, where legalized code has the type that it works in.
multiclass Identity<Type type, dag source, dag result, dag when = (all), int priority = 0> {
  let Priority = priority in {
    def : Canonical<source, result, when>;
    if !or(!eq(type, i1), !eq(type, i32), !eq(type, i64)) then def : Combine<source, result, when>;
  }
}

// Spells out an operation in others, on the processors where no `VectorPat` can select it.
class Expand<dag source, dag result, dag when = (all)> : Pattern<source, result> { let When = when; }

// Select instructions for a result in an SGPR (or for none), and for one in a VGPR or a lane mask. They apply on the
// processors that have those instructions. An inner node matches only if this is its one use. Generic operations in
// the result compute on constants.
//
// An instruction whose semantics are a dag needs no pattern of its own: that dag is one.
class ScalarPat<dag source, dag result, dag when = (all)> : Pattern<source, result> { let When = when; }
class VectorPat<dag source, dag result, dag when = (all)> : Pattern<source, result> { let When = when; }

// Declares a function or an intrinsic, so that a source can have `(NAME X, ...)` for a call of it. That is short for
// `(call "name", X, ...)` with these types.
class Callee<string name, dag results, dag sources> {
  string Name = name;
  dag Results = results;
  dag Sources = sources;
}

// Operators that emit no code.
def raw;     // (raw X): the same register, read as another type.
def pair;    // (pair LOW, HIGH): an i64 of two words. It also matches.
def lo;      // (lo X), (hi X): one word of a 64-bit value.
def hi;
def second;  // (second X): the second result of the instruction X.
def seq;     // (seq X, ..., LAST): builds each in turn, for the sake of its name, and gives the last.
def nsw;     // (nsw X), (nuw X): in a result, the operation X with that flag.
def nuw;
def is_constant;  // (is_constant X): a condition.
def exec;    // (exec): the active lanes, as a source of an instruction.

// Among an instruction's sources, `(M0)` and the like are those registers. These two give a source a modifier if a
// constant is set: `(neg_if CONDITION, X)`.
def neg_if;
def high_if;

// After an instruction's sources, `(Clamp 1)` sets the modifier of that name. `(OpSel BITS)` comes alone, and chooses
// the upper halves of the sources and, with bit 3, of the result.
foreach name = ["Clamp", "Offset", "DppCtrl", "RowMask", "BankMask", "BoundCtrl", "Cbsz", "Abid", "Blgp", "Dpp8", "Fi",
                "ByteSel", "Src0Sel", "IndexKey", "Bitop3", "Gds", "ScaleSel", "High"] in
  def name : ModifierOperator;

// A question that a guard asks of the pass. Each becomes a method of `Queries`.
class Query<dag results, dag sources, string doc> {
  dag Results = results;
  dag Sources = sources;
  string Doc = doc;
}

class RootQuery<string doc> : Query<(outs i1:$d), (ins), doc>;

def known_zeros    : Query<(outs Int:$d), (ins Int:$a), "The bits of an integer that are known to be clear.">;
def has_nsw        : Query<(outs i1:$d), (ins Int:$a), "Whether the definition of a value has `nsw`.">;
def has_nuw        : Query<(outs i1:$d), (ins Int:$a), "Whether it has `nuw`.">;
def is_nsw         : RootQuery<"Whether the root has `nsw`.">;
def ignores_nan    : RootQuery<"Whether the root has `nnan`.">;
def ignores_zero_sign : RootQuery<"Whether the root has `nsz`.">;
def allows_reciprocal : RootQuery<"Whether the root has `arcp`.">;
def contracts_with : Query<(outs i1:$d), (ins T:$a), "Whether the root may be fused with the definition of a value.">;
def is_approximate : RootQuery<"Whether the root has `afn`.">;
def allows_1_ulp   : RootQuery<"Whether the root may be wrong by one unit in the last place.">;
def allows_3_ulp   : RootQuery<"Whether the root may be wrong by two and a half units in the last place.">;
def is_disjoint    : RootQuery<"Whether the root has `disjoint`.">;
def flushes_f32    : RootQuery<"Whether the function flushes single-precision denormals.">;
def may_flush_f32  : RootQuery<"Whether it may: in sources or in results alone, or when its caller does.">;

// Operations that are not instructions of any processor. They share one `Opcode` space with the instructions.

#ifndef GCN_TD
include "descriptor.td"
#endif

// Stands in a signature for a type that each use decides. `kind` is "Any", "Int" or "Float"; vectors match by element.
class TypeVariable<string kind> {
  string Kind = kind;
}

// The first three are the type that an operation works in.
def T     : TypeVariable<"Any">;
def Int   : TypeVariable<"Int">;
def Float : TypeVariable<"Float">;
// A second type, such as the result of a conversion or the amount of a shift.
def T2     : TypeVariable<"Any">;
def Int2   : TypeVariable<"Int">;
def Float2 : TypeVariable<"Float">;

def Expanded   : Flag<"The pass `expand` spells it out.">;
def NeverLegal : Flag<"Legalization leaves none: it only renames bits, or masks and shifts them.">;

def outs;
def ins;
// Last in `outs` or `ins`: any number of further operands, of any type.
def variadic;

// A record `add` becomes `Opcode::G_ADD`; one in capitals, such as `COPY`, keeps its name.
class Operation<dag results, dag sources, string doc, list<Flag> flags> {
  dag Results = results;
  dag Sources = sources;
  string Doc = doc;
  list<Flag> Flags = flags;
}

// A function of its sources alone, which `gcn_isa::eval` computes. Semantics are dags of these.
class Pure<dag results, dag sources, string doc, list<Flag> flags = []>
    : Operation<results, sources, doc, !listconcat([Generic], flags)>;

// What an instruction's line is made of: its operands, its number in each generation, and its traits.

#ifndef GCN_TD
include "formats/form.td"
#endif

// Stands for the number of an instruction that a generation does not have.
defvar _ = -1;

// The opcode field of an instruction in each generation. CDNA follows gfx9, gfx10.1 gfx10, and gfx1250 gfx12, unless it
// is given. Arguments may go by name, as in `Op<gfx12 = 0x30>`. `others` is for the generations that have no argument:
// `Op<others = [For<Gfx13, 0x31>]>`. gfx8 and gfx7 need a number only where their `Borrowing` gives none, or another.
class Op<int gfx9 = _, int gfx10 = _, int gfx11 = _, int gfx12 = _, int gfx90a = gfx9, int gfx94 = gfx90a,
         list<For> others = [], int gfx908 = gfx9, int gfx101 = gfx10, int gfx125 = gfx12,
         int gfx8 = _, int gfx7 = _> {
  list<For> Numbers = [For<Gfx9, gfx9>, For<Gfx90a, gfx90a>, For<Gfx94, gfx94>, For<Gfx10, gfx10>, For<Gfx11, gfx11>,
                       For<Gfx12, gfx12>, For<Gfx908, gfx908>, For<Gfx101, gfx101>]
                      # !if(!eq(gfx125, gfx12), []<For>, [For<Gfx125, gfx125>])
                      # !filter(number, [For<Gfx8, gfx8>, For<Gfx7, gfx7>], !ge(number.Value, 0)) # others;
}

// A generation has its lender's number for each instruction that is defined before this record and meets the condition,
// and inherits no other. In the condition, a generation holds if it has the instruction.
class Borrowing<Generation borrower, Generation lender, Trait condition> {
  Generation Borrower = borrower;
  Generation Lender = lender;
  Trait Condition = condition;
}

class OpAll<int number>   : Op<number, number, number, number>;
class OpGfx9<int number>  : Op<number, _, _, _>;                  // gfx9 and CDNA
class OpCdna<int number>  : Op<_, _, _, _, number>;               // gfx90a, gfx942 and gfx950
class OpAgprs<int number> : Op<gfx908 = number, gfx90a = number>; // those and gfx908
class OpGfx94<int number> : Op<_, _, _, _, _, number>;            // gfx942 and gfx950
class OpGfx7<int number>  : Op<gfx7 = number>;
class OpGfx12<int number> : Op<_, _, _, number>;
class OpRdna4<int number> : Op<gfx12 = number, gfx125 = _>;       // gfx12 without gfx1250
class OpCdna5<int number> : Op<gfx125 = number>;                  // gfx1250 and gfx1251

// Another instruction's numbers, each with something added.
class Plus<Op op, int step> : OpAll<0> {
  let Numbers = Added<op.Numbers, step>.All;
}

// An operand that is more than a type. A bare type in a profile takes whatever the instruction's unit usually does.
class Operand<Type type, list<OperandKind> accepts = []> {
  Type Ty = type;
  Type Wave64Ty = type;
  // Empty for what a bare type accepts.
  list<OperandKind> Accepts = accepts;
  // The register that the instruction always uses here. The syntax does not show such an operand.
  NamedRegister Fixed = ?;
  // The source is in the register of the first result. The syntax does not show it either.
  bit IsTied = 0;
  // The result that is written to this source's register, or -1. Here it is the result that the syntax does not show.
  int SharesResult = -1;
  bit IsEarlyClobber = 0;
  bit IsMask = 0;
  // Whether assembly text names half of a VGPR here, on the processors where it can.
  bit IsHalf = !eq(type.Bits, 16);
  // Whether a vector source can be negated and made absolute.
  bit HasSign = !ne(type.Kind, "Int");
  // The named registers that it cannot be.
  list<NamedRegister> Refuses = [];
  // How an immediate is written.
  Notation Written = Integer;
}

class Sgpr<Type type>        : Operand<type, [SGPR]>;
class Vgpr<Type type>        : Operand<type, [VGPR]>;
class Agpr<Type type>        : Operand<type, [AGPR]>;
class AnyVgpr<Type type>     : Operand<type, [VGPR, AGPR]>;
class Scalar<Type type>      : Operand<type, [SGPR, INLINE, LITERAL]>;
class NoLiteral<Type type>   : Operand<type, [SGPR, INLINE]>;
// A constant that is always in the word after the instruction. Its name is $k.
class Literal<Type type>     : Operand<type, [LITERAL]>;
class Tied<Type type>        : Operand<type> { let IsTied = 1; }
class Shared<Type type, int result = 0, list<OperandKind> accepts = []> : Operand<type, accepts> {
  let SharesResult = result;
}
class EarlyClobber<Type type> : Operand<type> { let IsEarlyClobber = 1; }
// An integer source that takes the float modifiers, and a float source that does not.
class WithSign<Type type>    : Operand<type> { let HasSign = 1; }
class WithoutSign<Type type> : Operand<type> { let HasSign = 0; }
// A source of which only the lowest bits count.
class LowHalfOf<Type type>   : Operand<type> { let IsHalf = 1; }
class Implicit<Type type, NamedRegister register> : Operand<type, [SGPR]> { let Fixed = register; }
class Immediate<Type type, Notation notation> : Operand<type, [IMMEDIATE]> { let Written = notation; }
// A matrix of WMMA, which is spread over the lanes of a wave.
class PerWave<Type wave32, Type wave64, list<OperandKind> accepts = [VGPR]> : Operand<wave32, accepts> {
  let Wave64Ty = wave64;
}

def Scc : Implicit<i1, SCC>;
def InM0 : Implicit<i32, M0>;
let IsMask = 1 in {
  // One bit for each lane, in one SGPR or a pair.
  def Mask    : Sgpr<i1>;
  def VccMask : Implicit<i1, VCC>;
}
def Imm16 : Immediate<i16, Hex>;
def UnsignedImm16 : Immediate<i16, UnsignedHex>;
def CompactLiteral : Literal<i32> { let Written = Compact; }

// The results and sources of an instruction. The names tell the forms which field each goes in.
class Profile<dag results, dag sources, list<Trait> traits = []> {
  dag Results = results;
  dag Sources = sources;
  list<Trait> Traits = traits;
}

// The mnemonic in some generations, where it is not the record's name in lower case.
class Name<string text, list<Generation> generations = AllGenerations> : Trait {
  string Text = text;
  list<Generation> Generations = generations;
  // Where the assembler takes this spelling besides the one that it prints.
  list<Generation> AliasIn = [];
  // Where it takes the record's own name, although it prints this one.
  list<Generation> OwnNameIn = [];
}

class Alias<string text, list<Generation> generations = AllGenerations> : Name<text, []> { let AliasIn = generations; }
class Gfx9Name<string text>  : Name<text, AllGfx9>;
class Gfx8Name<string text>  : Name<text, [Gfx8]>;
class Gfx7Name<string text>  : Name<text, [Gfx7]> { let OwnNameIn = [Gfx7]; }
// The name before gfx11, which later generations still accept.
class OldName<string text>   : Name<text, UpToGfx10> { let AliasIn = FromGfx11; }
class Gfx12Name<string text> : Name<text, [Gfx12]> { let OwnNameIn = [Gfx12]; }
class Cdna5Name<string text> : Name<text, [Gfx125]> { let OwnNameIn = [Gfx125]; }

// Properties that the instruction has only in some generations.
class In<list<Generation> generations, list<Property> properties> : Trait {
  list<Generation> Generations = generations;
  list<Property> Properties = properties;
  list<Generation> NotIn = [];
}
// Those that it has in some generations, but not in one of their successors.
class InBut<list<Generation> generations, Generation successor, list<Property> properties> : In<generations, properties> {
  let NotIn = [successor];
}

// The instruction that gives the same result with the first two sources exchanged. One of the two says so.
class Swapped<string other> : Trait {
  string Other = other;
}

// How long a matrix instruction keeps its unit busy. The last one whose features the processor has counts.
class Passes<int count, list<Feature> features = []> : Trait {
  int Count = count;
  list<Feature> Features = features;
}

// A kind of instruction: its forms, and what its members have in common.
class Family<Part encoding, list<Trait> traits, list<OperandKind> result, list<OperandKind> source> {
  Part Encoding = encoding;
  list<Trait> Traits = traits;
  // What a bare type accepts, as a result and as a source.
  list<OperandKind> Result = result;
  list<OperandKind> Source = source;
}

// The instruction can be half of a pair. There it has another number.
class Paired<Part encoding, Op op> : Trait {
  Part Encoding = encoding;
  Op Numbering = op;
}

// The semantics of an instruction whose effect `defs/` does not describe.
def opaque;

class Instruction<Family family, Profile profile, Op op, dag semantics, list<Trait> traits> {
  Family Kind = family;
  Profile Operands = profile;
  Op Numbering = op;
  dag Semantics = semantics;
  list<Trait> Traits = traits;
}

// An instruction that the emulator knows by its traits, or by its opcode.
class Described<Family family, Profile profile, Op op, list<Trait> traits>
    : Instruction<family, profile, op, (opaque), traits>;

// The language of an instruction's semantics.
//
// Semantics are a dag of pure operations over the names of the instruction's sources: `(fadd $a, $b)`. An integer is
// raw bits, a string such as "1.0" is a floating-point number, and `(i64 X)` states a type. The dag describes one lane,
// after the source modifiers and before the output modifiers. It is also the instruction's plain selection pattern, so
// write it in its simplest form, with constants last.

#ifndef GCN_TD
include "shaders.td"
#endif

// `(results X, Y)` has one dag for each result. A later one may use the name of an earlier result.
def results;

// What the first result is with `clamp` set, where that is not a floating-point number's limit to [0, 1].
class Saturates<dag value> : Trait {
  dag Value = value;
}

// What a scalar instruction writes to EXEC. It has the type of the first result.
class NewExec<dag value> : Trait {
  dag Value = value;
}

// A value that is not an operand. A dag uses it by the record's name in snake case: `$lane_id`.
class Control<Type type, string doc> {
  Type Ty = type;
  string Doc = doc;
}

def LaneId     : Control<i32, "The number of the lane.">;
def Exec32     : Control<i32, "The lower half of EXEC.">;
def Exec64     : Control<i64, "All of EXEC.">;
def ASigned    : Control<i1, "Whether `$a` has `neg_lo`, which marks its elements as signed.">;
def BSigned    : Control<i1, "Whether `$b` has `neg_lo`, which marks its elements as signed.">;
def TruthTable : Control<i32, "The `bitop3` modifier.">;

// What no dag can say, because it moves data between lanes or has wide operands. `(routine ARGS)` names the emulator's
// function for a whole family. A parameter is a number (`i32`), a boolean (`i1`) or an element format (`Element`).
class Routine<dag parameters, string doc> {
  dag Parameters = parameters;
  string Doc = doc;
}

def Element;

// How a routine reads the elements of an operand.
class ElementFormat<string doc> {
  string Doc = doc;
}

def AsF64  : ElementFormat<"IEEE binary64.">;
def AsF32  : ElementFormat<"IEEE binary32.">;
def AsXf32 : ElementFormat<"IEEE binary32, of whose fraction only 10 bits count.">;
def AsF16  : ElementFormat<"IEEE binary16.">;
def AsBf16 : ElementFormat<"The upper half of a binary32.">;
def AsFp8  : ElementFormat<"4 bits of exponent and 3 of fraction.">;
def AsBf8  : ElementFormat<"5 bits of exponent and 2 of fraction.">;
def AsFp6  : ElementFormat<"2 bits of exponent and 3 of fraction.">;
def AsBf6  : ElementFormat<"3 bits of exponent and 2 of fraction.">;
def AsFp4  : ElementFormat<"2 bits of exponent and 1 of fraction.">;
def AsI32  : ElementFormat<"A signed 32-bit integer.">;
def AsI8   : ElementFormat<"A signed byte.">;
def AsIu8  : ElementFormat<"A byte, which is signed if the operand has `neg_lo`.">;
def AsIu4  : ElementFormat<"A nibble, which is signed if the operand has `neg_lo`.">;
def AsF8F6F4 : ElementFormat<"One of the formats of 8, 6 and 4 bits, which `cbsz` or `blgp` chooses.">;

// Exceptions to how operands are read and written.
def NotSelected : Trait;  // Its dag is too loose a description to be its selection pattern.

def KeepsOtherHalf : Flag<"Its 16-bit result leaves the rest of the VGPR alone, even with `ZeroesHighHalf`.">;
def ReadsDenormals : Flag<"It sees denormal sources, whatever the mode.">;
def SignedLiteral  : Flag<"It widens a literal to a 64-bit integer with its sign.">;
def RepeatsInline  : Flag<"From gfx11, it has an inline constant in both halves of a pair.">;

// The sum and difference of $a, $b and a carry $c, with the carry out.
defvar AddWithCarry  = (results (add (add $a, $b), (zext $c)), (select $c, (ule $d, $a), (ult $d, $a)));
defvar SubWithBorrow = (results (sub (sub $a, $b), (zext $c)), (select $c, (ule $a, $b), (ult $a, $b)));

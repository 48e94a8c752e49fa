// Operations on integers and on bits of any type, with LLVM's meaning. On vectors they work by element.

#ifndef GCN_TD
include "generic/classes.td"
#endif

class IntUnary<string doc> : Pure<(outs Int:$d), (ins Int:$a), doc>;
class IntBinary<string doc, list<Flag> flags = []> : Pure<(outs Int:$d), (ins Int:$a, Int:$b), doc, flags>;
class IntShift<string doc> : Pure<(outs Int:$d), (ins Int:$a, Int2:$amount), doc # " Poison from the width on.">;
class IntFunnel<string doc> : Pure<(outs Int:$d), (ins Int:$high, Int:$low, Int:$amount), doc>;
class IntCompare<string doc, list<Flag> flags = []> : Pure<(outs i1:$d), (ins Int:$a, Int:$b), doc, flags>;

// `size` compares the result with the sources: "Wider", "Narrower", "Same", "Double" or "Half". The first two
// compare elements.
class Sized<string size> {
  string Size = size;
}

def add   : IntBinary<"The sum, wrapping.", [Commutative]>;
def sub   : IntBinary<"The difference, wrapping.">;
def mul   : IntBinary<"The lower half of the product.", [Commutative]>;
def umulh : IntBinary<"The upper half of the unsigned product.", [Commutative]>;
def smulh : IntBinary<"The upper half of the signed product.", [Commutative]>;
def udiv  : IntBinary<"The unsigned quotient. Poison if the divisor is zero.">;
def sdiv  : IntBinary<"The signed quotient, rounded towards zero. Poison if the divisor is zero or on overflow.">;
def urem  : IntBinary<"The remainder of `udiv`.">;
def srem  : IntBinary<"The remainder of `sdiv`.">;

def uaddsat : IntBinary<"The unsigned sum, saturating.", [Commutative]>;
def saddsat : IntBinary<"The signed sum, saturating.", [Commutative]>;
def usubsat : IntBinary<"The unsigned difference, saturating.">;
def ssubsat : IntBinary<"The signed difference, saturating.">;

def smin : IntBinary<"The signed minimum.", [Commutative]>;
def smax : IntBinary<"The signed maximum.", [Commutative]>;
def umin : IntBinary<"The unsigned minimum.", [Commutative]>;
def umax : IntBinary<"The unsigned maximum.", [Commutative]>;
def iabs : IntUnary<"The magnitude. The most negative number stays as it is.">;

def and : IntBinary<"The bits set in both.", [Commutative]>;
def or  : IntBinary<"The bits set in either.", [Commutative]>;
def xor : IntBinary<"The bits set in just one.", [Commutative]>;

def shl  : IntShift<"Shifts left.">;
def lshr : IntShift<"Shifts right, bringing in zeros.">;
def ashr : IntShift<"Shifts right, bringing in the sign.">;
def fshl : IntFunnel<"The upper half of both words together, shifted left by the amount modulo the width.">;
def fshr : IntFunnel<"The lower half of both words together, shifted right by the amount modulo the width.">;

def ctpop      : IntUnary<"The number of set bits.">;
def ctlz       : IntUnary<"The number of leading zeros: the width for zero.">;
def cttz       : IntUnary<"The number of trailing zeros: the width for zero.">;
def bitreverse : IntUnary<"The bits in reverse order.">;
def bswap      : IntUnary<"The bytes in reverse order.">;

def eq  : IntCompare<"Equal.", [Commutative]>;
def ne  : IntCompare<"Not equal.", [Commutative]>;
def slt : IntCompare<"Less, signed.">;
def sle : IntCompare<"Less or equal, signed.">;
def sgt : IntCompare<"Greater, signed.">;
def sge : IntCompare<"Greater or equal, signed.">;
def ult : IntCompare<"Less, unsigned.">;
def ule : IntCompare<"Less or equal, unsigned.">;
def ugt : IntCompare<"Greater, unsigned.">;
def uge : IntCompare<"Greater or equal, unsigned.">;

def select : Pure<(outs T:$d), (ins i1:$condition, T:$then, T:$else), "One of two values.">;

class IntResize<string size, string doc> : Pure<(outs Int2:$d), (ins Int:$a), doc, [NeverLegal]>, Sized<size>;

def zext        : IntResize<"Wider", "Widens with zeros.">;
def sext        : IntResize<"Wider", "Widens with copies of the sign.">;
def trunc       : IntResize<"Narrower", "The lower bits.">;
def trunc_usat  : IntResize<"Narrower", "Narrows an unsigned number, saturating.">;
def trunc_ssat  : IntResize<"Narrower", "Narrows a signed number, saturating.">;
def trunc_susat : IntResize<"Narrower", "Narrows a signed number to an unsigned one, saturating.">;

// These work on whole values, not by element. Unless stated otherwise, a pair is a vector of two.
def bitcast   : Pure<(outs T2:$d), (ins T:$a), "The same bits as another type.", [NeverLegal]>, Sized<"Same">;
def pack      : Pure<(outs T2:$d), (ins T:$low, T:$high), "Two halves as one value.">, Sized<"Double">;
def low_half  : Pure<(outs T2:$d), (ins T:$a), "The lower half of the bits.", [NeverLegal]>, Sized<"Half">;
def high_half : Pure<(outs T2:$d), (ins T:$a), "The upper half of the bits.", [NeverLegal]>, Sized<"Half">;

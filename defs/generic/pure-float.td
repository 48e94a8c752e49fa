// Operations on floating-point numbers, with LLVM's meaning. On vectors they work by element.
//
// They round to nearest and keep denormals. An instruction applies the wave's modes around them.

#ifndef GCN_TD
include "generic/pure-integer.td"
#endif

def Rounds : Flag<"Its result depends on the rounding mode.">;

class FloatUnary<string doc> : Pure<(outs Float:$d), (ins Float:$a), doc>;
class FloatBinary<string doc, list<Flag> flags = []> : Pure<(outs Float:$d), (ins Float:$a, Float:$b), doc, flags>;
class FloatTernary<string doc, list<Flag> flags = []>
    : Pure<(outs Float:$d), (ins Float:$a, Float:$b, Float:$c), doc, flags>;
class FloatCompare<string doc, list<Flag> flags = []> : Pure<(outs i1:$d), (ins Float:$a, Float:$b), doc, flags>;

def fadd  : FloatBinary<"The sum.", [Commutative, Rounds]>;
def fsub  : FloatBinary<"The difference.", [Rounds]>;
def fmul  : FloatBinary<"The product.", [Commutative, Rounds]>;
def fdiv  : FloatBinary<"The quotient.">;
def frem  : FloatBinary<"The remainder of the quotient rounded towards zero.", [Expanded]>;
def fma   : FloatTernary<"`a * b + c`, rounded once.", [Commutative, Rounds]>;
def ldexp : Pure<(outs Float:$d), (ins Float:$a, i32:$exponent), "Multiplies by a power of two.", [Rounds]>;

def fneg          : FloatUnary<"Flips the sign bit.">;
def fabs          : FloatUnary<"Clears the sign bit.">;
def fcopysign     : FloatBinary<"The magnitude of `a` with the sign of `b`.">;
def fcanonicalize : FloatUnary<"Quiets a signalling NaN.">;

// In all four, -0 is less than +0.
def fminnum  : FloatBinary<"The minimum. A quiet NaN loses to a number; a signalling one wins.", [Commutative]>;
def fmaxnum  : FloatBinary<"The maximum. A quiet NaN loses to a number; a signalling one wins.", [Commutative]>;
def fminimum : FloatBinary<"The minimum, or NaN if either is one.", [Commutative]>;
def fmaximum : FloatBinary<"The maximum, or NaN if either is one.", [Commutative]>;

def ffloor : FloatUnary<"Rounds down to a whole number.">;
def fceil  : FloatUnary<"Rounds up to a whole number.">;
def ftrunc : FloatUnary<"Rounds towards zero to a whole number.">;
def frint  : FloatUnary<"Rounds to the nearest whole number, ties to even.">;
def fround : FloatUnary<"Rounds to the nearest whole number, ties away from zero.">;

def fsqrt : FloatUnary<"The square root, correctly rounded.">;
def fexp2 : FloatUnary<"Two to this power.">;
def flog2 : FloatUnary<"The logarithm to base two.">;

def foeq : FloatCompare<"Equal.", [Commutative]>;
def fone : FloatCompare<"Less or greater.", [Commutative]>;
def folt : FloatCompare<"Less.">;
def fole : FloatCompare<"Less or equal.">;
def fogt : FloatCompare<"Greater.">;
def foge : FloatCompare<"Greater or equal.">;
def ford : FloatCompare<"Ordered: neither is NaN.", [Commutative]>;
def funo : FloatCompare<"Unordered: either is NaN.", [Commutative]>;
def fueq : FloatCompare<"Unordered or equal.", [Commutative]>;
def fune : FloatCompare<"Unordered or not equal.", [Commutative]>;
def fult : FloatCompare<"Unordered or less.">;
def fule : FloatCompare<"Unordered, less or equal.">;
def fugt : FloatCompare<"Unordered or greater.">;
def fuge : FloatCompare<"Unordered, greater or equal.">;

def fclass : Pure<(outs i1:$d), (ins Float:$a, i32:$classes),
                  "Whether the number's class is in a set. From bit 0: signalling NaN, quiet NaN, -infinity, "
                  "-normal, -denormal, -0, +0, +denormal, +normal, +infinity.">;

class FloatToInt<string doc> : Pure<(outs Int2:$d), (ins Float:$a), doc>;

def fpext      : Pure<(outs Float2:$d), (ins Float:$a), "Widens.">, Sized<"Wider">;
def fptrunc    : Pure<(outs Float2:$d), (ins Float:$a), "Narrows.", [Rounds]>, Sized<"Narrower">;
def sitofp     : Pure<(outs Float2:$d), (ins Int:$a), "Converts a signed integer.", [Rounds]>;
def uitofp     : Pure<(outs Float2:$d), (ins Int:$a), "Converts an unsigned integer.", [Rounds]>;
def fptosi     : FloatToInt<"Rounds towards zero to a signed integer. Poison out of range.">;
def fptoui     : FloatToInt<"Rounds towards zero to an unsigned integer. Poison out of range.">;
def fptosi_sat : FloatToInt<"Rounds towards zero to a signed integer, saturating. NaN gives zero.">;
def fptoui_sat : FloatToInt<"Rounds towards zero to an unsigned integer, saturating. NaN gives zero.">;

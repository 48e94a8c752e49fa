// Operations of LLVM's that are neither instructions nor the semantics of one. Patterns spell out those with one result.

#ifndef GCN_TD
include "generic/control.td"
#endif

// An operation that applies `step` over and over, or to memory.
class Repeats<Operation step> {
  Operation Step = step;
}

class Library<dag results, dag sources, string doc, list<Flag> flags = []>
    : Operation<results, sources, doc, [Generic] # flags>;
class Elementary<string doc> : Library<(outs Float:$d), (ins Float:$a), doc>;

def fexp   : Elementary<"e to this power.">;
def fexp10 : Elementary<"Ten to this power.">;
def flog   : Elementary<"The natural logarithm.">;
def flog10 : Elementary<"The logarithm to base ten.">;
def fsin   : Elementary<"The sine, as precise as the hardware's.">;
def fcos   : Elementary<"The cosine, as precise as the hardware's.">;
def fpow   : Library<(outs Float:$d), (ins Float:$a, Float:$b), "A positive number to a power.">;

def powi   : Library<(outs Float:$d), (ins Float:$a, i32:$n), "A number to a whole power.", [Expanded]>;
def frexp  : Library<(outs Float:$fraction, Int2:$exponent), (ins Float:$a), "Splits off the exponent.", [Expanded]>;
def sincos : Library<(outs Float:$sine, Float:$cosine), (ins Float:$a), "Both `fsin` and `fcos`.", [Expanded]>;

foreach sign = ["u", "s"] in {
  foreach name = ["add", "sub", "mul"] in
    def sign#name#"o" : Library<(outs Int:$d, i1:$overflows), (ins Int:$a, Int:$b),
                                "`" # name # "`, and whether it wraps.", [Expanded]>;
  def sign#"cmp" : Library<(outs Int2:$d), (ins Int:$a, Int:$b), "-1, 0 or 1 for less, equal or greater.", [Expanded]>;
}

class Reduction<Operation step, dag start = (ins)>
    : Library<(outs T:$d), !con(start, (ins T2:$vector)), "Combines the elements in order.", [Expanded, Whole]>,
      Repeats<step>;

foreach step = [add, mul, and, or, xor, smin, smax, umin, umax, fminnum, fmaxnum, fminimum, fmaximum] in
  def reduce_#step : Reduction<step>;
foreach step = [fadd, fmul] in def reduce_#step : Reduction<step, (ins T:$start)>;

def is_shared  : Library<(outs i1:$d), (ins i64:$pointer), "Whether a flat address is in the LDS.", [Expanded]>;
def is_private : Library<(outs i1:$d), (ins i64:$pointer), "Whether a flat address is in scratch memory.", [Expanded]>;

class Composite<dag results, dag sources, string doc, list<Flag> flags = []>
    : Library<results, sources, doc, [Expanded] # flags>;

def lround     : Composite<(outs Int2:$d), (ins Float:$a), "`fround`, as an integer.">;
def lrint      : Composite<(outs Int2:$d), (ins Float:$a), "`frint`, as an integer.">;
def modf       : Composite<(outs Float:$fraction, Float:$whole), (ins Float:$a), "Splits off the whole part.">;
def minimumnum : Composite<(outs Float:$d), (ins Float:$a, Float:$b), "`fminnum`, for which any NaN is quiet.">;
def maximumnum : Composite<(outs Float:$d), (ins Float:$a, Float:$b), "`fmaxnum`, for which any NaN is quiet.">;
def ushl_sat   : Composite<(outs Int:$d), (ins Int:$a, Int:$b), "`shl`, or the largest number if it wraps.">;
def sshl_sat   : Composite<(outs Int:$d), (ins Int:$a, Int:$b), "`shl`, or the nearest signed number if it wraps.">;

foreach sign = ["u", "s"] in {
  def sign#"mul_fix"     : Composite<(outs Int:$d), (ins Int:$a, Int:$b, i32:$scale), "A product of fixed-point numbers.", [Whole]>;
  def sign#"mul_fix_sat" : Composite<(outs Int:$d), (ins Int:$a, Int:$b, i32:$scale), "The same, or the nearest if it wraps.", [Whole]>;
}

def to_half_bits   : Composite<(outs i16:$d), (ins Float:$a), "`fptrunc` to half precision, as an integer.", [Whole]>;
def from_half_bits : Composite<(outs Float:$d), (ins i16:$a), "`fpext` of an integer that is read as half precision.",
                               [Whole]>;

def is_literal : Composite<(outs i1:$d), (ins T:$a), "Whether the source is written as a number.", [Whole]>;
def objectsize : Composite<(outs Int2:$d), (ins Int:$pointer, i1:$least), "The bound on a size that is not known.",
                           [Whole]>;

def stepvector     : Composite<(outs Int:$d), (ins), "The numbers from zero.", [Whole]>;
def vector_reverse : Composite<(outs T:$d), (ins T:$a), "The elements from last to first.", [Whole]>;
def vector_extract : Composite<(outs T2:$d), (ins T:$a, i64:$first), "A run of elements.", [Whole]>;
def vector_insert  : Composite<(outs T:$d), (ins T:$a, T2:$part, i64:$first), "Replaces a run of elements.", [Whole]>;

// The pointer may be a vector.
def masked_load  : Composite<(outs T:$d), (ins Int2:$pointer, variadic),
                             "Loads the elements that a mask has. The last source has the others.", [Whole, MayLoad]>;
def masked_store : Composite<(outs), (ins T:$data, Int2:$pointer, variadic),
                             "Stores the elements that the last source has.", [Whole, MayStore]>;

// Operations of LLVM's that are neither instructions nor the semantics of one. Patterns spell out those with one result.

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

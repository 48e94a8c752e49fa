// Floating-point operations that have no instruction, or only an approximate one.

#ifndef GCN_TD
include "patterns/division.td"
#endif

foreach type = [f16, f32, f64, v2f16] in {
  def : Combine<(fneg (fneg type:$x)), (type $x)>;
  def : Combine<(fabs (fneg type:$x)), (fabs $x)>;
}
// The result of arithmetic is never a signalling NaN, which a maximum would not pass over.
foreach sum = [(fadd f32:$a, $b), (fmul f32:$a, $b), (fma f32:$a, $b, $c)] in
  def : Combine<(select (folt "0.0", sum:$x), $x, "0.0"), (fmaxnum $x, "0.0")>;

foreach type = [f64, v2f16] in
  def : Expand<(fsub type:$x, $y), (fadd $x, (fneg $y))> { let KeepsFlags = 1; }

def : Expand<(fcopysign f32:$x, $y), (raw (or (and (i32 (raw $x)), 0x7fffffff), (and (raw $y), 0x80000000)))>;
def : Expand<(fcopysign f64:$x, $y), (raw (pair (lo $x), (or (and (hi $x), 0x7fffffff), (and (hi $y), 0x80000000))))>;
foreach type = [f16, bf16] in
  def : Expand<(fcopysign type:$x, $y), (raw (or (and (i32 (raw $x)), 0x7fff), (and (raw $y), 0x8000)))>;
def : Expand<(fneg bf16:$x), (raw (xor (i32 (raw $x)), 0x8000))>;
def : Expand<(fabs bf16:$x), (raw (and (i32 (raw $x)), 0x7fff))>;

foreach type = [f16, f32, f64] in {
  def : Expand<(fround type:$x), (fadd (ftrunc $x):$whole,
                                       (fcopysign (select (foge (fabs (fsub $x, $whole)), "0.5"), "1.0", "0.0"), $x))>;
  def : Expand<(fminimum type:$x, $y), (select (funo $x, $y), "nan", (fminnum $x, $y))>;
  def : Expand<(fmaximum type:$x, $y), (select (funo $x, $y), "nan", (fmaxnum $x, $y))>;
}

// Division. The correctly rounded one scales its operands out of the denormals, refines the reciprocal and the quotient
// by Newton's method, and leaves the special cases to `div_fixup`.

// What `afn` allows is not held to any accuracy where the hardware's approximation meets a denormal.
defvar NotDenormal = 0x36f;

foreach type = [f16, f32] in
  let Priority = 2, Domain = (all (fclass $y, NotDenormal), (fclass (fdiv "1.0", $y), NotDenormal)) in {
    def : Expand<(fdiv type:$x, $y), (fmul $x, (rcp $y)), (all (is_approximate))> { let KeepsFlags = 1; let Ulps = 2; }
    def : Expand<(fdiv "1.0", type:$y), (rcp $y), (all (is_approximate))> { let Ulps = 1; }
  }
def : Expand<(fdiv f32:$x, $y), (ldexp (fmul (frexp_mant $x), (rcp (frexp_mant $y))),
                                       (sub (i32 (frexp_exp $x)), (frexp_exp $y))), (all (allows_3_ulp))> {
  let Ulps = 2;
  let Priority = 1;
}

class Refined<dag estimate> {
  dag Value = (fma (fma (fneg $denominator), estimate, "1.0"), estimate, estimate);
}

def : Expand<(fdiv f32:$x, $y), (seq
  (div_scale $y, $y, $x):$denominator,
  (div_scale $x, $y, $x):$numerator,
  Refined<(rcp $denominator)>.Value:$reciprocal,
  (fmul $numerator, $reciprocal):$q0,
  (fma (fma (fneg $denominator), $q0, $numerator), $reciprocal, $q0):$q1,
  (div_fixup (div_fmas (fma (fneg $denominator), $q1, $numerator), $reciprocal, $q1, (second $numerator)), $y, $x))>;

def : Expand<(fdiv f64:$x, $y), (seq
  (div_scale $y, $y, $x):$denominator,
  (div_scale $x, $y, $x):$numerator,
  Refined<Refined<(rcp $denominator)>.Value>.Value:$reciprocal,
  (fmul $numerator, $reciprocal):$q,
  (div_fixup (div_fmas (fma (fneg $denominator), $q, $numerator), $reciprocal, $q, (second $numerator)), $y, $x))>;

def : Expand<(fdiv f16:$x, $y), (seq
  (f32 (fpext $y)):$denominator,
  (f32 (fpext $x)):$numerator,
  (fmul $numerator, (rcp $denominator):$reciprocal):$q,
  (div_fixup (fptrunc (fma (fma (fneg $denominator), $q, $numerator), $reciprocal, $q)), $y, $x))>;

// Those steps need denormals. Without them, double precision has enough bits that rounding twice does no harm, and
// enough range that nothing needs scaling. Quotients by one divisor then share its reciprocal.
def : Expand<(fdiv f32:$x, $y), (seq
  (f64 (fpext $y)):$denominator,
  (f64 (fpext $x)):$numerator,
  Refined<Refined<(rcp $denominator)>.Value>.Value:$reciprocal,
  (fmul $numerator, $reciprocal):$q,
  (fptrunc (div_fixup (fma (fma (fneg $denominator), $q, $numerator), $reciprocal, $q), $denominator, $numerator))),
  (all (may_flush_f32))>;
def : Expand<(fsqrt f32:$x), (fptrunc (fsqrt (f64 (fpext $x)))), (all (may_flush_f32))>;

// Square roots. The hardware's is within one unit in the last place, so the answer is it or one of its neighbours.

defvar ZeroOrInfinite = 0x260;

def : Expand<(fsqrt f32:$x), (sqrt $x), (all (is_approximate))> {
  let Ulps = 1;
  let Domain = (all (fclass $x, NotDenormal));
  let Priority = 2;
}
def : Expand<(fsqrt f32:$x), (seq
  (folt $x, 0x00800000):$is_tiny,
  (ldexp (sqrt (ldexp $x, (select $is_tiny, 32, 0))), (select $is_tiny, -16, 0))), (all (allows_1_ulp))> {
  let Ulps = 1;
  let Priority = 1;
}
def : Expand<(fsqrt f32:$x), (seq
  (select (folt $x, 0x0f800000):$is_tiny, (fmul $x, "4294967296.0"), $x):$scaled,
  (sqrt $scaled):$root,
  (f32 (raw (add (i32 (raw $root)), -1))):$below,
  (f32 (raw (add (i32 (raw $root)), 1))):$above,
  (select (fogt (fma (fneg $above), $root, $scaled), "0.0"), $above,
          (select (fole (fma (fneg $below), $root, $scaled), "0.0"), $below, $root)):$rounded,
  (select (fclass $scaled, ZeroOrInfinite), $scaled, (select $is_tiny, (fmul $rounded, 0x37800000), $rounded)))>;
def : Expand<(fsqrt f16:$x), (fptrunc (sqrt (f32 (fpext $x))))>;

// Goldschmidt's iteration takes the root and half its reciprocal forward together.
def : Expand<(fsqrt f64:$x), (seq
  (ldexp $x, (select (folt $x, 0x1000000000000000):$is_tiny, 256, 0)):$scaled,
  (fmul $scaled, (rsq $scaled):$inverse):$root0,
  (fmul $inverse, "0.5"):$half0,
  (fma (fneg $half0), $root0, "0.5"):$error,
  (fma $root0, $error, $root0):$root1,
  (fma $half0, $error, $half0):$half1,
  (fma (fma (fneg $root1), $root1, $scaled), $half1, $root1):$root2,
  (fma (fma (fneg $root2), $root2, $scaled), $half1, $root2):$root3,
  (select (fclass $scaled, ZeroOrInfinite), $scaled, (ldexp $root3, (select $is_tiny, -128, 0))))>;

// The hardware's exponential and logarithm flush denormals, so those are scaled around them.

def : Expand<(fexp2 f32:$x), (exp2 $x), (all (flushes_f32))>;
def : Expand<(flog2 f32:$x), (log $x), (all (flushes_f32))>;
def : Expand<(fexp2 f32:$x), (ldexp (exp2 (fadd $x, (select (folt $x, "-126.0"):$is_tiny, "64.0", "0.0"))),
                                    (select $is_tiny, -64, 0))> { let Ulps = 1; }
def : Expand<(flog2 f32:$x), (fsub (log (ldexp $x, (select (folt $x, 0x00800000):$is_tiny, 32, 0))),
                                   (select $is_tiny, "32.0", "0.0"))> { let Ulps = 1; }
def : Expand<(fexp2 f16:$x), (exp2 $x)>;
def : Expand<(flog2 f16:$x), (log $x)>;

def : Expand<(ldexp f16:$x, $n), (fptrunc (ldexp (f32 (fpext $x)), $n))>;
def : Expand<(i32 (frexp_exp f16:$x)), (frexp_exp (f32 (fpext $x)))>;

// bfloat computes in single precision, which has more than twice its bits.

foreach op = [fadd, fsub, fmul, fdiv, fminnum, fmaxnum, fminimum, fmaximum] in
  def : Expand<(op bf16:$x, $y), (fptrunc (op (f32 (fpext $x)), (fpext $y)))> { let KeepsFlags = 1; }
foreach op = [fcanonicalize, ffloor, fceil, ftrunc, frint, fround, fsqrt] in
  def : Expand<(op bf16:$x), (fptrunc (op (f32 (fpext $x))))> { let KeepsFlags = 1; }
foreach op = [fexp2, flog2] in
  def : Expand<(op bf16:$x), (fptrunc (op (f32 (fpext $x))))> { let KeepsFlags = 1; let Ulps = 1; }
foreach op = [foeq, fone, folt, fole, fogt, foge, ford, funo, fueq, fune, fult, fule, fugt, fuge] in
  def : Expand<(op bf16:$x, $y), (op (f32 (fpext $x)), (fpext $y))>;
def : Expand<(frexp_mant bf16:$x), (fptrunc (frexp_mant (f32 (fpext $x))))>;
def : Expand<(i32 (frexp_exp bf16:$x)), (frexp_exp (f32 (fpext $x)))>;

// The product is exact. An addend too small to show in the sum is made larger, since it may have to break a tie.
def : Expand<(fma bf16:$x, $y, $z), (seq
  (fmul (f64 (fpext $x)), (fpext $y)):$product,
  (f64 (fpext $z)):$addend,
  (fminnum (ldexp (fabs $product), -30), "1e300"):$least,
  (fptrunc (fadd $product, (select (fone $addend, "0.0"), (fcopysign (fmaxnum (fabs $addend), $least), $addend), $addend))))>;
// `fpext` would make a signalling NaN quiet.
def : Expand<(fclass bf16:$x, $classes), (fclass (f32 (raw (shl (i32 (raw $x)), 16))), $classes)>;
def : Expand<(ldexp bf16:$x, $n), (fptrunc (ldexp (f64 (fpext $x)), $n))>;

def rsq_clamp : Amdgcn<(outs Float:$d), (ins Float:$a), "`rsq`, with the largest number in the place of infinity.">;
def : Expand<(rsq_clamp f32:$x), (fmaxnum (fminnum (rsq $x), 0x7f7fffff), 0xff7fffff)>;
def : Expand<(rsq_clamp f64:$x), (fmaxnum (fminnum (rsq $x), 0x7fefffffffffffff), 0xffefffffffffffff)>;

// Integer division, which no instruction does.

#ifndef GCN_TD
include "patterns/expand-integer.td"
#endif

foreach type = [i32, i64] in {
  defvar top = !sub(type.Bits, 1);
  def : Expand<(udiv type:$x, $k), (lshr $x, (lo (cttz $k))), (all (eq (ctpop $k), 1))> { let Priority = 1; }
  def : Expand<(urem type:$x, $k), (and $x, (sub $k, 1)), (all (eq (ctpop $k), 1))> { let Priority = 1; }
  def : Expand<(srem type:$x, $k), (sub $x, (mul (sdiv $x, $k), $k)), (all (is_constant $k))>;
  def : Expand<(srem type:$x, $y), (sub (xor (urem (iabs $x), (iabs $y)), (ashr $x, top):$sign), $sign)>;
  def : Expand<(sdiv type:$x, $k), (ashr (add $x, (and (ashr $x, top), (sub $k, 1))), (lo (cttz $k))),
               (all (eq (ctpop $k), 1), (sgt $k, 0))> { let Priority = 1; }
  def : Expand<(sdiv type:$x, $y), (seq
    (ashr (xor $x, $y), top):$sign,
    (sub (xor (udiv (iabs $x), (iabs $y)), $sign), $sign))>;
}

// By a constant, a multiplication by its rounded-up reciprocal: Granlund and Montgomery, "Division by invariant
// integers using multiplication" (1994). `$bits` is the logarithm of the divisor, rounded up.

def : Expand<(udiv i32:$x, $k), (seq
  (sub 32, (ctlz (sub $k, 1))):$bits,
  (add (lo (udiv (pair 0, (sub (shl 2, (sub $bits, 1)), $k)), (pair $k, 0))), 1):$reciprocal,
  (umulh $x, $reciprocal):$part,
  (lshr (add (lshr (sub $x, $part), 1), $part), (sub $bits, 1))), (all (ugt $k, 2))>;

def : Expand<(sdiv i32:$x, $k), (seq
  (sub 32, (ctlz (sub $k, 1))):$bits,
  (add (lo (udiv (pair 0, (shl 1, (sub $bits, 1))), (pair $k, 0))), 1):$reciprocal,
  (add (ashr (add (smulh $x, $reciprocal), $x), (sub $bits, 1)), (lshr $x, 31))), (all (sgt $k, 1))>;

// By a variable, an estimate of 2^32 / y from below, one step of Newton's method, and two corrections of the quotient:
// Rodeheffer, "Software integer division" (2008).
defvar RoughDivision = (seq
  (i32 (fptoui_sat (fmul (rcp (f32 (uitofp $y))), "4294966784.0"))):$estimate,
  (add $estimate, (umulh $estimate, (mul (sub 0, $y), $estimate))):$reciprocal,
  (umulh $x, $reciprocal):$q0,
  (sub $x, (mul $q0, $y)):$r0,
  (umin $r0, (sub $r0, $y)):$r1);

def : Expand<(udiv i32:$x, $y), !con(RoughDivision, (seq
  (select (uge $r0, $y), (add $q0, 1), $q0):$q1,
  (select (uge $r1, $y), (add $q1, 1), $q1)))>;
def : Expand<(urem i32:$x, $y), !con(RoughDivision, (seq (umin $r1, (sub $r1, $y))))> { let Priority = -1; }
def : Expand<(urem i32:$x, $k), (sub $x, (mul (udiv $x, $k), $k)), (all (is_constant $k))>;

// In 64 bits, a reciprocal in double precision that is too small by about 2^-48 of itself. The first quotient then
// leaves a remainder below 2^18 y, the second one below 2y, and one correction ends it.
def : Expand<(udiv i64:$x, $y), (seq
  (f64 (uitofp $y)):$divisor,
  (rcp $divisor):$rough,
  (fma (fma (fneg $divisor), $rough, "1.0"), $rough, $rough):$better,
  (fmul (fma (fma (fneg $divisor), $better, "1.0"), $better, $better), 0x3fefffffffffffe0):$reciprocal,
  (i64 (fptoui (fmul (f64 (uitofp $x)), $reciprocal))):$q0,
  (sub $x, (mul $q0, $y)):$r0,
  (pair (fptoui_sat (fmul (f64 (uitofp $r0)), $reciprocal)), 0):$q1,
  (add $q0, (add $q1, (pair (select (uge (sub $r0, (mul $q1, $y)), $y), 1, 0), 0))))>;
def : Expand<(urem i64:$x, $y), (sub $x, (mul (udiv $x, $y), $y))>;
foreach op = [udiv, urem] in def : Combine<(op (pair $x, 0), (pair $y, 0)), (pair (op $x, $y), 0)>;
def : Combine<(udiv (pair $x, 0), $y), (pair (select (eq (hi $y), 0), (udiv $x, (umax (lo $y), 1)), 0), 0)>;

// Integer operations that have no instruction, in those that have.

#ifndef GCN_TD
include "patterns/combine-integer.td"
#endif

// 64 bits, word by word.

foreach op = [and, or, xor] in
  def : Expand<(op i64:$x, $y), (pair (op (i32 (lo $x)), (lo $y)), (op (i32 (hi $x)), (hi $y)))>;
def : Expand<(select $c, i64:$x, $y), (pair (select $c, (lo $x), (lo $y)), (select $c, (hi $x), (hi $y)))>;
def : Expand<(mul i64:$x, $y), (pair (mul (lo $x), (lo $y)),
                                     (add (add (umulh (lo $x), (lo $y)), (mul (lo $x), (hi $y))), (mul (hi $x), (lo $y))))>;
def : Combine<(mul (pair $x, (ashr $x, 31)), (pair $y, (ashr $y, 31))), (pair (mul $x, $y), (smulh $x, $y))>;

class WideProduct<dag x, dag y> {
  dag Value = (pair (mul x, y), (umulh x, y));
}

def : Expand<(umulh i64:$x, $y), (seq
  (add WideProduct<(hi $x), (lo $y)>.Value, (pair (umulh (lo $x), (lo $y)), 0)):$first,
  (add WideProduct<(lo $x), (hi $y)>.Value, (pair (lo $first), 0)):$second,
  (add (add WideProduct<(hi $x), (hi $y)>.Value, (pair (hi $first), 0)), (pair (hi $second), 0)))>;
def : Expand<(smulh i64:$x, $y), (sub (sub (umulh $x, $y), (and (ashr $x, 63), $y)), (and (ashr $y, 63), $x))>;

def : Expand<(smin i64:$x, $y), (select (slt $x, $y), $x, $y)>;
def : Expand<(smax i64:$x, $y), (select (sgt $x, $y), $x, $y)>;
def : Expand<(umin i64:$x, $y), (select (ult $x, $y), $x, $y)>;
def : Expand<(umax i64:$x, $y), (select (ugt $x, $y), $x, $y)>;
def : Expand<(iabs i64:$x), (sub (xor $x, (ashr $x, 63):$sign), $sign)>;

def : Expand<(uaddsat i64:$x, $y), (select (ult (add $x, $y):$sum, $x), -1, $sum)>;
def : Expand<(usubsat i64:$x, $y), (select (ult $x, $y), 0, (sub $x, $y))>;
// A result that has wrapped lies on the wrong side of the first source, and has the wrong sign.
defvar Saturated = (xor (ashr $r, 63), 0x8000000000000000);
def : Expand<(saddsat i64:$x, $y), (seq (add $x, $y):$r, (select (xor (slt $y, 0), (slt $r, $x)), Saturated, $r))>;
def : Expand<(ssubsat i64:$x, $y), (seq (sub $x, $y):$r, (select (xor (slt $y, 0), (slt $x, $r)), Saturated, $r))>;

def : Expand<(ctpop i64:$x), (pair (add (ctpop (lo $x)), (ctpop (hi $x))), 0)>;
def : Expand<(ctlz i64:$x), (pair (select (eq (hi $x), 0), (add (ctlz (lo $x)), 32), (ctlz (hi $x))), 0)>;
def : Expand<(cttz i64:$x), (pair (select (eq (lo $x), 0), (add (cttz (hi $x)), 32), (cttz (lo $x))), 0)>;
foreach op = [bitreverse, bswap] in def : Expand<(op i64:$x), (pair (op (hi $x)), (op (lo $x)))>;

// Shifting by one first keeps the second amount below the width.
def : Expand<(fshl i64:$x, $y, $n), (or (shl $x, (and (lo $n), 63)), (lshr (lshr $y, 1), (and (xor (lo $n), -1), 63)))>;
def : Expand<(fshr i64:$x, $y, $n), (or (lshr $y, (and (lo $n), 63)), (shl (shl $x, 1), (and (xor (lo $n), -1), 63)))>;
def : Expand<(fshl i32:$x, $y, $n), (fshr (lshr $x, 1), (fshr $x, $y, 1), (xor $n, -1))>;
def : Expand<(fshl i32:$x, $y, $k), (fshr $x, $y, (and (sub 0, $k), 31)), (all (ne (and $k, 31), 0))>;

def : Expand<(bswap i32:$x), (perm 0, $x, 0x00010203)>;

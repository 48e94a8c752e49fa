// The algebra of words, pairs and booleans in legalized code, beside that of identities.td.

#ifndef GCN_TD
include "patterns/canonical-float.td"
#endif

foreach type = [i32, i64] in {
  def : Combine<(select 1, type:$x, $y), (type $x)>;
  def : Combine<(select 0, type:$x, $y), (type $y)>;
  def : Combine<(select $c, type:$x, $x), (type $x)> { let Priority = 1; }

  // Constants move outwards, where they meet and where an address can absorb them.
  def : Combine<(sub type:$x, $k), (add $x, (sub 0, $k)), (all (ne $k, 0))> { let Priority = -1; }
  def : Combine<(add (add type:$x, $j), $k), (add $x, (add $j, $k)), (all (is_constant $j), (is_constant $k))>;
}

def : Combine<(mul (add i32:$x, $j), $k), (add (mul $x, $k), (mul $j, $k)), (all (ult (add $j, 64), 128), (is_constant $k))> {
  let Priority = -1;
}
def : Combine<(mul i32:$x, $k), (shl $x, (cttz $k)), (all (eq (ctpop $k), 1))>;
def : Combine<(mul i64:$x, $k), (shl $x, (lo (cttz $k))), (all (eq (ctpop $k), 1))>;
def : Combine<(umulh i32:$x, 0), (i32 0)>;
def : Combine<(umulh i32:$x, $k), (lshr $x, (sub 32, (cttz $k))), (all (eq (ctpop $k), 1), (ne $k, 1))>;

// Bits.

foreach op = [and, or, xor] in
  def : Combine<(op (op i32:$x, $j), $k), (op $x, (op $j, $k)), (all (is_constant $j), (is_constant $k))>;
def : Combine<(or i32:$x, $k), (add $x, $k), (all (is_disjoint), (is_constant $k))> {
  let Priority = -1;
  let KeepsFlags = 1;
}
foreach op = [shl, lshr] in
  def : Combine<(op (op i32:$x, $j), $k), (op $x, (add $j, $k)), (all (ult (or (or $j, $k), (add $j, $k)), 32))>;
def : Combine<(lshr (shl i32:$x, $k), $k), (and $x, (lshr -1, $k)), (all (is_constant $k))>;
def : Combine<(ashr (shl i32:$x, $k), $k), (sbfe $x, 0, (sub 32, $k)), (all (ult (sub $k, 1), 31))>;
def : Combine<(sbfe i32:$x, 0, $width), (and $x, (sub (shl 1, $width), 1)),
              (all (ne (and (known_zeros $x), (shl 1, (sub $width, 1))), 0), (ult $width, 32))>;
def : Combine<(sbfe (lshr i32:$x, $offset), 0, $width), (sbfe $x, $offset, $width),
              (all (ule (add $offset, $width), 32), (ult (or $offset, $width), 32))> { let Priority = -1; }
def : Combine<(shl (and i32:$x, $k), $n), (shl $x, $n), (all (eq (shl (xor $k, -1), $n), 0))>;
def : Combine<(and (ashr i32:$x, 31), 1), (lshr $x, 31)> { let Priority = 1; }
def : Combine<(fshr i32:$x, $y, 0), (i32 $y)>;
def : Combine<(fshl i32:$x, $x, $n), (fshr $x, $x, (sub 0, $n))>;
// Where halves are registers, the amount of a funnel is one, and LLVM's assembler takes no wider literal for it.
def : Combine<(fshr i32:$x, $y, $k), (fshr $x, $y, (and $k, 31)), (all (ugt $k, 31))>;
def : Combine<(alignbyte $x, $y, $k), (alignbyte $x, $y, (and $k, 3)), (all (ugt $k, 3))>;

// 64-bit shifts by constants, where a word is known.

def : Combine<(shl i64:$x, $k), (pair 0, (shl (lo $x), (sub $k, 32))), (all (eq (and $k, -32), 32))>;
def : Combine<(lshr i64:$x, $k), (pair (lshr (hi $x), (sub $k, 32)), 0), (all (eq (and $k, -32), 32))>;
def : Combine<(ashr i64:$x, $k), (pair (ashr (hi $x), (sub $k, 32)), (ashr (hi $x), 31)), (all (eq (and $k, -32), 32))>;
defvar WithinWord = (all (ult (sub $k, 1), 31));
def : Combine<(shl (pair $x, 0), $k), (pair (shl $x, $k), (lshr $x, (sub 32, $k))), WithinWord>;
def : Combine<(shl (pair $x, (ashr $x, 31)), $k), (pair (shl $x, $k), (ashr $x, (sub 32, $k))), WithinWord>;
def : Combine<(lshr (pair $x, 0), $k), (pair (lshr $x, $k), 0), WithinWord>;

// A funnel by a constant takes each word from two neighbours.
def : Combine<(fshl i64:$x, $y, $k), (pair (fshl (lo $x), (hi $y), (lo $k)), (fshl (hi $x), (lo $x), (lo $k))), WithinWord>;
def : Combine<(fshl i64:$x, $y, $k), (pair (fshr (hi $y), (lo $y), (sub 64, (lo $k))), (fshr (lo $x), (hi $y), (sub 64, (lo $k)))),
              (all (ult (sub $k, 33), 31))> { let Priority = 1; }
def : Combine<(fshl i64:$x, $y, 32), (pair (hi $y), (lo $x))> { let Priority = 2; }

// Comparisons of 64-bit values that are really 32-bit ones.

foreach op = [eq, ne, ult, ule, ugt, uge] in
  def : Combine<(op (pair $x, $high), (pair $y, $high)), (op $x, $y)>;
def : Combine<(slt i64:$x, 0), (slt (i32 (hi $x)), 0)>;
def : Combine<(sgt i64:$x, -1), (sgt (i32 (hi $x)), -1)>;

// Booleans.

def : Combine<(select $c, i1:$x, 0), (and $c, $x)>;
def : Combine<(select $c, 1, i1:$y), (or $c, $y)> { let Priority = -1; }
def : Combine<(ne (select $c, i32:$k, 0), 0), (i1 $c), (all (ne $k, 0))>;

// OpenCL's comparisons of vectors give words of all ones.
def : Combine<(slt (select $c, i32:$k, 0), 0), (i1 $c), (all (slt $k, 0))>;
def : Combine<(select (eq (select $c, i32:$k, 0), 0), i32:$x, $y), (select $c, $y, $x), (all (ne $k, 0))> { let Priority = -1; }
foreach op = [and, or, xor] in
  def : Combine<(op (select $c, i32:$k, 0), (select $d, $k, 0)), (select (op $c, $d), $k, 0), (all (is_constant $k))>;

def : Expand<(select $c, i1:$x, $y), (or (and $c, $x), (and (xor $c, 1), $y))>;

// The optimizer's algebra of integers. Constants move to the right and outwards, and widening moves outwards.

#ifndef GCN_TD
include "patterns/identities.td"
#endif

// The amount of a shift, from a constant of another type.
class Amount<Type type, dag value> {
  dag Value = !cond(!lt(type.Bits, 32) : (i32 (zext value)), !gt(type.Bits, 32) : (i32 (trunc value)), true : value);
}

// Holds if a sum of two constants wraps in neither way, or wraps without a sign only because both are negative.
defvar IsPlainSum = (eq (add $j, $k), (saddsat $j, $k));

foreach type = Integers in {
  defvar width = type.Bits;
  defvar log2 = Amount<type, (cttz $k)>.Value;
  defvar is_power = (eq (ctpop $k), 1);
  defvar x_is_positive = (slt (known_zeros $x), 0);
  defvar both_are_positive = (all (slt (known_zeros $x), 0), (slt (known_zeros $y), 0));

  // Sums.

  def : Canonical<(sub type:$x, $k), (add $x, (sub 0, $k)), (all (is_constant $k))> { let Priority = -2; }
  // `nuw` does not survive this, but `nsw` does.
  def : Canonical<(sub type:$x, $k), (nsw (add $x, (sub 0, $k))), (all (is_nsw), (ne (sub 0, $k), $k))> {
    let Priority = -1;
  }
  def : Canonical<(add (add type:$x, $j), $k), (add $x, (add $j, $k)),
                  (all (sge (or (or $j, $k), (add $j, $k)), 0))> {
    let KeepsFlags = 1;
    let Priority = 1;
  }
  def : Canonical<(add (add type:$x, $j):$sum, $k), (nsw (add $x, (add $j, $k))), (all (is_nsw), (has_nsw $sum), IsPlainSum)>;
  def : Canonical<(add (add type:$x, $j), $k), (add $x, (add $j, $k)), (all (is_constant $j), (is_constant $k))> {
    let Priority = -1;
  }
  // A constant that only fills clear bits is a term too. The indices of a tile then share one sum.
  foreach op = [or, xor] in
    def : Canonical<(add (op type:$x, $k), $y), (add (add $x, $y), $k),
                    (all (eq (and (known_zeros $x), $k), $k), x_is_positive, (sge $k, 0))> {
      let KeepsFlags = 1;
      let Priority = !if(!eq(op, or), -6, -7);
    }
  defvar all_grow = (all x_is_positive, (sge $k, 0));
  let KeepsFlags = 1, Priority = -8 in {
    def : Canonical<(add (add type:$x, $k), $y), (add (add $x, $y), $k), all_grow>;
    def : Canonical<(shl (add type:$x, $k), $n), (add (shl $x, $n), (shl $k, $n)), (all x_is_positive, (sge $k, 0), (is_constant $n))>;
    def : Canonical<(mul (add type:$x, $k), $n), (add (mul $x, $n), (mul $k, $n)), (all x_is_positive, (sge $k, 0), (is_constant $n))>;
  }
  def : Canonical<(add (sub $j, type:$x), $k), (sub (add $j, $k), $x), (all (is_constant $j), (is_constant $k))>;
  def : Canonical<(sub $k, (add type:$x, $j)), (sub (sub $k, $j), $x), (all (is_constant $j), (is_constant $k))>;
  def : Canonical<(add (sub 0, type:$x), $y), (sub $y, $x)> { let Priority = -3; }
  def : Canonical<(sub type:$x, (sub 0, $y)), (add $x, $y)> { let Priority = -3; }
  def : Canonical<(sub type:$x, (sub $x, $y)), (type $y)> { let Priority = 1; }
  def : Canonical<(sub type:$x, (add $x, $y)), (sub 0, $y)> { let Priority = 1; }
  def : Canonical<(sub (add type:$x, $y), (add $x, $z)), (sub $y, $z)> { let Priority = -4; }
  def : Canonical<(add (xor type:$x, -1), $k), (sub (add $k, -1), $x), (all (is_constant $k))>;
  def : Canonical<(add type:$x, $x), (shl $x, 1)> {
    let KeepsFlags = 1;
    let Priority = -5;
  }
  def : Canonical<(sub type:$x, (and $x, $k)), (and $x, (xor $k, -1)), (all (is_constant $k))> { let Priority = 1; }

  // Products and quotients.

  def : Canonical<(mul type:$x, 1), (type $x)> { let Priority = 3; }
  def : Canonical<(mul type:$x, -1), (sub 0, $x)> { let Priority = 3; }
  def : Canonical<(mul type:$x, $k), (shl $x, log2), (all is_power, (sgt $k, 0))> {
    let KeepsFlags = 1;
    let Priority = 1;
  }
  def : Canonical<(mul (mul type:$x, $j), $k), (mul $x, (mul $j, $k)),
                  (all (eq (or (umulh $j, $k), (lshr (mul $j, $k), !sub(width, 1))), 0), (sge (or $j, $k), 0))> {
    let KeepsFlags = 1;
  }
  def : Canonical<(mul (shl type:$x, $n), $k), (mul $x, (shl $k, $n)), (all (eq (ashr (shl $k, $n), $n), $k), (sgt $k, 0))> {
    let KeepsFlags = 1;
  }
  def : Canonical<(shl (mul type:$x, $k), $n), (mul $x, (shl $k, $n)), (all (eq (ashr (shl $k, $n), $n), $k), (sgt $k, 0))> {
    let KeepsFlags = 1;
  }
  foreach op = [udiv, sdiv] in def : Canonical<(op type:$x, 1), (type $x)> { let Priority = 3; }
  foreach op = [urem, srem] in def : Canonical<(op type:$x, 1), (type 0)> { let Priority = 3; }
  foreach op = [udiv, sdiv, urem, srem] in def : Canonical<(op 0, type:$x), (type 0)> { let Priority = 4; }
  def : Canonical<(udiv type:$x, $k), (lshr $x, log2), (all is_power)> { let Priority = 1; }
  def : Canonical<(urem type:$x, $k), (and $x, (add $k, -1)), (all is_power)> { let Priority = 1; }
  def : Canonical<(udiv type:$x, $k), (type 0), (all (ult (xor (known_zeros $x), -1), $k))> { let Priority = 2; }
  def : Canonical<(urem type:$x, $k), (type $x), (all (ult (xor (known_zeros $x), -1), $k))> { let Priority = 2; }
  def : Canonical<(udiv type:$x, (shl 1, $n)), (lshr $x, $n)>;
  def : Canonical<(urem type:$x, (shl 1, $n):$power), (and $x, (add $power, -1))>;
  def : Canonical<(udiv (udiv type:$x, $j), $k), (udiv $x, (mul $j, $k)), (all (eq (umulh $j, $k), 0))> { let Priority = -1; }
  def : Canonical<(sdiv type:$x, $y), (udiv $x, $y), both_are_positive>;
  def : Canonical<(srem type:$x, $y), (urem $x, $y), both_are_positive>;
  // With no remainder, there is nothing to round.
  defvar divides = (eq (and (xor (known_zeros $x), -1), (add $k, -1)), 0);
  def : Canonical<(sdiv type:$x, $k), (ashr $x, log2), (all is_power, (sgt $k, 0), divides)> { let Priority = -1; }
  def : Canonical<(srem type:$x, $k), (type 0), (all is_power, divides)> { let Priority = -1; }
  let Domain = (all (ne $y, 0)) in {
    def : Canonical<(sdiv (mul type:$x, $y):$product, $y), (type $x), (all (has_nsw $product))> { let Priority = 2; }
    def : Canonical<(udiv (mul type:$x, $y):$product, $y), (type $x), (all (has_nuw $product))> { let Priority = 5; }
  }

  // Bits.

  foreach op = [and, or, xor, smin, smax, umin, umax] in
    def : Canonical<(op (op type:$x, $j), $k), (op $x, (op $j, $k)), (all (is_constant $j), (is_constant $k))>;
  def : Canonical<(and (or type:$x, $y), $x), (type $x)> { let Priority = 1; }
  def : Canonical<(or (and type:$x, $y), $x), (type $x)> { let Priority = 1; }
  foreach op = [or, xor] in
    def : Canonical<(and (op type:$x, $y), $k), (and $x, $k), (all (eq (and (xor (known_zeros $y), -1), $k), 0))>;
  // The bits that are kept come before any that the other term has.
  def : Canonical<(and (add type:$x, $y), $k), (and $x, $k), (all (ule (sub width, (ctlz $k)), (cttz (xor (known_zeros $y), -1))))>;
  def : Canonical<(or (and type:$x, $j), (and $x, $k)), (and $x, (or $j, $k)), (all (is_constant $j), (is_constant $k))>;
  def : Canonical<(umin type:$x, $k), (type $x), (all (ule (xor (known_zeros $x), -1), $k))> { let Priority = 2; }
  def : Canonical<(smin type:$x, $k), (type $x), (all (ule (xor (known_zeros $x), -1), $k), (sge $k, 0))> { let Priority = 2; }
  def : Canonical<(smax type:$x, $k), (type $x), (all x_is_positive, (sle $k, 0))> { let Priority = 2; }
  def : Canonical<(iabs type:$x), (type $x), (all x_is_positive)>;

  // Shifts.

  defvar stays_within = (ult (or (or $m, $n), (add $m, $n)), width);
  def : Canonical<(shl (shl type:$x, $m), $n), (shl $x, (add $m, $n)), (all stays_within)> { let KeepsFlags = 1; }
  foreach op = [lshr, ashr] in def : Canonical<(op (op type:$x, $m), $n), (op $x, (add $m, $n)), (all stays_within)>;
  foreach op = [lshr, ashr] in
    def : Canonical<(shl (op type:$x, $n), $n), (and $x, (shl -1, $n)), (all (ult $n, width))>;
  def : Canonical<(lshr (shl type:$x, $n), $n), (and $x, (lshr -1, $n)), (all (ult $n, width))>;
  def : Canonical<(lshr (shl type:$x, $m):$up, $n), (nuw (shl $x, (sub $m, $n))), (all (has_nuw $up), (ule $n, $m))> {
    let Priority = 1;
  }
  def : Canonical<(ashr (shl type:$x, $m):$up, $n), (nsw (shl $x, (sub $m, $n))), (all (has_nsw $up), (ule $n, $m))> {
    let Priority = 1;
  }
  // With no carry, a constant term can be masked or shifted by itself. Unrolled loops then share the rest.
  foreach op = [and, lshr] in
    def : Canonical<(op (add type:$x, $k), $n), (nuw (add (op $x, $n), (op $k, $n))),
                    (all (eq (and (known_zeros $x), $k), $k), (is_constant $n))> { let Priority = -9; }
  def : Canonical<(lshr (or type:$x, $y), $n), (lshr $x, $n), (all (eq (lshr (xor (known_zeros $y), -1), $n), 0))>;

  // Choices.

  def : Canonical<(select $c, (select $c, type:$x, $y), $z), (select $c, $x, $z)> { let Priority = 2; }
  def : Canonical<(select $c, type:$x, (select $c, $y, $z)), (select $c, $x, $z)> { let Priority = 1; }
  def : Canonical<(select (eq type:$x, $y), $x, $y), (type $y)>;
  def : Canonical<(select (ne type:$x, $y), $x, $y), (type $x)>;
  def : Canonical<(select $c, (type 1), 0), (zext $c)> { let Priority = -1; }
  def : Canonical<(select $c, (type -1), 0), (sext $c)> { let Priority = -1; }
  def : Canonical<(sub 0, (type (zext i1:$c))), (sext $c)> { let Priority = 1; }
  def : Canonical<(select (slt type:$x, 0), (sub 0, $x), $x), (iabs $x)>;
  def : Canonical<(select (sgt type:$x, -1), $x, (sub 0, $x)), (iabs $x)>;
  def : Canonical<(select (sgt type:$x, 0), $x, (sub 0, $x)), (iabs $x)>;
  foreach row = [[slt, smin, smax], [sle, smin, smax], [sgt, smax, smin], [sge, smax, smin],
                 [ult, umin, umax], [ule, umin, umax], [ugt, umax, umin], [uge, umax, umin]] in {
    defvar test = row[0];
    defvar first = row[1];
    defvar other = row[2];
    def : Canonical<(select (test type:$x, $y), $x, $y), (first $x, $y)> { let Priority = -2; }
    def : Canonical<(select (test type:$x, $y), $y, $x), (other $x, $y)> { let Priority = -3; }
  }
}

// Rotations.
foreach op = [add, or, xor] in
  def : Canonical<(op (shl i32:$x, $m), (lshr $x, $n)), (fshr $x, $x, $n), (all (eq (add $m, $n), 32), (ult (sub $n, 1), 31))> {
    let Priority = 2;
  }

// An operation on a choice of constants is such a choice itself.
foreach type = [i32, i64] in {
  defvar constants = (all (is_constant $a), (is_constant $b), (is_constant $k));
  foreach op = [add, mul, and, or, xor] in
    def : Canonical<(op (select $c, type:$a, $b), $k), (select $c, (op $a, $k), (op $b, $k)), constants>;
  def : Canonical<(shl (select $c, type:$a, $b), $k), (select $c, (shl $a, $k), (shl $b, $k)), (all (is_constant $a), (is_constant $b), (ult $k, type.Bits))>;
}

// Changes of width.

foreach wide = Integers in {
  foreach narrow = [i1] # Integers in if !lt(narrow.Bits, wide.Bits) then {
    defvar lower = !sub(!shl(1, narrow.Bits), 1);
    foreach widen = [zext, sext] in def : Canonical<(narrow (trunc (wide (widen narrow:$x)))), (narrow $x)> { let Priority = 1; }
    def : Canonical<(wide (zext (narrow (trunc wide:$x)))), (and $x, lower)>;
    if !gt(narrow.Bits, 1) then {
      def : Canonical<(wide (sext narrow:$x)), (zext $x), (all (slt (known_zeros $x), 0))> { let Priority = -1; }
      def : Canonical<(narrow (trunc (and wide:$x, $k))), (trunc $x), (all (eq (and $k, lower), lower))>;
      def : Canonical<(and (wide (sext narrow:$x)), lower), (zext $x)> { let Priority = 1; }
      def : Canonical<(ashr (shl (wide (zext narrow:$x)), $n), $n), (sext $x), (all (eq $n, !sub(wide.Bits, narrow.Bits)))> {
        let Priority = 2;
      }
      foreach op = [udiv, urem] in if !eq(narrow.Bits, 32) then
        def : Canonical<(op (wide (zext narrow:$x)), $k), (zext (op $x, (narrow (trunc $k)))), (all (ule $k, lower))> {
          let Priority = -2;
        }
    }

    foreach middle = Integers in if !and(!lt(narrow.Bits, middle.Bits), !lt(middle.Bits, wide.Bits)) then {
      foreach widen = [zext, sext] in {
        def : Canonical<(wide (widen (middle (widen narrow:$x)))), (widen $x)>;
        def : Canonical<(middle (trunc (wide (widen narrow:$x)))), (widen $x)>;
        def : Canonical<(narrow (trunc (wide (widen middle:$x)))), (trunc $x)>;
      }
      def : Canonical<(narrow (trunc (middle (trunc wide:$x)))), (trunc $x)>;
    }
  }
}

// An index is scaled in one word if it fits.
def : Canonical<(shl (i64 (zext i32:$x)), $n), (zext (nuw (shl $x, $n))), (all (ule $n, (ctlz (xor (known_zeros $x), -1))), (ult $n, 32))>;

// C computes in `size_t` and in `int` what needs only the lower half.
foreach row = [[i64, i32], [i32, i16]] in {
  defvar wide = row[0];
  defvar narrow = row[1];
  foreach widen = [zext, sext] in {
    foreach op = [add, mul] in
      def : Canonical<(narrow (trunc (op (wide (widen narrow:$x)), $y))), (op $x, (narrow (trunc $y)))> {
        let Priority = !if(!eq(widen, zext), -1, -2);
      }
    def : Canonical<(narrow (trunc (shl (wide (widen narrow:$x)), $n))), (shl $x, $n), (all (ult $n, narrow.Bits))>;
  }
}

// The optimizer's algebra of comparisons and booleans.
//
// A constant comes second, and a comparison with one is strict.

#ifndef GCN_TD
include "patterns/canonical-integer.td"
#endif

// Each comparison, the one with its sources swapped, and its opposite.
defvar IntegerTests = [[eq, eq, ne], [ne, ne, eq], [slt, sgt, sge], [sle, sge, sgt], [sgt, slt, sle], [sge, sle, slt],
                       [ult, ugt, uge], [ule, uge, ugt], [ugt, ult, ule], [uge, ule, ult]];

foreach type = Integers in {
  defvar most = (xor (known_zeros $x), -1);

  foreach row = IntegerTests in {
    defvar test = row[0];
    defvar swapped = row[1];
    defvar opposite = row[2];
    if !ne(test, swapped) then
      def : Canonical<(test $k, type:$x), (swapped $x, $k), (all (is_constant $k))> { let Priority = 8; }
    def : Canonical<(xor (test type:$x, $y), 1), (opposite $x, $y)>;
  }
  def : Canonical<(sle type:$x, $k), (slt $x, (add $k, 1)), (all (sgt (add $k, 1), $k))> { let Priority = 7; }
  def : Canonical<(ule type:$x, $k), (ult $x, (add $k, 1)), (all (ne $k, -1))> { let Priority = 7; }
  def : Canonical<(sge type:$x, $k), (sgt $x, (add $k, -1)), (all (slt (add $k, -1), $k))> { let Priority = 7; }
  def : Canonical<(uge type:$x, $k), (ugt $x, (add $k, -1)), (all (ne $k, 0))> { let Priority = 7; }
  def : Canonical<(ult type:$x, 1), (eq $x, 0)> { let Priority = 5; }
  def : Canonical<(ugt type:$x, 0), (ne $x, 0)> { let Priority = 5; }

  // What the known bits decide.
  let Priority = 6 in {
    def : Canonical<(uge type:$x, 0), (i1 1)>;
    def : Canonical<(ult type:$x, 0), (i1 0)>;
    def : Canonical<(ult type:$x, $k), (i1 1), (all (ult most, $k))>;
    def : Canonical<(ugt type:$x, $k), (i1 0), (all (ule most, $k))>;
    def : Canonical<(eq type:$x, $k), (i1 0), (all (ne (and (known_zeros $x), $k), 0))>;
    def : Canonical<(ne type:$x, $k), (i1 1), (all (ne (and (known_zeros $x), $k), 0))>;
    def : Canonical<(slt type:$x, $k), (i1 0), (all (slt (known_zeros $x), 0), (sle $k, 0))>;
    def : Canonical<(sgt type:$x, $k), (i1 1), (all (slt (known_zeros $x), 0), (slt $k, 0))>;
  }
  foreach row = [[slt, ult], [sle, ule], [sgt, ugt], [sge, uge]] in {
    defvar signed = row[0];
    defvar unsigned = row[1];
    def : Canonical<(signed type:$x, $y), (unsigned $x, $y), (all (slt (known_zeros $x), 0), (slt (known_zeros $y), 0))> {
      let Priority = -1;
    }
  }

  foreach test = [eq, ne] in {
    foreach op = [sub, xor] in def : Canonical<(test (op type:$x, $y), 0), (test $x, $y)> { let Priority = 1; }
    def : Canonical<(test (add type:$x, $j), $x), (test $j, 0)> { let Priority = -1; }
    def : Canonical<(test (add type:$x, $j), (add $x, $k)), (test $j, $k), (all (is_constant $j), (is_constant $k))>;
  }
  foreach test = [slt, sgt, sle, sge] in {
    def : Canonical<(test (add type:$x, $j):$a, (add $x, $k):$b), (test $j, $k),
                    (all (has_nsw $a), (has_nsw $b), (is_constant $j), (is_constant $k))> { let Priority = 2; }
    def : Canonical<(test type:$x, (add $x, $k):$b), (test 0, $k), (all (has_nsw $b), (is_constant $k))> { let Priority = 1; }
  }
  foreach test = [ult, ugt, ule, uge] in {
    def : Canonical<(test (add type:$x, $j):$a, (add $x, $k):$b), (test $j, $k),
                    (all (has_nuw $a), (has_nuw $b), (is_constant $j), (is_constant $k))> { let Priority = 2; }
    def : Canonical<(test type:$x, (add $x, $k):$b), (test 0, $k), (all (has_nuw $b), (is_constant $k))> { let Priority = 1; }
  }

  // A choice of constants, or a boolean that has been widened.
  foreach test = [eq, ne, slt, sgt, ult, ugt] in {
    def : Canonical<(test (select $c, type:$a, $b), $k), (select $c, (test $a, $k), (test $b, $k)),
                    (all (is_constant $a), (is_constant $b), (is_constant $k))> { let Priority = 4; }
    def : Canonical<(test (type (zext i1:$c)), $k), (select $c, (test 1, $k), (test 0, $k)), (all (is_constant $k))> {
      let Priority = 4;
    }
    def : Canonical<(test (type (sext i1:$c)), $k), (select $c, (test -1, $k), (test 0, $k)), (all (is_constant $k))> {
      let Priority = 4;
    }
  }
  foreach op = [and, or, xor] in {
    def : Canonical<(op (type (zext i1:$c)), (zext i1:$d)), (zext (op $c, $d))> { let Priority = -1; }
    def : Canonical<(op (type (sext i1:$c)), (sext i1:$d)), (sext (op $c, $d))> { let Priority = -1; }
  }
  // OpenCL's booleans in vectors are masks of all ones.
  def : Canonical<(ashr (type (sext i1:$c)):$mask, $n), (type $mask)> { let Priority = 1; }
  def : Canonical<(xor (type (sext i1:$c)), -1), (sext (xor $c, 1))> { let Priority = 1; }
  def : Canonical<(and (type (sext i1:$c)), $x), (select $c, $x, 0)> { let Priority = -2; }
  def : Canonical<(xor (select $c, (xor type:$x, $y), 0), $y), (select $c, $x, $y)> { let Priority = 1; }
  def : Canonical<(or (select $c, type:$x, 0), (select $c, 0, $y)), (select $c, $x, $y)> { let Priority = -2; }
def : Canonical<(xor (type (zext i1:$c)), 1), (zext (xor $c, 1))> { let Priority = 1; }
  def : Canonical<(i1 (trunc (select $c, type:$a, $b))), (select $c, (i1 (trunc $a)), (trunc $b)),
                  (all (is_constant $a), (is_constant $b))>;
}

// Numbers that were widened are compared as they were.
foreach row = [[i64, i32], [i32, i16], [i32, i8]] in {
  defvar wide = row[0];
  defvar narrow = row[1];
  foreach test = [eq, ne, ult, ugt, ule, uge] in
    def : Canonical<(test (wide (zext narrow:$x)), (zext narrow:$y)), (test $x, $y)> { let Priority = 3; }
  foreach test = [eq, ne, slt, sgt, sle, sge] in
    def : Canonical<(test (wide (sext narrow:$x)), (sext narrow:$y)), (test $x, $y)> { let Priority = 3; }
  // Legalization would only widen the narrower ones again.
  if !eq(narrow, i32) then {
    foreach test = [eq, ne, ult, ugt] in
      def : Canonical<(test (wide (zext narrow:$x)), $k), (test $x, (trunc $k)), (all (eq (zext (narrow (trunc $k))), $k))> {
        let Priority = 3;
      }
    foreach test = [eq, ne, slt, sgt] in
      def : Canonical<(test (wide (sext narrow:$x)), $k), (test $x, (trunc $k)), (all (eq (sext (narrow (trunc $k))), $k))> {
        let Priority = 3;
      }
  }
}

// Booleans. A choice does not become `and` or `or` here, since the arm that it does not take may be poison.

def : Canonical<(select $c, (i1 1), 0), (i1 $c)> { let Priority = 3; }
def : Canonical<(select $c, (i1 0), 1), (xor $c, 1)> { let Priority = 3; }
def : Canonical<(select $c, i1:$c, $y), (select $c, 1, $y)> { let Priority = 2; }
def : Canonical<(select $c, i1:$x, $c), (select $c, $x, 0)> { let Priority = 1; }
def : Canonical<(select $c, (i1 0), $y), (select (xor $c, 1), $y, 0)>;
def : Canonical<(select $c, i1:$x, 1), (select (xor $c, 1), 1, $x)> { let Priority = -1; }
def : Canonical<(ne i1:$c, $d), (xor $c, $d)>;
def : Canonical<(eq i1:$c, $d), (xor (xor $c, $d), 1)>;

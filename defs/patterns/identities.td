// What holds both in the optimizer and in legalized code. A constant operand of a commutative operation is always the
// second. Priority 2 is for rules that leave no operation.

#ifndef GCN_TD
include "patterns/classes.td"
#endif

defvar Integers = [i8, i16, i32, i64];

foreach type = Integers in {
  foreach op = [add, sub, or, xor, shl, lshr, ashr, umax, uaddsat, usubsat] in
    defm : Identity<type, (op type:$x, 0), (type $x), (all), 3>;
  foreach op = [mul, and, umin] in defm : Identity<type, (op type:$x, 0), (type 0), (all), 3>;
  foreach op = [shl, lshr, ashr] in defm : Identity<type, (op 0, $n), (type 0), (all), 4>;
  foreach op = [sub, xor] in defm : Identity<type, (op type:$x, $x), (type 0), (all), 4>;
  foreach op = [and, or, smin, smax, umin, umax] in defm : Identity<type, (op type:$x, $x), (type $x), (all), 4>;
  foreach op = [eq, ule, uge, sle, sge] in defm : Identity<type, (op type:$x, $x), (i1 1), (all), 9>;
  foreach op = [ne, ult, ugt, slt, sgt] in defm : Identity<type, (op type:$x, $x), (i1 0), (all), 9>;
  defm : Identity<type, (or type:$x, -1), (type -1), (all), 3>;
  defm : Identity<type, (and type:$x, $k), (type $x), (all (eq (or (known_zeros $x), $k), -1)), 2>;
  defm : Identity<type, (ashr type:$x, $n), (lshr $x, $n), (all (slt (known_zeros $x), 0)), -2>;
  defm : Identity<type, (xor (xor type:$x, $y), $y), (type $x), (all), 2>;
  defm : Identity<type, (sub (add type:$x, $y), $y), (type $x), (all), 2>;
  defm : Identity<type, (add (sub type:$x, $y), $y), (type $x), (all), 2>;
  defm : Identity<type, (select (xor $c, -1), type:$x, $y), (select $c, $y, $x)>;
}

// Booleans.

defm : Identity<i1, (and i1:$x, 1), (i1 $x), (all), 3>;
defm : Identity<i1, (and i1:$x, 0), (i1 0), (all), 3>;
defm : Identity<i1, (or i1:$x, 0), (i1 $x), (all), 3>;
defm : Identity<i1, (or i1:$x, 1), (i1 1), (all), 3>;
defm : Identity<i1, (xor i1:$x, 0), (i1 $x), (all), 3>;
defm : Identity<i1, (xor (xor i1:$x, 1), 1), (i1 $x), (all), 2>;
defm : Identity<i1, (xor i1:$x, $x), (i1 0), (all), 4>;
foreach op = [and, or] in {
  defm : Identity<i1, (op i1:$x, $x), (i1 $x), (all), 4>;
  defm : Identity<i1, (op (op i1:$x, $y):$both, $x), (i1 $both), (all), 1>;
}
defm : Identity<i1, (and (xor i1:$x, 1), $x), (i1 0), (all), 2>;
defm : Identity<i1, (or (xor i1:$x, 1), $x), (i1 1), (all), 2>;

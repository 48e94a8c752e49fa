// The optimizer's algebra of floating-point numbers. As in LLVM, an operation need not flush a denormal or quiet a NaN.

#ifndef GCN_TD
include "patterns/canonical-compare.td"
#endif

// Each comparison, and its opposite.
defvar FloatTests = [[foeq, fune], [fone, fueq], [folt, fuge], [fole, fugt], [fogt, fule], [foge, fult], [ford, funo]];

foreach type = [f16, f32, f64] in {
  defvar int_type = !cast<Type>("i" # type.Bits);
  defvar fraction = !cond(!eq(type, f16) : 10, !eq(type, f32) : 23, true : 52);

  let Priority = 2 in {
    def : Canonical<(fmul type:$x, "1.0"), (type $x)>;
    def : Canonical<(fdiv type:$x, "1.0"), (type $x)>;
    def : Canonical<(fmul type:$x, "-1.0"), (fneg $x)>;
    def : Canonical<(fadd type:$x, "-0.0"), (type $x)>;
    def : Canonical<(fsub type:$x, "0.0"), (type $x)>;
    def : Canonical<(fadd type:$x, "0.0"), (type $x), (all (ignores_zero_sign))>;
    def : Canonical<(fmul type:$x, "0.0"), (type "0.0"), (all (ignores_zero_sign), (ignores_nan))>;
    def : Canonical<(ldexp type:$x, 0), (type $x)>;
  }
  let Priority = 1 in {
    def : Canonical<(fsub "-0.0", type:$x), (fneg $x)>;
    def : Canonical<(fsub "0.0", type:$x), (fneg $x), (all (ignores_zero_sign))>;
  }

  def : Canonical<(fneg (fneg type:$x)), (type $x)>;
  foreach op = [fneg, fabs] in def : Canonical<(fabs (op type:$x)), (fabs $x)>;
  foreach op = [ffloor, fceil, ftrunc, frint] in def : Canonical<(op (op type:$x):$whole), (type $whole)>;
  def : Canonical<(select (xor $c, 1), type:$x, $y), (select $c, $y, $x)>;
  def : Canonical<(select $c, (select $c, type:$x, $y), $z), (select $c, $x, $z)> { let Priority = 2; }
  def : Canonical<(select $c, type:$x, (select $c, $y, $z)), (select $c, $x, $z)> { let Priority = 1; }

  let KeepsFlags = 1 in {
    def : Canonical<(fma type:$x, "1.0", $y), (fadd $x, $y)> { let Priority = 1; }
    def : Canonical<(fma type:$x, "-1.0", $y), (fsub $y, $x)> { let Priority = 1; }
    def : Canonical<(fma type:$x, $y, "-0.0"), (fmul $x, $y)>;
    def : Canonical<(fma type:$x, $y, "0.0"), (fmul $x, $y), (all (ignores_zero_sign))>;

    // Both the number and its reciprocal are normal.
    defvar is_normal = (fclass $k, 0x108);
    defvar has_normal_reciprocal = (fclass (fdiv "1.0", $k), 0x108);
    def : Canonical<(fdiv type:$x, $k), (fmul $x, (fdiv "1.0", $k)),
                    (all is_normal, has_normal_reciprocal, (eq (shl (int_type (bitcast $k)), !sub(type.Bits, fraction)), 0))> {
      let Priority = 1;
    }
    def : Canonical<(fdiv type:$x, $k), (fmul $x, (fdiv "1.0", $k)), (all (allows_reciprocal), is_normal, has_normal_reciprocal)> {
      let Ulps = 1;
    }
  }

  foreach row = FloatTests in {
    defvar test = row[0];
    defvar opposite = row[1];
    def : Canonical<(xor (test type:$x, $y), 1), (opposite $x, $y)>;
    def : Canonical<(xor (opposite type:$x, $y), 1), (test $x, $y)>;
  }
  def : Canonical<(type (uitofp i1:$c)), (select $c, "1.0", "0.0")>;
  def : Canonical<(type (uitofp (i32 (zext i1:$c)))), (select $c, "1.0", "0.0")>;
  def : Canonical<(type (sitofp i32:$x)), (uitofp $x), (all (slt (known_zeros $x), 0))>;
  def : Canonical<(type (uitofp (i64 (zext i32:$x)))), (uitofp $x)>;
  def : Canonical<(type (sitofp (i64 (zext i32:$x)))), (uitofp $x)>;
  def : Canonical<(type (sitofp (i64 (sext i32:$x)))), (sitofp $x)>;
}

// C widens for a constant without a suffix, and for every operation on halves. With over twice the digits, rounding
// twice is the same as rounding once.
foreach row = [[f64, f32], [f32, f16]] in {
  defvar wide = row[0];
  defvar narrow = row[1];
  defvar fits = (foeq (wide (fpext (narrow (fptrunc $k)))), $k);
  def : Canonical<(narrow (fptrunc (wide (fpext narrow:$x)))), (narrow $x)>;
  foreach op = [fneg, fabs, ffloor, fceil, ftrunc, frint] in
    def : Canonical<(narrow (fptrunc (op (wide (fpext narrow:$x))))), (op $x)>;
  let KeepsFlags = 1 in foreach op = [fadd, fsub, fmul, fdiv] in {
    def : Canonical<(narrow (fptrunc (op (wide (fpext narrow:$x)), (fpext narrow:$y)))), (op $x, $y)>;
    def : Canonical<(narrow (fptrunc (op (wide (fpext narrow:$x)), $k))), (op $x, (fptrunc $k)), (all fits)>;
    if !or(!eq(op, fsub), !eq(op, fdiv)) then
      def : Canonical<(narrow (fptrunc (op $k, (wide (fpext narrow:$x))))), (op (fptrunc $k), $x), (all fits)>;
  }
  foreach pair = FloatTests in foreach test = pair in {
    def : Canonical<(test (wide (fpext narrow:$x)), (fpext narrow:$y)), (test $x, $y)>;
    def : Canonical<(test (wide (fpext narrow:$x)), $k), (test $x, (fptrunc $k)), (all fits)>;
  }
}

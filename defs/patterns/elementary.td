// Exponentials, logarithms and angles, from the hardware's in base two and in whole turns.
//
// A constant that must be more precise than one number is the sum of a head and a tail.

#ifndef GCN_TD
include "patterns/expand-float.td"
#endif

multiclass Exponential<Operation op, int head, int tail, string least, string most> {
  def : Expand<(op f32:$x), (fexp2 (fmul $x, head)), (all (is_approximate))> { let Priority = 1; let Ulps = 80; }
  def : Expand<(op f32:$x), (seq
    (fmul $x, head):$power,
    (frint $power):$whole,
    (fadd (fsub $power, $whole), (fma $x, tail, (fma $x, head, (fneg $power)))):$fraction,
    (select (fogt $x, most), "inf", (select (folt $x, least), "0.0", (ldexp (exp2 $fraction), (fptosi_sat $whole)))))> {
    let Ulps = 2;
  }
}

defm : Exponential<fexp, 0x3fb8aa3b, 0x32a5705f, "-104.0", "88.72283172607422">;
defm : Exponential<fexp10, 0x40549a78, 0x33979a37, "-45.2", "38.531837463378906">;

multiclass Logarithm<Operation op, int head, int tail> {
  def : Expand<(op f32:$x), (fmul (flog2 $x), head), (all (is_approximate))> { let Priority = 1; let Ulps = 3; }
  def : Expand<(op f32:$x), (seq
    (fmul (flog2 $x):$bits, head):$rough,
    (select (folt (fabs $bits), "inf"), (fadd $rough, (fma $bits, tail, (fma $bits, head, (fneg $rough)))), $bits))> {
    let Ulps = 2;
  }
}

defm : Logarithm<flog, 0x3f317217, 0x3377d1cf>;
defm : Logarithm<flog10, 0x3e9a209a, 0x3284fbcf>;

defvar Turns = (fract (fmul $x, "0.15915494309189535"));
// The error grows with the angle, by about 1e-7 of it.
let AbsoluteError = "2e-6", Domain = (all (fule (fabs $x), "8.0")) in {
  def : Expand<(fsin f32:$x), (sin Turns)>;
  def : Expand<(fcos f32:$x), (cos Turns)>;
}
def : Expand<(fpow f32:$x, $y), (fexp2 (fmul_legacy $y, (flog2 $x)))> { let Ulps = 140; }

foreach type = [f16, bf16] in {
  foreach op = [fexp, fexp10, flog, flog10, fsin, fcos] in
    def : Expand<(op type:$x), (fptrunc (op (f32 (fpext $x))))> { let KeepsFlags = 1; let Ulps = 1; }
  def : Expand<(fpow type:$x, $y), (fptrunc (fpow (f32 (fpext $x)), (fpext $y)))> { let Ulps = 1; }
}

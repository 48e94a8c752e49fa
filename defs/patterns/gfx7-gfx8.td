// What gfx8 and gfx7 do in other ways, for lack of an instruction.

#ifndef GCN_TD
include "patterns/select-graphics.td"
#endif

def : Expand<(uaddsat i32:$x, $y), (add (umin $x, (xor $y, -1)), $y)>;
def : Expand<(usubsat i32:$x, $y), (sub (umax $x, $y), $y)>;
// The second source is limited to what the first leaves room for.
def : Expand<(saddsat i32:$x, $y),
             (add $x, (smin (smax $y, (sub 0x80000000, (smin $x, 0))), (sub 0x7fffffff, (smax $x, 0))))>;
def : Expand<(ssubsat i32:$x, $y),
             (sub $x, (smin (smax $y, (sub (smax $x, -1), 0x7fffffff)), (sub (smin $x, -1), 0x80000000)))>;

let Needs = [Gfx8] in {
  def : VectorPat<(iabs i32:$x), (V_MAX_I32 $x, (V_SUB_CO_U32 0, $x))>;
  def : ScalarPat<(i32 (pack i16:$x, $y)), (S_OR_B32 (S_AND_B32 (raw $x), 0xffff), (S_LSHL_B32 (raw $y), 16))>;

  // A maximum does not flush denormals here.
  let Priority = 1 in {
    def : VectorPat<(fcanonicalize f16:$x), (V_MUL_F16 "1.0", $x)>;
    def : VectorPat<(fcanonicalize f32:$x), (V_MUL_F32 "1.0", $x)>;
    def : VectorPat<(fcanonicalize f64:$x), (V_MUL_F64 "1.0", $x)>;
  }
}

// With 16 banks, P0 comes from a VGPR.
let Needs = [SixteenLdsBanks], Priority = 1 in
def : VectorPat<(interp_p1_f16 f32:$i, $channel, $attribute, $high, $primitives),
    (seq (V_INTERP_MOV_F32 2, AttributeNumber, $primitives):$start,
         TowardsZero<(V_INTERP_P1LV_F16 $i, AttributeNumber, (raw $start), $primitives, (High $high))>.Value),
    (all (ult $channel, 4), (ule $attribute, 32))>;

// gfx7 cannot permute bytes.

let Needs = [Gfx7] in {
  def : VectorPat<(i32 (pack i16:$x, $y)), (V_BFI_B32 0xffff, (raw $x), (V_LSHLREV_B32 16, (raw $y)))>;
  let Priority = 1 in
  def : Expand<(bswap i32:$x), (or (and (fshr $x, $x, 8), 0xff00ff00), (and (fshr $x, $x, 24), 0x00ff00ff))>;
}

// It computes half precision in single precision, which has more than twice its bits.

let KeepsFlags = 1 in {
  foreach op = [fadd, fsub, fmul, fminnum, fmaxnum] in
    def : Expand<(op f16:$x, $y), (fptrunc (op (f32 (fpext $x)), (fpext $y)))>;
  foreach op = [fcanonicalize, ffloor, fceil, ftrunc, frint, frexp_mant] in
    def : Expand<(op f16:$x), (fptrunc (op (f32 (fpext $x))))>;
  let Ulps = 1 in
  foreach op = [rcp, rsq, sqrt, exp2, log] in
    def : Expand<(op f16:$x), (fptrunc (op (f32 (fpext $x))))>;
  // Double precision rounds only a sum that is far from a tie.
  def : Expand<(fma f16:$x, $y, $z), (fptrunc (fma (f64 (fpext $x)), (fpext $y), (fpext $z)))>;
}
foreach op = [foeq, fone, folt, fole, fogt, foge, ford, funo, fueq, fune, fult, fule, fugt, fuge] in
  def : Expand<(op f16:$x, $y), (op (f32 (fpext $x)), (fpext $y))>;

let Needs = [Gfx7], Priority = 1 in
def : Expand<(fdiv f16:$x, $y), (fptrunc (fdiv (f32 (fpext $x)), (fpext $y)))>;

// The same bits in the fields of single precision are of the same class, once the greatest exponent is filled up.
def : Expand<(fclass f16:$x, $classes), (seq
  (and (i32 (raw $x)), 0x7fff):$magnitude,
  (or (shl (and (raw $x), 0x8000), 16), (shl $magnitude, 13)):$spread,
  (fclass (f32 (raw (or $spread, (select (uge $magnitude, 0x7c00), 0x70000000, 0)))), $classes))>;

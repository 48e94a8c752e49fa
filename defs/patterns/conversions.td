// Conversions that have no instruction. Where one goes through another type, it must not round twice.

#ifndef GCN_TD
include "patterns/elementary.td"
#endif

def : Combine<(f32 (fpext bf16:$x)), (raw (shl (i32 (raw $x)), 16))>;
def : Combine<(shl (lshr i32:$x, 16), 16), (and $x, 0xffff0000)>;
foreach type = [f16, bf16] in def : Expand<(f64 (fpext type:$x)), (fpext (f32 (fpext $x)))>;

// Adding just under half a unit, and one more if the result would be odd, rounds to the nearest even.
def : Expand<(bf16 (fptrunc f32:$x)), (seq
  (i32 (raw $x)):$bits,
  (raw (lshr (select (funo $x, $x), (or $bits, 0x400000), (add (add $bits, (ubfe $bits, 16, 1)), 0x7fff)), 16)))>;

// An inexact step to single precision is rounded to odd: of its two neighbours, the one whose last bit is set.
foreach type = [f16, bf16] in
  def : Expand<(type (fptrunc f64:$x)), (seq
    (f32 (fptrunc $x)):$near,
    (f64 (fpext $near)):$back,
    (sub (i32 (raw $near)), (select (fogt (fabs $back), (fabs $x)), 1, 0)):$towards_zero,
    (fptrunc (f32 (raw (or $towards_zero, (select (fone $back, $x), 1, 0))))))>;

// To integers. Out of range the result is poison, so saturating is right.

def : Expand<(i32 (fptosi f32:$x)), (fptosi_sat $x)>;
def : Expand<(i32 (fptoui f32:$x)), (fptoui_sat $x)>;
def : Expand<(i32 (fptosi f64:$x)), (fptosi_sat $x)>;
def : Expand<(i32 (fptoui f64:$x)), (fptoui_sat $x)>;
foreach from = [f16, bf16] in
  foreach to = [i32, i64] in
    foreach op = [fptosi, fptoui, fptosi_sat, fptoui_sat] in
      def : Expand<(to (op from:$x)), (op (f32 (fpext $x)))>;

class WordsOfWhole<Operation upper> {
  dag Value = (seq (ffloor (fmul (ftrunc $x):$whole, "2.3283064365386963e-10")):$upper,
                   (pair (fptoui_sat (fma $upper, "-4294967296.0", $whole)), (upper $upper)));
}

foreach type = [f32, f64] in def : Expand<(i64 (fptoui type:$x)), WordsOfWhole<fptoui_sat>.Value>;
def : Expand<(i64 (fptosi f64:$x)), WordsOfWhole<fptosi_sat>.Value>;
// The lower word of a negative number needs more bits than single precision has.
def : Expand<(i64 (fptosi f32:$x)), (seq
  (pair (ashr (i32 (raw $x)), 31):$word, $word):$sign,
  (sub (xor (fptoui (fabs $x)), $sign), $sign))>;

foreach type = [f32, f64] in {
  def : Expand<(i64 (fptoui_sat type:$x)), (select (foge $x, "18446744073709551616.0"), -1,
                                                   (select (fogt $x, "0.0"), (fptoui $x), 0))>;
  def : Expand<(i64 (fptosi_sat type:$x)),
               (select (foge $x, "9223372036854775808.0"), 0x7fffffffffffffff,
                       (select (fole $x, "-9223372036854775808.0"), 0x8000000000000000,
                               (select (funo $x, $x), 0, (fptosi $x))))>;
}

// From integers. Whatever single precision rounds is beyond the range of half precision.

foreach op = [sitofp, uitofp] in {
  foreach type = [i32, i64] in def : Expand<(f16 (op type:$x)), (fptrunc (f32 (op $x)))>;
  def : Expand<(bf16 (op i32:$x)), (fptrunc (f64 (op $x)))>;
  def : Expand<(f64 (op i64:$x)), (fadd (ldexp (f64 (op (hi $x))), 32), (uitofp (lo $x)))>;
  foreach type = [f32, f64] in def : Combine<(type (op (pair $x, 0))), (uitofp $x)>;
}
foreach type = [f32, f64] in def : Combine<(type (sitofp (pair $x, (ashr $x, 31)))), (sitofp $x)>;

// The top 32 significant bits, with one more set if any below them is.
def : Expand<(f32 (uitofp i64:$x)), (seq
  (shl $x, (ctlz (hi $x)):$zeros):$top,
  (ldexp (f32 (uitofp (or (hi $top), (umin (lo $top), 1)))), (sub 32, $zeros)))>;
def : Expand<(f32 (sitofp i64:$x)), (fcopysign (f32 (uitofp (iabs $x))), (raw (hi $x)))>;
def : Expand<(bf16 (uitofp i64:$x)), (seq
  (shl $x, (ctlz (hi $x)):$zeros):$top,
  (fptrunc (ldexp (f64 (uitofp (or (hi $top), (umin (lo $top), 1)))), (sub 32, $zeros))))>;
def : Expand<(bf16 (sitofp i64:$x)), (fcopysign (bf16 (uitofp (iabs $x))), (raw (lshr (hi $x), 16)))>;

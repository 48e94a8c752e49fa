// Selection of the arithmetic that is not simply one instruction's semantics.

#ifndef GCN_TD
include "patterns/conversions.td"
#endif

// 64-bit sums, as a chain of carries.

class Chain<Instruction first, Instruction next> {
  dag Value = (pair (first (lo $x), (lo $y)):$low, (next (hi $x), (hi $y), (second $low)));
}

let Priority = -1 in {
  def : ScalarPat<(add i64:$x, $y), Chain<S_ADD_U32, S_ADDC_U32>.Value>;
  def : ScalarPat<(sub i64:$x, $y), Chain<S_SUB_U32, S_SUBB_U32>.Value>;
  def : VectorPat<(add i64:$x, $y), Chain<V_ADD_CO_U32, V_ADD_CO_CI_U32>.Value>;
  def : VectorPat<(sub i64:$x, $y), Chain<V_SUB_CO_U32, V_SUB_CO_CI_U32>.Value>;
}
def : VectorPat<(add i64:$x, $y), (V_LSHL_ADD_U64 $x, 0, $y)> { let Needs = [Gfx94]; }
def : VectorPat<(add (shl i64:$x, $k), $y), (V_LSHL_ADD_U64 $x, $k, $y), (all (ule $k, 4))>;

defvar Product24 = (mul (sbfe i32:$x, 0, 24), (sbfe $y, 0, 24));
def : VectorPat<Product24, (V_MUL_I32_I24 $x, $y)>;
def : VectorPat<(add Product24, $z), (V_MAD_I32_I24 $x, $y, $z)>;
defvar MaskedProduct = (mul_u24 (and $x, 0xffffff), (and $y, 0xffffff));
def : VectorPat<MaskedProduct, (V_MUL_U32_U24 $x, $y)>;
def : VectorPat<(add MaskedProduct, $z), (V_MAD_U32_U24 $x, $y, $z)> { let Priority = 1; }

// A product of two words is the pair of its halves by now.
def : VectorPat<(add (pair (mul $x, $y), (umulh $x, $y)), $z), (V_MAD_U64_U32 $x, $y, $z)>;
def : VectorPat<(add (pair (mul $x, $y), (smulh $x, $y)), $z), (V_MAD_I64_I32 $x, $y, $z)> { let Priority = 1; }

// So is a word that is widened and scaled, as the index of an array is.
defvar IsScaling = (all (eq (add $k, $rest), 32), (ult (sub $k, 1), 30));
let Priority = 2 in {
  def : VectorPat<(add (pair (shl $x, $k), (lshr $x, $rest)), $z), (V_MAD_U64_U32 $x, (shl 1, $k), $z), IsScaling>;
  def : VectorPat<(add (pair (shl $x, $k), (ashr $x, $rest)), $z), (V_MAD_I64_I32 $x, (shl 1, $k), $z), IsScaling> {
    let Priority = 3;
  }
}

// Saturation and magnitudes.

def : VectorPat<(uaddsat i32:$x, $y), (V_ADD_NC_U32 $x, $y, (Clamp 1))>;
def : VectorPat<(usubsat i32:$x, $y), (V_SUB_NC_U32 $x, $y, (Clamp 1))>;
def : VectorPat<(saddsat i32:$x, $y), (V_ADD_NC_I32 $x, $y, (Clamp 1))>;
def : VectorPat<(ssubsat i32:$x, $y), (V_SUB_NC_I32 $x, $y, (Clamp 1))>;
def : VectorPat<(uaddsat v2i16:$x, $y), (V_PK_ADD_U16 $x, $y, (Clamp 1))>;
def : VectorPat<(usubsat v2i16:$x, $y), (V_PK_SUB_U16 $x, $y, (Clamp 1))>;
def : VectorPat<(saddsat v2i16:$x, $y), (V_PK_ADD_I16 $x, $y, (Clamp 1))>;
def : VectorPat<(ssubsat v2i16:$x, $y), (V_PK_SUB_I16 $x, $y, (Clamp 1))>;
def : VectorPat<(iabs i32:$x), (V_MAX_I32 $x, (V_SUB_NC_U32 0, $x))>;
def : VectorPat<(iabs v2i16:$x), (V_PK_MAX_I16 $x, (V_PK_SUB_I16 0, $x))>;

// Bits. A search that finds nothing gives -1.

def : VectorPat<(ctpop i32:$x), (V_BCNT_U32_B32 $x, 0)>;
def : VectorPat<(ctlz i32:$x), (V_MIN_U32 32, (V_CLZ_I32_U32 $x))>;
def : VectorPat<(cttz i32:$x), (V_MIN_U32 32, (V_CTZ_I32_B32 $x))>;
def : ScalarPat<(ctlz i32:$x), (S_MIN_U32 (S_CLZ_I32_U32 $x), 32)>;
def : ScalarPat<(cttz i32:$x), (S_MIN_U32 (S_CTZ_I32_B32 $x), 32)>;

def : VectorPat<(and (lshr i32:$x, $offset), $mask), (V_BFE_U32 $x, $offset, (ctpop $mask)),
                (all (eq (ctpop (add $mask, 1)), 1))>;
def : VectorPat<(or (and i32:$x, $mask), (and $y, $others)), (V_BFI_B32 $mask, $x, $y), (all (eq (xor $mask, $others), -1))>;

// Any function of three words is its truth table. `v_and_or_b32` and `v_or3_b32` need none.
def : VectorPat<(bitop3 i32:$x, $y, $z, $table), (V_BITOP3_B32 $x, $y, $z, (Bitop3 (and $table, 255)))>;

class TruthOf<Operation op, int a, int b> {
  int Value = !cond(!eq(op, and) : !and(a, b), !eq(op, or) : !or(a, b), true : !xor(a, b));
}

foreach outer = [and, or, xor] in
  foreach inner = [and, or, xor] in
    if !or(!ne(outer, or), !eq(inner, xor)) then {
      defvar table = TruthOf<outer, TruthOf<inner, 0xf0, 0xcc>.Value, 0xaa>.Value;
      def : VectorPat<(outer (inner i32:$x, $y), $z), (V_BITOP3_B32 $x, $y, $z, (Bitop3 (i32 table)))> {
        // Each source may be an inner operation.
        let Priority = !cond(!eq(inner, and) : 0, !eq(inner, or) : 1, true : 2);
      }
    }

def : ScalarPat<(and (lshr i32:$x, $offset), $mask), (S_BFE_U32 $x, (or (shl (ctpop $mask), 16), (and $offset, 31))),
                (all (eq (ctpop (add $mask, 1)), 1))>;
def : ScalarPat<(sbfe i32:$x, 0, 8), (S_SEXT_I32_I8 (raw $x))> { let Priority = 1; }
def : ScalarPat<(sbfe i32:$x, 0, 16), (S_SEXT_I32_I16 (raw $x))> { let Priority = 1; }

class ScalarField<Instruction extract> {
  dag Value = (extract $x, (S_OR_B32 (S_LSHL_B32 (S_AND_B32 $width, 31), 16), (S_AND_B32 $offset, 31)));
  dag Constant = (extract $x, (or (shl (and $width, 31), 16), (and $offset, 31)));
}

def : ScalarPat<(ubfe i32:$x, $offset, $width), ScalarField<S_BFE_U32>.Value>;
def : ScalarPat<(sbfe i32:$x, $offset, $width), ScalarField<S_BFE_I32>.Value>;
def : ScalarPat<(ubfe i32:$x, $offset, $width), ScalarField<S_BFE_U32>.Constant>;
def : ScalarPat<(sbfe i32:$x, $offset, $width), ScalarField<S_BFE_I32>.Constant>;
def : ScalarPat<(fshr i32:$x, $y, $n), (lo (S_LSHR_B64 (pair $y, $x), (S_AND_B32 $n, 31)))>;
def : ScalarPat<(fshr i32:$x, $y, $n), (lo (S_LSHR_B64 (pair $y, $x), (and $n, 31)))>;

// Two halves into a word. Each is the lower half of its source.

defvar Upper = (lshr i32:$y, 16);
def : ScalarPat<(i32 (pack i16:$x, $y)), (S_PACK_LL_B32_B16 (raw $x), (raw $y))>;
def : VectorPat<(i32 (pack i16:$x, $y)), (V_PERM_B32 (raw $y), (raw $x), 0x05040100)>;
def : VectorPat<(i32 (pack i16:$x, (raw Upper))), (V_PERM_B32 $y, (raw $x), 0x07060100)> { let Priority = 1; }
def : VectorPat<(i32 (pack (raw Upper), i16:$x)), (V_PERM_B32 (raw $x), $y, 0x05040302)>;
def : VectorPat<(i32 (pack (i16 (raw (lshr i32:$x, 16))), (raw Upper))), (V_PERM_B32 $y, $x, 0x07060302)> {
  let Priority = 2;
}

foreach type = [f16, bf16] in
  def : VectorPat<(i32 (pack (i16 (raw (type (fptrunc f32:$x)))), (raw (type (fptrunc f32:$y))))),
                  (raw (!cast<Instruction>("V_CVT_PK_" # !toupper(!cast<string>(type)) # "_F32") $x, $y))>;
def : VectorPat<(bf16 (fptrunc f32:$x)), (raw (V_CVT_PK_BF16_F32 $x, "0.0"))>;

// Signs. Where it can, the selector folds these into the instruction that reads them.

multiclass SignPatterns<Operation op, Instruction scalar, Instruction vector, int flip> {
  foreach type = [f16, v2f16, f32] in {
    defvar mask = !xor(!cond(!eq(type, f16) : 0x8000, !eq(type, f32) : 0x80000000, true : 0x80008000), flip);
    def : ScalarPat<(op type:$x), (raw (scalar (raw $x), mask))>;
    def : VectorPat<(op type:$x), (raw (vector mask, (raw $x)))>;
  }
  def : ScalarPat<(op f64:$x), (raw (pair (lo $x), (scalar (hi $x), !xor(0x80000000, flip))))>;
  def : VectorPat<(op f64:$x), (raw (pair (lo $x), (vector !xor(0x80000000, flip), (hi $x))))>;
}

defm : SignPatterns<fneg, S_XOR_B32, V_XOR_B32, 0>;
defm : SignPatterns<fabs, S_AND_B32, V_AND_B32, 0xffffffff>;

// Floating-point arithmetic.

multiclass FloatPatterns<Type type, Instruction fused, Instruction maximum> {
  defvar product = (fmul type:$x, $y);
  def : VectorPat<(fadd product:$p, $z), (fused $x, $y, $z), (all (contracts_with $p))>;
  if !ne(type.Bits, 64) then if !eq(type.Lanes, 1) then {
    def : VectorPat<(fsub product:$p, $z), (fused $x, $y, (neg_if 1, $z)), (all (contracts_with $p))> { let Priority = 1; }
    def : VectorPat<(fsub $z, product:$p), (fused (neg_if 1, $x), $y, $z), (all (contracts_with $p))>;
  }
  def : VectorPat<(fcanonicalize type:$x), (maximum $x, $x)>;
}

defm : FloatPatterns<f16, V_FMA_F16, V_MAX_F16>;
defm : FloatPatterns<f32, V_FMA_F32, V_MAX_F32>;
defm : FloatPatterns<f64, V_FMA_F64, V_MAX_F64>;
defm : FloatPatterns<v2f16, V_PK_FMA_F16, V_PK_MAX_F16>;

// An integer of up to 16 bits goes to half precision in one step.
def : VectorPat<(f16 (fptrunc (f32 (sitofp (sbfe i32:$x, $offset, $width))))),
                (V_CVT_F16_I16 (raw (V_BFE_I32 $x, $offset, $width))), (all (ule $width, 16))>;
def : VectorPat<(f16 (fptrunc (f32 (uitofp (and i32:$x, $mask))))),
                (V_CVT_F16_U16 (raw (V_AND_B32 $mask, $x))), (all (ule $mask, 0xffff))>;

def : VectorPat<(fclass f16:$x, $classes), (V_CMP_CLASS_F16 $x, (raw $classes))>;

def : ScalarPat<(f32 (fpext (f16 (raw Upper)))), (S_CVT_HI_F32_F16 $y)>;

def : VectorPat<(div_scale f32:$x, $y, $z), (V_DIV_SCALE_F32 $x, $y, $z)>;
def : VectorPat<(div_scale f64:$x, $y, $z), (V_DIV_SCALE_F64 $x, $y, $z)>;

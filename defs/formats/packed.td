// The packed vector encoding, VOP3P, and the matrix encodings that are built on it.

#ifndef GCN_TD
include "formats/vector.td"
#endif

// The sources are f32 or one half of a register, and have `neg` and `abs`.
def Mix : Property;
// The instruction only borrows the encoding, and has no modifiers.
def Unpacked : Property;
// Its sources select halves, but cannot be negated.
def NoNegation : Property;

def Vop3pFormat : If<InGfx9, [Format<2, At<31, 23>, 0x1a7, At<22, 16>>], [
  If<Gfx125, [Format<2, At<31, 24>, 0xcc, At<23, 16>>], [Format<2, At<31, 23>, 0x198, At<22, 16>>]>]>;

defvar ThreeSources = ["a", "b", "c"];
defvar SelectHighBits = [59, 60, 14];

def SelectHighPreset : Preset<Split<At<60, 59>, At<14>>, 0b111>;
def SelectLow  : Parts<[Flips<ThreeSources, "HIGH", [11, 12, 13]>, ListOf<"op_sel", "HIGH", ThreeSources>]>;
def SelectHigh : Parts<[Flips<ThreeSources, "LOW_FOR_HIGH", SelectHighBits>,
                        ListOf<"op_sel_hi", "LOW_FOR_HIGH", ThreeSources>]>;
def NegateHalves : Parts<[
  Flips<ThreeSources, "NEG", [61, 62, 63]>, ListOf<"neg_lo", "NEG", ThreeSources>,
  Flips<ThreeSources, "NEG_HI", [8, 9, 10]>, ListOf<"neg_hi", "NEG_HI", ThreeSources>]>;

def MixModifiers : Parts<[
  Flips<ThreeSources, "NEG", [61, 62, 63]>, Flips<ThreeSources, "ABS", [8, 9, 10]>, SelectLow,
  Flips<ThreeSources, "HALF", SelectHighBits>, ListOf<"op_sel_hi", "HALF", ThreeSources>]>;

// A dot product selects halves only if its elements are halves, and not at all on gfx942 and gfx950.
def WholeSources : AllOf<[Dot, AnyOf<[Gfx94, IsOneOf<"a", [i32]>]>]>;

def PackedModifiers : Parts<[
  SelectHighPreset,
  Unless<Unpacked, [Unless<WholeSources, [SelectLow, SelectHigh]>, Unless<NoNegation, [NegateHalves]>]>]>;

// Of the packed instructions, only those that mix precisions and the dot products of floats have DPP.
def PackedWord : Parts<[
  Vop3pFormat, Place<"d", AsIndex, At<7, 0>>, If<Mix, [MixModifiers], [PackedModifiers]>,
  Unless<AnyOf<[Unpacked, NoClamp]>, [Switch<"clamp", 15>]>]>;
def PackedForms : LongForms<PackedWord, Parts<[Require<AnyOf<[Mix, AllOf<[Dot, FloatResult]>]>>, PackedWord]>>;
// On gfx908 an AGPR cannot be written from an SGPR.
def Vop3pEncoding : If<AllOf<[Gfx908, Takes<"d", AGPR>]>, [PackedWord, E64Form, AllSources<[VGPR, INLINE]>],
                       [PackedForms]>;

// MFMA. The result and the accumulator are both VGPRs or both AGPRs. gfx908 has only AGPRs there.

// Modifiers give the formats of A and B, and so their sizes. Here they are `cbsz` and `blgp`.
def MixedFormats : Property;

// `at` is where the instruction starts: after the scales, if it has them.
class MfmaWord<int at> : Parts<[
  If<Gfx908,
     [Place<"d", AsIndex, At<7, 0>, [AGPR]>, Place<"c", AsCode, At<58, 50>, [AGPR]>],
     [Place<"d", AsIndex, At<!add(at, 7), at>>, Place<"c", AsCode, At<!add(at, 58), !add(at, 50)>, NoLiteralKinds>,
      AccumulatorBit<["d", "c"], !add(at, 15)>]>,
  If<MixedFormats,
     [Place<"a", AsCode, At<!add(at, 40), !add(at, 32)>, sizing = ByCbsz>,
      Place<"b", AsCode, At<!add(at, 49), !add(at, 41)>, sizing = ByBlgp>],
     [Place<"a", AsCode, At<!add(at, 40), !add(at, 32)>>, Place<"b", AsCode, At<!add(at, 49), !add(at, 41)>>]>,
  Place<"index", AsCode, At<!add(at, 58), !add(at, 50)>>,
  AccumulatorBit<["a"], !add(at, 59)>, AccumulatorBit<["b"], !add(at, 60)>,
  E64Form, WholeAccumulatorRule,
  Setting<"cbsz", At<!add(at, 10), !add(at, 8)>>,
  Unless<MixedFormats, [Setting<"abid", At<!add(at, 14), !add(at, 11)>>]>,
  Unless<Has<"index">, [
    If<AllOf<[Gfx94, IsOneOf<"a", [f64]>]>, [SettingAs<"blgp", At<!add(at, 63), !add(at, 61)>, Negations>],
                                            [Setting<"blgp", At<!add(at, 63), !add(at, 61)>>]>]>]>;

// A scaled MFMA is `v_mfma_ld_scale_b32` followed by the MFMA itself, with bit 0 of `abid` set.
defvar ScaleOperands = ["scale_a", "scale_b"];
def ScaledMfmaEncoding : Parts<[
  Format<4, At<31, 16>, 0xd3ac, At<86, 80>>, Fix<At<95, 87>, 0x1a7>, Fix<At<75>, 1>,
  Place<"scale_a", AsCode, At<40, 32>, NoLiteralKinds>, Place<"scale_b", AsCode, At<49, 41>, NoLiteralKinds>,
  Flips<ScaleOperands, "HIGH", [11, 12]>, ListOf<"op_sel", "HIGH", ScaleOperands # [""]>,
  Flips<ScaleOperands, "HALF", [59, 60]>, ListOf<"op_sel_hi", "HALF", ScaleOperands # [""]>,
  MfmaWord<64>]>;

def MfmaEncoding : If<Has<"scale_a">, [ScaledMfmaEncoding], [Vop3pFormat, MfmaWord<0>]>;

// WMMA. For integers `neg_lo` says which sources are signed.

def RdnaWmmaEncoding : Parts<[
  Vop3pFormat, E64Form, SelectHighPreset, Place<"d", AsIndex, At<7, 0>>,
  Place<"a", AsCode, At<40, 32>>, Place<"b", AsCode, At<49, 41>>,
  Place<"c", AsCode, At<58, 50>, NoLiteralKinds>, Place<"index", AsCode, At<58, 50>>,
  If<Has<"index">, [Setting<"index_key", At<12, 11>>]>,
  If<OpSel, [SelectLow, SelectHigh]>, NegateHalves, If<Clamps, [Switch<"clamp", 15>]>]>;

// On gfx1250 the bits of `op_sel` and `op_sel_hi` are formats, or hints to keep a factor.

// It has neither.
def NoReuse : Property;

def ReuseHints : Parts<[Switch<"matrix_a_reuse", 13>, Switch<"matrix_b_reuse", 14>]>;

// `at` is where the instruction starts, and `hints` are the modifiers that are written before the signs.
class Cdna5WmmaWord<int at, list<Part> hints> : Parts<[
  E64Form, Place<"d", AsIndex, From<at, 7, 0>>,
  Place<"c", AsCode, From<at, 58, 50>, NoLiteralKinds>, Place<"index", AsCode, From<at, 58, 50>>,
  If<MixedFormats,
     [Place<"a", AsCode, From<at, 40, 32>, sizing = ByFormatOfA>, Setting<"matrix_a_fmt", From<at, 13, 11>>,
      Place<"b", AsCode, From<at, 49, 41>, sizing = ByFormatOfB>,
      Setting<"matrix_b_fmt", Split<From<at, 60, 59>, From<at, 14>>>],
     [Place<"a", AsCode, From<at, 40, 32>>, Place<"b", AsCode, From<at, 49, 41>>, Preset<From<at, 60, 59>, 0b11>,
      If<NoReuse, [Preset<From<at, 14>, 1>]>]>,
  If<Has<"index">, [Setting<"index_key", From<at, 11>>]>, Parts<hints>,
  Flips<ThreeSources, "NEG", !foreach(low, [61, 62, 63], !add(at, low))>, ListOf<"neg_lo", "NEG", ThreeSources>,
  Flips<ThreeSources, "NEG_HI", !foreach(low, [8, 9, 10], !add(at, low))>, ListOf<"neg_hi", "NEG_HI", ThreeSources>,
  If<Clamps, [Switch<"clamp", !add(at, 15)>]>]>;

// The two words that load the scales. They start a scaled product, and can also stand alone.
def WmmaScales : Parts<[
  Place<"scale_a", AsCode, At<40, 32>, NoLiteralKinds>, Place<"scale_b", AsCode, At<49, 41>, NoLiteralKinds>,
  Preset<At<58>, 1>, Setting<"matrix_a_scale", At<11>>, Setting<"matrix_b_scale", At<59>>,
  Setting<"matrix_a_scale_fmt", At<62, 61>>, Setting<"matrix_b_scale_fmt", At<9, 8>>, ReuseHints]>;

def ScaledWmmaEncoding : Parts<[
  If<IsOneOf<"scale_a", [i64]>, [Format<4, At<31, 16>, 0xcc3a, At<87, 80>>], [Format<4, At<31, 16>, 0xcc35, At<87, 80>>]>,
  Fix<At<95, 88>, 0xcc>, Cdna5WmmaWord<64, [WmmaScales]>]>;

def WmmaEncoding : If<Has<"scale_a">, [ScaledWmmaEncoding], [
  If<Gfx125, [Vop3pFormat, Cdna5WmmaWord<0, [Unless<AnyOf<[MixedFormats, NoReuse]>, [ReuseHints]>]>],
             [RdnaWmmaEncoding]>]>;

// The encodings of the vector ALU: 32 and 64 bits, each with DPP, and SDWA and VOPD.

#ifndef GCN_TD
include "formats/properties.td"
#endif

class VectorResult<At range> : If<IsScalarResult, [Place<"d", AsCode, range>], [Place<"d", AsIndex, range>]>;

class FirstSource<At range, list<OperandKind> only = []>
    : If<Reversed, [Place<"a", AsCode, range, only, refuses = [SRC_LDS_DIRECT]>], [Place<"a", AsCode, range, only>]>;

class Signs<string operand, int neg, int abs>
    : If<HasSigns<operand>, [Flip<operand, "NEG", neg>, Flip<operand, "ABS", abs>]>;

// The 32-bit forms. Masks are in VCC, and from gfx11 the top bit of a 16-bit operand's VGPR number selects the half.

class HalfBit<string operand, int position>
    : If<AllOf<[SinceGfx11, IsOneOf<operand, Halves>]>, [Flip<operand, "HIGH", position>]>;

def ShortResult : Parts<[VectorResult<At<24, 17>>, HalfBit<"d", 24>]>;
// The lane of `v_readlane_b32` and `v_writelane_b32` is the only scalar that can be second.
def ShortSecond : If<Takes<"b", VGPR>, [Place<"b", AsIndex, At<16, 9>>, HalfBit<"b", 16>],
                     [Place<"b", AsCode, At<16, 9>>, If<LaneInM0, [FreeM0Rule]>]>;
def ShortMasks  : Parts<[Place<"sd", AsShownVcc>, Place<"c", AsShownVcc>, Unless<Has<"sd">, [OptionalVccRule]>]>;
def ResultInVcc : If<OnlyExec, [Place<"d", AsAbsent>], [If<Compare, [Place<"d", AsShownVcc>, OptionalVccRule]>]>;

// The first word, but for $a, $b and the result of a comparison.
def Vop1Word : Parts<[Format<1, At<31, 25>, 0x3f, At<16, 9>>, ShortResult]>;
def Vop2Word : Parts<[Format<1, At<31>, 0, At<30, 25>>, ShortResult, ShortMasks, Place<"k", AsLiteral>]>;
def VopcWord : Parts<[Format<1, At<31, 25>, 0x3e, At<24, 17>>]>;

def E32Parts : Parts<[
  E32Form, Require<IsShort>, FirstSource<At<8, 0>>, HalfBit<"a", 7>, ShortSecond, ResultInVcc,
  If<Except<Has<"a">, [NoE64, HasConstant, NoSuffix]>, [Suffix<"_e32">]>]>;

// SDWA. The first source's field holds a marker, and each source has a byte of the second word, from bit `at`.

class SdwaSource<string operand, At number, int at> : Parts<[
  If<Gfx8, [Place<operand, AsIndex, number>],
           [Place<operand, AsSdwaCode, Split<number, At<!add(at, 7)>>, refuses = [SRC_LDS_DIRECT]>]>,
  If<HasSigns<operand>, [Signs<operand, !add(at, 4), !add(at, 5)>], [Flip<operand, "SEXT", !add(at, 3)>]>]>;

def SdwaResult : Parts<[
  Switch<"clamp", 45>, If<Except<FloatResult, [Gfx8]>, [Setting<"omod", At<47, 46>>]>,
  If<WholeResult, [Preset<At<42, 40>, 6>],
     [ShownSetting<"dst_sel", At<42, 40>>, ShownSetting<"dst_unused", At<44, 43>>]>]>;

def SdwaMask : If<Gfx8, [Place<"d", AsShownVcc>, Switch<"clamp", 45>],
                        [If<OnlyExec, [Place<"d", AsAbsent>], [Place<"d", AsSdwaMask, At<47, 40>>]>]>;

def SdwaParts : Parts<[
  SdwaForm, Require<HasSdwa>, Unless<AllOf<[Gfx8, Compare]>, [Suffix<"_sdwa">]>, MoreWords<1>, Fix<At<8, 0>, 0xf9>,
  SdwaSource<"a", At<39, 32>, 48>, SdwaSource<"b", At<16, 9>, 56>,
  If<Compare, [SdwaMask], [SdwaResult]>,
  ShownSetting<"src0_sel", At<50, 48>>, If<Has<"b">, [ShownSetting<"src1_sel", At<58, 56>>]>]>;

// DPP. The first source's field holds a marker, and the source is in a further word, from bit `at`.

// Bits of that word.
class From<int at, int high, int low = high> : At<!add(at, high), !add(at, low)>;

class Dpp16Word<At marker, int at> : Parts<[
  If<HasWideOperand, [Require<AnyOf<[InCdna, Gfx1251, Except<Gfx9, [HasWideSource]>]>>]>,
  MoreWords<1>, Fix<marker, 0xfa>, Place<"a", AsIndex, From<at, 7, 0>>,
  If<Except<HasWideDpp, [Gfx9]>, [SettingAs<"dpp_ctrl", From<at, 16, 8>, WideDppControl>],
                                 [Setting<"dpp_ctrl", From<at, 16, 8>>]>,
  ShownSetting<"row_mask", From<at, 31, 28>>, ShownSetting<"bank_mask", From<at, 27, 24>>,
  If<BeforeGfx11, [SettingAs<"bound_ctrl", From<at, 19>, BoundControl>], [Setting<"bound_ctrl", From<at, 19>>]>,
  If<SinceGfx10, [Setting<"fi", From<at, 18>>]>]>;

// The second of the two markers is the one with `fi`.
class Dpp8Word<At marker, int at> : Parts<[
  Require<Except<SinceGfx10, [HasWideDpp]>>,
  MoreWords<1>, Choice<[Pin<marker, 0xe9>, Pin<marker, 0xea>]>, Place<"a", AsIndex, From<at, 7, 0>>,
  Setting<"dpp8", From<at, 31, 8>>, Switch<"fi", !add(marker.Low, 1)>]>;

def ShortDpp : Parts<[
  Require<AllOf<[IsShort, HasDpp]>>, If<Compare, [Require<SinceGfx11>], [If<Has<"a">, [Suffix<"_dpp">]>]>,
  HalfBit<"a", 39>, ShortSecond, ResultInVcc]>;
def DppParts  : Parts<[DppForm, ShortDpp, Dpp16Word<At<8, 0>, 32>, Signs<"a", 52, 53>, Signs<"b", 54, 55>]>;
def Dpp8Parts : Parts<[Dpp8Form, ShortDpp, Dpp8Word<At<8, 0>, 32>]>;

// The 64-bit forms.

defvar NoLiteralKinds = [SGPR, VGPR, AGPR, INLINE];

class LaterSources<list<OperandKind> only> : Parts<[
  Place<"b", AsCode, At<49, 41>, only, refuses = [SRC_LDS_DIRECT]>,
  Place<"c", AsCode, At<58, 50>, only, refuses = [SRC_LDS_DIRECT]>]>;
class AllSources<list<OperandKind> only> : Parts<[FirstSource<At<40, 32>, only>, LaterSources<only>]>;

// Adds the sources to the rest of a 64-bit form, plain and with DPP.
class LongForms<Part plain, Part withDpp = plain> : Choice<[
  Parts<[plain, E64Form, If<InGfx9, [AllSources<NoLiteralKinds>], [AllSources<[]>]>]>,
  Parts<[Require<Except<AllOf<[SinceGfx11, HasDpp]>, [Except<HasWideOperand, [Gfx1251]>]>>,
         withDpp, Suffix<"_e64_dpp">, LaterSources<NoLiteralKinds>, VectorSecondRule,
         Choice<[Parts<[E64DppForm, Dpp16Word<At<40, 32>, 64>]>, Parts<[E64Dpp8Form, Dpp8Word<At<40, 32>, 64>]>]>]>]>;

def Vop3Format : If<Gfx7, [Format<2, At<31, 26>, 0x34, At<25, 17>>], [
  If<InGfx9, [Format<2, At<31, 26>, 0x34, At<25, 16>>], [Format<2, At<31, 26>, 0x35, At<25, 16>>]>]>;
def Vop3Clamp : If<Gfx7, [Switch<"clamp", 11>], [Switch<"clamp", 15>]>;

// `op_sel`. Its list has an entry for the result unless `endsEarly` holds.
class Vop3Halves<Trait endsEarly = OnlyExec> : Parts<[
  Flips<["a", "b", "c"], "HIGH", [11, 12, 13]>, Unless<IsScalarResult, [Flip<"d", "HIGH", 14>]>,
  If<OldIsThird, [Flip<"old", "HIGH", 13>, ListOf<"op_sel", "HIGH", ["a", "b", "old", "d"]>], [
    Unless<UnlistedOpSel, [
      If<endsEarly, [ListOf<"op_sel", "HIGH", ["a", "b"]>], [ListOf<"op_sel", "HIGH", ["a", "b", "c", "d"]>]>]>]>]>;

// Everything else that can be in the bits of `op_sel`.
class Vop3Selection<Part halves> : Parts<[
  If<AllOf<[AlsoHalves, ReadsByte]>, [Flip<"d", "HIGH", 14>, ListOf<"op_sel", "HIGH", ["", "d"]>]>,
  If<AllOf<[AlsoHalves, WritesByte]>, [Flips<["a", "b"], "HIGH", [11, 12]>, ListOf<"op_sel", "HIGH", ["a", "b", ""]>]>,
  If<SelectsScale, [Setting<"scale_sel", At<14, 11>>]>,
  If<AllOf<[Gfx12, ReadsByte]>, [Setting<"byte_sel", Split<At<12>, At<11>>>], [
    If<AllOf<[Gfx12, WritesByte]>, [Setting<"byte_sel", At<14, 13>>], [If<HasOpSel, [halves]>]>]>,
  If<LaneOpSel, [Flips<["a", "b"], "HIGH", [11, 12]>, ListOf<"op_sel", "HIGH", ["a", "b"]>]>,
  If<LaneSwitches, [SettingAs<"bound_ctrl", At<12>, BoundControl>, Switch<"fi", 11>]>]>;

// With a second, scalar result there is no room for `abs` and `op_sel`.
class OnlyNeg<string operand, int neg> : If<HasSigns<operand>, [Flip<operand, "NEG", neg>]>;

class Vop3Word<Part halves> : Parts<[
  Vop3Format, Require<NoneOf<[NoE64, HasConstant]>>, If<Except<IsShort, [NoSuffix]>, [Suffix<"_e64">]>,
  If<OnlyExec, [Place<"d", AsAbsent>, Preset<At<7, 0>, 0x7e>], [VectorResult<At<7, 0>>]>,
  If<Has<"sd">, [Place<"sd", AsCode, At<14, 8>>, OnlyNeg<"a", 61>, OnlyNeg<"b", 62>, OnlyNeg<"c", 63>],
                [Signs<"a", 61, 8>, Signs<"b", 62, 9>, Unless<IsTied<"c">, [Signs<"c", 63, 10>]>]>,
  If<HasTruthTable, [Setting<"bitop3", Split<At<63, 61>, At<10, 8>, At<60, 59>>>]>,
  Vop3Selection<halves>, If<HasClamp, [Vop3Clamp]>, If<HasOmod, [Setting<"omod", At<60, 59>>]>,
  If<AllOf<[LaneInM0, InGfx9]>, [FreeM0Rule]>]>;

def Vop3Encoding : LongForms<Vop3Word<Vop3Halves<>>, Vop3Word<Vop3Halves<Compare>>>;

// All forms of an instruction that has a 32-bit one. `offset` makes its number that of the 64-bit form.
class ShortAndLong<Part word, Part offset> : Choice<[
  Parts<[word, Choice<[E32Parts, SdwaParts, DppParts, Dpp8Parts]>]>,
  Parts<[If<IsShort, [offset]>, Vop3Encoding]>]>;

def Vop1Encoding : ShortAndLong<Vop1Word, If<Gfx8Or9, [NumberOffset<0x140>], [NumberOffset<0x180>]>>;
def Vop2Encoding : ShortAndLong<Vop2Word, NumberOffset<0x100>>;
def VopcEncoding : ShortAndLong<VopcWord, NumberOffset<0>>;

// VOPD. The halves share the literal, and only the first sixteen numbers fit in the first.

class DualHalf<At opcode, Part result, At first, At second> : Parts<[
  Format<2, At<31, 26>, 0x32, opcode>, result, Place<"a", AsCode, first>, Place<"b", AsIndex, second>,
  Place<"c", AsHiddenVcc>, Place<"k", AsLiteral>]>;

// VOPD3 has any two results, a third source and `neg`. `signs` and `later` are the first bits of each half's share.
class Dual3Half<At opcode, At result, At first, int signs, int later> : Parts<[
  Require<Except<Gfx125, [HasConstant]>>, Format<3, At<31, 24>, 0xcf, opcode>, Place<"d", AsIndex, result>,
  Place<"a", AsCode, first, NoLiteralKinds>, Place<"b", AsIndex, From<later, 7, 0>>,
  If<Takes<"c", VGPR>, [Place<"c", AsIndex, From<later, 15, 8>>], [Place<"c", AsCode, From<later, 15, 8>>]>,
  If<HasTruthTable, [Setting<"bitop3", From<later, 15, 8>>]>,
  OnlyNeg<"a", signs>, OnlyNeg<"b", !add(signs, 1)>, Unless<IsTied<"c">, [OnlyNeg<"c", !add(signs, 2)>]>]>;

def OnlyDual3 : AnyOf<[HasTruthTable, HasWideOperand, NumberIn<19, 19>]>;

def DualEncoding : Choice<[
  Parts<[Dual3XForm, Require<NoneOf<[HasTruthTable, NumberIn<23, 24>]>>,
         Dual3Half<At<23, 18>, At<71, 64>, At<8, 0>, 41, 48>]>,
  Parts<[Dual3YForm, Require<NoneOf<[HasWideOperand]>>, Dual3Half<At<17, 12>, At<95, 88>, At<40, 32>, 44, 72>]>,
  Parts<[DualXForm, Require<NumberIn<0, 15>>,
         DualHalf<At<25, 22>, Place<"d", AsIndex, At<63, 56>>, At<8, 0>, At<16, 9>>]>,
  Parts<[DualYForm, Require<NoneOf<[OnlyDual3]>>,
         DualHalf<At<21, 17>, Place<"d", AsDualIndex, At<55, 49>, extraBit = 56>, At<40, 32>, At<48, 41>>]>]>;

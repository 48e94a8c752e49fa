// The encodings of the vector ALU: 32 and 64 bits, each with DPP, and SDWA and VOPD.

// What an instruction's types do not tell. By default a float source has `neg` and `abs`, a float result has `omod`,
// either has `clamp`, and 16-bit operands have `op_sel`: from gfx11 always, and on gfx10 if there is no 32-bit form.
def Clamps     : Property;
def NoClamp    : Property;
def Scales     : Property;
def NoOmod     : Property;
def OpSel      : Property;
def NoOpSel    : Property;
def NoDpp      : Property;
def NoSdwa     : Property;
def NoE64      : Property;
// `op_sel` has two entries, which stand for `fi` and `bound_ctrl`.
def LaneOpSel  : Property;
// The 64-bit form has a truth table where the float modifiers are.
def HasTruthTable : Property;
// On gfx12 the 64-bit form selects a byte of its source, or of its result.
def ReadsByte  : Property;
def WritesByte : Property;
// `op_sel` has a third entry for $old, although the instruction has two sources.
def OldIsThird : Property;
// M0 as the lane number does not take the constant bus.
def LaneInM0 : Property;
// The assembler refuses a result that overlaps a source.
def ResultApart : Property;

defvar Halves = [i16, f16, bf16];
defvar Floats = [f16, bf16, f32, f64, v2f16, v2bf16, v2f32];

def TestsClass  : AllOf<[Compare, IsOneOf<"a", Floats>, NoneOf<[IsOneOf<"b", Floats>]>]>;
def FloatResult : IsOneOf<"d", Floats>;
def HasOmod     : AllOf<[AnyOf<[Scales, FloatResult]>, NoneOf<[NoOmod]>]>;
// The instruction's number is that of a 32-bit form.
def IsShort     : NumberIn<0, 0xff>;
def IsLong      : NoneOf<[IsShort]>;
def HasOpSel    : AllOf<[AnyOf<[OpSel, AllOf<[IsOneOf<"", Halves>, AnyOf<[SinceGfx11, AllOf<[Gfx10, IsLong]>]>]>]>, NoneOf<[NoOpSel]>]>;
def HasClamp    : AllOf<[AnyOf<[Clamps, FloatResult, IsOneOf<"a", Floats>, AllOf<[Gfx10, HasOpSel]>]>, NoneOf<[NoClamp, TestsClass]>]>;
def HasWideSource : Has<"a"> { let LeastBits = 33; }
def HasConstant : Has<"k">;
// From gfx10 `v_cmpx` writes nothing but EXEC.
def OnlyExec    : AllOf<[Compare, WritesExec, SinceGfx10]>;
def IsScalarResult : Takes<"d", SGPR>;

// An AGPR in a 32-bit form has the code of a VGPR.
class VectorResult<At range>
    : If<IsScalarResult, [Place<"d", AsCode, range>], [Place<"d", AsIndex, range>]>;

class Signs<string operand, int neg, int abs>
    : If<TakesSign<operand>, [Flip<operand, "NEG", neg>, Flip<operand, "ABS", abs>]>;

// From gfx11 the top bit of a 16-bit operand's VGPR number selects the half.
class HalfBit<string operand, int position>
    : If<AllOf<[SinceGfx11, IsOneOf<operand, Halves>]>, [Flip<operand, "HIGH", position>]>;

// The first word of the 32-bit forms, but for $a and $b. Masks are in VCC.

def ShortMasks : Parts<[Place<"sd", AsShownVcc>, Place<"c", AsShownVcc>, Unless<Has<"sd">, [OptionalVccRule]>]>;
def ShortResult : Parts<[VectorResult<At<24, 17>>, HalfBit<"d", 24>]>;

def Vop1Word : Parts<[Format<1, At<31, 25>, 0x3f, At<16, 9>>, ShortResult]>;
def Vop2Word : Parts<[Format<1, At<31>, 0, At<30, 25>>, ShortResult, ShortMasks, Place<"k", AsLiteral>]>;
def VopcWord : Parts<[Format<1, At<31, 25>, 0x3e, At<24, 17>>]>;

def ShortCompareResult : If<OnlyExec, [Place<"d", AsAbsent>], [If<Compare, [Place<"d", AsShownVcc>, OptionalVccRule]>]>;
def ShortSecond : Parts<[Place<"b", AsIndex, At<16, 9>>, HalfBit<"b", 16>, ShortCompareResult]>;

// An instruction whose first source is reversed cannot read it from LDS.
def Reversed : Property;
class FirstSource<At range, list<OperandKind> only = []>
    : If<Reversed, [Place<"a", AsCode, range, only, refuses = [SRC_LDS_DIRECT]>], [Place<"a", AsCode, range, only>]>;

def E32Parts : Parts<[
  E32Form, Require<IsShort>, FirstSource<At<8, 0>>, HalfBit<"a", 7>, ShortSecond,
  If<AllOf<[Has<"a">, NoneOf<[NoE64, HasConstant]>]>, [Suffix<"_e32">]>]>;

// SDWA

class SdwaSource<string operand, At number, int at> : If<Has<operand>, [
  Place<operand, AsSdwaCode, Split<number, At<!add(at, 7)>>, refuses = [SRC_LDS_DIRECT]>,
  If<AllOf<[TakesSign<operand>, NoneOf<[AllOf<[TestsClass, NoneOf<[IsOneOf<operand, Floats>]>]>]>]>,
     [Signs<operand, !add(at, 4), !add(at, 5)>], [Flip<operand, "SEXT", !add(at, 3)>]>]>;

def Packs : IsOneOf<"d", [v2f16]>;

def SdwaParts : Parts<[
  SdwaForm, Suffix<"_sdwa">, MoreWords<1>, Fix<At<8, 0>, 0xf9>,
  Require<AllOf<[BeforeGfx11, IsShort, Has<"a">, NoneOf<[NoSdwa, NoE64, HasConstant, HasWideSource, IsOneOf<"d", [f64, i64]>, AllOf<[IsTied<"c">, NoneOf<[Packs]>]>]>]>>,
  SdwaSource<"a", At<39, 32>, 48>, SdwaSource<"b", At<16, 9>, 56>,
  If<Compare,
     [If<OnlyExec, [Place<"d", AsAbsent>], [Place<"d", AsSdwaMask, At<47, 40>>]>],
     [Switch<"clamp", 45>, If<FloatResult, [Setting<"omod", At<47, 46>>]>,
      ShownSetting<"dst_sel", At<42, 40>>, ShownSetting<"dst_unused", At<44, 43>>]>,
  ShownSetting<"src0_sel", At<50, 48>>, If<Has<"b">, [ShownSetting<"src1_sel", At<58, 56>>]>]>;

// DPP. The first source's field holds a marker, and the source is in a further word, which starts at bit `at`.

def MayDpp : AllOf<[AnyOf<[Has<"a">, BeforeGfx11]>, NoneOf<[NoDpp, HasConstant, AllOf<[IsScalarResult, NoneOf<[Compare]>]>]>]>;

class Dpp16Word<At marker, int at> : Parts<[
  MoreWords<1>, Fix<marker, 0xfa>, Place<"a", AsIndex, At<!add(at, 7), at>>,
  If<HasWideOperand, [Require<AnyOf<[InCdna, AllOf<[Gfx9, NoneOf<[HasWideSource]>]>]>>]>,
  If<AllOf<[HasWideOperand, InCdna]>, [SettingAs<"dpp_ctrl", At<!add(at, 16), !add(at, 8)>, WideDppControl>],
                                      [Setting<"dpp_ctrl", At<!add(at, 16), !add(at, 8)>>]>,
  ShownSetting<"row_mask", At<!add(at, 31), !add(at, 28)>>, ShownSetting<"bank_mask", At<!add(at, 27), !add(at, 24)>>,
  If<BeforeGfx11, [SettingAs<"bound_ctrl", At<!add(at, 19)>, BoundControl>], [Switch<"bound_ctrl", !add(at, 19)>]>,
  If<SinceGfx10, [Switch<"fi", !add(at, 18)>]>]>;

// The second of the two markers is the one with `fi`.
class Dpp8Word<At marker, int at> : Parts<[
  Require<AllOf<[SinceGfx10, NoneOf<[HasWideOperand]>]>>,
  MoreWords<1>, Choice<[Pin<marker, 0xe9>, Pin<marker, 0xea>]>, Place<"a", AsIndex, At<!add(at, 7), at>>,
  Setting<"dpp8", At<!add(at, 31), !add(at, 8)>>, Switch<"fi", !add(marker.Low, 1)>]>;

def ShortDpp : Parts<[
  Require<AllOf<[IsShort, MayDpp]>>, If<Compare, [Require<SinceGfx11>], [Suffix<"_dpp">]>, HalfBit<"a", 39>, ShortSecond]>;
def DppParts  : Parts<[DppForm, ShortDpp, Dpp16Word<At<8, 0>, 32>, Signs<"a", 52, 53>, Signs<"b", 54, 55>]>;
def Dpp8Parts : Parts<[Dpp8Form, ShortDpp, Dpp8Word<At<8, 0>, 32>]>;

// The 64-bit forms.

defvar NoLiteralKinds = [SGPR, VGPR, AGPR, INLINE];

class LaterSources<list<OperandKind> only> : Parts<[
  Place<"b", AsCode, At<49, 41>, only, refuses = [SRC_LDS_DIRECT]>,
  Place<"c", AsCode, At<58, 50>, only, refuses = [SRC_LDS_DIRECT]>]>;

// The sources of a 64-bit form, plain or with DPP, after the rest of it. The modifiers of DPP come last.
class LongForms<Part plain, Part withDpp = plain> : Choice<[
  Parts<[plain, E64Form, If<InGfx9, [FirstSource<At<40, 32>, NoLiteralKinds>, LaterSources<NoLiteralKinds>],
                             [FirstSource<At<40, 32>>, LaterSources<[]>]>]>,
  Parts<[Require<AllOf<[SinceGfx11, MayDpp, NoneOf<[HasWideOperand]>]>>,
         withDpp, Suffix<"_e64_dpp">, LaterSources<NoLiteralKinds>, VectorSecondRule,
         Choice<[Parts<[E64DppForm, Dpp16Word<At<40, 32>, 64>]>, Parts<[E64Dpp8Form, Dpp8Word<At<40, 32>, 64>]>]>]>]>;

def Vop3Format : If<InGfx9, [Format<2, At<31, 26>, 0x34, At<25, 16>>], [Format<2, At<31, 26>, 0x35, At<25, 16>>]>;

// The list has an entry for a mask that is the result, except with DPP.
class Vop3Halves<string result = "d"> : Parts<[
  Flips<["a", "b", "c"], "HIGH", [11, 12, 13]>, Unless<IsScalarResult, [Flip<"d", "HIGH", 14>]>,
  If<OldIsThird, [Flip<"old", "HIGH", 13>, ListOf<"op_sel", "HIGH", ["a", "b", "old", "d"]>],
                 [ListOf<"op_sel", "HIGH", ["a", "b", "c", result]>]>]>;

// With a second, scalar result there is no room for `abs` and `op_sel`.
class SignWithoutAbs<string operand, int neg> : If<TakesSign<operand>, [Flip<operand, "NEG", neg>]>;

class Vop3Word<Part halves> : Parts<[
  Vop3Format, Require<NoneOf<[NoE64, HasConstant]>>, If<IsShort, [Suffix<"_e64">]>, If<ResultApart, [ResultApartRule]>,
  If<AllOf<[LaneInM0, InGfx9]>, [FreeM0Rule]>,
  If<OnlyExec, [Place<"d", AsAbsent>, Preset<At<7, 0>, 0x7e>], [VectorResult<At<7, 0>>]>,
  If<Has<"sd">,
     [Place<"sd", AsCode, At<14, 8>>, SignWithoutAbs<"a", 61>, SignWithoutAbs<"b", 62>, SignWithoutAbs<"c", 63>],
     [Signs<"a", 61, 8>, Unless<TestsClass, [Signs<"b", 62, 9>]>, Unless<IsTied<"c">, [Signs<"c", 63, 10>]>]>,
  If<HasTruthTable, [Setting<"bitop3", Split<At<63, 61>, At<10, 8>, At<60, 59>>>]>,
  If<AllOf<[Gfx12, ReadsByte]>, [Setting<"byte_sel", Split<At<12>, At<11>>>],
     [If<AllOf<[Gfx12, WritesByte]>, [Setting<"byte_sel", At<14, 13>>], [If<HasOpSel, [halves]>]>]>,
  If<LaneOpSel, [Flips<["a", "b"], "HIGH", [11, 12]>, ListOf<"op_sel", "HIGH", ["a", "b"]>]>,
  If<HasClamp, [Switch<"clamp", 15>]>, If<HasOmod, [Setting<"omod", At<60, 59>>]>]>;

def Vop3Encoding : LongForms<Vop3Word<Vop3Halves<>>, Vop3Word<If<Compare, [Vop3Halves<"none">], [Vop3Halves<>]>>>;

// All forms of an instruction that has a 32-bit one. `offset` makes its number that of the 64-bit form.
class ShortAndLong<Part word, Part offset> : Choice<[
  Parts<[word, E32Parts]>,
  Parts<[If<IsShort, [offset]>, Vop3Encoding]>,
  Parts<[word, Choice<[SdwaParts, DppParts, Dpp8Parts]>]>]>;

def Vop1Encoding : ShortAndLong<Vop1Word, If<InGfx9, [NumberOffset<0x140>], [NumberOffset<0x180>]>>;
def Vop2Encoding : ShortAndLong<Vop2Word, NumberOffset<0x100>>;
def VopcEncoding : ShortAndLong<VopcWord, NumberOffset<0>>;

// VOPD. The halves share the literal, and only the first sixteen numbers fit in the first.

def DualCommon : Parts<[Place<"c", AsHiddenVcc>, Place<"k", AsLiteral>]>;
def DualEncoding : Choice<[
  Parts<[DualXForm, Require<NumberIn<0, 15>>, Format<2, At<31, 26>, 0x32, At<25, 22>>, DualCommon,
         Place<"d", AsIndex, At<63, 56>>, Place<"a", AsCode, At<8, 0>>, Place<"b", AsIndex, At<16, 9>>]>,
  Parts<[DualYForm, Format<2, At<31, 26>, 0x32, At<21, 17>>, DualCommon,
         Place<"d", AsDualIndex, At<55, 49>, extraBit = 56>, Place<"a", AsCode, At<40, 32>>, Place<"b", AsIndex, At<48, 41>>]>]>;

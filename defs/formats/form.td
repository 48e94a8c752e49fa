// The language of encodings. A form is a list of parts, which put an instruction's operands and modifiers in bits.
//
// A part that names an operand does nothing for an instruction without it, so one form serves many profiles. Nor does
// a fixed or tied operand take a place. The build applies each form to each instruction, and fails if two parts use one
// bit or if an operand has no place.

#ifndef GCN_TD
include "formats/modifiers.td"
#endif

// Bits are counted from the start of the instruction. A field lies within one 32-bit word.
class At<int high, int low = high> {
  int Low = low;
  // The first bit and the width of each piece.
  list<list<int>> Pieces = [[low, !add(!sub(high, low), 1)]];
}

def Nowhere : At<0> { let Pieces = []; }

// A field in pieces, the least significant first.
class Split<At first, At second, At third = Nowhere> : At<first.Low> {
  let Pieces = !listconcat(first.Pieces, second.Pieces, third.Pieces);
}

// Conditions. Any trait is one too, and holds if the instruction has it. A generation holds in that generation.

// A trait that only decides which forms and modifiers an instruction has.
class Property : Trait;

// By the name of the record, in which `*` stands for any text. A pattern that matches nothing is an error. Forms cannot
// ask for it.
class Named<list<string> patterns> : Property {
  list<string> Patterns = patterns;
}

class AllOf<list<Trait> conditions>  : Trait { list<Trait> Conditions = conditions; }
class AnyOf<list<Trait> conditions>  : Trait { list<Trait> Conditions = conditions; }
class NoneOf<list<Trait> conditions> : Trait { list<Trait> Conditions = conditions; }
class NumberIn<int least, int most>  : Trait { int Least = least; int Most = most; }

// The condition holds, and the instruction has none of the exceptions.
class Except<Trait condition, list<Trait> exceptions> : AllOf<[condition, NoneOf<exceptions>]>;

// The instruction has an operand of this name, or with "" any operand, that passes every test that is set.
class Has<string operand> : Trait {
  string Operand = operand;
  list<Type> Types = [];
  OperandKind Accepted = ?;
  bit NeedsSign = 0;
  bit NeedsTie = 0;
  int LeastBits = 0;
}
class IsOneOf<string operand, list<Type> types> : Has<operand> { let Types = types; }
class Takes<string operand, OperandKind kind>   : Has<operand> { let Accepted = kind; }
class TakesSign<string operand>                 : Has<operand> { let NeedsSign = 1; }
class IsTied<string operand>                    : Has<operand> { let NeedsTie = 1; }
def HasWideOperand : Has<""> { let LeastBits = 33; }

def InGfx9      : AnyOf<AllGfx9>;
def Gfx8Or9     : Except<InGfx9, [Gfx7]>;
def InCdna      : AnyOf<AllCdna>;
def BeforeGfx11 : AnyOf<UpToGfx10>;
def SinceGfx10  : AnyOf<FromGfx10>;
def SinceGfx11  : AnyOf<FromGfx11>;

// Parts that hold other parts.

class Part;
class If<Trait condition, list<Part> parts, list<Part> otherwise = []> : Part {
  Trait Condition = condition;
  list<Part> Then = parts;
  list<Part> Otherwise = otherwise;
}
class Parts<list<Part> parts>                   : If<AllOf<[]>, parts>;
class Unless<Trait condition, list<Part> parts> : If<condition, [], parts>;
// One encoding for each alternative. The encoder takes the first that fits.
class Choice<list<Part> alternatives> : Part { list<Part> Alternatives = alternatives; }
// There is no such encoding unless the condition holds.
class Require<Trait condition> : Part { Trait Condition = condition; }

// Parts with constant bits.

class Constant<At range, int value, bit identifies, bit isShared> : Part {
  At Field = range;
  int Value = value;
  // The decoder tells encodings apart by these bits.
  bit Identifies = identifies;
  // An operand or a modifier may be in the same bits.
  bit IsShared = isShared;
}
class Fix<At range, int value>    : Constant<range, value, 1, 0>;
// Narrows an operand or a modifier to one value.
class Pin<At range, int value>    : Constant<range, value, 1, 1>;
// What the encoder writes in bits that nothing else decides.
class Preset<At range, int value> : Constant<range, value, 0, 1>;

// The size in 32-bit words, the bits that tell the format from others, and the opcode field.
class Format<int words, At prefixField, int prefix, At opcode> : Part {
  int Words = words;
  At PrefixField = prefixField;
  int Prefix = prefix;
  At Opcode = opcode;
}
class MoreWords<int count> : Part { int Count = count; }
// What is added to the instruction's number.
class NumberOffset<int offset> : Part { int Offset = offset; }
// What is printed after the mnemonic.
class Suffix<string text> : Part { string Text = text; }

// As a part, says which variant of `Form` an encoding is. The first is the default, and the encoder tries them in
// this order.
class FormKind<string doc> : Part { string Doc = doc; }
def PlainForm       : FormKind<"The only form of an instruction outside the vector ALU.">;
def E32Form         : FormKind<"A 32-bit vector encoding: VOP1, VOP2, VOPC or VINTRP.">;
def E64Form         : FormKind<"A 64-bit vector encoding: VOP3, VOP3P or VINTERP.">;
def SdwaForm        : FormKind<"A 32-bit vector encoding, and a word that selects bytes or halves.">;
def DppForm         : FormKind<"A 32-bit vector encoding, and a word that takes the first source from another lane.">;
def Dpp8Form        : FormKind<"The same, with any permutation of each eight lanes.">;
def E64DppForm      : FormKind<"A 64-bit vector encoding with the word of `Dpp`.">;
def E64Dpp8Form     : FormKind<"A 64-bit vector encoding with the word of `Dpp8`.">;
def DualXForm       : FormKind<"The first half of a VOPD instruction.">;
def DualYForm       : FormKind<"The second half of a VOPD instruction.">;
def Dual3XForm      : FormKind<"The first half of a VOPD3 instruction, which has three sources and no literal.">;
def Dual3YForm      : FormKind<"The second half of a VOPD3 instruction.">;
def BothOffsetsForm : FormKind<"A scalar memory instruction of gfx9 with both an SGPR and an immediate offset.">;

// As a part, a rule that the assembler checks. Each becomes a constant of `Rules`.
class Rule<string doc> : Part { string Doc = doc; }
def WholeAccumulatorRule : Rule<"The result is the accumulator's register, or does not overlap it.">;
def OptionalVccRule      : Rule<"Assembly text may leave out VCC.">;
def EvenDataRule         : Rule<"The first source is an even register.">;
def FreeM0Rule           : Rule<"M0 as a source does not take the constant bus.">;
def VectorSecondRule     : Rule<"The second source is a VGPR, unless the processor has `DppScalarSrc1`.">;

// Operands.

// How an operand becomes bits, and what it can be. Each becomes a variant of `Codec`.
class Codec<string doc, list<OperandKind> holds, bit isShown = 1> {
  string Doc = doc;
  list<OperandKind> Holds = holds;
  bit IsShown = isShown;
}

def AsCode          : Codec<"An operand code: a scalar register, a constant, or a VGPR from 256.",
                            [SGPR, VGPR, AGPR, INLINE, LITERAL]>;
def AsSdwaCode      : Codec<"An operand code with its top bit inverted.", [SGPR, VGPR, INLINE]>;
def AsSdwaMask      : Codec<"0 for VCC, or a scalar code with bit 7 set.", [SGPR]>;
def AsPairCode      : Codec<"Half of a scalar code.", [SGPR]>;
def AsQuadCode      : Codec<"A quarter of a scalar code.", [SGPR]>;
def AsIndex         : Codec<"The number of a VGPR or an AGPR.", [VGPR, AGPR]>;
def AsDualIndex     : Codec<"Half of a VGPR's number. Its lowest bit is the opposite of the extra bit.", [VGPR]>;
def AsEnabledIndex  : Codec<"The number of a VGPR if the extra bit is set, and otherwise `off`.", [VGPR, OFF]>;
def AsAddressList   : Codec<"The VGPRs of an image address, each in a byte of its own.", [VGPR]>;
def AsNumber        : Codec<"The immediate itself.", [IMMEDIATE, LABEL]>;
def AsLiteral       : Codec<"Always the word after the instruction.", [LITERAL]>;
def AsShownVcc      : Codec<"No bits: it is VCC, and is written so.", [SGPR]>;
def AsShownOff      : Codec<"No bits: it is absent, and is written `off`.", [OFF]>;
def AsOffsetInstead : Codec<"No bits: it is absent, and the immediate offset is written in its place.", [OFF]>;
def AsHiddenVcc     : Codec<"No bits and no text: it is VCC.", [SGPR], 0>;
def AsAbsent        : Codec<"No bits and no text: it is absent.", [OFF], 0>;
// These two need no part: they are what a fixed and a tied operand have.
def AsImplicit      : Codec<"No bits and no text: it is its fixed register.", [SGPR], 0>;
def AsSameRegister  : Codec<"No bits and no text: it is the register of another operand.", [SGPR, VGPR, AGPR], 0>;

// What decides the size of a register. Each becomes a variant of `Sizing`.
class Sizing<string doc> { string Doc = doc; }
def ByType          : Sizing<"The operand's type.">;
def ByTypeAnywhere  : Sizing<"The type, and the register need not be aligned.">;
def ByStatus        : Sizing<"The type, and one more register for the status if `tfe` is set.">;
def ByImageData     : Sizing<"The components of `dmask`, with `d16` and `tfe`.">;
def ByImageAddress  : Sizing<"The shape, with `dim` and `a16`. The slot's size is a limit, unless it is 0.">;
def ByAnyAddress    : Sizing<"Nothing in the instruction. The decoder gives the least size that the shape allows.">;
def ByCbsz          : Sizing<"The matrix format in `cbsz`.">;
def ByBlgp          : Sizing<"The matrix format in `blgp`.">;
def ByFormatOfA     : Sizing<"The matrix format in `matrix_a_fmt`.">;
def ByFormatOfB     : Sizing<"The matrix format in `matrix_b_fmt`.">;

class Place<string operand, Codec codec, At range = Nowhere, list<OperandKind> only = [], int extraBit = -1,
            int dwords = -1, Sizing sizing = ByType, list<NamedRegister> refuses = []> : Part {
  string Operand = operand;
  Codec Encoded = codec;
  At Field = range;
  // If not empty, narrows what the operand accepts.
  list<OperandKind> Only = only;
  // The bit that makes a VGPR an AGPR, or that the codec names.
  int ExtraBit = extraBit;
  // The size of the register, if it is not that of the type.
  int Dwords = dwords;
  Sizing SizedBy = sizing;
  list<NamedRegister> Refuses = refuses;
}

// The bit that makes a VGPR an AGPR, for operands that are placed elsewhere.
class AccumulatorBit<list<string> operands, int position> : Part {
  list<string> Operands = operands;
  int Position = position;
}

// Where the registers of an `AsAddressList` go.
class AddressBytes<list<int> lows> : Part { list<int> Lows = lows; }

// Modifiers. `modifiers.td` defines their names.

// The bit that an operand's modifier flips. HIGH may have the top bit of the operand's own VGPR number.
class Flip<string operand, string modifier, int position> : Part {
  string Operand = operand;
  string Modifier = modifier;
  int Position = position;
}

// The same for several operands, each with its bit.
class Flips<list<string> operands, string modifier, list<int> positions>
    : Parts<!foreach(i, !range(operands), Flip<operands[i], modifier, positions[i]>)>;

// The field of a trailing modifier. They are printed in the order of these parts.
class Setting<string modifier, At range> : Part {
  string Modifier = modifier;
  At Field = range;
  // If not the modifier's usual one.
  Notation Written = ?;
  bit IsSigned = 0;
  bit IsAlwaysShown = 0;
  // For a list such as `op_sel`: the operands' modifier that it shows, and the operands. "" stands for a zero.
  string Listed = "";
  list<string> Operands = [];
}
class Switch<string modifier, int position>                   : Setting<modifier, At<position>>;
class SignedSetting<string modifier, At range>                : Setting<modifier, range> { let IsSigned = 1; }
class ShownSetting<string modifier, At range>                 : Setting<modifier, range> { let IsAlwaysShown = 1; }
class SettingAs<string modifier, At range, Notation notation> : Setting<modifier, range> { let Written = notation; }
class ListOf<string modifier, string listed, list<string> operands> : Setting<modifier, Nowhere> {
  let Listed = listed;
  let Operands = operands;
}

// A switch that is always on.
class SwitchedOn<string modifier, int position> : Parts<[Switch<modifier, position>, Pin<At<position>, 1>]>;

// What an operand can be, and what can be done to it on the way.

#ifndef GCN_TD
include "generic/pure-hardware.td"
#endif

// Each becomes a constant of `Accepts`.
class OperandKind<string doc> {
  string Doc = doc;
}

def SGPR      : OperandKind<"An SGPR, or a named scalar register such as VCC.">;
def VGPR      : OperandKind<"A VGPR.">;
def AGPR      : OperandKind<"An AGPR, on the processors that have them.">;
def INLINE    : OperandKind<"A constant that has an operand code of its own.">;
def LITERAL   : OperandKind<"A constant in a 32-bit word after the instruction.">;
def IMMEDIATE : OperandKind<"A number in a field of the instruction.">;
def LABEL     : OperandKind<"A branch target: the signed number of dwords from the next instruction.">;
def OFF       : OperandKind<"Nothing: the operand is optional.">;

// Each becomes a constant of `SourceMods`.
class SourceModifier<string name, string doc> {
  string Name = name;
  string Doc = doc;
}

def : SourceModifier<"NEG", "Negate; of a packed source, what the low half of the result reads.">;
def : SourceModifier<"ABS", "Take the absolute value, before negating.">;
def : SourceModifier<"SEXT", "Extend the sign of the byte or half that SDWA selects. With `LITERAL`, that has 64 bits.">;
def : SourceModifier<"NEG_HI", "Negate what the high half of a packed result reads.">;
def : SourceModifier<"HIGH", "`op_sel`: read or write the upper half.">;
def : SourceModifier<"LOW_FOR_HIGH", "`op_sel_hi` is 0: the high half of a packed result reads the lower half.">;
def : SourceModifier<"HALF", "A source of `v_fma_mix*` is an f16, and not an f32.">;
def : SourceModifier<"LITERAL", "Encode a constant as a literal even if it is inline. It changes no result.">;

// Zero has the code `Zero`, the positive integers follow it, and then the negative ones.
def InlineIntegers {
  int Zero = 128;
  int Most = 64;
  int Least = -16;
}

// The operand codes of a literal of one word and of two, and that of v0.
def OperandCodes {
  int Literal = 255;
  int WideLiteral = 254;
  int FirstVgpr = 256;
}

// `f64` has the upper and the lower word.
class InlineFloat<int operandCode, string text, int f16, int bf16, int f32, list<int> f64, string longText = text> {
  int Code = operandCode;
  list<string> Texts = [text, longText];
  list<int> Patterns = [f16, bf16, f32] # f64;
  list<Generation> Lacking = [];
}

def : InlineFloat<240, "0.5",  0x3800, 0x3f00, 0x3f000000, [0x3fe00000, 0]>;
def : InlineFloat<241, "-0.5", 0xb800, 0xbf00, 0xbf000000, [0xbfe00000, 0]>;
def : InlineFloat<242, "1.0",  0x3c00, 0x3f80, 0x3f800000, [0x3ff00000, 0]>;
def : InlineFloat<243, "-1.0", 0xbc00, 0xbf80, 0xbf800000, [0xbff00000, 0]>;
def : InlineFloat<244, "2.0",  0x4000, 0x4000, 0x40000000, [0x40000000, 0]>;
def : InlineFloat<245, "-2.0", 0xc000, 0xc000, 0xc0000000, [0xc0000000, 0]>;
def : InlineFloat<246, "4.0",  0x4400, 0x4080, 0x40800000, [0x40100000, 0]>;
def : InlineFloat<247, "-4.0", 0xc400, 0xc080, 0xc0800000, [0xc0100000, 0]>;
// 1 / 2pi
let Lacking = [Gfx7] in
def : InlineFloat<248, "0.15915494", 0x3118, 0x3e22, 0x3e22f983, [0x3fc45f30, 0x6dc9c882], "0.15915494309189532">;

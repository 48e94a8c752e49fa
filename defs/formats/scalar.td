// The encodings of the scalar ALU and of program control. They are the same in every generation.

#ifndef GCN_TD
include "register-classes.td"
#endif

// A constant $k is a literal, or an immediate in this field.
class ConstantIn<At range> : If<Takes<"k", LITERAL>, [Place<"k", AsLiteral>], [Place<"k", AsNumber, range>]>;

def ScalarResult  : Place<"d", AsCode, At<22, 16>>;
def ScalarSources : Parts<[Place<"a", AsCode, At<7, 0>>, Place<"b", AsCode, At<15, 8>>]>;

def Sop2Encoding : Parts<[Format<1, At<31, 30>, 0b10, At<29, 23>>, ScalarResult, ScalarSources, Place<"k", AsLiteral>]>;
def Sop1Encoding : Parts<[Format<1, At<31, 23>, 0x17d, At<15, 8>>, ScalarResult, ScalarSources, ConstantIn<At<7, 0>>]>;
def SopcEncoding : Parts<[Format<1, At<31, 23>, 0x17e, At<22, 16>>, ScalarSources, ConstantIn<At<15, 8>>]>;
def SoppEncoding : Parts<[Format<1, At<31, 23>, 0x17f, At<22, 16>>, ConstantIn<At<15, 0>>]>;

// The one register is the result if there is one, and otherwise a source.
def SopkEncoding : Parts<[
  Format<1, At<31, 28>, 0b1011, At<27, 23>>,
  ScalarResult, Place<"a", AsCode, At<22, 16>, [SGPR]>, ConstantIn<At<15, 0>>, Place<"value", AsLiteral>]>;

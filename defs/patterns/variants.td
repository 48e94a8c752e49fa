// Instructions that do the work of another in a special case, which shows only once registers are assigned.

#ifndef GCN_TD
include "patterns/select-alu.td"
#endif

class Variant<Instruction general, Instruction special> {
  Instruction General = general;
  Instruction Special = special;
}

// An instruction whose result lands in the register of its last source may have a shorter form, with the two tied.
class InPlace<Instruction free, Instruction tied> : Variant<free, tied>;

def : InPlace<V_FMA_F32, V_FMAC_F32>;
def : InPlace<V_FMA_F64, V_FMAC_F64>;
def : InPlace<V_MAD_F32, V_MAC_F32>;

// A comparison whose result only restricts EXEC can write that itself.
class ToExec<string name> : Variant<!cast<Instruction>("V_CMP_" # name), !cast<Instruction>("V_CMPX_" # name)>;

foreach type = ["I32", "U32", "I64", "U64"] in
  foreach test = ["LT", "EQ", "LE", "GT", "NE", "GE"] in
    def : ToExec<test # "_" # type>;
foreach type = ["F32", "F64"] in
  foreach test = ["LT", "EQ", "LE", "GT", "LG", "GE", "O", "U", "NGE", "NLG", "NGT", "NLE", "NEQ", "NLT"] in
    def : ToExec<test # "_" # type>;

// An instruction whose result lands in the register of its last source may have a shorter form, with the two tied.

class InPlace<Instruction free, Instruction tied> {
  Instruction Free = free;
  Instruction WithTie = tied;
}

def : InPlace<V_FMA_F32, V_FMAC_F32>;
def : InPlace<V_FMA_F64, V_FMAC_F64>;
def : InPlace<V_MAD_F32, V_MAC_F32>;

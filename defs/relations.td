// Tables from one opcode to another, for the passes that are written in Rust.

#ifndef GCN_TD
include "generic/graphics.td"
#endif

// Becomes a variant of `OpcodeMap`, for `Opcode::related`. Each pair is `(FROM TO)`.
class OpcodeMap<string doc, list<dag> pairs = []> {
  string Doc = doc;
  list<dag> Pairs = pairs;
  // Unless both are empty, each instruction is also paired with the one that has these around its name.
  string Prefix = "";
  string Suffix = "";
}

def TwoAddresses : OpcodeMap<"The LDS instruction that does the same at two offsets.", [
  (DS_LOAD_B32 DS_LOAD_2ADDR_B32), (DS_LOAD_B64 DS_LOAD_2ADDR_B64),
  (DS_STORE_B32 DS_STORE_2ADDR_B32), (DS_STORE_B64 DS_STORE_2ADDR_B64)]>;

def OnPairs : OpcodeMap<"The instruction that does the same to both words of pairs.", [
  (V_ADD_F32 V_PK_ADD_F32), (V_MUL_F32 V_PK_MUL_F32), (V_FMA_F32 V_PK_FMA_F32), (V_FMAAK_F32 V_PK_FMA_F32)]>;

let Suffix = "_G16" in
def NarrowGradients : OpcodeMap<"The image instruction that takes gradients of 16 bits.">;

let Prefix = "BASED_" in
def WithBase : OpcodeMap<"The flat instruction that takes a base in SGPRs too.">;

def SlowOnLanes : OpcodeMap<"The vector instruction whose cost bank selection charges for an operation.", [
  (mul V_MUL_LO_U32), (umulh V_MUL_HI_U32), (smulh V_MUL_HI_I32)]>;

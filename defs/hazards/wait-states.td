// The wait states that gfx7 to gfx9 and CDNA need between instructions, apart from those of matrix multiplication.
// A rule without `Erratum` is in the manuals' table "Required Software-inserted Wait States", or is applied by LLVM 22.

#ifndef GCN_TD
include "hazards/classes.td"
#endif

// Rules add up: where several apply, the longest gap counts.
class Separate<list<Participant> first, RegisterSpan registers, list<Participant> second, int states, string doc, list<Feature> needs = []>
    : PairRule<[WaitStates] # needs, first, registers, second, [States<states>], doc>;

def VectorMemoryOrLds : AnyOf<[Vmem, Lds]>;
def LaneReads         : Named<["V_READLANE_B32", "V_READFIRSTLANE_B32"]>;
def LaneSelects       : Named<["V_READLANE_B32", "V_WRITELANE_B32"]>;
def VectorCompareExec : AllOf<[Valu, WritesExec]>;

// Scalar registers that the vector ALU writes.
class ToVmem<list<Feature> needs> : Separate<[Writes<Valu>], ScalarRegisters, [Reads<Vmem>, UnderExec<Vmem>], 5,
    "vector memory reads a scalar register that the vector ALU wrote", needs>;

let Without = [Gfx7] in
def SgprToVmem : ToVmem<[]>;
// LLVM does without it on gfx7, and the compiler keeps it all the same.
let IsPrecaution = 1 in
def SgprToVmemGfx7 : ToVmem<[Gfx7]>;
def SgprToLaneSelect : Separate<[Writes<Valu>], ScalarRegisters, [Reads<LaneSelects, ["b"]>], 4,
    "a lane is selected by a scalar register that the vector ALU wrote">;
def SgprToValu : Separate<[Writes<Valu>], ScalarRegisters, [Reads<Valu>], 2,
    "the vector ALU reads a scalar register that it wrote", [Gfx94]>;
def VccToDivFmas : Separate<[Writes<Valu>], OnlyRegister<VCC>, [Reads<Named<["V_DIV_FMAS_*"]>>], 4,
    "`v_div_fmas` reads VCC after the vector ALU wrote it">;
def ExecToLaneAccess : Separate<[Writes<Valu>], OnlyRegister<EXEC>, [UnderExec<AnyOf<[LaneReads, LaneSelects]>>], 4,
    "a single lane is accessed after the vector ALU wrote EXEC", [Gfx94]>;

class ToZeroFlag<NamedRegister mask>
    : Separate<[Writes<Valu>], OnlyRegister<mask>, [Issues<Valu>], 5,
               "the vector ALU reads VCCZ or EXECZ after it wrote VCC or EXEC"> {
  let SecondIf = [ReadsZeroFlag];
  let Operands = Unrelated;
  let Erratum = "Vega and CDNA manuals, 4.5";
}

def VccToZeroFlag  : ToZeroFlag<VCC>;
def ExecToZeroFlag : ToZeroFlag<EXEC>;

let SecondIf = [IsDpp] in {
  def ExecToDpp : Separate<[Writes<Valu>], OnlyRegister<EXEC>, [UnderExec<Valu>], 5,
      "DPP follows a write of EXEC by the vector ALU">;
  // The result counts as read, because lanes without a source keep it.
  def VgprToDpp : Separate<[Writes<EveryInstruction>], VectorRegisters, [Touches<Valu>], 2,
      "DPP reads a VGPR that was just written">;
}

// Results that are not forwarded. A load to LDS reads its address as the vector ALU would.
def ValuOrToLds : AnyOf<[Valu, ToLds]>;
def VgprToLaneRead : Separate<[Writes<Valu>], VectorRegisters, [Reads<LaneReads>], 1,
    "a lane is read from a VGPR that the vector ALU wrote", [Gfx94]>;
def TransToValu : Separate<[Writes<Trans>], VectorRegisters, [Reads<Except<ValuOrToLds, [Trans]>>], 1,
    "another kind of vector instruction reads the result of a transcendental one", [Gfx94]>;

class PartialWrite<Trait writers, list<Condition> conditions, string doc>
    : Separate<[Writes<writers>], VectorRegisters, [Touches<ValuOrToLds>], 1, doc, [Gfx94]> {
  let FirstIf = conditions;
}

def PartToValu : PartialWrite<Valu, [WritesPart], "the vector ALU uses a VGPR of which a part was just written">;

let Erratum = "LLVM 24, GCNHazardRecognizer" in
def MixedHalfToValu : PartialWrite<Named<["V_FMA_MIXLO_F16", "V_FMA_MIXHI_F16"]>, [],
    "the vector ALU uses a VGPR of which a half was just written">;

// This holds for the lowest part too, which is otherwise forwarded.
def ToSmallFloats : Named<["V_CVT_PK_FP8_F32", "V_CVT_PK_BF8_F32", "V_CVT_SR_*8_F32", "V_CVT_SCALEF32_PK_FP8_*",
                           "V_CVT_SCALEF32_PK_BF8_*"]>;
let Erratum = "CDNA 4 manual, 7.3" in
def PartsOfOneResult : Separate<[Writes<ToSmallFloats>], VectorRegisters, [Writes<ToSmallFloats>], 1,
    "two conversions in a row write parts of one VGPR", [Gfx94]>;

let IsPrecaution = 1 in {
  // Whether these write a part depends on selector bits that differ from one to the next.
  def BytesToValu : PartialWrite<Named<["V_CVT_SR_*8_F32", "V_CVT_SCALEF32_*PK_FP4_*", "V_CVT_SCALEF32_SR_*8_*"]>, [],
      "the vector ALU uses a VGPR of which a byte was just written">;
  // LLVM takes this bit of a packed instruction for the op_sel bit of a result.
  def PackedToValu : PartialWrite<Except<Packed, [Mfma]>, [ReadsUpperForHigh],
      "the vector ALU uses the result of a packed instruction">;
}

def LaneSwaps : Named<["V_PERMLANE*_SWAP_B32"]>;
def VgprToLaneSwap : Separate<[Writes<Valu>], VectorRegisters, [Reads<LaneSwaps>], 2,
    "lanes are swapped in a VGPR that the vector ALU wrote", [Gfx950Insts]>;
def CompareToLaneSwap : Separate<[Issues<VectorCompareExec>], NoRegisters, [Issues<LaneSwaps>], 4,
    "lanes are swapped after `v_cmpx`", [Gfx950Insts]>;

// A store of more than 64 bits reads its data late.
def WideStores       : Except<AllOf<[Vmem, MayStore, WithOperandOver<"vdata", 64>]>, [Image]>;
def WideFlatStores   : Except<WideStores, [Buffer]>;
def WideBufferStores : AllOf<[WideStores, Buffer]>;

class LateData<Trait stores, int states, list<Feature> needs = []>
    : Separate<[Reads<stores, ["vdata"]>], VectorRegisters, [Writes<Valu>], states,
               "the vector ALU overwrites the data of a wide store", needs>;

def FlatStoreData      : LateData<WideFlatStores, 1>;
def FlatStoreDataGfx94 : LateData<WideFlatStores, 2, [Gfx94]>;
let FirstIf = [HasConstantOffset] in {
  def BufferStoreData      : LateData<WideBufferStores, 1>;
  def BufferStoreDataGfx94 : LateData<WideBufferStores, 2, [Gfx94]>;
}
let Erratum = "llvm-project PR 197267" in
def AnyBufferStoreData : LateData<WideBufferStores, 1, [Gfx94]>;

class LoadOverData<Trait stores, list<Condition> conditions>
    : Separate<[Reads<stores, ["vdata"]>], VectorRegisters, [Writes<VectorMemoryOrLds>], 1,
               "a load overwrites the data of a wide store"> {
  let FirstIf = conditions;
  let Erratum = "Vega and CDNA manuals, 4.5";
}

def LoadOverFlatData   : LoadOverData<WideFlatStores, []>;
def LoadOverBufferData : LoadOverData<WideBufferStores, [HasConstantOffset]>;

// Hardware registers and M0.
def SetRegisters : Named<["S_SETREG_*"]>;
class AfterSetreg<int states, list<Feature> needs>
    : Separate<[Issues<SetRegisters>], NoRegisters, [Issues<SetRegisters>, Issues<Named<["S_GETREG_B32"]>>], states,
               "a hardware register is accessed after `s_setreg` wrote it", needs> {
  let Operands = SameHardwareRegister;
}

let Without = [Gfx7] in
def SetregToAccess     : AfterSetreg<2, []>;
def SetregToAccessGfx7 : AfterSetreg<1, [Gfx7]>;

let Erratum = "Vega and CDNA manuals, 4.5" in {
  def VskipToGetreg : Separate<[Issues<Named<["S_SETVSKIP"]>>], NoRegisters, [Issues<Named<["S_GETREG_B32"]>>], 2,
      "a hardware register is read after `s_setvskip`">;
  let FirstIf = [WritesVskip] in
  def VskipToVector : Separate<[Issues<SetRegisters>], NoRegisters, [Issues<AnyOf<[Valu, Vmem, Lds]>>], 2,
      "a vector instruction follows a write of VSKIP by `s_setreg`">;
}

def LoadsToLds : Group<AllOf<[ToLds, MayLoad]>, "Loads from memory into LDS.">;

class AfterM0<Trait readers, list<Condition> conditions = []>
    : Separate<[Writes<Salu>], OnlyRegister<M0>, [Issues<readers>], 1, "M0 is used right after the scalar ALU wrote it"> {
  let SecondIf = conditions;
  let Operands = Unrelated;
}

def M0Senders : Named<["S_SENDMSG*", "S_TTRACEDATA"]>;
def M0Readers : AnyOf<[M0Senders, LoadsToLds, Named<["S_MOVREL*", "DS_*_ADDTID_B32", "V_INTERP_*"]>]>;

let Without = [Gfx8] in
def M0ToReader : AfterM0<M0Readers>;
let Without = [Gfx7] in
def M0ToGds    : AfterM0<Lds, [HasGdsBit]>;
// LLVM keeps only some of that on gfx8, and none on gfx7.
let Needs = [Gfx8], Without = [Gfx7] in
def M0ToSenderGfx8 : AfterM0<M0Senders>;
let Needs = [Gfx8], IsPrecaution = 1 in {
  def M0ToReaderGfx8 : AfterM0<M0Readers>;
  def M0ToGdsGfx8    : AfterM0<Lds, [HasGdsBit]>;
}

// Dot products forward their result only to the accumulator of the same instruction.
let Opcodes = OtherOpcode in
def DotToOther : Separate<[Writes<Dot>], VectorRegisters, [Touches<Except<AnyOf<[Valu, Vmem, Lds]>, [Mfma]>>], 3,
    "another instruction uses the result of a dot product", [Cdna]>;
let Opcodes = SameOpcode in
def DotToFactor : Separate<[Writes<Dot>], VectorRegisters, [Reads<Dot, ["a", "b"]>], 3,
    "the result of a dot product is a factor of the next", [Cdna]>;

let Without = [ReplayCounter] in
def Replay : SpecialRule<[Xnack],
    "a run of memory instructions that may be replayed overwrites one of its sources, or stores after a load">;
def CheckedRun : Figure<5, "How far back in a run LLVM 22 looks, and so does the emulator unless it is pedantic.">;

def BranchesOnVcc : Group<Named<["S_CBRANCH_VCC*"]>, "Branches on VCCZ.">;
def StaleVccz : SpecialRule<[WaitStates], "a branch reads VCCZ after a write to half of VCC">;

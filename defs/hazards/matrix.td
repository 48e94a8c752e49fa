// The wait states around the matrix multiplications of CDNA, most of which depend on the passes that one takes.
// A rule without `Erratum` is in the manuals' table "Required NOPs" of the matrix opcodes, or is applied by LLVM 22.

#ifndef GCN_TD
include "hazards/wait-states.td"
#endif

def F64Mfma      : Named<["V_MFMA_F64_*"]>;
def SmallF64Mfma : Named<["V_MFMA_F64_4X4*"]>;
def LargeF64Mfma : Except<F64Mfma, [SmallF64Mfma]>;
def F32Mfma      : Named<["V_MFMA_*_F32"]>;
// Those with other inputs run on the XDL unit.
def XdlMfma      : Except<Mfma, [F32Mfma, F64Mfma]>;
def TwoPassMfma  : Named<["V_MFMA_F32_4X4*", "V_MFMA_I32_4X4*"]>;
def LongXdlMfma  : Except<XdlMfma, [TwoPassMfma]>;
def NarrowMfma   : Except<Mfma, [F64Mfma]>;
def PlainValu    : Except<Valu, [Mfma]>;

def FasterWithoutBytes : Group<Named<["V_MFMA_*_F8F6F4"]>,
    "Takes half its passes unless the format of A or B, in `cbsz` and `blgp`, has eight bits.">;
def LastByteFormat : Figure<1, "The highest number of such a format.">;
def CheckedWaitStates : Figure<19, "How far LLVM 22 looks back, and so does the emulator unless it is pedantic.">;

class AfterMfma<list<Feature> needs, Trait producers, list<Participant> users, Gap gap, string doc>
    : PairRule<needs, [Writes<producers>], VectorRegisters, users, [gap], doc>;

// Any use of the result but as the accumulator of another multiplication.
defvar MfmaFactors = Reads<Mfma, ["a", "b", "index", "scale_a", "scale_b"]>;

class UsesResult<list<Feature> needs, Trait producers, Gap gap,
                 list<Participant> users = [MfmaFactors, Touches<PlainValu>, Touches<VectorMemoryOrLds>]>
    : AfterMfma<needs, producers, users, gap, "the result of a matrix multiplication is used before it is complete">;

def F32Result       : UsesResult<[Gfx94], F32Mfma, PassesPlus<2>>;
def F32ResultGfx90a : UsesResult<[Gfx90a], F32Mfma, PassesPlus<3>>;
def XdlResult       : UsesResult<[Cdna], XdlMfma, PassesPlus<3>>;
def XdlResultGfx950 : UsesResult<[Gfx950Insts], LongXdlMfma, PassesPlus<4>>;

def SmallF64Result       : UsesResult<[Cdna], SmallF64Mfma, States<6>>;
def SmallF64ToMemory     : UsesResult<[Cdna], SmallF64Mfma, States<9>, [Reads<VectorMemoryOrLds>]>;
def LargeF64Result       : UsesResult<[Cdna], LargeF64Mfma, States<11>>;
def LargeF64ToMemory     : UsesResult<[Cdna], LargeF64Mfma, States<18>, [Reads<VectorMemoryOrLds>]>;
def LargeF64ResultGfx950 : UsesResult<[Gfx950Insts], LargeF64Mfma, States<19>, [MfmaFactors, Reads<PlainValu>]>;
let Erratum = "CDNA 4 manual, 7.6" in
def LargeF64WriteGfx950  : UsesResult<[Gfx950Insts], LargeF64Mfma, States<19>, [Writes<PlainValu>]>;

class Accumulates<Relation relation, list<Feature> needs, Trait producers, Trait users, Gap gap>
    : AfterMfma<needs, producers, [Reads<users, ["c"]>], gap,
                "a matrix multiplication accumulates onto a result that is not complete"> {
  let Operands = relation;
}

class OntoPart<list<Feature> needs, Trait producers, Trait users, Gap gap>
    : Accumulates<PartlyOverlapping, needs, producers, users, gap>;

def PartGfx90a          : OntoPart<[Gfx90a], NarrowMfma, Mfma, PassesPlus<0>>;
def PartToF64Gfx90a     : OntoPart<[Gfx90a], NarrowMfma, F64Mfma, PassesPlus<1>>;
def SmallF64PartGfx90a  : OntoPart<[Gfx90a], SmallF64Mfma, F64Mfma, States<4>>;
def LargeF64PartGfx90a  : OntoPart<[Gfx90a], LargeF64Mfma, F64Mfma, States<9>>;

def OtherThanXdl : AnyOf<[F32Mfma, F64Mfma]>;
def F32Part             : OntoPart<[Gfx94], F32Mfma, OtherThanXdl, PassesPlus<0>>;
def XdlPart             : OntoPart<[Gfx94], XdlMfma, Mfma, PassesPlus<1>>;
def SmallF64Part        : OntoPart<[Gfx94], SmallF64Mfma, OtherThanXdl, States<4>>;
def LargeF64Part        : OntoPart<[Gfx94], LargeF64Mfma, OtherThanXdl, States<9>>;
def XdlPartToXdlGfx950  : OntoPart<[Gfx950Insts], XdlMfma, XdlMfma, PassesPlus<2>>;
def LongXdlPartGfx950   : OntoPart<[Gfx950Insts], LongXdlMfma, Mfma, PassesPlus<2>>;
def LargeF64PartGfx950  : OntoPart<[Gfx950Insts], LargeF64Mfma, OtherThanXdl, States<17>>;

def SmallF64Chain : Accumulates<SameTuple, [Cdna], SmallF64Mfma, SmallF64Mfma, States<4>>;
def TwoPassChain  : Accumulates<SameTuple, [Gfx94], TwoPassMfma, Mfma, States<2>>;

// Only a chain of one instruction forwards its accumulator. Any other waits as it would for a part.
class OntoOther<list<Feature> needs, Trait producers, Trait users, Gap gap, string source>
    : Accumulates<Overlapping, needs, producers, users, gap> {
  let Opcodes = OtherOpcode;
  let Erratum = source;
}

defvar Llvm24 = "LLVM 24, GCNHazardRecognizer";
def OtherGfx90a         : OntoOther<[Gfx90a], NarrowMfma, Mfma, PassesPlus<0>, "CDNA 2 manual, 7.2">;
def F32ToOther          : OntoOther<[Gfx94], F32Mfma, Mfma, PassesPlus<0>, "CDNA 3 manual, 7.5">;
def XdlToOther          : OntoOther<[Gfx94], XdlMfma, Mfma, PassesPlus<1>, Llvm24>;
def XdlToOtherXdlGfx950 : OntoOther<[Gfx950Insts], XdlMfma, XdlMfma, PassesPlus<2>, Llvm24>;
def LongXdlToOtherGfx950 : OntoOther<[Gfx950Insts], LongXdlMfma, Mfma, PassesPlus<2>, Llvm24>;

// The accumulator is read until the last pass.
class LateAccumulator<list<Feature> needs, Trait readers>
    : PairRule<needs, [Reads<readers, ["c"]>], VectorRegisters, [Writes<PlainValu>, Writes<VectorMemoryOrLds>],
               [PassesPlus<-1>], "the accumulator of a running matrix multiplication is overwritten">;

def XdlAccumulator : LateAccumulator<[Cdna], XdlMfma>;
def F32Accumulator : LateAccumulator<[Gfx90a], F32Mfma>;

def VgprToMfma : Separate<[Writes<PlainValu>], VectorRegisters, [Reads<Mfma>], 2,
    "a matrix multiplication reads a register that the vector ALU wrote", [Cdna]>;
def ExecToMfma : Separate<[Writes<PlainValu>], OnlyRegister<EXEC>, [UnderExec<Mfma>], 4,
    "a matrix multiplication follows a write of EXEC by the vector ALU", [Cdna]>;
def F64MfmaToFma : Separate<[Issues<F64Mfma>], NoRegisters, [Issues<Named<["V_FMA_F64", "V_FMAC_F64"]>>], 2,
    "a 64-bit fused multiply-add follows a 64-bit matrix multiplication", [Cdna]>;

let Across = [Issues<F64Mfma>] in
def VgprToMemoryAcrossF64 : Separate<[Writes<Valu>], VectorRegisters, [Reads<VectorMemoryOrLds>], 2,
    "a 64-bit matrix multiplication hides a write of a VGPR from a memory instruction", [Gfx90a]>;

// gfx908, whose matrix unit has the AGPRs to itself. Only the two moves pass between it and the rest.

def AgprRead   : Named<["V_ACCVGPR_READ_B32"]>;
def AgprWrite  : Named<["V_ACCVGPR_WRITE_B32"]>;
def FillsAgprs : AnyOf<[Mfma, AgprWrite]>;

def SumToFactor : UsesResult<[Gfx908], Mfma, States<4>, [MfmaFactors]>;
def SumToRead   : UsesResult<[Gfx908], Mfma, PassesPlus<2>, [Reads<AgprRead>]>;
def SumToWrite  : UsesResult<[Gfx908], Mfma, PassesPlus<-1>, [Writes<AgprWrite>]>;
def PartGfx908  : OntoPart<[Gfx908], Mfma, Mfma, States<2>>;
def OtherGfx908 : OntoOther<[Gfx908], Mfma, Mfma, States<2>, "CDNA 1 manual, 7.2">;

def AccumulatorGfx908 : LateAccumulator<[Gfx908], Except<Mfma, [TwoPassMfma]>> { let Gaps = [PassesPlus<-3>]; }

// LLVM takes the gap of the longest multiplication that has been issued since, whatever registers that one has.
foreach longer = [16, 32] in
  let IsPrecaution = 1, Across = [Issues<Named<["V_MFMA_*_" # longer # "X" # longer # "*"]>>] in {
    defvar passes = !div(longer, 2);
    def SumToReadAcross#longer  : UsesResult<[Gfx908], Mfma, States<!add(passes, 2)>, [Reads<AgprRead>]>;
    def SumToWriteAcross#longer : UsesResult<[Gfx908], Mfma, States<!sub(passes, 1)>, [Writes<AgprWrite>]>;
  }

class AfterAgprWrite<list<Participant> readers, int states>
    : Separate<[Writes<AgprWrite>], OnlyAgprs, readers, states, "an AGPR is read right after it was written", [Gfx908]>;

def AgprToAddend : AfterAgprWrite<[Reads<Mfma, ["c"]>], 1>;
def AgprToOthers : AfterAgprWrite<[MfmaFactors, Reads<AgprRead>], 3>;

// LLVM asks for this too. The manual does not.
let IsPrecaution = 1 in
def AgprToOverwrite : Separate<[Writes<AgprWrite>], OnlyAgprs, [Writes<AgprWrite>], 3,
    "an AGPR is written twice in a row", [Gfx908]>;

def VgprToMatrixUnit : Separate<[Writes<PlainValu>], OnlyVgprs, [Reads<FillsAgprs>], 2,
    "the matrix unit reads a VGPR that the vector ALU wrote", [Gfx908]>;
def ExecToMatrixUnit : Separate<[Writes<PlainValu>], OnlyRegister<EXEC>, [UnderExec<FillsAgprs>], 4,
    "the matrix unit starts after a write of EXEC by the vector ALU", [Gfx908]>;

def AgprReadToMemory : Separate<[Writes<AgprRead>], OnlyVgprs, [Reads<VectorMemoryOrLds>], 2,
    "a memory instruction reads a VGPR that was just copied from an AGPR", [Gfx908]>;
let Across = [Issues<AnyOf<[AgprRead, AgprWrite]>>] in
def VgprToMemoryAcrossMove : Separate<[Writes<PlainValu>], OnlyVgprs, [Reads<VectorMemoryOrLds>], 2,
    "a move from or to an AGPR hides a write of a VGPR from a memory instruction", [Gfx908]>;

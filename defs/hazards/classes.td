// The language in which hazards are written. docs/hazards.md explains it with examples.

#ifndef GCN_TD
include "instructions/gfx7-gfx8.td"
#endif

class WithOperandOver<string operand, int width> : Has<operand> { let LeastBits = !add(width, 1); }

def EveryInstruction : AllOf<[]>;

// A set that passes can ask about. Each becomes a constant of `hazards::Groups`.
class Group<Trait members, string doc> : AnyOf<[members]> {
  string Doc = doc;
}

// The part that some instructions play in a rule, and the operands through which they play it.
class Participant<Trait instructions> {
  Trait Instructions = instructions;
  bit Results = 0;
  bit Sources = 0;
  // Only the operands of these names, unless the list is empty.
  list<string> Names = [];
  // EXEC, which vector instructions read without naming it.
  bit ReadsExec = 0;
}

class Issues<Trait set>    : Participant<set>;
class Writes<Trait set>    : Participant<set> { let Results = 1; }
class Touches<Trait set>   : Participant<set> { let Results = 1; let Sources = 1; }
class UnderExec<Trait set> : Participant<set> { let ReadsExec = 1; }
class Reads<Trait set, list<string> names = []> : Participant<set> { let Sources = 1; let Names = names; }

// The registers that a rule is about: a run of 32-bit registers, counted through the scalar file, VGPRs and AGPRs.
class RegisterSpan<int first, int count, list<OperandKind> kinds> {
  int First = first;
  int Count = count;
  // The operands that can be one of them.
  list<OperandKind> Kinds = kinds;
}
class OnlyRegister<NamedRegister register> : RegisterSpan<register.Index, register.Dwords, [SGPR]>;

def ScalarRegisters : RegisterSpan<0, 256, [SGPR]>;
def VectorRegisters : RegisterSpan<256, 1280, [VGPR, AGPR]>;
def OnlyVgprs       : RegisterSpan<256, 1024, [VGPR]>;
def OnlyAgprs       : RegisterSpan<1280, 256, [AGPR]>;
def NoRegisters     : RegisterSpan<0, 0, []>;

// What the opcode alone does not tell. Each becomes a constant of `hazards::Conditions`.
class Condition<string doc> {
  string Doc = doc;
}

def IsDpp             : Condition<"It is in a DPP form.">;
def WritesPart        : Condition<"SDWA or op_sel directs its result to a part of a VGPR.">;
def ReadsUpperForHigh : Condition<"Its first source has the op_sel_hi bit.">;
def HasGdsBit         : Condition<"It accesses GDS.">;
def HasConstantOffset : Condition<"Its scalar offset is not a register.">;
def IsDual            : Condition<"It is half of a VOPD pair.">;
def ReadsZeroFlag     : Condition<"VCCZ or EXECZ is among its sources.">;
def WritesVskip       : Condition<"The field that it sets includes the VSKIP bit of MODE.">;

// Becomes a variant of an enum of `hazards`.
class Documented<string doc> {
  string Doc = doc;
}

// How the operands of the two instructions are related.
class Relation<string doc> : Documented<doc>;
def Overlapping          : Relation<"They share a register.">;
def SameTuple            : Relation<"They are the same registers.">;
def PartlyOverlapping    : Relation<"They share some registers, but not all.">;
def SameHardwareRegister : Relation<"The immediates name the same hardware register.">;
def Unrelated            : Relation<"In no way. If the rule has registers, the first instruction has one of them.">;

class OpcodeRelation<string doc> : Documented<doc>;
def AnyOpcode   : OpcodeRelation<"In no way.">;
def SameOpcode  : OpcodeRelation<"They are the same, and so are the formats of their matrices.">;
def OtherOpcode : OpcodeRelation<"They differ, or the formats of their matrices do.">;

// Counts the members of a set as they are issued. There can be eight.
class Clock<Trait counted> {
  Trait Counted = counted;
}

// It comes first, and is the only clock on which `s_nop N` counts N + 1 times.
def WaitStateClock : Clock<EveryInstruction>;

// A hazard is over once this many instructions have come between the two.
class Gap<Clock clock, int count> {
  Clock On = clock;
  int Count = count;
  // The first instruction's passes are added.
  bit AddsPasses = 0;
}
class States<int count>     : Gap<WaitStateClock, count>;
class PassesPlus<int count> : States<count> { let AddsPasses = 1; }

// What the compiler puts before the second instruction.
class Remedy<string doc> : Documented<doc>;
def InsertNops        : Remedy<"`s_nop`, for the wait states that are missing.">;
def AwaitVectorWrites : Remedy<"A wait for `va_vdst`, which ends the hazard.">;
def InsertVectorNop   : Remedy<"`v_nop`, for each vector instruction that is missing.">;
def InsertSelfMove    : Remedy<"`v_mov_b32` of its first source to itself.">;

// What is said of every hazard: where it exists, and the text with which the emulator reports it.
class Hazard<list<Feature> needs, string doc> {
  list<Feature> Needs = needs;
  // The processors with one of these do not have it after all.
  list<Feature> Without = [];
  string Doc = doc;
  // The source of a rule that LLVM 22 does not keep. The emulator checks such a rule only when it is pedantic.
  string Erratum = "";
}

// An instruction of `first` must not be followed by one of `second` on the same register until one of the gaps has passed.
class PairRule<list<Feature> needs, list<Participant> first, RegisterSpan registers, list<Participant> second, list<Gap> gaps, string doc>
    : Hazard<needs, doc> {
  list<Participant> First = first;
  RegisterSpan Through = registers;
  list<Participant> Second = second;
  list<Gap> Gaps = gaps;
  list<Condition> FirstIf = [];
  list<Condition> SecondIf = [];
  Relation Operands = !if(!eq(registers.Count, 0), Unrelated, Overlapping);
  OpcodeRelation Opcodes = AnyOpcode;
  Remedy FixedBy = InsertNops;
  // The rule holds only if one of these comes between the two, on `AcrossThrough` if it has operands.
  list<Participant> Across = [];
  RegisterSpan AcrossThrough = NoRegisters;
  // It also takes another source of the second instruction that was written after `Across`: with at most this many
  // instructions between the two writes, and between that write and the read, on the clock of the first gap.
  list<int> OtherWrite = [];
  // The compiler obeys the rule, but correct code from elsewhere may not, so the emulator does not check it.
  bit IsPrecaution = 0;
}

// A hazard that is not one between two instructions at a distance. Each becomes a variant of `hazards::Special`.
class SpecialRule<list<Feature> needs, string doc> : Hazard<needs, doc>;

// Becomes a constant of `hazards::figures`.
class Figure<int value, string doc> {
  int Value = value;
  string Doc = doc;
}

def LongestNop : Figure<16, "The most wait states that one `s_nop` gives.">;

// The code behind a call or a return is out of sight, so no hazard may be open there.
def Leaves : Group<Named<["S_SWAPPC_B64", "S_SETPC_B64", "S_CALL_B64"]>, "Goes on in another function.">;
def LeavingWaitStates : Figure<2, "The wait states that a call or a return counts for: itself, and the fetch after it.">;

// Register classes: the registers that a value or an operand may be in.

#ifndef GCN_TD
include "formats/instruction.td"
#endif

// Becomes a constant of `RegClass`. A width of 0 is that of a wave.
//
// A class can stand for an operand's type in a profile, as in `VGPR_32:$a`. The operand is then an integer, or a
// vector of words. `Within` gives it another type. A class of one named register has that as `Fixed`.
class RegisterClass<Bank bank, int width>
    : Operand<!cond(!eq(width, 0) : i1, !le(width, 64) : Type<"Int", width>, true : Type<"Int", 32, !div(width, 32)>),
              [!cond(!eq(bank.File, "Scalar") : SGPR, !eq(bank.File, "Vector") : VGPR, true : AGPR)]> {
  Bank InBank = bank;
  int Width = width;
  // The number of the first register of each member, in the order in which they are allocated. With none, the members
  // are all aligned runs of the bank's registers, from the lowest.
  list<int> Members = [];
  // A member starts at a multiple of so many bits of its file. With the feature `Realigned`, it is the second number.
  int Alignment = 32;
  Feature Realigned = ?;
  int OtherAlignment = 32;

  let IsMask = !eq(width, 0);
}

// An operand of some type in a register of a class.
class Within<Type type, RegisterClass registers> : Operand<type, registers.Accepts> {
  RegisterClass Class = registers;
}

// A value is in the first class of its bank that is wide enough.
foreach width = [16, 32, 64, 96, 128, 160, 192, 224, 256, 288, 320, 352, 384, 512, 1024] in {
  let Alignment = !cond(!le(width, 32) : 32, !le(width, 64) : 64, true : 128) in
  def SGPR_#width : RegisterClass<SgprBank, width>;

  let Realigned = !if(!eq(width, 16), True16, AlignedVgprs), OtherAlignment = !if(!lt(width, 64), width, 64) in
  def VGPR_#width : RegisterClass<VgprBank, width>;

  let Realigned = AlignedVgprs, OtherAlignment = !if(!lt(width, 64), 32, 64) in
  def AGPR_#width : RegisterClass<AgprBank, width>;
}

let Realigned = Wave64, OtherAlignment = 64 in
def LANE_MASK : RegisterClass<VccBank, 0>;
def ONLY_VCC  : RegisterClass<VccBank, 0>   { let Fixed = VCC; }
def ONLY_EXEC : RegisterClass<VccBank, 0>   { let Fixed = EXEC; }
def ONLY_M0   : RegisterClass<SgprBank, 32> { let Fixed = M0; }
def ONLY_SCC  : RegisterClass<SgprBank, 32> { let Fixed = SCC; }

// Registers, and the banks that values are assigned to.
//
// The scalar file holds s0 to s105 and then the named registers. A register's place in it is the same on every
// processor; its operand code is not.

#ifndef GCN_TD
include "processors.td"
#endif

// Becomes a constant of `Reg`. `codes` has its operand code by generation, or -1 where there is none.
class NamedRegister<string doc, int index, int dwords, list<For> codes> {
  string Doc = doc;
  string Text = !tolower(NAME);
  list<string> Aliases = [];
  int Index = index;
  int Dwords = dwords;
  list<For> Codes = codes;
  // It can be an operand of any width.
  bit IsAnyWidth = 0;
  // Only the processors that have this option have it.
  Option WithOption = ?;
}

class Codes<int gfx9, int gfx10, int gfx11, int gfx8 = gfx9, int gfx7 = gfx8> {
  list<For> All = ForEach<AllGfx9, gfx9>.All # [For<Gfx10, gfx10>] # ForEach<FromGfx11, gfx11>.All
                  # [For<Gfx8, gfx8>, For<Gfx7, gfx7>];
}

multiclass RegisterPair<string doc, int index, Codes codes> {
  def ""  : NamedRegister<doc, index, 2, codes.All>;
  def _LO : NamedRegister<"The low half of `" # NAME # "`.", index, 1, codes.All>;
  def _HI : NamedRegister<"The high half of `" # NAME # "`.", !add(index, 1), 1,
                          Added<codes.All, 1>.All>;
}

defm VCC          : RegisterPair<"The vector condition code.", 106, Codes<106, 106, 106>>;
defm EXEC         : RegisterPair<"The mask of active lanes.", 126, Codes<126, 126, 126>>;
defm FLAT_SCRATCH : RegisterPair<"The base of the wave's scratch memory.", 128, Codes<102, -1, -1, gfx7 = 104>>;
let WithOption = Xnack in
defm XNACK_MASK   : RegisterPair<"The lanes to replay after a page fault.", 130, Codes<104, -1, -1, gfx7 = -1>>;
defm TBA          : RegisterPair<"The address of the trap handler.", 144, Codes<-1, -1, -1, gfx8 = 108>>;
defm TMA          : RegisterPair<"The address of the trap handler's data.", 146, Codes<-1, -1, -1, gfx8 = 110>>;

def M0  : NamedRegister<"An implicit operand of messages, relative moves and loads to LDS.", 124, 1,
                        Codes<124, 124, 125>.All>;
def SCC : NamedRegister<"The scalar condition code.", 132, 1, Codes<-1, -1, -1>.All>;

let IsAnyWidth = 1 in
def NULL : NamedRegister<"Reads as zero and drops what is written to it.", 125, 1, Codes<-1, 125, 124>.All>;

// A value that the hardware supplies to a source operand.
class SourceRegister<string doc, int index, Codes codes> : NamedRegister<doc, index, 1, codes.All> {
  let Aliases = [!tolower(!substr(NAME, 4))];
  let IsAnyWidth = 1;
}

def SRC_SHARED_BASE          : SourceRegister<"The first flat address of LDS.", 133, Codes<235, 235, 235, -1>>;
def SRC_SHARED_LIMIT         : SourceRegister<"The last flat address of LDS.", 134, Codes<236, 236, 236, -1>>;
def SRC_PRIVATE_BASE         : SourceRegister<"The first flat address of scratch.", 135, Codes<237, 237, 237, -1>>;
def SRC_PRIVATE_LIMIT        : SourceRegister<"The last flat address of scratch.", 136, Codes<238, 238, 238, -1>>;
def SRC_POPS_EXITING_WAVE_ID : SourceRegister<"The wave that leaves an ordered pixel section.", 137,
                                              Codes<239, 239, -1, -1>>;
def SRC_VCCZ                 : SourceRegister<"Whether VCC is zero.", 138, Codes<251, 251, -1>>;
def SRC_EXECZ                : SourceRegister<"Whether EXEC is zero.", 139, Codes<252, 252, -1>>;
def SRC_SCC                  : SourceRegister<"SCC as a 32-bit value.", 140, Codes<253, 253, 253>>;
def SRC_LDS_DIRECT           : SourceRegister<"A word of LDS, addressed by M0.", 141, Codes<254, 254, -1>> {
  let Codes = [For<Gfx9, 254>, For<Gfx10, 254>];
}

// As 64 bits, each of these is the whole address.
class ScratchBaseRegister<string doc, int index, int operandCode> : NamedRegister<doc, index, 1, [For<Gfx125, operandCode>]> {
  let IsAnyWidth = 1;
}
def SRC_FLAT_SCRATCH_BASE_LO : ScratchBaseRegister<"The flat address of the scratch of the wave's first lane.", 142, 230>;
def SRC_FLAT_SCRATCH_BASE_HI : ScratchBaseRegister<"The upper half of that address.", 143, 231>;

// Registers that are written as a prefix and a number. Scalar ones have their place in the file as operand code.
class RegisterRange<string prefix, string file, int first, int count> {
  string Prefix = prefix;
  string File = file;
  int First = first;
  int Count = count;
  // By generation, how many codes at the start belong to other registers. The range is then that much shorter.
  list<For> Skipped = [];
}

def SgprRange : RegisterRange<"s", "Scalar", 0, 106>;
def TtmpRange : RegisterRange<"ttmp", "Scalar", 108, 16> { let Skipped = [For<Gfx8, 4>]; }
def VgprRange : RegisterRange<"v", "Vector", 0, 1024>;
def AgprRange : RegisterRange<"a", "Accumulator", 0, 256>;

// Where a value lives before it has a register class. `copyCosts` has the cost of a copy to each bank, in the order
// of their definitions, or -1 if a copy cannot do it.
class Bank<string name, string file, string doc, list<int> copyCosts> {
  string Name = name;
  string File = file;
  string Doc = doc;
  list<int> CopyCosts = copyCosts;
  // The cost of making one word in this bank, which bank selection weighs against the copies.
  int MappingCost = 2;
  // The cost of taking a value of this bank apart into words and putting it together again.
  int SplitCost = 10;
}

def SgprBank : Bank<"sgpr", "Scalar", "One value for the whole wave.", [0, 1, 1, 1]> { let MappingCost = 1; }
def VgprBank : Bank<"vgpr", "Vector", "One value for each lane.", [-1, 0, 1, 1]>;
def AgprBank : Bank<"agpr", "Accumulator", "One value for each lane, in the registers of the matrix unit.",
                    [-1, 1, 4, 1]>;
def VccBank  : Bank<"vcc", "Scalar", "One bit for each lane, in scalar registers.", [-1, 1, 1, 0]>;

// The classes of scalar and vector ALU instructions.
//
// Operands are named $d (the result), $sd (a second, scalar result), $a, $b and $c (src0 to src2) and $k (a literal).
// Fixed and tied operands may have any name. The assembler's order is the profile's.

#ifndef GCN_TD
include "formats/packed.td"
#endif

defvar ScalarSource = [SGPR, INLINE, LITERAL];
defvar VectorSource = [SGPR, VGPR, INLINE, LITERAL];

class ScalarAlu<Part encoding> : Family<encoding, [Salu], [SGPR], ScalarSource>;
class VectorAlu<Part encoding, list<Trait> traits = []> : Family<encoding, traits # [Valu], [VGPR], VectorSource>;

// The number of an instruction as half of a VOPD instruction.
class Dual<int number> : Paired<DualEncoding, Op<_, _, number, number>>;
class Cdna5Dual<int number> : Paired<DualEncoding, OpCdna5<number>>;

def Sop1Family  : ScalarAlu<Sop1Encoding>;
def Sop2Family  : ScalarAlu<Sop2Encoding>;
def SopcFamily  : ScalarAlu<SopcEncoding>;
def SopkFamily  : ScalarAlu<SopkEncoding>;
def Vop1Family  : VectorAlu<Vop1Encoding>;
def Vop2Family  : VectorAlu<Vop2Encoding>;
def VopcFamily  : VectorAlu<VopcEncoding, [Compare]>;
def VopcxFamily : VectorAlu<VopcEncoding, [Compare, WritesExec]>;
def Vop3Family  : VectorAlu<Vop3Encoding>;
def Vop3pFamily : VectorAlu<Vop3pEncoding, [Packed]>;
def MfmaFamily  : VectorAlu<MfmaEncoding, [Mfma, Convergent]>;
def WmmaFamily  : VectorAlu<WmmaEncoding, [Wmma, Convergent]>;

class Sop1<Profile p, Op op, dag semantics = (opaque), list<Trait> traits = []>
    : Instruction<Sop1Family, p, op, semantics, traits>;
class Sop2<Profile p, Op op, dag semantics = (opaque), list<Trait> traits = []>
    : Instruction<Sop2Family, p, op, semantics, traits>;
class Sopc<Profile p, Op op, dag semantics = (opaque), list<Trait> traits = []>
    : Instruction<SopcFamily, p, op, semantics, traits>;
class Sopk<Profile p, Op op, dag semantics = (opaque), list<Trait> traits = []>
    : Instruction<SopkFamily, p, op, semantics, traits>;
class Vop1<Profile p, Op op, dag semantics = (opaque), list<Trait> traits = []>
    : Instruction<Vop1Family, p, op, semantics, traits>;
// A number of 0x100 or more is that of the 64-bit encoding, in a generation that has no other for the instruction.
class Vop2<Profile p, Op op, dag semantics = (opaque), list<Trait> traits = []>
    : Instruction<Vop2Family, p, op, semantics, traits>;
class Vopc<Profile p, Op op, dag semantics = (opaque), list<Trait> traits = []>
    : Instruction<VopcFamily, p, op, semantics, traits>;
// A comparison that writes EXEC. From gfx10 it writes nothing else, and $d is off.
class Vopcx<Profile p, Op op, dag semantics = (opaque), list<Trait> traits = []>
    : Instruction<VopcxFamily, p, op, semantics, traits>;
class Vop3<Profile p, Op op, dag semantics = (opaque), list<Trait> traits = []>
    : Instruction<Vop3Family, p, op, semantics, traits>;
class Vop3p<Profile p, Op op, dag semantics = (opaque), list<Trait> traits = []>
    : Instruction<Vop3pFamily, p, op, semantics, traits>;
class VopMfma<Profile p, Op op, dag semantics = (opaque), list<Trait> traits = []>
    : Instruction<MfmaFamily, p, op, semantics, traits>;
class VopWmma<Profile p, Op op, dag semantics = (opaque), list<Trait> traits = []>
    : Instruction<WmmaFamily, p, op, semantics, traits>;

// Scalar instructions that combine a mask with EXEC and write it. SCC tells whether any lane is then active.

#ifndef GCN_TD
include "instructions/scalar-compare.td"
#endif

// The result is EXEC as it was.
class SaveExec32<Op op, dag mask, list<Trait> traits = []>
    : Sop1<FnScc<i32, [i32]>, op, (results $exec32, (ne mask, 0)), traits # [WritesExec, NewExec<mask>]>;
class SaveExec64<Op op, dag mask, list<Trait> traits = []>
    : Sop1<FnScc<i64, [i64]>, op, (results $exec64, (ne mask, 0)), traits # [WritesExec, NewExec<mask>]>;

def S_AND_SAVEEXEC_B32      : SaveExec32<Op<_, 0x3c, 0x20, 0x20>, (and $a, $exec32)>;
def S_OR_SAVEEXEC_B32       : SaveExec32<Op<_, 0x3d, 0x22, 0x22>, (or $a, $exec32)>;
def S_XOR_SAVEEXEC_B32      : SaveExec32<Op<_, 0x3e, 0x24, 0x24>, (xor $a, $exec32)>;
def S_NAND_SAVEEXEC_B32     : SaveExec32<Op<_, 0x41, 0x26, 0x26>, (xor (and $a, $exec32), -1)>;
def S_NOR_SAVEEXEC_B32      : SaveExec32<Op<_, 0x42, 0x28, 0x28>, (xor (or $a, $exec32), -1)>;
def S_XNOR_SAVEEXEC_B32     : SaveExec32<Op<_, 0x43, 0x2a, 0x2a>, (xor (xor $a, $exec32), -1)>;
def S_AND_NOT0_SAVEEXEC_B32 : SaveExec32<Op<_, 0x44, 0x2c, 0x2c>, (and (xor $a, -1), $exec32),
                                         [OldName<"s_andn1_saveexec_b32">]>;
def S_OR_NOT0_SAVEEXEC_B32  : SaveExec32<Op<_, 0x45, 0x2e, 0x2e>, (or (xor $a, -1), $exec32),
                                         [OldName<"s_orn1_saveexec_b32">]>;
def S_AND_NOT1_SAVEEXEC_B32 : SaveExec32<Op<_, 0x3f, 0x30, 0x30>, (and $a, (xor $exec32, -1)),
                                         [OldName<"s_andn2_saveexec_b32">]>;
def S_OR_NOT1_SAVEEXEC_B32  : SaveExec32<Op<_, 0x40, 0x32, 0x32>, (or $a, (xor $exec32, -1)),
                                         [OldName<"s_orn2_saveexec_b32">]>;

def S_AND_SAVEEXEC_B64      : SaveExec64<Op<0x20, 0x24, 0x21, 0x21>, (and $a, $exec64)>;
def S_OR_SAVEEXEC_B64       : SaveExec64<Op<0x21, 0x25, 0x23, 0x23>, (or $a, $exec64)>;
def S_XOR_SAVEEXEC_B64      : SaveExec64<Op<0x22, 0x26, 0x25, 0x25>, (xor $a, $exec64)>;
def S_NAND_SAVEEXEC_B64     : SaveExec64<Op<0x25, 0x29, 0x27, 0x27>, (xor (and $a, $exec64), -1)>;
def S_NOR_SAVEEXEC_B64      : SaveExec64<Op<0x26, 0x2a, 0x29, 0x29>, (xor (or $a, $exec64), -1)>;
def S_XNOR_SAVEEXEC_B64     : SaveExec64<Op<0x27, 0x2b, 0x2b, 0x2b>, (xor (xor $a, $exec64), -1)>;
def S_AND_NOT0_SAVEEXEC_B64 : SaveExec64<Op<0x33, 0x37, 0x2d, 0x2d>, (and (xor $a, -1), $exec64),
                                         [OldName<"s_andn1_saveexec_b64">]>;
def S_OR_NOT0_SAVEEXEC_B64  : SaveExec64<Op<0x34, 0x38, 0x2f, 0x2f>, (or (xor $a, -1), $exec64),
                                         [OldName<"s_orn1_saveexec_b64">]>;
def S_AND_NOT1_SAVEEXEC_B64 : SaveExec64<Op<0x23, 0x27, 0x31, 0x31>, (and $a, (xor $exec64, -1)),
                                         [OldName<"s_andn2_saveexec_b64">]>;
def S_OR_NOT1_SAVEEXEC_B64  : SaveExec64<Op<0x24, 0x28, 0x33, 0x33>, (or $a, (xor $exec64, -1)),
                                         [OldName<"s_orn2_saveexec_b64">]>;

// The result is the new EXEC.
class WriteExec<Type type, Op op, dag mask, list<Trait> traits>
    : Sop1Nonzero<type, type, op, mask, traits # [WritesExec, NewExec<mask>]>;

def S_AND_NOT0_WREXEC_B32 : WriteExec<i32, Op<   _, 0x46, 0x34, 0x34>, (and (xor $a, -1), $exec32),
                                      [OldName<"s_andn1_wrexec_b32">]>;
def S_AND_NOT1_WREXEC_B32 : WriteExec<i32, Op<   _, 0x47, 0x36, 0x36>, (and $a, (xor $exec32, -1)),
                                      [OldName<"s_andn2_wrexec_b32">]>;
def S_AND_NOT0_WREXEC_B64 : WriteExec<i64, Op<0x35, 0x39, 0x35, 0x35>, (and (xor $a, -1), $exec64),
                                      [OldName<"s_andn1_wrexec_b64">]>;
def S_AND_NOT1_WREXEC_B64 : WriteExec<i64, Op<0x36, 0x3a, 0x37, 0x37>, (and $a, (xor $exec64, -1)),
                                      [OldName<"s_andn2_wrexec_b64">]>;

// The operands that one instruction, or one VOPD pair, must not have although they can be encoded.

#ifndef GCN_TD
include "hazards/cdna5.td"
#endif

// Results that overlap sources. Register assignment keeps them apart.
let Erratum = "LLVM 22 keeps it, but not for the half of an addend that is undefined" in
def MadOverlap : SpecialRule<[MadOverlapBug], "the result of a 64-bit multiply-add overlaps a source">;

let Erratum = "RDNA 3 manual, 7.9; LLVM 22 keeps it only for results of over four registers" in
def MatrixOverlap : SpecialRule<[], "the result of a matrix multiplication overlaps a factor, or a part of its accumulator">;

let Erratum = "CDNA 4 manual, 8.2.1.1" in
def ScalarLoadOverlap : SpecialRule<[Xnack], "a scalar load of several dwords, which may be replayed, overwrites its address">;

def InterpolationOverlap : SpecialRule<[SixteenLdsBanks], "the first step of an interpolation overwrites its weight">;

// The first half of the wave writes its bits of the mask before the second reads the source. A carry is read by halves.
let Erratum = "RDNA manuals, Wave64 Destination Restrictions" in
def MaskOverlap : SpecialRule<[Rdna, Wave64], "in wave64, a lane mask overwrites a scalar source of its own instruction">;

// Registers that do not work in some places.
def WideShifts : Group<Named<["V_LSHLREV_B64", "V_LSHRREV_B64", "V_ASHRREV_I64"]>, "Shifts 64 bits by its first source.">;
defvar LastVgpr = "the amount of a 64-bit shift is in the last VGPR of the allocation";
def ShiftAmountInLastVgpr : SpecialRule<[Gfx90a], LastVgpr>;
let Erratum = "llvm-project PR 183839" in
def ShiftAmountInLastVgprGfx94 : SpecialRule<[Gfx94], LastVgpr>;

// From LLVM 22. The emulator runs no image instructions.
def GatherPastAllocation : SpecialRule<[Gfx9], "a gather of 16-bit values is dropped unless the wave has four VGPRs from its result on">;

def ScalarTranscendentals : Group<Named<["V_S_*"]>, "Approximates a function of a scalar value on the vector unit.">;
let Erratum = "RDNA 4 manual, 7.10" in
def TranscendentalToVcc : SpecialRule<[Gfx12], "a scalar transcendental instruction writes VCC">;

let Erratum = "RDNA 4 manual, 3.4.7" in
def MaskInUpperHalf : SpecialRule<[Gfx12, Wave32], "in wave32, a lane mask is in `vcc_hi` or `exec_hi`">;

// The report is of the second factor. Nothing says that the other sources are safe.
def PackedSingleFma : Group<Named<["V_PK_FMA_F32"]>, "Multiplies and adds two pairs of single precision.">;
let Erratum = "ROCm/rocMLIR PR 2459" in
def PackedSelect : SpecialRule<[Gfx950Insts], "the low half of `v_pk_fma_f32` reads the upper word of a source, and may be dropped">;

def DotProducts : Group<Dot, "Sums the products of packed elements.">;
let Erratum = "CDNA 4 manual, 6.2.1" in
def DotSelect : SpecialRule<[Gfx94], "a dot product chooses halves with `op_sel`">;

// Constants. The manuals (RDNA 4, 7.2.2 and 7.7.2; RDNA 3, 7.5.1) contradict each other, or LLVM, on what these read
// for an inline constant. So do they for any bf16 operand with an integer constant. The compiler gives them only 0.
def MisreadsInline : Group<AllOf<[SinceGfx11, Named<["V_DOT2_F32_F16", "V_DOT4_F32_*", "V_S_*_F16"]>]>,
    "What its first two sources read for an inline constant is not certain.">;
let Erratum = "RDNA 4 manual, 7.7.2" in
def UncertainInline : SpecialRule<[], "an instruction has an inline constant that it may not read as written">;

let Erratum = "RDNA 3 manual, 7.2.2.3" in
def LiteralOfTwoSizes : SpecialRule<[Vop3Literal], "a literal that is read in two sizes counts twice, and overfills the constant bus">;

// VOPD.
let Erratum = "llvm-project PR 220348" in
def DualParity : SpecialRule<[Gfx11], "matching sources of a VOPD pair are both in even or both in odd VGPRs, so one is not waited for">;
let Erratum = "RDNA 4 manual, 7.8" in
def DualOverwrite : SpecialRule<[Gfx12], "the first half of a VOPD pair overwrites a source of the second">;
let Erratum = "llvm-project PR 224741" in
def DualLastVgpr : SpecialRule<[Gfx125], "beside an operation on doubles, the second half of a pair reads the last VGPR of the allocation">;
let Erratum = "RDNA 3 manual, 7.6" in
def DualScalars : SpecialRule<[Vopd], "a half of a VOPD pair reads an SGPR besides VCC">;

// gfx10.1. As in LLVM, `s_nop 0` after a branch takes it one word further.
def BadBranchWords : Figure<63, "The distance in a branch that goes wrong on gfx10.1.">;
def BranchDistance : SpecialRule<[Gfx101], "a branch skips 63 words, which goes wrong">;
def OffsetInFlat   : SpecialRule<[Gfx101], "a flat instruction has an offset, which is ignored in global memory">;
def PrefetchMode   : SpecialRule<[Gfx101], "`s_inst_prefetch` may hang the wave">;

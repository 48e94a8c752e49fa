// Which of the instructions so far gfx8 and gfx7 have, and those that only gfx7 has.

#ifndef GCN_TD
include "instructions/graphics.td"
#endif

def AddedInGfx9 : AnyOf<[Packed, Global, Scratch, Named<[
  "S_LSHL*_ADD_U32", "S_MUL_HI_*", "S_PACK_*", "S_BITREPLICATE_*", "S_*_NOT0_SAVEEXEC_*", "S_*_WREXEC_*", "S_CALL_B64",
  "S_ENDPGM_ORDERED_PS_DONE", "S_SCRATCH_*", "S_*ATOMIC_*", "S_DCACHE_DISCARD*",
  "V_*_NC_U32", "V_*_NC_I32", "V_*_NC_I16", "V_ADD3_U32", "V_XAD_U32", "V_LSHL_ADD_U32", "V_ADD_LSHL_U32", "V_OR3_B32",
  "V_AND_OR_B32", "V_LSHL_OR_B32", "V_SWAP_B32", "V_SCREEN_PARTITION_4SE_B32", "V_FMAC_F32", "V_XNOR_B32", "V_DOT*",
  "V_MAD_U16", "V_MAD_I16", "V_MAD_F16", "V_FMA_F16", "V_DIV_FIXUP_F16", "V_MAD_*32_*16", "V_M*3_*16",
  "V_CVT_*NORM_*16_F16", "V_PACK_B32_F16", "V_SAT_PK_U8_I16", "V_INTERP_P2_LEGACY_F16",
  "DS_*_D16*", "DS_*_ADDTID_B32", "*_D16_HI_*", "*_LOAD_D16_*8", "*_LOAD_D16_B16", "IMAGE_GATHER4H"]>]>;

def : Borrowing<Gfx8, Gfx9, Except<Gfx9, [AddedInGfx9]>>;

// Of all that works on 16 bits, gfx7 has only the conversions.
def AddedInGfx8 : AnyOf<[
  Except<AllOf<[Valu, IsOneOf<"", Halves>]>, [Named<["V_CVT_F16_F32", "V_CVT_F32_F16"]>]>,
  AllOf<[Smem, MayStore]>,
  Named<["S_CMP_*_U64", "S_WAKEUP", "S_ENDPGM_SAVED", "S_MEMREALTIME", "S_DCACHE_WB", "S_ATC_PROBE*", "V_*REV_*64",
         "V_PERM_B32", "V_INTERP_*_F16", "DS_*PERMUTE_B32", "DS_ADD_*F32", "*_D16_FORMAT_*"]>]>;

def BackInGfx10 : Named<[
  "V_MUL_LO_I32", "V_MULLIT_F32", "V_MAC_LEGACY_F32", "*_ATOMIC_MIN_F*", "*_ATOMIC_MAX_F*", "*_ATOMIC_CMPSWAP_F32",
  "*_ATOMIC_FCMPSWAP*", "IMAGE_ATOMIC_FM*"]>;

// gfx10 went back to the numbers of gfx7.
def : Borrowing<Gfx7, Gfx101, AnyOf<[Except<Gfx8, [AddedInGfx8]>, Except<BackInGfx10, [Global]>]>>;

// Shifts whose amount comes second.

def WideShift : Fn<i64, [i64, i32]>;

def V_LSHL_B32 : Vop2<I32x2,     OpGfx7<0x19>,  (shl $a, (and $b, 31)), [NotSelected]>;
def V_LSHR_B32 : Vop2<I32x2,     OpGfx7<0x15>,  (lshr $a, (and $b, 31)), [NotSelected]>;
def V_ASHR_I32 : Vop2<I32x2,     OpGfx7<0x17>,  (ashr $a, (and $b, 31)), [NotSelected]>;
def V_LSHL_B64 : Vop3<WideShift, OpGfx7<0x161>, (shl $a, (and $b, 63))>;
def V_LSHR_B64 : Vop3<WideShift, OpGfx7<0x162>, (lshr $a, (and $b, 63))>;
def V_ASHR_I64 : Vop3<WideShift, OpGfx7<0x163>, (ashr $a, (and $b, 63)), [SignedLiteral]>;

// Extremes that give the second source if either is a NaN.

def V_MIN_LEGACY_F32 : Vop2<F32x2, OpGfx7<0x0d>, (select (folt $a, $b), $a, $b), [NotSelected]>;
def V_MAX_LEGACY_F32 : Vop2<F32x2, OpGfx7<0x0e>, (select (foge $a, $b), $a, $b), [NotSelected]>;

// Approximations with another magnitude in the place of infinity.

class Finite<Profile profile, int number, dag value, string magnitude>
    : Vop1<profile, OpGfx7<number>, (select (foeq (fabs value), "inf"), (fcopysign magnitude, value), value),
           [Trans, NotSelected]>;

defvar LargestF32 = "3.4028234663852886e38";
defvar LargestF64 = "1.7976931348623157e308";

def V_LOG_CLAMP_F32  : Finite<F32x1, 0x26, (log $a), LargestF32>;
def V_RCP_CLAMP_F32  : Finite<F32x1, 0x28, (rcp $a), LargestF32>;
def V_RCP_CLAMP_F64  : Finite<F64x1, 0x30, (rcp $a), LargestF64>;
def V_RSQ_CLAMP_F32  : Finite<F32x1, 0x2c, (rsq $a), LargestF32>;
def V_RSQ_CLAMP_F64  : Finite<F64x1, 0x32, (rsq $a), LargestF64>;
def V_RCP_LEGACY_F32 : Finite<F32x1, 0x29, (rcp $a), "0.0">;
def V_RSQ_LEGACY_F32 : Finite<F32x1, 0x2d, (rsq $a), "0.0">;

// Comparisons that raise an exception for a quiet NaN too.

foreach type = [f32, f64] in
  foreach p = FloatPredicates in {
    defvar name = !if(!eq(p.Text, "T"), "TRU", p.Text) # "_F" # type.Bits;
    defvar op = OpGfx7<!add(!if(!eq(type, f32), 0x40, 0x60), p.Offset)>;
    def "V_CMPS_" # name : Vopc<VectorCompare<type>, op, p.Value, [NotSelected]>;
    def "V_CMPSX_" # name : Vopcx<VectorCompare<type>, WritingExec<op>, p.Value>;
  }

// The names that assembly text has for the values of modifiers and immediates.

#ifndef GCN_TD
include "formats/notation.td"
#endif

// Vector ALU.

def OutputScale : Notation<"`mul:2`, `mul:4` or `div:2`.", [
  NumberedWord<"mul", -1, 1, 2>, NumberedWord<"mul", -2, 4, 4>,
  NumberedWord<"div", 1, 2, 2>, NumberedWord<"div", -1, 1, 1>]>;

def SdwaSelect : Notation<"A byte, a half or the whole of a register.",
  [Words<["BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD"]>]>;
def SdwaUnused : Notation<"What becomes of the rest of the result's register.",
  [Words<["PAD", "SEXT", "PRESERVE"], prefix = "UNUSED_">]>;

def RowBroadcast : NumberedWord<"row_newbcast", 0x150, 0, 15, AllCdna>;

def DppControl : Notation<"The lane that each lane reads: `quad_perm:[..]` below 0x100, and otherwise a word.", [
  NumberedWord<"row_shl", 0x100, 1, 15>,
  NumberedWord<"row_shr", 0x110, 1, 15>,
  NumberedWord<"row_ror", 0x120, 1, 15>,
  NumberedWord<"wave_shl", !sub(0x130, 1), 1, 1, AllGfx9>,
  NumberedWord<"wave_rol", !sub(0x134, 1), 1, 1, AllGfx9>,
  NumberedWord<"wave_shr", !sub(0x138, 1), 1, 1, AllGfx9>,
  NumberedWord<"wave_ror", !sub(0x13c, 1), 1, 1, AllGfx9>,
  Words<["row_mirror", "row_half_mirror"], 0x140>,
  NumberedWord<"row_bcast", !sub(0x142, 15), 15, 15, AllGfx9>,
  NumberedWord<"row_bcast", !sub(0x143, 31), 31, 31, AllGfx9>,
  RowBroadcast,
  NumberedWord<"row_share", 0x150, 0, 15, FromGfx10>,
  NumberedWord<"row_xmask", 0x160, 0, 15, FromGfx10>]>;
def WideDppControl : Notation<"The controls that 64-bit operands allow.", [
  RowBroadcast, NumberedWord<"row_share", 0x150, 0, 15, [Gfx1251]>]>;

def MatrixFormat : Notation<"The format of a matrix of small numbers.",
                            [Words<["FP8", "BF8", "FP6", "BF6", "FP4"], prefix = "MATRIX_FMT_">]>;
def ScaleRow     : Notation<"A row of 16 lanes.", [Words<["ROW0", "ROW1"], prefix = "MATRIX_SCALE_">]>;
def ScaleFormat  : Notation<"The format of a scale.", [Words<["E8", "E5M3", "E4M3"], prefix = "MATRIX_SCALE_FMT_">]>;

def Negations : Notation<"The `blgp` of an f64 MFMA, as `neg:[1,0,0]`.", [Words<["neg"]>]>;

// Memory.

def CacheScope : Notation<"How far an access must be coherent.",
                          [Words<["CU", "SE", "DEV", "SYS"], prefix = "SCOPE_">]>;

def DefaultHint : Words<["TH_DEFAULT"]>;
def LoadHint : Notation<"The temporal hint of a load. With system scope, 3 is `BYPASS`.", [
  Words<["RT", "NT", "HT", "LU", "NT_RT", "RT_NT", "NT_HT"], prefix = "TH_LOAD_">, Words<["TH_LOAD_BYPASS"], 3>,
  DefaultHint]>;
def StoreHint : Notation<"The temporal hint of a store. With system scope, 3 is `BYPASS`.", [
  Words<["RT", "NT", "HT", "WB", "NT_RT", "RT_NT", "NT_HT", "NT_WB"], prefix = "TH_STORE_">,
  Words<["TH_STORE_BYPASS"], 3>,
  DefaultHint]>;
def AtomicHint : Notation<"The temporal hint of an atomic. Its lowest bit asks for the old value.", [
  Words<["RT", "RETURN", "NT", "NT_RETURN", "CASCADE_RT", "", "CASCADE_NT"], prefix = "TH_ATOMIC_">,
  Words<["TH_ATOMIC_RT_RETURN"], 1>, DefaultHint]>;

def DataFormat : Notation<"The components of a buffer's elements, on gfx9.", [
  Words<["INVALID", "8", "16", "8_8", "32", "16_16", "10_11_11", "11_11_10", "10_10_10_2", "2_10_10_10", "8_8_8_8",
         "32_32", "16_16_16_16", "32_32_32", "32_32_32_32", "RESERVED_15"], prefix = "BUF_DATA_FORMAT_">]>;
let NotIn = [Gfx7] in
def ReservedNumberFormat : Words<["BUF_NUM_FORMAT_RESERVED_6"], 6>;
def NumberFormat : Notation<"How those components are read.", [
  Words<["UNORM", "SNORM", "USCALED", "SSCALED", "UINT", "SINT", "", "FLOAT"], prefix = "BUF_NUM_FORMAT_">,
  Words<["BUF_NUM_FORMAT_SNORM_OGL"], 6, [Gfx7]>, ReservedNumberFormat]>;

// The unified formats with one set of components.
class Formats<string components, list<string> numbers> {
  list<string> Texts = !foreach(number, numbers, components # "_" # number);
}
defvar FixedPoint = ["UNORM", "SNORM", "USCALED", "SSCALED", "UINT", "SINT"];
defvar AnyNumber = FixedPoint # ["FLOAT"];
defvar WholeWord = ["UINT", "SINT", "FLOAT"];

// gfx11 has fewer of the formats with 10 and 11 bits, and numbers the rest without gaps.
class UnifiedFormats<list<string> withEleven, list<string> withTwo, list<Generation> generations>
    : Words<!listflatten(!foreach(formats, [
        Formats<"8", FixedPoint>, Formats<"16", AnyNumber>, Formats<"8_8", FixedPoint>, Formats<"32", WholeWord>,
        Formats<"16_16", AnyNumber>, Formats<"10_11_11", withEleven>, Formats<"11_11_10", withEleven>,
        Formats<"10_10_10_2", withTwo>, Formats<"2_10_10_10", FixedPoint>, Formats<"8_8_8_8", FixedPoint>,
        Formats<"32_32", WholeWord>, Formats<"16_16_16_16", AnyNumber>, Formats<"32_32_32", WholeWord>,
        Formats<"32_32_32_32", WholeWord>], formats.Texts)), 1, generations, "BUF_FMT_">;

def BufferFormat : Notation<"The format of a typed buffer: two subfields on gfx9, and one word after.", [
    Words<["BUF_FMT_INVALID"], 0, FromGfx10>,
    UnifiedFormats<AnyNumber, FixedPoint, [Gfx10]>,
    UnifiedFormats<["FLOAT"], ["UNORM", "SNORM", "UINT", "SINT"], FromGfx11>],
  [SubfieldAs<"dfmt", 0, 4, "DataFormat", AllGfx9>, SubfieldAs<"nfmt", 4, 3, "NumberFormat", AllGfx9>]>;

// In the order of their values.
class Dimension<string text, int coordinates, int gradients, bit multisampled = 0> {
  // The last part of the name of an intrinsic.
  string Suffix = !tolower(!subst("_", "", !subst("MSAA_ARRAY", "ARRAY_MSAA", text)));
  // Whether it has slices or faces, which is all that gfx9's encoding says of it.
  bit Layered = !or(!ne(!find(text, "ARRAY"), -1), !eq(text, "CUBE"));
  string Text = text;
  int Coordinates = coordinates;
  int Gradients = gradients;
  bit Multisampled = multisampled;
}
defvar Dimensions = [
  Dimension<"1D", 1, 1>, Dimension<"2D", 2, 2>, Dimension<"3D", 3, 3>, Dimension<"CUBE", 3, 2>,
  Dimension<"1D_ARRAY", 2, 1>, Dimension<"2D_ARRAY", 3, 2>, Dimension<"2D_MSAA", 3, 2, 1>,
  Dimension<"2D_MSAA_ARRAY", 4, 2, 1>];
defvar DimensionTexts = !foreach(dimension, Dimensions, dimension.Text);
def ImageDimension : Notation<"The geometry of an image.",
                              [Words<DimensionTexts, prefix = "SQ_RSRC_IMG_">, Words<DimensionTexts>]>;

let NotIn = [Gfx8] in {
  def Rotation   : Words<["ROTATE"], 0xc000>;
  def FftSwizzle : Words<["FFT"], 0xe000>;
}

// An offset is a rotation or an FFT from the value of that word, a `QUAD_PERM` from its value, and three masks below.
def Swizzle : Notation<"The lane pattern of `ds_swizzle_b32`, as `swizzle(..)`.",
  [Words<["QUAD_PERM"], 0x8000>, Rotation, FftSwizzle],
  [Subfield<"and", 0, 5>, Subfield<"or", 5, 5>, Subfield<"xor", 10, 5>, Subfield<"lanes", 0, 8>,
   Subfield<"direction", 10, 1>, Subfield<"distance", 5, 5>, Subfield<"fft", 0, 5>]>;

// Program control.

def WaitCounts : Notation<"The counters of `s_waitcnt`, as `vmcnt(0) lgkmcnt(1)`.">;

let NotIn = [Gfx101] in
def HoldCount : Subfield<"depctr_hold_cnt", 7, 1>;
def Dependences : Notation<"The counters of `s_waitcnt_depctr`. One that is left out has its greatest value.", [], [
  HoldCount, Subfield<"depctr_sa_sdst", 0, 1>, Subfield<"depctr_va_vdst", 12, 4>,
  Subfield<"depctr_va_sdst", 9, 3>, Subfield<"depctr_va_ssrc", 8, 1>, Subfield<"depctr_va_vcc", 1, 1>,
  Subfield<"depctr_vm_vsrc", 2, 3>]>;

def DelayCause : Notation<"What an instruction of `s_delay_alu` depends on.", [
  Words<["NO_DEP", "VALU_DEP_1", "VALU_DEP_2", "VALU_DEP_3", "VALU_DEP_4", "TRANS32_DEP_1", "TRANS32_DEP_2",
         "TRANS32_DEP_3", "FMA_ACCUM_CYCLE_1", "SALU_CYCLE_1", "SALU_CYCLE_2", "SALU_CYCLE_3"]>]>;
def DelaySkip : Notation<"How far the second instruction of `s_delay_alu` is from the first.",
  [Words<["SAME", "NEXT", "SKIP_1", "SKIP_2", "SKIP_3", "SKIP_4"]>]>;
def Delay : Notation<"The parts of `s_delay_alu`, as `instid0(..) | instskip(..)`.", [], [
  SubfieldAs<"instid0", 0, 4, "DelayCause">, SubfieldAs<"instskip", 4, 3, "DelaySkip">,
  SubfieldAs<"instid1", 7, 4, "DelayCause">]>;

class Registers<list<string> names, int first, list<Generation> generations>
    : Words<names, first, generations, "HW_REG_">;

let NotIn = [Gfx8] in {
  def ApertureBases : Registers<["SH_MEM_BASES"], 15, UpToGfx11>;
  def TrapAddresses : Registers<["TBA_LO", "TBA_HI", "TMA_LO", "TMA_HI"], 16, UpToGfx10>;
}
let NotIn = [Gfx101] in
def ShaderCycles : Registers<["SHADER_CYCLES"], 29, [Gfx10, Gfx11]>;

def HardwareRegister : Notation<"Bits of a hardware register, as `hwreg(name, offset, size)`.", [
    Registers<["WAVE_MODE", "WAVE_STATUS", "", "WAVE_STATE_PRIV", "WAVE_GPR_ALLOC", "WAVE_LDS_ALLOC"], 1, [Gfx12]>,
    Registers<["PERF_SNAPSHOT_DATA", "PERF_SNAPSHOT_PC_LO", "PERF_SNAPSHOT_PC_HI", "", "", "PERF_SNAPSHOT_DATA1",
               "PERF_SNAPSHOT_DATA2", "WAVE_EXCP_FLAG_PRIV", "WAVE_EXCP_FLAG_USER", "WAVE_TRAP_CTRL",
               "WAVE_SCRATCH_BASE_LO", "WAVE_SCRATCH_BASE_HI", "", "WAVE_HW_ID1", "WAVE_HW_ID2", "", "WAVE_SCHED_MODE",
               "", "",
               "SHADER_CYCLES_LO", "SHADER_CYCLES_HI", "WAVE_DVGPR_ALLOC_LO", "WAVE_DVGPR_ALLOC_HI"], 10, [Gfx12]>,
    Registers<["STATE_PRIV"], 4, [Gfx12]>,
    Registers<["IB_STS2", "", "", "", "", "XNACK_STATE_PRIV", "XNACK_MASK"], 28, [Gfx125]>,
    Registers<["EXCP_FLAG_PRIV", "EXCP_FLAG_USER", "TRAP_CTRL", "SCRATCH_BASE_LO", "SCRATCH_BASE_HI", "", "", "", "",
               "", "",
               "", "", "", "DVGPR_ALLOC_LO", "DVGPR_ALLOC_HI"], 17, [Gfx12]>,
    Registers<["MODE", "STATUS", "", "", "GPR_ALLOC", "LDS_ALLOC", "IB_STS"], 1, AllGenerations>,
    Registers<["TRAPSTS"], 3, UpToGfx11>,
    Registers<["HW_ID"], 4, AllGfx9>,
    ApertureBases, TrapAddresses,
    Registers<["XCC_ID", "SQ_PERF_SNAPSHOT_DATA", "SQ_PERF_SNAPSHOT_DATA1", "SQ_PERF_SNAPSHOT_PC_LO",
               "SQ_PERF_SNAPSHOT_PC_HI"], 20, [Gfx94]>,
    Registers<["FLAT_SCR_LO", "FLAT_SCR_HI"], 20, [Gfx10, Gfx11]>, ShaderCycles,
    Registers<["XNACK_MASK"], 22, [Gfx101]>,
    Registers<["HW_ID1", "HW_ID2"], 23, FromGfx10>,
    Registers<["HW_ID", "", "POPS_PACKER"], 23, [Gfx10]>,
    Registers<["PERF_SNAPSHOT_PC_LO", "PERF_SNAPSHOT_PC_HI"], 18, [Gfx11]>,
    Registers<["PERF_SNAPSHOT_DATA"], 27, [Gfx11]>],
  // The size is stored less one.
  [Subfield<"id", 0, 6>, Subfield<"offset", 6, 5>, Subfield<"size", 11, 5>]>;

class Messages<list<string> names, int first, list<Generation> generations> : Words<names, first, generations, "MSG_">;

class Gfx9Messages<list<string> names, int first, list<Generation> generations> : Messages<names, first, generations> {
  let NotIn = [Gfx8];
}
let NotIn = [Gfx7] in
def SaveWave : Messages<["SAVEWAVE"], 4, UpToGfx10>;

def Message : Notation<"A message, as `sendmsg(name, operation, stream)`.", [
    Messages<["INTERRUPT"], 1, AllGenerations>,
    Messages<["GS", "GS_DONE"], 2, UpToGfx10>, SaveWave, Messages<["SYSMSG"], 15, UpToGfx10>,
    Gfx9Messages<["STALL_WAVE_GEN", "HALT_WAVES"], 5, UpToGfx11>,
    Gfx9Messages<["ORDERED_PS_DONE", "EARLY_PRIM_DEALLOC", "", "GET_DOORBELL"], 7, UpToGfx10>,
    Gfx9Messages<["GS_ALLOC_REQ"], 9, AllGenerations>,
    Messages<["GET_DDID"], 11, [Gfx10]>,
    Messages<["HS_TESSFACTOR", "DEALLOC_VGPRS"], 2, FromGfx11>,
    Messages<["RTN_GET_DOORBELL", "RTN_GET_DDID", "RTN_GET_TMA", "RTN_GET_REALTIME", "RTN_SAVE_WAVE", "RTN_GET_TBA",
              "RTN_GET_TBA_TO_PC"], 0x80, FromGfx11>,
    Messages<["RTN_GET_SE_AID_ID"], 0x87, [Gfx12]>,
    Messages<["SAVEWAVE_HAS_TDM"], 10, [Gfx125]>, Messages<["RTN_GET_CLUSTER_BARRIER_STATE"], 0x88, [Gfx125]>],
  [Subfield<"id", 0, 4, UpToGfx10>, Subfield<"id", 0, 8, FromGfx11>, Subfield<"operation", 4, 3, UpToGfx10>,
   Subfield<"stream", 8, 2, UpToGfx10>]>;
def GeometryOperation : Notation<"The operation of `MSG_GS` and `MSG_GS_DONE`. All but the first have a stream.",
  [Words<["NOP", "CUT", "EMIT", "EMIT_CUT"], prefix = "GS_OP_">]>;
def SystemOperation : Notation<"The operation of `MSG_SYSMSG`.",
  [Words<["ECC_ERR_INTERRUPT", "REG_RD", "", "TTRACE_PC"], 1, prefix = "SYSMSG_OP_">,
   Words<["SYSMSG_OP_HOST_TRAP_ACK"], 3, [Gfx8]>]>;

def IndexMode : Notation<"The operands that M0 indexes, as `gpr_idx(..)`. Each word is the number of a bit.",
  [Words<["SRC0", "SRC1", "SRC2", "DST"]>]>;

def Version : Notation<"The microcode version of `s_version`, and its single bits.", [
    Words<["GFX7", "", "", "", "GFX10", "", "GFX11", "", "", "GFX12"], prefix = "UC_VERSION_">,
    Words<["UC_VERSION_W64_BIT"], 0x2000>, Words<["UC_VERSION_W32_BIT"], 0x4000>,
    Words<["UC_VERSION_MDP_BIT"], 0x8000>],
  [Subfield<"version", 0, 8>]>;

// Graphics.

def ExportTarget : Notation<"Where an export goes.", [
  NumberedWord<"mrt", 0, 0, 7>, Words<["mrtz"], 8>, Words<["null"], 9, UpToGfx10>, NumberedWord<"pos", 12, 0, 3>,
  NumberedWord<"pos", 12, 4, 4, FromGfx10>, Words<["prim"], 20, FromGfx10>,
  NumberedWord<"dual_src_blend", 21, 0, 1, FromGfx11>, NumberedWord<"param", 32, 0, 31, UpToGfx10>]>;

def Attribute : Notation<"An attribute and its channel, as `attr3.y`.", [Words<["x", "y", "z", "w"]>],
  [Subfield<"channel", 0, 2>, Subfield<"attr", 2, 6>]>;
def Parameter : Notation<"A parameter of an attribute.", [Words<["p10", "p20", "p0"]>]>;

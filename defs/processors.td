// The processors: their features, and the sizes that allocation, occupancy and code objects depend on.

#ifndef GCN_TD
include "features.td"
#endif

// The values that an immediate offset can have, in bytes.
class OffsetRange<int least, int most> {
  int Least = least;
  int Most = most;
}
class SignedBits<int width>   : OffsetRange<!sub(0, !shl(1, !sub(width, 1))), !sub(!shl(1, !sub(width, 1)), 1)>;
class UnsignedBits<int width> : OffsetRange<0, !sub(!shl(1, width), 1)>;

class Processor<int elfMachine, list<int> version, Generation generation, list<Feature> features> {
  // EF_AMDGPU_MACH in the flags of a code object.
  int ElfMachine = elfMachine;
  // Major, minor and stepping.
  list<int> Version = version;
  Generation Encodings = generation;
  list<Feature> Features = features;
  // What `--mattr` may turn on or off.
  list<Option> Options;

  // A generic processor stands for its members: its code runs on each. It lists the features that all of them have,
  // and gets the bugs and the hazards of any. Its name has hyphens where the record's has underscores.
  list<Processor> Members = [];
  // In the flags of a code object. It rises when a new member needs other code.
  int GenericVersion = !if(!empty(Members), 0, 1);

  // Distinct SGPRs and literals that one vector instruction can read.
  int ConstantBusLimit;
  int AddressableSgprs;
  // SGPRs that are allocated beyond those in use, for VCC, XNACK_MASK and FLAT_SCRATCH.
  int ExtraSgprs;
  // The most that a wave can have, with those.
  int MostSgprs = !add(AddressableSgprs, ExtraSgprs);
  // The step in which the descriptor counts SGPRs, or 0 if it does not.
  int SgprGranule;
  // Pairs of an SGPR count and the waves that a SIMD holds with up to that many. Empty if SGPRs set no limit.
  list<list<int>> SgprOccupancy;
  // VGPRs for each lane of a SIMD, and the steps in which the hardware allocates and the descriptor counts them.
  // All three are for wave64, and twice as large in wave32.
  int VgprFile;
  int VgprGranule;
  int VgprDescriptorGranule;
  int MaxWavesPerSimd;
  int SimdsPerUnit = 4;
  // The scratch memory of one lane in wave64, in whole steps of the stack's alignment. In wave32 it is twice as large.
  int MaxScratchBytes = 131056;
  int MaxUserSgprs = 16;
  int MaxWorkgroupSize = 1024;

  // Bytes of LDS for one workgroup, the step of their allocation, and the bytes that four SIMDs share.
  int LdsSize = 65536;
  int LdsGranule = 512;
  int LdsPerUnit = 65536;

  OffsetRange GlobalOffset;
  OffsetRange FlatOffset;
  OffsetRange BufferOffset = UnsignedBits<12>;
  OffsetRange SmemOffset = SignedBits<21>;
  // The bytes that one step of a scalar load's immediate stands for.
  int SmemOffsetUnit = 1;
  OffsetRange LdsOffset = UnsignedBits<16>;
  // A buffer resource starts with so many bits of its base address, and then has the stride.
  int ResourceBaseBits = 48;

  // Prefetch runs past the last instruction: the code is padded to this alignment, and then by this many bytes.
  int CodeEndAlignment = 4;
  int CodeEndPadding = 0;
}

class Gcn2Based<int elfMachine, list<int> version, Generation generation, list<Feature> features>
    : Processor<elfMachine, version, generation, features # [
        Wave64, WaitStates, FlatOutOfOrder, LoadsWriteInOrder, ZeroesHighHalf, WaitBeforeBarrier, NoGlobalInsts,
        OneSmemOffset, LdsLimitInM0, AlignedLocalAccess, ScratchRangeChecked, FlatScratchByWord, AperturesInMemory,
        FlatScratchByOffset, TrapNeedsQueue]> {
  let Options = [];
  let ConstantBusLimit = 1;
  let SgprGranule = 8;
  let VgprFile = 256;
  let VgprGranule = 4;
  let VgprDescriptorGranule = 4;
  let MaxWavesPerSimd = 10;
  let FlatOffset = UnsignedBits<0>;
}

class SeaIslands<int elfMachine, int stepping, list<Feature> features = []>
    : Gcn2Based<elfMachine, [7, 0, stepping], Gfx7, features # [Addr64, LacksDpp, NoScalarCachePolicy, ScalarLoadVcczBug]> {
  let AddressableSgprs = 104;
  let ExtraSgprs = 4;
  let MostSgprs = 104;
  let SgprOccupancy = [[48, 10], [56, 9], [64, 8], [72, 7], [80, 6], [104, 5]];
  let GlobalOffset = BufferOffset;
  let SmemOffset = OffsetRange<0, 0x7fffffff>;
  let SmemOffsetUnit = 4;
}

def gfx700 : SeaIslands<0x22, 0>;
def gfx701 : SeaIslands<0x23, 1>;
def gfx702 : SeaIslands<0x24, 2, [SixteenLdsBanks]>;
def gfx703 : SeaIslands<0x25, 3, [SixteenLdsBanks]>;
def gfx704 : SeaIslands<0x26, 4>;
def gfx705 : SeaIslands<0x3b, 5, [SixteenLdsBanks]>;

defvar Gcn3SgprOccupancy = [[80, 10], [88, 9], [100, 8], [108, 7]];

class VolcanicIslands<int elfMachine, list<int> version, list<Feature> features, list<Option> options = []>
    : Gcn2Based<elfMachine, version, Gfx8, !listconcat(features, options, [Sdwa])> {
  let Options = options;
  let AddressableSgprs = 102;
  let ExtraSgprs = 6;
  let SgprOccupancy = Gcn3SgprOccupancy;
  let GlobalOffset = FlatOffset;
  let SmemOffset = UnsignedBits<20>;
}

def gfx801 : VolcanicIslands<0x28, [8, 0, 1], [UnpackedD16], [Xnack]>;
def gfx803 : VolcanicIslands<0x2a, [8, 0, 3], [UnpackedD16]>;
def gfx810 : VolcanicIslands<0x2b, [8, 1, 0], [ImageD16Bug, SixteenLdsBanks], [Xnack]>;
let MostSgprs = 96, SgprOccupancy = [[96, 8]] in {
  def gfx802 : VolcanicIslands<0x29, [8, 0, 2], [UnpackedD16, SgprInitBug]>;
  def gfx805 : VolcanicIslands<0x3c, [8, 0, 5], [UnpackedD16, SgprInitBug]>;
}

class Gcn5Based<int elfMachine, list<int> version, Generation generation, list<Feature> features>
    : Processor<elfMachine, version, generation, features # [
        Wave64, Xnack, Sdwa, WaitStates, FlatOutOfOrder, LoadsWriteInOrder, NegativeScratchOffsetBug, ZeroesHighHalf,
        FlatApertureFromBase]> {
  let ConstantBusLimit = 1;
  let AddressableSgprs = 102;
  let ExtraSgprs = 6;
  let SgprGranule = 8;
  let SgprOccupancy = Gcn3SgprOccupancy;
  let GlobalOffset = SignedBits<13>;
  let FlatOffset = UnsignedBits<12>;
}

class Vega<int elfMachine, list<int> version, list<Feature> features, list<Option> options = []>
    : Gcn5Based<elfMachine, version, Gfx9, features # [WaitBeforeBarrier]> {
  let Options = options # [Xnack];
  let VgprFile = 256;
  let VgprGranule = 4;
  let VgprDescriptorGranule = 4;
  let MaxWavesPerSimd = 10;
}

def gfx900 : Vega<0x2c, [9, 0, 0], [MadMixInsts]>;
def gfx902 : Vega<0x2d, [9, 0, 2], [MadMixInsts]>;
def gfx904 : Vega<0x2e, [9, 0, 4], [FmaMixInsts]>;
def gfx906 : Vega<0x2f, [9, 0, 6], [FmaMixInsts, DlInsts, DotInsts, SramEcc], [SramEcc]>;
def gfx909 : Vega<0x31, [9, 0, 9], [MadMixInsts]>;
def gfx90c : Vega<0x32, [9, 0, 12], [MadMixInsts]>;

// CDNA 1 is gfx906 with a matrix unit beside it.
let Encodings = Gfx908 in
def gfx908 : Vega<0x30, [9, 0, 8], [FmaMixInsts, DlInsts, DotInsts, SramEcc, Agprs, SeparateAgprs, SumsInAgprs,
                                    AtomicAddFlushes, AtomicAddReturnsNothing], [SramEcc]>;

def Cdna : Feature<"A processor of CDNA 2 or later: gfx90a, gfx942 or gfx950.">;

class CdnaProcessor<int elfMachine, list<int> version, Generation generation, list<Feature> features>
    : Gcn5Based<elfMachine, version, generation, features # [
        Cdna, PackedFp32, FmaMixInsts, DlInsts, DotInsts, SramEcc, Agprs, AlignedVgprs, PackedWorkItemIds,
        KernargPreload]> {
  let Options = [Xnack, SramEcc, TgSplit];
  let VgprFile = 512;
  let VgprGranule = 8;
  let VgprDescriptorGranule = 8;
  let MaxWavesPerSimd = 8;
  let CodeEndAlignment = 64;
  let CodeEndPadding = 1024;
}

class Cdna3Based<int elfMachine, list<int> version, list<Feature> features>
    : CdnaProcessor<elfMachine, version, Gfx94, features # [
        RemoteAgentAtomics, ArchitectedFlatScratch, ScratchSvs]>;
class Cdna3<int elfMachine, list<int> version, list<Feature> features>
    : Cdna3Based<elfMachine, version, features # [Fp8Insts]>;

def gfx90a : CdnaProcessor<0x3f, [9, 0, 10], Gfx90a, [AtomicAddFlushes, FlushesFactors]>;
def gfx942 : Cdna3<0x4c, [9, 4, 2], [Xf32Insts, UnsignedZeroFp8]>;
let LdsSize = 163840, LdsGranule = 1280, LdsPerUnit = 163840 in
def gfx950 : Cdna3<0x4f, [9, 5, 0], [Gfx950Insts, Cdna4AluInsts, Bf16DotInsts, Minimum3Insts, BufferBf16Atomic]>;

def Rdna : Feature<"A processor of the RDNA line, gfx10 or later, where a workgroup can span two compute units.">;

def ExportsAreOptional : Feature<"A pixel shader need not export, unless a colour or a depth is expected of it.">;
def CompareIntoExec : Feature<"`v_cmpx` writes only EXEC, and is quicker than a comparison and `s_and_saveexec`.">;
def LoadsKeepOtherHalf : Feature<"A load to half of a VGPR leaves the other half alone, which one with ECC does not.">;
def NarrowGradientOpcodes : Feature<"Gradients of 16 bits have opcodes of their own, whatever the coordinates are.">;
def ScalarIssuesApart : Feature<"A scalar instruction does not fill the gap between two dependent vector ones.">;

class RdnaProcessor<int elfMachine, list<int> version, Generation generation, list<Feature> features>
    : Processor<elfMachine, version, generation, features # [
        Rdna, Wave32, FmaMixInsts, DlInsts, Vop3Literal, StoreCounter, LoadsKeepOtherHalf, NarrowGradientOpcodes,
        ScalarIssuesApart, ExportsAreOptional]> {
  let Options = [Wave32, Wave64, CuMode];
  let ConstantBusLimit = 2;
  let AddressableSgprs = 106;
  let ExtraSgprs = 2;
  let SgprGranule = 0;
  let SgprOccupancy = [];
  let VgprFile = 512;
  let VgprGranule = 8;
  let VgprDescriptorGranule = 4;
  let MaxWavesPerSimd = 16;
  let LdsPerUnit = 131072;
}

class Rdna1Based<int elfMachine, list<int> version, Generation generation, list<Feature> features>
    : RdnaProcessor<elfMachine, version, generation, features # [
        Sdwa, LoadsWriteInOrder, FlatApertureFromBase, FlatScratchBySetreg, HalfWavePermute]> {
  let GlobalOffset = SignedBits<12>;
  let FlatOffset = UnsignedBits<11>;
  let CodeEndAlignment = 64;
  let CodeEndPadding = 192;
}

class Rdna1<int elfMachine, int stepping, list<Feature> features>
    : Rdna1Based<elfMachine, [10, 1, stepping], Gfx101, features # [
        Xnack, UnalignedScratchBug, MisalignedLdsBug, AddressListBug]> {
  let Options = [Wave32, Wave64, CuMode, Xnack];
  let VgprGranule = 4;
  let MaxWavesPerSimd = 20;
}

def gfx1010 : Rdna1<0x33, 0, []>;
def gfx1011 : Rdna1<0x34, 1, [DotInsts]>;
def gfx1012 : Rdna1<0x35, 2, [DotInsts]>;
def gfx1013 : Rdna1<0x42, 3, [RayInsts]>;

class Rdna2<int elfMachine, int stepping>
    : Rdna1Based<elfMachine, [10, 3, stepping], Gfx10, [DotInsts, RayInsts, CompareIntoExec]>;

def gfx1030 : Rdna2<0x36, 0>;
def gfx1031 : Rdna2<0x37, 1>;
def gfx1032 : Rdna2<0x38, 2>;
def gfx1033 : Rdna2<0x39, 3>;
def gfx1034 : Rdna2<0x3e, 4>;
def gfx1035 : Rdna2<0x3d, 5>;
def gfx1036 : Rdna2<0x45, 6>;

class Rdna3Based<int elfMachine, list<int> version, Generation generation, list<Feature> features>
    : RdnaProcessor<elfMachine, version, generation, features # [
        Vopd, True16, DotInsts, Bf16DotInsts, RayInsts, CompareIntoExec, TuplesInAddressLists, DelayAlu, ScratchSvs,
        PackedWorkItemIds, ArchitectedFlatScratch, EarlyVgprRelease]> {
  let Options = [Wave32, Wave64, CuMode, RealTrue16];
  let CodeEndAlignment = 128;
  let CodeEndPadding = 384;
}

class Rdna3<int elfMachine, list<int> version, list<Feature> features>
    : Rdna3Based<elfMachine, version, Gfx11, features # [
        RealTrue16, LoadsWriteInOrder, FlatApertureFromBase, ScratchSwizzleBug, HalfWavePermute]> {
  let GlobalOffset = SignedBits<13>;
  let FlatOffset = UnsignedBits<12>;
}

class Rdna4<int elfMachine, int stepping>
    : Rdna3Based<elfMachine, [12, 0, stepping], Gfx12, [
        SaluFloat, Minimum3Insts, BufferBf16Atomic, DppScalarSrc1, DualMovesShareBank, DualSharesSource,
        RegisterSoffset, Fp8Insts,
        SignedScratchBase, RemoteAgentAtomics, ArchitectedWorkgroupIds, GetPcZeroExtends,
        SystemStoreWaits, NoIeeeMode, FlatApertureFromBase]> {
  let GlobalOffset = SignedBits<24>;
  let FlatOffset = SignedBits<24>;
  let BufferOffset = UnsignedBits<23>;
  let SmemOffset = SignedBits<24>;
  let MaxScratchBytes = 1048560;
}

def gfx1102 : Rdna3<0x47, [11, 0, 2], [MadOverlapBug, TransUseHazard, TrapMayDoNothing, UserSgprInit16Bug]>;
def gfx1103 : Rdna3<0x44, [11, 0, 3], [MadOverlapBug, TransUseHazard, TrapMayDoNothing]>;
def gfx1150 : Rdna3<0x43, [11, 5, 0], [SaluFloat, DppScalarSrc1, DualAfterDppBug, ExportPriorityBug]>;
def gfx1152 : Rdna3<0x55, [11, 5, 2], [SaluFloat, DppScalarSrc1, DualAfterDppBug, ExportPriorityBug]>;
def gfx1153 : Rdna3<0x58, [11, 5, 3], [SaluFloat, DppScalarSrc1, DualAfterDppBug, ExportPriorityBug]>;

// The larger chips have half as many VGPRs again.
let VgprFile = 768, VgprGranule = 12 in {
  def gfx1100 : Rdna3<0x41, [11, 0, 0], [MadOverlapBug, TransUseHazard, TrapMayDoNothing, UserSgprInit16Bug]>;
  def gfx1101 : Rdna3<0x46, [11, 0, 1], [MadOverlapBug, TransUseHazard, TrapMayDoNothing]>;
  def gfx1151 : Rdna3<0x4a, [11, 5, 1], [SaluFloat, DppScalarSrc1, DualAfterDppBug, ExportPriorityBug]>;
  def gfx1200 : Rdna4<0x48, 0>;
  def gfx1201 : Rdna4<0x4e, 1>;
}

// CDNA 5 descends from RDNA 4. It has only wave32, and nothing for graphics.
class Cdna5<int elfMachine, int stepping, Generation generation>
    : Processor<elfMachine, [12, 5, stepping], generation, [
        Rdna, Wave32, Xnack, SramEcc, FmaMixInsts, DlInsts, DotInsts, Fp8Insts, Cdna4AluInsts, Minimum3Insts,
        BufferBf16Atomic, SaluFloat, PackedFp32, PackedScalarRepeats, Vop3Literal, WideLiterals, Vopd, True16,
        AlignedVgprs, HighVgprs, DppScalarSrc1, DualMovesShareBank, DualSharesSource, RegisterSoffset, NoIeeeMode,
        ScratchSvs, SignedScratchBase, SignedGlobalIndex, GlobalScratch, WideBuffers, RemoteAgentAtomics, StoreCounter,
        ReplayCounter, OneCachePerGroup, DelayAlu, ScalarIssuesApart, CompareIntoExec, PackedWorkItemIds,
        ArchitectedFlatScratch, ArchitectedWorkgroupIds, KernargPreload, AlwaysPreloads, Clusters, EarlyVgprRelease]> {
  let Options = [Xnack, SramEcc, RealTrue16];
  let ConstantBusLimit = 2;
  let AddressableSgprs = 106;
  let ExtraSgprs = 2;
  let SgprGranule = 0;
  let SgprOccupancy = [];
  let VgprFile = 512;
  let VgprGranule = 8;
  let VgprDescriptorGranule = 8;
  let MaxWavesPerSimd = 16;
  let MaxScratchBytes = 1048560;
  let MaxUserSgprs = 32;
  let LdsSize = 327680;
  let LdsGranule = 2048;
  let LdsPerUnit = 327680;
  let GlobalOffset = SignedBits<24>;
  let FlatOffset = SignedBits<24>;
  let BufferOffset = UnsignedBits<23>;
  let SmemOffset = SignedBits<24>;
  let ResourceBaseBits = 57;
  let CodeEndAlignment = 128;
  let CodeEndPadding = 384;
}

def gfx1250 : Cdna5<0x49, 0, Gfx125>;
def gfx1251 : Cdna5<0x5a, 1, Gfx1251>;

// The generic processors. Each has the sizes of its smallest member.

let Members = [gfx900, gfx902, gfx904, gfx906, gfx909, gfx90c] in
def gfx9_generic : Vega<0x51, [9, 0, 0], []>;
// Both members have fp8, but in different formats.
let Members = [gfx942, gfx950] in
def gfx9_4_generic : Cdna3Based<0x5f, [9, 4, 0], []>;
let Members = [gfx1010, gfx1011, gfx1012, gfx1013] in
def gfx10_1_generic : Rdna1<0x52, 0, []>;
let Members = [gfx1030, gfx1031, gfx1032, gfx1033, gfx1034, gfx1035, gfx1036] in
def gfx10_3_generic : Rdna2<0x53, 0>;
let Members = [gfx1100, gfx1101, gfx1102, gfx1103, gfx1150, gfx1151, gfx1152, gfx1153] in
def gfx11_generic : Rdna3<0x54, [11, 0, 3], []>;
let Members = [gfx1200, gfx1201], VgprFile = 768, VgprGranule = 12 in
def gfx12_generic : Rdna4<0x59, 0>;

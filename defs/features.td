// What sets processors apart. Each record becomes a variant of `Feature`, which passes test in place of a name.

#ifndef GCN_TD
include "flags.td"
#endif

// Among an instruction's traits, a feature is something that the instruction needs.
class Feature<string doc> : Trait {
  string Doc = doc;
  // The spelling in `--mattr`, for the features that a user may turn on or off.
  string Attribute = "";
}

class Option<string attribute, string doc> : Feature<doc> {
  let Attribute = attribute;
}

// Instructions or encodings that a function may do without, by LLVM's name for them: `-sdwa`.
class Removable<string attribute, string doc> : Feature<doc> {
  let Attribute = attribute;
}

// A fault that code must work around. A generic processor has it if any of its members does.
class Bug<string doc> : Feature<doc>;

// Processors that share opcode numbers and encodings. Each processor has exactly one generation.
class Generation<string doc> : Feature<doc> {
  Generation Parent = ?;
}

// A generation that counts as its parent too, in every list and condition. It has each of the parent's numbers for
// which it has no `For` of its own.
class Successor<string doc, Generation parent> : Generation<doc> {
  let Parent = parent;
}

// The same for one that is older than its parent. A `Borrowing` says which instructions it has.
class Predecessor<string doc, Generation parent> : Successor<doc, parent>;

// An entry of a list that has a number, or a text, by generation. The last entry for a generation holds.
class For<Generation generation, int value> {
  Generation Key = generation;
  int Value = value;
}
class TextFor<Generation generation, string value> {
  Generation Key = generation;
  string Value = value;
}

// The same number for several generations.
class ForEach<list<Generation> generations, int value> {
  list<For> All = !foreach(generation, generations, For<generation, value>);
}

// Something added to each number that is not negative.
class Added<list<For> numbers, int step> {
  list<For> All = !foreach(number, numbers, !if(!lt(number.Value, 0), number, For<number.Key, !add(number.Value, step)>));
}

def Gfx9   : Generation<"The encodings of gfx900 to gfx906, gfx909 and gfx90c.">;
def Gfx90a : Generation<"The encodings of gfx90a.">;
def Gfx94  : Generation<"The encodings of gfx942 and gfx950.">;
def Gfx10  : Generation<"The encodings of gfx1030 to gfx1036.">;
def Gfx11  : Generation<"The encodings of gfx1100 to gfx1153.">;
def Gfx12  : Generation<"The encodings of gfx1200 and gfx1201.">;
def Gfx908 : Successor<"The encodings of gfx908.", Gfx9>;
def Gfx101 : Successor<"The encodings of gfx1010 to gfx1013.", Gfx10>;
def Gfx125 : Successor<"The encodings of gfx1250.", Gfx12>;
def Gfx1251 : Successor<"The encodings of gfx1251, which has DPP for operands of 64 bits.", Gfx125>;
def Gfx8   : Predecessor<"The encodings of gfx801 to gfx810.", Gfx9>;
def Gfx7   : Predecessor<"The encodings of gfx700 to gfx705.", Gfx8>;

defvar AllCdna        = [Gfx90a, Gfx94];
defvar AllGfx9        = [Gfx9, Gfx90a, Gfx94];
defvar UpToGfx10      = [Gfx9, Gfx90a, Gfx94, Gfx10];
defvar UpToGfx11      = [Gfx9, Gfx90a, Gfx94, Gfx10, Gfx11];
defvar FromGfx10      = [Gfx10, Gfx11, Gfx12];
defvar FromGfx11      = [Gfx11, Gfx12];
defvar AllGenerations = [Gfx9, Gfx90a, Gfx94, Gfx10, Gfx11, Gfx12];

// Modes.
def Wave32  : Option<"wavefrontsize32", "A wave has 32 lanes.">;
def Wave64  : Option<"wavefrontsize64", "A wave has 64 lanes.">;
def CuMode  : Option<"cumode", "A workgroup stays on one compute unit, and so behind one cache.">;
def TgSplit : Option<"tgsplit", "The waves of a workgroup may run on different compute units.">;
def Xnack   : Option<"xnack", "Memory instructions may be replayed after a page fault. Holds unless turned off.">;
def SramEcc : Option<"sramecc", "Memory has ECC, so a 16-bit load writes its whole VGPR. Holds unless turned off.">;

// Instructions that only some processors of a generation have.
def MadMixInsts   : Removable<"mad-mix-insts", "`v_mad_mix*`.">;
def FmaMixInsts   : Removable<"fma-mix-insts", "`v_fma_mix*`.">;
def DlInsts       : Feature<"`v_fmac_f32` and `v_xnor_b32`.">;
def DotInsts      : Feature<"The dot products of integers and of half precision.">;
def Fp8Insts      : Feature<"Conversions and matrix products of fp8 and bf8 without a scale.">;
def RayInsts      : Feature<"Ray intersection, and `image_msaa_load`.">;
def Xf32Insts     : Feature<"Matrix multiplication of xf32 values.">;
def Gfx950Insts   : Feature<"The instructions that gfx950 adds to gfx942.">;
def Cdna4AluInsts : Feature<"Those of them that gfx1250 has too, such as `v_bitop3_b32` and `v_cvt_pk_bf16_f32`.">;
def Minimum3Insts : Feature<"`v_minimum3_f32` and `v_maximum3_f32`.">;
def BufferBf16Atomic : Feature<"`buffer_atomic_pk_add_bf16`.">;
def Bf16DotInsts  : Feature<"`v_dot2_f32_bf16`.">;
def SaluFloat     : Removable<"salu-float", "Floating-point instructions in the scalar ALU.">;
def PackedFp32    : Removable<"packed-fp32-ops", "Arithmetic on pairs of single precision.">;

// Operands.
def Agprs         : Feature<"There are accumulation registers. They share the VGPRs' file unless they are separate.">;
def SeparateAgprs : Feature<"The AGPRs have a file of their own. A wave gets as many as VGPRs, and no call preserves any.">;
def SumsInAgprs   : Feature<"The addend and the result of a matrix multiplication must be in AGPRs.">;
def AlignedVgprs  : Feature<"VGPR and AGPR tuples start at an even register.">;
def Vop3Literal   : Feature<"The 64-bit vector encodings take a literal.">;
def WideLiterals  : Feature<"In a 32-bit encoding, an operand of 64 bits takes a literal of 64 bits.">;
def HighVgprs     : Feature<"MODE has two more bits for the number of each VGPR operand, which `s_set_vgpr_msb` sets.">;
def PackedScalarRepeats : Feature<"A pair of single precision reads one word of a scalar source, for both halves.">;
def Sdwa          : Removable<"sdwa", "Vector instructions have a form that selects bytes and words of their operands.">;
def Vopd          : Removable<"vopd", "In wave32, two vector instructions can be issued as one.">;
def True16        : Feature<"Each half of a VGPR is a register. The 32-bit encodings reach the halves of v0 to v127.">;
def RealTrue16    : Option<"real-true16", "Assembly text names the halves of VGPRs, as `v0.l` and `v0.h`.">;
def DppScalarSrc1 : Feature<"The second source of a 64-bit DPP encoding may be scalar.">;
def TuplesInAddressLists : Feature<"A list of image address registers may have tuples in it.">;
// LLVM's pull request 196198.
def DualSharesSource : Feature<"The halves of a VOPD instruction may read the very same VGPR as matching sources.">;
def DualMovesShareBank : Feature<"Two moves in one VOPD instruction may read from the same VGPR bank.">;
def MadOverlapBug : Bug<"The result of `v_mad_u64_u32` and `v_mad_i64_i32` must not overlap a source.">;
def RegisterSoffset : Feature<"The scalar offset of a buffer instruction cannot be a constant.">;
def UnpackedD16   : Feature<"Each 16-bit component of an image or a formatted buffer has a VGPR of its own.">;
def ImageD16Bug   : Bug<"A store or a gather of 16-bit components counts its VGPRs as if they were not packed.">;

// Arithmetic.
def ZeroesHighHalf  : Feature<"A 16-bit result in the lower half of a VGPR clears the upper half.">;
def NoIeeeMode      : Feature<"MODE has no bits IEEE and DX10_CLAMP: `omod` always works, and `clamp` zeroes a NaN.">;
def FlushesFactors  : Feature<"Dot and matrix products of 16-bit numbers read and write denormals as zero.">;
def UnsignedZeroFp8 : Feature<"fp8 and bf8 have a bias one greater, no infinity, and one NaN in the place of -0.">;

// Addressing.
def ScratchSvs               : Feature<"A scratch address may have both an SGPR and a VGPR, or neither.">;
def SignedScratchBase        : Feature<"The base register of a scratch address may be negative.">;
def SignedGlobalIndex        : Feature<"The VGPR that is added to a scalar base has a sign.">;
def GlobalScratch            : Feature<"A flat address of scratch memory names the wave and the lane that it belongs to.">;
def WideBuffers              : Feature<"A buffer resource has 57 bits of address, 45 of size, and no format.">;
def NegativeScratchOffsetBug : Bug<"A negative scratch offset from an SGPR base faults.">;
def ScratchSwizzleBug        : Bug<"A scratch address is wrong if adding its VGPR carries out of bit 1.">;
def FlatApertureFromBase     : Feature<"A flat address selects its segment before the offset is added.">;
def UnalignedScratchBug      : Bug<"A negative scratch offset from a VGPR base must be a multiple of four.">;
def MisalignedLdsBug         : Bug<"Unless in CU mode, an access to several words of LDS must be aligned as one.">;
def AddressListBug           : Bug<"A list of image address registers is unreliable if it is long or in a clause.">;
def HalfWavePermute          : Feature<"`ds_permute_b32` and `ds_bpermute_b32` stay within each 32 lanes of a wave64.">;
def AtomicAddFlushes         : Feature<"An atomic f32 addition in global memory flushes denormals, whatever the mode is.">;
def NoGlobalInsts            : Feature<"Global memory is reached by flat instructions, which are in order outside the LDS.">;
def Addr64                   : Feature<"The VGPRs of a buffer instruction can hold an address of 64 bits.">;
def LacksDpp                 : Feature<"No vector instruction can take a source from another lane by DPP.">;
def NoScalarCachePolicy      : Feature<"A scalar load has no bits for a cache policy.">;
def OneSmemOffset            : Feature<"A scalar load has an offset register or an immediate, but not both.">;
def LdsLimitInM0             : Feature<"An access to the LDS must be below the address in M0.">;
def AlignedLocalAccess       : Feature<"The LDS and scratch memory need each access aligned to its size, up to a word.">;
def ScratchRangeChecked      : Feature<"The VGPR of a scratch address must not be negative, whatever offset is added.">;
def FlatScratchByWord        : Feature<"A flat access to scratch memory must be of one word at most.">;
def SixteenLdsBanks          : Feature<"The LDS has 16 banks, so an interpolation reads its attribute in two steps.">;
def AperturesInMemory        : Feature<"No register has the apertures. They are in the queue and in the hidden arguments.">;

// Atomic operations.
def RemoteAgentAtomics      : Feature<"Below the system's scope, every atomic works on fine-grained and remote memory.">;
def AtomicAddReturnsNothing : Feature<"A floating-point atomic addition outside the LDS cannot return the old value.">;

// Waits and hazards.
def StoreCounter      : Feature<"Stores count on a counter of their own.">;
def FlatOutOfOrder    : Feature<"While a flat access is pending, only a wait for zero proves anything.">;
def LoadsWriteInOrder : Feature<"A vector load may overwrite the destination of a pending one of its kind.">;
def WaitBeforeBarrier : Feature<"All counters must be zero at `s_barrier`.">;
def WaitStates        : Feature<"Software keeps some dependent instructions apart with `s_nop`.">;
def ReplayCounter     : Feature<"`xcnt` counts the memory instructions that may yet be replayed, and read their sources again.">;
def OneCachePerGroup  : Feature<"All SIMDs of a workgroup are behind one first-level cache.">;
def TransUseHazard    : Bug<"The vector ALU does not wait for the result of a transcendental instruction.">;
def DualAfterDppBug   : Bug<"A VOPD pair may read the result of a DPP instruction before it is there.">;
def ExportPriorityBug : Bug<"A wave must drop its priority after its exports, until they are done.">;
def DelayAlu          : Feature<"`s_delay_alu` tells the hardware of dependences between ALU instructions.">;

// The initial state of a wave.
def PackedWorkItemIds       : Feature<"All three work-item ids are in v0, ten bits each.">;
def ArchitectedFlatScratch  : Feature<"The hardware sets up the scratch base; there is no private segment buffer.">;
def FlatScratchBySetreg     : Feature<"FLAT_SCRATCH is written with `s_setreg`.">;
def FlatScratchByOffset     : Feature<"FLAT_SCRATCH has a lane's size, and above it the wave's offset in units of 256 bytes.">;
def SgprInitBug             : Bug<"A wave must be given all the SGPRs that it can have, however few it uses.">;
def ArchitectedWorkgroupIds : Feature<"The workgroup ids are in ttmp9 and the halves of ttmp7.">;
def KernargPreload          : Removable<"kernarg-preload", "Kernel arguments can be preloaded into SGPRs.">;
def UserSgprInit16Bug       : Bug<"In wave32, at least 16 user and system SGPRs must be enabled.">;
def AlwaysPreloads          : Feature<"All firmware preloads arguments, so a kernel has no entry that loads them itself.">;
def Clusters                : Feature<"Workgroups can be launched in clusters. ttmp9 and ttmp7 then have the cluster's ids.">;

// Other faults.
def TrapMayDoNothing     : Bug<"`s_trap 2` may do nothing, so a message that aborts the queue and a halt follow it.">;
def TrapNeedsQueue       : Feature<"The handler of `s_trap 2` expects the address of the queue in s[0:1].">;
def ScalarLoadVcczBug    : Bug<"A scalar load that is under way may spoil VCCZ, until VCC is written again.">;
def GetPcZeroExtends     : Feature<"`s_getpc_b64` does not sign-extend the 48-bit address.">;
def SystemStoreWaits     : Feature<"A system-scope store needs earlier loads and atomics to have finished.">;
def EarlyVgprRelease     : Feature<"A message releases the VGPRs before the end, unless scratch stores are pending.">;

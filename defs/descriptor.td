// The kernel descriptor: the 64 bytes from which the hardware starts a kernel's waves, and the directives between
// `.amdhsa_kernel` and `.end_amdhsa_kernel` that fill them. Each record becomes a variant of `DescriptorField`.

#ifndef GCN_TD
include "registers.td"
#endif

class DescriptorField<int width, string doc> {
  string Doc = doc;
  int Width = width;
  // Counted from the start of the descriptor. Unset for a directive that only goes into a computed field.
  int Bit = ?;
  // What follows `.amdhsa_`: the record's name in snake case if unset, and empty for a field that is computed.
  string Directive = ?;
  // The value without a directive. A field that follows a mode, such as the wave size, names a feature instead.
  int Default = 0;
  Feature SetWith = ?;
  Feature SetWithout = ?;
  bit IsRequired = 0;
  // The field exists on the processors that have any feature of `With`, unless they have one of `Without`.
  list<Feature> With = AllGenerations;
  list<Feature> Without = [];
  // How many user SGPRs the wave gets for each unit of the value. They are packed from s0 in the order of this file.
  int UserSgprs = 0;
}

class StoredAt<int byte, int shift, int width, string doc> : DescriptorField<width, doc> {
  let Bit = !add(!mul(byte, 8), shift);
}
class Rsrc1<int shift, int width, string doc> : StoredAt<48, shift, width, doc>;
class Rsrc2<int shift, int width, string doc> : StoredAt<52, shift, width, doc>;
class Rsrc3<int shift, int width, string doc> : StoredAt<44, shift, width, doc>;
class CodeProperty<int shift, string doc>     : StoredAt<56, shift, 1, doc>;
class UserSgprInput<int shift, int count, string doc> : CodeProperty<shift, doc> { let UserSgprs = count; }

// Memory.
def GroupSegmentFixedSize   : StoredAt<0, 0, 32, "Bytes of LDS, without what the launch adds.">;
def PrivateSegmentFixedSize : StoredAt<4, 0, 32, "Bytes of scratch for each lane, without a dynamic stack.">;
def KernargSize             : StoredAt<8, 0, 32, "Bytes of kernel arguments.">;
def UsesDynamicStack        : CodeProperty<11, "The stack may grow beyond the fixed size.">;
let With = [ArchitectedFlatScratch] in
def EnablePrivateSegment    : Rsrc2<0, 1, "The wave gets scratch memory.">;

// User SGPRs.
// Its top bit is that of the trap handler where there are at most 16.
def UserSgprCount : Rsrc2<1, 6, "The number of user SGPRs, and so the first system SGPR.">;
let Without = [ArchitectedFlatScratch] in
def UserSgprPrivateSegmentBuffer : UserSgprInput<0, 4, "The wave gets the buffer resource of scratch memory.">;
def UserSgprDispatchPtr          : UserSgprInput<1, 2, "The wave gets the address of the dispatch packet.">;
def UserSgprQueuePtr             : UserSgprInput<2, 2, "The wave gets the address of the queue.">;
def UserSgprKernargSegmentPtr    : UserSgprInput<3, 2, "The wave gets the address of the kernel's arguments.">;
def UserSgprDispatchId           : UserSgprInput<4, 2, "The wave gets the number of the dispatch.">;
let Without = [ArchitectedFlatScratch] in
def UserSgprFlatScratchInit      : UserSgprInput<5, 2, "The wave gets the base of scratch memory.">;
def UserSgprPrivateSegmentSize   : UserSgprInput<6, 1, "The wave gets the size of each lane's scratch memory.">;
let With = [KernargPreload] in {
  let UserSgprs = 1 in
  def UserSgprKernargPreloadLength : StoredAt<58, 0, 7, "How many dwords of arguments the wave gets.">;
  def UserSgprKernargPreloadOffset : StoredAt<58, 7, 9, "The first of the dwords that are preloaded.">;
}

// System SGPRs, in their order, and VGPRs.
let Default = 1 in
def SystemSgprWorkgroupIdX  : Rsrc2<7, 1, "The wave gets the workgroup's id in X.">;
def SystemSgprWorkgroupIdY  : Rsrc2<8, 1, "The wave gets the workgroup's id in Y.">;
def SystemSgprWorkgroupIdZ  : Rsrc2<9, 1, "The wave gets the workgroup's id in Z.">;
def SystemSgprWorkgroupInfo : Rsrc2<10, 1, "The wave gets its place in the workgroup.">;
let Without = [ArchitectedFlatScratch] in
def SystemSgprPrivateSegmentWavefrontOffset : Rsrc2<0, 1, "The wave gets scratch memory, and its offset into it.">;
def SystemVgprWorkitemId    : Rsrc2<11, 2, "The lanes get their ids in X (0), X and Y (1) or all three (2).">;

// Register counts.
let IsRequired = 1 in {
  def NextFreeVgpr : DescriptorField<16, "One more than the highest VGPR, with the AGPRs counted after them.">;
  def NextFreeSgpr : DescriptorField<16, "One more than the highest SGPR.">;
  let With = [Agprs], Without = [SeparateAgprs] in
  def AccumOffset  : DescriptorField<16, "The VGPR that is AGPR 0.">;
}
let Default = 1 in {
  def ReserveVcc         : DescriptorField<1, "The kernel uses VCC.">;
  let Without = [ArchitectedFlatScratch] in
  def ReserveFlatScratch : DescriptorField<1, "The kernel uses FLAT_SCRATCH.">;
}
let SetWith = Xnack, Without = [Gfx7] in
def ReserveXnackMask : DescriptorField<1, "The kernel may run with XNACK on. It must agree with the target.">;
let Directive = "" in {
  def VgprBlocks  : Rsrc1<0, 6, "Granules of VGPRs, less one.">;
  def SgprBlocks  : Rsrc1<6, 4, "Granules of SGPRs, less one.">;
  let With = [Agprs], Without = [SeparateAgprs] in
  def AccumBlocks : Rsrc3<0, 6, "Groups of four VGPRs before the AGPRs, less one.">;
}
let With = [Gfx10, Gfx11] in
def SharedVgprCount : Rsrc3<0, 4, "Groups of eight VGPRs that the halves of a wave64 share.">;

// Floating point. Rounding is to nearest even (0), up, down or to zero (3).
// Denormals are flushed (0), kept in sources (1), kept in results (2) or kept (3).
let Directive = "float_round_mode_32" in    def FloatRoundMode32     : Rsrc1<12, 2, "How f32 is rounded.">;
let Directive = "float_round_mode_16_64" in def FloatRoundMode16And64 : Rsrc1<14, 2, "How f16 and f64 are rounded.">;
let Directive = "float_denorm_mode_32" in   def FloatDenormMode32    : Rsrc1<16, 2, "Which f32 denormals are kept.">;
let Directive = "float_denorm_mode_16_64", Default = 3 in
def FloatDenormMode16And64 : Rsrc1<18, 2, "Which f16 and f64 denormals are kept.">;
let With = UpToGfx11, Default = 1 in {
  def Dx10Clamp : Rsrc1<21, 1, "Clamping turns a NaN into 0.">;
  def IeeeMode  : Rsrc1<23, 1, "Signalling NaNs are quieted and propagated.">;
}
let Without = [Gfx8] in
def Fp16Overflow : Rsrc1<26, 1, "An f16 result that overflows is the largest finite value.">;

// Scheduling.
let With = [Rdna] in {
  let SetWith = Wave32, Directive = "wavefront_size32" in
  def WavefrontSize32        : CodeProperty<10, "A wave has 32 lanes.">;
  let SetWithout = CuMode, Without = [OneCachePerGroup] in
  def WorkgroupProcessorMode : Rsrc1<29, 1, "A workgroup may span two compute units.">;
  let Default = 1 in {
    def MemoryOrdered   : Rsrc1<30, 1, "Loads and samples finish in order with each other.">;
    def ForwardProgress : Rsrc1<31, 1, "The oldest wave is sure to be scheduled.">;
  }
}
let With = [Cdna], SetWith = TgSplit, Directive = "tg_split" in
def SplitWorkgroups : Rsrc3<16, 1, "The waves of a workgroup may run on different compute units.">;
let With = [Gfx125] in
def NamedBarrierCount : Rsrc3<14, 3, "Groups of four named barriers.">;
let With = [Gfx12] in
def RoundRobinScheduling : Rsrc1<21, 1, "Workgroups take turns.">;
let Directive = "inst_pref_size" in {
  let With = [Gfx11] in def InstPrefSizeGfx11 : Rsrc3<4, 6, "Lines of 128 bytes of code to fetch before the start.">;
  let With = [Gfx12] in def InstPrefSizeGfx12 : Rsrc3<4, 8, "Lines of 128 bytes of code to fetch before the start.">;
}

// Exceptions.
def ExceptionFpIeeeInvalidOp : Rsrc2<24, 1, "An invalid operation traps.">;
def ExceptionFpDenormSrc     : Rsrc2<25, 1, "A denormal source traps.">;
def ExceptionFpIeeeDivZero   : Rsrc2<26, 1, "A floating-point division by zero traps.">;
def ExceptionFpIeeeOverflow  : Rsrc2<27, 1, "An overflow traps.">;
def ExceptionFpIeeeUnderflow : Rsrc2<28, 1, "An underflow traps.">;
def ExceptionFpIeeeInexact   : Rsrc2<29, 1, "An inexact result traps.">;
def ExceptionIntDivZero      : Rsrc2<30, 1, "An integer division by zero traps.">;

// What a kernel is given when it starts.

#ifndef GCN_TD
include "timing.td"
#endif

// Something that a function may need from its caller or from the runtime. Each becomes a constant of `Inputs`.
// The attribute `amdgpu-no-NAME` promises that it is not needed.
class Input<string name, string doc> {
  string Attribute = name;
  string Doc = doc;
  DescriptorField Switch = ?;
}

// One that the descriptor can ask for. They are packed from s0 in the order of these records.
class SgprInput<string name, string doc, DescriptorField switch> : Input<name, doc> { let Switch = switch; }

def ScratchResource : SgprInput<"", "The buffer resource of scratch memory.", UserSgprPrivateSegmentBuffer>;
def DispatchPtr     : SgprInput<"dispatch-ptr", "The address of the dispatch packet.", UserSgprDispatchPtr>;
def QueuePtr        : SgprInput<"queue-ptr", "The address of the queue.", UserSgprQueuePtr>;
def KernargPtr      : SgprInput<"", "The address of the kernel's arguments.", UserSgprKernargSegmentPtr>;
def DispatchId      : SgprInput<"dispatch-id", "The number of the dispatch.", UserSgprDispatchId>;
def FlatScratchInit : SgprInput<"flat-scratch-init", "The base of scratch memory.", UserSgprFlatScratchInit>;
def WorkgroupIdX    : SgprInput<"workgroup-id-x", "The workgroup's id in X.", SystemSgprWorkgroupIdX>;
def WorkgroupIdY    : SgprInput<"workgroup-id-y", "The workgroup's id in Y.", SystemSgprWorkgroupIdY>;
def WorkgroupIdZ    : SgprInput<"workgroup-id-z", "The workgroup's id in Z.", SystemSgprWorkgroupIdZ>;
def ScratchOffset   : SgprInput<"", "The wave's offset into scratch memory.", SystemSgprPrivateSegmentWavefrontOffset>;

// The trap temporaries that hold the workgroup's ids, on the processors that have them there. Y and Z share one.
def ArchitectedIds {
  list<int> Registers = !foreach(number, [9, 7, 7], !add(TtmpRange.First, number));
}

// In a cluster those are the cluster's ids, and another has the workgroup's place in it.
def ClusterPlace : Notation<"ttmp6 of a wave that is in a cluster.", [], [
  Subfield<"x", 0, 4, [Gfx125]>, Subfield<"y", 4, 4, [Gfx125]>, Subfield<"z", 8, 4, [Gfx125]>,
  Subfield<"last_x", 12, 4, [Gfx125]>, Subfield<"last_y", 16, 4, [Gfx125]>, Subfield<"last_z", 20, 4, [Gfx125]>,
  Subfield<"last", 24, 4, [Gfx125]>]>;

def ClusterStatus : Notation<"The hardware register IB_STS2. `cluster` is 0 for a wave that is in none.", [], [
  Subfield<"cluster", 6, 4, [Gfx125]>, Subfield<"place", 21, 4, [Gfx125]>]>;

def WorkitemIdX : Input<"workitem-id-x", "The work-item's id in X.">;
def WorkitemIdY : Input<"workitem-id-y", "The work-item's id in Y.">;
def WorkitemIdZ : Input<"workitem-id-z", "The work-item's id in Z.">;

def ImplicitargPtr   : Input<"implicitarg-ptr", "The address of the hidden arguments.">;
def HostcallPtr      : Input<"hostcall-ptr", "The buffer for calls to the host.">;
def MultigridSyncArg : Input<"multigrid-sync-arg", "The state of synchronization between grids.">;
def HeapPtr          : Input<"heap-ptr", "The heap of device-side allocation.">;
def DefaultQueue     : Input<"default-queue", "The queue of device-side launches.">;
def CompletionAction : Input<"completion-action", "What to do when a device-side launch ends.">;
def PrintfBuffer     : Input<"", "The buffer that `printf` writes to.">;
def Apertures        : Input<"", "The apertures of the LDS and of scratch memory, where no register has them.">;
def DynamicLdsSize   : Input<"", "How much LDS the launch adds.">;

// LLVM's convention for calls. Registers are given by their numbers.
def CallingConvention {
  // Arguments go word by word into the VGPRs below the one with the work-item's ids, and then onto the stack. Those
  // that are `inreg` go into the SGPRs below the return address that hold no input.
  int WorkitemIds = 31;
  int ReturnAddress = 30;
  int ResultVgprs = 32;
  // The stack grows upwards. Where scratch memory is a buffer, these two count the bytes of a whole wave.
  int StackPointer = 32;
  int FramePointer = 33;
  int StackAlignment = 16;
  // The inputs that a callee finds in SGPRs, each with its first. One more SGPR after them is LLVM's own.
  list<Input> Inputs = [ScratchResource, DispatchPtr, QueuePtr, ImplicitargPtr, DispatchId, WorkgroupIdX, WorkgroupIdY,
                        WorkgroupIdZ];
  list<int> InputSgprs = [0, 4, 6, 8, 10, 12, 13, 14, 15];
  int FirstFreeSgpr = 16;
  // What a callee must preserve.
  list<int> SavedSgprs = !range(30, 40) # !range(48, 56) # !range(64, 72) # !range(80, 88) # !range(96, 106);
  list<int> SavedVgprs = !filter(number, !range(40, 256), !eq(!and(number, 8), 8));
  list<int> SavedAgprs = !range(32, 256);
}

// The arguments that the runtime adds, from the next multiple of 8 bytes after the kernel's own.
def HiddenArguments {
  int Bytes = 256;
  int Alignment = 8;
}

class Hidden<string kind, int offset, int bytes, list<Input> needs = []> {
  string Kind = "hidden_" # kind;
  int Offset = offset;
  int Bytes = bytes;
  list<Input> Needs = needs;
}

multiclass HiddenByDimension<string kind, int offset, int bytes> {
  foreach index = [0, 1, 2] in
    def : Hidden<kind # "_" # ["x", "y", "z"][index], !add(offset, !mul(index, bytes)), bytes>;
}

defm : HiddenByDimension<"block_count", 0, 4>;
defm : HiddenByDimension<"group_size", 12, 2>;
defm : HiddenByDimension<"remainder", 18, 2>;
defm : HiddenByDimension<"global_offset", 40, 8>;
def : Hidden<"grid_dims", 64, 2>;
def : Hidden<"printf_buffer", 72, 8, [PrintfBuffer]>;
def : Hidden<"hostcall_buffer", 80, 8, [HostcallPtr]>;
def : Hidden<"multigrid_sync_arg", 88, 8, [MultigridSyncArg]>;
def : Hidden<"heap_v1", 96, 8, [HeapPtr]>;
def : Hidden<"default_queue", 104, 8, [DefaultQueue]>;
def : Hidden<"completion_action", 112, 8, [CompletionAction]>;
def : Hidden<"dynamic_lds_size", 120, 4, [DynamicLdsSize]>;
def : Hidden<"private_base", 192, 4, [Apertures]>;
def : Hidden<"shared_base", 196, 4, [Apertures]>;
def : Hidden<"queue_ptr", 200, 8, [QueuePtr]>;

def QueueSharedBase  : Figure<0x40, "Where the queue has the upper half of the flat addresses of the LDS.">;
def QueuePrivateBase : Figure<0x44, "Where it has that of scratch memory.">;
def FlatScratchUnit  : Figure<256, "With `FlatScratchByOffset`, the bytes of one step of the wave's offset.">;

// The fields of the cache policy that LLVM's buffer intrinsics take, and the modifiers that they set.
class PolicyField<string modifier, int shift, list<Generation> generations, int width = 1> {
  string Modifier = modifier;
  int Shift = shift;
  int Width = width;
  list<Generation> Generations = generations;
}

def : PolicyField<"glc", 0, [Gfx9, Gfx90a, Gfx10, Gfx11]>;
def : PolicyField<"slc", 1, [Gfx9, Gfx90a, Gfx10, Gfx11]>;
def : PolicyField<"dlc", 2, [Gfx10, Gfx11]>;
def : PolicyField<"scc", 4, [Gfx90a]>;
def : PolicyField<"sc0", 0, [Gfx94]>;
def : PolicyField<"nt", 1, [Gfx94]>;
def : PolicyField<"sc1", 4, [Gfx94]>;
def : PolicyField<"th", 0, [Gfx12], 3>;
def : PolicyField<"scope", 3, [Gfx12], 2>;
def : PolicyField<"nv", 5, [Gfx125]>;

// Operations that only a GPU has. Most stand for one of LLVM's `llvm.amdgcn.*` intrinsics, with its order of operands.

#ifndef GCN_TD
include "generic/memory.td"
#endif

def PerWord : Flag<"It moves data of any type, one 32-bit word at a time.">;

// `scalar` names the sources that must be the same in all lanes.
class GpuOperation<dag results, dag sources, string doc, list<Flag> flags = [], list<string> scalar = []>
    : Operation<results, sources, doc, !listconcat([Generic, Whole], flags)> {
  list<string> ScalarSources = scalar;
}

// Names leave out `llvm.` and the types at their end.
class AnyIntrinsic<string name> {
  string Name = name;
}

class AmdgcnIntrinsic<string name> : AnyIntrinsic<"amdgcn." # !subst("_", ".", name)>;

// An operation that is the intrinsic of its name.
class Amdgcn<dag results, dag sources, string doc, list<Flag> flags = [], list<string> scalar = []>
    : GpuOperation<results, sources, doc, flags, scalar>, AmdgcnIntrinsic<NAME>;

// The kernel's inputs, which the ABI replaces.

foreach axis = ["x", "y", "z"] in {
  def workitem_id_#axis  : GpuOperation<(outs i32:$d), (ins), "The work-item's place in its workgroup.", [Divergent]>;
  def workgroup_id_#axis : GpuOperation<(outs i32:$d), (ins), "The workgroup's place in the grid.">;
}
foreach axis = ["x", "y", "z"] in {
  def cluster_id_#axis               : Amdgcn<(outs i32:$d), (ins), "The cluster's place in the grid.">;
  def cluster_workgroup_id_#axis     : Amdgcn<(outs i32:$d), (ins), "The workgroup's place in its cluster.">;
  def cluster_workgroup_max_id_#axis : Amdgcn<(outs i32:$d), (ins), "The last such place.">;
}
def cluster_workgroup_flat_id     : Amdgcn<(outs i32:$d), (ins), "The workgroup's number in its cluster.">;
def cluster_workgroup_max_flat_id : Amdgcn<(outs i32:$d), (ins), "The last such number.">;
def fixed_register      : GpuOperation<(outs i32:$d), (ins i32:$bits), "Bits of a hardware register that never change.", [Uniform]>;
def dispatch_ptr        : GpuOperation<(outs i64:$d), (ins), "The address of the dispatch packet.">;
def dispatch_id         : GpuOperation<(outs i64:$d), (ins), "The number of the dispatch.">;
def queue_ptr           : GpuOperation<(outs i64:$d), (ins), "The address of the queue.">;
def kernarg_segment_ptr : GpuOperation<(outs i64:$d), (ins), "The address of the kernel's arguments.">;
def implicitarg_ptr     : GpuOperation<(outs i64:$d), (ins), "The address of the hidden arguments.">;
def groupstaticsize     : GpuOperation<(outs i32:$d), (ins), "The bytes of LDS that the kernel's variables take.">;
def wavefrontsize       : GpuOperation<(outs i32:$d), (ins), "The number of lanes.">;
def wave_id             : Amdgcn<(outs i32:$d), (ins), "The wave's place in its workgroup.">;
def returnaddress       : GpuOperation<(outs i64:$d), (ins i32:$depth), "Where the function returns to, or else null.">;

def assume_zeros   : GpuOperation<(outs i32:$d), (ins i32:$a, i32:$mask), "A value in which some bits are known to be clear.">;
def local_base     : GpuOperation<(outs i32:$d), (ins), "The upper half of the flat addresses of the LDS.">;
def private_base   : GpuOperation<(outs i32:$d), (ins), "The upper half of the flat addresses of scratch memory.">;
def scratch_base   : GpuOperation<(outs i64:$d), (ins), "The flat address of the scratch memory of the wave's first lane.">;
def symbol_address : GpuOperation<(outs i64:$d), (ins i64:$address), "Computes an address that the linker decides.">;

def div_scale : GpuOperation<(outs Float:$d, i1:$scaled), (ins Float:$a, Float:$denominator, Float:$numerator),
                             "`div_scale_value` and `div_scale_flag` at once.">;

def div_scale_either : GpuOperation<(outs Float:$d, i1:$scaled), (ins Float:$numerator, Float:$denominator, i1:$first),
                                    "`div_scale` of the first source, or else of the second.", [Expanded]>,
                       AmdgcnIntrinsic<"div_scale">;

// Booleans on their way between banks.

def to_mask  : GpuOperation<(outs i1:$d), (ins i1:$a), "A scalar boolean, in every lane of a mask.">;
def any_lane : GpuOperation<(outs i1:$d), (ins i1:$mask), "Whether a mask holds in any active lane.", [Convergent]>;

// Across lanes.

defvar AcrossLanes = [Convergent, Divergent, PerWord];
defvar FromOneLane = [Convergent, Uniform, PerWord];

def ballot        : GpuOperation<(outs Int2:$d), (ins i1:$a), "The active lanes in which it holds.", [Convergent, Uniform]>;
def set_inactive  : GpuOperation<(outs T:$d), (ins T:$a, T:$inactive), "One value in the active lanes, another in the rest.",
                                 AcrossLanes>;
def strict_wwm    : GpuOperation<(outs T:$d), (ins T:$a), "The source, computed with all lanes active.",
                                 [Convergent, PerWord]>;
def readfirstlane : GpuOperation<(outs T:$d), (ins T:$a), "The value in the first active lane.", FromOneLane>;
def readlane      : GpuOperation<(outs T:$d), (ins T:$a, i32:$lane), "The value in one lane.", FromOneLane, ["lane"]>;
def writelane     : GpuOperation<(outs T:$d), (ins T:$a, i32:$lane, T:$old), "`old`, but `a` in one lane.",
                                 AcrossLanes, ["a", "lane"]>;
def update_dpp    : GpuOperation<(outs T:$d), (ins T:$old, T:$a, i32:$control, i32:$rows, i32:$banks, i1:$bound),
                                 "The value in the lane that a DPP control picks, or else `old`.", AcrossLanes>;
foreach name = ["permlane16", "permlanex16"] in
  def name : GpuOperation<(outs T:$d), (ins T:$old, T:$a, i32:$low, i32:$high, i1:$inactive, i1:$bound),
                          "The value in the lane of a row that a table of nibbles picks.", AcrossLanes, ["low", "high"]>;
def permlane64 : GpuOperation<(outs T:$d), (ins T:$a), "The value in the other half of a wave64.", AcrossLanes>;

class LaneOperation<dag sources, string doc> : GpuOperation<(outs i32:$d), sources, doc, [Convergent, Divergent]>;

def ds_bpermute : LaneOperation<(ins i32:$address, i32:$a), "The value in the lane whose number is a quarter of the address.">;
def ds_permute  : LaneOperation<(ins i32:$address, i32:$a), "Sends the value to the lane whose number is a quarter of the address.">;
def ds_swizzle  : LaneOperation<(ins i32:$a, i32:$pattern), "The value in the lane that a constant pattern picks.">;
foreach half = ["lo", "hi"] in
  def mbcnt_#half : GpuOperation<(outs i32:$d), (ins i32:$mask, i32:$addend),
                                 "Counts the bits of one half of a mask that are below the lane's own.", [Divergent]>;

defvar ManySteps = [Convergent, Expanded];

def icmp : Amdgcn<(outs Int2:$d), (ins Int:$a, Int:$b, i32:$predicate), "The `ballot` of a comparison.", ManySteps>;
def fcmp : Amdgcn<(outs Int2:$d), (ins Float:$a, Float:$b, i32:$predicate), "The `ballot` of a comparison.", ManySteps>;
def wave_shuffle : Amdgcn<(outs T:$d), (ins T:$a, i32:$lane), "The value in the lane that each lane picks.", ManySteps>;

class WaveReduction<Operation step>
    : Amdgcn<(outs T:$d), (ins T:$a), "Combines the values of the active lanes.", ManySteps>, Repeats<step>;

foreach step = [add, sub, and, or, xor, umin, umax, fadd, fsub] in def wave_reduce_#step : WaveReduction<step>;
def wave_reduce_min  : WaveReduction<smin>;
def wave_reduce_max  : WaveReduction<smax>;
def wave_reduce_fmin : WaveReduction<fminnum>;
def wave_reduce_fmax : WaveReduction<fmaxnum>;

// Control of the wave.

defvar ControlsWave = [SideEffects, Convergent, MayLoad, MayStore];

class WaveOperation<dag sources, string doc, list<string> scalar = []>
    : GpuOperation<(outs), sources, doc, ControlsWave, scalar>;

def sched_group_barrier : GpuOperation<(outs), (ins i32:$kinds, i32:$size, i32:$pipeline),
                                       "Asks for some instructions to come after the last group's.", [SideEffects]>;
def iglp_opt : GpuOperation<(outs), (ins i32:$strategy), "Asks for other work between matrix products.", [SideEffects]>;

def s_barrier     : WaveOperation<(ins), "Waits for the other waves of the workgroup.">;
def wave_barrier  : WaveOperation<(ins), "Keeps memory accesses from moving across it.">;
def sched_barrier : WaveOperation<(ins i32:$allowed), "Keeps instructions from moving across it.">;
def s_setprio     : WaveOperation<(ins i16:$priority), "Sets the wave's priority.">;
def s_sleep       : WaveOperation<(ins i32:$time), "Pauses the wave.">;
def s_sendmsg     : WaveOperation<(ins i32:$message, i32:$payload), "Sends a message.", ["payload"]>;
def s_sendmsghalt : WaveOperation<(ins i32:$message, i32:$payload), "Sends a message, and halts.", ["payload"]>;
def trap          : WaveOperation<(ins), "Stops the kernel with an error.">;
def debugtrap     : WaveOperation<(ins), "Stops in a debugger, if there is one.">;
def s_waitcnt     : WaveOperation<(ins i32:$counts), "Waits for the counters.">;

def init_whole_wave : Amdgcn<(outs i1:$d), (ins), "Activates all lanes, and says which were active.",
                             [SideEffects, Convergent, Divergent]>;

// What LLVM's own structurizer writes. A lane keeps its bit of each mask, and the branches on the results do the rest.

def lanes_if    : GpuOperation<(outs i1:$taken, Int2:$others), (ins i1:$a), "The condition, and the lanes that lack it.",
                               ManySteps>, AmdgcnIntrinsic<"if">;
def lanes_else  : GpuOperation<(outs i1:$taken, Int2:$others), (ins Int:$mask), "`lanes_if` of the lane's own bit.",
                               ManySteps>, AmdgcnIntrinsic<"else">;
def lanes_loop  : GpuOperation<(outs i1:$leaves), (ins Int:$mask), "The lane's own bit.", ManySteps>,
                  AmdgcnIntrinsic<"loop">;
def if_break    : Amdgcn<(outs Int2:$d), (ins i1:$a, Int2:$mask), "Adds the lanes in which it holds.", ManySteps>;

def reloc_constant : Amdgcn<(outs i32:$d), (ins i32:$address), "The value that the linker gives a symbol.">;
def read_register  : GpuOperation<(outs Int2:$d), (ins), "A register by its name. The reader knows those of exec.">,
                     AnyIntrinsic<"read_register">;

// What a call becomes if a pattern matches it by name. `$callee` stands for the name and the types.
def named_operation : GpuOperation<(outs T:$d), (ins i32:$callee, variadic), "A call that a pattern replaces.",
                                   [Divergent]>;
def named_call      : GpuOperation<(outs variadic), (ins i32:$callee, variadic), "The same, with effects.",
                                   [MayLoad, MayStore, SideEffects, Convergent, Divergent]>;

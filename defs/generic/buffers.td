// Operations on buffers, and the accesses that move data between lanes or into the LDS.
//
// Each has the operands of its intrinsic. `policy` holds the cache bits.

#ifndef GCN_TD
include "generic/intrinsics.td"
#endif

def Indexed : Flag<"It finds a record of a buffer by an index, which follows the resource.">;

def make_buffer_rsrc : GpuOperation<(outs Int2:$d), (ins i64:$base, i16:$stride, Int:$records, i32:$flags),
                                    "A buffer resource, or a fat pointer to its start.">;
def : Intrinsic<"amdgcn.make.buffer.rsrc", make_buffer_rsrc>;

class BufferOperation<dag results, dag data, string effect, list<Flag> flags, dag index, dag format = (ins)>
    : GpuOperation<results, !con(data, (ins T2:$resource), index, (ins i32:$offset, i32:$scalar_offset), format,
                                 (ins i32:$policy)),
                   "`" # effect # "` on a buffer. Out of its range, it reads zero and writes nothing.",
                   flags # [Buffer] # !if(!empty(index), []<Flag>, [Indexed]), ["resource", "scalar_offset"]>,
      Effect<effect>;

// The intrinsics on a resource that is a vector of words, and on one that is a pointer.
multiclass BufferIntrinsics<string kind, string name, string operation> {
  foreach form = [".", ".ptr."] in def : Intrinsic<"amdgcn." # kind # form # name, !cast<Operation>(operation)>;
}

defvar BufferUpdates = [MayLoad, MayStore, Atomic, Divergent];

foreach kind = ["raw", "struct"] in {
  defvar prefix = !if(!eq(kind, "raw"), "", "struct_");
  defvar index = !if(!eq(kind, "raw"), (ins), (ins i32:$index));
  defvar format = (ins i32:$format);

  def prefix#"buffer_load"         : BufferOperation<(outs T:$d), (ins), "Load", [MayLoad], index>;
  def prefix#"atomic_buffer_load"  : BufferOperation<(outs T:$d), (ins), "Load", [MayLoad, SideEffects], index>;
  def prefix#"buffer_load_format"  : BufferOperation<(outs T:$d), (ins), "LoadFormat", [MayLoad], index>;
  def prefix#"tbuffer_load"        : BufferOperation<(outs T:$d), (ins), "LoadFormat", [MayLoad, Typed], index, format>;
  def prefix#"buffer_store"        : BufferOperation<(outs), (ins T:$data), "Store", [MayStore], index>;
  def prefix#"buffer_store_format" : BufferOperation<(outs), (ins T:$data), "StoreFormat", [MayStore], index>;
  def prefix#"tbuffer_store"       : BufferOperation<(outs), (ins T:$data), "StoreFormat", [MayStore, Typed], index,
                                                     format>;
  foreach name = ["buffer_load", "atomic_buffer_load", "buffer_load_format", "tbuffer_load", "buffer_store",
                  "buffer_store_format", "tbuffer_store"] in
    defm : BufferIntrinsics<kind, !subst("_", ".", name), prefix # name>;

  foreach effect = ["Swap", "CompareSwap", "Add", "Sub", "SMin", "UMin", "SMax", "UMax", "And", "Or", "Xor", "Inc",
                    "Dec",
                    "CondSub", "SubClamp", "FAdd", "FMin", "FMax"] in {
    defvar name = !cond(!eq(effect, "CompareSwap") : "cmpswap", !eq(effect, "CondSub") : "cond_sub_u32",
                        !eq(effect, "SubClamp") : "sub_clamp_u32", true : !tolower(effect));
    defvar data = !if(!eq(effect, "CompareSwap"), (ins T:$data, T:$expected), (ins T:$data));
    def prefix#"buffer_atomic_"#name : BufferOperation<(outs T:$old), data, effect, BufferUpdates, index>;
    defm : BufferIntrinsics<kind, "buffer.atomic." # !subst("_", ".", name), prefix # "buffer_atomic_" # name>;
  }

  def prefix#"buffer_load_lds"
      : GpuOperation<(outs), !con((ins T:$resource, i32:$lds, i32:$bytes), index,
                                  (ins i32:$offset, i32:$scalar_offset, i32:$both, i32:$policy)),
                     "`load_to_lds` from a buffer.", [MayLoad, MayStore], ["resource", "scalar_offset"]>;
  foreach name = ["buffer.load.lds", "buffer.load.async.lds"] in
    defm : BufferIntrinsics<kind, name, prefix # "buffer_load_lds">;
}

def s_buffer_load : GpuOperation<(outs T:$d), (ins T2:$resource, i32:$offset, i32:$policy),
                                 "Reads a buffer that does not change, through the scalar cache if it can.",
                                 [MayLoad, Buffer], ["resource"]>, Effect<"Load">, AmdgcnIntrinsic<"s_buffer_load">;

def load_to_lds : GpuOperation<(outs), (ins Int:$pointer, i32:$lds, i32:$bytes, i32:$both, i32:$policy),
                               "Copies to consecutive places from the first lane's `lds`. `both` moves both addresses.",
                               [MayLoad, MayStore]>;
foreach name = ["load.to.lds", "load.async.to.lds", "global.load.lds", "global.load.async.lds"] in
  def : Intrinsic<"amdgcn." # name, load_to_lds>;

def asyncmark : Amdgcn<(outs), (ins), "Marks the loads to the LDS so far.", ControlsWave>;
def wait_for_marks : GpuOperation<(outs), (ins i16:$pending), "Waits for the loads before all but the last marks.", ControlsWave>,
                     AmdgcnIntrinsic<"wait_asyncmark">;
def wait_asyncmark : GpuOperation<(outs), (ins), "Waits for all loads to the LDS, marked or not.", ControlsWave>;

foreach name = ["ds_read_tr4_b64", "ds_read_tr6_b96", "ds_read_tr8_b64", "ds_read_tr16_b64", "global_load_tr_b64",
                "global_load_tr_b128"] in
  def name : Amdgcn<(outs T:$d), (ins Int2:$pointer), "Reads a matrix, and transposes it.",
                    [MayLoad, Convergent, Divergent]>;

def global_atomic_ordered_add_b64 : Amdgcn<(outs i64:$old), (ins i64:$pointer, i64:$data),
                                           "`OrderedAdd` in global memory.",
                                           [MayLoad, MayStore, Divergent]>;

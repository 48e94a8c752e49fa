// The memory instructions that only gfx1250 has: copies between global memory and LDS, and loads with a side effect.

#ifndef GCN_TD
include "instructions/vector-memory.td"
#endif

// Each lane has an address in LDS, to which the offset is added too.
class CopyToLds<Type type, int number, dag rest = (ins)> : Described<OtherGlobalFamily,
    Profile<(outs), !con((ins Vgpr<i32>:$lds, Vgpr<i64>:$vaddr, OptionalSgpr<i64>:$saddr), rest)>, OpCdna5<number>,
    [Accesses<"CopyToLds", type>, Asynchronous, HintsAsLoad]>;

// M0 has a bit for each workgroup of the cluster that asks for the same data, and can share the answer.
defvar Multicast = (ins InM0:$m0);

foreach index = 0...3 in {
  defvar type = [i8, i32, v2i32, v4i32][index];
  def GLOBAL_LOAD_ASYNC_TO_LDS_B#type.Bits    : CopyToLds<type, !add(0x5f, index)>;
  def CLUSTER_LOAD_ASYNC_TO_LDS_B#type.Bits   : CopyToLds<type, !add(0x6a, index), Multicast>;
  def GLOBAL_STORE_ASYNC_FROM_LDS_B#type.Bits : OtherGlobalInstruction<(outs), (ins Vgpr<i32>:$lds), (ins),
                                                    !add(0x63, index), [Accesses<"CopyFromLds", type>, Asynchronous]>;
}

// After a load that monitors, a change of its cache line ends `s_monitor_sleep`.
foreach index = 0...2 in {
  defvar type = [i32, v2i32, v4i32][index];
  defvar result = (outs type:$vdst);
  defvar traits = [Accesses<"Load", type>];
  defvar monitor = !add(0x70, index);
  def CLUSTER_LOAD_B#type.Bits        : OtherGlobalInstruction<result, (ins), Multicast, !add(0x67, index), traits>;
  def GLOBAL_LOAD_MONITOR_B#type.Bits : OtherGlobalInstruction<result, (ins), (ins), monitor, traits>;
  let Kind = OtherFlatFamily in
  def FLAT_LOAD_MONITOR_B#type.Bits   : FlatInstruction<result, (ins), (ins), OpCdna5<monitor>, traits>;
  def BASED_FLAT_LOAD_MONITOR_B#type.Bits : BasedFlatInstruction<"flat_load_monitor_b" # type.Bits, result, (ins), (ins),
                                                                 OpCdna5<monitor>, traits>;
}

// A prefetch counts on nothing, and reports no fault.
def GLOBAL_PREFETCH_B8     : OtherGlobalInstruction<(outs), (ins), (ins), 0x5d, [SideEffects]>;
def FLAT_PREFETCH_B8       : FlatInstruction<(outs), (ins), (ins), OpCdna5<0x5d>, [SideEffects]>;
def BASED_FLAT_PREFETCH_B8 : BasedFlatInstruction<"flat_prefetch_b8", (outs), (ins), (ins), OpCdna5<0x5d>, [SideEffects]>;

// A tile of a tensor. Its descriptor has two groups of SGPRs, or for more than two dimensions four.

def TensorEncoding : Parts<[
  Format<3, At<31, 26>, 0x34, At<21, 14>>, Preset<At<25, 22>, 1>, Preset<At<2, 0>, 1>, Preset<At<63, 56>, 0x7c>,
  Place<"group0", AsCode, At<70, 64>>, Place<"group1", AsCode, At<78, 72>>,
  Choice<[Parts<[Place<"group2", AsAbsent>, Place<"group3", AsAbsent>, Fix<At<95, 80>, 0x7c7c>]>,
          Parts<[Place<"group2", AsCode, At<86, 80>>, Place<"group3", AsCode, At<94, 88>>]>]>,
  VectorHintAndScope]>;

def TensorFamily : Family<TensorEncoding, [Tensor, MayLoad, MayStore, SideEffects], [SGPR], [SGPR]>;
def TensorDescriptor : Profile<(outs), (ins v4i32:$group0, v8i32:$group1, OptionalSgpr<v4i32>:$group2,
                                            OptionalSgpr<v4i32>:$group3)>;

def TENSOR_LOAD_TO_LDS    : Described<TensorFamily, TensorDescriptor, OpCdna5<0xc4>, [HintsAsLoad]>;
def TENSOR_STORE_FROM_LDS : Described<TensorFamily, TensorDescriptor, OpCdna5<0xc5>, []>;

// For the trap handler.
def TENSOR_SAVE : Described<OtherGlobalFamily, Profile<(outs), (ins OptionalSgpr<i64>:$saddr)>, OpCdna5<0x6e>,
                            [SideEffects, HintsAsStore]>;
def TENSOR_STOP : Described<OtherGlobalFamily, NoOperands, OpCdna5<0x6f>, [SideEffects, HintsAsStore]>;

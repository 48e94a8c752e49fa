// The intrinsics that only gfx1250 has.

#ifndef GCN_TD
include "patterns/select-small-floats.td"
#endif

// The selector has code for these. It finds each one's instruction by its name.

def LikeInstruction : Flag<"The selector takes the instruction of the same name.">;

foreach name = ["f32_16x16x4_f32", "f32_16x16x32_f16", "f16_16x16x32_f16", "f32_16x16x32_bf16", "bf16_16x16x32_bf16",
                "bf16f32_16x16x32_bf16", "i32_16x16x64_iu8"] in
  def wmma_#name : MatrixOperation<"wmma." # !subst("_", ".", name)>;
foreach name = ["f32_16x16x64_f16", "f16_16x16x64_f16", "f32_16x16x64_bf16", "bf16_16x16x64_bf16", "bf16f32_16x16x64_bf16",
                "i32_16x16x128_iu8"] in
  def swmmac_#name : MatrixOperation<"swmmac." # !subst("_", ".", name)>;
foreach shape = ["wmma_f32_16x16x64", "wmma_f16_16x16x64", "wmma_f32_16x16x128", "wmma_f16_16x16x128",
                 "swmmac_f32_16x16x128", "swmmac_f16_16x16x128"] in
  foreach formats = EightBitPairs in def shape#"_"#formats : MatrixOperation<!subst("_", ".", shape # "_" # formats)>;
foreach kind = ["wmma", "wmma_scale", "wmma_scale16"] in
  foreach shape = ["_f32_16x16x128_f8f6f4", "_f32_32x16x128_f4"] in
    def kind#shape : MatrixOperation<!subst("_", ".", kind # shape)>;

// `both` is added to both addresses. `receivers` has a bit for each workgroup of the cluster that asks for the same.
defvar CopySources = (ins i64:$pointer, i32:$lds, i32:$both, i32:$policy);
defvar Copies = [MayLoad, MayStore, SideEffects, LikeInstruction];

foreach size = [8, 32, 64, 128] in {
  def global_load_async_to_lds_b#size    : Amdgcn<(outs), CopySources, "Starts a copy to the LDS.", Copies>;
  def global_store_async_from_lds_b#size : Amdgcn<(outs), CopySources, "Starts a copy from the LDS.", Copies>;
  def cluster_load_async_to_lds_b#size   : Amdgcn<(outs), !con(CopySources, (ins i32:$receivers)),
                                                  "Starts a copy to the LDS that a cluster shares.",
                                                  Copies # [Convergent], ["receivers"]>;
}

foreach size = [32, 64, 128] in {
  defvar loads = [MayLoad, SideEffects, Divergent, LikeInstruction];
  def cluster_load_b#size : Amdgcn<(outs T:$d), (ins i64:$pointer, i32:$policy, i32:$receivers),
                                   "A load that a cluster shares.", loads # [Convergent], ["receivers"]>;
  foreach family = ["global", "flat"] in
    def family#"_load_monitor_b"#size : Amdgcn<(outs T:$d), (ins i64:$pointer, i32:$policy),
                                               "A load after which a change of the line ends `s_monitor_sleep`.", loads>;
}

// The reader leaves only those of data in global memory. `locality` goes from 0, for none, to 3.
def prefetch : GpuOperation<(outs), (ins i64:$pointer, i32:$locality), "Brings a line into a cache, where a processor can.",
                            [MayLoad, SideEffects, Expanded]>;
def : ReaderIntrinsic<"prefetch", Prefetching>;

foreach family = ["global", "flat"] in
  def family#"_prefetch" : Amdgcn<(outs), (ins i64:$pointer, i32:$policy), "Brings a line into a cache.",
                                  [MayLoad, SideEffects, LikeInstruction]>;

// The lanes of a cooperative atomic access 128 bytes together, which one ordinary instruction does at once.
def cooperative_load  : GpuOperation<(outs T:$d), (ins i64:$pointer), "A lane's part of an atomic load.",
                                     ControlsWave # [Divergent]>;
def cooperative_store : GpuOperation<(outs), (ins i64:$pointer, T:$data), "A lane's part of an atomic store.", ControlsWave>;
foreach shape = ["32x4B", "16x8B", "8x16B"] in
  foreach direction = ["load", "store"] in
    def : ReaderIntrinsic<"amdgcn.cooperative.atomic." # direction # "." # shape, Cooperative>;

foreach name = ["ds_load_tr4_b64", "ds_load_tr6_b96", "ds_load_tr8_b64", "ds_load_tr16_b128", "global_load_tr4_b64",
                "global_load_tr6_b96"] in
  def name : Amdgcn<(outs T:$d), (ins Int2:$pointer), "Reads a matrix, and transposes it.",
                    [MayLoad, Convergent, Divergent, LikeInstruction]>;

def ds_atomic_async_barrier_arrive_b64 : Amdgcn<(outs), (ins i32:$pointer),
                                                "Arrives at a barrier in the LDS after the wave's copies.",
                                                ControlsWave # [LikeInstruction]>;
def ds_atomic_barrier_arrive_rtn_b64   : Amdgcn<(outs i64:$old), (ins i32:$pointer, i64:$count),
                                                "Arrives at a barrier in the LDS.",
                                                ControlsWave # [Divergent, LikeInstruction]>;

foreach name = ["tensor_load_to_lds", "tensor_store_from_lds"] in {
  defvar groups = (ins v4i32:$group0, v8i32:$group1);
  def name#"_d2" : Amdgcn<(outs), !con(groups, (ins i32:$policy)), "Starts to copy a tile of one or two dimensions.",
                          ControlsWave # [LikeInstruction], ["group0", "group1"]>;
  def name : Amdgcn<(outs), !con(groups, (ins v4i32:$group2, v4i32:$group3, i32:$policy)), "Starts to copy a tile.",
                    ControlsWave # [LikeInstruction], ["group0", "group1", "group2", "group3"]>;
}

// Named barriers. A count of 0 leaves the members as they are.

defvar OnBarrier = ControlsWave # [Uniform];

foreach name = ["s_barrier_init", "s_barrier_signal_var"] in
  def name : Amdgcn<(outs), (ins i32:$barrier, i32:$members), "Sets up, or signals, a named barrier.", OnBarrier,
                    ["barrier", "members"]>;
foreach name = ["s_barrier_join", "s_wakeup_barrier"] in
  def name : Amdgcn<(outs), (ins i32:$barrier), "Joins a named barrier, or wakes its members.", OnBarrier, ["barrier"]>;
def s_get_named_barrier_state : Amdgcn<(outs i32:$d), (ins i32:$barrier), "`s_get_barrier_state` of a named barrier.",
                                       OnBarrier, ["barrier"]>;
defm s_barrier_leave : WaveIntrinsic<(outs), (ins i16:$kind), (S_BARRIER_LEAVE), "Leaves the named barrier.">;

def s_cluster_barrier : Amdgcn<(outs), (ins), "Waits for all waves of the cluster.", ControlsWave # [Expanded]>;

// Arithmetic.

foreach extreme = ["max", "min"] in {
  foreach sign = ["i", "u"] in {
    foreach type = [i32, v2i16] in {
      defvar name = !if(!eq(type, i32), "add_" # extreme # "_" # sign # "32", "pk_add_" # extreme # "_" # sign # "16");
      defm name : VectorIntrinsic<type, (ins type:$a, type:$b, type:$c, i1:$clamp),
                                  (!cast<Instruction>("V_" # !toupper(name)) $a, $b, $c, (Clamp $clamp)),
                                  "The greater or the lesser of a sum and a third number.">;
    }
  }
}

foreach name = ["sat_pk4_i4_i8", "sat_pk4_u4_u8"] in defm name : Conversion<i16, (ins i32:$a), (ins $a)>;
defm perm_pk16_b4_u4 : Conversion<v2i32, (ins i32:$a, i32:$b, v2i32:$c), (ins $a, $b, $c)>;
defm perm_pk16_b6_u4 : Conversion<v3i32, (ins i32:$a, i64:$b, v2i32:$c), (ins $a, $b, $c)>;
defm perm_pk16_b8_u4 : Conversion<v4i32, (ins i64:$a, i64:$b, v2i32:$c), (ins $a, $b, $c)>;

foreach name = ["bcast", "up", "down", "xor"] in
  defm permlane_#name : VectorIntrinsic<i32, (ins i32:$a, i32:$lane, i32:$size),
                                        (!cast<Instruction>("V_PERMLANE_" # !toupper(name) # "_B32") $a, $lane, $size),
                                        "The value in another lane of a group.", InLanes, ["lane", "size"]>;
defm permlane_idx_gen : VectorIntrinsic<i32, (ins i32:$lane, i32:$size), (V_PERMLANE_IDX_GEN_B32 $lane, $size),
                                        "The address of a lane of a group, for `ds_bpermute`.", InLanes, ["size"]>;

// Conversions.

foreach type = [f16, bf16] in
  defm "cvt_sr_pk_"#type#"_f32" : Conversion<!cast<Type>("v2" # type), (ins f32:$a, f32:$b, i32:$random),
                                             (ins $a, $b, $random)>;

foreach small = ["fp8", "bf8"] in {
  defm "cvt_f16_"#small        : Conversion<f16, (ins i32:$a, i32:$byte), (ins $a, (ByteSel (and $byte, 3)))>;
  defm "cvt_pk_f16_"#small     : Conversion<v2f16, (ins i16:$a), (ins $a)>;
  defm "cvt_pk_"#small#"_f16"  : Conversion<i16, (ins v2f16:$a), (ins $a)>;
  defm "cvt_sr_"#small#"_f16"  : Conversion<i32, (ins f16:$a, i32:$random, i32:$old, i32:$byte),
                                            (ins $a, $random, $old, (ByteSel (and $byte, 3)))>;
}

// With `clamp`, the instructions on fp8 are on E5M3.
multiclass ScaleConversion<Instruction instruction, Type result, dag sources, dag operands> {
  def "" : Amdgcn<(outs result:$d), sources, "Converts from or to E5M3, which is a format of scales.">;
  def : VectorPat<!setdagop(sources, !cast<Operation>(NAME)),
                  (raw !setdagop(!con(operands, (ins (Clamp 1))), instruction))> {
    let Needs = [Gfx125];
  }
}

defm cvt_f32_fp8_e5m3    : ScaleConversion<V_CVT_F32_FP8, f32, (ins i32:$a, i32:$byte), (ins $a, (ByteSel (and $byte, 3)))>;
defm cvt_pk_fp8_f32_e5m3 : ScaleConversion<V_CVT_PK_FP8_F32, i32, (ins f32:$a, f32:$b, i32:$old, i1:$high),
                                           (ins $a, $b, $old, (OpSel (i32 (select $high, 8, 0))))>;
defm cvt_sr_fp8_f32_e5m3 : ScaleConversion<V_CVT_SR_FP8_F32, i32, (ins f32:$a, i32:$random, i32:$old, i32:$byte),
                                           (ins $a, $random, $old, (ByteSel (and $byte, 3)))>;

foreach block = [["fp4", "i32", "8"], ["fp8", "v2i32", "8"], ["bf8", "v2i32", "8"], ["fp6", "v3i32", "16"],
                 ["bf6", "v3i32", "16"]] in {
  defvar small = block[0];
  defvar packed = !cast<Type>(block[1]);
  foreach name = ["f16", "bf16", "f32"] in {
    defvar wide = !cast<Type>("v" # block[2] # name);
    defm "cvt_scale_pk"#block[2]#"_"#name#"_"#small : Conversion<wide, (ins packed:$a, i32:$scales, i32:$choice),
                                                                 (ins $a, $scales, (ScaleSel (and $choice, 15)))>;
    defm "cvt_scalef32_pk"#block[2]#"_"#small#"_"#name : Conversion<packed, (ins wide:$a, f32:$scale), (ins $a, $scale)>;
    defm "cvt_scalef32_sr_pk"#block[2]#"_"#small#"_"#name : Conversion<packed, (ins wide:$a, i32:$random, f32:$scale),
                                                                       (ins $a, $random, $scale)>;
  }
}

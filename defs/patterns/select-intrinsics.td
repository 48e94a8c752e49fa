// Intrinsics that stand for one instruction, each with its pattern.

#ifndef GCN_TD
include "patterns/select-matrix.td"
#endif

multiclass VectorIntrinsic<Type result, dag sources, dag selected, string doc, list<Flag> flags = [],
                           list<string> scalar = []> {
  def "" : Amdgcn<(outs result:$d), sources, doc, flags, scalar>;
  def : VectorPat<!setdagop(sources, !cast<Operation>(NAME)), selected>;
}

multiclass WaveIntrinsic<dag results, dag sources, dag selected, string doc, dag when = (all),
                         list<string> scalar = []> {
  def "" : Amdgcn<results, sources, doc, ControlsWave # [Uniform], scalar>;
  def : ScalarPat<!setdagop(sources, !cast<Operation>(NAME)), selected, when>;
}

// Dot products. From gfx11 the signed ones mark their sources.

foreach dot = [["sdot2", "2_I32_I16"], ["udot2", "2_U32_U16"], ["sdot4", "4_I32_I8"], ["udot4", "4_U32_U8"],
               ["sdot8", "8_I32_I4"], ["udot8", "8_U32_U4"]] in
  def : VectorPat<(!cast<Operation>(dot[0]) $a, $b, $c, $clamp),
                  (!cast<Instruction>("V_DOT" # dot[1]) $a, $b, $c, (Clamp $clamp))> { let Priority = 1; }

foreach dot = [["4", "8"], ["8", "4"]] in {
  defvar instruction = !cast<Instruction>("V_DOT" # dot[0] # "_I32_IU" # dot[1]);
  def : VectorPat<(!cast<Operation>("sdot" # dot[0]) $a, $b, $c, $clamp),
                  (instruction (neg_if 1, $a), (neg_if 1, $b), $c, (Clamp $clamp))>;
  def : VectorPat<(!cast<Operation>("sudot" # dot[0]) $a_signed, $a, $b_signed, $b, $c, $clamp),
                  (instruction (neg_if $a_signed, $a), (neg_if $b_signed, $b), $c, (Clamp $clamp))>;
}

class ClampedDot<Type pair>
    : GpuOperation<(outs f32:$d), (ins pair:$a, pair:$b, f32:$c, i1:$clamp),
                   "`fdot2`, which may be limited to [0, 1].">;

def fdot2_clamped      : ClampedDot<v2f16>, AmdgcnIntrinsic<"fdot2">;
def fdot2_bf16_clamped : ClampedDot<v2bf16>, AmdgcnIntrinsic<"fdot2_f32_bf16">;
def : Intrinsic<"amdgcn.fdot2c.f32.bf16", fdot2_bf16_clamped>;
def : VectorPat<(fdot2_clamped $a, $b, $c, $clamp), (V_DOT2_F32_F16 $a, $b, $c, (Clamp $clamp))>;
def : VectorPat<(fdot2_bf16_clamped $a, $b, $c, $clamp), (V_DOT2_F32_BF16 $a, $b, $c, (Clamp $clamp))>;

foreach formats = ["fp8_fp8", "fp8_bf8", "bf8_fp8", "bf8_bf8"] in
  defm dot4_f32_#formats : VectorIntrinsic<f32, (ins i32:$a, i32:$b, f32:$c),
                                           (!cast<Instruction>("V_DOT4_F32_" # !toupper(formats)) $a, $b, $c),
                                           "The dot product of four 8-bit floating-point numbers.">;

// Other arithmetic.

foreach name = ["qsad_pk_u16_u8", "mqsad_pk_u16_u8", "mqsad_u32_u8"] in {
  defvar sums = !if(!eq(name, "mqsad_u32_u8"), v4i32, i64);
  defm name : VectorIntrinsic<sums, (ins i64:$a, i32:$b, sums:$c),
                              (!cast<Instruction>("V_" # !toupper(name)) $a, $b, $c),
                              "Four sums of absolute differences, a byte apart.">;
}
foreach name = ["ashr_pk_i8_i32", "ashr_pk_u8_i32"] in
  defm name : VectorIntrinsic<i16, (ins i32:$a, i32:$b, i32:$c), (!cast<Instruction>("V_" # !toupper(name)) $a, $b, $c),
                              "Shifts two words, and saturates each to a byte.">;

// Across lanes.

defvar InLanes = [Convergent, Divergent];

def inverse_ballot : Amdgcn<(outs i1:$d), (ins Int:$mask), "Each lane's own bit of a mask.", InLanes, ["mask"]>;
def : VectorPat<(inverse_ballot i32:$mask), (raw (S_MOV_B32 $mask))> { let Needs = [Wave32]; }
def : VectorPat<(inverse_ballot i64:$mask), (raw (S_MOV_B64 $mask))> { let Needs = [Wave64]; }

def mov_dpp  : Amdgcn<(outs T:$d), (ins T:$a, i32:$control, i32:$rows, i32:$banks, i1:$bound),
                      "`update_dpp` with any `old`.", AcrossLanes>;
def mov_dpp8 : Amdgcn<(outs T:$d), (ins T:$a, i32:$lanes), "The value in the lane of its eight that three bits pick.",
                      AcrossLanes>;
def : Expand<(mov_dpp i32:$x, $control, $rows, $banks, $bound), (update_dpp $x, $x, $control, $rows, $banks, $bound)>;
def : VectorPat<(mov_dpp8 i32:$x, $lanes), (V_MOV_B32 $x, (Dpp8 (and $lanes, 0xffffff)))> { let Needs = [Rdna]; }

foreach name = ["permlane16_var", "permlanex16_var"] in
  defm name : VectorIntrinsic<i32, (ins i32:$old, i32:$a, i32:$lane, i1:$inactive, i1:$bound),
                              (!cast<Instruction>("V_" # !toupper(name) # "_B32")
                                  (high_if $inactive, $a), (high_if $bound, $lane), $old),
                              "The value in the lane of a row that each lane picks.", InLanes>;

foreach name = ["permlane16_swap", "permlane32_swap"] in {
  def name : Amdgcn<(outs i32:$d, i32:$d2), (ins i32:$old, i32:$a, i1:$inactive, i1:$bound),
                    "Exchanges the odd groups of lanes of `old` with the even groups of `a`.", InLanes>;
  defvar op = !cast<Operation>(name);
  defvar instruction = !cast<Instruction>("V_" # !toupper(name) # "_B32");
  def : VectorPat<(op $old, $a, $inactive, $bound), (instruction $a, $old, (Fi $inactive), (BoundCtrl $bound))>;
  // Both sources are overwritten, so they need a register each.
  def : VectorPat<(op $a, $a, $inactive, $bound), (instruction (V_MOV_B32 $a), $a, (Fi $inactive), (BoundCtrl $bound))>;
}

defm ds_bpermute_fi_b32 : VectorIntrinsic<i32, (ins i32:$address, i32:$a), (DS_BPERMUTE_FI_B32 $address, $a),
                                          "`ds_bpermute`, which also reads inactive lanes.", InLanes>;

// Counters and semaphores in the data shares.

foreach name = ["ds_append", "ds_consume"] in {
  defvar instruction = !cast<Instruction>(!toupper(name));
  defm name : VectorIntrinsic<i32, (ins i32:$pointer), (instruction $pointer),
                              "Moves a counter by the number of active lanes, and gives what it was.",
                              ControlsWave # [Divergent], ["pointer"]>;
  def : VectorPat<(!cast<Operation>(name) $pointer), (instruction 0, (Offset $pointer)), (all (ult $pointer, 0x10000))>;
}

// The offset holds the counter's index, the two flags, the operation, and on RDNA the number of words less one.
foreach swaps = [0, 1] in {
  defvar name = !if(swaps, "ds_ordered_swap", "ds_ordered_add");
  defvar sources = (ins i32:$pointer, i32:$data, i32:$ordering, i32:$scope, i1:$volatile, i32:$index, i1:$releases,
                    i1:$done);
  defvar fields = (or (or (shl (and $index, 63), 2), !mul(swaps, 0x1000)),
                      (or (select $releases, 0x100, 0), (select $done, 0x200, 0)));
  defm name : VectorIntrinsic<i32, sources, (DS_ORDERED_COUNT $data, $pointer, (Gds (i1 1)), (Offset fields)),
                              "Updates a counter in the GDS, in the order in which waves were launched.",
                              ControlsWave # [Divergent], ["pointer"]>;
  def : VectorPat<!setdagop(sources, !cast<Operation>(name)),
                  (DS_ORDERED_COUNT $data, $pointer, (Gds (i1 1)),
                                    (Offset (or fields, (shl (and (sub (lshr $index, 24), 1), 3), 14))))> {
    let Needs = [Rdna];
    let Priority = 1;
  }
}

// Each must be waited for at once. M0 has the resource in its upper half, to which the offset is added.
multiclass GlobalWaveSync<dag data, dag operands> {
  defvar sources = !con(data, (ins i32:$id));
  defvar instruction = !cast<Instruction>(!toupper(NAME));
  def "" : Amdgcn<(outs), sources, "`" # NAME # "`.", ControlsWave, ["id"]>;
  def : ScalarPat<!setdagop(sources, !cast<Operation>(NAME)),
                  (seq !setdagop(!con(operands, (ins (S_LSHL_B32 $id, 16), (Gds (i1 1)))), instruction),
                   (S_WAITCNT 0))>;
  def : ScalarPat<!setdagop(sources, !cast<Operation>(NAME)),
                  (seq !setdagop(!con(operands, (ins 0, (Gds (i1 1)), (Offset $id))), instruction), (S_WAITCNT 0)),
                  (all (ult $id, 0x10000))>;
}

foreach name = ["init", "barrier", "sema_br"] in defm ds_gws_#name : GlobalWaveSync<(ins i32:$data), (ins $data)>;
foreach name = ["v", "p", "release_all"] in defm ds_gws_sema_#name : GlobalWaveSync<(ins), (ins)>;

// Instructions with one immediate, or with no operand.

multiclass WithImmediate<Type type>
    : WaveIntrinsic<(outs), (ins type:$k), (!cast<Instruction>(!toupper(NAME)) (raw $k)), "`" # NAME # "`.",
                    (all (is_constant $k))>;

foreach name = ["s_nop", "s_ttracedata_imm", "s_barrier_wait", "s_wait_loadcnt", "s_wait_storecnt", "s_wait_samplecnt",
                "s_wait_bvhcnt", "s_wait_expcnt", "s_wait_dscnt", "s_wait_kmcnt", "s_wait_asynccnt", "s_wait_tensorcnt",
                "s_monitor_sleep", "s_setprio_inc_wg"] in
  defm name : WithImmediate<i16>;
foreach name = ["s_sethalt", "s_incperflevel", "s_decperflevel", "s_barrier_signal"] in
  defm name : WithImmediate<i32>;
foreach name = ["s_dcache_inv", "s_dcache_inv_vol", "s_dcache_wb", "s_dcache_wb_vol", "buffer_wbinvl1",
                "buffer_wbinvl1_vol"] in
  defm name : WaveIntrinsic<(outs), (ins), (!cast<Instruction>(!toupper(name))), "`" # name # "`.">;
foreach name = ["s_sleep_var", "s_ttracedata"] in
  defm name : WaveIntrinsic<(outs), (ins i32:$a), (!cast<Instruction>(!toupper(name)) $a), "`" # name # "`.", (all),
                            ["a"]>;

// The state of the wave, and clocks.

defm s_getreg : WaveIntrinsic<(outs i32:$d), (ins i32:$bits), (S_GETREG_B32 (raw $bits)), "Reads a hardware register.",
                              (all (is_constant $bits))>;
defm s_setreg : WaveIntrinsic<(outs), (ins i32:$bits, i32:$a), (S_SETREG_B32 (raw $bits), $a),
                              "Writes a hardware register.", (all (is_constant $bits)), ["a"]>;
defm s_memtime     : WaveIntrinsic<(outs i64:$d), (ins), (S_MEMTIME), "The shader's clock.">;
defm s_memrealtime : WaveIntrinsic<(outs i64:$d), (ins), (S_MEMREALTIME), "A clock of a constant rate.">;

// C numbers the roundings from the one towards zero, and the MODE register from the nearest. That has two bits for
// `float` and two for the other types. LLVM gives the twelve mixed settings the numbers from 8; these tables, from 4.
defvar RoundingBits = !or(1, !shl(3, 11));
class RoundingNumber<int mode> {
  defvar single = !and(mode, 3);
  defvar others = !srl(mode, 2);
  int Value = !if(!eq(single, others), !and(!add(single, 1), 3), !add(4, !mul(3, single), others, !if(!gt(others, single), -1, 0)));
}
defvar NumberOfMode = !foldl(0, !range(16), table, mode, !or(table, !shl(RoundingNumber<mode>.Value, !mul(4, mode))));
defvar ModeOfNumber = !foldl(0, !range(16), table, mode, !or(table, !shl(mode, !mul(4, RoundingNumber<mode>.Value))));

class TableEntry<int table, dag index> {
  dag Value = (lo (S_LSHR_B64 (pair (S_MOV_B32 !and(table, 0xffffffff)), (S_MOV_B32 !srl(table, 32))), (S_LSHL_B32 index, 2)));
}

def get_rounding : GpuOperation<(outs i32:$d), (ins), "How floating-point results are rounded.", ControlsWave # [Uniform]>,
                   AnyIntrinsic<"get.rounding">;
def : ScalarPat<(get_rounding), (seq
  (S_AND_B32 TableEntry<NumberOfMode, (S_GETREG_B32 RoundingBits)>.Value, 15):$number,
  (S_ADD_U32 $number, 4):$mixed,
  (S_CSELECT_B32 $number, $mixed, (S_CMP_LT_U32 $number, 4)))>;

def set_rounding : GpuOperation<(outs), (ins i32:$a), "Sets how they are.", ControlsWave # [Uniform], ["a"]>,
                   AnyIntrinsic<"set.rounding">;
def : ScalarPat<(set_rounding $a), (S_SETREG_B32 RoundingBits, TableEntry<ModeOfNumber, (S_MIN_U32 $a, (S_SUB_U32 $a, 4))>.Value)>;

// Operations on a mask, which must be the same in all lanes.

foreach name = ["wqm", "quadmask"] in {
  def "mask_" # name : GpuOperation<(outs Int:$d), (ins Int:$a), "`s_" # name # "` of a scalar.", [Uniform, Convergent], ["a"]>,
                       AmdgcnIntrinsic<"s_" # name>;
  foreach type = [i32, i64] in
    def : ScalarPat<(!cast<Operation>("mask_" # name) type:$a), (!cast<Instruction>("S_" # !toupper(name) # "_B" # type.Bits) $a)>;
}
def mask_bitreplicate : GpuOperation<(outs i64:$d), (ins i32:$a), "`s_bitreplicate` of a scalar.", [Uniform, Convergent], ["a"]>,
                        AmdgcnIntrinsic<"s_bitreplicate">;
def : ScalarPat<(mask_bitreplicate $a), (S_BITREPLICATE_B64_B32 $a)>;

def s_getpc : Amdgcn<(outs i64:$d), (ins), "The address of a nearby instruction.", ControlsWave # [Uniform]>;
def : ScalarPat<(s_getpc), (S_GETPC_B64)>;
def : ScalarPat<(s_getpc), (pair (lo (S_GETPC_B64):$pc), (S_SEXT_I32_I16 (raw (hi $pc))))> {
  let Needs = [GetPcZeroExtends];
  let Priority = 1;
}

def s_sendmsg_rtn : Amdgcn<(outs Int2:$d), (ins i32:$message), "The answer to a message.", ControlsWave # [Uniform]>;
def : ScalarPat<(i32 (s_sendmsg_rtn $message)), (S_SENDMSG_RTN_B32 (raw $message)), (all (is_constant $message))>;
def : ScalarPat<(i64 (s_sendmsg_rtn $message)), (S_SENDMSG_RTN_B64 (raw $message)), (all (is_constant $message))>;

def s_barrier_signal_isfirst : Amdgcn<(outs i1:$d), (ins i32:$id), "Signals a barrier, and says if no wave had yet.",
                                      ControlsWave # [Uniform], ["id"]>;
def s_get_barrier_state      : Amdgcn<(outs i32:$d), (ins i32:$id),
                                      "The members of a barrier, and how many have signalled.",
                                      ControlsWave # [Uniform], ["id"]>;

class ClockReading<string doc> : GpuOperation<(outs i64:$d), (ins), doc, ControlsWave # [Uniform]>, AnyIntrinsic<NAME>;

def readcyclecounter  : ClockReading<"The shader's clock.">;
def readsteadycounter : ClockReading<"A clock of a constant rate.">;

class ClockBits<int register, int width> {
  dag Value = (S_GETREG_B32 !or(register, !shl(!sub(width, 1), 11)));
}

def : ScalarPat<(readcyclecounter), (S_MEMTIME)>;
def : ScalarPat<(readcyclecounter), (pair ClockBits<29, 20>.Value, 0)> { let Needs = [Gfx11]; }
// If the lower word wraps between the reads, the time at which it did so will do.
def : ScalarPat<(readcyclecounter), (seq
  ClockBits<30, 32>.Value:$before, ClockBits<29, 32>.Value:$low, ClockBits<30, 32>.Value:$after,
  (pair (S_CSELECT_B32 $low, 0, (S_CMP_EQ_U32 $before, $after)), $after))> { let Needs = [Gfx12]; }
def : ScalarPat<(readcyclecounter), (S_GET_SHADER_CYCLES_U64)> { let Priority = 1; }
def : ScalarPat<(readsteadycounter), (S_MEMREALTIME)>;
def : ScalarPat<(readsteadycounter), (S_SENDMSG_RTN_B64 0x83)>;

// The stack of a ray's traversal, in the LDS.

multiclass RayStack<Type result, Type pushed, Instruction instruction> {
  def "" : Amdgcn<(outs result:$node, i32:$next), (ins i32:$address, i32:$last, pushed:$nodes, i32:$size),
                  "Pushes some nodes and pops the next, and gives the stack's new address.", ControlsWave # [Divergent]>;
  def : VectorPat<(!cast<Operation>(NAME) $address, $last, $nodes, $size),
                  (instruction $address, $last, $nodes, (Offset $size))>;
}

defm ds_bvh_stack_rtn            : RayStack<i32, v4i32, DS_BVH_STACK_RTN_B32>;
defm ds_bvh_stack_push8_pop1_rtn : RayStack<i32, v8i32, DS_BVH_STACK_PUSH8_POP1_RTN_B32>;
defm ds_bvh_stack_push8_pop2_rtn : RayStack<i64, v8i32, DS_BVH_STACK_PUSH8_POP2_RTN_B64>;
def : Intrinsic<"amdgcn.ds.bvh.stack.push4.pop1.rtn", ds_bvh_stack_rtn>;

// Program control: branches, waits, barriers, messages, hardware registers and relative addressing.

#ifndef GCN_TD
include "instructions/wmma-cdna5.td"
#endif

def SoppFamily : ScalarAlu<SoppEncoding>;

class Steering<Family family, dag results, dag sources, Op op, list<Trait> traits = [SideEffects]>
    : Described<family, Profile<results, sources>, op, traits>;
class Sopp<Op op, list<Trait> traits = [SideEffects]> : Steering<SoppFamily, (outs), (ins), op, traits>;
class SoppWith<Notation notation, Op op, list<Trait> traits = [SideEffects]>
    : Steering<SoppFamily, (outs), (ins Immediate<i16, notation>:$k), op, traits>;

// Branches and calls.

def BranchTarget : Operand<i16, [LABEL]>;
class Jump<Op op, dag condition = (ins)>
    : Steering<SoppFamily, (outs), !con((ins BranchTarget:$k), condition), op, [Branch, Terminator]>;

//                                       gfx9  gfx10 gfx11 gfx12
def S_BRANCH                   : Jump<Op<0x02, 0x02, 0x20, 0x20>>;
def S_CBRANCH_SCC0             : Jump<Op<0x04, 0x04, 0x21, 0x21>, (ins Scc:$scc)>;
def S_CBRANCH_SCC1             : Jump<Op<0x05, 0x05, 0x22, 0x22>, (ins Scc:$scc)>;
def S_CBRANCH_VCCZ             : Jump<Op<0x06, 0x06, 0x23, 0x23>, (ins VccMask:$vcc)>;
def S_CBRANCH_VCCNZ            : Jump<Op<0x07, 0x07, 0x24, 0x24>, (ins VccMask:$vcc)>;
def S_CBRANCH_EXECZ            : Jump<Op<0x08, 0x08, 0x25, 0x25>>;
def S_CBRANCH_EXECNZ           : Jump<Op<0x09, 0x09, 0x26, 0x26>>;
def S_CBRANCH_CDBGSYS          : Jump<Op<0x17, 0x17, 0x27, _>>;
def S_CBRANCH_CDBGUSER         : Jump<Op<0x18, 0x18, 0x28, _>>;
def S_CBRANCH_CDBGSYS_OR_USER  : Jump<Op<0x19, 0x19, 0x29, _>>;
def S_CBRANCH_CDBGSYS_AND_USER : Jump<Op<0x1a, 0x1a, 0x2a, _>>;

defvar Leaves = [Terminator, SideEffects];

def S_ENDPGM                 : SoppWith<OptionalInteger, Op<0x01, 0x01, 0x30, 0x30>, Leaves>;
def S_ENDPGM_SAVED           : Sopp<Op<0x1b, 0x1b, 0x31, 0x31>, Leaves>;
def S_ENDPGM_ORDERED_PS_DONE : Sopp<Op<0x1e, 0x1e, 0x32, _>, Leaves>;
def S_CODE_END               : Sopp<Op<_, 0x1f, 0x1f, 0x1f>>;

def S_GETPC_B64       : Steering<Sop1Family, (outs i64:$d), (ins), Op<0x1c, 0x1f, 0x47, 0x47>,
                                 [SideEffects, Cdna5Name<"s_get_pc_i64">]>;
def S_SETPC_B64       : Steering<Sop1Family, (outs), (ins Sgpr<i64>:$a), Op<0x1d, 0x20, 0x48, 0x48>,
                                 !listconcat(Leaves, [Cdna5Name<"s_set_pc_i64">])>;
def S_SWAPPC_B64      : Steering<Sop1Family, (outs i64:$d), (ins i64:$a), Op<0x1e, 0x21, 0x49, 0x49>,
                                 [SideEffects, Cdna5Name<"s_swap_pc_i64">]>;
def S_RFE_B64         : Steering<Sop1Family, (outs), (ins Sgpr<i64>:$a), Op<0x1f, 0x22, 0x4a, 0x4a>,
                                 !listconcat(Leaves, [Cdna5Name<"s_rfe_i64">])>;
def S_RFE_RESTORE_B64 : Steering<Sop2Family, (outs), (ins i64:$a, i32:$b), OpGfx9<0x2b>, Leaves>;
def S_CALL_B64        : Steering<SopkFamily, (outs i64:$d), (ins BranchTarget:$k), Op<0x15, 0x16, 0x14, 0x14>,
                                 [SideEffects, Cdna5Name<"s_call_i64">]>;
def S_ADD_PC_I64      : Steering<Sop1Family, (outs), (ins i64:$a), OpCdna5<0x4b>, Leaves>;

// Divergent branches with a stack in SGPRs, and loops over the halves of a wave64.
defvar Forks = [SideEffects, WritesExec];
def S_CBRANCH_I_FORK       : Steering<SopkFamily, (outs), (ins i64:$a, BranchTarget:$k), Op<0x10, gfx7 = 0x11>, Forks>;
def S_CBRANCH_G_FORK       : Steering<Sop2Family, (outs), (ins NoLiteral<i64>:$a, NoLiteral<i64>:$b),
                                      Op<0x29, gfx7 = 0x2b>,
                                      Forks>;
def S_CBRANCH_JOIN         : Steering<Sop1Family, (outs), (ins Sgpr<i32>:$a), Op<0x2e, gfx7 = 0x32>, Forks>;
def S_SUBVECTOR_LOOP_BEGIN : Steering<SopkFamily, (outs i32:$d), (ins BranchTarget:$k), Op<_, 0x1b, 0x16, _>, Forks>;
def S_SUBVECTOR_LOOP_END   : Steering<SopkFamily, (outs i32:$d), (ins BranchTarget:$k), Op<_, 0x1c, 0x17, _>, Forks>;

// Waits. Where several instructions wait for one counter, the compiler takes the first.

let NotIn = [Gfx8] in
def WaitsForWideVmCnt : WaitsFor<VmCnt, Split<At<3, 0>, At<15, 14>>, UpToGfx10>;

def S_WAITCNT : SoppWith<WaitCounts, Op<0x0c, 0x0c, 0x09, 0x09, gfx125 = _>, [
  Wait, SideEffects,
  WaitsFor<VmCnt, At<3, 0>, [Gfx8]>, WaitsForWideVmCnt, WaitsFor<ExpCnt, At<6, 4>, UpToGfx10>,
  WaitsFor<LgkmCnt, At<11, 8>, AllGfx9>, WaitsFor<LgkmCnt, At<13, 8>, [Gfx10]>,
  WaitsFor<VmCnt, At<15, 10>, FromGfx11>, WaitsFor<ExpCnt, At<2, 0>, FromGfx11>,
  WaitsFor<LgkmCnt, At<9, 4>, FromGfx11>]>;

// The count is the register, usually `null`, plus the immediate.
class WaitWithRegister<Counter counter, int high, Op op> : Steering<SopkFamily, (outs), (ins i32:$a, Imm16:$k), op,
                                                                   [Wait, SideEffects, WaitsFor<counter, At<high, 0>>]>;
def S_WAITCNT_VSCNT   : WaitWithRegister<VsCnt,   5, Op<_, 0x17, 0x18, _>>;
def S_WAITCNT_VMCNT   : WaitWithRegister<VmCnt,   5, Op<_, 0x18, 0x19, _>>;
def S_WAITCNT_EXPCNT  : WaitWithRegister<ExpCnt,  2, Op<_, 0x19, 0x1a, _>>;
def S_WAITCNT_LGKMCNT : WaitWithRegister<LgkmCnt, 5, Op<_, 0x1a, 0x1b, _>>;

class Wait12<Op op, list<Trait> counters> : SoppWith<Hex, op, !listconcat([Wait, SideEffects], counters)>;
def S_WAIT_LOADCNT        : Wait12<OpGfx12<0x40>, [WaitsFor<VmCnt, At<5, 0>>]>;
def S_WAIT_STORECNT       : Wait12<OpGfx12<0x41>, [WaitsFor<VsCnt, At<5, 0>>]>;
def S_WAIT_SAMPLECNT      : Wait12<OpRdna4<0x42>, [WaitsFor<SampleCnt, At<5, 0>>]>;
def S_WAIT_BVHCNT         : Wait12<OpRdna4<0x43>, [WaitsFor<BvhCnt, At<2, 0>>]>;
def S_WAIT_EXPCNT         : Wait12<OpRdna4<0x44>, [WaitsFor<ExpCnt, At<2, 0>>]>;
def S_WAIT_DSCNT          : Wait12<OpGfx12<0x46>, [WaitsFor<DsCnt, At<5, 0>>]>;
def S_WAIT_KMCNT          : Wait12<OpGfx12<0x47>, [WaitsFor<KmCnt, At<4, 0>>]>;
def S_WAIT_LOADCNT_DSCNT  : Wait12<OpGfx12<0x48>, [WaitsFor<VmCnt, At<13, 8>>, WaitsFor<DsCnt, At<5, 0>>]>;
def S_WAIT_STORECNT_DSCNT : Wait12<OpGfx12<0x49>, [WaitsFor<VsCnt, At<13, 8>>, WaitsFor<DsCnt, At<5, 0>>]>;
def S_WAIT_XCNT           : Wait12<OpCdna5<0x45>, [WaitsFor<XCnt, At<5, 0>>]>;
def S_WAIT_ASYNCCNT       : Wait12<OpCdna5<0x4a>, [WaitsFor<AsyncCnt, At<5, 0>>]>;
def S_WAIT_TENSORCNT      : Wait12<OpCdna5<0x4b>, [WaitsFor<TensorCnt, At<5, 0>>]>;

def S_WAITCNT_DEPCTR : SoppWith<Dependences, Op<_, 0x23, 0x08, 0x08>, [SideEffects, Gfx12Name<"s_wait_alu">]>;
def S_WAIT_IDLE      : Sopp<Op<_, 0x22, 0x0a, 0x0a>>;
def S_WAIT_EVENT     : SoppWith<Hex, Op<_, _, 0x0b, 0x0b, gfx125 = _>>;

// Timing and scheduling.

def S_NOP       : SoppWith<Compact, OpAll<0x00>>;
def S_DELAY_ALU : SoppWith<Delay, Op<_, _, 0x07, 0x07>>;
def S_CLAUSE    : SoppWith<Hex, Op<_, 0x21, 0x05, 0x05>>;
def S_SETPRIO   : SoppWith<Compact, Op<0x0f, 0x0f, 0x35, 0x35>>;
def S_SLEEP     : SoppWith<Compact, Op<0x0e, 0x0e, 0x03, 0x03>>;
def S_SLEEP_VAR : Steering<Sop1Family, (outs), (ins i32:$a), OpGfx12<0x58>>;
def S_WAKEUP    : Sopp<Op<0x03, 0x03, 0x34, 0x34>>;
def S_MONITOR_SLEEP  : SoppWith<Compact, OpCdna5<0x04>>;
def S_SETPRIO_INC_WG : SoppWith<Compact, OpCdna5<0x3e>>;
def S_SET_INST_PREFETCH_DISTANCE : SoppWith<Hex, Op<_, 0x20, 0x04, _>, [SideEffects, OldName<"s_inst_prefetch">]>;

def V_NOP       : Steering<Vop1Family, (outs), (ins), OpAll<0x00>>;
def V_PIPEFLUSH : Steering<Vop1Family, (outs), (ins), Op<_, 0x1b, 0x1b, 0x1b>, [SideEffects, NoDpp]>;
def V_CLREXCP   : Steering<Vop1Family, (outs), (ins), Op<0x35, 0x41, _, _>, [SideEffects, NoDpp]>;

// Barriers. On gfx12 a barrier's id is an inline constant, or in M0.

defvar Synchronizes = [SideEffects, Convergent];
defvar AsksBarrier = [SideEffects, Convergent, SendsMessage];

def S_BARRIER                : Sopp<Op<0x0a, 0x0a, 0x3d, _>, Synchronizes>;
def S_BARRIER_WAIT           : SoppWith<Compact, OpGfx12<0x14>, Synchronizes>;
def S_BARRIER_LEAVE          : Sopp<OpGfx12<0x15>, Synchronizes>;
def S_BARRIER_SIGNAL         : Steering<Sop1Family, (outs), (ins NoLiteral<i32>:$a), OpGfx12<0x4e>, Synchronizes>;
def S_BARRIER_SIGNAL_ISFIRST : Steering<Sop1Family, (outs Scc:$scc), (ins NoLiteral<i32>:$a), OpGfx12<0x4f>,
                                        AsksBarrier>;
def S_GET_BARRIER_STATE      : Steering<Sop1Family, (outs i32:$d), (ins NoLiteral<i32>:$a), OpGfx12<0x50>, AsksBarrier>;
def S_BARRIER_INIT           : Steering<Sop1Family, (outs), (ins NoLiteral<i32>:$a), OpGfx12<0x51>, Synchronizes>;
def S_BARRIER_JOIN           : Steering<Sop1Family, (outs), (ins NoLiteral<i32>:$a), OpGfx12<0x52>, Synchronizes>;
def S_WAKEUP_BARRIER         : Steering<Sop1Family, (outs), (ins NoLiteral<i32>:$a), OpCdna5<0x57>, Synchronizes>;

// Messages, traps and debugging.

def MessageId : Immediate<i16, Message>;
defvar Sends = [SideEffects, SendsMessage];

def S_SENDMSG         : Steering<SoppFamily, (outs), (ins MessageId:$k, InM0:$m0), Op<0x10, 0x10, 0x36, 0x36>, Sends>;
def S_SENDMSGHALT     : Steering<SoppFamily, (outs), (ins MessageId:$k, InM0:$m0), Op<0x11, 0x11, 0x37, 0x37>, Sends>;
def S_SENDMSG_RTN_B32 : Steering<Sop1Family, (outs i32:$d), (ins MessageId:$k), Op<_, _, 0x4c, 0x4c>, Sends>;
def S_SENDMSG_RTN_B64 : Steering<Sop1Family, (outs i64:$d), (ins MessageId:$k), Op<_, _, 0x4d, 0x4d>, Sends>;

def S_TRAP           : SoppWith<Compact, Op<0x12, 0x12, 0x10, 0x10>>;
def S_SETHALT        : SoppWith<Compact, Op<0x0d, 0x0d, 0x02, 0x02>>;
def S_SETKILL        : SoppWith<Compact, Op<0x0b, 0x0b, 0x01, 0x01, gfx125 = _>>;
def S_INCPERFLEVEL   : SoppWith<Compact, Op<0x14, 0x14, 0x38, 0x38>>;
def S_DECPERFLEVEL   : SoppWith<Compact, Op<0x15, 0x15, 0x39, 0x39>>;
def S_TTRACEDATA     : Steering<SoppFamily, (outs), (ins InM0:$m0), Op<0x16, 0x16, 0x3a, 0x3a>>;
def S_TTRACEDATA_IMM : SoppWith<Hex, Op<_, 0x28, 0x3b, 0x3b>>;
def S_ICACHE_INV     : Sopp<Op<0x13, 0x13, 0x3c, 0x3c>>;
def S_VERSION        : Steering<SopkFamily, (outs), (ins Immediate<i16, Version>:$k), Op<_, 0x01, 0x01, 0x01>>;

// The state of the wave.

def RegisterBits : Immediate<i16, HardwareRegister>;

def S_GETREG_B32       : Steering<SopkFamily, (outs i32:$d), (ins RegisterBits:$k), Op<0x11, 0x12, 0x11, 0x11>>;
def S_SETREG_B32       : Steering<SopkFamily, (outs), (ins RegisterBits:$k, Sgpr<i32>:$a),
                                  Op<0x12, 0x13, 0x12, 0x12>>;
def S_SETREG_IMM32_B32 : Steering<SopkFamily, (outs), (ins RegisterBits:$k, CompactLiteral:$value),
                                  Op<0x14, 0x15, 0x13, 0x13>>;
def S_ROUND_MODE       : SoppWith<Hex, Op<_, 0x24, 0x11, 0x11>>;
def S_DENORM_MODE      : SoppWith<Compact, Op<_, 0x25, 0x12, 0x12>>;
def S_SETVSKIP         : Steering<SopcFamily, (outs), (ins i32:$a, i32:$b), Op<0x10, gfx7 = 0x10>>;
def S_ALLOC_VGPR       : Steering<Sop1Family, (outs Scc:$scc), (ins i32:$a), OpGfx12<0x53>>;
def S_SET_VGPR_MSB     : SoppWith<Compact, OpCdna5<0x06>>;
def S_GET_SHADER_CYCLES_U64 : Steering<Sop1Family, (outs i64:$d), (ins), OpCdna5<0x06>>;

// Relative addressing: M0 is added to the number of the source's register, of the result's, or of both.

class Relative<Family family, dag results, dag sources, Op op, list<Trait> traits = []>
    : Steering<family, results, !con(sources, (ins InM0:$m0)), op, !listconcat([SideEffects], traits)>;

def S_MOVRELS_B32    : Relative<Sop1Family, (outs i32:$d), (ins Sgpr<i32>:$a), Op<0x2a, 0x2e, 0x40, 0x40>>;
def S_MOVRELS_B64    : Relative<Sop1Family, (outs i64:$d), (ins Sgpr<i64>:$a), Op<0x2b, 0x2f, 0x41, 0x41>>;
def S_MOVRELD_B32    : Relative<Sop1Family, (outs i32:$d), (ins i32:$a), Op<0x2c, 0x30, 0x42, 0x42>>;
def S_MOVRELD_B64    : Relative<Sop1Family, (outs i64:$d), (ins i64:$a), Op<0x2d, 0x31, 0x43, 0x43>>;
def S_MOVRELSD_2_B32 : Relative<Sop1Family, (outs i32:$d), (ins i32:$a), Op<_, 0x49, 0x44, 0x44>>;
def V_MOVRELD_B32    : Relative<Vop1Family, (outs i32:$d), (ins i32:$a), Op<_, 0x42, 0x42, 0x42, gfx8 = 0x36>,
                                [In<[Gfx8], [NoDpp]>]>;
def V_MOVRELS_B32    : Relative<Vop1Family, (outs i32:$d), (ins Vgpr<i32>:$a), Op<_, 0x43, 0x43, 0x43, gfx8 = 0x37>,
                                [In<[Gfx8], [NoDpp]>]>;
def V_MOVRELSD_B32   : Relative<Vop1Family, (outs i32:$d), (ins Vgpr<i32>:$a), Op<_, 0x44, 0x44, 0x44, gfx8 = 0x38>,
                                [In<[Gfx8], [NoDpp]>]>;
def V_MOVRELSD_2_B32 : Relative<Vop1Family, (outs i32:$d), (ins Vgpr<i32>:$a), Op<_, 0x48, 0x48, 0x48>>;
def V_SWAPREL_B32    : Relative<Vop1Family, (outs i32:$d, i32:$d2), (ins Shared<i32, 1, [VGPR]>:$a, Tied<i32>:$old),
                                Op<_, 0x68, 0x68, 0x68>, [NoE64, NoDpp]>;

// On gfx9 a mode makes the following vector instructions relative.
def IndexedOperands : Immediate<i8, IndexMode>;
def S_SET_GPR_IDX_ON   : Steering<SopcFamily, (outs InM0:$m0), (ins i32:$a, IndexedOperands:$k), OpGfx9<0x11>>;
def S_SET_GPR_IDX_IDX  : Steering<Sop1Family, (outs InM0:$m0), (ins i32:$a), OpGfx9<0x32>>;
def S_SET_GPR_IDX_MODE : Steering<SoppFamily, (outs InM0:$m0), (ins IndexedOperands:$k), OpGfx9<0x1d>>;
def S_SET_GPR_IDX_OFF  : Sopp<OpGfx9<0x1c>>;

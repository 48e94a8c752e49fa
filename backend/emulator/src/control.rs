//! Program control: branches, calls, waits, barriers, messages, traps and the wave's own state.

use gcn_isa::{Convention, Counter, DescriptorField, Feature, Flags, Msbs, Notation, Opcode, Reg, SourceMods, Target};
use gcn_mc::{Inst, Operand};

use crate::error::{Cause, Checked};
use crate::fork::Fork;
use crate::hardware_registers::HardwareField;
use crate::indirect::{GPR_INDEXING, SKIPS_VECTORS};
use crate::step::{Context, Shared, State};
use crate::wave::Wave;

/// The id of the work-group's barrier, as a 16-bit number. The others belong to the trap handler.
const GROUP_BARRIER: u16 = u16::MAX;
/// That of the cluster's. Work-groups run one after another, so it is emulated only where it has no other to wait for.
const CLUSTER_BARRIER: u16 = -3_i16 as u16;

/// Instructions that change only timing, caches or profiling.
const WITHOUT_EFFECT: [Opcode; 27] = [
    Opcode::S_NOP,
    Opcode::S_DELAY_ALU,
    Opcode::S_CLAUSE,
    Opcode::S_WAITCNT_DEPCTR,
    Opcode::S_WAIT_EVENT,
    Opcode::S_SETPRIO,
    Opcode::S_SETPRIO_INC_WG,
    Opcode::S_WAKEUP_BARRIER,
    Opcode::GLOBAL_PREFETCH_B8,
    Opcode::FLAT_PREFETCH_B8,
    Opcode::BASED_FLAT_PREFETCH_B8,
    Opcode::S_WAKEUP,
    Opcode::S_SET_INST_PREFETCH_DISTANCE,
    Opcode::S_ICACHE_INV,
    Opcode::S_INCPERFLEVEL,
    Opcode::S_DECPERFLEVEL,
    Opcode::S_TTRACEDATA,
    Opcode::S_TTRACEDATA_IMM,
    Opcode::S_VERSION,
    Opcode::V_NOP,
    Opcode::V_PIPEFLUSH,
    Opcode::V_CLREXCP,
    Opcode::DS_NOP,
    // These ask for a debugger, and there is none.
    Opcode::S_CBRANCH_CDBGSYS,
    Opcode::S_CBRANCH_CDBGUSER,
    Opcode::S_CBRANCH_CDBGSYS_OR_USER,
    Opcode::S_CBRANCH_CDBGSYS_AND_USER,
];

/// When a branch is taken.
#[derive(Clone, Copy)]
pub enum Condition {
    Always,
    Scc(bool),
    /// Whether any lane's bit of a mask is set.
    AnyLane(Reg, bool),
}

impl Condition {
    #[inline]
    fn holds(self, wave: &Wave) -> bool {
        match self {
            Self::Always => true,
            Self::Scc(wanted) => (wave.scalar(Reg::SCC) != 0) == wanted,
            Self::AnyLane(mask, wanted) => (wave.mask(mask) != 0) == wanted,
        }
    }
}

/// A control instruction, ready to run. An operand that an instruction lacks is off.
pub enum Control {
    Nothing,
    End,
    Sleep,
    Trap(String),
    /// Goes `distance` bytes from the next instruction, whose address `link` gets.
    Branch {
        condition: Condition,
        distance: i64,
        link: Operand,
    },
    /// Goes to the address in `to`, if that is not off.
    Jump {
        to: Operand,
        link: Operand,
    },
    Fork(Box<Fork>),
    /// Goes this many bytes from the next instruction.
    Skip(Operand),
    /// Lets each counter have its number, and the value of `more`, outstanding.
    Wait {
        counts: Box<[(Counter, u32)]>,
        more: Operand,
    },
    Barrier,
    SignalBarrier {
        id: Operand,
        is_first: Operand,
    },
    AwaitBarrier {
        id: Operand,
    },
    AskBarrier {
        id: Operand,
        result: Operand,
    },
    InitializeBarrier(Operand),
    JoinBarrier(Operand),
    LeaveBarrier,
    ReleaseVgprs,
    ReadClock(Operand),
    /// A question to the rest of the GPU, which answers 0.
    Ask(Operand),
    GetField(HardwareField, Operand),
    SetField(HardwareField, Operand),
    /// Vector instructions are skipped from now on if this bit of the value is set.
    SkipVectors {
        value: Operand,
        bit: Operand,
    },
    /// Sets the index and the choice of operands in M0, where they are given, and turns indexing on or off.
    IndexVgprs {
        index: Option<Operand>,
        operands: Option<Operand>,
        on: Option<bool>,
    },
}

impl Control {
    /// `None` if it is no control instruction, or one that is not emulated.
    pub fn new(target: Target, inst: &Inst) -> Option<Self> {
        let flags = inst.opcode.flags();
        if flags.contains(Flags::VALU) && !inst.operands.is_empty() || inst.opcode.access().is_some() {
            return None;
        }
        let [result, source, constant] = ["d", "a", "k"].map(|name| inst.operand(name).unwrap_or_default());
        let immediate = constant.as_imm().unwrap_or(0) as u32;
        let distance = 4 * i64::from(immediate as i16);
        let branch = |condition| Self::Branch { condition, distance, link: result };
        let is_message = |name| Notation::Message.value(target, name) == Some(immediate as i32);
        let field = || HardwareField::new(target, immediate);
        let index_vgprs = |on| Self::IndexVgprs { index: inst.operand("a"), operands: inst.operand("k"), on };
        Some(match inst.opcode {
            Opcode::S_BRANCH | Opcode::S_CALL_B64 => branch(Condition::Always),
            Opcode::S_CBRANCH_SCC0 => branch(Condition::Scc(false)),
            Opcode::S_CBRANCH_SCC1 => branch(Condition::Scc(true)),
            Opcode::S_CBRANCH_VCCZ => branch(Condition::AnyLane(Reg::VCC, false)),
            Opcode::S_CBRANCH_VCCNZ => branch(Condition::AnyLane(Reg::VCC, true)),
            Opcode::S_CBRANCH_EXECZ => branch(Condition::AnyLane(Reg::EXEC, false)),
            Opcode::S_CBRANCH_EXECNZ => branch(Condition::AnyLane(Reg::EXEC, true)),
            Opcode::S_GETPC_B64 | Opcode::S_SETPC_B64 | Opcode::S_SWAPPC_B64 => Self::Jump { to: source, link: result },
            Opcode::S_ENDPGM | Opcode::S_ENDPGM_SAVED | Opcode::S_ENDPGM_ORDERED_PS_DONE => Self::End,
            Opcode::S_SLEEP | Opcode::S_SLEEP_VAR | Opcode::S_MONITOR_SLEEP => Self::Sleep,
            Opcode::S_ADD_PC_I64 => Self::Skip(sign_extended(source)),

            Opcode::S_TRAP => Self::Trap(format!("the kernel raises trap {immediate}")),
            Opcode::S_CODE_END => Self::Trap("the wave has run past the end of its code".into()),
            Opcode::S_SETHALT | Opcode::S_SETKILL if immediate & 1 == 0 => Self::Nothing,
            Opcode::S_SETHALT | Opcode::S_SETKILL | Opcode::S_SENDMSGHALT => Self::Trap("the wave halts itself".into()),

            Opcode::S_WAIT_IDLE => Self::Wait { counts: Counter::ALL.map(|counter| (counter, 0)).into(), more: source },
            opcode if flags.contains(Flags::WAIT) => {
                let counts = target.unpack_wait(opcode, immediate).flat_map(|count| counters_meant(target, count));
                Self::Wait { counts: counts.collect(), more: source }
            }

            Opcode::S_BARRIER => Self::Barrier,
            Opcode::S_BARRIER_SIGNAL | Opcode::S_BARRIER_SIGNAL_ISFIRST => {
                Self::SignalBarrier { id: source, is_first: inst.operand("scc").unwrap_or_default() }
            }
            Opcode::S_BARRIER_WAIT => Self::AwaitBarrier { id: constant },
            Opcode::S_GET_BARRIER_STATE => Self::AskBarrier { id: source, result },
            Opcode::S_BARRIER_INIT if has_named_barriers(target) => Self::InitializeBarrier(source),
            Opcode::S_BARRIER_JOIN if has_named_barriers(target) => Self::JoinBarrier(source),
            Opcode::S_BARRIER_LEAVE if has_named_barriers(target) => Self::LeaveBarrier,

            Opcode::S_SENDMSG if is_message("MSG_DEALLOC_VGPRS") => Self::ReleaseVgprs,
            Opcode::S_SENDMSG => Self::Nothing,
            Opcode::S_SENDMSG_RTN_B32 | Opcode::S_SENDMSG_RTN_B64 if is_message("MSG_RTN_GET_REALTIME") => {
                Self::ReadClock(result)
            }
            Opcode::S_SENDMSG_RTN_B32 | Opcode::S_SENDMSG_RTN_B64 => Self::Ask(result),
            Opcode::S_MEMTIME | Opcode::S_MEMREALTIME => Self::ReadClock(inst.operand("sdst")?),
            Opcode::S_GET_SHADER_CYCLES_U64 => Self::ReadClock(result),
            Opcode::S_GET_WAVEID_IN_WORKGROUP => return None,

            Opcode::S_GETREG_B32 => Self::GetField(field(), result),
            Opcode::S_SETREG_B32 => Self::SetField(field(), source),
            Opcode::S_SETREG_IMM32_B32 => Self::SetField(field(), inst.operand("value")?),
            Opcode::S_ROUND_MODE => Self::SetField(HardwareField::of_mode(0, 4), constant),
            Opcode::S_DENORM_MODE => Self::SetField(HardwareField::of_mode(4, 4), constant),
            Opcode::S_SET_VGPR_MSB => {
                let msbs = Operand::imm(Msbs::of_immediate(immediate).0.into());
                Self::SetField(HardwareField::of_mode(Msbs::FIRST_MODE_BIT, 8), msbs)
            }
            Opcode::S_SETVSKIP => Self::SkipVectors { value: source, bit: inst.operand("b")? },
            Opcode::S_SET_GPR_IDX_ON => index_vgprs(Some(true)),
            Opcode::S_SET_GPR_IDX_OFF => index_vgprs(Some(false)),
            Opcode::S_SET_GPR_IDX_IDX | Opcode::S_SET_GPR_IDX_MODE => index_vgprs(None),

            opcode if WITHOUT_EFFECT.contains(&opcode) => Self::Nothing,
            // What is left of the memory families controls caches, prefetches or probes.
            _ if flags.contains(Flags::SMEM) || flags.contains(Flags::VMEM) && inst.operands.is_empty() => {
                Self::Nothing
            }
            _ => Self::Fork(Box::new(Fork::new(inst, distance)?)),
        })
    }

    /// `next` is the address of the following instruction, and becomes that of the next one to run.
    #[inline]
    pub fn execute(&self, context: &mut Context, shared: &mut Shared, next: &mut u64) -> Checked {
        let wave = &mut context.wave;
        match *self {
            Self::Nothing => {}
            Self::Branch { condition, distance, link } => {
                if condition.holds(wave) {
                    wave.set_operand(link, std::mem::replace(next, next.wrapping_add_signed(distance)));
                    context.clock.take_branch();
                }
            }
            Self::Wait { ref counts, more } => {
                let more = wave.operand(more) as usize;
                for &(counter, allowed) in counts {
                    context.waits.wait(
                        counter,
                        allowed as usize + more,
                        &mut context.clock,
                        &mut shared.local.lds_loads,
                    );
                    context.replays.wait(counter, allowed as usize + more);
                }
            }
            _ => return self.execute_rare(context, shared, next),
        }
        Ok(())
    }

    fn execute_rare(&self, context: &mut Context, shared: &mut Shared, next: &mut u64) -> Checked {
        let wave = &mut context.wave;
        match *self {
            Self::Nothing | Self::Branch { .. } | Self::Wait { .. } => {}
            Self::End => {
                context.state = State::Ended;
                context.waits.drain(&mut shared.local.lds_loads);
                shared.local.barrier.leave();
                if let Some(barrier) = shared.cluster_barrier.as_mut().filter(|_| shared.local.barrier.counts().0 == 0)
                {
                    barrier.leave();
                }
            }
            Self::Sleep => context.state = State::Sleeping,
            Self::Trap(ref message) => return Err(Cause::Trap.fault(message)),
            Self::Jump { to, link } => {
                let following = *next;
                if to != Operand::OFF {
                    *next = wave.operand(to);
                    context.clock.take_branch();
                }
                wave.set_operand(link, following);
                if to != Operand::OFF && shared.is_pedantic {
                    if link.as_reg() == Some(Convention::RETURN_ADDRESS) {
                        context.calls.enter(wave, shared.target.convention(), context.pc, following);
                    } else {
                        context.calls.jump(wave, *next)?;
                    }
                }
            }
            Self::Skip(distance) => {
                *next = next.wrapping_add(wave.operand(distance));
                context.clock.take_branch();
            }
            Self::Fork(ref fork) => *next = fork.execute(context, shared.allocation, *next)?,
            Self::Barrier => {
                if shared.target.has(Feature::WaitBeforeBarrier) {
                    context.waits.check_idle("`s_barrier`")?;
                }
                shared.local.barrier.signal();
                context.state = State::AtBarrier;
            }
            Self::SignalBarrier { id, is_first } => {
                let was_first = match BarrierId::read(shared, wave, id)? {
                    BarrierId::Group => shared.local.barrier.signal(),
                    BarrierId::Named { id, members } => shared.local.named_barriers.signal(id, members),
                    BarrierId::Cluster => match &mut shared.cluster_barrier {
                        Some(barrier) => barrier.signal(),
                        None => return Ok(()),
                    },
                };
                wave.set_operand(is_first, was_first.into());
            }
            Self::AwaitBarrier { id } => match BarrierId::read(shared, wave, id)? {
                BarrierId::Group => context.state = State::AtBarrier,
                BarrierId::Cluster => context.state = State::AtClusterBarrier,
                BarrierId::Named { .. } => context.state = State::AtNamedBarrier,
            },
            Self::AskBarrier { id, result } => {
                let counts = match BarrierId::read(shared, wave, id)? {
                    BarrierId::Group => Some(shared.local.barrier.counts()),
                    BarrierId::Named { id, .. } => shared.local.named_barriers.get(id).map(|barrier| barrier.counts()),
                    BarrierId::Cluster => shared.cluster_barrier.as_ref().map(|barrier| barrier.counts()),
                };
                let state = counts.map_or(0, |(members, signalled)| signalled << 16 | members << 4 | 1);
                wave.set_operand(result, state.into());
            }
            Self::InitializeBarrier(id) => {
                if let BarrierId::Named { id, members } = BarrierId::read(shared, wave, id)? {
                    shared.local.named_barriers.initialize(id, members);
                }
            }
            Self::JoinBarrier(id) => {
                if let BarrierId::Named { id, .. } = BarrierId::read(shared, wave, id)? {
                    context.membership = shared.local.named_barriers.join(id);
                }
            }
            Self::LeaveBarrier => {
                wave.set_scalar(Reg::SCC, shared.local.named_barriers.leave(&mut context.membership).into())
            }
            Self::ReleaseVgprs => context.waits.check_release()?,
            Self::ReadClock(result) => wave.set_operand(result, context.clock.now()),
            Self::Ask(result) => wave.set_operand(result, 0),
            Self::GetField(field, result) => {
                let value = field.get(context);
                context.wave.set_operand(result, value.into());
            }
            Self::SetField(field, source) => {
                let value = wave.operand(source);
                field.set(context, value as u32);
            }
            Self::SkipVectors { value, bit } => {
                let skips = (wave.operand(value) >> (wave.operand(bit) % 32)) as u32 & 1;
                wave.mode.0 = wave.mode.0 & !SKIPS_VECTORS | (skips * SKIPS_VECTORS);
            }
            Self::IndexVgprs { index, operands, on } => {
                let replace =
                    |word: u32, mask: u32, value: Option<u32>| value.map_or(word, |new| word & !mask | new & mask);
                let m0 = replace(wave.scalar(Reg::M0), 0xff, index.map(|index| wave.operand(index) as u32));
                let m0 = replace(m0, 0xf000, operands.map(|operands| (wave.operand(operands) as u32) << 12));
                wave.set_scalar(Reg::M0, m0);
                wave.mode.0 = replace(wave.mode.0, GPR_INDEXING, on.map(|on| u32::from(on) * GPR_INDEXING));
            }
        }
        Ok(())
    }
}

/// A signed operand of 64 bits, whose literal may have 32.
fn sign_extended(operand: Operand) -> Operand {
    match operand.as_imm().map(u32::try_from) {
        Some(Ok(word)) if !operand.mods.contains(SourceMods::WIDE_LITERAL) => Operand::imm(word as i32 as u64),
        _ => operand,
    }
}

/// What one field of a wait instruction waits for. Its greatest value waits for nothing. Where the counters are split,
/// the old `s_waitcnt` still stands for those that replace its own.
fn counters_meant(target: Target, (counter, allowed): (Counter, u32)) -> Vec<(Counter, u32)> {
    match target.counter_limit(counter) {
        0 if counter == Counter::Lgkm => {
            [Counter::Ds, Counter::Km].into_iter().flat_map(|it| counters_meant(target, (it, allowed))).collect()
        }
        limit if allowed < limit => vec![(counter, allowed)],
        _ => Vec::new(),
    }
}

fn has_named_barriers(target: Target) -> bool {
    DescriptorField::NamedBarrierCount.exists_on(target)
}

enum BarrierId {
    Group,
    Cluster,
    /// Only M0 has a number of members.
    Named {
        id: usize,
        members: u32,
    },
}

impl BarrierId {
    fn read(shared: &Shared, wave: &Wave, operand: Operand) -> Checked<Self> {
        let target = shared.target;
        let value = wave.operand(operand) as u32;
        match value as u16 {
            _ if has_named_barriers(target) && operand.as_reg().is_some() => Ok(Self::Named {
                id: value as usize % 32,
                members: value >> gcn_isa::hazards::figures::BARRIER_MEMBERS_BIT & 0x7f,
            }),
            GROUP_BARRIER => Ok(Self::Group),
            CLUSTER_BARRIER if target.has(Feature::Clusters) => Ok(Self::Cluster),
            id @ ..32 if has_named_barriers(target) => Ok(Self::Named { id: id.into(), members: 0 }),
            other => Err(Cause::NotEmulated
                .fault(format_args!("barrier {} is not emulated; the work-group's is -1", other as i16))),
        }
    }
}

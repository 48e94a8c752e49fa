//! Inserts waits so that no instruction touches a register that a load still in flight will write.
//!
//! Requires physical registers and the final order of instructions. Afterwards every path from a load to a use of its
//! result crosses a sufficient wait, and there is no `DRAIN`.
//!
//! Pending loads flow forward to a fixed point; joins keep the stricter count. A wait lets as many operations stay
//! outstanding as were issued after the load, unless its counter may drain out of order. A callable function waits
//! for all but stores on entry and before it returns, so a call needs no wait and leaves nothing else pending.

mod counts;
mod graphics;
mod loops;
mod replays;
mod scoreboard;

use gcn_isa::hazards::Groups;
use gcn_isa::{Counter, Counters, Feature, Flags, Modifier, Opcode, Reg, Target};
use gcn_mir::{Block, Function, Head, Inst, MemoryFlags, Operand, Space};

pub(crate) use self::counts::Drain;
use self::counts::Wait;
use self::scoreboard::{InFlight, Kinds, Scoreboard};
use crate::flow::{self, Changes};
use crate::hazards::move_shift_amounts;
use crate::machine::{immediate, packets, registers};
use crate::memory_model::is_system_store;

/// Places in the scoreboard that no register has. They stand for the LDS that a load writes, and for the global memory
/// that a scalar load reads, which a later store could overtake.
const LOADED_LDS: Reg = Reg::new(gcn_isa::RegFile::Scalar, 254, 1);
const SCALAR_MEMORY: Reg = Reg::new(gcn_isa::RegFile::Scalar, 255, 1);
/// The LDS that is written by the loads that are in the scope of asynchronous copies.
const COPIED_LDS: Reg = Reg::new(gcn_isa::RegFile::Scalar, 253, 1);

/// The LDS that any load writes, whoever waits for it.
const MARKABLE_LDS: Reg = Reg::new(gcn_isa::RegFile::Scalar, 252, 1);
/// How many marks are told apart. A wait that lets more be pending waits for the oldest of these.
const MARKS: u16 = 12;

/// The place of the loads before a mark. The latest is number 0.
fn mark(number: u16) -> Reg {
    Reg::new(gcn_isa::RegFile::Scalar, MARKABLE_LDS.index() - 1 - number, 1)
}

/// Gives a function the weakest waits that are sufficient.
pub fn insert_waits(func: &mut Function, target: Target) {
    move_shift_amounts(func, target);
    let at_entry = if func.attributes.is_kernel { InFlight::default() } else { InFlight::stores_only(target) };
    let mut walk = Walk { func, target, board: Scoreboard::new(target), wait: Wait::NONE };
    let changes =
        flow::solve(func, [(Block::ENTRY, at_entry)], |block, state, changes| walk.visit(block, state, changes));
    changes.apply(func, |func, wait, source, out| wait.append(func, target, source, out));
    if target.has(Feature::ReplayCounter) {
        replays::await_translations(func, target);
    }
    if func.attributes.shader.is_some() {
        graphics::wait_in_interpolation(func, target);
    }
}

/// The counters that an instruction counts on.
#[inline]
pub(crate) fn counters_of(func: &Function, inst: Inst, target: Target) -> Counters {
    let counters =
        target.counters(func.opcode(inst), func.defs(inst).first().is_some_and(|&result| result != Operand::Off));
    if is_flat_for_global(&func[inst], target) { counters.without(Counter::Lgkm) } else { counters }
}

/// Whether a flat instruction stands in for a global one. It finishes in order, and has nothing to do with the LDS.
#[inline]
fn is_flat_for_global(head: &Head, target: Target) -> bool {
    target.has(Feature::NoGlobalInsts)
        && head.opcode.flags().contains(Flags::FLAT)
        && matches!(head.memory.space, Space::Global | Space::Constant)
}

/// What the calling convention has a function wait for.
fn all_but_stores(target: Target) -> impl Iterator<Item = Counter> {
    let others = [Counter::REPLAYS, Counter::ASYNCHRONOUS, Counter::TENSOR];
    let is_exempt =
        move |counter| counter == Counter::Vs || target.has(Feature::ReplayCounter) && others.contains(&counter);
    Counter::ALL.into_iter().filter(move |&counter| !is_exempt(counter))
}

struct Walk<'a> {
    func: &'a Function,
    target: Target,
    board: Scoreboard,
    /// What must be waited for before the next instruction.
    wait: Wait,
}

impl Walk<'_> {
    fn visit(&mut self, block: Block, state: &mut InFlight, changes: &mut Changes<Wait>) {
        let func = self.func;
        let target = self.target;
        self.board.load(state);
        if block == Block::ENTRY && !func.attributes.is_kernel {
            let present = all_but_stores(target).filter(|&counter| target.counter_limit(counter) != 0);
            for counter in present {
                self.wait.at_most(counter, 0);
            }
        }
        for packet in packets(func, &func[block].insts) {
            let inst = packet.insts[0];
            let flags = func.opcode(inst).flags();
            if flags.contains(Flags::WRITES_EXEC) {
                // An export reads it late.
                self.board.require(Reg::EXEC, &mut self.wait);
            }
            if flags.contains(Flags::VALU) {
                packet.for_each_register(|half| func.operands(half), |reg| self.board.require(reg, &mut self.wait));
                self.flush(packet.position, changes);
            } else if flags.intersects(Flags::WAIT | Flags::PSEUDO) && self.absorb(inst) {
                changes.remove(packet.position);
            } else {
                let counters = counters_of(func, inst, target);
                self.prepare(inst, flags, counters);
                self.flush(packet.position, changes);
                self.issue(inst, flags, counters);
            }
        }
        loops::prepare_loop(func, target, block, &mut self.board, &mut self.wait);
        let jumps = func[block].insts.iter().rev().take_while(|&&inst| func.opcode(inst) == Opcode::S_BRANCH).count();
        self.flush(func[block].insts.len() - jumps, changes);
        self.board.save(state);
    }

    #[inline]
    fn flush(&mut self, position: usize, changes: &mut Changes<Wait>) {
        if self.wait != Wait::NONE {
            self.board.apply(self.wait);
            changes.insert(position, std::mem::replace(&mut self.wait, Wait::NONE));
        }
    }

    /// Merges an instruction into the next wait, if it is nothing but a wait for counters.
    fn absorb(&mut self, inst: Inst) -> bool {
        let opcode = self.func.opcode(inst);
        let value = immediate(self.func, inst);
        if opcode == Opcode::MARK_COPIES {
            for number in (1..MARKS).rev() {
                self.board.copy(mark(number), mark(number - 1));
            }
            self.board.copy(mark(0), MARKABLE_LDS);
            return true;
        }
        if opcode == Opcode::AWAIT_MARKS {
            let first = value.min(u32::from(MARKS) - 1) as u16;
            for number in first..MARKS {
                self.board.require(mark(number), &mut self.wait);
            }
            return true;
        }
        if opcode == Opcode::DRAIN {
            let drain = Drain::from_immediate(value);
            self.board.drain(drain.counters(), &mut self.wait);
            if drain & Drain::LOADS_TO_LDS != Drain::default() {
                for place in [LOADED_LDS, COPIED_LDS] {
                    self.board.require(place, &mut self.wait);
                }
            }
            return true;
        }
        let is_plain = self.target.wait_opcodes().any(|other| other == opcode);
        if !is_plain || registers(self.func.uses(inst)).any(|reg| reg != Reg::NULL) {
            return false;
        }
        for (counter, count) in self.target.unpack_wait(opcode, value) {
            if count < self.target.counter_limit(counter) {
                self.wait.at_most(counter, count as u8);
            }
        }
        true
    }

    /// Finds what an instruction that is not of the vector ALU has to wait for.
    #[inline]
    fn prepare(&mut self, inst: Inst, flags: Flags, counters: Counters) {
        let Self { func, target, ref mut board, ref mut wait } = *self;
        let opcode = func.opcode(inst);
        if !flags.intersects(Flags::VMEM | Flags::LDS) {
            if flags.contains(Flags::EXPORT) {
                return graphics::prepare_export(func, inst, target, board, wait);
            }
            for reg in registers(func.operands(inst)) {
                board.require(reg, wait);
            }
            match opcode {
                Opcode::S_SETPC_B64 => board.drain(all_but_stores(target), wait),
                Opcode::S_BARRIER if target.has(Feature::WaitBeforeBarrier) => board.drain(Counter::ALL, wait),
                // The pass for hazards then writes VCC again.
                Opcode::S_CBRANCH_VCCZ | Opcode::S_CBRANCH_VCCNZ if target.has(Feature::ScalarLoadVcczBug) => {
                    board.drain([Counter::Lgkm], wait);
                }
                _ => {}
            }
            return;
        }

        // A load of 16 bits is tied to the register that it merges them into, but does so only when they arrive.
        let is_load = flags & (Flags::MAY_LOAD | Flags::MAY_STORE) == Flags::MAY_LOAD;
        let is_merged = |index: usize| is_load && opcode.operands().get(index).is_some_and(|info| info.tied.is_some());
        let is_in_order = flags.contains(Flags::VMEM) && board.writes_in_order(Kinds::of(flags), counters);
        for (index, operand) in func.operands(inst).iter().enumerate() {
            match operand.as_reg() {
                Some(reg) if is_in_order && (index < opcode.def_count() || is_merged(index)) => {
                    board.require_apart_from(reg, counters, wait);
                }
                Some(reg) => board.require(reg, wait),
                None => {}
            }
        }

        let groups = target.role(opcode).groups;
        if flags.intersects(Flags::LDS | Flags::FLAT) && flags.intersects(Flags::MAY_LOAD | Flags::MAY_STORE) {
            board.require(LOADED_LDS, wait);
            if !func[inst].memory.flags.contains(MemoryFlags::APART_FROM_COPIES) {
                board.require(COPIED_LDS, wait);
            }
        }
        if groups.contains(Groups::NEEDS_LOADS_DONE) {
            board.drain([Counter::Vm], wait);
        }
        let is_private = flags.contains(Flags::SCRATCH) || func[inst].memory.space == Space::Private;
        if flags.contains(Flags::VMEM | Flags::MAY_STORE) && !is_private && !groups.contains(Groups::LOADS_TO_LDS) {
            board.require(SCALAR_MEMORY, wait);
            if target.has(Feature::SystemStoreWaits) && is_system_store(func, inst, target) {
                board.drain([Counter::Vm, Counter::Vs, Counter::Sample, Counter::Bvh, Counter::Km], wait);
            }
        }
    }

    /// Records what such an instruction leaves in flight.
    #[inline]
    fn issue(&mut self, inst: Inst, flags: Flags, counters: Counters) {
        let Self { func, target, ref mut board, .. } = *self;
        let head = &func[inst];
        if counters.is_empty() {
            if head.opcode == Opcode::S_SWAPPC_B64 {
                board.reset(&InFlight::stores_only(target));
            } else if target.role(head.opcode).groups.contains(Groups::WRITES_BACK) {
                board.occupy(Counter::Vm);
            }
            return;
        }
        let is_gds = flags.contains(Flags::LDS) && func.modifier(inst, Modifier::Gds).is_some_and(|bit| bit != 0);
        let kind = match head.opcode.access() {
            _ if is_gds => Kinds::GDS,
            _ if is_flat_for_global(head, target) => Kinds::FLAT_FOR_GLOBAL,
            Some(access) if access.op == gcn_isa::MemoryOp::CopyFromLds => Kinds::COPY_FROM_LDS,
            _ => Kinds::of(flags),
        };
        let memory: &[Reg] = match head.memory {
            memory if flags.contains(Flags::SMEM) && memory.space == Space::Global && !memory.is_invariant() => {
                &[SCALAR_MEMORY]
            }
            _ if flags.intersects(Flags::ASYNCHRONOUS | Flags::TENSOR) => &[MARKABLE_LDS],
            _ if !target.role(head.opcode).groups.contains(Groups::LOADS_TO_LDS) => &[],
            memory if memory.flags.contains(MemoryFlags::AWAITED_BY_MARKS) => &[MARKABLE_LDS],
            memory if memory.flags.contains(MemoryFlags::ASYNC_COPY) => &[MARKABLE_LDS, COPIED_LDS],
            _ => &[MARKABLE_LDS, LOADED_LDS],
        };
        if flags.contains(Flags::EXPORT) {
            return board.issue(Counter::Exp, kind, registers(func.uses(inst)).chain([Reg::EXEC]));
        }
        for counter in counters.iter() {
            // For memory, this counter is about sources that are read late.
            let is_late = counter == Counter::Exp && kind != Kinds::ATTRIBUTE;
            let held = if is_late { func.uses(inst) } else { func.defs(inst) };
            board.issue(counter, kind, registers(held).chain(memory.iter().copied()));
        }
    }
}

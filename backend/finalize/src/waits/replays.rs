//! Inserts waits for `xcnt`, so that nothing overwrites a register that a replay of a memory instruction would read.
//!
//! Requires all other waits. Vector instructions are translated in order and scalar ones are not, and an instruction of
//! either unit first waits for those of the other. A call and a return wait for all, so a function starts with none open.

use gcn_isa::hazards::Groups;
use gcn_isa::{Counter, Flags, Opcode, Reg, Target};
use gcn_mir::{Block, Function, Inst, MemoryFlags, Ordering};
use smallvec::SmallVec;

use super::counters_of;
use crate::flow::{self, State};
use crate::machine::{Packet, immediate, packets, registers, with_immediate};

/// The sources of the instructions that may be replayed.
#[derive(Clone, PartialEq, Default)]
struct Open {
    /// Those of vector instructions, each with how many have been issued since, on the path with the fewest.
    vector: SmallVec<[(Reg, u8); 8]>,
    scalar: SmallVec<[Reg; 4]>,
    /// Whether a store may be outstanding, or among those vector instructions another that is no load. A wait for loads
    /// then proves nothing.
    has_stores: bool,
    has_others: bool,
}

impl State for Open {
    fn join(&mut self, other: &Self) -> bool {
        let before = self.clone();
        for &(reg, age) in &other.vector {
            self.add_vector(reg, age);
        }
        for &reg in &other.scalar {
            self.add_scalar(reg);
        }
        self.has_stores |= other.has_stores;
        self.has_others |= other.has_others;
        *self != before
    }
}

impl Open {
    fn add_vector(&mut self, reg: Reg, age: u8) {
        match self.vector.iter_mut().find(|known| known.0 == reg) {
            Some(known) => known.1 = known.1.min(age),
            None => self.vector.push((reg, age)),
        }
    }

    fn add_scalar(&mut self, reg: Reg) {
        if !self.scalar.contains(&reg) {
            self.scalar.push(reg);
        }
    }

    /// The highest count that lets a register be written, if it needs a wait.
    fn count_for(&self, result: Reg) -> Option<u8> {
        let age = self.vector.iter().filter(|(reg, _)| reg.overlaps(result)).map(|&(_, age)| age).min();
        let is_read_by_scalar = self.scalar.iter().any(|reg| reg.overlaps(result));
        if self.scalar.is_empty() { age } else { (is_read_by_scalar || age.is_some()).then_some(0) }
    }

    /// The same for all that a packet needs.
    fn count_before(&self, func: &Function, packet: Packet<'_>) -> Option<u8> {
        let head = &func[packet.insts[0]];
        let flags = head.opcode.flags();
        if flags.contains(Flags::VMEM) {
            // A replay starts at the first open instruction, and would do this one twice.
            let is_once_only = flags.contains(Flags::ATOMIC)
                || head.memory.ordering > Ordering::Unordered
                || head.memory.flags.contains(MemoryFlags::VOLATILE);
            return (is_once_only && !self.vector.is_empty()).then_some(0);
        }
        let results = packet.insts.iter().flat_map(|&inst| registers(func.defs(inst)));
        let exec = flags.contains(Flags::WRITES_EXEC).then_some(Reg::EXEC);
        results.chain(exec).filter_map(|result| self.count_for(result)).min()
    }

    fn wait(&mut self, counter: Counter, count: u32) {
        let is_in_order = self.scalar.is_empty() || count == 0;
        let covers_vectors =
            counter == Counter::REPLAYS || counter == Counter::Vm && !self.has_stores && !self.has_others;
        if covers_vectors && is_in_order {
            self.vector.retain(|&mut (_, age)| u32::from(age) < count);
            self.has_others &= count != 0;
        }
        match (counter, count) {
            (Counter::REPLAYS | Counter::Km, 0) => self.scalar.clear(),
            (Counter::Vs, 0) => self.has_stores = false,
            _ => {}
        }
    }

    fn issue(&mut self, func: &Function, target: Target, inst: Inst) {
        let opcode = func.opcode(inst);
        let groups = target.role(opcode).groups;
        let sources = registers(func.uses(inst)).filter(|&reg| reg != Reg::NULL);
        if opcode.flags().contains(Flags::WAIT) {
            for (counter, count) in target.unpack_wait(opcode, immediate(func, inst)) {
                self.wait(counter, count);
            }
        } else if opcode == Opcode::S_SWAPPC_B64 {
            self.has_stores = true;
        } else if !groups.contains(Groups::REPLAYABLE) {
            self.has_stores |= groups.contains(Groups::WRITES_BACK);
        } else if opcode.flags().contains(Flags::SMEM) {
            self.vector.clear();
            self.has_others = false;
            for reg in sources {
                self.add_scalar(reg);
            }
        } else {
            // Leaving these out of the ages gives counts that are right whether or not they count.
            if groups.contains(Groups::REPLAYS_UNSEEN) {
                self.has_others = true;
            } else {
                let oldest = target.counter_limit(Counter::REPLAYS) as u8 - 1;
                for (_, age) in &mut self.vector {
                    *age = oldest.min(*age + 1);
                }
                self.scalar.clear();
                self.has_stores |= counters_of(func, inst, target).contains(Counter::Vs);
            }
            for reg in sources.chain([Reg::EXEC_LO]) {
                self.add_vector(reg, 0);
            }
        }
    }
}

pub(super) fn await_translations(func: &mut Function, target: Target) {
    let at_entry = Open { has_stores: !func.attributes.is_kernel, ..Open::default() };
    let changes = flow::solve(func, [(Block::ENTRY, at_entry)], |block, open, changes| {
        let insts = &func[block].insts;
        // What is open at the branches that more instructions follow. Those do not run if the branch is taken.
        let mut at_branches = Open::default();
        for packet in packets(func, insts) {
            if let Some(count) = open.count_before(func, packet) {
                changes.insert(packet.position, count);
                open.wait(Counter::REPLAYS, count.into());
            }
            open.issue(func, target, packet.insts[0]);
            if func.opcode(packet.insts[0]).flags().contains(Flags::BRANCH) && packet.position + 1 < insts.len() {
                at_branches.join(open);
            }
        }
        open.join(&at_branches);
    });
    changes.apply(func, |func, count, source, out| {
        out.push(with_immediate(func, Opcode::S_WAIT_XCNT, count.into(), source));
    });
}

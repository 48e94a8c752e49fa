//! Inserts what affects only speed: `s_clause`, `s_delay_alu`, and the early release of VGPRs.
//!
//! Requires the final order of instructions, with waits and hazard fixes. Nothing may be inserted afterwards, because
//! the first two count instructions.

mod delay;
mod release;

use gcn_isa::hazards::{Groups, figures};
use gcn_isa::{Feature, Flags, Opcode, Target};
use gcn_mir::{Function, Inst};

use self::delay::Delays;
use crate::machine::{packets, with_immediate};
use crate::waits::counters_of;

/// A hint, and the position in its block of the instruction that it goes before.
struct Hint {
    position: usize,
    opcode: Opcode,
    value: u32,
}

/// Gives a function the hints that its target has.
pub fn insert_hints(func: &mut Function, target: Target) {
    if !target.supports(Opcode::S_CLAUSE) {
        return;
    }
    release::release_vgprs(func, target);
    let mut delays = target.has(Feature::DelayAlu).then(|| Delays::new(target));
    let mut hints = Vec::new();
    let mut placed = Vec::new();
    for block in func.blocks() {
        let insts = &func[block].insts;
        let mut clause_end = 0;
        for packet in packets(func, insts) {
            let groups = target.role(func.opcode(packet.insts[0])).groups;
            if packet.position >= clause_end && groups.contains(Groups::JOINS_CLAUSES) {
                let length = clause_length(func, target, &insts[packet.position..]);
                clause_end = packet.position + length;
                if length > 1 {
                    hints.push(Hint { position: packet.position, opcode: Opcode::S_CLAUSE, value: length as u32 - 1 });
                }
            }
            if let Some(delays) = &mut delays {
                delays.issue(func, packet, groups, &mut hints);
            }
        }
        if let Some(delays) = &mut delays {
            delays.end_block();
        }

        placed.extend(hints.drain(..).map(|Hint { position, opcode, value }| {
            let source = func[func[block].insts[position]].source;
            (position, with_immediate(func, opcode, value, source))
        }));
        func.insert_each(block, &mut placed);
    }
}

/// How many instructions from the first can be one clause: they are all loads, all stores or all atomics, of one unit.
fn clause_length(func: &Function, target: Target, insts: &[Inst]) -> usize {
    let traits = Flags::SMEM | Flags::VMEM | Flags::FLAT | Flags::IMAGE | Flags::MAY_LOAD | Flags::MAY_STORE;
    let kind = |inst| {
        let opcode = func.opcode(inst);
        (opcode.flags() & traits, counters_of(func, inst, target), target.role(opcode).groups)
    };
    let first = kind(insts[0]);
    1 + insts[1..].iter().take(figures::LONGEST_CLAUSE as usize - 1).take_while(|&&inst| kind(inst) == first).count()
}

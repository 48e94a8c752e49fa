//! The hazards that only shaders run into.
//!
//! The load of an attribute could also overwrite what the vector ALU has yet to read, and on gfx12 what memory has.
//! It has fields to wait for those, which stay zero.

use gcn_isa::hazards::{AluWrites, Groups, Special, figures};
use gcn_isa::{Counter, Feature, Flags, Opcode, Target};
use gcn_mir::{Block, Function, Inst, Operand};

use super::Repair;
use crate::machine::{immediate, with_immediate};

const HIGHEST_PRIORITY: u32 = 3;

pub(super) fn add_repairs(func: &mut Function, target: Target) {
    if Special::AttributeOverSource.exists_on(target) {
        await_memory_sources(func, target);
    }
    if target.has(Feature::ExportPriorityBug) && func.all_insts().any(|inst| is_export(func, inst)) {
        yield_after_exports(func, target);
    }
}

fn is_export(func: &Function, inst: Inst) -> bool {
    func.opcode(inst).flags().contains(Flags::EXPORT)
}

fn await_memory_sources(func: &mut Function, target: Target) {
    for block in func.blocks() {
        let mut may_be_unread = block != Block::ENTRY;
        let mut insts = Vec::new();
        for inst in std::mem::take(&mut func[block].insts) {
            let flags = func.opcode(inst).flags();
            if target.role(func.opcode(inst)).groups.contains(Groups::LOADS_ATTRIBUTE) {
                if std::mem::take(&mut may_be_unread) {
                    Repair::Await(AluWrites::VM_VSRC).append(func, target, func[inst].source, &mut insts);
                }
            } else if flags.intersects(Flags::VALU | Flags::EXPORT | Flags::VMEM | Flags::LDS) {
                may_be_unread = flags.intersects(Flags::VMEM | Flags::LDS);
            }
            insts.push(inst);
        }
        func.put_insts(block, &mut insts);
    }
}

/// The wave runs at a raised priority, and drops to the lowest after each run of exports until that is done.
fn yield_after_exports(func: &mut Function, target: Target) {
    let raised = figures::EXPORTING_PRIORITY;
    let wait = target.wait_opcode(Counter::Exp).expect("a processor that exports can wait for that");
    let done = target.pack_wait(wait, |counter| if counter == Counter::Exp { 0 } else { u32::MAX });
    for block in func.blocks() {
        let old = std::mem::take(&mut func[block].insts);
        let mut insts = Vec::new();
        if block == Block::ENTRY {
            insts.push(with_immediate(func, Opcode::S_SETPRIO, raised, func.source));
        }
        for (place, &inst) in old.iter().enumerate() {
            insts.push(inst);
            if func.opcode(inst) == Opcode::S_SETPRIO && immediate(func, inst) < raised {
                func.uses_mut(inst)[0] = Operand::imm(HIGHEST_PRIORITY.min(immediate(func, inst) + raised));
            }
            let next = old.get(place + 1).copied();
            if !is_export(func, inst) || next.is_some_and(|next| is_export(func, next)) {
                continue;
            }
            let drop = (Opcode::S_SETPRIO, 0);
            let pause = (Opcode::S_NOP, 0);
            let steps: &[(Opcode, u32)] = match next.map(|next| func.opcode(next)) {
                Some(Opcode::S_ENDPGM) => &[drop, pause, pause],
                _ => &[drop, (wait, done), pause, pause, (Opcode::S_SETPRIO, raised)],
            };
            for &(opcode, value) in steps {
                insts.push(with_immediate(func, opcode, value, func[inst].source));
            }
        }
        func.put_insts(block, &mut insts);
    }
}

/// Takes out the return that has stood for the epilog. Its wait states were counted on, so they stay.
pub(super) fn fall_into_epilog(func: &mut Function, target: Target) {
    let last = func.blocks().next_back().expect("a function has a block");
    let mut insts = func[last].insts.to_vec();
    if let Some(exit) = insts.pop_if(|exit| func.opcode(*exit) == Opcode::S_SETPC_B64)
        && target.has(Feature::WaitStates)
    {
        Repair::WaitStates(figures::LEAVING_WAIT_STATES as u8).append(func, target, func[exit].source, &mut insts);
    }
    func.put_insts(last, &mut insts);
}

//! The waits of exports and of interpolation.

use gcn_isa::hazards::Groups;
use gcn_isa::{Counter, Counters, Modifier, Opcode, Target};
use gcn_mir::{Function, Inst, Operand};

use super::counts::Wait;
use super::scoreboard::Scoreboard;
use crate::machine::{immediate, registers};

/// An export need not wait for another that reads the same register.
#[cold]
pub(super) fn prepare_export(func: &Function, inst: Inst, target: Target, board: &mut Scoreboard, wait: &mut Wait) {
    let exempt = if board.has_attribute_loads() { Counters::default() } else { target.counters(Opcode::EXP, false) };
    for reg in registers(func.uses(inst)) {
        board.require_apart_from(reg, exempt, wait);
    }
}

/// From gfx11, an interpolation has a wait for attributes in it. That takes the place of one just before it, or else
/// waits for nothing.
pub(super) fn wait_in_interpolation(func: &mut Function, target: Target) {
    let no_wait = target.counter_limit(Counter::Exp);
    for block in func.blocks() {
        let mut insts: Vec<Inst> = Vec::new();
        for inst in std::mem::take(&mut func[block].insts) {
            let opcode = func.opcode(inst);
            if opcode.is_instruction() && target.role(opcode).groups.contains(Groups::READS_QUAD) {
                let count = insts.last().and_then(|&last| attribute_wait(func, last, target));
                insts.truncate(insts.len() - usize::from(count.is_some()));
                let own = Operand::Modifier(Modifier::WaitExp, count.unwrap_or(no_wait) as i32);
                if count.is_some() || func.modifier(inst, Modifier::WaitExp).is_none() {
                    let uses = [func.uses(inst), &[own]].concat();
                    func.set_uses(inst, uses);
                }
            }
            insts.push(inst);
        }
        func.put_insts(block, &mut insts);
    }
}

/// The count that an instruction waits for, if all that it does is to wait on the counter of attributes.
fn attribute_wait(func: &Function, inst: Inst, target: Target) -> Option<u32> {
    let opcode = target.wait_opcodes().find(|&opcode| opcode == func.opcode(inst))?;
    let counts = target.unpack_wait(opcode, immediate(func, inst));
    match counts.filter(|&(counter, count)| count < target.counter_limit(counter)).collect::<Vec<_>>()[..] {
        [(Counter::Exp, count)] => Some(count),
        _ => None,
    }
}

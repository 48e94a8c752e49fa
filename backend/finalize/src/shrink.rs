//! Gives an instruction that accumulates in place its short form, which VOPD can also pair. Requires physical registers.

use gcn_isa::{RegFile, Target};
use gcn_mir::{Function, Operand};

/// Shrinks the instructions of a function.
pub fn shrink_instructions(func: &mut Function, target: Target) {
    let is_vgpr = |operand: Operand| operand.as_reg().is_some_and(|reg| reg.file() == RegFile::Vector);
    for block in func.blocks() {
        for index in 0..func[block].insts.len() {
            let inst = func[block].insts[index];
            if let Some(short) = func.opcode(inst).in_place().filter(|&short| target.supports(short))
                && let [result, a, b, addend] = *func.operands(inst)
                && result == addend
                && (a.mods() | b.mods() | addend.mods()).is_empty()
                && (is_vgpr(a) || is_vgpr(b))
            {
                func[inst].opcode = short;
                // The short encoding needs a VGPR as its second source.
                if !is_vgpr(b) {
                    func.uses_mut(inst).swap(0, 1);
                }
            }
        }
    }
}

//! Drops each copy to M0 of what it holds already.
//!
//! Assignment makes one for every step of interpolation, and on gfx7 and gfx8 for every access to the LDS.

use gcn_isa::{Opcode, Reg};
use gcn_mir::{Function, Operand};

use crate::machine::registers;

pub(super) fn keep_m0(func: &mut Function) {
    // The text of inline assembly may use registers in ways that its instructions do not show.
    if !func.attributes.assembly.is_empty() {
        return;
    }
    for block in func.blocks() {
        let mut held: Option<Operand> = None;
        let mut insts = std::mem::take(&mut func[block].insts);
        insts.retain(|&mut inst| {
            let opcode = func.opcode(inst);
            if let (Opcode::S_MOV_B32, &[to, from]) = (opcode, func.operands(inst))
                && to == Reg::M0.into()
            {
                return held.replace(from) != Some(from);
            }
            let source = held.and_then(Operand::as_reg).unwrap_or(Reg::M0);
            let is_lost = registers(func.defs(inst)).any(|reg| reg.overlaps(Reg::M0) || reg.overlaps(source));
            let writes_unnamed = matches!(opcode, Opcode::S_SWAPPC_B64 | Opcode::S_MOVRELD_B32 | Opcode::S_MOVRELD_B64);
            if is_lost || writes_unnamed || !opcode.is_instruction() {
                held = None;
            }
            true
        });
        func[block].insts = insts;
    }
}

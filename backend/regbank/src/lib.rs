//! Gives every value a register bank, and repairs the operands that are in the wrong one.
//!
//! Requires legalized code. Blocks go in order, so each source has its bank before it is used, phis aside. An operation
//! is mapped to the scalar unit if it is uniform, its sources are scalar and a scalar pattern exists. Otherwise it is
//! mapped to the vector unit, which reads SGPRs too: selection copies those that an instruction cannot take.
//!
//! Afterwards no divergent value is in the `sgpr` bank. Divergent booleans are lane masks in the `vcc` bank, and a
//! branch is divergent exactly if its condition is one.

mod mapping;
mod repair;
mod uniformity;
mod waterfall;

use gcn_isa::{Opcode, Target};
use gcn_mir::{Error, Function, Phase, Result, Structure};

use crate::mapping::Mapper;
use crate::repair::Repairs;
use crate::uniformity::Uniformity;

/// Selects the banks of a function.
pub fn select_banks(func: &mut Function, target: Target) -> Result<()> {
    if func.phase != Phase::Legalized {
        return Err(Error::invalid(func.source, "register banks are selected for legalized code only"));
    }
    let structure = Structure::new(func);
    let uniformity = Uniformity::new(func, &structure);
    let waterfalls = waterfall::find(func, &uniformity);
    if !waterfalls.is_empty() {
        // What the loops compute is divergent, which may call for more of them.
        waterfall::wrap(func, &waterfalls);
        return select_banks(func, target);
    }
    let mapper = Mapper { uniformity: &uniformity, target };
    let mut repairs = Repairs::new(&uniformity);
    for block in func.blocks() {
        let insts = std::mem::take(&mut func[block].insts);
        func[block].insts.reserve(insts.len());
        for inst in insts {
            let unit = mapper.unit(func, block, inst);
            if func.opcode(inst) != Opcode::PHI {
                for index in 0..func.uses(inst).len() {
                    let need = mapping::need(func, inst, index, unit);
                    repairs.repair(func, block, inst, index, need);
                }
            }
            mapping::set_result_banks(func, inst, unit);
            func[block].insts.push(inst);
        }
    }
    repairs.repair_phis(func);
    func.phase = Phase::Banked;
    Ok(())
}

//! Gives every value a register bank, and repairs the operands that are in the wrong one.
//!
//! Requires legalized code. Blocks go in order, so each source has its bank before it is used, phis aside. Every operation
//! has a mapping to the vector unit, which reads SGPRs too: selection copies those that an instruction cannot take. A
//! uniform one with a scalar pattern has a mapping to the scalar unit as well. The [`Mode`] chooses between them.
//!
//! Afterwards no divergent value is in the `sgpr` bank. Divergent booleans are lane masks in the `vcc` bank, and a
//! branch is divergent exactly if its condition is one.
//!
//! The `agpr` bank pays only where VGPRs run out, which is known after scheduling. So [`select_accumulators`] comes then.

mod accumulators;
mod cost;
mod mapping;
mod reason;
mod repair;
mod uniformity;
mod waterfall;

use gcn_isa::{Opcode, Target};
use gcn_mir::{Error, Function, Phase, Result, Structure};

pub use crate::accumulators::{has_sums, require_accumulators, select_accumulators};
use crate::mapping::Mapper;
pub use crate::reason::explain_banks;
use crate::repair::Repairs;
use crate::uniformity::Uniformity;

/// How an instruction's mapping is chosen. The results of the program are the same.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Mode {
    /// The default one.
    Fast,
    /// The one that costs least with its repairs, weighted by how often each runs. A tie keeps the default.
    Greedy,
}

/// Selects the banks of a function.
pub fn select_banks(func: &mut Function, target: Target, mode: Mode) -> Result<()> {
    if func.phase != Phase::Legalized {
        return Err(Error::invalid(func.source, "register banks are selected for legalized code only"));
    }
    let structure = Structure::new(func);
    let uniformity = Uniformity::new(func, &structure);
    let waterfalls = waterfall::find(func, &uniformity);
    if !waterfalls.is_empty() {
        // What the loops compute is divergent, which may call for more of them.
        waterfall::wrap(func, &waterfalls);
        return select_banks(func, target, mode);
    }
    let frequencies = (mode == Mode::Greedy).then(|| cost::frequencies(func, &structure));
    let mapper = Mapper { uniformity: &uniformity, target, frequencies };
    let mut repairs = Repairs::new(&uniformity);
    let mut insts = Vec::new();
    for block in func.blocks() {
        func.take_insts(block, &mut insts);
        for &inst in &insts {
            let unit = mapper.unit(func, &repairs, block, inst);
            if func.opcode(inst) != Opcode::PHI
                && (uniformity.has_any_divergent_exit || mapping::may_have_needs(func, inst, unit))
            {
                for index in 0..func.uses(inst).len() {
                    repairs.repair(func, block, inst, index, |func| mapping::need(func, inst, index, unit));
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

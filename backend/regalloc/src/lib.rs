//! Scheduling and register assignment.
//!
//! The unit of work is the [atom](atoms): one word of a value. Tuples are runs of atoms, so `COLLECT`, `SPLIT` and the
//! phis of a tuple's words cost nothing where the atoms can stay put, and each word dies on its own.

mod assign;
mod atoms;
mod budget;
mod checker;
mod liveness;
mod schedule;
mod units;

use gcn_isa::{RegFile, Target};
use gcn_mir::{Function, Phase, Result};

use crate::atoms::Atoms;
use crate::budget::Budget;
use crate::liveness::Liveness;
pub use crate::schedule::schedule;

/// Replaces every value with a register, and every phi with copies on its edges.
///
/// Requires a structurized function. Scalar registers are assigned on the wave's graph, then vector registers on the
/// lanes'. What does not fit the function's budget is spilled. It fails only if one instruction alone does not fit.
/// If it `is_checked`, a symbolic checker then proves the result right.
pub fn assign_registers(func: &mut Function, target: Target, is_checked: bool) -> Result<()> {
    let before = is_checked.then(|| func.clone());
    let mut atoms = Atoms::new(func, target);
    let liveness = Liveness::new(func, &atoms);
    let budget = Budget::new(func, target);

    let scalar = assign::assign_file(func, target, &mut atoms, &liveness, RegFile::Scalar, budget.sgprs)?;
    // Spilled SGPRs live in the lanes of VGPRs.
    let vgprs = budget.vgprs.saturating_sub(scalar.slots.div_ceil(target.wave_size()) as u16);
    let vector = assign::assign_file(func, target, &mut atoms, &liveness, RegFile::Vector, vgprs)?;

    let resources = &mut func.resources;
    (resources.sgprs, resources.sgpr_spills) = (scalar.registers, scalar.slots);
    (resources.vgprs, resources.vgpr_spills) = (vector.registers, vector.slots);
    func.phase = Phase::Assigned;
    before.map_or(Ok(()), |before| checker::check(&before, func, target))
}

//! Scheduling and register assignment.
//!
//! The unit of work is the [atom](atoms): one word of a value. Tuples are runs of atoms, so `COLLECT`, `SPLIT` and the
//! phis of a tuple's words cost nothing where the atoms can stay put, and each word dies on its own.

mod assign;
mod atoms;
mod budget;
mod by_block;
mod checker;
mod coalesce;
mod halves;
mod liveness;
mod parking;
mod schedule;
mod skips;
mod steps;
mod units;

use gcn_isa::{Convention, Opcode, Target};
use gcn_mir::{Function, Phase, Resources, Result};

use crate::atoms::{Atoms, Pool};
use crate::budget::Budget;
pub use crate::halves::narrow_values;
use crate::liveness::Liveness;
pub use crate::schedule::schedule;
use crate::steps::Steps;
use crate::units::Units;

/// What assignment must know of a function. The scheduler leaves one, which holds until the function changes.
pub struct Analysis {
    atoms: Atoms,
    liveness: Liveness,
    steps: Steps,
}

impl Analysis {
    fn new(func: &mut Function, target: Target) -> Self {
        let (atoms, liveness) = coalesce::coalesce(func, target);
        Self::in_final_order(func, atoms, liveness, target)
    }

    /// The order of the instructions within each block does not matter to `atoms` and `liveness`.
    fn in_final_order(func: &Function, mut atoms: Atoms, liveness: Liveness, target: Target) -> Self {
        Self { steps: Steps::new(func, &mut atoms, target), atoms, liveness }
    }
}

/// The AGPRs that are left for values, if the vector values of a structurized function are too many for its VGPRs.
pub fn agprs_if_crowded(func: &mut Function, target: Target, analysis: &mut Option<Analysis>) -> Option<u16> {
    let budget = Budget::new(func, target);
    let agprs = Some(budget.allocatable_agprs().count()).filter(|&count| count >= Budget::LEAST_AGPRS)?;
    // Such a function is crowded, and its liveness would take too long.
    if analysis.is_none() && parking::is_needed(func) {
        return Some(agprs);
    }
    let analysis = analysis.get_or_insert_with(|| Analysis::new(func, target));
    assign::is_crowded(func, analysis, budget.allocatable_vgprs(0).0).then_some(agprs)
}

/// Replaces every value with a register, and every phi with copies on its edges.
///
/// Requires a structurized function. Scalar and whole-wave values are assigned on the wave's graph, and the others on the
/// lanes'. What does not fit the function's budget is spilled. It fails only if one instruction alone does not fit.
/// If it `is_checked`, a symbolic checker then proves the result right.
pub fn assign_registers(func: &mut Function, target: Target, known: Option<Analysis>, is_checked: bool) -> Result<()> {
    let budget = Budget::new(func, target);
    if known.is_none() {
        parking::park(func, target);
    }
    let Resources { sgpr_spills: parked_sgprs, vgpr_spills: parked_vgprs, .. } = func.resources;
    let agprs = budget.allocatable_agprs();
    let before = is_checked.then(|| func.clone());
    let aim = func.resources.vgprs;
    let is_kernel = func.attributes.is_kernel;
    let mut analysis = known.unwrap_or_else(|| Analysis::new(func, target));
    func.retain_insts(|head| !atoms::is_renaming(head.opcode) && head.opcode != Opcode::PHI);
    let mut assigner = assign::Assigner::new(func, target, &mut analysis);
    let mut assign = |pool: Pool, allocatable, first_slot, aim: u16| {
        let within_aim = match aim {
            _ if !is_kernel => Units::of_registers(pool.file(), |reg| !Convention::is_preserved(reg)),
            0 => allocatable,
            _ => Units::below(2 * aim),
        };
        assigner.assign_pool(assign::Share { pool, allocatable, within_aim, first_slot })
    };
    let scalar = assign(Pool::Scalar, budget.allocatable_sgprs(), parked_sgprs, 0)?;
    let (vgprs, most_lane_vgprs) = budget.allocatable_vgprs(scalar.slots);
    let aim = aim.saturating_sub(most_lane_vgprs.unwrap_or(scalar.slots.div_ceil(target.wave_size()) as u16));
    let whole_wave = assign(Pool::WholeWave, budget.for_whole_wave(vgprs), parked_vgprs, 0)?;
    let vector = assign(Pool::Vector, vgprs & !whole_wave.touched, whole_wave.slots, aim)?;
    let accumulator = assign(Pool::Accumulator, agprs, vector.slots, 0)?;
    let skip_copies = assigner.finish();
    drop(analysis);

    let resources = &mut func.resources;
    resources.sgprs = scalar.touched.registers();
    resources.sgpr_spills = scalar.slots;
    resources.vgprs = (vector.touched | whole_wave.touched).registers();
    resources.vgpr_spills = accumulator.slots;
    resources.agprs = resources.agprs.max(accumulator.touched.registers());
    resources.most_lane_vgprs = most_lane_vgprs;
    func.phase = Phase::Assigned;
    if let Some(before) = before {
        checker::check(&before, func, &skip_copies, target)?;
    }
    skip_copies.split_edges(func);
    Ok(())
}

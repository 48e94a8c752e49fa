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

use gcn_isa::{Convention, Opcode, RegFile, Target};
use gcn_mir::{Function, Phase, Resources, Result};

use crate::atoms::{Atoms, Pool};
use crate::budget::Budget;
pub use crate::halves::narrow_values;
use crate::liveness::Liveness;
pub use crate::schedule::schedule;
use crate::steps::Steps;
use crate::units::{LONG, SHORT, Units};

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
    let agprs = Some(budget.allocatable_agprs::<SHORT>().count()).filter(|&count| count >= Budget::LEAST_AGPRS)?;
    // Such a function is crowded, and its liveness would take too long.
    if analysis.is_none() && parking::is_needed(func) {
        return Some(agprs);
    }
    let analysis = analysis.get_or_insert_with(|| Analysis::new(func, target));
    assign::is_crowded(func, analysis, budget.allocatable_vgprs::<SHORT>(0).0.count()).then_some(agprs)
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
    let before = is_checked.then(|| func.clone());
    let analysis = known.unwrap_or_else(|| Analysis::new(func, target));
    let assign =
        if needs_high_vgprs(func, target, &analysis, &budget) { assign_pools::<LONG> } else { assign_pools::<SHORT> };
    let skip_copies = assign(func, target, analysis, &budget)?;
    func.phase = Phase::Assigned;
    if let Some(before) = before {
        checker::check(&before, func, &skip_copies, target)?;
    }
    skip_copies.split_edges(func);
    Ok(())
}

/// Whether to use the VGPRs beyond v255, which take instructions to reach.
fn needs_high_vgprs(func: &Function, target: Target, analysis: &Analysis, budget: &Budget) -> bool {
    /// So many values fit below those, with room for gaps, temporaries and spilled SGPRs.
    const FEW: u16 = RegFile::NAMEABLE / 8 * 7;
    if target.addressable_vgprs() == RegFile::NAMEABLE {
        return false;
    }
    let operands = func.all_insts().flat_map(|inst| func.operands(inst));
    let mut fixed = operands.filter_map(|&operand| func.fixed_register(operand));
    budget.is_scattered
        || fixed.any(|reg| reg.index() + reg.dwords() > RegFile::NAMEABLE)
        || budget.vgprs > RegFile::NAMEABLE && assign::is_crowded(func, analysis, FEW)
}

/// Assigns each pool in turn, within the first `WORDS` words of a set of [`Units`], and counts what they took.
fn assign_pools<const WORDS: usize>(
    func: &mut Function,
    target: Target,
    mut analysis: Analysis,
    budget: &Budget,
) -> Result<skips::SkipCopies> {
    let Resources { sgpr_spills: parked_sgprs, vgpr_spills: parked_vgprs, .. } = func.resources;
    let agprs = budget.allocatable_agprs();
    let aim = func.resources.vgprs;
    let is_kernel = func.attributes.is_kernel;
    func.retain_insts(|head| !atoms::is_renaming(head.opcode) && head.opcode != Opcode::PHI);
    let mut assigner = assign::Assigner::<WORDS>::new(func, target, &mut analysis);
    let mut assign = |pool: Pool, allocatable, first_slot, aim: u16| {
        let within_aim = match aim {
            // A few on each side of where the high bits change.
            _ if budget.is_scattered && pool.file() == RegFile::Vector => {
                Units::of_registers(pool.file(), |reg| (reg.index() + 2) % RegFile::NAMEABLE < 6)
            }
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
    Ok(skip_copies)
}

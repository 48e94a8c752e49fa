//! Reorders the instructions of each block, first to need few registers and then to wait little.
//!
//! Requires structurized SSA. The work on masks that ends a block stays there.
//!
//! [`pressure`] tries a few orders, and keeps the one that needs fewest registers. Those set the
//! [`occupancy`]. [`latency`] spends the registers that this occupancy leaves free on starting loads early. Last,
//! [`groups`] interleaves what the program asks to be.

mod block;
mod counters;
mod groups;
mod latency;
mod occupancy;
mod pressure;
mod timing;
mod tracker;

use gcn_isa::{Convention, Reg, RegFile, Target};
use gcn_mir::{Function, Resources, Structure};

use self::block::{Bodies, Demand};
use self::tracker::{Plan, Tracker};
use crate::Analysis;
use crate::atoms::Atoms;
use crate::budget::Budget;
use crate::coalesce::coalesce;
use crate::liveness::Liveness;

/// Registers that assignment loses to alignment and to the gaps between tuples.
const SLACK: u32 = 4;
/// It also loses about one in this many.
const FRAGMENTATION: u32 = 32;
/// The words that a block which spills may load ahead.
const LOADS_BEYOND_THE_BUDGET: i32 = 6;

/// Schedules a function. Its count of VGPRs becomes the most that keep the occupancy which the schedule aims at.
pub fn schedule(func: &mut Function, target: Target) -> Analysis {
    crate::parking::park(func, target);
    let (atoms, liveness) = coalesce(func, target);
    reorder(func, &atoms, &liveness, target);
    Analysis::in_final_order(func, atoms, liveness, target)
}

fn reorder(func: &mut Function, atoms: &Atoms, liveness: &Liveness, target: Target) {
    let mut bodies = Bodies::new(func, atoms, liveness);
    let mut tracker = Tracker::default();
    let budget = Budget::new(func, target);
    let usable = |registers: u32| registers.saturating_sub(Resources::TEMPORARY_VGPRS + SLACK) as i32;
    // Below this, no order has better occupancy than another.
    let ample = usable(target.vgprs_for(target.processor().max_waves_per_simd).min(budget.vgprs.into()));

    let mut last_readers = counters::LastReaders::new(atoms);
    let structure = Structure::new(func);
    // The plan at hand, and those of all bodies one after another.
    let mut plan = Plan::default();
    let mut plans = Plan::default();
    let mut outlines = Vec::with_capacity(func.block_count());
    let mut loads = Vec::with_capacity(func.block_count());
    for block in func.blocks() {
        let is_in_loop = structure.loop_of(block).is_some();
        let mut load = occupancy::Load::idle(is_in_loop);
        if let Some(outline) = bodies.describe(func, block) {
            let mut body = bodies.body(&outline);
            let ample = Demand { scalar: usable(budget.sgprs.into()), vector: ample };
            pressure::find_best(&body, &mut tracker, ample, &mut plan);
            if let Some(better) = last_readers.delay_steps(&mut body, atoms, &plan.order, is_in_loop) {
                tracker.follow(&body, better, &mut plan);
            }
            load.add(&body, &mut tracker, &plan);
            plans.order.append(&mut plan.order);
            plans.profile.append(&mut plan.profile);
            outlines.push((block, outline));
        }
        loads.push(load);
    }
    let aim_for = |waves| target.vgprs_for(waves).min(budget.vgprs.into());
    let limit_for = |waves| {
        // A callable function would have to save the others.
        let is_cheap = |reg: Reg| u32::from(reg.index()) < aim_for(waves) && !Convention::is_preserved(reg);
        let count = if func.attributes.is_kernel {
            aim_for(waves)
        } else {
            (0..budget.vgprs).filter(|&index| is_cheap(Reg::new(RegFile::Vector, index, 1))).count() as u32
        };
        (count.saturating_sub(SLACK + count / FRAGMENTATION) as i32).min(usable(budget.vgprs.into()))
    };
    let highest = loads.iter().map(|load| load.peak).max().unwrap_or(0);
    let most_waves = func.attributes.most_waves_per_simd(target, func.resources.lds_bytes);
    let waves =
        occupancy::best(&loads, target.waves_with_vgprs(highest as u32 + SLACK).clamp(1, most_waves), limit_for);
    let mut hider = latency::Hider::new(target);
    let schedule = occupancy::settle(waves, |waves| {
        let scalar = usable(target.sgprs_for(waves).min(budget.sgprs.into()));
        let limit = limit_for(waves);
        let mut schedule = occupancy::Schedule::new(waves, plans.order.len());
        let mut orders = &plans.order[..];
        let mut profiles = &plans.profile[..];
        for (block, outline) in &outlines {
            let mut body = bodies.body(outline);
            orders.split_off(..body.nodes.len()).expect("each body has a plan").clone_into(&mut plan.order);
            profiles.split_off(..=body.nodes.len()).expect("each body has a plan").clone_into(&mut plan.profile);
            // A block that spills anyway would otherwise wait for its loads one by one.
            let load = &loads[block.index()];
            let vector =
                if load.peak > usable(budget.vgprs.into()) { load.peak + LOADS_BEYOND_THE_BUDGET } else { limit };
            let outcome = hider.hide(&mut body, &mut tracker, &mut plan, Demand { scalar, vector });
            if outline.has_groups {
                groups::interleave(func, &body, &mut tracker, &mut plan, Demand { scalar, vector });
            }
            schedule.add(load, limit, &plan.order, outcome);
        }
        schedule
    });
    func.resources.vgprs = aim_for(schedule.waves) as u16;
    let mut orders = schedule.orders.into_iter();
    for (block, outline) in &outlines {
        let body = bodies.body(outline);
        let insts = &mut func[*block].insts[outline.first..][..body.nodes.len()];
        for (inst, node) in insts.iter_mut().zip(&mut orders) {
            *inst = body.nodes[node as usize].inst;
        }
    }
}

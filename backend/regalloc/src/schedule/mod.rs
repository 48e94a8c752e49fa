//! Reorders the instructions of each block, first to need few registers and then to wait little.
//!
//! Requires selected SSA that is not yet structurized, so that exec is the same throughout a block.
//!
//! [`pressure`] tries a few orders, and keeps the one that needs fewest registers. The most crowded block then sets
//! the occupancy. [`latency`] spends the registers that this occupancy leaves free on starting loads early.

mod block;
mod counters;
mod latency;
mod pressure;

use gcn_isa::Target;
use gcn_mir::{Function, Resources};

use self::block::{Demand, Tracker};
use crate::atoms::Atoms;
use crate::budget::Budget;
use crate::liveness::Liveness;

/// Registers that assignment loses to alignment and to the gaps between tuples.
const SLACK: u32 = 4;
/// It also loses about one in this many.
const FRAGMENTATION: u32 = 32;

/// The registers that a block may take for loads in flight, even if that costs occupancy.
///
/// Its order has room for most of a few words anyway. Many are waited for in batches, and larger ones mean fewer waits.
fn room_for_loads(words: i32) -> i32 {
    (words / 4).min(8).max((words - 24) / 3).min(24)
}

/// Schedules a function. Its count of VGPRs becomes the most that keep the occupancy which the schedule aims at.
pub fn schedule(func: &mut Function, target: Target) {
    let atoms = Atoms::new(func, target);
    let liveness = Liveness::new(func, &atoms);
    let mut tracker = Tracker::new(func, &atoms);
    let budget = Budget::new(func, target);
    let usable = |registers: u32| registers.saturating_sub(Resources::TEMPORARY_VGPRS + SLACK) as i32;
    // Below this, no order has better occupancy than another.
    let ample = usable(target.vgprs_for(target.processor().max_waves_per_simd));

    let mut last_readers = counters::LastReaders::new(&atoms);
    let mut plans = Vec::new();
    let mut highest = 0;
    for block in func.blocks() {
        let mut body = tracker.describe(func, &atoms, &liveness, block);
        let (mut order, mut profile) =
            pressure::best_order(&body, &mut tracker, Demand { scalar: usable(budget.sgprs.into()), vector: ample });
        if let Some(better) = last_readers.delay_steps(&mut body, &atoms, &order) {
            (profile, order) = (tracker.profile(&body, &better), better);
        }
        let room = room_for_loads(body.words_from_afar());
        highest = profile.iter().fold(highest, |highest, demand| (demand.vector + room).max(highest));
        if order.len() > 1 {
            plans.push((block, body, order, profile));
        }
    }
    let waves = target.waves_with_vgprs(highest as u32 + SLACK).max(1);
    let aim = target.vgprs_for(waves).min(budget.vgprs.into());
    func.resources.vgprs = aim as u16;
    let limit = Demand {
        scalar: usable(target.sgprs_for(waves).min(budget.sgprs.into())),
        vector: usable(aim) - (aim / FRAGMENTATION) as i32,
    };
    let mut timetable = latency::Timetable::new(target);
    for (block, body, order, profile) in plans {
        let order = latency::hide(&body, &mut tracker, &mut timetable, (order, profile), limit);
        let insts = &mut func[block].insts[body.first..];
        insts.iter_mut().zip(order).for_each(|(inst, node)| *inst = body.nodes[node as usize].inst);
    }
}

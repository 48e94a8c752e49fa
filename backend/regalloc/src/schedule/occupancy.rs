//! Chooses how many waves should share a SIMD.
//!
//! Fewer waves have more registers each, and so can have more loads in flight. A block waits once for each batch of
//! loads that fits beside its other values. The choice is the one with the least time for each wave.
//!
//! That is an estimate. Schedules for fewer waves are tried if a loop then lacks registers for its loads, or if the
//! function waits much longer than was estimated for that reason.

use gcn_isa::Cost;

use super::block::Body;
use super::latency::Outcome;
use super::tracker::{Plan, Tracker};
use crate::atoms::is_renaming;

/// The words of loads that any order has room for, since it needs them itself.
const WORDS_IN_ANY_ORDER: i32 = 7;
/// How many times a loop is taken to run.
const ITERATIONS: u32 = 8;
/// The shares of the estimated number of waves that are tried after it.
const EIGHTHS_TRIED: [u32; 3] = [7, 6, 4];

/// What a block asks of the registers, and how long it takes without waits.
pub struct Load {
    pub peak: i32,
    words: i32,
    /// How many of those words are in registers at the peak anyway.
    held: i32,
    cycles: u32,
    runs: u32,
}

impl Load {
    /// That of a block with nothing to order.
    pub fn idle(is_in_loop: bool) -> Self {
        Self { peak: 0, words: 0, held: 0, cycles: 1, runs: if is_in_loop { ITERATIONS } else { 1 } }
    }

    /// Adds a body in some order.
    pub fn add(&mut self, body: &Body<'_>, tracker: &mut Tracker, plan: &Plan) {
        let vectors = plan.profile.iter().map(|demand| demand.vector);
        let (steps, peak) = vectors.enumerate().max_by_key(|it| it.1).unwrap_or((0, 0));
        self.peak = peak;
        self.words = body.outline.words_from_afar;
        if self.words > WORDS_IN_ANY_ORDER {
            self.held = tracker.words_from_afar_after(body, &plan.order[..steps]);
        }
        self.cycles += body.nodes.iter().filter(|node| !is_renaming(node.opcode)).count() as u32;
    }

    /// The cycles that it should wait for loads, with this many VGPRs.
    fn waits(&self, limit: i32) -> u32 {
        let batch = (limit - self.peak + self.held + WORDS_IN_ANY_ORDER).max(1) as u32;
        let batches = if self.words == 0 { 0 } else { (self.words as u32).div_ceil(batch) };
        batches * Cost::VectorMemory.latency()
    }

    fn time(&self, limit: i32) -> f32 {
        self.runs as f32 * (self.cycles + self.waits(limit)) as f32
    }
}

/// The orders of all blocks of a function, for some number of waves.
#[derive(Default)]
pub struct Schedule {
    pub waves: u32,
    pub orders: Vec<u32>,
    time: f32,
    /// Whether a loop lacks registers for its loads, and how much longer than was estimated all such blocks wait.
    has_cramped_loop: bool,
    unforeseen_waits: f32,
}

impl Schedule {
    pub fn new(waves: u32, nodes: usize) -> Self {
        Self { waves, orders: Vec::with_capacity(nodes), ..Self::default() }
    }

    /// Adds the next block, which had `limit` VGPRs.
    pub fn add(&mut self, load: &Load, limit: i32, order: &[u32], outcome: Outcome) {
        self.orders.extend(order);
        self.time += load.runs as f32 * outcome.cycles.max(load.cycles) as f32;
        if outcome.lacks_registers && outcome.waiting > outcome.cycles / 3 {
            self.has_cramped_loop |= load.runs > 1;
            self.unforeseen_waits += outcome.waiting.saturating_sub(load.waits(limit)) as f32;
        }
    }

    fn lacks_registers(&self) -> bool {
        self.has_cramped_loop || self.unforeseen_waits > (self.time / 6.0).max(Cost::VectorMemory.latency() as f32)
    }

    fn cost(&self) -> f32 {
        self.time / self.waves as f32
    }
}

/// Schedules for some waves, and for fewer while registers are lacking. Gives the best.
pub fn settle(waves: u32, mut schedule_for: impl FnMut(u32) -> Schedule) -> Schedule {
    let mut best = schedule_for(waves);
    let mut lacks_registers = best.lacks_registers();
    let mut tried = waves;
    for fewer in EIGHTHS_TRIED.map(|eighths| (waves * eighths / 8).max(1)) {
        if !lacks_registers || fewer == tried {
            continue;
        }
        tried = fewer;
        let other = schedule_for(fewer);
        lacks_registers = other.lacks_registers();
        if other.cost() < best.cost() {
            best = other;
        }
    }
    best
}

/// `limit_for` gives the VGPRs that a number of waves leaves to schedule with.
pub fn best(loads: &[Load], most: u32, limit_for: impl Fn(u32) -> i32) -> u32 {
    let cost = |waves: u32| {
        let limit = limit_for(waves);
        // So close to the end, assignment may well lose the last wave anyway.
        let risk = if loads.iter().any(|load| load.peak > limit) { 0.5 } else { 0.0 };
        loads.iter().map(|load| load.time(limit)).sum::<f32>() / (waves as f32 - risk)
    };
    let choices = (most.div_ceil(2)..=most).rev().map(|waves| (cost(waves), waves));
    choices.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(most, |(_, waves)| waves)
}

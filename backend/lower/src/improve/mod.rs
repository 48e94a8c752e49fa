//! What `llc` does to loops and to memory accesses after a front end's optimizer. Most require legalized code.

mod counters;
mod merge;
mod sink;
mod slots;
mod strength;
mod unclobbered;

pub use counters::test_next_counts;
pub use merge::merge_accesses;
pub use sink::sink_operations;
pub use slots::share_slots;
pub use strength::reduce_strength;
pub use unclobbered::{mark_unclobbered, mark_unwritten};

/// Hoists what legalization has brought to light, which mostly comes from expansions. Optimizers have done the rest.
pub fn hoist_invariants(func: &mut gcn_mir::Function) {
    let limits = gcn_simplify::Hoisting { most_words: 12, most_loops: 1, symbols: None };
    gcn_simplify::hoist(func, &gcn_simplify::Loops::new(func), limits);
}

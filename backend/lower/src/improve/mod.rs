//! What `llc` does to loops and to memory accesses after a front end's optimizer. All require legalized code.

mod counters;
mod hoist;
mod merge;
mod sink;
mod strength;
mod unclobbered;

pub use counters::test_next_counts;
pub use hoist::hoist_invariants;
pub use merge::merge_accesses;
pub use sink::sink_operations;
pub use strength::reduce_strength;
pub use unclobbered::mark_unclobbered;

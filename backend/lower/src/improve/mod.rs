//! What `llc` does to loops and to memory accesses after a front end's optimizer. All require legalized code.

mod hoist;
mod merge;
mod unclobbered;

pub use hoist::hoist_invariants;
pub use merge::merge_accesses;
pub use unclobbered::mark_unclobbered;

//! What `llc` does to loops and to memory accesses after a front end's optimizer. Both passes require legalized code.

mod hoist;
mod merge;

pub use hoist::hoist_invariants;
pub use merge::merge_accesses;

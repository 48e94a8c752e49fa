//! From what a front end wrote to what the hardware can do, still in generic operations.
//!
//! [`expand_operations`], [`normalize_cfg`], [`lower_abi`] and [`legalize`] run on each function, in that order. The
//! other passes improve legalized code.

mod abi;
mod cfg;
mod expand;
mod improve;
mod legalize;
mod quads;

pub use abi::{KernargLayout, Linkage, lower_abi};
pub use cfg::normalize_cfg;
pub use expand::expand_operations;
pub use improve::{
    hoist_invariants, mark_unclobbered, mark_unwritten, merge_accesses, reduce_strength, share_slots, sink_operations,
    test_next_counts,
};
pub use legalize::legalize;
pub use quads::lower_quads;

//! From what a front end wrote to what the hardware can do, still in generic operations.
//!
//! [`expand_operations`], [`normalize_cfg`], [`lower_abi`] and [`legalize`] run in that order.

mod abi;
mod cfg;
mod expand;
mod legalize;

pub use abi::{KernargLayout, Linkage, lower_abi};
pub use cfg::normalize_cfg;
pub use expand::expand_operations;
pub use legalize::legalize;

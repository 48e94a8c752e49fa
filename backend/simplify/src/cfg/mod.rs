//! Edits of the control flow that keep phis in step.

pub mod edges;
pub mod irreducible;
mod natural_loops;
mod order;
pub mod switch;

pub use natural_loops::NaturalLoops;
pub use order::{order_loops, sort_predecessors};

//! What the passes on generic code share.
//!
//! The [`Emitter`] builds operations in their simplest form, for the optimizer and for legalization. The analyses know
//! about loops, counters and aliasing, and [`cfg`] edits the control flow.

mod accesses;
mod alias;
mod bits;
mod canonical;
pub mod cfg;
mod counter;
mod dominance;
mod emitter;
mod hoist;
mod known_bits;
mod loops;
mod pointers;
mod queries;
mod words;

pub use accesses::{Access, Accesses};
pub use alias::{Aliasing, Location, Object, Spaces};
pub use bits::bytes_type;
pub use counter::Counter;
pub use dominance::Dominance;
pub use emitter::Emitter;
pub use hoist::{Hoisting, hoist};
pub use known_bits::known_zeros;
pub use loops::Loops;
pub use queries::Root;
pub use words::tuple;

/// A short list of values.
pub type Values = smallvec::SmallVec<[gcn_mir::Value; 8]>;

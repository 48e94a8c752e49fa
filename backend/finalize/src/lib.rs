//! The passes between register assignment and the encoder.
//!
//! The last ones run in this order, on machine instructions in their final places: [`lower_memory_model`],
//! [`pair_instructions`], [`insert_waits`], [`fix_hazards`] and [`insert_hints`].

mod dual;
mod flow;
mod hazards;
mod hints;
mod machine;
mod memory_model;
mod waits;

pub use dual::pair_instructions;
pub use hazards::fix_hazards;
pub use hints::insert_hints;
pub use memory_model::lower_memory_model;
pub use waits::insert_waits;

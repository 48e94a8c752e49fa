//! The passes between register assignment and the encoder.
//!
//! [`lower_copies`] and [`lay_out_blocks`] put machine instructions in their final places. Then come
//! [`lower_memory_model`], [`shrink_instructions`], [`pair_instructions`],
//! [`insert_waits`], [`fix_hazards`], [`set_msbs`] and [`insert_hints`].

mod compares;
mod copies;
mod dual;
mod dual_long;
mod flow;
mod hazards;
mod hints;
mod layout;
mod machine;
mod memory_model;
mod msbs;
mod shrink;
mod waits;

pub use copies::lower_copies;
pub use dual::pair_instructions;
pub use hazards::fix_hazards;
pub use hints::insert_hints;
pub use layout::lay_out_blocks;
pub use memory_model::lower_memory_model;
pub use msbs::set_msbs;
pub use shrink::shrink_instructions;
pub use waits::insert_waits;

//! What `defs/` says about AMD GPUs, as tables: processors, registers, instructions and patterns.

mod reg;
mod types;

pub use reg::{Reg, RegFile};
pub use types::{Type, TypeKind};

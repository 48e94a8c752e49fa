//! TableGen in Rust, and the generator of gcn's tables and matchers.

pub mod definitions;
pub mod emit;
pub mod model;
pub mod patterns;
pub mod semantics;
pub mod tablegen;
mod types;

pub use emit::generate;
pub use types::{Type, TypeKind};

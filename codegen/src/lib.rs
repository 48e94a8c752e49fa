//! TableGen in Rust, and the generator of gcn's tables and matchers.

pub mod semantics;
pub mod tablegen;
mod types;

pub use types::{Type, TypeKind};

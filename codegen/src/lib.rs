//! TableGen in Rust, and the generator of gcn's tables and matchers.

pub mod semantics;
mod types;

pub use types::{Type, TypeKind};

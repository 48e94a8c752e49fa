//! From files to syntax trees: the preprocessor, the pest grammar, and the way back to source lines.

mod parse;
mod preprocess;
mod source_map;

pub use parse::{Clause, Node, Nodes, Rule, recovery_point};
pub use preprocess::preprocess;
pub use source_map::{SourceMap, Span};

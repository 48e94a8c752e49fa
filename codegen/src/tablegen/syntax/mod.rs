//! From files to syntax trees: the preprocessor and lexer, the pest grammar, and the way back to source lines.

mod lex;
mod parse;
mod scanner;
mod syntax_error;
mod tokens;

pub use lex::lex;
pub use parse::{Clause, Node, Nodes, Rule};
pub use syntax_error::recovery_point;
pub use tokens::{SourceMap, Span, Tokens, kind};

//! The text form of a module, for tests and for looking at what a pass did. `docs/mir.md` describes it.
//!
//! Parsing what [`print`] wrote gives a module that prints the same. Values are numbered as they appear, so the text
//! never depends on handles. Whatever has its default is left out, and may be left out by hand.

mod defaults;
mod lexer;
mod parse_function;
mod parse_module;
mod parse_operands;
mod print;
mod print_operands;
mod properties;
mod records;

pub use parse_module::{is_mir, parse};
pub use print::{instruction_printer, print, print_function};

/// The version of the format, which changes when old text would come to mean something else.
pub const VERSION: u32 = 1;

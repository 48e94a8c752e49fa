//! What `defs/` says about each instruction, as text for people. No pass reads it.

use std::fmt;

use crate::opcode::Opcode;
use crate::table::{Text, generated};

generated!("definitions");

/// A line of `defs/`. It displays as `FILE:LINE`.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    file: Text,
    line: u32,
}

impl Place {
    /// The file, from the root of the repository.
    pub fn file(self) -> &'static str {
        self.file.get()
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file(), self.line)
    }
}

/// The record of an instruction.
#[derive(Clone, Copy, Debug)]
pub struct Definition(usize);

impl Opcode {
    /// Its record, if it is an instruction.
    pub fn definition(self) -> Option<Definition> {
        self.index().checked_sub(Self::COUNT - DEFINITIONS.len()).map(Definition)
    }
}

impl Definition {
    /// Where it is.
    pub fn place(self) -> Place {
        DEFINITIONS[self.0].0
    }

    /// The dag of its semantics, if it has one.
    pub fn semantics(self) -> Option<&'static str> {
        DEFINITIONS[self.0].1.map(Text::get)
    }
}

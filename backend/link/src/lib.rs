//! Makes one module of several inputs and of what they need from libraries.
//!
//! All files share one range of source offsets, in which each has a [place](File).

mod constructors;
mod import;
mod library;
mod merge;
mod names;
mod prune;

pub use constructors::add_constructor_kernels;
pub use import::import;
pub use library::Library;
pub use merge::merge;
pub use prune::{Exports, drop_copies, internalize, prune};

/// An input or a library.
#[derive(Clone, Copy, Debug)]
pub struct File<'a> {
    /// What messages call it.
    pub name: &'a str,
    /// Its contents.
    pub bytes: &'a [u8],
    /// The source offset of its first byte.
    pub start: u32,
}

impl File<'_> {
    /// Turns the offset of an error within this file into a source offset.
    pub fn shift(&self, mut error: Box<gcn_mir::Error>) -> Box<gcn_mir::Error> {
        error.offset = error.offset.saturating_add(self.start);
        error
    }

    /// A symbol of this file, with source offsets.
    fn shift_symbol(&self, mut data: gcn_mir::SymbolData) -> gcn_mir::SymbolData {
        data.source += self.start;
        data.refusal = data.refusal.map(|error| self.shift(error));
        data
    }
}

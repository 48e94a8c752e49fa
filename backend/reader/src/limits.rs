//! The limits on an input. Within them, time and memory are linear in its size.

use gcn_mir::Result;

use crate::error::unsupported;

/// The size of an input.
pub const INPUT_BYTES: usize = 1 << 31;
/// How deep types and constants may nest.
pub const DEPTH: u32 = 128;
/// The scalars and vectors in one aggregate value.
pub const PARTS: u32 = 1 << 16;
/// The bytes of all initializers together, less the zeros at the end of each.
pub const INITIALIZER_BYTES: u64 = 1 << 28;

/// One level further into something nested.
#[inline]
pub fn deeper(depth: u32, what: &str) -> Result<u32> {
    if depth < DEPTH { Ok(depth + 1) } else { unsupported(format_args!("{what} nested over {DEPTH} deep")) }
}

/// Bounds the work that is not paid for by bytes of input: a few of them can name a huge aggregate, again and again.
#[derive(Clone, Copy)]
pub struct Budget {
    left: u64,
}

impl Budget {
    /// The budget of an input of this size.
    pub fn new(input_bytes: usize) -> Self {
        Self { left: (1 << 22) + 16 * input_bytes as u64 }
    }

    /// Whether it has enough for all that some copies of it have spent.
    pub fn covers(self, copies: impl Iterator<Item = Self>) -> bool {
        copies.map(|copy| self.left - copy.left).sum::<u64>() <= self.left
    }

    /// Accounts for this many values, elements or nodes.
    #[inline]
    pub fn spend(&mut self, items: usize) -> Result<()> {
        let Some(left) = self.left.checked_sub(items as u64) else {
            return unsupported("a module whose aggregates, constants and metadata expand to this many parts");
        };
        self.left = left;
        Ok(())
    }
}

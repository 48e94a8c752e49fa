//! Tables from names and numbers to what they stand for.

use gcn_mir::Block;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::cursor::Name;
use crate::ir::Typed;

/// A table by number. It is a vector for the numbers that a text of its size can count up to.
#[derive(Clone)]
pub struct Numbered<T> {
    dense: Vec<T>,
    dense_limit: usize,
    sparse: FxHashMap<u32, T>,
}

impl<T: Copy + Default> Numbered<T> {
    /// A table in which everything is the default.
    pub fn new(dense_limit: usize) -> Self {
        Self { dense: Vec::new(), dense_limit, sparse: FxHashMap::default() }
    }

    /// The entry of a number.
    #[inline(always)]
    pub fn entry(&mut self, number: u32) -> &mut T {
        if (number as usize) < self.dense.len() { &mut self.dense[number as usize] } else { self.new_entry(number) }
    }

    /// The same, to be read.
    pub fn get(&self, number: u32) -> Option<T> {
        self.dense.get(number as usize).or_else(|| self.sparse.get(&number)).copied()
    }

    fn new_entry(&mut self, number: u32) -> &mut T {
        const AHEAD: usize = 128;
        let index = number as usize;
        if index >= self.dense_limit {
            return self.sparse.entry(number).or_default();
        }
        if self.dense.is_empty() {
            // Numbers count lines, and few lines are shorter than 40 bytes.
            self.dense.reserve(self.dense_limit / 10);
        }
        self.dense.resize((index + AHEAD).min(self.dense_limit), T::default());
        &mut self.dense[index]
    }
}

/// What a name with `%` stands for in a function.
#[derive(Clone, Copy, Default)]
pub enum Local {
    #[default]
    Unknown,
    Value(Typed),
    /// A value that has been used, and not yet defined.
    Placeholder(Typed),
    Block(Block),
    /// A label that has been used, and not yet defined.
    LaterBlock(Block),
}

/// The values and labels of a function.
pub struct Locals<'a> {
    numbered: Numbered<Local>,
    /// Its entries are in the order of their first mention, so those of nearby lines share the cache.
    named: IndexMap<&'a [u8], Local, FxBuildHasher>,
    /// The number that the next value or block without a name gets.
    pub next_number: u32,
    /// The names that were used before their definitions, and where.
    pub early_uses: Vec<(Name<'a>, u32)>,
}

impl<'a> Locals<'a> {
    /// The table for a function of this many bytes.
    pub fn new(bytes: usize) -> Self {
        Self { numbered: Numbered::new(bytes / 4), named: IndexMap::default(), next_number: 0, early_uses: Vec::new() }
    }

    /// The entry of a name.
    #[inline(always)]
    pub fn entry(&mut self, name: Name<'a>) -> &mut Local {
        match name {
            Name::Number(number) => self.numbered.entry(number),
            Name::Text(text) => self.named_entry(text),
        }
    }

    fn named_entry(&mut self, text: &'a [u8]) -> &mut Local {
        // Once names turn out to be common, grow in one step to what a body of this size is likely to have.
        if self.named.len() == 56 {
            self.named.reserve(self.numbered.dense_limit / 16);
        }
        self.named.entry(text).or_default()
    }
}

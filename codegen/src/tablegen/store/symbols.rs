//! Interned strings: names, and the text of string values.

use std::hash::Hasher;
use std::ops::{Index, Range};

use hashbrown::HashTable;
use rustc_hash::FxHasher;

use crate::tablegen::syntax::kind::KEYWORDS;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Symbol(pub(super) u32);

impl Symbol {
    pub const NAME: Self = Self(KEYWORDS.len() as u32);

    /// The kind of token, if this is a reserved word.
    #[inline]
    pub fn keyword(self) -> Option<u8> {
        KEYWORDS.get(self.0 as usize).map(|keyword| keyword.1)
    }
}

/// A set of handles whose contents are kept elsewhere. It stores their hashes, so growing reads no contents.
#[derive(Default)]
pub struct HandleSet(HashTable<(u32, u32)>);

impl HandleSet {
    pub fn with_capacity(count: usize) -> Self {
        Self(HashTable::with_capacity(count))
    }

    #[inline]
    fn spread(hash: u32) -> u64 {
        u64::from(hash) << 32 | u64::from(hash)
    }

    #[inline]
    pub fn find(&self, hash: u32, mut matches: impl FnMut(u32) -> bool) -> Option<u32> {
        self.0.find(Self::spread(hash), |entry| entry.0 == hash && matches(entry.1)).map(|entry| entry.1)
    }

    #[inline]
    pub fn insert(&mut self, hash: u32, handle: u32) {
        self.0.insert_unique(Self::spread(hash), (hash, handle), |entry| Self::spread(entry.0));
    }
}

pub struct Symbols {
    text: String,
    /// Symbol `n` is the text from `bounds[n]` to `bounds[n + 1]`.
    bounds: Vec<u32>,
    set: HandleSet,
}

impl Default for Symbols {
    fn default() -> Self {
        let mut symbols =
            Self { text: String::with_capacity(1 << 20), bounds: vec![0], set: HandleSet::with_capacity(3000) };
        for word in KEYWORDS.into_iter().map(|keyword| keyword.0).chain(["NAME"]) {
            symbols.intern(word);
        }
        symbols
    }
}

fn hash(text: &str) -> u32 {
    let mut hasher = FxHasher::default();
    hasher.write(text.as_bytes());
    hasher.finish() as u32
}

impl Symbols {
    pub fn intern(&mut self, text: &str) -> Symbol {
        let hash = hash(text);
        self.find_hashed(text, hash).unwrap_or_else(|| {
            self.text.push_str(text);
            self.add_last(hash)
        })
    }

    pub fn find(&self, text: &str) -> Option<Symbol> {
        self.find_hashed(text, hash(text))
    }

    fn find_hashed(&self, text: &str, hash: u32) -> Option<Symbol> {
        self.set.find(hash, |symbol| self.text.as_bytes()[self.range(Symbol(symbol))] == *text.as_bytes()).map(Symbol)
    }

    pub fn length(&self, symbol: Symbol) -> usize {
        self.range(symbol).len()
    }

    /// The symbol of several texts in a row.
    pub fn join(&mut self, pieces: &[Symbol]) -> Symbol {
        let start = self.text.len();
        for &piece in pieces {
            self.text.extend_from_within(self.range(piece));
        }
        let hash = hash(&self.text[start..]);
        match self.find_hashed(&self.text[start..], hash) {
            Some(symbol) => {
                self.text.truncate(start);
                symbol
            }
            None => self.add_last(hash),
        }
    }

    /// Makes a symbol of the text behind the last one.
    fn add_last(&mut self, hash: u32) -> Symbol {
        let symbol = self.bounds.len() as u32 - 1;
        self.bounds.push(self.text.len() as u32);
        self.set.insert(hash, symbol);
        Symbol(symbol)
    }

    #[inline]
    fn range(&self, symbol: Symbol) -> Range<usize> {
        let index = symbol.0 as usize;
        self.bounds[index] as usize..self.bounds[index + 1] as usize
    }

    pub fn size(&self) -> usize {
        self.text.len() + 16 * self.bounds.len()
    }
}

impl Index<Symbol> for Symbols {
    type Output = str;

    #[inline]
    fn index(&self, symbol: Symbol) -> &str {
        &self.text[self.range(symbol)]
    }
}

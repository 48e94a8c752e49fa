//! Interned strings: names, and the text of string values.

use std::hash::Hasher;

use hashbrown::HashTable;
use rustc_hash::FxHasher;

/// These come first, so that one comparison finds a reserved word.
const RESERVED: [&str; 26] = [
    "false",
    "true",
    "bit",
    "bits",
    "code",
    "dag",
    "int",
    "list",
    "string",
    "assert",
    "class",
    "def",
    "defm",
    "defset",
    "deftype",
    "defvar",
    "dump",
    "else",
    "field",
    "foreach",
    "if",
    "in",
    "include",
    "let",
    "multiclass",
    "then",
];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Symbol(pub(super) u32);

impl Symbol {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);
    pub const NAME: Self = Self(RESERVED.len() as u32);

    pub fn is_reserved(self) -> bool {
        self.0 < Self::NAME.0
    }
}

/// A set of handles whose contents are kept elsewhere. It stores their hashes, so growing reads no contents.
#[derive(Default)]
pub struct HandleSet(HashTable<(u32, u32)>);

impl HandleSet {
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
        let mut symbols = Self { text: String::new(), bounds: vec![0], set: HandleSet::default() };
        for word in RESERVED.into_iter().chain(["NAME"]) {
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
            let symbol = self.bounds.len() as u32 - 1;
            self.text.push_str(text);
            self.bounds.push(self.text.len() as u32);
            self.set.insert(hash, symbol);
            Symbol(symbol)
        })
    }

    pub fn find(&self, text: &str) -> Option<Symbol> {
        self.find_hashed(text, hash(text))
    }

    fn find_hashed(&self, text: &str, hash: u32) -> Option<Symbol> {
        self.set.find(hash, |symbol| &self[Symbol(symbol)] == text).map(Symbol)
    }

    pub fn size(&self) -> usize {
        self.text.len() + 16 * self.bounds.len()
    }
}

impl std::ops::Index<Symbol> for Symbols {
    type Output = str;

    #[inline]
    fn index(&self, symbol: Symbol) -> &str {
        let index = symbol.0 as usize;
        &self.text[self.bounds[index] as usize..self.bounds[index + 1] as usize]
    }
}

//! What evaluation makes: symbols, types, values and records, each in an arena and named by a four-byte handle.
//!
//! Symbols, types and values are interned, so equal handles mean equal things, and nothing is ever copied.

mod convert;
mod operators;
mod print;
mod records;
mod symbols;
mod types;
mod values;

pub use operators::Op;
pub use records::{Check, Class, Field, Parameter, RecordId, Step, StepId, Template};
use rustc_hash::FxHashMap;
pub use symbols::{Symbol, Symbols};
pub use types::{Ty, Type};
pub use values::Id;

#[derive(Default)]
pub struct Store {
    pub symbols: Symbols,
    types: types::Types,
    values: values::Values,
    records: records::Records,
    conversions: FxHashMap<(Id, Ty), Option<Id>>,
    /// The finished records, in the order of their definition.
    pub defs: Vec<RecordId>,
    pub defs_by_name: FxHashMap<Symbol, RecordId>,
    pub classes: FxHashMap<Symbol, RecordId>,
}

impl Store {
    /// A store for a program of so many tokens. Room that stays unused costs no memory; growing costs a copy.
    pub fn new(symbols: Symbols, tokens: usize) -> Self {
        let mut store = Self { symbols, ..Self::default() };
        let tokens = tokens.min(1 << 20);
        store.values.reserve(tokens);
        store.records.reserve(tokens / 8);
        store.add_constants();
        store
    }

    /// Roughly the bytes in use.
    pub fn size(&self) -> usize {
        self.symbols.size() + self.values.size() + self.records.size()
    }
}

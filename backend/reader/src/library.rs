//! A module of which only the parts that are asked for are read.

use std::hash::BuildHasher;

use gcn_mir::{Function, Result, Symbol, SymbolData};
use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::Source;
use crate::ir::GlobalId;

/// What a linker wants to know of a module before it takes it.
pub struct Names {
    /// What it defines for others.
    pub defined: Vec<String>,
    /// What it declares and needs. A weak declaration needs nothing.
    pub undefined: Vec<String>,
}

impl Names {
    /// Reads the declarations of text or of bitcode.
    pub fn read(input: &[u8]) -> Result<Self> {
        let mut source = crate::open(input)?;
        let ir = &*source.translator();
        let name = |id| String::from_utf8_lossy(ir.global_name(id)).into_owned();
        Ok(Self { defined: ir.exports().map(name).collect(), undefined: ir.imports().map(name).collect() })
    }
}

/// A module whose declarations have been read. Each definition is read once, when it is first asked for.
pub struct Library<'a> {
    source: Box<dyn Source + 'a>,
    /// By name.
    exports: HashTable<GlobalId>,
    /// The symbols whose definitions have been read, each with the place of its function if it has one.
    definitions: FxHashMap<Symbol, Option<usize>>,
}

impl<'a> Library<'a> {
    /// Reads the declarations of text or of bitcode.
    pub fn open(input: &'a [u8]) -> Result<Self> {
        let mut source = crate::open(input)?;
        let ir = &*source.translator();
        let hash = |&id: &GlobalId| FxBuildHasher.hash_one(ir.global_name(id));
        let mut exports = HashTable::with_capacity(ir.exports().size_hint().1.unwrap_or(0));
        for id in ir.exports() {
            exports.insert_unique(hash(&id), id, hash);
        }
        Ok(Self { source, exports, definitions: FxHashMap::default() })
    }

    /// The symbol that the library defines under a name, and for an alias how far into it that points.
    pub fn find(&mut self, name: &str) -> Result<Option<(Symbol, i32)>> {
        let ir = self.source.translator();
        let is_it = |&id: &GlobalId| ir.global_name(id) == name.as_bytes();
        let found = self.exports.find(FxBuildHasher.hash_one(name.as_bytes()), is_it);
        found.map(|&id| ir.target_of(id).map_err(|error| ir.placed(error))).transpose()
    }

    /// A symbol that has been found, or that a definition refers to. It may lack its contents.
    pub fn declaration(&mut self, symbol: Symbol) -> &SymbolData {
        &self.source.translator().module().symbols[symbol]
    }

    /// A symbol with its contents, and its body if it has one that is supported.
    pub fn definition(&mut self, symbol: Symbol) -> Result<(&SymbolData, Option<&Function>)> {
        if !self.definitions.contains_key(&symbol) {
            let ir = self.source.translator();
            let place = ir.module().functions.len();
            match ir.body_of(symbol) {
                Some(body) => self.source.read_body(body)?,
                None => ir.initialize_symbol(symbol)?,
            }
            let has_body = self.source.translator().module().functions.len() > place;
            self.definitions.insert(symbol, has_body.then_some(place));
        }
        let module = self.source.translator().module();
        Ok((&module.symbols[symbol], self.definitions[&symbol].map(|place| &module.functions[place])))
    }
}

//! What merging and importing share: names, and references from one symbol to another.

use cranelift_entity::SecondaryMap;
use gcn_mir::{Error, Linkage, Module, Result, Symbol, SymbolData, SymbolKind};
use rustc_hash::FxHashSet;

/// A symbol, and a number of bytes into it.
pub type Target = (Symbol, i32);

/// Gives each pointer in a symbol's contents another target.
pub fn map_pointers(data: &mut SymbolData, mut map: impl FnMut(Symbol) -> Target) {
    if let SymbolKind::Global(global) = &mut data.kind {
        for (_, pointee, addend) in &mut global.pointers {
            let (symbol, offset) = map(*pointee);
            *pointee = symbol;
            *addend += i64::from(offset);
        }
    }
}

/// Makes every mention of a symbol in a module one of its target. A symbol that has none must not be used.
pub fn redirect(module: &mut Module, targets: &SecondaryMap<Symbol, Option<Target>>) {
    let target = |symbol: Symbol| targets[symbol].expect("a symbol that is used has a target");
    for func in &mut module.functions {
        func.symbol = target(func.symbol).0;
        func.map_symbols(|symbol| targets[symbol]);
    }
    for data in module.symbols.values_mut() {
        map_pointers(data, target);
    }
    for alias in &mut module.aliases {
        let (symbol, offset) = target(alias.symbol);
        alias.symbol = symbol;
        alias.offset = alias.offset.wrapping_add(offset);
    }
}

/// Checks that a use of a name and its definition in `file` mean the same kind of thing.
pub fn check_kinds(used: &SymbolData, defined: &SymbolData, file: &str) -> Result<()> {
    let describe = |data: &SymbolData| match &data.kind {
        SymbolKind::Function => "a function".to_owned(),
        SymbolKind::Global(global) => format!("a variable in address space {}", global.space as u8),
    };
    let space = |data: &SymbolData| if let SymbolKind::Global(global) = &data.kind { Some(global.space) } else { None };
    let is_alike = match (space(used), space(defined)) {
        (Some(a), Some(b)) => a == b || a.pointer_bits() == 64 && b.pointer_bits() == 64,
        (a, b) => a == b,
    };
    if is_alike {
        return Ok(());
    }
    let message = format!("`{}` is {} here, but {} in {file}", used.name, describe(used), describe(defined));
    Err(Error::invalid(used.source, message))
}

/// Renames the internal symbols whose names others have too.
pub fn make_unique(module: &mut Module) {
    let shared = module.symbols.values().filter(|data| data.linkage != Linkage::Internal).map(|data| &data.name);
    let mut taken: FxHashSet<String> = shared.chain(module.aliases.iter().map(|alias| &alias.name)).cloned().collect();
    for (symbol, data) in module.symbols.iter_mut().filter(|(_, data)| data.linkage == Linkage::Internal) {
        while !taken.insert(data.name.clone()) {
            data.name = format!("{}.{}", data.name, symbol.index());
        }
    }
}

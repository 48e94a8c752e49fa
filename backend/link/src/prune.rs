//! Drops the symbols that nothing can reach.

use cranelift_entity::SecondaryMap;
use gcn_mir::{Module, Symbol, SymbolKind, Visibility};

use crate::names;

/// Who may refer to a module's symbols from outside.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Exports {
    /// Other objects, which are linked with it.
    ToLinker,
    /// Only the runtime, which does not see what is hidden.
    ToLoader,
}

/// Keeps the kernels, what is exported, and all that those mention.
pub fn prune(module: &mut Module, exports: Exports) {
    let mut bodies = SecondaryMap::new();
    for func in &module.functions {
        bodies[func.symbol] = Some(func);
    }
    let mut is_live: SecondaryMap<Symbol, bool> = SecondaryMap::new();
    let mut pending: Vec<Symbol> = module.aliases.iter().map(|alias| alias.symbol).collect();
    for (symbol, data) in &module.symbols {
        let is_seen = exports == Exports::ToLinker || data.visibility != Visibility::Hidden || data.is_retained;
        let is_kernel = bodies[symbol].is_some_and(|func| func.attributes.is_kernel && !data.is_copy);
        pending.extend((is_kernel || is_seen && !data.may_be_dropped()).then_some(symbol));
    }
    if pending.len() == module.symbols.len() && module.aliases.is_empty() {
        return;
    }

    while let Some(symbol) = pending.pop() {
        if std::mem::replace(&mut is_live[symbol], true) {
            continue;
        }
        pending.extend(module.symbols[symbol].pointees());
        if let Some(func) = bodies[symbol].filter(|func| func.symbols().any(|other| !is_live[other])) {
            func.visit_used_symbols(|other| pending.extend((!is_live[other]).then_some(other)));
        }
    }
    if module.symbols.keys().all(|symbol| is_live[symbol]) {
        return;
    }

    let mut targets = SecondaryMap::new();
    for (symbol, data) in std::mem::take(&mut module.symbols).into_iter().filter(|(symbol, _)| is_live[*symbol]) {
        targets[symbol] = Some((module.symbols.push(data), 0));
    }
    module.functions.retain(|func| is_live[func.symbol]);
    names::redirect(module, &targets);
}

/// Makes the functions of a whole program internal, but for its kernels and those with these names.
pub fn internalize(module: &mut Module, exported: &[String]) {
    let exported: rustc_hash::FxHashSet<&String> = exported.iter().collect();
    let mut is_kernel: SecondaryMap<Symbol, bool> = SecondaryMap::new();
    for func in &module.functions {
        is_kernel[func.symbol] = func.attributes.is_kernel;
    }
    for (symbol, data) in &mut module.symbols {
        let is_own = data.kind == SymbolKind::Function && data.is_defined && !data.is_copy;
        if is_own && !is_kernel[symbol] && !data.is_retained && !exported.contains(&data.name) {
            data.linkage = gcn_mir::Linkage::Internal;
            data.visibility = Visibility::Default;
        }
    }
    let symbols = &module.symbols;
    module.aliases.retain(|alias| symbols[alias.symbol].kind != SymbolKind::Function || exported.contains(&alias.name));
}

/// Leaves only declarations of the definitions that are copies of those in other objects.
pub fn drop_copies(module: &mut Module) {
    module.functions.retain(|func| !module.symbols[func.symbol].is_copy);
    for data in module.symbols.values_mut().filter(|data| data.is_copy) {
        data.is_copy = false;
        data.is_defined = false;
        data.refusal = None;
        if let SymbolKind::Global(global) = &mut data.kind {
            global.contents = None;
            global.pointers.clear();
        }
    }
}

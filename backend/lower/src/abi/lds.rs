//! Lays out the LDS variables that a kernel uses, and replaces their addresses with numbers.

use gcn_isa::{Opcode, Target, Type};
use gcn_mir::{Error, Function, Global, Inst, Result, Space, Symbol, SymbolKind, Symbols, ValueDef};
use rustc_hash::FxHashMap;

fn variable(symbols: &Symbols, symbol: Symbol) -> Option<&Global> {
    match &symbols[symbol].kind {
        SymbolKind::Global(global) if global.space == Space::Local => Some(global),
        _ => None,
    }
}

pub fn place_variables(func: &mut Function, symbols: &Symbols, target: Target) -> Result<()> {
    let mut references: Vec<(Inst, usize, Symbol, i32)> = Vec::new();
    let mut size_queries = Vec::new();
    for inst in func.all_insts() {
        for (index, value) in func.args(inst).enumerate() {
            if let ValueDef::Address(symbol, offset) = func.def(value) {
                references.extend(variable(symbols, symbol).map(|_| (inst, index, symbol, offset)));
            }
        }
        size_queries.extend((func.opcode(inst) == Opcode::G_GROUPSTATICSIZE).then_some(inst));
    }

    // The most aligned go first, to leave no gaps. All that have no size share the end, where dynamic LDS starts.
    let mut variables: Vec<(Symbol, &Global)> =
        references.iter().filter_map(|reference| Some((reference.2, variable(symbols, reference.2)?))).collect();
    variables.sort_by_key(|&(symbol, global)| {
        (global.bytes == 0, std::cmp::Reverse(global.align_log2), &symbols[symbol].name)
    });
    variables.dedup_by_key(|variable| variable.0);
    let mut addresses = FxHashMap::default();
    let mut end = 0u64;
    for (symbol, global) in variables {
        if global.contents.is_some() {
            let what = format!("the LDS variable `{}` has an initializer", symbols[symbol].name);
            return Err(Error::unsupported(symbols[symbol].source, what));
        }
        let address = end.next_multiple_of(1 << global.align_log2.min(32));
        addresses.insert(symbol, address);
        end = address.saturating_add(global.bytes);
        func.resources.has_dynamic_lds |= global.bytes == 0;
        let limit = target.processor().lds_size;
        if end > limit.into() {
            let message = format!("this kernel needs at least {end} bytes of LDS; {target} has {limit}");
            return Err(Error::invalid(func.source, message));
        }
    }
    func.resources.lds_bytes = end as u32;

    for (inst, index, symbol, offset) in references {
        let address =
            func.constant(func.ty(func.arg(inst, index)), addresses[&symbol].wrapping_add_signed(offset.into()));
        func.uses_mut(inst)[index] = address.into();
    }
    for inst in size_queries {
        let size = func.constant(Type::I32, end);
        func.replace_with_copy(inst, size);
    }
    Ok(())
}

//! Lays out the LDS variables that a function uses, and replaces their addresses with numbers.

use std::cmp::Reverse;

use gcn_isa::{Opcode, Target, Type};
use gcn_mir::{Error, Function, Global, Inst, Result, Space, Symbol, SymbolKind, Symbols, ValueDef};
use rustc_hash::FxHashMap;

fn variable(symbols: &Symbols, symbol: Symbol) -> Option<&Global> {
    match &symbols[symbol].kind {
        SymbolKind::Global(global) if global.space == Space::Local => Some(global),
        _ => None,
    }
}

/// The addresses of some LDS variables.
#[derive(Clone, Default)]
pub struct LdsLayout {
    addresses: FxHashMap<Symbol, u64>,
    end: u64,
    has_dynamic_part: bool,
}

/// Each source that is the address of an LDS variable: its instruction and index, the variable, and an offset.
fn references(func: &Function, symbols: &Symbols) -> Vec<(Inst, usize, Symbol, i32)> {
    let mut references = Vec::new();
    for inst in func.all_insts() {
        for (index, source) in func.uses(inst).iter().enumerate() {
            if let Some(ValueDef::Address(symbol, offset)) = source.as_value().map(|value| func.def(value)) {
                references.extend(variable(symbols, symbol).map(|_| (inst, index, symbol, offset)));
            }
        }
    }
    references
}

impl LdsLayout {
    /// Appends the variables that a function uses and that have no address yet.
    pub fn add_variables(&mut self, func: &Function, symbols: &Symbols, target: Target) -> Result<()> {
        self.add(func, &references(func, symbols), symbols, target)
    }

    fn add(
        &mut self,
        func: &Function,
        references: &[(Inst, usize, Symbol, i32)],
        symbols: &Symbols,
        target: Target,
    ) -> Result<()> {
        let new = references.iter().filter(|reference| !self.addresses.contains_key(&reference.2));
        let mut variables: Vec<_> =
            new.filter_map(|&(inst, _, symbol, _)| Some((symbol, variable(symbols, symbol)?, inst))).collect();
        // The most aligned go first, to leave no gaps. All that have no size share the end, where dynamic LDS starts.
        variables
            .sort_by_key(|&(symbol, global, _)| (global.bytes == 0, Reverse(global.align_log2), &symbols[symbol].name));
        variables.dedup_by_key(|variable| variable.0);
        for (symbol, global, user) in variables {
            let name = &symbols[symbol].name;
            if global.contents.is_some() {
                return Err(Error::unsupported(
                    symbols[symbol].source,
                    format!("the LDS variable `{name}` has an initializer"),
                ));
            }
            if global.bytes == 0 && !func.attributes.is_kernel {
                return Err(Error::unsupported(
                    func[user].source,
                    format!("the dynamic LDS `{name}` is used outside a kernel"),
                ));
            }
            let address = self.end.next_multiple_of(1 << global.align_log2.min(32));
            self.addresses.insert(symbol, address);
            self.end = address.saturating_add(global.bytes);
            self.has_dynamic_part |= global.bytes == 0;
            let limit = target.processor().lds_size;
            if self.end > limit.into() {
                return Err(Error::invalid(
                    func.source,
                    format!("this needs at least {} bytes of LDS; {target} has {limit}", self.end),
                ));
            }
        }
        Ok(())
    }
}

/// `shared` has the variables that callable functions use.
pub fn place_variables(func: &mut Function, symbols: &Symbols, shared: &LdsLayout, target: Target) -> Result<()> {
    let references = references(func, symbols);
    let mut layout =
        if func.resources.has_calls || !func.attributes.is_kernel { shared.clone() } else { LdsLayout::default() };
    layout.add(func, &references, symbols, target)?;
    (func.resources.lds_bytes, func.resources.has_dynamic_lds) = (layout.end as u32, layout.has_dynamic_part);

    for (inst, index, symbol, offset) in references {
        let address = func.constant(Type::I32, layout.addresses[&symbol].wrapping_add_signed(offset.into()));
        func.uses_mut(inst)[index] = address.into();
    }
    for inst in func.all_insts().filter(|&inst| func.opcode(inst) == Opcode::G_GROUPSTATICSIZE).collect::<Vec<_>>() {
        if !func.attributes.is_kernel {
            return Err(Error::unsupported(func[inst].source, "the size of the LDS outside a kernel"));
        }
        let size = func.constant(Type::I32, layout.end);
        func.replace_with_copy(inst, size);
    }
    Ok(())
}

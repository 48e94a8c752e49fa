//! Lays out the LDS variables that a function uses, and replaces their addresses with numbers.

use std::cmp::Reverse;

use gcn_isa::{Opcode, Target, Type};
use gcn_mir::{Error, Function, Global, Inst, Module, Result, Space, Symbol, SymbolKind, Symbols, ValueDef};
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
    /// The variables of no size that callable functions use.
    shared_dynamic: Vec<Symbol>,
    /// Where those are: beyond the variables of every kernel that makes calls.
    dynamic_start: u64,
}

/// Each source that is the address of an LDS variable: its instruction and index, the variable, and an offset.
fn references(func: &Function, symbols: &Symbols) -> Vec<(Inst, usize, Symbol, i32)> {
    let mut references = Vec::new();
    if func.symbols().all(|symbol| variable(symbols, symbol).is_none()) {
        return references;
    }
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

    /// Once the variables of all callable functions are here, gives the dynamic ones among them their address.
    pub fn place_dynamic_part(&mut self, module: &Module, target: Target) -> Result<()> {
        if self.shared_dynamic.is_empty() {
            return Ok(());
        }
        let makes_calls = |func: &&Function| func.all_insts().any(|inst| func.opcode(inst) == Opcode::G_CALL);
        let mut end = self.end;
        for kernel in module.functions.iter().filter(|func| func.attributes.is_kernel).filter(makes_calls) {
            let mut own = self.clone();
            own.add_variables(kernel, &module.symbols, target)?;
            end = end.max(own.end);
        }
        let dynamic = module.symbols.keys().filter_map(|symbol| variable(&module.symbols, symbol));
        let align_log2 = dynamic.filter(|global| global.bytes == 0).map(|global| global.align_log2.min(16)).max();
        (self.dynamic_start, self.has_dynamic_part) = (end.next_multiple_of(1 << align_log2.unwrap_or(0)), true);
        self.addresses.extend(self.shared_dynamic.drain(..).map(|symbol| (symbol, self.dynamic_start)));
        Ok(())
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
            new.filter_map(|&(_, _, symbol, _)| Some((symbol, variable(symbols, symbol)?))).collect();
        // The most aligned go first, to leave no gaps. All that have no size share the end, where dynamic LDS starts.
        variables
            .sort_by_key(|&(symbol, global)| (global.bytes == 0, Reverse(global.align_log2), &symbols[symbol].name));
        variables.dedup_by_key(|variable| variable.0);
        self.end = self.end.max(func.attributes.reserved_lds_bytes.into());
        for (symbol, global) in variables {
            let name = &symbols[symbol].name;
            if global.contents.is_some() {
                return Err(Error::unsupported(
                    symbols[symbol].source,
                    format!("the LDS variable `{name}` has an initializer"),
                ));
            }
            if global.bytes == 0 && !func.attributes.is_kernel {
                self.shared_dynamic.push(symbol);
                continue;
            }
            let start = if global.bytes == 0 { self.end.max(self.dynamic_start) } else { self.end };
            let address = start.next_multiple_of(1 << global.align_log2.min(32));
            self.addresses.insert(symbol, address);
            self.end = address.saturating_add(global.bytes);
            self.has_dynamic_part |= global.bytes == 0;
            self.check_size(func, target)?;
        }
        self.end = self.end.max(self.dynamic_start);
        self.check_size(func, target)
    }

    fn check_size(&self, func: &Function, target: Target) -> Result<()> {
        let (end, limit) = (self.end, target.processor().lds_size);
        if end > limit.into() {
            return Err(Error::invalid(
                func.source,
                format!("this needs at least {end} bytes of LDS; {target} has {limit}"),
            ));
        }
        Ok(())
    }
}

/// `shared` has the variables that callable functions use. `sizes` ask for the size of the LDS.
pub fn place_variables(
    func: &mut Function,
    symbols: &Symbols,
    shared: &LdsLayout,
    sizes: &[Inst],
    target: Target,
) -> Result<()> {
    let references = references(func, symbols);
    let mut layout =
        if func.resources.has_calls || !func.attributes.is_kernel { shared.clone() } else { LdsLayout::default() };
    layout.add(func, &references, symbols, target)?;
    (func.resources.lds_bytes, func.resources.has_dynamic_lds) = (layout.end as u32, layout.has_dynamic_part);

    for (inst, index, symbol, offset) in references {
        let address = func.constant(Type::I32, layout.addresses[&symbol].wrapping_add_signed(offset.into()));
        func.uses_mut(inst)[index] = address.into();
    }
    for &inst in sizes {
        if !func.attributes.is_kernel {
            return Err(Error::unsupported(func[inst].source, "the size of the LDS outside a kernel"));
        }
        let size = func.constant(Type::I32, layout.end);
        func.replace_with_copy(inst, size);
    }
    Ok(())
}

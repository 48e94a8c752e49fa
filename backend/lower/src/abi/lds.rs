//! Lays out the LDS variables that a function uses, and replaces their addresses with numbers.
//!
//! A variable that a callable function uses has one address in all kernels that reach it. Each kernel's own follow.

use std::cmp::Reverse;

use gcn_isa::{Target, Type};
use gcn_mir::{
    Error, Function, Global, Inst, Module, Reach, Result, Space, Symbol, SymbolKind, Symbols, Value, ValueDef,
};
use rustc_hash::FxHashMap;

fn variable(symbols: &Symbols, symbol: Symbol) -> Option<&Global> {
    match &symbols[symbol].kind {
        SymbolKind::Global(global) if global.space == Space::Local => Some(global),
        _ => None,
    }
}

/// The variables that a function uses, in the order in which they are placed.
fn variables_of(func: &Function, symbols: &Symbols) -> Vec<Symbol> {
    let mut used = Vec::new();
    if func.symbols().any(|symbol| variable(symbols, symbol).is_some()) {
        for value in func.all_insts().flat_map(|inst| func.args(inst)) {
            func.visit_symbols(value, &mut |symbol| used.extend(variable(symbols, symbol).map(|_| symbol)));
        }
    }
    sort(&mut used, symbols);
    used
}

/// The most aligned go first, to leave no gaps. All that have no size share the end, where dynamic LDS starts.
fn sort(variables: &mut Vec<Symbol>, symbols: &Symbols) {
    variables.sort_unstable();
    variables.dedup();
    variables.sort_by_key(|&symbol| {
        (variable(symbols, symbol).map(|it| (it.bytes == 0, Reverse(it.align_log2))), &symbols[symbol].name)
    });
}

/// The addresses of the variables of one kernel.
#[derive(Clone, Default)]
struct Layout {
    addresses: FxHashMap<Symbol, u64>,
    end: u64,
    has_dynamic_part: bool,
}

impl Layout {
    fn new(func: &Function) -> Self {
        Self { end: func.attributes.reserved_lds_bytes.into(), ..Self::default() }
    }

    fn put(&mut self, symbol: Symbol, global: &Global, least: u64) {
        let address = least.next_multiple_of(1 << global.align_log2.min(32));
        self.addresses.insert(symbol, address);
        self.end = address.saturating_add(global.bytes).min(u32::MAX.into());
        self.has_dynamic_part |= global.bytes == 0;
    }

    /// Appends those of some variables that have no address yet.
    fn append(&mut self, variables: &[Symbol], symbols: &Symbols) {
        for &symbol in variables {
            if let Some(global) = variable(symbols, symbol).filter(|_| !self.addresses.contains_key(&symbol)) {
                self.put(symbol, global, self.end);
            }
        }
    }
}

/// The variables that callable functions use.
#[derive(Default)]
pub struct SharedLds {
    /// The addresses that callable functions use.
    addresses: FxHashMap<Symbol, u64>,
    /// What is placed so far in each kernel that reaches any.
    kernels: FxHashMap<Symbol, Layout>,
}

impl SharedLds {
    /// Places them, given what each kernel reaches.
    pub fn new(module: &Module, kernels: &[Reach]) -> Self {
        let symbols = &module.symbols;
        let used: Vec<Vec<Symbol>> = module.functions.iter().map(|func| variables_of(func, symbols)).collect();
        let callable = module.functions.iter().zip(&used).filter(|(func, _)| !func.attributes.is_kernel);
        let mut shared: Vec<Symbol> = callable.flat_map(|(_, variables)| variables).copied().collect();
        sort(&mut shared, symbols);

        // The kernels that reach each variable through a call.
        let mut users: FxHashMap<Symbol, Vec<usize>> = shared.iter().map(|&symbol| (symbol, Vec::new())).collect();
        for (kernel, reach) in kernels.iter().enumerate() {
            for symbol in reach.functions[1..].iter().flat_map(|&callee| &used[callee]) {
                users.entry(*symbol).or_default().push(kernel);
            }
        }
        let mut layouts: Vec<Layout> =
            kernels.iter().map(|it| Layout::new(&module.functions[it.functions[0]])).collect();
        let mut this = Self::default();
        for symbol in shared {
            let Some(global) = variable(symbols, symbol) else { continue };
            // The dynamic part lies beyond the kernels' own variables too.
            for &kernel in users[&symbol].iter().filter(|_| global.bytes == 0) {
                let own = &used[kernels[kernel].functions[0]];
                let sized = own.partition_point(|&it| variable(symbols, it).is_some_and(|global| global.bytes > 0));
                layouts[kernel].append(&own[..sized], symbols);
            }
            let least = users[&symbol].iter().map(|&kernel| layouts[kernel].end).max().unwrap_or(0);
            let address = least.next_multiple_of(1 << global.align_log2.min(32));
            this.addresses.insert(symbol, address);
            for &kernel in &users[&symbol] {
                layouts[kernel].put(symbol, global, address);
            }
        }
        this.kernels = kernels.iter().map(|it| module.functions[it.functions[0]].symbol).zip(layouts).collect();
        this
    }
}

/// Gives a function's variables their addresses. `sizes` ask for the size of the LDS.
pub fn place_variables(
    func: &mut Function,
    symbols: &Symbols,
    shared: &SharedLds,
    sizes: &[Inst],
    target: Target,
) -> Result<()> {
    let variables = variables_of(func, symbols);
    if let Some(&symbol) = variables.iter().find(|&&it| variable(symbols, it).is_some_and(|it| it.contents.is_some())) {
        let data = &symbols[symbol];
        return Err(Error::unsupported(data.source, format!("the LDS variable `{}` has an initializer", data.name)));
    }
    let mut layout = shared.kernels.get(&func.symbol).cloned().unwrap_or_else(|| Layout::new(func));
    if !func.attributes.is_kernel {
        layout.addresses.extend(variables.iter().filter_map(|symbol| Some((*symbol, *shared.addresses.get(symbol)?))));
    }
    layout.append(&variables, symbols);
    let limit = target.processor().lds_size;
    if layout.end > limit.into() {
        let message = format!("this needs at least {} bytes of LDS; {target} has {limit}", layout.end);
        return Err(Error::invalid(func.source, message));
    }
    func.resources.lds_bytes = layout.end as u32;
    func.resources.has_dynamic_lds = layout.has_dynamic_part;

    if !variables.is_empty() {
        let may_be_address = |value| matches!(func.def(value), ValueDef::Address(..) | ValueDef::Elements(_));
        for inst in func.find_insts(|inst| func.args(inst).any(may_be_address)) {
            for index in 0..func.uses(inst).len() {
                if let Some(placed) =
                    func.uses(inst)[index].as_value().and_then(|value| with_addresses(func, value, &layout))
                {
                    func.replace_arg(inst, index, placed);
                }
            }
        }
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

/// A constant with numbers in the place of the addresses of variables, if it has any.
fn with_addresses(func: &mut Function, value: Value, layout: &Layout) -> Option<Value> {
    match func.def(value) {
        ValueDef::Address(symbol, offset) => {
            Some(func.constant(Type::I32, layout.addresses.get(&symbol)?.wrapping_add_signed(offset.into())))
        }
        ValueDef::Elements(_) => {
            let old = func.elements(value).to_vec();
            let new: Vec<Value> = old.iter().map(|&part| with_addresses(func, part, layout).unwrap_or(part)).collect();
            (new != old).then(|| func.constant_of(func.ty(value), &new))
        }
        _ => None,
    }
}

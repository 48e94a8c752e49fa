//! What a kernel takes of the GPU together with everything that it calls.

use gcn_mir::{Function, Module, Symbol, SymbolKind};

use super::Encoded;

/// What is assumed of a function in another object. Its vector registers depend on the kernel.
const FOREIGN: Usage =
    Usage { sgprs: 48, vgprs: 0, agprs: 0, stack: 0, uses_vcc: true, is_unbounded: true, has_foreign: true };

/// The registers and the stack of a function and its callees.
#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    pub sgprs: u16,
    pub vgprs: u16,
    pub agprs: u16,
    /// In bytes of one lane.
    pub stack: u32,
    pub uses_vcc: bool,
    /// Whether the stack may grow further: by recursion, an unknown callee or a dynamic alloca.
    pub is_unbounded: bool,
    /// Whether a function of another object may be among them.
    pub has_foreign: bool,
}

impl Usage {
    /// That of a function by itself.
    fn of(func: &Function, code: &Encoded) -> Self {
        Self {
            sgprs: code.sgprs,
            vgprs: func.resources.vgprs,
            agprs: func.resources.agprs,
            stack: func.resources.scratch_bytes,
            uses_vcc: code.uses_vcc,
            is_unbounded: func.resources.has_dynamic_stack,
            has_foreign: false,
        }
    }

    fn either(self, other: Self) -> Self {
        Self {
            sgprs: self.sgprs.max(other.sgprs),
            vgprs: self.vgprs.max(other.vgprs),
            agprs: self.agprs.max(other.agprs),
            stack: self.stack.max(other.stack),
            uses_vcc: self.uses_vcc || other.uses_vcc,
            is_unbounded: self.is_unbounded || other.is_unbounded,
            has_foreign: self.has_foreign || other.has_foreign,
        }
    }
}

/// The usage of each function of a module.
///
/// A call through a pointer, or back into its own chain, may take the registers of any callable function, and leaves
/// the stack unbounded. A runtime then gives the larger of its own limit and what the kernel states. So the stack has
/// room for one such call on each chain, with all that its callee calls by name.
pub(super) fn sum_up(module: &Module, codes: &[Encoded], indirect_callees: &[usize]) -> Vec<Usage> {
    let own: Vec<Usage> = module.functions.iter().zip(codes).map(|(func, code)| Usage::of(func, code)).collect();
    if !module.functions.iter().any(has_calls) {
        return own;
    }
    let callees = callees_by_name(module, codes);
    let mut anything = Usage { is_unbounded: true, ..Usage::default() };
    for (index, func) in module.functions.iter().enumerate() {
        if !func.attributes.is_kernel {
            anything = anything.either(Usage { stack: 0, ..own[index] });
        }
        if callees[index].contains(&None) {
            anything = anything.either(FOREIGN);
        }
    }

    let order = callees_first(&callees);
    // `stacks` has what each function is taken to need where it is not summed up yet.
    let sum = |stacks: &[u32]| {
        let unknown =
            Usage { stack: indirect_callees.iter().map(|&index| stacks[index]).max().unwrap_or(0), ..anything };
        let mut totals: Vec<Usage> = stacks.iter().map(|&stack| Usage { stack, ..anything }).collect();
        for &index in &order {
            let mut deepest =
                if module.functions[index].resources.has_indirect_calls { unknown } else { Usage::default() };
            for callee in &callees[index] {
                deepest = deepest.either(callee.map_or(unknown, |callee| totals[callee]));
            }
            totals[index] =
                Usage { stack: own[index].stack.saturating_add(deepest.stack), ..own[index].either(deepest) };
        }
        totals
    };
    let by_name: Vec<u32> = sum(&vec![0; own.len()]).iter().map(|usage| usage.stack).collect();
    sum(&by_name)
}

fn has_calls(func: &Function) -> bool {
    func.resources.has_calls || func.resources.has_tail_call
}

/// The functions that each one names, if it calls any. One in another object is `None`.
fn callees_by_name(module: &Module, codes: &[Encoded]) -> Vec<Vec<Option<usize>>> {
    let mut definitions = vec![None; module.symbols.len()];
    for (index, func) in module.functions.iter().enumerate() {
        definitions[func.symbol.index()] = Some(index);
    }
    let named = |(func, code): (&Function, &Encoded)| {
        let is_callee = |symbol: &&Symbol| has_calls(func) && module.symbols[**symbol].kind == SymbolKind::Function;
        code.symbols.iter().filter(is_callee).map(|symbol| definitions[symbol.index()]).collect()
    };
    module.functions.iter().zip(codes).map(named).collect()
}

/// Each function after its callees, but for those that lead back to it.
fn callees_first(callees: &[Vec<Option<usize>>]) -> Vec<usize> {
    let mut order = Vec::with_capacity(callees.len());
    let mut is_seen = vec![false; callees.len()];
    for root in 0..callees.len() {
        if std::mem::replace(&mut is_seen[root], true) {
            continue;
        }
        let mut chain = vec![(root, callees[root].iter().flatten())];
        while let Some((index, unvisited)) = chain.last_mut() {
            if let Some(&callee) = unvisited.find(|&&callee| !std::mem::replace(&mut is_seen[callee], true)) {
                chain.push((callee, callees[callee].iter().flatten()));
            } else {
                order.push(*index);
                chain.pop();
            }
        }
    }
    order
}

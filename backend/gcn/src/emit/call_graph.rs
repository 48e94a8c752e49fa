//! What a kernel takes of the GPU together with everything that it calls.

use gcn_mir::{Module, SymbolKind};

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
/// Callees are summed up before their callers. A call back into the current chain, or through a pointer, counts as one
/// of any callable function of the module, with no bound on the stack.
pub(super) fn sum_up(module: &Module, codes: &[Encoded]) -> Vec<Usage> {
    let own = |index: usize| {
        let resources = module.functions[index].resources;
        let code = &codes[index];
        let vgprs = resources.vgprs;
        let agprs = resources.agprs;
        let stack = resources.scratch_bytes;
        Usage {
            sgprs: code.sgprs,
            vgprs,
            agprs,
            stack,
            uses_vcc: code.uses_vcc,
            is_unbounded: resources.has_dynamic_stack,
            has_foreign: false,
        }
    };
    let mut totals: Vec<Usage> = (0..codes.len()).map(own).collect();
    let calls =
        |index: usize| module.functions[index].resources.has_calls || module.functions[index].resources.has_tail_call;
    if !(0..codes.len()).any(calls) {
        return totals;
    }
    let mut definitions = vec![None; module.symbols.len()];
    for (index, func) in module.functions.iter().enumerate() {
        definitions[func.symbol.index()] = Some(index);
    }
    let callees = |index: usize| {
        let symbols = codes[index].symbols.iter().filter(move |_| calls(index));
        symbols
            .filter(|&&symbol| module.symbols[symbol].kind == SymbolKind::Function)
            .map(|symbol| definitions[symbol.index()])
    };
    let callable = (0..codes.len()).filter(|&index| !module.functions[index].attributes.is_kernel).map(own);
    let foreign = (0..codes.len()).any(|index| callees(index).any(|callee| callee.is_none())).then_some(FOREIGN);
    let anything = callable.chain(foreign).fold(Usage { is_unbounded: true, ..Usage::default() }, Usage::either);

    let mut is_seen = vec![false; codes.len()];
    let mut is_done = vec![false; codes.len()];
    for root in 0..codes.len() {
        let mut chain = Vec::from_iter((!std::mem::replace(&mut is_seen[root], true)).then(|| (root, callees(root))));
        while let Some((index, unvisited)) = chain.last_mut() {
            if let Some(callee) = unvisited.flatten().find(|&callee| !std::mem::replace(&mut is_seen[callee], true)) {
                chain.push((callee, callees(callee)));
                continue;
            }
            let index = *index;
            let known = callees(index)
                .map(|callee| callee.filter(|&callee| is_done[callee]).map_or(anything, |callee| totals[callee]));
            let deepest = known
                .chain(module.functions[index].resources.has_indirect_calls.then_some(anything))
                .fold(Usage::default(), Usage::either);
            totals[index] =
                Usage { stack: totals[index].stack.saturating_add(deepest.stack), ..totals[index].either(deepest) };
            is_done[index] = true;
            chain.pop();
        }
    }
    totals
}

//! Finds the inputs that a function and all that it calls do without, as LLVM's `amdgpu-no-*` attributes say.

use cranelift_entity::SecondaryMap;
use gcn_isa::{HiddenArgument, Inputs, Opcode, Target};
use gcn_mir::{Function, Inst, Module, Space, Symbol, Value};

/// Adds to the unused inputs of each function. `target` is that of any of them.
pub fn infer_inputs(module: &mut Module, target: Target) {
    let mut used: SecondaryMap<Symbol, Inputs> = SecondaryMap::with_default(Inputs::all());
    let mut callers: SecondaryMap<Symbol, Vec<Symbol>> = SecondaryMap::new();
    let mut pending = Vec::new();
    for func in &module.functions {
        used[func.symbol] = used_directly(func) | func.inputs_for_apertures(target);
        pending.push(func.symbol);
        for callee in func.all_insts().filter_map(|inst| func.direct_callee(inst)) {
            if module.symbols[callee].is_final() {
                callers[callee].push(func.symbol);
            } else {
                used[func.symbol] = Inputs::all();
            }
        }
    }
    while let Some(callee) = pending.pop() {
        let needed = used[callee];
        for &caller in &callers[callee] {
            if !used[caller].contains(needed) {
                used[caller] |= needed;
                pending.push(caller);
            }
        }
    }
    for func in &mut module.functions {
        func.attributes.unused_inputs |= Inputs::with_attributes() - used[func.symbol];
    }
}

fn used_directly(func: &Function) -> Inputs {
    let mut used = Inputs::empty();
    // The furthest that each pointer into the hidden arguments may be from their start.
    let mut reaches: SecondaryMap<Value, Option<u64>> = SecondaryMap::new();
    let mut has_hidden = false;
    for inst in func.all_insts() {
        match func.opcode(inst) {
            Opcode::G_CALL if func.direct_callee(inst).is_none() => return Inputs::all(),
            Opcode::G_IMPLICITARG_PTR => {
                reaches[func.result(inst)] = Some(0);
                has_hidden = true;
            }
            Opcode::G_PTRADD if has_hidden && let Some(base) = reaches[func.arg(inst, 0)] => {
                reaches[func.result(inst)] = Some(base.saturating_add(most(func, func.arg(inst, 1))));
            }
            Opcode::G_ADDRSPACECAST if func.space_arg(inst, 1) == Some(Space::Private) => {
                used |= Inputs::FLAT_SCRATCH_INIT
            }
            // The hidden arguments follow the others.
            Opcode::G_KERNARG_SEGMENT_PTR => used |= Inputs::IMPLICITARG_PTR | hidden_below(u64::MAX),
            _ => {}
        }
        used |= Inputs::read_by(func.opcode(inst)).unwrap_or_default();
    }
    for inst in func.all_insts().filter(|_| has_hidden) {
        for (position, reach) in
            func.args(inst).enumerate().filter_map(|(position, arg)| Some((position, reaches[arg]?)))
        {
            used |= hidden_used_by(func, inst, position, reach);
        }
    }
    used
}

/// The most that an offset can be.
fn most(func: &Function, offset: Value) -> u64 {
    let of = |value: Value| func.constant_bits(value).unwrap_or(u64::MAX);
    func.def_if(offset, Opcode::G_SELECT)
        .map_or(of(offset), |select| of(func.arg(select, 1)).max(of(func.arg(select, 2))))
}

fn hidden_used_by(func: &Function, inst: Inst, position: usize, reach: u64) -> Inputs {
    match (func.opcode(inst), position) {
        (Opcode::G_PTRADD, 0) => Inputs::empty(),
        (Opcode::G_LOAD, _) => {
            let end = reach.saturating_add(func[inst].ty.bits().div_ceil(8).into());
            let address = func.arg(inst, 0);
            let is_exact = func
                .constant_term(address)
                .is_some_and(|term| func.def_if(term.base, Opcode::G_IMPLICITARG_PTR).is_some());
            hidden_below(end) - if is_exact { hidden_below(reach.saturating_sub(7)) } else { Inputs::empty() }
        }
        _ => hidden_below(u64::MAX),
    }
}

/// What the hidden arguments that start below an offset need.
fn hidden_below(end: u64) -> Inputs {
    HiddenArgument::ALL.iter().filter(|hidden| u64::from(hidden.offset) < end).map(|hidden| hidden.needs).collect()
}

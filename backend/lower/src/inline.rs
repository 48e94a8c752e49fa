//! Replaces the calls of `alwaysinline` functions with their bodies, as `llc` does.
//!
//! Requires generic SSA. Only a function that calls nothing is copied, so chains go from the leaves up, a few rounds
//! deep. Whatever is left stays a call, which means the same.

use gcn_isa::Opcode;
use gcn_mir::{Block, Function, Head, Inst, Linkage, Module, Phase, Symbol, SymbolKind, Value, ValueDef};
use rustc_hash::{FxHashMap, FxHashSet};

const ROUNDS: usize = 8;
/// How many times its own size a module may grow by.
const MOST_GROWTH: usize = 16;

/// Inlines the calls of a module, and drops the internal functions that this leaves unused.
pub fn inline_calls(module: &mut Module) {
    let is_marked = |func: &Function| func.attributes.always_inline && !func.attributes.is_kernel;
    if !module.functions.iter().any(is_marked) || module.functions.iter().any(|func| func.phase != Phase::Generic) {
        return;
    }
    let mut room = MOST_GROWTH * module.functions.iter().map(Function::inst_count).sum::<usize>();
    let mut copied = FxHashSet::default();
    for _ in 0..ROUNDS {
        let is_final = |func: &&Function| module.symbols[func.symbol].linkage != Linkage::Weak;
        let leaves = module.functions.iter().filter(is_final).filter(|func| is_marked(func) && can_be_copied(func));
        let leaves: FxHashMap<Symbol, Function> =
            leaves.filter(|func| copied.insert(func.symbol)).map(|func| (func.symbol, func.clone())).collect();
        if leaves.is_empty() {
            break;
        }
        module.functions.iter_mut().for_each(|caller| inline_into(caller, &leaves, &mut room));
    }
    mentioned_symbols(module).for_each(|symbol| _ = copied.remove(&symbol));
    copied.retain(|&symbol| module.symbols[symbol].linkage == Linkage::Internal);
    module.functions.retain(|func| !copied.contains(&func.symbol));
    copied.into_iter().for_each(|symbol| module.symbols[symbol].is_defined = false);
}

/// These belong to a frame of their own.
fn can_be_copied(func: &Function) -> bool {
    use Opcode as O;
    let needs_frame = |inst| {
        matches!(
            func.opcode(inst),
            O::G_CALL | O::G_ALLOCA | O::G_RETURNADDRESS | O::G_KERNARG_SEGMENT_PTR | O::INLINE_ASM
        )
    };
    !func.all_insts().any(needs_frame)
        && func.all_insts().any(|inst| func.opcode(inst) == O::G_RETURN)
        && func.attributes.parameters.iter().all(|parameter| parameter.passing != gcn_mir::Passing::InMemory)
}

fn mentioned_symbols(module: &Module) -> impl Iterator<Item = Symbol> {
    let in_code = module.functions.iter().flat_map(|func| {
        let values = func.all_insts().flat_map(|inst| func.args(inst));
        let values = values.flat_map(|value| [value].into_iter().chain(func.elements(value).iter().copied()));
        values.filter_map(|value| if let ValueDef::Address(symbol, _) = func.def(value) { Some(symbol) } else { None })
    });
    let in_data = module.symbols.values().flat_map(|data| match &data.kind {
        SymbolKind::Global(global) => &global.pointers[..],
        SymbolKind::Function => &[],
    });
    in_code.chain(in_data.map(|pointer| pointer.1)).chain(module.aliases.iter().map(|alias| alias.symbol))
}

fn inline_into(caller: &mut Function, leaves: &FxHashMap<Symbol, Function>, room: &mut usize) {
    for first in caller.blocks() {
        let insts = std::mem::take(&mut caller[first].insts);
        let (succs, mut block) = (std::mem::take(&mut caller[first].lanes.succs), first);
        for inst in insts {
            if caller.opcode(inst) == Opcode::G_CALL
                && let ValueDef::Address(symbol, 0) = caller.def(caller.arg(inst, 0))
                && let Some(callee) = leaves.get(&symbol).filter(|callee| fits(caller, inst, callee))
                && let Some(left) = room.checked_sub(callee.inst_count())
            {
                (*room, block) =
                    (left, Copier { values: vec![None; callee.value_count()], caller, callee }.copy(block, inst));
            } else {
                caller[block].insts.push(inst);
            }
        }
        caller.give_successors(first, block, succs);
    }
}

/// Whether the callee's types are the call's, and its operations mean the same in the caller.
fn fits(caller: &Function, call: Inst, callee: &Function) -> bool {
    let modes = |func: &Function| {
        let it = &func.attributes;
        (it.no_ieee_mode, it.no_dx10_clamp, it.upper_address_bits)
    };
    let with = |opcode| callee.all_insts().filter(move |&inst| callee.opcode(inst) == opcode);
    let parameters = with(Opcode::G_ARGUMENT).map(|inst| callee.ty(callee.result(inst)));
    let results = caller.results(call).map(|result| caller.ty(result));
    modes(caller) == modes(callee)
        && callee.attributes.denormals_f32.suits(caller.attributes.denormals_f32)
        && callee.attributes.denormals_f16_f64.suits(caller.attributes.denormals_f16_f64)
        && parameters.eq(caller.args(call).skip(1).map(|arg| caller.ty(arg)))
        && with(Opcode::G_RETURN).all(|exit| callee.args(exit).map(|value| callee.ty(value)).eq(results.clone()))
}

struct Copier<'a> {
    caller: &'a mut Function,
    callee: &'a Function,
    /// What each of the callee's values is in the caller.
    values: Vec<Option<Value>>,
}

impl Copier<'_> {
    /// Ends `before` with a jump into a copy of the callee. Gives the block where that returns to.
    fn copy(mut self, before: Block, call: Inst) -> Block {
        let (callee, jump) = (self.callee, Head::new(Opcode::JUMP, self.caller[call].source));
        let blocks: Vec<Block> = callee.blocks().map(|_| self.caller.new_block()).collect();
        let (after, mut returned) = (self.caller.new_block(), Vec::new());
        let mut arguments = self.caller.args(call).skip(1).collect::<Vec<_>>().into_iter();
        for (old, &new) in callee.blocks().zip(&blocks) {
            self.caller[new].lanes.preds = callee[old].lanes.preds.iter().map(|pred| blocks[pred.index()]).collect();
            self.caller[new].lanes.succs = callee[old].lanes.succs.iter().map(|succ| blocks[succ.index()]).collect();
            for &inst in &callee[old].insts {
                let results: Vec<Value> = callee.results(inst).map(|value| self.value(value)).collect();
                let mut args: Vec<Value> = callee.args(inst).map(|value| self.value(value)).collect();
                let mut head = callee[inst];
                if head.opcode == Opcode::G_ARGUMENT {
                    (head, args) = (Head::new(Opcode::COPY, head.source), arguments.next().into_iter().collect());
                } else if head.opcode == Opcode::G_RETURN {
                    returned.push(std::mem::take(&mut args));
                    self.caller.add_edge(new, after);
                    head = jump;
                }
                let copy = self.caller.new_inst(head, results, args);
                self.caller[new].insts.push(copy);
            }
        }
        let entry = self.caller.new_bare_inst(jump);
        self.caller[before].insts.push(entry);
        self.caller.add_edge(before, blocks[0]);
        for (index, result) in self.caller.results(call).enumerate().collect::<Vec<_>>() {
            let sources = returned.iter().map(|values| values[index]);
            let phi = self.caller.new_inst(Head::new(Opcode::PHI, jump.source), [result], sources);
            self.caller[after].insts.push(phi);
        }
        after
    }

    fn value(&mut self, old: Value) -> Value {
        if let Some(known) = self.values[old.index()] {
            return known;
        }
        let (callee, ty) = (self.callee, self.callee.ty(old));
        let new = match callee.def(old) {
            ValueDef::Inst(_) | ValueDef::Pending => self.caller.new_value(ty),
            ValueDef::Constant(bits) => self.caller.constant(ty, bits),
            ValueDef::Address(symbol, offset) => self.caller.address(ty, symbol, offset),
            ValueDef::Undef => self.caller.undef(ty),
            ValueDef::Elements(_) => {
                let elements: Vec<Value> = callee.elements(old).iter().map(|&element| self.value(element)).collect();
                self.caller.constant_of(ty, &elements)
            }
        };
        *self.values[old.index()].insert(new)
    }
}

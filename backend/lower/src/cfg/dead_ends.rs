//! Makes a [dead end](gcn_mir::Structure) of each failed check: a call that never returns, or a trap.
//!
//! Lanes need not wait for such a block, so a function with any number of bounds checks keeps no mask for them, and its
//! loops stay uniform. A dead end has one predecessor, so checks that share a small block each get a copy of it.

use gcn_isa::Opcode;
use gcn_mir::{Block, Function, Head, Operand, Value};

use gcn_simplify::cfg::edges;

/// The most instructions of a block that is copied.
const MOST_COPIED: u32 = 32;

/// `order` is the reverse postorder. Returns whether the graph changed, which may leave blocks unreachable.
pub fn isolate(func: &mut Function, order: &[Block]) -> bool {
    let most_copied = func.stress.limit("copied dead ends", 0, MOST_COPIED) as usize;
    let mut has_changed = false;
    for &block in order.iter().rev() {
        if !fails(func, block) {
            continue;
        }
        let preds = func[block].lanes.preds.clone();
        if preds.len() > 1 && func[block].insts.len() > most_copied {
            continue;
        }
        let mut is_kept = vec![true; preds.len()];
        for (edge, &pred) in preds.iter().enumerate() {
            match (func.opcode(func.terminator(pred)), &func[pred].lanes.succs[..]) {
                // The predecessor now fails itself, and has its turn later.
                (Opcode::JUMP, _) if func[block].insts.len() <= most_copied => {
                    func[pred].insts.pop();
                    func[pred].lanes.succs.clear();
                    append_copy(func, block, edge, pred);
                }
                (Opcode::G_BRANCH, &[then, otherwise])
                    if !fails(func, if then == block { otherwise } else { then }) =>
                {
                    let copy = func.new_block();
                    func[pred].lanes.succs[usize::from(then != block)] = copy;
                    func[copy].lanes.preds.push(pred);
                    append_copy(func, block, edge, copy);
                    let end = func.terminator(copy);
                    func[end].opcode = Opcode::G_DEAD_END;
                }
                _ => continue,
            }
            is_kept[edge] = false;
            has_changed = true;
        }
        edges::retain_edges(func, block, &is_kept);
    }
    has_changed
}

pub fn is_dead_end(func: &Function, block: Block) -> bool {
    func.opcode(func.terminator(block)) == Opcode::G_DEAD_END
}

fn fails(func: &Function, block: Block) -> bool {
    let [.., last, end] = func[block].insts[..] else { return false };
    matches!(func.opcode(end), Opcode::G_UNREACHABLE | Opcode::G_DEAD_END)
        && matches!(func.opcode(last), Opcode::G_CALL | Opcode::G_TRAP)
}

/// Appends to `to` what `block` does when it is entered by its predecessor number `edge`.
fn append_copy(func: &mut Function, block: Block, edge: usize, to: Block) {
    let mut renamed = rustc_hash::FxHashMap::<Value, Value>::default();
    for inst in func[block].insts.clone() {
        let head: Head = func[inst];
        if head.opcode == Opcode::PHI {
            renamed.insert(func.result(inst), func.arg(inst, edge));
            continue;
        }
        for result in func.results(inst).collect::<Vec<_>>() {
            let new = match func.bank(result) {
                Some(bank) => func.new_value_in(bank, func.ty(result)),
                None => func.new_value(func.ty(result)),
            };
            renamed.insert(result, new);
        }
        let mut operands = func.operands(inst).to_vec();
        for operand in &mut operands {
            if let Operand::Value { value, .. } = operand {
                *value = renamed.get(value).copied().unwrap_or(*value);
            }
        }
        let (results, sources) = operands.split_at(func.defs(inst).len());
        let copy = func.new_inst(head, results.iter().copied(), sources.iter().copied());
        func[to].insts.push(copy);
    }
}

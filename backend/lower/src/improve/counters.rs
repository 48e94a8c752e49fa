//! Has a loop's last test look at its counter after the step, where it looked before it.
//!
//! The old count is then dead once the new one is there, and the two share a register.

use gcn_isa::{Opcode, Type};
use gcn_mir::{Block, Function};
use gcn_simplify::Counter;

/// Rewrites the test of each loop that allows it.
pub fn test_next_counts(func: &mut Function) {
    for header in func.blocks() {
        if let [_, latch] = func[header].lanes.preds[..]
            && latch > header
        {
            test_next_count(func, header, latch);
        }
    }
}

fn test_next_count(func: &mut Function, header: Block, latch: Block) -> Option<()> {
    let only_pred = |block: Block| Some(func[block].lanes.preds[0]).filter(|_| func[block].lanes.preds.len() == 1);
    // The edge to the latch may have a block of its own.
    let way_back = only_pred(latch).filter(|&pred| func[pred].lanes.succs.len() == 1).unwrap_or(latch);
    let block = only_pred(way_back)?;
    let branch = Some(func.terminator(block)).filter(|&branch| func.opcode(branch) == Opcode::G_BRANCH)?;
    let test =
        func.def_inst(func.arg(branch, 0)).filter(|&test| func[test].ty == Type::I32 && func.uses(test).len() == 2)?;
    let bound = func.constant_bits(func.arg(test, 1))? as u32;
    let phi = func.def_inst(func.arg(test, 0)).filter(|phi| func.phis(header).contains(phi))?;
    let Counter { start, sum, step, .. } = Counter::of(func, phi)?;
    let next = func.result(sum);
    let step = step as u32;

    // The loop goes on only below the bound, so the counter stays below the bound plus a step, or at its start.
    let is_small = |number: u32| number < 1 << 29;
    let cannot_wrap =
        func.constant_bits(start).is_some_and(|start| [start as u32, bound, step].into_iter().all(is_small));
    let goes_on_if_true = func[block].lanes.succs[0] == way_back;
    let is_safe = match func.opcode(test) {
        Opcode::G_EQ | Opcode::G_NE => true,
        Opcode::G_ULT | Opcode::G_SLT => goes_on_if_true && cannot_wrap,
        Opcode::G_UGT | Opcode::G_SGT => !goes_on_if_true && cannot_wrap,
        _ => false,
    };
    if is_safe && func[block].insts.contains(&sum) {
        let outcome = func.new_value(Type::I1);
        let bound = func.constant(Type::I32, bound.wrapping_add(step).into());
        let new = func.new_inst(func[test], [outcome], [next, bound]);
        func.insert_at_end(block, new);
        func.replace_arg(branch, 0, outcome);
    }
    Some(())
}

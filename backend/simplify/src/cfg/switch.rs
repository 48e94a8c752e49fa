//! Turns each switch into a balanced tree of branches. Requires that no edge is critical.

use gcn_isa::{Opcode, Type};
use gcn_mir::{Block, Function, Head, Value};

use super::edges;

/// Up to this many cases are tested one after another.
const LINEAR_CASES: u32 = 3;

/// Replaces every switch.
pub fn lower_all(func: &mut Function) {
    for block in func.blocks() {
        if func.opcode(func.terminator(block)) == Opcode::G_SWITCH {
            lower(func, block);
        }
    }
}

/// Replaces the switch that ends `block`.
pub fn lower(func: &mut Function, block: Block) {
    let switch = func[block].insts.pop().expect("a block ends with a terminator");
    let source = func[switch].source;
    let selector = func.arg(switch, 0);
    let succs = std::mem::take(&mut func[block].lanes.succs);
    let mut cases: Vec<(Value, Block)> = func.args(switch).zip(succs.iter().copied()).skip(1).collect();
    cases.sort_by_key(|&(constant, _)| func.constant_bits(constant));
    // A constant of over 64 bits has no place in that order.
    let is_sorted = cases.iter().all(|&(constant, _)| func.constant_bits(constant).is_some());
    for &(_, target) in cases.iter() {
        func[target].lanes.preds.clear();
    }

    // The default may have phis, or other predecessors if it is the only successor. So misses meet before it.
    func[block].lanes.succs.push(succs[0]);
    func[block].insts.push(switch);
    let pred_index = func[succs[0]].lanes.preds.iter().position(|&pred| pred == block).expect("edges have two ends");
    let default = edges::split(func, block, 0, pred_index);
    func[default].lanes.preds.clear();
    func[block].lanes.succs.clear();
    func[block].insts.pop();

    let linear_cases = func.stress.limit("linear cases", 1, LINEAR_CASES) as usize;
    // With each part of the cases, whether the selector is known to be one of them.
    let mut pending = vec![(block, &cases[..], false)];
    while let Some((block, cases, is_among)) = pending.pop() {
        let bits = |case: &(Value, Block)| func.constant_bits(case.0);
        let ends = cases.first().and_then(bits).zip(cases.last().and_then(bits));
        let is_dense = is_sorted && ends.is_some_and(|(first, last)| last - first == cases.len() as u64 - 1);
        let starts_at_zero = ends.is_some_and(|(first, _)| first == 0);
        let mut branch = |opcode, constant, then| test(func, block, opcode, [selector, constant], then, source);
        match cases {
            [] => jump(func, block, default, source),
            [(_, target)] if is_among => jump(func, block, *target, source),
            // Two tests of the ends spare each case its own.
            [(first, _), .., (last, _)] if is_dense && !is_among && cases.len() > linear_cases => {
                let [mut inside, above] = branch(Opcode::G_ULE, *last, None);
                pending.push((above, &[], false));
                if !starts_at_zero {
                    let [below, rest] = test(func, inside, Opcode::G_ULT, [selector, *first], None, source);
                    pending.push((below, &[], false));
                    inside = rest;
                }
                pending.push((inside, cases, true));
            }
            _ if is_among || is_sorted && cases.len() > linear_cases => {
                let (low, high) = cases.split_at(cases.len() / 2);
                let [below, above] = branch(Opcode::G_ULT, high[0].0, None);
                pending.extend([(below, low, is_among), (above, high, is_among)]);
            }
            [(constant, target), rest @ ..] => {
                pending.push((branch(Opcode::G_EQ, *constant, Some(*target))[1], rest, false))
            }
        }
    }
}

fn jump(func: &mut Function, from: Block, to: Block, source: u32) {
    let jump = func.new_bare_inst(Head::new(Opcode::JUMP, source));
    func[from].insts.push(jump);
    func.add_edge(from, to);
}

/// Ends a block with a branch on a comparison. Gives its successors, which are new unless the first is given.
fn test(
    func: &mut Function,
    block: Block,
    opcode: Opcode,
    args: [Value; 2],
    then: Option<Block>,
    source: u32,
) -> [Block; 2] {
    let (compare, holds) = func.new_operation(func.head_for(opcode, &args, source), Type::I1, &args);
    let branch = func.new_inst::<Value, _>(Head::new(Opcode::G_BRANCH, source).typed(Type::I1), [], [holds]);
    func[block].insts.extend([compare, branch]);
    let targets = [then.unwrap_or_else(|| func.new_block()), func.new_block()];
    for &target in targets.iter() {
        func.add_edge(block, target);
    }
    targets
}

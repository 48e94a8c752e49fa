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
    let (source, selector) = (func[switch].source, func.arg(switch, 0));
    let succs = std::mem::take(&mut func[block].lanes.succs);
    let mut cases: Vec<(Value, Block)> = func.args(switch).zip(succs.iter().copied()).skip(1).collect();
    cases.sort_by_key(|&(constant, _)| func.constant_bits(constant));
    // A constant of over 64 bits has no place in that order.
    let is_sorted = cases.iter().all(|&(constant, _)| func.constant_bits(constant).is_some());
    cases.iter().for_each(|&(_, target)| func[target].lanes.preds.clear());

    // The default may have phis, or other predecessors if it is the only successor. So misses meet before it.
    func[block].lanes.succs.push(succs[0]);
    func[block].insts.push(switch);
    let pred_index = func[succs[0]].lanes.preds.iter().position(|&pred| pred == block).expect("edges have two ends");
    let default = edges::split(func, block, 0, pred_index);
    func[default].lanes.preds.clear();
    func[block].lanes.succs.clear();
    func[block].insts.pop();

    let linear_cases = func.stress.limit("linear cases", 1, LINEAR_CASES) as usize;
    let mut pending = vec![(block, &cases[..])];
    while let Some((block, cases)) = pending.pop() {
        let mut branch = |opcode, constant, then: Option<Block>| {
            let args = [selector, constant];
            let (compare, holds) = func.new_operation(func.head_for(opcode, &args, source), Type::I1, &args);
            let branch = func.new_inst::<Value, _>(Head::new(Opcode::G_BRANCH, source).typed(Type::I1), [], [holds]);
            func[block].insts.extend([compare, branch]);
            let targets = [then.unwrap_or_else(|| func.new_block()), func.new_block()];
            targets.iter().for_each(|&target| func.add_edge(block, target));
            targets
        };
        match cases {
            [] => {
                let jump = func.new_bare_inst(Head::new(Opcode::JUMP, source));
                func[block].insts.push(jump);
                func.add_edge(block, default);
            }
            _ if is_sorted && cases.len() > linear_cases => {
                let (low, high) = cases.split_at(cases.len() / 2);
                pending.extend(branch(Opcode::G_ULT, high[0].0, None).into_iter().zip([low, high]));
            }
            [(constant, target), rest @ ..] => pending.push((branch(Opcode::G_EQ, *constant, Some(*target))[1], rest)),
        }
    }
}

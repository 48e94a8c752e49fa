//! Gives a function one exit, which every block but a dead end can reach.
//!
//! Lanes that are done wait there for the others. `unreachable` becomes a return of undefined values, and an endless
//! loop gets an exit that is never taken.

use gcn_isa::{Opcode, Type};
use gcn_mir::{Block, Function, Head, Table, Value};

use super::dead_ends::is_dead_end;
use gcn_simplify::cfg::edges;

/// `order` is the reverse postorder.
pub fn merge(func: &mut Function, order: &[Block]) {
    let is_exit = |&block: &Block| func[block].lanes.succs.is_empty() && !is_dead_end(func, block);
    let mut exits: Vec<Block> = func.blocks().filter(is_exit).collect();
    open_endless_loops(func, order, &mut exits);
    if exits.len() == 1 {
        return;
    }

    let is_return = |func: &Function, block: Block| func.opcode(func.terminator(block)) == Opcode::G_RETURN;
    let model = func.terminator(exits.iter().copied().find(|&exit| is_return(func, exit)).unwrap_or(exits[0]));
    let head = func[model];
    let merged = func.new_block();
    let mut results = Vec::new();
    for (index, ty) in func.args(model).map(|value| func.ty(value)).enumerate().collect::<Vec<_>>() {
        let undef = func.undef(ty);
        let returned =
            |&exit: &Block| if is_return(func, exit) { func.arg(func.terminator(exit), index) } else { undef };
        let sources: Vec<Value> = exits.iter().map(returned).collect();
        results.push(func.new_value(ty));
        let phi = func.new_inst(Head::new(Opcode::PHI, head.source), [results[index]], sources);
        func[merged].insts.push(phi);
    }
    let terminator = func.new_inst::<Value, _>(head, [], results);
    func[merged].insts.push(terminator);

    for exit in exits {
        let terminator = func.terminator(exit);
        func[terminator] = Head::new(Opcode::JUMP, func[terminator].source);
        func.set_uses(terminator, []);
        func.add_edge(exit, merged);
    }
}

fn open_endless_loops(func: &mut Function, order: &[Block], exits: &mut Vec<Block>) {
    let mut can_exit = func.block_table(false);
    mark_ancestors(func, exits.clone(), &mut can_exit);
    for &block in order.iter().rev() {
        if can_exit[block] || is_dead_end(func, block) {
            continue;
        }
        mark_ancestors(func, vec![block], &mut can_exit);
        let succ_index = usize::from(is_dead_end(func, func[block].lanes.succs[0]));
        let target = func[block].lanes.succs[succ_index];
        let pred_index = func[target].lanes.preds.iter().position(|&pred| pred == block).expect("edges have two ends");
        let fork = edges::split(func, block, succ_index, pred_index);
        let branch = func.terminator(fork);
        let always = func.constant(Type::I1, 1);
        let source = func[branch].source;
        func[branch] = Head::new(Opcode::G_BRANCH, source).typed(Type::I1);
        func.set_uses(branch, [always.into()]);

        let exit = func.new_block();
        let end = func.new_bare_inst(Head::new(Opcode::G_UNREACHABLE, source));
        func[exit].insts.push(end);
        func.add_edge(fork, exit);
        exits.push(exit);
        // The fork and the exit.
        can_exit.push(true);
        can_exit.push(true);
    }
}

fn mark_ancestors(func: &Function, mut pending: Vec<Block>, marks: &mut Table<Block, bool>) {
    while let Some(block) = pending.pop() {
        if !std::mem::replace(&mut marks[block], true) {
            pending.extend(&func[block].lanes.preds);
        }
    }
}

//! Edits to edges that keep phis in step with them.

use gcn_isa::Opcode;
use gcn_mir::{Block, Dominators, Function, Graph, Head, Operand, Result};

/// Drops the blocks that the entry does not reach. Fails if a value is used where its definition may not have run.
pub fn keep_reachable(func: &mut Function) -> Result<Dominators> {
    let mut dominators = Dominators::new(func, Graph::Lanes);
    if dominators.order().len() < func.block_count() {
        remove_unreachable(func, dominators.order());
        dominators = Dominators::new(func, Graph::Lanes);
    }
    gcn_mir::check_dominance(func, &dominators)?;
    Ok(dominators)
}

/// Drops all blocks but those that the entry reaches, which get this order.
pub fn remove_unreachable(func: &mut Function, order: &[Block]) {
    let mut is_reached = func.block_table(false);
    for &block in order.iter() {
        is_reached[block] = true;
    }
    for &block in order {
        if !func[block].lanes.preds.iter().all(|pred| is_reached[*pred]) {
            let is_kept: Vec<bool> = func[block].lanes.preds.iter().map(|pred| is_reached[*pred]).collect();
            retain_edges(func, block, &is_kept);
        }
    }
    func.reorder_blocks(order);
}

/// Keeps some of a block's predecessors, and the phi sources that belong to them.
pub fn retain_edges(func: &mut Function, block: Block, is_kept: &[bool]) {
    fn kept<T: Copy, C: FromIterator<T>>(items: &[T], is_kept: &[bool]) -> C {
        items.iter().zip(is_kept).filter(|(_, is_kept)| **is_kept).map(|(&item, _)| item).collect()
    }
    for phi in func.phis(block).to_vec() {
        let sources: Vec<Operand> = kept(func.uses(phi), is_kept);
        func.set_uses(phi, sources);
    }
    func[block].lanes.preds = kept(&func[block].lanes.preds, is_kept);
}

fn sources_from(func: &Function, block: Block, sources: &[Operand], is_wanted: impl Fn(Block) -> bool) -> Vec<Operand> {
    let pairs = func[block].lanes.preds.iter().zip(sources);
    pairs.filter(|(pred, _)| is_wanted(**pred)).map(|(_, &source)| source).collect()
}

/// Puts a new block on the edge that is successor `succ_index` of `from` and predecessor `pred_index` of its target.
pub fn split(func: &mut Function, from: Block, succ_index: usize, pred_index: usize) -> Block {
    let middle = func.new_jump_block(func[func.terminator(from)].source);
    let to = std::mem::replace(&mut func[from].lanes.succs[succ_index], middle);
    func[to].lanes.preds[pred_index] = middle;
    func[middle].lanes.preds.push(from);
    func[middle].lanes.succs.push(to);
    middle
}

/// Splits every edge from a block with several successors to one with several predecessors.
pub fn split_critical(func: &mut Function) {
    // Both ends of each edge, in lists that sort into the same order.
    let mut tails = Vec::new();
    let mut heads = Vec::new();
    let is_critical = |from: Block, to: Block| func[from].lanes.succs.len() > 1 && func[to].lanes.preds.len() > 1;
    for block in func.blocks() {
        let edges = &func[block].lanes;
        tails.extend((0..).zip(&edges.succs).filter(|(_, to)| is_critical(block, **to)).map(|(i, &to)| (block, to, i)));
        heads.extend(
            (0..).zip(&edges.preds).filter(|(_, from)| is_critical(**from, block)).map(|(i, &f)| (f, block, i)),
        );
    }
    tails.sort_unstable();
    heads.sort_unstable();
    for ((from, _, succ_index), (_, _, pred_index)) in tails.into_iter().zip(heads) {
        split(func, from, succ_index, pred_index);
    }
}

/// Leads some predecessors of `block`, each of which has no other successor, through one new block.
pub fn funnel(func: &mut Function, block: Block, is_chosen: impl Fn(Block) -> bool) -> Block {
    let source = func[func[block].insts[0]].source;
    let funnel = func.new_jump_block(source);
    for phi in func.phis(block).to_vec() {
        let chosen = sources_from(func, block, func.uses(phi), &is_chosen);
        let mut rest = sources_from(func, block, func.uses(phi), |pred| !is_chosen(pred));
        if chosen.iter().all(|&source| source == chosen[0]) {
            rest.push(chosen[0]);
        } else {
            let merged = func.new_value(func.ty(func.result(phi)));
            let inst = func.new_inst(Head::new(Opcode::PHI, func[phi].source), [merged], chosen);
            func.insert_at_end(funnel, inst);
            rest.push(merged.into());
        }
        func.set_uses(phi, rest);
    }
    for pred in std::mem::take(&mut func[block].lanes.preds) {
        if is_chosen(pred) {
            func[pred].lanes.succs.clear();
            func.add_edge(pred, funnel);
        } else {
            func[block].lanes.preds.push(pred);
        }
    }
    func.add_edge(funnel, block);
    funnel
}

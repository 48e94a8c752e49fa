//! Puts the blocks of any function into [loop order](crate::Loops).

use gcn_mir::{Block, Dominators, Function, Graph, Operand, Result, Rows};

use super::{NaturalLoops, edges, irreducible};

/// Drops what the entry does not reach, and orders the rest. Fails if a value is used where it may not be defined.
pub fn order_loops(func: &mut Function) -> Result<()> {
    let mut dominators = edges::keep_reachable(func)?;
    if func.block_count() == 1 {
        return Ok(());
    }
    if !irreducible::is_reducible(func, &dominators) {
        edges::split_critical(func);
        irreducible::add_headers(func, &Dominators::new(func, Graph::Lanes));
        dominators = Dominators::new(func, Graph::Lanes);
    }

    // Each loop lists its own blocks and the headers just within it, in reverse postorder.
    let loops = NaturalLoops::new(func, &dominators);
    let holder = |block: Block| if loops.of(block) == block { loops.outer(block) } else { loops.of(block) };
    let members = dominators.order()[1..].iter().map(|&block| (holder(block).as_u32(), block));
    let members = Rows::new(func.block_count(), members);
    let mut order = Vec::with_capacity(func.block_count());
    let mut pending = vec![Block::ENTRY];
    while let Some(block) = pending.pop() {
        order.push(block);
        pending.extend(members.row(block.index()).iter().rev());
    }
    func.reorder_blocks(&order);
    sort_predecessors(func);
    Ok(())
}

/// Lists the predecessors of each block in their order.
pub fn sort_predecessors(func: &mut Function) {
    for block in func.blocks() {
        if func[block].lanes.preds.is_sorted() {
            continue;
        }
        let mut order: Vec<(Block, usize)> = func[block].lanes.preds.iter().copied().zip(0..).collect();
        order.sort_unstable();
        func[block].lanes.preds = order.iter().map(|&(pred, _)| pred).collect();
        for phi in func.phis(block).to_vec() {
            let sources: Vec<Operand> = order.iter().map(|&(_, index)| func.uses(phi)[index]).collect();
            func.uses_mut(phi).copy_from_slice(&sources);
        }
    }
}

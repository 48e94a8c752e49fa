//! Orders blocks so that loops and dominator subtrees are runs, and gives each loop exit its block.

use gcn_isa::Opcode;
use gcn_mir::{Block, Dominators, Function, Inst, Table};

use gcn_simplify::cfg::NaturalLoops;

use super::dead_ends::is_dead_end;
use gcn_simplify::cfg::edges;

/// A preorder walk of the dominator tree, in which the blocks after a loop hang from its preheader.
pub fn nested(func: &mut Function, dominators: &Dominators) -> Vec<Block> {
    let loops = NaturalLoops::new(func, dominators);
    // Each block's children form a list, from the last in reverse postorder to the first.
    let mut last_child = func.block_table(None);
    let mut previous_sibling = func.block_table(None);
    // The block that comes right after each one: its loop exit or its dead end.
    let mut exit_of = func.block_table(None);
    for &block in &dominators.order()[1..] {
        let mut parent = dominators.parent(block).expect("only the entry has no dominator");
        if is_dead_end(func, block) {
            exit_of[parent] = Some(block);
            continue;
        }
        let is_header = loops.of(block) == block;
        if !is_header && loops.of(parent) != loops.of(block) {
            if func[block].lanes.preds[..] == [parent] {
                let succ_index = usize::from(func[parent].lanes.succs[0] != block);
                exit_of[parent] = Some(edges::split(func, parent, succ_index, 0));
            }
            while loops.of(parent) != loops.of(block) {
                parent = func[loops.of(parent)].lanes.preds[0];
            }
        }
        previous_sibling[block] = last_child[parent].replace(block);
    }
    let synchronizes = find_barriers(func, dominators);
    let mut is_late = func.block_table(false);

    let mut order = Vec::with_capacity(func.block_count());
    let mut stack = vec![Block::ENTRY];
    while let Some(block) = stack.pop() {
        order.push(block);
        order.extend(exit_of[block]);
        let first = stack.len();
        stack.extend(std::iter::successors(last_child[block], |child| previous_sibling[*child]));
        // Lanes that skip a barrier run first, so that those at the barrier see what they stored. That is undefined on
        // paper, but it is what programs get from LLVM and rely on. What follows a late child is late too.
        if synchronizes[block] {
            let mut follows_late = false;
            for &child in stack[first..].iter().rev().filter(|&&child| loops.of(child) != child) {
                let is_join = func[child].lanes.preds.len() > 1;
                is_late[child] = synchronizes[child] || is_join && follows_late;
                follows_late |= is_late[child];
            }
            stack[first..].sort_by_key(|child| !is_late[*child]);
        }
        // An empty arm goes first. The condition need then not outlive the other arm, and a phi's default value need
        // not wait for the other arm's load.
        let is_empty = |child: Block| {
            func[child].insts.len() == 1
                && func[child].lanes.succs.len() == 1
                && func[child].lanes.preds[..] == [block]
                && last_child[child].is_none()
        };
        if let Some(position) = stack[first..].iter().rposition(|&child| is_empty(child)) {
            stack[first + position..].rotate_left(1);
        }
    }
    order
}

/// For each block, whether it or one that it dominates waits for the other waves of the workgroup.
fn find_barriers(func: &Function, dominators: &Dominators) -> Table<Block, bool> {
    let is_barrier = |&inst: &Inst| matches!(func.opcode(inst), Opcode::G_S_BARRIER | Opcode::G_S_BARRIER_WAIT);
    let mut synchronizes = func.block_table(false);
    for &block in dominators.order().iter().rev() {
        synchronizes[block] |= func[block].insts.iter().any(is_barrier);
        if let Some(parent) = dominators.parent(block) {
            synchronizes[parent] |= synchronizes[block];
        }
    }
    synchronizes
}

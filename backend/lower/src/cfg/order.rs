//! Orders blocks so that loops and dominator subtrees are runs, and gives each loop exit its block.

use gcn_mir::{Block, Dominators, Function};

use super::edges;
use super::loops::Loops;

/// A preorder walk of the dominator tree, in which the blocks after a loop hang from its preheader.
pub fn nested(func: &mut Function, dominators: &Dominators) -> Vec<Block> {
    let loops = Loops::new(func, dominators);
    // Each block's children form a list, from the last in reverse postorder to the first.
    let mut last_child = vec![None; func.block_count()];
    let mut previous_sibling = vec![None; func.block_count()];
    let mut exit_of = vec![None; func.block_count()];
    for &block in &dominators.order()[1..] {
        let mut parent = dominators.parent(block).expect("only the entry has no dominator");
        let is_header = loops.of(block) == block;
        if !is_header && loops.of(parent) != loops.of(block) {
            if func[block].lanes.preds[..] == [parent] {
                let succ_index = usize::from(func[parent].lanes.succs[0] != block);
                exit_of[parent.index()] = Some(edges::split(func, parent, succ_index, 0));
            }
            while loops.of(parent) != loops.of(block) {
                parent = Loops::preheader(func, loops.of(parent));
            }
        }
        previous_sibling[block.index()] = last_child[parent.index()].replace(block);
    }

    let mut order = Vec::with_capacity(func.block_count());
    let mut stack = vec![Block::ENTRY];
    while let Some(block) = stack.pop() {
        order.push(block);
        order.extend(exit_of[block.index()]);
        let first = stack.len();
        stack.extend(std::iter::successors(last_child[block.index()], |child| previous_sibling[child.index()]));
        // A phi's default value goes first. Written later, it would have to wait for the other side's load.
        let only_feeds_phis = |child: Block| {
            matches!(func[child].lanes.succs[..], [join] if !func.phis(join).is_empty())
                && func[child].insts.len() == 1
                && func[child].lanes.preds[..] == [block]
                && last_child[child.index()].is_none()
        };
        if let Some(position) = stack[first..].iter().rposition(|&child| only_feeds_phis(child)) {
            stack[first + position..].rotate_left(1);
        }
    }
    order
}

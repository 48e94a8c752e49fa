//! The dominator tree of any graph, by the iterative method of Cooper, Harvey and Kennedy.

use crate::{Block, Function, Graph, Table};

const UNREACHED: u32 = u32::MAX;

/// Which blocks lie on every path from the entry to which.
pub struct Dominators {
    order: Vec<Block>,
    /// Each block's place in `order`. The vectors below are indexed by that place.
    places: Table<Block, u32>,
    parents: Vec<u32>,
    /// Each subtree's range of numbers in a preorder walk.
    spans: Vec<(u32, u32)>,
}

impl Dominators {
    /// Computes the tree.
    pub fn new(func: &Function, graph: Graph) -> Self {
        let order = func.reverse_postorder(graph);
        let mut places = func.block_table(UNREACHED);
        for (place, block) in order.iter().enumerate() {
            places[*block] = place as u32;
        }

        let mut parents = vec![UNREACHED; order.len()];
        parents[0] = 0;
        let mut preds = Vec::new();
        // Only an edge that leads backwards calls for another round.
        let mut changed = true;
        let mut has_cycle = false;
        while std::mem::take(&mut changed) {
            for (place, &block) in order.iter().enumerate().skip(1) {
                if let [only] = func.edges(graph, block).preds[..] {
                    parents[place] = places[only];
                    continue;
                }
                preds.clear();
                preds.extend(func.edges(graph, block).preds.iter().map(|pred| places[*pred]));
                has_cycle |= preds.iter().any(|&pred| pred >= place as u32);
                preds.retain(|&pred| pred != UNREACHED && parents[pred as usize] != UNREACHED);
                // Taking the latest first climbs a long chain of predecessors once, not once for each.
                preds.sort_unstable();
                let parent = preds.iter().copied().rev().reduce(|a, b| common_ancestor(&parents, a, b));
                let parent = parent.expect("a predecessor comes earlier in reverse postorder");
                changed |= std::mem::replace(&mut parents[place], parent) != parent;
            }
            changed &= has_cycle;
        }
        let spans = preorder_spans(&parents);
        Self { order, places, parents, spans }
    }

    /// The reachable blocks in reverse postorder.
    pub fn order(&self) -> &[Block] {
        &self.order
    }

    /// A block's place in [`Self::order`], if the entry reaches it.
    #[inline]
    pub fn place(&self, block: Block) -> Option<usize> {
        let place = self.places[block];
        (place != UNREACHED).then_some(place as usize)
    }

    /// The immediate dominator. The entry and unreachable blocks have none.
    pub fn parent(&self, block: Block) -> Option<Block> {
        self.place(block).filter(|&place| place > 0).map(|place| self.order[self.parents[place] as usize])
    }

    /// Whether every path to `block` passes `dominator`. A block dominates itself, and anything an unreachable one.
    #[inline]
    pub fn dominates(&self, dominator: Block, block: Block) -> bool {
        let Some(inner) = self.place(block) else { return true };
        self.place(dominator).is_some_and(|outer| {
            let (start, end) = self.spans[outer];
            (start..end).contains(&self.spans[inner].0)
        })
    }
}

fn common_ancestor(parents: &[u32], mut a: u32, mut b: u32) -> u32 {
    while a != b {
        let later = if a > b { &mut a } else { &mut b };
        *later = parents[*later as usize];
    }
    a
}

/// Numbers a tree in which parents come before their children.
fn preorder_spans(parents: &[u32]) -> Vec<(u32, u32)> {
    // Until a node is placed, its span starts at zero.
    let mut spans = vec![(0, 1); parents.len()];
    for node in (1..parents.len()).rev() {
        spans[parents[node] as usize].1 += spans[node].1;
    }
    let mut next_child = vec![1; parents.len()];
    for node in 1..parents.len() {
        let start = next_child[parents[node] as usize];
        let size = spans[node].1;
        next_child[parents[node] as usize] += size;
        next_child[node] = start + 1;
        spans[node] = (start, start + size);
    }
    spans
}

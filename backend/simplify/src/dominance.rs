//! The dominator tree of a function that is being written, block by block.

use cranelift_entity::SecondaryMap;
use gcn_mir::Block;

#[derive(Clone, Copy)]
struct Node {
    parent: Block,
    depth: u32,
}

/// The tree of the blocks so far, and the path in it to the current one. A parent comes before its children.
pub struct Dominance {
    nodes: SecondaryMap<Block, Node>,
    path: Vec<Block>,
}

impl Default for Dominance {
    fn default() -> Self {
        Self { nodes: SecondaryMap::with_default(Node { parent: Block::ENTRY, depth: 0 }), path: vec![Block::ENTRY] }
    }
}

impl Dominance {
    /// Adds a block, and makes it the current one.
    pub fn enter(&mut self, block: Block, parent: Block) {
        let depth = self.nodes[parent].depth + 1;
        self.nodes[block] = Node { parent, depth };
        // The entry is never deeper in the path, so it marks the places that are new.
        self.path.resize(depth as usize + 1, Block::ENTRY);
        let mut ancestor = block;
        while !self.dominates_current(ancestor) {
            let node = self.nodes[ancestor];
            self.path[node.depth as usize] = ancestor;
            ancestor = node.parent;
        }
    }

    /// The immediate dominator of a block. The entry is its own.
    #[inline]
    pub fn parent(&self, block: Block) -> Block {
        self.nodes[block].parent
    }

    /// Whether a block is the current one, or lies on every path to it.
    #[inline]
    pub fn dominates_current(&self, block: Block) -> bool {
        self.path.get(self.nodes[block].depth as usize) == Some(&block)
    }

    /// The last block that dominates both.
    pub fn common(&self, mut a: Block, mut b: Block) -> Block {
        while a != b {
            let later = if a > b { &mut a } else { &mut b };
            *later = self.parent(*later);
        }
        a
    }
}

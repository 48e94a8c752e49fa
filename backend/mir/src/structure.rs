//! The nesting of a normalized function's blocks, read off their order in one walk.

use std::ops::Range;

use crate::{Block, Function, Table};

/// The loops and the region tree of a function whose control flow is in normal form:
///
/// - There is at most one return, in the last block. No block has more than two successors, and each successor of a
///   block that has two has no other predecessor.
/// - Any other block without a successor is a *dead end*: once a lane gets there, the wave never goes on. It directly
///   follows its one predecessor, and counts as part of that block's loop.
/// - Every edge goes forward, but for the back edge of each loop.
/// - A loop is a run of blocks from its header to its latch. Its preheader stands just before it. Neither that nor
///   the latch has another successor. Each exit has a block of its own, within the run, that jumps out.
/// - The blocks that a block dominates follow it directly, but for those after the end of its loop.
///
/// A block's *region* is the run that it so dominates. Only its first block can be entered from outside.
pub struct Structure {
    nodes: Table<Block, Node>,
}

#[derive(Clone, Copy)]
struct Node {
    parent: Block,
    region_end: u32,
    /// The header of the innermost loop around the block. The entry stands for the whole function.
    header: Block,
}

impl Structure {
    /// Analyses the lanes' graph of a normalized function. A block that only the wave enters hangs from the one before it.
    pub fn new(func: &Function) -> Self {
        let count = func.block_count() as u32;
        let mut nodes = func.block_table(Node { parent: Block::ENTRY, region_end: count, header: Block::ENTRY });
        let mut loops: Vec<(Block, Block)> = Vec::new();
        for block in func.blocks().skip(1) {
            let preds = &func[block].lanes.preds;
            let mut last_candidate = preds.iter().copied().min().unwrap_or(Block::at(block.index() - 1));
            while let Some((header, _)) = loops.pop_if(|&mut (_, latch)| latch < block) {
                last_candidate = last_candidate.min(Block::at(header.index() - 1));
            }
            let mut parent = Block::at(block.index() - 1);
            while parent > last_candidate {
                let closed = &mut nodes[parent];
                closed.region_end = block.as_u32();
                parent = closed.parent;
            }
            if let Some(&latch) = preds.iter().find(|&&pred| pred >= block) {
                loops.push((block, latch));
            }
            let header = loops.last().map_or(Block::ENTRY, |&(header, _)| header);
            nodes[block] = Node { parent, region_end: count, header };
        }
        Self { nodes }
    }

    /// The first block of the smallest region around this one's. It dominates `block`.
    #[inline]
    pub fn parent(&self, block: Block) -> Block {
        self.nodes[block].parent
    }

    /// The numbers of the blocks in a block's region. A header's region is its loop.
    #[inline]
    pub fn region(&self, block: Block) -> Range<usize> {
        block.index()..self.nodes[block].region_end as usize
    }

    /// Whether `inner` is in the region of `outer`. Then `outer` dominates it, and no loop ends between them.
    #[inline]
    pub fn encloses(&self, outer: Block, inner: Block) -> bool {
        self.region(outer).contains(&inner.index())
    }

    /// The header of the innermost loop that holds a block.
    #[inline]
    pub fn loop_of(&self, block: Block) -> Option<Block> {
        Some(self.nodes[block].header).filter(|&header| header != Block::ENTRY)
    }

    /// The headers of the loops that hold `from` and not `to`, from the innermost.
    #[inline]
    pub fn loops_left(&self, from: Block, to: Block) -> impl Iterator<Item = Block> {
        std::iter::successors(self.loop_of(from), |&header| self.loop_of(self.parent(header)))
            .take_while(move |&header| !self.encloses(header, to))
    }

    /// The loop that every path to `block` has just left, if there is one: the block is then a sibling of its header.
    pub fn loop_before(&self, block: Block) -> Option<Block> {
        let header = Block::at(self.parent(block).index() + 1);
        (header < block && self.loop_of(header) == Some(header)).then_some(header)
    }
}

//! The loops of a function whose blocks are in loop order, read off that order.

use cranelift_entity::SecondaryMap;
use gcn_isa::Opcode;
use gcn_mir::{Block, Function};

#[derive(Clone, Copy)]
struct Node {
    /// The header of the innermost loop around the block, or the entry.
    header: Block,
    /// For a header: the last block of its loop, and the header of the loop around that.
    last: Block,
    outer: Block,
}

/// Each loop is a run of blocks that starts with its header, and is named by that.
///
/// In *loop order*, an edge either goes forward or leads to the header of a loop around it, and a loop is entered only at
/// its header. A run may hold blocks that lead only out of it. [Normal form](gcn_mir::Structure) is such an order.
pub struct Loops {
    nodes: SecondaryMap<Block, Node>,
    headers: Vec<Block>,
}

impl Loops {
    /// Finds them.
    pub fn new(func: &Function) -> Self {
        let outside = Node { header: Block::ENTRY, last: Block::ENTRY, outer: Block::ENTRY };
        let mut this = Self { nodes: SecondaryMap::with_default(outside), headers: Vec::new() };
        let mut open: Vec<Block> = Vec::new();
        for block in func.blocks() {
            while let Some(inner) = open.pop_if(|header| this.nodes[*header].last < block) {
                // A loop lasts as long as any within it.
                let Node { last, outer, .. } = this.nodes[inner];
                this.nodes[outer].last = this.nodes[outer].last.max(last);
            }
            let outer = open.last().copied().unwrap_or(Block::ENTRY);
            if let Some(last) = func[block].lanes.preds.iter().copied().filter(|&pred| pred >= block).max() {
                this.nodes[block] = Node { header: block, last, outer };
                this.headers.push(block);
                open.push(block);
            } else if outer != Block::ENTRY {
                this.nodes[block].header = outer;
            }
        }
        for &inner in open.iter().rev() {
            let Node { last, outer, .. } = this.nodes[inner];
            this.nodes[outer].last = this.nodes[outer].last.max(last);
        }
        this
    }

    /// The headers in order, so each after those of the loops around it.
    pub fn headers(&self) -> &[Block] {
        &self.headers
    }

    /// The innermost loop that holds a block.
    #[inline]
    pub fn of(&self, block: Block) -> Option<Block> {
        Some(self.nodes[block].header).filter(|&header| header != Block::ENTRY)
    }

    /// Whether a loop starts with this block.
    #[inline]
    pub fn is_header(&self, block: Block) -> bool {
        self.of(block) == Some(block)
    }

    /// The loop around a loop.
    #[inline]
    pub fn outer(&self, header: Block) -> Option<Block> {
        Some(self.nodes[header].outer).filter(|&outer| outer != Block::ENTRY)
    }

    /// The loops that hold a block, from the innermost.
    pub fn around(&self, block: Block) -> impl Iterator<Item = Block> {
        std::iter::successors(self.of(block), |&header| self.outer(header))
    }

    /// The last block of a loop.
    #[inline]
    pub fn last(&self, header: Block) -> Block {
        self.nodes[header].last
    }

    /// The blocks of a loop, with those of the loops within it.
    pub fn blocks(&self, header: Block) -> impl DoubleEndedIterator<Item = Block> + Clone + use<> {
        (header.index()..=self.last(header).index()).map(Block::at)
    }

    /// The blocks of a loop that are in no loop within it, and the headers of the loops just within it.
    pub fn members(&self, header: Block) -> impl Iterator<Item = Block> + Clone {
        std::iter::successors(Some(header), move |&block| {
            let passed = if block != header && self.is_header(block) { self.last(block) } else { block };
            (passed < self.last(header)).then(|| Block::at(passed.index() + 1))
        })
    }

    /// Whether a block is in a loop.
    #[inline]
    pub fn contains(&self, header: Block, block: Block) -> bool {
        (header..=self.last(header)).contains(&block)
    }

    /// For each block, whether every turn of its innermost loop gets through it before it ends or leaves.
    pub fn unavoidable_blocks(&self, func: &Function) -> SecondaryMap<Block, bool> {
        // A call or a trap may be where the program ends.
        let may_stop =
            |&inst: &gcn_mir::Inst| matches!(func.opcode(inst), Opcode::G_CALL | Opcode::G_TRAP | Opcode::INLINE_ASM);
        let beyond = Block::at(func.block_count());
        let mut is_unavoidable = SecondaryMap::new();
        // The furthest block that an edge from each loop leads to.
        let mut furthest = SecondaryMap::with_default(Block::ENTRY);
        for &header in self.headers.iter().rev() {
            for block in self.members(header) {
                let mut reach = furthest[block];
                if block == header || !self.is_header(block) {
                    let stops = func[block].insts.iter().any(may_stop);
                    is_unavoidable[block] = !stops && furthest[header] <= block;
                    reach = func[block].lanes.succs.iter().copied().max().filter(|_| !stops).unwrap_or(beyond);
                    // An edge back to the header of a loop further out leaves this one.
                    if func[block].lanes.succs.iter().any(|&succ| succ <= block) && block != self.last(header) {
                        reach = beyond;
                    }
                }
                furthest[header] = furthest[header].max(reach);
            }
        }
        is_unavoidable
    }

    /// The preheader and the latch of a loop, if it has one of each and neither has another successor.
    pub fn ends(&self, func: &Function, header: Block) -> Option<(Block, Block)> {
        let [preheader, latch] = func[header].lanes.preds[..] else { return None };
        let only_jumps = |block: Block| func[block].lanes.succs.len() == 1;
        (preheader < header && latch >= header && only_jumps(preheader) && only_jumps(latch))
            .then_some((preheader, latch))
    }
}

//! The two control-flow graphs of a function, and edits to them.

use gcn_isa::Opcode;
use smallvec::smallvec;

use crate::{Block, BlockData, BlockList, Function, Head, Operand, Phase};

/// One of the two graphs over a function's blocks. They are the same until the function is structurized.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Graph {
    /// The branches of the source program, which each lane follows on its own. Vector registers live on it.
    Lanes,
    /// The branches that the hardware takes. Scalar registers and whole-wave values live on it.
    Wave,
}

/// A block's edges in one graph. Two edges between the same blocks are listed twice, in the same order at both ends.
#[derive(Clone, Default, Debug, PartialEq, Eq)]
pub struct Edges {
    /// The predecessors, in the order of each phi's sources.
    pub preds: BlockList,
    /// The successors. A conditional branch takes the first if its condition holds.
    pub succs: BlockList,
}

impl Function {
    /// A block's edges.
    #[inline]
    pub fn edges(&self, graph: Graph, block: Block) -> &Edges {
        if graph == Graph::Wave && self.phase >= Phase::Structurized { &self[block].wave } else { &self[block].lanes }
    }

    /// Whether a block of a function in normal form is a [dead end](crate::Structure).
    pub fn is_dead_end(&self, block: Block) -> bool {
        self.edges(Graph::Wave, block).succs.is_empty() && block.index() + 1 < self.block_count()
    }

    /// Adds an edge to the lanes' graph. The caller gives the phis of `to` their sources.
    pub fn add_edge(&mut self, from: Block, to: Block) {
        self[from].lanes.succs.push(to);
        self[to].lanes.preds.push(from);
    }

    /// Adds an edge to the wave's graph.
    pub fn add_wave_edge(&mut self, from: Block, to: Block) {
        self[from].wave.succs.push(to);
        self[to].wave.preds.push(from);
    }

    /// Gives `heir` the successors that were taken from `former`, whose last instructions it now holds.
    pub fn give_successors(&mut self, former: Block, heir: Block, succs: BlockList) {
        for &succ in succs.iter().filter(|_| heir != former) {
            for pred in self[succ].lanes.preds.iter_mut().filter(|pred| **pred == former) {
                *pred = heir;
            }
        }
        self[heir].lanes.succs = succs;
    }

    /// A new block that holds only a jump, with no edges yet.
    pub fn new_jump_block(&mut self, source: u32) -> Block {
        let insts = smallvec![self.new_bare_inst(Head::new(Opcode::JUMP, source))];
        self.blocks.push(BlockData { insts, ..BlockData::default() })
    }

    /// The blocks that the entry reaches, each before its successors except along back edges.
    ///
    /// A block's first successor comes before its second where the graph allows.
    pub fn reverse_postorder(&self, graph: Graph) -> Vec<Block> {
        let mut seen = self.block_table(false);
        let mut order = Vec::with_capacity(self.block_count());
        let visit = |block| (block, self.edges(graph, block).succs.iter());
        let mut stack = Vec::with_capacity(self.block_count());
        stack.push(visit(Block::ENTRY));
        seen[Block::ENTRY] = true;
        while let Some((block, succs)) = stack.last_mut() {
            match succs.next_back() {
                Some(&next) if !std::mem::replace(&mut seen[next], true) => stack.push(visit(next)),
                Some(_) => {}
                None => {
                    order.push(*block);
                    stack.pop();
                }
            }
        }
        order.reverse();
        order
    }

    /// Keeps the listed blocks, and renumbers them in that order. No edge may join one of them to a dropped block.
    pub fn reorder_blocks(&mut self, order: &[Block]) {
        let mut renamed = self.block_table(Block::ENTRY);
        for (place, block) in order.iter().enumerate() {
            renamed[*block] = Block::at(place);
        }
        let mut old = std::mem::take(&mut self.blocks);
        self.blocks.reserve_exact(order.len());
        for &block in order {
            let block = self.blocks.push(std::mem::take(&mut old[block]));
            let BlockData { lanes, wave, .. } = &mut self.blocks[block];
            for Edges { preds, succs } in [lanes, wave] {
                for other in preds.iter_mut().chain(succs) {
                    *other = renamed[*other];
                }
            }
        }
        if self.phase == Phase::Finalized {
            for operand in &mut self.operands {
                if let Operand::Block(target) = operand {
                    *target = renamed.get(*target).copied().unwrap_or(Block::ENTRY);
                }
            }
        }
    }
}

//! Finds the loops of a reducible graph, and gives each a preheader and a single latch.

use gcn_mir::{Block, Dominators, Function};

use super::edges;

/// Afterwards each header has two predecessors: its preheader, then its latch. Requires that no edge is critical.
pub fn add_preheaders_and_latches(func: &mut Function, dominators: &Dominators) {
    let known = func.block_count();
    for &header in dominators.order() {
        let is_back_edge = |pred: Block| pred.index() < known && dominators.dominates(header, pred);
        if func[header].lanes.preds.iter().any(|&pred| is_back_edge(pred)) {
            edges::funnel(func, header, |pred| !is_back_edge(pred));
            edges::funnel(func, header, is_back_edge);
        }
    }
}

/// The nesting of loops, each named by its header. The entry block stands for the function.
pub struct Loops {
    /// The innermost loop of each block.
    innermost: Vec<Block>,
}

impl Loops {
    /// Requires preheaders and latches.
    pub fn new(func: &Function, dominators: &Dominators) -> Self {
        let mut innermost = vec![Block::ENTRY; func.block_count()];
        let mut pending = Vec::new();
        // Inner loops come later in reverse postorder, so each is complete when the walk from an outer latch meets it.
        for &header in dominators.order().iter().rev() {
            let [_, latch] = func[header].lanes.preds[..] else { continue };
            if !dominators.dominates(header, latch) {
                continue;
            }
            innermost[header.index()] = header;
            pending.push(latch);
            while let Some(block) = pending.pop() {
                match innermost[block.index()] {
                    Block::ENTRY => {
                        innermost[block.index()] = header;
                        pending.extend(&func[block].lanes.preds);
                    }
                    inner if inner != header => pending.push(Self::preheader(func, inner)),
                    _ => {}
                }
            }
        }
        Self { innermost }
    }

    pub fn of(&self, block: Block) -> Block {
        self.innermost[block.index()]
    }

    pub fn preheader(func: &Function, header: Block) -> Block {
        func[header].lanes.preds[0]
    }
}

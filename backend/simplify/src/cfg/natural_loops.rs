//! Finds the loops of a reducible graph whose blocks are in any order.

use cranelift_entity::SecondaryMap;
use gcn_mir::{Block, Dominators, Function};

/// The nesting of loops, each named by its header. The entry block stands for the function.
pub struct NaturalLoops {
    /// The innermost loop of each block.
    innermost: SecondaryMap<Block, Block>,
    /// The loop around each loop.
    outer: SecondaryMap<Block, Block>,
}

impl NaturalLoops {
    /// Requires that the entry reaches every block.
    pub fn new(func: &Function, dominators: &Dominators) -> Self {
        let nowhere = || SecondaryMap::with_default(Block::ENTRY);
        let mut this = Self { innermost: nowhere(), outer: nowhere() };
        // A shortcut from each loop to one further out, or none for one that is the outermost so far.
        let mut further = nowhere();
        let mut pending = Vec::new();
        // Inner loops come later in reverse postorder, so each is complete when the walk from an outer latch meets it.
        for &header in dominators.order().iter().rev() {
            pending.extend(func[header].lanes.preds.iter().filter(|&&pred| dominators.dominates(header, pred)));
            if !pending.is_empty() {
                this.innermost[header] = header;
            }
            while let Some(block) = pending.pop() {
                let inner = this.innermost[block];
                let mut outermost = inner;
                while further[outermost] != Block::ENTRY {
                    outermost = further[outermost];
                }
                if inner == Block::ENTRY {
                    this.innermost[block] = header;
                    pending.extend(&func[block].lanes.preds);
                } else if outermost != header {
                    this.outer[outermost] = header;
                    further[outermost] = header;
                    further[inner] = header;
                    pending.extend(&func[outermost].lanes.preds);
                }
            }
        }
        this
    }

    /// The innermost loop of a block.
    pub fn of(&self, block: Block) -> Block {
        self.innermost[block]
    }

    /// The loop around a loop.
    pub fn outer(&self, header: Block) -> Block {
        self.outer[header]
    }
}

//! Which blocks lanes must wait for, once some branches are divergent.
//!
//! The wave runs the blocks of a normalized function in order. Lanes that branch ahead of it wait until it reaches
//! their block, which is then *guarded*: it is entered with a mask of its own, and skipped if that is empty. Every
//! other block is entered by an ordinary jump, with all its lanes coming from one predecessor at one time.
//!
//! Both successors of a divergent branch are guarded. So is the target of any edge that would carry the wave past a
//! block where lanes wait. Uniformity and the structurizer both rest on this one rule, so they cannot disagree.

use crate::{Block, Function, Structure, Table};

/// The guarded blocks of a function.
pub struct Guards {
    guarded: Table<Block, bool>,
    /// A segment tree over the blocks. Each leaf is the block's jump target while that is not guarded, or zero.
    farthest_jump: Vec<u32>,
}

impl Guards {
    /// Starts with no divergent branch.
    pub fn new(func: &Function) -> Self {
        let count = func.block_count();
        let mut farthest_jump = vec![0; 2 * count];
        for block in func.blocks() {
            if let [target] = func[block].lanes.succs[..] {
                farthest_jump[count + block.index()] = target.as_u32();
            }
        }
        for node in (1..count).rev() {
            farthest_jump[node] = farthest_jump[2 * node].max(farthest_jump[2 * node + 1]);
        }
        Self { guarded: func.block_table(false), farthest_jump }
    }

    /// Whether lanes may have to wait for this block.
    #[inline]
    pub fn is_guarded(&self, block: Block) -> bool {
        self.guarded[block]
    }

    /// The first block during which lanes may be waiting for the guarded block.
    pub fn first_wait(func: &Function, structure: &Structure, block: Block) -> Block {
        let first = func[block].lanes.preds.iter().copied().min().unwrap_or(block);
        // Lanes that leave a loop wait through its later iterations.
        structure.loops_left(first, block).last().unwrap_or(first)
    }

    /// Takes the branch that ends `block` as divergent, and reports each block that becomes guarded.
    pub fn diverge(&mut self, func: &Function, structure: &Structure, block: Block, mut report: impl FnMut(Block)) {
        let mut pending = func[block].lanes.succs.clone();
        // The whole wave takes a dead end if any lane does, so none waits.
        if pending.iter().any(|&succ| func.is_dead_end(succ)) {
            return;
        }
        pending.retain(|&mut succ| self.mark(func, succ));
        while let Some(guarded) = pending.pop() {
            report(guarded);
            let waiting = Self::first_wait(func, structure, guarded).index()..guarded.index();
            while let Some(target) = Some(self.farthest_from(waiting.clone())).filter(|&target| target > guarded) {
                self.mark(func, target);
                pending.push(target);
            }
        }
    }

    /// Returns whether the block was unguarded until now.
    fn mark(&mut self, func: &Function, block: Block) -> bool {
        for pred in &func[block].lanes.preds {
            let mut node = self.guarded.len() + pred.index();
            self.farthest_jump[node] = 0;
            while node > 1 {
                node /= 2;
                self.farthest_jump[node] = self.farthest_jump[2 * node].max(self.farthest_jump[2 * node + 1]);
            }
        }
        !std::mem::replace(&mut self.guarded[block], true)
    }

    fn farthest_from(&self, blocks: std::ops::Range<usize>) -> Block {
        let mut low = blocks.start + self.guarded.len();
        let mut high = blocks.end + self.guarded.len();
        let mut farthest = 0;
        while low < high {
            if low % 2 == 1 {
                farthest = farthest.max(self.farthest_jump[low]);
            }
            if high % 2 == 1 {
                farthest = farthest.max(self.farthest_jump[high - 1]);
            }
            low = low.div_ceil(2);
            high /= 2;
        }
        Block::from_u32(farthest)
    }
}

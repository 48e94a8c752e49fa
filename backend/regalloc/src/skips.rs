//! The copies on the edges by which guards skip their regions.
//!
//! Such an edge is critical. Few need a copy, so it gets a block of its own only once assignment has found one.

use gcn_mir::{Block, Function, Inst};
use rustc_hash::FxHashMap;

/// The copies of each guard that has any, in order.
#[derive(Default)]
pub struct SkipCopies(FxHashMap<Block, Vec<Inst>>);

impl SkipCopies {
    pub fn add(&mut self, guard: Block, copy: Inst) {
        self.0.entry(guard).or_default().push(copy);
    }

    pub fn of(&self, guard: Block) -> &[Inst] {
        self.0.get(&guard).map_or(&[], Vec::as_slice)
    }

    /// Puts the copies in new blocks, each right after its guard.
    pub fn split_edges(self, func: &mut Function) {
        if self.0.is_empty() {
            return;
        }
        let mut order = Vec::with_capacity(func.block_count() + self.0.len());
        for guard in func.blocks() {
            order.push(guard);
            let Some(copies) = self.0.get(&guard) else { continue };
            let edge = func.new_jump_block(func[func.terminator(guard)].source);
            func[edge].insts.insert_many(0, copies.iter().copied());
            let skip = std::mem::replace(&mut func[guard].wave.succs[1], edge);
            func[edge].wave.preds.push(guard);
            func[edge].wave.succs.push(skip);
            order.push(edge);
        }
        // One walk for each join, however many of its edges were split.
        for block in func.blocks().take(func.block_count() - self.0.len()) {
            for index in 0..func[block].wave.preds.len() {
                let pred = func[block].wave.preds[index];
                if self.0.contains_key(&pred) && func[pred].wave.succs[0] != block {
                    func[block].wave.preds[index] = func[pred].wave.succs[1];
                }
            }
        }
        func.reorder_blocks(&order);
    }
}

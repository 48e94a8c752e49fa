//! Forward data flow over the wave's graph, for passes that decide what to insert as they go.
//!
//! What a pass inserts changes the state that it passes on, so a block's changes are only recorded. They are replaced
//! each time the block is visited again, and made once all entry states have stopped growing. States at joins never
//! shrink, which ends the iteration.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use gcn_mir::{Block, Function, Graph, Inst, Table};

/// What is known at a point. The default says that nothing is in flight.
pub(crate) trait State: Clone + Default + PartialEq {
    /// Takes in what may be in flight on another path, and says whether that was news.
    fn join(&mut self, other: &Self) -> bool;
}

/// The changes to all blocks. `I` describes something to insert.
pub(crate) struct Changes<I> {
    /// A position in a block, and what goes before the instruction there. `None` removes it.
    all: Vec<(u32, Option<I>)>,
    of_block: Table<Block, Range<usize>>,
}

impl<I> Default for Changes<I> {
    fn default() -> Self {
        Self { all: Vec::new(), of_block: Table::default() }
    }
}

impl<I: Copy> Changes<I> {
    /// Inserts before the instruction at a position of the current block, or at its end. Positions must not decrease.
    #[inline]
    pub fn insert(&mut self, position: usize, what: I) {
        self.all.push((position as u32, Some(what)));
    }

    /// Removes the instruction at a position of the current block.
    pub fn remove(&mut self, position: usize) {
        self.all.push((position as u32, None));
    }

    /// Makes the changes. `make` appends the instructions for one insertion, which get the given source offset.
    pub fn apply(self, func: &mut Function, mut make: impl FnMut(&mut Function, I, u32, &mut Vec<Inst>)) {
        let mut new = Vec::with_capacity(func.listed_inst_count() + self.all.len());
        for (block, range) in
            func.blocks().zip(self.of_block.values().iter().cloned()).filter(|(_, range)| !range.is_empty())
        {
            let mut copied = 0;
            for &(position, what) in &self.all[range] {
                let position = position as usize;
                let old = &func[block].insts;
                new.extend_from_slice(&old[copied..position]);
                copied = position + usize::from(what.is_none());
                if let Some(what) = what {
                    let source = old.get(position).or(old.last()).map_or(func.source, |&inst| func[inst].source);
                    make(func, what, source, &mut new);
                }
            }
            new.extend_from_slice(&func[block].insts[copied..]);
            func.put_insts(block, &mut new);
        }
    }
}

/// Calls `visit`, which turns the state at a block's start into that at its end, until the states are stable.
///
/// `known` has what is in flight at the start of some blocks, the entry above all.
pub(crate) fn solve<S: State, I>(
    func: &Function,
    known: impl IntoIterator<Item = (Block, S)>,
    mut visit: impl FnMut(Block, &mut S, &mut Changes<I>),
) -> Changes<I> {
    let mut changes = Changes { all: Vec::new(), of_block: func.block_table(0..0) };
    let mut states = func.block_table(S::default());
    for (block, state) in known {
        states[block].join(&state);
    }
    let mut state = S::default();
    // Blocks that need another visit go first, so that a loop is stable before the code after it is seen.
    let mut again = BinaryHeap::new();
    let mut is_queued = func.block_table(true);
    let mut unseen = func.blocks();
    while let Some(block) = again.pop().map(|Reverse(block)| block).or_else(|| unseen.next()) {
        is_queued[block] = false;
        state.clone_from(&states[block]);
        let start = changes.all.len();
        visit(block, &mut state, &mut changes);
        changes.of_block[block] = start..changes.all.len();
        for &succ in &func.edges(Graph::Wave, block).succs {
            let entry = &mut states[succ];
            let is_news = if succ > block && func.edges(Graph::Wave, succ).preds.len() == 1 {
                let differs = *entry != state;
                if differs {
                    entry.clone_from(&state);
                }
                differs
            } else {
                entry.join(&state)
            };
            if is_news && !std::mem::replace(&mut is_queued[succ], true) {
                again.push(Reverse(succ));
            }
        }
    }
    changes
}

//! Where the wave goes when its lanes have all gone to wait, and where they all meet again.

use gcn_mir::{Block, Function, Guards, Structure, Table};

pub struct Routes {
    /// For each block, the first later one for which lanes may be waiting at its end.
    after: Table<Block, Option<Block>>,
    /// The same at its start, which is never in its region.
    after_skip: Table<Block, Option<Block>>,
    reconverges: Table<Block, bool>,
}

impl Routes {
    pub fn new(func: &Function, structure: &Structure, guards: &Guards) -> Self {
        let mut after = func.block_table(None);
        let mut after_skip = func.block_table(None);
        // The guarded blocks ahead, the nearest on top, each with the first block during which lanes wait for it.
        let mut ahead: Vec<(Block, Block)> = Vec::new();
        for block in func.blocks().rev() {
            after[block] = ahead.last().map(|&(next, _)| next);
            while ahead.pop_if(|&mut (_, first_wait)| first_wait >= block).is_some() {}
            after_skip[block] = ahead.last().map(|&(next, _)| next);
            if guards.is_guarded(block) {
                ahead.push((block, Guards::first_wait(func, structure, block)));
            }
        }
        Self { after, after_skip, reconverges: find_reconvergence(func, structure) }
    }

    /// The block whose guard follows `block`, which branches to a guarded block.
    pub fn after(&self, block: Block) -> Block {
        self.after[block].expect("lanes wait for the block's own successor")
    }

    /// The block whose guard follows when no lane wants `block`. With none, some lane always does.
    pub fn after_skip(&self, block: Block) -> Option<Block> {
        self.after_skip[block]
    }

    /// Whether every lane that runs the block's parent comes to the block.
    pub fn reconverges(&self, block: Block) -> bool {
        self.reconverges[block]
    }
}

/// All lanes come if no edge from the parent, or from the regions between the two, goes beyond the block.
fn find_reconvergence(func: &Function, structure: &Structure) -> Table<Block, bool> {
    let own_reach = |block: Block| func[block].lanes.succs.iter().copied().max().unwrap_or(block);
    let mut region_reach: Table<Block, Block> = func.blocks().map(own_reach).collect();
    for block in func.blocks().skip(1).rev() {
        let parent = structure.parent(block);
        region_reach[parent] = region_reach[parent].max(region_reach[block]);
    }
    let mut reach_so_far: Table<Block, Block> = func.blocks().map(own_reach).collect();
    let mut reconverges = func.block_table(true);
    for block in func.blocks().skip(1) {
        let reach = &mut reach_so_far[structure.parent(block)];
        reconverges[block] = *reach <= block;
        *reach = region_reach[block].max(*reach);
    }
    reconverges
}

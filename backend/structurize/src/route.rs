//! Where the wave goes when its lanes have all gone to wait, and where they all meet again.

use gcn_mir::{Block, Function, Guards, Structure};

pub struct Routes {
    /// For each block, the first later one for which lanes may be waiting at its end.
    after: Vec<Option<Block>>,
    /// The same at its start, which is never in its region.
    after_skip: Vec<Option<Block>>,
    reconverges: Vec<bool>,
}

impl Routes {
    pub fn new(func: &Function, structure: &Structure, guards: &Guards) -> Self {
        let count = func.block_count();
        let mut after = vec![None; count];
        let mut after_skip = vec![None; count];
        // The guarded blocks ahead, the nearest on top, each with the first block during which lanes wait for it.
        let mut ahead: Vec<(Block, Block)> = Vec::new();
        for block in func.blocks().rev() {
            after[block.index()] = ahead.last().map(|&(next, _)| next);
            while ahead.pop_if(|&mut (_, first_wait)| first_wait >= block).is_some() {}
            after_skip[block.index()] = ahead.last().map(|&(next, _)| next);
            if guards.is_guarded(block) {
                ahead.push((block, Guards::first_wait(func, structure, block)));
            }
        }
        Self { after, after_skip, reconverges: find_reconvergence(func, structure) }
    }

    /// The block whose guard follows `block`, which branches to a guarded block.
    pub fn after(&self, block: Block) -> Block {
        self.after[block.index()].expect("lanes wait for the block's own successor")
    }

    /// The block whose guard follows when no lane wants `block`. With none, some lane always does.
    pub fn after_skip(&self, block: Block) -> Option<Block> {
        self.after_skip[block.index()]
    }

    /// Whether every lane that runs the block's parent comes to the block.
    pub fn reconverges(&self, block: Block) -> bool {
        self.reconverges[block.index()]
    }
}

/// All lanes come if no edge from the parent, or from the regions between the two, goes beyond the block.
fn find_reconvergence(func: &Function, structure: &Structure) -> Vec<bool> {
    let own_reach = |block: Block| func[block].lanes.succs.iter().copied().max().unwrap_or(block);
    let mut region_reach: Vec<Block> = func.blocks().map(own_reach).collect();
    for block in func.blocks().skip(1).rev() {
        let parent = structure.parent(block).index();
        region_reach[parent] = region_reach[parent].max(region_reach[block.index()]);
    }
    let mut reach_so_far: Vec<Block> = func.blocks().map(own_reach).collect();
    let reconverges = |block: Block| {
        let reach = &mut reach_so_far[structure.parent(block).index()];
        std::mem::replace(reach, region_reach[block.index()].max(*reach)) <= block
    };
    [true].into_iter().chain(func.blocks().skip(1).map(reconverges)).collect()
}

//! Moves an operation down to the region that uses it, if that takes no more registers.
//!
//! It then runs only where it is needed, and a load that it reads has longer to arrive. A load itself moves only into
//! the next block, and past no write.

use gcn_isa::{Flags, Opcode};
use gcn_mir::{Block, Function, Inst, Structure, Value};

/// The most regions that the search for one around all users goes through.
const MOST_STEPS: usize = 16;

/// The first and the last user of a value that has none.
const UNUSED: (Block, Block) = (Block::at(u32::MAX as usize - 1), Block::ENTRY);

/// Sinks the operations of a function, never into a loop or out of one.
pub fn sink_operations(func: &mut Function) {
    if func.block_count() == 1 {
        return;
    }
    let structure = Structure::new(func);
    // The first and the last block that use each value. The source of a phi stays, so that its edge stays empty.
    let mut users = vec![UNUSED; func.value_count()];
    for &phi in func.blocks().flat_map(|block| func.phis(block)) {
        func.args(phi).for_each(|source| users[source.index()] = (Block::ENTRY, Block::ENTRY));
    }
    let counts = func.use_counts();
    let mut sunk: Vec<(Block, Inst)> = Vec::new();
    for block in func.blocks().rev() {
        let mut insts = std::mem::take(&mut func[block].insts);
        let mut kept = insts.len();
        let mut has_passed_effect = false;
        for index in (0..insts.len()).rev() {
            let inst = insts[index];
            let span = func.results(inst).fold(UNUSED, |all, result| around(all, users[result.index()]));
            let (head, is_used_below) = (&func[inst], span.0 > block && span != UNUSED);
            let is_home = |outer: Block| {
                structure.encloses(outer, span.1) && structure.loop_of(outer) == structure.loop_of(block)
            };
            let home = if is_used_below && head.opcode == Opcode::G_LOAD && !head.has_effect() && !has_passed_effect {
                let is_arm = |arm: Block| func[arm].lanes.preds.len() == 1 && structure.encloses(arm, span.0);
                func[block].lanes.succs.iter().copied().find(|&arm| is_arm(arm) && is_home(arm))
            } else if is_used_below && is_light(func, inst, &counts) {
                let outwards = std::iter::successors(Some(span.0), |&inner| Some(structure.parent(inner)));
                outwards.take(MOST_STEPS).take_while(|&outer| outer > block).find(|&outer| is_home(outer))
            } else {
                None
            };
            has_passed_effect |= head.has_effect() && !head.opcode.flags().contains(Flags::TERMINATOR);
            let place = home.unwrap_or(block);
            func.args(inst).for_each(|source| users[source.index()] = around(users[source.index()], (place, place)));
            sunk.extend(home.map(|home| (home, inst)));
            if home.is_none() {
                kept -= 1;
                insts[kept] = inst;
            }
        }
        insts.drain(..kept);
        func[block].insts = insts;
    }
    sunk.reverse();
    sunk.sort_by_key(|&(home, _)| home);
    for arrivals in sunk.chunk_by(|a, b| a.0 == b.0) {
        let (home, first) = (arrivals[0].0, func.phis(arrivals[0].0).len());
        func[home].insts.splice(first..first, arrivals.iter().map(|&(_, inst)| inst));
    }
}

#[inline]
fn around(a: (Block, Block), b: (Block, Block)) -> (Block, Block) {
    (a.0.min(b.0), a.1.max(b.1))
}

/// Whether an operation may move, and its sources take no more registers than its results. Readers share a source.
fn is_light(func: &Function, inst: Inst, counts: &[u32]) -> bool {
    let head = &func[inst];
    // A boolean takes no VGPR, and so weighs less than a word.
    let weight = |value: Value| func.ty(value).bits().next_multiple_of(if func.ty(value).bits() == 1 { 8 } else { 32 });
    let share = |source: Value| weight(source) / counts[source.index()].max(1);
    let read: u32 = func.args(inst).filter(|&source| func.def_inst(source).is_some()).map(share).sum();
    !head.has_effect()
        && !head.opcode.flags().intersects(Flags::MAY_LOAD | Flags::CONVERGENT)
        && head.opcode != Opcode::PHI
        && read <= func.results(inst).map(weight).sum()
}

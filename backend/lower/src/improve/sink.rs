//! Moves an operation down to the region that uses it, if that takes no more registers.
//!
//! It then runs only where it is needed, and a load that it reads has longer to arrive.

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
    let mut sunk: Vec<(Block, Inst)> = Vec::new();
    for block in func.blocks().rev() {
        let mut insts = std::mem::take(&mut func[block].insts);
        let mut kept = insts.len();
        for index in (0..insts.len()).rev() {
            let inst = insts[index];
            let span = func.results(inst).fold(UNUSED, |all, result| around(all, users[result.index()]));
            let can_sink = span.0 > block && span != UNUSED && is_light(func, inst);
            let home = can_sink.then_some(span).and_then(|(first, last)| {
                let outwards =
                    std::iter::successors(Some(first), |&inner| Some(structure.parent(inner))).take(MOST_STEPS);
                outwards.take_while(|&outer| outer > block).find(|&outer| {
                    structure.encloses(outer, last) && structure.loop_of(outer) == structure.loop_of(block)
                })
            });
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

#[inline(never)]
fn is_light(func: &Function, inst: Inst) -> bool {
    let head = &func[inst];
    // A boolean takes no VGPR, and so weighs less than a word.
    let weight = |value: Value| func.ty(value).bits().next_multiple_of(if func.ty(value).bits() == 1 { 8 } else { 32 });
    let read: u32 = func.args(inst).filter(|&source| func.def_inst(source).is_some()).map(weight).sum();
    !head.has_effect()
        && !head.opcode.flags().intersects(Flags::MAY_LOAD | Flags::CONVERGENT)
        && head.opcode != Opcode::PHI
        && read <= func.results(inst).map(weight).sum()
}

//! Keeps liveness linear in a function where very many values live through very many blocks.
//!
//! Such values could not all stay in registers anyway. Each is *parked*: stored in a slot of its own where it is made,
//! and loaded again for each use that is far away. Liveness then has nothing to follow.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use gcn_isa::{Opcode, RegFile, Target};
use gcn_mir::{Block, Function, Graph, Head, Inst, Operand, Rows, Value};

/// A use is far if the value must live through more blocks than this to reach it.
const NEAR: u32 = 48;
/// The blocks that all values together may live through: so many for each instruction, and so many besides.
const BLOCKS_FOR_EACH: usize = 16;
const BLOCKS_IN_ANY_CASE: usize = 1 << 19;
/// The most values with far uses that are not parked.
const MOST_KEPT: usize = 1024;

struct FarUse {
    value: Value,
    user: Inst,
    index: usize,
    /// Where it is read, which for a phi is a predecessor.
    block: Block,
    /// The block that defines the value, and the last that the value must live through.
    span: (usize, usize),
}

/// The far uses by value, if there are too many.
fn excess(func: &Function) -> Option<Vec<FarUse>> {
    let is_forced = func.stress.forces("parking");
    let near = if is_forced { func.stress.limit("near blocks", 0, NEAR / 4) } else { NEAR } as usize;
    if !is_forced && (func.block_count() <= near || func.block_count() * func.value_count() <= BLOCKS_IN_ANY_CASE) {
        return None;
    }
    let homes = func.blocks_of_insts();
    let mut uses = Vec::new();
    // The headers and the latches of the loops around the block.
    let mut loops: Vec<(Block, Block)> = Vec::new();
    for block in func.blocks() {
        while loops.pop_if(|open| open.1 < block).is_some() {}
        loops.extend(
            func.edges(Graph::Wave, block).preds.last().filter(|&&pred| pred >= block).map(|&latch| (block, latch)),
        );
        for &user in &func[block].insts {
            for (index, source) in func.uses(user).iter().enumerate() {
                let Some((value, def)) = source.as_value().and_then(|value| Some((value, func.def_inst(value)?)))
                else {
                    continue;
                };
                let home = homes[def];
                let is_phi = func.opcode(user) == Opcode::PHI;
                let block = if is_phi { func.edges(func.graph_of(value), block).preds[index] } else { block };
                let entered = loops.get(loops.partition_point(|open| open.0 <= home)).filter(|open| open.0 <= block);
                let span = (home.index(), entered.map_or(block, |open| open.1).index());
                if span.1 > span.0 + near && !func.is_whole_wave(value) {
                    uses.push(FarUse { value, user, index, block, span });
                }
            }
        }
    }
    uses.sort_unstable_by_key(|it| (it.span.0, it.value, it.span.1));
    let total: usize = by_value(&uses).map(|(last, _)| last.span.1 - last.span.0).sum();
    let allowed = BLOCKS_IN_ANY_CASE + BLOCKS_FOR_EACH * func.listed_inst_count();
    if !is_forced && total <= allowed {
        return None;
    }

    // As many values as registers could hold stay, from the shortest lives.
    let mut lives: Vec<(usize, Value)> =
        by_value(&uses).map(|(last, _)| (last.span.1 - last.span.0, last.value)).collect();
    lives.sort_unstable();
    lives.truncate(if is_forced { func.stress.limit("kept values", 0, 8) as usize } else { MOST_KEPT });
    let mut left = Some(BLOCKS_IN_ANY_CASE);
    lives.retain(|&(length, _)| {
        left = left.and_then(|left| left.checked_sub(length));
        left.is_some()
    });
    let kept: rustc_hash::FxHashSet<Value> = lives.into_iter().map(|(_, value)| value).collect();
    uses.retain(|it| !kept.contains(&it.value));
    Some(uses)
}

/// The last use of each value, and all of them.
fn by_value(uses: &[FarUse]) -> impl Iterator<Item = (&FarUse, &[FarUse])> {
    uses.chunk_by(|a, b| a.value == b.value).map(|uses| (&uses[uses.len() - 1], uses))
}

/// Whether liveness would take too much space.
pub fn is_needed(func: &Function) -> bool {
    excess(func).is_some()
}

/// Runs of slots: the last block in which each is taken, and its first slot.
type Runs = BinaryHeap<Reverse<(usize, u32)>>;

/// Parks the values of a function that needs it. Their slots are added to its counts of spills.
///
/// No block both writes and reads a slot, so the copies may be scheduled like any others.
pub fn park(func: &mut Function, target: Target) {
    let Some(uses) = excess(func) else { return };
    let mut counts = [func.resources.sgpr_spills, func.resources.vgpr_spills];
    // By file and size.
    let mut runs: rustc_hash::FxHashMap<(usize, u32), Runs> = Default::default();
    // Each instruction has two rows: the copies that go before it, and those that go after it.
    let mut copies: Vec<(u32, Inst)> = Vec::new();
    for (&FarUse { value, span: (first, last), .. }, uses) in by_value(&uses) {
        let (Some(footprint), Some(bank), Some(def)) =
            (func.footprint(value, target), func.bank(value), func.def_inst(value))
        else {
            continue;
        };
        let kind = usize::from(footprint.file != RegFile::Scalar);
        let words = u32::from(footprint.units.div_ceil(2));
        let taken = runs.entry((kind, words)).or_default();
        let free = taken.peek().is_some_and(|run| run.0.0 < first).then(|| taken.pop()).flatten();
        let start = free.map_or(counts[kind], |run| run.0.1);
        counts[kind] = counts[kind].max(start + words);
        taken.push(Reverse((last, start)));

        let slot = Operand::Slot([RegFile::Scalar, RegFile::Vector][kind], start);
        let head = Head::new(Opcode::PARALLEL_COPY, func[def].source);
        let is_phi = |func: &Function, inst| func.opcode(inst) == Opcode::PHI;
        let after = func.phis(Block::at(first)).last().copied().filter(|_| is_phi(func, def)).unwrap_or(def);
        copies.push((2 * after.as_u32() + 1, func.new_inst(head, [slot], [value])));
        for &FarUse { user, index, block, .. } in uses {
            let again = func.new_value_in(bank, func.ty(value));
            func.replace_arg(user, index, again);
            let before = if is_phi(func, user) { func.terminator(block) } else { user };
            copies.push((2 * before.as_u32(), func.new_inst(head, [again], [slot])));
        }
    }
    let copies = Rows::new(2 * func.inst_count(), copies.iter().copied());
    let mut insts = Vec::new();
    for block in func.blocks() {
        for &inst in &func[block].insts {
            insts.extend(copies.row(2 * inst.index()));
            insts.push(inst);
            insts.extend(copies.row(2 * inst.index() + 1));
        }
        func.put_insts(block, &mut insts);
    }
    [func.resources.sgpr_spills, func.resources.vgpr_spills] = counts;
}

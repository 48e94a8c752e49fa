//! Moves an operation down to the region that uses it.
//!
//! It then runs only where it is needed, and a load that it reads has longer to arrive. There are four cases:
//!
//! - an operation moves if that takes no more registers;
//! - one that would wait for a load moves past later loads while registers last, so that they share one wait;
//! - one that unpacks a loaded word moves even into a loop, if that is short of registers;
//! - a load moves only into the next block, and past no write.

use std::cell::OnceCell;

use gcn_isa::{Flags, Opcode};
use gcn_mir::{Block, Function, Head, Inst, Space, Structure, Table, Value};

/// The most regions that the search for one around all users goes through.
const MOST_STEPS: usize = 16;
/// The most blocks that an operation passes to share a wait, and the most bits that may then be live between them.
const MOST_PASSED: usize = 128;
const AMPLE_BITS: i32 = 32 * 112;
/// A loop is short of registers if more bits are live at its start.
const CROWDED_BITS: i32 = 32 * 128;
/// The most operations from a loaded word to a part of it.
const UNPACKING_STEPS: u32 = 3;

/// The first and the last block that use a value.
type Span = (Block, Block);
const UNUSED: Span = (Block::at(u32::MAX as usize - 1), Block::ENTRY);

/// Sinks the operations of a function.
pub fn sink_operations(func: &mut Function) {
    if func.block_count() == 1 {
        return;
    }
    let mut sinker = Sinker::new(func);
    let mut sunk: Vec<(Block, Inst)> = Vec::new();
    let mut has_moved = func.inst_table(false);
    for block in func.blocks().rev() {
        let mut has_passed_effect = false;
        for &inst in func[block].insts.iter().rev() {
            let home = sinker.home(inst, block, has_passed_effect);
            let head = &func[inst];
            has_passed_effect |=
                head.has_effect() && !head.is_hint() && !head.opcode.flags().contains(Flags::TERMINATOR);
            if func.opcode(inst) != Opcode::PHI {
                for source in func.args(inst) {
                    sinker.add_user(source, home.unwrap_or(block));
                }
            }
            if let Some(home) = home {
                sunk.push((home, inst));
                has_moved[inst] = true;
            }
        }
    }
    if sunk.is_empty() {
        return;
    }

    for block in func.blocks() {
        func[block].insts.retain(|inst| !has_moved[*inst]);
    }
    sunk.reverse();
    sunk.sort_by_key(|&(home, _)| home);
    for arrivals in sunk.chunk_by(|a, b| a.0 == b.0) {
        let home = arrivals[0].0;
        let first = func.phis(home).len();
        func[home].insts.insert_many(first, arrivals.iter().map(|&(_, inst)| inst));
    }
}

struct Sinker<'a> {
    func: &'a Function,
    structure: Structure,
    /// These four are by value.
    users: Table<Value, Span>,
    use_counts: Table<Value, u32>,
    is_phi_source: Table<Value, bool>,
    /// Whether it comes from vector memory, or is computed from what does.
    awaits_load: Table<Value, bool>,
    /// For each block, how many loads of vector memory come before it.
    loads_before: Vec<u32>,
    /// Roughly the bits that are live at the start of each block, and what sinking has added to them.
    live_bits: OnceCell<Vec<i32>>,
    added_bits: Vec<i32>,
}

impl<'a> Sinker<'a> {
    fn new(func: &'a Function) -> Self {
        let mut this = Self {
            func,
            structure: Structure::new(func),
            users: func.value_table(UNUSED),
            use_counts: func.value_table(0),
            is_phi_source: func.value_table(false),
            awaits_load: func.value_table(false),
            loads_before: vec![0],
            live_bits: OnceCell::new(),
            added_bits: vec![0; func.block_count()],
        };
        let mut loads = 0;
        for block in func.blocks() {
            for &phi in func.phis(block) {
                for (source, &pred) in func.args(phi).zip(&func[block].lanes.preds) {
                    this.is_phi_source[source] = true;
                    this.add_user(source, before_edge(func, pred));
                }
            }
            for &inst in &func[block].insts {
                let is_load = is_far_load(&func[inst]);
                loads += u32::from(is_load);
                let mut awaits_load = is_load;
                for source in func.args(inst) {
                    this.use_counts[source] += 1;
                    awaits_load |= this.awaits_load[source];
                }
                if awaits_load {
                    for result in func.results(inst) {
                        this.awaits_load[result] = true;
                    }
                }
            }
            this.loads_before.push(loads);
        }
        this
    }

    fn add_user(&mut self, value: Value, block: Block) {
        self.users[value] = around(self.users[value], (block, block));
    }

    /// The block that an instruction moves to, if any. Its users have found their places.
    fn home(&mut self, inst: Inst, block: Block, has_passed_effect: bool) -> Option<Block> {
        let func = self.func;
        let structure = &self.structure;
        let head = &func[inst];
        let span = func.results(inst).fold(UNUSED, |all, result| around(all, self.users[result]));
        if span.0 <= block || span == UNUSED || head.has_effect() || head.opcode == Opcode::PHI {
            return None;
        }
        let is_phi_source = func.results(inst).any(|result| self.is_phi_source[result]);
        let encloses_users = |outer: Block| structure.encloses(outer, span.1);
        let is_in_same_loop = |outer: Block| structure.loop_of(outer) == structure.loop_of(block);
        if head.opcode == Opcode::G_LOAD && !has_passed_effect && !is_phi_source {
            let is_arm = |arm: Block| func[arm].lanes.preds.len() == 1 && structure.encloses(arm, span.0);
            let mut succs = func[block].lanes.succs.iter().copied();
            return succs.find(|&arm| is_arm(arm) && encloses_users(arm) && is_in_same_loop(arm));
        }
        if head.opcode.flags().intersects(Flags::MAY_LOAD | Flags::CONVERGENT) {
            return None;
        }

        let outwards = std::iter::successors(Some(span.0), |&inner| Some(structure.parent(inner)));
        let mut homes = outwards.take(MOST_STEPS).take_while(|&outer| outer > block).filter(|&it| encloses_users(it));
        let innermost = homes.clone().next()?;
        if let Some(header) = structure.loop_of(innermost).filter(|&header| header > block)
            && !is_phi_source
            && self.unpacks(inst, UNPACKING_STEPS)
            && self.live_bits()[header.index()] > CROWDED_BITS
        {
            return Some(innermost);
        }
        let home = homes.find(|&outer| is_in_same_loop(outer))?;
        let extra_bits = self.extra_bits(inst);
        let is_free = extra_bits <= 0 && !is_phi_source;
        (self.share_a_wait(inst, block, home, extra_bits) || is_free).then_some(home)
    }

    /// Whether later loads can start before an operation that moves, and there is room. If so, it takes or frees that.
    fn share_a_wait(&mut self, inst: Inst, block: Block, home: Block, extra_bits: i32) -> bool {
        let passed = block.index() + 1..home.index() + 1;
        let is_worthwhile = self.awaits_load[self.func.result(inst)]
            && self.loads_before[passed.start] != self.loads_before[passed.end]
            && passed.len() <= MOST_PASSED;
        let has_room = |index: usize| self.live_bits()[index] <= AMPLE_BITS - self.added_bits[index] - extra_bits;
        if !is_worthwhile || extra_bits > 0 && !passed.clone().all(has_room) {
            return false;
        }
        for bits in self.added_bits[passed].iter_mut() {
            *bits += extra_bits;
        }
        true
    }

    /// How much more an operation's sources take than its results. Readers share a source.
    fn extra_bits(&self, inst: Inst) -> i32 {
        let func = self.func;
        let share = |source: Value| weight(func, source) / self.use_counts[source].max(1);
        let read: u32 = func.args(inst).filter(|&source| func.def_inst(source).is_some()).map(share).sum();
        read as i32 - func.results(inst).map(|result| weight(func, result)).sum::<u32>() as i32
    }

    /// Whether an operation takes one of several parts of a loaded word.
    fn unpacks(&self, inst: Inst, steps: u32) -> bool {
        let func = self.func;
        let is_field = matches!(
            func.opcode(inst),
            Opcode::G_LSHR | Opcode::G_ASHR | Opcode::G_AND | Opcode::G_UBFE | Opcode::G_SBFE
        );
        if steps == 0 || !is_field || func.args(inst).skip(1).any(|source| func.constant_bits(source).is_none()) {
            return false;
        }
        let word = func.arg(inst, 0);
        func.def_inst(word).is_some_and(|def| match func.opcode(def) {
            Opcode::G_LOAD | Opcode::SPLIT => self.use_counts[word] > 1,
            _ => self.unpacks(def, steps - 1),
        })
    }

    /// A value counts from its block to that of its last use, whatever the ways between.
    fn live_bits(&self) -> &[i32] {
        self.live_bits.get_or_init(|| {
            let func = self.func;
            let mut changes = vec![0; func.block_count() + 1];
            let mut last_users = func.value_table(0);
            for block in func.blocks() {
                for &inst in &func[block].insts {
                    let is_phi = func.opcode(inst) == Opcode::PHI;
                    for (index, source) in func.args(inst).enumerate() {
                        let user = if is_phi { func[block].lanes.preds[index] } else { block };
                        last_users[source] = user.index().max(last_users[source]);
                    }
                }
            }
            for block in func.blocks() {
                for result in func[block].insts.iter().flat_map(|&inst| func.results(inst)) {
                    let last = last_users[result].max(block.index());
                    changes[block.index() + 1] += i64::from(weight(func, result));
                    changes[last + 1] -= i64::from(weight(func, result));
                }
            }
            let mut live = 0;
            let add = |change: i64| {
                live += change;
                live.min(i32::MAX.into()) as i32
            };
            changes.into_iter().map(add).collect()
        })
    }
}

#[inline]
fn around(a: Span, b: Span) -> Span {
    (a.0.min(b.0), a.1.max(b.1))
}

/// Where the source of a phi is needed: before the blocks that are only an edge, so that those stay empty.
fn before_edge(func: &Function, mut block: Block) -> Block {
    while let [pred] = func[block].lanes.preds[..]
        && func[block].insts.len() == 1
    {
        block = pred;
    }
    block
}

fn is_far_load(head: &Head) -> bool {
    head.opcode == Opcode::G_BUFFER_LOAD
        || head.opcode == Opcode::G_LOAD && matches!(head.memory.space, Space::Global | Space::Flat)
}

/// The bits of registers that a value takes. A boolean takes no VGPR, and so weighs less than a word.
fn weight(func: &Function, value: Value) -> u32 {
    match func.ty(value).bits() {
        1 => 8,
        bits => bits.next_multiple_of(32),
    }
}

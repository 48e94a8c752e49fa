//! Turns divergent branches into operations on the exec mask.
//!
//! Requires selected code in normal form. The lanes' graph stays as it is; this pass adds the wave's graph, and
//! afterwards every terminator follows that one. No block is duplicated, and only one that is a mere edge runs with an
//! empty exec mask.
//!
//! [`Guards`] says which blocks lanes wait for. Each of these gets a *guard* before it: a block that sets exec to the
//! waiting lanes, and skips the block's region if there are none. A jump to a guarded block goes to the next guard
//! where lanes may be waiting. Every other edge, and so every uniform branch, stays a scalar branch. The edge by which
//! a guard skips is critical, and is split only if assignment has a copy for it.
//!
//! The lanes that wait for a block are known in one of three ways:
//!
//! - After a divergent branch, they are the branch's lanes with or without its condition.
//! - Where all lanes of the parent block meet again, they are the parent's.
//! - Otherwise each predecessor adds its lanes to a mask. A boolean phi of a guarded block is gathered likewise.

mod gather;
mod masks;
mod route;
mod strict_quads;
mod whole_wave;

use gcn_isa::{Bank, Opcode, Reg, Target};
use gcn_mir::{Block, Function, Guards, Head, Operand, Phase, Structure, Table, Value};

use crate::gather::{Gathering, Mask, Reader};
use crate::masks::MaskOps;
use crate::route::Routes;
pub use crate::whole_wave::mark_whole_wave;

/// The copies for more phis take longer than a branch round them.
const MOST_UNSKIPPED_PHIS: usize = 4;

/// Structurizes a function.
pub fn structurize(func: &mut Function, target: Target) {
    let structure = Structure::new(func);
    let mut guards = Guards::new(func);
    let mut is_divergent = false;
    for block in func.blocks() {
        if func.opcode(func.terminator(block)) != Opcode::BRANCH_LANES {
            continue;
        }
        if func.is_dead_end(Block::at(block.index() + 1)) {
            branch_to_dead_end(func, block, MaskOps::new(target));
        } else {
            guards.diverge(func, &structure, block, |_| {});
            is_divergent = true;
        }
    }
    if is_divergent {
        let routes = Routes::new(func, &structure, &guards);
        let count = func.block_count();
        func.reserve_blocks(func.blocks().filter(|&block| guards.is_guarded(block)).count());
        let mut structurizer = Structurizer {
            ops: MaskOps::new(target),
            entrances: func.blocks().collect(),
            saved_exec: func.block_table(None),
            conditions: func.block_table(None),
            order: Vec::with_capacity(2 * count),
            gathering: Gathering::default(),
            func,
            structure,
            guards,
            routes,
        };
        structurizer.run();
    } else {
        for block in func.blocks() {
            func[block].wave = func[block].lanes.clone();
        }
    }
    func.phase = Phase::Structurized;
}

/// Has the whole wave take the dead end after `block` if any lane does, with those lanes active.
fn branch_to_dead_end(func: &mut Function, block: Block, ops: MaskOps) {
    let branch = func.terminator(block);
    let dead_end = Block::at(block.index() + 1);
    let is_first = func[block].lanes.succs[0] == dead_end;
    let (lanes, has_any) = ops.select_lanes(func, block, func.uses(branch)[0], is_first);
    func[branch].opcode = Opcode::BRANCH_SCC;
    func.set_uses(branch, [Operand::fixed(has_any, Reg::SCC)]);
    if !is_first {
        func[block].lanes.succs.swap(0, 1);
    }
    ops.set_exec(func, dead_end, lanes.into());
    let body = func[dead_end].insts.split_last_mut().expect("a block ends with a terminator").1;
    body.rotate_right(1);
}

struct Structurizer<'a> {
    func: &'a mut Function,
    structure: Structure,
    guards: Guards,
    routes: Routes,
    ops: MaskOps,
    /// Where the wave enters each block: at its guard, or at the block itself.
    entrances: Table<Block, Block>,
    /// The lanes of each block, where a guard needs them.
    saved_exec: Table<Block, Option<Value>>,
    /// The condition of each divergent branch.
    conditions: Table<Block, Option<Value>>,
    order: Vec<Block>,
    gathering: Gathering,
}

impl Structurizer<'_> {
    fn run(&mut self) {
        let blocks = self.func.blocks();
        for block in blocks.clone() {
            if self.guards.is_guarded(block) {
                self.entrances[block] = self.func.new_jump_block(self.source(block));
            } else {
                // Its edges stay, in the order that its phis expect.
                self.func[block].wave.preds = self.func[block].lanes.preds.clone();
            }
        }
        for block in blocks {
            if self.guards.is_guarded(block) {
                self.build_guard(block);
            }
            self.order.push(block);
            self.leave(block);
        }
        std::mem::take(&mut self.gathering).resolve(self.func, &self.order, self.ops);
        self.func.reorder_blocks(&self.order);
    }

    fn source(&self, block: Block) -> u32 {
        self.func[self.func.terminator(block)].source
    }

    /// The lanes that ran `block`.
    fn lanes_of(&mut self, block: Block) -> Operand {
        (*self.saved_exec[block].get_or_insert_with(|| self.ops.save_exec(self.func, block))).into()
    }

    fn build_guard(&mut self, block: Block) {
        let guard = self.entrances[block];
        self.order.push(guard);
        self.gather_boolean_phis(block, guard);

        let parent = self.structure.parent(block);
        let preds = self.func[block].lanes.preds.clone();
        let mut may_be_empty = true;
        if let Some(condition) = self.conditions[parent].filter(|_| preds[..] == [parent]) {
            let is_taken = self.func[parent].lanes.succs[0] == block;
            let lanes = self.lanes_of(parent);
            self.ops.restrict_exec(self.func, guard, lanes, condition.into(), is_taken);
        } else if self.routes.reconverges(block) {
            let lanes = self.lanes_of(parent);
            self.ops.set_exec(self.func, guard, lanes);
            self.saved_exec[block] = lanes.as_value();
            may_be_empty = false;
        } else {
            let reader = Reader::Inst(self.ops.set_exec(self.func, guard, Operand::Off));
            self.gathering.add(guard, reader, preds.iter().map(|&pred| (pred, Mask::All)));
        }

        self.func.add_wave_edge(guard, block);
        if let Some(next) = self.routes.after_skip(block).filter(|&next| may_be_empty && !self.is_edge_to(block, next))
        {
            let terminator = self.func.terminator(guard);
            self.func[terminator].opcode = Opcode::BRANCH_EXEC;
            self.func.add_wave_edge(guard, self.entrances[next]);
        }
    }

    /// Whether a block only hands its lanes and a few values on, and the wave then goes to `next`.
    ///
    /// That is quicker done than skipped, and with no skip the masks that it adds to need no phis.
    fn is_edge_to(&self, block: Block, next: Block) -> bool {
        let func = &*self.func;
        let [succ] = func[block].lanes.succs[..] else { return false };
        func[block].insts.len() == 1
            && self.guards.is_guarded(succ)
            && self.routes.after(block) == next
            && func[succ].insts.get(MOST_UNSKIPPED_PHIS).is_none_or(|&inst| func.opcode(inst) != Opcode::PHI)
    }

    /// Lanes reach a guarded block at different times, so its lane masks are put together bit by bit.
    fn gather_boolean_phis(&mut self, block: Block, guard: Block) {
        let func = &mut *self.func;
        let phi_count = func.phis(block).len();
        let mut kept = 0;
        for place in 0..phi_count {
            let phi = func[block].insts[place];
            if func.bank(func.result(phi)) != Some(Bank::Vcc) {
                func[block].insts[kept] = phi;
                kept += 1;
                continue;
            }
            let sources = func[block].lanes.preds.iter().zip(func.uses(phi));
            let parts = sources.filter_map(|(&pred, &source)| Some((pred, Mask::of(source)?)));
            self.gathering.add(guard, Reader::Value(func.result(phi)), parts);
        }
        func[block].insts.drain(kept..phi_count);
    }

    /// Gives a block its successors on the wave's graph.
    fn leave(&mut self, block: Block) {
        let succs = self.func[block].lanes.succs.clone();
        if !succs.first().is_some_and(|&succ| self.guards.is_guarded(succ)) {
            self.func[block].wave.succs = succs;
            return;
        }
        let terminator = self.func.terminator(block);
        self.conditions[block] = self.func.args(terminator).next();
        self.func[terminator] = Head::new(Opcode::JUMP, self.source(block));
        self.func.set_uses(terminator, []);
        self.func.add_wave_edge(block, self.entrances[self.routes.after(block)]);
    }
}

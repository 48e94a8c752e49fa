//! The order in which the walk goes through the old blocks, which goes back where a loop is unrolled or rotated.

use gcn_isa::{Opcode, Type};
use gcn_mir::{Block, Function, Inst, InstFlags, Unroll, Value};
use gcn_simplify::Counter;
use smallvec::SmallVec;

use super::{Frame, Walk};
use crate::plan::{Variable, has_one_source};
use crate::unroll::Action;

/// How many operations deep the next value of a phi is worked out from its first.
const MOST_TRIED: u32 = 3;

/// An old loop that the walk is in.
struct Open {
    header: Block,
    /// How many copies of its body have been finished.
    copies: u32,
    /// The loop that it becomes, once that has started.
    new: Option<NewLoop>,
}

/// A new loop whose latch is yet to come.
struct NewLoop {
    header: Block,
    /// The old block that its header is a copy of.
    origin: Block,
    /// Each phi, and what it stands for.
    phis: Vec<(Inst, Carried)>,
}

#[derive(Clone, Copy)]
enum Carried {
    /// The old phi at this place.
    Phi(usize),
    Variable(Variable),
}

impl Walk<'_> {
    /// Copies a function, starting in the current block.
    pub(super) fn copy_blocks(&mut self, frame: &mut Frame<'_>) {
        let old = frame.old;
        let plan = frame.plan;
        let after = |block: Block| Block::at(block.index() + 1);
        self.copy_block(frame, Block::ENTRY);
        let mut open: Vec<Open> = Vec::new();
        let mut block = after(Block::ENTRY);
        loop {
            if let Some(mut ended) = open.pop_if(|inner| plan.loops.last(inner.header) < block) {
                ended.copies += 1;
                if let Some(next) = self.go_round(frame, &mut ended) {
                    block = next;
                    open.push(ended);
                }
            } else if block.index() == old.block_count() {
                return;
            } else if !plan.loops.is_header(block) {
                frame.outcome = open.last().and_then(|inner| known_outcome(frame, inner, block));
                self.enter_and_copy(frame, block);
                block = after(block);
            } else if frame.incoming[block].is_empty() {
                block = after(plan.loops.last(block));
            } else {
                let mut entered = Open { header: block, copies: 0, new: None };
                block = self.go_round(frame, &mut entered).expect("an edge leads into the loop");
                open.push(entered);
            }
        }
    }

    /// Takes the edges to the header of an old loop. Gives the block to go on with, unless the loop is done.
    fn go_round(&mut self, frame: &mut Frame<'_>, open: &mut Open) -> Option<Block> {
        let header = open.header;
        let body = Block::at(header.index() + 1);
        let action = frame.plan.actions[header];
        frame.outcome = known_outcome(frame, open, header);
        if matches!(action, Action::Rotate) {
            self.enter_and_copy(frame, header);
            if let Some(new) = open.new.take() {
                self.close_loop(frame, new);
                return None;
            }
            if open.copies > 0 {
                return None;
            }
            open.new = self.open_loop(frame, header, body);
            return Some(Block::at(body.index() + 1));
        }

        let is_plain_copy = match action {
            Action::Peel(turns) => open.copies < turns,
            Action::Repeat { times, .. } => (1..times).contains(&open.copies),
            Action::Keep | Action::Rotate => false,
        };
        if is_plain_copy && !frame.incoming[header].is_empty() {
            self.enter_and_copy(frame, header);
        } else if let Some(new) = open.new.take() {
            self.close_loop(frame, new);
            return None;
        } else {
            open.new = Some(self.open_loop(frame, header, header)?);
        }
        Some(body)
    }

    /// Starts a new loop for an old one with a copy of the block `origin`, if any edge leads there.
    fn open_loop(&mut self, frame: &mut Frame<'_>, old_header: Block, origin: Block) -> Option<NewLoop> {
        let old = frame.old;
        let plan = frame.plan;
        let edges = frame.take_edges(origin);
        if edges.is_empty() {
            return None;
        }
        self.head_of(frame, old[origin].insts[0]);
        let entering = self.merge(&edges, old.phis(origin).len(), origin);
        let preheader = self.out.block();
        self.jump();
        let header = self.start_block(preheader);
        self.out.func.add_edge(preheader, header);
        self.out.func[header].unroll = match plan.actions[old_header] {
            Action::Keep | Action::Rotate => old[old_header].unroll,
            Action::Peel(_) | Action::Repeat { .. } => Unroll::Never,
        };
        self.history.forget(plan.written[old_header]);

        let mut phis = Vec::new();
        for &variable in plan.carried(old_header) {
            let start = self.variables.read(variable, self.out.func);
            let phi = self.open_phi(start);
            self.variables.write(variable, self.out.func.result(phi));
            phis.push((phi, Carried::Variable(variable)));
        }
        for (place, (&old_phi, start)) in old.phis(origin).iter().zip(entering).enumerate() {
            let result = old.result(old_phi);
            let at_start = self.out.func.constant_bits(start);
            let comes_back = |bits| {
                old.uses(old_phi).len() == 2
                    && old[origin].lanes.preds[1] >= origin
                    && value_if(old, old.arg(old_phi, 1), (result, bits), MOST_TRIED) == at_start
            };
            let stays = origin == old_header && (has_one_source(old, old_phi) || at_start.is_some_and(comes_back));
            let mut value = start;
            if !stays {
                let phi = self.open_phi(start);
                phis.push((phi, Carried::Phi(place)));
                let is_plain = origin == old_header && plan.loops.ends(old, origin).is_some();
                let counter = Counter::of(old, old_phi).filter(|_| is_plain);
                let zeros = counter.map_or(0, |counter| self.zeros_of_counter(frame, origin, counter, start));
                value = self.out.assume_zeros(self.out.func.result(phi), zeros);
            }
            self.define(frame, result, value);
        }
        frame.outcome = frame.outcome.filter(|_| origin == old_header);
        self.copy_block(frame, origin);
        Some(NewLoop { header, origin, phis })
    }

    fn open_phi(&mut self, start: Value) -> Inst {
        let ty = self.out.func.ty(start);
        let result = self.out.new_value(ty);
        let later = self.out.func.undef(ty);
        let phi = self.out.func.new_inst(self.out.head(Opcode::PHI, Type::VOID), [result], [start, later]);
        self.out.append(phi);
        phi
    }

    fn zeros_of_counter(&self, frame: &Frame<'_>, header: Block, mut counter: Counter, start: Value) -> u64 {
        let bits = self.out.func.ty(start).bits().min(64);
        let at_start = self.out.known_zeros(start);
        let mut zeros = 0;
        if counter.step > 0 && counter.flags.contains(InstFlags::NSW) && self.out.is_positive(start) {
            zeros |= 1 << (bits - 1);
        }
        if let Some(turns) = frame.plan.most_turns[header] {
            let most_at_start = !at_start & u64::MAX >> (64 - bits);
            let last = i128::from(most_at_start) + i128::from(turns - 1) * i128::from(counter.step);
            let is_constant = self.out.func.constant_bits(start).is_some();
            if let Ok(last) = u64::try_from(last).map(|last| last.max(most_at_start))
                && (counter.step > 0 || is_constant)
            {
                zeros |= u64::MAX.unbounded_shl(u64::BITS - last.leading_zeros());
            }
        }
        if let Action::Repeat { times, .. } = frame.plan.actions[header] {
            counter.step = counter.step.wrapping_mul(times.into());
        }
        zeros | counter.low_zeros(at_start)
    }

    /// Leads the edges that wait for the origin of a new loop back to its header, through a latch.
    fn close_loop(&mut self, frame: &mut Frame<'_>, new: NewLoop) {
        let edges = frame.take_edges(new.origin);
        if edges.is_empty() {
            for (phi, _) in new.phis {
                let start = self.out.func.uses(phi)[0];
                self.out.func.set_uses(phi, [start]);
            }
            return;
        }
        let next = self.merge(&edges, frame.old.phis(new.origin).len(), new.origin);
        self.jump();
        let latch = self.out.block();
        self.out.func.add_edge(latch, new.header);
        for (phi, carried) in new.phis {
            let value = match carried {
                Carried::Phi(place) => next[place],
                Carried::Variable(variable) => self.variables.read(variable, self.out.func),
            };
            self.out.func.replace_arg(phi, 1, value);
        }
    }
}

/// The constant that a value is, if another is a given one.
fn value_if(func: &Function, value: Value, given: (Value, u64), depth: u32) -> Option<u64> {
    if value == given.0 {
        return Some(given.1);
    }
    let Some(def) = func.def_inst(value) else { return func.constant_bits(value) };
    if depth == 0 || !super::is_plain(func, def) || func.ty(value).is_vector() || func.uses(def).len() > 3 {
        return None;
    }
    let sources = func.args(def).map(|source| value_if(func, source, given, depth - 1));
    func.attributes.fold(func.operator(def), &sources.collect::<Option<SmallVec<[u64; 3]>>>()?)
}

/// The outcome of a block's branch in this copy of a loop that is unrolled in part.
fn known_outcome(frame: &Frame<'_>, open: &Open, block: Block) -> Option<bool> {
    match frame.plan.actions[open.header] {
        Action::Repeat { test, testing_copy, .. } if test.block == block && open.copies != testing_copy => {
            Some(test.stays_if)
        }
        _ => None,
    }
}

//! Starts new blocks where edges meet, with phis for the values that differ.

use gcn_isa::{Opcode, Type};
use gcn_mir::{Block, Inst, Value};
use gcn_simplify::Values;
use smallvec::SmallVec;

use super::{Frame, Walk};
use crate::threading::Decider;

/// The most phis of a block among which an equal one is looked for.
const MOST_COMPARED: usize = 32;

/// A new edge whose target is not there yet.
#[derive(Clone, Copy)]
pub struct Edge {
    pub from: Block,
    /// Which successor of that it is.
    pub slot: u32,
    /// Where the values that it carries start in [`Walk::sources`].
    pub sources: u32,
}

pub type Incoming = SmallVec<[Edge; 2]>;

impl Walk<'_> {
    /// Adds a successor to the current block, which carries the values from `sources` on.
    pub(super) fn new_edge(&mut self, sources: usize) -> Edge {
        let from = self.out.block();
        let succs = &mut self.out.func[from].lanes.succs;
        succs.push(from);
        Edge { from, slot: succs.len() as u32 - 1, sources: sources as u32 }
    }

    /// Ends the current block with a jump.
    pub(super) fn jump(&mut self) {
        let jump = self.out.func.new_bare_inst(self.out.head(Opcode::JUMP, Type::VOID));
        self.out.append(jump);
    }

    /// Starts a block, which as yet has no predecessor.
    pub(super) fn start_block(&mut self, parent: Block) -> Block {
        let block = self.out.func.new_block();
        self.variables.enter(block, parent, &self.out.dominance);
        self.out.enter_block(block, parent);
        self.facts.inherit(block, parent);
        block
    }

    /// Goes on where some edges meet, each of which carries `count` values. Gives what those are there.
    ///
    /// The variables that are live at the start of the old block `live_in` are merged too.
    pub(super) fn merge(&mut self, edges: &[Edge], count: usize, live_in: Block) -> Values {
        let carried = |this: &Self, edge: &Edge, index: usize| this.sources[edge.sources as usize + index];
        if let [edge] = edges
            && edge.from == self.out.block()
            && self.out.pop_if(Opcode::JUMP).is_some()
        {
            self.out.func[edge.from].lanes.succs.clear();
            return (0..count).map(|index| carried(self, edge, index)).collect();
        }

        let dominance = &self.out.dominance;
        let parent =
            edges.iter().rev().map(|edge| edge.from).reduce(|a, b| dominance.common(a, b)).expect("there is an edge");
        let changed = self.variables.changed(edges.iter().map(|edge| edge.from), parent, live_in, dominance);
        let mut of_variables = Vec::with_capacity(changed.len() * edges.len());
        for edge in edges.iter().filter(|_| !changed.is_empty()) {
            self.variables.go_to(edge.from, dominance);
            of_variables.extend(changed.iter().map(|&variable| self.variables.read(variable, self.out.func)));
        }

        let block = self.start_block(parent);
        for edge in edges {
            self.out.func[edge.from].lanes.succs[edge.slot as usize] = block;
            self.out.func[block].lanes.preds.push(edge.from);
        }
        if let [edge] = edges {
            self.facts.note_edge(self.out.func, edge, block);
        }

        let mut phis = Vec::new();
        let mut column = Values::new();
        for (index, &variable) in changed.iter().enumerate() {
            column.clear();
            column.extend(of_variables[index..].iter().step_by(changed.len()).copied());
            let value = self.phi(&column, &mut phis);
            self.variables.write(variable, value);
        }
        let merge_one = |index| {
            column.clear();
            column.extend(edges.iter().map(|edge| carried(self, edge, index)));
            self.phi(&column, &mut phis)
        };
        (0..count).map(merge_one).collect()
    }

    fn phi(&mut self, sources: &[Value], made: &mut Vec<Inst>) -> Value {
        let func = &*self.out.func;
        let first = sources.iter().copied().find(|&source| !func.is_undef(source)).unwrap_or(sources[0]);
        // An undefined source may be the same as the others, if those are defined on its path too.
        let is_same = |source: Value| source == first || func.is_undef(source) && func.def_inst(first).is_none();
        if sources.iter().all(|&source| is_same(source)) {
            return first;
        }
        let is_equal = |&&phi: &&Inst| func.args(phi).eq(sources.iter().copied());
        if let Some(&equal) = made.iter().rev().take(MOST_COMPARED).find(is_equal) {
            return func.result(equal);
        }

        let zeros = sources.iter().fold(u64::MAX, |all, &source| all & self.out.known_zeros(source));
        let result = self.out.new_value(self.out.func.ty(first));
        let phi = self.out.func.new_inst(self.out.head(Opcode::PHI, Type::VOID), [result], sources.iter().copied());
        self.out.append(phi);
        made.push(phi);
        if self.out.func.ty(first).is_float() { result } else { self.out.assume_zeros(result, zeros) }
    }

    /// Merges the edges into an old block, and gives its phis their values.
    pub(super) fn enter(&mut self, frame: &mut Frame<'_>, block: Block, edges: &[Edge]) {
        let old = frame.old;
        let phis = frame.old.phis(block);
        self.head_of(frame, old[block].insts[0]);
        let values = self.merge(edges, phis.len(), block);
        for (&phi, value) in phis.iter().zip(values) {
            self.define(frame, old.result(phi), value);
        }
    }

    /// Copies an old block for the edges that wait for it. One that is threaded is copied for each outcome.
    pub(super) fn enter_and_copy(&mut self, frame: &mut Frame<'_>, block: Block) {
        let mut edges = frame.take_edges(block);
        let threaded = frame.plan.threaded[block];
        let condition =
            matches!(threaded, Some(Decider::Branch)).then(|| frame.old.arg(frame.old.terminator(block), 0));
        let condition = condition.and_then(|old| frame.values[old].expand());
        let decider = |this: &Self, edge: &Edge| match threaded? {
            Decider::Phi(place) => {
                this.out.func.constant_bits(this.sources[edge.sources as usize + usize::from(place)])
            }
            Decider::Branch => this.facts.on_edge(this.out.func, edge, condition?).map(u64::from),
        };
        if threaded.is_some() {
            edges.sort_by_key(|edge| decider(self, edge));
        }
        let mut rest = &edges[..];
        while let Some(first) = rest.first() {
            let group;
            (group, rest) =
                rest.split_at(rest.iter().take_while(|edge| decider(self, edge) == decider(self, first)).count());
            self.enter(frame, block, group);
            self.copy_block(frame, block);
        }
    }
}

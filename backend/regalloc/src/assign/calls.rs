//! Keeps the atoms that live across a call in preserved registers, so that they need not move at each call and back.

use gcn_isa::{Convention, Opcode};
use gcn_mir::{Block, Table};
use smallvec::SmallVec;

use super::Assigner;
use super::placement::Offer;
use super::state::Location;
use crate::atoms::{Atom, Pool, Span};
use crate::steps::Step;
use crate::units::Units;

/// What the calls of a function mean for one pool.
#[derive(Default)]
pub struct Calls<const WORDS: usize> {
    /// Whether each atom lives across one. Empty if there is none.
    crosses: Table<Atom, bool>,
    preserved: Units<WORDS>,
    /// The blocks that have one with something live after it, rising.
    blocks: Vec<Block>,
}

impl<const WORDS: usize> Calls<WORDS> {
    #[inline]
    pub fn are_crossed_by(&self, span: Span) -> bool {
        self.crosses.get(span.first) == Some(&true)
    }
}

impl<const WORDS: usize> Assigner<'_, WORDS> {
    pub(super) fn find_calls(&mut self) {
        self.calls = Calls::default();
        if !self.func.resources.has_calls || self.pool == Pool::WholeWave {
            return;
        }
        let mut crosses = Table::new(self.atoms.data.len(), false);
        let mut blocks = Vec::new();
        let is_call = |step: &Step| step.opcode == Opcode::CALL;
        for block in self.func.blocks() {
            let steps = self.steps.of(block, self.pool);
            if !steps.iter().any(is_call) {
                continue;
            }
            if !self.func.edges(self.pool.graph(), block).succs.is_empty() {
                blocks.push(block);
            }
            let atoms = &*self.atoms;
            let phis = self.liveness.phis(block, self.pool);
            let at_start = self.liveness.at_start(block, self.pool).iter().copied();
            let at_start = at_start.chain(phis.iter().flat_map(|phi| atoms.list[phi.span.range()].iter().copied()));
            let at_start: Vec<_> = at_start.collect();
            for &atom in at_start.iter() {
                self.last_use[atom] = 0;
            }
            self.find_last_uses(block, steps);

            let mut next_call = super::LIVE_OUT;
            for step in steps.iter().rev() {
                // A constant is made again after the call.
                let is_constant = step.opcode == Opcode::COPY && self.func.uses(step.inst)[0].as_imm().is_some();
                for result in step.results(self.ports).iter().filter(|_| !is_constant) {
                    self.atoms.for_each(result.span, |atom| crosses[atom] |= self.last_use[atom] > next_call);
                }
                if is_call(step) {
                    next_call = step.position;
                }
            }
            for &atom in &at_start {
                crosses[atom] |= self.last_use[atom] > next_call;
            }
        }
        // The call itself writes the return address.
        let survives = |reg| self.target.convention().preserves(reg) && !Convention::RETURN_ADDRESS.overlaps(reg);
        let preserved = self.allocatable & Units::of_registers(self.pool.file(), survives);
        self.calls = Calls { crosses, preserved, blocks };
    }

    /// A preserved place among `free` for new atoms that cross a call, unless their group has a place already.
    #[cold]
    pub(super) fn preserved_place(&mut self, span: Span, free: Units<WORDS>, near: Option<u16>) -> Option<u16> {
        if self.planned(span.first).is_some() {
            return None;
        }
        let free = free & self.calls.preserved;
        let offer = Offer { free: &free, wanted: &Units::default(), near, follows_web: true };
        self.preferred_place(span, offer).or_else(|| self.first_fit(free, span.units()))
    }

    /// Has the atoms that cross a call start a block in preserved registers. If there are too few, the others stay in
    /// their slots throughout a loop that calls.
    pub(super) fn shelter(&mut self, block: Block) {
        if self.calls.crosses.is_empty() {
            return;
        }
        let latch = self.func.edges(self.pool.graph(), block).preds.last().copied().filter(|&pred| pred >= block);
        let next_call = self.calls.blocks.get(self.calls.blocks.partition_point(|&other| other < block));
        let is_calling_loop = latch.zip(next_call).is_some_and(|(latch, &call)| call <= latch);
        let live = self.liveness.at_start(block, self.pool);
        let places = self.liveness.places(block, self.pool);
        let mut free = self.calls.preserved;
        for (&atom, location) in live.iter().zip(&self.edges.entry_locations[places.clone()]) {
            if let Some(unit) = location.unit() {
                free.remove(unit..unit + self.size(atom));
            }
        }

        // The words of a tuple stay together.
        let mut bases: SmallVec<[(u32, Option<u16>); 16]> = SmallVec::new();
        for (&atom, place) in live.iter().zip(places) {
            let location = self.edges.entry_locations[place];
            let is_exposed = location.unit().is_some_and(|unit| !self.calls.preserved.has_any(unit..unit + 1));
            if !is_exposed || !self.calls.crosses[atom] {
                continue;
            }
            let data = self.atoms[atom];
            let units = self.atoms.groups[data.group as usize].units;
            let base = bases.iter().find(|it| it.0 == data.group).map(|it| it.1).unwrap_or_else(|| {
                let base = free.first_run(units, self.alignment(units)).filter(|_| !location.is_constant());
                if let Some(base) = base {
                    free.remove(base..base + units);
                }
                bases.push((data.group, base));
                base
            });
            if let Some(unit) = base.map(|base| base + data.offset) {
                self.edges.entry_locations[place] = Location::new(Some(unit), location.backing());
                self.state.touch(unit..unit + self.size(atom));
            } else if is_calling_loop {
                self.edges.entry_locations[place] = self.state.spilled(location.backing());
            }
        }
    }
}

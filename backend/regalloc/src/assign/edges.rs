//! Carries the state of assignment from a block to its successors.

use gcn_mir::{Block, Inst, Operand};
use smallvec::SmallVec;

use super::Assigner;
use super::state::Home;
use crate::atoms::Atom;
use crate::liveness::Liveness;
use crate::units::Units;

/// One atom of a phi, and what the current edge gives it.
struct Incoming {
    atom: Atom,
    from: Operand,
    current: Home,
}

/// The places that the phis of one block have set aside for groups that are still to be defined.
#[derive(Default)]
struct LaterTuples {
    bases: Vec<(u32, u16)>,
    taken: Units,
}

impl Assigner<'_> {
    fn our_phis(&self, block: Block) -> SmallVec<[Inst; 8]> {
        self.func.phis(block).iter().copied().filter(|&phi| self.is_ours(phi)).collect()
    }

    /// Makes the state that of the live atoms at the start of a block, without its phis.
    fn load_entry(&mut self, block: Block) {
        self.state.clear();
        let homes = &self.entry_homes[self.liveness.live_in.span(Liveness::row(block, self.pool))];
        for (&atom, &home) in self.liveness.at_start(block, self.pool).iter().zip(homes) {
            self.state.settle(atom, self.atoms.data[atom.index()].units.into(), home);
        }
    }

    pub(super) fn enter(&mut self, block: Block) {
        self.load_entry(block);
        for phi in self.our_phis(block) {
            for &atom in self.atoms.of(self.func.result(phi)) {
                self.state.settle(atom, self.atoms.data[atom.index()].units.into(), self.phi_homes[atom.index()]);
            }
        }
    }

    /// Ends `block` with the copies that its edge to `succ` needs. Only a block's single edge can need any.
    pub(super) fn cross_edge(&mut self, block: Block, succ: Block) {
        let live = self.liveness.at_start(succ, self.pool);
        let span = self.liveness.live_in.span(Liveness::row(succ, self.pool));
        let phis = self.our_phis(succ);
        let incoming = self.incoming(block, &phis);

        let is_first = !std::mem::replace(&mut self.is_entered[succ.index()], true);
        if is_first {
            let homes = &mut self.entry_homes[span.clone()];
            homes.iter_mut().zip(live).for_each(|(home, atom)| *home = self.state.homes[atom.index()]);
            self.spill_before_loop(succ);
        }
        for (&atom, &wanted) in live.iter().zip(&self.entry_homes[span]) {
            let (current, size) = (self.state.homes[atom.index()], self.atoms.data[atom.index()].units.into());
            if current != wanted {
                self.state.supply(self.state.operand(current, size), current, wanted, size);
            }
        }
        if is_first && !phis.is_empty() {
            self.place_phis(succ, &phis, &incoming);
        }
        for Incoming { atom, from, current } in incoming {
            self.state.supply(from, current, self.phi_homes[atom.index()], self.size(atom));
        }
        let source = self.func[self.func.terminator(block)].source;
        if let Some(copy) = self.state.finish_copy(self.func, source) {
            self.func.insert_at_end(block, copy);
        }
    }

    fn incoming(&self, block: Block, phis: &[Inst]) -> Vec<Incoming> {
        let mut incoming = Vec::with_capacity(phis.len());
        for &phi in phis {
            let source = self.func.uses(phi)[self.liveness.phi_index(block, self.pool)];
            for (word, &atom) in self.atoms.of(self.func.result(phi)).iter().enumerate() {
                let current = source.as_value().map(|value| self.state.homes[self.atoms.of(value)[word].index()]);
                let from = match (current, source.as_imm()) {
                    (Some(home), _) => self.state.operand(home, self.size(atom)),
                    (None, Some(bits)) => Operand::imm(bits.unbounded_shr(32 * word as u32) as u32),
                    (None, None) => Operand::Off,
                };
                incoming.push(Incoming { atom, from, current: current.unwrap_or(Home::NOWHERE) });
            }
        }
        incoming
    }

    fn place_phis(&mut self, block: Block, phis: &[Inst], incoming: &[Incoming]) {
        self.load_entry(block);
        // Those that can stay where their sources are go first, so that no other takes the place.
        let mut displaced = Vec::new();
        let mut later = LaterTuples::default();
        let mut first_word = 0;
        for &phi in phis {
            let span = self.atoms.span(self.func.result(phi));
            let free = self.allocatable & !self.state.occupied;
            let near = incoming[first_word].current.unit.or_else(|| self.in_later_tuple(phi, free, &mut later));
            match self.preferred_place(span, free, near) {
                Some(unit) => self.define(span, unit),
                None => displaced.push(span),
            }
            first_word += span.range().len();
        }
        for span in displaced {
            if let Some(unit) = self.first_fit(self.allocatable & !self.state.occupied, self.length(span)) {
                self.define(span, unit);
                continue;
            }
            self.keep_promise(span);
            for index in span.range() {
                let home = Home { unit: None, slot: Some(self.state.take_slot()) };
                self.state.homes[self.atoms.list[index].index()] = home;
            }
        }
        incoming.iter().for_each(|each| self.phi_homes[each.atom.index()] = self.state.homes[each.atom.index()]);
    }

    /// A place for a phi that lets a tuple which another edge brings, such as a load's, arrive without copies.
    fn in_later_tuple(&self, phi: Inst, free: Units, later: &mut LaterTuples) -> Option<u16> {
        let mut sources = self.func.args(phi).map(|source| self.atoms.data[self.atoms.of(source)[0].index()]);
        let source = sources.find(|source| {
            let group = &self.atoms.groups[source.group as usize];
            group.units > source.units.into() && group.base.is_none()
        })?;
        if let Some(&(_, base)) = later.bases.iter().find(|known| known.0 == source.group) {
            return Some(base + source.offset);
        }
        let units = self.atoms.groups[source.group as usize].units;
        let base = self.first_fit(free & !later.taken, units)?;
        later.taken.insert(base..base + units);
        later.bases.push((source.group, base));
        Some(base + source.offset)
    }

    /// If the loop that `header` starts needs too many registers, spills ahead of it what it will have to.
    fn spill_before_loop(&mut self, header: Block) {
        let live = self.liveness.at_start(header, self.pool);
        let first_home = self.liveness.live_in.span(Liveness::row(header, self.pool)).start;
        for index in self.outlook.victims_of_loop(header, live) {
            let home = &mut self.entry_homes[first_home + index];
            *home = Home { unit: None, slot: home.slot.or_else(|| Some(self.state.take_slot())) };
        }
    }
}

//! Reloads ahead of need. An instruction that must wait for scratch memory shares that wait with those soon after it.

use gcn_mir::Inst;

use super::Assigner;
use super::state::Backing;
use crate::atoms::{Span, is_renaming};

/// How many instructions ahead it looks, and the most words that it fetches for them.
const WINDOW: usize = 96;
const MOST_WORDS: u16 = 24;

impl Assigner<'_> {
    /// Whether any atom of a run is in a slot alone.
    pub(super) fn is_spilled(&self, span: Span) -> bool {
        let homes = self.atoms.list[span.range()].iter().map(|atom| self.state.homes[atom.index()]);
        homes.into_iter().any(|home| home.unit().is_none() && matches!(home.backing(), Backing::Slot(_)))
    }

    /// Adds to the pending copy. The current instruction has all its registers.
    #[cold]
    pub(super) fn reload_ahead(&mut self, ahead: &[Inst]) {
        let mut words_left = MOST_WORDS.min(self.allocatable.count() / 8);
        for &inst in ahead.iter().take(WINDOW) {
            if self.func.opcode(inst) == gcn_isa::Opcode::CALL {
                return;
            }
            for index in (0..self.func.uses(inst).len())
                .filter(|_| !is_renaming(self.func.opcode(inst)))
                .collect::<smallvec::SmallVec<[_; 8]>>()
            {
                let source =
                    self.func.uses(inst)[index].as_value().filter(|&value| self.atoms.pool_of(value) == self.pool);
                let Some(span) = source.map(|value| self.atoms.span(value)).filter(|&span| self.is_spilled(span))
                else {
                    continue;
                };
                let is_absent = |atom: &crate::atoms::Atom| {
                    let home = self.state.homes[atom.index()];
                    home.unit().is_none() && home.backing() != Backing::Nothing
                };
                if !self.atoms.list[span.range()].iter().all(is_absent) {
                    continue;
                }
                let (length, usable) = (span.units(), self.allocatable & !self.state.locked);
                let is_idle = |&start: &u16| {
                    let mut owners = (start..start + length).filter_map(|unit| self.state.owner(unit));
                    owners.all(|atom| self.outlook.distance_from(atom, self.now) > 2 * WINDOW as u32)
                };
                let unit = self
                    .first_fit(usable & !self.state.occupied, length)
                    .or_else(|| self.cheapest_run(usable, length).filter(is_idle));
                let Some((unit, left)) = unit.zip(words_left.checked_sub(length.div_ceil(2))) else { return };
                self.bring(span, unit, false);
                words_left = left;
            }
        }
    }
}

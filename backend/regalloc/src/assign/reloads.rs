//! Reloads ahead of need. An instruction that must wait for scratch memory shares that wait with those soon after it.

use gcn_isa::Opcode;

use super::Assigner;
use super::state::Backing;
use crate::atoms::{Atom, Span};
use crate::steps::{Port, Step};

/// How many instructions ahead it looks, and the most words that it fetches for them.
const WINDOW: u32 = 96;
const MOST_WORDS: u16 = 40;
/// What makes way for a reload is needed twice as far ahead, and this much further.
const MARGIN: u32 = 32;

impl<const WORDS: usize> Assigner<'_, WORDS> {
    /// Whether any atom of a run is in a slot alone.
    pub(super) fn is_spilled(&self, span: Span) -> bool {
        let locations = self.atoms.list[span.range()].iter().map(|atom| self.state.locations[*atom]);
        locations
            .into_iter()
            .any(|location| location.unit().is_none() && matches!(location.backing(), Backing::Slot(_)))
    }

    /// Adds to the pending copy. The current instruction has all its registers.
    #[cold]
    pub(super) fn reload_ahead(&mut self, ahead: &[Step]) {
        let mut words_left = MOST_WORDS.min(self.allocatable.count() / 6);
        let end = self.now + WINDOW;
        for step in ahead.iter().take_while(|step| step.position <= end && step.opcode != Opcode::CALL) {
            for &Port { span, .. } in step.sources(self.ports) {
                let can_move = |atom: &Atom| match self.state.locations[*atom].unit() {
                    Some(unit) => !self.state.locked.has_any(unit..unit + 1),
                    None => self.state.locations[*atom].backing() != Backing::Nothing,
                };
                if !self.is_spilled(span) || !self.atoms.list[span.range()].iter().all(can_move) {
                    continue;
                }
                let length = span.units();
                let usable = self.allocatable & !self.state.locked;
                let is_idle = |&start: &u16| {
                    let mut owners = (start..start + length).filter_map(|unit| self.state.owner(unit));
                    owners.all(|atom| {
                        self.next_uses.distance_from(atom, self.now) > 2 * (step.position - self.now) + MARGIN
                    })
                };
                let unit = self
                    .completable_run(span)
                    .or_else(|| self.first_fit(usable & !self.state.occupied, length))
                    .or_else(|| self.cheapest_run(usable, length).filter(is_idle));
                let Some((unit, left)) = unit.zip(words_left.checked_sub(length.div_ceil(2))) else { return };
                self.bring(span, unit, false);
                words_left = left;
            }
        }
    }
}

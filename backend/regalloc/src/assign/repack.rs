//! The last resort for an instruction whose operands leave no gap for each other: they all move, and are packed.

use std::cmp::Reverse;

use gcn_mir::Constraint;

use super::Assigner;
use super::instruction::Request;
use crate::steps::Step;
use crate::units::Units;

/// Among this many registers, any sources leave a gap for a result of up to `SHORT_UNITS`.
pub const AMPLE_REGISTERS: u16 = 56;
const SHORT_UNITS: u16 = 8;

impl<const WORDS: usize> Assigner<'_, WORDS> {
    pub(super) fn may_find_no_gap(&self, units: u16) -> bool {
        units > SHORT_UNITS || self.is_tight && units > 2
    }

    /// Whether the results will find room beside the sources, which have their places.
    pub(super) fn has_room(&self, step: &Step, results: &[Request], sources: &[Request]) -> bool {
        let mut wide = results.iter().filter(|it| it.needs_place(sources) && self.may_find_no_gap(it.length));
        wide.all(|result| {
            let is_early = result.constraint == Constraint::EarlyClobber;
            let mut room = self.allocatable & !self.state.locked;
            for source in sources.iter().filter(|source| is_early || source.is_lent || !self.dies(source.span)) {
                let unit = source.unit.expect("sources are placed first");
                room.remove(unit..unit + source.length);
            }
            room.first_run(result.length, self.alignment(result.length)).is_some()
                || self.addend_to_replace(step, result, sources).is_some()
        })
    }

    /// Brings the sources that are not fixed side by side, the longest first. `fixed` are the units of the others.
    #[cold]
    pub(super) fn repack(&mut self, sources: &mut [Request], fixed: Units<WORDS>) -> Option<()> {
        let mut loose: Vec<&mut Request> =
            sources.iter_mut().filter(|source| !matches!(source.constraint, Constraint::Fixed(_))).collect();
        loose.sort_by_key(|source| Reverse(source.length));
        self.state.locked = fixed;
        for source in &mut loose {
            if let Some(start) = source.unit {
                self.state.cancel_loans(start..start + source.length, source.span.size());
            }
            let room = self.allocatable & !self.state.locked;
            let start = room.first_run(source.length, self.alignment(source.length))?;
            self.state.locked.insert(start..start + source.length);
            source.unit = Some(start);
        }
        for source in loose {
            self.bring(source.span, source.unit?, source.is_lent);
        }
        Some(())
    }
}

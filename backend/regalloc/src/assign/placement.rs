//! Chooses registers: the one that saves a copy if it is free, else the lowest that fits, else one that is cleared.

use std::ops::Range;

use gcn_isa::RegFile;

use super::Assigner;
use super::state::Home;
use crate::atoms::{Atom, Span};
use crate::units::Units;

/// How many phis and tied operands are followed in search of a register that is already chosen.
const HINT_DEPTH: usize = 8;

impl Assigner<'_> {
    #[inline]
    pub(super) fn size(&self, atom: Atom) -> u16 {
        self.atoms.data[atom.index()].units.into()
    }

    /// The size of a run of atoms. Only words make tuples.
    #[inline]
    pub(super) fn length(&self, span: Span) -> u16 {
        self.size(self.atoms.list[span.range().start]) * span.range().len() as u16
    }

    #[inline]
    pub(super) fn alignment(&self, length: u16) -> u16 {
        self.target.alignment(self.pool.file(), length)
    }

    #[inline]
    pub(super) fn fits(&self, free: &Units, unit: u16, length: u16) -> bool {
        unit & (self.alignment(length) - 1) == 0 && free.has_all(unit..unit + length)
    }

    /// The lowest run of `free`, sparing promised units if it can.
    #[inline]
    pub(super) fn first_fit(&self, free: Units, length: u16) -> Option<u16> {
        let alignment = self.alignment(length);
        (free & !(self.promised | self.resting))
            .first_run(length, alignment)
            .or_else(|| free.first_run(length, alignment))
    }

    /// Where an atom's group puts it.
    #[inline]
    fn planned(&self, atom: Atom) -> Option<u16> {
        let data = &self.atoms.data[atom.index()];
        self.atoms.groups[data.group as usize].base.map(|base| base + data.offset)
    }

    /// Where the atom that this one flows into is planned.
    #[inline]
    fn destination(&self, atom: Atom) -> Option<u16> {
        let next = |&atom: &Atom| Some(self.atoms.data[atom.index()].successor).filter(|&next| next != atom);
        std::iter::successors(next(&atom), next).take(HINT_DEPTH).find_map(|later| self.planned(later))
    }

    /// The place for new atoms that needs no copy later, or else `near`, if either is free. It plans their group.
    #[inline]
    pub(super) fn preferred_place(&mut self, span: Span, free: Units, near: Option<u16>) -> Option<u16> {
        let (first, length) = (self.atoms.list[span.range().start], self.length(span));
        if let Some(unit) = self.planned(first) {
            return free.has_all(unit..unit + length).then_some(unit);
        }
        let data = self.atoms.data[first.index()];
        let group = &self.atoms.groups[data.group as usize];
        let (units, free) = (group.units, free & !(self.promised | self.resting));
        let hinted = self.atoms.list[group.members.range()]
            .iter()
            .find_map(|&member| self.destination(member)?.checked_sub(self.atoms.data[member.index()].offset));
        let near = near.and_then(|unit| unit.checked_sub(data.offset));
        let mut base = [hinted, near].into_iter().flatten().find(|&base| self.fits(&free, base, units));
        if units > length {
            base = base.or_else(|| free.first_run(units, self.alignment(units)));
            self.promised.insert(base?..base? + units);
            self.atoms.groups[data.group as usize].base = base;
        }
        Some(base? + data.offset)
    }

    /// Puts new atoms in the run that starts at `unit`, and locks it.
    #[inline]
    pub(super) fn define(&mut self, span: Span, unit: u16) {
        let (first, length) = (self.atoms.list[span.range().start], self.length(span));
        let size = self.size(first);
        for (index, unit) in span.range().zip((unit..).step_by(size.into())) {
            self.state.settle(self.atoms.list[index], size, Home { unit: Some(unit), slot: None });
        }
        self.state.locked.insert(unit..unit + length);
        self.state.touch(unit..unit + length);
        self.keep_promise(span);
        let group = &mut self.atoms.groups[self.atoms.data[first.index()].group as usize];
        if group.units == length {
            group.base = Some(unit);
        }
    }

    /// Stops holding units for atoms that now have their place, wherever it is.
    #[inline]
    pub(super) fn keep_promise(&mut self, span: Span) {
        if let Some(unit) = self.planned(self.atoms.list[span.range().start]) {
            self.promised.remove(unit..unit + self.length(span));
        }
    }

    /// Clears and locks the run of `usable` whose atoms are fewest and needed last.
    #[cold]
    pub(super) fn make_room(&mut self, usable: Units, length: u16) -> Option<u16> {
        let starts = (0..RegFile::UNITS).step_by(self.alignment(length).into());
        let unit = starts.filter(|&unit| usable.has_all(unit..unit + length)).min_by_key(|&unit| {
            let owners = (unit..unit + length).step_by(2).filter_map(|unit| self.state.owner(unit));
            owners.map(|atom| self.outlook.eviction_cost(atom, self.now)).sum::<u64>()
        })?;
        self.clear(unit..unit + length, |_, _, _| false);
        Some(unit)
    }

    /// Locks a run, and evicts its atoms but for those that `may_stay` at their unit.
    #[inline]
    pub(super) fn clear(&mut self, run: Range<u16>, may_stay: impl Fn(&Self, Atom, u16) -> bool) {
        self.state.locked.insert(run.clone());
        self.state.touch(run.clone());
        self.evict(run, may_stay);
    }

    #[inline]
    pub(super) fn evict(&mut self, run: Range<u16>, may_stay: impl Fn(&Self, Atom, u16) -> bool) {
        if !self.state.occupied.has_any(run.clone()) {
            return;
        }
        for unit in run {
            let Some(atom) = self.state.owner(unit) else { continue };
            if self.state.homes[atom.index()].unit.is_some_and(|start| !may_stay(self, atom, start)) {
                let size = self.size(atom);
                let refuge = self.first_fit(self.allocatable & !(self.state.occupied | self.state.locked), size);
                self.state.relocate(atom, size, refuge);
            }
        }
    }
}

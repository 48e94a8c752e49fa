//! Chooses registers: the one that saves a copy if it is free, else the lowest that fits, else one that is cleared.

use std::ops::Range;

use gcn_isa::{Bank, Flags, Reg};

use super::state::{Backing, Location};
use super::{Assigner, LIVE_OUT};
use crate::atoms::{Atom, Pool, Span};
use crate::steps::{Port, Step};
use crate::units::Units;

/// For how many instructions a mask may keep others out of VCC.
const MOST_HELD_IN_VCC: u32 = 32;

/// How many phis and tied operands are followed in search of a register that is already chosen.
const HINT_DEPTH: usize = 8;

/// The most definitions ahead whose registers a new value keeps clear of.
const MOST_HINTS_AHEAD: usize = 64;

/// The units of a tuple that is placed from the top of the aim.
const LARGE: u16 = 32;

/// Free units that a new atom takes only if it has no better choice.
#[derive(Default)]
pub struct Avoided<const WORDS: usize> {
    /// Those that are kept for the rest of a tuple.
    pub reserved: Units<WORDS>,
    /// Those that a load of this block writes for nothing. Whatever took one would wait for that load.
    pub in_flight: Units<WORDS>,
    /// Those of the phis that an edge has yet to fill.
    pub awaited: Units<WORDS>,
    /// Whether there were any at the start of this block.
    pub is_awaited: bool,
    /// Those that were occupied at the last branch, and so may be on the way that has yet to be taken.
    pub at_fork: Units<WORDS>,
    /// Those that atoms of this block should get, each with the position of its definition, the earliest last.
    pub hints_ahead: Vec<(u32, u16)>,
}

/// Where new atoms may go.
#[derive(Clone, Copy)]
pub struct Offer<'a, const WORDS: usize> {
    pub free: &'a Units<WORDS>,
    /// Those that other atoms want meanwhile.
    pub wanted: &'a Units<WORDS>,
    pub near: Option<u16>,
    /// Whether the hint of their web comes before `near`.
    pub follows_web: bool,
}

impl<const WORDS: usize> Assigner<'_, WORDS> {
    #[inline]
    pub(super) fn size(&self, atom: Atom) -> u16 {
        self.atoms[atom].units.into()
    }

    #[inline]
    pub(super) fn alignment(&self, length: u16) -> u16 {
        self.target.alignment(self.pool.file(), length)
    }

    #[inline]
    pub(super) fn fits(&self, free: &Units<WORDS>, unit: u16, length: u16) -> bool {
        unit & (self.alignment(length) - 1) == 0 && free.has_all(unit..unit + length)
    }

    /// The lowest run of `free`, sparing reserved units if it can.
    #[inline]
    pub(super) fn first_fit(&self, free: Units<WORDS>, length: u16) -> Option<u16> {
        let alignment = self.alignment(length);
        let best = free & self.within_aim & !(self.avoided.reserved | self.avoided.in_flight);
        // Single words fill the file from below, and would soon leave no room for these between them.
        let is_large = length >= LARGE
            && self.pool == Pool::Vector
            && self.func.resources.vgprs > 0
            && self.func.attributes.is_kernel;
        (if is_large { best.last_run(length, alignment) } else { best.first_run(length, alignment) })
            .or_else(|| free.first_run(length, alignment))
    }

    /// Where an atom's group puts it.
    #[inline]
    pub(super) fn planned(&self, atom: Atom) -> Option<u16> {
        let data = &self.atoms[atom];
        self.atoms.groups[data.group as usize].base().map(|base| base + data.offset)
    }

    /// Where the atom that this one flows into is planned.
    #[inline]
    pub(super) fn destination(&self, mut atom: Atom) -> Option<u16> {
        for _ in 0..HINT_DEPTH {
            atom = Some(self.atoms[atom].successor).filter(|&next| next != atom)?;
            if let Some(unit) = self.planned(atom) {
                return Some(unit);
            }
        }
        None
    }

    /// The units that new atoms should leave alone: those beyond the aim, and those that others want before they die.
    #[inline]
    pub(super) fn wanted_during(&mut self, span: Span) -> Units<WORDS> {
        let mut wanted = !self.within_aim;
        if self.avoided.is_awaited {
            while self.avoided.hints_ahead.pop_if(|hint| hint.0 <= self.now).is_some() {}
            let last_uses = self.atoms.list[span.range()].iter().map(|atom| self.last_use[*atom]);
            let last_use = last_uses.max().unwrap_or(0);
            if last_use == LIVE_OUT {
                return wanted | self.avoided.awaited;
            }
            let ahead = self.avoided.hints_ahead.iter().rev().take(MOST_HINTS_AHEAD);
            for &(_, unit) in ahead.take_while(|hint| hint.0 < last_use) {
                wanted.insert(unit..unit + 2);
            }
        }
        wanted
    }

    /// Defines a result in free registers that no others want, if there are any. A source that dies is `near`.
    #[inline]
    pub(super) fn place_result(
        &mut self,
        step: &Step,
        result: &Port,
        near: Option<u16>,
        is_early: bool,
    ) -> Option<u16> {
        let span = result.span;
        let flags = step.opcode.flags();
        if self.calls.are_crossed_by(span)
            && let Some(unit) = self.preserved_place(span, self.free_for_result(is_early), None)
        {
            self.define(span, unit);
            return Some(unit);
        }
        if self.pool == Pool::Scalar && flags.contains(Flags::VALU) && self.suits_vcc(step, result) {
            self.define(span, Reg::VCC.first_unit());
            return Some(Reg::VCC.first_unit());
        }
        let near = near.filter(|_| !is_early && !flags.contains(Flags::MAY_LOAD));
        let wanted = self.wanted_during(span);
        if !is_early && self.is_loose_word(span) {
            let taken = [&self.state.occupied, &self.avoided.reserved, &self.avoided.in_flight, &wanted];
            if let Some(unit) = self.allocatable.spare_word(taken, near) {
                self.state.settle(span.first, 2, Location::new(Some(unit), Backing::Nothing));
                self.state.touched.insert_atom(unit, 2);
                return Some(unit);
            }
        }
        self.place_with_others(span, near, &wanted, is_early)
    }

    /// The short encodings of vector instructions have their lane masks in VCC.
    #[inline]
    fn suits_vcc(&self, step: &Step, result: &Port) -> bool {
        let value = self.func.defs(step.inst)[result.index as usize].as_value();
        let vcc = Reg::VCC.first_unit();
        value.is_some_and(|value| self.func.bank(value) == Some(Bank::Vcc))
            && self.last_use[result.span.first].min(self.block_end) - self.now <= MOST_HELD_IN_VCC
            && !self.state.occupied.has_any(vcc..vcc + result.span.units())
    }

    /// Whether a result is one word that has no plan, and is in no tuple and no web.
    #[inline]
    fn is_loose_word(&self, span: Span) -> bool {
        let data = &self.atoms[span.first];
        let group = &self.atoms.groups[data.group as usize];
        (data.successor == span.first) & (group.units == 2) & group.base().is_none()
    }

    /// What a result may take. Unless it is written early, that includes the places of the sources that have died.
    fn free_for_result(&self, is_early: bool) -> Units<WORDS> {
        let free = self.allocatable & !self.state.occupied;
        if is_early { free & !self.state.locked } else { free }
    }

    #[inline(never)]
    fn place_with_others(
        &mut self,
        span: Span,
        near: Option<u16>,
        wanted: &Units<WORDS>,
        is_early: bool,
    ) -> Option<u16> {
        let free = self.free_for_result(is_early);
        let preferred = self.preferred_place(span, Offer { free: &free, wanted, near, follows_web: true });
        let unit = preferred.or_else(|| self.first_fit(free & !*wanted, span.units()))?;
        self.define(span, unit);
        Some(unit)
    }

    /// Defines a result where others want to be, or are. The instruction's other operands are locked.
    #[cold]
    pub(super) fn place_anyhow(&mut self, span: Span, is_early: bool) -> Option<u16> {
        let free = self.free_for_result(is_early);
        let length = span.units();
        let usable = self.allocatable & !self.state.locked | free;
        let unit = (self.first_fit(free & self.within_aim, length))
            .or_else(|| self.close_gaps(usable, length))
            .or_else(|| self.first_fit(free, length))
            .or_else(|| self.make_room(usable, length))?;
        self.define(span, unit);
        Some(unit)
    }

    /// The place for new atoms that needs no copy later, or else the near one, if either is free. It plans their group.
    #[inline]
    pub(super) fn preferred_place(&mut self, span: Span, offer: Offer<'_, WORDS>) -> Option<u16> {
        let first = span.first;
        let length = span.units();
        if let Some(unit) = self.planned(first) {
            return offer.free.has_all(unit..unit + length).then_some(unit);
        }
        let data = self.atoms[first];
        let group = &self.atoms.groups[data.group as usize];
        let units = group.units;
        let members = &self.atoms.list[group.members()];
        let free = *offer.free & !(self.avoided.reserved | self.avoided.in_flight);
        let base_for = |member: Atom, unit: Option<u16>| unit?.checked_sub(self.atoms[member].offset);
        let hinted = members.iter().find_map(|&member| base_for(member, self.destination(member)));
        // The words of a tuple that go round a loop replace their phis one by one.
        let takes_over = |base: u16| {
            let is_clear = |(unit, &member): (u16, &Atom)| {
                offer.free.has_all(unit..unit + 2)
                    || self.state.owner(unit).is_some_and(|owner| self.webs.widest(owner) == self.webs.widest(member))
            };
            self.fits(&self.allocatable, base, units)
                && free.has_all(base + data.offset..base + data.offset + length)
                && (base..).step_by(2).zip(members).all(is_clear)
        };
        let of_web = || {
            members.iter().filter(|_| offer.follows_web).find_map(|&member| base_for(member, self.webs.hint(member)))
        };
        let is_open = |&base: &u16| self.fits(&free, base, units) || units > length && takes_over(base);
        let mut base = (hinted.filter(is_open)).or_else(|| of_web().filter(is_open)).or_else(|| {
            base_for(first, offer.near)
                .filter(|&base| self.fits(&free, base, units) && !offer.wanted.has_any(base..base + units))
        });
        if units > length {
            base = base.or_else(|| {
                let spare = free & !*offer.wanted;
                [spare & self.within_aim, free & self.within_aim, spare, free]
                    .iter()
                    .find_map(|among| self.first_fit(*among, units))
            });
            self.avoided.reserved.insert(base?..base? + units);
            self.atoms.groups[data.group as usize].set_base(base);
        }
        Some(base? + data.offset)
    }

    /// Puts new atoms in the run that starts at `unit`.
    #[inline]
    pub(super) fn define(&mut self, span: Span, unit: u16) {
        let first = span.first;
        let length = span.units();
        for (word, &atom) in (0..).zip(&self.atoms.list[span.range()]) {
            let unit = unit + 2 * word;
            self.state.settle(atom, span.size(), Location::new(Some(unit), Backing::Nothing));
            self.webs.set_hint(atom, unit, false);
        }
        self.state.touch(unit..unit + length);
        self.end_reservation(span);
        let group = &mut self.atoms.groups[self.atoms.data[first].group as usize];
        if group.units == length {
            group.set_base(Some(unit));
        }
    }

    /// Stops holding units for atoms that now have their place, wherever it is.
    #[inline]
    pub(super) fn end_reservation(&mut self, span: Span) {
        if let Some(unit) = self.planned(span.first) {
            self.avoided.reserved.remove(unit..unit + span.units());
        }
    }

    /// The run of `usable` whose atoms are fewest and needed last.
    pub(super) fn cheapest_run(&self, usable: Units<WORDS>, length: u16) -> Option<u16> {
        let cost_at = |unit: u16| {
            let is_counted = |atom: &Atom| unit.is_multiple_of(2) || length == 1 || self.size(*atom) == 1;
            let atom = self.state.owner(unit).filter(is_counted)?;
            let is_constant = self.state.locations[atom].is_constant();
            Some(self.next_uses.eviction_cost(atom, self.now, is_constant))
        };
        // With the cost of all units before each, that of a run is a difference.
        let end = 2 * usable.registers();
        let mut cost_before = vec![0; usize::from(end) + 1];
        for unit in 0..end {
            cost_before[usize::from(unit) + 1] = cost_before[usize::from(unit)] + cost_at(unit).unwrap_or(0);
        }
        let starts = (0..end).step_by(self.alignment(length).into());
        starts
            .filter(|&unit| usable.has_all(unit..unit + length))
            .min_by_key(|&unit| cost_before[usize::from(unit + length)] - cost_before[usize::from(unit)])
    }

    /// Clears and locks a run within the aim by moving its words into the gaps there, if that can be done.
    #[cold]
    pub(super) fn close_gaps(&mut self, usable: Units<WORDS>, length: u16) -> Option<u16> {
        let usable = usable & self.within_aim;
        if (usable & !self.state.occupied).count() < length.div_ceil(2) || !self.func.attributes.is_kernel {
            return None;
        }
        // A word of a tuple may have to move a second time, to rejoin the others.
        let moves_of = |atom: Atom| if self.atoms.groups[self.atoms[atom].group as usize].units <= 2 { 1 } else { 2 };
        let moves = |start: u16| {
            let owners = (start..start + length).step_by(2).filter_map(|unit| self.state.owner(unit));
            owners.map(moves_of).sum::<u32>()
        };
        let starts = (0..Units::<WORDS>::END).step_by(self.alignment(length).into());
        let runs = starts.filter(|&start| usable.has_all(start..start + length));
        let start = runs.min_by_key(|&start| moves(start))?;
        self.clear(start..start + length, |_, _, _| false);
        Some(start)
    }

    /// Clears and locks the cheapest run.
    #[cold]
    pub(super) fn make_room(&mut self, usable: Units<WORDS>, length: u16) -> Option<u16> {
        let unit = self.cheapest_run(usable, length)?;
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
            if self.state.locations[atom].unit().is_some_and(|start| !may_stay(self, atom, start)) {
                let size = self.size(atom);
                let is_constant = self.state.locations[atom].is_constant();
                let free = self.allocatable & !(self.state.occupied | self.state.locked);
                let refuge = self.first_fit(free, size).filter(|_| !is_constant);
                self.state.relocate(atom, size, refuge);
            }
        }
    }
}

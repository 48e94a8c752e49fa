//! Where each live atom is, and the parallel copy that is being put together.

use std::ops::Range;

use gcn_isa::{Opcode, Reg};
use gcn_mir::{Function, Head, Inst, InstFlags, Operand, Table};

use crate::atoms::{Atom, Pool};
use crate::units::Units;

/// The places that hold an atom. Units count from the start of the file.
///
/// Each block has one for each live atom, so it is packed: one more than the unit, whether it has a slot, and the
/// number of the slot or else one more than that of the constant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Location(u32);

/// What an atom can be fetched from once it has left its register.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Backing {
    Nothing,
    Slot(u32),
    /// It is the constant of this number in the [`State`], and so is never spilled.
    Constant(u32),
}

impl Location {
    pub const NOWHERE: Self = Self(0);
    const HAS_SLOT: u32 = 1 << 12;
    const NUMBER_SHIFT: u32 = 13;
    /// More slots than any processor has, so a function that needs this one is refused later.
    const LAST_NUMBER: u32 = (u32::MAX >> Self::NUMBER_SHIFT) - 1;

    #[inline]
    pub fn new(unit: Option<u16>, backing: Backing) -> Self {
        let backing = match backing {
            Backing::Nothing => 0,
            Backing::Slot(slot) => Self::HAS_SLOT | slot.min(Self::LAST_NUMBER) << Self::NUMBER_SHIFT,
            Backing::Constant(number) => (number + 1) << Self::NUMBER_SHIFT,
        };
        Self(unit.map_or(0, |unit| u32::from(unit) + 1) | backing)
    }

    #[inline]
    pub fn unit(self) -> Option<u16> {
        ((self.0 % Self::HAS_SLOT) as u16).checked_sub(1)
    }

    #[inline]
    pub fn backing(self) -> Backing {
        match self.0 >> Self::NUMBER_SHIFT {
            slot if self.0 & Self::HAS_SLOT != 0 => Backing::Slot(slot),
            0 => Backing::Nothing,
            number => Backing::Constant(number - 1),
        }
    }

    pub fn is_constant(self) -> bool {
        matches!(self.backing(), Backing::Constant(_))
    }
}

#[derive(Clone, Copy)]
struct Move {
    atom: Option<Atom>,
    from: Operand,
    to: Operand,
}

pub struct State<const WORDS: usize> {
    pool: Pool,
    first_unit: u16,
    first_slot: u32,
    /// Valid for live atoms only.
    pub locations: Table<Atom, Location>,
    pub occupied: Units<WORDS>,
    /// Valid for the first unit of each atom in a register.
    owners: [[Atom; 64]; WORDS],
    /// The units that the current instruction reads or writes. Those that it finds in place are [added](Self::lock) only
    /// when something must move.
    pub locked: Units<WORDS>,
    /// The numbered registers that were ever used.
    pub touched: Units<WORDS>,
    slots_in_use: Vec<bool>,
    /// No slot below this one is free.
    first_free_slot: usize,
    moves: Vec<Move>,
    constants: Vec<u32>,
}

impl<const WORDS: usize> State<WORDS> {
    pub fn new(atom_count: usize) -> Self {
        Self {
            pool: Pool::Scalar,
            first_unit: 0,
            first_slot: 0,
            locations: Table::new(atom_count, Location::NOWHERE),
            occupied: Units::default(),
            owners: [[Atom(0); 64]; WORDS],
            locked: Units::default(),
            touched: Units::default(),
            slots_in_use: Vec::new(),
            first_free_slot: 0,
            moves: Vec::new(),
            constants: Vec::new(),
        }
    }

    /// Turns to another pool.
    pub fn start(&mut self, pool: Pool, first_slot: u32) {
        self.pool = pool;
        self.first_unit = pool.file().first_unit();
        self.first_slot = first_slot;
        self.touched = Units::default();
        self.slots_in_use.clear();
        self.clear();
    }

    pub fn slot_count(&self) -> u32 {
        self.slots_in_use.len() as u32
    }

    #[inline]
    pub fn reg(&self, run: Range<u16>) -> Reg {
        Reg::from_units(self.first_unit + run.start, run.end - run.start)
    }

    /// Notes that the function touches these units.
    #[inline]
    pub fn touch(&mut self, run: Range<u16>) {
        if self.reg(run.clone()).is_numbered() {
            self.touched.insert(run);
        }
    }

    /// Locks runs, each with its start if it has one, and its length.
    pub fn lock(&mut self, runs: impl Iterator<Item = (Option<u16>, u16)>) {
        for (start, length) in runs {
            if let Some(start) = start {
                self.locked.insert(start..start + length);
            }
        }
    }

    /// Forgets every atom.
    pub fn clear(&mut self) {
        (self.occupied, self.locked) = Default::default();
        self.slots_in_use.fill(false);
        self.first_free_slot = 0;
    }

    /// The atom that holds a unit.
    #[inline]
    pub fn owner(&self, unit: u16) -> Option<Atom> {
        self.occupied.has_any(unit..unit + 1).then(|| self.owners.as_flattened()[usize::from(unit)])
    }

    /// Records that an atom of `size` units is in these places, which are free.
    #[inline]
    pub fn settle(&mut self, atom: Atom, size: u16, location: Location) {
        self.locations[atom] = location;
        if let Some(unit) = location.unit() {
            self.occupied.insert_atom(unit, size);
            let owners = self.owners.as_flattened_mut();
            owners[usize::from(unit % Units::<WORDS>::END)] = atom;
            owners[usize::from((unit + size - 1) % Units::<WORDS>::END)] = atom;
        }
        if let Backing::Slot(slot) = location.backing() {
            self.slots_in_use[slot as usize] = true;
        }
    }

    /// Frees the places of an atom if it `dies`. That is hard to predict, so the usual case has no branch on it.
    #[inline]
    pub fn release_if(&mut self, dies: bool, atom: Atom, size: u16) {
        let place = &mut self.locations[atom];
        let location = *place;
        *place = std::hint::select_unpredictable(dies, Location::NOWHERE, location);
        if let Some(unit) = location.unit() {
            self.occupied.remove_atom_if(dies, unit, size);
        }
        if let Backing::Slot(slot) = location.backing()
            && dies
        {
            self.slots_in_use[slot as usize] = false;
            self.first_free_slot = self.first_free_slot.min(slot as usize);
        }
    }

    /// Records that an atom is a constant. Once their numbers run out, such atoms are spilled like any other.
    pub fn note_constant(&mut self, atom: Atom, bits: u32) {
        if let number @ ..=Location::LAST_NUMBER = self.constants.len() as u32 {
            self.constants.push(bits);
            self.locations[atom] = Location::new(self.locations[atom].unit(), Backing::Constant(number));
        }
    }

    /// The location out of the registers of an atom that has this backing so far.
    pub fn spilled(&mut self, backing: Backing) -> Location {
        let backing = if backing == Backing::Nothing { Backing::Slot(self.take_slot()) } else { backing };
        Location::new(None, backing)
    }

    fn take_slot(&mut self) -> u32 {
        let free = self.slots_in_use[self.first_free_slot..].iter().position(|used| !used);
        let slot = free.map_or(self.slots_in_use.len(), |distance| self.first_free_slot + distance);
        self.slots_in_use.resize(self.slots_in_use.len().max(slot + 1), false);
        self.slots_in_use[slot] = true;
        self.first_free_slot = slot + 1;
        slot as u32
    }

    /// The best place to read a location from.
    pub fn operand(&self, location: Location, size: u16) -> Operand {
        match (location.unit(), location.backing()) {
            (Some(unit), _) => self.reg(unit..unit + size).into(),
            (_, Backing::Slot(slot)) => Operand::Slot(self.pool.slot_file(), self.first_slot + slot),
            (_, Backing::Constant(number)) => Operand::imm(self.constants[number as usize]),
            _ => Operand::Off,
        }
    }

    /// Where the pending parallel copy finds an atom.
    fn origin(&self, atom: Atom, size: u16) -> Operand {
        let moved = self.moves.iter().find(|earlier| earlier.atom == Some(atom));
        moved.map_or_else(|| self.operand(self.locations[atom], size), |earlier| earlier.from)
    }

    /// The moves stay listed, since they remember where their atoms started.
    fn cancel_moves_to(&mut self, place: Operand) {
        for earlier in self.moves.iter_mut().filter(|earlier| earlier.to == place) {
            earlier.to = earlier.from;
        }
    }

    fn add(&mut self, new: Move) {
        if new.to != new.from {
            self.cancel_moves_to(new.to);
        }
        self.moves.push(new);
    }

    /// Frees the places of an atom that only the pending parallel copy still reads.
    pub fn set_aside(&mut self, atom: Atom, size: u16) {
        let from = self.origin(atom, size);
        self.moves.push(Move { atom: Some(atom), from, to: from });
        self.release_if(true, atom, size);
    }

    /// Copies an atom for the current instruction alone.
    pub fn lend(&mut self, atom: Atom, size: u16, unit: u16) {
        let from = self.origin(atom, size);
        let to = self.reg(unit..unit + size).into();
        self.add(Move { atom: Some(atom), from, to });
    }

    /// Takes back the copies that were lent to a run, in atoms of `size` units.
    pub fn cancel_loans(&mut self, run: Range<u16>, size: u16) {
        for unit in run.step_by(size.into()) {
            if self.owner(unit).is_none() {
                self.cancel_moves_to(self.reg(unit..unit + size).into());
            }
        }
    }

    /// Moves an atom to a free unit, or out of the registers.
    pub fn relocate(&mut self, atom: Atom, size: u16, unit: Option<u16>) {
        let from = self.origin(atom, size);
        let old = self.locations[atom];
        if let Some(vacated) = old.unit().map(|unit| unit..unit + size) {
            self.cancel_moves_to(self.reg(vacated.clone()).into());
            self.occupied.remove(vacated);
        }
        let new = if unit.is_none() { self.spilled(old.backing()) } else { Location::new(unit, old.backing()) };
        let to = if unit.is_none() && old.backing() != Backing::Nothing { from } else { self.operand(new, size) };
        self.add(Move { atom: Some(atom), from, to });
        self.settle(atom, size, new);
        if let Some(unit) = unit {
            self.touch(unit..unit + size);
        }
    }

    /// Adds the copies that bring something from `current`, or from the constant `from`, to all of `wanted`.
    pub fn supply(&mut self, from: Operand, current: Location, wanted: Location, size: u16) {
        let places = [
            wanted.unit().filter(|_| wanted.unit() != current.unit()).map(|unit| self.reg(unit..unit + size).into()),
            (matches!(wanted.backing(), Backing::Slot(_)) && wanted.backing() != current.backing())
                .then(|| self.operand(Location::new(None, wanted.backing()), size)),
        ];
        self.moves.extend(places.into_iter().flatten().map(|to| Move { atom: None, from, to }));
    }

    /// Ends the pending parallel copy, and returns it unless it does nothing.
    #[inline]
    pub fn finish_copy(&mut self, func: &mut Function, source: u32) -> Option<Inst> {
        if self.moves.is_empty() { None } else { self.make_copy(func, source) }
    }

    fn make_copy(&mut self, func: &mut Function, source: u32) -> Option<Inst> {
        self.moves.retain(|each| each.from != each.to && each.from != Operand::Off);
        let results = self.moves.iter().map(|each| each.to);
        let sources = self.moves.iter().map(|each| each.from);
        let mut head = Head::new(Opcode::PARALLEL_COPY, source);
        head.flags.set(InstFlags::WHOLE_WAVE, self.pool == Pool::WholeWave);
        let copy = (!self.moves.is_empty()).then(|| func.new_inst(head, results, sources));
        self.moves.clear();
        copy
    }
}

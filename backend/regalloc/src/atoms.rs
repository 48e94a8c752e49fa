//! Breaks values into atoms, and coalesces those into groups that should be neighbours in the register file.
//!
//! An instruction's result is a group of new atoms. `SPLIT` only gives atoms new names. `COLLECT` does too where it
//! can: it merges whole groups into a larger one, or names a run within one. Any other word gets a copy of its own, so
//! that no atom is wanted in two places.

use std::ops::{Index, Range};

use cranelift_entity::EntityRef;
use gcn_isa::{Opcode, RegFile, Target};
use gcn_mir::{Block, Footprint, Function, Graph, Head, Inst, Operand, Table, Value};

/// Values that are assigned together, to registers that no others use.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Pool {
    #[default]
    Scalar,
    Vector,
    /// Vector values whose inactive lanes matter too.
    WholeWave,
    Accumulator,
}

impl Pool {
    pub const ALL: [Self; 4] = [Self::Scalar, Self::Vector, Self::WholeWave, Self::Accumulator];

    #[inline]
    pub fn file(self) -> RegFile {
        if self == Self::Accumulator { RegFile::Accumulator } else { self.slot_file() }
    }

    /// The file whose slots it is spilled to.
    #[inline]
    pub fn slot_file(self) -> RegFile {
        if self == Self::Scalar { RegFile::Scalar } else { RegFile::Vector }
    }

    #[inline]
    pub fn graph(self) -> Graph {
        if matches!(self, Self::Vector | Self::Accumulator) { Graph::Lanes } else { Graph::Wave }
    }
}

/// One word of a value, or all of a narrower one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Default)]
pub struct Atom(pub u32);

impl EntityRef for Atom {
    #[inline]
    fn new(index: usize) -> Self {
        Self(index as u32)
    }

    #[inline]
    fn index(self) -> usize {
        self.0 as usize
    }
}

impl Atom {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy)]
pub struct AtomData {
    pub pool: Pool,
    /// Its size in units.
    pub units: u8,
    /// Its place in its group, in units.
    pub offset: u16,
    pub group: u32,
    /// The block that defines it.
    pub block: Block,
    /// The atom that it flows into through a phi or a tied operand, or itself.
    pub successor: Atom,
}

/// A run of atoms in [`Atoms::list`], with the first of them, its pool and its size.
#[derive(Clone, Copy, Default)]
pub struct Span {
    start: u32,
    pub first: Atom,
    length: u16,
    pub pool: Pool,
    size: u8,
}

impl Span {
    /// The size of each atom. Only words make tuples.
    #[inline]
    pub fn size(self) -> u16 {
        self.size.into()
    }

    /// The size of all.
    #[inline]
    pub fn units(self) -> u16 {
        self.size() * self.length
    }

    #[inline]
    pub fn is_single(self) -> bool {
        self.length == 1
    }

    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + usize::from(self.length)
    }
}

#[derive(Clone, Copy)]
pub struct Group {
    /// Where its members start in [`Atoms::list`].
    start: u32,
    pub units: u16,
    /// One more than its [base](Self::base), or zero.
    planned: u16,
}

impl Group {
    #[inline]
    fn of(members: Span) -> Self {
        Self { start: members.start, units: members.units(), planned: 0 }
    }

    /// The first unit of its place, once assignment has chosen one.
    #[inline]
    pub fn base(self) -> Option<u16> {
        self.planned.checked_sub(1)
    }

    #[inline]
    pub fn set_base(&mut self, base: Option<u16>) {
        self.planned = base.map_or(0, |base| base + 1);
    }

    #[inline]
    pub fn members(self) -> Range<usize> {
        self.start as usize..self.start as usize + usize::from(self.units.div_ceil(2))
    }
}

pub struct Atoms {
    pub data: Table<Atom, AtomData>,
    pub groups: Vec<Group>,
    /// The atoms of all values, each a run.
    pub list: Vec<Atom>,
    /// Whether each pool has any.
    pub has_pool: [bool; Pool::ALL.len()],
    /// Each source of a phi with its result, block by block; and the same for tied operands and accumulators.
    pub phi_flows: Vec<(Atom, Atom)>,
    pub tied_flows: Vec<(Atom, Atom)>,
    spans: Table<Value, Span>,
    target: Target,
}

impl Index<Atom> for Atoms {
    type Output = AtomData;

    #[inline]
    fn index(&self, atom: Atom) -> &AtomData {
        &self.data[atom]
    }
}

impl Atoms {
    /// None yet, with room for about so many.
    pub fn with_capacity(func: &Function, atoms: usize, target: Target) -> Self {
        Self {
            data: Table::with_capacity(atoms),
            groups: Vec::with_capacity(atoms),
            list: Vec::with_capacity(atoms),
            has_pool: Default::default(),
            phi_flows: Vec::new(),
            tied_flows: Vec::new(),
            spans: func.value_table(Span::default()),
            target,
        }
    }

    /// Takes note of a value that the function has gained.
    pub fn add_value(&mut self) {
        self.spans.push(Span::default());
    }

    #[inline]
    pub fn span(&self, value: Value) -> Span {
        self.spans[value]
    }

    #[inline]
    pub fn of(&self, value: Value) -> &[Atom] {
        &self.list[self.span(value).range()]
    }

    /// Visits the atoms of a span, which nearly always has one.
    #[inline]
    pub fn for_each(&self, span: Span, mut visit: impl FnMut(Atom)) {
        if span.is_single() { visit(span.first) } else { self.list[span.range()].iter().copied().for_each(visit) }
    }

    /// The span of `length` atoms from this place in the list.
    #[inline]
    fn span_at(&self, start: u32, length: u16) -> Span {
        let first = self.list[start as usize];
        let AtomData { pool, units, .. } = self.data[first];
        Span { start, first, length, pool, size: units }
    }

    /// Makes a group of new atoms for a result of the instruction that has this head.
    #[inline]
    pub fn define(&mut self, func: &Function, block: Block, value: Value, head: &Head) -> Span {
        let Footprint { file, units } = func.footprint(value, self.target).expect("selected values have banks");
        let pool = match file {
            RegFile::Scalar => Pool::Scalar,
            RegFile::Accumulator => Pool::Accumulator,
            RegFile::Vector if head.writes_all_lanes() => Pool::WholeWave,
            RegFile::Vector => Pool::Vector,
        };
        self.has_pool[pool as usize] = true;
        let start = self.list.len() as u32;
        let first = Atom(self.data.len() as u32);
        let group = self.groups.len() as u32;
        let members = Span { start, first, length: units.div_ceil(2), pool, size: units.min(2) as u8 };
        self.spans[value] = members;
        self.data.push(AtomData { pool, units: members.size, offset: 0, group, block, successor: first });
        self.list.push(first);
        self.groups.push(Group::of(members));
        if !members.is_single() {
            self.add_further_words(members);
        }
        members
    }

    fn add_further_words(&mut self, members: Span) {
        let first = self.data[members.first];
        for word in 1..members.length {
            let atom = Atom(members.first.0 + u32::from(word));
            self.data.push(AtomData { offset: 2 * word, successor: atom, ..first });
            self.list.push(atom);
        }
    }

    /// Notes that an atom flows into another. Of several such, one that leads back to a loop's header counts most.
    pub fn add_successor(&mut self, (from, to): (Atom, Atom)) {
        let data = &mut self.data[from];
        if data.successor >= from {
            data.successor = to;
        }
    }

    /// Notes that a source should share its registers with a result.
    pub fn tie(&mut self, source: Operand, result: Operand) {
        let (Some(source), Some(result)) = (source.as_value(), result.as_value()) else { return };
        for (from, to) in self.span(source).range().zip(self.span(result).range()) {
            let flow = (self.list[from], self.list[to]);
            self.add_successor(flow);
            self.tied_flows.push(flow);
        }
    }

    /// Plans an argument or a result that is made in this block for the register that it must go to.
    pub fn plan_fixed(&mut self, block: Block, source: Operand) {
        if let Operand::Value { value, fixed, .. } = source
            && let [atom] = *self.of(value)
        {
            let AtomData { group, pool, units, block: home, .. } = self.data[atom];
            let group = &mut self.groups[group as usize];
            if fixed != Operand::ANYWHERE && home == block && group.units == units.into() {
                group.set_base(fixed.checked_sub(pool.file().first_unit()));
            }
        }
    }

    pub fn split(&mut self, func: &Function, inst: Inst) {
        let tuple = self.span(func.arg(inst, 0));
        for (start, word) in (tuple.start..).zip(func.results(inst)) {
            self.spans[word] = self.span_at(start, 1);
        }
    }

    /// Makes `tuple` a name for some words, if they are a run within a group already.
    pub fn name_run(&mut self, tuple: Value, words: &[Atom]) -> bool {
        self.run_within_group(words, 0).map(|run| self.spans[tuple] = run).is_some()
    }

    /// Starts a group, and gives its number.
    pub fn open_group(&mut self) -> u32 {
        self.groups.push(Group::of(Span::default()));
        self.groups.len() as u32 - 1
    }

    /// Moves some of the words of an open group into it.
    pub fn join_group(&mut self, group: u32, words: &[Atom], places: Range<usize>) {
        for place in places {
            let data = &mut self.data[words[place]];
            data.group = group;
            data.offset = 2 * place as u16;
        }
    }

    /// Makes `tuple` the name of a group that all its words have joined.
    pub fn close_group(&mut self, group: u32, tuple: Value, words: &[Atom]) {
        self.spans[tuple] = self.list_group(group, words);
    }

    /// Makes one group of words that are each a group of their own.
    pub fn unite(&mut self, words: &[Atom]) {
        let group = self.open_group();
        self.join_group(group, words, 0..words.len());
        self.list_group(group, words);
    }

    fn list_group(&mut self, group: u32, words: &[Atom]) -> Span {
        self.list.extend_from_slice(words);
        let members = self.span_at((self.list.len() - words.len()) as u32, words.len() as u16);
        self.groups[group as usize] = Group::of(members);
        members
    }

    /// The place of `words` in the group of the first, if they are in it in order and would be aligned `shift` units on.
    fn run_within_group(&self, words: &[Atom], shift: u16) -> Option<Span> {
        let first = self.data[words[0]];
        let group = self.groups[first.group as usize];
        let skipped = first.offset / 2;
        let is_aligned =
            (first.offset + shift).is_multiple_of(self.target.alignment(first.pool.file(), 2 * words.len() as u16));
        let run = self.list[group.members()].get(usize::from(skipped)..)?;
        (is_aligned && run.starts_with(words))
            .then(|| self.span_at(group.start + u32::from(skipped), words.len() as u16))
    }

    /// The length of the group that starts at `index` of `words`, if all of it is there.
    pub fn whole_group_at(&self, words: &[Atom], index: usize) -> Option<usize> {
        let length = self.groups[self.data[words[index]].group as usize].members().len();
        let run = words.get(index..index + length).filter(|run| !run.is_empty())?;
        self.run_within_group(run, 2 * index as u16).map(|_| length)
    }
}

/// Whether an instruction only renames atoms, and so neither reads nor writes a register.
#[inline]
pub fn is_renaming(opcode: Opcode) -> bool {
    matches!(opcode, Opcode::COLLECT | Opcode::SPLIT)
}

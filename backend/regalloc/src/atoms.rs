//! Breaks values into atoms, and coalesces those into groups that should be neighbours in the register file.
//!
//! An instruction's result is a group of new atoms. `SPLIT` only gives atoms new names. `COLLECT` does too where it
//! can: it merges whole groups into a larger one, or names a run within one. Any other word gets a copy of its own, so
//! that no atom is wanted in two places.

use std::ops::Range;

use gcn_isa::{Flags, Opcode, RegFile, Target};
use gcn_mir::{Block, Constraint, Footprint, Function, Graph, Head, Inst, Operand, Value};
use smallvec::SmallVec;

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
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct Atom(pub u32);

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

/// A run of atoms in [`Atoms::list`], with the pool and the size of the first.
#[derive(Clone, Copy, Default)]
pub struct Span {
    start: u32,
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
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + usize::from(self.length)
    }
}

/// What an instruction other than a phi or a renaming asks of assignment.
#[derive(Clone, Copy, Default)]
pub struct Needs {
    /// A bit for each pool that it has an operand in.
    pools: u8,
    pub may_be_constrained: bool,
}

impl Needs {
    #[inline]
    pub fn has(self, pool: Pool) -> bool {
        self.pools >> pool as u8 & 1 != 0
    }
}

pub struct Group {
    pub members: Span,
    pub units: u16,
    /// The first unit of its place, once assignment has chosen one.
    pub base: Option<u16>,
}

pub struct Atoms {
    pub data: Vec<AtomData>,
    pub groups: Vec<Group>,
    /// The atoms of all values, each a run.
    pub list: Vec<Atom>,
    /// Whether each pool has any.
    pub has_pool: [bool; Pool::ALL.len()],
    /// Each source of a phi with its result, block by block; and the same for tied operands and accumulators.
    pub phi_flows: Vec<(Atom, Atom)>,
    pub tied_flows: Vec<(Atom, Atom)>,
    spans: Vec<Span>,
    /// `None` if nothing will be assigned.
    needs: Option<Vec<Needs>>,
    target: Target,
}

impl Atoms {
    /// Finds the atoms of a function, and inserts the copies that its tuples need.
    pub fn new(func: &mut Function, target: Target) -> Self {
        Self::find(func, target, Some(vec![Needs::default(); func.inst_count()]))
    }

    /// The same without what only assignment asks for: needs, ties and fixed registers.
    pub fn for_scheduling(func: &mut Function, target: Target) -> Self {
        Self::find(func, target, None)
    }

    fn find(func: &mut Function, target: Target, needs: Option<Vec<Needs>>) -> Self {
        let count = func.value_count();
        let mut atoms = Self {
            data: Vec::with_capacity(count / 2),
            groups: Vec::with_capacity(count / 2),
            list: Vec::with_capacity(count),
            has_pool: Default::default(),
            phi_flows: Vec::new(),
            tied_flows: Vec::new(),
            spans: vec![Span::default(); count],
            needs,
            target,
        };
        let (mut flows, mut copies, mut spare) = (Vec::new(), Vec::new(), Vec::new());
        for block in func.blocks() {
            for place in 0..func[block].insts.len() {
                let inst = func[block].insts[place];
                match func.opcode(inst) {
                    Opcode::SPLIT => atoms.split(func, inst),
                    Opcode::COLLECT => atoms.collect(func, block, inst, &mut copies),
                    Opcode::JUMP => {}
                    Opcode::PHI => {
                        atoms.define(func, block, func.result(inst));
                        flows.extend(func.args(inst).map(|source| (source, func.result(inst))));
                    }
                    _ => atoms.describe(func, block, inst, &mut flows),
                }
            }
            if !copies.is_empty() {
                func.take_insts(block, &mut spare);
                let mut copies = copies.drain(..).peekable();
                for &inst in &spare {
                    while let Some((_, copy)) = copies.next_if(|&(user, _)| user == inst) {
                        func[block].insts.push(copy);
                    }
                    func[block].insts.push(inst);
                }
            }
        }
        for (from, to) in flows {
            let is_phi = func.def_inst(to).is_some_and(|def| func.opcode(def) == Opcode::PHI);
            for (from, to) in atoms.span(from).range().zip(atoms.span(to).range()) {
                let (from, to) = (atoms.list[from], atoms.list[to]);
                // The way back to a loop's header is taken most often.
                let successor = &mut atoms.data[from.index()].successor;
                *successor = if *successor < from { *successor } else { to };
                (if is_phi { &mut atoms.phi_flows } else { &mut atoms.tied_flows }).push((from, to));
            }
        }
        atoms
    }

    #[inline]
    pub fn span(&self, value: Value) -> Span {
        self.spans[value.index()]
    }

    #[inline]
    pub fn of(&self, value: Value) -> &[Atom] {
        &self.list[self.span(value).range()]
    }

    #[inline]
    pub fn pool_of(&self, value: Value) -> Pool {
        self.span(value).pool
    }

    /// The copies that assignment itself makes have no needs.
    #[inline]
    pub fn needs(&self, inst: Inst) -> Needs {
        self.needs.as_ref().and_then(|needs| needs.get(inst.index()).copied()).unwrap_or_default()
    }

    /// The span of `length` atoms from this place in the list.
    #[inline]
    fn span_at(&self, start: u32, length: u16) -> Span {
        let first = &self.data[self.list[start as usize].index()];
        Span { start, length, pool: first.pool, size: first.units }
    }

    /// Defines the results of an instruction, and notes its needs and each source that should share a result's register.
    #[inline(always)]
    fn describe(&mut self, func: &Function, block: Block, inst: Inst, flows: &mut Vec<(Value, Value)>) {
        func.results(inst).for_each(|result| self.define(func, block, result));
        let Some(needs) = &mut self.needs else { return };
        let (mut pools, mut may_be_constrained) = (0, func.may_be_constrained(inst, self.target));
        for operand in func.operands(inst) {
            if let Operand::Value { value, fixed, .. } = *operand {
                pools |= 1 << self.spans[value.index()].pool as u8;
                may_be_constrained |= fixed != Operand::ANYWHERE;
            }
        }
        needs[inst.index()] = Needs { pools, may_be_constrained };
        if may_be_constrained {
            note_flows(func, inst, self.target, flows);
            if matches!(func.opcode(inst), Opcode::CALL | Opcode::RETURN) {
                func.uses(inst).iter().for_each(|&source| self.plan_fixed(block, source));
            }
        }
    }

    /// Makes a group of new atoms.
    #[inline(always)]
    fn define(&mut self, func: &Function, block: Block, value: Value) {
        let Footprint { file, units } = func.footprint(value, self.target).expect("selected values have banks");
        let pool = match file {
            RegFile::Scalar => Pool::Scalar,
            RegFile::Accumulator => Pool::Accumulator,
            _ if func.is_whole_wave(value) => Pool::WholeWave,
            _ => Pool::Vector,
        };
        self.has_pool[pool as usize] = true;
        let members = Span { start: self.list.len() as u32, length: units.div_ceil(2), pool, size: units.min(2) as u8 };
        let group = self.groups.len() as u32;
        for word in 0..members.length {
            let atom = Atom(self.data.len() as u32);
            self.data.push(AtomData { pool, units: members.size, offset: 2 * word, group, block, successor: atom });
            self.list.push(atom);
        }
        self.groups.push(Group { members, units, base: None });
        self.spans[value.index()] = members;
    }

    /// Plans an argument or a result that is made in this block for the register that it must go to.
    fn plan_fixed(&mut self, block: Block, source: Operand) {
        if let Operand::Value { value, fixed, .. } = source
            && let [atom] = *self.of(value)
        {
            let AtomData { group, pool, units, block: home, .. } = self.data[atom.index()];
            let group = &mut self.groups[group as usize];
            if fixed != Operand::ANYWHERE && home == block && group.units == units.into() {
                group.base = fixed.checked_sub(pool.file().first_unit());
            }
        }
    }

    fn split(&mut self, func: &Function, inst: Inst) {
        let tuple = self.span(func.arg(inst, 0));
        for (start, word) in (tuple.start..).zip(func.results(inst)) {
            self.spans[word.index()] = self.span_at(start, 1);
        }
    }

    /// Adds to `copies` those that go before the instruction, each after it in a pair.
    #[inline(never)]
    fn collect(&mut self, func: &mut Function, block: Block, inst: Inst, copies: &mut Vec<(Inst, Inst)>) {
        let mut words: SmallVec<[Atom; 16]> = SmallVec::new();
        func.args(inst).for_each(|word| words.push(self.of(word)[0]));
        let words = &mut words[..];
        let result = func.result(inst);
        if let Some(run) = self.run_within_group(words, 0) {
            self.spans[result.index()] = run;
            return;
        }

        let group = self.groups.len() as u32;
        self.groups.push(Group { members: Span::default(), units: 2 * words.len() as u16, base: None });
        let mut index = 0;
        while index < words.len() {
            let joining = self.whole_group_at(words, index).unwrap_or_else(|| {
                let word = func.arg(inst, index);
                let copy = func.new_value_in(func.bank(result).expect("selected values have banks"), func.ty(word));
                let copying = func.new_inst(Head { opcode: Opcode::COPY, ..func[inst] }, [copy], [word]);
                copies.push((inst, copying));
                func.uses_mut(inst)[index] = copy.into();
                self.spans.push(Span::default());
                self.needs.iter_mut().for_each(|needs| needs.push(Needs::default()));
                self.describe(func, block, copying, &mut Vec::new());
                words[index] = self.of(copy)[0];
                1
            });
            for (position, atom) in words.iter().enumerate().skip(index).take(joining) {
                let data = &mut self.data[atom.index()];
                (data.group, data.offset) = (group, 2 * position as u16);
            }
            index += joining;
        }
        self.list.extend_from_slice(words);
        let members = self.span_at((self.list.len() - words.len()) as u32, words.len() as u16);
        (self.groups[group as usize].members, self.spans[result.index()]) = (members, members);
    }

    /// The place of `words` in the group of the first, if they are in it in order and would be aligned `shift` units on.
    fn run_within_group(&self, words: &[Atom], shift: u16) -> Option<Span> {
        let first = self.data[words[0].index()];
        let members = self.groups[first.group as usize].members;
        let skipped = first.offset / 2;
        let is_aligned =
            (first.offset + shift).is_multiple_of(self.target.alignment(first.pool.file(), 2 * words.len() as u16));
        let run = self.list[members.range()].get(usize::from(skipped)..)?;
        (is_aligned && run.starts_with(words))
            .then(|| self.span_at(members.start + u32::from(skipped), words.len() as u16))
    }

    /// The length of the group that starts at `index` of `words`, if all of it is there.
    fn whole_group_at(&self, words: &[Atom], index: usize) -> Option<usize> {
        let length = self.groups[self.data[words[index].index()].group as usize].members.range().len();
        let run = words.get(index..index + length).filter(|run| !run.is_empty())?;
        self.run_within_group(run, 2 * index as u16).map(|_| length)
    }
}

/// Notes each source that should share its register with the result.
#[inline(never)]
fn note_flows(func: &Function, inst: Inst, target: Target, flows: &mut Vec<(Value, Value)>) {
    let operands = func.operands(inst);
    if let [result, _, _, addend, ..] = *operands
        && func.opcode(inst).flags().intersects(Flags::MFMA | Flags::WMMA)
        && func.opcode(inst).operands()[3].name() == "c"
    {
        flows.extend(addend.as_value().zip(result.as_value()));
    }
    for index in func.defs(inst).len()..operands.len() {
        if let Constraint::Tied(result) = func.constraint(inst, index, target) {
            flows.extend(operands[index].as_value().zip(operands[result].as_value()));
        }
    }
}

/// Whether an instruction only renames atoms, and so neither reads nor writes a register.
#[inline]
pub fn is_renaming(opcode: Opcode) -> bool {
    matches!(opcode, Opcode::COLLECT | Opcode::SPLIT)
}

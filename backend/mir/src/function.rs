//! A function: its blocks, and the pools of instructions and operands behind them.

use std::ops::{Index, IndexMut};

use cranelift_entity::PrimaryMap;
use gcn_isa::{Bank, Modifier, Opcode, Reg, Target};
use hashbrown::HashTable;
use smallvec::SmallVec;

use crate::inst::InstData;
use crate::value::ValueData;
use crate::{Attributes, Block, Constraint, Edges, Head, Inst, Operand, Resources, Stress, Symbol, Table, Value};

/// How far through the pipeline a function is. Each phase keeps the promises of those before it, unless it says not.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Default)]
pub enum Phase {
    /// SSA with generic operations on any types. Every block starts with its phis and ends with one terminator.
    #[default]
    Generic,
    /// The control flow has the form that [`Structure`](crate::Structure) describes.
    Normalized,
    /// Arguments, inputs, LDS variables and allocas have their places.
    Lowered,
    /// Every value is a boolean, a 32-bit word or a tuple of words, and every operation can be selected.
    Legalized,
    /// Every result has a bank. A branch on a lane mask is divergent; no other is.
    Banked,
    /// There are only machine instructions and pseudo-instructions, and no constant values.
    Selected,
    /// Terminators follow the wave's graph. So do the phis of scalar registers; others stay on the lanes' graph.
    Structurized,
    /// Registers have replaced values. There are no phis.
    Assigned,
    /// There are only machine instructions. Branches name their targets, and blocks may fall through.
    Finalized,
}

/// What a loop's author says about unrolling it.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Unroll {
    /// Nothing.
    #[default]
    IfWorthwhile,
    /// `#pragma nounroll`.
    Never,
    /// `#pragma unroll`.
    Fully,
    /// `#pragma unroll N`.
    By(u16),
}

/// The instructions of a block. Guards and edges, which are most blocks, have so few that they need no allocation.
pub type InstList = SmallVec<[Inst; 6]>;

/// A basic block.
#[derive(Clone, Default, Debug)]
pub struct BlockData {
    /// Its instructions in order. A pass that inserts many [takes](Function::take_insts) them, and lists them anew.
    pub insts: InstList,
    /// Its edges in the graph that each lane follows.
    pub lanes: Edges,
    /// Its edges in the graph that the wave follows. Empty until the function is structurized.
    pub wave: Edges,
    /// How to unroll the loop that it is the header of.
    pub unroll: Unroll,
}

/// A kernel or a callable function.
///
/// Instructions and values are never freed: one that no block lists is simply ignored.
#[derive(Clone, Debug)]
pub struct Function {
    /// Its entry in the module's symbols.
    pub symbol: Symbol,
    /// The byte offset of its definition in the input.
    pub source: u32,
    /// Its parameters, and what its author says about it.
    pub attributes: Attributes,
    /// What it needs from the hardware, as far as the passes so far know.
    pub resources: Resources,
    /// What it promises.
    pub phase: Phase,
    /// How far the passes lower their limits for it.
    pub stress: Stress,
    /// The calls behind the source offsets of what has been inlined, if line tables are to be written.
    pub inlined: crate::Inlined,
    pub(crate) blocks: PrimaryMap<Block, BlockData>,
    pub(crate) insts: PrimaryMap<Inst, InstData>,
    pub(crate) operands: Vec<Operand>,
    pub(crate) values: PrimaryMap<Value, ValueData>,
    pub(crate) elements: Vec<Value>,
    pub(crate) interned: HashTable<Value>,
    /// Guesses at constants by a hash of their bits, which are quicker to check than `interned` is to ask.
    pub(crate) recent_constants: [Value; 64],
}

impl Function {
    /// A function with no blocks.
    pub fn new(symbol: Symbol, attributes: Attributes) -> Self {
        Self {
            symbol,
            source: 0,
            attributes,
            resources: Resources::default(),
            phase: Phase::Generic,
            stress: Stress::default(),
            inlined: crate::Inlined::default(),
            blocks: PrimaryMap::new(),
            insts: PrimaryMap::new(),
            operands: Vec::new(),
            values: PrimaryMap::new(),
            elements: Vec::new(),
            interned: HashTable::new(),
            recent_constants: [Value::at(0); _],
        }
    }

    /// Makes room for about this many more instructions.
    pub fn reserve(&mut self, insts: usize) {
        self.insts.reserve(insts);
        self.operands.reserve(3 * insts);
        self.values.reserve(insts);
        self.reserve_constants((insts / 4).clamp(24, 1 << 9));
    }

    /// Moves a block's instructions to `old`, for a pass that lists them anew. The block keeps its room.
    #[inline]
    pub fn take_insts(&mut self, block: Block, old: &mut Vec<Inst>) {
        old.clear();
        old.extend_from_slice(&self.blocks[block].insts);
        self.blocks[block].insts.clear();
    }

    /// Makes `new` the instructions of a block, and empties it. Both keep their room.
    #[inline]
    pub fn put_insts(&mut self, block: Block, new: &mut Vec<Inst>) {
        let insts = &mut self.blocks[block].insts;
        insts.clear();
        if insts.capacity() < new.len() {
            // Later passes add more.
            insts.reserve_exact(new.len() * 3 / 2 + 2);
        }
        insts.extend_from_slice(new);
        new.clear();
    }

    /// Keeps in their blocks only the instructions that are wanted.
    pub fn retain_insts(&mut self, is_wanted: impl Fn(&Head) -> bool) {
        for block in self.blocks.values_mut() {
            block.insts.retain(|inst| is_wanted(&self.insts[*inst].head));
        }
    }

    /// Moves all instructions and values out, for a pass that writes the function anew. The graph stays.
    pub fn take_code(&mut self) -> Self {
        let mut old = Self::new(self.symbol, Attributes::default());
        let lists = self.blocks.values_mut().map(|block| std::mem::take(&mut block.insts));
        old.blocks = lists.map(|insts| BlockData { insts, ..BlockData::default() }).collect();
        std::mem::swap(&mut self.insts, &mut old.insts);
        std::mem::swap(&mut self.operands, &mut old.operands);
        std::mem::swap(&mut self.values, &mut old.values);
        std::mem::swap(&mut self.elements, &mut old.elements);
        std::mem::swap(&mut self.interned, &mut old.interned);
        old
    }

    /// Moves all source offsets on, for an input that is not the first.
    pub fn shift_sources(&mut self, bytes: u32) {
        self.source += bytes;
        for inst in self.insts.values_mut() {
            inst.head.source += bytes;
        }
    }

    /// Frees the blocks, instructions and values of a function that has been encoded.
    pub fn discard_code(&mut self) {
        (self.blocks, self.insts, self.operands, self.values, self.elements, self.interned) = Default::default();
    }

    /// Makes room for this many more blocks.
    pub fn reserve_blocks(&mut self, count: usize) {
        self.blocks.reserve(count);
    }

    /// Gives up the spare room of a function that will be kept for long.
    pub fn shrink_to_fit(&mut self) {
        self.insts.shrink_to_fit();
        self.operands.shrink_to_fit();
        self.values.shrink_to_fit();
        self.blocks.shrink_to_fit();
        for block in self.blocks.values_mut() {
            block.insts.shrink_to_fit();
        }
    }

    /// Adds an empty block at the end.
    pub fn new_block(&mut self) -> Block {
        self.blocks.push(BlockData::default())
    }

    /// How many blocks there are.
    #[inline]
    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    /// The blocks in order. The iterator does not borrow the function.
    #[inline]
    pub fn blocks(&self) -> impl DoubleEndedIterator<Item = Block> + ExactSizeIterator + Clone + use<> {
        (0..self.blocks.len()).map(Block::at)
    }

    /// How many instructions were ever made, to size a side table.
    #[inline]
    pub fn inst_count(&self) -> usize {
        self.insts.len()
    }

    /// How many instructions the blocks list.
    pub fn listed_inst_count(&self) -> usize {
        self.blocks.values().map(|block| block.insts.len()).sum()
    }

    /// Makes an instruction that no block lists yet. It becomes the definition of the values among `defs`.
    #[inline]
    pub fn new_inst<D: Into<Operand>, U: Into<Operand>>(
        &mut self,
        head: Head,
        defs: impl IntoIterator<Item = D>,
        uses: impl IntoIterator<Item = U>,
    ) -> Inst {
        let inst = self.insts.next_key();
        let start = self.operands.len() as u32;
        for def in defs {
            let def = def.into();
            if let Some(value) = def.as_value() {
                self.values[value].define_by(inst);
            }
            self.operands.push(def);
        }
        let def_count = self.operands.len() as u32 - start;
        for source in uses {
            self.operands.push(source.into());
        }
        self.insts.push(InstData { head, start, def_count, use_count: self.operands.len() as u32 - start - def_count })
    }

    /// Makes an instruction that has neither results nor sources.
    pub fn new_bare_inst(&mut self, head: Head) -> Inst {
        self.new_inst::<Operand, Operand>(head, [], [])
    }

    /// Gives an instruction other sources and modifiers, of any number.
    pub fn set_uses(&mut self, inst: Inst, uses: impl IntoIterator<Item = Operand>) {
        let old = self.insts[inst];
        let start = self.operands.len() as u32;
        self.operands.extend_from_within(old.defs());
        self.operands.extend(uses);
        self.insts[inst] = InstData { start, use_count: self.operands.len() as u32 - start - old.def_count, ..old };
    }

    /// Makes `value` the result of this index, in place of what was.
    #[inline]
    pub fn set_result(&mut self, inst: Inst, index: usize, value: Value) {
        let result = &mut self.operands_mut(inst)[index];
        *result = Operand::from(value).with_mods(result.mods());
        self.values[value].define_by(inst);
    }

    /// Replaces the value of a source, which keeps its modifiers and its register.
    pub fn replace_arg(&mut self, inst: Inst, index: usize, new: Value) {
        if let Operand::Value { value, .. } = &mut self.uses_mut(inst)[index] {
            *value = new;
        }
    }

    /// Turns an instruction that has one result into a copy of `value`.
    pub fn replace_with_copy(&mut self, inst: Inst, value: Value) {
        self[inst] = Head::new(Opcode::COPY, self[inst].source);
        self.set_uses(inst, [value.into()]);
    }

    /// An instruction's opcode.
    #[inline]
    pub fn opcode(&self, inst: Inst) -> Opcode {
        self.insts[inst].head.opcode
    }

    /// Results, sources and named modifiers. A machine instruction's start with those of [`Opcode::operands`].
    #[inline]
    pub fn operands(&self, inst: Inst) -> &[Operand] {
        &self.operands[self.insts[inst].operands()]
    }

    /// The same, to be changed. Use [`Self::set_result`] to put a value among the results.
    #[inline]
    pub fn operands_mut(&mut self, inst: Inst) -> &mut [Operand] {
        &mut self.operands[self.insts[inst].operands()]
    }

    /// The results.
    #[inline]
    pub fn defs(&self, inst: Inst) -> &[Operand] {
        &self.operands[self.insts[inst].defs()]
    }

    /// The sources, then the named modifiers. A phi has one source for each predecessor, in their order.
    #[inline]
    pub fn uses(&self, inst: Inst) -> &[Operand] {
        &self.operands[self.insts[inst].uses()]
    }

    /// The same, to be changed.
    #[inline]
    pub fn uses_mut(&mut self, inst: Inst) -> &mut [Operand] {
        &mut self.operands[self.insts[inst].uses()]
    }

    /// The values among the results.
    #[inline]
    pub fn results(&self, inst: Inst) -> impl DoubleEndedIterator<Item = Value> + Clone {
        self.defs(inst).iter().filter_map(|operand| operand.as_value())
    }

    /// The values among the sources.
    #[inline]
    pub fn args(&self, inst: Inst) -> impl DoubleEndedIterator<Item = Value> + Clone {
        self.uses(inst).iter().filter_map(|operand| operand.as_value())
    }

    /// The first result, which must be a value.
    #[inline]
    pub fn result(&self, inst: Inst) -> Value {
        self.defs(inst)[0].as_value().expect("the first result is a value")
    }

    /// The source of this index, which must be a value, as all sources of a generic operation are.
    #[inline]
    pub fn arg(&self, inst: Inst, index: usize) -> Value {
        self.uses(inst)[index].as_value().expect("the source is a value")
    }

    /// A named modifier, if the instruction has it.
    #[inline]
    pub fn modifier(&self, inst: Inst, wanted: Modifier) -> Option<i32> {
        self.uses(inst).iter().find_map(|operand| match *operand {
            Operand::Modifier(modifier, value) if modifier == wanted => Some(value),
            _ => None,
        })
    }

    /// What assignment must respect for an index into [`Self::operands`].
    #[inline]
    pub fn constraint(&self, inst: Inst, index: usize, target: Target) -> Constraint {
        let Operand::Value { value, fixed, .. } = self.operands(inst)[index] else { return Constraint::Free };
        let units = || self.footprint(value, target).map_or(2, |class| class.units);
        if fixed == Operand::ANYWHERE {
            self.table_constraint(inst, index, units, target)
        } else {
            Constraint::Fixed(Reg::from_units(fixed, units()))
        }
    }

    /// A quick test that is false only if the opcode leaves every operand of an instruction [free](Self::constraint).
    #[inline]
    pub fn may_be_constrained(&self, inst: Inst, target: Target) -> bool {
        let opcode = self.opcode(inst);
        if !opcode.is_instruction() {
            return opcode != Opcode::COPY;
        }
        opcode.binds_operands()
            || matches!(self.operands(inst).get(opcode.operand_count()), Some(Operand::Value { .. }))
            || target.writes_result_early(opcode)
            || target.writes_mask_early(opcode) && self.reads_scalar_data(inst)
    }

    /// Whether an SGPR that is no lane mask is among the sources.
    fn reads_scalar_data(&self, inst: Inst) -> bool {
        self.args(inst).any(|source| self.bank(source) == Some(Bank::Sgpr))
    }

    /// The constraint that the opcode puts on an operand of this size.
    #[inline]
    pub(crate) fn table_constraint(
        &self,
        inst: Inst,
        index: usize,
        units: impl FnOnce() -> u16,
        target: Target,
    ) -> Constraint {
        let opcode = self.opcode(inst);
        match opcode.operands().get(index) {
            _ if matches!(opcode, Opcode::SET_INACTIVE | Opcode::WRITE_INDEXED) && index == 2 => Constraint::Tied(0),
            _ if opcode == Opcode::INLINE_ASM => self.constraint_of_binding(inst, index),
            _ if !opcode.is_instruction() => Constraint::Free,
            // One more source is what the result keeps in the lanes that the instruction leaves alone. After that comes the
            // rest of an image's address.
            None if index > opcode.operands().len() => Constraint::Free,
            None => Constraint::Tied(0),
            Some(info) if let Some(reg) = info.fixed => Constraint::Fixed(Reg::from_units(reg.first_unit(), units())),
            Some(info)
                if let Some(result) =
                    info.tied.filter(|&result| self.defs(inst)[usize::from(result)] != Operand::Off) =>
            {
                Constraint::Tied(result.into())
            }
            Some(info) if let Some(class) = info.class => Constraint::Within(class),
            Some(_) if index == 0 && target.writes_result_early(opcode) => Constraint::EarlyClobber,
            Some(info) if info.is_mask && index < opcode.def_count() && target.writes_mask_early(opcode) => {
                if self.reads_scalar_data(inst) { Constraint::EarlyClobber } else { Constraint::Free }
            }
            Some(_) => Constraint::Free,
        }
    }

    /// The phis at the start of a block.
    #[inline]
    pub fn phis(&self, block: Block) -> &[Inst] {
        let insts = &self.blocks[block].insts;
        &insts[..insts.iter().position(|&inst| self.opcode(inst) != Opcode::PHI).unwrap_or(insts.len())]
    }

    /// The last instruction of a block. Every block has one until the function is finalized.
    #[inline]
    pub fn terminator(&self, block: Block) -> Inst {
        *self.blocks[block].insts.last().expect("a block ends with a terminator")
    }

    /// Puts an instruction just before a block's terminator.
    pub fn insert_at_end(&mut self, block: Block, inst: Inst) {
        let insts = &mut self.blocks[block].insts;
        insts.insert(insts.len() - 1, inst);
    }

    /// Inserts instructions, each before the one at some place in a block, and empties the list. The places must rise.
    pub fn insert_each(&mut self, block: Block, new: &mut Vec<(usize, Inst)>) {
        let insts = &mut self.blocks[block].insts;
        let mut end = insts.len();
        insts.resize(end + new.len(), Inst::at(0));
        // From the back, each instruction moves once.
        while let Some((place, inst)) = new.pop() {
            insts.copy_within(place..end, place + new.len() + 1);
            insts[place + new.len()] = inst;
            end = place;
        }
    }

    /// The block of each instruction. One that no block lists seems to be in the entry.
    pub fn blocks_of_insts(&self) -> Table<Inst, Block> {
        let mut blocks = self.inst_table(Block::ENTRY);
        for (block, data) in &self.blocks {
            for &inst in data.insts.iter() {
                blocks[inst] = block;
            }
        }
        blocks
    }

    /// How many listed instructions read each value.
    pub fn use_counts(&self) -> Table<Value, u32> {
        let mut counts = self.value_table(0);
        for block in self.blocks.values() {
            for &inst in &block.insts {
                for value in self.args(inst) {
                    counts[value] += 1;
                }
            }
        }
        counts
    }

    /// The listed instructions that pass a test, in order.
    #[inline]
    pub fn find_insts(&self, mut is_wanted: impl FnMut(Inst) -> bool) -> Vec<Inst> {
        let mut found = Vec::new();
        for block in self.blocks.values() {
            for &inst in &block.insts {
                if is_wanted(inst) {
                    found.push(inst);
                }
            }
        }
        found
    }

    /// Every instruction that a block lists, in order.
    #[inline]
    pub fn all_insts(&self) -> impl DoubleEndedIterator<Item = Inst> {
        self.blocks.values().flat_map(|block| block.insts.iter().copied())
    }
}

impl Index<Block> for Function {
    type Output = BlockData;

    #[inline]
    fn index(&self, block: Block) -> &BlockData {
        &self.blocks[block]
    }
}

impl IndexMut<Block> for Function {
    #[inline]
    fn index_mut(&mut self, block: Block) -> &mut BlockData {
        &mut self.blocks[block]
    }
}

impl Index<Inst> for Function {
    type Output = Head;

    #[inline]
    fn index(&self, inst: Inst) -> &Head {
        &self.insts[inst].head
    }
}

impl IndexMut<Inst> for Function {
    #[inline]
    fn index_mut(&mut self, inst: Inst) -> &mut Head {
        &mut self.insts[inst].head
    }
}

//! Makes fewer instructions do the work of selected ones.
//!
//! Requires selected SSA. Patterns see one tree at a time. What is done here takes two trees, or needs to know who
//! else reads a value: sharing constants, pairing instructions, and folding one into the operand of another.
//!
//! One backward walk finds the [facts] of each value. One forward walk then rewrites each instruction. What loses its
//! last use is removed.

mod bytes;
mod conditions;
mod constants;
mod dpp;
mod facts;
mod halves;
mod lds;
mod packed;
mod parts;
mod products;

use gcn_isa::{Bank, Flags, Opcode, Target, Type};
use gcn_mir::{Block, Function, Head, Inst, Operand, Structure, Table, Value};
use smallvec::SmallVec;

use crate::constants::Constants;
use crate::facts::Facts;

type Operands = SmallVec<[Operand; 8]>;

/// The position of an instruction that has not been reached, and of one that has been removed.
const AHEAD: u32 = 0;
const REMOVED: u32 = 1;

/// Refines a function.
pub fn refine(func: &mut Function, target: Target) {
    let mut refiner = Refiner {
        structure: Structure::new(func),
        facts: facts::find(func),
        positions: func.inst_table(AHEAD),
        starts: Vec::with_capacity(func.block_count()),
        constants: Constants::default(),
        can_pack: target.supports(Opcode::V_PK_FMA_F32),
        block: Block::ENTRY,
        now: REMOVED,
        first_near: 0,
        last_scc_write: 0,
        last_repeated: None,
        additions: Vec::new(),
        open_floats: SmallVec::new(),
        open_lds: SmallVec::new(),
        open_products: SmallVec::new(),
        func,
        target,
    };
    for block in refiner.func.blocks() {
        refiner.refine_block(block);
    }
    refiner.finish();
}

struct Refiner<'a> {
    func: &'a mut Function,
    target: Target,
    structure: Structure,
    facts: Table<Value, Facts>,
    /// Where each instruction stands. A new one shares the position of the old one that it goes before.
    positions: Table<Inst, u32>,
    /// The position of the first instruction of each block so far.
    starts: Vec<u32>,
    constants: Constants,
    can_pack: bool,
    block: Block,
    /// The position of the instruction at hand.
    now: u32,
    /// From this position on, the same lanes have been active.
    first_near: u32,
    last_scc_write: u32,
    /// A comparison that has been made again, and its new result.
    last_repeated: Option<(Inst, Value)>,
    /// The new instructions.
    additions: Vec<Inst>,
    /// Recent instructions that a later one may be paired with.
    open_floats: SmallVec<[Inst; packed::WINDOW]>,
    open_lds: SmallVec<[lds::Access; lds::WINDOW]>,
    open_products: SmallVec<[Inst; products::WINDOW]>,
}

impl Refiner<'_> {
    fn refine_block(&mut self, block: Block) {
        self.block = block;
        self.starts.push(self.now + 1);
        self.start_afresh();
        for index in 0..self.func[block].insts.len() {
            let inst = self.func[block].insts[index];
            self.now += 1;
            self.positions[inst] = self.now;
            self.visit(inst);
        }
    }

    fn start_afresh(&mut self) {
        self.first_near = self.now + 1;
        self.last_scc_write = self.now + 1;
        self.open_products.clear();
        self.open_floats.clear();
        self.open_lds.clear();
    }

    fn visit(&mut self, inst: Inst) {
        let opcode = self.func.opcode(inst);
        let flags = self.func.opcode(inst).flags();
        let mut reads_constant = false;
        let mut can_fold = false;
        for operand in self.func.uses_mut(inst) {
            if let Operand::Value { value, .. } = operand {
                *value = self.facts[*value].alias.unwrap_or(*value);
                let facts = &mut self.facts[*value];
                facts.is_read = true;
                reads_constant |= facts.is_constant;
                can_fold |= facts.is_foldable;
            }
        }
        if flags.contains(Flags::VALU) {
            self.refine_vector(inst, can_fold);
        } else if flags.intersects(Flags::MAY_LOAD | Flags::MAY_STORE | Flags::SIDE_EFFECTS) {
            if can_fold {
                self.store_upper_half(inst);
            }
        } else if matches!(opcode, Opcode::COPY | Opcode::COLLECT) {
            self.note_constant(inst);
        } else {
            self.refine_condition(inst);
        }
        if reads_constant && opcode.is_instruction() && self.stands(inst) {
            self.share_constants(inst);
        }
        if flags.contains(Flags::LDS) || !self.open_lds.is_empty() {
            self.pair_lds(inst);
        }
        if self.can_pack && flags.contains(Flags::VALU) && self.stands(inst) {
            self.pack_floats(inst);
        }
        if flags.contains(Flags::WRITES_EXEC) || matches!(opcode, Opcode::INLINE_ASM | Opcode::CALL) {
            self.constants.forget();
            self.start_afresh();
        }
    }

    fn refine_vector(&mut self, inst: Inst, can_fold: bool) {
        _ = match self.func.opcode(inst) {
            Opcode::V_MOV_B32 => self.drop_old_lanes(inst),
            Opcode::V_AND_B32 | Opcode::V_LSHRREV_B32 | Opcode::V_ASHRREV_I32 => self.refine_extraction(inst),
            Opcode::V_BFE_U32 | Opcode::V_BFE_I32 => self.refine_extraction(inst),
            Opcode::V_PERM_B32 => self.write_upper_half(inst).or_else(|| self.permute_directly(inst)),
            Opcode::V_CVT_F16_F32 => self.narrow_by_mixing(inst),
            Opcode::V_FMA_F32 => self.take_literal(inst),
            Opcode::V_MUL_LO_U32 | Opcode::V_MUL_HI_U32 => self.join_products(inst),
            Opcode::V_ADD_NC_U32 => self.add_to_product(inst),
            _ => None,
        };
        if can_fold && self.stands(inst) && self.fold_dpp(inst).is_none() {
            self.fold_parts(inst);
        }
    }

    /// Puts the new instructions in their places, and takes the removed ones out.
    fn finish(mut self) {
        self.additions.retain(|inst| self.positions[*inst] != REMOVED);
        self.additions.sort_by_key(|inst| self.positions[*inst]);
        let mut additions = self.additions.iter().copied().peekable();
        let mut spare = Vec::new();
        for (block, start) in self.func.blocks().zip(self.starts) {
            // A latch's values got their aliases after its header had been seen.
            for place in 0..self.func.phis(block).len() {
                for operand in self.func.uses_mut(self.func[block].insts[place]) {
                    if let Operand::Value { value, .. } = operand {
                        *value = self.facts[*value].alias.unwrap_or(*value);
                    }
                }
            }
            self.func.take_insts(block, &mut spare);
            let insts = &mut self.func[block].insts;
            for (position, inst) in (start..).zip(spare.drain(..)) {
                while let Some(new) = additions.next_if(|new| self.positions[*new] == position) {
                    insts.push(new);
                }
                if self.positions[inst] != REMOVED {
                    insts.push(inst);
                }
            }
        }
    }

    #[inline]
    fn stands(&self, inst: Inst) -> bool {
        self.positions[inst] != REMOVED
    }

    /// The block of an instruction that has been reached.
    fn home(&self, inst: Inst) -> Block {
        Block::at(self.starts.partition_point(|&start| start <= self.positions[inst]) - 1)
    }

    /// The definition of a source, if it ran in this block with the same lanes.
    #[inline]
    fn near(&self, source: Operand) -> Option<Inst> {
        self.func.def_inst(source.as_value()?).filter(|def| self.positions[*def] >= self.first_near)
    }

    /// The same, if this is its only use.
    #[inline]
    fn only_for_this(&self, source: Operand) -> Option<Inst> {
        self.near(source).filter(|_| self.is_read_once(source))
    }

    fn is_read_once(&self, source: Operand) -> bool {
        source.as_value().is_some_and(|value| self.facts[value].uses == 1)
    }

    fn is_vgpr(&self, source: Operand) -> bool {
        source.as_value().is_some_and(|value| self.func.bank(value) == Some(Bank::Vgpr))
    }

    /// Whether an instruction has no modifiers, and no further source.
    fn is_plain(&self, inst: Inst) -> bool {
        self.func.operands(inst).len() == self.func.opcode(inst).operands().len()
    }

    fn new_value(&mut self, bank: Bank, words: u32) -> Value {
        self.facts.push(Facts::default());
        self.func.new_value_in(bank, if bank == Bank::Vcc { Type::I1 } else { Type::I32.with_lanes(words) })
    }

    /// Makes an instruction that goes before the old one at `position`, and after the new ones that are there.
    fn insert(&mut self, position: u32, head: Head, results: &[Value], sources: &[Operand]) {
        self.count_uses(sources);
        self.additions.push(self.func.new_inst(head, results.iter().copied(), sources.iter().copied()));
        self.positions.push(position);
    }

    /// The same, with the source offset of the instruction at hand.
    fn insert_plain(&mut self, position: u32, like: Inst, opcode: Opcode, results: &[Value], sources: &[Operand]) {
        self.insert(position, Head::new(opcode, self.func[like].source), results, sources);
    }

    fn count_uses(&mut self, sources: &[Operand]) {
        for value in sources.iter().filter_map(|source| source.as_value()) {
            self.facts[value].uses += 1;
        }
    }

    /// Gives an instruction another opcode and other sources.
    fn rewrite(&mut self, inst: Inst, opcode: Opcode, sources: &[Operand]) {
        let old: Operands = self.func.uses(inst).into();
        self.count_uses(sources);
        self.func[inst].opcode = opcode;
        self.func.set_uses(inst, sources.iter().copied());
        for source in old {
            self.release(source);
        }
    }

    /// Has the users of an instruction's first result read another value.
    fn alias(&mut self, inst: Inst, same: Value) {
        let result = self.func.result(inst);
        self.facts[result].alias = Some(same);
        let merged = self.facts[same].with_users_of(self.facts[result]);
        self.facts[same] = merged;
        self.remove(inst);
    }

    fn remove(&mut self, inst: Inst) {
        self.positions[inst] = REMOVED;
        for index in 0..self.func.uses(inst).len() {
            self.release(self.func.uses(inst)[index]);
        }
    }

    /// Takes one use from a source. Only what was folded loses its last one, so the recursion is short.
    fn release(&mut self, source: Operand) {
        let Some(value) = source.as_value() else { return };
        self.facts[value].uses -= 1;
        let is_unread = |result: &Operand| result.as_value().is_some_and(|value| self.facts[value].uses == 0);
        if let Some(def) = self.func.def_inst(value)
            && self.func.defs(def).iter().all(is_unread)
            && !self.func[def].has_effect()
            && self.func.opcode(def) != Opcode::PHI
            && self.stands(def)
        {
            self.remove(def);
        }
    }
}

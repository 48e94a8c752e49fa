//! Moves sources to the banks that their users need.
//!
//! A repair stands just before its user, or for a phi at the end of the predecessor. It serves the rest of its block.

use gcn_isa::{Bank, Opcode, Type};
use gcn_mir::{Block, Function, Head, Inst, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::cost::Cost;
use crate::mapping::Need;
use crate::uniformity::Uniformity;

pub struct Repairs<'a> {
    uniformity: &'a Uniformity<'a>,
    /// The repairs so far. They are too few for a dense table.
    done: FxHashMap<(Value, Bank, Block), Value>,
}

/// Appends instructions to a block.
struct Cursor<'a> {
    func: &'a mut Function,
    block: Block,
    source: u32,
    /// Whether the block has its terminator.
    is_complete: bool,
}

impl Cursor<'_> {
    fn push(&mut self, opcode: Opcode, ty: Type, results: &[Value], args: &[Value]) {
        let inst = self.func.new_plain(Head::new(opcode, self.source).typed(ty), results, args);
        if self.is_complete {
            self.func.insert_at_end(self.block, inst)
        } else {
            self.func[self.block].insts.push(inst)
        }
    }

    fn op(&mut self, opcode: Opcode, ty: Type, bank: Bank, result: Type, args: &[Value]) -> Value {
        let result = self.func.new_value_in(bank, result);
        self.push(opcode, ty, &[result], args);
        result
    }

    /// The same value in another bank. One that goes to the `sgpr` bank must be uniform.
    fn convert(&mut self, value: Value, to: Bank) -> Value {
        let ty = self.func.ty(value);
        match (self.func.bank(value), to) {
            (Some(from), _) if from == to => value,
            (Some(Bank::Vgpr), Bank::Vcc) => {
                let zero = self.func.constant(Type::I32, 0);
                self.op(Opcode::G_NE, Type::I32, to, Type::I1, &[value, zero])
            }
            (_, Bank::Vcc) => self.op(Opcode::G_TO_MASK, ty, to, ty, &[value]),
            (Some(Bank::Vcc), Bank::Sgpr) => self.op(Opcode::G_ANY_LANE, ty, to, ty, &[value]),
            (_, Bank::Sgpr) if ty.bits() <= 32 => self.op(Opcode::G_READFIRSTLANE, Type::I32, to, Type::I32, &[value]),
            (_, Bank::Sgpr) => {
                let words: SmallVec<[Value; 4]> =
                    (0..ty.bits() / 32).map(|_| self.func.new_value_in(Bank::Vgpr, Type::I32)).collect();
                self.push(Opcode::SPLIT, Type::VOID, &words, &[value]);
                let words: SmallVec<[Value; 4]> = words.iter().map(|&word| self.convert(word, to)).collect();
                self.op(Opcode::COLLECT, Type::VOID, to, ty, &words)
            }
            _ if ty == Type::I1 => {
                let args = [
                    self.convert(value, Bank::Vcc),
                    self.func.constant(Type::I32, 1),
                    self.func.constant(Type::I32, 0),
                ];
                self.op(Opcode::G_SELECT, Type::I32, to, Type::I32, &args)
            }
            _ => self.op(Opcode::COPY, Type::VOID, to, ty, &[value]),
        }
    }
}

impl<'a> Repairs<'a> {
    pub fn new(uniformity: &'a Uniformity<'a>) -> Self {
        Self { uniformity, done: FxHashMap::default() }
    }

    /// Repairs a source of the instruction that is about to be appended to `block`.
    #[inline]
    pub fn repair(
        &mut self,
        func: &mut Function,
        block: Block,
        inst: Inst,
        index: usize,
        need: impl FnOnce(&Function) -> Need,
    ) {
        let Some((value, bank)) = func.uses(inst)[index].as_value().and_then(|value| Some((value, func.bank(value)?)))
        else {
            return;
        };
        // Each lane must keep what it last saw in the loop, which only a VGPR can do.
        let escape = if bank == Bank::Vgpr { None } else { self.uniformity.escapes(func, value, block) };
        let need = need(func);
        if escape.is_some() || need != Need::Either && need != Need::In(bank) {
            self.replace(func, block, (inst, index), escape, need);
        }
    }

    fn replace(
        &mut self,
        func: &mut Function,
        block: Block,
        (inst, index): (Inst, usize),
        escape: Option<Block>,
        need: Need,
    ) {
        let source = func[inst].source;
        let is_complete = func.opcode(inst) == Opcode::PHI;
        let mut repaired = func.arg(inst, index);
        if let Some(home) = escape {
            repaired = self.converted(Cursor { func, block: home, source, is_complete: true }, repaired, Bank::Vgpr);
        }
        if let Need::In(wanted) = need {
            repaired = self.converted(Cursor { func, block, source, is_complete }, repaired, wanted);
        }
        func.replace_arg(inst, index, repaired);
    }

    /// What it takes to have a uniform value of one bank in another, in a block.
    pub fn cost(&self, func: &Function, value: Value, from: Bank, to: Bank, block: Block) -> Cost {
        if from == to || self.done.contains_key(&(value, to, block)) {
            return Cost::FREE;
        }
        // No copy leads into an SGPR. The first lane is read instead, word by word.
        let words = func.ty(value).bits().div_ceil(32);
        let by_first_lane = words * from.mapping_cost() + if words > 1 { from.split_cost() } else { 0 };
        Cost::from(from.copy_cost(to)).min(Cost::Finite(by_first_lane.into()))
    }

    fn converted(&mut self, mut cursor: Cursor<'_>, value: Value, bank: Bank) -> Value {
        *self.done.entry((value, bank, cursor.block)).or_insert_with(|| cursor.convert(value, bank))
    }

    /// Once all values have banks: brings the sources of each phi into its bank.
    pub fn repair_phis(&mut self, func: &mut Function) {
        for block in func.blocks() {
            for place in 0..func.phis(block).len() {
                let phi = func[block].insts[place];
                let need = Need::In(func.bank(func.result(phi)).expect("every result has been mapped"));
                for index in 0..func.uses(phi).len() {
                    self.repair(func, func[block].lanes.preds[index], phi, index, |_| need);
                }
            }
        }
    }
}

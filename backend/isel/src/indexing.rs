//! Words of a tuple at a variable index. A scalar index goes to M0; one that differs by lane is compared with each.

use gcn_isa::{Bank, Context, Opcode, Reg, Selector, Type};
use gcn_mir::{Inst, Operand, Value};
use smallvec::SmallVec;

use crate::Selection;
use crate::address::plain;

impl Selection<'_> {
    /// Reads the word at an index, or replaces it with `new`.
    pub(crate) fn select_indexed(&mut self, inst: Inst, tuple: Value, index: Value, new: Option<Value>) {
        let result = self.func.result(inst);
        let bank = self.word_bank();
        if self.func.bank(index) == Some(Bank::Vgpr) {
            return self.compare_with_each(inst, tuple, index, new);
        }
        // Out of range the result is poison, but no other register may be touched.
        let last = self.constant(Type::I32, (self.func.ty(tuple).bits() / 32 - 1).into());
        let index = Operand::fixed(self.instruction(Opcode::S_MIN_U32, &[plain(index), plain(last)], &[]), Reg::M0);
        let mut in_bank = |value| {
            Operand::from(if self.func.bank(value) == Some(bank) { value } else { self.private_copy(value, bank) })
        };
        match (in_bank(tuple), new.map(in_bank)) {
            (tuple, Some(new)) => self.push(Opcode::WRITE_INDEXED, &[result.into()], &[new, tuple, index]),
            (tuple, None) => self.push(Opcode::READ_INDEXED, &[result.into()], &[tuple, index]),
        };
    }

    fn compare_with_each(&mut self, inst: Inst, tuple: Value, index: Value, new: Option<Value>) {
        let choose = |this: &mut Self, position: u64, then: Value, otherwise: Value| {
            let position = this.constant(Type::I32, position);
            let is_wanted = this.instruction(Opcode::V_CMP_EQ_U32, &[plain(position), plain(index)], &[]);
            this.instruction(Opcode::V_CNDMASK_B32, &[plain(otherwise), plain(then), plain(is_wanted)], &[])
        };
        let words = self.words(tuple);
        if let Some(new) = new {
            let words: SmallVec<[Value; 8]> =
                (0..).zip(words).map(|(position, word)| choose(self, position, new, word)).collect();
            self.collect_into(self.func.result(inst), &words);
        } else {
            let found =
                (1..).zip(&words[1..]).fold(words[0], |found, (position, &word)| choose(self, position, word, found));
            self.hand_over(found, inst);
        }
    }
}

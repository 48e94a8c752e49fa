//! Integers of more than 64 bits, word by word.

use gcn_isa::{Opcode, Type};
use gcn_mir::{Inst, Result, Value};

use super::arithmetic::Extension;
use super::pieces::pieces_per_element;
use super::{Legalizer, Values};

/// The code of a product grows with the square of its width.
const MOST_PRODUCT_BITS: u32 = 4096;

impl Legalizer<'_> {
    pub(super) fn wide_arithmetic(&mut self, inst: Inst) -> Result<()> {
        let result = self.old.result(inst);
        let ty = self.old.ty(result);
        self.check_size(ty)?;
        let mut words = Values::new();
        for lane in 0..ty.lanes() as usize {
            words.extend(self.wide_element(inst, lane)?);
        }
        let start = self.pieces.len();
        self.pieces.extend(words.into_iter().map(super::Piece::from));
        self.bind(result, start);
        Ok(())
    }

    /// The first `count` words of an element, extended as asked.
    fn extended_words(&mut self, old: Value, lane: usize, count: usize, extension: Extension) -> Result<Values> {
        let ty = self.old.ty(old);
        let span = self.span(old)?;
        let size = pieces_per_element(ty);
        let mut words: Values = (0..size).map(|word| self.cut(self.pieces[span.start + lane * size + word])).collect();
        let top_bits = (ty.scalar_bits() - 1) % 32 + 1;
        let top = if top_bits == 1 && size > 1 { self.out.lowest_bit(words[size - 1]) } else { words[size - 1] };
        words[size - 1] = self.extend(top, top_bits, extension);
        words.resize(count, self.fill(words[size - 1], extension));
        Ok(words)
    }

    fn wide_element(&mut self, inst: Inst, lane: usize) -> Result<Values> {
        use Opcode as O;
        let old = self.old;
        let opcode = old.opcode(inst);
        let result = old.ty(old.result(inst));
        let size = pieces_per_element(old[inst].ty).max(pieces_per_element(result));
        let extension = match opcode {
            O::G_SEXT | O::G_ASHR | O::G_SLT | O::G_SLE | O::G_SGT | O::G_SGE => Extension::Sign,
            _ => Extension::Zeros,
        };
        let a = self.extended_words(old.arg(inst, 0), lane, size, extension)?;
        let b = self.extended_words(old.args(inst).next_back().unwrap_or(old.arg(inst, 0)), lane, size, extension)?;
        let mut words = match opcode {
            O::G_ZEXT | O::G_SEXT | O::G_TRUNC => a,
            O::G_AND | O::G_OR | O::G_XOR => {
                a.iter().zip(&b).map(|(&a, &b)| self.out.op(opcode, Type::I32, &[a, b])).collect()
            }
            O::G_ADD | O::G_SUB => self.carry_chain(opcode, &a, &b),
            // Only a fat pointer's offset moves.
            O::G_PTRADD => {
                let offset = self.out.op_with(O::G_ADD, Type::I32, Type::I32, &[a[0], b[0]], old[inst].flags);
                [offset].into_iter().chain(a[1..].iter().copied()).collect()
            }
            O::G_MUL if result.scalar_bits() > MOST_PRODUCT_BITS => {
                return Err(self.unsupported(format_args!("a product of over {MOST_PRODUCT_BITS} bits")));
            }
            O::G_MUL => self.long_product(&a, &b),
            O::G_SHL | O::G_LSHR | O::G_ASHR => self.long_shift(opcode, a, b[0], extension),
            O::G_EQ
            | O::G_NE
            | O::G_ULT
            | O::G_ULE
            | O::G_UGT
            | O::G_UGE
            | O::G_SLT
            | O::G_SLE
            | O::G_SGT
            | O::G_SGE => {
                return Ok([self.long_comparison(opcode, &a, &b)].into_iter().collect());
            }
            _ => return Err(self.unsupported(format_args!("{} on `{}`", opcode.in_llvm(), old[inst].ty.in_llvm()))),
        };
        words.truncate(pieces_per_element(result));
        if result.scalar() == Type::I1 {
            words[0] = self.out.lowest_bit(words[0]);
        }
        Ok(words)
    }

    fn widened(&mut self, word: Value) -> Value {
        let zero = self.out.word_constant(0);
        self.out.collect(&[word, zero])
    }

    /// Each step is done in 64 bits, whose upper word is the carry, or minus the borrow.
    fn carry_chain(&mut self, opcode: Opcode, a: &[Value], b: &[Value]) -> Values {
        let mut carry = self.out.word_constant(0);
        let step = |(&a, &b): (&Value, &Value)| {
            let args = [self.widened(a), self.widened(b)];
            let sign = self.fill(carry, Extension::Sign);
            let args = [self.out.op(opcode, Type::I64, &args), self.out.collect(&[carry, sign])];
            let total = self.out.op(Opcode::G_ADD, Type::I64, &args);
            carry = self.out.word_of(total, 1);
            self.out.word_of(total, 0)
        };
        a.iter().zip(b).map(step).collect()
    }

    fn long_product(&mut self, a: &[Value], b: &[Value]) -> Values {
        let zero = self.out.word_constant(0);
        let mut product: Values = a.iter().map(|_| zero).collect();
        for (row, &factor) in b.iter().enumerate() {
            let mut carry = zero;
            for (digit, &other) in product[row..].iter_mut().zip(a) {
                let args = [self.widened(other), self.widened(factor)];
                let mut total = self.out.op(Opcode::G_MUL, Type::I64, &args);
                for addend in [*digit, carry] {
                    let addend = self.widened(addend);
                    total = self.out.op(Opcode::G_ADD, Type::I64, &[total, addend]);
                }
                *digit = self.out.word_of(total, 0);
                carry = self.out.word_of(total, 1);
            }
        }
        product
    }

    /// Shifts by whole words in steps of powers of two, and then by the rest.
    fn long_shift(&mut self, opcode: Opcode, mut words: Values, amount: Value, extension: Extension) -> Values {
        let is_left = opcode == Opcode::G_SHL;
        let fill = self.fill(words[words.len() - 1], extension);
        // Either way, each word then takes its bits from later ones.
        if is_left {
            words.reverse();
        }
        for step in (0..words.len().next_power_of_two().ilog2()).map(|power| 1usize << power) {
            let bit = self.out.with_constant(Opcode::G_LSHR, amount, 5 + u64::from(step.ilog2()));
            let moves = self.out.lowest_bit(bit);
            for index in 0..words.len() {
                let args = [moves, words.get(index + step).copied().unwrap_or(fill), words[index]];
                words[index] = self.out.op(Opcode::G_SELECT, Type::I32, &args);
            }
        }
        let rest = self.out.zero_extend(amount, 5);
        for index in 0..words.len() {
            let own = words[index];
            let next = words.get(index + 1).copied().unwrap_or(fill);
            let (funnel, args) =
                if is_left { (Opcode::G_FSHL, [own, next, rest]) } else { (Opcode::G_FSHR, [next, own, rest]) };
            words[index] = self.out.op(funnel, Type::I32, &args);
        }
        if is_left {
            words.reverse();
        }
        words
    }

    /// The highest words that differ decide. Only the top ones have a sign.
    fn long_comparison(&mut self, opcode: Opcode, a: &[Value], b: &[Value]) -> Value {
        let unsigned = match opcode {
            Opcode::G_SLT => Opcode::G_ULT,
            Opcode::G_SLE => Opcode::G_ULE,
            Opcode::G_SGT => Opcode::G_UGT,
            Opcode::G_SGE => Opcode::G_UGE,
            other => other,
        };
        let mut holds = self.out.convert(unsigned, Type::I32, Type::I1, &[a[0], b[0]]);
        for index in 1..a.len() {
            let mut compare = |opcode| self.out.convert(opcode, Type::I32, Type::I1, &[a[index], b[index]]);
            let args = [compare(Opcode::G_EQ), holds, compare(if index + 1 == a.len() { opcode } else { unsigned })];
            holds = self.out.op(Opcode::G_SELECT, Type::I1, &args);
        }
        holds
    }
}

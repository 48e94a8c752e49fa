//! Puts bytes and halves into words in fewer steps than one for each.

use gcn_isa::{Opcode, Operator, Type, Unit};
use gcn_mir::Value;
use gcn_simplify::Values;
use smallvec::SmallVec;

use super::Legalizer;
use super::pieces::Piece;

/// The selector of a permutation for a byte of zeros.
const ZERO_BYTE: u32 = 0x0c;
/// How deep two trees of operations on halves are compared.
const MOST_DEPTH: u32 = 4;

impl Legalizer<'_> {
    /// The word of three or four bytes, if they come from at most two words.
    pub(super) fn permute(&mut self, bytes: &[Piece]) -> Option<Value> {
        let func = &*self.out.func;
        let mut words: SmallVec<[Piece; 4]> = SmallVec::new();
        let mut selectors = 0;
        for (place, byte) in bytes.iter().enumerate() {
            let word = Piece { offset: byte.offset & !31, ..*byte };
            let selector = if func.is_undef(byte.value) || func.constant_bits(byte.value) == Some(0) {
                ZERO_BYTE
            } else {
                let index = words.iter().position(|&known| known == word).unwrap_or(words.len());
                if index == words.len() {
                    words.push(word);
                }
                4 * index as u32 + byte.offset % 32 / 8
            };
            selectors |= selector << (8 * place);
        }
        if !self.out.target.supports(Opcode::V_PERM_B32)
            || bytes.len() < 3
            || !(1..=2).contains(&words.len())
            || bytes.iter().any(|byte| byte.offset % 8 != 0)
        {
            return None;
        }
        let args = [self.cut(words[words.len() - 1]), self.cut(words[0]), self.out.word_constant(selectors)];
        Some(self.out.op(Opcode::G_PERM, Type::I32, &args))
    }

    /// The word of two halves. Where both are computed alike from whole words, they are computed at once.
    pub(super) fn pack_halves(&mut self, low: Value, high: Value) -> Value {
        if self.gain_of_pairing(low, high, MOST_DEPTH) > 0 {
            self.pair(low, high, MOST_DEPTH)
        } else {
            self.plain_pair(low, high)
        }
    }

    fn plain_pair(&mut self, low: Value, high: Value) -> Value {
        if self.are_one_word(low, high) {
            low
        } else {
            self.out.convert(Opcode::G_PACK, Type::I16, Type::I32, &[low, high])
        }
    }

    fn are_one_word(&self, low: Value, high: Value) -> bool {
        let func = &*self.out.func;
        func.def_if(high, Opcode::G_LSHR).is_some_and(|shift| {
            func[shift].ty == Type::I32
                && func.arg(shift, 0) == low
                && func.constant_bits(func.arg(shift, 1)) == Some(16)
        })
    }

    /// The two operations that give the halves, if one packed instruction does both.
    fn twins(&self, low: Value, high: Value, depth: u32) -> Option<[gcn_mir::Inst; 2]> {
        let func = &*self.out.func;
        let [a, b] = [func.def_inst(low)?, func.def_inst(high)?];
        let opcode = func.opcode(a);
        let pair = Type::F16.with_lanes(2);
        let is_alike = |inst| func.operator(inst) == Operator { opcode, ty: Type::F16, result: Type::F16 };
        let is_packed =
            matches!(opcode, Opcode::G_FADD | Opcode::G_FMUL | Opcode::G_FMA | Opcode::G_FMINNUM | Opcode::G_FMAXNUM)
                && Operator { opcode, ty: pair, result: pair }.is_selectable(Unit::Vector, self.out.target);
        (depth > 0 && a != b && is_alike(a) && is_alike(b) && is_packed).then_some([a, b])
    }

    /// How many instructions are saved beside packing the two as they are.
    fn gain_of_pairing(&self, low: Value, high: Value, depth: u32) -> i32 {
        let func = &*self.out.func;
        let Some([a, b]) = self.twins(low, high, depth) else { return 0 };
        let cost_of_sources = |(x, y): (Value, Value)| match () {
            () if self.are_one_word(x, y) || x == y || func.def_inst(x).or(func.def_inst(y)).is_none() => 0,
            () => 1 - self.gain_of_pairing(x, y, depth - 1).max(0),
        };
        2 - func.args(a).zip(func.args(b)).map(cost_of_sources).sum::<i32>()
    }

    fn pair(&mut self, low: Value, high: Value, depth: u32) -> Value {
        let Some([a, b]) = self.twins(low, high, depth).filter(|_| self.gain_of_pairing(low, high, depth) > 0) else {
            return self.plain_pair(low, high);
        };
        let func = &*self.out.func;
        let opcode = func.opcode(a);
        let flags = func[a].flags & func[b].flags;
        let ty = Type::F16.with_lanes(2);
        let sources: SmallVec<[(Value, Value); 3]> = func.args(a).zip(func.args(b)).collect();
        let args: Values = sources.into_iter().map(|(x, y)| self.pair(x, y, depth - 1)).collect();
        self.out.op_with(opcode, ty, ty, &args, flags)
    }
}

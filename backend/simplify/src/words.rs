//! The emitter's operations on words and tuples, of which legalized code is made.

use gcn_isa::{Opcode, Type};
use gcn_mir::{Head, Value, ValueDef};

use crate::Emitter;

/// The type of a tuple of words.
#[inline]
pub fn tuple(words: usize) -> Type {
    if words == 2 { Type::I64 } else { Type::I32.with_lanes(words as u32) }
}

impl Emitter<'_> {
    /// The bits of a word that are known to be clear.
    #[inline]
    pub fn zeros(&self, word: Value) -> u32 {
        self.known_zeros(word) as u32
    }

    /// A constant word.
    #[inline]
    pub fn word_constant(&mut self, bits: u32) -> Value {
        self.func.constant(Type::I32, bits.into())
    }

    /// An operation on a word and a constant.
    pub fn with_constant(&mut self, opcode: Opcode, word: Value, constant: u64) -> Value {
        let constant = self.func.constant(Type::I32, constant);
        self.op(opcode, Type::I32, &[word, constant])
    }

    /// A sum with a constant, which no combine will join with the constants in `base`.
    pub fn offset(&mut self, base: Value, constant: i64) -> Value {
        let ty = self.func.ty(base);
        let args = [self.defined(base), self.func.constant(ty, constant as u64)];
        if constant == 0 || self.func.def_inst(base).is_none() {
            return self.op(Opcode::G_ADD, ty, &args);
        }
        let flags = self.proven_flags(Opcode::G_ADD, ty, &args);
        self.once(Head { flags, ..Head::new(Opcode::G_ADD, self.source).typed(ty) }, ty, &args)
    }

    /// The lowest bits of a word, with zeros above them.
    pub fn zero_extend(&mut self, word: Value, bits: u32) -> Value {
        if bits == 32 { word } else { self.with_constant(Opcode::G_AND, word, (1 << bits) - 1) }
    }

    /// The same, with copies of their sign.
    pub fn sign_extend(&mut self, word: Value, bits: u32) -> Value {
        let args = [word, self.word_constant(0), self.word_constant(bits)];
        self.op(Opcode::G_SBFE, Type::I32, &args)
    }

    /// `if_true` or zero.
    pub fn widen_boolean(&mut self, boolean: Value, if_true: u32) -> Value {
        let args = [boolean, self.word_constant(if_true), self.word_constant(0)];
        self.op(Opcode::G_SELECT, Type::I32, &args)
    }

    /// The lowest bit of a word or a pair, as a boolean.
    pub fn lowest_bit(&mut self, value: Value) -> Value {
        let word = self.word_of(value, 0);
        let args = [self.zero_extend(word, 1), self.word_constant(0)];
        self.convert(Opcode::G_NE, Type::I32, Type::I1, &args)
    }

    /// One word of a value.
    #[inline]
    pub fn word_of(&mut self, value: Value, index: usize) -> Value {
        if self.func.ty(value).bits() <= 32 { value } else { self.word_of_tuple(value, index) }
    }

    pub(crate) fn word_of_tuple(&mut self, tuple: Value, index: usize) -> Value {
        match self.func.def(tuple) {
            ValueDef::Constant(bits) => self.word_constant((bits >> (32 * index)) as u32),
            ValueDef::Inst(inst) if self.func.opcode(inst) == Opcode::COLLECT => self.func.arg(inst, index),
            _ => {
                let further = std::iter::repeat_n(Type::I32, self.func.ty(tuple).bits() as usize / 32 - 1);
                let split = self.intern(Head::new(Opcode::SPLIT, self.source), Type::I32, further, &[tuple]);
                self.func.defs(split)[index].as_value().expect("a split defines values")
            }
        }
    }

    /// The tuple of some words, or the only one.
    pub fn collect(&mut self, words: &[Value]) -> Value {
        let func = &*self.func;
        match *words {
            [word] => word,
            [low, high] if let (Some(low), Some(high)) = (func.constant_bits(low), func.constant_bits(high)) => {
                self.func.constant(Type::I64, high << 32 | low)
            }
            [first, ..]
                if let Some(split) = func.def_if(first, Opcode::SPLIT)
                    && func.results(split).eq(words.iter().copied()) =>
            {
                func.arg(split, 0)
            }
            _ => {
                let ty = tuple(words.len());
                let inst = self.intern(Head::new(Opcode::COLLECT, self.source), ty, std::iter::empty(), words);
                self.func.result(inst)
            }
        }
    }
}

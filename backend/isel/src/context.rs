//! What the generated matchers may look into, and how they build.

use gcn_isa::{Bank, Context, Flags, Modifier, Opcode, Operator, Queries, Selector, Source, Target, Type, Unit};
use gcn_mir::{Operand, Value, ValueDef};
use smallvec::SmallVec;

use crate::Selection;

/// How many operations back the clear bits of a value are looked for.
const MOST_SEARCHED: u32 = 4;

impl Selection<'_> {
    /// The bank of the root's own words.
    pub(crate) fn word_bank(&self) -> Bank {
        if self.unit == Unit::Scalar { Bank::Sgpr } else { Bank::Vgpr }
    }

    /// Folding an operation must make it unneeded, and must not move it to another block or to the other unit.
    #[inline]
    pub(crate) fn obstacle_to_folding(&self, value: Value) -> Option<&'static str> {
        if self.func.def_inst(value).and_then(|def| self.blocks.get(def)) != Some(&self.block) {
            Some("is in another block")
        } else if self.use_counts[value] != 1 {
            Some("has other uses")
        } else if (self.func.bank(value) == Some(Bank::Sgpr)) != (self.unit == Unit::Scalar) {
            Some("is computed by the other unit")
        } else {
            None
        }
    }

    /// The sources of the `COLLECT` that defines a value.
    pub(crate) fn collected(&self, value: Value) -> Option<&[Operand]> {
        let def = self.func.def_inst(value).filter(|&def| self.func.opcode(def) == Opcode::COLLECT)?;
        (def.index() >= self.blocks.len() || self.visible_def(value).is_some()).then(|| self.func.uses(def))
    }

    /// All words of a tuple.
    pub(crate) fn words(&mut self, tuple: Value) -> SmallVec<[Value; 8]> {
        let count = self.func.ty(tuple).bits().div_ceil(32);
        if let Some(words) = self.collected(tuple) {
            return words.iter().filter_map(|word| word.as_value()).collect();
        }
        match (self.func.def(tuple), self.func.bank(tuple)) {
            _ if count == 1 => [tuple].into_iter().collect(),
            (ValueDef::Constant(bits), _) => {
                [bits, bits >> 32].map(|word| self.func.constant(Type::I32, word)).into_iter().collect()
            }
            (_, bank) => {
                let bank = bank.expect("a tuple that is not a constant has a bank");
                let words: SmallVec<[Value; 8]> = (0..count).map(|_| self.func.new_value_in(bank, Type::I32)).collect();
                self.push(
                    Opcode::SPLIT,
                    &words.iter().map(|&word| word.into()).collect::<SmallVec<[_; 8]>>(),
                    &[tuple.into()],
                );
                words
            }
        }
    }

    /// Makes `tuple` of some words, with a copy of each that is not in its bank.
    pub(crate) fn collect_into(&mut self, tuple: Value, words: &[Value]) {
        let bank = self.func.bank(tuple).expect("results have banks");
        let mut sources: SmallVec<[Operand; 8]> = SmallVec::new();
        // A resource that only partly arrives in fixed registers is put together here. Its reader may be in a loop.
        let is_mixed = bank == Bank::Sgpr
            && words.len() > 2
            && words.iter().any(|&word| self.func.def_if(word, Opcode::LIVE_IN).is_none());
        for &word in words {
            let is_fixed = is_mixed && self.func.def_if(word, Opcode::LIVE_IN).is_some();
            let can_join = self.func.bank(word) == Some(bank) && !is_fixed;
            sources.push(if can_join { word } else { self.private_copy(word, bank) }.into());
        }
        self.push(Opcode::COLLECT, &[tuple.into()], &sources);
    }

    /// The tuple of some words in a bank, or the only one as it is.
    pub(crate) fn collect(&mut self, words: &[Value], bank: Bank) -> Value {
        if let [word] = *words {
            return word;
        }
        let tuple = self.func.new_value_in(bank, Type::I32.with_lanes(words.len() as u32));
        self.collect_into(tuple, words);
        tuple
    }
}

impl Context for Selection<'_> {
    type Value = Value;

    #[inline]
    fn target(&self) -> Target {
        self.target
    }

    #[inline]
    fn sources<const N: usize>(&self, value: Value, operator: Operator) -> Option<[Value; N]> {
        self.func.sources_if(value, operator).filter(|_| self.obstacle_to_folding(value).is_none())
    }

    fn obstacle(&self, value: Value, operator: Operator) -> Option<&'static str> {
        let def = self.func.def_inst(value)?;
        self.obstacle_to_folding(value).filter(|_| self.func.operator(def) == operator)
    }

    fn halves(&mut self, value: Value) -> Option<[Value; 2]> {
        self.visible_def(value).and_then(|_| self.func.halves(value))
    }

    #[inline]
    fn bits(&self, value: Value) -> Option<u64> {
        self.func.constant_bits(value)
    }

    fn constant(&mut self, ty: Type, bits: u64) -> Value {
        self.func.constant(if ty == Type::I1 { ty } else { Type::int(ty.bits().next_multiple_of(32)) }, bits)
    }

    fn word(&mut self, tuple: Value, index: usize) -> Value {
        self.words(tuple)[index]
    }

    fn pair(&mut self, low: Value, high: Value) -> Value {
        self.collect(&[low, high], self.word_bank())
    }

    fn second(&self, first: Value) -> Value {
        self.func.second_result(first)
    }
}

impl Selector for Selection<'_> {
    #[inline]
    fn queries(&self) -> impl Queries<Value> {
        let zeros = |value| gcn_simplify::known_zeros(self.func, value, MOST_SEARCHED);
        gcn_simplify::Root { func: self.func, flags: self.root.flags, zeros }
    }

    fn instruction(&mut self, opcode: Opcode, sources: &[Source<Value>], modifiers: &[(Modifier, u64)]) -> Value {
        let inst = match modifiers.iter().position(|modifier| modifier.0 == Modifier::OpSel) {
            Some(at) => {
                let others = [&modifiers[..at], &modifiers[at + 1..]].concat();
                self.build_with_op_sel(opcode, sources, modifiers[at].1, &others)
            }
            None => self.build(opcode, sources, modifiers),
        };
        if opcode.flags().contains(Flags::LDS) && self.root.has_effect() {
            self.complete_data_share(inst);
        }
        let result = self.func.results(inst).next();
        result.unwrap_or_else(|| self.func.undef(Type::I1))
    }
}

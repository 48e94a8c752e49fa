//! Operand matchers that fold more than a sign into a source: halves of words, conversions, and the signs of matrices.

use gcn_isa::{Bank, Feature, Flags, Opcode, OperandInfo, Source, SourceMods, Type, is_inline_constant};
use gcn_mir::{Inst, Value};
use smallvec::SmallVec;

use crate::Selection;

const PAIR: Type = Type::F16.with_lanes(2);

impl Selection<'_> {
    /// A sum or a product as a fused multiply-add, if that spares the widening of a source.
    pub(crate) fn as_mixed(&mut self, opcode: Opcode, sources: &[Source<Value>]) -> Option<[Source<Value>; 3]> {
        let (Opcode::V_ADD_F32 | Opcode::V_SUB_F32 | Opcode::V_MUL_F32, &[a, b]) = (opcode, sources) else {
            return None;
        };
        let is_spared = |source: Source<Value>| match source {
            Source::Value(value, _) => {
                self.defined_by(value, Opcode::G_FPEXT, Type::F16).is_some()
                    && self.obstacle_to_folding(value).is_none()
            }
            _ => false,
        };
        if !is_spared(a) && !is_spared(b) {
            return None;
        }
        let mut constant =
            |number: f32, mods| Source::Value(self.func.constant(Type::I32, number.to_bits().into()), mods);
        let mut sources = match opcode {
            Opcode::V_ADD_F32 => [a, constant(1.0, SourceMods::empty()), b],
            Opcode::V_SUB_F32 => [b, constant(-1.0, SourceMods::empty()), a],
            _ => [a, b, constant(0.0, SourceMods::NEG)],
        };
        self.mix(Opcode::V_FMA_MIX_F32, &mut sources).map(|_| sources)
    }

    /// Folds what it can into the sources of a vector instruction, whose signs are folded already. Gives the opcode.
    #[inline]
    pub(crate) fn fold_modifiers(&mut self, opcode: Opcode, sources: &mut [Source<Value>]) -> Opcode {
        match opcode {
            Opcode::V_FMA_F32 => self.mix(Opcode::V_FMA_MIX_F32, sources).unwrap_or(opcode),
            Opcode::V_MAD_F32 => self.mix(Opcode::V_MAD_MIX_F32, sources).unwrap_or(opcode),
            _ => {
                if self.root.ty.scalar() == Type::F16 || opcode.flags().contains(Flags::WMMA) {
                    self.fold_each(opcode, sources);
                }
                opcode
            }
        }
    }

    fn fold_each(&mut self, opcode: Opcode, sources: &mut [Source<Value>]) {
        let flags = opcode.flags();
        for (source, info) in sources.iter_mut().zip(&opcode.operands()[opcode.def_count()..]) {
            let Source::Value(value, mods) = source else { continue };
            let folded = match info.ty {
                _ if info.tied.is_some() => None,
                _ if flags.contains(Flags::WMMA) => self.common_sign(*value, info),
                PAIR if flags.contains(Flags::PACKED) && !flags.contains(Flags::DOT) => self.packed_halves(*value),
                Type::F16 if self.target.has(Feature::RealTrue16) && info.mods.contains(SourceMods::HIGH) => self
                    .upper_half(*value)
                    .filter(|&word| self.func.bank(word) == Some(Bank::Vgpr))
                    .map(|word| (word, SourceMods::HIGH)),
                _ => None,
            };
            if let Some((inner, more)) = folded {
                (*value, *mods) = (inner, *mods ^ more);
            }
        }
    }

    /// The definition of a value, if it is this operation on this type.
    #[inline]
    fn defined_by(&self, value: Value, opcode: Opcode, ty: Type) -> Option<Inst> {
        let def =
            self.func.def_inst(value).filter(|&def| (self.func[def].opcode, self.func[def].ty) == (opcode, ty))?;
        self.visible_def(value).map(|_| def)
    }

    /// The word whose upper half a value is.
    fn upper_half(&self, value: Value) -> Option<Value> {
        let shift = self.defined_by(value, Opcode::G_LSHR, Type::I32)?;
        (self.func.constant_bits(self.func.arg(shift, 1)) == Some(16)).then(|| self.func.arg(shift, 0))
    }

    /// Where a half-precision number is: its word, whether it is the upper half, and whether it is negated.
    fn locate_half(&self, value: Value) -> (Value, bool, bool) {
        let negation = self.defined_by(value, Opcode::G_FNEG, Type::F16);
        let value = negation.map_or(value, |def| self.func.arg(def, 0));
        let word = self.upper_half(value);
        (word.unwrap_or(value), word.is_some(), negation.is_some())
    }

    /// The instruction that mixes precisions, if any source is widened from half precision.
    fn mix(&self, opcode: Opcode, sources: &mut [Source<Value>]) -> Option<Opcode> {
        let values = || {
            sources.iter().filter_map(|source| if let Source::Value(value, _) = *source { Some(value) } else { None })
        };
        // Its literal would have only 16 bits.
        let is_literal = |bits| !is_inline_constant(self.target, Type::F32, bits);
        if values().all(|value| self.defined_by(value, Opcode::G_FPEXT, Type::F16).is_none())
            || values().filter_map(|value| self.func.constant_bits(value)).any(is_literal)
            || !self.target.supports(opcode)
        {
            return None;
        }
        for source in sources {
            if let Source::Value(value, mods) = source
                && let Some(widening) = self.defined_by(*value, Opcode::G_FPEXT, Type::F16)
            {
                let (word, is_high, is_negated) = self.locate_half(self.func.arg(widening, 0));
                if is_negated && !mods.contains(SourceMods::ABS) {
                    mods.toggle(SourceMods::NEG);
                }
                mods.set(SourceMods::HIGH, is_high);
                (*value, *mods) = (word, *mods | SourceMods::HALF);
            }
        }
        Some(opcode)
    }

    /// The one word that both halves of a pair come from.
    fn packed_halves(&self, value: Value) -> Option<(Value, SourceMods)> {
        let pack = self.defined_by(value, Opcode::G_PACK, Type::I16)?;
        let [low, high] = [0, 1].map(|index| self.locate_half(self.func.arg(pack, index)));
        let mut mods = SourceMods::empty();
        mods.set(SourceMods::HIGH, low.1);
        mods.set(SourceMods::LOW_FOR_HIGH, !high.1);
        mods.set(SourceMods::NEG, low.2);
        mods.set(SourceMods::NEG_HI, high.2);
        (low.0 == high.0 && self.func.bank(low.0).is_some()).then_some((low.0, mods))
    }

    /// A matrix without the negation or the magnitude that all its elements have.
    fn common_sign(&mut self, matrix: Value, info: &OperandInfo) -> Option<(Value, SourceMods)> {
        let choices: &[_] = match (info.name(), info.ty.scalar()) {
            ("a" | "b", Type::F16) => &[(Opcode::G_FNEG, PAIR, SourceMods::NEG.union(SourceMods::NEG_HI))],
            ("c", Type::F32) => {
                &[(Opcode::G_FNEG, Type::F32, SourceMods::NEG), (Opcode::G_FABS, Type::F32, SourceMods::NEG_HI)]
            }
            _ => return None,
        };
        let words = self.collected(matrix)?;
        let (inner, mods) = choices.iter().find_map(|&(opcode, ty, mods)| {
            let defs = words.iter().map(|word| self.defined_by(word.as_value()?, opcode, ty));
            Some((defs.map(|def| Some(self.func.arg(def?, 0))).collect::<Option<SmallVec<[Value; 8]>>>()?, mods))
        })?;
        Some((self.collect(&inner, Bank::Vgpr), mods))
    }
}

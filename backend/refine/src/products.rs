//! Multiplications that do more in one instruction.

use gcn_isa::{Bank, Feature, Opcode, SourceMods, Type, is_inline_constant};
use gcn_mir::{Inst, Operand, Value};

use crate::constants::Constant;
use crate::{Operands, Refiner, facts};

/// The most halves of products that wait for the other one.
pub const WINDOW: usize = 8;

impl Refiner<'_> {
    fn literal(&self, source: Operand) -> Option<u32> {
        facts::constant(self.func, source)
            .filter(|&bits| !is_inline_constant(self.target, Type::F32, bits))
            .map(|bits| bits as u32)
    }

    /// A register that nothing has written.
    fn undefined(&mut self, user: Inst) -> Operand {
        let value = self.new_value(Bank::Vgpr, 1);
        self.insert_plain(self.now, user, Opcode::COPY, &[value], &[Operand::Off]);
        value.into()
    }

    /// Uses the short forms of a fused multiply-add that have room for a literal.
    pub(crate) fn take_literal(&mut self, inst: Inst) -> Option<()> {
        let [a, b, c] = *self.func.uses(inst) else { return None };
        let is_variable = |source| self.is_vgpr(source) && facts::constant(self.func, source).is_none();
        let (opcode, sources) = match [a, b, c].map(|source| self.literal(source)) {
            _ if !(a.mods() | b.mods() | c.mods()).is_empty() || !self.is_vgpr(b) => return None,
            [_, _, Some(addend)]
                if is_variable(b) && (self.is_vgpr(a) || self.literal(a).is_none() && a.as_imm().is_some()) =>
            {
                (Opcode::V_FMAAK_F32, [a, b, Operand::imm(addend)])
            }
            [Some(factor), _, _] if self.is_vgpr(c) && !self.target.has(Feature::Vop3Literal) => {
                (Opcode::V_FMAMK_F32, [b, Operand::imm(factor), c])
            }
            _ => return None,
        };
        self.target.supports(opcode).then(|| self.rewrite(inst, opcode, &sources))
    }

    /// A fused multiply-add narrows its own result. So does a sum or a product, as one of those.
    pub(crate) fn narrow_by_mixing(&mut self, inst: Inst) -> Option<()> {
        let [source] = *self.func.uses(inst) else { return None };
        let def = self.only_for_this(source).filter(|&def| source.mods().is_empty() && self.is_plain(def))?;
        let mut sources: Operands = match (self.func.opcode(def), self.func.uses(def)) {
            (Opcode::V_FMA_F32 | Opcode::V_FMA_MIX_F32 | Opcode::V_FMAAK_F32 | Opcode::V_FMAMK_F32, all) => all.into(),
            // A literal would cost as much as is saved.
            (_, all) if all.iter().any(|&source| self.literal(source).is_some()) => return None,
            (Opcode::V_ADD_F32, &[a, b]) => [a, Operand::imm(1f32.to_bits()), b][..].into(),
            (Opcode::V_MUL_F32, &[a, b]) => [a, b, Operand::imm(0).with_mods(SourceMods::NEG)][..].into(),
            _ => return None,
        };
        self.target.supports(Opcode::V_FMA_MIXLO_F16).then(|| {
            // Its own literal would have only 16 bits.
            for source in sources.iter_mut() {
                if let Some(bits) = source.as_imm().filter(|_| self.literal(*source).is_some()) {
                    let shared = self.shared(Constant { bank: Bank::Sgpr, words: 1, bits }, None, self.now, inst);
                    *source = Operand::from(shared).with_mods(source.mods());
                }
            }
            sources.push(self.undefined(inst));
            self.rewrite(inst, Opcode::V_FMA_MIXLO_F16, &sources);
        })
    }

    /// Defines two words as `a * b + addend`.
    fn wide_product(&mut self, position: u32, factors: Inst, addend: Operand, words: [Value; 2]) {
        let [a, b] = [0, 1].map(|index| self.func.uses(factors)[index]);
        let pair = self.new_value(Bank::Vgpr, 2);
        let carry = self.new_value(Bank::Vcc, 1);
        self.insert_plain(position, factors, Opcode::V_MAD_U64_U32, &[pair, carry], &[a, b, addend]);
        self.insert_plain(position, factors, Opcode::SPLIT, &words, &[pair.into()]);
        self.slot_pair(pair, words);
    }

    /// One instruction gives both words of a product.
    pub(crate) fn join_products(&mut self, inst: Inst) -> Option<()> {
        let [a, b] = *self.func.uses(inst) else { return None };
        let is_same = |ours: Operand, theirs: Operand| {
            ours == theirs
                || facts::constant(self.func, ours).is_some_and(|it| Some(it) == facts::constant(self.func, theirs))
        };
        let is_other_half = |&other: &Inst| {
            let theirs = self.func.uses(other);
            self.func.opcode(inst) != self.func.opcode(other)
                && self.stands(other)
                && (is_same(a, theirs[0]) && is_same(b, theirs[1]) || is_same(a, theirs[1]) && is_same(b, theirs[0]))
        };
        let Some(index) = self.open_products.iter().position(is_other_half) else {
            self.open_products.truncate(WINDOW - 1);
            self.open_products.insert(0, inst);
            return None;
        };
        let other = self.open_products.remove(index);
        let halves = if self.func.opcode(inst) == Opcode::V_MUL_LO_U32 { [inst, other] } else { [other, inst] };
        self.wide_product(self.positions[other], other, Operand::imm(0), halves.map(|half| self.func.result(half)));
        for half in halves {
            self.remove(half);
        }
        Some(())
    }

    /// The same instruction adds to a product. Its upper words then mean nothing, and should cost no copy.
    pub(crate) fn add_to_product(&mut self, inst: Inst) -> Option<()> {
        let [a, b] = *self.func.uses(inst) else { return None };
        let is_product = |def: &Inst| self.func.opcode(*def) == Opcode::V_MUL_LO_U32;
        let (product, addend) = [(a, b), (b, a)]
            .into_iter()
            .find_map(|(one, other)| Some((self.only_for_this(one).filter(is_product)?, other)))?;
        let is_loose = |value: Value| self.facts[value].slot.is_none() && self.facts[value].phi.is_none();
        let result = self.func.result(inst);
        let word = addend.as_value()?;
        (self.is_vgpr(addend) && self.is_read_once(addend) && is_loose(result) && is_loose(word)).then(|| {
            let above = self.undefined(inst);
            let wide = self.new_value(Bank::Vgpr, 2);
            let unused = self.new_value(Bank::Vgpr, 1);
            self.insert_plain(self.now, inst, Opcode::COLLECT, &[wide], &[addend, above]);
            self.wide_product(self.now, product, wide.into(), [result, unused]);
            self.remove(inst);
        })
    }
}

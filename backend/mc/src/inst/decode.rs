//! From bytes to an instruction.
//!
//! Of the encodings with the format and the opcode of the bytes, the one with the most fixed bits that fits wins. Bits
//! that no field covers are ignored.

use gcn_isa::encoding::{Codec, FIRST_VGPR_CODE, Field, Form, LITERAL_CODE, Layout, Sizing, Slot, WIDE_LITERAL_CODE};
use gcn_isa::{Accepts, Feature, Notation, Reg, RegFile, SourceMods, Target};
use gcn_isa::{exact_literal_word, inline_code, inline_value, literal_value};

use super::encode::{Code, has_dual, is_known, is_wide};
use super::index::{Index, Row};
use super::{Inst, Operand, OperandKind, Packet, image, registers};

/// The instruction at the start of `bytes` and its size, or `None` if the target has no such instruction.
pub fn decode(target: Target, bytes: &[u8]) -> Option<(Packet, usize)> {
    let mut packet = None;
    let size = decode_with(target, bytes, |inst, _| {
        packet = Some(packet.map_or(Packet::Single(*inst), |first: Packet| Packet::Dual(*first.first(), *inst)));
    })?;
    Some((packet?, size))
}

/// Shows the instruction, or each half of a pair, to `visit`, and returns the size. With `None`, a first half that
/// `visit` has seen has no second.
#[inline]
pub(super) fn decode_with(target: Target, bytes: &[u8], mut visit: impl FnMut(&Inst, &Row)) -> Option<usize> {
    let mut reader = Reader { target, words: [0; Code::MAX_WORDS], available: bytes.len() / 4, size: 0 };
    let whole = bytes.as_chunks().0;
    reader.words = std::array::from_fn(|at| whole.get(at).map_or(0, |&word| u32::from_le_bytes(word)));
    let index = Index::of(target);
    let is_first = |form: Form| !form.is_dual() || !form.is_second() && has_dual(target);
    let form = reader.first_match(index, &is_first, &mut visit)?;
    let first_size = reader.size;
    if let Some([_, second]) = Form::PAIRS.into_iter().find(|pair| pair[0] == form) {
        reader.first_match(index, &|form| form == second, &mut visit)?;
    }
    Some(4 * first_size.max(reader.size))
}

struct Reader {
    target: Target,
    words: [u32; Code::MAX_WORDS],
    /// How many words the input has.
    available: usize,
    /// How many words the instruction has, with its literal.
    size: usize,
}

impl Reader {
    fn first_match(
        &mut self,
        index: &Index,
        is_wanted: &dyn Fn(Form) -> bool,
        visit: &mut dyn FnMut(&Inst, &Row),
    ) -> Option<Form> {
        for format in index.formats(self.words[0]) {
            for row in index.rows(format, &self.words) {
                let Layout { base, mask, form, .. } = *row.layout;
                let differing = (0..4).fold(0, |bits, at| bits | (self.words[at] ^ base[at]) & mask[at]);
                if differing == 0 && is_wanted(form) {
                    let mut inst = Inst::new(row.opcode);
                    if self.read(&mut inst, row.layout).is_some() {
                        visit(&inst, row);
                        return Some(form);
                    }
                }
            }
        }
        None
    }

    #[inline]
    fn read(&mut self, inst: &mut Inst, layout: &Layout) -> Option<()> {
        inst.form = Some(layout.form);
        self.size = layout.words.into();
        let zero_is_a_value = layout.defaulted | layout.required;
        for slot in layout.modifiers() {
            let bits = slot.field.read(&self.words);
            if bits != 0 || zero_is_a_value >> slot.modifier as u8 & 1 != 0 {
                let value = if slot.is_signed { self.signed(slot.field) } else { bits as i32 };
                is_known(self.target, slot.notation, value).then(|| inst.set_modifier(slot.modifier, value))?;
            }
        }
        for (index, slot) in layout.slots().enumerate() {
            let mut operand = self.operand(inst, layout, slot)?;
            if !slot.mods.is_empty() {
                self.read_mods(layout, slot, &mut operand);
            }
            inst.operands[index] = operand;
        }
        registers::fill_hidden(self.target, inst, layout);
        (self.size <= self.available).then_some(())
    }

    fn signed(&self, field: Field) -> i32 {
        let unused = 32 - field.width();
        (field.read(&self.words) << unused) as i32 >> unused
    }

    #[inline]
    fn operand(&mut self, inst: &mut Inst, layout: &Layout, slot: &Slot) -> Option<Operand> {
        let value = slot.field.read(&self.words);
        let extra = slot.extra_bit.map(|bit| Field::new(bit, 1).read(&self.words));
        match slot.codec {
            Codec::Code => self.code(inst, layout, slot, value),
            Codec::SdwaCode => self.code(inst, layout, slot, value ^ FIRST_VGPR_CODE),
            Codec::SdwaMask if value & 0x80 == 0 => Some(registers::vcc(self.target).into()),
            Codec::SdwaMask => self.code(inst, layout, slot, value & 0x7f),
            Codec::PairCode | Codec::QuadCode => {
                let code = value * if slot.codec == Codec::PairCode { 2 } else { 4 };
                let operand = self.code(inst, layout, slot, code)?;
                (operand.as_reg() != Some(Reg::NULL) || slot.dwords[0] == 2).then_some(operand)
            }
            Codec::EnabledIndex if extra == Some(0) => Some(Operand::OFF),
            Codec::Index | Codec::EnabledIndex => self.vector(inst, slot, value),
            Codec::DualIndex => self.vector(inst, slot, 2 * value + 1 - extra?),
            Codec::AddressList => {
                let sizes = image::list_dwords(self.target, inst, layout.address_fields().len())?;
                for (field, dwords) in layout.address_fields().zip(sizes) {
                    inst.addresses.push(Reg::new(RegFile::Vector, field.read(&self.words) as u16, dwords))?;
                }
                Some(Operand::new(OperandKind::List))
            }
            Codec::Number if slot.notation == Notation::SignedHex => {
                Some(Operand::imm((self.signed(slot.field) as u32).into()))
            }
            Codec::Number => is_known(self.target, slot.notation, value as i32).then(|| Operand::imm(value.into())),
            Codec::Literal if layout.takes_wide_literal(self.target, slot) => Some(self.wide_literal(layout, slot)),
            Codec::Literal => Some(Operand::imm(self.literal(layout, slot))),
            Codec::ShownOff | Codec::OffsetInstead | Codec::Absent => Some(Operand::OFF),
            Codec::ShownVcc => Some(registers::vcc(self.target).into()),
            Codec::HiddenVcc | Codec::Implicit | Codec::SameRegister => Some(Operand::OFF),
        }
    }

    #[inline]
    fn code(&mut self, inst: &Inst, layout: &Layout, slot: &Slot, code: u32) -> Option<Operand> {
        if code >= FIRST_VGPR_CODE {
            return self.vector(inst, slot, code - FIRST_VGPR_CODE);
        }
        if code == WIDE_LITERAL_CODE && layout.takes_wide_literal(self.target, slot) {
            return slot.accepts.contains(Accepts::LITERAL).then(|| self.wide_literal(layout, slot));
        }
        if code == LITERAL_CODE {
            let could_be_wide = layout.takes_wide_literal(self.target, slot);
            let is_taken = slot.accepts.contains(Accepts::LITERAL) && !(could_be_wide && layout.has_wide_constant());
            let bits = is_taken.then(|| self.literal(layout, slot))?;
            let is_unusual = inline_code(self.target, slot.ty, bits).is_some()
                || could_be_wide && exact_literal_word(slot.ty, bits).is_none();
            let forced = if is_unusual { SourceMods::LITERAL } else { SourceMods::empty() };
            return Some(Operand::imm(bits).with(forced));
        }
        match inline_value(self.target, slot.ty, code as u8) {
            Some(bits) => slot.accepts.contains(Accepts::INLINE).then(|| Operand::imm(bits)),
            None => {
                let dwords = registers::dwords(self.target, inst, slot);
                let reg = registers::scalar_register(self.target, slot, code, dwords)?;
                (slot.accepts.contains(Accepts::SGPR) || registers::is_like_constant(slot, reg)).then(|| reg.into())
            }
        }
    }

    fn literal(&mut self, layout: &Layout, slot: &Slot) -> u64 {
        self.size = self.size.max(usize::from(layout.words) + 1);
        literal_value(slot.ty, self.words[usize::from(layout.words)])
    }

    /// It is marked as such unless the value shows it.
    fn wide_literal(&mut self, layout: &Layout, slot: &Slot) -> Operand {
        self.size = 3;
        let bits = u64::from(self.words[2]) << 32 | u64::from(self.words[1]);
        let is_plain = bits >> 32 != 0 && is_wide(self.target, layout, slot, Operand::imm(bits));
        Operand::imm(bits).with(if is_plain { SourceMods::empty() } else { SourceMods::WIDE_LITERAL })
    }

    #[inline]
    fn vector(&self, inst: &Inst, slot: &Slot, number: u32) -> Option<Operand> {
        let is_flagged = slot.extra_bit.is_some_and(|bit| Field::new(bit, 1).read(&self.words) != 0);
        let file = match (slot.accepts.contains(Accepts::VGPR), slot.accepts.contains(Accepts::AGPR)) {
            (true, true) if is_flagged => RegFile::Accumulator,
            (true, _) => RegFile::Vector,
            (false, true) => RegFile::Accumulator,
            (false, false) => return None,
        };
        let index = number as u16 & if slot.half_in_field { 0x7f } else { 0xff };
        let dwords = registers::dwords(self.target, inst, slot);
        let is_too_long = slot.sizing == Sizing::ImageAddress && slot.dwords[0] != 0 && dwords > slot.dwords[0].into();
        let reg = Reg::new(file, index, dwords);
        let is_valid = dwords != 0 && !is_too_long && registers::is_within_file(self.target, reg);
        (is_valid && registers::check_alignment(self.target, slot, reg).is_ok()).then(|| reg.into())
    }

    fn read_mods(&self, layout: &Layout, slot: &Slot, operand: &mut Operand) {
        let mut remaining = slot.mods.bits();
        while remaining != 0 {
            let position = remaining.trailing_zeros();
            let word = usize::from(slot.mod_bits[position as usize] / 32);
            let bit = slot.mod_bits[position as usize] % 32;
            let is_flipped = (self.words[word] ^ layout.base[word]) >> bit & 1;
            operand.mods |= SourceMods::from_bits_retain((is_flipped << position) as u8);
            remaining &= remaining - 1;
        }
        match operand.as_reg().filter(|reg| reg.file() == RegFile::Vector) {
            Some(reg) if slot.is_half && slot.ty.bits() == 16 && self.target.has(Feature::True16) => {
                operand.kind = OperandKind::Reg(reg.part(operand.mods.contains(SourceMods::HIGH).into(), 1));
                operand.mods -= SourceMods::HIGH;
            }
            // Without `op_sel` the bit means nothing, or is part of the code of a scalar or a constant.
            None => operand.mods -= SourceMods::HIGH - layout.listed,
            _ => {}
        }
    }
}

//! From an instruction to its bytes.
//!
//! The encoder tries the opcode's encodings in order, and takes the first whose slots hold all operands and modifiers.

use gcn_isa::encoding::{
    Codec, Encoding, FIRST_VGPR_CODE, Field, Form, LITERAL_CODE, Layout, Shortcut, Sizing, Slot, WIDE_LITERAL_CODE,
};
use gcn_isa::{
    Accepts, Feature, Half, Modifier, Notation, Reg, RegFile, SourceMods, Target, exact_literal_word, inline_code,
    literal_word,
};

use super::error::{Culprit, EncodeError, Fault, Problem};
use super::{Inst, Operand, OperandKind, image, packed, registers};

/// The bytes of one instruction.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Code {
    words: [u32; Self::MAX_WORDS],
    count: u8,
    has_wide_literal: bool,
}

impl Code {
    /// The most 32-bit words that an instruction has.
    pub const MAX_WORDS: usize = 5;

    /// Its 32-bit words.
    #[inline]
    pub fn words(&self) -> &[u32] {
        &self.words[..self.count.into()]
    }

    /// Its size in bytes.
    #[inline]
    pub fn size(&self) -> usize {
        4 * usize::from(self.count)
    }

    /// Whether it ends in a literal of 64 bits.
    pub fn has_wide_literal(&self) -> bool {
        self.has_wide_literal
    }

    /// Its bytes.
    #[inline]
    pub fn bytes(&self) -> impl Iterator<Item = u8> {
        self.words().iter().flat_map(|word| word.to_le_bytes())
    }

    /// Appends its bytes.
    #[inline]
    pub fn append_to(&self, out: &mut Vec<u8>) {
        // A copy of a fixed size is quicker than one of the right size.
        let end = out.len() + self.size();
        out.extend_from_slice(self.words.map(u32::to_le_bytes).as_flattened());
        out.truncate(end);
    }
}

/// Appends an instruction's bytes. It does not look at the rules of [`check`](super::check).
#[inline]
pub fn encode(target: Target, inst: &Inst, out: &mut Vec<u8>) -> Result<(), EncodeError> {
    choose(target, inst).map(|(_, code)| code.append_to(out))
}

/// Appends the bytes of a VOPD instruction. It does not look at the rules of [`check_dual`](super::check_dual).
pub fn encode_dual(target: Target, x: &Inst, y: &Inst, out: &mut Vec<u8>) -> Result<(), EncodeError> {
    choose_dual(target, x, y).map(|(_, code)| code.append_to(out))
}

pub(super) fn has_dual(target: Target) -> bool {
    target.has(Feature::Vopd) && target.has(Feature::Wave32)
}

/// The first layout that fits, and the bytes in it.
#[inline]
pub(super) fn choose(target: Target, inst: &Inst) -> Result<(&'static Layout, Code), EncodeError> {
    let mut best = None;
    for encoding in target.encodings(inst.opcode) {
        let form = encoding.layout.form;
        if !form.is_dual() && inst.form.is_none_or(|wanted| wanted == form) {
            let mut writer = Writer::new(&target);
            match writer.write(inst, encoding) {
                Ok(()) => return Ok((encoding.layout, writer.finish(encoding.layout))),
                Err(fault) => best = Some(best.map_or(fault, |best: Fault| best.or_later(fault))),
            }
        }
    }
    Err(best.unwrap_or_else(|| no_encoding(target, inst)).of(target, inst.opcode))
}

fn no_encoding(target: Target, inst: &Inst) -> Fault {
    let has_any = target.encodings(inst.opcode).next().is_some();
    Fault(Culprit::Whole, if has_any { Problem::NoSuchForm } else { Problem::Unsupported })
}

/// The layouts of both halves, and their bytes.
pub(super) fn choose_dual(target: Target, x: &Inst, y: &Inst) -> Result<([&'static Layout; 2], Code), EncodeError> {
    let [short, long] = Form::PAIRS;
    let is_long = x.form == Some(long[0]);
    match choose_pair(target, x, y, if is_long { long } else { short }) {
        Err(_) if x.form.is_none() && x.opcode.has_form(target, long[0]) => choose_pair(target, x, y, long),
        chosen => chosen,
    }
}

fn choose_pair(
    target: Target,
    x: &Inst,
    y: &Inst,
    forms: [Form; 2],
) -> Result<([&'static Layout; 2], Code), EncodeError> {
    let mut writer = Writer::new(&target);
    let mut half = |inst: &Inst, form| {
        let encoding = target.encodings(inst.opcode).find(|it| it.layout.form == form && has_dual(target));
        let written =
            encoding.ok_or_else(|| no_encoding(target, inst)).and_then(|it| writer.write(inst, it).map(|()| it));
        written.map(|encoding| encoding.layout).map_err(|fault| fault.of(target, inst.opcode))
    };
    let layouts = [half(x, forms[0])?, half(y, forms[1]).map_err(EncodeError::second)?];
    Ok((layouts, writer.finish(layouts[0])))
}

/// What follows the instruction's own words.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Literal {
    None,
    Word(u32),
    /// A word of which only the low half counts so far.
    Half(u32),
    Symbol(u32),
    Wide(u64),
    WideSymbol(u32),
}

/// The words of an instruction while its operands are put in.
pub(super) struct Writer<'a> {
    target: &'a Target,
    words: [u32; Code::MAX_WORDS],
    literal: Literal,
    /// The extra bits that an operand has decided, modulo 64, which keeps those of one layout apart.
    decided: u64,
}

impl<'a> Writer<'a> {
    #[inline]
    pub fn new(target: &'a Target) -> Self {
        Self { target, words: [0; Code::MAX_WORDS], literal: Literal::None, decided: 0 }
    }

    #[inline]
    pub fn finish(mut self, layout: &Layout) -> Code {
        let word = match self.literal {
            Literal::None => return Code { words: self.words, count: layout.words, has_wide_literal: false },
            Literal::Wide(bits) => return self.finish_wide(bits),
            Literal::WideSymbol(_) => return self.finish_wide(0),
            Literal::Word(word) | Literal::Half(word) => word,
            Literal::Symbol(_) => 0,
        };
        self.words[usize::from(layout.words)] = word;
        Code { words: self.words, count: layout.words + 1, has_wide_literal: false }
    }

    fn finish_wide(self, bits: u64) -> Code {
        Code { words: [self.words[0], bits as u32, (bits >> 32) as u32, 0, 0], count: 3, has_wide_literal: true }
    }

    #[inline]
    fn start(&mut self, Encoding { layout, number }: Encoding) {
        for (word, base) in self.words.iter_mut().zip(layout.base) {
            *word |= base;
        }
        layout.opcode.write(&mut self.words, number.into());
    }

    /// Whether the bits that identify the layout are as they should be.
    #[inline]
    fn is_pinned(&self, layout: &Layout) -> bool {
        (0..4).fold(0, |changed, at| changed | (self.words[at] ^ layout.base[at]) & layout.mask[at]) == 0
    }

    #[inline]
    pub fn write(&mut self, inst: &Inst, encoding @ Encoding { layout, .. }: Encoding) -> Result<(), Fault> {
        check_modifier_set(inst.modifiers.present, layout)?;
        self.start(encoding);
        // The sizes of some registers depend on the modifiers, but a fault in an operand tells more.
        let modifiers =
            if inst.modifiers.present | layout.defaulted != 0 { self.modifiers(inst, layout) } else { Ok(()) };
        for (index, (shortcut, operand)) in layout.shortcuts(*self.target).iter().zip(&*inst.operands).enumerate() {
            if !self.take_shortcut(shortcut, operand) {
                self.operand(inst, layout, layout.slot(index), *operand)
                    .map_err(|problem| Fault::operand(index, problem))?;
            }
        }
        modifiers?;
        if self.is_pinned(layout) { Ok(()) } else { Err(self.unpinned(layout)) }
    }

    #[inline]
    fn take_shortcut(&mut self, shortcut: &Shortcut, operand: &Operand) -> bool {
        match operand.kind {
            _ if !operand.mods.is_empty() => false,
            OperandKind::Reg(reg) => shortcut.write_register(*self.target, reg, &mut self.words),
            OperandKind::Imm(bits) => shortcut.write_constant(bits, &mut self.words),
            _ => false,
        }
    }

    /// Blames the modifier or operand that has changed bits which identify the layout.
    #[cold]
    fn unpinned(&self, layout: &Layout) -> Fault {
        let is_changed =
            |field: Field| (field.read(&self.words) ^ field.read(&layout.base)) & field.read(&layout.mask) != 0;
        match layout.modifiers().find(|slot| is_changed(slot.field)) {
            Some(slot) => Fault::modifier(slot.modifier, Problem::Value),
            None => {
                Fault::operand(layout.slots().position(|slot| is_changed(slot.field)).unwrap_or(0), Problem::Register)
            }
        }
    }

    fn modifiers(&mut self, inst: &Inst, layout: &Layout) -> Result<(), Fault> {
        let wanted = inst.modifiers.present | layout.defaulted;
        for slot in layout.modifiers().filter(|slot| wanted >> slot.modifier as u8 & 1 != 0) {
            let value = inst.modifier(slot.modifier);
            let most = slot.field.max() >> u32::from(slot.is_signed);
            let least = if slot.is_signed { !(most as i32) } else { 0 };
            let problem = match value {
                _ if !slot.listed.is_empty() => Problem::Unexpected,
                _ if most < u32::MAX && (value < least || i64::from(value) > most.into()) => {
                    Problem::Range(least, most)
                }
                _ if !is_known(*self.target, slot.notation, value) => Problem::Value,
                _ => {
                    slot.field.write(&mut self.words, value as u32 | u32::from(slot.implied));
                    continue;
                }
            };
            return Err(Fault::modifier(slot.modifier, problem));
        }
        Ok(())
    }

    fn operand(&mut self, inst: &Inst, layout: &Layout, slot: &Slot, operand: Operand) -> Result<(), Problem> {
        let mut mods = operand.mods - SourceMods::LITERAL;
        match (slot.codec, operand.kind) {
            (Codec::Implicit, _) | (Codec::HiddenVcc, OperandKind::Off) => return Ok(()),
            (Codec::SameRegister, _) => check_tie(inst, slot, operand)?,
            (Codec::ShownVcc | Codec::HiddenVcc, kind) if kind == OperandKind::Reg(registers::vcc(*self.target)) => {}
            (Codec::ShownVcc | Codec::HiddenVcc, _) => return Err(Problem::NotVcc),
            (Codec::AddressList, OperandKind::List) => self.address_list(inst, layout)?,
            (Codec::AddressList, _) | (_, OperandKind::List) => return Err(Problem::Kind(slot.accepts)),
            (Codec::EnabledIndex, OperandKind::Off) => {}
            (_, OperandKind::Off) if slot.accepts == Accepts::OFF => {}
            (_, OperandKind::Off) => return Err(Problem::Kind(slot.accepts - Accepts::OFF)),
            (_, OperandKind::Reg(reg)) => {
                self.register(inst, slot, reg.whole())?;
                if reg.is_high_half() && (slot.is_half || !accesses_high_half(inst)) {
                    mods |= SourceMods::HIGH;
                }
            }
            (_, OperandKind::Imm(bits)) if is_wide(*self.target, layout, slot, operand) => {
                mods -= SourceMods::WIDE_LITERAL;
                self.literal(slot, Literal::Wide(bits))?;
            }
            (_, OperandKind::Imm(bits)) => self.constant(slot, bits, operand.mods.contains(SourceMods::LITERAL))?,
            (_, OperandKind::Symbol(_)) if slot.accepts.contains(Accepts::LABEL) => {}
            (_, OperandKind::Symbol(symbol)) if layout.takes_wide_literal(*self.target, slot) => {
                self.literal(slot, Literal::WideSymbol(symbol))?;
            }
            (_, OperandKind::Symbol(symbol)) => self.literal(slot, Literal::Symbol(symbol))?,
        }
        if mods.is_empty() { Ok(()) } else { self.flip(layout, slot, operand, mods) }
    }

    fn flip(&mut self, layout: &Layout, slot: &Slot, operand: Operand, mods: SourceMods) -> Result<(), Problem> {
        // Without `op_sel`, only a VGPR has a way to name its high half.
        let is_vgpr = operand.as_reg().is_some_and(|reg| reg.file() == RegFile::Vector);
        let allowed = if is_vgpr { slot.mods } else { slot.mods - (SourceMods::HIGH - layout.listed) };
        if !allowed.contains(mods) {
            return Err(Problem::Modifiers(mods - allowed));
        }
        for (_, bit) in slot.mod_bits.iter().enumerate().filter(|(position, _)| mods.bits() >> position & 1 != 0) {
            self.words[usize::from(bit / 32)] ^= 1 << (bit % 32);
        }
        Ok(())
    }

    #[inline]
    fn register(&mut self, inst: &Inst, slot: &Slot, reg: Reg) -> Result<(), Problem> {
        let kind = match reg.file() {
            RegFile::Scalar => Accepts::SGPR,
            RegFile::Vector => Accepts::VGPR,
            RegFile::Accumulator => Accepts::AGPR,
        };
        if !slot.accepts.contains(kind) && !registers::is_like_constant(slot, reg) {
            return Err(Problem::Kind(slot.accepts));
        }
        let dwords = registers::dwords(*self.target, inst, slot);
        let value = match kind {
            Accepts::SGPR => self.scalar(slot, reg, dwords)?,
            _ => self.vector(inst, slot, reg, dwords)?,
        };
        self.put(slot, value)
    }

    #[inline]
    fn put(&mut self, slot: &Slot, value: u32) -> Result<(), Problem> {
        if value > slot.field.max() {
            return Err(Problem::Register);
        }
        slot.field.write(&mut self.words, value);
        Ok(())
    }

    #[inline]
    fn scalar(&self, slot: &Slot, reg: Reg, dwords: u16) -> Result<u32, Problem> {
        let code = registers::scalar_code(*self.target, slot, reg, dwords)?;
        match slot.codec {
            Codec::SdwaCode => Ok(code | FIRST_VGPR_CODE),
            Codec::SdwaMask if reg == registers::vcc(*self.target) => Ok(0),
            Codec::SdwaMask if code < 0x80 => Ok(code | 0x80),
            Codec::PairCode if reg != Reg::NULL || dwords == 2 => Ok(code / 2),
            Codec::QuadCode if reg != Reg::NULL => Ok(code / 4),
            Codec::SdwaMask | Codec::PairCode | Codec::QuadCode => Err(Problem::Register),
            _ => Ok(code),
        }
    }

    #[inline]
    fn vector(&mut self, inst: &Inst, slot: &Slot, reg: Reg, dwords: u16) -> Result<u32, Problem> {
        let fits = match slot.sizing {
            Sizing::AnyAddress | Sizing::ImageAddress => fits_address(inst, slot, reg, dwords)?,
            _ => reg.dwords() == dwords,
        };
        let index = u32::from(reg.index());
        match () {
            () if !fits => return Err(Problem::Size(dwords as u8)),
            () if !registers::is_within_file(*self.target, reg) => return Err(Problem::Register),
            () if slot.half_in_field && index >= 128 => return Err(Problem::BeyondHalves),
            () => registers::check_alignment(*self.target, slot, reg)?,
        }
        if let Some(bit) = slot.extra_bit {
            self.extra_bit(slot, bit, reg)?;
        }
        Ok(match slot.codec {
            Codec::Code => index | FIRST_VGPR_CODE,
            Codec::DualIndex => index / 2,
            _ => index,
        })
    }

    fn extra_bit(&mut self, slot: &Slot, bit: u8, reg: Reg) -> Result<(), Problem> {
        let field = Field::new(bit, 1);
        let value = match slot.codec {
            Codec::DualIndex if field.read(&self.words) == u32::from(reg.index() % 2) => return Err(Problem::Bank(2)),
            Codec::DualIndex => return Ok(()),
            Codec::EnabledIndex => 1,
            _ => u32::from(reg.file() == RegFile::Accumulator),
        };
        if self.decided >> (bit % 64) & 1 != 0 && field.read(&self.words) != value {
            return Err(Problem::MixedFiles);
        }
        self.decided |= 1 << (bit % 64);
        field.write(&mut self.words, value);
        Ok(())
    }

    fn address_list(&mut self, inst: &Inst, layout: &Layout) -> Result<(), Problem> {
        let sizes = image::list_dwords(*self.target, inst, layout.address_fields().len());
        if !sizes.is_some_and(|sizes| sizes.eq(inst.addresses.iter().map(Reg::dwords))) {
            return Err(Problem::AddressList);
        }
        for (field, reg) in layout.address_fields().zip(inst.addresses.iter()) {
            field.write(&mut self.words, reg.index().into());
        }
        Ok(())
    }

    fn constant(&mut self, slot: &Slot, bits: u64, force_literal: bool) -> Result<(), Problem> {
        if slot.codec == Codec::Number {
            return self.number(slot, bits as i64);
        }
        match inline_code(*self.target, slot.ty, bits)
            .filter(|_| slot.accepts.contains(Accepts::INLINE) && !force_literal)
        {
            Some(code) => {
                let inverted = if slot.codec == Codec::SdwaCode { FIRST_VGPR_CODE } else { 0 };
                slot.field.write(&mut self.words, u32::from(code) | inverted);
                Ok(())
            }
            None => {
                let word = literal_word(slot.ty, bits).ok_or(Problem::Constant)?;
                self.literal(slot, if slot.ty.bits() == 16 { Literal::Half(word) } else { Literal::Word(word) })
            }
        }
    }

    /// An immediate may be given as signed or as unsigned, unless its notation says which it is.
    fn number(&mut self, slot: &Slot, value: i64) -> Result<(), Problem> {
        let least = !((slot.field.max() / 2) as i32);
        let most = slot.field.max();
        let (value, least, most) = match slot.notation {
            Notation::SignedHex => (if value >> 32 == 0 { (value as i32).into() } else { value }, least, most / 2),
            Notation::UnsignedHex => (value, 0, most),
            _ => (value, least, most),
        };
        if value < least.into() || value > most.into() {
            return Err(Problem::Range(least, most));
        }
        slot.field.write(&mut self.words, value as u32);
        if is_known(*self.target, slot.notation, value as i32) { Ok(()) } else { Err(Problem::Constant) }
    }

    fn literal(&mut self, slot: &Slot, literal: Literal) -> Result<(), Problem> {
        if !slot.accepts.contains(Accepts::LITERAL) {
            return Err(Problem::Kind(slot.accepts));
        }
        self.literal = match (self.literal, literal) {
            (Literal::None, _) => literal,
            (earlier, _) if earlier == literal => literal,
            (Literal::Half(half), other @ (Literal::Half(word) | Literal::Word(word)))
            | (other @ Literal::Word(word), Literal::Half(half))
                if half as u16 == word as u16 =>
            {
                other
            }
            _ => return Err(Problem::SecondLiteral),
        };
        let is_wide = matches!(literal, Literal::Wide(_) | Literal::WideSymbol(_));
        slot.field.write(&mut self.words, if is_wide { WIDE_LITERAL_CODE } else { LITERAL_CODE });
        Ok(())
    }
}

/// Whether an operand is a constant that goes in a literal of 64 bits.
#[inline]
pub(super) fn is_wide(target: Target, layout: &Layout, slot: &Slot, operand: Operand) -> bool {
    let Some(bits) = operand.as_imm().filter(|_| layout.takes_wide_literal(target, slot)) else { return false };
    let is_forced = operand.mods.contains(SourceMods::LITERAL);
    let is_inline =
        !is_forced && slot.accepts.contains(Accepts::INLINE) && inline_code(target, slot.ty, bits).is_some();
    let word = if is_forced { literal_word(slot.ty, bits) } else { exact_literal_word(slot.ty, bits) };
    !is_inline && (word.is_none() || operand.mods.contains(SourceMods::WIDE_LITERAL) || layout.has_wide_constant())
}

/// Whether a tuple has a size that will do for an image's address.
fn fits_address(inst: &Inst, slot: &Slot, reg: Reg, dwords: u16) -> Result<bool, Problem> {
    match slot.sizing {
        Sizing::AnyAddress => Ok(image::any_address_dwords(inst).contains(&reg.dwords())),
        _ if slot.dwords[0] != 0 && dwords > slot.dwords[0].into() => Err(Problem::Size(1)),
        // Text from the time when there were no tuples of five to seven registers has one of eight.
        _ => Ok(reg.dwords() == dwords || reg.dwords() == 8 && (5..8).contains(&dwords)),
    }
}

/// Checks that a layout takes the modifiers with these bits, and needs no others.
#[inline]
pub(super) fn check_modifier_set(set: u128, layout: &Layout) -> Result<(), Fault> {
    let first = |bits: u128| Modifier::ALL[bits.trailing_zeros() as usize];
    match (set & !layout.modifier_set, layout.required & !set) {
        (0, 0) => Ok(()),
        (0, missing) => Err(Fault::modifier(first(missing), Problem::Missing)),
        (unexpected, _) => Err(Fault::modifier(first(unexpected), Problem::Unexpected)),
    }
}

#[cold]
fn accesses_high_half(inst: &Inst) -> bool {
    inst.opcode.access().is_some_and(|access| access.half == Some(Half::High))
}

/// Checks an operand that repeats another.
fn check_tie(inst: &Inst, slot: &Slot, operand: Operand) -> Result<(), Problem> {
    let place = |operand: Operand| operand.as_reg().map(|reg| (reg.file(), reg.index()));
    // An optional result that is off belongs to the encoding that returns nothing.
    let is_left_open = operand.kind == OperandKind::Off && !slot.accepts.contains(Accepts::OFF);
    let is_tied = is_left_open || place(operand) == place(inst.operands[usize::from(slot.same_as)]);
    if is_tied { Ok(()) } else { Err(Problem::NotTied) }
}

/// Whether a value that fits its field means something. Only those notations are strict that cannot spell a number.
#[inline]
pub(super) fn is_known(target: Target, notation: Notation, value: i32) -> bool {
    match notation {
        Notation::DppControl if value < 0x100 => true,
        Notation::IndexMode => packed::is_covered(target, notation, value as u32),
        Notation::Attribute => packed::fields::<2>(target, notation)[1].extract(value as u32) <= packed::LAST_ATTRIBUTE,
        Notation::DppControl
        | Notation::WideDppControl
        | Notation::SdwaSelect
        | Notation::SdwaUnused
        | Notation::ExportTarget
        | Notation::Parameter => notation.word(target, value).is_some(),
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use gcn_isa::{Opcode, Processor};

    use super::*;

    #[test]
    fn a_shortcut_writes_what_the_full_rules_do() {
        let files = [RegFile::Scalar, RegFile::Vector, RegFile::Accumulator];
        let starts = files
            .map(|file| [0, 1, 2, 4, 200, 202, 204, 210, 212, 254, 256, 504, 510].map(|unit| file.first_unit() + unit));
        let operands: Vec<Operand> = starts
            .as_flattened()
            .iter()
            .flat_map(|&first| [1, 2, 4, 6, 8, 16].map(|count| Reg::from_units(first, count).into()))
            .chain([0, 1, 64, 65].map(Operand::imm))
            .collect();
        let mut seen = HashSet::new();
        let mut taken = 0;
        let narrow = Processor::all().iter().map(Processor::target);
        for target in narrow.clone().chain(narrow.filter_map(|target| target.with(Feature::Wave64, true))) {
            for (opcode, Encoding { layout, .. }) in
                Opcode::all().flat_map(|it| target.encodings(it).map(move |way| (it, way)))
            {
                let traits = (target.generation(), target.wave_size());
                let slots = layout.slots().zip(layout.shortcuts(target));
                for (slot, shortcut) in slots.filter(|(slot, _)| seen.insert((traits, std::ptr::from_ref(*slot)))) {
                    for &operand in &operands {
                        let mut short = Writer::new(&target);
                        let mut full = Writer::new(&target);
                        if short.take_shortcut(shortcut, &operand) {
                            let outcome = full.operand(&Inst::new(opcode), layout, slot, operand);
                            assert_eq!(outcome, Ok(()), "{opcode} {operand:?}");
                            assert_eq!(short.words, full.words, "{opcode} {operand:?} on {target}");
                            taken += 1;
                        }
                    }
                }
            }
        }
        assert!(taken > 1000);
    }
}

//! Gives a statement's terms and modifiers their places in an encoding.

use gcn_isa::encoding::{Codec, Encoding, Form, Layout, Rules, Slot};
use gcn_isa::{Accepts, Feature, Modifier, Notation, Opcode, RegFile, SourceMods, Target, Type, TypeKind};
use gcn_isa::{inline_code, inline_value};
use half::{bf16, f16};

use super::cursor::Number;
use super::mnemonic::Candidate;
use super::terms::{Statement, Term, TermKind};
use super::{ParseError, Result};
use crate::inst::check::check_in;
use crate::inst::encode::{Code, Writer, check_modifier_set};
use crate::inst::error::{Culprit, EncodeError, Fault, Problem};
use crate::inst::{Inst, Operand, OperandKind, packed, registers};

/// The first encoding that takes the statement.
pub(super) fn bind(target: Target, statement: &Statement) -> Result<(Inst, Code)> {
    let mut best: Option<(Fault, Opcode, &Layout)> = None;
    for Candidate { layout, opcode, number, .. } in statement.mnemonic.candidates() {
        let mut inst = Inst::new(opcode);
        let mut writer = Writer::new(&target);
        match fill(target, statement, layout, &mut inst).and_then(|()| writer.write(&inst, Encoding { layout, number }))
        {
            Ok(()) => {
                let checked = check_in(target, &inst, layout).map(|()| (inst, writer.finish(layout)));
                return checked.map_err(|fault| explain(statement, Some(layout), fault.of(target, opcode)));
            }
            Err(fault) if best.is_none_or(|best| fault.progress() > best.0.progress()) => {
                best = Some((fault, opcode, layout))
            }
            Err(_) => {}
        }
    }
    match best {
        Some((fault, opcode, layout)) => Err(explain(statement, Some(layout), fault.of(target, opcode))),
        None => super::error(statement.mnemonic.range(), "this instruction has no encoding"),
    }
}

/// The instruction for half of a pair, which has one encoding in a form.
pub(super) fn bind_half(target: Target, statement: &Statement, form: Form) -> Result<(Inst, &'static Layout)> {
    let Some(Candidate { layout, opcode, .. }) = statement.mnemonic.in_form(form) else {
        return super::error(statement.mnemonic.range(), "this instruction has no encoding in such a pair");
    };
    let mut inst = Inst::new(opcode);
    let filled = fill(target, statement, layout, &mut inst).map(|()| (inst, layout));
    filled.map_err(|fault| explain(statement, Some(layout), fault.of(target, opcode)))
}

/// The operands that the statement's terms stand for, in order, or `None` if there are too few or too many.
#[inline]
fn shown<'a>(
    statement: &Statement,
    layout: &'a Layout,
) -> Option<impl Iterator<Item = (usize, &'static Slot)> + use<'a>> {
    let is_optional = |slot: &Slot| match slot.codec {
        Codec::ShownVcc => layout.rules.contains(Rules::OPTIONAL_VCC),
        Codec::OffsetInstead => true,
        _ => slot.notation == Notation::OptionalInteger,
    };
    let count = usize::from(layout.shown);
    let terms = statement.terms.len();
    let omits = terms + 1 == count && layout.slots().any(is_optional);
    let slots =
        layout.slots().enumerate().filter(move |(_, slot)| slot.codec.is_shown() && !(omits && is_optional(slot)));
    (terms == count || omits).then_some(slots)
}

#[inline]
fn fill(target: Target, statement: &Statement, layout: &Layout, inst: &mut Inst) -> std::result::Result<(), Fault> {
    check_modifier_set(statement.modifier_set, layout)?;
    let slots = shown(statement, layout).ok_or(Fault(Culprit::Whole, Problem::OperandCount(layout.shown)))?;
    inst.form = Some(layout.form);
    if statement.terms.len() < layout.shown.into() {
        for (operand, slot) in inst.operands.iter_mut().zip(layout.slots()) {
            match slot.codec {
                Codec::ShownVcc => *operand = registers::vcc(target).into(),
                Codec::Number => *operand = Operand::imm(0),
                _ => {}
            }
        }
    }
    for ((index, slot), term) in slots.zip(&statement.terms) {
        inst.operands[index] = match (slot.codec, term.kind) {
            (Codec::OffsetInstead, TermKind::Number(Number::Int(offset))) if !has(statement, Modifier::Offset) => {
                let is_word = layout.modifiers().any(|it| it.modifier == Modifier::Offset && it.field.width() == 32);
                let (least, most) = if is_word { (0, u32::MAX.into()) } else { (i32::MIN.into(), i32::MAX.into()) };
                if is_word && !(least..=most).contains(&offset) {
                    return Err(Fault::modifier(Modifier::Offset, Problem::Range(0, u32::MAX)));
                }
                inst.set_modifier(Modifier::Offset, offset.clamp(least, most) as i32);
                Operand::OFF
            }
            (Codec::OffsetInstead, _) => {
                return Err(Fault::operand(index, Problem::Kind(Accepts::SGPR | Accepts::IMMEDIATE)));
            }
            (Codec::ShownVcc, TermKind::Reg(reg)) if reg == registers::vcc(target) && term.mods.is_empty() => {
                reg.into()
            }
            (Codec::ShownVcc, _) => return Err(Fault::operand(index, Problem::NotVcc)),
            _ => operand(target, statement, layout, slot, term).map_err(|problem| Fault::operand(index, problem))?,
        };
    }
    inst.addresses = statement.addresses;
    registers::fill_hidden(target, inst, layout);
    if statement.modifier_set | layout.defaulted != 0 {
        fill_modifiers(target, statement, layout, inst)
    } else {
        Ok(())
    }
}

fn has(statement: &Statement, modifier: Modifier) -> bool {
    statement.modifier_set >> modifier as u8 & 1 != 0
}

#[inline]
fn operand(
    target: Target,
    statement: &Statement,
    layout: &Layout,
    slot: &Slot,
    term: &Term,
) -> std::result::Result<Operand, Problem> {
    if term.mods.intersects(layout.listed) {
        return Err(Problem::Modifiers(term.mods & layout.listed));
    }
    let kind = match term.kind {
        TermKind::Off => OperandKind::Off,
        TermKind::List => OperandKind::List,
        TermKind::Reg(reg) => {
            // LLVM 23 names the halves wherever there are any.
            let has_halves = target.has(Feature::RealTrue16) || statement.names_halves && target.has(Feature::True16);
            let wants_half = slot.is_half && reg.file() == RegFile::Vector && has_halves;
            match (reg.unit_count() == 1, wants_half) {
                (true, false) => return Err(Problem::Half(false)),
                (false, true) if statement.names_halves => return Err(Problem::Half(true)),
                _ => OperandKind::Reg(reg),
            }
        }
        TermKind::Number(Number::Symbol(symbol)) if term.mods.is_empty() => OperandKind::Symbol(symbol),
        TermKind::Number(Number::Int(value)) if slot.codec == Codec::Number => OperandKind::Imm(value as u64),
        TermKind::Number(_) if !slot.accepts.intersects(Accepts::INLINE | Accepts::LITERAL) => {
            return Err(Problem::Kind(slot.accepts));
        }
        TermKind::Number(number) => {
            if layout.takes_wide_literal(target, slot)
                && let Some(bits) = wide_constant(slot.ty, number, term.mods)
            {
                return Ok(signed_constant(layout, slot, bits, term.mods));
            }
            if let Some(literal) = verbatim(target, slot.ty, number, term.mods) {
                return Ok(literal.with(term.mods));
            }
            let bits = constant(target, slot.ty, number).ok_or(Problem::Constant)?;
            return Ok(signed_constant(layout, slot, bits, term.mods));
        }
    };
    Ok(Operand { kind, mods: term.mods })
}

/// A 32-bit form has no bits for the sign modifiers, but can have the constant that they would give.
fn signed_constant(layout: &Layout, slot: &Slot, bits: u64, mods: SourceMods) -> Operand {
    if layout.form != Form::E32 || !slot.ty.is_float() || slot.ty.is_vector() || mods.is_empty() {
        return Operand::imm(bits).with(mods);
    }
    let sign = |mod_| u64::from(mods.contains(mod_)) << (slot.ty.bits() - 1);
    Operand::imm(bits & !sign(SourceMods::ABS) ^ sign(SourceMods::NEG)).with(mods - SourceMods::ABS - SourceMods::NEG)
}

/// The bits that a number means where a literal can have 64, unless it means what it does everywhere.
fn wide_constant(ty: Type, number: Number, mods: SourceMods) -> Option<u64> {
    let is_forced = mods.contains(SourceMods::WIDE_LITERAL);
    match number {
        _ if mods.contains(SourceMods::LITERAL) && !is_forced => None,
        Number::Int(-0x8000_0000..=0xffff_ffff) if ty.is_float() && !is_forced => None,
        Number::Int(value) => Some(value as u64),
        Number::Float(value) => ty.is_float().then_some(value.to_bits()),
        Number::Symbol(_) => None,
    }
}

/// The operand for an integer that goes in the literal as it is written, although its value may be inline.
fn verbatim(target: Target, ty: Type, number: Number, mods: SourceMods) -> Option<Operand> {
    let bits = match (ty.scalar(), number) {
        (Type::F64, Number::Int(word @ -16..=64)) if mods.contains(SourceMods::LITERAL) => (word as u64) << 32,
        // A 16-bit integer is compared with the inline constants as 32 bits.
        (Type::I16, Number::Int(word @ (-0x8000..-16 | 0x8000..=0xffff))) if !ty.is_vector() => (word as u32).into(),
        _ => return None,
    };
    Some(Operand::imm(bits).with(if inline_code(target, ty, bits).is_some() {
        SourceMods::LITERAL
    } else {
        SourceMods::empty()
    }))
}

/// The bits that a number means for an operand of this type.
fn constant(target: Target, ty: Type, number: Number) -> Option<u64> {
    let width = ty.constant_bits();
    match number {
        Number::Symbol(_) => None,
        Number::Int(value) if width == 64 && inline_code(target, ty, value as u64).is_some() => Some(value as u64),
        Number::Int(value) => {
            // It may be written as signed or as unsigned. For an f64 it is the high word.
            let width = width.min(32);
            let bits = (-1 << (width - 1)..1 << width).contains(&value).then_some(value as u64 & ((1 << width) - 1))?;
            Some(if ty.scalar() == Type::F64 { bits << 32 } else { bits })
        }
        Number::Float(value) if width == 64 => match inline_code(target, ty, value.to_bits()) {
            Some(_) => Some(value.to_bits()),
            None => ty.is_float().then_some(value.to_bits() >> 32 << 32),
        },
        Number::Float(value) => {
            let single = value as f32;
            let (bits, rounded, is_normal) = match (ty.kind(), ty.scalar_bits()) {
                (TypeKind::Float, 16) => (
                    f16::from_f64(value).to_bits().into(),
                    f16::from_f64(value).to_f64(),
                    f16::from_f64(value).is_normal(),
                ),
                (TypeKind::BFloat, _) => (
                    bf16::from_f64(value).to_bits().into(),
                    bf16::from_f64(value).to_f64(),
                    bf16::from_f64(value).is_normal(),
                ),
                _ => (single.to_bits().into(), single.into(), single.is_normal()),
            };
            // 1 / 2pi is cut short, not rounded, as a bf16.
            let inline = inline_code(target, Type::F32, single.to_bits().into()).filter(|_| single.is_normal());
            inline.and_then(|code| inline_value(target, ty, code)).or((is_normal || rounded == value).then_some(bits))
        }
    }
}

fn fill_modifiers(
    target: Target,
    statement: &Statement,
    layout: &Layout,
    inst: &mut Inst,
) -> std::result::Result<(), Fault> {
    for slot in layout.modifiers().filter(|slot| slot.implied != 0 || has(statement, slot.modifier)) {
        let fault = |problem| Err(Fault::modifier(slot.modifier, problem));
        let written = statement.modifiers.iter().find(|written| written.modifier == slot.modifier);
        let implied = i32::from(slot.implied);
        let Some(written) = written.filter(|written| written.value & implied == implied) else {
            return fault(Problem::Missing);
        };
        match written.notation {
            Some(notation) if notation != slot.notation => return fault(Problem::Value),
            None if slot.notation == Notation::Negations => return fault(Problem::Unexpected),
            _ if slot.notation == Notation::BoundControl && written.value == 0 => inst.set_modifier(slot.modifier, 1),
            _ if slot.listed.is_empty() => inst.set_modifier(slot.modifier, written.value),
            _ => {
                let flipped = if slot.listed == SourceMods::LOW_FOR_HIGH { !written.value } else { written.value };
                for (position, &index) in slot.operands().iter().enumerate() {
                    apply(target, layout, inst, index.into(), slot.listed, flipped >> position & 1 != 0)
                        .or_else(fault)?;
                }
            }
        }
    }
    // One value of a hint has two names, and the scope decides between them.
    let hint = statement.modifiers.iter().find_map(|written| Some((written.notation?, written.value, written.word?)));
    if let Some((notation, value, word)) = hint {
        let expected = packed::hint(target, notation, value, inst.modifier(Modifier::Scope));
        if word.ends_with("BYPASS") != expected.is_some_and(|expected| expected.ends_with("BYPASS")) {
            return Err(Fault::modifier(Modifier::Th, Problem::Value));
        }
    }
    Ok(())
}

/// Applies one entry of a list such as `op_sel`. An entry that has no bit in the instruction means nothing.
fn apply(
    target: Target,
    layout: &Layout,
    inst: &mut Inst,
    index: usize,
    mod_: SourceMods,
    is_set: bool,
) -> std::result::Result<(), Problem> {
    let Some(operand) = inst.operands.get_mut(index).filter(|_| layout.slot(index).mods.contains(mod_)) else {
        return Ok(());
    };
    match operand.as_reg().filter(|reg| reg.unit_count() == 1 && mod_ == SourceMods::HIGH) {
        Some(_) if layout.slot(index).codec == Codec::SameRegister => operand.mods.set(mod_, is_set),
        Some(half) if half.is_high_half() != is_set && target.has(Feature::True16) => return Err(Problem::Value),
        Some(_) => {}
        None => operand.mods.set(mod_, is_set),
    }
    Ok(())
}

/// Places an error in the statement's text.
#[cold]
pub(super) fn explain(statement: &Statement, layout: Option<&Layout>, error: EncodeError) -> Box<ParseError> {
    let operand = |wanted: u8| {
        let mut terms = layout.and_then(|layout| shown(statement, layout))?.zip(&statement.terms);
        terms.find(|((index, _), _)| *index == wanted.into()).map(|(_, term)| term.range.clone())
    };
    let range = match error.culprit {
        Culprit::Whole => None,
        Culprit::Operand(index) => operand(index),
        Culprit::Modifier(modifier) => {
            let written = statement.modifiers.iter().find(|written| written.modifier == modifier);
            let in_place = statement.terms.last().filter(|_| modifier == Modifier::Offset);
            written.map(|written| written.range.clone()).or(in_place.map(|term| term.range.clone()))
        }
    };
    let first = match error.problem {
        Problem::ConstantBus { first, .. } if !error.in_second => operand(first),
        _ => None,
    };
    Box::new(ParseError {
        message: error.to_string(),
        range: range.unwrap_or(statement.mnemonic.range()),
        notes: first.map(|range| (range, "first scalar value".into())).into_iter().collect(),
        help: error.help().map(String::from),
    })
}

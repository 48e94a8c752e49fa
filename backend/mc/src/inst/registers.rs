//! The rules for register operands, which the encoder and the decoder share.

use gcn_isa::encoding::{Codec, Layout, Sizing, Slot};
use gcn_isa::{Accepts, Modifier, NamedRegister, Reg, RegFile, Target};

use super::error::Problem;
use super::{Inst, Operand, image};

/// How many dwords a register in this slot has, with the instruction's modifiers.
#[inline]
pub(super) fn dwords(target: Target, inst: &Inst, slot: &Slot) -> u16 {
    let fixed = fixed_dwords(target, slot);
    if matches!(slot.sizing, Sizing::Type | Sizing::TypeAnywhere) {
        fixed
    } else {
        dwords_by_modifiers(target, inst, slot, fixed)
    }
}

/// The same where no modifier counts.
#[inline]
pub(super) fn fixed_dwords(target: Target, slot: &Slot) -> u16 {
    slot.dwords[usize::from(target.wave_size() == 64)].into()
}

fn dwords_by_modifiers(target: Target, inst: &Inst, slot: &Slot, fixed: u16) -> u16 {
    // The matrix formats are two of 8 bits, two of 6 and one of 4. The type has the size for 8 bits.
    let by_format = |format| fixed * [8, 8, 6, 6, 4].get(inst.modifier(format) as usize).unwrap_or(&8) / 8;
    match slot.sizing {
        Sizing::Type | Sizing::TypeAnywhere => fixed,
        Sizing::Status => {
            let unpacked = inst.opcode.access().and_then(|access| access.unpacked_dwords(target));
            unpacked.map_or(fixed, |dwords| dwords as u16) + u16::from(inst.modifiers.has(Modifier::Tfe))
        }
        Sizing::ImageData => image::data_dwords(target, inst),
        Sizing::ImageAddress => image::tuple_dwords(inst),
        Sizing::AnyAddress => *image::any_address_dwords(inst).start(),
        Sizing::Cbsz => by_format(Modifier::Cbsz),
        Sizing::Blgp => by_format(Modifier::Blgp),
        Sizing::FormatOfA => by_format(Modifier::MatrixAFmt),
        Sizing::FormatOfB => by_format(Modifier::MatrixBFmt),
    }
}

/// Whether a vector tuple can be named. Where there are more VGPRs than that, it may run on into them.
#[inline]
pub(super) fn is_within_file(target: Target, reg: Reg) -> bool {
    reg.index() + reg.dwords() <= RegFile::NAMEABLE
        || reg.file() == RegFile::Vector && reg.msbs() == 0 && reg.dwords() <= 32 && target.reaches(reg)
}

/// VCC, as wide as the wave.
#[inline]
pub(super) fn vcc(target: Target) -> Reg {
    if target.wave_size() == 64 { Reg::VCC } else { Reg::VCC_LO }
}

#[inline]
pub(super) fn check_alignment(target: Target, slot: &Slot, reg: Reg) -> Result<(), Problem> {
    let step = target.alignment(reg.file(), reg.unit_count());
    if reg.first_unit() & (step - 1) == 0 || slot.sizing == Sizing::TypeAnywhere {
        Ok(())
    } else {
        Err(Problem::Alignment(step as u8 / 2))
    }
}

/// The operand code of a scalar register that is to have `dwords` dwords.
#[inline]
pub(super) fn scalar_code(target: Target, slot: &Slot, reg: Reg, dwords: u16) -> Result<u32, Problem> {
    let mut code = reg.index();
    if u32::from(reg.index() + reg.dwords()) > target.processor().addressable_sgprs {
        if let Some(named) = reg.named() {
            return named_code(target, slot, named, dwords);
        }
        code = trap_temporary_code(target, reg).ok_or(Problem::Register)?;
    }
    if reg.dwords() != dwords {
        return Err(Problem::Size(dwords as u8));
    }
    check_alignment(target, slot, reg).map(|()| code.into())
}

fn trap_temporary_code(target: Target, reg: Reg) -> Option<u16> {
    let range = reg.range().filter(|range| range.first != 0)?;
    Some(reg.index() + range.skipped(target)).filter(|code| code + reg.dwords() <= range.first + range.count)
}

fn named_code(target: Target, slot: &Slot, named: &NamedRegister, dwords: u16) -> Result<u32, Problem> {
    let reg = named.reg;
    let is_refused = slot.refused().iter().any(|refused| refused.overlaps(reg));
    let code = named.code(target).filter(|_| !is_refused).ok_or(Problem::Register)?;
    if named.is_any_width || reg.dwords() == dwords { Ok(code.into()) } else { Err(Problem::Size(dwords as u8)) }
}

/// Whether a register that the hardware supplies can be where otherwise only constants and VGPRs can.
#[cold]
pub(super) fn is_like_constant(slot: &Slot, reg: Reg) -> bool {
    slot.accepts.contains(Accepts::INLINE) && reg.named().is_some_and(|named| named.is_any_width)
}

/// The scalar register of `dwords` dwords that has this operand code.
#[inline]
pub(super) fn scalar_register(target: Target, slot: &Slot, code: u32, dwords: u16) -> Option<Reg> {
    let numbered = Reg::new(RegFile::Scalar, code as u16, dwords);
    let reg = match code < target.processor().addressable_sgprs {
        true => numbered,
        false if let Some(named) = NamedRegister::from_code(target, code as u8, dwords) => named.reg,
        false => Reg::new(RegFile::Scalar, code as u16 - numbered.range()?.skipped(target), dwords),
    };
    (scalar_code(target, slot, reg, dwords) == Ok(code)).then_some(reg)
}

/// Fills in the operands that have neither bits nor text.
#[inline]
pub(super) fn fill_hidden(target: Target, inst: &mut Inst, layout: &Layout) {
    if usize::from(layout.shown) == inst.operands.len() {
        return;
    }
    for (index, slot) in layout.slots().enumerate() {
        inst.operands[index].kind = match slot.codec {
            Codec::HiddenVcc => Operand::reg(vcc(target)).kind,
            Codec::SameRegister => inst.operands[usize::from(slot.same_as)].kind,
            Codec::Implicit => {
                let info = &inst.opcode.operands()[index];
                let narrowed = |reg: Reg| if info.is_mask { reg.part(0, target.wave_size() as u16 / 16) } else { reg };
                info.fixed.map(narrowed).map_or(Operand::OFF, Operand::reg).kind
            }
            _ => continue,
        };
    }
}

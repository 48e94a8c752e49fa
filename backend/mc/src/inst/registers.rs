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
        dwords_by_modifiers(inst, slot, fixed)
    }
}

/// The same where no modifier counts.
#[inline]
pub(super) fn fixed_dwords(target: Target, slot: &Slot) -> u16 {
    slot.dwords[usize::from(target.wave_size() == 64)].into()
}

fn dwords_by_modifiers(inst: &Inst, slot: &Slot, fixed: u16) -> u16 {
    // The matrix formats are two of 8 bits, two of 6 and one of 4. The type has the size for 8 bits.
    let by_format = |format| fixed * [8, 8, 6, 6, 4].get(inst.modifier(format) as usize).unwrap_or(&8) / 8;
    match slot.sizing {
        Sizing::Type | Sizing::TypeAnywhere => fixed,
        Sizing::Status => fixed + u16::from(inst.modifiers.has(Modifier::Tfe)),
        Sizing::ImageData => image::data_dwords(inst),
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
    if u32::from(reg.index() + reg.dwords()) > target.processor().addressable_sgprs
        && let Some(code) = named_code(target, slot, reg, dwords)?
    {
        return Ok(code);
    }
    if reg.dwords() != dwords {
        return Err(Problem::Size(dwords as u8));
    }
    check_alignment(target, slot, reg).map(|()| reg.index().into())
}

/// The same for one beyond the processor's SGPRs. `None` for a trap temporary, which goes by its number.
fn named_code(target: Target, slot: &Slot, reg: Reg, dwords: u16) -> Result<Option<u32>, Problem> {
    let Some(named) = reg.named() else {
        return reg.range().filter(|range| range.first != 0).map(|_| None).ok_or(Problem::Register);
    };
    let is_refused = slot.refused().iter().any(|refused| refused.overlaps(reg));
    let code = named.code(target).filter(|_| !is_refused).ok_or(Problem::Register)?;
    if named.is_any_width || reg.dwords() == dwords { Ok(Some(code.into())) } else { Err(Problem::Size(dwords as u8)) }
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
        false => NamedRegister::from_code(target, code as u8, dwords).map_or(numbered, |named| named.reg),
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

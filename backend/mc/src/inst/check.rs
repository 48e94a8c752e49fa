//! The rules that an instruction can break although it has an encoding.

use gcn_isa::encoding::{Codec, Form, Layout, Rules};
use gcn_isa::{Feature, Flags, Reg, RegFile, SourceMods, Target, inline_code};

use super::encode::{choose, choose_dual};
use super::error::{EncodeError, Fault, Problem};
use super::{Inst, OperandKind, image, registers};

/// Checks that an instruction has an encoding and that the hardware can execute it: that it reads no more scalar values
/// than the constant bus carries, and that its result overlaps no source that it must not.
pub fn check(target: Target, inst: &Inst) -> Result<(), EncodeError> {
    let (layout, _) = choose(target, inst)?;
    check_in(target, inst, layout).map_err(|fault| fault.of(target, inst.opcode))
}

/// Checks the same of a VOPD instruction, and that the halves read VGPRs from different banks.
pub fn check_dual(target: Target, x: &Inst, y: &Inst) -> Result<(), EncodeError> {
    let (layouts, _) = choose_dual(target, x, y)?;
    let mut bus = Bus::new(target, x);
    bus.add(target, x, layouts[0]).map_err(|fault| fault.of(target, x.opcode))?;
    let second = bus.add(target, y, layouts[1]).and_then(|()| check_pair(target, x, y, layouts[0].form));
    second.map_err(|fault| fault.of(target, y.opcode).second())
}

pub(super) fn check_in(target: Target, inst: &Inst, layout: &Layout) -> Result<(), Fault> {
    if inst.opcode.flags().contains(Flags::VALU) {
        Bus::new(target, inst).add(target, inst, layout)?;
    }
    for (index, (info, operand)) in inst.opcode.operands().iter().zip(inst.operands.iter()).enumerate() {
        if let (Some(class), OperandKind::Reg(reg)) = (info.class, operand.kind)
            && !class.contains(reg, target)
        {
            return Err(Fault::operand(index, Problem::Register));
        }
    }
    if !layout.rules.is_empty() {
        check_rules(target, inst, layout.rules)?;
    }
    inst.opcode.image_shape().map_or(Ok(()), |shape| image::check(inst, shape))
}

/// The scalar values that a vector instruction reads.
struct Bus {
    limit: usize,
    values: [OperandKind; 2],
    count: usize,
    first: u8,
}

impl Bus {
    fn new(target: Target, inst: &Inst) -> Self {
        let is_narrow = inst.opcode.flags().contains(Flags::NARROW_BUS) && !target.has(Feature::Gfx125);
        let limit = if is_narrow { 1 } else { target.processor().constant_bus_limit as usize };
        Self { limit, values: [OperandKind::Off; 2], count: 0, first: 0 }
    }

    fn add(&mut self, target: Target, inst: &Inst, layout: &Layout) -> Result<(), Fault> {
        for (index, slot) in layout.slots().enumerate().skip(inst.opcode.def_count()) {
            let operand = inst.operands[index];
            let value = match (slot.codec, operand.kind) {
                (Codec::HiddenVcc, _) => OperandKind::Reg(registers::vcc(target)),
                (Codec::Implicit, _) => match inst.opcode.operands()[index].fixed {
                    Some(Reg::VCC) if self.values.contains(&OperandKind::Reg(Reg::VCC)) => continue,
                    Some(Reg::VCC) => OperandKind::Reg(registers::vcc(target)),
                    fixed => fixed.map_or(OperandKind::Off, OperandKind::Reg),
                },
                (_, OperandKind::Reg(Reg::NULL | Reg::SRC_LDS_DIRECT)) | (Codec::Number, _) => continue,
                (_, OperandKind::Reg(Reg::M0))
                    if layout.rules.contains(Rules::FREE_M0) && index > inst.opcode.def_count() =>
                {
                    continue;
                }
                (_, OperandKind::Reg(reg)) if reg.file() == RegFile::Scalar => OperandKind::Reg(reg.whole()),
                (Codec::Literal, _) | (_, OperandKind::Symbol(_)) => OperandKind::Imm(0),
                // All literals of an instruction are one word.
                (_, OperandKind::Imm(_)) if operand.mods.contains(SourceMods::LITERAL) => OperandKind::Imm(0),
                (_, OperandKind::Imm(bits)) if inline_code(target, slot.ty, bits).is_none() => OperandKind::Imm(0),
                _ => continue,
            };
            if self.values[..self.count].contains(&value) {
                continue;
            }
            if self.count == self.limit.min(self.values.len()) {
                return Err(Fault::operand(index, Problem::ConstantBus { limit: self.limit as u8, first: self.first }));
            }
            self.first = if self.count == 0 { index as u8 } else { self.first };
            self.values[self.count] = value;
            self.count += 1;
        }
        Ok(())
    }
}

fn check_rules(target: Target, inst: &Inst, rules: Rules) -> Result<(), Fault> {
    let result = inst.results().first().and_then(|result| result.as_reg());
    for (position, source) in inst.sources().iter().enumerate() {
        let index = inst.opcode.def_count() + position;
        let reg = source.as_reg();
        let overlaps = result.zip(reg).is_some_and(|(result, reg)| result.overlaps(reg));
        // An accumulator of up to four registers is read before any of the result is written.
        let is_long_accumulator = position == 2 && reg != result && result.is_some_and(|result| result.dwords() > 4);
        let is_accumulator = is_long_accumulator && inst.opcode.operands()[index].name() == "c";
        if overlaps && is_accumulator && rules.contains(Rules::WHOLE_ACCUMULATOR) {
            return Err(Fault::operand(index, Problem::Overlap));
        }
        if position == 0 && rules.contains(Rules::EVEN_DATA) && reg.is_some_and(|reg| reg.index() % 2 == 1) {
            return Err(Fault::operand(index, Problem::Alignment(2)));
        }
        let needs_vector = position == 1 && rules.contains(Rules::VECTOR_SECOND) && !target.has(Feature::DppScalarSrc1);
        let is_named = inst.opcode.operands()[index].fixed.is_some();
        if needs_vector && !is_named && reg.is_none_or(|reg| reg.file() != RegFile::Vector) {
            return Err(Fault::operand(index, Problem::Kind(gcn_isa::Accepts::VGPR)));
        }
    }
    Ok(())
}

/// The first two sources each have four banks. The third has two, or four in VOPD3.
fn check_pair(target: Target, x: &Inst, y: &Inst, form: Form) -> Result<(), Fault> {
    if x.operands[0].as_reg().zip(y.operands[0].as_reg()).is_some_and(|(a, b)| a.overlaps(b)) {
        return Err(Fault::operand(0, Problem::Overlap));
    }
    // The second of two moves reads through the port of the third source.
    if x.sources().len() == 1 && y.sources().len() == 1 && target.has(Feature::DualMovesShareBank) {
        return Ok(());
    }
    let vgpr = |inst: &Inst, position: usize| {
        let index = inst.opcode.def_count() + position;
        let index = inst.opcode.operands().get(index)?.tied.map_or(index, usize::from);
        inst.operands[index].as_reg().filter(|reg| reg.file() == RegFile::Vector)
    };
    let is_shared = |a: Reg, b: Reg| a == b && target.has(Feature::DualSharesSource);
    for (position, banks) in [4, 4, if form == Form::Dual3X { 4 } else { 2 }].into_iter().enumerate() {
        if vgpr(x, position)
            .zip(vgpr(y, position))
            .is_some_and(|(a, b)| a.index() % banks == b.index() % banks && !is_shared(a, b))
        {
            return Err(Fault::operand(y.opcode.def_count() + position, Problem::Bank(banks as u8)));
        }
    }
    Ok(())
}

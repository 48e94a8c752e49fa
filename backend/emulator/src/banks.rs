//! The VGPRs beyond v255. MODE has two more bits for the number of each of four kinds of operand.
//!
//! Those registers take the units after v255, where other processors have AGPRs.

use gcn_isa::{Feature, Flags, Reg, RegFile, Target};
use gcn_mc::{Inst, OperandKind, Packet};

use crate::wave::{Mode, Wave};

/// The first of those bits of MODE. The result has the lowest two, and the three sources follow.
pub const FIRST_MODE_BIT: u32 = 12;

/// The bank of each kind of operand, as in MODE.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default)]
pub struct Banks(pub u8);

impl Banks {
    #[inline]
    pub fn of(target: Target, mode: Mode) -> Self {
        Self(if target.has(Feature::HighVgprs) { (mode.0 >> FIRST_MODE_BIT) as u8 } else { 0 })
    }

    /// Those that `s_set_vgpr_msb` asks for. It has the result's last.
    pub fn of_immediate(immediate: u32) -> Self {
        Self((immediate as u8).rotate_left(2))
    }

    /// The instruction with the registers that it means.
    pub fn apply(self, packet: Packet) -> Packet {
        match packet {
            Packet::Single(inst) => Packet::Single(self.moved(inst)),
            Packet::Dual(x, y) => Packet::Dual(self.moved(x), self.moved(y)),
        }
    }

    fn moved(self, mut inst: Inst) -> Inst {
        for index in 0..inst.operands.len() {
            let bank = kind_of_operand(&inst, index).map_or(0, |kind| u16::from(self.0) >> (2 * kind) & 3);
            match &mut inst.operands[index].kind {
                OperandKind::Reg(reg) if reg.file() == RegFile::Vector => {
                    *reg = Reg::from_units(reg.first_unit() + bank * RegFile::UNITS, reg.unit_count());
                }
                _ => {}
            }
        }
        inst
    }
}

/// What a register is called, where it may be beyond v255.
pub fn name(is_banked: bool, reg: Reg) -> String {
    match reg.dwords().into() {
        _ if !is_banked || reg.units().end <= RegFile::Accumulator.first_unit().into() => reg.to_string(),
        1_usize => format!("v{}", Wave::row(reg)),
        dwords => format!("v[{}:{}]", Wave::row(reg), Wave::row(reg) + dwords - 1),
    }
}

/// 0 for the result, and 1 to 3 for the sources. The scales of a matrix product are always in the first bank.
fn kind_of_operand(inst: &Inst, index: usize) -> Option<usize> {
    let infos = inst.opcode.operands();
    let flags = inst.opcode.flags();
    let index = infos[index].tied.map_or(index, usize::from);
    Some(match infos[index].name() {
        "scale_a" | "scale_b" => return None,
        "d2" | "addr" | "vaddr" => 1,
        "vdata" if flags.contains(Flags::BUFFER) => 0,
        "lds" if inst.opcode.access().is_some_and(|access| access.op == gcn_isa::MemoryOp::CopyToLds) => 0,
        "data0" | "vdata" | "lds" => 2,
        "data1" => 3,
        _ => (index + 1).saturating_sub(inst.opcode.def_count()).min(3),
    })
}

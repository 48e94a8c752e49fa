//! Operands that are half of what their instruction names: half a VGPR, or one word of a pair.

use gcn_isa::{Opcode, Reg, RegFile, SourceMods, Type};
use gcn_mir::{Inst, Operand};

use super::Lowering;
use super::frame::{SlotHome, Temporary};

/// A register, a slot or a constant, with whether its upper half is meant.
#[derive(Clone, Copy)]
pub struct Half(pub Operand, pub bool);

impl Half {
    fn as_source(self) -> Operand {
        match self.0.as_imm() {
            Some(bits) => Operand::imm((bits >> (16 * u32::from(self.1))) as u16 as u32),
            None => self.0.with_mods(if self.1 { SourceMods::HIGH } else { SourceMods::empty() }),
        }
    }
}

impl Lowering<'_> {
    /// Names the whole for each such operand of a vector instruction, with the modifiers that choose the half.
    #[inline]
    pub(super) fn name_whole_registers(&mut self, inst: Inst) {
        let infos = self.func.opcode(inst).operands();
        for (operand, info) in self.func.operands_mut(inst).iter_mut().zip(infos) {
            let Operand::Reg { reg, mods } = operand else { continue };
            if reg.unit_count() == 1 {
                mods.set(SourceMods::HIGH, reg.is_high_half());
                *reg = reg.whole();
            } else if reg.unit_count() == 2 && info.ty == Type::F32.with_lanes(2) {
                if reg.index() % 2 == 1 {
                    mods.toggle(SourceMods::HIGH | SourceMods::LOW_FOR_HIGH);
                }
                *reg = Reg::new(reg.file(), reg.index() & !1, 2);
                reg.is_numbered().then(|| self.frame.count(*reg));
            }
        }
    }

    pub(super) fn transfer_half(&mut self, to: Half, from: Half) {
        match (to.0, from.0) {
            (Operand::Slot(_, slot), Operand::Reg { .. }) => {
                let opcode = if from.1 { Opcode::SCRATCH_STORE_D16_HI_B16 } else { Opcode::SCRATCH_STORE_B16 };
                self.access_half(opcode, slot, to.1, from.0);
            }
            (Operand::Slot(..), _) => {
                let temporary = Half(self.temporary(RegFile::Vector, Temporary::Transit), false);
                self.transfer_half(temporary, from);
                self.transfer_half(to, temporary);
            }
            (_, Operand::Slot(_, slot)) => {
                let opcode = if to.1 { Opcode::SCRATCH_LOAD_D16_HI_B16 } else { Opcode::SCRATCH_LOAD_D16_B16 };
                self.access_half(opcode, slot, from.1, to.0);
            }
            _ => _ = self.push(Opcode::V_MOV_B16, &[to.as_source(), from.as_source()]),
        }
    }

    /// A processor whose halves are registers has no AGPRs, and has scratch instructions.
    fn access_half(&mut self, opcode: Opcode, slot: u32, is_upper: bool, reg: Operand) {
        if let SlotHome::Scratch(offset) = self.full_frame().home(RegFile::Vector, slot) {
            self.access_frame(opcode, offset + 2 * i32::from(is_upper), reg);
        }
    }
}

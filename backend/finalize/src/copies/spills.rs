//! Moves words between registers and spill slots.

use gcn_isa::{Modifier, Opcode, Reg, RegFile};
use gcn_mir::{InstFlags, Memory, Operand, Space};

use super::Lowering;
use super::frame::{SlotHome, Temporary};

impl Lowering<'_> {
    /// Moves a word between a register and a slot of its file.
    pub(super) fn spill(&mut self, file: RegFile, slot: u32, reg: Operand, is_reload: bool) {
        match self.full_frame().home(file, slot) {
            SlotHome::Lane(vgpr, lane) => self.move_lane(vgpr.into(), lane, reg, is_reload),
            SlotHome::Page(page, lane) => {
                let flags = std::mem::replace(&mut self.flags, InstFlags::WHOLE_WAVE);
                self.has_whole_wave = true;
                let vgpr = self.temporary(RegFile::Vector, Temporary::Page);
                self.spill(RegFile::Vector, page, vgpr, true);
                self.move_lane(vgpr, lane, reg, is_reload);
                if !is_reload {
                    self.spill(RegFile::Vector, page, vgpr, false);
                }
                self.flags = flags;
            }
            SlotHome::Agpr(agpr) if is_reload => self.transfer(reg, agpr.into()),
            SlotHome::Agpr(agpr) => self.transfer(agpr.into(), reg),
            SlotHome::Scratch(offset) => {
                let opcode = if is_reload { Opcode::SCRATCH_LOAD_B32 } else { Opcode::SCRATCH_STORE_B32 };
                self.access_frame(opcode, offset, reg);
            }
        }
    }

    fn move_lane(&mut self, vgpr: Operand, lane: u32, sgpr: Operand, is_reload: bool) {
        if is_reload {
            self.push(Opcode::V_READLANE_B32, &[sgpr, vgpr, Operand::imm(lane)]);
        } else {
            self.push(Opcode::V_WRITELANE_B32, &[vgpr, sgpr, Operand::imm(lane), vgpr]);
        }
    }

    /// Where scratch memory is a buffer, that family stands in for `opcode`.
    pub(super) fn access_frame(&mut self, opcode: Opcode, offset: i32, reg: Operand) {
        let is_load = opcode.def_count() > 0;
        let resource = self.frame.resources.scratch_resource(self.target);
        let processor = self.target.processor();
        let most = *if resource.is_some() { &processor.buffer_offset } else { &processor.global_offset }.end();
        let reach = 1 << self.func.stress.limit("bits of a frame offset", 2, (most + 1).ilog2());
        let base = self.base_at(offset - offset % reach);
        let offset = Operand::Modifier(Modifier::Offset, offset % reach);
        let access = match resource {
            Some(resource) => {
                let opcode = if is_load { Opcode::BUFFER_LOAD_B32 } else { Opcode::BUFFER_STORE_B32 };
                self.push(opcode, &[reg, Operand::Off, resource.into(), base.unwrap_or(Operand::imm(0)), offset])
            }
            None => {
                let base = base.unwrap_or(Operand::Off);
                match opcode {
                    Opcode::SCRATCH_LOAD_B32 => self.push(opcode, &[reg, Operand::Off, base, offset]),
                    _ if is_load => self.push(opcode, &[reg, Operand::Off, base, reg, offset]),
                    _ => self.push(opcode, &[Operand::Off, reg, base, offset]),
                }
            }
        };
        self.func[access].memory = Memory::plain(Space::Private, 2);
    }

    /// An SGPR that points so far into the frame. A kernel's frame starts at zero, and needs none for that.
    fn base_at(&mut self, offset: i32) -> Option<Operand> {
        if offset == 0 {
            return self.frame_base.map(Operand::from);
        }
        let far = self.temporary(RegFile::Scalar, Temporary::Offset);
        if self.far_offset.replace(offset) == Some(offset) {
            return Some(far);
        }
        let step = Operand::imm((offset as u32).wrapping_shl(self.target.convention().stack_shift()));
        let scc = Operand::from(Reg::SCC);
        let zero = Operand::imm(0);
        if let Some(base) = self.frame_base {
            // SCC may be live. The sum is even, so it can carry SCC in its lowest bit past the addition.
            self.push(Opcode::S_ADDC_U32, &[far, scc, base.into(), step, scc]);
            self.push(Opcode::S_BITCMP1_B32, &[scc, far, zero]);
            self.push(Opcode::S_BITSET0_B32, &[far, zero, far]);
        } else {
            self.push(Opcode::S_MOV_B32, &[far, step]);
        }
        Some(far)
    }
}

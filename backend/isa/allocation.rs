//! What a compiler needs to know of a target to use its registers: budgets, lane masks and overlaps.

use crate::hazards::Special;
use crate::{Feature, Flags, Notation, Opcode, OperandInfo, Reg, RegFile, SourceMods, Target};

/// The scalar instructions that work on a whole lane mask.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct MaskOpcodes {
    pub mov: Opcode,
    pub and: Opcode,
    /// The first source without the bits of the second.
    pub and_not: Opcode,
    pub or: Opcode,
    /// Saves EXEC, then keeps the lanes of the source.
    pub and_save_exec: Opcode,
    /// Saves EXEC, then drops the lanes of the source.
    pub and_not_save_exec: Opcode,
    /// Saves EXEC, then adds the lanes of the source.
    pub or_save_exec: Opcode,
    /// All lanes of each quad of which the source has any.
    pub whole_quads: Opcode,
}

impl Target {
    /// The part of EXEC that has a bit for each lane.
    #[inline]
    pub fn exec(self) -> Reg {
        if self.has(Feature::Wave64) { Reg::EXEC } else { Reg::EXEC_LO }
    }

    /// The instructions for masks of the wave's size.
    pub fn mask_opcodes(self) -> MaskOpcodes {
        let sized = |narrow, wide| if self.has(Feature::Wave64) { wide } else { narrow };
        MaskOpcodes {
            mov: sized(Opcode::S_MOV_B32, Opcode::S_MOV_B64),
            and: sized(Opcode::S_AND_B32, Opcode::S_AND_B64),
            and_not: sized(Opcode::S_AND_NOT1_B32, Opcode::S_AND_NOT1_B64),
            or: sized(Opcode::S_OR_B32, Opcode::S_OR_B64),
            or_save_exec: sized(Opcode::S_OR_SAVEEXEC_B32, Opcode::S_OR_SAVEEXEC_B64),
            and_not_save_exec: sized(Opcode::S_AND_NOT0_SAVEEXEC_B32, Opcode::S_AND_NOT0_SAVEEXEC_B64),
            whole_quads: sized(Opcode::S_WQM_B32, Opcode::S_WQM_B64),
            and_save_exec: sized(Opcode::S_AND_SAVEEXEC_B32, Opcode::S_AND_SAVEEXEC_B64),
        }
    }

    /// The operand of `s_setreg_b32` that stands for all of the hardware register with this name.
    pub fn hardware_register(self, name: &str) -> Option<u32> {
        let notation = Notation::HardwareRegister;
        let id = notation.subfield(self, "id")?;
        let size = notation.subfield(self, "size")?;
        Some(size.insert(id.insert(0, notation.value(self, name)? as u32), size.max()))
    }

    /// The same for a field of the register that is in one piece.
    pub fn hardware_bits(self, name: &str, field: crate::encoding::Field) -> Option<u32> {
        let part = |name| Notation::HardwareRegister.subfield(self, name);
        let (low, width) = field.pieces().next()?;
        Some(
            part("size")?
                .insert(part("offset")?.insert(self.hardware_register(name)?, low.into()), u32::from(width) - 1),
        )
    }

    /// How many SIMDs the waves of one workgroup are spread over.
    pub fn simds_per_workgroup(self) -> u32 {
        let simds = self.processor().simds_per_unit;
        if self.has(Feature::CuMode) { simds / 2 } else { simds }
    }

    /// How many waves a SIMD holds if each workgroup of so many work-items takes this much LDS.
    pub fn waves_with_lds(self, bytes: u32, workgroup_size: u32) -> u32 {
        let processor = self.processor();
        let bytes = bytes.checked_next_multiple_of(processor.lds_granule).unwrap_or(u32::MAX);
        let groups = processor.lds_per_unit / bytes.max(1);
        (groups.saturating_mul(workgroup_size.div_ceil(self.wave_size())) / processor.simds_per_unit).max(1)
    }

    /// The most VGPRs, with the AGPRs that share their file, that let this many waves share a SIMD.
    pub fn vector_registers_for(self, waves: u32) -> u32 {
        self.vgpr_file() / waves / self.vgpr_granule() * self.vgpr_granule()
    }

    /// The most VGPRs that let this many waves share a SIMD.
    pub fn vgprs_for(self, waves: u32) -> u32 {
        self.vector_registers_for(waves).min(self.addressable_vgprs().into())
    }

    /// The most numbered SGPRs that let this many waves share a SIMD.
    pub fn sgprs_for(self, waves: u32) -> u32 {
        let processor = self.processor();
        let most =
            processor.sgpr_occupancy.iter().rfind(|step| step.1 >= waves).map(|step| step.0 - processor.extra_sgprs);
        most.unwrap_or(u32::MAX).min(processor.usable_sgprs())
    }

    /// Whether an instruction's first result must not overlap its sources. A matrix may still replace its addend.
    #[inline]
    pub fn writes_result_early(self, opcode: Opcode) -> bool {
        let flags = opcode.flags();
        opcode.has_early_clobber()
            || flags.intersects(Flags::MFMA | Flags::WMMA)
            // A load that is replayed reads its address again.
            || flags.contains(Flags::SMEM) && Special::ScalarLoadOverlap.exists_on(self)
            || matches!(opcode, Opcode::V_MAD_U64_U32 | Opcode::V_MAD_I64_I32) && Special::MadOverlap.exists_on(self)
            || opcode == Opcode::V_INTERP_P1_F32 && Special::InterpolationOverlap.exists_on(self)
    }

    /// Whether an instruction has a lane mask among its results that must not overlap its scalar data.
    #[inline]
    pub fn writes_mask_early(self, opcode: Opcode) -> bool {
        opcode.writes_mask() && opcode.flags().contains(Flags::VALU) && Special::MaskOverlap.exists_on(self)
    }
}

impl Opcode {
    /// Whether its only result is a number of 16 bits that can go to either half of a VGPR, where halves are registers.
    #[inline]
    pub fn can_write_upper_half(self) -> bool {
        let is_half = |info: &OperandInfo| info.ty.bits() == 16 && info.mods.contains(SourceMods::HIGH);
        self.def_count() == 1 && is_half(&self.operands()[0]) && self.operands().iter().all(|info| info.tied.is_none())
    }
}

impl Reg {
    /// Whether it is an SGPR, a VGPR or an AGPR, and not a register with a name.
    #[inline]
    pub fn is_numbered(self) -> bool {
        self.file() != RegFile::Scalar || self.first_unit() < Self::VCC.first_unit()
    }
}

//! Instructions whose operands depend on the wave's state: registers indexed by M0, and sources such as `src_vccz`.
//!
//! Each time one runs it is rewritten as an ordinary instruction, which is then checked and run like any other.

use gcn_isa::{Flags, Opcode, Reg, RegFile, Target};
use gcn_mc::{Inst, OperandKind, Packet};

use crate::error::{Cause, Checked};
use crate::memory::{SHARED_APERTURE, flat_scratch_base, private_aperture};
use crate::program::{Allocation, Step};
use crate::waits::Use;
use crate::wave::Wave;

/// The bit of MODE that makes M0 index the VGPRs of every vector ALU instruction.
pub const GPR_INDEXING: u32 = 1 << 27;
/// The bit of MODE that makes the wave skip every vector instruction.
pub const SKIPS_VECTORS: u32 = 1 << 28;

/// The part of M0 that is added to a register's number.
#[derive(Clone, Copy)]
enum Index {
    None,
    Whole,
    Low,
    High,
}

impl Index {
    fn of(self, m0: u32) -> u32 {
        match self {
            Self::None => 0,
            Self::Whole => m0,
            Self::Low => m0 & 0x3ff,
            Self::High => m0 >> 16 & 0x3ff,
        }
    }
}

/// For a relative move: the plain move, and the indices of its result and its source.
fn relative_move(opcode: Opcode) -> Option<(Opcode, Index, Index)> {
    Some(match opcode {
        Opcode::S_MOVRELS_B32 => (Opcode::S_MOV_B32, Index::None, Index::Whole),
        Opcode::S_MOVRELS_B64 => (Opcode::S_MOV_B64, Index::None, Index::Whole),
        Opcode::S_MOVRELD_B32 => (Opcode::S_MOV_B32, Index::Whole, Index::None),
        Opcode::S_MOVRELD_B64 => (Opcode::S_MOV_B64, Index::Whole, Index::None),
        Opcode::S_MOVRELSD_2_B32 => (Opcode::S_MOV_B32, Index::High, Index::Low),
        Opcode::V_MOVRELS_B32 => (Opcode::V_MOV_B32, Index::None, Index::Whole),
        Opcode::V_MOVRELD_B32 => (Opcode::V_MOV_B32, Index::Whole, Index::None),
        Opcode::V_MOVRELSD_B32 => (Opcode::V_MOV_B32, Index::Whole, Index::Whole),
        Opcode::V_MOVRELSD_2_B32 => (Opcode::V_MOV_B32, Index::High, Index::Low),
        Opcode::V_SWAPREL_B32 => (Opcode::V_SWAP_B32, Index::High, Index::Low),
        _ => return None,
    })
}

/// Whether the hardware supplies the register's value. They all follow SCC in the scalar file.
fn is_supplied(reg: Reg) -> bool {
    reg.file() == RegFile::Scalar && reg.index() > Reg::SCC.index()
}

/// Whether the instruction must be [`resolve`]d whatever the mode is.
pub fn is_indirect(inst: &Inst) -> bool {
    relative_move(inst.opcode).is_some() || inst.sources().iter().filter_map(|it| it.as_reg()).any(is_supplied)
}

/// The ordinary instruction that `step` amounts to now.
pub fn resolve(target: Target, allocation: Allocation, step: &Step, wave: &Wave) -> Checked<Step> {
    if wave.mode.0 & SKIPS_VECTORS != 0
        && step.packet.first().opcode.flags().intersects(Flags::VALU | Flags::VMEM | Flags::LDS)
    {
        return Step::new(target, allocation, &Inst::new(Opcode::S_NOP).into(), step.size);
    }
    let resolve = |inst: &Inst| {
        let mut inst = without_relative_move(inst, allocation, wave.scalar(Reg::M0))?;
        if wave.mode.0 & GPR_INDEXING != 0 && inst.opcode.flags().contains(Flags::VALU) {
            index_vgprs(&mut inst, allocation, wave.scalar(Reg::M0))?;
        }
        supply_sources(target, &mut inst, wave).map(|()| inst)
    };
    let packet = match &*step.packet {
        Packet::Single(inst) => Packet::Single(resolve(inst)?),
        Packet::Dual(x, y) => Packet::Dual(resolve(x)?, resolve(y)?),
    };
    let mut resolved = Step::new(target, allocation, &packet, step.size)?;
    if step.uses.iter().any(|used| used.reg == Reg::SRC_VCCZ) {
        resolved.uses = [&[Use { reg: Reg::VCC, is_result: false }], &resolved.uses[..]].concat().into();
    }
    Ok(resolved)
}

fn without_relative_move(inst: &Inst, allocation: Allocation, m0: u32) -> Checked<Inst> {
    let Some((opcode, result_index, source_index)) = relative_move(inst.opcode) else { return Ok(*inst) };
    let indexed = |name: &str, index: Index| {
        let mut operand = inst.operand(name).unwrap_or_default();
        if let OperandKind::Reg(reg) = &mut operand.kind {
            *reg = allocation.shifted(*reg, index.of(m0))?;
        }
        Checked::Ok(operand)
    };
    let result = indexed("d", result_index)?;
    let source = indexed("a", source_index)?;
    let operands = opcode.operands().iter().map(|info| if matches!(info.name(), "a" | "d2") { source } else { result });
    Ok(Inst { form: inst.form, modifiers: inst.modifiers, ..Inst::with_operands(opcode, operands) })
}

/// M0 has the index in its low byte, and in bits 12 to 15 whether it applies to the three sources and the result.
fn index_vgprs(inst: &mut Inst, allocation: Allocation, m0: u32) -> Checked {
    let results = inst.opcode.def_count();
    for (position, (operand, info)) in inst.operands.iter_mut().zip(inst.opcode.operands()).enumerate() {
        let slot = if position < results || info.tied.is_some() { 3 } else { position - results };
        match &mut operand.kind {
            OperandKind::Reg(reg) if reg.file() != RegFile::Scalar && m0 >> (12 + slot) & 1 != 0 => {
                *reg = allocation.shifted(*reg, m0 & 0xff)?;
            }
            _ => {}
        }
    }
    Ok(())
}

fn supply_sources(target: Target, inst: &mut Inst, wave: &Wave) -> Checked {
    const APERTURE_END: u64 = u32::MAX as u64;
    for (operand, info) in inst.operands.iter_mut().zip(inst.opcode.operands()).skip(inst.opcode.def_count()) {
        let Some(reg) = operand.as_reg().filter(|&reg| is_supplied(reg)) else { continue };
        let value = match reg {
            Reg::SRC_SHARED_BASE => SHARED_APERTURE,
            Reg::SRC_SHARED_LIMIT => SHARED_APERTURE + APERTURE_END,
            Reg::SRC_PRIVATE_BASE => private_aperture(target),
            Reg::SRC_PRIVATE_LIMIT => private_aperture(target) + APERTURE_END,
            Reg::SRC_FLAT_SCRATCH_BASE_HI if info.ty.bits() < 64 => flat_scratch_base(wave) >> 32,
            Reg::SRC_FLAT_SCRATCH_BASE_LO | Reg::SRC_FLAT_SCRATCH_BASE_HI => flat_scratch_base(wave),
            Reg::SRC_VCCZ => (wave.mask(Reg::VCC) == 0).into(),
            Reg::SRC_EXECZ => (wave.exec() == 0).into(),
            Reg::SRC_SCC => wave.scalar(Reg::SCC).into(),
            _ => return Err(Cause::NotEmulated.fault(format_args!("`{reg}` is not emulated"))),
        };
        let width = if info.is_mask { wave.lanes() as u32 } else { info.ty.bits().clamp(1, 64) };
        operand.kind = OperandKind::Imm(value & u64::MAX >> (64 - width));
    }
    Ok(())
}

//! Reaches the VGPRs beyond v255, by setting the [high bits](Msbs) of their numbers before the instructions that need them.
//!
//! Requires every instruction that has a VGPR, hazard fixes included. Operands keep their whole numbers until they are
//! encoded. As in LLVM's code, all the bits are zero where a block or a function starts, so a listing can be read from
//! the top. One `s_set_vgpr_msb` serves all the instructions after it that agree with each other.

use gcn_isa::hazards::Special;
use gcn_isa::{Feature, Flags, Msbs, Notation, Opcode, RegFile, Target};
use gcn_mir::{Error, Function, Inst, Operand, Result};

use crate::machine::{MODE, names_hardware_register, packets, with_immediate};

/// Gives a function its `s_set_vgpr_msb`. It fails for operands that no setting reaches, which only hand-written MIR has.
pub fn set_msbs(func: &mut Function, target: Target) -> Result<()> {
    if !target.has(Feature::HighVgprs) {
        return Ok(());
    }
    let mut placed = Vec::new();
    for block in func.blocks() {
        let mut old = Msbs::default();
        for Setting { position, need, is_after_mode } in settings(func, target, &func[block].insts)? {
            let insts = &func[block].insts;
            let source = func[insts[position.min(insts.len() - 1)]].source;
            if is_after_mode {
                placed.push((position, with_immediate(func, Opcode::S_NOP, 0, source)));
            }
            let new = Msbs(need.bits);
            placed.push((position, with_immediate(func, Opcode::S_SET_VGPR_MSB, new.immediate(old), source)));
            old = new;
        }
        func.insert_each(block, &mut placed);
    }
    Ok(())
}

/// The values that some of the bits must have.
#[derive(Clone, Copy, Default)]
pub(crate) struct Need {
    mask: u8,
    bits: u8,
}

impl Need {
    const ZEROS: Self = Self { mask: u8::MAX, bits: 0 };

    /// That of an instruction with these operands, if it can be met.
    pub fn of(opcode: Opcode, operands: impl Iterator<Item = Operand>) -> Option<Self> {
        let mut need = Self::default();
        for (index, operand) in operands.take(opcode.operands().len()).enumerate() {
            let Some(reg) = operand.as_reg().filter(|reg| reg.file() == RegFile::Vector) else { continue };
            match opcode.first_msb(index) {
                Some(bit) => need = need.and(Self { mask: 3 << bit, bits: reg.msbs() << bit })?,
                None if reg.msbs() == 0 => {}
                None => return None,
            }
        }
        Some(need)
    }

    /// Both at once, if they agree.
    pub fn and(self, other: Self) -> Option<Self> {
        let agree = (self.bits ^ other.bits) & self.mask & other.mask == 0;
        agree.then_some(Self { mask: self.mask | other.mask, bits: self.bits | other.bits })
    }
}

/// An `s_set_vgpr_msb`, with what the instructions up to the next one need.
struct Setting {
    /// That of the instruction which it goes before, or the length of the block.
    position: usize,
    need: Need,
    is_after_mode: bool,
}

/// The settings of one block so far.
#[derive(Default)]
struct Settings(Vec<Setting>);

impl Settings {
    fn meet(&mut self, need: Need, position: usize) {
        let current = self.0.last().map_or(Need::ZEROS, |last| last.need);
        match (current.and(need), self.0.last_mut()) {
            (Some(both), Some(last)) => last.need = both,
            (Some(_), None) => {}
            (None, _) => self.0.push(Setting { position, need, is_after_mode: false }),
        }
    }
}

fn settings(func: &Function, target: Target, insts: &[Inst]) -> Result<Vec<Setting>> {
    let mut settings = Settings::default();
    for packet in packets(func, insts) {
        let inst = packet.insts[0];
        let opcode = func.opcode(inst);
        let leaves =
            opcode.flags().contains(Flags::BRANCH) || matches!(opcode, Opcode::S_SWAPPC_B64 | Opcode::S_SETPC_B64);
        let reads_mode = opcode == Opcode::S_GETREG_B32 && names_hardware_register(func, target, inst, MODE);
        // The only clauses so far are those of inline assembly, and a setting must not be the first in one.
        if leaves || reads_mode || opcode == Opcode::S_CLAUSE {
            settings.meet(Need::ZEROS, packet.position);
        } else if matches!(opcode, Opcode::S_SETREG_B32 | Opcode::S_SETREG_IMM32_B32) {
            if spoils_msbs(func, target, inst) {
                settings.0.push(Setting { position: packet.position + 1, need: Need::default(), is_after_mode: true });
            }
        } else if !settings.0.is_empty() || packet.insts.iter().any(|&inst| has_high_vgpr(func, inst)) {
            let with = |need: Need, &inst| need.and(Need::of(func.opcode(inst), func.operands(inst).iter().copied())?);
            let Some(need) = packet.insts.iter().try_fold(Need::default(), with) else {
                return Err(Error::invalid(func[inst].source, format!("{opcode} cannot reach these VGPRs")));
            };
            settings.meet(need, packet.position);
        }
    }
    if insts.last().is_none_or(|&last| func.opcode(last) != Opcode::S_ENDPGM) {
        settings.meet(Need::ZEROS, insts.len());
    }
    Ok(settings.0)
}

pub(crate) fn has_high_vgpr(func: &Function, inst: Inst) -> bool {
    func.operands(inst).iter().any(|operand| operand.as_reg().is_some_and(|reg| reg.msbs() != 0))
}

/// Whether a write of a hardware register needs a setting after it. A constant that leaves zeros as they are needs none.
fn spoils_msbs(func: &Function, target: Target, inst: Inst) -> bool {
    let [field, value] = [0, 1].map(|index| func.uses(inst)[index].as_imm());
    let offset = Notation::HardwareRegister.subfield(target, "offset").expect("a field of a register has an offset");
    let keeps_zeros = field.zip(value).is_some_and(|(field, value)| {
        ((value | value << offset.extract(field as u32)) >> Msbs::FIRST_MODE_BIT) as u8 == 0
    });
    Special::ModeSpoilsMsbs.exists_on(target)
        && names_hardware_register(func, target, inst, MODE)
        && !(keeps_zeros && func.resources.vgprs <= RegFile::NAMEABLE)
}

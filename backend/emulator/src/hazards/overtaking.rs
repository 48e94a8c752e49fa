//! The hazards of gfx10.1, in which an instruction overtakes an earlier one of another unit.

use gcn_isa::hazards::{AluWrites, Groups, Special};
use gcn_isa::{Counter, Flags, Opcode, Reg, RegFile};

use super::{Checks, Prepared, fault};
use crate::error::Checked;

/// A register that an instruction has yet to read, and that one's address.
type Read = (Reg, u64);

/// The last access to the LDS or to vector memory.
#[derive(Clone, Copy)]
struct Access {
    is_lds: bool,
    address: u64,
    is_before_branch: bool,
}

/// What earlier instructions may not have done yet.
#[derive(Default)]
pub(super) struct Underway {
    by_vector_memory: Vec<Read>,
    by_scalar_memory: Vec<Read>,
    /// The address of an instruction outside the vector ALU that reads EXEC.
    exec_reader: Option<u64>,
    access: Option<Access>,
}

fn is_scalar(reg: &Reg) -> bool {
    reg.file() == RegFile::Scalar && *reg != Reg::NULL
}

fn note(reads: &mut Vec<Read>, registers: impl Iterator<Item = Reg>, address: u64) {
    for reg in registers.filter(is_scalar) {
        reads.retain(|read| read.0 != reg);
        reads.push((reg, address));
    }
}

fn check_writes(reads: &[Read], mut written: impl Iterator<Item = Reg>, rule: Special, fix: &str) -> Checked {
    match written.find_map(|reg| reads.iter().find(|read| read.0.overlaps(reg))) {
        Some(&(_, reader)) => Err(fault(rule.hazard().doc, fix, reader)),
        None => Ok(()),
    }
}

impl Underway {
    /// Checks an instruction, and records it.
    pub fn step(&mut self, checks: &Checks, inst: &Prepared) -> Checked {
        if inst.flags().contains(Flags::VALU) {
            self.vector_alu(inst)
        } else if inst.flags().intersects(Flags::VMEM | Flags::LDS) {
            self.vector_memory(inst)
        } else {
            self.scalar(checks, inst)
        }
    }

    fn vector_alu(&mut self, inst: &Prepared) -> Checked {
        let exec = inst.flags().contains(Flags::WRITES_EXEC).then_some(Reg::EXEC);
        let mut written = inst.halves[0].results().filter(|reg| reg.file() == RegFile::Scalar).chain(exec);
        self.by_vector_memory.clear();
        check_writes(&self.by_scalar_memory, written.clone(), Special::ScalarMemorySource, "add `s_mov_b32 null, 0`")?;
        if written.clone().next().is_some()
            && let Some(reader) = self.exec_reader.take()
            && written.any(|reg| reg.overlaps(Reg::EXEC))
        {
            return Err(fault(Special::ExecSource.hazard().doc, "wait for `sa_sdst`", reader));
        }
        Ok(())
    }

    fn vector_memory(&mut self, inst: &Prepared) -> Checked {
        note(&mut self.by_vector_memory, inst.halves[0].sources().chain([Reg::EXEC]), inst.address);
        self.exec_reader = Some(inst.address);
        let earlier = self.access.take();
        // The reports do not say which side a flat access is on.
        if inst.flags().contains(Flags::FLAT) {
            return Ok(());
        }
        let is_lds = inst.flags().contains(Flags::LDS);
        if let Some(earlier) = earlier.filter(|it| it.is_before_branch && it.is_lds != is_lds) {
            let fix = "add `s_waitcnt_vscnt null, 0`";
            return Err(fault(Special::AccessAcrossBranch.hazard().doc, fix, earlier.address));
        }
        self.access = Some(Access { is_lds, address: inst.address, is_before_branch: false });
        Ok(())
    }

    fn scalar(&mut self, checks: &Checks, inst: &Prepared) -> Checked {
        let half = &inst.halves[0];
        let flags = inst.flags();
        // LLVM 22 overlooks the write of EXEC by `s_and_saveexec` and the like.
        let exec = (flags.contains(Flags::WRITES_EXEC) && checks.is_pedantic).then_some(Reg::EXEC);
        let written = half.results().chain(exec);
        check_writes(&self.by_vector_memory, written, Special::VectorMemorySource, "wait for `vm_vsrc`")?;

        let immediate = half.operands.last().and_then(|operand| operand.as_imm()).unwrap_or(0) as u32;
        let drains = |counter| {
            flags.contains(Flags::WAIT)
                && checks.target.unpack_wait(half.opcode, immediate).any(|it| it == (counter, 0))
        };
        if inst.awaits.contains(AluWrites::VM_VSRC)
            || [Counter::Vm, Counter::Exp, Counter::Lgkm].into_iter().all(drains)
        {
            self.by_vector_memory.clear();
        }
        if half.role.groups.contains(Groups::FOLLOWS_SCALAR_READS) || drains(Counter::Lgkm) {
            self.by_scalar_memory.clear();
        }
        if flags.contains(Flags::SMEM) {
            note(&mut self.by_scalar_memory, half.sources(), inst.address);
        }
        if inst.awaits.contains(AluWrites::SA_SDST) {
            self.exec_reader = None;
        } else if flags.contains(Flags::WRITES_EXEC)
            || matches!(half.opcode, Opcode::S_CBRANCH_EXECZ | Opcode::S_CBRANCH_EXECNZ)
            || half.sources().any(|reg| reg.overlaps(Reg::EXEC))
        {
            self.exec_reader = Some(inst.address);
        }
        if drains(Counter::Vs) {
            self.access = None;
        } else if let Some(access) = &mut self.access {
            access.is_before_branch |= flags.contains(Flags::BRANCH) || inst.leaves;
        }
        if inst.leaves && !checks.is_pedantic {
            *self = Self::default();
        }
        Ok(())
    }
}

//! The hazards on scalar registers that no distance ends: stale VCCZ, and writes after a read by the vector ALU.

use gcn_isa::hazards::{AluWrites, Groups, Special};
use gcn_isa::{Flags, Reg};

use super::{Checks, Prepared, fault};
use crate::error::Checked;

/// Sets have one bit for each scalar register.
pub(super) const VCC: u128 = 3 << Reg::VCC.index();

/// Writes that no wait has covered, and the address of the latest.
#[derive(Clone, Copy, Default)]
struct Unsettled {
    registers: u128,
    address: u64,
}

/// The kinds of writes, each with the field of the wait that covers it.
const WRITERS: [(AluWrites, &str); 3] = [
    (AluWrites::SA_SDST, "wait for `sa_sdst`"),
    (AluWrites::VA_SDST, "wait for `va_sdst`"),
    (AluWrites::VA_VCC, "wait for `va_vcc`"),
];

#[derive(Default)]
pub(super) struct Scalars {
    /// The address of a write to half of VCC, if that was the last write to it.
    half_vcc_write: Option<u64>,
    /// The registers whose next write is unsafe.
    exposed: u128,
    /// In the order of [`WRITERS`].
    unsettled: [Unsettled; 3],
}

impl Scalars {
    /// Checks an instruction, and records it.
    pub fn step(&mut self, checks: &Checks, inst: &Prepared) -> Checked {
        let groups = inst.halves[0].role.groups;
        if checks.has_stale_vccz {
            if let Some(write) = self.half_vcc_write.filter(|_| groups.contains(Groups::BRANCHES_ON_VCC)) {
                return Err(fault(Special::StaleVccz.hazard().doc, "add `s_mov_b64 vcc, vcc`", write));
            }
            if inst.written & VCC != 0 {
                self.half_vcc_write = (inst.written & VCC != VCC).then_some(inst.address);
            }
        }
        if !checks.has_mask_overwrite && !checks.has_scalar_forwarding {
            return Ok(());
        }

        let is_flushed = checks.has_scalar_forwarding && groups.contains(Groups::AWAITS_SCALAR_WRITES);
        self.settle(if is_flushed { AluWrites::all() } else { inst.awaits });
        let is_valu = inst.flags().contains(Flags::VALU);
        if !is_valu && !inst.flags().contains(Flags::SALU) {
            self.exposed &= if checks.has_mask_overwrite { !inst.written } else { u128::MAX };
            return Ok(());
        }
        if !is_valu {
            // The scalar ALU waits for the vector ALU by itself.
            let mut awaited = AluWrites::empty();
            awaited.set(AluWrites::VA_VCC, inst.read & VCC != 0);
            awaited.set(AluWrites::VA_SDST, inst.read & !VCC != 0);
            self.settle(awaited);
            // Where paths join on which each ALU wrote VCC, LLVM 22 waits for neither before such a read.
            if checks.has_scalar_forwarding && inst.read & VCC != 0 {
                for writes in &mut self.unsettled {
                    writes.registers &= !VCC;
                }
            }
        }
        if let Some((writes, (_, fix))) =
            self.unsettled.iter().zip(WRITERS).find(|(writes, _)| writes.registers & inst.read != 0)
        {
            let rule = if checks.has_mask_overwrite { Special::MaskOverwrite } else { Special::ScalarForwarding };
            return Err(fault(rule.hazard().doc, fix, writes.address));
        }

        if checks.has_mask_overwrite {
            self.write(inst, is_valu);
            self.exposed = self.exposed & !inst.written | if is_valu { inst.read_as_mask } else { 0 };
        } else {
            let even = u128::MAX / 3;
            self.exposed |= if is_valu { ((inst.read | inst.read >> 1) & even) * 3 } else { 0 };
            self.write(inst, is_valu);
        }
        if inst.leaves {
            self.settle(AluWrites::all());
            self.exposed &= if checks.has_mask_overwrite { 0 } else { u128::MAX };
        }
        Ok(())
    }

    fn write(&mut self, inst: &Prepared, is_valu: bool) {
        let unsafe_writes = inst.written & self.exposed;
        let added = if is_valu { [0, unsafe_writes & !VCC, unsafe_writes & VCC] } else { [unsafe_writes, 0, 0] };
        for (writes, added) in self.unsettled.iter_mut().zip(added) {
            // Only the last write of VCC counts.
            writes.registers = writes.registers & if inst.written & VCC == 0 { u128::MAX } else { !VCC } | added;
            if added != 0 {
                writes.address = inst.address;
            }
        }
    }

    fn settle(&mut self, awaited: AluWrites) {
        for (writes, (field, _)) in self.unsettled.iter_mut().zip(WRITERS) {
            if awaited.contains(field) {
                writes.registers = 0;
            }
        }
    }
}

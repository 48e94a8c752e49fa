//! The two hazards in which a read by the vector ALU makes later writes of a scalar register unsafe.
//!
//! On gfx11 in wave64 that is a read as a lane mask, and the next write is followed by a wait. On gfx12 it is any read,
//! for good, and the wait comes before the written value is read. No distance ends either.

use gcn_isa::hazards::{AluWrites, Groups};
use gcn_isa::{Flags, Opcode, Reg};
use gcn_mir::{Function, Inst, Operand};

use crate::machine::{Packet, dwords, registers};

/// A set of the scalar registers below M0: SGPRs, VCC and the trap handler's.
type Scalars = u128;

const VCC: Scalars = 3 << Reg::VCC.index();
const EVEN: Scalars = Scalars::MAX / 3;

#[inline]
fn scalars(operands: &[Operand]) -> Scalars {
    let tracked = registers(operands).filter(|reg| reg.first_unit() < Reg::M0.first_unit());
    tracked.map(dwords).fold(0, |set, dwords| set | ((1 << dwords.len()) - 1) << dwords.start)
}

/// Whether an instruction reads any of them.
pub(super) fn reads_sgpr(func: &Function, inst: Inst) -> bool {
    scalars(func.uses(inst)) != 0
}

/// Those that an instruction reads, for the hazard of gfx12. LLVM takes a register of the trap handler for s0 there,
/// and what it would wait for is waited for here.
#[inline]
fn sources(func: &Function, inst: Inst) -> Scalars {
    let read = scalars(func.uses(inst));
    read | Scalars::from(read >> dwords(Reg::VCC).end != 0)
}

/// The aligned pairs that have a register of a set.
#[inline]
fn pairs(set: Scalars) -> Scalars {
    ((set | set >> 1) & EVEN) * 3
}

/// What is known of the scalar registers at a point.
#[derive(Clone, Copy, PartialEq, Default)]
pub(super) struct ScalarWrites {
    /// Those that the vector ALU has read in the way that matters.
    exposed: Scalars,
    /// Exposed ones that each ALU has written since the last wait for it.
    by_salu: Scalars,
    by_valu: Scalars,
}

impl ScalarWrites {
    /// Takes in what holds on another path, and says whether that was news.
    pub fn join(&mut self, other: &Self) -> bool {
        let joined = Self {
            exposed: self.exposed | other.exposed,
            by_salu: self.by_salu | other.by_salu,
            by_valu: self.by_valu | other.by_valu,
        };
        std::mem::replace(self, joined) != joined
    }

    /// Code that is not in sight may have read any register.
    pub fn assume_all_read(&mut self) {
        self.exposed = Scalars::MAX;
    }

    /// The waits for the writes of the vector ALU to some registers.
    #[inline]
    fn valu_waits(written: Scalars) -> AluWrites {
        let mut writes = AluWrites::empty();
        writes.set(AluWrites::VA_VCC, written & VCC != 0);
        writes.set(AluWrites::VA_SDST, written & !VCC != 0);
        writes
    }

    /// On gfx12, the wait that a packet needs.
    #[inline]
    pub fn needed_before(&self, func: &Function, packet: Packet<'_>) -> AluWrites {
        let opcode = func.opcode(packet.insts[0]);
        if self.by_salu | self.by_valu == 0 || !opcode.flags().intersects(Flags::SALU | Flags::VALU) {
            return AluWrites::empty();
        }
        let leaves = matches!(opcode, Opcode::S_SWAPPC_B64 | Opcode::S_SETPC_B64);
        let read = packet.insts.iter().fold(0, |set, &inst| set | sources(func, inst));
        let read = if leaves { Scalars::MAX } else { read };
        let is_valu = opcode.flags().contains(Flags::VALU);
        let mut writes = Self::valu_waits(if is_valu || leaves { self.by_valu & read } else { 0 });
        writes.set(AluWrites::SA_SDST, self.by_salu & read != 0);
        writes
    }

    /// On gfx12, records a packet.
    #[inline]
    pub fn issue(&mut self, func: &Function, packet: Packet<'_>, groups: Groups) {
        if groups.contains(Groups::AWAITS_SCALAR_WRITES) {
            self.by_salu = 0;
            self.by_valu = 0;
        }
        for &inst in packet.insts {
            let opcode = func.opcode(inst);
            let pending = match opcode.flags() {
                flags if flags.contains(Flags::VALU) => {
                    self.exposed |= pairs(sources(func, inst));
                    &mut self.by_valu
                }
                flags if flags.contains(Flags::SALU) => {
                    self.exposed |= if opcode == Opcode::S_SWAPPC_B64 { Scalars::MAX } else { 0 };
                    &mut self.by_salu
                }
                _ => return,
            };
            // The halves of VCC count as one.
            let written = scalars(func.defs(inst));
            *pending |= (written | pairs(written & VCC)) & self.exposed;
        }
    }

    /// Records a wait.
    pub fn record_wait(&mut self, writes: AluWrites) {
        let covered = |write, registers| if writes.contains(write) { registers } else { 0 };
        self.by_salu &= !covered(AluWrites::SA_SDST, Scalars::MAX);
        self.by_valu &= !(covered(AluWrites::VA_VCC, VCC) | covered(AluWrites::VA_SDST, !VCC));
    }

    /// On gfx11, records an instruction and gives the wait that must follow it.
    pub fn needed_after(&mut self, func: &Function, inst: Inst) -> AluWrites {
        let opcode = func.opcode(inst);
        if !opcode.flags().intersects(Flags::SALU | Flags::VALU) {
            return AluWrites::empty();
        }
        let written = scalars(func.defs(inst));
        let overwritten = written & self.exposed;
        self.exposed &= !written;
        if opcode.flags().contains(Flags::SALU) {
            return if overwritten == 0 { AluWrites::empty() } else { AluWrites::SA_SDST };
        }
        let sources = opcode.operands().iter().zip(func.operands(inst)).skip(opcode.def_count());
        for (_, mask) in sources.filter(|(info, _)| info.is_mask) {
            self.exposed |= scalars(std::slice::from_ref(mask));
        }
        Self::valu_waits(overwritten)
    }
}

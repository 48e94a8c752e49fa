//! The hazards of gfx10.1, in which an instruction overtakes an earlier one of another unit. No distance ends them.

use gcn_isa::hazards::{AluWrites, Groups};
use gcn_isa::{Counter, Flags, Opcode, Reg, Target};
use gcn_mir::{Function, Inst, Operand};

use super::Repair;
use crate::machine::{dwords, immediate, registers};

/// A set of the scalar registers up to EXEC.
type Scalars = u128;

const EXEC: Scalars = 3 << Reg::EXEC.index();

fn scalars(operands: &[Operand]) -> Scalars {
    let tracked = registers(operands).filter(|&reg| reg != Reg::NULL).flat_map(dwords);
    tracked.fold(0, |set, dword| set | Scalars::unbounded_shl(1, dword as u32))
}

/// Which of the LDS and vector memory an instruction may access. A flat one counts as both.
fn paths(flags: Flags) -> Flags {
    let either = Flags::LDS | Flags::VMEM;
    if flags.contains(Flags::FLAT) { either } else { flags & either }
}

/// What may still be under way at a point.
#[derive(Clone, Copy, PartialEq, Default)]
pub(super) struct Underway {
    /// The registers that vector memory or the LDS has yet to read, and those that scalar memory has.
    vector_sources: Scalars,
    scalar_sources: Scalars,
    /// The [`paths`] of the last access, and the same if a branch has followed it.
    last_access: Flags,
    before_branch: Flags,
}

impl Underway {
    /// Takes in what holds on another path, and says whether that was news.
    pub fn join(&mut self, other: &Self) -> bool {
        let joined = Self {
            vector_sources: self.vector_sources | other.vector_sources,
            scalar_sources: self.scalar_sources | other.scalar_sources,
            last_access: self.last_access | other.last_access,
            before_branch: self.before_branch | other.before_branch,
        };
        std::mem::replace(self, joined) != joined
    }

    /// Records an instruction, and gives what must go before it.
    pub fn issue(&mut self, func: &Function, target: Target, inst: Inst) -> [Option<Repair>; 2] {
        let opcode = func.opcode(inst);
        let flags = opcode.flags();
        let groups = target.role(opcode).groups;
        let written = scalars(func.defs(inst)) | if flags.contains(Flags::WRITES_EXEC) { EXEC } else { 0 };
        let mut repairs = [None; 2];
        if flags.contains(Flags::VALU) {
            self.vector_sources = 0;
            if written & self.scalar_sources != 0 {
                self.scalar_sources = 0;
                repairs[0] = Some(Repair::ScalarNop);
            }
            // Only inline assembly does this, so the earlier reads of EXEC are not tracked.
            repairs[1] = (written & EXEC != 0).then_some(Repair::Await(AluWrites::SA_SDST));
        } else if flags.intersects(Flags::VMEM | Flags::LDS) {
            let own = paths(flags);
            let is_other_path = !self.before_branch.is_empty() && self.before_branch | own == Flags::LDS | Flags::VMEM;
            repairs[0] = is_other_path.then_some(Repair::AwaitStores);
            self.last_access = own;
            self.before_branch = Flags::empty();
            self.vector_sources |= scalars(func.uses(inst)) | EXEC;
        } else {
            // The code behind a call or a return may do anything.
            let leaves = groups.contains(Groups::LEAVES);
            if self.vector_sources & if leaves { Scalars::MAX } else { written } != 0 {
                self.vector_sources = 0;
                repairs[0] = Some(Repair::Await(AluWrites::VM_VSRC));
            }
            if leaves && !self.last_access.is_empty() {
                self.last_access = Flags::empty();
                self.before_branch = Flags::empty();
                repairs[1] = Some(Repair::AwaitStores);
            }
            self.record_scalar(func, target, inst, groups);
        }
        repairs
    }

    fn record_scalar(&mut self, func: &Function, target: Target, inst: Inst, groups: Groups) {
        let opcode = func.opcode(inst);
        if opcode.flags().contains(Flags::SMEM) {
            self.scalar_sources |= scalars(func.uses(inst));
        } else if opcode.flags().contains(Flags::BRANCH) {
            self.before_branch |= self.last_access;
        } else if groups.contains(Groups::FOLLOWS_SCALAR_READS) {
            self.scalar_sources = 0;
        } else if opcode == Opcode::S_WAITCNT_DEPCTR {
            if AluWrites::awaited_by(target, immediate(func, inst)).contains(AluWrites::VM_VSRC) {
                self.vector_sources = 0;
            }
        } else if opcode.flags().contains(Flags::WAIT) && scalars(func.uses(inst)) == 0 {
            let counts = immediate(func, inst);
            let drains = |counter| target.unpack_wait(opcode, counts).any(|wait| wait == (counter, 0));
            if opcode == Opcode::S_WAITCNT && counts == 0 {
                self.vector_sources = 0;
            }
            if drains(Counter::Lgkm) {
                self.scalar_sources = 0;
            }
            if drains(Counter::Vs) {
                self.last_access = Flags::empty();
                self.before_branch = Flags::empty();
            }
        }
    }
}

//! The branches that split a wave's lanes by themselves: fork and join on gfx9, and loops over the halves of a wave64.
//!
//! Compilers write EXEC and branch instead, but code written by hand may have them.

use gcn_isa::{Opcode, Reg, RegFile};
use gcn_mc::{Inst, Operand};

use crate::error::Checked;
use crate::hardware_registers::HardwareField;
use crate::program::Allocation;
use crate::step::Context;

#[derive(Clone, Copy)]
enum Kind {
    /// The lanes of a mask go to the target. The smaller side runs first, and the other is pushed on a stack in SGPRs.
    Fork,
    /// Runs a side from that stack, until it is as deep as the operand says.
    Join,
    BeginHalves,
    EndHalves,
}

/// One of those branches.
pub struct Fork {
    kind: Kind,
    /// The mask, the depth, or the register that keeps the other half of EXEC.
    operand: Operand,
    /// Has the target's address if it is not `distance` bytes from the next instruction.
    address: Option<Operand>,
    distance: i64,
}

impl Fork {
    pub fn new(inst: &Inst, distance: i64) -> Option<Self> {
        let kind = match inst.opcode {
            Opcode::S_CBRANCH_I_FORK | Opcode::S_CBRANCH_G_FORK => Kind::Fork,
            Opcode::S_CBRANCH_JOIN => Kind::Join,
            Opcode::S_SUBVECTOR_LOOP_BEGIN => Kind::BeginHalves,
            Opcode::S_SUBVECTOR_LOOP_END => Kind::EndHalves,
            _ => return None,
        };
        Some(Self { kind, operand: inst.operands[0], address: inst.operand("b"), distance })
    }

    /// The address at which the wave goes on, if `next` is that of the following instruction.
    pub fn execute(&self, context: &mut Context, allocation: Allocation, next: u64) -> Checked<u64> {
        let stack_depth = HardwareField::of_mode(29, 3);
        let depth = stack_depth.get(context);
        // An entry of the stack is a mask and an address.
        let entry = |depth: u32| allocation.shifted(Reg::new(RegFile::Scalar, 0, 4), 4 * (depth % 8));
        let wave = &mut context.wave;
        let exec = wave.pair(Reg::EXEC);
        let value = wave.operand(self.operand);
        let low = exec & u64::from(u32::MAX);
        let high = exec >> 32;
        let target = self.address.map_or(next.wrapping_add_signed(self.distance), |address| wave.operand(address));
        let (exec, pc) = match self.kind {
            Kind::Fork if exec & value == exec => (exec, target),
            Kind::Fork if exec & value == 0 => (exec, next),
            Kind::Fork => {
                let taken = (exec & value, target);
                let left = (exec & !value, next);
                let (now, later) =
                    if left.0.count_ones() < taken.0.count_ones() { (left, taken) } else { (taken, left) };
                let entry = entry(depth)?;
                wave.set_pair(entry, later.0);
                wave.set_pair(entry.part(4, 4), later.1);
                stack_depth.set(context, depth + 1);
                now
            }
            Kind::Join if value == depth.into() => (exec, next),
            Kind::Join => {
                let entry = entry(depth.wrapping_sub(1))?;
                let later = (wave.pair(entry), wave.pair(entry.part(4, 4)));
                stack_depth.set(context, depth.wrapping_sub(1));
                later
            }
            Kind::BeginHalves if exec == 0 => (exec, target),
            Kind::BeginHalves => {
                wave.set_operand(self.operand, if low == 0 { 0 } else { high });
                (if low == 0 { exec } else { low }, next)
            }
            Kind::EndHalves if high != 0 => (high << 32 | value, next),
            Kind::EndHalves if value == 0 => (exec, next),
            Kind::EndHalves => {
                wave.set_operand(self.operand, low);
                (value << 32, target)
            }
        };
        context.wave.set_pair(Reg::EXEC, exec);
        if pc != next {
            context.clock.take_branch();
        }
        Ok(pc)
    }
}

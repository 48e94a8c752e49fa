//! The cycle model's figures.

use crate::opcode::{Flags, Opcode};
use crate::table::generated;
use crate::types::Type;

generated!("timing");

impl Cost {
    /// The cycles until the wave's next instruction.
    #[inline]
    pub fn issue(self) -> u32 {
        FIGURES[self as usize].0
    }

    /// The cycles from then until a wait for the instruction is satisfied.
    #[inline]
    pub fn latency(self) -> u32 {
        FIGURES[self as usize].1
    }

    /// The cycles for which the matrix unit is busy, where [`Target::passes`](crate::Target::passes) does not say.
    #[inline]
    pub fn busy(self) -> u32 {
        FIGURES[self as usize].2
    }
}

impl Opcode {
    /// What it costs. That of a branch is for one that is not taken.
    pub fn cost(self) -> Cost {
        let listed =
            MEMBERS.iter().find(|(_, flags, opcodes)| self.flags().intersects(*flags) || opcodes.contains(&self));
        let has_f64 = || self.operands().iter().any(|operand| operand.ty == Type::F64);
        listed.map_or_else(|| if has_f64() { Cost::Slow } else { Cost::Plain }, |(cost, ..)| *cost)
    }
}

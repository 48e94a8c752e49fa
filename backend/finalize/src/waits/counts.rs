//! What a wait asks of the counters, and the instructions that say so.

use std::ops::{BitAnd, BitOr};

use gcn_isa::{Counter, Opcode, Target};
use gcn_mir::{Function, Inst};

use crate::machine::with_immediate;

/// How many operations may stay outstanding on each counter.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) struct Wait([u8; Counter::COUNT]);

impl Wait {
    const ANY: u8 = u8::MAX;
    /// Waits for nothing.
    pub const NONE: Self = Self([Self::ANY; Counter::COUNT]);

    /// Tightens the wait for one counter.
    #[inline]
    pub fn at_most(&mut self, counter: Counter, count: u8) {
        self.0[counter as usize] = self.0[counter as usize].min(count);
    }

    /// The counters that it waits for, with their counts.
    #[inline]
    pub fn counts(self) -> impl Iterator<Item = (Counter, u8)> {
        Counter::ALL.into_iter().zip(self.0).filter(|&(_, count)| count != Self::ANY)
    }

    /// Appends the fewest instructions that wait for this.
    pub fn append(mut self, func: &mut Function, target: Target, source: u32, out: &mut Vec<Inst>) {
        while let Some(opcode) = self.widest_instruction(target) {
            let value = target.pack_wait(opcode, |counter| self.0[counter as usize].into());
            out.push(with_immediate(func, opcode, value, source));
            for &(counter, _) in target.wait_fields(opcode).iter() {
                self.0[counter as usize] = Self::ANY;
            }
        }
    }

    /// The instruction that takes care of the most counters, and among those the first.
    fn widest_instruction(self, target: Target) -> Option<Opcode> {
        let mut wanted = self.counts();
        let (first, _) = wanted.next()?;
        if wanted.next().is_none() {
            return target.wait_opcode(first);
        }
        let is_wanted = |field: &&(Counter, _)| self.0[field.0 as usize] != Self::ANY;
        let covered = |&opcode: &Opcode| target.wait_fields(opcode).iter().filter(is_wanted).count();
        target.wait_opcodes().rev().max_by_key(covered).filter(|opcode| covered(opcode) != 0)
    }
}

/// The operand of `DRAIN`: one bit for each counter that must reach zero.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub(crate) struct Drain(u32);

impl Drain {
    /// Loads to LDS must have finished too, though other loads need not.
    pub const LOADS_TO_LDS: Self = Self(1 << Counter::COUNT);

    pub(super) fn from_immediate(value: u32) -> Self {
        Self(value)
    }

    pub(super) fn counters(self) -> impl Iterator<Item = Counter> {
        Counter::ALL.into_iter().filter(move |&counter| self.0 >> counter as u8 & 1 != 0)
    }

    /// Makes the pseudo-instruction.
    pub fn instruction(self, func: &mut Function, source: u32) -> Inst {
        with_immediate(func, Opcode::DRAIN, self.0, source)
    }
}

impl FromIterator<Counter> for Drain {
    fn from_iter<I: IntoIterator<Item = Counter>>(counters: I) -> Self {
        Self(counters.into_iter().fold(0, |bits, counter| bits | 1 << counter as u8))
    }
}

impl BitOr for Drain {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Drain {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

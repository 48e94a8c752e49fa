//! Finds missing waits for `xcnt`: writes to a register that a memory instruction would read again if it were replayed.

use std::collections::VecDeque;

use gcn_isa::hazards::{Groups, Special};
use gcn_isa::{Counter, Counters, Flags, Reg, Target};
use gcn_mc::Inst;

use crate::error::{Cause, Checked};
use crate::program::Step;
use crate::step::Shared;

/// What an instruction has to do with replays.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    /// The processor has no `xcnt`.
    None,
    /// It must only leave the registers alone.
    Bystander,
    /// It starts when none is possible any more.
    Ends,
    Scalar,
    Vector,
    /// A vector instruction whose sources are checked only if the checks are pedantic.
    Unseen,
}

impl Part {
    pub fn of(target: Target, inst: &Inst) -> Self {
        let groups = target.role(inst.opcode).groups;
        match () {
            () if !Special::ReplayedSource.exists_on(target) => Self::None,
            () if groups.contains(Groups::ENDS_REPLAYS) => Self::Ends,
            () if !groups.contains(Groups::REPLAYABLE) => Self::Bystander,
            () if groups.contains(Groups::REPLAYS_UNSEEN) => Self::Unseen,
            () if inst.opcode.flags().contains(Flags::SMEM) => Self::Scalar,
            () => Self::Vector,
        }
    }
}

struct Open {
    pc: u64,
    counters: Counters,
    sources: Vec<Reg>,
}

/// The instructions of a wave that may be replayed, oldest first. All are scalar, or none.
#[derive(Default)]
pub struct Replays {
    open: VecDeque<Open>,
    are_scalar: bool,
}

impl Replays {
    /// Checks and notes the instruction at `pc`, which is about to run.
    pub fn step(&mut self, shared: &Shared, step: &Step, pc: u64) -> Checked {
        let Step { replay: part, ref uses, operation, .. } = *step;
        if part == Part::Unseen && !shared.is_pedantic {
            return Ok(());
        }
        let is_memory = matches!(part, Part::Scalar | Part::Vector | Part::Unseen);
        if part == Part::Ends || is_memory && self.are_scalar != (part == Part::Scalar) {
            self.open.clear();
        }
        for result in uses.iter().filter(|used| used.is_result) {
            let is_read = |open: &Open| open.sources.iter().any(|source| source.overlaps(result.reg));
            if let Some((younger, open)) = self.open.iter().rev().enumerate().find(|(_, open)| is_read(open)) {
                // The result of a vector instruction comes after the addresses of all earlier ones are translated.
                // LLVM 22 takes that for a wait.
                if part == Part::Vector {
                    self.open.drain(..if shared.is_pedantic { 0 } else { self.open.len() - younger });
                    continue;
                }
                let allowed = if self.are_scalar { 0 } else { younger };
                let message = format_args!(
                    "missing wait: {} is written while a replay may still read it; wait for xcnt({allowed}) first",
                    result.reg
                );
                return Err(Cause::MissingWait.fault(message).blaming(open.pc, "the access"));
            }
        }
        if is_memory {
            self.are_scalar = part == Part::Scalar;
            let sources = uses.iter().filter(|used| !used.is_result && used.reg != Reg::NULL).map(|used| used.reg);
            let sources = sources.chain((!self.are_scalar).then_some(Reg::EXEC_LO)).collect();
            self.open.push_back(Open { pc, counters: operation.map(|it| it.counters).unwrap_or_default(), sources });
            if self.open.len() > shared.target.counter_limit(Counter::REPLAYS) as usize {
                self.open.pop_front();
            }
        }
        Ok(())
    }

    /// Notes a wait. What has finished has been translated, and so have the vector instructions before it.
    pub fn wait(&mut self, counter: Counter, allowed: usize) {
        if self.are_scalar {
            if allowed == 0 && matches!(counter, Counter::REPLAYS | Counter::Km) {
                self.open.clear();
            }
            return;
        }
        let counts = |open: &Open| counter == Counter::REPLAYS || open.counters.contains(counter);
        if let Some((last, _)) = self.open.iter().enumerate().rev().filter(|(_, open)| counts(open)).nth(allowed) {
            self.open.drain(..=last);
        }
    }
}

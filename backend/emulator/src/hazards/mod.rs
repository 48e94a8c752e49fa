//! Stops a wave whose instructions follow each other without the wait states or the fix that the hardware needs.
//!
//! The rules come from the tables that the compiler uses too. The method does not: the compiler carries open hazards
//! forward over all paths, while this looks back over the instructions that one wave has really executed. Calls and
//! returns end every hazard, as LLVM has it, unless the checks are pedantic.

mod history;
mod operands;
mod overtaking;
mod prepared;
mod scalars;
#[cfg(test)]
mod tests;

use gcn_isa::hazards::{RuleSet, members};

use self::history::History;
use self::overtaking::Underway;
pub use self::prepared::Checks;
use self::prepared::Prepared;
use self::scalars::Scalars;
use crate::error::{Cause, Checked, Fault};

/// The fault for a broken rule, given what would mend it and the address of the earlier instruction.
#[cold]
fn fault(doc: &str, fix: &str, earlier: u64) -> Box<Fault> {
    Cause::Hazard.fault(format_args!("hazard: {doc}; {fix}")).blaming(earlier, "the hazard starts here")
}

/// What one wave has executed, as far as hazards go.
#[derive(Default)]
pub struct Tracker {
    history: History,
    /// The rules that some instruction in the history may have opened.
    suspects: RuleSet,
    scalars: Scalars,
    underway: Underway,
}

impl Tracker {
    /// Checks the next instruction of the wave, by its index in `checks`, and records it.
    #[inline]
    pub fn step(&mut self, checks: &Checks, index: usize) -> Checked {
        let next = &checks.code[index];
        if next.closes & self.suspects != 0 || next.is_special {
            self.check(checks, next)?;
        }
        self.suspects |= next.opens;
        self.history.push(index);
        Ok(())
    }

    fn check(&mut self, checks: &Checks, next: &Prepared) -> Checked {
        let mut broken = Vec::new();
        for number in members(next.closes & self.suspects) {
            match self.history.check_pair(checks, number, next) {
                Ok(true) => {}
                Ok(false) => self.suspects &= !(1 << number),
                Err(rule) => broken.push(rule),
            }
        }
        // The fix of the rule that asks for most mends the others too.
        if let Some((_, fault)) = broken.into_iter().max_by_key(|&(missing, _)| missing) {
            return Err(fault);
        }
        if next.is_special {
            if let Some(rule) = next.broken_rule {
                return Err(Cause::Hazard.fault(format_args!("hazard: {}", rule.hazard().doc)));
            }
            if next.unit.is_some() {
                self.history.check_replay(checks, next)?;
            }
            self.scalars.step(checks, next)?;
            if checks.has_overtaking {
                self.underway.step(checks, next)?;
            }
            if next.leaves && !checks.is_pedantic {
                self.history.clear();
            }
        }
        Ok(())
    }
}

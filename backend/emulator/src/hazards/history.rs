//! The last instructions of a wave, and the rules that are checked by looking back over them.

use gcn_isa::hazards::{AluWrites, Clocks, Fix, OtherWrite, Part, Relation, Rule, Special, figures, hardware_register};
use gcn_isa::{Flags, Reg};

use super::prepared::Half;
use super::{Checks, Prepared, fault};
use crate::error::{Checked, Fault};

/// More than the longest gap in wait states. A gap in vector instructions is over too after this many of any kind.
const LENGTH: usize = 32;

#[derive(Default)]
pub(super) struct History {
    /// One more than the index of each instruction. Zero is where the history begins.
    ring: [u32; LENGTH],
    next: usize,
}

impl History {
    #[inline]
    pub fn push(&mut self, index: usize) {
        self.ring[self.next % LENGTH] = index as u32 + 1;
        self.next = self.next.wrapping_add(1);
    }

    pub fn clear(&mut self) {
        self.ring[self.next.wrapping_sub(1) % LENGTH] = 0;
    }

    /// The instructions, the latest first.
    fn backwards<'a>(&self, checks: &'a Checks) -> impl Iterator<Item = &'a Prepared> + Clone {
        let index = |back| self.ring[self.next.wrapping_sub(back) % LENGTH].checked_sub(1);
        (1..=LENGTH).map_while(index).map(|index| &checks.code[index as usize])
    }

    /// Those that a rule can still be about, each with what has come after it.
    fn window<'a>(&self, checks: &'a Checks, rule: &Rule) -> impl Iterator<Item = (&'a Prepared, Clocks)> + Clone {
        let with_elapsed = self.backwards(checks).scan(Clocks::default(), |elapsed, inst| {
            Some((inst, std::mem::replace(elapsed, elapsed.plus(inst.ticks))))
        });
        with_elapsed.take_while(|(inst, elapsed)| {
            let is_awaited = rule.fix == Fix::AwaitVectorWrites && inst.awaits.contains(AluWrites::VA_VDST);
            !is_awaited && !elapsed.exceeds(rule.horizon)
        })
    }

    /// Checks one rule for its second instruction. Says whether the rule may concern later instructions too.
    /// A fault comes with the number of wait states that are missing.
    pub fn check_pair(&self, checks: &Checks, number: usize, next: &Prepared) -> Result<bool, (u8, Box<Fault>)> {
        let pair = Pair { checks, number, rule: checks.rules.rule(number) };
        if !self.window(checks, pair.rule).any(|(inst, _)| inst.opens >> number & 1 != 0) {
            return Ok(false);
        }
        let found = match pair.rule.other_write {
            Some(write) => pair.find_split_writes(self.window(checks, pair.rule), &next.halves[0], write),
            None => next.halves.iter().find_map(|second| pair.find_first(self.window(checks, pair.rule), second)),
        };
        let Some((first, missing)) = found else { return Ok(true) };
        let fix = match pair.rule.fix {
            Fix::InsertNops => format!("add `s_nop {}`", missing - 1),
            Fix::AwaitVectorWrites => "wait for `va_vdst`".to_owned(),
            Fix::InsertVectorNop => "put `v_nop` between them".to_owned(),
            Fix::InsertSelfMove => "put another vector instruction between them".to_owned(),
        };
        Err((missing, fault(pair.rule.hazard.doc, &fix, first.address)))
    }

    /// Checks that the run that a memory instruction continues could be replayed.
    pub fn check_replay(&self, checks: &Checks, next: &Prepared) -> Checked {
        let reach = if checks.is_pedantic { LENGTH } else { figures::CHECKED_RUN as usize };
        let run = self.backwards(checks).take(reach).take_while(|inst| inst.unit == next.unit);
        let Some(load) = run.clone().find(|inst| inst.halves[0].results().next().is_some()) else { return Ok(()) };
        let all = || run.clone().chain([next]).map(|inst| &inst.halves[0]);
        let is_read = |result: Reg| all().flat_map(Half::sources).any(|source| source.overlaps(result));
        if next.flags().contains(Flags::MAY_STORE) || all().flat_map(Half::results).any(is_read) {
            return Err(fault(Special::Replay.hazard().doc, "break it with `s_nop 0`", load.address));
        }
        Ok(())
    }
}

/// One rule about a pair of instructions.
struct Pair<'a> {
    checks: &'a Checks,
    number: usize,
    rule: &'static Rule,
}

impl Pair<'_> {
    fn registers<'h>(&self, half: &'h Half, part: Part) -> impl Iterator<Item = Reg> + use<'h> {
        half.registers(self.checks.rules, self.number, part)
    }

    /// Whether an instruction plays a part on one of some registers, or on none if the rule names none.
    fn plays(&self, half: &Half, part: Part, through: Reg) -> bool {
        half.plays(self.number, part)
            && (through.unit_count() == 0 || self.registers(half, part).any(|reg| reg.overlaps(through)))
    }

    fn is_across(&self, inst: &Prepared) -> bool {
        self.plays(&inst.halves[0], Part::Across, self.rule.across_through)
    }

    /// The instruction that `second` follows too closely, and how many wait states are missing.
    fn find_first<'h>(
        &self,
        window: impl Iterator<Item = (&'h Prepared, Clocks)>,
        second: &Half,
    ) -> Option<(&'h Prepared, u8)> {
        let mut is_crossed = !self.rule.takes_across;
        for (inst, elapsed) in window.filter(|_| second.plays(self.number, Part::Second)) {
            for first in inst.halves.iter().filter(|first| is_crossed && first.plays(self.number, Part::First)) {
                let mut limits = self.rule.limits(|| first.variant.passes(self.checks.target));
                if self.rule.fix == Fix::InsertNops && !self.checks.is_pedantic {
                    limits.0[0] = limits.0[0].min(figures::CHECKED_WAIT_STATES as u8 - 1);
                }
                let any_pair = |test: &dyn Fn(Reg, Reg) -> bool| {
                    self.registers(first, Part::First).any(|a| self.registers(second, Part::Second).any(|b| test(a, b)))
                };
                let named = |half: &Half| hardware_register(half.opcode, |index| half.operands[index].as_imm());
                let is_related = match self.rule.operands {
                    Relation::Unrelated => self.plays(first, Part::First, self.rule.through),
                    Relation::SameHardwareRegister => named(first) == named(second),
                    _ => any_pair(&|a, b| self.rule.relates(a, b)),
                };
                if is_related
                    && self.rule.relates_opcodes(|| first.variant == second.variant)
                    && !elapsed.exceeds(limits)
                {
                    return Some((inst, limits.0[0].saturating_sub(elapsed.0[0]).saturating_add(1)));
                }
                // It has replaced whatever earlier instructions left in the register.
                if any_pair(&|a, b| a == b && a.overlaps(self.rule.through)) {
                    return None;
                }
            }
            is_crossed |= self.is_across(inst);
        }
        None
    }

    /// The earlier of two writes of sources of `second` that lie closely on both sides of the instruction between.
    fn find_split_writes<'h>(
        &self,
        window: impl Iterator<Item = (&'h Prepared, Clocks)>,
        second: &Half,
        limits: OtherWrite,
    ) -> Option<(&'h Prepared, u8)> {
        let mut unwritten: Vec<Reg> = self.registers(second, Part::Second).collect();
        let mut later = None;
        let mut is_crossed = false;
        for (inst, elapsed) in window {
            let count = unwritten.len();
            let distance = elapsed.0[usize::from(limits.clock)];
            unwritten.retain(|&source| {
                !self.registers(&inst.halves[0], Part::First).any(|reg| self.rule.relates(reg, source))
            });
            if unwritten.len() < count {
                let later = *later.get_or_insert(distance);
                if is_crossed {
                    return (later <= limits.before_second && distance - later - 1 <= limits.after_first)
                        .then_some((inst, 0));
                }
            }
            is_crossed |= later.is_some() && self.is_across(inst);
        }
        None
    }
}

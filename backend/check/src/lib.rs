//! Checks patterns, and the rest of the definitions, against what operations and instructions compute.
//!
//! Both sides of a rule must compute the same. [`sample`] tries that on values, and [`prove`] asks a solver.
//!
//! - A value of fewer than 32 bits has garbage above it, as it does in a register.
//! - Where the source gives poison, any result is right. Poison in the result is garbage.
//! - All NaNs are alike, unless the operation only moves bits. A minimum or maximum of a signalling one is open.
//! - Results must be equal, unless the pattern states `Ulps`, `AbsoluteError` or a `Domain`.

mod claims;
mod compare;
mod definitions;
mod endless;
mod evaluate;
mod graph;
mod load;
mod machine;
mod prove;
mod random;
mod reference;
mod report;
mod sample;

use std::sync::atomic::{AtomicUsize, Ordering};

use gcn_codegen::semantics::Semantics;
pub use gcn_codegen::tablegen::{Error as DefinitionError, Source};
use gcn_isa::rules::{Patterns, Rule};
use gcn_isa::{Feature, Processor, Target};

pub use crate::definitions::Findings;
pub use crate::load::PatternFiles;
use crate::machine::Machine;
use crate::prove::Proof;
pub use crate::prove::Solver;
use crate::report::Verdict;
pub use crate::report::{Failures, Report};
use crate::sample::Sampled;

/// Checks patterns on every kind of target, with the default effort. [`Check::proving`] also asks a solver.
pub fn check_patterns(patterns: &[&'static Patterns]) -> Result<Report, Failures> {
    Check::default().run(patterns)
}

/// The settings of a check.
#[derive(Clone, Debug)]
pub struct Check {
    /// The targets. By default, one for each set of instructions, wave size and number of LDS banks.
    pub targets: Vec<Target>,
    /// How many waves of values to try on each rule and target.
    pub waves: u32,
    /// Chooses the values. The same seed always gives the same ones.
    pub seed: u64,
    /// What is asked to prove each rule. By default nothing is.
    pub solver: Option<Solver>,
    /// Whether it is a failure if the solver does not finish a rule that has no floating-point arithmetic. It gets up to
    /// 128 times its timeout for each question of such a rule.
    pub must_finish: bool,
}

impl Default for Check {
    fn default() -> Self {
        let with_sizes =
            |processor: &Processor| [Feature::Wave32, Feature::Wave64].map(|size| processor.target().with(size, true));
        let mut targets: Vec<Target> = Vec::new();
        for target in Processor::all().iter().flat_map(with_sizes).flatten() {
            let is_alike = |other: &Target| {
                other.wave_size() == target.wave_size()
                    && other.has(Feature::SixteenLdsBanks) == target.has(Feature::SixteenLdsBanks)
                    && gcn_isa::Opcode::all().all(|opcode| other.supports(opcode) == target.supports(opcode))
            };
            if !targets.iter().any(is_alike) {
                targets.push(target);
            }
        }
        Self { targets, waves: 6, seed: 0, solver: None, must_finish: false }
    }
}

impl Check {
    /// The default check, with `z3` as its solver.
    pub fn proving() -> Self {
        Self { solver: Some(Solver::default()), ..Self::default() }
    }

    /// Checks each rule on each target that it suits.
    ///
    /// It also fails for a rule that neither a sample nor a proof has reached, and if it could check nothing at all.
    pub fn run(&self, patterns: &[&'static Patterns]) -> Result<Report, Failures> {
        let rules: Vec<Rule> = patterns.iter().flat_map(|patterns| patterns.distinct()).collect();
        let semantics = self.solver.as_ref().map(|_| definitions::built_in_semantics());
        let mut report = Report::default();
        let mut failures = Vec::new();
        for (&rule, verdict) in rules.iter().zip(self.judge_all(&rules, semantics)) {
            failures.extend(report.add(rule, verdict).map(|cause| (rule, cause)));
        }
        failures.extend(report.unmet.drain(..).map(|rule| (rule, Report::UNMET.into())));
        if report.checked.is_empty() && failures.is_empty() {
            failures.extend(report.unchecked().map(|(rule, why)| (rule, format!("nothing could be checked: {why}"))));
        }
        if failures.is_empty() { Ok(report) } else { Err(Failures(failures)) }
    }

    /// The verdict on each rule. `semantics` are for the solver.
    fn judge_all(&self, rules: &[Rule], semantics: Option<&Semantics>) -> Vec<Verdict> {
        let next = AtomicUsize::new(0);
        let work = || {
            let mut machines: Vec<Machine> = self.targets.iter().copied().map(Machine::new).collect();
            let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            let judge = |number: usize| Some((number, self.judge(*rules.get(number)?, &mut machines, semantics)));
            numbers.map_while(judge).collect::<Vec<_>>()
        };
        let threads = std::thread::available_parallelism().map_or(1, usize::from).min(rules.len());
        let mut verdicts = std::thread::scope(|scope| {
            let others: Vec<_> = (1..threads).map(|_| scope.spawn(work)).collect();
            let mut verdicts = work();
            for other in others {
                verdicts.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
            verdicts
        });
        verdicts.sort_by_key(|verdict| verdict.0);
        verdicts.into_iter().map(|verdict| verdict.1).collect()
    }

    fn prove(&self, rule: Rule, semantics: &Semantics, solver: &Solver, may_never_match: bool) -> Proof {
        let attempt = |factor| prove::prove(rule, &self.targets, semantics, solver, factor, may_never_match);
        let mut proof = attempt(1);
        for factor in [4, 128] {
            if self.must_finish && matches!(proof, Proof::Unfinished(_)) {
                proof = attempt(factor);
            }
        }
        proof
    }

    fn judge(&self, rule: Rule, machines: &mut [Machine], semantics: Option<&Semantics>) -> Verdict {
        let sampled = sample::sample(rule, machines, self);
        let proof = match (&self.solver, semantics, &sampled) {
            (_, _, Sampled::Wrong(_) | Sampled::Undefined(_)) => None,
            (Some(solver), Some(semantics), _) => {
                let may_never_match = !matches!(sampled, Sampled::Agrees(_));
                Some(self.prove(rule, semantics, solver, may_never_match))
            }
            _ => None,
        };
        match (sampled, proof) {
            (Sampled::Wrong(cause), _) | (_, Some(Proof::Refuted(cause))) => Verdict::Wrong(cause),
            (Sampled::Agrees(samples), Some(Proof::Holds)) => Verdict::Proved(samples),
            (_, Some(Proof::Holds)) => Verdict::Proved(0),
            (_, Some(Proof::Unfinished(why))) if self.must_finish => Verdict::Unfinished(why),
            (Sampled::Agrees(samples), Some(Proof::Open(why) | Proof::Unfinished(why))) => {
                Verdict::Sampled(samples, Some(why))
            }
            (Sampled::Agrees(samples), None) => Verdict::Sampled(samples, None),
            (Sampled::Undefined(what), _) => Verdict::Undefined(what),
            (Sampled::Skipped(why), _) => Verdict::Skipped(why),
            (Sampled::Unmet, _) => Verdict::Unmet,
        }
    }
}

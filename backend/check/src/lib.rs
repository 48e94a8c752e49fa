//! The semantic check of patterns: both sides of a rule must compute the same.
//!
//! For each rule and target, the source becomes a small graph, and the interpreter of `gcn_isa::rules` matches it and
//! adds the result. Then a wave of edge and random values runs through the graph. Generic operations are evaluated by
//! `gcn_isa::eval`. Instructions are encoded, decoded, and run by the emulator.
//!
//! - A value of fewer than 32 bits has garbage above it, as it does in a register.
//! - Where the source gives poison, any result is right. Poison in the result is garbage.
//! - All NaNs are alike, unless the operation only moves bits. A minimum or maximum of a signalling one is open.
//! - Results must be equal, unless the pattern states `Ulps`, `AbsoluteError` or a `Domain`.
//!
//! It is a test on samples, and not a proof. The same arguments always give the same samples.

mod compare;
mod evaluate;
mod graph;
mod machine;
mod random;
mod reference;

use std::fmt;

use gcn_isa::rules::{Patterns, Rule};
use gcn_isa::{Feature, Processor, Target};

use crate::compare::Mismatch;
use crate::evaluate::{Obstacle, Wave};
use crate::graph::Graph;
use crate::machine::Machine;
use crate::random::Random;

/// How often constants are drawn for a rule before its conditions are taken to be unsatisfiable.
const ATTEMPTS: u32 = 20_000;
/// How many more waves a rule gets when each wave gives only one sample, or one value of its constants.
const UNIFORM_FACTOR: u32 = 8;

/// Checks patterns on every kind of target, with the default effort.
pub fn check_patterns(patterns: &[&'static Patterns]) -> Result<Report, Failures> {
    Check::default().run(patterns)
}

/// The settings of a check.
#[derive(Clone, Debug)]
pub struct Check {
    /// The targets. By default, one for each set of instructions and wave size.
    pub targets: Vec<Target>,
    /// How many waves of values to try on each rule and target.
    pub waves: u32,
    /// Chooses the values.
    pub seed: u64,
}

impl Default for Check {
    fn default() -> Self {
        let with_sizes =
            |processor: &Processor| [Feature::Wave32, Feature::Wave64].map(|size| processor.target().with(size, true));
        let mut targets: Vec<Target> = Vec::new();
        for target in Processor::all().iter().flat_map(with_sizes).flatten() {
            let is_alike = |other: &Target| {
                other.wave_size() == target.wave_size()
                    && gcn_isa::Opcode::all().all(|opcode| other.supports(opcode) == target.supports(opcode))
            };
            if !targets.iter().any(is_alike) {
                targets.push(target);
            }
        }
        Self { targets, waves: 6, seed: 0 }
    }
}

/// What a check that passed has covered.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// The rules whose two sides agree.
    pub checked: Vec<Rule>,
    /// The rules whose source has no meaning here, each with the part that has none: an access to memory, or an
    /// intrinsic that only its instruction defines.
    pub undefined: Vec<(Rule, String)>,
    /// The other rules that were not checked, each with the reason.
    pub skipped: Vec<(Rule, String)>,
    /// How many results were compared.
    pub samples: u64,
}

/// The rules that are wrong, each with what shows it. `Debug` is the same as `Display`, so that `unwrap` reads well.
#[derive(Clone)]
pub struct Failures(pub Vec<(Rule, String)>);

impl fmt::Display for Failures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(rule, cause)| write!(f, "\n{}: {rule}\n  {cause}\n", rule.place()))
    }
}

impl fmt::Debug for Failures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Failures {}

/// What the waves of one rule have shown so far.
#[derive(Default)]
struct Tally {
    samples: u64,
    worst: Option<Mismatch>,
}

impl Check {
    /// Checks each rule on each target that it suits.
    pub fn run(&self, patterns: &[&'static Patterns]) -> Result<Report, Failures> {
        let mut machines: Vec<Machine> = self.targets.iter().copied().map(Machine::new).collect();
        let (mut report, mut failures) = (Report::default(), Vec::new());
        for rule in patterns.iter().flat_map(|patterns| patterns.distinct()) {
            let mut random = Random::new(self.seed, &rule.source().to_string());
            let mut tally = Tally::default();
            let mut suited = machines.iter_mut().filter(|it| rule.suits(it.target).is_ok()).peekable();
            if suited.peek().is_none() {
                report.skipped.push((rule, "it applies on none of the targets".into()));
                continue;
            }
            match suited.try_for_each(|machine| self.run_rule(rule, machine, &mut random, &mut tally)) {
                Err(Obstacle::NoMeaning(what)) => report.skipped.push((rule, format!("{what} cannot be evaluated"))),
                Err(Obstacle::Undefined(what)) => report.undefined.push((rule, what)),
                Err(Obstacle::Invalid(cause)) => failures.push((rule, cause)),
                Ok(()) if let Some(worst) = tally.worst => failures.push((rule, worst.text)),
                Ok(()) if tally.samples == 0 => {
                    failures.push((rule, "no values were found for which it matches and has a meaning".into()));
                }
                Ok(()) => report.checked.push(rule),
            }
            report.samples += tally.samples;
        }
        if failures.is_empty() { Ok(report) } else { Err(Failures(failures)) }
    }

    fn run_rule(
        &self,
        rule: Rule,
        machine: &mut Machine,
        random: &mut Random,
        tally: &mut Tally,
    ) -> Result<(), Obstacle> {
        let mut constants = Vec::new();
        let mut round = 0;
        while let Some(graph) = (0..ATTEMPTS).find_map(|_| Graph::new(rule, machine.target, &mut constants, random)) {
            let wave = Wave::run(&graph, machine, random)?;
            compare::compare(&graph, &wave, tally);
            round += 1;
            if round >= self.waves * if constants.is_empty() && wave.varies() { 1 } else { UNIFORM_FACTOR } {
                break;
            }
        }
        Ok(())
    }
}

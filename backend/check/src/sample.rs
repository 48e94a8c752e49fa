//! Tries a rule on edge and random values.
//!
//! For each target, the source becomes a small graph, and the interpreter of `gcn_isa::rules` matches it and adds the
//! result. Then a wave of values runs through the graph. Generic operations are evaluated by `gcn_isa::eval`.
//! Instructions are encoded, decoded, and run by the emulator.

use gcn_isa::Target;
use gcn_isa::rules::Rule;

use crate::Check;
use crate::compare::{Mismatch, compare};
use crate::evaluate::{Obstacle, Wave};
use crate::graph::Graph;
use crate::machine::Machine;
use crate::random::Random;

/// How often constants are drawn for a rule before its conditions are taken to be out of reach.
const ATTEMPTS: u32 = 20_000;
/// How many more waves a rule gets when each wave gives only one sample, or one value of its constants.
const UNIFORM_FACTOR: u32 = 8;

pub enum Sampled {
    /// On so many results.
    Agrees(u64),
    Wrong(String),
    /// This part of its source has no meaning.
    Undefined(String),
    Skipped(String),
    /// No values met its conditions.
    Unmet,
}

/// What the waves of one rule have shown so far.
#[derive(Default)]
pub struct Tally {
    pub samples: u64,
    pub worst: Option<Mismatch>,
}

pub fn sample(rule: Rule, machines: &mut [Machine], check: &Check) -> Sampled {
    let mut random = Random::new(check.seed, &rule.source().to_string());
    let mut tally = Tally::default();
    let mut suited: Vec<&mut Machine> = machines.iter_mut().filter(|it| rule.suits(it.target).is_ok()).collect();
    if suited.is_empty() {
        return Sampled::Skipped("it applies on none of the targets".into());
    }
    // Generic operations are the same on every processor, and only a Rust function may ask which it is.
    if rule.kind().unit().is_none() && !rule.has_functions() {
        suited.sort_by_key(|machine| machine.target.wave_size());
        suited.dedup_by_key(|machine| machine.target.wave_size());
    }
    match suited.into_iter().try_for_each(|machine| run_waves(rule, machine, check.waves, &mut random, &mut tally)) {
        Err(Obstacle::NoMeaning(what)) => Sampled::Skipped(format!("{what} cannot be evaluated")),
        Err(Obstacle::Undefined(what)) => Sampled::Undefined(what),
        Err(Obstacle::Invalid(cause)) => Sampled::Wrong(cause),
        Ok(()) if let Some(worst) = tally.worst => Sampled::Wrong(worst.text),
        Ok(()) if tally.samples == 0 => Sampled::Unmet,
        Ok(()) => Sampled::Agrees(tally.samples),
    }
}

/// Both sides of a rule, with constants for which it matches. `constants` has the variables that must be such.
pub fn matching_graph(
    rule: Rule,
    target: Target,
    constants: &mut Vec<Option<u16>>,
    random: &mut Random,
) -> Option<Graph> {
    (0..ATTEMPTS).find_map(|_| Graph::new(rule, target, constants, random))
}

fn run_waves(
    rule: Rule,
    machine: &mut Machine,
    waves: u32,
    random: &mut Random,
    tally: &mut Tally,
) -> Result<(), Obstacle> {
    let mut constants = Vec::new();
    let mut round = 0;
    // A rewrite is tried on fewer targets, and so gets more waves on each.
    let waves = if rule.kind().unit().is_none() { 4 * waves } else { waves };
    while let Some(graph) = matching_graph(rule, machine.target, &mut constants, random) {
        let wave = Wave::run(&graph, machine, random)?;
        compare(&graph, &wave, tally);
        round += 1;
        if round >= waves * if constants.is_empty() && wave.varies() { 1 } else { UNIFORM_FACTOR } {
            break;
        }
    }
    Ok(())
}

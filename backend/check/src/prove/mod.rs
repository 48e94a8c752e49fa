//! Proves a rule with an SMT solver: there are no values for which it applies and its two sides differ.
//!
//! One lane stands for all. An operation that [`operations`] cannot spell is an unknown function, which is enough where
//! both sides use it alike.

mod floats;
mod instructions;
mod integers;
mod linear;
mod operations;
mod polynomial;
mod question;
mod rule;
mod script;
mod solver;
#[cfg(test)]
mod tests;

use gcn_codegen::semantics::Semantics;
use gcn_isa::Target;
use gcn_isa::rules::Rule;

use self::question::Question;
use self::rule::Translation;
use self::script::Script;
use self::solver::Answer;
pub use self::solver::Solver;

pub enum Proof {
    Holds,
    /// With the counterexample, or what else is wrong.
    Refuted(String),
    /// With the reason.
    Open(String),
    /// It has no floating-point arithmetic, so more time may help. With the reason.
    Unfinished(String),
}

/// Proves a rule in each wave size that it applies in. One that `may_never_match` must be shown to match at all.
///
/// The questions that more time helps with get `factor` times the solver's timeout.
pub fn prove(
    rule: Rule,
    targets: &[Target],
    semantics: &Semantics,
    solver: &Solver,
    factor: u32,
    may_never_match: bool,
) -> Proof {
    let patient = Solver { timeout: solver.timeout.saturating_mul(factor), ..solver.clone() };
    if rule.tolerance() != (0, 0.0) {
        return Proof::Open("it states a tolerance".into());
    }
    let mut sizes: Vec<u32> = targets.iter().filter(|&&it| rule.suits(it).is_ok()).map(|it| it.wave_size()).collect();
    sizes.sort_unstable();
    sizes.dedup();
    if sizes.is_empty() {
        return Proof::Open("it applies on none of the targets".into());
    }

    for lanes in sizes {
        let mut translation = Translation::new(rule, lanes, semantics);
        let goal = match translation.goal() {
            Ok(goal) => goal,
            Err(why) => return Proof::Open(why),
        };
        let script = &translation.script;
        if may_never_match && matches!(solver.ask(&script.text(goal.applies, &[])), Answer::Unsatisfiable) {
            return Proof::Refuted("it can never apply: no values meet its conditions".into());
        }
        if goal.differs.is_none() {
            continue;
        }
        let shown: Vec<_> = goal.variables.iter().map(|it| it.1).chain(goal.sides).collect();
        // Time seldom helps with a product of unknowns in bits, so that is tried at length only when all else has failed.
        let first = if script.is_nonlinear() { solver } else { &patient };
        match first.ask(&script.text(goal.is_wrong(script), &shown)) {
            Answer::Unsatisfiable => {}
            Answer::Satisfiable(_) if let Some(operation) = unknown_operation(script) => {
                return Proof::Open(format!("it rests on {operation}"));
            }
            Answer::Satisfiable(values) => {
                return Proof::Refuted(counterexample(&goal.variables, &values, lanes, &translation));
            }
            Answer::Unknown(why) if script.has_floats() => {
                let unknown = unknown_operation(script).map(|operation| format!(", with {operation}"));
                return Proof::Open(format!("{why} on its floating-point arithmetic{}", unknown.unwrap_or_default()));
            }
            Answer::Unknown(why) => {
                let stricter = Translation::new(rule, lanes, semantics).forbidding_poison();
                if !is_refuted_another_way(Question { script, goal: &goal, solver: &patient }, stricter) {
                    return Proof::Unfinished(why);
                }
            }
            Answer::Broken(why) => return Proof::Refuted(why),
        }
        if !translation.depends_on_wave_size() {
            break;
        }
    }
    Proof::Holds
}

/// Tries the likeliest way first. In integers, garbage would hide the polynomials, so `stricter` has none.
fn is_refuted_another_way(in_bits: Question<'_>, mut stricter: Translation<'_>) -> bool {
    let Ok(goal) = stricter.goal() else { return false };
    let in_integers = Question { script: &stricter.script, goal: &goal, ..in_bits };
    let by_cases_in_bits = || in_bits.is_refuted_by_cases_in_bits();
    let by_cases_in_integers = || in_integers.is_refuted_by_cases_in_integers();
    let mut ways: [&dyn Fn() -> bool; 2] = [&by_cases_in_bits, &by_cases_in_integers];
    if in_bits.script.is_nonlinear() {
        ways.reverse();
    }
    ways.iter().any(|way| way())
        || in_integers.is_refuted_in_integers()
        || in_bits.script.is_nonlinear() && in_bits.is_refuted_in_bits()
}

fn unknown_operation(script: &Script) -> Option<String> {
    let function = script.unknown_function()?;
    let opcode = function.split(' ').next()?.trim_start_matches("G_").to_lowercase();
    Some(format!("`{opcode}`, which the solver is not told the meaning of"))
}

fn counterexample<T>(variables: &[(&str, T)], values: &[u128], lanes: u32, translation: &Translation<'_>) -> String {
    let [given @ .., expected, found] = values else {
        return "the solver has found that the two sides can differ".into();
    };
    let given: Vec<String> =
        variables.iter().zip(given).map(|((name, _), bits)| format!("${name} = {bits:#x}")).collect();
    let wave = if translation.depends_on_wave_size() { format!("in wave{lanes}, ") } else { String::new() };
    format!("{wave}with {}: the source gives {expected:#x}, and the result {found:#x}", given.join(", "))
}

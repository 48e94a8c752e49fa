//! Proves a rule with an SMT solver: there are no values for which it applies and its two sides differ.
//!
//! One lane stands for all. An operation that [`operations`] cannot spell is an unknown function, which is enough where
//! both sides use it alike.

mod floats;
mod instructions;
mod integers;
mod operations;
mod rule;
mod script;
mod solver;
#[cfg(test)]
mod tests;

use gcn_codegen::semantics::Semantics;
use gcn_isa::Target;
use gcn_isa::rules::Rule;

use self::rule::Translation;
use self::solver::Answer;
pub use self::solver::Solver;

pub enum Proof {
    Holds,
    /// With the counterexample, or what else is wrong.
    Refuted(String),
    /// With the reason.
    Open(String),
}

/// Proves a rule in each wave size that it applies in. One that `may_never_match` must be shown to match at all.
pub fn prove(rule: Rule, targets: &[Target], semantics: &Semantics, solver: &Solver, may_never_match: bool) -> Proof {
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
        let Some(differs) = goal.differs else { continue };
        let shown: Vec<_> = goal.variables.iter().map(|it| it.1).chain(goal.sides).collect();
        let is_wrong = script.and(goal.applies, differs);
        match solver.ask(&script.text(is_wrong, &shown)) {
            Answer::Unsatisfiable => {}
            Answer::Satisfiable(_) if script.has_unknown_functions() => {
                return Proof::Open("it rests on an operation that the solver is not told the meaning of".into());
            }
            Answer::Satisfiable(values) => {
                return Proof::Refuted(counterexample(&goal.variables, &values, lanes, &translation));
            }
            Answer::Unknown(_) if script.other_ways(is_wrong).iter().any(|cases| solver.refutes_all(cases)) => {}
            Answer::Unknown(why) => return Proof::Open(why),
            Answer::Broken(why) => return Proof::Refuted(why),
        }
        if !translation.depends_on_wave_size() {
            break;
        }
    }
    Proof::Holds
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

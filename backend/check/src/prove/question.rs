//! Asks whether a rule can be wrong in smaller or easier questions, for when the solver cannot answer the whole.

use super::integers;
use super::linear::{Effort, System};
use super::rule::Goal;
use super::script::{Bits, Script};
use super::solver::Solver;

/// Whether some values make a rule wrong.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub script: &'a Script,
    pub goal: &'a Goal,
    pub solver: &'a Solver,
}

impl Question<'_> {
    pub fn is_refuted_in_bits(self) -> bool {
        self.refutes_in_bits(self.goal.is_wrong(self.script))
    }

    pub fn is_refuted_in_integers(self) -> bool {
        self.refutes_in_integers(self.goal.is_wrong(self.script), None)
    }

    /// For each value of the term that the script suggests, and then for all others.
    pub fn is_refuted_by_cases_in_integers(self) -> bool {
        let Some((term, values)) = self.script.cases() else { return false };
        let is_wrong = self.goal.is_wrong(self.script);
        values.iter().all(|&value| self.refutes_in_integers(is_wrong, Some((term, value))))
            && self.is_refuted_in_other_cases(term, &values)
    }

    /// The same.
    pub fn is_refuted_by_cases_in_bits(self) -> bool {
        let s = self.script;
        let Some((term, values)) = s.cases() else { return false };
        let is_wrong = self.goal.is_wrong(s);
        values.iter().all(|&value| self.refutes_in_bits(s.and(is_wrong, s.is(term, value))))
            && self.is_refuted_in_other_cases(term, &values)
    }

    /// Most rules do not even apply there, which is quicker to show.
    fn is_refuted_in_other_cases(self, term: Bits, values: &[u64]) -> bool {
        let s = self.script;
        let is_other = s.not(s.any(values.iter().map(|&value| s.is(term, value))));
        let is_wrong = s.and(self.goal.is_wrong(s), is_other);
        self.refutes_in_bits(s.and(self.goal.applies, is_other))
            || self.refutes_in_bits(is_wrong)
            || self.refutes_in_integers(is_wrong, None)
    }

    fn refutes_in_bits(self, truth: Bits) -> bool {
        self.solver.refutes(&self.script.text(truth, &[]))
    }

    fn refutes_in_integers(self, truth: Bits, known: Option<(Bits, u64)>) -> bool {
        let variables: Vec<Bits> = self.goal.variables.iter().map(|it| it.1).collect();
        let systems = integers::systems(&self.script.shapes(), truth, known, &variables);
        let is_refuted =
            |system: &System| Effort::ALL.iter().any(|&effort| self.solver.refutes(&system.question(effort)));
        systems.iter().all(is_refuted)
    }
}

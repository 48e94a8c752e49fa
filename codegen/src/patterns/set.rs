//! The checked rules of some records.

use super::lower::{self, Matcher};
use super::table::{Origin, Table};
use super::vocabulary::Word;
use super::{Kind, Rule, Vocabulary, Written, conflicts, derive, read};
use crate::emit::tables::defs_path;
use crate::model::Model;
use crate::semantics::{Expr, ExprKind, Meaning, Semantics};
use crate::tablegen::{Error, Record, Records};

/// Rules that have been read and typed. A rule's number is its position.
pub struct PatternSet<'r> {
    pub(super) vocabulary: Vocabulary,
    all: &'r Records,
    /// The record of each: a pattern, or an instruction whose semantics it is.
    records: Vec<Record<'r>>,
    rules: Vec<Rule>,
    written: Vec<Written>,
}

impl<'r> PatternSet<'r> {
    /// Reads the patterns among some records.
    pub fn new(all: &'r Records, records: impl Iterator<Item = Record<'r>>) -> Result<Self, Error> {
        let vocabulary = Vocabulary::new(all)?;
        let mut set = Self { vocabulary, all, records: Vec::new(), rules: Vec::new(), written: Vec::new() };
        let mut errors = Vec::new();
        for record in records.filter(|record| record.is_a("Pattern")) {
            match read::from_record(record, &set.vocabulary) {
                Ok((written, rule)) => {
                    set.records.push(record);
                    set.rules.push(rule);
                    set.written.push(written);
                }
                Err(error) => errors.push(error),
            }
        }
        if !errors.is_empty() {
            errors.extend(set.matchers().err());
        }
        Error::merge_all(errors).map(|()| set)
    }

    /// All patterns, and the rules that are derived from instructions.
    pub fn of_all(records: &'r Records, semantics: &Semantics) -> Result<Self, Error> {
        let mut set = Self::new(records, records.defs())?;
        for (record, rule) in derive::rules(records, semantics, &set.vocabulary)? {
            set.records.push(record);
            set.rules.push(rule);
        }
        Ok(set)
    }

    /// The record of each rule.
    pub fn records(&self) -> &[Record<'r>] {
        &self.records
    }

    fn lower<'a>(&self, number: usize, rule: &'a Rule) -> Result<Vec<Matcher<'a>>, Error> {
        let record = self.records[number];
        lower::matchers(rule, number, &self.vocabulary).map_err(|fault| match self.written.get(number) {
            Some(written) => {
                let error = written.place(rule, fault);
                written.error_at(record, &error.path, error.message)
            }
            None => record.error(fault.message),
        })
    }

    /// Those of all rules, in the order in which they are tried.
    pub(super) fn matchers(&self) -> Result<Vec<Matcher<'_>>, Error> {
        let lowered = self.rules.iter().enumerate().map(|(number, rule)| self.lower(number, rule));
        let mut matchers: Vec<_> = crate::model::all(lowered)?.into_iter().flatten().collect();
        matchers.sort_by_cached_key(Matcher::precedence);
        Ok(matchers)
    }

    /// The same, if none can never win and no two tie.
    pub(super) fn unambiguous_matchers(&self, model: &Model<'_>) -> Result<Vec<Matcher<'_>>, Error> {
        let matchers = self.matchers()?;
        Error::merge_all(conflicts::find(&matchers, &self.records, model)?).map(|()| matchers)
    }

    /// Makes the checks that a build does.
    pub fn check(&self, model: &Model<'_>) -> Result<(), Error> {
        self.unambiguous_matchers(model).map(drop)
    }

    pub(super) fn table(&self, matchers: &[Matcher<'_>]) -> Table {
        let origin = |number: usize| {
            let record = self.records[number];
            let name = if record.is_anonymous() { String::new() } else { record.name().to_owned() };
            Origin { name, file: defs_path(self.all, record), line: record.location().line() }
        };
        Table::new(matchers, origin, &self.vocabulary)
    }

    /// The table of one rule.
    pub fn table_of(&self, number: usize) -> Result<Table, Error> {
        Ok(self.table(&self.lower(number, &self.rules[number])?))
    }

    /// The instructions that a rule builds.
    pub fn instructions_of(&self, number: usize) -> impl Iterator<Item = &str> {
        let operators = self.rules[number].result.nodes().filter_map(Expr::operator);
        operators.filter(|name| self.vocabulary.word(name) == Some(&Word::Instruction))
    }

    /// The table of a selection pattern as a combine, with the semantics of each instruction in its place. That can be
    /// checked by a build that lacks the instructions.
    pub fn spelled_out(&self, number: usize, semantics: &Semantics) -> Option<Table> {
        let mut rule = self.rules[number].clone();
        rule.result = self.spell_out(&rule.result, semantics)?;
        rule.settings.kind = Kind::Combine;
        rule.settings.features.clear();
        Some(self.table(&self.lower(number, &rule).ok()?))
    }

    fn spell_out(&self, expr: &Expr, semantics: &Semantics) -> Option<Expr> {
        let ExprKind::Op { operator, args } = &expr.kind else { return Some(expr.clone()) };
        let args = args.iter().map(|arg| self.spell_out(arg, semantics)).collect::<Option<Vec<_>>>()?;
        if self.vocabulary.word(operator) != Some(&Word::Instruction) {
            let is_mask = operator == "raw" && (expr.ty.bits() == 1) != (args[0].ty.bits() == 1);
            return (!is_mask)
                .then(|| Expr { kind: ExprKind::Op { operator: operator.clone(), args }, ..expr.clone() });
        }
        let described = semantics.described(operator)?;
        let Meaning::Values(values) = &described.meaning else { return None };
        let sources = &described.operands[values.results.len()..];
        let given = |name: &str| args.get(sources.iter().position(|source| source.0 == name)?);
        let has_all = values.results[0].nodes().filter_map(Expr::variable).all(|name| given(name).is_some());
        let value = values.results[0].substitute(&given);
        (has_all && args.len() == sources.len()).then(|| Expr { name: expr.name.clone().or(value.name), ..value })
    }
}

//! The rules that a pass tries before its generated matchers, and the record of what they did.

use std::cmp::Reverse;
use std::sync::{Mutex, PoisonError};

use super::{BUILT_IN, Host, Patterns, Rewriting, Rule, Selecting, Stage, Stop};
use crate::{Opcode, Operator, Rewriter, Selector, Unit};

/// One entry of the journal of a [`RuleSet`].
#[derive(Clone, Copy, Debug)]
pub enum Event {
    /// The selector turns to an operation.
    Selecting {
        /// The index of the operation in its function.
        operation: usize,
        /// The index that the first instruction built for it gets.
        first_built: usize,
    },
    /// A rule was tried.
    Tried {
        /// The offset in the input of the operation.
        source: u32,
        /// The rule.
        rule: Rule,
        /// What stopped it, unless it won.
        stop: Option<Stop>,
    },
}

/// Rules by their root operation.
#[derive(Debug)]
pub struct RuleSet {
    /// Sorted by root, and then in the order in which they are tried.
    rules: Vec<Rule>,
    /// Where the rules of each opcode start, and then their end.
    starts: Vec<u32>,
    journal: Option<Mutex<Vec<Event>>>,
}

impl RuleSet {
    /// The rules of each tier come before those of the next. Within one, they go by priority and then in order.
    pub fn new(tiers: &[&[&'static Patterns]]) -> Self {
        Self::index(Self::order(tiers), None)
    }

    /// The same, followed by all the built-in rules, so that it makes every decision. It keeps a journal of them.
    pub fn recording(tiers: &[&[&'static Patterns]]) -> Self {
        Self::index(Self::order(tiers).into_iter().chain(BUILT_IN.rules()).collect(), Some(Mutex::default()))
    }

    fn order(tiers: &[&[&'static Patterns]]) -> Vec<Rule> {
        let mut rules = Vec::new();
        for tier in tiers {
            let start = rules.len();
            rules.extend(tier.iter().flat_map(|patterns| patterns.rules()));
            rules[start..].sort_by_key(|rule| Reverse(rule.row.priority));
        }
        rules
    }

    fn index(mut rules: Vec<Rule>, journal: Option<Mutex<Vec<Event>>>) -> Self {
        rules.sort_by_key(|rule| rule.root());
        let start = |index: usize| rules.partition_point(|rule| rule.root().index() < index) as u32;
        Self { starts: (0..=Opcode::COUNT).map(start).collect(), rules, journal }
    }

    /// Adds to the journal, if there is one.
    #[inline]
    pub fn record(&self, event: Event) {
        if let Some(journal) = &self.journal {
            journal.lock().unwrap_or_else(PoisonError::into_inner).push(event);
        }
    }

    /// Empties the journal.
    pub fn take_journal(&self) -> Vec<Event> {
        let take = |journal: &Mutex<_>| std::mem::take(&mut *journal.lock().unwrap_or_else(PoisonError::into_inner));
        self.journal.as_ref().map(take).unwrap_or_default()
    }

    /// Builds the result of the first rule of a stage that applies to an operation from `source` in the input.
    pub fn rewrite<C: Rewriter>(
        &self,
        operator: Operator,
        stage: Stage,
        cx: &mut C,
        args: &[C::Value],
        source: u32,
    ) -> Option<C::Value> {
        self.apply::<Rewriting, C>(operator, stage, cx, args, source)
    }

    /// Builds the instructions of the first selection pattern that applies.
    pub fn select<C: Selector>(
        &self,
        operator: Operator,
        unit: Unit,
        cx: &mut C,
        args: &[C::Value],
        source: u32,
    ) -> Option<C::Value> {
        self.apply::<Selecting, C>(operator, Stage::Selection(unit), cx, args, source)
    }

    fn apply<S, C: Host<S>>(
        &self,
        operator: Operator,
        stage: Stage,
        cx: &mut C,
        args: &[C::Value],
        source: u32,
    ) -> Option<C::Value> {
        let [start, end] = [0, 1].map(|step| self.starts[operator.opcode.index() + step] as usize);
        let test = |&rule: &Rule| {
            let outcome = rule.test(cx, args);
            self.record(Event::Tried { source, rule, stop: outcome.as_ref().err().copied() });
            outcome.ok()
        };
        let found = self.rules[start..end].iter().filter(|rule| rule.is_for(operator, stage)).find_map(test)?;
        Some(found.build(cx))
    }
}

impl Patterns {
    /// Builds the instructions of its first rule that applies. It needs no index, and suits a table of few rules.
    #[inline]
    pub fn select<C: Selector>(
        &'static self,
        operator: Operator,
        unit: Unit,
        cx: &mut C,
        args: &[C::Value],
    ) -> Option<C::Value> {
        let mut rules = self.rules().filter(|rule| rule.is_for(operator, Stage::Selection(unit)));
        let found = rules.find_map(|rule| rule.test::<Selecting, C>(cx, args).ok())?;
        Some(found.build::<Selecting, C>(cx))
    }
}

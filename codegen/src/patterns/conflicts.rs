//! Finds the written patterns that can never win, and those that tie with another.
//!
//! Conditions are not evaluated: two that differ are taken to hold sometimes together and sometimes alone. Derived rules
//! are exempt. Each is right by construction, and of two that tie, the instruction that is defined first wins.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::Kind;
use super::lower::{Matcher, types};
use crate::model::{Model, Target};
use crate::semantics::{Expr, ExprKind};
use crate::tablegen::{Error, Record};

/// A matcher, and whether it applies on each target.
struct Candidate<'a> {
    matcher: &'a Matcher<'a>,
    applies: Vec<bool>,
    tests: BTreeSet<&'a str>,
}

/// `matchers` are sorted by precedence, and `records` has the record of each rule.
pub(super) fn find(matchers: &[Matcher<'_>], records: &[Record<'_>], model: &Model<'_>) -> Result<Vec<Error>, Error> {
    let targets = model.targets()?;
    let mut candidates = candidates(matchers, &targets, model)?;
    let mut errors = BTreeMap::new();
    let mut reject = |matcher: &Matcher<'_>, cause: &str, finish: &dyn Fn(Error) -> Error| {
        let error =
            || finish(records[matcher.number].error(format!("the pattern for `{}` {cause}", matcher.rule.source)));
        errors.entry(matcher.number).or_insert_with(error);
    };

    for index in (0..matchers.len()).filter(|&index| !matchers[index].rule.is_derived) {
        let matcher = &matchers[index];
        if !candidates[index].applies.contains(&true) {
            reject(matcher, "can never win", &|error| {
                error.with_help("no processor has all the instructions and features that it needs")
            });
        } else if matcher.kind() == Kind::Expand {
            let mut applies = candidates[index].applies.clone();
            let selections = candidates.iter().filter(|other| makes_selectable(other.matcher, matcher));
            let winners = give_way(&mut applies, selections);
            if !applies.contains(&true) {
                reject(matcher, "can never win", &|error| {
                    noting(error, &winners, records, "this selects the operation, so it is not expanded")
                });
            }
            candidates[index].applies = applies;
        }
    }

    for group in candidates.chunk_by(|a, b| a.matcher.heading_key() == b.matcher.heading_key()) {
        let written = || group.iter().enumerate().filter(|(_, it)| !it.matcher.rule.is_derived);
        let mut can_win = BTreeSet::new();
        let mut hidden = Vec::new();
        for (index, later) in written() {
            let earlier = || group[..index].iter().filter(|it| it.matcher.number != later.matcher.number);
            let mut applies = later.applies.clone();
            let winners = give_way(&mut applies, earlier().filter(|it| it.tests.is_subset(&later.tests)));
            if applies.contains(&true) {
                can_win.insert(later.matcher.number);
            } else {
                hidden.push((later.matcher, winners));
            }
        }
        for (matcher, winners) in hidden.iter().filter(|it| !can_win.contains(&it.0.number)) {
            reject(matcher, "can never win", &|error| {
                noting(error, winners, records, "this one comes first, and matches whenever it does")
            });
        }
        for (index, later) in written() {
            let tie = group[..index].iter().find_map(|earlier| Some((earlier.matcher, ties(earlier, later)?)));
            let Some((other, target)) = tie else { continue };
            reject(later.matcher, "is ambiguous", &|error| {
                let note = format!("`{}` can match the same code on {}", other.rule.source, targets[target].name);
                error.with_note(records[other.number], note).with_help("give the better one a higher `Priority`")
            });
        }
    }
    Ok(errors.into_values().collect())
}

fn candidates<'a>(
    matchers: &'a [Matcher<'a>],
    targets: &[Target<'_>],
    model: &Model<'_>,
) -> Result<Vec<Candidate<'a>>, Error> {
    let instructions: FxHashMap<_, _> = model.instructions.iter().map(|it| (it.name, it)).collect();
    let candidate = |matcher: &'a Matcher<'a>| {
        let features = matcher.rule.settings.features.iter().map(|name| model.records.require(name));
        let mut needs = model.features.bits(&features.collect::<Result<Vec<_>, _>>()?);
        let mut generations = !0;
        for instruction in matcher.rule.result.nodes().filter_map(|node| instructions.get(node.operator()?)) {
            needs |= instruction.needs;
            generations &= instruction.generations;
        }
        let has_all = |target: &Target<'_>| generations >> target.generation & 1 != 0 && needs & !target.features == 0;
        let tests = matcher.tests.iter().map(|test| &*test.text).collect();
        Ok(Candidate { matcher, applies: targets.iter().map(has_all).collect(), tests })
    };
    matchers.iter().map(candidate).collect()
}

fn makes_selectable(selection: &Matcher<'_>, expansion: &Matcher<'_>) -> bool {
    (selection.kind(), selection.root, selection.types) == (Kind::Vector, expansion.root, expansion.types)
        && selection.is_unconditional()
}

/// Takes from `applies` the targets of some rivals, and gives the numbers of those that took any.
fn give_way<'a>(applies: &mut [bool], rivals: impl Iterator<Item = &'a Candidate<'a>>) -> Vec<usize> {
    let takes_any = |rival: &&Candidate<'_>| {
        let shared = applies.iter_mut().zip(&rival.applies).filter(|(own, other)| **own && **other);
        shared.map(|(own, _)| *own = false).count() > 0
    };
    rivals.filter(takes_any).map(|rival| rival.matcher.number).collect()
}

fn noting(error: Error, rules: &[usize], records: &[Record<'_>], note: &str) -> Error {
    rules.iter().fold(error, |error, &number| error.with_note(records[number], note))
}

/// A target on which only the order of their definitions would decide between two matchers.
fn ties(a: &Candidate<'_>, b: &Candidate<'_>) -> Option<usize> {
    let first = a.matcher;
    let second = b.matcher;
    let is_tie = first.number != second.number
        && first.rank() == second.rank()
        && overlap((&first.source, &first.constants), (&second.source, &second.constants), first.kind());
    a.applies.iter().zip(&b.applies).position(|(&a, &b)| is_tie && a && b)
}

/// A node of a source, and the variables of its pattern that match only constants.
type Shape<'a> = (&'a Expr, &'a [String]);

/// Whether some value has both shapes.
fn overlap(a: Shape<'_>, b: Shape<'_>, kind: Kind) -> bool {
    let is_constant = |(expr, constants): Shape<'_>| {
        matches!(expr.kind, ExprKind::Const(_)) || constants.iter().any(|name| expr.variable() == Some(name))
    };
    match (a.0.operator(), b.0.operator()) {
        (Some("raw"), _) => overlap((&a.0.args()[0], a.1), b, kind),
        (_, Some("raw")) | (Some(_), None) => overlap(b, a, kind),
        (None, None) => a.0.variable().or(b.0.variable()).is_some() || a.0.kind == b.0.kind,
        // A wide constant is a pair of constants too.
        (None, Some(operator)) => !is_constant(a) || operator == "pair",
        (Some(first), Some(second)) => {
            (first, types(a.0, kind), a.0.args().len()) == (second, types(b.0, kind), b.0.args().len())
                && a.0.args().iter().zip(b.0.args()).all(|(x, y)| overlap((x, a.1), (y, b.1), kind))
        }
    }
}

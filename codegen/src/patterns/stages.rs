//! Checks that a rule suits its stage: that its source can occur there, and that its instructions can read each other.

use super::lower::{Result, fault};
use super::vocabulary::{Mark, Vocabulary};
use super::{Kind, Rule, calls};
use crate::semantics::Expr;

pub(super) fn check(rule: &Rule, vocabulary: &Vocabulary) -> Result<()> {
    let kind = rule.settings.kind;
    let is = |node: &Expr, mark| node.operator().is_some_and(|operator| vocabulary.has(operator, mark));
    for node in rule.source.nodes() {
        let operator = node.operator().unwrap_or_default();
        if kind != Kind::Canonical && is(node, Mark::NeverLegal) {
            return fault(
                node,
                format!("`{operator}` never occurs in legalized code; only a `Canonical` pattern sees it"),
            );
        }
        if kind == Kind::Canonical && calls::is_call(node) {
            return fault(
                node,
                "a call must be replaced at every level, and a `Canonical` pattern applies only at -O3",
            );
        }
        if operator == calls::WITH_EFFECTS && (node != &rule.source || !kind.selects()) {
            return fault(node, "a call with effects can only be the root of a `ScalarPat` or a `VectorPat`");
        }
    }

    // The instructions whose registers a value is in.
    let holders = |value: &'_ Expr| -> Vec<Expr> {
        let mut pending = vec![value];
        let mut holders = Vec::new();
        while let Some(node) = pending.pop() {
            match node.operator() {
                Some("raw" | "lo" | "hi" | "pair") => pending.extend(node.args()),
                Some("seq") => pending.extend(node.args().last()),
                _ => holders.push(node.clone()),
            }
        }
        holders
    };
    let scalar_sources = rule.result.nodes().filter(|node| is(node, Mark::ScalarUnit)).flat_map(Expr::args);
    let needed_as_scalars = scalar_sources.chain((kind == Kind::Scalar).then_some(&rule.result));
    match needed_as_scalars.flat_map(holders).find(|node| is(node, Mark::VectorResult)) {
        Some(node) => {
            let name = node.operator().unwrap_or_default();
            fault(&node, format!("`{name}` gives a value for each lane, where one in an SGPR is needed"))
        }
        None => Ok(()),
    }
}

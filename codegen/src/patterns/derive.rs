//! The plain selection rule of each instruction: its semantics, read backwards.

use super::vocabulary::{Mark, Vocabulary};
use super::{Kind, Rule, Settings};
use crate::Type;
use crate::semantics::{Described, Expr, ExprKind, Meaning, Semantics};
use crate::tablegen::{Dag, Error, Record, Records};

/// Legalization widens narrow integers, but for pairs of them in these.
const PACKED: [&str; 7] = ["add", "sub", "mul", "smin", "smax", "umin", "umax"];
/// An instruction with one of these traits does more than its dag shows, or is not to be chosen by it.
const EXCLUDING_TRAITS: [&str; 4] = ["WritesExec", "Convergent", "Mix", "NotSelected"];

/// Each rule, with the record of its instruction.
pub(super) fn rules<'r>(
    records: &'r Records,
    semantics: &Semantics,
    vocabulary: &Vocabulary,
) -> Result<Vec<(Record<'r>, Rule)>, Error> {
    let mut rules = Vec::new();
    for described in semantics.instructions() {
        let record = records.require(&described.name)?;
        let Meaning::Values(values) = &described.meaning else { continue };
        let sources = &described.operands[values.results.len()..];
        let meaning = &values.results[0];
        if values.exec.is_some()
            || !is_plain(record, described.is_scalar)?
            || !is_matchable(meaning, sources, vocabulary)
        {
            continue;
        }
        let unmasked = without_shift_masks(meaning);
        let shapes = [Some(meaning.clone()), (unmasked != *meaning).then_some(unmasked)];
        rules.extend(shapes.into_iter().flatten().map(|source| (record, rule(described, sources, source))));
    }
    Ok(rules)
}

fn rule(described: &Described, sources: &[(String, Type)], source: Expr) -> Rule {
    let args =
        sources.iter().map(|(name, ty)| Expr { kind: ExprKind::Var(name.clone()), ty: *ty, name: None }).collect();
    let kind = if described.is_scalar { Kind::Scalar } else { Kind::Vector };
    Rule {
        settings: Settings { kind, ..Settings::default() },
        result: Expr { kind: ExprKind::Op { operator: described.name.clone(), args }, ty: source.ty, name: None },
        source,
        conditions: Vec::new(),
        domain: Vec::new(),
        is_derived: true,
    }
}

/// Whether any value will do for each of its operands.
fn is_plain(record: Record<'_>, is_scalar: bool) -> Result<bool, Error> {
    let profile: Record<'_> = record.get("Operands")?;
    for holder in [record, profile, record.get("Kind")?] {
        if holder.get::<Vec<Record<'_>>>("Traits")?.iter().any(|each| EXCLUDING_TRAITS.contains(&each.name())) {
            return Ok(false);
        }
    }
    // A vector instruction with a scalar result is slower than either unit's own.
    let is_sgpr =
        |operand: Record<'_>| operand.is_a("Sgpr") && operand.get("IsMask").is_ok_and(|is_mask: bool| !is_mask);
    if !is_scalar && profile.get::<Dag<'_>>("Results")?.args().filter_map(|(value, _)| value.to()).any(is_sgpr) {
        return Ok(false);
    }
    let operands = profile.get::<Dag<'_>>("Sources")?.args().filter_map(|(value, _)| value.to::<Record<'_>>());
    for operand in operands.filter(|operand| operand.is_a("Operand")) {
        let accepts: Vec<Record<'_>> = operand.get("Accepts")?;
        let takes_registers = accepts.is_empty() || accepts.iter().any(|kind| matches!(kind.name(), "SGPR" | "VGPR"));
        if operand.get("IsTied")? || !takes_registers {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether legal code can have this shape, and gives every source a value.
fn is_matchable(meaning: &Expr, sources: &[(String, Type)], vocabulary: &Vocabulary) -> bool {
    let is_legal = |node: &Expr| {
        let is_packed = node.operator().is_some_and(|operator| PACKED.contains(&operator)) && node.ty.bits() == 32;
        let works_on_narrow = |arg: &Expr| {
            !arg.ty.is_float() && matches!(arg.ty.scalar_bits, 8 | 16) && arg.ty == node.args()[0].ty && !is_packed
        };
        node.operator().is_none_or(|operator| operator != "pack" && !vocabulary.has(operator, Mark::NeverLegal))
            && !node.args().iter().any(works_on_narrow)
    };
    let is_source = |name: &str| sources.iter().any(|source| source.0 == name);
    meaning.operator().is_some()
        && (meaning.ty.bits() != 16 || meaning.ty.is_float())
        && meaning.nodes().all(|node| is_legal(node) && node.variable().is_none_or(is_source))
        && sources.iter().all(|source| meaning.nodes().any(|node| node.variable() == Some(&source.0)))
}

/// An instruction masks the amount of a shift. That does no harm where a larger amount would give poison.
fn without_shift_masks(expr: &Expr) -> Expr {
    let ExprKind::Op { operator, args } = &expr.kind else { return expr.clone() };
    let mut args: Vec<Expr> = args.iter().map(without_shift_masks).collect();
    if matches!(operator.as_str(), "shl" | "lshr" | "ashr")
        && args[1].operator() == Some("and")
        && args[1].args()[1].kind == ExprKind::Const(u64::from(expr.ty.scalar_bits) - 1)
    {
        args[1] = args[1].args()[0].clone();
    }
    Expr { kind: ExprKind::Op { operator: operator.clone(), args }, ..expr.clone() }
}

//! Reads a `Pattern` record, and infers its types.

use super::vocabulary::{RULE, Vocabulary};
use super::{Kind, Rule};
use crate::semantics::{Tree, TreeKind, Variables, infer};
use crate::tablegen::{Dag, Error, Record};

pub(super) fn rule<'r>(record: Record<'r>, vocabulary: &Vocabulary) -> Result<Rule<'r>, Error> {
    let kinds = [
        ("Combine", Kind::Combine),
        ("Expand", Kind::Expand),
        ("ScalarPat", Kind::Scalar),
        ("VectorPat", Kind::Vector),
    ];
    let Some((_, kind)) = kinds.into_iter().find(|(class, _)| record.is_a(class)) else {
        return Err(record.error("a pattern is a `Combine`, an `Expand`, a `ScalarPat` or a `VectorPat`"));
    };
    let tree = |field| Tree::from_dag(record.get::<Dag<'_>>(field)?).map_err(|cause| record.error(cause));
    let conditions = match tree("When")?.kind {
        TreeKind::Op { operator, args } if operator == "all" => args,
        _ => return Err(record.error("conditions are written `(all X, Y, ...)`")),
    };
    let args = [tree("Source")?, nest_sequences(tree("Result")?)].into_iter().chain(conditions).collect();
    let whole = TreeKind::Op { operator: RULE.to_owned(), args }.into();
    let (typed, _) =
        infer(&whole, &Variables::new(), None, &|name| vocabulary.signature(name).cloned()).map_err(|error| {
            let part = ["source", "result"].get(error.path.first().copied().unwrap_or(0)).unwrap_or(&"conditions");
            record.error(format!("in the {part} of this pattern: {error}"))
        })?;
    Ok(Rule {
        origin: record,
        kind,
        source: typed.args()[0].clone(),
        result: typed.args()[1].clone(),
        conditions: typed.args()[2..].to_vec(),
        features: record.get::<Vec<Record<'_>>>("Needs")?.iter().map(|feature| feature.name().to_owned()).collect(),
        priority: record.get("Priority")?,
        keeps_flags: record.get("KeepsFlags")?,
    })
}

/// Turns `(seq A, B, C)` into `(seq A, (seq B, C))`, which has a signature.
fn nest_sequences(mut tree: Tree) -> Tree {
    if let TreeKind::Op { operator, args } = &mut tree.kind {
        if operator == "seq" && args.len() > 2 {
            let rest = TreeKind::Op { operator: operator.clone(), args: args.split_off(1) };
            args.push(rest.into());
        }
        *args = std::mem::take(args).into_iter().map(nest_sequences).collect();
    }
    tree
}

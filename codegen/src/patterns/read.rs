//! Reads a pattern as it was written, and infers its types.

use super::lower::Fault;
use super::vocabulary::{RULE, Vocabulary};
use super::{Kind, Rule, Settings, calls};
use crate::semantics::{Expr, Tree, TreeKind, TypeError, Variables, infer};
use crate::tablegen::{Dag, Error, Record};

/// A pattern before its types are inferred.
#[derive(Clone, Debug)]
pub struct Written {
    /// What it matches.
    pub source: Tree,
    /// What it builds.
    pub result: Tree,
    /// The conditions of `When`.
    pub conditions: Vec<Tree>,
    /// The conditions of `Domain`.
    pub domain: Vec<Tree>,
    /// Its other fields.
    pub settings: Settings,
}

/// The rule of a record of class `Pattern`, and what it was made from.
pub(super) fn from_record(record: Record<'_>, vocabulary: &Vocabulary) -> Result<(Written, Rule), Error> {
    let Some((_, kind)) = Kind::CLASSES.into_iter().find(|(class, _)| record.is_a(class)) else {
        return Err(
            record.error("a pattern is a `Canonical`, a `Combine`, an `Expand`, a `ScalarPat` or a `VectorPat`")
        );
    };
    let tree = |field| Tree::from_dag(record.get::<Dag<'_>>(field)?).map_err(|cause| record.error(cause));
    let conditions = |field| match tree(field)?.kind {
        TreeKind::Op { operator, args } if operator == "all" => Ok(args),
        _ => Err(record.error("conditions are written `(all X, Y, ...)`")),
    };
    let absolute_error = record.get::<&str>("AbsoluteError")?.parse();
    let settings = Settings {
        kind,
        features: record.get::<Vec<Record<'_>>>("Needs")?.iter().map(|feature| feature.name().to_owned()).collect(),
        priority: record.get("Priority")?,
        keeps_flags: record.get("KeepsFlags")?,
        ulps: record.get("Ulps")?,
        absolute_error: absolute_error.map_err(|_| record.error("`AbsoluteError` is a number, such as \"1e-6\""))?,
    };
    let source = tree("Source")?;
    let result = tree("Result")?;
    let written = Written { source, result, conditions: conditions("When")?, domain: conditions("Domain")?, settings };
    let rule = written.typed(vocabulary).map_err(|error| {
        let part = ["source", "result"].get(error.path.first().copied().unwrap_or(0)).unwrap_or(&"conditions");
        written.error_at(record, &error.path, format!("in the {part} of this pattern: {error}"))
    })?;
    Ok((written, rule))
}

impl Written {
    /// The source, the result, each condition, and each condition of the domain.
    pub fn parts(&self) -> impl Iterator<Item = &Tree> {
        [&self.source, &self.result].into_iter().chain(&self.conditions).chain(&self.domain)
    }

    /// An error of this pattern's record at the end of a path, which starts with an index into [`Self::parts`].
    pub(super) fn error_at(&self, record: Record<'_>, path: &[usize], message: String) -> Error {
        let mut trees: Vec<&Tree> = self.parts().collect();
        let mut nodes = Vec::new();
        for tree in path.iter().map_while(|&index| {
            let tree = *trees.get(index)?;
            trees = tree.args().iter().collect();
            Some(tree)
        }) {
            nodes.push(tree.to_string());
        }
        record.error_at(&nodes.iter().map(String::as_str).collect::<Vec<_>>(), message)
    }

    pub(super) fn typed(&self, vocabulary: &Vocabulary) -> Result<Rule, TypeError> {
        let mut args: Vec<Tree> = self.parts().cloned().map(nest_sequences).collect();
        let call = calls::operation_for(&self.result, vocabulary);
        calls::rename(&mut args[0], call);
        let whole = TreeKind::Op { operator: RULE.to_owned(), args }.into();
        let (typed, _) = infer(&whole, &Variables::new(), None, &|name| vocabulary.signature(name).cloned())
            .map_err(|error| self.error(error.message, &error.path))?;
        let (conditions, domain) = typed.args()[2..].split_at(self.conditions.len());
        Ok(Rule {
            settings: self.settings.clone(),
            source: calls::numbered(typed.args()[0].clone()),
            result: typed.args()[1].clone(),
            conditions: conditions.to_vec(),
            domain: domain.to_vec(),
            is_derived: false,
        })
    }

    /// Finds the node that a fault of this pattern's `rule` is about.
    pub(super) fn place(&self, rule: &Rule, fault: Fault) -> TypeError {
        let parts = [&rule.source, &rule.result].into_iter().chain(&rule.conditions).chain(&rule.domain);
        self.error(fault.message, &path_to(&fault.node, parts).unwrap_or_default())
    }

    /// An error at a path through nested sequences, with its path through the written ones.
    fn error(&self, message: String, nested: &[usize]) -> TypeError {
        let mut path = Vec::new();
        let mut args: Vec<&Tree> = self.parts().collect();
        let mut is_sequence = false;
        let mut skipped = 0;
        for &index in nested {
            if is_sequence && index == 1 && args.len() - skipped > 2 {
                skipped += 1;
                continue;
            }
            path.push(skipped + index);
            let TreeKind::Op { operator, args: inner } = &args[skipped + index].kind else { break };
            (args, is_sequence, skipped) = (inner.iter().collect(), operator == "seq", 0);
        }
        TypeError { message, path }
    }
}

fn path_to<'a>(node: &Expr, roots: impl Iterator<Item = &'a Expr>) -> Option<Vec<usize>> {
    roots.enumerate().find_map(|(index, root)| {
        let rest = if root == node { Vec::new() } else { path_to(node, root.args().iter())? };
        Some([index].into_iter().chain(rest).collect())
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

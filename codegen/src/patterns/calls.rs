//! `(call "name", ...)` in a source.
//!
//! The compiler turns such a call into an operation whose first source is a number, which stands for the name and the
//! types. So a pattern for it is like any other.

use std::hash::BuildHasher;

use super::vocabulary::{Mark, Vocabulary};
use crate::semantics::{Expr, ExprKind, Tree, TreeKind};

const PURE: &str = "named_operation";
pub(super) const WITH_EFFECTS: &str = "named_call";

/// The operation that a call becomes. It may be moved or dropped if its replacement may.
pub(super) fn operation_for(result: &Tree, vocabulary: &Vocabulary) -> &'static str {
    fn has_effects(tree: &Tree, vocabulary: &Vocabulary) -> bool {
        matches!(&tree.kind, TreeKind::Op { operator, .. } if vocabulary.has(operator, Mark::Effects))
            || tree.args().iter().any(|arg| has_effects(arg, vocabulary))
    }
    if has_effects(result, vocabulary) { WITH_EFFECTS } else { PURE }
}

fn is_callee(name: Option<&str>) -> bool {
    name.is_some_and(|name| name.starts_with('@'))
}

pub(super) fn is_call(node: &Expr) -> bool {
    node.args().first().is_some_and(|first| is_callee(first.name.as_deref()))
}

/// Gives each call of a source its operation.
pub(super) fn rename(source: &mut Tree, operation: &str) {
    if let TreeKind::Op { operator, args } = &mut source.kind {
        if args.first().is_some_and(|first| is_callee(first.name.as_deref())) {
            *operator = operation.into();
        }
        for arg in args.iter_mut() {
            rename(arg, operation);
        }
    }
}

/// Gives each its number.
pub(super) fn numbered(mut source: Expr) -> Expr {
    let has_number = is_call(&source);
    if let ExprKind::Op { args, .. } = &mut source.kind {
        *args = std::mem::take(args).into_iter().map(numbered).collect();
        if has_number {
            let types: Vec<_> = args.iter().map(|arg| arg.ty).collect();
            let hash = rustc_hash::FxBuildHasher.hash_one(format!("{:?} {types:?} {}", args[0].name, source.ty));
            args[0].kind = ExprKind::Const(hash >> 32 ^ hash & u64::from(u32::MAX));
        }
    }
    source
}

//! What instructions mean: typed expressions over the generic operations.
//!
//! A [`Tree`] is an expression as it was written. [`infer`] gives every node a type, from the [`Signature`]s of its
//! operators, and returns an [`Expr`]. Neither borrows from TableGen, so patterns and macros use them too.
//!
//! [`Semantics`] has the checked expressions of every instruction. The emulator's kernels and the dispatch of the
//! constant folder are generated from it.

mod emit_alu;
mod emit_fold;
mod expr;
mod infer;
mod meaning;
mod read;
mod rust;
mod signature;
#[cfg(test)]
mod tests;

pub use emit_alu::emit_alu;
pub use emit_fold::emit_fold;
pub use expr::{Expr, ExprKind, Tree, TreeKind};
pub use infer::{TypeError, Variables, infer};
pub use meaning::{Argument, Described, Meaning, Semantics, Values};
pub use read::{Operator, Operators};
pub use signature::{Constraint, Signature, Size, Slot};

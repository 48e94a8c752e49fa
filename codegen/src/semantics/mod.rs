//! What instructions mean: typed expressions over the generic operations.
//!
//! A [`Tree`] is an expression as it was written. [`infer`] gives every node a type, from the [`Signature`]s of its
//! operators, and returns an [`Expr`]. Neither borrows from TableGen, so patterns and macros use them too.

mod expr;
mod infer;
mod signature;

pub use expr::{Expr, ExprKind, Tree, TreeKind};
pub use infer::{TypeError, Variables, infer};
pub use signature::{Constraint, Signature, Size, Slot};

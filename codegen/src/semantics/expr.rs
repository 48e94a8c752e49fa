//! Expressions, before and after their types are inferred.

use std::fmt;

use crate::Type;

/// An expression as it was written.
#[derive(Clone, PartialEq, Debug)]
pub struct Tree {
    /// What the node is.
    pub kind: TreeKind,
    /// Its type, where `(f32 X)` or `f32:$x` states one.
    pub ty: Option<Type>,
    /// The name that `(...):$name` gives its value.
    pub name: Option<String>,
}

/// A node of a [`Tree`].
#[derive(Clone, PartialEq, Debug)]
pub enum TreeKind {
    /// `$name`, without the dollar sign.
    Var(String),
    /// The raw bits of a constant of any type. A negative number is cut to the type's width.
    Int(i64),
    /// A floating-point constant, rounded to its type. A vector has it in every element.
    Float(f64),
    /// An operator and its arguments.
    Op {
        /// The name of the operator's record.
        operator: String,
        /// Its sources.
        args: Vec<Tree>,
    },
}

impl From<TreeKind> for Tree {
    fn from(kind: TreeKind) -> Self {
        Self { kind, ty: None, name: None }
    }
}

impl Tree {
    /// The arguments of an operator. A leaf has none.
    pub fn args(&self) -> &[Self] {
        if let TreeKind::Op { args, .. } = &self.kind { args } else { &[] }
    }

    /// The first argument of `(call "name", ...)`: a constant that is named for the callee.
    pub fn callee(name: &str) -> Self {
        Self { kind: TreeKind::Int(0), ty: Some(Type::int(32)), name: Some(format!("@{name}")) }
    }
}

/// Without its types.
impl fmt::Display for Tree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(callee) = self.name.as_deref().and_then(|name| name.strip_prefix('@')) {
            return write!(f, "{callee:?}");
        }
        match &self.kind {
            TreeKind::Var(name) => write!(f, "${name}")?,
            TreeKind::Int(number) => write!(f, "{number}")?,
            TreeKind::Float(number) => write!(f, "\"{number:?}\"")?,
            TreeKind::Op { operator, args } => {
                let args: Vec<String> = args.iter().map(|arg| format!(" {arg}")).collect();
                write!(f, "({operator}{})", args.join(","))?;
            }
        }
        self.name.iter().try_for_each(|name| write!(f, ":${name}"))
    }
}

/// An expression in which every node has a type.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Expr {
    /// What the node is.
    pub kind: ExprKind,
    /// The type of its value.
    pub ty: Type,
    /// The name that `(...):$name` gives its value.
    pub name: Option<String>,
}

/// A node of an [`Expr`].
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum ExprKind {
    /// `$name`, without the dollar sign.
    Var(String),
    /// The bits of a constant, widened with zeros.
    Const(u64),
    /// An operator and its arguments.
    Op {
        /// The name of the operator's record.
        operator: String,
        /// Its sources.
        args: Vec<Expr>,
    },
}

impl Expr {
    /// The arguments of an operator. A leaf has none.
    pub fn args(&self) -> &[Expr] {
        match &self.kind {
            ExprKind::Op { args, .. } => args,
            ExprKind::Var(_) | ExprKind::Const(_) => &[],
        }
    }

    /// The name of the operator, unless this is a leaf.
    pub fn operator(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::Op { operator, .. } => Some(operator),
            ExprKind::Var(_) | ExprKind::Const(_) => None,
        }
    }

    /// The name of the variable, if this is one.
    pub fn variable(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::Var(name) => Some(name),
            ExprKind::Const(_) | ExprKind::Op { .. } => None,
        }
    }

    /// Every node, parents before their arguments, from left to right.
    pub fn nodes(&self) -> impl Iterator<Item = &Expr> {
        let mut stack = vec![self];
        std::iter::from_fn(move || {
            let node = stack.pop()?;
            stack.extend(node.args().iter().rev());
            Some(node)
        })
    }

    /// A copy in which each variable for which `value` gives an expression is that expression.
    pub fn substitute<'a>(&self, value: &impl Fn(&str) -> Option<&'a Expr>) -> Expr {
        match &self.kind {
            ExprKind::Var(name) => value(name).unwrap_or(self).clone(),
            ExprKind::Const(_) => self.clone(),
            ExprKind::Op { operator, args } => {
                let args = args.iter().map(|arg| arg.substitute(value)).collect();
                Expr { kind: ExprKind::Op { operator: operator.clone(), args }, ty: self.ty, name: self.name.clone() }
            }
        }
    }
}

/// Prints the expression as a dag, without types.
impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            ExprKind::Var(name) => return write!(f, "${name}"),
            ExprKind::Const(bits @ 0..=64) => write!(f, "{bits}")?,
            ExprKind::Const(bits) => write!(f, "{bits:#x}")?,
            ExprKind::Op { operator, args } => {
                write!(f, "({operator}")?;
                for (index, arg) in args.iter().enumerate() {
                    write!(f, "{} {arg}", if index == 0 { "" } else { "," })?;
                }
                f.write_str(")")?;
            }
        }
        self.name.iter().try_for_each(|name| write!(f, ":${name}"))
    }
}

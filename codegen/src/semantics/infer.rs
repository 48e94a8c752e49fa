//! Type inference, by unification.
//!
//! Every node starts in a class of its own. Signatures and names merge classes and give them types. What is then still
//! open takes a default, if it has one: a pair is a vector of two, and a lone integer constant is an `i32`.

use std::collections::BTreeMap;

use super::{Constraint, Expr, ExprKind, Signature, Size, Slot, Tree, TreeKind};
use crate::{Type, TypeKind};

/// The types of variables, by name.
pub type Variables = BTreeMap<String, Type>;

/// Why a tree has no types.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
#[error("{message}")]
pub struct TypeError {
    /// What is wrong.
    pub message: String,
    /// Where: the index of the argument to take at each step from the root.
    pub path: Vec<usize>,
}

/// Gives every node of a tree its type.
///
/// `known` has the variables whose types are given, and `expected` the type of the root. Returns the typed tree, and
/// `known` with the tree's other variables and named nodes added.
pub fn infer(
    tree: &Tree,
    known: &Variables,
    expected: Option<Type>,
    signature: &dyn Fn(&str) -> Option<Signature>,
) -> Result<(Expr, Variables), TypeError> {
    let mut solver = Solver { known, signature, nodes: Vec::new(), names: BTreeMap::new() };
    let root = solver.add(tree, None)?;
    if let Some(ty) = expected {
        solver.require(root, Class::of(ty))?;
    }
    solver.apply_defaults()?;
    let expr = solver.finish(root)?;
    let mut variables = known.clone();
    for (&name, &node) in &solver.names {
        variables.extend(solver.class(node).ty.map(|ty| (name.to_owned(), ty)));
    }
    Ok((expr, variables))
}

/// What is known of the type of some nodes.
#[derive(Clone, Copy)]
struct Class {
    ty: Option<Type>,
    constraint: Constraint,
}

impl Class {
    const OPEN: Self = Self { ty: None, constraint: Constraint::Any };

    fn of(ty: Type) -> Self {
        Self { ty: Some(ty), ..Self::OPEN }
    }

    fn meet(self, other: Self) -> Option<Self> {
        let constraint = match (self.constraint, other.constraint) {
            (Constraint::Any, only) | (only, Constraint::Any) => only,
            (first, second) => (first == second).then_some(first)?,
        };
        let ty = self.ty.or(other.ty);
        let agrees = ty.is_none_or(|ty| constraint.admits(ty) && other.ty.is_none_or(|other| other == ty));
        agrees.then_some(Self { ty, constraint })
    }

    fn describe(self) -> String {
        self.ty.map_or_else(|| self.constraint.to_string(), |ty| ty.to_string())
    }
}

struct Node<'a> {
    tree: &'a Tree,
    /// The parent, and which of its arguments this is.
    parent: Option<(usize, usize)>,
    args: Vec<usize>,
    signature: Option<Signature>,
    /// A node of the same class, or this one if `class` is the one that counts.
    leader: usize,
    class: Class,
}

struct Solver<'a> {
    known: &'a Variables,
    signature: &'a dyn Fn(&str) -> Option<Signature>,
    nodes: Vec<Node<'a>>,
    names: BTreeMap<&'a str, usize>,
}

impl<'a> Solver<'a> {
    fn add(&mut self, tree: &'a Tree, parent: Option<(usize, usize)>) -> Result<usize, TypeError> {
        let node = self.nodes.len();
        self.nodes.push(Node { tree, parent, args: Vec::new(), signature: None, leader: node, class: Class::OPEN });
        match &tree.kind {
            TreeKind::Var(name) => self.bind(node, name)?,
            TreeKind::Int(_) => {}
            TreeKind::Float(_) => self.require(node, Class { ty: None, constraint: Constraint::Float })?,
            TreeKind::Op { operator, args } => self.add_operator(node, operator, args)?,
        }
        if let Some(ty) = tree.ty {
            self.require(node, Class::of(ty))?;
        }
        if let Some(name) = &tree.name {
            self.bind(node, name)?;
        }
        Ok(node)
    }

    fn add_operator(&mut self, node: usize, operator: &str, args: &'a [Tree]) -> Result<(), TypeError> {
        let Some(signature) = (self.signature)(operator) else {
            return Err(self.error(node, format!("`{operator}` is not an operator that can be used here")));
        };
        let count = signature.sources.len();
        if args.len() < count || (args.len() > count && !signature.variadic) {
            return Err(self.error(node, format!("`{operator}` takes {count} operands, not {}", args.len())));
        }
        for (index, arg) in args.iter().enumerate() {
            let arg = self.add(arg, Some((node, index)))?;
            self.nodes[node].args.push(arg);
        }
        let sources = self.nodes[node].args.clone().into_iter().zip(&signature.sources);
        let mut first_uses = BTreeMap::new();
        for (operand, slot) in sources.chain([(node, &signature.result)]) {
            match slot {
                Slot::Fixed(ty) => self.require(operand, Class::of(*ty))?,
                Slot::Variable(name, constraint) => {
                    self.require(operand, Class { ty: None, constraint: *constraint })?;
                    self.merge(operand, *first_uses.entry(name).or_insert(operand))?;
                }
                Slot::Anything => {}
            }
        }
        self.nodes[node].signature = Some(signature);
        Ok(())
    }

    fn bind(&mut self, node: usize, name: &'a str) -> Result<(), TypeError> {
        if let Some(&ty) = self.known.get(name) {
            self.require(node, Class::of(ty))?;
        }
        let first = *self.names.entry(name).or_insert(node);
        self.merge(node, first)
    }

    fn leader(&self, mut node: usize) -> usize {
        while self.nodes[node].leader != node {
            node = self.nodes[node].leader;
        }
        node
    }

    fn class(&self, node: usize) -> Class {
        self.nodes[self.leader(node)].class
    }

    fn require(&mut self, node: usize, wanted: Class) -> Result<(), TypeError> {
        let found = self.class(node);
        let Some(class) = found.meet(wanted) else {
            let what = self.describe(node);
            let found = found.describe();
            let wanted = wanted.describe();
            return Err(self.error(node, format!("{what} is {found}, where {wanted} is needed")));
        };
        let leader = self.leader(node);
        self.nodes[leader].class = class;
        Ok(())
    }

    fn merge(&mut self, node: usize, other: usize) -> Result<(), TypeError> {
        self.require(node, self.class(other))?;
        let leader = self.leader(node);
        let other = self.leader(other);
        self.nodes[other].leader = leader;
        Ok(())
    }

    fn apply_defaults(&mut self) -> Result<(), TypeError> {
        let count = self.nodes.len();
        loop {
            let halves = (0..count).find_map(|node| self.default_of_halves(node));
            let Some((node, ty)) = halves.or_else(|| (0..count).find_map(|node| self.default_of_constant(node))) else {
                return Ok(());
            };
            self.require(node, Class::of(ty))?;
        }
    }

    /// For an operator that joins or splits halves, the type of the side that is open, from the other.
    fn default_of_halves(&self, node: usize) -> Option<(usize, Type)> {
        let source = *self.nodes[node].args.first()?;
        let (whole, half) = match self.nodes[node].signature.as_ref()?.size? {
            Size::Double => (node, source),
            Size::Half => (source, node),
            Size::Wider | Size::Narrower | Size::Same => return None,
        };
        match (self.class(whole).ty, self.class(half).ty) {
            (None, Some(ty)) => Some((whole, ty.with_lanes(2 * ty.lanes))),
            (Some(ty), None) if ty.lanes % 2 == 0 => Some((half, ty.with_lanes(ty.lanes / 2))),
            (Some(ty), None) => Some((half, Type::int(ty.bits() / 2))),
            _ => None,
        }
    }

    /// For an integer constant whose type nothing else depends on: that of the vector it works on, or `i32`.
    fn default_of_constant(&self, node: usize) -> Option<(usize, Type)> {
        let class = self.class(node);
        let is_open = class.ty.is_none() && class.constraint != Constraint::Float;
        let is_named = || self.names.values().any(|&named| self.leader(named) == self.leader(node));
        if !matches!(self.nodes[node].tree.kind, TreeKind::Int(_)) || !is_open || is_named() {
            return None;
        }
        let context = self.nodes[node].parent.and_then(|(parent, _)| self.class(parent).ty);
        let by_element = self.nodes[node].parent.is_some_and(|(parent, index)| {
            matches!(self.nodes[parent].signature.as_ref().and_then(|s| s.sources.get(index)), Some(Slot::Variable(..)))
        });
        Some((node, context.filter(|ty| by_element && ty.is_vector() && !ty.is_float()).unwrap_or(Type::int(32))))
    }

    fn finish(&self, node: usize) -> Result<Expr, TypeError> {
        let Node { tree, args, signature, .. } = &self.nodes[node];
        let args = args.iter().map(|&arg| self.finish(arg)).collect::<Result<Vec<_>, _>>()?;
        let Some(ty) = self.class(node).ty else {
            let what = self.describe(node);
            return Err(self.error(node, format!("nothing decides the type of {what}; state it, as in `(i32 ...)`")));
        };
        let kind = match &tree.kind {
            TreeKind::Var(name) => ExprKind::Var(name.clone()),
            TreeKind::Int(value) => ExprKind::Const(
                integer_bits(*value, ty).ok_or_else(|| self.error(node, format!("{value} does not fit in {ty}")))?,
            ),
            TreeKind::Float(value) => ExprKind::Const(
                float_bits(*value, ty).ok_or_else(|| self.error(node, format!("a constant cannot be a {ty}")))?,
            ),
            TreeKind::Op { operator, .. } => {
                if let Some(source) = signature.as_ref().and_then(|signature| misfit(signature, ty, &args)) {
                    return Err(self.error(node, format!("`{operator}` cannot make {ty} of {source}")));
                }
                ExprKind::Op { operator: operator.clone(), args }
            }
        };
        Ok(Expr { kind, ty, name: tree.name.clone() })
    }

    fn describe(&self, node: usize) -> String {
        match &self.nodes[node].tree.kind {
            TreeKind::Var(name) => format!("`${name}`"),
            TreeKind::Int(value) => format!("`{value}`"),
            TreeKind::Float(value) => format!("`{value:?}`"),
            TreeKind::Op { operator, .. } => format!("the result of `{operator}`"),
        }
    }

    fn error(&self, node: usize, message: String) -> TypeError {
        let steps = std::iter::successors(self.nodes[node].parent, |&(parent, _)| self.nodes[parent].parent);
        let mut path: Vec<usize> = steps.map(|(_, index)| index).collect();
        path.reverse();
        TypeError { message, path }
    }
}

/// The type of the first source, if the operator's rule of size does not hold between it and the result.
fn misfit(signature: &Signature, result: Type, args: &[Expr]) -> Option<Type> {
    let source = args.first()?.ty;
    signature.size.filter(|size| !size.holds(result, source)).map(|_| source)
}

/// The bits of a number that fits the type, as a signed or as an unsigned one.
fn integer_bits(value: i64, ty: Type) -> Option<u64> {
    let spare = 64u32.saturating_sub(ty.bits());
    let bits = (value as u64) << spare >> spare;
    (bits == value as u64 || value << spare >> spare == value).then_some(bits)
}

/// The bits of a number, rounded to nearest, in each element of a type of at most 64 bits.
fn float_bits(value: f64, ty: Type) -> Option<u64> {
    let element = match (ty.kind, ty.scalar_bits) {
        (_, 64) => value.to_bits(),
        (_, 32) => u64::from((value as f32).to_bits()),
        (TypeKind::BFloat, _) => short_float_bits(value, 7),
        _ => short_float_bits(value, 10),
    };
    (ty.bits() <= 64).then(|| (0..ty.lanes).fold(0, |bits, lane| bits | element << (lane * ty.scalar_bits)))
}

fn short_float_bits(value: f64, fraction_bits: i32) -> u64 {
    let infinity = 0x7fff >> fraction_bits << fraction_bits;
    if value.is_nan() {
        return infinity | 1 << (fraction_bits - 1);
    }
    let least_exponent = 2 - (1 << (14 - fraction_bits));
    let exponent = ((value.to_bits() >> 52 & 0x7ff) as i32 - 1023).clamp(least_exponent, 256);
    let significand = (value.abs() * 2f64.powi(fraction_bits - exponent)).round_ties_even() as u32;
    let magnitude = (((exponent - least_exponent) as u64) << fraction_bits) + u64::from(significand);
    u64::from(value.is_sign_negative()) << 15 | magnitude.min(infinity)
}

#[cfg(test)]
mod tests {
    use super::{TypeError, Variables, infer};
    use crate::semantics::{Constraint, Expr, ExprKind, Signature, Size, Slot, Tree, TreeKind};

    fn signature(name: &str) -> Option<Signature> {
        let variable = |name: &str, constraint| Slot::Variable(name.to_owned(), constraint);
        let int = variable("Int", Constraint::Int);
        let int2 = variable("Int2", Constraint::Int);
        let float = variable("Float", Constraint::Float);
        let any = variable("T", Constraint::Any);
        let sized = |size, result, sources| Signature { size: Some(size), ..Signature::new(result, sources) };
        Some(match name {
            "add" => Signature::new(int.clone(), vec![int.clone(), int]),
            "shl" => Signature::new(int.clone(), vec![int, int2]),
            "fadd" => Signature::new(float.clone(), vec![float.clone(), float]),
            "zext" => sized(Size::Wider, int2, vec![int]),
            "pack" => sized(Size::Double, variable("T2", Constraint::Any), vec![any.clone(), any]),
            _ => return None,
        })
    }

    fn op<const N: usize>(operator: &str, args: [Tree; N]) -> Tree {
        TreeKind::Op { operator: operator.to_owned(), args: args.into() }.into()
    }

    fn var(name: &str) -> Tree {
        TreeKind::Var(name.to_owned()).into()
    }

    fn int(value: i64) -> Tree {
        TreeKind::Int(value).into()
    }

    fn typed(tree: &Tree, a: &str, expected: Option<&str>) -> Result<(Expr, Variables), TypeError> {
        let known = Variables::from([("a".to_owned(), a.parse().unwrap())]);
        infer(tree, &known, expected.map(|ty| ty.parse().unwrap()), &signature)
    }

    #[test]
    fn types_reach_unknown_variables_and_constants() {
        let (expr, variables) = typed(&op("add", [op("add", [var("x"), int(-1)]), var("a")]), "i16", None).unwrap();
        assert_eq!(expr.to_string(), "(add (add $x, 0xffff), $a)");
        assert_eq!(variables["x"].to_string(), "i16");
    }

    #[test]
    fn a_constant_shift_amount_has_a_default() {
        let amount = |ty| typed(&op("shl", [var("a"), int(3)]), ty, None).unwrap().0.args()[1].ty.to_string();
        assert_eq!([amount("i64"), amount("v2i16")], ["i32", "v2i16"]);
    }

    #[test]
    fn a_pair_is_a_vector_unless_stated() {
        let pair = |expected| typed(&op("pack", [var("a"), var("a")]), "f16", expected).map(|(e, _)| e.ty.to_string());
        assert_eq!([pair(None).unwrap(), pair(Some("i32")).unwrap()], ["v2f16", "i32"]);
        assert_eq!(pair(Some("i64")).unwrap_err().message, "`pack` cannot make i64 of f16");
    }

    #[test]
    fn floats_are_rounded_to_their_type() {
        let cases = [("f16", 1.0, 0x3c00), ("v2f16", -2.0, 0xc000_c000), ("bf16", 0.1, 0x3dcd), ("f16", 6e-8, 1)];
        for (ty, value, bits) in cases.into_iter().chain([("f16", f64::INFINITY, 0x7c00), ("f32", 0.5, 0x3f00_0000)]) {
            let (expr, _) = typed(&op("fadd", [var("a"), TreeKind::Float(value).into()]), ty, None).unwrap();
            assert_eq!(expr.args()[1].kind, ExprKind::Const(bits), "{value} as {ty}");
        }
    }

    #[test]
    fn errors_name_the_node() {
        let error = |tree: Tree, expected| typed(&tree, "i16", expected).unwrap_err();
        let wrong_kind = error(op("add", [var("a"), op("fadd", [var("x"), var("a")])]), None);
        assert_eq!(wrong_kind.message, "`$a` is i16, where a floating-point number is needed");
        assert_eq!(wrong_kind.path, [1, 1]);
        assert_eq!(error(op("add", [var("a")]), None).message, "`add` takes 2 operands, not 1");
        assert_eq!(error(op("add", [var("a"), int(65536)]), None).message, "65536 does not fit in i16");
        assert_eq!(error(op("zext", [var("a")]), Some("i8")).message, "`zext` cannot make i8 of i16");
        assert!(error(op("zext", [var("a")]), None).message.starts_with("nothing decides the type of the result"));
        assert!(error(op("sum", []), None).message.starts_with("`sum` is not an operator"));
    }
}

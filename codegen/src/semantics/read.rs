//! Reads types, trees and signatures from TableGen records.

use rustc_hash::FxHashMap;

use super::{Constraint, Signature, Size, Slot, Tree, TreeKind};
use crate::tablegen::{Dag, Error, Record, Records, Value, ValueKind};
use crate::{Type, TypeKind};

impl Type {
    /// The type that a record of class `Type` describes.
    pub fn from_record(record: Record<'_>) -> Result<Self, Error> {
        let kind = match record.get::<&str>("Kind")? {
            "Int" => TypeKind::Int,
            "Float" => TypeKind::Float,
            "BFloat" => TypeKind::BFloat,
            other => return Err(record.error(format!("`{other}` is not a kind of type: use Int, Float or BFloat"))),
        };
        Ok(Self { kind, scalar_bits: record.get("ScalarBits")?, lanes: record.get("Lanes")? })
    }
}

impl Tree {
    /// The tree that a dag spells. The error says what is wrong, for the caller to place.
    pub fn from_dag(dag: Dag<'_>) -> Result<Self, String> {
        let operator = dag.operator().to::<Record<'_>>().ok_or_else(|| format!("`{dag}` has no operator"))?;
        let argument = |(index, (value, name)): (usize, (Value<'_>, _))| match value.kind() {
            ValueKind::Str(callee) if index == 0 && operator.name() == "call" => Ok(Self::callee(callee)),
            _ => Self::from_argument(value, name),
        };
        let mut args = dag.args().enumerate().map(argument).collect::<Result<Vec<_>, _>>()?;
        let mut tree = if operator.is_a("Callee") {
            Self::call_of(operator, args)
                .map_err(|()| format!("`{operator}` is declared with other operands than these"))?
        } else if operator.is_a("Type") {
            let ty = Type::from_record(operator).map_err(|error| error.to_string())?;
            match args.pop() {
                Some(inner) if args.is_empty() && inner.ty.is_none_or(|own| own == ty) => {
                    Self { ty: Some(ty), ..inner }
                }
                _ => return Err(format!("`{dag}` must state the type of one value that has no other")),
            }
        } else {
            TreeKind::Op { operator: operator.name().to_owned(), args }.into()
        };
        tree.name = dag.name().map(str::to_owned).or(tree.name);
        Ok(tree)
    }

    /// `(call "name", ...)` with the types that a record of class `Callee` declares.
    fn call_of(callee: Record<'_>, mut args: Vec<Self>) -> Result<Self, ()> {
        let types = |field| -> Result<Vec<Type>, ()> {
            let operands = callee.get::<Dag<'_>>(field).map_err(drop)?.args();
            operands.map(|(value, _)| Type::from_record(value.to().ok_or(())?).map_err(drop)).collect()
        };
        let results = types("Results")?;
        let sources = types("Sources")?;
        if sources.len() != args.len() || results.len() > 1 {
            return Err(());
        }
        for (arg, ty) in args.iter_mut().zip(sources) {
            if arg.ty.replace(ty).is_some_and(|stated| stated != ty) {
                return Err(());
            }
        }
        args.insert(0, Self::callee(callee.get("Name").map_err(drop)?));
        Ok(Self { ty: results.first().copied(), ..TreeKind::Op { operator: "call".into(), args }.into() })
    }

    /// The tree of one argument of a dag.
    pub fn from_argument(value: Value<'_>, name: Option<&str>) -> Result<Self, String> {
        let variable = |ty| name.map(|name| Self { ty, ..TreeKind::Var(name.to_owned()).into() });
        let named = |tree: Self| Self { name: name.map(str::to_owned).or(tree.name), ..tree };
        let tree = match value.kind() {
            ValueKind::Unset => variable(None),
            ValueKind::Record(record) if record.is_a("Type") => {
                Type::from_record(record).ok().map(Some).and_then(variable)
            }
            ValueKind::Dag(dag) => Some(named(Self::from_dag(dag)?)),
            ValueKind::Str(text) => text.parse().ok().map(|value| named(TreeKind::Float(value).into())),
            _ => value.to().map(|value| named(TreeKind::Int(value).into())),
        };
        tree.ok_or_else(|| format!("`{value}` is not a variable, a number or a dag"))
    }
}

impl Slot {
    /// The slot that a `Type`, a `TypeVariable` or an instruction's `Operand` stands for.
    pub fn from_record(record: Record<'_>) -> Result<Self, Error> {
        if !record.is_a("TypeVariable") {
            return Type::from_record(if record.is_a("Operand") { record.get("Ty")? } else { record }).map(Self::Fixed);
        }
        let constraint = match record.get::<&str>("Kind")? {
            "Any" => Constraint::Any,
            "Int" => Constraint::Int,
            "Float" => Constraint::Float,
            other => {
                return Err(record.error(format!("`{other}` is not a kind of type variable: use Any, Int or Float")));
            }
        };
        Ok(Self::Variable(record.name().to_owned(), constraint))
    }
}

impl Signature {
    /// The signature of a record of class `Operation`, if it has exactly one result.
    ///
    /// An operand that is neither a type nor a type variable takes anything.
    pub fn from_record(operation: Record<'_>) -> Result<Option<Self>, Error> {
        let slots = |field| -> Result<(Vec<Slot>, bool), Error> {
            let mut slots = Vec::new();
            let mut variadic = false;
            for (value, _) in operation.get::<Dag<'_>>(field)?.args() {
                match value.to::<Record<'_>>() {
                    Some(record) if record.name() == "variadic" => variadic = true,
                    Some(record) if record.is_a("Type") || record.is_a("TypeVariable") => {
                        slots.push(Slot::from_record(record)?);
                    }
                    _ => slots.push(Slot::Anything),
                }
            }
            Ok((slots, variadic))
        };
        let size = match operation.is_a("Sized").then(|| operation.get::<&str>("Size")).transpose()? {
            None => None,
            Some("Wider") => Some(Size::Wider),
            Some("Narrower") => Some(Size::Narrower),
            Some("Same") => Some(Size::Same),
            Some("Double") => Some(Size::Double),
            Some("Half") => Some(Size::Half),
            Some(other) => return Err(operation.error(format!("`{other}` is not a rule of size"))),
        };
        let (results, more_results) = slots("Results")?;
        let (sources, variadic) = slots("Sources")?;
        let only = <[Slot; 1]>::try_from(results).ok().filter(|_| !more_results);
        Ok(only.map(|[result]| Self { result, sources, variadic, size }))
    }
}

/// A generic operation with one result.
#[derive(Clone, Debug)]
pub struct Operator {
    /// The name of its record.
    pub name: String,
    /// Its operands.
    pub signature: Signature,
    /// Whether it is a function of its sources alone, which `gcn_isa::eval` computes.
    pub is_pure: bool,
    /// Whether its result depends on the rounding mode.
    pub rounds: bool,
}

/// The generic operations that a tree can use.
#[derive(Clone, Debug, Default)]
pub struct Operators {
    all: Vec<Operator>,
    by_name: FxHashMap<String, usize>,
}

impl Operators {
    /// Reads every record of class `Operation` that has one result.
    pub fn new(records: &Records) -> Result<Self, Error> {
        let mut operators = Self::default();
        for record in records.derived_from("Operation") {
            let name = record.name().to_owned();
            let is_pure = record.is_a("Pure");
            match Signature::from_record(record)? {
                Some(signature) if !is_pure || signature.is_complete() => {
                    let rounds = record.get::<Vec<Record<'_>>>("Flags")?.iter().any(|flag| flag.name() == "Rounds");
                    operators.by_name.insert(name.clone(), operators.all.len());
                    operators.all.push(Operator { name, signature, is_pure, rounds });
                }
                _ if is_pure => {
                    return Err(record.error("a pure operation has one result, and a type for each operand"));
                }
                _ => {}
            }
        }
        Ok(operators)
    }

    /// The operator with this name.
    pub fn get(&self, name: &str) -> Option<&Operator> {
        self.by_name.get(name).map(|&index| &self.all[index])
    }

    /// The signature of the operator with this name, as [`infer`](super::infer) asks for it.
    pub fn signature(&self, name: &str) -> Option<Signature> {
        self.get(name).map(|operator| operator.signature.clone())
    }

    /// All of them, in the order of their definitions.
    pub fn iter(&self) -> impl Iterator<Item = &Operator> {
        self.all.iter()
    }
}

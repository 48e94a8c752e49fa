//! The checked semantics of every instruction.

use heck::ToSnakeCase;
use rustc_hash::FxHashMap;

use super::{Expr, Operators, Tree, Variables, infer};
use crate::Type;
use crate::model::{Instruction, Model};
use crate::tablegen::{Dag, Error, Record};

/// The most bits in a value of a dag.
const MAX_BITS: u32 = 64;

/// What an instruction does.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Meaning {
    /// It computes each result from its sources.
    Values(Values),
    /// A function of the emulator says what it does.
    Routine {
        /// The function's name.
        name: String,
        /// What the function is given besides the instruction.
        args: Vec<Argument>,
    },
}

/// Expressions whose variables are sources of the instruction or [controls](Semantics::controls).
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Values {
    /// One for each result.
    pub results: Vec<Expr>,
    /// The first result when `clamp` is set, if that is not a floating-point number's limit to the range from 0 to 1.
    pub saturated: Option<Expr>,
    /// What a scalar instruction writes to EXEC.
    pub exec: Option<Expr>,
}

/// An argument of a routine.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Argument {
    /// A count or a size.
    Number(u32),
    /// A choice between two.
    Flag(bool),
    /// The name of an `ElementFormat` record.
    Format(String),
}

/// An instruction that has semantics.
#[derive(Clone, Debug)]
pub struct Described {
    /// The name of its record.
    pub name: String,
    /// The names and types of its results, and then of its sources.
    pub operands: Vec<(String, Type)>,
    /// Whether it runs on the scalar unit.
    pub is_scalar: bool,
    /// What it does.
    pub meaning: Meaning,
}

/// The semantics of all instructions that have any.
#[derive(Clone, Debug)]
pub struct Semantics {
    /// The operations that they are made of, and the other generic ones.
    pub operators: Operators,
    /// The values that a dag can use besides operands, by their names in a dag.
    pub controls: Variables,
    /// The names of the `ElementFormat` records.
    pub formats: Vec<String>,
    instructions: Vec<Described>,
    by_name: FxHashMap<String, usize>,
}

impl Semantics {
    /// Reads and checks them. The error has one entry for each instruction that is wrong.
    pub fn new(model: &Model<'_>) -> Result<Self, Error> {
        let records = model.records;
        let control = |record: Record<'_>| Ok((record.name().to_snake_case(), Type::from_record(record.get("Ty")?)?));
        let mut semantics = Self {
            operators: Operators::new(records)?,
            controls: records.derived_from("Control").map(control).collect::<Result<_, Error>>()?,
            formats: records.derived_from("ElementFormat").map(|record| record.name().to_owned()).collect(),
            instructions: Vec::new(),
            by_name: FxHashMap::default(),
        };
        let mut errors = Vec::new();
        for instruction in &model.instructions {
            match semantics.describe(instruction) {
                Ok(Some(described)) => {
                    semantics.by_name.insert(described.name.clone(), semantics.instructions.len());
                    semantics.instructions.push(described);
                }
                Ok(None) => {}
                Err(error) => errors.push(error),
            }
        }
        Error::merge_all(errors).map(|()| semantics)
    }

    /// What the instruction of this name does, unless it is opaque.
    pub fn get(&self, name: &str) -> Option<&Meaning> {
        self.described(name).map(|described| &described.meaning)
    }

    /// The same with its operands.
    pub fn described(&self, name: &str) -> Option<&Described> {
        self.by_name.get(name).map(|&index| &self.instructions[index])
    }

    /// The instructions that have semantics, in the order of their definitions.
    pub fn instructions(&self) -> &[Described] {
        &self.instructions
    }

    fn describe(&self, instruction: &Instruction<'_>) -> Result<Option<Described>, Error> {
        let record = instruction.record;
        let dag: Dag<'_> = record.get("Semantics")?;
        let operator = dag.operator().to::<Record<'_>>();
        if operator.is_some_and(|operator| operator.name() == "opaque") {
            return Ok(None);
        }
        let operands: Vec<_> = instruction.operands.iter().map(|it| (it.name.to_owned(), it.ty)).collect();
        let (results, sources) = operands.split_at(instruction.result_count);
        let dag_of = |class| instruction.traits_of(class).next().map(|it| it.get::<Dag<'_>>("Value")).transpose();
        let meaning = match operator.filter(|operator| operator.is_a("Routine")) {
            Some(routine) => routine_call(routine.name(), routine.get("Parameters")?, dag),
            None => self.values(dag, [dag_of("Saturates")?, dag_of("NewExec")?], results, sources).map(Meaning::Values),
        };
        let name = record.name().to_owned();
        let meaning = meaning.map_err(|cause| record.error(format!("in the semantics of `{name}`: {cause}")))?;
        let is_scalar = instruction.has_trait("Salu");
        Ok(Some(Described { name, operands, is_scalar, meaning }))
    }

    fn values(
        &self,
        dag: Dag<'_>,
        further: [Option<Dag<'_>>; 2],
        results: &[(String, Type)],
        sources: &[(String, Type)],
    ) -> Result<Values, String> {
        let trees = if dag.operator().to::<Record<'_>>().is_some_and(|operator| operator.name() == "results") {
            dag.args().map(|(value, name)| Tree::from_argument(value, name)).collect::<Result<_, _>>()?
        } else {
            vec![Tree::from_dag(dag)?]
        };
        if trees.len() != results.len() || results.is_empty() {
            return Err(format!("there are {} results, but dags for {}", results.len(), trees.len()));
        }
        let mut known = self.controls.clone();
        known.extend(sources.iter().cloned());
        let typed = |dag: Dag<'_>| self.typed(&Tree::from_dag(dag)?, &known, results[0].1);
        let [saturated, exec] = further.map(|dag| dag.map(typed).transpose());

        let mut values: Vec<Expr> = Vec::new();
        for (tree, (name, ty)) in trees.iter().zip(results) {
            let earlier = |name: &str| values.get(results.iter().position(|result| result.0 == name)?);
            values.push(self.typed(tree, &known, *ty)?.substitute(&earlier));
            known.insert(name.clone(), *ty);
        }
        Ok(Values { results: values, saturated: saturated?, exec: exec? })
    }

    fn typed(&self, tree: &Tree, known: &Variables, ty: Type) -> Result<Expr, String> {
        let pure = |name: &str| self.operators.get(name).filter(|operator| operator.is_pure);
        let signature = |name: &str| pure(name).map(|operator| operator.signature.clone());
        let (expr, _) = infer(tree, known, Some(ty), &signature).map_err(|error| error.message)?;
        for node in expr.nodes() {
            if let Some(name) = node.variable().filter(|&name| !known.contains_key(name)) {
                return Err(format!("`${name}` is not a source, an earlier result or a control"));
            }
            if node.ty.bits() > MAX_BITS || node.ty.lanes > 2 {
                return Err(format!("`{node}` is a {}, which is too wide for a dag; use a `Routine`", node.ty));
            }
            if let Some(operator) = node.operator().and_then(pure) {
                let mut by_element =
                    node.args().iter().enumerate().filter(|it| operator.signature.takes_by_element(it.0));
                if let Some((_, arg)) = by_element.find(|(_, arg)| arg.ty.lanes != node.ty.lanes) {
                    return Err(format!("`{}` cannot make {} of {}", operator.name, node.ty, arg.ty));
                }
            }
        }
        Ok(expr)
    }
}

fn routine_call(name: &str, parameters: Dag<'_>, call: Dag<'_>) -> Result<Meaning, String> {
    if parameters.args().len() != call.args().len() {
        return Err(format!("`{name}` takes {} arguments, not {}", parameters.args().len(), call.args().len()));
    }
    let args = parameters.args().zip(call.args()).map(|((kind, parameter), (value, _))| {
        let argument = match kind.to::<Record<'_>>().map(Record::name) {
            Some("i1") => value.to().map(Argument::Flag),
            Some("i32") => value.to().map(Argument::Number),
            _ => value
                .to::<Record<'_>>()
                .filter(|it| it.is_a("ElementFormat"))
                .map(|it| Argument::Format(it.name().into())),
        };
        argument.ok_or_else(|| format!("`{value}` cannot be `${}` of `{name}`", parameter.unwrap_or_default()))
    });
    Ok(Meaning::Routine { name: name.to_owned(), args: args.collect::<Result<_, _>>()? })
}

//! Patterns from `.td` files, for a build that was made without them.

use std::fmt::Debug;
use std::hash::{DefaultHasher, Hash, Hasher};

use gcn_codegen::definitions::{self, Base};
use gcn_codegen::patterns::{PatternSet, table};
use gcn_codegen::tablegen::{Error, Source};
use gcn_isa::rules::{Entry, Kind, Node, Patterns, Query, Row, Rule};
use gcn_isa::{DEFINITION_FILES, Feature, Modifier, NamedRegister, Opcode, Operator, Type};

use crate::{Check, Report};

/// The patterns of some files. They stay in memory until the process ends, so load them once.
#[derive(Clone, Debug)]
pub struct PatternFiles {
    /// For `Compiler::with_patterns`.
    pub patterns: Vec<&'static Patterns>,
    /// Changes with the text of the files. It belongs in the key of a cache of compiled kernels.
    pub fingerprint: String,
    /// What the check has covered.
    pub report: Report,
}

impl PatternFiles {
    /// Reads files that may use all that `defs/` defines, and checks their patterns on samples.
    pub fn load(files: &[Source<'_>]) -> Result<Self, Error> {
        let records = definitions::load(Base::Embedded(DEFINITION_FILES), files)?;
        let needs_build =
            ["Instruction", "Operation", "Processor", "Feature", "RegisterClass", "Query", "AnyIntrinsic"];
        if let Some(record) = definitions::added(&records).find(|it| needs_build.iter().any(|class| it.is_a(class))) {
            let help = "add the file to a build with `GCN_DEFS`; a `Callee` declares an intrinsic without one";
            return Err(record.error("only patterns can be loaded, and this needs a build").with_help(help));
        }

        let set = PatternSet::new(&records, definitions::added(&records))?;
        let load = |(number, record): (usize, &gcn_codegen::tablegen::Record<'_>)| {
            look_up(&set.table_of(number)?).map_err(|why| record.error(why))
        };
        let patterns = gcn_codegen::model::all(set.records().iter().enumerate().map(load))?;
        let rules: Vec<(Rule, _)> =
            patterns.iter().map(|it| it.distinct()[0]).zip(set.records().iter().copied()).collect();
        let report = Check::default().judge_records(&rules, &patterns, None)?;

        let mut hasher = DefaultHasher::new();
        for text in definitions::added_texts(&records) {
            text.hash(&mut hasher);
        }
        Ok(Self { patterns, fingerprint: format!("{:016x}", hasher.finish()), report })
    }

    /// A line for each pattern that the check could have reached, and has not.
    pub fn warnings(&self) -> Vec<String> {
        let is_undefined = |rule: &Rule| self.report.undefined.iter().any(|other| other.0.is_same_pattern(*rule));
        let unchecked = self.report.unchecked().filter(|it| !is_undefined(&it.0));
        unchecked.map(|(rule, why)| format!("{}: the pattern is unchecked: {why}", rule.place())).collect()
    }
}

/// A table with this build's opcodes, or else what the build lacks.
pub(crate) fn look_up(table: &table::Table) -> Result<&'static Patterns, String> {
    let mut entries = Vec::new();
    let mut args = Vec::new();
    for entry in table.entries.items() {
        let count = entry.args.len().try_into().map_err(|_| TOO_LARGE)?;
        entries.push(Entry(node(&entry.node)?, ty(entry.ty), short(entry.name)?, short(args.len())?, count));
        for &arg in &entry.args {
            args.push(short(arg)?);
        }
    }
    let rows = table.rows.iter().map(row).collect::<Result<Vec<_>, _>>()?;
    let names = table.names.items().join("\n").leak();
    Ok(Box::leak(Box::new(Patterns {
        rows: rows.leak(),
        entries: entries.leak(),
        args: args.leak(),
        names,
        functions: &[],
    })))
}

const TOO_LARGE: &str = "the pattern is too large";

fn short(index: usize) -> Result<u16, String> {
    index.try_into().map_err(|_| TOO_LARGE.into())
}

pub(crate) fn ty(ty: gcn_codegen::Type) -> Type {
    let kind = match ty.kind {
        gcn_codegen::TypeKind::Int => gcn_isa::TypeKind::Int,
        gcn_codegen::TypeKind::Float => gcn_isa::TypeKind::Float,
        gcn_codegen::TypeKind::BFloat => gcn_isa::TypeKind::BFloat,
    };
    Type::new(kind, ty.scalar_bits, ty.lanes)
}

fn lacking(name: &str) -> String {
    format!("this build of gcn lacks `{name}`")
}

fn opcode(name: &str) -> Result<Opcode, String> {
    Opcode::from_name(name).ok_or_else(|| lacking(name))
}

/// The variant with this name.
fn variant<T: Copy + Debug>(all: &[T], name: &str) -> Result<T, String> {
    all.iter().copied().find(|it| format!("{it:?}") == name).ok_or_else(|| lacking(name))
}

fn node(node: &table::Node) -> Result<Node, String> {
    use Node::{Exec, Hi, HighIf, IsConstant, Lo, NegIf, Nsw, Nuw, Pair, Raw, Second, Seq};
    Ok(match node {
        table::Node::Variable => Node::Variable,
        table::Node::Constant(bits) => Node::Constant(*bits),
        table::Node::List => Node::List,
        table::Node::Operation(name, [working, result]) => {
            Node::Operation(Operator { opcode: opcode(name)?, ty: ty(*working), result: ty(*result) })
        }
        table::Node::Instruction(name) => Node::Instruction(opcode(name)?),
        table::Node::Modifier(name) => Node::Modifier(variant(&Modifier::ALL, name)?),
        table::Node::Register(name) => {
            let named = NamedRegister::all().iter().find(|it| it.name.eq_ignore_ascii_case(name));
            Node::Register(named.ok_or_else(|| lacking(name))?.reg)
        }
        table::Node::Feature(name) => Node::Feature(variant(&Feature::ALL, name)?),
        table::Node::Query(name) => Node::Query(variant(Query::ALL, name)?),
        table::Node::Builtin(name) => {
            variant(&[Raw, Pair, Lo, Hi, Second, Seq, Nsw, Nuw, Exec, IsConstant, NegIf, HighIf], name)?
        }
        table::Node::Function(..) => unreachable!("only `#[gcn_pattern]` has functions"),
    })
}

fn row(row: &table::Row) -> Result<Row, String> {
    let kinds = [Kind::Canonical, Kind::Combine, Kind::Expand, Kind::Scalar, Kind::Vector];
    Ok(Row {
        kind: variant(&kinds, &format!("{:?}", row.settings.kind))?,
        root: opcode(&row.root)?,
        parts: short(row.parts)?,
        number: 0,
        name: short(row.name)?,
        file: short(row.file)?,
        line: row.line as u32,
        priority: row.settings.priority,
        ulps: row.settings.ulps,
        absolute_error: row.settings.absolute_error as f32,
        is_typed: row.is_typed,
        keeps_flags: row.settings.keeps_flags,
        is_derived: row.is_derived,
    })
}

/// The operator of a node of semantics, if this build has it.
pub(crate) fn operator(expr: &gcn_codegen::semantics::Expr) -> Option<Operator> {
    let opcode = Opcode::from_name(&gcn_codegen::model::Operation::opcode_name(expr.operator()?))?;
    let working = expr.args().get(usize::from(opcode == Opcode::G_SELECT))?;
    Some(Operator { opcode, ty: ty(working.ty), result: ty(expr.ty) })
}

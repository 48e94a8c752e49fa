//! Patterns as data, and their interpreter.
//!
//! An ordinary compilation runs the decision trees that are generated from `defs/`. The tables here come from the same
//! pattern compiler, and serve what needs one rule at a time: patterns from `#[gcn_pattern]`, explanations, and the
//! semantic check.

mod display;
mod interpret;
mod set;

pub use interpret::{Host, Match, Rewriting, Selecting, Stop};
pub use set::{Event, RuleSet};

use crate::table::generated;
use crate::{Feature, Modifier, Opcode, Operator, Reg, Target, Type, TypeKind, Unit};

generated!("rules");

/// What a rule is for.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Kind {
    /// It simplifies generic code on the types of the source program.
    Canonical,
    /// It improves legalized code.
    Combine,
    /// It spells out an operation that cannot be selected.
    Expand,
    /// It selects instructions of the scalar unit.
    Scalar,
    /// It selects instructions of the vector unit.
    Vector,
}

/// When rules are tried.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Stage {
    /// In the optimizer.
    Canonical,
    /// During legalization.
    Legal,
    /// During selection, for a result on this unit.
    Selection(Unit),
}

impl Kind {
    /// When it is tried.
    #[inline]
    pub fn stage(self) -> Stage {
        match self {
            Self::Canonical => Stage::Canonical,
            Self::Combine | Self::Expand => Stage::Legal,
            Self::Scalar => Stage::Selection(Unit::Scalar),
            Self::Vector => Stage::Selection(Unit::Vector),
        }
    }

    /// The unit that it selects for, unless it rewrites generic code.
    #[inline]
    pub fn unit(self) -> Option<Unit> {
        if let Stage::Selection(unit) = self.stage() { Some(unit) } else { None }
    }
}

/// The operator of a [`Term`]. `defs/patterns/classes.td` describes those from `Raw` on.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub enum Node {
    Variable,
    Constant(u64),
    Operation(Operator),
    Instruction(Opcode),
    Modifier(Modifier),
    Register(Reg),
    Feature(Feature),
    Query(Query),
    /// A Rust function: its position among those of the table, and that of its name.
    Function(u8, u16),
    List,
    Raw,
    Pair,
    Lo,
    Hi,
    Second,
    Seq,
    Nsw,
    Nuw,
    Exec,
    IsConstant,
    NegIf,
    HighIf,
}

/// A node, its type, its name or 0, and the start and the length of its arguments.
#[doc(hidden)]
pub struct Entry(pub Node, pub Type, pub u16, pub u16, pub u8);

/// One arrangement of a pattern's commutative operands.
#[doc(hidden)]
pub struct Row {
    pub kind: Kind,
    pub root: Opcode,
    /// A list of the source, the result, and lists of the conditions, the domain and the needs.
    pub parts: u16,
    pub number: u16,
    pub name: u16,
    pub file: u16,
    pub line: u32,
    pub priority: i32,
    pub ulps: u32,
    pub absolute_error: f32,
    pub is_typed: bool,
    pub keeps_flags: bool,
    pub is_derived: bool,
}

/// Computes on the bits of constants. `None` stops the pattern.
#[doc(hidden)]
pub type Function = fn(Target, &[u64]) -> Option<u64>;

/// Compiled patterns. `#[gcn_pattern]` makes a `static` of this type.
pub struct Patterns {
    #[doc(hidden)]
    pub rows: &'static [Row],
    #[doc(hidden)]
    pub entries: &'static [Entry],
    #[doc(hidden)]
    pub args: &'static [u16],
    /// One on each line.
    #[doc(hidden)]
    pub names: &'static str,
    #[doc(hidden)]
    pub functions: &'static [Function],
}

impl Patterns {
    /// A rule for each arrangement of each pattern, in the order in which they are tried.
    #[inline]
    pub fn rules(&'static self) -> impl Iterator<Item = Rule> {
        self.rows.iter().map(move |row| Rule { table: self, row })
    }

    /// One rule for each pattern, in the order of their definitions.
    pub fn distinct(&'static self) -> Vec<Rule> {
        let mut rules: Vec<Rule> = self.rules().collect();
        rules.sort_by_key(|rule| rule.row.number);
        rules.dedup_by_key(|rule| rule.row.number);
        rules
    }

    /// Whether any of its sources has `(call "name", ...)`.
    pub fn has_calls(&self) -> bool {
        self.names.contains("\n@")
    }

    fn name(&self, index: u16) -> &'static str {
        self.names.split('\n').nth(index.into()).unwrap_or_default()
    }
}

/// A pattern, with its commutative operands in one order. It displays as `SOURCE => RESULT when CONDITIONS`.
#[derive(Clone, Copy)]
pub struct Rule {
    table: &'static Patterns,
    row: &'static Row,
}

impl Rule {
    /// What it is for.
    #[inline]
    pub fn kind(self) -> Kind {
        self.row.kind
    }

    /// The operation that it replaces.
    #[inline]
    pub fn root(self) -> Opcode {
        self.row.root
    }

    /// Its name, unless it has none. A derived rule has that of its instruction.
    pub fn name(self) -> Option<&'static str> {
        Some(self.table.name(self.row.name)).filter(|name| !name.is_empty())
    }

    /// Where it is written, as `FILE:LINE`.
    pub fn place(self) -> String {
        format!("{}:{}", self.table.name(self.row.file), self.row.line)
    }

    /// Whether it is an instruction's semantics, read backwards.
    pub fn is_derived(self) -> bool {
        self.row.is_derived
    }

    /// Whether the operations of its result get the flags of what it matches.
    pub fn keeps_flags(self) -> bool {
        self.row.keeps_flags
    }

    /// Whether its table has Rust functions.
    pub fn has_functions(self) -> bool {
        !self.table.functions.is_empty()
    }

    /// Whether both are arrangements of one pattern.
    pub fn is_same_pattern(self, other: Self) -> bool {
        std::ptr::eq(self.table, other.table) && self.row.number == other.row.number
    }

    /// How wrong a floating-point result may be: in units in the last place, or else as a distance.
    pub fn tolerance(self) -> (u32, f64) {
        (self.row.ulps, self.row.absolute_error.into())
    }

    #[inline]
    fn part(self, index: usize) -> Term {
        Term { table: self.table, index: self.row.parts }.arg(index)
    }

    /// What it matches.
    #[inline]
    pub fn source(self) -> Term {
        self.part(0)
    }

    /// What it builds.
    pub fn result(self) -> Term {
        self.part(1)
    }

    /// What must hold for it to apply.
    pub fn conditions(self) -> impl Iterator<Item = Term> {
        self.part(2).args()
    }

    /// What must hold of the source's values for the result to be within the tolerance.
    pub fn domain(self) -> impl Iterator<Item = Term> {
        self.part(3).args()
    }

    /// The features that it needs, and the instructions that it builds.
    pub fn needs(self) -> impl Iterator<Item = Term> {
        self.part(4).args()
    }
}

/// A node of a rule, with all that is below it. It displays as a dag.
#[derive(Clone, Copy)]
pub struct Term {
    table: &'static Patterns,
    index: u16,
}

impl Term {
    #[inline]
    fn entry(self) -> &'static Entry {
        &self.table.entries[usize::from(self.index)]
    }

    /// Its operator.
    #[inline]
    pub fn node(self) -> Node {
        self.entry().0
    }

    /// The type of its value.
    #[inline]
    pub fn ty(self) -> Type {
        self.entry().1
    }

    /// A number for the name of a variable or of a named node, which is equal wherever the name is.
    #[inline]
    pub fn name_id(self) -> Option<u16> {
        Some(self.entry().2).filter(|&name| name != 0)
    }

    /// The name of a variable or of a named node.
    pub fn name(self) -> Option<&'static str> {
        self.name_id().map(|name| self.table.name(name))
    }

    /// For the first argument of `(call "name", ...)`, that name.
    pub fn callee(self) -> Option<&'static str> {
        self.name()?.strip_prefix('@')
    }

    /// It and all that is below it, parents first.
    pub fn nodes(self) -> Vec<Self> {
        [self].into_iter().chain(self.args().flat_map(Self::nodes)).collect()
    }

    /// Its arguments.
    #[inline]
    pub fn args(self) -> impl ExactSizeIterator<Item = Self> {
        (0..self.entry().4.into()).map(move |index| self.arg(index))
    }

    /// One of its arguments.
    #[inline]
    pub fn arg(self, index: usize) -> Self {
        Self { index: self.table.args[usize::from(self.entry().3) + index], ..self }
    }
}

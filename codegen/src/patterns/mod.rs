//! The pattern compiler: combines, expansions and selection rules become decision trees in Rust, and tables.
//!
//! A rule is a typed pattern. It is read from `defs/patterns/`, derived from an instruction's semantics, or given by
//! `#[gcn_pattern]` through [`compile`]. It is lowered to a list of tests and the code of its result. The rules of each
//! root operation are sorted by precedence and checked for conflicts, and neighbours share the tests that they begin
//! with. The same rules go into a table, which `gcn_isa::rules` interprets.

mod conflicts;
mod derive;
mod emit;
mod lower;
mod read;
mod table;
#[cfg(test)]
mod tests;
mod vocabulary;

use proc_macro2::TokenStream;

use self::lower::Matcher;
pub use self::read::Written;
pub use self::table::Origin;
pub use self::vocabulary::Vocabulary;
use crate::emit::tables::defs_path;
use crate::model::Model;
use crate::semantics::{Expr, Semantics, TypeError};
use crate::tablegen::{Error, Record};

/// What a rule is for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Default)]
pub enum Kind {
    /// It simplifies generic code on the types of the source program.
    Canonical,
    /// It improves legalized code.
    #[default]
    Combine,
    /// It spells out an operation that cannot be selected.
    Expand,
    /// It selects instructions of the scalar unit.
    Scalar,
    /// It selects instructions of the vector unit.
    Vector,
}

impl Kind {
    /// The class of each kind.
    pub const CLASSES: [(&str, Self); 5] = [
        ("Canonical", Self::Canonical),
        ("Combine", Self::Combine),
        ("Expand", Self::Expand),
        ("ScalarPat", Self::Scalar),
        ("VectorPat", Self::Vector),
    ];

    fn selects(self) -> bool {
        matches!(self, Self::Scalar | Self::Vector)
    }
}

/// The fields of a pattern that are not dags.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Its class.
    pub kind: Kind,
    /// The names of the features in `Needs`.
    pub features: Vec<String>,
    /// `Priority`.
    pub priority: i32,
    /// `KeepsFlags`.
    pub keeps_flags: bool,
    /// `Ulps`.
    pub ulps: u32,
    /// `AbsoluteError`.
    pub absolute_error: f64,
}

/// A pattern whose nodes all have types.
#[derive(Clone)]
struct Rule {
    settings: Settings,
    source: Expr,
    result: Expr,
    conditions: Vec<Expr>,
    domain: Vec<Expr>,
    is_derived: bool,
}

/// The generated code of all the patterns in `defs/`.
pub struct Generated {
    /// The decision trees.
    pub matchers: TokenStream,
    /// The table, and the vocabulary that the macro needs.
    pub rules: TokenStream,
}

/// Checks the patterns of `defs/`, and generates their code.
pub fn emit_patterns(model: &Model<'_>, semantics: &Semantics) -> Result<Generated, Error> {
    let mut vocabulary = Vocabulary::new(model.records)?;
    let mut errors = Vec::new();
    let mut rules = Vec::new();
    for record in model.records.derived_from("Pattern") {
        match read::from_record(record, &vocabulary) {
            Ok(rule) => rules.push((record, rule)),
            Err(error) => errors.push(error),
        }
    }
    rules.extend(derive::rules(model.records, semantics)?);

    let mut matchers = Vec::new();
    for (number, (record, rule)) in rules.iter().enumerate() {
        match lower::matchers(rule, number, &vocabulary) {
            Ok(lowered) => matchers.extend(lowered),
            Err(fault) => errors.push(record.error(fault.message)),
        }
    }
    matchers.sort_by_cached_key(Matcher::precedence);
    let records: Vec<Record<'_>> = rules.iter().map(|rule| rule.0).collect();
    errors.extend(conflicts::find(&matchers, &records, model)?);
    Error::merge_all(errors)?;

    let origin = |record: &Record<'_>| Origin {
        name: if record.is_anonymous() { String::new() } else { record.name().to_owned() },
        file: defs_path(model.records, *record),
        line: record.location().line(),
    };
    let table = table::patterns(&matchers, &records.iter().map(origin).collect::<Vec<_>>(), &vocabulary);
    let trees = emit::matchers(&matchers, &vocabulary);
    vocabulary.keep_queries(|name, selects| {
        matchers.iter().any(|it| it.kind().selects() == selects && it.queries.iter().any(|query| query == name))
    });
    Ok(Generated { matchers: trees, rules: table::module(&table, &vocabulary) })
}

/// Checks one pattern, and gives the fields of a `gcn_isa::rules::Patterns` that has it, but for `functions`.
///
/// The path of an error starts with an index into [`Written::parts`].
pub fn compile(written: &Written, origin: Origin, vocabulary: &Vocabulary) -> Result<TokenStream, TypeError> {
    let rule = written.typed(vocabulary)?;
    let matchers = lower::matchers(&rule, 0, vocabulary).map_err(|fault| written.place(&rule, fault))?;
    Ok(table::patterns(&matchers, &[origin], vocabulary))
}

//! The pattern compiler: combines, expansions and selection rules become decision trees in Rust, and tables.
//!
//! A rule is a typed pattern. It is read from `defs/patterns/`, derived from an instruction's semantics, or given by
//! `#[gcn_pattern]` through [`compile`]. It is lowered to a list of tests and the code of its result. The rules of each
//! root operation are sorted by precedence and checked for conflicts, and neighbours share the tests that they begin
//! with. The same rules go into a table, which `gcn_isa::rules` interprets.

mod calls;
mod conflicts;
mod derive;
mod emit;
mod lower;
mod read;
mod set;
mod stages;
pub mod table;
#[cfg(test)]
mod tests;
mod vocabulary;

use proc_macro2::TokenStream;

pub use self::read::Written;
pub use self::set::PatternSet;
pub use self::table::Origin;
pub use self::vocabulary::Vocabulary;
use crate::model::Model;
use crate::semantics::{Expr, Semantics, TypeError};
use crate::tablegen::Error;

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
    let set = PatternSet::of_all(model.records, semantics)?;
    let matchers = set.unambiguous_matchers(model)?;
    let rules = table::module(&set.table(&matchers), &set.vocabulary);
    Ok(Generated { matchers: emit::matchers(&matchers, &set.vocabulary), rules })
}

/// Checks one pattern, and gives the fields of a `gcn_isa::rules::Patterns` that has it, but for `functions`.
///
/// The path of an error starts with an index into [`Written::parts`].
pub fn compile(written: &Written, origin: Origin, vocabulary: &Vocabulary) -> Result<TokenStream, TypeError> {
    let rule = written.typed(vocabulary)?;
    let matchers = lower::matchers(&rule, 0, vocabulary).map_err(|fault| written.place(&rule, fault))?;
    Ok(quote::ToTokens::into_token_stream(table::Table::new(&matchers, |_| origin.clone(), vocabulary)))
}

//! The pattern compiler: combines, expansions and selection rules become decision trees in Rust.
//!
//! A [`Rule`] is a typed pattern, [read](read) from `defs/patterns/` or [derived](derive) from an instruction's
//! semantics. It is [lowered](lower) to a list of tests and the code of its result. The rules of each root operation
//! are sorted by precedence, and neighbours share the tests that they begin with.

mod derive;
mod emit;
mod lower;
mod read;
mod vocabulary;

use proc_macro2::TokenStream;

use self::vocabulary::Vocabulary;
use crate::semantics::{Expr, Semantics};
use crate::tablegen::{Error, Record, Records};

/// What a rule is for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
enum Kind {
    Combine,
    Expand,
    Scalar,
    Vector,
}

impl Kind {
    fn selects(self) -> bool {
        matches!(self, Self::Scalar | Self::Vector)
    }
}

/// A pattern whose nodes all have types.
#[derive(Clone)]
struct Rule<'r> {
    /// The pattern, or the instruction that it is derived from.
    origin: Record<'r>,
    kind: Kind,
    source: Expr,
    result: Expr,
    conditions: Vec<Expr>,
    features: Vec<String>,
    priority: i64,
    keeps_flags: bool,
}

/// Checks the patterns, and generates their matchers.
pub fn emit_patterns(records: &Records, semantics: &Semantics) -> Result<TokenStream, Error> {
    let vocabulary = Vocabulary::new(records)?;
    let mut errors = Vec::new();
    let written = records.derived_from("Pattern").map(|record| read::rule(record, &vocabulary));
    let mut rules: Vec<Rule<'_>> = written.filter_map(|rule| rule.map_err(|error| errors.push(error)).ok()).collect();
    rules.extend(derive::rules(records, semantics)?);

    let mut matchers = Vec::new();
    for rule in &rules {
        match lower::matchers(rule, &vocabulary) {
            Ok(lowered) => matchers.extend(lowered),
            Err(cause) => errors.push(rule.origin.error(cause)),
        }
    }
    matchers.sort_by_cached_key(lower::Matcher::precedence);
    errors.extend(emit::find_hidden(&matchers));
    Error::merge_all(errors)?;
    Ok(emit::matchers(&matchers, &vocabulary))
}

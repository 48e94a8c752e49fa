//! Evaluates a program, one clause at a time.
//!
//! Every statement is read once. What it cannot know yet (a template argument, a loop variable, a field that a later
//! `let` may change) stays in its values as a variable. Inheriting from a class, expanding a multiclass or loop, and
//! finishing a record are each one pass of substitution, after which operators whose operands are known fold.

mod arguments;
mod body;
mod context;
mod expand;
mod expression;
mod finish;
mod fold;
mod fold_dags;
mod fold_lists;
mod fold_strings;
mod operation;
mod scope;
mod statements;
mod substitute;
mod suffix;

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::error::{Error, Remark};
use super::failure::{Failure, Result, Severity};
use super::limits;
use super::store::{Id, RecordId, Store, Symbol, Symbols, Template, Ty};
use super::syntax::{Span, Tokens};

/// A value and where it is written.
#[derive(Clone, Copy)]
struct Operand {
    id: Id,
    span: Span,
}

struct Evaluator<'t> {
    store: Store,
    tokens: &'t Tokens,
    /// Where the next clause starts.
    position: usize,
    on_dump: &'t dyn Fn(&str),

    /// Top-level `defvar`s and `defset`s.
    globals: FxHashMap<Symbol, Id>,
    aliases: FxHashMap<Symbol, Ty>,
    multiclasses: FxHashMap<Symbol, Rc<expand::Multiclass>>,
    /// What each class instantiation gave.
    instances: FxHashMap<Id, Id>,
    regexes: FxHashMap<Symbol, Rc<regex_lite::Regex>>,
    anonymous_count: u32,

    // What surrounds the clause being read, outermost first.
    scopes: Vec<scope::Scope>,
    lets: Vec<body::Assignment>,
    defsets: Vec<finish::Defset>,
    multiclass: Option<Arc<Template>>,
    /// The bodies of the open multiclass, loops and conditions.
    bodies: Vec<Vec<expand::Entry>>,
    record: Option<RecordId>,
    nesting: usize,

    // The state of substitution.
    stamp: u32,
    depth: usize,
    steps: usize,
    /// The fields whose values are being computed for a reference to them.
    active_fields: Vec<(RecordId, Symbol)>,
    /// How often a field was met while it was active.
    cycles: usize,

    errors: Vec<Failure>,
    /// How many statements failed, whether that was reported or not.
    failures: usize,
    /// Names whose definitions failed. Using them is not reported again.
    broken: FxHashSet<Symbol>,
    /// Whether clauses are only parsed: inside a statement whose head failed.
    skipping: bool,
    /// Whether a syntax error was met, after which nothing is evaluated.
    misparsed: bool,
}

/// Evaluates a program, whose tokens refer to `symbols`.
pub fn evaluate(tokens: &Tokens, symbols: Symbols, on_dump: &dyn Fn(&str)) -> std::result::Result<Store, Error> {
    let mut evaluator = Evaluator {
        store: Store::new(symbols, tokens.kinds.len()),
        tokens,
        position: 0,
        on_dump,
        globals: FxHashMap::default(),
        aliases: FxHashMap::default(),
        multiclasses: FxHashMap::default(),
        instances: FxHashMap::default(),
        regexes: FxHashMap::default(),
        anonymous_count: 0,
        scopes: Vec::new(),
        lets: Vec::new(),
        defsets: Vec::new(),
        multiclass: None,
        bodies: Vec::new(),
        record: None,
        nesting: 0,
        stamp: 0,
        depth: 0,
        steps: 0,
        active_fields: Vec::new(),
        cycles: 0,
        errors: Vec::new(),
        failures: 0,
        broken: FxHashSet::default(),
        skipping: false,
        misparsed: false,
    };
    let fatal = evaluator.program().err();
    Error::merge_all(evaluator.errors.into_iter().chain(fatal).map(|failure| failure.into_error(&tokens.sources)))?;
    Ok(evaluator.store)
}

impl Evaluator<'_> {
    /// Keeps an error for the end, and passes on only what ends the run.
    fn report(&mut self, failure: Failure) -> Result<()> {
        self.failures += 1;
        if self.failures > 10 * limits::ERRORS && !self.errors.is_empty() {
            return Err(Failure::too_many_errors());
        }
        match failure.severity() {
            Severity::Fatal => return Err(failure),
            Severity::Consequence => {}
            // Each turn of a loop may fail in the same way.
            Severity::Error if self.errors.iter().any(|earlier| earlier.has_same_places(&failure)) => {}
            Severity::Error if self.errors.len() == limits::ERRORS => return Err(Failure::too_many_errors()),
            Severity::Error => self.errors.push(failure),
        }
        Ok(())
    }

    /// Runs `action`. If it fails, the error is reported, and the evaluator is put back where it was.
    fn attempt<T>(&mut self, span: Span, action: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        if self.skipping || self.misparsed {
            return Ok(None);
        }
        let scopes = self.scopes.len();
        let record = self.record;
        let depth = self.depth;
        let active = self.active_fields.len();
        action(self).map(Some).or_else(|failure| {
            self.scopes.truncate(scopes);
            self.active_fields.truncate(active);
            (self.record, self.depth) = (record, depth);
            self.report(failure.at(span)).map(|()| None)
        })
    }

    fn mark_broken(&mut self, name: Symbol) {
        self.broken.insert(name);
    }

    fn dump(&self, span: Span, message: String) {
        (self.on_dump)(&Remark { message, location: Some(self.tokens.sources.locate(span)) }.to_note());
    }

    /// Counts work against the limit.
    #[inline]
    fn spend(&mut self, steps: usize, span: Span) -> Result<()> {
        self.steps += steps;
        within(self.steps, limits::STEPS, "steps of evaluation", span)
    }

    /// Counts one turn of a loop against the limits.
    fn iterate(&mut self, span: Span) -> Result<()> {
        self.spend(32, span)?;
        self.check_memory(span)
    }

    /// Goes one level deeper into a recursion. The caller takes that back when it succeeds.
    #[inline]
    fn descend(&mut self, span: Span) -> Result<()> {
        self.depth += 1;
        self.steps += 1;
        within(self.depth, limits::EVALUATION_DEPTH, "nested evaluations", span)
            .map_err(|failure| failure.help("does a class instantiate itself without end?".to_owned()))
    }

    fn check_memory(&self, span: Span) -> Result<()> {
        within(self.store.record_count(), limits::RECORDS, "records", span)?;
        within(self.store.size(), limits::MEMORY_BYTES, "bytes of values and records", span)
    }

    /// The error for a value that is not what its place needs.
    #[cold]
    fn mismatch(&self, expected: &str, found: Operand) -> Failure {
        Failure::new(found.span, format!("expected {expected}, found {}", self.store.describe(found.id)))
    }
}

#[inline]
fn within(amount: usize, limit: usize, what: &str, span: Span) -> Result<()> {
    if amount > limit { Err(Failure::limit(what, limit).at(span)) } else { Ok(()) }
}

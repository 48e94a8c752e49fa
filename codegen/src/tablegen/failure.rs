//! An error on its way out of the parser or evaluator.
//!
//! Each step that it passes adds a note, so that evaluation that succeeds keeps no stack of contexts.

use super::error::{Error, Remark};
use super::syntax::{SourceMap, Span};

pub type Result<T> = std::result::Result<T, Failure>;

/// How much of the run is lost.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Severity {
    /// It follows from an error that was already reported.
    Consequence,
    /// Later statements are still evaluated.
    Error,
    /// A limit was reached, and nothing more is evaluated.
    Fatal,
}

pub struct Failure(Box<Details>);

struct Details {
    severity: Severity,
    message: String,
    span: Option<Span>,
    /// It is about the whole run, and takes no place and no notes.
    is_placeless: bool,
    help: Option<String>,
    notes: Vec<(Span, String)>,
}

impl Failure {
    #[cold]
    fn unplaced(message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(Details {
            severity: Severity::Error,
            message,
            span: None,
            is_placeless: false,
            help: None,
            notes: Vec::new(),
        }))
    }

    #[cold]
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self::unplaced(message).at(span)
    }

    /// More than `limit` of `what` were asked for.
    #[cold]
    pub fn limit(what: &str, limit: usize) -> Self {
        let mut failure = Self::unplaced(format!("too many {what}: the limit is {limit}"));
        failure.0.severity = Severity::Fatal;
        failure
    }

    #[cold]
    pub fn too_many_errors() -> Self {
        let mut failure = Self::unplaced("stopping after too many errors");
        (failure.0.severity, failure.0.is_placeless) = (Severity::Fatal, true);
        failure
    }

    #[cold]
    pub fn consequence() -> Self {
        let mut failure = Self::unplaced("");
        failure.0.severity = Severity::Consequence;
        failure
    }

    /// Gives the failure a place, unless it has one.
    pub fn at(mut self, span: Span) -> Self {
        if span != Span::default() && !self.0.is_placeless {
            self.0.span.get_or_insert(span);
        }
        self
    }

    pub fn help(mut self, help: impl Into<Option<String>>) -> Self {
        self.0.help = help.into();
        self
    }

    pub fn note(mut self, span: Span, message: impl Into<String>) -> Self {
        if !self.0.is_placeless {
            self.0.notes.push((span, message.into()));
        }
        self
    }

    /// Says what was being done at `span`, unless the failure already points there.
    pub fn during(self, span: Span, message: impl Into<String>) -> Self {
        let this = self.at(span);
        if this.0.span == Some(span) { this } else { this.note(span, message) }
    }

    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    pub fn has_same_places(&self, other: &Self) -> bool {
        self.0.span == other.0.span
            && self.0.notes.iter().map(|note| note.0).eq(other.0.notes.iter().map(|note| note.0))
    }

    /// The place of the last note, or else the failure's own.
    pub fn latest_span(&self) -> Option<Span> {
        self.0.notes.last().map(|note| note.0).or(self.0.span)
    }

    pub fn into_error(self, sources: &SourceMap) -> Error {
        /// How many notes are shown at each end of a long chain.
        const ENDS: usize = 5;
        let Details { message, span, help, notes, .. } = *self.0;
        let mut error = Error::from(Remark { message, location: span.map(|span| sources.locate(span)) });
        error = error.with_suggestion(help);
        let hidden = if notes.len() > 3 * ENDS { ENDS..notes.len() - ENDS } else { 0..0 };
        for (index, (span, message)) in notes.into_iter().enumerate() {
            if !hidden.contains(&index) {
                error = error.with_note_at(sources.locate(span), message);
            } else if index == hidden.start {
                error = error.with_remark(Remark { message: format!("... {} more ...", hidden.len()), location: None });
            }
        }
        error
    }
}

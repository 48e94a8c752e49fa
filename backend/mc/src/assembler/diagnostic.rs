//! An error in assembly text, with the line that it is on.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::source::{Origin, Source};

/// What is wrong with one line. It displays as a message with the line quoted.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Diagnostic {
    /// The cause.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// The name of the file.
    pub file: String,
    /// The number of the line, from 1.
    pub line: usize,
    /// The line. In a macro, its parameters are replaced.
    pub text: String,
    /// The bytes of `text` at fault.
    pub range: Range<usize>,
    /// Other bytes of `text` that have a part in it, each with a remark.
    pub labels: Vec<(Range<usize>, String)>,
    /// The uses of macros and `.include` that led to the line, innermost first.
    pub notes: Vec<String>,
}

impl Diagnostic {
    /// An error about the bytes `range` of `text`, which is all of `file`.
    pub fn at(file: &str, text: &str, range: Range<usize>, message: &str) -> Self {
        Source::new(text.into(), Origin { file: file.into(), line: 1 }, None).diagnose(*Fault::new(range, message), &[])
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let snippet = Snippet::source(&self.text)
            .path(&self.file)
            .line_start(self.line)
            .annotation(AnnotationKind::Primary.span(self.range.clone()))
            .annotations(
                self.labels.iter().map(|(range, label)| AnnotationKind::Context.span(range.clone()).label(label)),
            );
        let report = Level::ERROR
            .primary_title(&self.message)
            .element(snippet)
            .elements(self.notes.iter().map(|note| Level::NOTE.message(note)))
            .elements(self.help.iter().map(|help| Level::HELP.message(help)));
        f.write_str(&Renderer::plain().render(&[report]))
    }
}

impl std::error::Error for Diagnostic {}

/// A [`Diagnostic`] before its line is looked up. The range is in the source that is being read.
pub(super) struct Fault {
    pub range: Range<usize>,
    pub message: String,
    pub notes: Vec<(Range<usize>, String)>,
    pub help: Option<String>,
}

// Boxed, to keep the results on the path of good lines small.
pub(super) type Result<T = ()> = std::result::Result<T, Box<Fault>>;

impl Fault {
    pub fn new(range: Range<usize>, message: impl Into<String>) -> Box<Self> {
        Box::new(Self { range, message: message.into(), notes: Vec::new(), help: None })
    }

    pub fn with_help(mut self: Box<Self>, help: impl Into<String>) -> Box<Self> {
        self.help = Some(help.into());
        self
    }
}

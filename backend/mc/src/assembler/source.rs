//! The texts that the assembler reads (files and expansions), and their division into statements.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use super::diagnostic::{Diagnostic, Fault};

/// How much of a long line is quoted on each side of an error, and of the error itself.
const QUOTED_BYTES: usize = 200;
/// How many levels of macros a diagnostic names.
const SHOWN_CALLERS: usize = 4;

/// A line of a file.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Origin {
    pub file: Rc<str>,
    pub line: usize,
}

/// Some bytes of one of the sources, which are numbered as they are opened.
#[derive(Clone)]
pub(super) struct Span {
    pub source: usize,
    pub range: Range<usize>,
}

/// A file, or the body of a macro or loop with its parameters replaced. Replacing keeps the lines.
pub(super) struct Source<'a> {
    pub text: Cow<'a, str>,
    origin: Origin,
    /// The statement that brought it in.
    caller: Option<Span>,
    line_starts: OnceCell<Vec<usize>>,
}

impl<'a> Source<'a> {
    pub fn new(text: Cow<'a, str>, origin: Origin, caller: Option<Span>) -> Self {
        Self { text, origin, caller, line_starts: OnceCell::new() }
    }

    /// The number from 0 of the line that has this byte, and where it starts and ends.
    fn line_at(&self, offset: usize) -> (usize, Range<usize>) {
        let starts = self.line_starts.get_or_init(|| {
            [0].into_iter().chain(memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|end| end + 1)).collect()
        });
        let index = starts.partition_point(|&start| start <= offset) - 1;
        (index, starts[index]..starts.get(index + 1).map_or(self.text.len(), |next| next - 1))
    }

    /// The line of a file that this byte came from.
    pub fn origin_of(&self, offset: usize) -> Origin {
        Origin { file: self.origin.file.clone(), line: self.origin.line + self.line_at(offset).0 }
    }

    /// Adds the line and the callers to a fault in this source.
    pub fn diagnose(&self, fault: Fault, sources: &[Rc<Source>]) -> Diagnostic {
        let text = &self.text;
        let Origin { file, line } = self.origin_of(fault.range.start);
        let whole = self.line_at(fault.range.start).1;
        let whole = whole.start..whole.start + text[whole].trim_end_matches('\r').len();
        let within = |offset: usize| text.floor_char_boundary(offset.clamp(whole.start, whole.end));
        let start = within(fault.range.start);
        let end = within(fault.range.end.clamp(start, start + QUOTED_BYTES));
        let quoted = within(start.saturating_sub(QUOTED_BYTES))..within(end + QUOTED_BYTES);

        let in_quote = |offset: usize| text.floor_char_boundary(offset.clamp(quoted.start, quoted.end)) - quoted.start;
        let labels = fault.notes.into_iter().map(|(range, note)| (in_quote(range.start)..in_quote(range.end), note));

        let callers = std::iter::successors(self.caller.as_ref(), |span| sources[span.source].caller.as_ref());
        let notes = callers.take(SHOWN_CALLERS).map(|span| {
            let Origin { file, line } = sources[span.source].origin_of(span.range.start);
            let name = sources[span.source].text.get(span.range.clone()).unwrap_or_default();
            format!("reached through `{name:.80}` on line {line} of {file}")
        });
        Diagnostic {
            message: fault.message,
            help: fault.help,
            file: file.to_string(),
            line,
            range: in_quote(start)..in_quote(end),
            labels: labels.collect(),
            text: text[quoted].into(),
            notes: notes.collect(),
        }
    }
}

/// One line without its comments. A `/* */` comment may join several lines; blanks take its place.
pub(super) struct Statement<'a> {
    pub text: Cow<'a, str>,
    /// Where it starts in the source.
    pub offset: usize,
}

/// The statements of a source.
pub(super) struct Statements<'a> {
    pub text: &'a str,
    /// The start of the next line.
    pub position: usize,
}

impl<'a> Iterator for Statements<'a> {
    type Item = Statement<'a>;

    #[inline]
    fn next(&mut self) -> Option<Statement<'a>> {
        let offset = self.position;
        let rest = self.text.get(offset..).filter(|rest| !rest.is_empty())?;
        let end = memchr::memchr3(b'\n', b';', b'/', rest.as_bytes()).unwrap_or(rest.len());
        let (text, length) = match rest.as_bytes().get(end) {
            None | Some(b'\n') => (Cow::Borrowed(&rest[..end]), end),
            _ => without_comments(rest),
        };
        self.position = self.text.len().min(offset + length + 1);
        Some(Statement { text, offset })
    }
}

/// The statement that starts `text`, and the offset of the newline that ends it.
fn without_comments(text: &str) -> (Cow<'_, str>, usize) {
    let bytes = text.as_bytes();
    let line_end = |from: usize| memchr::memchr(b'\n', &bytes[from..]).map_or(bytes.len(), |end| from + end);
    let mut blanked = String::new();
    let mut at = 0;
    loop {
        at += match &bytes[at..] {
            [] | [b'\n' | b';', ..] | [b'/', b'/', ..] => break,
            [b'"', ..] => string_length(&bytes[at..]).unwrap_or_else(|| line_end(at) - at),
            [b'\'', b';' | b'"' | b'/', b'\'', ..] => 3,
            [b'/', b'*', rest @ ..] => {
                // A comment without an end is left in, to be reported, and hides the rest of the file.
                let Some(inside) = memchr::memmem::find(rest, b"*/") else {
                    return (Cow::Owned(blanked.clone() + &text[blanked.len()..at + 2]), bytes.len());
                };
                blanked.push_str(&text[blanked.len()..at]);
                blanked.extend(std::iter::repeat_n(' ', inside + 4));
                inside + 4
            }
            _ => 1,
        };
    }
    let rest = &text[blanked.len()..at];
    (if blanked.is_empty() { Cow::Borrowed(rest) } else { Cow::Owned(blanked + rest) }, line_end(at))
}

/// The length, with its quotes, of the string that starts `bytes`, if it ends on its line.
pub(super) fn string_length(bytes: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        at += match bytes.get(at..)? {
            [] | [b'\n', ..] | [b'\\', b'\n', ..] => return None,
            [b'"', ..] => return Some(at + 1),
            [b'\\', ..] => 2,
            _ => 1,
        };
    }
}

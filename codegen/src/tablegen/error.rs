//! Errors that point into source files, and how they are shown.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::{Record, limits};

/// The text of one file.
pub(super) struct SourceFile {
    pub path: PathBuf,
    pub text: String,
    pub is_on_disk: bool,
    line_starts: Vec<u32>,
}

impl SourceFile {
    pub fn new(path: PathBuf, text: String) -> Arc<Self> {
        Self::with_origin(path, text, false)
    }

    fn with_origin(path: PathBuf, text: String, is_on_disk: bool) -> Arc<Self> {
        let line_starts =
            [0].into_iter().chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at as u32 + 1)).collect();
        Arc::new(Self { path, text, is_on_disk, line_starts })
    }

    /// Reads a file. Bytes that are not UTF-8 become U+FFFD.
    pub fn read(path: &Path) -> Result<Arc<Self>, String> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| {
                // One byte over the limit is enough for the preprocessor to refuse the file.
                let most = limits::SOURCE_BYTES as u64 + 1;
                bytes.reserve(file.metadata()?.len().min(most) as usize);
                file.take(most).read_to_end(&mut bytes)
            })
            .map_err(|cause| format!("cannot read {}: {cause}", path.display()))?;
        let text = String::from_utf8(bytes).unwrap_or_else(|bad| String::from_utf8_lossy(bad.as_bytes()).into_owned());
        Ok(Self::with_origin(path.to_owned(), text, true))
    }

    /// The line, counted from 1, that holds `offset`, and the offset at which it starts.
    fn line_of(&self, offset: usize) -> (usize, usize) {
        let line = self.line_starts.partition_point(|&start| start as usize <= offset);
        (line, self.line_starts[line - 1] as usize)
    }
}

/// A place in a source file. It displays as `FILE:LINE:COLUMN`.
#[derive(Clone)]
pub struct Location {
    file: Arc<SourceFile>,
    range: Range<usize>,
}

impl Location {
    /// The bytes `range` of `file`, cut off at the end of their first line.
    pub(super) fn new(file: &Arc<SourceFile>, range: Range<usize>) -> Self {
        let text = &file.text;
        let start = text.floor_char_boundary(range.start);
        let end = text.ceil_char_boundary(range.end.max(start));
        let end = text[start..end].find(['\r', '\n']).map_or(end, |length| start + length);
        Self { file: file.clone(), range: start..end }
    }

    /// The file, as it was named when loaded or found on the include path.
    pub fn path(&self) -> &Path {
        &self.file.path
    }

    /// The line, counted from 1.
    pub fn line(&self) -> usize {
        self.file.line_of(self.range.start).0
    }

    /// The column in characters, counted from 1.
    pub fn column(&self) -> usize {
        self.file.text[self.file.line_of(self.range.start).1..self.range.start].chars().count() + 1
    }

    pub(super) fn same_line(&self, other: &Self) -> bool {
        self.path() == other.path() && self.line() == other.line()
    }

    /// An error at this place.
    pub fn error(&self, message: impl fmt::Display) -> Error {
        Error::from(Remark { message: message.to_string(), location: Some(self.clone()) })
    }

    fn show<'a>(&'a self, group: Group<'a>) -> Group<'a> {
        let (line, start) = self.file.line_of(self.range.start);
        let text = self.file.text[start..].lines().next().unwrap_or("");
        let within = (self.range.start - start).min(text.len())..(self.range.end - start).min(text.len());
        let snippet = Snippet::source(text).line_start(line).path(self.path().to_string_lossy());
        group.element(snippet.annotation(AnnotationKind::Primary.span(within)))
    }
}

impl fmt::Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}:{}", self.path().display(), self.line(), self.column())
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

/// A message and the place that it is about.
#[derive(Clone)]
pub(super) struct Remark {
    pub message: String,
    pub location: Option<Location>,
}

impl Remark {
    fn group<'a>(&'a self, title: annotate_snippets::Title<'a>) -> Group<'a> {
        let group = Group::with_title(title);
        match &self.location {
            Some(location) => location.show(group),
            None => group,
        }
    }

    /// The remark as a note of its own.
    pub fn to_note(&self) -> String {
        Renderer::plain().render(&[self.group(Level::NOTE.secondary_title(&self.message))])
    }
}

#[derive(Clone)]
struct Diagnostic {
    cause: Remark,
    help: Option<String>,
    notes: Vec<Remark>,
}

/// One or more errors. `Display` and `Debug` both show them with their source lines.
#[derive(Clone)]
pub struct Error {
    diagnostics: Vec<Diagnostic>,
}

impl From<Remark> for Error {
    fn from(cause: Remark) -> Self {
        Self { diagnostics: vec![Diagnostic { cause, help: None, notes: Vec::new() }] }
    }
}

impl Error {
    /// An error that has no place in a source file.
    pub fn new(message: impl fmt::Display) -> Self {
        Self::from(Remark { message: message.to_string(), location: None })
    }

    /// Also points at the definition of `record`.
    #[must_use]
    pub fn with_note(self, record: Record<'_>, message: impl fmt::Display) -> Self {
        self.with_note_at(record.location(), message)
    }

    /// Also points at `location`.
    #[must_use]
    pub fn with_note_at(self, location: Location, message: impl fmt::Display) -> Self {
        self.with_remark(Remark { message: message.to_string(), location: Some(location) })
    }

    pub(super) fn with_remark(mut self, remark: Remark) -> Self {
        self.last().notes.push(remark);
        self
    }

    /// Says what to do about it.
    #[must_use]
    pub fn with_help(mut self, help: impl fmt::Display) -> Self {
        self.last().help = Some(help.to_string());
        self
    }

    pub(super) fn with_suggestion(mut self, help: Option<String>) -> Self {
        self.last().help = help;
        self
    }

    /// This error followed by `other`.
    #[must_use]
    pub fn merge(mut self, other: Self) -> Self {
        self.diagnostics.extend(other.diagnostics);
        self
    }

    /// All of `errors` as one, or `Ok` if there are none.
    pub fn merge_all(errors: impl IntoIterator<Item = Self>) -> Result<(), Self> {
        errors.into_iter().reduce(Self::merge).map_or(Ok(()), Err)
    }

    /// The first line and the place of each error.
    pub fn causes(&self) -> impl ExactSizeIterator<Item = (&str, Option<&Location>)> {
        self.diagnostics.iter().map(|Diagnostic { cause, .. }| (cause.message.as_str(), cause.location.as_ref()))
    }

    fn last(&mut self) -> &mut Diagnostic {
        self.diagnostics.last_mut().expect("an error has at least one diagnostic")
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, Diagnostic { cause, help, notes }) in self.diagnostics.iter().enumerate() {
            let first = cause.group(Level::ERROR.primary_title(&cause.message));
            let mut groups = vec![first.elements(help.iter().map(|help| Level::HELP.message(help)))];
            groups.extend(notes.iter().map(|note| note.group(Level::NOTE.secondary_title(&note.message))));
            let gap = if index == 0 { "" } else { "\n\n" };
            write!(out, "{gap}{}", Renderer::plain().render(&groups))?;
        }
        Ok(())
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        // `unwrap` and `main` print some words first, which would push the first line out of its column.
        write!(out, "\n{self}")
    }
}

impl std::error::Error for Error {}

/// Advice that names the candidate closest to a misspelt `name`, if any is close.
pub(super) fn suggest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    const LONGEST: usize = 200;
    let allowed = (name.len() + 1) / 3;
    let lower = name.to_ascii_lowercase();
    let (_, closest) = candidates
        .into_iter()
        .filter(|other| *other != name && other.len() <= LONGEST && other.len().abs_diff(name.len()) <= allowed)
        .map(|other| (strsim::osa_distance(&lower, &other.to_ascii_lowercase()), other))
        .filter(|&(distance, _)| distance <= allowed)
        .min()?;
    Some(format!("did you mean `{closest}`?"))
}

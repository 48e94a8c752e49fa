//! Maps places in the preprocessed text back to the files that it was made of.

use std::sync::Arc;

use crate::tablegen::error::{Location, SourceFile};

/// A range of the preprocessed text.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }

    pub fn contains(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }
}

#[derive(Default)]
pub struct SourceMap {
    /// Every file read, the main one first.
    pub files: Vec<Arc<SourceFile>>,
    /// Where the text goes on in another file: its offset, and the index of that file.
    switches: Vec<(u32, u32)>,
    /// Where the text goes on after something left out: its offset, and the offset in the file.
    jumps: Vec<(u32, u32)>,
}

impl SourceMap {
    /// The text from `offset` on comes from `files[file]`.
    pub fn switch(&mut self, offset: usize, file: usize) {
        self.switches.push((offset as u32, file as u32));
    }

    /// The text from `offset` on is copied from `source` on.
    #[inline]
    pub fn jump(&mut self, offset: usize, source: usize) {
        self.jumps.push((offset as u32, source as u32));
    }

    pub fn locate(&self, span: Span) -> Location {
        let (file, start) = self.find(span.start);
        let (last_file, last) = self.find(span.end.saturating_sub(1).max(span.start));
        let end = if last_file == file { last + 1 } else { start + 1 };
        Location::new(&self.files[file], start..end)
    }

    fn find(&self, offset: u32) -> (usize, usize) {
        let latest = |entries: &[(u32, u32)]| {
            entries[..entries.partition_point(|entry| entry.0 <= offset)].last().copied().unwrap_or_default()
        };
        let (from, source) = latest(&self.jumps);
        (latest(&self.switches).1 as usize, (source + (offset - from)) as usize)
    }
}

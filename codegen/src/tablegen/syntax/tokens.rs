//! The tokens of a program, and their places in its files.

use std::ops::Range;
use std::sync::Arc;

use crate::tablegen::error::{Location, SourceFile};
use crate::tablegen::store::Symbol;

/// The characters by which the grammar knows tokens. Punctuation stands for itself.
pub mod kind {
    pub const NAME: u8 = b'n';
    pub const INTEGER: u8 = b'i';
    pub const NEGATIVE: u8 = b'm';
    pub const BINARY: u8 = b'b';
    pub const STRING: u8 = b's';
    pub const CODE: u8 = b'c';
    pub const TRUE: u8 = b't';
    pub const FALSE: u8 = b'f';
    pub const UNSET: u8 = b'u';
    pub const LABEL: u8 = b'$';
    pub const OPERATOR: u8 = b'!';
    pub const COND: u8 = b'?';
    pub const ELLIPSIS: u8 = b'~';
    pub const ELSE: u8 = b'E';
    pub const IN: u8 = b'N';
    pub const THEN: u8 = b'T';
    /// Never reaches the grammar.
    pub const INCLUDE: u8 = b'+';

    /// The reserved words. They are the first symbols, in this order.
    #[rustfmt::skip]
    pub const KEYWORDS: [(&str, u8); 26] = [
        ("bit", b'Y'), ("bits", b'Y'), ("code", b'Y'), ("dag", b'Y'), ("int", b'Y'), ("list", b'Y'), ("string", b'Y'),
        ("assert", b'A'), ("class", b'C'), ("def", b'D'), ("defm", b'M'), ("defset", b'S'), ("deftype", b'P'),
        ("defvar", b'V'), ("dump", b'U'), ("else", ELSE), ("field", b'F'), ("foreach", b'O'), ("if", b'I'),
        ("in", IN), ("let", b'L'), ("multiclass", b'K'), ("then", THEN),
        ("false", FALSE), ("true", TRUE), ("include", INCLUDE),
    ];
}

/// A range of tokens.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn token(index: usize) -> Self {
        Self { start: index as u32, end: index as u32 + 1 }
    }

    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }

    pub fn contains(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }
}

pub struct Tokens {
    /// One [`kind`] for each token: the text that the grammar reads.
    pub kinds: String,
    /// What each name, keyword, number, string, label and operator says.
    pub symbols: Vec<Symbol>,
    pub sources: SourceMap,
}

impl Tokens {
    pub fn with_capacity(count: usize) -> Self {
        let sources = SourceMap { ranges: Vec::with_capacity(count), ..SourceMap::default() };
        Self { kinds: String::with_capacity(count), symbols: Vec::with_capacity(count), sources }
    }
}

#[derive(Default)]
pub struct SourceMap {
    /// Every file read, the main one first.
    pub files: Vec<Arc<SourceFile>>,
    /// Each time that a file was read: the name in its `include` if it had one, and its index.
    pub readings: Vec<(Option<String>, usize)>,
    /// Where tokens go on in another file: the index of the first one, and of that file.
    pub(super) switches: Vec<(u32, usize)>,
    /// The bytes of each token in its file.
    pub(super) ranges: Vec<Range<u32>>,
}

impl SourceMap {
    pub fn locate(&self, span: Span) -> Location {
        let (file, first) = self.find(span.start);
        let (last_file, last) = self.find(span.end.saturating_sub(1).max(span.start));
        Location::new(&self.files[file], first.start..if last_file == file { last.end } else { first.end })
    }

    /// How many tokens there are.
    pub fn token_count(&self) -> u32 {
        self.ranges.len() as u32
    }

    /// A token as it is written.
    pub fn text(&self, token: u32) -> &str {
        let (file, range) = self.find(token);
        &self.files[file].text[range]
    }

    /// The file and the bytes of a token. What lies behind the last token is at that token's end.
    fn find(&self, token: u32) -> (usize, Range<usize>) {
        let within = token.min(self.ranges.len() as u32 - 1);
        let file = self.switches[self.switches.partition_point(|switch| switch.0 <= within) - 1].1;
        let Range { start, end } = self.ranges[within as usize];
        (file, if token == within { start } else { end } as usize..end as usize)
    }
}

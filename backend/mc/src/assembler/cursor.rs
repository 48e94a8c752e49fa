//! Reads the words, strings and punctuation of one statement.

use std::borrow::Cow;
use std::ops::Range;

use super::diagnostic::{Fault, Result};
use super::source::{Statement, string_length};

/// Whether a byte can be in a name that has no quotes.
#[inline]
pub(super) fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$' | 0x80..)
}

/// A position in a statement. It is never before a blank.
#[derive(Clone)]
pub(super) struct Cursor<'a> {
    rest: &'a str,
    /// The offset in the source of the statement's end.
    end: usize,
    /// The offset in the source of the end of what was taken last.
    taken: usize,
}

impl<'a> Cursor<'a> {
    /// A cursor at the start of `text`, which lies at `offset` in the source.
    #[inline]
    pub fn new(text: &'a str, offset: usize) -> Self {
        let text = text.trim_ascii_end();
        Self { rest: text.trim_ascii_start(), end: offset + text.len(), taken: offset }
    }

    #[inline]
    pub fn of(statement: &'a Statement) -> Self {
        Self::new(&statement.text, statement.offset)
    }

    #[inline]
    pub fn rest(&self) -> &'a str {
        self.rest
    }

    #[inline]
    pub fn peek(&self) -> Option<u8> {
        self.rest.as_bytes().first().copied()
    }

    #[inline]
    pub fn at_end(&self) -> bool {
        self.rest.is_empty()
    }

    /// The offset in the source.
    #[inline]
    pub fn offset(&self) -> usize {
        self.end - self.rest.len()
    }

    /// What was taken since an earlier offset.
    #[inline]
    pub fn since(&self, start: usize) -> Range<usize> {
        start..self.taken.max(start)
    }

    /// Takes this many bytes.
    #[inline]
    pub fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.taken = self.offset() + length;
        self.rest = rest.trim_ascii_start();
        taken
    }

    #[inline]
    pub fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a str {
        self.take(self.rest.bytes().position(|byte| !wanted(byte)).unwrap_or(self.rest.len()))
    }

    /// Takes a name without quotes, or a number. It may be empty.
    #[inline]
    pub fn word(&mut self) -> &'a str {
        self.take_while(is_name_byte)
    }

    /// Takes `symbol` if it comes next.
    #[inline]
    pub fn eat(&mut self, symbol: &str) -> bool {
        self.rest.starts_with(symbol) && !self.take(symbol.len()).is_empty()
    }

    pub fn expect(&mut self, symbol: &str) -> Result {
        if self.eat(symbol) { Ok(()) } else { Err(self.expected(&format!("`{symbol}`"))) }
    }

    pub fn expect_end(&self) -> Result {
        if self.at_end() { Ok(()) } else { Err(self.expected("the end of the line")) }
    }

    /// The error that something else should come next.
    pub fn expected(&self, what: &str) -> Box<Fault> {
        let found = self.clone().word().len().max(self.rest.ceil_char_boundary(1));
        let range = self.offset()..self.offset() + found;
        if self.rest.starts_with("/*") {
            return Fault::new(range, "this comment has no `*/`");
        }
        Fault::new(range, format!("expected {what}"))
    }

    /// Takes a symbol's name, with or without quotes.
    pub fn name(&mut self) -> Result<Cow<'a, str>> {
        let start = self.offset();
        match self.peek() {
            Some(b'"') => {
                let text = self.quoted()?;
                if text.is_empty() || text.contains('\0') {
                    return Err(Fault::new(self.since(start), "a name must not be empty or have a NUL"));
                }
                // LLVM's names know only these escapes.
                let parts = text.split("\\\\").map(|part| part.replace("\\\"", "\"").replace("\\n", "\n"));
                Ok(parts.collect::<Vec<_>>().join("\\").into())
            }
            Some(first) if is_name_byte(first) && !first.is_ascii_digit() => Ok(self.word().into()),
            _ => Err(self.expected("a name")),
        }
    }

    /// Takes a string, and returns what is between its quotes.
    pub fn quoted(&mut self) -> Result<&'a str> {
        if self.peek() != Some(b'"') {
            return Err(self.expected("a string"));
        }
        let open = || Fault::new(self.offset()..self.end, "this string has no closing `\"`");
        let length = string_length(self.rest.as_bytes()).ok_or_else(open)?;
        Ok(&self.take(length)[1..length - 1])
    }

    /// Takes a string, and returns its bytes with C's escapes replaced.
    pub fn string(&mut self) -> Result<Vec<u8>> {
        let start = self.offset();
        let mut rest = self.quoted()?.as_bytes();
        let mut bytes = Vec::with_capacity(rest.len());
        while !rest.is_empty() {
            let unknown = || Fault::new(self.since(start), "this string has an unknown escape");
            bytes.push(take_character(&mut rest).ok_or_else(unknown)?);
        }
        Ok(bytes)
    }

    /// Takes a string as text.
    pub fn text(&mut self) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.string()?).into_owned())
    }
}

/// Takes one byte, or one escape, of a string or a character constant.
pub(super) fn take_character(rest: &mut &[u8]) -> Option<u8> {
    let number = |rest: &mut &[u8], radix: u32, most: usize| {
        let digits = rest.iter().take(most).map_while(|&byte| char::from(byte).to_digit(radix));
        let (count, value) = digits.fold((0, 0), |(count, value), digit| (count + 1, (value * radix + digit) % 256));
        *rest = &rest[count..];
        (count > 0).then_some(value as u8)
    };
    let first = *rest.split_off_first()?;
    if first != b'\\' {
        return Some(first);
    }
    if matches!(rest.first()?, b'0'..=b'7') {
        return number(rest, 8, 3);
    }
    match *rest.split_off_first()? {
        b'x' | b'X' => number(rest, 16, usize::MAX),
        b'b' => Some(0x08),
        b'f' => Some(0x0c),
        b'n' => Some(b'\n'),
        b'r' => Some(b'\r'),
        b't' => Some(b'\t'),
        same @ (b'"' | b'\'' | b'\\') => Some(same),
        _ => None,
    }
}

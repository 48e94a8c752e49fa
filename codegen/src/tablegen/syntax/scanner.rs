//! Moves through the characters of one file: over blanks, comments, words, strings and directives.

use std::sync::Arc;

use crate::tablegen::error::{Error, Location, SourceFile};

const DIRECTIVES: [&str; 5] = ["ifdef", "ifndef", "else", "endif", "define"];

const IS_WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

#[inline]
pub fn is_word(byte: u8) -> bool {
    IS_WORD[usize::from(byte)]
}

/// A position in one file.
pub struct Scanner<'a> {
    pub file: &'a Arc<SourceFile>,
    bytes: &'a [u8],
    pub at: usize,
    /// Whether only blanks and comments precede `at` on its line.
    pub starts_line: bool,
}

impl<'a> Scanner<'a> {
    pub fn new(file: &'a Arc<SourceFile>) -> Self {
        let at = if file.text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
        Self { file, bytes: file.text.as_bytes(), at, starts_line: true }
    }

    pub fn error(&self, at: usize, message: &str) -> Error {
        Location::new(self.file, at..at + 1).error(message)
    }

    /// The byte `ahead` of the position, or 0 at the end.
    pub fn peek(&self, ahead: usize) -> u8 {
        self.bytes.get(self.at + ahead).copied().unwrap_or(0)
    }

    pub fn skip_line(&mut self) {
        self.at = memchr::memchr(b'\n', &self.bytes[self.at..]).map_or(self.bytes.len(), |length| self.at + length);
    }

    /// Moves to the next token, and says whether there is one.
    #[inline]
    pub fn skip_blanks(&mut self) -> Result<bool, Error> {
        while let Some(&byte) = self.bytes.get(self.at) {
            match byte {
                b' ' | b'\t' | b'\x0c' => self.at += 1,
                b'\n' | b'\r' => (self.at, self.starts_line) = (self.at + 1, true),
                b'/' if self.peek(1) == b'/' => self.skip_line(),
                b'/' if self.peek(1) == b'*' => self.skip_comment()?,
                _ => return Ok(true),
            }
        }
        Ok(false)
    }

    fn skip_comment(&mut self) -> Result<(), Error> {
        let start = self.at;
        let mut depth = 0;
        while self.at < self.bytes.len() {
            match [self.peek(0), self.peek(1)] {
                [b'/', b'*'] => (depth, self.at) = (depth + 1, self.at + 2),
                [b'*', b'/'] => (depth, self.at) = (depth - 1, self.at + 2),
                _ => self.at += 1,
            }
            if depth == 0 {
                return Ok(());
            }
        }
        Err(self.error(start, "this comment has no `*/`"))
    }

    /// Moves over a string literal, and adds what it says to `text`.
    pub fn string(&mut self, text: &mut String) -> Result<(), Error> {
        let start = self.at;
        self.at += 1;
        loop {
            let rest = &self.bytes[self.at..];
            let length = memchr::memchr3(b'"', b'\\', b'\n', rest).unwrap_or(rest.len());
            text.push_str(&self.file.text[self.at..self.at + length]);
            self.at += length;
            text.push(match [self.peek(0), self.peek(1)] {
                [b'"', _] => break,
                [b'\\', b'n'] => '\n',
                [b'\\', b't'] => '\t',
                [b'\\', same @ (b'\\' | b'\'' | b'"')] => same.into(),
                [b'\\', _] => return Err(self.error(self.at, r#"unknown escape: there are \\, \', \", \t and \n"#)),
                _ => return Err(self.error(start, "this string does not end on its line")),
            });
            self.at += 2;
        }
        self.at += 1;
        self.starts_line = false;
        Ok(())
    }

    /// Moves over `[{ code }]`, and returns the code.
    pub fn code(&mut self) -> Result<&'a str, Error> {
        let rest = &self.file.text[self.at + 2..];
        let end = memchr::memchr_iter(b'}', rest.as_bytes()).find(|&at| rest.as_bytes().get(at + 1) == Some(&b']'));
        let length = end.ok_or_else(|| self.error(self.at, "this code has no `}]`"))?;
        self.at += length + 4;
        Ok(&rest[..length])
    }

    /// Moves over `skipped` characters and then over letters, digits and underscores, and returns the latter.
    #[inline]
    pub fn word(&mut self, skipped: usize) -> &'a str {
        let start = self.at + skipped;
        let rest = &self.bytes[start..];
        self.at = start + rest.iter().position(|&byte| !is_word(byte)).unwrap_or(rest.len());
        &self.file.text[start..self.at]
    }

    fn eat_word(&mut self, word: &str) -> bool {
        let found = self.bytes[self.at..].starts_with(word.as_bytes()) && !is_word(self.peek(word.len()));
        self.at += if found { word.len() } else { 0 };
        found
    }

    /// Moves over a directive's name. Any other `#` is a paste.
    #[inline]
    pub fn directive(&mut self) -> Option<&'static str> {
        if !self.starts_line || self.peek(0) != b'#' {
            return None;
        }
        self.at += 1;
        let directive = DIRECTIVES.into_iter().find(|directive| self.eat_word(directive));
        match directive {
            Some(_) => self.starts_line = false,
            None => self.at -= 1,
        }
        directive
    }

    pub fn macro_name(&mut self, directive: &str) -> Result<&'a str, Error> {
        while matches!(self.peek(0), b' ' | b'\t') {
            self.at += 1;
        }
        let start = self.at;
        if self.word(0).as_bytes().first().is_none_or(u8::is_ascii_digit) {
            return Err(self.error(start, &format!("expected a macro name after `#{directive}`")));
        }
        Ok(&self.file.text[start..self.at])
    }
}

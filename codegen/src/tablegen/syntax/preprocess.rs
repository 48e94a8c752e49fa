//! Follows `include` and `#ifdef`, and drops comments and blanks.
//!
//! The result is one text, in which a single space remains only where two tokens would otherwise run together. The
//! grammar therefore never has to skip anything, and an `include` can stand anywhere. Brackets are counted here, so
//! that the parser cannot overflow its stack.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::SourceMap;
use crate::tablegen::error::{Error, Location, SourceFile};
use crate::tablegen::limits;

const DIRECTIVES: [&str; 5] = ["ifdef", "ifndef", "else", "endif", "define"];

/// The text of `main` and of all that it includes, and where each part came from.
pub fn preprocess(main: Arc<SourceFile>, folders: &[PathBuf], macros: &[String]) -> Result<(String, SourceMap), Error> {
    let mut preprocessor = Preprocessor {
        folders,
        macros: macros.iter().cloned().collect(),
        text: String::new(),
        map: SourceMap::default(),
        indices: FxHashMap::from_iter([(main.path.clone(), 0)]),
        open: Vec::new(),
        includes: 0,
        bytes_read: 0,
        brackets: 0,
    };
    preprocessor.map.files.push(main);
    preprocessor.file(0)?;
    Ok((preprocessor.text, preprocessor.map))
}

struct Preprocessor<'a> {
    folders: &'a [PathBuf],
    macros: FxHashSet<String>,
    text: String,
    map: SourceMap,
    indices: FxHashMap<PathBuf, usize>,
    /// The files being read, each with the number of macros defined when it was entered.
    open: Vec<(usize, usize)>,
    includes: usize,
    bytes_read: usize,
    brackets: usize,
}

/// An `#ifdef` or `#ifndef` whose `#endif` is still to come.
struct Conditional {
    start: usize,
    outer_active: bool,
    active: bool,
    has_else: bool,
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// Whether two characters mean something else once the blank between them is gone.
fn run_together(left: u8, right: u8) -> bool {
    match left {
        b'[' => right == b'{',
        b'.' => right == b'.',
        b'-' | b'+' | b'!' | b'$' => is_word(right),
        _ => is_word(left) && is_word(right),
    }
}

impl Preprocessor<'_> {
    fn file(&mut self, index: usize) -> Result<(), Error> {
        let file = self.map.files[index].clone();
        self.bytes_read += file.text.len();
        if self.bytes_read > limits::SOURCE_BYTES {
            return Err(Error::new(format!("too many bytes of source: the limit is {}", limits::SOURCE_BYTES)));
        }
        self.open.push((index, self.macros.len()));
        self.map.switch(self.text.len(), index);
        let mut scanner = Scanner { file: &file, bytes: file.text.as_bytes(), at: 0, starts_line: true };
        scanner.at = if file.text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
        let mut conditionals: Vec<Conditional> = Vec::new();
        while scanner.skip_blanks()? {
            let start = scanner.at;
            if let Some(directive) = scanner.directive() {
                self.directive(directive, start, &mut scanner, &mut conditionals)?;
            } else if conditionals.last().is_some_and(|conditional| !conditional.active) {
                scanner.skip_line();
            } else if scanner.eat_word("include") {
                self.include(&mut scanner)?;
                self.map.switch(self.text.len(), index);
            } else {
                scanner.skip_tokens(&mut self.brackets)?;
                self.copy(&file.text[start..scanner.at], start);
            }
        }
        if let Some(conditional) = conditionals.last() {
            return Err(scanner.error(conditional.start, "this conditional has no `#endif` in its file"));
        }
        self.open.pop();
        Ok(())
    }

    fn copy(&mut self, tokens: &str, source: usize) {
        if self.text.as_bytes().last().is_some_and(|&last| run_together(last, tokens.as_bytes()[0])) {
            self.text.push(' ');
        }
        self.map.jump(self.text.len(), source);
        self.text.push_str(tokens);
    }

    fn directive(
        &mut self,
        directive: &str,
        start: usize,
        scanner: &mut Scanner<'_>,
        conditionals: &mut Vec<Conditional>,
    ) -> Result<(), Error> {
        let active = conditionals.last().is_none_or(|conditional| conditional.active);
        let unmatched = |scanner: &Scanner<'_>| scanner.error(start, &format!("`#{directive}` without `#ifdef`"));
        match directive {
            "define" if !active => scanner.skip_line(),
            "define" => drop(self.macros.insert(scanner.macro_name(directive)?.to_owned())),
            "else" => {
                let conditional = conditionals.last_mut().ok_or_else(|| unmatched(scanner))?;
                if std::mem::replace(&mut conditional.has_else, true) {
                    return Err(scanner.error(start, "a second `#else` for one `#ifdef`"));
                }
                conditional.active = conditional.outer_active && !active;
            }
            "endif" => drop(conditionals.pop().ok_or_else(|| unmatched(scanner))?),
            _ => {
                let holds = self.macros.contains(scanner.macro_name(directive)?) == (directive == "ifdef");
                conditionals.push(Conditional {
                    start,
                    outer_active: active,
                    active: active && holds,
                    has_else: false,
                });
            }
        }
        if scanner.skip_blanks()? && !scanner.starts_line {
            return Err(scanner.error(scanner.at, &format!("only a comment may follow `#{directive}` on its line")));
        }
        Ok(())
    }

    fn include(&mut self, scanner: &mut Scanner<'_>) -> Result<(), Error> {
        if !scanner.skip_blanks()? || scanner.bytes[scanner.at] != b'"' {
            return Err(scanner.error(scanner.at, "expected a file name in quotes after `include`"));
        }
        let start = scanner.at;
        scanner.skip_string()?;
        scanner.starts_line = false;
        let place = Location::new(scanner.file, start..scanner.at);
        let index = self.find(&scanner.file.text[start + 1..scanner.at - 1], &place)?;
        // Macros are never undefined, so with as many of them as last time the file would do the same again.
        if let Some(first) = self.open.iter().position(|&entry| entry == (index, self.macros.len())) {
            let cycle = self.open[first..].iter().map(|entry| entry.0).chain([index]);
            let names: Vec<_> = cycle.map(|file| self.map.files[file].path.display().to_string()).collect();
            let error = place.error(format!("include cycle: {}", names.join(" -> ")));
            return Err(error.with_help("guard the file with `#ifndef` and `#define`"));
        }
        self.includes += 1;
        if self.open.len() >= limits::INCLUDE_DEPTH {
            return Err(place.error(format!("too many nested includes: the limit is {}", limits::INCLUDE_DEPTH)));
        }
        if self.includes > limits::INCLUDES {
            return Err(place.error(format!("too many includes: the limit is {}", limits::INCLUDES)));
        }
        self.file(index)
    }

    /// Looks where `llvm-tblgen` does, and then beside the including file.
    fn find(&mut self, name: &str, place: &Location) -> Result<usize, Error> {
        let folders = [Path::new("")].into_iter().chain(self.folders.iter().map(PathBuf::as_path));
        for path in folders.chain(place.path().parent()).map(|folder| folder.join(name)) {
            if let Some(&index) = self.indices.get(&path) {
                return Ok(index);
            }
            if path.is_file() {
                let file = SourceFile::read(&path).map_err(|cause| place.error(cause))?;
                self.indices.insert(path, self.map.files.len());
                self.map.files.push(file);
                return Ok(self.map.files.len() - 1);
            }
        }
        Err(place.error(format!("cannot find `{name}`")).with_help("add its folder to the include path"))
    }
}

/// A position in one file.
struct Scanner<'a> {
    file: &'a Arc<SourceFile>,
    bytes: &'a [u8],
    at: usize,
    /// Whether only blanks and comments precede `at` on its line.
    starts_line: bool,
}

impl<'a> Scanner<'a> {
    fn error(&self, at: usize, message: &str) -> Error {
        Location::new(self.file, at..at + 1).error(message)
    }

    /// The byte `ahead` of the position, or 0 at the end.
    fn peek(&self, ahead: usize) -> u8 {
        self.bytes.get(self.at + ahead).copied().unwrap_or(0)
    }

    fn skip_line(&mut self) {
        self.at = self.file.text[self.at..].find('\n').map_or(self.bytes.len(), |length| self.at + length);
    }

    /// Moves to the next token, and says whether there is one.
    fn skip_blanks(&mut self) -> Result<bool, Error> {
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

    fn skip_string(&mut self) -> Result<(), Error> {
        let start = self.at;
        self.at += 1;
        loop {
            match self.bytes.get(self.at) {
                Some(b'"') => break,
                Some(b'\\') if matches!(self.peek(1), b'\\' | b'\'' | b'"' | b't' | b'n') => self.at += 2,
                Some(b'\\') => return Err(self.error(self.at, r#"unknown escape: there are \\, \', \", \t and \n"#)),
                None | Some(b'\n' | b'\r') => return Err(self.error(start, "this string does not end on its line")),
                Some(_) => self.at += 1,
            }
        }
        self.at += 1;
        Ok(())
    }

    /// Moves over at least one token, up to the next blank, comment or `include`.
    fn skip_tokens(&mut self, brackets: &mut usize) -> Result<(), Error> {
        let start = self.at;
        self.starts_line = false;
        while let Some(&byte) = self.bytes.get(self.at) {
            match byte {
                b' ' | b'\t' | b'\x0c' | b'\n' | b'\r' => break,
                b'/' if self.at > start => break,
                b'i' if self.is_at_word("include") => break,
                b'"' => self.skip_string()?,
                b'[' if self.peek(1) == b'{' => {
                    let length = self.file.text[self.at + 2..].find("}]");
                    self.at += length.ok_or_else(|| self.error(self.at, "this code has no `}]`"))? + 4;
                }
                b'(' | b'[' | b'{' | b'<' if *brackets == limits::NESTING => {
                    return Err(self.error(self.at, &format!("too many nested brackets: the limit is {brackets}")));
                }
                b'(' | b'[' | b'{' | b'<' => (*brackets, self.at) = (*brackets + 1, self.at + 1),
                b')' | b']' | b'}' | b'>' => (*brackets, self.at) = (brackets.saturating_sub(1), self.at + 1),
                b',' | b';' | b':' | b'=' | b'.' | b'#' | b'?' | b'!' | b'-' | b'+' => self.at += 1,
                _ if is_word(byte) || byte == b'$' => {
                    self.at += 1;
                    self.word();
                }
                _ => {
                    let character = self.file.text[self.at..].chars().next().unwrap_or_default();
                    return Err(self.error(self.at, &format!("unexpected character {character:?}")));
                }
            }
        }
        Ok(())
    }

    fn word(&mut self) -> &'a [u8] {
        let rest = &self.bytes[self.at..];
        let length = rest.iter().position(|&byte| !is_word(byte)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    fn is_at_word(&self, word: &str) -> bool {
        self.bytes[self.at..].starts_with(word.as_bytes()) && !is_word(self.peek(word.len()))
    }

    fn eat_word(&mut self, word: &str) -> bool {
        let found = self.is_at_word(word);
        self.at += if found { word.len() } else { 0 };
        found
    }

    /// Moves over a directive's name. Any other `#` is a paste.
    fn directive(&mut self) -> Option<&'static str> {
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

    fn macro_name(&mut self, directive: &str) -> Result<&'a str, Error> {
        while matches!(self.peek(0), b' ' | b'\t') {
            self.at += 1;
        }
        let start = self.at;
        if self.word().first().is_none_or(u8::is_ascii_digit) {
            return Err(self.error(start, &format!("expected a macro name after `#{directive}`")));
        }
        Ok(&self.file.text[start..self.at])
    }
}

//! Follows `include` and `#ifdef`, and turns the text that remains into tokens.
//!
//! All files make one sequence of tokens, so an `include` can stand anywhere. Brackets are counted here, so that the
//! parser cannot overflow its stack.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::scanner::{Scanner, is_word};
use super::{Tokens, kind};
use crate::tablegen::error::{Error, Location, SourceFile};
use crate::tablegen::limits;
use crate::tablegen::store::{Symbol, Symbols};

/// The tokens of some files and of all that they include.
pub fn lex(
    roots: Vec<Arc<SourceFile>>,
    folders: &[PathBuf],
    provided: &[(String, Arc<SourceFile>)],
    macros: &[String],
) -> Result<(Tokens, Symbols), Error> {
    let mut lexer = Lexer {
        folders,
        provided,
        macros: macros.iter().cloned().collect(),
        tokens: Tokens::with_capacity(1 << 17),
        symbols: Symbols::default(),
        string: String::new(),
        indices: FxHashMap::default(),
        open: Vec::new(),
        includes: 0,
        bytes_read: 0,
        brackets: 0,
    };
    for root in roots {
        let index = lexer.add(root);
        lexer.tokens.sources.readings.push((None, index));
        lexer.file(index)?;
    }
    lexer.finish_string();
    Ok((lexer.tokens, lexer.symbols))
}

struct Lexer<'a> {
    folders: &'a [PathBuf],
    provided: &'a [(String, Arc<SourceFile>)],
    macros: FxHashSet<String>,
    tokens: Tokens,
    symbols: Symbols,
    /// What the last token says, while it is a string that the next one may continue.
    string: String,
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

/// The kind of a word that starts with a digit. Names may do that too.
fn number_kind(word: &str) -> u8 {
    match word.as_bytes() {
        [b'0', b'x', digits @ ..] if !digits.is_empty() && digits.iter().all(u8::is_ascii_hexdigit) => kind::INTEGER,
        [b'0', b'b', digits @ ..] if !digits.is_empty() && digits.iter().all(|digit| b"01".contains(digit)) => {
            kind::BINARY
        }
        digits if digits.iter().all(u8::is_ascii_digit) => kind::INTEGER,
        _ => kind::NAME,
    }
}

impl Lexer<'_> {
    fn file(&mut self, index: usize) -> Result<(), Error> {
        let file = self.tokens.sources.files[index].clone();
        self.bytes_read += file.text.len();
        if self.bytes_read > limits::SOURCE_BYTES {
            return Err(Error::new(format!("too many bytes of source: the limit is {}", limits::SOURCE_BYTES)));
        }
        self.open.push((index, self.macros.len()));
        self.switch_to(index);
        let mut scanner = Scanner::new(&file);
        let mut conditionals: Vec<Conditional> = Vec::new();
        while scanner.skip_blanks()? {
            let start = scanner.at;
            if let Some(directive) = scanner.directive() {
                self.directive(directive, start, &mut scanner, &mut conditionals)?;
            } else if conditionals.last().is_some_and(|conditional| !conditional.active) {
                scanner.skip_line();
            } else if scanner.peek(0) == b'"' {
                self.push_string(&mut scanner)?;
            } else {
                match self.token(&mut scanner)? {
                    (kind::INCLUDE, _) => self.include(&mut scanner).map(|()| self.switch_to(index))?,
                    (kind, symbol) => self.push(kind, symbol, start, scanner.at),
                }
            }
        }
        if let Some(conditional) = conditionals.last() {
            return Err(scanner.error(conditional.start, "this conditional has no `#endif` in its file"));
        }
        self.open.pop();
        Ok(())
    }

    fn add(&mut self, file: Arc<SourceFile>) -> usize {
        let files = &mut self.tokens.sources.files;
        self.indices.insert(file.path.clone(), files.len());
        files.push(file);
        files.len() - 1
    }

    fn switch_to(&mut self, file: usize) {
        self.tokens.sources.switches.push((self.tokens.kinds.len() as u32, file));
    }

    #[inline(always)]
    fn push(&mut self, kind: u8, symbol: Symbol, start: usize, end: usize) {
        if self.is_in_string() {
            self.finish_string();
        }
        self.tokens.kinds.push((kind & 0x7f).into());
        self.tokens.symbols.push(symbol);
        self.tokens.sources.ranges.push(start as u32..end as u32);
    }

    fn is_in_string(&self) -> bool {
        self.tokens.kinds.as_bytes().last() == Some(&kind::STRING)
    }

    /// Strings that follow each other are one token.
    fn push_string(&mut self, scanner: &mut Scanner<'_>) -> Result<(), Error> {
        let start = scanner.at;
        scanner.string(&mut self.string)?;
        if !self.is_in_string() {
            self.push(kind::STRING, Symbol::NAME, start, scanner.at);
        }
        Ok(())
    }

    fn finish_string(&mut self) {
        if self.is_in_string() {
            self.tokens.symbols[self.tokens.kinds.len() - 1] = self.symbols.intern(&self.string);
            self.string.clear();
        }
    }

    /// Reads any token but a string.
    #[inline]
    fn token(&mut self, scanner: &mut Scanner<'_>) -> Result<(u8, Symbol), Error> {
        scanner.starts_line = false;
        let (kind, text) = match [scanner.peek(0), scanner.peek(1)] {
            [b'0'..=b'9', _] => {
                let word = scanner.word(0);
                (number_kind(word), word)
            }
            [first, _] if is_word(first) => {
                let symbol = self.symbols.intern(scanner.word(0));
                return Ok((symbol.keyword().unwrap_or(kind::NAME), symbol));
            }
            [sign @ (b'-' | b'+'), b'0'..=b'9'] => {
                (if sign == b'-' { kind::NEGATIVE } else { kind::INTEGER }, scanner.word(1))
            }
            [b'$', first] if is_word(first) && !first.is_ascii_digit() => (kind::LABEL, scanner.word(1)),
            [b'!', first] if is_word(first) => {
                let word = scanner.word(1);
                (if word == "cond" { kind::COND } else { kind::OPERATOR }, word)
            }
            [b'[', b'{'] => (kind::CODE, scanner.code()?),
            _ => return Ok((self.punctuation(scanner)?, Symbol::NAME)),
        };
        Ok((kind, self.symbols.intern(text)))
    }

    #[inline]
    fn punctuation(&mut self, scanner: &mut Scanner<'_>) -> Result<u8, Error> {
        let mut kind = scanner.peek(0);
        match kind {
            b'(' | b'[' | b'{' | b'<' if self.brackets == limits::NESTING => {
                return Err(
                    scanner.error(scanner.at, &format!("too many nested brackets: the limit is {}", self.brackets))
                );
            }
            b'(' | b'[' | b'{' | b'<' => self.brackets += 1,
            b')' | b']' | b'}' | b'>' => self.brackets = self.brackets.saturating_sub(1),
            b'.' if scanner.peek(1) == b'.' && scanner.peek(2) == b'.' => {
                (kind, scanner.at) = (kind::ELLIPSIS, scanner.at + 2)
            }
            b'?' => kind = kind::UNSET,
            b',' | b';' | b':' | b'=' | b'.' | b'#' | b'-' => {}
            _ => {
                let character = scanner.file.text[scanner.at..].chars().next().unwrap_or_default();
                return Err(scanner.error(scanner.at, &format!("unexpected character {character:?}")));
            }
        }
        scanner.at += 1;
        Ok(kind)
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
            "endif" => _ = conditionals.pop().ok_or_else(|| unmatched(scanner))?,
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
        if !scanner.skip_blanks()? || scanner.peek(0) != b'"' {
            return Err(scanner.error(scanner.at, "expected a file name in quotes after `include`"));
        }
        let start = scanner.at;
        let mut name = String::new();
        scanner.string(&mut name)?;
        let place = Location::new(scanner.file, start..scanner.at);
        let index = self.find(&name, &place)?;
        // Macros are never undefined, so with as many of them as last time the file would do the same again.
        if let Some(first) = self.open.iter().position(|&entry| entry == (index, self.macros.len())) {
            let cycle = self.open[first..].iter().map(|entry| entry.0).chain([index]);
            let names: Vec<_> = cycle.map(|file| self.tokens.sources.files[file].path.display().to_string()).collect();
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
        self.tokens.sources.readings.push((Some(name), index));
        self.file(index)
    }

    /// Looks among the provided files, then where `llvm-tblgen` does, and then beside the including file.
    fn find(&mut self, name: &str, place: &Location) -> Result<usize, Error> {
        if let Some((_, file)) = self.provided.iter().find(|provided| provided.0 == name) {
            return Ok(self.indices.get(&file.path).copied().unwrap_or_else(|| self.add(file.clone())));
        }
        let folders = [Path::new("")].into_iter().chain(self.folders.iter().map(PathBuf::as_path));
        for path in folders.chain(place.path().parent()).map(|folder| folder.join(name)) {
            if let Some(&index) = self.indices.get(&path) {
                return Ok(index);
            }
            if path.is_file() {
                let file = SourceFile::read(&path).map_err(|cause| place.error(cause))?;
                return Ok(self.add(file));
            }
        }
        Err(place.error(format!("cannot find `{name}`")).with_help("add its folder to the include path"))
    }
}

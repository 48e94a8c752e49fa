//! The tokens of MIR text, and a cursor over them.

use std::str::FromStr;

use rustc_hash::FxHashMap;

use crate::{Error, Result, Symbol};

/// The text of the token that ends a line. That of the one that ends the input is empty.
pub const NEWLINE: &str = "\n";

/// A word or a number, perhaps after `%`, `$` or `@`; a string with its quotes; or a punctuation mark.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    pub offset: u32,
}

/// Whether a byte can be part of a word.
pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.') || !byte.is_ascii()
}

/// The length of the token that `text` starts with. `None` for a string that does not end on its line.
fn token_length(text: &[u8]) -> Option<usize> {
    let run = |from: usize, is_part: &dyn Fn(usize) -> bool| {
        (from..text.len()).find(|&at| !is_part(at)).unwrap_or(text.len())
    };
    let word = |from| run(from, &|at| is_word_byte(text[at]));
    Some(match text {
        [b'"', ..] | [b'@', b'"', ..] => {
            let end = run(1 + usize::from(text[0] == b'@'), &|at| !matches!(text[at], b'"' | b'\n'));
            (text.get(end) == Some(&b'"')).then_some(end + 1)?
        }
        [b'$', ..] => match word(1) {
            end if text.get(end) == Some(&b'[') => {
                let close = run(end + 1, &|at| text[at].is_ascii_digit() || text[at] == b':');
                if text.get(close) == Some(&b']') { close + 1 } else { end }
            }
            end => end,
        },
        [b'%' | b'@', ..] => word(1),
        // The sign of an exponent is part of its number.
        [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..] => {
            run(1, &|at| is_word_byte(text[at]) || text[at] == b'-' && text[at - 1] == b'e')
        }
        [byte, ..] if is_word_byte(*byte) => word(0),
        _ => 1,
    })
}

/// The tokens of a text, without its comments.
pub fn tokens(text: &str) -> impl Iterator<Item = Result<Token<'_>>> {
    let mut rest = text.strip_prefix('\u{feff}').unwrap_or(text);
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches([' ', '\t', '\r']);
        if rest.starts_with(';') {
            rest = &rest[rest.find('\n').unwrap_or(rest.len())..];
        }
        let offset = (text.len() - rest.len()) as u32;
        let Some(length) = token_length(rest.as_bytes()) else {
            rest = "";
            return Some(Err(Error::invalid(offset, "this string is never closed")));
        };
        let token;
        (token, rest) = rest.split_at_checked(length)?;
        Some(Ok(Token { text: token, offset }))
    })
}

/// A place among the tokens of a module.
pub struct Cursor<'a> {
    tokens: Vec<Token<'a>>,
    end: Token<'a>,
    /// The index of the next token.
    pub at: usize,
    /// The module's symbols, by name.
    pub symbols: FxHashMap<String, Symbol>,
}

impl<'a> Cursor<'a> {
    /// The start of a text.
    pub fn new(text: &'a str) -> Result<Self> {
        let Ok(offset) = text.len().try_into() else { return Err(Error::unsupported(0, "an input of 4 GiB or more")) };
        let tokens = tokens(text).collect::<Result<_>>()?;
        Ok(Self { tokens, end: Token { text: "", offset }, at: 0, symbols: FxHashMap::default() })
    }

    fn token(&self, ahead: usize) -> Token<'a> {
        self.tokens.get(self.at + ahead).copied().unwrap_or(self.end)
    }

    /// The next token.
    pub fn peek(&self) -> &'a str {
        self.token(0).text
    }

    /// The token after that.
    pub fn peek_second(&self) -> &'a str {
        self.token(1).text
    }

    /// The byte offset of the next token.
    pub fn offset(&self) -> u32 {
        self.token(0).offset
    }

    /// Takes the next token.
    pub fn next(&mut self) -> &'a str {
        let text = self.peek();
        self.at += 1;
        text
    }

    /// Takes a token if `meaning` knows it.
    pub fn take_if<T>(&mut self, meaning: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        let known = meaning(self.peek())?;
        self.at += 1;
        Some(known)
    }

    /// Takes a token that `meaning` must know.
    pub fn take<T>(&mut self, what: &str, meaning: impl FnOnce(&'a str) -> Option<T>) -> Result<T> {
        self.take_if(meaning).map_or_else(|| self.expected(what), Ok)
    }

    /// Takes a token that is the spelling of a `T`.
    pub fn parse<T: FromStr>(&mut self, what: &str) -> Result<T> {
        self.take(what, |text| text.parse().ok())
    }

    /// Takes this token, if it is next.
    pub fn eat(&mut self, text: &str) -> bool {
        self.take_if(|next| (next == text).then_some(())).is_some()
    }

    /// Takes this token.
    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { self.expected(&format!("`{text}`")) }
    }

    /// Takes something in parentheses.
    pub fn in_parentheses<T>(&mut self, inside: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect("(")?;
        let value = inside(self)?;
        self.expect(")").map(|()| value)
    }

    /// Passes over empty lines.
    pub fn skip_newlines(&mut self) {
        while self.eat(NEWLINE) {}
    }

    /// Whether the line has no more tokens.
    pub fn is_at_line_end(&self) -> bool {
        matches!(self.peek(), NEWLINE | "")
    }

    /// Takes the end of a line.
    pub fn end_line(&mut self) -> Result<()> {
        if !self.is_at_line_end() {
            return self.expected("the end of the line");
        }
        self.skip_newlines();
        Ok(())
    }

    /// Takes a list in brackets. Commas or line ends separate its items.
    pub fn list(&mut self, [open, close]: [&str; 2], mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.expect(open)?;
        self.skip_newlines();
        while !self.eat(close) {
            item(self)?;
            if !self.eat(",") && self.peek() != close && self.peek() != NEWLINE {
                return self.expected(&format!("`,` or `{close}`"));
            }
            self.skip_newlines();
        }
        Ok(())
    }

    /// Takes an integer that fits a `T`.
    pub fn integer<T: TryFrom<i128>>(&mut self) -> Result<T> {
        self.take("a number in range", |text| integer(text)?.try_into().ok())
    }

    /// Takes a name with `@`.
    pub fn name(&mut self) -> Result<String> {
        self.take("a name with `@`", |text| match text.strip_prefix('@')? {
            "" => None,
            name if name.starts_with('"') => unquote(name),
            name => Some(name.to_owned()),
        })
    }

    /// Takes the name of a symbol.
    pub fn symbol(&mut self) -> Result<Symbol> {
        let offset = self.offset();
        let name = self.name()?;
        self.symbols.get(&name).copied().ok_or_else(|| Error::invalid(offset, format!("`@{name}` is not declared")))
    }

    /// Fails at the next token.
    pub fn fail<T>(&self, message: impl ToString) -> Result<T> {
        Err(Error::invalid(self.offset(), message))
    }

    /// Fails because the next token is not what it should be.
    pub fn expected<T>(&self, what: &str) -> Result<T> {
        self.fail(match self.peek() {
            "" => format!("expected {what}, found the end of the file"),
            NEWLINE => format!("expected {what}, found the end of the line"),
            found => format!("expected {what}, found `{found:.60}`"),
        })
    }
}

/// The value of an integer in decimal, or in hexadecimal after `0x`.
pub fn integer(text: &str) -> Option<i128> {
    let (sign, digits) = text.strip_prefix('-').map_or((1, text), |digits| (-1, digits));
    let magnitude = digits.strip_prefix("0x").map_or_else(|| digits.parse(), |digits| u64::from_str_radix(digits, 16));
    magnitude.ok().map(|magnitude| sign * i128::from(magnitude))
}

/// A string in quotes, in which `\XX` stands for a control character, a quote or a backslash.
pub fn quote(text: &str) -> String {
    let escape = |letter: char| match letter {
        '\0'..' ' | '"' | '\\' => format!("\\{:02x}", letter as u32),
        _ => letter.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

/// The inverse of [`quote`].
pub fn unquote(text: &str) -> Option<String> {
    let mut pieces = text.strip_prefix('"')?.strip_suffix('"')?.split('\\');
    let mut plain = pieces.next()?.to_owned();
    for piece in pieces {
        let (code, rest) = piece.split_at_checked(2)?;
        plain.push(u8::from_str_radix(code, 16).ok()?.into());
        plain.push_str(rest);
    }
    Some(plain)
}

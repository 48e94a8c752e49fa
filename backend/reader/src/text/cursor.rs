//! The lexer. There are no token values: the parser looks at bytes, and takes what it expects.

use std::borrow::Cow;

use gcn_mir::{Error, Result};

use crate::error::quoted;

const WORD: u8 = 1;
/// White space, or what may start a comment.
const BLANK: u8 = 2;

#[inline]
const fn is_in_word(byte: u8) -> bool {
    let is_letter = (byte | 0x20).wrapping_sub(b'a') < 26;
    let is_digit = byte.wrapping_sub(b'0') < 10;
    is_letter | is_digit | (byte == b'_') | (byte == b'.') | (byte == b'$') | (byte == b'-')
}

static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0u8;
    while byte < 128 {
        classes[byte as usize] = match byte {
            _ if is_in_word(byte) => WORD,
            b' ' | b'\t' | b'\r' | b'\n' | b';' | b'/' => BLANK,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

/// What follows `%`, `@` or `!`, or stands before a label's colon.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Name<'a> {
    Number(u32),
    /// Without quotes, but with escapes as written.
    Text(&'a [u8]),
}

impl Name<'_> {
    /// The name as it appears in a message.
    pub fn with_sigil(self, sigil: char) -> String {
        match self {
            Self::Number(number) => format!("`{sigil}{number}`"),
            Self::Text(text) => quoted(&[&[sigil as u8], text].concat()),
        }
    }
}

/// A place in the text, always at the start of a token or at the end.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    text: &'a [u8],
    at: usize,
}

impl<'a> Cursor<'a> {
    /// The first token of a text.
    pub fn new(text: &'a [u8]) -> Self {
        let mut cursor = Self { text, at: 0 };
        cursor.advance(if text.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 });
        cursor
    }

    /// The byte offset.
    #[inline]
    pub fn position(&self) -> usize {
        self.at
    }

    /// Goes to the token at a byte offset.
    #[inline]
    pub fn jump(&mut self, position: usize) {
        self.at = position;
    }

    /// Whether there are no more tokens.
    pub fn is_at_end(&self) -> bool {
        self.at >= self.text.len()
    }

    /// The first byte of the token. It is zero at the end.
    #[inline]
    pub fn peek(&self) -> u8 {
        self.peek_at(0)
    }

    /// A later byte.
    #[inline]
    pub fn peek_at(&self, distance: usize) -> u8 {
        self.text.get(self.at + distance).copied().unwrap_or(0)
    }

    /// The text from here on.
    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        self.text.get(self.at..).unwrap_or_default()
    }

    /// The text from an earlier offset to here.
    pub fn since(&self, start: usize) -> &'a [u8] {
        &self.text[start..self.at]
    }

    /// Passes over a token of this length, and the space after it.
    #[inline(always)]
    pub fn advance(&mut self, length: usize) {
        self.at += length;
        let Some(&[first, second]) = self.text.get(self.at..self.at + 2) else { return self.skip_blanks() };
        self.at += usize::from(first == b' ');
        if CLASSES[usize::from(if first == b' ' { second } else { first })] == BLANK {
            self.skip_blanks();
        }
    }

    fn skip_blanks(&mut self) {
        if let [b'\n', b' ', b' ', next, ..] = *self.rest()
            && CLASSES[usize::from(next)] != BLANK
        {
            return self.at += 3;
        }
        loop {
            match self.peek() {
                b' ' | b'\t' | b'\r' | b'\n' => self.at += 1,
                b';' => self.find(|byte| (byte == b'\n') | (byte == b'\r')),
                b'/' if self.peek_at(1) == b'*' => {
                    let end = self.rest()[2..].windows(2).position(|pair| pair == b"*/");
                    self.at = end.map_or(self.text.len(), |end| self.at + end + 4);
                }
                _ => return,
            }
        }
    }

    /// Goes to the next byte that is wanted, or to the end.
    #[inline]
    fn find(&mut self, is_wanted: impl Fn(u8) -> bool) {
        self.at += length_until(self.rest(), is_wanted);
    }

    /// Passes over the bracket `OPEN`, which must be next, and everything up to its partner.
    pub fn skip_brackets<const OPEN: u8, const CLOSE: u8>(&mut self) -> Result<()> {
        let start = *self;
        self.expect(OPEN)?;
        let mut depth = 1u32;
        while depth > 0 {
            self.find(|byte| (byte == OPEN) | (byte == CLOSE) | (byte == b'"') | (byte == b';') | (byte == b'/'));
            match self.peek() {
                b'"' => drop(self.raw_string()?),
                b';' => self.skip_blanks(),
                b'/' if self.peek_at(1) == b'*' => self.skip_blanks(),
                0 => return start.fail(format!("this `{}` is never closed", OPEN as char)),
                byte => {
                    depth = depth + u32::from(byte == OPEN) - u32::from(byte == CLOSE);
                    self.at += 1;
                }
            }
        }
        self.advance(0);
        Ok(())
    }

    /// Passes over arguments in parentheses, if there are any.
    pub fn skip_arguments(&mut self) -> Result<()> {
        if self.peek() == b'(' { self.skip_brackets::<b'(', b')'>() } else { Ok(()) }
    }

    /// Whether the token is the first on its line.
    pub fn starts_line(&self) -> bool {
        let before = self.text[..self.at].iter().rfind(|&&byte| byte != b' ' && byte != b'\t');
        before.is_none_or(|byte| matches!(byte, b'\n' | b'\r'))
    }

    /// Takes a punctuation mark, if it is next.
    #[inline]
    pub fn eat(&mut self, mark: u8) -> bool {
        let is_next = self.peek() == mark;
        if is_next {
            self.advance(1);
        }
        is_next
    }

    /// Takes a punctuation mark.
    #[inline]
    pub fn expect(&mut self, mark: u8) -> Result<()> {
        if self.eat(mark) { Ok(()) } else { self.expected_mark(mark) }
    }

    #[cold]
    fn expected_mark(&self, mark: u8) -> Result<()> {
        self.expected(&quoted(&[mark]))
    }

    /// Takes a comma, unless an instruction's metadata follows it.
    #[inline]
    pub fn eat_operand_comma(&mut self) -> bool {
        let mut ahead = *self;
        let has_operand = ahead.eat(b',') && ahead.peek() != b'!';
        if has_operand {
            *self = ahead;
        }
        has_operand
    }

    /// The keyword or the unquoted name that is next. It is empty if something else is.
    pub fn word(&self) -> &'a [u8] {
        let rest = self.rest();
        &rest[..length_until(rest, |byte| !is_in_word(byte))]
    }

    /// Takes a keyword, if it is next.
    #[inline]
    pub fn eat_word(&mut self, word: &str) -> bool {
        let is_next =
            self.rest().starts_with(word.as_bytes()) && CLASSES[usize::from(self.peek_at(word.len()))] != WORD;
        if is_next {
            self.advance(word.len());
        }
        is_next
    }

    /// Takes a keyword.
    #[inline]
    pub fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { self.expected(&quoted(word.as_bytes())) }
    }

    /// Takes the next word if `meaning` knows it.
    #[inline]
    pub fn eat_keyword<T>(&mut self, meaning: impl FnOnce(&[u8]) -> Option<T>) -> Option<T> {
        let word = self.word();
        let meaning = meaning(word)?;
        self.advance(word.len());
        Some(meaning)
    }

    /// Takes a word that `meaning` knows.
    #[inline]
    pub fn keyword<T>(&mut self, what: &str, meaning: impl FnOnce(&[u8]) -> Option<T>) -> Result<T> {
        self.eat_keyword(meaning).map_or_else(|| self.expected(what), Ok)
    }

    /// The digits from `distance` bytes ahead, if they end a word: their value, wrapping, and where they end.
    #[inline]
    pub fn digits(&self, distance: usize) -> Option<(u64, usize)> {
        let ahead = self.text.get(self.at + distance..).unwrap_or_default();
        let (value, count) = ahead.first_chunk().and_then(few_digits).unwrap_or_else(|| many_digits(ahead));
        let end = distance + count;
        (end > distance && CLASSES[usize::from(self.peek_at(end))] != WORD).then_some((value, end))
    }

    /// Takes a count, an index or an alignment.
    #[inline]
    pub fn number(&mut self) -> Result<u64> {
        let Some((value, length @ ..20)) = self.digits(0) else { return self.expected("a number") };
        self.advance(length);
        Ok(value)
    }

    /// Takes a name, of which the first `sigils` bytes are no part.
    #[inline(always)]
    pub fn name(&mut self, sigils: usize) -> Result<Name<'a>> {
        match self.digits(sigils) {
            Some((number, end)) if end < sigils + 10 => {
                self.advance(end);
                Ok(Name::Number(number as u32))
            }
            _ => self.text_name(sigils).map(Name::Text),
        }
    }

    fn text_name(&mut self, sigils: usize) -> Result<&'a [u8]> {
        self.at += sigils;
        if self.peek() == b'"' {
            return self.raw_string();
        }
        let word = self.word();
        if word.is_empty() {
            return self.expected("a name");
        }
        self.advance(word.len());
        Ok(word)
    }

    /// Takes a string, and gives what stands between its quotes.
    pub fn raw_string(&mut self) -> Result<&'a [u8]> {
        if self.peek() != b'"' {
            return self.expected("a string");
        }
        let start = *self;
        self.at += 1;
        self.find(|byte| byte == b'"');
        if self.is_at_end() {
            return start.fail("this string is never closed");
        }
        let inside = &self.text[start.at + 1..self.at];
        self.advance(1);
        Ok(inside)
    }

    /// Takes a string, and gives the bytes that it stands for.
    pub fn string(&mut self) -> Result<Cow<'a, [u8]>> {
        self.raw_string().map(unescape)
    }

    /// Fails here.
    #[cold]
    pub fn fail<T>(&self, message: impl ToString) -> Result<T> {
        Err(Error::invalid(self.at.min(self.text.len()) as u32, message))
    }

    /// Fails because what is here is not supported.
    #[cold]
    pub fn refuse<T>(&self, what: impl std::fmt::Display) -> Result<T> {
        Err(Error::unsupported(self.at as u32, what))
    }

    /// Fails because the next token is not what it should be.
    #[cold]
    pub fn expected<T>(&self, what: &str) -> Result<T> {
        let sigils = usize::from(matches!(self.peek(), b'%' | b'@' | b'!' | b'#'));
        let length = sigils + Self { at: self.at + sigils, ..*self }.word().len();
        match self.rest() {
            [] => self.fail(format!("expected {what}, found the end of the file")),
            [byte, ..] if !byte.is_ascii_graphic() => self.fail(format!("expected {what}, found the byte {byte:#04x}")),
            rest => self.fail(format!("expected {what}, found {}", quoted(&rest[..length.max(1)]))),
        }
    }
}

/// How many bytes come before the first that is wanted. The test should compile to vector instructions.
#[inline]
pub fn length_until(text: &[u8], is_wanted: impl Fn(u8) -> bool) -> usize {
    let (chunks, tail) = text.as_chunks::<16>();
    for (index, chunk) in chunks.iter().enumerate() {
        let mut found = [0; 16];
        for (found, &byte) in found.iter_mut().zip(chunk) {
            *found = u8::from(is_wanted(byte)).wrapping_neg();
        }
        if let found @ 1.. = u128::from_le_bytes(found) {
            return 16 * index + found.trailing_zeros() as usize / 8;
        }
    }
    16 * chunks.len() + tail.iter().take_while(|&&byte| !is_wanted(byte)).count()
}

/// The value and the count of the digits that some bytes start with, unless all are digits. It has no loop to mispredict.
#[inline]
fn few_digits(bytes: &[u8; 8]) -> Option<(u64, usize)> {
    let each = |byte: u8| u64::from_le_bytes([byte; 8]);
    let digits = u64::from_le_bytes(*bytes) ^ each(b'0');
    let others = (digits | digits.wrapping_add(each(0x80 - 10))) & each(0x80);
    let count = std::num::NonZeroU64::new(others)?.trailing_zeros() / 8;
    // With zeros in front there are eight. Neighbours are then joined: digits, pairs, and fours.
    let digits = digits << (56 - 8 * count) << 8;
    let pairs = digits.wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
    let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_ffff_0000_ffff;
    Some((fours.wrapping_mul(10_000 << 32 | 1) >> 32, count as usize))
}

/// The same for any text. The value wraps.
#[cold]
fn many_digits(text: &[u8]) -> (u64, usize) {
    let digits = text.iter().take_while(|byte| byte.is_ascii_digit());
    digits.fold((0, 0), |(value, count), digit| (value.wrapping_mul(10).wrapping_add((digit - b'0').into()), count + 1))
}

/// Replaces `\\` and `\XX` with the bytes that they stand for.
pub fn unescape(mut written: &[u8]) -> Cow<'_, [u8]> {
    if length_until(written, |byte| byte == b'\\') == written.len() {
        return Cow::Borrowed(written);
    }
    let digit = |byte: u8| char::from(byte).to_digit(16);
    let mut bytes = Vec::with_capacity(written.len());
    loop {
        let (byte, length) = match *written {
            [] => return Cow::Owned(bytes),
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] if let Some((high, low)) = digit(high).zip(digit(low)) => {
                ((high << 4 | low) as u8, 3)
            }
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        written = &written[length..];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_of_any_count_end_at_any_other_byte() {
        for count in 1..=12 {
            let digits = &"908172635449"[..count];
            for end in (0..=u8::MAX).filter(|&end| !is_in_word(end)) {
                let text = [digits.as_bytes(), &[end], b"99999999"].concat();
                assert_eq!(Cursor::new(&text).digits(0), Some((digits.parse().unwrap(), count)), "{digits} {end}");
            }
            assert_eq!(Cursor::new(digits.as_bytes()).digits(0), Some((digits.parse().unwrap(), count)));
            assert_eq!(Cursor::new(format!("{digits}x       ").as_bytes()).digits(0), None);
        }
    }
}

//! A position in an instruction's text, and the reading of names, numbers and punctuation there.

use std::ops::{Range, RangeInclusive};

use gcn_isa::Target;

use super::{Expressions, Result, Value, error};

/// Every method that reads something also skips the blanks after it.
pub(super) struct Cursor<'a> {
    pub target: Target,
    text: &'a str,
    /// Always at the boundary of a character.
    position: usize,
    /// Where the last thing that was read ends.
    end: usize,
    expressions: &'a mut dyn Expressions,
    /// Whether an expression has been a symbol.
    pub has_symbols: bool,
}

/// A number or an expression.
#[derive(Clone, Copy)]
pub(super) enum Number {
    Int(i64),
    Float(f64),
    Symbol(u32),
}

#[inline]
fn is_name_byte(byte: u8) -> bool {
    static IS_NAME: [bool; 256] = {
        let mut table = [false; 256];
        let mut byte = 0;
        while byte < 256 {
            table[byte] =
                matches!(byte as u8, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'.' | b'$' | b'@' | 0x80..);
            byte += 1;
        }
        table
    };
    IS_NAME[usize::from(byte)]
}

impl<'a> Cursor<'a> {
    pub fn new(target: Target, text: &'a str, expressions: &'a mut dyn Expressions) -> Self {
        let mut cursor = Self { target, text, position: 0, end: 0, expressions, has_symbols: false };
        cursor.advance(0);
        cursor
    }

    #[inline]
    pub fn position(&self) -> usize {
        self.position
    }

    /// From `start` to the end of what was read last.
    #[inline]
    pub fn since(&self, start: usize) -> Range<usize> {
        start..self.end.max(start)
    }

    /// The byte so far ahead, or 0 beyond the end.
    #[inline]
    pub fn byte(&self, ahead: usize) -> u8 {
        self.text.as_bytes().get(self.position + ahead).copied().unwrap_or(0)
    }

    /// The distance of the first byte that is no blank, from so far ahead.
    #[inline]
    pub fn past_blanks(&self, mut ahead: usize) -> usize {
        while matches!(self.byte(ahead), b' ' | b'\t' | b'\r') {
            ahead += 1;
        }
        ahead
    }

    #[inline]
    pub fn advance(&mut self, length: usize) {
        self.end = self.position + length;
        self.position += self.past_blanks(length);
    }

    /// Whether the last thing that was read is a comma.
    pub fn follows_comma(&self) -> bool {
        self.text.as_bytes()[..self.end].ends_with(b",")
    }

    #[inline]
    pub fn is_at_end(&self) -> bool {
        self.position >= self.text.len()
    }

    #[inline]
    pub fn eat(&mut self, byte: u8) -> bool {
        let is_there = self.byte(0) == byte;
        if is_there {
            self.advance(1);
        }
        is_there
    }

    #[inline]
    pub fn expect(&mut self, byte: u8) -> Result<()> {
        if self.eat(byte) { Ok(()) } else { self.expected(&format!("`{}`", char::from(byte))) }
    }

    pub fn expect_end(&self) -> Result<()> {
        if self.is_at_end() { Ok(()) } else { self.expected("the end of the instruction") }
    }

    #[cold]
    pub fn expected<T>(&self, what: &str) -> Result<T> {
        let length = self.peek_name().len().max((!self.is_at_end()).into());
        error(self.position..self.position + length, format!("expected {what}"))
    }

    /// The letters, digits and the like that start so far ahead.
    #[inline]
    pub fn name_at(&self, ahead: usize) -> &'a str {
        let rest = self.text.get(self.position + ahead..).unwrap_or_default();
        &rest[..rest.bytes().position(|byte| !is_name_byte(byte)).unwrap_or(rest.len())]
    }

    #[inline]
    pub fn peek_name(&self) -> &'a str {
        self.name_at(0)
    }

    #[inline]
    pub fn name(&mut self) -> &'a str {
        let name = self.peek_name();
        self.advance(name.len());
        name
    }

    /// Whether the next name, of this length, is followed by this byte.
    #[inline]
    pub fn is_followed_by(&self, name: &str, byte: u8) -> bool {
        self.byte(self.past_blanks(name.len())) == byte
    }

    /// Reads `name(` if that is next.
    #[inline]
    pub fn eat_call(&mut self, name: &str) -> bool {
        let is_there =
            self.text.as_bytes()[self.position..].starts_with(name.as_bytes()) && self.is_followed_by(name, b'(');
        if is_there {
            self.advance(self.past_blanks(name.len()) + 1);
        }
        is_there
    }

    /// A number, or an expression. With `primary_only` a `|` ends it.
    pub fn number(&mut self, primary_only: bool) -> Result<Number> {
        let is_negative = self.byte(0) == b'-';
        let sign = if is_negative { self.past_blanks(1) } else { 0 };
        let digits = self.name_at(sign);
        if digits.starts_with(|first: char| first.is_ascii_digit()) {
            let next = self.byte(self.past_blanks(sign + digits.len()));
            let is_alone = matches!(next, 0 | b',' | b')' | b']' | b':') || is_name_byte(next) || primary_only;
            if let Some(value) = crate::integer::parse(digits).filter(|_| is_alone) {
                self.advance(sign + digits.len());
                return Ok(Number::Int(if is_negative { (value as i64).wrapping_neg() } else { value as i64 }));
            }
        }
        if let Some((value, length)) = self.float(sign, digits) {
            self.advance(sign + length);
            return Ok(Number::Float(if is_negative { -value } else { value }));
        }
        let (value, end) = self.expressions.parse(self.text, self.position, primary_only).map_err(Box::new)?;
        if end <= self.position || !self.text.is_char_boundary(end) {
            return self.expected("an expression");
        }
        self.advance(end - self.position);
        Ok(match value {
            Value::Constant(value) => Number::Int(value),
            Value::Symbol(symbol) => {
                self.has_symbols = true;
                Number::Symbol(symbol)
            }
        })
    }

    /// The decimal fraction that starts with `digits`, so far ahead, and its length.
    fn float(&self, ahead: usize, digits: &str) -> Option<(f64, usize)> {
        let starts_well = matches!(digits.as_bytes(), [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..]);
        if !starts_well || !digits.contains(['.', 'e', 'E']) {
            return None;
        }
        let has_signed_exponent =
            digits.ends_with(['e', 'E']) && matches!(self.byte(ahead + digits.len()), b'+' | b'-');
        let exponent = if has_signed_exponent { 1 + self.name_at(ahead + digits.len() + 1).len() } else { 0 };
        let text = &self.text[self.position + ahead..][..digits.len() + exponent];
        Some((text.parse().ok()?, text.len()))
    }

    /// An integer that is known now.
    #[inline]
    pub fn integer(&mut self) -> Result<i64> {
        let start = self.position;
        match self.number(false)? {
            Number::Int(value) => Ok(value),
            _ => error(self.since(start), "expected an integer that is known at this point"),
        }
    }

    /// The same, within bounds.
    pub fn integer_in(&mut self, bounds: RangeInclusive<u32>) -> Result<u32> {
        let start = self.position;
        match u32::try_from(self.integer()?) {
            Ok(value) if bounds.contains(&value) => Ok(value),
            _ => error(self.since(start), format!("expected a number from {} to {}", bounds.start(), bounds.end())),
        }
    }
}

//! Parses expressions, with the operators and precedence of `llvm-mc`.
//!
//! Constants are folded on the way. What depends on a label or on a later definition is kept in postfix form, so that
//! evaluating it needs no recursion.

use std::ops::Range;

use gcn_isa::Target;

use super::cursor::{Cursor, is_name_byte, take_character};
use super::diagnostic::{Fault, Result};
use super::symbols::Symbols;
use crate::object::{Place, RelocationKind, SymbolId};
use crate::{descriptor, integer};

/// How deep parentheses and prefix operators may be nested.
const MAX_DEPTH: usize = 100;

/// A parsed expression.
#[derive(Clone)]
pub(super) enum Expression {
    Constant(i64),
    /// A range of [`Symbols::terms`].
    Symbolic(Range<usize>),
}

/// One step of an expression in postfix form.
#[derive(Clone, Copy)]
pub(super) enum Term {
    Number(i64),
    Symbol(SymbolId, Option<RelocationKind>),
    /// Replaces two values by one. Prefix operators and functions are written with these too.
    Apply(Operator),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    OrNot,
    Xor,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Both,
    Either,
    Max,
    Min,
    AlignTo,
    TotalVgprs,
    ExtraSgprs,
    /// The descriptor's field for a kernel of this many bytes. The second value is ignored.
    PrefetchSize,
    /// The first value. The second is only checked.
    First,
}

/// The infix operators with how tightly they bind. A spelling comes before those that start it.
const INFIX: [(&str, Operator, u8); 20] = [
    ("||", Operator::Either, 1),
    ("&&", Operator::Both, 2),
    ("<<", Operator::ShiftLeft, 6),
    (">>", Operator::ShiftRight, 6),
    ("==", Operator::Equal, 3),
    ("!=", Operator::NotEqual, 3),
    ("<>", Operator::NotEqual, 3),
    ("<=", Operator::LessOrEqual, 3),
    (">=", Operator::GreaterOrEqual, 3),
    ("<", Operator::Less, 3),
    (">", Operator::Greater, 3),
    ("+", Operator::Add, 4),
    ("-", Operator::Subtract, 4),
    ("|", Operator::Or, 5),
    ("^", Operator::Xor, 5),
    ("&", Operator::And, 5),
    ("!", Operator::OrNot, 5),
    ("*", Operator::Multiply, 6),
    ("/", Operator::Divide, 6),
    ("%", Operator::Remainder, 6),
];

impl Operator {
    /// The infix operator that starts `text`, with its length and how tightly it binds.
    fn starting(text: &str) -> Option<(usize, Self, u8)> {
        if !text.as_bytes().first().is_some_and(|first| b"|&<>=!+-^*/%".contains(first)) {
            return None;
        }
        INFIX
            .iter()
            .find(|entry| text.starts_with(entry.0))
            .map(|&(name, operator, power)| (name.len(), operator, power))
    }

    /// The result for two numbers, which wraps at 64 bits. A division by zero has none.
    pub fn apply(self, target: Target, a: i64, b: i64) -> Option<i64> {
        let count = |value: i64| value.clamp(0, u32::MAX.into()) as u32;
        let truth = |holds: bool| -i64::from(holds);
        Some(match self {
            Self::Divide | Self::Remainder | Self::AlignTo if b == 0 => return None,
            Self::Add => a.wrapping_add(b),
            Self::Subtract => a.wrapping_sub(b),
            Self::Multiply => a.wrapping_mul(b),
            Self::Divide => a.wrapping_div(b),
            Self::Remainder => a.wrapping_rem(b),
            Self::ShiftLeft => a.wrapping_shl(b as u32),
            Self::ShiftRight => (a as u64).wrapping_shr(b as u32) as i64,
            Self::And => a & b,
            Self::Or => a | b,
            Self::OrNot => a | !b,
            Self::Xor => a ^ b,
            Self::Equal => truth(a == b),
            Self::NotEqual => truth(a != b),
            Self::Less => truth(a < b),
            Self::LessOrEqual => truth(a <= b),
            Self::Greater => truth(a > b),
            Self::GreaterOrEqual => truth(a >= b),
            Self::Both => (a != 0 && b != 0).into(),
            Self::Either => (a != 0 || b != 0).into(),
            Self::Max => a.max(b),
            Self::Min => a.min(b),
            Self::AlignTo => (a as u64).div_ceil(b as u64).wrapping_mul(b as u64) as i64,
            Self::TotalVgprs => descriptor::total_vgprs(target, count(b), count(a)).into(),
            Self::ExtraSgprs => descriptor::extra_sgprs(target, a != 0, b != 0).into(),
            Self::PrefetchSize => descriptor::prefetch_size(target, a.max(0) as usize).into(),
            Self::First => a,
        })
    }
}

/// Parses one expression.
pub(super) struct Parser<'p, 'a> {
    pub cursor: &'p mut Cursor<'a>,
    pub symbols: &'p mut Symbols,
    /// What `.` stands for.
    pub here: Place,
}

impl Parser<'_, '_> {
    /// Parses a whole expression, or with `operand_only` what an infix operator could follow.
    pub fn parse(mut self, operand_only: bool) -> Result<Expression> {
        let first = self.symbols.terms.len();
        let parsed = if operand_only { self.operand(0) } else { self.infix(0, 0) };
        let terms = &mut self.symbols.terms;
        let expression = parsed.map(|()| match terms[first..] {
            [Term::Number(value)] => Expression::Constant(value),
            _ => Expression::Symbolic(first..terms.len()),
        });
        if !matches!(expression, Ok(Expression::Symbolic(_))) {
            terms.truncate(first);
        }
        expression
    }

    fn push(&mut self, term: Term) {
        self.symbols.terms.push(term);
    }

    /// Applies an operator to the last two values, whose text began at `start`.
    fn apply(&mut self, operator: Operator, start: usize) -> Result {
        let target = self.symbols.target;
        let terms = &mut self.symbols.terms;
        if let [.., Term::Number(a), Term::Number(b)] = &mut terms[..] {
            let undefined = || Fault::new(self.cursor.since(start), "division by zero");
            *a = operator.apply(target, *a, *b).ok_or_else(undefined)?;
            terms.pop();
        } else {
            terms.push(Term::Apply(operator));
        }
        Ok(())
    }

    /// Parses operands and the operators between them that bind tighter than `floor`.
    fn infix(&mut self, floor: u8, depth: usize) -> Result {
        let start = self.cursor.offset();
        self.operand(depth)?;
        while let Some((length, operator, power)) = Operator::starting(self.cursor.rest()).filter(|it| it.2 > floor) {
            if self.cursor.rest().starts_with("/*") {
                break;
            }
            self.cursor.take(length);
            self.infix(power, depth)?;
            self.apply(operator, start)?;
        }
        Ok(())
    }

    fn operand(&mut self, depth: usize) -> Result {
        let start = self.cursor.offset();
        if depth > MAX_DEPTH {
            return Err(Fault::new(start..start + 1, format!("the expression is nested more than {MAX_DEPTH} deep")));
        }
        match self.cursor.peek() {
            Some(b'0'..=b'9') => self.number(),
            Some(b'\'') => self.character(),
            Some(open @ (b'(' | b'[')) => {
                self.cursor.take(1);
                self.infix(0, depth + 1)?;
                self.cursor.expect(if open == b'(' { ")" } else { "]" })
            }
            Some(prefix @ (b'+' | b'-' | b'~' | b'!')) => {
                self.cursor.take(1);
                let (left, operator) = match prefix {
                    b'+' => (0, Operator::Add),
                    b'-' => (0, Operator::Subtract),
                    b'~' => (-1, Operator::Xor),
                    _ => (1, Operator::Xor),
                };
                self.push(Term::Number(left));
                self.operand(depth + 1)?;
                if prefix == b'!' {
                    self.push(Term::Number(0));
                    self.apply(Operator::Either, start)?;
                }
                self.apply(operator, start)
            }
            Some(first) if first == b'"' || is_name_byte(first) => self.symbol_or_call(depth),
            _ => Err(self.cursor.expected("an expression")),
        }
    }

    fn number(&mut self) -> Result {
        let start = self.cursor.offset();
        let word = self.cursor.word();
        let term = integer::parse(word).map(|value| Term::Number(value as i64)).or_else(|| {
            let number = word.strip_suffix(['b', 'f'])?.parse().ok()?;
            Some(Term::Symbol(self.symbols.numbered_label(number, word.ends_with('f'))?, None))
        });
        let wrong = || Fault::new(self.cursor.since(start), "expected an integer of at most 64 bits, or a label");
        term.ok_or_else(wrong).map(|term| self.push(term))
    }

    fn character(&mut self) -> Result {
        let mut rest = &self.cursor.rest().as_bytes()[1..];
        let value = take_character(&mut rest).filter(|_| rest.first() == Some(&b'\''));
        let value = value.ok_or_else(|| self.cursor.expected("one character between `'`"))?;
        self.cursor.take(self.cursor.rest().len() - rest.len() + 1);
        self.push(Term::Number(value.into()));
        Ok(())
    }

    fn symbol_or_call(&mut self, depth: usize) -> Result {
        let start = self.cursor.offset();
        let name = self.cursor.name()?;
        if self.cursor.peek() == Some(b'(') {
            // The operators that join the arguments one after the other, and whether the last may repeat.
            let function: Option<(&[Operator], bool)> = match &*name {
                "max" => Some((&[Operator::Max], true)),
                "min" => Some((&[Operator::Min], true)),
                "or" => Some((&[Operator::Or], true)),
                "alignto" => Some((&[Operator::AlignTo], false)),
                "totalnumvgprs" => Some((&[Operator::TotalVgprs], false)),
                // The third argument says whether XNACK is on, which the target says too.
                "extrasgprs" => Some((&[Operator::ExtraSgprs, Operator::First], false)),
                _ => None,
            };
            if name == "instprefsize" {
                self.operand(depth + 1)?;
                self.push(Term::Number(0));
                return self.apply(Operator::PrefetchSize, start);
            }
            if let Some((operators, repeats)) = function {
                return self.call(operators, repeats, depth);
            }
        }
        let mut kind = None;
        if self.cursor.peek() == Some(b'@') {
            let suffix = self.cursor.take_while(|byte| byte == b'@' || byte.is_ascii_alphanumeric());
            let unknown = || Fault::new(self.cursor.since(start), format!("there is no relocation `{suffix}`"));
            let help = "there are `@rel32`, `@gotpcrel32` and `@abs32`, each followed by `@lo` or `@hi`";
            kind = Some(RelocationKind::from_suffix(suffix).ok_or_else(|| unknown().with_help(help))?);
        }
        let term = if name == "." {
            Term::Symbol(self.symbols.anonymous(self.here), kind)
        } else {
            self.symbols.reference(&name, kind)
        };
        self.push(term);
        Ok(())
    }

    fn call(&mut self, operators: &[Operator], repeats: bool, depth: usize) -> Result {
        let start = self.cursor.offset();
        self.cursor.expect("(")?;
        self.infix(0, depth + 1)?;
        for &operator in operators.iter().cycle().take(if repeats { usize::MAX } else { operators.len() }) {
            if repeats && self.cursor.peek() != Some(b',') {
                break;
            }
            self.cursor.expect(",")?;
            self.infix(0, depth + 1)?;
            self.apply(operator, start)?;
        }
        self.cursor.expect(")")
    }
}

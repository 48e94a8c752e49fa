//! From the text of one instruction to the instruction and its bytes.
//!
//! The text is read once, into terms and modifiers that do not yet belong to any form. Each encoding of the mnemonic is
//! then tried in order, and the first that takes them wins. If none does, the error is that of the one that got furthest.

mod bind;
mod cursor;
mod mnemonic;
mod modifiers;
mod notations;
mod terms;

use std::ops::Range;

use gcn_isa::Target;
use gcn_isa::encoding::Form;

use super::check::check_dual;
use super::encode::{Code, choose_dual};
use super::{OperandKind, Packet};
use cursor::Cursor;
pub use mnemonic::lookup_mnemonic;
use terms::Statement;

/// What is wrong with an instruction's text.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
#[error("{message}")]
pub struct ParseError {
    /// The cause.
    pub message: String,
    /// The bytes of the text that are at fault.
    pub range: Range<usize>,
    /// Other places that have a part in it.
    pub notes: Vec<(Range<usize>, String)>,
    /// What to do about it.
    pub help: Option<String>,
}

impl ParseError {
    /// An error without notes or help.
    pub fn new(range: Range<usize>, message: impl Into<String>) -> Self {
        Self { message: message.into(), range, notes: Vec::new(), help: None }
    }
}

/// Errors are boxed inside the parser, to keep its results small.
type Result<T> = std::result::Result<T, Box<ParseError>>;

#[cold]
fn error<T>(range: Range<usize>, message: impl Into<String>) -> Result<T> {
    Err(Box::new(ParseError::new(range, message)))
}

/// The value of an expression.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Value {
    /// A number that is known now.
    Constant(i64),
    /// Something that the caller will resolve, and knows by this number.
    Symbol(u32),
}

/// Reads the expressions in operands. The parser reads plain numbers itself.
pub trait Expressions {
    /// The value of the expression at byte `start` of `text`, and the byte where it ends. With `primary_only` it has no
    /// binary operator outside parentheses, as between the bars of an absolute value.
    fn parse(
        &mut self,
        text: &str,
        start: usize,
        primary_only: bool,
    ) -> std::result::Result<(Value, usize), ParseError>;
}

/// Refuses every expression that is more than a number.
pub struct Constants;

impl Expressions for Constants {
    fn parse(&mut self, text: &str, start: usize, _: bool) -> std::result::Result<(Value, usize), ParseError> {
        let end = text[start..].find([',', ' ']).map_or(text.len(), |length| start + length);
        Err(ParseError::new(start..end, "expected a register or a number"))
    }
}

/// An instruction that has been read.
#[derive(Clone, Copy, Debug)]
pub struct Parsed {
    /// The instruction, with its form decided and its hidden operands filled in.
    pub packet: Packet,
    /// Its bytes.
    pub code: Code,
    /// The symbol that it uses, and whether as a branch target, in the first 16 bits. Otherwise it is the literal.
    pub symbol: Option<(u32, bool)>,
}

/// Reads one instruction, which is all of `text`: there is no label and no comment.
pub fn parse(
    target: Target,
    text: &str,
    expressions: &mut impl Expressions,
) -> std::result::Result<Parsed, ParseError> {
    read(&mut Cursor::new(target, text, expressions)).map_err(|error| *error)
}

fn read(cursor: &mut Cursor<'_>) -> Result<Parsed> {
    let mut first = Statement::new(mnemonic::read(cursor, 0)?);
    first.read(cursor)?;
    let (packet, code) = if first.mnemonic.is_dual() {
        read_dual(cursor, &first)?
    } else {
        cursor.expect_end()?;
        let (inst, code) = bind::bind(cursor.target, &first)?;
        (Packet::Single(inst), code)
    };
    let symbol = cursor.has_symbols.then(|| symbol(&packet)).flatten();
    Ok(Parsed { packet, code, symbol })
}

fn read_dual(cursor: &mut Cursor<'_>, first: &Statement) -> Result<(Packet, Code)> {
    if !(cursor.eat(b':') && cursor.eat(b':')) {
        return cursor.expected("`::` and the second half of the pair");
    }
    let mut second = Statement::new(mnemonic::read(cursor, 1)?);
    if !second.mnemonic.is_dual() {
        return error(second.mnemonic.range(), "both halves of a pair are `v_dual_*` instructions");
    }
    second.read(cursor)?;
    cursor.expect_end()?;
    let [short, long] = Form::PAIRS;
    match bind_pair(cursor.target, first, &second, short) {
        Err(_) if first.mnemonic.in_form(long[0]).and(second.mnemonic.in_form(long[1])).is_some() => {
            bind_pair(cursor.target, first, &second, long)
        }
        bound => bound,
    }
}

fn bind_pair(target: Target, first: &Statement, second: &Statement, forms: [Form; 2]) -> Result<(Packet, Code)> {
    let (x, x_layout) = bind::bind_half(target, first, forms[0])?;
    let (y, y_layout) = bind::bind_half(target, second, forms[1])?;
    let checked = check_dual(target, &x, &y).and_then(|()| choose_dual(target, &x, &y));
    let (_, code) = checked.map_err(|error| match error.in_second {
        true => bind::explain(second, Some(y_layout), error),
        false => bind::explain(first, Some(x_layout), error),
    })?;
    Ok((Packet::Dual(x, y), code))
}

fn symbol(packet: &Packet) -> Option<(u32, bool)> {
    let mut operands = packet.insts().flat_map(|inst| inst.operands.iter().zip(inst.opcode.operands()));
    operands.find_map(|(operand, info)| match operand.kind {
        OperandKind::Symbol(symbol) => Some((symbol, info.accepts.contains(gcn_isa::Accepts::LABEL))),
        _ => None,
    })
}

//! Reads values: literals, names, lists, bits, dags and pastes. Each gets its type as it is read.

use smallvec::SmallVec;

use super::{Evaluator, Operand, within};
use crate::tablegen::failure::{Failure, Result};
use crate::tablegen::limits;
use crate::tablegen::store::{Id, Op, Symbol, Ty, Type};
use crate::tablegen::syntax::{Node, Nodes, Rule};

/// What a word means that names nothing in the open scopes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Words {
    /// A def or a global variable.
    Global,
    /// Its own letters: in the name of a record, and to the right of `#`.
    Literal,
}

/// The digits and the radix of a word that is a number.
fn digits(word: &str) -> Option<(&str, u32)> {
    let (digits, radix) = match word.as_bytes() {
        [b'0', b'x', _, ..] => (&word[2..], 16),
        [b'0', b'b', _, ..] => (&word[2..], 2),
        _ => (word, 10),
    };
    digits.chars().all(|digit| digit.is_digit(radix)).then_some((digits, radix))
}

pub fn is_number(word: &str) -> bool {
    word.as_bytes()[0].is_ascii_digit() && digits(word).is_some()
}

/// The value of a number of up to 64 bits.
pub fn parse_integer(word: &str) -> Option<u64> {
    digits(word).and_then(|(digits, radix)| u64::from_str_radix(digits, radix).ok())
}

/// The text of one or more adjacent string literals. The preprocessor has checked the escapes.
fn unescape(literal: &str) -> String {
    let mut text = String::with_capacity(literal.len());
    let mut characters = literal.chars();
    while let Some(character) = characters.next() {
        text.extend(match character {
            '"' => None,
            '\\' => characters.next().map(|escape| match escape {
                'n' => '\n',
                't' => '\t',
                _ => escape,
            }),
            _ => Some(character),
        });
    }
    text
}

impl Evaluator<'_> {
    /// Reads the next value. `expected` gives empty lists their type; the caller checks the result.
    pub(super) fn value(&mut self, nodes: &mut Nodes<'_>, expected: Ty) -> Result<Operand> {
        self.read_value(nodes, expected, Words::Global)
    }

    /// Reads the name of a record.
    pub(super) fn name_value(&mut self, nodes: &mut Nodes<'_>) -> Result<Operand> {
        self.read_value(nodes, Ty::STRING, Words::Literal)
    }

    fn read_value(&mut self, nodes: &mut Nodes<'_>, expected: Ty, words: Words) -> Result<Operand> {
        let node = nodes.required();
        let mut span = node.span();
        let id = match node.rule() {
            Rule::word => match nodes.eat(Rule::arguments) {
                Some(arguments) => {
                    span = span.to(arguments.span());
                    self.class_value(node, arguments)?
                }
                None => self.word(node, words)?,
            },
            Rule::signed => {
                let (text, too_large) = (node.text(), || Failure::new(span, "this number does not fit in 64 bits"));
                let unsigned = || parse_integer(text.strip_prefix('+')?).map(|number| number as i64);
                self.store.int(text.parse().ok().or_else(unsigned).ok_or_else(too_large)?)
            }
            Rule::string => match &node.text()[1..node.text().len() - 1] {
                text if text.bytes().any(|byte| byte == b'"' || byte == b'\\') => self.store.string(&unescape(text)),
                text => self.store.string(text),
            },
            Rule::code => self.store.code(&node.text()[2..node.text().len() - 2]),
            Rule::unset => Id::UNSET,
            Rule::list => self.list(node, expected)?,
            Rule::bits => self.bits(node)?,
            Rule::dag => self.dag(node)?,
            Rule::cond => self.cond(node, expected)?,
            _ => self.operation(node, expected)?,
        };
        let mut value = Operand { id, span };
        while let Some(suffix) = nodes.peek() {
            let id = match suffix.rule() {
                Rule::member => self.member(value, suffix)?,
                Rule::slice => self.slice(value, suffix)?,
                Rule::bit_ranges => self.select_bits(value, suffix)?,
                Rule::paste | Rule::name_paste => self.paste(value, suffix, expected)?,
                _ => break,
            };
            value = Operand { id, span: span.to(suffix.span()) };
            nodes.next();
        }
        Ok(value)
    }

    fn word(&mut self, node: Node<'_>, words: Words) -> Result<Id> {
        let (text, span) = (node.text(), node.span());
        if is_number(text) {
            if let Some(digits) = text.strip_prefix("0b") {
                within(digits.len(), limits::BITS, "bits", span)?;
                let bits: SmallVec<[Id; 32]> = digits.bytes().rev().map(|digit| Id::bit(digit == b'1')).collect();
                return Ok(self.store.bits(&bits));
            }
            let number =
                parse_integer(text).ok_or_else(|| Failure::new(span, "this number does not fit in 64 bits"))?;
            return Ok(self.store.int(number as i64));
        }
        match self.store.symbols.intern(text) {
            name @ (Symbol::FALSE | Symbol::TRUE) => Ok(Id::truth(name == Symbol::TRUE)),
            name if name.is_reserved() => {
                Err(Failure::new(span, format!("expected a value, found the keyword `{text}`")))
            }
            name if words == Words::Literal => Ok(self.local(name).unwrap_or_else(|| self.store.symbol_string(name))),
            name => self.look_up(name, span),
        }
    }

    fn class_value(&mut self, word: Node<'_>, arguments: Node<'_>) -> Result<Id> {
        let (name, span) = (self.name(word)?, word.span().to(arguments.span()));
        let class = self.find_class(name, word.span())?;
        let arguments = self.arguments(&self.store.class(class).template.clone(), Some(arguments), span)?;
        self.instance(self.store.class(class).ty, &arguments, span)
    }

    /// The type that holds both `so_far` and `value`, which stand side by side in `what`.
    pub(super) fn unify(&mut self, so_far: Ty, value: Operand, what: &str) -> Result<Ty> {
        self.store
            .common_type(so_far, self.store.ty(value.id))
            .ok_or_else(|| self.mismatch(&format!("`{}` in {what}", self.store.type_text(so_far)), value))
    }

    fn list(&mut self, node: Node<'_>, expected: Ty) -> Result<Id> {
        let expected = self.store.element_type(expected).unwrap_or(Ty::NONE);
        let mut nodes = node.children();
        let mut items: SmallVec<[Id; 16]> = SmallVec::new();
        let mut element = Ty::NONE;
        while nodes.peek().is_some_and(|node| node.rule() != Rule::type_name) {
            let item = self.value(&mut nodes, expected)?;
            element = self.unify(element, item, "this list")?;
            items.push(item.id);
        }
        let stated = nodes.next().map(|node| self.type_name(node)).transpose()?;
        for wanted in [stated.unwrap_or(Ty::NONE), expected] {
            if wanted != Ty::NONE && element != Ty::NONE && !self.store.is_convertible(element, wanted) {
                let misfit = |&id: &Id| id != Id::UNSET && !self.store.is_convertible(self.store.ty(id), wanted);
                let found = items.iter().copied().find(misfit).map(|id| self.store.describe(id));
                let found = found.unwrap_or_else(|| format!("`{}`", self.store.type_text(element)));
                let message = format!("expected elements of type `{}`, found {found}", self.store.type_text(wanted));
                return Err(Failure::new(node.span(), message));
            }
            element = stated.unwrap_or(element);
        }
        let element = if element == Ty::NONE { expected } else { element };
        if element == Ty::NONE {
            let failure = Failure::new(node.span(), "the type of this list is not known");
            return Err(failure.help("state the type of its elements, as in `[]<int>`".to_owned()));
        }
        let ty = self.store.list_type(element);
        self.aggregate(Op::List, ty, &items, node.span())
    }

    fn bits(&mut self, node: Node<'_>) -> Result<Id> {
        let mut nodes = node.children();
        let mut bits = Vec::new();
        while !nodes.is_done() {
            let part = self.value(&mut nodes, Ty::NONE)?;
            match self.store.kind(self.store.ty(part.id)) {
                Type::Bits(width) => bits.extend((0..width).rev().map(|index| self.store.bit_of(part.id, index))),
                _ => {
                    bits.push(self.store.cast(part.id, Ty::BIT, part.span).ok_or_else(|| self.mismatch("a bit", part))?)
                }
            }
            within(bits.len(), limits::BITS, "bits", node.span())?;
        }
        bits.reverse();
        Ok(self.store.bits(&bits))
    }

    fn dag(&mut self, node: Node<'_>) -> Result<Id> {
        let mut nodes = node.children();
        let mut parts: SmallVec<[Id; 16]> = SmallVec::new();
        while !nodes.is_done() {
            let (value, label) = match nodes.eat(Rule::lone_label) {
                Some(label) => (Id::UNSET, Some(label)),
                None => {
                    let starts_with_word = nodes.peek().is_some_and(|node| node.rule() == Rule::word);
                    let value = self.value(&mut nodes, Ty::NONE)?;
                    let is_literal = !starts_with_word && !value.id.is_open() || self.store.op(value.id) == Op::Int;
                    if parts.is_empty()
                        && is_literal
                        && !matches!(self.store.op(value.id), Op::Def | Op::Unset | Op::List)
                    {
                        return Err(self.mismatch("a record as the operator of a dag", value));
                    }
                    (value.id, nodes.eat(Rule::label))
                }
            };
            parts.extend([value, label.map_or(Id::UNSET, |label| self.store.string(&label.text()[1..]))]);
        }
        self.aggregate(Op::Dag, Ty::DAG, &parts, node.span())
    }

    /// `left # right` joins two lists, or else the text of both sides. The right side may be missing.
    fn paste(&mut self, left: Operand, node: Node<'_>, expected: Ty) -> Result<Id> {
        let (mut nodes, span) = (node.children(), left.span.to(node.span()));
        let ty = self.store.ty(left.id);
        if self.store.element_type(ty).is_some() {
            if nodes.is_done() {
                return Ok(left.id);
            }
            let right = self.value(&mut nodes, expected)?;
            if self.store.element_type(self.store.ty(right.id)).is_none() {
                return Err(self.mismatch("a list to paste to a list", right));
            }
            return self.build(Op::ListConcat, ty, &[left.id, right.id], span);
        }
        let left = self.stringify(left)?;
        let right = if nodes.is_done() {
            self.store.string("")
        } else {
            let right = self.read_value(&mut nodes, Ty::NONE, Words::Literal)?;
            self.stringify(right)?
        };
        self.build(Op::StrConcat, Ty::STRING, &[left, right], span)
    }

    fn stringify(&mut self, value: Operand) -> Result<Id> {
        match self.store.ty(value.id) {
            Ty::NONE => Err(self.mismatch("a value to paste", value)),
            Ty::STRING => Ok(value.id),
            _ => self.build(Op::Cast, Ty::STRING, &[value.id], value.span),
        }
    }
}

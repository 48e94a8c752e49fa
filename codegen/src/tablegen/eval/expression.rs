//! Reads values: literals, names, lists, bits, dags and pastes. Each gets its type as it is read.

use smallvec::SmallVec;

use super::{Evaluator, Operand, within};
use crate::tablegen::failure::{Failure, Result};
use crate::tablegen::limits;
use crate::tablegen::store::{Id, Op, Ty, Type};
use crate::tablegen::syntax::{Node, Nodes, Rule, kind};

/// What a word means that names nothing in the open scopes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Words {
    /// A def or a global variable.
    Global,
    /// Its own letters: in the name of a record, and to the right of `#`.
    Literal,
}

fn not_a_number(node: Node<'_>) -> Failure {
    Failure::new(node.span(), "this is not a number of up to 64 bits")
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
            Rule::atom => match nodes.eat(Rule::arguments) {
                Some(arguments) => {
                    span = span.to(arguments.span());
                    self.class_value(node, arguments)?
                }
                None => self.atom(node, words)?,
            },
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
                Rule::paste | Rule::name_paste => {
                    self.descend(suffix.span())?;
                    let pasted = self.paste(value, suffix, expected)?;
                    self.depth -= 1;
                    pasted
                }
                Rule::arguments => return Err(Failure::new(suffix.span(), "only a class takes template arguments")),
                _ => break,
            };
            value = Operand { id, span: span.to(suffix.span()) };
            nodes.next();
        }
        Ok(value)
    }

    fn atom(&mut self, node: Node<'_>, words: Words) -> Result<Id> {
        let symbol = node.symbol();
        Ok(match node.kind() {
            kind::NAME if words == Words::Literal => {
                self.local(symbol).unwrap_or_else(|| self.store.symbol_string(symbol))
            }
            kind::NAME => self.look_up(symbol, node.span())?,
            kind::STRING => self.store.symbol_string(symbol),
            kind::CODE => self.store.code(symbol),
            kind::INTEGER => self.store.int(self.magnitude(node)? as i64),
            kind::NEGATIVE => {
                let number = 0i64.checked_sub_unsigned(self.magnitude(node)?);
                self.store.int(number.ok_or_else(|| not_a_number(node))?)
            }
            kind::BINARY => {
                let digits = &self.store.symbols[symbol]["0b".len()..];
                within(digits.len(), limits::BITS, "bits", node.span())?;
                let bits: SmallVec<[Id; 32]> = digits.bytes().rev().map(|digit| Id::bit(digit == b'1')).collect();
                self.store.bits(&bits)
            }
            kind::TRUE | kind::FALSE => Id::truth(node.kind() == kind::TRUE),
            _ => Id::UNSET,
        })
    }

    /// The value of a decimal or hexadecimal number, without its sign.
    pub(super) fn magnitude(&self, node: Node<'_>) -> Result<u64> {
        let digits = &self.store.symbols[node.symbol()];
        let hexadecimal = digits.strip_prefix("0x").filter(|_| node.kind() == kind::INTEGER);
        hexadecimal
            .map_or_else(|| digits.parse(), |digits| u64::from_str_radix(digits, 16))
            .map_err(|_| not_a_number(node))
    }

    fn class_value(&mut self, word: Node<'_>, arguments: Node<'_>) -> Result<Id> {
        let name = word.symbol();
        let span = word.span().to(arguments.span());
        if word.kind() != kind::NAME {
            return Err(Failure::new(span, "only a class takes template arguments"));
        }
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
                    let first = nodes.clone().required().kind();
                    let value = self.value(&mut nodes, Ty::NONE)?;
                    if parts.is_empty()
                        && !matches!(first, kind::NAME | kind::OPERATOR | kind::COND | kind::UNSET | b'[')
                    {
                        return Err(self.mismatch("a record as the operator of a dag", value));
                    }
                    (value.id, nodes.eat(Rule::label))
                }
            };
            parts.extend([value, label.map_or(Id::UNSET, |label| self.store.symbol_string(label.symbol()))]);
        }
        self.aggregate(Op::Dag, Ty::DAG, &parts, node.span())
    }

    /// `left # right` joins two lists, or else the text of both sides. The right side may be missing.
    fn paste(&mut self, left: Operand, node: Node<'_>, expected: Ty) -> Result<Id> {
        let mut nodes = node.children();
        let span = left.span.to(node.span());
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

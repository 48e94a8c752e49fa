//! Reads bang operators: checks their operands against a signature, and finds the type of the result.

use smallvec::SmallVec;

use super::scope::Owner;
use super::{Evaluator, Operand};
use crate::tablegen::error::suggest;
use crate::tablegen::failure::{Failure, Result};
use crate::tablegen::store::{Id, Op, Ty, Type};
use crate::tablegen::syntax::{Node, Nodes, Rule, Span};

/// What an operand has to be.
#[derive(Clone, Copy)]
enum Need {
    Anything,
    Set,
    Number,
    Text,
    TextOrUnset,
    List,
    ListOrUnset,
    ListOrDag,
    ListOrNumber,
    Printables,
    NamesOrUnset,
    Dag,
    Record,
    Sized,
    /// Also a dag's argument, by position or by name.
    Ordered,
    Comparable,
}

/// The needs of an operator's operands, how few it may have, and its result unless that depends on them.
struct Signature(&'static [Need], usize, Ty);

fn signature(op: Op) -> Signature {
    use Need::{Anything, Comparable, Dag, List, ListOrUnset, Number, Ordered, Text, TextOrUnset};
    let all = |needs: &'static [Need], result| Signature(needs, needs.len(), result);
    match op {
        Op::Not | Op::LogTwo => all(&[Number], Ty::INT),
        Op::Eq | Op::Ne => all(&[Comparable, Comparable], Ty::BIT),
        Op::Lt | Op::Le | Op::Gt | Op::Ge => all(&[Ordered, Ordered], Ty::BIT),
        Op::If => all(&[Number, Anything, Anything], Ty::NONE),
        Op::Subst => all(&[Anything, Anything, Need::Set], Ty::NONE),
        Op::Repr => all(&[Anything], Ty::STRING),
        Op::Initialized | Op::IsA => all(&[Anything], Ty::INT),
        Op::Cast => all(&[Anything], Ty::NONE),
        Op::Exists => all(&[Text], Ty::INT),
        Op::Instances => Signature(&[Text], 0, Ty::NONE),
        Op::Size | Op::Empty => all(&[Need::Sized], Ty::INT),
        Op::StrConcat => all(&[Text, Text], Ty::STRING),
        Op::Interleave => all(&[Need::Printables, Text], Ty::STRING),
        Op::Substr => Signature(&[Text, Number, Number], 2, Ty::STRING),
        Op::Find => Signature(&[Text, Text, Number], 2, Ty::INT),
        Op::Match => all(&[Text, Text], Ty::BIT),
        Op::ToLower | Op::ToUpper => all(&[Text], Ty::STRING),
        Op::Head | Op::Tail | Op::ListFlatten => all(&[List], Ty::NONE),
        Op::Range => Signature(&[Need::ListOrNumber, Number, Number], 1, Ty::INTS),
        Op::ListConcat | Op::ListRemove => all(&[List, List], Ty::NONE),
        Op::ListSplat => all(&[Need::Set, Number], Ty::NONE),
        Op::MakeDag => all(&[Anything, ListOrUnset, Need::NamesOrUnset], Ty::DAG),
        Op::Con => all(&[Dag, Dag], Ty::DAG),
        Op::GetDagOperator => all(&[Dag], Ty::NONE),
        Op::GetDagOpName => all(&[Dag], Ty::STRING),
        Op::GetDagArg => all(&[Dag, Ordered], Ty::NONE),
        Op::GetDagName => all(&[Dag, Number], Ty::STRING),
        Op::SetDagOperator => all(&[Dag, Need::Record], Ty::DAG),
        Op::SetDagOpName => all(&[Dag, TextOrUnset], Ty::DAG),
        Op::SetDagArg => all(&[Dag, Ordered, Anything], Ty::DAG),
        Op::SetDagName => all(&[Dag, Ordered, TextOrUnset], Ty::DAG),
        _ => all(&[Number, Number], Ty::INT),
    }
}

/// Whether the operator takes any number of operands from two on, grouped from the right.
fn chains(op: Op) -> bool {
    matches!(op, Op::Add | Op::Mul | Op::And | Op::Or | Op::Xor | Op::StrConcat | Op::ListConcat | Op::Con)
}

fn wrong_count(op: Op, fewest: usize, most: usize, span: Span) -> Failure {
    let count = match (fewest, most) {
        _ if chains(op) => "at least 2 operands".to_owned(),
        (1, 1) => "1 operand".to_owned(),
        _ if fewest == most => format!("{most} operands"),
        _ => format!("{fewest} to {most} operands"),
    };
    Failure::new(span, format!("`!{}` takes {count}", op.spelling()))
}

impl Evaluator<'_> {
    pub(super) fn operation(&mut self, node: Node<'_>, expected: Ty) -> Result<Id> {
        let mut nodes = node.children();
        let span = node.span();
        let spelling = &self.store.symbols[node.symbol()];
        let Some(op) = Op::from_spelling(spelling) else {
            let failure = Failure::new(Span::token(span.start as usize), format!("unknown operator `!{spelling}`"));
            return Err(failure.help(suggest(spelling, Op::SPELLINGS.iter().copied())));
        };
        let stated = self.stated_type(op, span, nodes.eat(Rule::type_name))?;
        match op {
            Op::Foreach | Op::Filter => return self.map_operation(op, nodes, expected, span),
            Op::Foldl => return self.foldl(nodes, span),
            _ => {}
        }
        let Signature(needs, fewest, result) = signature(op);
        let mut operands: SmallVec<[Id; 4]> = SmallVec::new();
        // The type of the operands that have to agree.
        let mut common =
            if op == Op::ListConcat && self.store.element_type(expected).is_some() { expected } else { Ty::NONE };
        while !nodes.is_done() {
            let Some(&need) = needs.get(if chains(op) { 0 } else { operands.len() }) else {
                return Err(wrong_count(op, fewest, needs.len(), span));
            };
            let is_branch = matches!(op, Op::If | Op::Subst) && !operands.is_empty();
            let operand = self.value(&mut nodes, if is_branch { expected } else { common })?;
            self.check_need(op, need, operand)?;
            let agrees = match op {
                Op::If => is_branch,
                Op::Eq | Op::Ne | Op::Lt | Op::Le | Op::Gt | Op::Ge | Op::ListConcat | Op::ListRemove => true,
                _ => false,
            };
            if agrees {
                common = self.unify(common, operand, "this operation")?;
            }
            operands.push(operand.id);
        }
        if operands.len() < fewest {
            return Err(wrong_count(op, fewest, needs.len(), span));
        }
        self.complete_operands(op, &mut operands, stated, span)?;
        let first = self.store.ty(operands[0]);
        let element = self.store.element_type(first).unwrap_or(Ty::NONE);
        let ty = match op {
            Op::If | Op::ListConcat | Op::ListRemove => common,
            Op::Cast | Op::GetDagOperator | Op::GetDagArg => stated,
            Op::Instances => self.store.list_type(stated),
            Op::ListSplat => self.store.list_type(first),
            Op::Subst => self.store.ty(operands[2]),
            Op::Head => element,
            Op::ListFlatten if self.store.element_type(element).is_some() => element,
            Op::Tail | Op::ListFlatten => first,
            _ => result,
        };
        if ty == Ty::NONE {
            return Err(Failure::new(span, "both results of this `!if` are `?`"));
        }
        if op == Op::StrConcat {
            return self.concatenate(&operands, span);
        }
        while chains(op) && operands.len() > 2 {
            let rest = operands.len() - 2;
            operands[rest] = self.build(op, ty, &operands[rest..], span)?;
            operands.pop();
        }
        self.build(op, ty, &operands, span)
    }

    /// The type in angle brackets after an operator.
    fn stated_type(&mut self, op: Op, span: Span, node: Option<Node<'_>>) -> Result<Ty> {
        let is_required = matches!(op, Op::Cast | Op::IsA | Op::Exists | Op::Instances | Op::GetDagArg);
        let fail = |span, problem: &str| Err(Failure::new(span, format!("`!{}` {problem}", op.spelling())));
        let Some(node) = node else {
            return if is_required { fail(span, "needs a type in angle brackets") } else { Ok(Ty::RECORD) };
        };
        let ty = self.type_name(node)?;
        match op {
            _ if &self.store.symbols[node.symbol()] == "code" => {
                fail(node.span(), "cannot take the type `code`: write `string`")
            }
            Op::Exists | Op::Instances if self.store.kind(ty) != Type::Record => fail(node.span(), "needs a class"),
            _ if is_required || op == Op::GetDagOperator => Ok(ty),
            _ => fail(node.span(), "takes no type"),
        }
    }

    /// Adds the operands that may be left out.
    fn complete_operands(&mut self, op: Op, operands: &mut SmallVec<[Id; 4]>, stated: Ty, span: Span) -> Result<()> {
        match (op, &operands[..]) {
            (Op::IsA | Op::Exists, _) => operands.push(self.store.type_marker(stated)),
            (Op::Instances, []) => operands.push(self.store.string(".*")),
            (Op::Substr, [_, _]) => operands.push(self.store.int(i64::MAX)),
            (Op::Find, [_, _]) => operands.push(self.store.int(0)),
            (Op::Head, &[list]) if self.store.operands_of(Op::List, list).is_some_and(<[Id]>::is_empty) => {
                return Err(Failure::new(span, "an empty list has no head"));
            }
            (Op::MakeDag, [_, Id::UNSET, Id::UNSET]) => {
                return Err(Failure::new(span, "`!dag` needs arguments or names, but both are `?`"));
            }
            (Op::Range, &[first, ref rest @ ..]) => {
                let is_list = self.store.element_type(self.store.ty(first)).is_some();
                if rest.is_empty() {
                    let end = if is_list { self.build(Op::Size, Ty::INT, &[first], span)? } else { first };
                    operands[0] = self.store.int(0);
                    operands.push(end);
                } else if is_list {
                    return Err(Failure::new(span, "`!range` of a list takes no other operand"));
                }
                operands.resize(3, self.store.int(1));
            }
            _ => {}
        }
        Ok(())
    }

    fn check_need(&self, op: Op, need: Need, operand: Operand) -> Result<()> {
        let ty = self.store.ty(operand.id);
        let is_scalar = |ty| ty == Ty::STRING || self.store.is_convertible(ty, Ty::INT);
        let is_number = self.store.is_convertible(ty, Ty::INT);
        let element = self.store.element_type(ty);
        let is_record = self.store.kind(ty) == Type::Record;
        let (holds, wanted) = match need {
            Need::Anything => (true, ""),
            Need::Set => (ty != Ty::NONE, "a value"),
            Need::Number => (is_number, "`bit`, `bits` or `int`"),
            Need::Text => (ty == Ty::STRING, "a string"),
            Need::TextOrUnset => (ty == Ty::STRING || ty == Ty::NONE, "a string"),
            Need::List => (element.is_some(), "a list"),
            Need::ListOrUnset => (element.is_some() || ty == Ty::NONE, "a list"),
            Need::ListOrDag => (element.is_some() || ty == Ty::DAG, "a list or a dag"),
            Need::ListOrNumber => (element.is_some() || is_number, "a list or an integer"),
            Need::Printables => (element.is_some_and(is_scalar), "a list of strings or integers"),
            Need::NamesOrUnset => (element == Some(Ty::STRING) || ty == Ty::NONE, "a list of strings"),
            Need::Dag => (ty == Ty::DAG, "a dag"),
            Need::Record => (is_record, "a record"),
            Need::Sized => (element.is_some() || ty == Ty::STRING || ty == Ty::DAG, "a string, a list or a dag"),
            Need::Ordered => (is_scalar(ty), "an integer or a string"),
            Need::Comparable => (is_scalar(ty) || is_record, "an integer, a string or a record"),
        };
        if holds { Ok(()) } else { Err(self.mismatch(&format!("{wanted} for `!{}`", op.spelling()), operand)) }
    }

    pub(super) fn cond(&mut self, node: Node<'_>, expected: Ty) -> Result<Id> {
        let mut nodes = node.children();
        let mut operands = Vec::new();
        let mut ty = Ty::NONE;
        while !nodes.is_done() {
            let condition = self.value(&mut nodes, Ty::NONE)?;
            self.check_need(Op::Cond, Need::Number, condition)?;
            let result = self.value(&mut nodes, expected)?;
            ty = self.unify(ty, result, "this `!cond`")?;
            operands.extend([condition.id, result.id]);
        }
        if ty == Ty::NONE {
            return Err(Failure::new(node.span(), "every result of this `!cond` is `?`"));
        }
        self.build(Op::Cond, ty, &operands, node.span())
    }

    /// Opens the scope of the variable that `word` declares.
    fn bind(&mut self, word: Node<'_>, ty: Ty) -> Result<Id> {
        let name = word.symbol();
        let is_bound =
            self.scopes.iter().any(|scope| matches!(scope.owner, Owner::Operator(other, _) if other == name));
        if is_bound || self.record.is_some_and(|record| self.store.position(record, name).is_some()) {
            return Err(Failure::new(word.span(), format!("`{}` is already a field or a variable", word.text())));
        }
        let variable = self.store.variable(name, ty);
        self.enter(Owner::Operator(name, variable));
        Ok(variable)
    }

    /// `!foreach(variable, sequence, result)` and `!filter(variable, list, condition)`.
    fn map_operation(&mut self, op: Op, mut nodes: Nodes<'_>, expected: Ty, span: Span) -> Result<Id> {
        if nodes.count_values() != 3 {
            return Err(wrong_count(op, 3, 3, span));
        }
        let word = nodes.lone_word()?;
        let sequence = self.value(&mut nodes, Ty::NONE)?;
        self.check_need(op, if op == Op::Foreach { Need::ListOrDag } else { Need::List }, sequence)?;
        let sequence_type = self.store.ty(sequence.id);
        let variable = self.bind(word, self.store.element_type(sequence_type).unwrap_or(Ty::DAG))?;
        let expected = self.store.element_type(expected).filter(|_| op == Op::Foreach).unwrap_or(Ty::NONE);
        let body = self.value(&mut nodes, expected)?;
        self.scopes.pop();
        let ty = match op {
            Op::Foreach if sequence_type == Ty::DAG => Ty::DAG,
            Op::Foreach => {
                self.check_need(op, Need::Set, body).map(|()| self.store.list_type(self.store.ty(body.id)))?
            }
            _ => self.check_need(op, Need::Number, body).map(|()| sequence_type)?,
        };
        self.build(op, ty, &[variable, sequence.id, body.id], span)
    }

    /// `!foldl(start, list, total, item, result)`.
    fn foldl(&mut self, mut nodes: Nodes<'_>, span: Span) -> Result<Id> {
        if nodes.count_values() != 5 {
            return Err(wrong_count(Op::Foldl, 5, 5, span));
        }
        let start = self.value(&mut nodes, Ty::NONE)?;
        let list = self.value(&mut nodes, Ty::NONE)?;
        self.check_need(Op::Foldl, Need::Set, start)?;
        self.check_need(Op::Foldl, Need::List, list)?;
        let ty = self.store.ty(start.id);
        let element = self.store.element_type(self.store.ty(list.id));
        let total = self.bind(nodes.lone_word()?, ty)?;
        let item = self.bind(nodes.lone_word()?, element.unwrap_or(Ty::NONE))?;
        let body = self.value(&mut nodes, Ty::NONE)?;
        self.scopes.truncate(self.scopes.len() - 2);
        if !self.store.is_subtype(self.store.ty(body.id), ty) {
            return Err(
                self.mismatch(&format!("`{}`, like the start of this `!foldl`", self.store.type_text(ty)), body)
            );
        }
        self.build(Op::Foldl, ty, &[start.id, list.id, total, item, body.id], span)
    }
}

//! Reads what follows a value (`.field`, `[slice]` and `{bits}`), and the ranges in those and in `foreach`.

use super::fold_lists::through;
use super::{Evaluator, Operand, within};
use crate::tablegen::failure::{Failure, Result};
use crate::tablegen::limits;
use crate::tablegen::store::{Id, Op, Ty, Type};
use crate::tablegen::syntax::{Node, Nodes, Rule};

impl Evaluator<'_> {
    pub(super) fn member(&mut self, value: Operand, node: Node<'_>) -> Result<Id> {
        let name = node.symbol();
        let ty = self.store.ty(value.id);
        if self.store.kind(ty) != Type::Record {
            return Err(self.mismatch(&format!("a record before `.{}`", node.text()), value));
        }
        let def = self.store.as_def(value.id);
        let owners = if def.is_some() { def.as_slice() } else { self.store.classes_of(ty) };
        let field = owners.iter().find_map(|&owner| Some(self.store.fields(owner)[self.store.position(owner, name)?]));
        let Some(field) = field else {
            if owners.iter().any(|&owner| self.broken.contains(&self.store.symbol(self.store[owner].name))) {
                return Err(Failure::consequence());
            }
            let known = owners.iter().flat_map(|&owner| self.store.fields(owner)).map(|field| field.name).collect();
            let message = format!("{} has no field `{}`", self.store.describe(value.id), node.text());
            return Err(self.misspelt(message, name, node.span(), known));
        };
        let operands = [value.id, self.store.symbol_string(name)];
        self.build(Op::Member, field.ty, &operands, value.span.to(node.span()))
    }

    pub(super) fn slice(&mut self, list: Operand, node: Node<'_>) -> Result<Id> {
        let ty = self.store.ty(list.id);
        let span = list.span.to(node.span());
        let element = self.store.element_type(ty).ok_or_else(|| self.mismatch("a list before `[`", list))?;
        let mut nodes = node.children();
        let mut indices = None;
        while !nodes.is_done() && nodes.eat(Rule::last_comma).is_none() {
            let first = self.value(&mut nodes, Ty::NONE)?;
            let part = if let Some(last) = self.range_end(&mut nodes)? {
                let ends = [self.index(first)?, self.index(last)?];
                self.build(Op::Through, Ty::INTS, &ends, first.span.to(last.span))?
            } else if self.store.ty(first.id) == Ty::INTS {
                first.id
            } else if indices.is_none() && nodes.is_done() {
                let index = self.index(first)?;
                return self.build(Op::Element, element, &[list.id, index], span);
            } else {
                let index = self.index(first)?;
                self.store.make(Op::List, Ty::INTS, &[index], span)
            };
            indices = Some(match indices {
                Some(earlier) => self.build(Op::ListConcat, Ty::INTS, &[earlier, part], span)?,
                None => part,
            });
        }
        self.build(Op::Slice, ty, &[list.id, indices.unwrap_or(Id::UNSET)], span)
    }

    fn range_end(&mut self, nodes: &mut Nodes<'_>) -> Result<Option<Operand>> {
        if let Some(end) = nodes.eat(Rule::signed_end) {
            return Ok(Some(Operand { id: self.store.int(self.magnitude(end)? as i64), span: end.span() }));
        }
        nodes.eat(Rule::range_end).map(|end| self.value(&mut end.children(), Ty::NONE)).transpose()
    }

    fn index(&mut self, value: Operand) -> Result<Id> {
        let index = self.store.cast(value.id, Ty::INT, value.span).filter(|&id| id != Id::UNSET);
        index.ok_or_else(|| self.mismatch("an index", value))
    }

    pub(super) fn select_bits(&mut self, value: Operand, node: Node<'_>) -> Result<Id> {
        let indices = self.bit_indices(node)?;
        let width = match self.store.kind(self.store.ty(value.id)) {
            Type::Bits(width) => width,
            _ if self.store.op(value.id) == Op::Int => 64,
            Type::Int => {
                let advice = "an `int` has bits only once it is known: use `!cast<bits<64>>(..)` first".to_owned();
                return Err(self.mismatch("bits before `{`", value).help(advice));
            }
            _ => return Err(self.mismatch("bits before `{`", value)),
        };
        if let Some(index) = indices.iter().find(|&&index| index >= width) {
            return Err(Failure::new(node.span(), format!("{} has no bit {index}", self.store.describe(value.id))));
        }
        let bits: Vec<_> = indices.into_iter().map(|index| self.store.bit_of(value.id, index)).collect();
        Ok(self.store.bits(&bits))
    }

    /// The bits that `{7...4, 0}` names, least significant first.
    pub(super) fn bit_indices(&mut self, node: Node<'_>) -> Result<Vec<usize>> {
        let mut indices = self.ranges(node)?;
        within(indices.len(), limits::BITS, "bits", node.span())?;
        indices.reverse();
        Ok(indices)
    }

    fn ranges(&mut self, node: Node<'_>) -> Result<Vec<usize>> {
        let mut nodes = node.children();
        let mut numbers = Vec::new();
        while !nodes.is_done() {
            let first = self.value(&mut nodes, Ty::NONE)?;
            self.range_from(first, &mut nodes, &mut numbers)?;
            within(numbers.len(), limits::LIST_LENGTH, "elements in a range", node.span())?;
        }
        Ok(numbers)
    }

    /// Adds `first`, or the range that starts with it, to `numbers`.
    fn range_from(&mut self, first: Operand, nodes: &mut Nodes<'_>, numbers: &mut Vec<usize>) -> Result<()> {
        let last = self.range_end(nodes)?.unwrap_or(first);
        let bound = |value: Operand| match self.store.as_int(value.id) {
            Some(number @ 0..) if self.store.op(value.id) == Op::Int => Ok(number),
            _ => Err(self.mismatch("a known integer that is not negative", value)),
        };
        numbers.extend(through(bound(first)?, bound(last)?, first.span.to(last.span))?.map(|number| number as usize));
        Ok(())
    }

    /// What a `foreach` runs over, and the type of its elements.
    pub(super) fn loop_list(&mut self, mut nodes: Nodes<'_>) -> Result<(Id, Ty)> {
        let span = nodes.clone().required().span();
        let mut numbers = Vec::new();
        if let Some(ranges) = nodes.eat(Rule::bit_ranges) {
            numbers = self.ranges(ranges)?;
        } else {
            let first = self.value(&mut nodes, Ty::NONE)?;
            match self.store.element_type(self.store.ty(first.id)) {
                Some(element) if nodes.is_done() => return Ok((first.id, element)),
                None if nodes.is_done() && self.store.op(first.id) != Op::Int => {
                    return Err(self.mismatch("a list or a range", first));
                }
                _ => self.range_from(first, &mut nodes, &mut numbers)?,
            }
        }
        let items: Vec<_> = numbers.into_iter().map(|number| self.store.int(number as i64)).collect();
        Ok((self.store.make(Op::List, Ty::INTS, &items, span), Ty::INT))
    }
}

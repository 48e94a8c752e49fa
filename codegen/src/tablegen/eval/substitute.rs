//! Replaces variables by values, and folds what that makes known.
//!
//! A pass visits only the nodes whose mask has one of its variables, and each of those once.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::fold::{Call, Setting};
use super::{Evaluator, Operand};
use crate::tablegen::failure::Result;
use crate::tablegen::store::{Check, Id, Op, RecordId, Symbol, Template};
use crate::tablegen::syntax::Span;

#[derive(Clone, Copy)]
pub struct Binding {
    variable: Id,
    value: Id,
    /// A default may use earlier arguments. It is evaluated only if it is needed.
    is_default: bool,
}

impl Binding {
    pub fn new(variable: Id, value: Id) -> Self {
        Self { variable, value, is_default: false }
    }

    pub fn for_template(template: &Template, arguments: &[Id], name: Id) -> SmallVec<[Self; 16]> {
        let given = arguments.iter().copied().chain(std::iter::repeat(Id::ABSENT));
        let bindings = template.parameters.iter().zip(given).map(|(parameter, argument)| match argument {
            Id::ABSENT => Self { variable: parameter.variable, value: parameter.default, is_default: true },
            _ => Self::new(parameter.variable, argument),
        });
        bindings.chain([Self::new(template.record_name, name)]).collect()
    }
}

/// One substitution. The last pass over a record replaces references to its fields; any other, its `bindings`.
#[derive(Clone, Copy)]
pub struct Pass<'a> {
    bindings: &'a [Binding],
    mask: u64,
    pub stamp: u32,
    setting: Setting,
    /// The anonymous name that the record was written with, and the one that it got.
    pub renamed: Option<(Id, Id)>,
    /// Inside `!foreach` and its like: a name that is bound there, and the pass outside.
    hidden: Option<(Symbol, &'a Pass<'a>)>,
}

impl Pass<'_> {
    pub fn last(stamp: u32, record: Option<RecordId>) -> Self {
        let setting = Setting { record, is_last: true };
        Self { bindings: &[], mask: u64::MAX, stamp, setting, renamed: None, hidden: None }
    }
}

impl Evaluator<'_> {
    pub(super) fn next_stamp(&mut self) -> u32 {
        self.stamp += 1;
        self.stamp
    }

    pub(super) fn pass<'a>(&mut self, bindings: &'a [Binding], record: Option<RecordId>) -> Pass<'a> {
        let mask = bindings.iter().fold(0, |mask, binding| mask | self.store.mask(binding.variable));
        let setting = Setting { record, is_last: false };
        Pass { bindings, mask, stamp: self.next_stamp(), setting, renamed: None, hidden: None }
    }

    pub(super) fn substitute_record(&mut self, record: RecordId, pass: &Pass<'_>) -> Result<()> {
        self.store[record].name = self.substitute(self.store[record].name, pass)?;
        self.steps += self.store[record].values.len() / 8 + self.store[record].checks.len();
        let mut position = 0;
        while let Some(skipped) = self.store[record].values[position..].iter().position(|value| value.is_open()) {
            position += skipped;
            let old = self.store[record].values[position];
            let new = self.substitute(old, pass)?;
            if new != old {
                self.set_field(record, position, Operand { id: new, span: self.store[record].span })?;
            }
            position += 1;
        }
        for index in 0..self.store[record].checks.len() {
            self.store[record].checks[index] = self.substitute_check(self.store[record].checks[index], pass)?;
        }
        Ok(())
    }

    pub(super) fn substitute_check(&mut self, check: Check, pass: &Pass<'_>) -> Result<Check> {
        let condition = check.condition.map(|condition| self.substitute(condition, pass)).transpose()?;
        Ok(Check { condition, message: self.substitute(check.message, pass)?, ..check })
    }

    #[inline]
    pub(super) fn substitute(&mut self, id: Id, pass: &Pass<'_>) -> Result<Id> {
        if !self.may_change(id, pass) {
            return Ok(id);
        }
        match self.store.recall(id, pass.stamp) {
            Some(known) => Ok(known),
            None => self.visit(id, pass),
        }
    }

    #[inline]
    fn may_change(&self, id: Id, pass: &Pass<'_>) -> bool {
        self.store.mask(id) & pass.mask != 0
    }

    fn visit(&mut self, id: Id, pass: &Pass<'_>) -> Result<Id> {
        self.descend(Span::default())?;
        let cycles = self.cycles;
        let result = match self.store.op(id) {
            Op::Variable => self.variable(id, pass)?,
            Op::AnonymousName => self.anonymous_name(id, pass),
            Op::Bits => self.substitute_bits(id, pass)?,
            Op::StrConcat => self.substitute_concatenation(id, pass)?,
            op => self.substitute_operands(op, id, pass)?,
        };
        // What was computed inside a cycle is not what the same node gives outside it.
        if self.cycles == cycles {
            self.store.remember(id, pass.stamp, result);
        } else {
            self.iterate(self.store.origin(id))?;
        }
        self.depth -= 1;
        Ok(result)
    }

    #[inline]
    fn variable(&mut self, id: Id, pass: &Pass<'_>) -> Result<Id> {
        let name = self.store.symbol(id);
        if let Some((hidden, outer)) = pass.hidden {
            return if hidden == name { Ok(id) } else { self.variable(id, outer) };
        }
        match (self.binding(name, pass), pass.setting) {
            (Some(Binding { value, is_default: true, .. }), _) => self.substitute(value, pass),
            (Some(Binding { value, .. }), _) => Ok(value),
            (None, Setting { record: Some(record), is_last: true }) => self.field_value(record, id, pass),
            (None, _) => Ok(id),
        }
    }

    fn binding(&self, name: Symbol, pass: &Pass<'_>) -> Option<Binding> {
        pass.bindings.iter().rev().find(|binding| self.store.symbol(binding.variable) == name).copied()
    }

    /// The value of the field that `variable` names. While that is `?`, the reference stays.
    fn field_value(&mut self, record: RecordId, variable: Id, pass: &Pass<'_>) -> Result<Id> {
        let name = self.store.symbol(variable);
        let value = self.store.position(record, name).map_or(Id::UNSET, |position| self.store[record].values[position]);
        if !value.is_open() {
            return Ok(if value == Id::UNSET { variable } else { value });
        }
        if self.active_fields.iter().rev().take_while(|active| active.0 == record).any(|active| active.1 == name) {
            self.cycles += 1;
            return Ok(variable);
        }
        self.steps += self.active_fields.len() / 16;
        let cycles = self.cycles;
        self.active_fields.push((record, name));
        let value = self.substitute(value, pass)?;
        self.active_fields.pop();
        if self.active_fields.last().is_none_or(|active| active.0 != record) {
            self.cycles = cycles;
        }
        Ok(value)
    }

    fn anonymous_name(&mut self, id: Id, pass: &Pass<'_>) -> Id {
        match pass.renamed {
            Some((written, given)) if written == id => given,
            _ => self.store.string(&self.store.text(id)),
        }
    }

    fn substitute_bits(&mut self, id: Id, pass: &Pass<'_>) -> Result<Id> {
        let mut bits: SmallVec<[Id; 64]> = SmallVec::from_slice(self.store.operands(id));
        self.steps += bits.len() / 4;
        let mut changed = false;
        for bit in bits.iter_mut().filter(|bit| bit.is_open()) {
            let (source, index) = self.store.bit_source(*bit);
            let new_source = self.substitute(source, pass)?;
            if new_source != source {
                let new = self.store.bit_of(new_source, index);
                // A finished record goes on referring to a bit that nobody set.
                if new != Id::UNSET || !pass.setting.is_last {
                    (*bit, changed) = (new, true);
                }
            }
        }
        Ok(if changed { self.store.make(Op::Bits, self.store.ty(id), &bits, self.store.origin(id)) } else { id })
    }

    /// `a # b # c` is `a # (b # c)`. Its known end is joined at once, without making a string of each tail.
    fn substitute_concatenation(&mut self, id: Id, pass: &Pass<'_>) -> Result<Id> {
        let mut pieces: SmallVec<[Id; 16]> = SmallVec::new();
        let mut rest = id;
        let mut changed = false;
        while let Some(&[left, right]) = self.store.operands_of(Op::StrConcat, rest)
            && (rest == id || self.may_change(rest, pass) && self.store.recall(rest, pass.stamp).is_none())
        {
            self.steps += 1;
            pieces.push(self.substitute(left, pass)?);
            (rest, changed) = (right, changed || pieces.last() != Some(&left));
        }
        pieces.push(self.substitute(rest, pass)?);
        if !changed && pieces.last() == Some(&rest) {
            return Ok(id);
        }
        self.concatenate(&pieces, self.store.origin(id))
    }

    fn substitute_operands(&mut self, op: Op, id: Id, pass: &Pass<'_>) -> Result<Id> {
        let (mut few, mut many);
        let operands: &mut [Id] = match *self.store.operands(id) {
            [first, second] => {
                few = [first, second];
                &mut few
            }
            ref all => {
                many = SmallVec::<[Id; 8]>::from_slice(all);
                self.steps += many.len() / 4;
                &mut many
            }
        };
        match op {
            Op::If | Op::And | Op::Or => {
                operands[0] = self.substitute(operands[0], pass)?;
                // The operand that the first one rules out is not evaluated, so recursion can end.
                match (op, self.store.as_int(operands[0])) {
                    (Op::If, Some(truth)) => return self.substitute(operands[if truth != 0 { 1 } else { 2 }], pass),
                    (Op::And, Some(number @ 0)) | (Op::Or, Some(number @ -1)) => return Ok(self.store.int(number)),
                    _ => self.substitute_all(&mut operands[1..], pass)?,
                }
            }
            Op::Cond => {
                // Only the result of the first condition that holds is evaluated.
                let mut is_decided = true;
                for case in operands.chunks_mut(2) {
                    case[0] = self.substitute(case[0], pass)?;
                    let truth = self.store.as_int(case[0]);
                    if is_decided && truth == Some(0) {
                        continue;
                    }
                    case[1] = self.substitute(case[1], pass)?;
                    is_decided &= truth.is_some();
                    if is_decided {
                        break;
                    }
                }
            }
            Op::Foreach | Op::Filter => {
                operands[1] = self.substitute(operands[1], pass)?;
                operands[2] = self.substitute_hiding(operands[2], &operands[..1], pass)?;
            }
            Op::Foldl => {
                self.substitute_all(&mut operands[..2], pass)?;
                operands[4] = self.substitute_hiding(operands[4], &operands[2..4], pass)?;
            }
            _ => self.substitute_all(operands, pass)?,
        }
        let waits_for_last = pass.setting.is_last && matches!(op, Op::Cast | Op::Exists | Op::Instances);
        if !waits_for_last && operands.iter().eq(self.store.operands(id)) {
            return Ok(id);
        }
        let ty = self.store.ty(id);
        let span = self.store.origin(id);
        self.apply(&Call { op, ty, operands, span, setting: pass.setting })
    }

    #[inline]
    fn substitute_all(&mut self, operands: &mut [Id], pass: &Pass<'_>) -> Result<()> {
        for operand in operands {
            *operand = self.substitute(*operand, pass)?;
        }
        Ok(())
    }

    /// Substitutes in the body of an operator that binds `variables`.
    fn substitute_hiding(&mut self, body: Id, variables: &[Id], pass: &Pass<'_>) -> Result<Id> {
        let Some((&variable, others)) = variables.split_first() else { return self.substitute(body, pass) };
        let name = self.store.symbol(variable);
        let is_field = |record| pass.setting.is_last && self.store.position(record, name).is_some();
        if self.binding(name, pass).is_none() && !pass.setting.record.is_some_and(is_field) {
            return self.substitute_hiding(body, others, pass);
        }
        let inner = Pass { stamp: self.next_stamp(), hidden: Some((name, pass)), ..*pass };
        self.substitute_hiding(body, others, &inner)
    }

    /// Whether `variable` occurs in `id`.
    pub(super) fn mentions(&self, id: Id, variable: Id) -> bool {
        let mut seen = FxHashSet::default();
        let mut pending = vec![id];
        while let Some(id) = pending.pop() {
            if id == variable {
                return true;
            }
            if self.store.mask(id) & self.store.mask(variable) != 0 && seen.insert(id) {
                pending.extend(self.store.operands(id));
            }
        }
        false
    }
}

//! Computes operators whose operands are known. Numbers, conditions and records are here; strings, lists and dags
//! have a file each.
//!
//! A folding function returns `None` while an operand is not known well enough, and the operator then waits.

use std::cmp::Ordering;

use super::{Evaluator, Operand, within};
use crate::tablegen::failure::{Failure, Result};
use crate::tablegen::limits;
use crate::tablegen::store::{Id, Op, RecordId, Ty, Type};
use crate::tablegen::syntax::Span;

/// Where an operator is evaluated.
#[derive(Clone, Copy)]
pub struct Setting {
    /// The record that is being built.
    pub record: Option<RecordId>,
    /// Whether this is the last chance, so that a record that does not exist now never will.
    pub is_last: bool,
}

/// An operator with its operands.
pub struct Call<'a> {
    pub op: Op,
    pub ty: Ty,
    pub operands: &'a [Id],
    pub span: Span,
    pub setting: Setting,
}

pub type Folded = Result<Option<Id>>;

impl Call<'_> {
    #[cold]
    pub fn fail<T>(&self, message: impl Into<String>) -> Result<T> {
        Err(Failure::new(self.span, message))
    }
}

/// The value in an `Option`, or else a return that leaves the operator waiting.
macro_rules! known {
    ($option:expr) => {
        match $option {
            Some(value) => value,
            None => return Ok(None),
        }
    };
}
pub(super) use known;

impl Evaluator<'_> {
    /// The value of an operator that was just read.
    pub(super) fn build(&mut self, op: Op, ty: Ty, operands: &[Id], span: Span) -> Result<Id> {
        self.apply(&Call { op, ty, operands, span, setting: Setting { record: self.record, is_last: false } })
    }

    pub(super) fn apply(&mut self, call: &Call<'_>) -> Result<Id> {
        Ok(self.fold(call)?.unwrap_or_else(|| self.store.make(call.op, call.ty, call.operands, call.span)))
    }

    /// Counts the work of an operator that reads through its strings, lists and dags.
    pub(super) fn spend_on_operands(&mut self, call: &Call<'_>) -> Result<()> {
        let length =
            |&id: &Id| self.store.as_str(id).map_or_else(|| self.store.operands(id).len(), |text| text.len() / 4);
        self.spend(call.operands.iter().map(length).sum(), call.span)
    }

    /// A list or dag, within the limits.
    pub(super) fn aggregate(&mut self, op: Op, ty: Ty, operands: &[Id], span: Span) -> Result<Id> {
        within(if op == Op::Dag { operands.len() / 2 } else { operands.len() }, limits::LIST_LENGTH, "elements", span)?;
        let id = self.store.make(op, ty, operands, span);
        let (size, depth) = self.store.extent(id);
        within(size, limits::VALUE_SIZE, "elements in one value", span)?;
        within(depth, limits::NESTING, "nested lists and dags", span)?;
        self.spend(operands.len() / 2, span)?;
        self.check_memory(span)?;
        Ok(id)
    }

    fn fold(&mut self, call: &Call<'_>) -> Folded {
        let &Call { op, ty, operands, span, .. } = call;
        Ok(Some(match op {
            Op::List | Op::Dag => self.aggregate(op, ty, operands, span)?,
            Op::Instance => self.instance(ty, operands, span)?,
            Op::BitOf => self.store.bit_of(operands[0], known!(self.store.as_int(operands[1])) as usize),
            Op::Member => return self.fold_member(call),
            Op::Cast => return self.fold_cast(call),
            Op::IsA => Id::truth(known!(self.is_a(operands[0], self.store.ty(operands[1])))),
            Op::Exists => return self.fold_exists(call),
            Op::Initialized => Id::truth(known!((!operands[0].is_open()).then_some(operands[0] != Id::UNSET))),
            Op::If => operands[if known!(self.store.as_int(operands[0])) != 0 { 1 } else { 2 }],
            Op::Cond => return self.fold_cond(call),
            Op::Eq | Op::Ne => Id::bit(known!(self.are_equal(operands[0], operands[1])) == (op == Op::Eq)),
            Op::Lt => Id::bit(known!(self.compare(operands[0], operands[1])).is_lt()),
            Op::Le => Id::bit(known!(self.compare(operands[0], operands[1])).is_le()),
            Op::Gt => Id::bit(known!(self.compare(operands[0], operands[1])).is_gt()),
            Op::Ge => Id::bit(known!(self.compare(operands[0], operands[1])).is_ge()),
            Op::Not => Id::truth(known!(self.store.as_int(operands[0])) == 0),
            Op::LogTwo => match known!(self.store.as_int(operands[0])) {
                number @ ..=0 => return call.fail(format!("`!logtwo` needs a positive number, found {number}")),
                number => self.store.int(number.ilog2().into()),
            },
            Op::Add | Op::Sub | Op::Mul | Op::Div | Op::And | Op::Or | Op::Xor | Op::Shl | Op::Sra | Op::Srl => {
                return self.fold_arithmetic(call);
            }
            Op::Size | Op::Empty => {
                let size = known!(self.size(operands[0]));
                self.store.int(if op == Op::Size { size as i64 } else { (size == 0).into() })
            }
            Op::StrConcat => self.concatenate(operands, span)?,
            Op::Interleave | Op::Substr | Op::Find | Op::Match => return self.fold_string(call),
            Op::ToLower | Op::ToUpper | Op::Subst | Op::Repr => return self.fold_string(call),
            Op::MakeDag | Op::Con | Op::GetDagOperator | Op::GetDagOpName | Op::GetDagArg | Op::GetDagName => {
                return self.fold_dag(call);
            }
            Op::SetDagOperator | Op::SetDagOpName | Op::SetDagArg | Op::SetDagName => return self.fold_dag(call),
            _ => return self.fold_list(call),
        }))
    }

    fn fold_arithmetic(&mut self, call: &Call<'_>) -> Folded {
        if let (Op::And, Some(number @ 0)) | (Op::Or, Some(number @ -1)) =
            (call.op, self.store.as_int(call.operands[0]))
        {
            return Ok(Some(self.store.int(number)));
        }
        let left = known!(self.store.as_int(call.operands[0]));
        let right = known!(self.store.as_int(call.operands[1]));
        let result = match call.op {
            Op::Add => left.wrapping_add(right),
            Op::Sub => left.wrapping_sub(right),
            Op::Mul => left.wrapping_mul(right),
            Op::And => left & right,
            Op::Or => left | right,
            Op::Xor => left ^ right,
            Op::Div => {
                left.checked_div(right).map_or_else(|| call.fail(format!("cannot divide {left} by {right}")), Ok)?
            }
            _ if !(0..64).contains(&right) => {
                return call.fail(format!("cannot shift by {right}: the range is 0 to 63"));
            }
            Op::Shl => left << right,
            Op::Sra => left >> right,
            _ => (left as u64 >> right) as i64,
        };
        Ok(Some(self.store.int(result)))
    }

    pub(super) fn are_equal(&self, left: Id, right: Id) -> Option<bool> {
        let store = &self.store;
        match store.op(left) {
            Op::Def => (store.op(right) == Op::Def).then_some(left == right),
            Op::String | Op::Code => Some(store.symbol(left) == store.as_symbol(right)?),
            _ => Some(store.as_int(left)? == store.as_int(right)?),
        }
    }

    fn compare(&self, left: Id, right: Id) -> Option<Ordering> {
        match self.store.as_str(left) {
            Some(left) => Some(left.cmp(self.store.as_str(right)?)),
            None => Some(self.store.as_int(left)?.cmp(&self.store.as_int(right)?)),
        }
    }

    fn size(&self, id: Id) -> Option<usize> {
        match self.store.op(id) {
            Op::List => Some(self.store.operands(id).len()),
            Op::Dag => Some(self.store.operands(id).len() / 2 - 1),
            _ => self.store.as_str(id).map(str::len),
        }
    }

    fn fold_cond(&mut self, call: &Call<'_>) -> Folded {
        for case in call.operands.chunks(2) {
            if known!(self.store.as_int(case[0])) != 0 {
                return Ok(self.result_of_cond(case[1], call.ty, call.span));
            }
        }
        call.fail("no condition of this `!cond` holds")
    }

    /// As in `!if`, bits that are not all set stay bits.
    pub(super) fn result_of_cond(&mut self, result: Id, ty: Ty, span: Span) -> Option<Id> {
        let is_partial = self.store.op(result) == Op::Bits && self.store.as_int(result).is_none();
        if is_partial { Some(result) } else { self.store.cast(result, ty, span) }
    }

    fn fold_member(&mut self, call: &Call<'_>) -> Folded {
        let record = known!(self.store.as_def(call.operands[0]));
        let name = self.store.symbol(call.operands[1]);
        if call.setting.record == Some(record) {
            let record = self.store.name_of(record);
            let name = &self.store.symbols[name];
            return call.fail(format!("`{record}` reads its own field through its name: write just `{name}`"));
        }
        let value = self.store[record].values[known!(self.store.position(record, name))];
        Ok((!value.is_open()).then_some(value))
    }

    fn is_a(&self, value: Id, ty: Ty) -> Option<bool> {
        let own = self.store.ty(value);
        if own == Ty::NONE {
            return None;
        }
        if self.store.is_convertible(own, ty) {
            return Some(true);
        }
        // A record that is not known yet may turn out to be of any subclass of its type.
        (self.store.kind(ty) != Type::Record || !value.is_open()).then_some(false)
    }

    /// The record called `name`. The one being built is found only in its last pass, when its parents are all known.
    fn find_record(&self, name: Id, setting: Setting) -> Option<RecordId> {
        let own = |&record: &RecordId| setting.is_last && self.store[record].name == name;
        self.store.defs_by_name.get(&self.store.symbol(name)).copied().or(setting.record.filter(own))
    }

    fn fold_exists(&mut self, call: &Call<'_>) -> Folded {
        let name = call.operands[0];
        let ty = self.store.ty(call.operands[1]);
        known!(self.store.as_symbol(name));
        Ok(match self.find_record(name, call.setting) {
            Some(record) => Some(Id::truth(self.store.is_subtype(self.store.type_of_record(record), ty))),
            None => call.setting.is_last.then_some(Id::truth(false)),
        })
    }

    fn fold_cast(&mut self, call: &Call<'_>) -> Folded {
        let value = call.operands[0];
        if call.ty == Ty::STRING {
            if let Some(record) = self.store.as_def(value) {
                return Ok(Some(self.store[record].name));
            }
            if let Some(number) = self.store.as_int(value) {
                return Ok(Some(self.store.string(&number.to_string())));
            }
        }
        let Some(name) = self.store.as_symbol(value).filter(|_| self.store.kind(call.ty) == Type::Record) else {
            return Ok(self.store.convert(value, call.ty));
        };
        let Some(record) = self.find_record(value, call.setting) else {
            let known = || self.store.defs_by_name.keys().copied().collect();
            return if call.setting.is_last { Err(self.unknown("record", name, call.span, known())) } else { Ok(None) };
        };
        let id = self.store.def(record);
        if !self.store.is_subtype(self.store.ty(id), call.ty) {
            return Err(self.mismatch(&format!("`{}`", self.store.type_text(call.ty)), Operand { id, span: call.span }));
        }
        Ok(Some(id))
    }
}

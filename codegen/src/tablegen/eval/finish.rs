//! Finishes records: settles the references between fields, runs assertions, and enters the record in the tables.

use super::substitute::Pass;
use super::{Evaluator, Operand};
use crate::tablegen::failure::{Failure, Result};
use crate::tablegen::store::{Check, Id, Op, RecordId, Ty};
use crate::tablegen::syntax::Span;

/// A `defset` that is being read.
pub struct Defset {
    pub element: Ty,
    pub span: Span,
    pub members: Vec<Id>,
}

impl Evaluator<'_> {
    /// Finishes the record of a `def`.
    pub(super) fn define(&mut self, record: RecordId) -> Result<()> {
        self.try_define(record).map_err(|failure| {
            self.broken.extend(self.store.as_symbol(self.store[record].name));
            self.while_evaluating(failure, record)
        })
    }

    fn try_define(&mut self, record: RecordId) -> Result<()> {
        self.finish(record)?;
        for (field, &value) in self.store.fields(record).iter().zip(&self.store[record].values) {
            if value.is_open()
                && !field.may_stay_open
                && let Some(part) = self.unresolved_part(record, value)
            {
                let message = format!("field `{}` cannot be evaluated", &self.store.symbols[field.name]);
                return Err(self.unresolved(part, Some(record), &message, field.span));
            }
        }
        self.run_checks(record)?;
        let value = self.store.def(record);
        let ty = self.store.type_of_record(record);
        for defset in &mut self.defsets {
            if !self.store.is_subtype(ty, defset.element) {
                let name = self.store.name_of(record);
                let element = self.store.type_text(defset.element);
                let failure =
                    Failure::new(self.store[record].span, format!("`{name}` does not derive from `{element}`"));
                return Err(failure.note(defset.span, "it is defined inside this `defset`"));
            }
            defset.members.push(value);
        }
        Ok(())
    }

    /// The record of `Class<arguments>` as a value. The same arguments give the same record.
    pub(super) fn instance(&mut self, ty: Ty, arguments: &[Id], span: Span) -> Result<Id> {
        if arguments.iter().any(|&argument| self.store.has_variables(argument)) {
            return Ok(self.store.make(Op::Instance, ty, arguments, span));
        }
        let key = self.store.make(Op::Instance, ty, arguments, Span::default());
        if let Some(&known) = self.instances.get(&key) {
            return Ok(known);
        }
        self.check_memory(span)?;
        let class = self.store.classes_of(ty)[0];
        let record = self.new_anonymous(span);
        // As in LLVM, `NAME` gets no value here.
        self.derive(record, class, arguments, self.store.class(class).template.record_name, span)?;
        self.finish(record)
            .and_then(|()| self.run_checks(record))
            .map_err(|failure| self.in_class(failure, class, span))?;
        let value = self.store.def(record);
        self.instances.insert(key, value);
        Ok(value)
    }

    fn finish(&mut self, record: RecordId) -> Result<()> {
        let mut pass = Pass::last(self.next_stamp(), Some(record));
        let written = self.store[record].name;
        let span = self.store[record].span;
        let mut name = self.substitute(written, &pass)?;
        let taken =
            |this: &Self, name| this.store.as_symbol(name).and_then(|name| this.store.defs_by_name.get(&name).copied());
        // The copies of one anonymous `def` all have its number. Each but the first gets a new one.
        while self.store[record].anonymous && taken(self, name).is_some() {
            let fresh = self.next_anonymous_name();
            name = self.substitute(fresh, &pass)?;
            pass.renamed = Some((written, name));
            pass.stamp = self.next_stamp();
        }
        let Some(symbol) = self.store.as_symbol(name) else {
            return Err(self.unresolved(name, Some(record), "the name of this record cannot be evaluated", span));
        };
        if let Some(first) = taken(self, name) {
            let failure = Failure::new(span, format!("`{}` is already defined", &self.store.symbols[symbol]));
            let outermost =
                self.store.trail(first).last().map(|step| step.span).filter(|_| self.store[first].span == span);
            return Err(failure.note(outermost.unwrap_or(self.store[first].span), "first defined here"));
        }
        self.store[record].name = name;
        self.substitute_record(record, &pass)?;
        self.store.defs_by_name.insert(symbol, record);
        self.store.defs.push(record);
        Ok(())
    }

    /// What keeps an open field from being final. Bits may go on referring to other fields: encoders read those.
    fn unresolved_part(&self, record: RecordId, value: Id) -> Option<Id> {
        let Some(bits) = self.store.operands_of(Op::Bits, value) else { return Some(value) };
        let is_field =
            |id| self.store.op(id) == Op::Variable && self.store.position(record, self.store.symbol(id)).is_some();
        bits.iter().copied().find(|&bit| match self.store.op(bit) {
            Op::Variable => false,
            Op::BitOf => !is_field(self.store.operands(bit)[0]),
            _ => bit.is_open(),
        })
    }

    /// The error for a value that is still open, with the innermost cause.
    #[cold]
    pub(super) fn unresolved(&self, value: Id, record: Option<RecordId>, message: &str, span: Span) -> Failure {
        let store = &self.store;
        let mut cause = value;
        let mut place = span;
        loop {
            place = Some(store.origin(cause)).filter(|origin| *origin != Span::default()).unwrap_or(place);
            match store.operands(cause).iter().find(|operand| operand.is_open()) {
                Some(&operand) => cause = operand,
                None => break,
            }
        }
        let field = record.filter(|_| store.op(cause) == Op::Variable).and_then(|record| {
            store.position(record, store.symbol(cause)).map(|position| store[record].values[position])
        });
        let reason = match (store.op(cause), store.operands(cause), field) {
            (_, _, Some(Id::UNSET)) => format!("{} is not set", store.brief(cause)),
            (_, _, Some(_)) => format!("{} depends on itself", store.brief(cause)),
            (Op::Cast, &[operand], _) if store.as_int(operand).is_some() => {
                format!("{} does not fit in `{}`", store.brief(operand), store.type_text(store.ty(cause)))
            }
            (Op::Element | Op::Slice, &[list, index], _) if list != Id::UNSET && store.is_complete(index) => {
                format!("index {} is outside a list of length {}", store.brief(index), store.operands(list).len())
            }
            (Op::Head, &[list], _) if list != Id::UNSET => "an empty list has no head".to_owned(),
            (Op::MakeDag, &[_, values, names], _) => {
                format!(
                    "`!dag` has {} arguments but {} names",
                    store.operands(values).len(),
                    store.operands(names).len()
                )
            }
            _ => format!("{} has no value", store.brief(cause)),
        };
        Failure::new(place, format!("{message}: {reason}"))
    }

    fn run_checks(&mut self, record: RecordId) -> Result<()> {
        let mut failure = None;
        for check in std::mem::take(&mut self.store[record].checks) {
            failure = failure.or(self.run_check(check, Some(record)).err());
        }
        failure.map_or(Ok(()), Err)
    }

    pub(super) fn run_check(&self, Check { condition, message, span }: Check, record: Option<RecordId>) -> Result<()> {
        let Some(condition) = condition else {
            let Some(text) = self.store.as_str(message) else {
                return Err(self.mismatch("a string to dump", Operand { id: message, span }));
            };
            self.dump(span, text.to_owned());
            return Ok(());
        };
        match self.store.as_int(condition) {
            Some(0) => Err(Failure::new(span, format!("assertion failed: {}", self.store.unquoted(message)))),
            Some(_) => Ok(()),
            None => Err(self.unresolved(condition, record, "this assertion cannot be evaluated", span)),
        }
    }
}

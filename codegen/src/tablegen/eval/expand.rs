//! The bodies of multiclasses, loops and conditions, and how `defm` and `foreach` expand them.

use std::sync::Arc;

use super::substitute::{Binding, Pass};
use super::{Evaluator, Operand};
use crate::tablegen::failure::{Failure, Result};
use crate::tablegen::store::{Check, Id, Op, RecordId, Step, StepId, Template};
use crate::tablegen::syntax::{Node, Rule, Span};

/// A statement that was read, and waits for the values of its variables.
pub enum Entry {
    Record(RecordId),
    Check(Check),
    Block { control: Control, subject: Id, span: Span, body: Vec<Entry> },
}

#[derive(Clone, Copy)]
pub enum Control {
    /// The body is repeated with this variable set to each element of the subject.
    Each(Id),
    /// The body is kept if the subject's truth is this.
    When(bool),
}

pub struct Multiclass {
    pub template: Arc<Template>,
    pub body: Vec<Entry>,
    pub span: Span,
}

/// One expansion under way.
struct Expansion<'a> {
    bindings: Vec<Binding>,
    /// Whether every variable is bound, so that no block can wait any longer.
    is_last: bool,
    step: Option<StepId>,
    /// Where the results go. Without one, each is finished at once.
    output: Option<&'a mut Vec<Entry>>,
}

impl Evaluator<'_> {
    /// Takes in a statement that was just read or expanded.
    pub(super) fn add(&mut self, entry: Entry) -> Result<()> {
        let in_block = self.bodies.len() > usize::from(self.multiclass.is_some());
        match entry {
            Entry::Block { .. } if !in_block => {
                let mut body = self.bodies.pop();
                let is_last = body.is_none();
                let mut expansion = Expansion { bindings: Vec::new(), is_last, step: None, output: body.as_mut() };
                let expanded = self.expand(std::slice::from_ref(&entry), &mut expansion);
                self.bodies.extend(body);
                self.each_record(&[entry], &mut |this, record| {
                    this.store.release(record);
                    Ok(())
                })?;
                expanded
            }
            _ => {
                let mut body = self.bodies.pop();
                let emitted = self.emit(entry, body.as_mut());
                self.bodies.extend(body);
                emitted
            }
        }
    }

    fn emit(&mut self, entry: Entry, output: Option<&mut Vec<Entry>>) -> Result<()> {
        match (entry, output) {
            (entry, Some(output)) => output.push(entry),
            (Entry::Record(record), None) => drop(self.attempt(self.store[record].span, |this| this.define(record))?),
            (Entry::Check(mut check), None) => {
                // A record that does not exist at a `dump` is taken not to exist at all.
                if check.condition.is_none() {
                    let pass = super::substitute::Pass::last(self.next_stamp(), None);
                    check = self.substitute_check(check, &pass)?;
                }
                self.run_check(check, None)?;
            }
            (block, None) => self.add(block)?,
        }
        Ok(())
    }

    fn each_record(&mut self, body: &[Entry], action: &mut dyn FnMut(&mut Self, RecordId) -> Result<()>) -> Result<()> {
        body.iter().try_for_each(|entry| match entry {
            Entry::Record(record) => action(self, *record),
            Entry::Check(_) => Ok(()),
            Entry::Block { body, .. } => self.each_record(body, action),
        })
    }

    pub(super) fn defm(&mut self, node: Node<'_>) -> Result<()> {
        let mut parts = node.children();
        let name = match self.record_name(&mut parts)? {
            Some(name) => name.id,
            None => {
                let id = self.next_anonymous_name();
                self.with_name_prefix(Operand { id, span: node.span() })?
            }
        };
        let mut entries = Vec::new();
        // The first parent is a multiclass. From the first class on, all are classes.
        let first = parts.required();
        self.instantiate_multiclass(first, name, first.span(), &mut entries)?;
        while let Some(parent) = parts.peek().filter(|&parent| !self.names_class(parent)) {
            self.instantiate_multiclass(parent, name, parent.span(), &mut entries)?;
            parts.next();
        }
        while let Some(parent) = parts.eat(Rule::parent) {
            let (class, arguments) = self.class_reference(parent)?;
            self.each_record(&entries, &mut |this, record| this.inherit(record, class, &arguments, parent.span()))?;
        }
        if !self.lets.is_empty() {
            self.each_record(&entries, &mut |this, record| this.apply_lets(record))?;
        }
        entries.into_iter().try_for_each(|entry| self.add(entry))
    }

    fn names_class(&self, parent: Node<'_>) -> bool {
        self.store.classes.contains_key(&parent.symbol())
    }

    /// Expands `Multiclass<arguments>`, with `name` for its `NAME`.
    pub(super) fn instantiate_multiclass(
        &mut self,
        node: Node<'_>,
        name: Id,
        span: Span,
        output: &mut Vec<Entry>,
    ) -> Result<()> {
        let mut parts = node.children();
        let word = parts.required();
        let symbol = word.symbol();
        let Some(multiclass) = self.multiclasses.get(&symbol).cloned() else {
            if self.multiclass.as_ref().is_some_and(|open| open.name == symbol) {
                return Err(Failure::new(word.span(), "a multiclass cannot instantiate itself"));
            }
            let failure = self.unknown("multiclass", symbol, word.span(), self.multiclasses.keys().copied().collect());
            let advice = "it is a class, which `def` instantiates";
            return Err(if self.names_class(node) { failure.help(advice.to_owned()) } else { failure });
        };
        let arguments = self.arguments(&multiclass.template, parts.next(), span)?;
        let mut expansion = Expansion {
            bindings: Binding::for_template(&multiclass.template, &arguments, name).into_vec(),
            is_last: self.bodies.is_empty() && self.multiclass.is_none(),
            step: None,
            output: Some(output),
        };
        self.expand_in_step(&multiclass.body, &mut expansion, Step { span, name: symbol, value: None, outer: None })
    }

    fn expand_in_step(&mut self, body: &[Entry], expansion: &mut Expansion<'_>, step: Step) -> Result<()> {
        expansion.step = Some(self.store.add_step(step));
        self.expand(body, expansion).map_err(|failure| failure.during(step.span, self.store.describe_step(step)))?;
        expansion.step = step.outer;
        Ok(())
    }

    fn expand(&mut self, body: &[Entry], expansion: &mut Expansion<'_>) -> Result<()> {
        for entry in body {
            match *entry {
                Entry::Record(prototype) => {
                    self.iterate(self.store[prototype].span)?;
                    let record = self.store.copy_record(prototype);
                    let pass = self.pass(&expansion.bindings, Some(record));
                    self.substitute_record(record, &pass)
                        .map_err(|failure| self.while_evaluating(failure, prototype))?;
                    self.store[record].trail.extend(expansion.step);
                    self.emit(Entry::Record(record), expansion.output.as_deref_mut())?;
                }
                Entry::Check(check) => {
                    self.iterate(check.span)?;
                    let pass = self.pass(&expansion.bindings, None);
                    let check = self.substitute_check(check, &pass)?;
                    // Nothing that is still to be expanded can change a known result, and here the steps are known.
                    let is_known = check.condition.is_some_and(|condition| !condition.is_open());
                    let output = expansion.output.as_deref_mut().filter(|_| !(expansion.is_last && is_known));
                    self.emit(Entry::Check(check), output)?;
                }
                Entry::Block { control, subject, span, ref body } => {
                    self.iterate(span)?;
                    self.expand_block(control, Operand { id: subject, span }, body, expansion)?;
                }
            }
        }
        Ok(())
    }

    fn expand_block(
        &mut self,
        control: Control,
        Operand { id, span }: Operand,
        body: &[Entry],
        expansion: &mut Expansion<'_>,
    ) -> Result<()> {
        let pass = self.pass(&expansion.bindings, None);
        let mut subject = self.substitute(id, &pass)?;
        if expansion.is_last && matches!(control, Control::When(_)) {
            let pass = Pass::last(self.next_stamp(), None);
            subject = self.substitute(subject, &pass)?;
        }
        match (control, self.store.as_int(subject)) {
            (Control::When(wanted), Some(truth)) if (truth != 0) == wanted => self.expand(body, expansion),
            (Control::When(_), Some(_)) => Ok(()),
            (Control::Each(variable), _) if self.store.op(subject) == Op::List => {
                for index in 0..self.store.operands(subject).len() {
                    self.iterate(span)?;
                    let value = self.store.operands(subject)[index];
                    let step =
                        Step { span, name: self.store.symbol(variable), value: Some(value), outer: expansion.step };
                    expansion.bindings.push(Binding::new(variable, value));
                    self.expand_in_step(body, expansion, step)?;
                    expansion.bindings.pop();
                }
                Ok(())
            }
            _ if expansion.is_last => Err(self.unresolved(subject, None, "this cannot be evaluated", span)),
            _ => {
                let mut waiting = Vec::new();
                let bindings = expansion.bindings.clone();
                self.expand(body, &mut Expansion { bindings, output: Some(&mut waiting), ..*expansion })?;
                self.emit(Entry::Block { control, subject, span, body: waiting }, expansion.output.as_deref_mut())
            }
        }
    }
}

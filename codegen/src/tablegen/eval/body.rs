//! `class` and `def`: parents, fields and `let`.

use std::sync::Arc;

use super::expand::Entry;
use super::scope::Owner;
use super::substitute::Binding;
use super::{Evaluator, Operand, within};
use crate::tablegen::failure::{Failure, Result};
use crate::tablegen::limits;
use crate::tablegen::store::{Check, Class, Field, Id, Op, RecordId, Symbol, Ty, Type};
use crate::tablegen::syntax::{Node, Nodes, Rule, Span};

/// One `name = value` of a `let`.
pub struct Assignment {
    field: Symbol,
    span: Span,
    /// The bits to set, least significant first, if not the whole field.
    bits: Option<Vec<usize>>,
    value: Operand,
}

impl Evaluator<'_> {
    pub(super) fn class(&mut self, node: Node<'_>) -> Result<()> {
        let mut parts = node.children();
        let word = parts.required();
        let name = word.symbol();
        self.check_top_level("class", word.span())?;
        let class = self.declare_class(name, word)?;
        self.store.class_mut(class).extent = node.span();
        self.record_body(class, parts).inspect_err(|_| self.mark_broken(name))
    }

    fn declare_class(&mut self, name: Symbol, word: Node<'_>) -> Result<RecordId> {
        if let Some(&class) = self.store.classes.get(&name) {
            let takes_arguments = !self.store.class(class).template.parameters.is_empty();
            if takes_arguments || !self.store.fields(class).is_empty() || !self.store.parents(class).is_empty() {
                let failure = Failure::new(word.span(), format!("class `{}` is already defined", word.text()));
                return Err(failure.note(self.store[class].span, "first defined here"));
            }
            self.store[class].span = word.span();
            return Ok(class);
        }
        if self.aliases.contains_key(&name) {
            return Err(Failure::new(word.span(), format!("`{}` is already a type", word.text())));
        }
        let string = self.store.symbol_string(name);
        let class = self.store.new_record(string, word.span());
        self.store[class].class = Some(Box::new(Class {
            template: Arc::new(self.new_template(name, ":")),
            ty: self.store.record_type(vec![class]),
            ancestors: Vec::new(),
            has_subclasses: false,
            parent_spans: Vec::new(),
            extent: word.span(),
        }));
        self.store.classes.insert(name, class);
        Ok(class)
    }

    pub(super) fn def(&mut self, node: Node<'_>) -> Result<()> {
        let mut parts = node.children();
        let record = match self.record_name(&mut parts)? {
            Some(name) => self.store.new_record(name.id, name.span),
            None => self.new_anonymous(Span::token(node.span().start as usize)),
        };
        if let Err(failure) = self.record_body(record, parts) {
            self.broken.extend(self.store.as_symbol(self.store[record].name));
            return Err(failure);
        }
        self.add(Entry::Record(record))
    }

    pub(super) fn next_anonymous_name(&mut self) -> Id {
        self.anonymous_count += 1;
        self.store.anonymous_name(self.anonymous_count - 1)
    }

    pub(super) fn new_anonymous(&mut self, span: Span) -> RecordId {
        let name = self.next_anonymous_name();
        let record = self.store.new_record(name, span);
        self.store[record].anonymous = true;
        record
    }

    /// The name of a `def` or `defm`. In a multiclass it starts with `NAME`, unless it has that elsewhere.
    pub(super) fn record_name(&mut self, parts: &mut Nodes<'_>) -> Result<Option<Operand>> {
        let Some(node) = parts.eat(Rule::record_name) else { return Ok(None) };
        let mut name = self.name_value(&mut node.children())?;
        if name.id == Id::UNSET {
            return Ok(None);
        }
        if self.store.ty(name.id) != Ty::STRING {
            return Err(self.mismatch("a name", name));
        }
        name.id = self.with_name_prefix(name)?;
        Ok(Some(name))
    }

    pub(super) fn with_name_prefix(&mut self, name: Operand) -> Result<Id> {
        match self.multiclass.as_ref().map(|template| template.record_name) {
            Some(prefix) if !self.mentions(name.id, prefix) => {
                self.build(Op::StrConcat, Ty::STRING, &[prefix, name.id], name.span)
            }
            _ => Ok(name.id),
        }
    }

    /// Reads template arguments, parents and items. Each bad item is reported.
    fn record_body(&mut self, record: RecordId, mut parts: Nodes<'_>) -> Result<()> {
        self.record = Some(record);
        self.enter(Owner::Record(record));
        while let Some(node) = parts.eat(Rule::parameter) {
            let parameter = self.parameter(node, &self.store.class(record).template.clone(), ":")?;
            Arc::make_mut(&mut self.store.class_mut(record).template).parameters.push(parameter);
        }
        while let Some(node) = parts.eat(Rule::parent) {
            let (class, arguments) = self.class_reference(node)?;
            self.inherit(record, class, &arguments, node.span())?;
        }
        self.apply_lets(record)?;
        let mut sound = true;
        for item in parts {
            sound &= self.attempt(item.span(), |this| this.item(record, item))?.is_some();
        }
        self.scopes.pop();
        self.record = None;
        if sound { Ok(()) } else { Err(Failure::consequence()) }
    }

    fn item(&mut self, record: RecordId, node: Node<'_>) -> Result<()> {
        self.check_memory(node.span())?;
        match node.rule() {
            Rule::assignment => {
                let assignment = self.assignment(node)?;
                self.assign(record, &assignment)
            }
            Rule::field => self.field(record, node, false),
            Rule::open_field => self.field(record, node.children().required(), true),
            Rule::defvar => self.defvar(node),
            _ => self.check(node).map(|check| self.store[record].checks.push(check)),
        }
    }

    /// An `assert` or a `dump`.
    pub(super) fn check(&mut self, node: Node<'_>) -> Result<Check> {
        let mut parts = node.children();
        let condition = if node.rule() == Rule::assert { Some(self.condition(&mut parts)?) } else { None };
        let Operand { id: mut message, span } = self.value(&mut parts, Ty::NONE)?;
        if condition.is_none() && self.store.as_def(message).is_some() {
            message = self.build(Op::Repr, Ty::STRING, &[message], span)?;
        }
        let span = condition.map_or(span, |condition| condition.span);
        Ok(Check { condition: condition.map(|condition| condition.id), message, span })
    }

    fn field(&mut self, record: RecordId, node: Node<'_>, may_stay_open: bool) -> Result<()> {
        let mut parts = node.children();
        let type_node = parts.required();
        let word = parts.required();
        let name = word.symbol();
        let span = word.span();
        let ty = self.type_name(type_node).inspect_err(|_| self.mark_broken(name))?;
        if name == Symbol::NAME {
            return Err(Failure::new(span, "`NAME` is reserved for the name of the record"));
        }
        self.check_not_local(name, word)?;
        // Declaring a field again keeps its first type, and resets its value.
        let position = self.store.declare_field(record, Field { name, ty, may_stay_open, span });
        let unset = self.store.cast_for_field(Id::UNSET, ty, span).unwrap_or(Id::UNSET);
        self.set_field(record, position, Operand { id: unset, span: type_node.span() })?;
        if parts.is_done() {
            return Ok(());
        }
        let value = self.value(&mut parts, ty)?;
        self.assign(record, &Assignment { field: name, span, bits: None, value })
    }

    pub(super) fn assignment(&mut self, node: Node<'_>) -> Result<Assignment> {
        let mut parts = node.children();
        let word = parts.required();
        let field = word.symbol();
        let span = word.span();
        let ranges = parts.clone().next().filter(|node| matches!(node.rule(), Rule::bit_ranges | Rule::angle_ranges));
        let bits = ranges.map(|_| self.bit_indices(parts.required())).transpose()?;
        let expected = match (self.record, &bits) {
            (None, _) => Ty::NONE,
            (Some(_), Some(bits)) => self.store.intern_type(Type::Bits(bits.len())),
            (Some(record), None) => self.store.fields(record)[self.field_position(record, field, span)?].ty,
        };
        Ok(Assignment { field, span, bits, value: self.value(&mut parts, expected)? })
    }

    fn field_position(&self, record: RecordId, field: Symbol, span: Span) -> Result<usize> {
        self.store.position(record, field).ok_or_else(|| {
            let known = self.store.fields(record).iter().map(|field| field.name).collect();
            self.unknown("field", field, span, known)
        })
    }

    /// Applies the `let` statements around the record.
    pub(super) fn apply_lets(&mut self, record: RecordId) -> Result<()> {
        self.spend(self.lets.len(), self.store[record].span)?;
        let lets = std::mem::take(&mut self.lets);
        let applied = lets.iter().try_for_each(|assignment| self.assign(record, assignment));
        self.lets = lets;
        applied.map_err(|failure| self.in_record(failure, record, "the `let` applies to"))
    }

    fn assign(&mut self, record: RecordId, assignment: &Assignment) -> Result<()> {
        let &Assignment { field, span, ref bits, value } = assignment;
        let position = self.field_position(record, field, span)?;
        let Some(indices) = bits else {
            if self.store.op(value.id) == Op::Variable && self.store.symbol(value.id) == field {
                return Err(Failure::new(
                    value.span,
                    format!("field `{}` is set to itself", &self.store.symbols[field]),
                ));
            }
            return self.set_field(record, position, value);
        };
        let ty = self.store.fields(record)[position].ty;
        let complain = |this: &Self, problem: &str| {
            let name = &this.store.symbols[field];
            let ty = this.store.type_text(ty);
            Err(Failure::new(span, format!("field `{name}` of type `{ty}` {problem}")))
        };
        let Some(old) = self.store.operands_of(Op::Bits, self.store[record].values[position]) else {
            return complain(self, "has no bits to set");
        };
        let mut bits = old.to_vec();
        self.steps += bits.len() / 4;
        let mut is_set = vec![false; bits.len()];
        let part_type = self.store.intern_type(Type::Bits(indices.len()));
        let Some(part) = self.store.cast(value.id, part_type, value.span) else {
            return Err(self.mismatch(&format!("`bits<{}>`", indices.len()), value));
        };
        for (source, &index) in indices.iter().enumerate() {
            match is_set.get_mut(index) {
                None => return complain(self, &format!("has no bit {index}")),
                Some(true) => return complain(self, &format!("has bit {index} set twice")),
                Some(is_set) => *is_set = true,
            }
            bits[index] = self.store.bit_of(part, source);
        }
        self.store[record].values[position] = self.store.make(Op::Bits, ty, &bits, value.span);
        Ok(())
    }

    #[inline]
    pub(super) fn set_field(&mut self, record: RecordId, position: usize, value: Operand) -> Result<()> {
        let Field { name, ty, span, .. } = self.store.fields(record)[position];
        let Some(id) = self.store.cast_for_field(value.id, ty, value.span) else {
            let expected = format!("`{}` for field `{}`", self.store.type_text(ty), &self.store.symbols[name]);
            let failure = self.mismatch(&expected, value);
            let is_near = self.tokens.sources.locate(span).same_line(&self.tokens.sources.locate(value.span));
            return Err(if is_near { failure } else { failure.note(span, "the field is declared here") });
        };
        self.store[record].values[position] = id;
        Ok(())
    }

    /// Makes `class<arguments>`, written at `span`, a parent of `record`.
    pub(super) fn inherit(&mut self, record: RecordId, class: RecordId, arguments: &[Id], span: Span) -> Result<()> {
        let ty = self.store.type_of_record(record);
        if self.store.derives(ty, class) {
            return Err(Failure::new(span, format!("`{}` is already a superclass", self.store.name_of(class))));
        }
        let name = match &self.store[record].class {
            Some(_) if self.store.derives(self.store.class(class).ty, record) => {
                return Err(Failure::new(span, "a class cannot derive from itself"));
            }
            Some(own) => own.template.record_name,
            None => self.store[record].name,
        };
        within(self.store.parents(record).len() + 1, limits::SUPERCLASSES, "superclasses", span)?;
        if self.store[record].class.is_some() {
            self.store.class_mut(record).parent_spans.push(span);
            self.add_ancestors(record, class, span)?;
        }
        self.derive(record, class, arguments, name, span)
    }

    /// Notes that `parent` and its ancestors are ancestors of `class`, and of the subclasses of its declaration.
    fn add_ancestors(&mut self, class: RecordId, parent: RecordId, span: Span) -> Result<()> {
        let mut heirs = vec![class];
        if self.store.class(class).has_subclasses {
            self.spend(self.store.classes.len(), span)?;
            heirs.extend(
                self.store.classes.values().filter(|&&other| self.store.class(other).ancestors.contains(&class)),
            );
        }
        self.store.class_mut(parent).has_subclasses = true;
        let inherited = [&self.store.class(parent).ancestors[..], &[parent]].concat();
        for heir in heirs {
            let ancestors = &mut self.store.class_mut(heir).ancestors;
            ancestors.extend(&inherited);
            ancestors.sort();
            ancestors.dedup();
            within(ancestors.len(), limits::SUPERCLASSES, "superclasses", span)?;
        }
        Ok(())
    }

    /// Gives `record` the fields and assertions of `class<arguments>`, with `name` for its `NAME`.
    pub(super) fn derive(
        &mut self,
        record: RecordId,
        class: RecordId,
        arguments: &[Id],
        name: Id,
        span: Span,
    ) -> Result<()> {
        let bindings = Binding::for_template(&self.store.class(class).template, arguments, name);
        self.copy_fields(record, class, &bindings, span).map_err(|failure| self.in_class(failure, class, span))
    }

    fn copy_fields(&mut self, record: RecordId, class: RecordId, bindings: &[Binding], span: Span) -> Result<()> {
        let pass = self.pass(bindings, Some(record));
        let known = self.store.fields(record).len();
        let positions = self.store.add_parent(record, class);
        self.steps += positions.len() / 4 + self.store[class].checks.len();
        for (source, &position) in positions.iter().enumerate() {
            let old = self.store[class].values[source];
            let position = position as usize;
            let new = self.substitute(old, &pass)?;
            let is_new = position >= known;
            if new != old || !is_new {
                self.set_field(record, position, Operand { id: new, span })?;
            }
        }
        for index in 0..self.store[class].checks.len() {
            let check = self.substitute_check(self.store[class].checks[index], &pass)?;
            self.store[record].checks.push(check);
        }
        within(self.store[record].checks.len(), limits::LIST_LENGTH, "assertions in one record", span)
    }
}

//! What names mean: variables, fields, template arguments, records, classes and types.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Evaluator, within};
use crate::tablegen::error::suggest;
use crate::tablegen::failure::{Failure, Result};
use crate::tablegen::limits;
use crate::tablegen::store::{Id, Op, RecordId, Symbol, Template, Ty, Type};
use crate::tablegen::syntax::{Node, Span, kind};

/// What gives a scope names other than its `defvar`s.
pub enum Owner {
    Block,
    Record(RecordId),
    Multiclass(Arc<Template>),
    /// The variable of a `foreach` statement.
    Loop(Symbol, Id),
    /// A variable of `!foreach`, `!filter` or `!foldl`.
    Operator(Symbol, Id),
}

pub struct Scope {
    pub owner: Owner,
    pub locals: FxHashMap<Symbol, Id>,
}

fn in_template(template: &Template, name: Symbol) -> Option<Id> {
    let parameter = template.parameters.iter().find(|parameter| parameter.name == name);
    parameter.map(|parameter| parameter.variable).or((name == Symbol::NAME).then_some(template.record_name))
}

impl Evaluator<'_> {
    pub(super) fn enter(&mut self, owner: Owner) {
        self.scopes.push(Scope { owner, locals: FxHashMap::default() });
    }

    /// What `name` means in the open scopes.
    pub(super) fn local(&mut self, name: Symbol) -> Option<Id> {
        for scope in self.scopes.iter().rev() {
            let found = scope.locals.get(&name).copied().or_else(|| match scope.owner {
                Owner::Block => None,
                Owner::Record(record) => match self.store.position(record, name) {
                    Some(position) => Some(self.store.variable(name, self.store.fields(record)[position].ty)),
                    None => in_template(&self.store[record].class.as_ref()?.template, name),
                },
                Owner::Multiclass(ref template) => in_template(template, name),
                Owner::Loop(own, variable) | Owner::Operator(own, variable) => (own == name).then_some(variable),
            });
            if found.is_some() {
                return found;
            }
        }
        None
    }

    pub(super) fn global(&mut self, name: Symbol) -> Option<Id> {
        match self.store.defs_by_name.get(&name) {
            Some(&record) => Some(self.store.def(record)),
            None => self.globals.get(&name).copied(),
        }
    }

    /// What `name` means in a value.
    pub(super) fn look_up(&mut self, name: Symbol, span: Span) -> Result<Id> {
        if let Some(found) = self.local(name).or_else(|| self.global(name)) {
            return Ok(found);
        }
        // A def may name itself. That is settled when it is finished.
        if let Some(record) = self.record.filter(|&record| self.store[record].class.is_none())
            && self.multiclass.is_none()
            && self.store.as_symbol(self.store[record].name) == Some(name)
        {
            return Ok(self.store.make(Op::Cast, self.store.type_of_record(record), &[self.store[record].name], span));
        }
        let failure = self.unknown("name", name, span, self.visible_names());
        if self.store.classes.contains_key(&name) {
            let name = &self.store.symbols[name];
            return Err(failure.help(format!("`{name}` is a class: `{name}<>` makes a record of it")));
        }
        Err(failure)
    }

    fn visible_names(&self) -> Vec<Symbol> {
        let mut names: Vec<_> = self.store.defs_by_name.keys().chain(self.globals.keys()).copied().collect();
        for scope in &self.scopes {
            names.extend(scope.locals.keys());
            let template = match &scope.owner {
                Owner::Block => None,
                Owner::Record(record) => {
                    names.extend(self.store.fields(*record).iter().map(|field| field.name));
                    self.store[*record].class.as_ref().map(|class| &class.template)
                }
                Owner::Multiclass(template) => Some(template),
                Owner::Loop(name, _) | Owner::Operator(name, _) => {
                    names.push(*name);
                    None
                }
            };
            names.extend(template.iter().flat_map(|template| &template.parameters).map(|parameter| parameter.name));
        }
        names
    }

    /// The error for a name that is none of `known`.
    #[cold]
    pub(super) fn unknown(&self, what: &str, name: Symbol, span: Span, known: Vec<Symbol>) -> Failure {
        self.misspelt(format!("unknown {what} `{}`", &self.store.symbols[name]), name, span, known)
    }

    #[cold]
    pub(super) fn misspelt(&self, message: String, name: Symbol, span: Span, known: Vec<Symbol>) -> Failure {
        if self.broken.contains(&name) {
            return Failure::consequence();
        }
        let symbols = &self.store.symbols;
        Failure::new(span, message).help(suggest(&symbols[name], known.into_iter().map(|known| &symbols[known])))
    }

    pub(super) fn find_class(&self, name: Symbol, span: Span) -> Result<RecordId> {
        if let Some(&class) = self.store.classes.get(&name) {
            return if self.broken.contains(&name) { Err(Failure::consequence()) } else { Ok(class) };
        }
        let failure = self.unknown("class", name, span, self.store.classes.keys().copied().collect());
        if self.multiclasses.contains_key(&name) {
            return Err(failure.help("it is a multiclass, which `defm` instantiates".to_owned()));
        }
        Err(failure)
    }

    pub(super) fn type_name(&mut self, node: Node<'_>) -> Result<Ty> {
        let name = node.symbol();
        let argument = node.children().next();
        let fail = |message: &str| Err(Failure::new(node.span(), message));
        match (&self.store.symbols[name], argument) {
            ("bit", None) => Ok(Ty::BIT),
            ("int", None) => Ok(Ty::INT),
            ("string" | "code", None) => Ok(Ty::STRING),
            ("dag", None) => Ok(Ty::DAG),
            ("bits", Some(width)) if width.kind() == kind::INTEGER && width.children().is_done() => {
                let width = self.magnitude(width)? as usize;
                within(width, limits::BITS, "bits", node.span())?;
                Ok(self.store.intern_type(Type::Bits(width)))
            }
            ("bits", _) => fail("`bits` needs a number, as in `bits<8>`"),
            ("list", Some(element)) => {
                let element = self.type_name(element)?;
                let depth = std::iter::successors(Some(element), |&ty| self.store.element_type(ty)).count();
                within(depth, limits::NESTING, "nested list types", node.span())?;
                Ok(self.store.list_type(element))
            }
            ("list", None) => fail("`list` needs the type of its elements, as in `list<int>`"),
            (_, Some(_)) => fail("only the types `bits` and `list` take an argument"),
            (_, None) => {
                let class_type = || self.store.classes.get(&name).map(|&class| self.store.class(class).ty);
                self.aliases.get(&name).copied().or_else(class_type).ok_or_else(|| {
                    let built_in = ["bit", "int", "string", "code", "dag"].map(|name| self.store.symbols.find(name));
                    let known = self.store.classes.keys().chain(self.aliases.keys()).chain(built_in.iter().flatten());
                    self.unknown("type", name, node.span(), known.copied().collect())
                })
            }
        }
    }

    pub(super) fn defvar(&mut self, node: Node<'_>) -> Result<()> {
        let mut parts = node.children();
        let word = parts.required();
        let name = word.symbol();
        if self.record.is_some_and(|record| self.store.position(record, name).is_some()) {
            return Err(Failure::new(word.span(), format!("`{}` is already a field", word.text())));
        }
        match self.scopes.last() {
            Some(_) => self.check_not_local(name, word)?,
            None => self.check_not_global(name, word)?,
        }
        let value = self.value(&mut parts, Ty::NONE).inspect_err(|_| self.mark_broken(name))?;
        self.scopes.last_mut().map_or(&mut self.globals, |scope| &mut scope.locals).insert(name, value.id);
        Ok(())
    }

    pub(super) fn check_not_local(&self, name: Symbol, word: Node<'_>) -> Result<()> {
        if self.scopes.last().is_some_and(|scope| scope.locals.contains_key(&name)) {
            return Err(Failure::new(word.span(), format!("`{}` is already a variable of this scope", word.text())));
        }
        Ok(())
    }

    pub(super) fn check_not_global(&mut self, name: Symbol, word: Node<'_>) -> Result<()> {
        match self.global(name) {
            Some(_) => {
                Err(Failure::new(word.span(), format!("`{}` is already a def or a global variable", word.text())))
            }
            None => Ok(()),
        }
    }

    pub(super) fn deftype(&mut self, node: Node<'_>) -> Result<()> {
        let mut parts = node.children();
        let word = parts.required();
        let target = parts.required();
        let name = word.symbol();
        if self.aliases.contains_key(&name) || self.store.classes.contains_key(&name) {
            return Err(Failure::new(word.span(), format!("`{}` is already a type", word.text())));
        }
        let ty = self.type_name(target).inspect_err(|_| self.mark_broken(name))?;
        if self.store.kind(ty) == Type::Record {
            return Err(Failure::new(target.span(), "`deftype` cannot rename a class"));
        }
        self.aliases.insert(name, ty);
        Ok(())
    }
}

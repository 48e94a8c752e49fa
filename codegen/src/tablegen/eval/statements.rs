//! Reads statements in order, and runs those that contain others: `let`, `foreach`, `if`, `defset` and `multiclass`.
//!
//! An error in a statement is reported, and the next one is read. What these functions return as `Err` ends the run.

use std::rc::Rc;
use std::sync::Arc;

use super::expand::{Control, Entry, Multiclass};
use super::finish::Defset;
use super::scope::Owner;
use super::{Evaluator, Operand, within};
use crate::tablegen::failure::{Failure, Result};
use crate::tablegen::limits;
use crate::tablegen::store::{Op, Symbol, Ty};
use crate::tablegen::syntax::{Clause, Node, Nodes, Rule, Span, kind, recovery_point};

impl Evaluator<'_> {
    pub(super) fn program(&mut self) -> Result<()> {
        while !self.rest().is_empty() {
            self.statement()?;
        }
        Ok(())
    }

    /// The kinds of the tokens that are still to be read.
    fn rest(&self) -> &[u8] {
        &self.tokens.kinds.as_bytes()[self.position..]
    }

    /// Moves over a token of this kind, if one comes next.
    fn eat(&mut self, kind: u8) -> bool {
        let found = self.rest().first() == Some(&kind);
        self.position += usize::from(found);
        found
    }

    fn statement(&mut self) -> Result<()> {
        let clause = match Clause::parse(self.tokens, self.position) {
            Ok(clause) => clause,
            Err(failure) => {
                self.misparsed = true;
                self.position = recovery_point(self.tokens, self.position);
                return self.report(failure);
            }
        };
        let node = clause.root();
        self.position = node.span().end as usize;
        self.check_memory(node.span())?;
        let simple = match node.rule() {
            Rule::let_head => return self.let_statement(node),
            Rule::foreach_head => return self.foreach(node),
            Rule::if_head => return self.if_statement(node),
            Rule::defset => return self.defset(node),
            Rule::multiclass => return self.multiclass(node),
            Rule::def => Self::def,
            Rule::defm => Self::defm,
            Rule::class => Self::class,
            Rule::defvar => Self::defvar,
            Rule::deftype => Self::deftype,
            _ => Self::check_statement,
        };
        self.attempt(node.span(), |this| simple(this, node)).map(drop)
    }

    /// Reads a block or a single statement. Unless `live`, it is only parsed.
    fn nested(&mut self, head: Node<'_>, live: bool) -> Result<()> {
        self.nesting += 1;
        within(self.nesting, limits::NESTING, "nested statements", head.span())?;
        let skipping = self.skipping;
        self.skipping |= !live;
        let brace = Span::token(self.position);
        if self.eat(b'{') {
            while !self.eat(b'}') {
                if self.rest().is_empty() {
                    if !std::mem::replace(&mut self.misparsed, true) {
                        self.report(Failure::new(brace, "this `{` is never closed"))?;
                    }
                    break;
                }
                self.statement()?;
            }
        } else {
            self.statement()?;
        }
        self.skipping = skipping;
        self.nesting -= 1;
        Ok(())
    }

    /// Reads what is nested in a scope of its own, and returns it unexpanded.
    fn collect(&mut self, head: Node<'_>, owner: Option<Owner>) -> Result<Vec<Entry>> {
        let live = owner.is_some();
        self.enter(owner.unwrap_or(Owner::Block));
        self.bodies.push(Vec::new());
        self.nested(head, live)?;
        self.scopes.pop();
        Ok(self.bodies.pop().unwrap_or_default())
    }

    fn let_statement(&mut self, head: Node<'_>) -> Result<()> {
        let outer = self.lets.len();
        let assignments: Option<Vec<_>> =
            self.attempt(head.span(), |this| head.children().map(|node| this.assignment(node)).collect())?;
        let live = assignments.is_some();
        self.lets.extend(assignments.into_iter().flatten());
        self.enter(Owner::Block);
        self.nested(head, live)?;
        self.scopes.pop();
        self.lets.truncate(outer);
        Ok(())
    }

    fn foreach(&mut self, head: Node<'_>) -> Result<()> {
        let span = head.span();
        let declared = self.attempt(span, |this| {
            let mut parts = head.children();
            let name = parts.required().symbol();
            let (list, element) = this.loop_list(parts)?;
            Ok((name, this.store.variable(name, element), list))
        })?;
        let body = self.collect(head, declared.map(|(name, variable, _)| Owner::Loop(name, variable)))?;
        if let Some((_, variable, subject)) = declared {
            let entry = Entry::Block { control: Control::Each(variable), subject, span, body };
            self.attempt(span, |this| this.add(entry))?;
        }
        Ok(())
    }

    fn if_statement(&mut self, head: Node<'_>) -> Result<()> {
        let condition = self.attempt(head.span(), |this| this.condition(&mut head.children()))?;
        for wanted in [true, false] {
            if wanted || self.eat(kind::ELSE) {
                let body = self.collect(head, condition.map(|_| Owner::Block))?;
                if let Some(condition) = condition {
                    let subject = condition.id;
                    let span = condition.span;
                    let entry = Entry::Block { control: Control::When(wanted), subject, span, body };
                    self.attempt(span, |this| this.add(entry))?;
                }
            }
        }
        Ok(())
    }

    fn defset(&mut self, head: Node<'_>) -> Result<()> {
        let declared = self.attempt(head.span(), |this| {
            if this.multiclass.is_some() {
                return Err(Failure::new(head.span(), "a multiclass cannot contain a `defset`"));
            }
            let mut parts = head.children();
            let type_node = parts.required();
            let word = parts.required();
            let ty = this.type_name(type_node)?;
            let name = word.symbol();
            let Some(element) = this.store.element_type(ty) else {
                return Err(Failure::new(type_node.span(), "the type of a `defset` must be a list"));
            };
            this.check_not_global(name, word)?;
            this.defsets.push(Defset { element, span: head.span(), members: Vec::new() });
            Ok((name, ty))
        })?;
        self.nested(head, declared.is_some())?;
        if let Some((name, ty)) = declared
            && let Some(defset) = self.defsets.pop()
        {
            let list = self.store.make(Op::List, ty, &defset.members, head.span());
            self.globals.insert(name, list);
        }
        Ok(())
    }

    /// Refuses a class or multiclass where it would be defined more than once.
    pub(super) fn check_top_level(&self, what: &str, span: Span) -> Result<()> {
        if self.bodies.is_empty() {
            return Ok(());
        }
        Err(Failure::new(span, format!("a {what} cannot be defined inside a multiclass, `foreach` or `if`")))
    }

    fn multiclass(&mut self, head: Node<'_>) -> Result<()> {
        let failures = self.failures;
        let outer = self.multiclass.clone();
        let has_body = !self.tokens.kinds[..self.position].ends_with(';');
        let declared = self.attempt(head.span(), |this| this.multiclass_head(head, has_body))?;
        let owner = declared.as_ref().and(self.multiclass.clone()).map(Owner::Multiclass);
        let own = if has_body { self.collect(head, owner)? } else { Vec::new() };
        let template = std::mem::replace(&mut self.multiclass, outer);
        match (declared, template) {
            (Some((name, mut body)), Some(template)) if self.failures == failures => {
                body.extend(own);
                self.multiclasses.insert(name, Rc::new(Multiclass { template, body, span: head.span() }));
            }
            _ => self.mark_broken(head.children().required().symbol()),
        }
        Ok(())
    }

    /// Opens the multiclass, and returns its name and what it inherits.
    fn multiclass_head(&mut self, head: Node<'_>, has_body: bool) -> Result<(Symbol, Vec<Entry>)> {
        let mut parts = head.children();
        let word = parts.required();
        let name = word.symbol();
        self.check_top_level("multiclass", word.span())?;
        if let Some(first) = self.multiclasses.get(&name) {
            let failure = Failure::new(word.span(), format!("multiclass `{}` is already defined", word.text()));
            return Err(failure.note(first.span, "first defined here"));
        }
        let mut template = Arc::new(self.new_template(name, "::"));
        while let Some(node) = parts.eat(Rule::parameter) {
            self.enter(Owner::Multiclass(template.clone()));
            let parameter = self.parameter(node, &template, "::")?;
            self.scopes.pop();
            Arc::make_mut(&mut template).parameters.push(parameter);
        }
        if self.rest().starts_with(b"{}") && has_body || !has_body && parts.is_done() {
            return Err(Failure::new(word.span(), "a multiclass needs a statement, or parents and no braces"));
        }
        self.multiclass = Some(template.clone());
        self.enter(Owner::Multiclass(template.clone()));
        let mut inherited = Vec::new();
        for parent in parts {
            self.instantiate_multiclass(parent, template.record_name, parent.span(), &mut inherited)?;
        }
        self.scopes.pop();
        Ok((name, inherited))
    }

    fn check_statement(&mut self, node: Node<'_>) -> Result<()> {
        let check = self.check(node)?;
        self.add(Entry::Check(check))
    }

    /// The test of an `if` or `assert`.
    pub(super) fn condition(&mut self, nodes: &mut Nodes<'_>) -> Result<Operand> {
        let condition = self.value(nodes, Ty::NONE)?;
        if !self.store.is_convertible(self.store.ty(condition.id), Ty::INT) {
            return Err(self.mismatch("a condition of type `bit`, `bits` or `int`", condition));
        }
        Ok(condition)
    }
}

//! Template arguments: declaring them, and matching what is passed with what was declared.

use smallvec::{SmallVec, smallvec};

use super::{Evaluator, Operand, within};
use crate::tablegen::failure::{Failure, Result};
use crate::tablegen::limits;
use crate::tablegen::store::{Id, Parameter, RecordId, Symbol, Template, Ty};
use crate::tablegen::syntax::{Node, Nodes, Rule, Span, kind};

/// One value for each parameter. `Id::ABSENT` asks for the default.
pub type Arguments = SmallVec<[Id; 16]>;

impl Evaluator<'_> {
    /// The variable for a template argument. `separator` keeps those of classes and multiclasses apart.
    fn qualified(&mut self, owner: Symbol, separator: &str, name: Symbol, ty: Ty, position: usize) -> Id {
        let symbols = &mut self.store.symbols;
        let qualified = symbols.intern(&[&symbols[owner], separator, &symbols[name]].concat());
        self.store.parameter(qualified, ty, position)
    }

    pub(super) fn new_template(&mut self, name: Symbol, separator: &str) -> Template {
        let record_name = self.qualified(name, separator, Symbol::NAME, Ty::STRING, 0);
        Template { name, parameters: Vec::new(), record_name }
    }

    /// Reads the declaration of the next parameter of `template`.
    pub(super) fn parameter(&mut self, node: Node<'_>, template: &Template, separator: &str) -> Result<Parameter> {
        let mut parts = node.children();
        let type_node = parts.required();
        let word = parts.required();
        let ty = self.type_name(type_node)?;
        let name = word.symbol();
        let span = word.span();
        within(template.parameters.len() + 1, limits::ARGUMENTS, "template arguments", span)?;
        if name == Symbol::NAME || template.parameters.iter().any(|earlier| earlier.name == name) {
            return Err(Failure::new(span, format!("`{}` is already a template argument", word.text())));
        }
        let given = if parts.is_done() { None } else { Some(self.value(&mut parts, ty)?) };
        let given = given.unwrap_or(Operand { id: Id::UNSET, span });
        let Some(default) = self.store.cast_for_field(given.id, ty, given.span) else {
            return Err(self.mismatch(&format!("`{}`", self.store.type_text(ty)), given));
        };
        let variable = self.qualified(template.name, separator, name, ty, template.parameters.len() + 1);
        Ok(Parameter { name, variable, default, required: !self.store.is_complete(default), span })
    }

    /// Reads `Class<arguments>` in a list of parents.
    pub(super) fn class_reference(&mut self, node: Node<'_>) -> Result<(RecordId, Arguments)> {
        let mut parts = node.children();
        let word = parts.required();
        let name = word.symbol();
        let class = self.find_class(name, word.span())?;
        Ok((class, self.arguments(&self.store.class(class).template.clone(), parts.next(), node.span())?))
    }

    pub(super) fn arguments(&mut self, template: &Template, list: Option<Node<'_>>, span: Span) -> Result<Arguments> {
        let mut arguments: Arguments = smallvec![Id::ABSENT; template.parameters.len()];
        if let Some(list) = list {
            self.read_arguments(template, list.children(), &mut arguments)?;
        }
        for (parameter, &argument) in template.parameters.iter().zip(&arguments) {
            if parameter.required && argument == Id::ABSENT {
                let name = &self.store.symbols[parameter.name];
                let owner = &self.store.symbols[template.name];
                let failure = Failure::new(span, format!("missing argument `{name}` of `{owner}`"));
                return Err(failure.note(parameter.span, "the argument is declared here"));
            }
        }
        Ok(arguments)
    }

    fn read_arguments(&mut self, template: &Template, mut nodes: Nodes<'_>, arguments: &mut [Id]) -> Result<()> {
        let mut next_position = Some(0);
        while let Some(first) = nodes.peek() {
            let mut after_name = nodes.clone();
            let mut named = after_name.nth(1).filter(|node| node.rule() == Rule::named_value).map(Node::children);
            let position = match (&named, next_position) {
                (Some(_), _) => self.named_position(template, first)?,
                (None, Some(position)) => position,
                (None, None) => return Err(Failure::new(first.span(), "a positional argument follows a named one")),
            };
            next_position = named.is_none().then_some(position + 1);
            let Some(&Parameter { name, variable, span, .. }) = template.parameters.get(position) else {
                let owner = &self.store.symbols[template.name];
                return Err(Failure::new(first.span(), format!("too many arguments: `{owner}` takes {position}")));
            };
            let ty = self.store.ty(variable);
            let value = self.value(named.as_mut().unwrap_or(&mut nodes), ty)?;
            if named.is_some() {
                nodes = after_name;
                if value.id == Id::UNSET {
                    return Err(Failure::new(value.span, "a named argument cannot be `?`"));
                }
            }
            if let Some(stray) = nodes.eat(Rule::named_value) {
                return Err(Failure::new(value.span.to(stray.span()), "expected the name of an argument before `=`"));
            }
            if arguments[position] != Id::ABSENT {
                return Err(Failure::new(
                    first.span(),
                    format!("argument `{}` is given twice", &self.store.symbols[name]),
                ));
            }
            arguments[position] = self.store.cast(value.id, ty, value.span).ok_or_else(|| {
                let expected = format!("`{}` for argument `{}`", self.store.type_text(ty), &self.store.symbols[name]);
                self.mismatch(&expected, value).note(span, "the argument is declared here")
            })?;
        }
        Ok(())
    }

    fn named_position(&self, template: &Template, label: Node<'_>) -> Result<usize> {
        let name = label.symbol();
        if !matches!(label.kind(), kind::NAME | kind::STRING) {
            return Err(Failure::new(label.span(), "expected the name of an argument before `=`"));
        }
        let names = template.parameters.iter().map(|parameter| parameter.name);
        names.clone().position(|known| known == name).ok_or_else(|| {
            let message = format!("`{}` has no argument `{}`", &self.store.symbols[template.name], label.text());
            self.misspelt(message, name, label.span(), names.collect())
        })
    }
}

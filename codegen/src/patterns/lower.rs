//! Turns a rule into the tests that match it and the code that builds its result.
//!
//! Each matched value is named by its path from the root, so equal tests of different rules are the same tokens.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::vocabulary::{Vocabulary, Word};
use super::{Kind, Rule};
use crate::Type;
use crate::semantics::{Expr, ExprKind};

/// The condition of an `if`, which may bind names.
#[derive(Clone)]
pub(super) struct Test {
    pub tokens: TokenStream,
    pub text: String,
}

impl From<TokenStream> for Test {
    fn from(tokens: TokenStream) -> Self {
        Self { text: tokens.to_string(), tokens }
    }
}

/// One arrangement of a rule's commutative operands.
pub(super) struct Matcher<'a> {
    pub rule: &'a Rule<'a>,
    /// The name of the root operation.
    pub root: &'a str,
    /// Tests of the root alone, which need no context: its unit and its types.
    pub heading: Vec<Test>,
    /// Tests of the sources.
    pub tests: Vec<Test>,
    /// Tests of the target.
    pub needs: Vec<Test>,
    /// Statements, and then the result.
    pub body: TokenStream,
    pub queries: Vec<String>,
}

impl Matcher<'_> {
    /// Sorts rules with the same root and heading together, in the order in which they are tried.
    pub fn precedence(&self) -> impl Ord + use<> {
        let heading: Vec<String> = self.heading.iter().map(|test| test.text.clone()).collect();
        let Rule { kind, priority, origin, .. } = self.rule;
        (
            kind.selects(),
            self.root.to_owned(),
            heading,
            *kind,
            Reverse((*priority, self.tests.len(), origin.is_a("Pattern"))),
        )
    }
}

pub(super) fn matchers<'a>(rule: &'a Rule<'a>, vocabulary: &Vocabulary) -> Result<Vec<Matcher<'a>>, String> {
    let is_operation = |root: &&str| matches!(vocabulary.word(root), Some(Word::Operation { .. }));
    let root =
        rule.source.operator().filter(is_operation).ok_or("the source of a pattern must be a generic operation")?;
    let as_written = Lowering::new(rule, vocabulary).run(root, &rule.source)?;
    let mut all = vec![as_written.0];
    for source in arrangements(&rule.source, vocabulary, &as_written.1).iter().skip(1) {
        all.push(Lowering::new(rule, vocabulary).run(root, source)?.0);
    }
    Ok(all)
}

/// Every order of commutative operands that could make a difference, the written one first.
fn arrangements(expr: &Expr, vocabulary: &Vocabulary, constants: &[String]) -> Vec<Expr> {
    let ExprKind::Op { operator, args } = &expr.kind else { return vec![expr.clone()] };
    let mut lists = vec![Vec::new()];
    for arg in args {
        let options = arrangements(arg, vocabulary, constants);
        lists = lists
            .iter()
            .flat_map(|list| options.iter().map(move |option| [&list[..], std::slice::from_ref(option)].concat()))
            .collect();
    }
    let is_constant = |arg: &Expr| {
        arg.operator().is_none() && arg.variable().is_none_or(|name| constants.iter().any(|it| it == name))
    };
    if matches!(vocabulary.word(operator), Some(Word::Operation { is_commutative: true, .. }))
        && !is_constant(&args[1])
        && args[..2].iter().any(|arg| arg.operator().is_some())
    {
        lists.extend_from_within(..);
        let half = lists.len() / 2;
        lists[half..].iter_mut().for_each(|list| list.swap(0, 1));
    }
    lists
        .into_iter()
        .map(|args| Expr { kind: ExprKind::Op { operator: operator.clone(), args }, ..expr.clone() })
        .collect()
}

struct Lowering<'a, 'v> {
    rule: &'a Rule<'a>,
    vocabulary: &'v Vocabulary,
    tests: Vec<Test>,
    needs: Vec<Test>,
    statements: TokenStream,
    /// The local that holds each named value.
    values: BTreeMap<String, Ident>,
    /// The names whose bits have been bound.
    constants: Vec<String>,
    queries: Vec<String>,
    locals: usize,
}

impl<'a, 'v> Lowering<'a, 'v> {
    fn new(rule: &'a Rule<'a>, vocabulary: &'v Vocabulary) -> Self {
        let needs = rule.features.iter().map(|feature| format_ident!("{feature}"));
        Self {
            rule,
            vocabulary,
            tests: Vec::new(),
            needs: needs.map(|feature| quote!(target.has(Feature::#feature)).into()).collect(),
            statements: TokenStream::new(),
            values: BTreeMap::new(),
            constants: Vec::new(),
            queries: Vec::new(),
            locals: 0,
        }
    }

    fn run(mut self, root: &'a str, source: &Expr) -> Result<(Matcher<'a>, Vec<String>), String> {
        let mut heading: Vec<Test> = match self.rule.kind {
            Kind::Scalar => vec![quote!(unit == Unit::Scalar).into()],
            Kind::Vector => vec![quote!(unit == Unit::Vector).into()],
            Kind::Combine | Kind::Expand => Vec::new(),
        };
        if self
            .vocabulary
            .signature(root)
            .is_some_and(|signature| !signature.variadic && !signature.variables().is_empty())
        {
            let [ty, result] = types(source).map(spelled);
            heading.push(quote!((root.ty, root.result) == (#ty, #result)).into());
        }
        self.match_sources(source, "v", |names| quote!(let &[#(#names),*] = args))?;
        for condition in &self.rule.conditions {
            self.condition(condition)?;
        }
        if self.rule.kind == Kind::Expand {
            self.needs.insert(0, quote!(!root.is_selectable(Unit::Vector, target)).into());
        }
        let result = self.build(&self.rule.result)?;
        let Self { rule, tests, needs, statements, queries, constants, .. } = self;
        Ok((
            Matcher { rule, root, heading, tests, needs, body: quote!(#statements return Some(#result);), queries },
            constants,
        ))
    }

    fn match_sources(&mut self, expr: &Expr, path: &str, test: impl Fn(&[Ident]) -> TokenStream) -> Result<(), String> {
        let names: Vec<Ident> = (0..expr.args().len()).map(|index| format_ident!("{path}{index}")).collect();
        self.tests.push(test(&names).into());
        // Constants are the cheapest to rule out.
        let (leaves, inner): (Vec<_>, Vec<_>) =
            expr.args().iter().zip(&names).partition(|(arg, _)| arg.operator().is_none());
        leaves.into_iter().chain(inner).try_for_each(|(arg, name)| self.match_value(arg, name))
    }

    fn match_value(&mut self, expr: &Expr, value: &Ident) -> Result<(), String> {
        for name in expr.variable().into_iter().chain(expr.name.as_deref()) {
            let first = self.values.entry(name.to_owned()).or_insert_with(|| value.clone());
            if first != value {
                self.tests.push(quote!(#value == #first).into());
            }
        }
        match &expr.kind {
            ExprKind::Var(_) => {}
            ExprKind::Const(bits) => self.tests.push(quote!(cx.bits(#value) == Some(#bits)).into()),
            ExprKind::Op { operator, args } => match (operator.as_str(), self.vocabulary.word(operator)) {
                ("raw", _) => self.match_value(&args[0], value)?,
                ("pair", _) => self.match_sources(
                    expr,
                    &value.to_string(),
                    |names| quote!(let Some([#(#names),*]) = cx.halves(#value)),
                )?,
                (_, Some(Word::Operation { .. })) => {
                    let operator = self.operator(expr);
                    let test = |names: &[Ident]| quote!(let Some([#(#names),*]) = cx.sources(#value, #operator));
                    self.match_sources(expr, &value.to_string(), test)?;
                }
                _ => return Err(format!("`{operator}` cannot be matched")),
            },
        }
        Ok(())
    }

    fn operator(&self, expr: &Expr) -> TokenStream {
        let (opcode, [ty, result]) =
            (Vocabulary::opcode(expr.operator().unwrap_or_default()), types(expr).map(spelled));
        quote!(Operator { opcode: #opcode, ty: #ty, result: #result })
    }

    fn value(&self, name: &str) -> Result<Ident, String> {
        self.values
            .get(name)
            .cloned()
            .ok_or_else(|| format!("`${name}` is not bound by the source or by an earlier node"))
    }

    fn local(&mut self) -> Ident {
        self.locals += 1;
        format_ident!("t{}", self.locals)
    }

    fn condition(&mut self, condition: &Expr) -> Result<(), String> {
        if condition.ty != Type::int(1) {
            return Err(format!("the condition `{condition}` is not an i1"));
        }
        if condition.operator() == Some("is_constant") {
            return self.bits(&condition.args()[0]).map(drop);
        }
        let bits = self.bits(condition)?;
        self.tests.push(quote!((|| Some(#bits))() == Some(1)).into());
        Ok(())
    }

    /// An expression for the bits of a constant, in which `?` gives up. It makes the variables that it reads constants.
    fn bits(&mut self, expr: &Expr) -> Result<TokenStream, String> {
        Ok(match &expr.kind {
            ExprKind::Const(bits) => quote!(#bits),
            ExprKind::Var(name) => {
                let value = self.value(name)?;
                let bits = format_ident!("{value}_bits");
                if !self.constants.contains(name) {
                    self.constants.push(name.clone());
                    self.tests.push(quote!(let Some(#bits) = cx.bits(#value)).into());
                }
                quote!(#bits)
            }
            ExprKind::Op { operator, args } => match self.vocabulary.word(operator) {
                Some(Word::Operation { is_pure: true, .. }) => {
                    let (operator, args) =
                        (self.operator(expr), args.iter().map(|arg| self.bits(arg)).collect::<Result<Vec<_>, _>>()?);
                    quote!((#operator).fold(&[#(#args),*])?)
                }
                Some(Word::Query { .. }) => {
                    let named =
                        |arg: &Expr| self.value(arg.variable().ok_or(format!("`{operator}` asks about a variable"))?);
                    let (method, args) =
                        (format_ident!("{operator}"), args.iter().map(named).collect::<Result<Vec<_>, _>>()?);
                    self.queries.push(operator.clone());
                    quote!(u64::from(cx.#method(#(#args),*)))
                }
                _ => return Err(format!("`{operator}` does not compute on constants")),
            },
        })
    }

    /// The bits of a constant, computed among the tests so that nothing is built unless they exist.
    fn bound_bits(&mut self, expr: &Expr) -> Result<TokenStream, String> {
        let bits = self.bits(expr)?;
        if expr.operator().is_none() {
            return Ok(bits);
        }
        let local = self.local();
        self.tests.push(quote!(let Some(#local) = (|| Some(#bits))()).into());
        Ok(quote!(#local))
    }

    fn build(&mut self, expr: &Expr) -> Result<Ident, String> {
        let ty = spelled(expr.ty);
        let value = match &expr.kind {
            ExprKind::Var(name) => self.value(name)?,
            ExprKind::Const(bits) => self.assign(quote!(cx.constant(#ty, #bits))),
            ExprKind::Op { operator, args } => match (self.vocabulary.word(operator), self.rule.kind.selects()) {
                (Some(Word::Instruction), true) => self.build_instruction(operator, args)?,
                (Some(Word::Operation { .. }), true) => {
                    let bits = self.bound_bits(expr)?;
                    self.assign(quote!(cx.constant(#ty, #bits)))
                }
                (word, _) => {
                    let args = args.iter().map(|arg| self.build(arg)).collect::<Result<Vec<_>, _>>()?;
                    match (operator.as_str(), &args[..]) {
                        ("raw" | "seq", [.., last]) => last.clone(),
                        ("pair", [low, high]) => self.assign(quote!(cx.pair(#low, #high))),
                        ("lo", [tuple]) => self.assign(quote!(cx.word(#tuple, 0))),
                        ("hi", [tuple]) => self.assign(quote!(cx.word(#tuple, 1))),
                        ("second", [first]) => self.assign(quote!(cx.second(#first))),
                        _ if matches!(word, Some(Word::Operation { .. })) => {
                            let (operator, keeps_flags) = (self.operator(expr), self.rule.keeps_flags);
                            self.assign(quote!(cx.operation(#operator, &[#(#args),*], #keeps_flags)))
                        }
                        _ => return Err(format!("`{operator}` cannot be built here")),
                    }
                }
            },
        };
        self.values.extend(expr.name.clone().map(|name| (name, value.clone())));
        Ok(value)
    }

    fn assign(&mut self, value: TokenStream) -> Ident {
        let local = self.local();
        self.statements.extend(quote!(let #local = #value;));
        local
    }

    fn build_instruction(&mut self, name: &str, args: &[Expr]) -> Result<Ident, String> {
        let (mut sources, mut modifiers) = (Vec::new(), Vec::new());
        for arg in args {
            let operator = arg.operator().unwrap_or_default();
            let constant = || format_ident!("{operator}");
            match (operator, self.vocabulary.word(operator)) {
                (_, Some(Word::Modifier)) => {
                    let (modifier, bits) = (constant(), self.bound_bits(&arg.args()[0])?);
                    modifiers.push(quote!((Modifier::#modifier, #bits)));
                }
                (_, Some(Word::Register)) => {
                    let register = constant();
                    sources.push(quote!(Source::Reg(Reg::#register)));
                }
                ("exec", _) => sources.push(quote!(Source::Reg(target.exec()))),
                ("neg_if" | "high_if", _) => {
                    let mods = if operator == "neg_if" { quote!(SourceMods::NEG) } else { quote!(SourceMods::HIGH) };
                    let (bits, value) = (self.bound_bits(&arg.args()[0])?, self.build(&arg.args()[1])?);
                    sources.push(quote!(Source::Value(#value, if #bits != 0 { #mods } else { SourceMods::empty() })));
                }
                _ => {
                    let value = self.build(arg)?;
                    sources.push(quote!(Source::Value(#value, SourceMods::empty())));
                }
            }
        }
        let opcode = Vocabulary::opcode(name);
        self.needs.push(quote!(target.supports(#opcode)).into());
        Ok(self.assign(quote!(cx.instruction(#opcode, &[#(#sources),*], &[#(#modifiers),*]))))
    }
}

/// A type by the name of its constant, where it has one. That keeps the matchers short for `rustc`.
fn spelled(ty: Type) -> TokenStream {
    let name = format_ident!("{}", ty.to_string().to_uppercase());
    if ty.is_vector() || !matches!(ty.bits(), 1 | 8 | 16 | 32 | 64) { quote!(#ty) } else { quote!(Type::#name) }
}

/// The type that an operation works in, and that of its result, as legalized code has them.
fn types(expr: &Expr) -> [Type; 2] {
    match (expr.operator(), expr.args()) {
        // A choice is of bits, whatever they mean.
        (Some("select"), _) => {
            let ty = Type::int(if expr.ty.bits() == 1 { 1 } else { expr.ty.bits().next_multiple_of(32) });
            [ty, ty]
        }
        (_, args) => [args.first().map_or(expr.ty, |first| first.ty), expr.ty],
    }
}

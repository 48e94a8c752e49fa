//! Turns a rule into the tests that match it and the code that builds its result.
//!
//! Each matched value is named by its path from the root, so equal tests of different rules are the same tokens.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use heck::ToUpperCamelCase;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::vocabulary::{Mark, Vocabulary, Word};
use super::{Kind, Rule};
use crate::Type;
use crate::semantics::{Expr, ExprKind, Signature};

/// Each commutative operation may double the arrangements of a source.
const MOST_COMMUTATIVE: usize = 8;
/// The most sources of an operation that is matched below the root. The interpreter has the same limit.
const MOST_SOURCES: usize = 8;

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

/// Why a rule cannot be lowered.
pub(super) struct Fault {
    pub node: Box<Expr>,
    pub message: String,
}

pub(super) type Result<T> = std::result::Result<T, Fault>;

pub(super) fn fault<T>(node: &Expr, message: impl Into<String>) -> Result<T> {
    Err(Fault { node: Box::new(node.clone()), message: message.into() })
}

/// One arrangement of a rule's commutative operands.
pub(super) struct Matcher<'a> {
    pub rule: &'a Rule,
    /// The position of the rule among all.
    pub number: usize,
    /// The rule's source in this arrangement.
    pub source: Expr,
    /// The name of the root operation.
    pub root: &'a str,
    /// Its [`types`], if each use decides them.
    pub types: Option<[Type; 2]>,
    /// Tests of the root alone, which need no context: its unit and its types.
    pub heading: Vec<Test>,
    /// Tests of the sources.
    pub tests: Vec<Test>,
    /// Tests of the target.
    pub needs: Vec<Test>,
    /// Statements, and then the result.
    pub body: TokenStream,
    /// The variables that match only constants.
    pub constants: Vec<String>,
}

impl<'a> Matcher<'a> {
    pub fn kind(&self) -> Kind {
        self.rule.settings.kind
    }

    /// Whether it matches whatever the sources are. Its one test is then the one that names them.
    pub fn is_unconditional(&self) -> bool {
        self.tests.len() == 1
    }

    /// Equal for the matchers that are tried on the same operations.
    pub fn heading_key(&self) -> impl Ord + use<'a> {
        let stage = (self.kind() != Kind::Canonical, self.kind().selects());
        (stage, self.root, self.kind().max(Kind::Expand), self.types)
    }

    /// Of the matchers with one heading, the least is tried first.
    pub fn rank(&self) -> impl Ord + use<> {
        (self.kind(), Reverse((self.rule.settings.priority, self.tests.len())), self.rule.is_derived)
    }

    /// Sorts matchers with the same heading together, in the order in which they are tried.
    pub fn precedence(&self) -> impl Ord + use<'a> {
        (self.heading_key(), self.rank())
    }
}

pub(super) fn matchers<'a>(rule: &'a Rule, number: usize, vocabulary: &Vocabulary) -> Result<Vec<Matcher<'a>>> {
    let is_operation = |root: &&str| matches!(vocabulary.word(root), Some(Word::Operation { .. }));
    let Some(root) = rule.source.operator().filter(is_operation) else {
        return fault(&rule.source, "the source of a pattern must be a generic operation");
    };
    if !rule.is_derived {
        super::stages::check(rule, vocabulary)?;
    }
    let lower = |source: &Expr| Lowering::new(rule, vocabulary).run(number, root, source);
    let mut all = vec![lower(&rule.source)?];
    for node in rule.source.nodes().filter(|node| is_commutative(node, vocabulary)) {
        if is_constant(&node.args()[0], &all[0].constants)
            && node.args()[1].operator().is_none()
            && !is_constant(&node.args()[1], &all[0].constants)
        {
            return fault(
                node,
                format!("`{node}` never matches: a commutative operation's constant is always its second"),
            );
        }
    }
    let choices = rule.source.nodes().filter(|node| is_commutative(node, vocabulary)).count();
    if choices > MOST_COMMUTATIVE {
        return fault(&rule.source, format!("a source can have at most {MOST_COMMUTATIVE} commutative operations"));
    }
    for source in arrangements(&rule.source, rule, vocabulary, &all[0].constants).iter().skip(1) {
        all.push(lower(source)?);
    }
    Ok(all)
}

fn is_commutative(expr: &Expr, vocabulary: &Vocabulary) -> bool {
    let word = expr.operator().and_then(|operator| vocabulary.word(operator));
    matches!(word, Some(Word::Operation { is_commutative: true, .. }))
}

fn is_constant(expr: &Expr, constants: &[String]) -> bool {
    expr.operator().is_none() && expr.variable().is_none_or(|name| constants.iter().any(|it| it == name))
}

/// Every order of commutative operands that could make a difference, the written one first.
fn arrangements(expr: &Expr, rule: &Rule, vocabulary: &Vocabulary, constants: &[String]) -> Vec<Expr> {
    let ExprKind::Op { operator, args } = &expr.kind else { return vec![expr.clone()] };
    let mut lists = vec![Vec::new()];
    for arg in args {
        let options = arrangements(arg, rule, vocabulary, constants);
        lists = lists
            .iter()
            .flat_map(|list| options.iter().map(move |option| [&list[..], std::slice::from_ref(option)].concat()))
            .collect();
    }
    // The order of two variables matters if the rule asks more of one than of the other.
    let mentions = |arg: &Expr| {
        let nodes = rule.conditions.iter().chain([&rule.source]).flat_map(Expr::nodes);
        nodes.filter(|node| node.variable() == arg.variable()).count()
    };
    if is_commutative(expr, vocabulary)
        && !is_constant(&args[1], constants)
        && (args[..2].iter().any(|arg| arg.operator().is_some()) || mentions(&args[0]) != mentions(&args[1]))
    {
        lists.extend_from_within(..);
        let half = lists.len() / 2;
        for list in lists[half..].iter_mut() {
            list.swap(0, 1);
        }
    }
    lists
        .into_iter()
        .map(|args| Expr { kind: ExprKind::Op { operator: operator.clone(), args }, ..expr.clone() })
        .collect()
}

struct Lowering<'a, 'v> {
    rule: &'a Rule,
    vocabulary: &'v Vocabulary,
    tests: Vec<Test>,
    needs: Vec<Test>,
    statements: TokenStream,
    /// The local that holds each named value.
    values: BTreeMap<String, Ident>,
    /// The names whose bits have been bound.
    constants: Vec<String>,
    /// The locals for which `second` has a meaning.
    with_second: Vec<Ident>,
    locals: usize,
}

impl<'a, 'v> Lowering<'a, 'v> {
    fn new(rule: &'a Rule, vocabulary: &'v Vocabulary) -> Self {
        let needs = rule.settings.features.iter().map(|feature| format_ident!("{feature}"));
        Self {
            rule,
            vocabulary,
            tests: Vec::new(),
            needs: needs.map(|feature| quote!(target.has(Feature::#feature)).into()).collect(),
            statements: TokenStream::new(),
            values: BTreeMap::new(),
            constants: Vec::new(),
            with_second: Vec::new(),
            locals: 0,
        }
    }

    fn run(mut self, number: usize, root: &'a str, source: &Expr) -> Result<Matcher<'a>> {
        let mut heading: Vec<Test> = match self.rule.settings.kind {
            Kind::Scalar => vec![quote!(unit == Unit::Scalar).into()],
            Kind::Vector => vec![quote!(unit == Unit::Vector).into()],
            Kind::Canonical | Kind::Combine | Kind::Expand => Vec::new(),
        };
        let is_typed = |signature: &&Signature| !signature.variadic && !signature.variables().is_empty();
        let types = self.vocabulary.signature(root).filter(is_typed).map(|_| types(source, self.rule.settings.kind));
        if let Some([ty, result]) = types.map(|types| types.map(spelled)) {
            heading.push(quote!((root.ty, root.result) == (#ty, #result)).into());
        }
        self.match_sources(source, "v", |names| quote!(let &[#(#names),*] = args))?;
        for condition in &self.rule.conditions {
            self.condition(condition)?;
        }
        if self.rule.settings.kind == Kind::Expand {
            self.needs.insert(0, quote!(!root.is_selectable(Unit::Vector, target)).into());
        }
        let result = self.build(&self.rule.result)?;
        self.rule.domain.iter().try_for_each(|condition| self.check_domain(condition))?;
        let Self { rule, tests, needs, statements, constants, .. } = self;
        let source = source.clone();
        let body = quote!(#statements return Some(#result););
        Ok(Matcher { rule, number, source, root, types, heading, tests, needs, body, constants })
    }

    /// The domain is only for the semantic check, which computes it from the values of the source.
    fn check_domain(&self, condition: &Expr) -> Result<()> {
        for node in condition.nodes() {
            match node.operator().map(|operator| self.vocabulary.word(operator)) {
                None if node.variable().is_some() => drop(self.matched(node)?),
                None | Some(Some(Word::Operation { is_pure: true, .. })) => {}
                Some(_) => return fault(node, "a domain is made of pure operations"),
            }
        }
        check_boolean(condition)
    }

    fn match_sources(&mut self, expr: &Expr, path: &str, test: impl Fn(&[Ident]) -> TokenStream) -> Result<()> {
        let names: Vec<Ident> = (0..expr.args().len()).map(|index| format_ident!("{path}{index}")).collect();
        self.tests.push(test(&names).into());
        // Constants are the cheapest to rule out.
        let (leaves, inner): (Vec<_>, Vec<_>) =
            expr.args().iter().zip(&names).partition(|(arg, _)| arg.operator().is_none());
        leaves.into_iter().chain(inner).try_for_each(|(arg, name)| self.match_value(arg, name))
    }

    fn match_value(&mut self, expr: &Expr, value: &Ident) -> Result<()> {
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
                ("raw" | "pair", _) if self.rule.settings.kind == Kind::Canonical => {
                    return fault(expr, format!("`{operator}` is only for legalized code"));
                }
                ("raw", _) => check_sizes(expr).and_then(|()| self.match_value(&args[0], value))?,
                ("pair", _) => self.match_sources(
                    expr,
                    &value.to_string(),
                    |names| quote!(let Some([#(#names),*]) = cx.halves(#value)),
                )?,
                (_, Some(Word::Operation { .. })) if args.len() <= MOST_SOURCES => {
                    self.note_results(operator, value);
                    if self.rule.settings.kind == Kind::Canonical && self.rule.settings.keeps_flags {
                        self.statements.extend(quote!(cx.share_flags(#value);));
                    }
                    let operator = self.operator(expr);
                    let test = |names: &[Ident]| quote!(let Some([#(#names),*]) = cx.sources(#value, #operator));
                    self.match_sources(expr, &value.to_string(), test)?;
                }
                _ => return fault(expr, format!("`{operator}` cannot be matched")),
            },
        }
        Ok(())
    }

    fn operator(&self, expr: &Expr) -> TokenStream {
        let (opcode, [ty, result]) = (
            Vocabulary::opcode(expr.operator().unwrap_or_default()),
            types(expr, self.rule.settings.kind).map(spelled),
        );
        quote!(Operator { opcode: #opcode, ty: #ty, result: #result })
    }

    fn value(&self, variable: &Expr) -> Result<Ident> {
        match variable.variable().and_then(|name| self.values.get(name)) {
            Some(value) => Ok(value.clone()),
            None => fault(variable, format!("`{variable}` is not bound by the source or by an earlier node")),
        }
    }

    /// The value of a variable that is known before anything is built.
    fn matched(&self, variable: &Expr) -> Result<Ident> {
        let name = variable.variable();
        if !self.rule.source.nodes().any(|node| node.variable().or(node.name.as_deref()) == name) {
            return fault(variable, format!("`{variable}` is not bound by the source"));
        }
        self.value(variable)
    }

    /// Notes that a value is the first of an operator's results.
    fn note_results(&mut self, operator: &str, value: &Ident) {
        self.with_second.extend(self.vocabulary.has(operator, Mark::SecondResult).then(|| value.clone()));
    }

    fn local(&mut self) -> Ident {
        self.locals += 1;
        format_ident!("t{}", self.locals)
    }

    fn condition(&mut self, condition: &Expr) -> Result<()> {
        check_boolean(condition)?;
        if condition.operator() == Some("is_constant") {
            return self.bits(&condition.args()[0]).map(drop);
        }
        let bits = self.bits(condition)?;
        self.tests.push(quote!((|| Some(#bits))() == Some(1)).into());
        Ok(())
    }

    /// An expression for the bits of a constant, in which `?` gives up. It makes the variables that it reads constants.
    fn bits(&mut self, expr: &Expr) -> Result<TokenStream> {
        Ok(match &expr.kind {
            ExprKind::Const(bits) => quote!(#bits),
            ExprKind::Var(name) => {
                let value = self.matched(expr)?;
                let bits = format_ident!("{value}_bits");
                if !self.constants.contains(name) {
                    self.constants.push(name.clone());
                    self.tests.push(quote!(let Some(#bits) = cx.bits(#value)).into());
                }
                quote!(#bits)
            }
            ExprKind::Op { operator, args } => match self.vocabulary.word(operator) {
                Some(Word::Operation { is_pure: true, .. }) => {
                    let operator = self.operator(expr);
                    let args = args.iter().map(|arg| self.bits(arg)).collect::<Result<Vec<_>>>()?;
                    quote!((#operator).fold(&[#(#args),*])?)
                }
                Some(Word::Query { .. }) => {
                    let named = |arg: &Expr| match arg.variable() {
                        Some(_) => self.matched(arg),
                        None => fault(arg, format!("`{operator}` asks about a variable")),
                    };
                    let method = format_ident!("{operator}");
                    let args = args.iter().map(named).collect::<Result<Vec<_>>>()?;
                    quote!(u64::from(cx.queries().#method(#(#args),*)))
                }
                Some(Word::Function(_)) => {
                    let args = args.iter().map(|arg| self.bits(arg)).collect::<Result<Vec<_>>>()?;
                    let function = format_ident!("{operator}");
                    quote!(#function(target, &[#(#args),*])?)
                }
                _ => return fault(expr, format!("`{operator}` does not compute on constants")),
            },
        })
    }

    /// The bits of a constant, computed among the tests so that nothing is built unless they exist.
    fn bound_bits(&mut self, expr: &Expr) -> Result<TokenStream> {
        let bits = self.bits(expr)?;
        if expr.operator().is_none() {
            return Ok(bits);
        }
        let local = self.local();
        self.tests.push(quote!(let Some(#local) = (|| Some(#bits))()).into());
        Ok(quote!(#local))
    }

    fn build(&mut self, expr: &Expr) -> Result<Ident> {
        let ty = spelled(expr.ty);
        let value = match &expr.kind {
            ExprKind::Var(_) => self.value(expr)?,
            ExprKind::Const(bits) => self.assign(quote!(cx.constant(#ty, #bits))),
            ExprKind::Op { operator, args } => {
                match (self.vocabulary.word(operator), self.rule.settings.kind.selects()) {
                    (Some(Word::Instruction), true) => self.build_instruction(expr, operator)?,
                    (Some(Word::Operation { .. }), true) | (Some(Word::Function(_)), _) => {
                        let bits = self.bound_bits(expr)?;
                        self.assign(quote!(cx.constant(#ty, #bits)))
                    }
                    (_, false) if matches!(operator.as_str(), "nsw" | "nuw") => {
                        let inner = &args[0];
                        if !matches!(inner.operator(), Some("add" | "sub" | "mul" | "shl")) {
                            return fault(expr, format!("`{operator}` is only for `add`, `sub`, `mul` and `shl`"));
                        }
                        let sources = inner.args().iter().map(|arg| self.build(arg)).collect::<Result<Vec<_>>>()?;
                        let inner = self.operator(inner);
                        let flags = format_ident!("{}", operator.to_upper_camel_case());
                        self.assign(quote!(cx.operation(#inner, &[#(#sources),*], ResultFlags::#flags)))
                    }
                    (word, _) => {
                        check_sizes(expr)?;
                        let args = args.iter().map(|arg| self.build(arg)).collect::<Result<Vec<_>>>()?;
                        match (operator.as_str(), &args[..]) {
                            ("raw" | "pair" | "lo" | "hi", _) if self.rule.settings.kind == Kind::Canonical => {
                                return fault(expr, format!("`{operator}` is only for legalized code"));
                            }
                            ("raw" | "seq", [.., last]) => last.clone(),
                            ("pair", [low, high]) => self.assign(quote!(cx.pair(#low, #high))),
                            ("lo", [tuple]) => self.assign(quote!(cx.word(#tuple, 0))),
                            ("hi", [tuple]) => self.assign(quote!(cx.word(#tuple, 1))),
                            ("second", [first]) if !self.with_second.contains(first) => {
                                return fault(expr, format!("`{}` has no second result", expr.args()[0]));
                            }
                            ("second", [first]) => self.assign(quote!(cx.second(#first))),
                            _ if matches!(word, Some(Word::Operation { .. })) => {
                                let operator = self.operator(expr);
                                let flags = if self.rule.settings.keeps_flags { quote!(Kept) } else { quote!(None) };
                                self.assign(quote!(cx.operation(#operator, &[#(#args),*], ResultFlags::#flags)))
                            }
                            _ => {
                                return fault(expr, format!("`{operator}` cannot be built by a pattern of this class"));
                            }
                        }
                    }
                }
            }
        };
        self.note_results(expr.operator().unwrap_or_default(), &value);
        self.values.extend(expr.name.clone().map(|name| (name, value.clone())));
        Ok(value)
    }

    fn assign(&mut self, value: TokenStream) -> Ident {
        let local = self.local();
        self.statements.extend(quote!(let #local = #value;));
        local
    }

    fn build_instruction(&mut self, expr: &Expr, name: &str) -> Result<Ident> {
        let mut sources = Vec::new();
        let mut modifiers = Vec::new();
        for arg in expr.args() {
            let operator = arg.operator().unwrap_or_default();
            let constant = || format_ident!("{operator}");
            match (operator, self.vocabulary.word(operator)) {
                (_, Some(Word::Modifier)) => {
                    let modifier = constant();
                    let bits = self.bound_bits(&arg.args()[0])?;
                    modifiers.push(quote!((Modifier::#modifier, #bits)));
                }
                (_, Some(Word::Register)) => {
                    let register = constant();
                    sources.push(quote!(Source::Reg(Reg::#register)));
                }
                ("exec", _) => sources.push(quote!(Source::Reg(target.exec()))),
                ("neg_if" | "high_if", _) => {
                    let mods = if operator == "neg_if" { quote!(SourceMods::NEG) } else { quote!(SourceMods::HIGH) };
                    let bits = self.bound_bits(&arg.args()[0])?;
                    let value = self.build(&arg.args()[1])?;
                    sources.push(quote!(Source::Value(#value, if #bits != 0 { #mods } else { SourceMods::empty() })));
                }
                _ => {
                    let value = self.build(arg)?;
                    sources.push(quote!(Source::Value(#value, SourceMods::empty())));
                }
            }
        }
        // Where only some lanes or one half are written, one more source may say what the rest keeps.
        let writes_part = |operator: &str| operator.starts_with("Dpp") || matches!(operator, "OpSel" | "high_if");
        let is_partial = expr.args().iter().filter_map(Expr::operator).any(writes_part);
        let count = self.vocabulary.signature(name).map_or(0, |signature| signature.sources.len());
        if sources.len() != count && !(is_partial && sources.len() == count + 1) {
            return fault(expr, format!("`{name}` takes {count} operands, not {}", sources.len()));
        }
        let opcode = Vocabulary::opcode(name);
        self.needs.push(quote!(target.supports(#opcode)).into());
        Ok(self.assign(quote!(cx.instruction(#opcode, &[#(#sources),*], &[#(#modifiers),*]))))
    }
}

fn check_boolean(condition: &Expr) -> Result<()> {
    if condition.ty == Type::int(1) {
        Ok(())
    } else {
        fault(condition, format!("the condition `{condition}` is not an i1"))
    }
}

/// Checks the operators that emit no code, whose signatures take any type. A boolean may be a mask of any size.
fn check_sizes(expr: &Expr) -> Result<()> {
    let (Some(operator), [arg]) = (expr.operator(), expr.args()) else { return Ok(()) };
    let [from, to] = [arg.ty.bits(), expr.ty.bits()];
    let fits = match operator {
        "raw" => from == 1 || to == 1 || from.div_ceil(32) == to.div_ceil(32),
        "lo" => from > 1,
        "hi" => from > 32,
        _ => true,
    };
    if fits { Ok(()) } else { fault(expr, format!("`{operator}` cannot make {} of {}", expr.ty, arg.ty)) }
}

/// A type by the name of its constant, where it has one. That keeps the matchers short for `rustc`.
pub(super) fn spelled(ty: Type) -> TokenStream {
    let name = format_ident!("{}", ty.to_string().to_uppercase());
    if ty.is_vector() || !matches!(ty.bits(), 1 | 8 | 16 | 32 | 64) { quote!(#ty) } else { quote!(Type::#name) }
}

/// The type that an operation works in, and that of its result, as the code has them that a kind of rule sees.
pub(super) fn types(expr: &Expr, kind: Kind) -> [Type; 2] {
    match (expr.operator(), expr.args()) {
        (Some("select"), _) if kind == Kind::Canonical => [expr.ty, expr.ty],
        // A choice is of bits, whatever they mean.
        (Some("select"), _) => {
            let ty = Type::int(if expr.ty.bits() == 1 { 1 } else { expr.ty.bits().next_multiple_of(32) });
            [ty, ty]
        }
        (_, args) => [args.first().map_or(expr.ty, |first| first.ty), expr.ty],
    }
}

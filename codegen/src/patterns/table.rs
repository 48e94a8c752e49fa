//! Writes matchers as the data of a `gcn_isa::rules::Patterns`. Equal dags are stored once.

use heck::ToUpperCamelCase;
use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

use super::Kind;
use super::lower::{Matcher, spelled, types};
use super::vocabulary::{Vocabulary, Word};
use crate::Type;
use crate::emit::tables::{Pool, int};
use crate::semantics::{Expr, ExprKind};

/// Where a pattern is written.
#[derive(Clone, Debug)]
pub struct Origin {
    /// Its name, which is empty if it has none.
    pub name: String,
    /// Its file.
    pub file: String,
    /// Its first line.
    pub line: usize,
}

/// A node, whose arguments are positions in the pool.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Entry {
    kind: EntryKind,
    ty: Type,
    name: usize,
    args: Vec<usize>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum EntryKind {
    Variable,
    Constant(u64),
    /// With the types of its `Operator`.
    Word(String, [Type; 2]),
    List,
}

struct Table<'a> {
    vocabulary: &'a Vocabulary,
    entries: Pool<Entry>,
    /// The first is empty, and stands for no name.
    names: Pool<String>,
}

/// The fields of a `Patterns`, but for `functions`. `origins` has an entry for each rule.
pub(super) fn patterns(matchers: &[Matcher<'_>], origins: &[Origin], vocabulary: &Vocabulary) -> TokenStream {
    let mut table = Table { vocabulary, entries: Pool::default(), names: Pool::default() };
    table.names.index(String::new());
    let rows: Vec<_> = matchers.iter().map(|matcher| table.row(matcher, &origins[matcher.number])).collect();
    let (mut entries, mut args) = (Vec::new(), Vec::new());
    for entry in table.entries.items().to_vec() {
        let (node, ty, name) = (table.node(&entry.kind), spelled(entry.ty), int(entry.name));
        let (first, count) = (int(args.len()), int(entry.args.len()));
        entries.push(quote!(Entry(Node::#node, #ty, #name, #first, #count)));
        args.extend(entry.args.into_iter().map(int));
    }
    let names = table.names.items().join("\n");
    quote!(rows: &[#(#rows),*], entries: &[#(#entries),*], args: &[#(#args),*], names: #names)
}

/// The generated part of `gcn_isa::rules`.
pub(super) fn module(patterns: &TokenStream, vocabulary: &Vocabulary) -> TokenStream {
    let (names, docs): (Vec<_>, Vec<_>) = vocabulary.queries().into_iter().unzip();
    let variants: Vec<_> = names.iter().map(|name| Vocabulary::variant(name)).collect();
    let text = vocabulary.to_string();
    quote! {
        /// A question that a condition asks of the pass.
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        pub enum Query { #(#[doc = #docs] #variants,)* }

        impl Query {
            /// How a pattern spells it.
            pub fn name(self) -> &'static str {
                match self { #(Self::#variants => #names,)* }
            }
        }

        /// The patterns of `defs/`, and those that are derived from the semantics of instructions.
        pub static BUILT_IN: Patterns = Patterns { #patterns, functions: &[] };

        /// Calls a macro with this crate's path and the vocabulary of patterns before its tokens.
        #[doc(hidden)]
        #[macro_export]
        macro_rules! with_vocabulary {
            ($callback:path; $($tokens:tt)*) => { $callback! { $crate #text $($tokens)* } };
        }
    }
}

impl Table<'_> {
    fn row(&mut self, matcher: &Matcher<'_>, origin: &Origin) -> TokenStream {
        let (rule, settings) = (matcher.rule, &matcher.rule.settings);
        let is_instruction = |name: &&str| self.vocabulary.word(name) == Some(&Word::Instruction);
        let instructions = rule.result.nodes().filter_map(Expr::operator).filter(is_instruction);
        let needs: Vec<&str> = settings.features.iter().map(String::as_str).chain(instructions).collect();
        let needs = needs.iter().map(|&name| self.unnamed(EntryKind::Word(name.into(), [Type::int(1); 2]), Vec::new()));
        let needs = needs.collect();
        let parts = vec![
            self.expr(&matcher.source, settings.kind),
            self.expr(&rule.result, settings.kind),
            self.list(&rule.conditions, settings.kind),
            self.list(&rule.domain, settings.kind),
            self.unnamed(EntryKind::List, needs),
        ];
        let parts = int(self.unnamed(EntryKind::List, parts));
        let (kind, root) = (format_ident!("{}", format!("{:?}", settings.kind)), Vocabulary::opcode(matcher.root));
        let [name, file] = [&origin.name, &origin.file].map(|text| int(self.names.index(text.clone())));
        let (number, line, priority, ulps) =
            (int(matcher.number), int(origin.line), int(settings.priority), int(settings.ulps));
        let absolute_error = Literal::f32_unsuffixed((settings.absolute_error as f32).clamp(0.0, f32::MAX).max(0.0));
        let (is_typed, keeps_flags, is_derived) = (matcher.types.is_some(), settings.keeps_flags, rule.is_derived);
        quote!(Row {
            kind: Kind::#kind, root: #root, parts: #parts, number: #number, name: #name, file: #file, line: #line,
            priority: #priority, ulps: #ulps, absolute_error: #absolute_error,
            is_typed: #is_typed, keeps_flags: #keeps_flags, is_derived: #is_derived
        })
    }

    fn unnamed(&mut self, kind: EntryKind, args: Vec<usize>) -> usize {
        self.entries.index(Entry { kind, ty: Type::int(1), name: 0, args })
    }

    fn list(&mut self, items: &[Expr], stage: Kind) -> usize {
        let args = items.iter().map(|item| self.expr(item, stage)).collect();
        self.unnamed(EntryKind::List, args)
    }

    fn expr(&mut self, expr: &Expr, stage: Kind) -> usize {
        let kind = match &expr.kind {
            ExprKind::Var(_) => EntryKind::Variable,
            ExprKind::Const(bits) => EntryKind::Constant(*bits),
            ExprKind::Op { operator, .. } => EntryKind::Word(operator.clone(), types(expr, stage)),
        };
        let name = self.names.index(expr.variable().or(expr.name.as_deref()).unwrap_or_default().to_owned());
        let args = expr.args().iter().map(|arg| self.expr(arg, stage)).collect();
        self.entries.index(Entry { kind, ty: expr.ty, name, args })
    }

    fn node(&mut self, kind: &EntryKind) -> TokenStream {
        let (name, types) = match kind {
            EntryKind::Variable => return quote!(Variable),
            EntryKind::Constant(bits) => return quote!(Constant(#bits)),
            EntryKind::List => return quote!(List),
            EntryKind::Word(name, types) => (name, types),
        };
        let (opcode, constant) = (Vocabulary::opcode(name), format_ident!("{name}"));
        match self.vocabulary.word(name).expect("a typed expression has known operators") {
            Word::Operation { .. } => {
                let [ty, result] = types.map(spelled);
                quote!(Operation(Operator { opcode: #opcode, ty: #ty, result: #result }))
            }
            Word::Instruction => quote!(Instruction(#opcode)),
            Word::Modifier => quote!(Modifier(Modifier::#constant)),
            Word::Register => quote!(Register(Reg::#constant)),
            Word::Feature => quote!(Feature(Feature::#constant)),
            Word::Query { .. } => {
                let variant = Vocabulary::variant(name);
                quote!(Query(Query::#variant))
            }
            Word::Function(index) => {
                let (index, name) = (int(*index), int(self.names.index(name.clone())));
                quote!(Function(#index, #name))
            }
            Word::Builtin => {
                let variant = format_ident!("{}", name.to_upper_camel_case());
                quote!(#variant)
            }
        }
    }
}

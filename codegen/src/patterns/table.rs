//! Matchers as the data of a `gcn_isa::rules::Patterns`. Equal dags are stored once.
//!
//! A build and `#[gcn_pattern]` write a table as Rust. One that is loaded from a file is looked up name by name.

use heck::ToUpperCamelCase;
use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::lower::{Matcher, spelled, types};
use super::vocabulary::{Vocabulary, Word};
use super::{Kind, Settings};
use crate::Type;
use crate::emit::tables::{Pool, int};
use crate::model::Operation;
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

/// A `gcn_isa::rules::Node`, with the name of the Rust constant or variant in the place of each.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
#[allow(missing_docs)]
pub enum Node {
    Variable,
    Constant(u64),
    List,
    /// With the type that it works in, and that of its result.
    Operation(String, [Type; 2]),
    Instruction(String),
    Modifier(String),
    Register(String),
    Feature(String),
    Query(String),
    /// Its position among the functions, and that of its name.
    Function(usize, usize),
    Builtin(String),
}

/// A node of a dag.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Entry {
    /// Its operator.
    pub node: Node,
    /// The type of its value.
    pub ty: Type,
    /// The position of its name, or zero.
    pub name: usize,
    /// The positions of its arguments.
    pub args: Vec<usize>,
}

/// A `gcn_isa::rules::Row`, which says what each field means.
#[allow(missing_docs)]
pub struct Row {
    pub settings: Settings,
    pub root: String,
    pub parts: usize,
    pub number: usize,
    pub name: usize,
    pub file: usize,
    pub line: usize,
    pub is_typed: bool,
    pub is_derived: bool,
}

/// As tokens, it is the fields of a `Patterns` but for `functions`.
#[derive(Default)]
pub struct Table {
    /// One for each arrangement of each pattern.
    pub rows: Vec<Row>,
    /// The nodes.
    pub entries: Pool<Entry>,
    /// The first is empty, and stands for no name.
    pub names: Pool<String>,
}

impl Table {
    pub(super) fn new(matchers: &[Matcher<'_>], origin: impl Fn(usize) -> Origin, vocabulary: &Vocabulary) -> Self {
        let mut table = Self::default();
        table.names.index(String::new());
        for matcher in matchers.iter() {
            table.add_row(matcher, origin(matcher.number), vocabulary);
        }
        table
    }

    fn add_row(&mut self, matcher: &Matcher<'_>, origin: Origin, vocabulary: &Vocabulary) {
        let rule = matcher.rule;
        let kind = matcher.kind();
        let is_instruction = |name: &&str| vocabulary.word(name) == Some(&Word::Instruction);
        let instructions = rule.result.nodes().filter_map(Expr::operator).filter(is_instruction);
        let features = rule.settings.features.iter().map(|name| Node::Feature(name.clone()));
        let needs = features.chain(instructions.map(|name| Node::Instruction(name.into())));
        let needs = needs.map(|need| self.unnamed(need, Vec::new())).collect();

        let mut parts = vec![self.expr(&matcher.source, kind, vocabulary), self.expr(&rule.result, kind, vocabulary)];
        for list in [&rule.conditions, &rule.domain] {
            let items = list.iter().map(|item| self.expr(item, kind, vocabulary)).collect();
            parts.push(self.unnamed(Node::List, items));
        }
        parts.push(self.unnamed(Node::List, needs));
        let row = Row {
            settings: rule.settings.clone(),
            root: Operation::opcode_name(matcher.root),
            parts: self.unnamed(Node::List, parts),
            number: matcher.number,
            name: self.names.index(origin.name),
            file: self.names.index(origin.file),
            line: origin.line,
            is_typed: matcher.types.is_some(),
            is_derived: rule.is_derived,
        };
        self.rows.push(row);
    }

    fn unnamed(&mut self, node: Node, args: Vec<usize>) -> usize {
        self.entries.index(Entry { node, ty: Type::int(1), name: 0, args })
    }

    fn expr(&mut self, expr: &Expr, stage: Kind, vocabulary: &Vocabulary) -> usize {
        let node = match &expr.kind {
            ExprKind::Var(_) => Node::Variable,
            ExprKind::Const(bits) => Node::Constant(*bits),
            ExprKind::Op { operator, .. } => {
                let name = operator.clone();
                match vocabulary.word(operator).expect("a typed expression has known operators") {
                    Word::Operation { .. } => Node::Operation(Operation::opcode_name(&name), types(expr, stage)),
                    Word::Instruction => Node::Instruction(name),
                    Word::Modifier => Node::Modifier(name),
                    Word::Register => Node::Register(name),
                    Word::Feature => Node::Feature(name),
                    Word::Query { .. } => Node::Query(name.to_upper_camel_case()),
                    Word::Function(index) => Node::Function(*index, self.names.index(name)),
                    Word::Builtin => Node::Builtin(name.to_upper_camel_case()),
                }
            }
        };
        let name = self.names.index(expr.variable().or(expr.name.as_deref()).unwrap_or_default().to_owned());
        let args = expr.args().iter().map(|arg| self.expr(arg, stage, vocabulary)).collect();
        self.entries.index(Entry { node, ty: expr.ty, name, args })
    }
}

impl ToTokens for Table {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let mut entries = Vec::new();
        let mut args = Vec::new();
        for entry in self.entries.items() {
            let node = &entry.node;
            let ty = spelled(entry.ty);
            let name = int(entry.name);
            let first = int(args.len());
            let count = int(entry.args.len());
            entries.push(quote!(Entry(Node::#node, #ty, #name, #first, #count)));
            args.extend(entry.args.iter().copied().map(int));
        }
        let rows = &self.rows;
        let names = self.names.items().join("\n");
        tokens.extend(quote!(rows: &[#(#rows),*], entries: &[#(#entries),*], args: &[#(#args),*], names: #names));
    }
}

impl ToTokens for Row {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self { settings: Settings { kind, keeps_flags, .. }, is_typed, is_derived, .. } = self;
        let [kind, root] = [&format!("{kind:?}"), &self.root].map(|name| format_ident!("{name}"));
        let [parts, number, name, file, line] = [self.parts, self.number, self.name, self.file, self.line].map(int);
        let priority = int(self.settings.priority);
        let ulps = int(self.settings.ulps);
        let absolute_error =
            Literal::f32_unsuffixed((self.settings.absolute_error as f32).clamp(0.0, f32::MAX).max(0.0));
        tokens.extend(quote!(Row {
            kind: Kind::#kind, root: Opcode::#root, parts: #parts, number: #number, name: #name, file: #file, line: #line,
            priority: #priority, ulps: #ulps, absolute_error: #absolute_error, is_typed: #is_typed,
            keeps_flags: #keeps_flags, is_derived: #is_derived
        }));
    }
}

impl ToTokens for Node {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let item = |variant: &str, owner: &str, name: &str| {
            let [variant, owner, name] = [variant, owner, name].map(|text| format_ident!("{text}"));
            quote!(#variant(#owner::#name))
        };
        tokens.extend(match self {
            Self::Variable => quote!(Variable),
            Self::Constant(bits) => quote!(Constant(#bits)),
            Self::List => quote!(List),
            Self::Operation(name, types) => {
                let opcode = format_ident!("{name}");
                let [ty, result] = types.map(spelled);
                quote!(Operation(Operator { opcode: Opcode::#opcode, ty: #ty, result: #result }))
            }
            Self::Instruction(name) => item("Instruction", "Opcode", name),
            Self::Modifier(name) => item("Modifier", "Modifier", name),
            Self::Register(name) => item("Register", "Reg", name),
            Self::Feature(name) => item("Feature", "Feature", name),
            Self::Query(name) => item("Query", "Query", name),
            Self::Function(index, name) => {
                let index = int(*index);
                let name = int(*name);
                quote!(Function(#index, #name))
            }
            Self::Builtin(name) => format_ident!("{name}").into_token_stream(),
        });
    }
}

/// The generated part of `gcn_isa::rules`.
pub(super) fn module(table: &Table, vocabulary: &Vocabulary) -> TokenStream {
    let (names, docs): (Vec<_>, Vec<_>) = vocabulary.queries().into_iter().unzip();
    let variants: Vec<_> = names.iter().map(|name| Vocabulary::variant(name)).collect();
    let text = vocabulary.to_string();
    quote! {
        /// A question that a condition asks of the pass.
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        pub enum Query { #(#[doc = #docs] #variants,)* }

        impl Query {
            /// Every query.
            pub const ALL: &[Self] = &[#(Self::#variants),*];

            /// How a pattern spells it.
            pub fn name(self) -> &'static str {
                match self { #(Self::#variants => #names,)* }
            }
        }

        /// The patterns of `defs/`, and those that are derived from the semantics of instructions.
        pub static BUILT_IN: Patterns = Patterns { #table, functions: &[] };

        /// Calls a macro with this crate's path and the vocabulary of patterns before its tokens.
        #[doc(hidden)]
        #[macro_export]
        macro_rules! with_vocabulary {
            ($callback:path; $($tokens:tt)*) => { $callback! { $crate #text $($tokens)* } };
        }
    }
}

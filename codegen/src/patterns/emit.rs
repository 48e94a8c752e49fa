//! Merges sorted matchers into decision trees, one function for each root operation.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::Kind;
use super::lower::{Matcher, Test};
use super::vocabulary::Vocabulary;
use crate::Type;
use crate::semantics::Slot;

fn is_same_root(a: &Matcher<'_>, b: &Matcher<'_>) -> bool {
    (a.kind().selects(), a.root) == (b.kind().selects(), b.root)
}

fn path<'a>(matcher: &'a Matcher<'_>) -> impl Iterator<Item = &'a Test> {
    matcher.heading.iter().chain(&matcher.tests).chain(&matcher.needs)
}

/// Nested `if`s that try each branch in order. Neighbours share the tests that they begin with.
fn tree(branches: &[(Vec<&Test>, &TokenStream)], depth: usize) -> TokenStream {
    let text = |branch: &(Vec<&Test>, _)| branch.0.get(depth).map(|test| test.text.clone());
    let mut code = TokenStream::new();
    for group in branches.chunk_by(|a, b| text(a) == text(b)) {
        let Some(Test { tokens, .. }) = group[0].0.get(depth) else {
            code.extend(group[0].1.clone());
            break;
        };
        let inner = tree(group, depth + 1);
        code.extend(quote!(if #tokens { #inner }));
    }
    code
}

pub(super) fn matchers(matchers: &[Matcher<'_>], vocabulary: &Vocabulary) -> TokenStream {
    let (rewrites, selections) = matchers.split_at(matchers.partition_point(|matcher| !matcher.kind().selects()));
    let (canonical, legal) = rewrites.split_at(rewrites.partition_point(|matcher| matcher.kind() == Kind::Canonical));
    let (simplify_arms, simplify_functions) = functions(canonical, "simplify", &quote!(Rewriter));
    let (rewrite_arms, rewrite_functions) = functions(legal, "rewrite", &quote!(Rewriter));
    let (select_arms, select_functions) = functions(selections, "select", &quote!(Selector));
    let queries = queries(vocabulary);

    let yes = quote!(return true;);
    let selectable_arms = selections.chunk_by(is_same_root).map(|group| {
        let unconditional = group.iter().filter(|matcher| matcher.is_unconditional());
        let branches: Vec<_> =
            unconditional.map(|matcher| (matcher.heading.iter().chain(&matcher.needs).collect(), &yes)).collect();
        let opcode = Vocabulary::opcode(group[0].root);
        let tree = tree(&branches, 0);
        quote!(#opcode => { #tree })
    });
    quote! {
            /// What the conditions of patterns ask.
        pub trait Queries<V> { #queries }

            impl Operator {
                /// Builds a simpler form of this operation on `args`, which have the source's types, if a pattern gives one.
                #[inline]
                pub fn simplify<C: Rewriter>(self, cx: &mut C, args: &[C::Value]) -> Option<C::Value> {
                    let unit = Unit::Vector;
                    match self.opcode { #simplify_arms _ => None }
                }

                /// Builds a better or a more legal form of this operation on `args`, if a pattern gives one.
                #[inline]
                pub fn rewrite<C: Rewriter>(self, cx: &mut C, args: &[C::Value]) -> Option<C::Value> {
                    let unit = Unit::Vector;
                    match self.opcode { #rewrite_arms _ => None }
                }

                /// Builds the instructions of the best pattern for this operation on `args`, if one matches.
                #[inline]
                pub fn select<C: Selector>(self, unit: Unit, cx: &mut C, args: &[C::Value]) -> Option<C::Value> {
                    match self.opcode { #select_arms _ => None }
                }

                /// Whether a pattern selects this operation whatever its sources are.
                #[allow(clippy::all, unreachable_code)]
                pub fn is_selectable(self, unit: Unit, target: Target) -> bool {
                    let root = self;
                    match self.opcode { #(#selectable_arms)* _ => {} }
                    false
                }
            }

            #simplify_functions
    #rewrite_functions
            #select_functions
        }
}

/// The arms that dispatch on the root's opcode, and the functions that they call.
fn functions(matchers: &[Matcher<'_>], stage: &str, context: &TokenStream) -> (TokenStream, TokenStream) {
    let function = |group: &[Matcher<'_>]| {
        let name = format_ident!("{stage}_{}", group[0].root);
        let opcode = Vocabulary::opcode(group[0].root);
        let branches: Vec<_> = group.iter().map(|matcher| (path(matcher).collect(), &matcher.body)).collect();
        let tree = tree(&branches, 0);
        let definition = quote! {
            #[allow(clippy::all, unused_variables)]
            fn #name<C: #context>(root: Operator, unit: Unit, cx: &mut C, args: &[C::Value]) -> Option<C::Value> {
                let target = cx.target();
                #tree
                None
            }
        };
        (quote!(#opcode => #name(self, unit, cx, args),), definition)
    };
    matchers.chunk_by(is_same_root).map(function).unzip()
}

fn queries(vocabulary: &Vocabulary) -> TokenStream {
    let mut methods = Vec::new();
    let mut arms = Vec::new();
    for (name, doc) in vocabulary.queries() {
        let signature = vocabulary.signature(name).expect("a query has a signature");
        let result = if signature.result == Slot::Fixed(Type::int(1)) { quote!(bool) } else { quote!(u64) };
        let method = format_ident!("{name}");
        let variant = Vocabulary::variant(name);
        let args: Vec<_> = (0..signature.sources.len()).map(|index| format_ident!("value{index}")).collect();
        methods.push(quote!(#[doc = #doc] fn #method(&self, #(#args: V),*) -> #result;));
        arms.push(quote!((Query::#variant, &[#(#args),*]) => Some(self.#method(#(#args),*).into())));
    }
    quote! {
        #(#methods)*

        /// Calls the method of a query.
        #[allow(clippy::useless_conversion)]
        fn answer(&self, query: Query, values: &[V]) -> Option<u64> where V: Copy {
            match (query, values) { #(#arms,)* _ => None }
        }
    }
}

//! `#[gcn_pattern]`: a pattern of gcn, written in a Rust crate.
//!
//! The pattern compiler needs the signatures of all operations and instructions. This crate does not depend on
//! `gcn-isa`, which would then be built twice. So the attribute expands to a call of `gcn_isa::with_vocabulary!`, which
//! calls [`compile_pattern!`] with those signatures and the user's tokens. The tokens keep their places on the way.

mod function;
mod parse;

use gcn_codegen::patterns::{Origin, Vocabulary, compile};
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{Error, Item, LitStr, Path, Result, Token};

use crate::function::Function;

/// Compiles a pattern in the language of `defs/patterns/`, which `docs/patterns.md` describes.
///
/// It goes on a function, or on a module of any number of functions. In the pattern each function is an operator that
/// computes on constants: a guard if it returns `bool`, and otherwise a renderer. The result is a `static` with the
/// item's name in capitals, for `Compiler::with_patterns` and `check_patterns`.
///
/// If the crate `gcn` has another name, start with `crate = NAME,`.
#[proc_macro_attribute]
pub fn gcn_pattern(attribute: proc_macro::TokenStream, item: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let item = TokenStream::from(item);
    let call = |input: ParseStream<'_>| {
        let mut root = quote!(::gcn);
        if input.parse::<Option<Token![crate]>>()?.is_some() {
            let _ = input.parse::<Token![=]>()?;
            let path = Path::parse_mod_style(input)?;
            let _ = input.parse::<Token![,]>()?;
            root = quote!(#path);
        }
        let pattern: TokenStream = input.parse()?;
        Ok(quote!(#root::with_vocabulary! { #root::compile_pattern; #item #pattern }))
    };
    let call = call.parse2(attribute.into()).unwrap_or_else(Error::into_compile_error);
    quote!(#item #call).into()
}

/// The second step of [`macro@gcn_pattern`]. It takes the path of `gcn-isa`, the vocabulary, the item and the pattern.
#[doc(hidden)]
#[proc_macro]
pub fn compile_pattern(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand.parse2(input.into()).unwrap_or_else(Error::into_compile_error).into()
}

fn expand(input: ParseStream<'_>) -> Result<TokenStream> {
    let isa: TokenTree = input.parse()?;
    let text: LitStr = input.parse()?;
    let item: Item = input.parse()?;
    let mismatched = |()| Error::new(Span::call_site(), "gcn-macros and gcn-isa are of different versions");
    let mut vocabulary: Vocabulary = text.value().parse().map_err(mismatched)?;

    let (visibility, name, functions) = Function::all_of(&item)?;
    for (index, function) in functions.iter().enumerate() {
        function.add_to(&mut vocabulary, index)?;
    }
    let (written, places) = parse::pattern(input, &vocabulary)?;
    if matches!(item, Item::Fn(_)) && !places.mentions(name) {
        let message = "the pattern does not use this function; a pattern that needs none goes on an empty module";
        return Err(Error::new(name.span(), message));
    }

    let start = places.span().unwrap();
    let constant = format_ident!("{}", name.unraw().to_string().to_uppercase(), span = name.span());
    let origin = Origin { name: constant.to_string(), file: start.file(), line: start.line() };
    let fields = compile(&written, origin, &vocabulary).map_err(|error| Error::new(places.at(&error.path), error))?;
    let functions = functions.iter().map(Function::wrapper);
    let doc = format!("The pattern of `{name}`.");
    Ok(quote! {
        #[doc = #doc]
        #visibility static #constant: #isa::rules::Patterns = {
            #[allow(unused_imports)]
            use #isa::{Feature, Modifier, Opcode, Operator, Reg, Type, TypeKind, rules::{Entry, Kind, Node, Query, Row}};
            #isa::rules::Patterns { #fields, functions: &[#(#functions),*] }
        };
    })
}

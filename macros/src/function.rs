//! The Rust functions of a pattern: their signatures as operators, and the code that calls them on bits.

use gcn_codegen::Type;
use gcn_codegen::patterns::Vocabulary;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{Error, FnArg, GenericArgument, Item, ItemFn, PathArguments, PathSegment, Result, ReturnType, Visibility};

const TYPES: &str = "`bool`, `f32`, `f64` or an integer of 8 to 64 bits";

pub struct Function<'a> {
    name: &'a Ident,
    module: Option<&'a Ident>,
    takes_target: bool,
    sources: Vec<Scalar<'a>>,
    result: Scalar<'a>,
    /// Whether it returns an `Option`.
    may_refuse: bool,
}

/// A primitive type of Rust, and the type that it has in a pattern.
struct Scalar<'a> {
    name: &'a Ident,
    ty: Type,
}

impl<'a> Function<'a> {
    /// The visibility and the name of the item that the attribute is on, and the functions that its pattern can call.
    pub fn all_of(item: &'a Item) -> Result<(&'a Visibility, &'a Ident, Vec<Self>)> {
        match item {
            Item::Fn(function) => Ok((&function.vis, &function.sig.ident, vec![Self::new(function, None)?])),
            Item::Mod(module) if let Some((_, items)) = &module.content => {
                let visible = items.iter().filter_map(|item| match item {
                    Item::Fn(function) if !matches!(function.vis, Visibility::Inherited) => Some(function),
                    _ => None,
                });
                let functions = visible.map(|function| Self::new(function, Some(&module.ident)));
                Ok((&module.vis, &module.ident, functions.collect::<Result<_>>()?))
            }
            _ => Err(Error::new_spanned(item, "`#[gcn_pattern]` goes on a function, or on a module with braces")),
        }
    }

    fn new(function: &'a ItemFn, module: Option<&'a Ident>) -> Result<Self> {
        let name = &function.sig.ident;
        let mut takes_target = false;
        let mut sources = Vec::new();
        for (index, input) in function.sig.inputs.iter().enumerate() {
            let FnArg::Typed(input) = input else {
                return Err(Error::new_spanned(input, "a pattern cannot call a method"));
            };
            if index == 0 && last_segment(&input.ty).is_some_and(|segment| segment.ident == "Target") {
                takes_target = true;
            } else {
                let message = format!("a parameter is {TYPES}; the first may also be a `Target`");
                sources.push(Scalar::new(&input.ty).ok_or_else(|| Error::new_spanned(&input.ty, message))?);
            }
        }
        let bad_result =
            |at: &dyn ToTokens| Error::new_spanned(at, format!("the result is {TYPES}, or an `Option` of one"));
        let ReturnType::Type(_, returned) = &function.sig.output else { return Err(bad_result(name)) };
        let optional = inside_option(returned);
        let result = Scalar::new(optional.unwrap_or(returned)).ok_or_else(|| bad_result(returned))?;
        Ok(Self { name, module, takes_target, sources, result, may_refuse: optional.is_some() })
    }

    pub fn add_to(&self, vocabulary: &mut Vocabulary, index: usize) -> Result<()> {
        let sources: Vec<Type> = self.sources.iter().map(|source| source.ty).collect();
        if vocabulary.add_function(&self.name.to_string(), index, self.result.ty, &sources) {
            return Ok(());
        }
        Err(Error::new(
            self.name.span(),
            format!("`{}` is already an operator of patterns; rename the function", self.name),
        ))
    }

    /// A closure of the type `gcn_isa::rules::Function`.
    pub fn wrapper(&self) -> TokenStream {
        let name = self.name;
        let module = self.module.iter();
        let target = self.takes_target.then(|| quote!(_target,));
        let args = self.sources.iter().enumerate().map(|(index, source)| source.of_bits(&quote!(_bits[#index])));
        let refusal = self.may_refuse.then(|| quote!(?));
        let result = self.result.to_bits(&quote!(#(#module::)* #name(#target #(#args),*) #refusal));
        quote!(|_target, _bits| ::core::option::Option::Some(#result))
    }
}

impl<'a> Scalar<'a> {
    fn new(ty: &'a syn::Type) -> Option<Self> {
        let name = &last_segment(ty)?.ident;
        let ty = match &*name.to_string() {
            "bool" => Type::int(1),
            "u8" | "i8" => Type::int(8),
            "u16" | "i16" => Type::int(16),
            "u32" | "i32" => Type::int(32),
            "u64" | "i64" => Type::int(64),
            "f32" => Type::float(32),
            "f64" => Type::float(64),
            _ => return None,
        };
        Some(Self { name, ty })
    }

    fn of_bits(&self, bits: &TokenStream) -> TokenStream {
        let name = self.name;
        let unsigned = format_ident!("u{}", self.ty.bits());
        match self.ty.bits() {
            1 => quote!(#bits & 1 != 0),
            _ if self.ty.is_float() => quote!(#name::from_bits(#bits as #unsigned)),
            _ => quote!(#bits as #name),
        }
    }

    fn to_bits(&self, value: &TokenStream) -> TokenStream {
        let unsigned = format_ident!("u{}", self.ty.bits().max(8));
        if self.ty.is_float() { quote!(#value.to_bits() as u64) } else { quote!(#value as #unsigned as u64) }
    }
}

fn last_segment(ty: &syn::Type) -> Option<&PathSegment> {
    if let syn::Type::Path(path) = ty { path.path.segments.last() } else { None }
}

fn inside_option(ty: &syn::Type) -> Option<&syn::Type> {
    let segment = last_segment(ty).filter(|segment| segment.ident == "Option")?;
    let PathArguments::AngleBracketed(arguments) = &segment.arguments else { return None };
    if let GenericArgument::Type(inner) = arguments.args.first()? { Some(inner) } else { None }
}

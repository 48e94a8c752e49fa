//! Generates the dispatch from an opcode to its function, for `gcn_isa::eval::fold`.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::rust::rust_type;
use super::{Constraint, Operator, Semantics, Slot};

/// The functions `by_element` and `evaluate`.
pub fn emit_fold(semantics: &Semantics) -> TokenStream {
    let pure = || semantics.operators.iter().filter(|operator| operator.is_pure);
    let opcodes: Vec<_> = pure().map(|operator| format_ident!("G_{}", operator.name.to_uppercase())).collect();
    let masks = pure().map(|Operator { signature, .. }| {
        (0..signature.sources.len())
            .fold(0u8, |mask, index| mask | u8::from(signature.takes_by_element(index)) << index)
    });
    let calls = pure().map(call);
    quote! {
        #[inline]
        fn by_element(op: Opcode) -> Option<u8> {
            match op {
                #(Opcode::#opcodes => Some(#masks),)*
                _ => None,
            }
        }

        fn evaluate(op: Opcode, ty: Type, result: Type, sources: &[u64]) -> Option<u64> {
            let function: fn(Type, Type, &[u64]) -> Option<u64> = match op {
                #(Opcode::#opcodes => #calls,)*
                _ => return None,
            };
            function(ty, result, sources)
        }
    }
}

/// A closure that calls an operator's function.
///
/// The first type variable is `ty`, and a second one of the result is `result`. Any other is an amount, as a `u64`.
fn call(Operator { name, signature, .. }: &Operator) -> TokenStream {
    let variables = signature.variables();
    let first = variables.first().map(|variable| variable.0);
    let is_result = |name: &str| matches!(&signature.result, Slot::Variable(own, _) if own == name);
    let type_of = |slot: &Slot| match slot {
        Slot::Fixed(ty) => rust_type(*ty),
        Slot::Variable(name, _) if Some(name.as_str()) == first => quote!(A),
        Slot::Variable(name, _) if is_result(name) => quote!(R),
        Slot::Variable(..) | Slot::Anything => quote!(u64),
    };
    let function = format_ident!("{name}");
    let result_type = type_of(&signature.result);
    let locals: Vec<_> = (0..signature.sources.len()).map(|index| format_ident!("source{index}")).collect();
    let types = signature.sources.iter().map(type_of);
    let mut body = quote!(<#result_type as Scalar>::bits(super::#function(#(<#types as Scalar>::of(#locals)),*)));
    let mut ty = quote!(_);
    let mut result = quote!(_);
    for (index, &(name, constraint)) in variables.iter().enumerate() {
        let kind = match constraint {
            Constraint::Any => quote!(Any),
            Constraint::Int => quote!(Int),
            Constraint::Float => quote!(Float),
        };
        if index == 0 {
            (ty, body) = (quote!(ty), quote!(with_type!(#kind, ty, A => #body)));
        } else if is_result(name) {
            (result, body) = (quote!(result), quote!(with_type!(#kind, result, R => #body)));
        }
    }
    quote!(|#ty, #result, sources| {
        let &[#(#locals),*] = sources else { return None };
        Some(#body)
    })
}

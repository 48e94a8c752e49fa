//! Turns expressions into Rust that calls the functions of `gcn_isa::eval`.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use super::{Expr, ExprKind, Operators};
use crate::{Type, TypeKind};

/// The type that `gcn_isa::eval` uses for a type of `defs/`.
pub(super) fn rust_type(ty: Type) -> TokenStream {
    let scalar = match (ty.kind, ty.scalar_bits) {
        (TypeKind::Int, 1) => format_ident!("bool"),
        (TypeKind::Int, bits) => format_ident!("u{bits}"),
        (TypeKind::Float, 16) => format_ident!("F16"),
        (TypeKind::Float, bits) => format_ident!("f{bits}"),
        (TypeKind::BFloat, _) => format_ident!("Bf16"),
    };
    let lanes = Literal::u32_unsuffixed(ty.lanes);
    if ty.is_vector() { quote!([#scalar; #lanes]) } else { quote!(#scalar) }
}

/// Statements that compute some expressions, each common part once.
pub(super) struct Body<'a> {
    operators: &'a Operators,
    /// Whether operations round as the variable `mode` says, by the functions of `directed`.
    is_directed: bool,
    computed: Vec<&'a Expr>,
    /// The variables that are used, in the order of their first use, and the locals that must hold them.
    pub variables: Vec<(&'a str, Type, Ident)>,
    pub statements: TokenStream,
}

impl<'a> Body<'a> {
    pub fn new(operators: &'a Operators, is_directed: bool) -> Self {
        Self { operators, is_directed, computed: Vec::new(), variables: Vec::new(), statements: TokenStream::new() }
    }

    /// Adds what it takes to compute an expression, and returns the local that then holds it.
    pub fn value(&mut self, expr: &'a Expr) -> Ident {
        if let Some(index) = self.computed.iter().position(|&known| known == expr) {
            return format_ident!("t{index}");
        }
        let value = match &expr.kind {
            ExprKind::Var(_) => None,
            ExprKind::Const(bits) => Some(quote!(Scalar::of(#bits))),
            ExprKind::Op { operator, args } => Some(self.call(operator, args, expr.ty)),
        };
        let local = format_ident!("t{}", self.computed.len());
        let ty = rust_type(expr.ty);
        self.computed.push(expr);
        self.variables.extend(expr.variable().map(|name| (name, expr.ty, local.clone())));
        self.statements.extend(value.map(|value| quote!(let #local: #ty = #value;)));
        local
    }

    fn call(&mut self, name: &str, args: &'a [Expr], ty: Type) -> TokenStream {
        let locals: Vec<_> = args.iter().map(|arg| self.value(arg)).collect();
        let operator = self.operators.get(name).expect("a typed expression has known operators");
        let function = format_ident!("{name}");
        let call = |element: Option<usize>| {
            let args = locals.iter().enumerate().map(|(index, local)| match element {
                Some(element) if operator.signature.takes_by_element(index) => quote!(#local[#element]),
                _ => quote!(#local),
            });
            if self.is_directed && operator.rounds {
                quote!(directed::#function(mode, #(#args),*))
            } else {
                quote!(eval::#function(#(#args),*))
            }
        };
        if ty.is_vector() && (0..args.len()).any(|index| operator.signature.takes_by_element(index)) {
            let elements = (0..ty.lanes as usize).map(Some).map(call);
            quote!([#(#elements),*])
        } else {
            call(None)
        }
    }
}

//! The type variables among the operands of operations.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::tables::{Runs, array, int};
use crate::model::{Model, Operation};
use crate::tablegen::{Dag, Error, Record};

/// An operand's kind of type variable, and the first operand that has the same variable.
type Variable<'r> = Option<(&'r str, usize)>;

pub(super) fn emit(model: &Model<'_>) -> Result<TokenStream, Error> {
    let mut variables = Runs::default();
    let mut rows = Vec::new();
    for operation in &model.operations {
        let span = variables.span(variables_of(operation)?);
        let is_variadic = kinds(operation.record.get("Sources")?).any(|kind| kind.name() == "variadic");
        rows.push(quote!((#span, #is_variadic)));
    }
    let rows = array("SIGNATURES", quote!((Span, bool)), rows);
    let variables = variables.items().iter().map(|variable| match variable {
        Some((kind, first)) => {
            let kind = format_ident!("{kind}");
            let first = int(*first);
            quote!(Some((Kind::#kind, #first)))
        }
        None => quote!(None),
    });
    let variables = array("VARIABLES", quote!(Option<(Kind, u8)>), variables);
    Ok(quote!(#rows #variables))
}

fn kinds(operands: Dag<'_>) -> impl Iterator<Item = Record<'_>> {
    operands.args().filter_map(|(value, _)| value.to())
}

fn variables_of<'r>(operation: &Operation<'r>) -> Result<Vec<Variable<'r>>, Error> {
    let dags = [operation.record.get::<Dag>("Results")?, operation.record.get("Sources")?];
    let kinds: Vec<_> = dags.into_iter().flat_map(kinds).filter(|kind| kind.name() != "variadic").collect();
    let variable = |kind: &Record<'r>| match kinds.iter().position(|other| other == kind) {
        Some(first) if kind.is_a("TypeVariable") => Ok(Some((kind.get("Kind")?, first))),
        _ => Ok(None),
    };
    kinds.iter().map(variable).collect()
}

//! The costs of the cycle model.

use heck::ToShoutySnakeCase;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::tables::{array, enumeration, variant};
use crate::model::{Model, all};
use crate::tablegen::{Error, Record};

pub(super) fn emit(model: &Model<'_>) -> Result<TokenStream, Error> {
    let costs: Vec<_> = model.records.derived_from("Cost").collect();
    let enumeration = enumeration("Cost", "What an instruction takes in the cycle model.", costs.iter().copied())?;
    let figures = array("FIGURES", quote!((u32, u32, u32)), all(costs.iter().copied().map(figures))?);
    let members = array("MEMBERS", quote!((Cost, Flags, &[Opcode])), all(costs.iter().copied().map(members))?);
    Ok(quote!(#enumeration #figures #members))
}

fn figures(cost: Record<'_>) -> Result<TokenStream, Error> {
    let issue: u32 = cost.get("Issue")?;
    let latency: u32 = cost.get("Latency")?;
    let busy: u32 = cost.get("Busy")?;
    Ok(quote!((#issue, #latency, #busy)))
}

fn members(cost: Record<'_>) -> Result<TokenStream, Error> {
    let flags =
        cost.get::<Vec<Record>>("Flags")?.into_iter().map(|it| format_ident!("{}", it.name().to_shouty_snake_case()));
    let opcodes = cost.get::<Vec<Record>>("Instructions")?.into_iter().map(|it| format_ident!("{}", it.name()));
    let cost = variant(cost);
    Ok(quote!((Cost::#cost, Flags::empty() #(.union(Flags::#flags))*, &[#(Opcode::#opcodes),*])))
}

//! The inputs of kernels, the hidden arguments, and the convention for calls.

use heck::{ToShoutySnakeCase, ToUpperCamelCase};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::tables::{Texts, array, bit_set};
use crate::model::{Model, all};
use crate::tablegen::{Error, Record};

pub(super) fn emit(model: &Model<'_>, texts: &mut Texts) -> Result<TokenStream, Error> {
    let parts = [inputs(model, texts)?, hidden_arguments(model)?, policy(model)?];
    Ok(parts.into_iter().collect())
}

fn input(record: Record<'_>) -> TokenStream {
    let name = format_ident!("{}", record.name().to_shouty_snake_case());
    quote!(Inputs::#name)
}

fn inputs(model: &Model<'_>, texts: &mut Texts) -> Result<TokenStream, Error> {
    let records: Vec<_> = model.records.derived_from("Input").collect();
    let mut names = Vec::new();
    let mut user = Vec::new();
    let mut system = Vec::new();
    for &record in &records {
        let constant = input(record);
        let name = Some(record.get::<&str>("Attribute")?).filter(|name| !name.is_empty()).map(|name| texts.text(name));
        names.extend(name.map(|name| quote!((#name, #constant))));
        match record.get::<Option<Record<'_>>>("Switch")?.map(|field| field.get::<u16>("UserSgprs")).transpose()? {
            Some(0) => system.push(quote!((#constant, 1))),
            Some(count) => user.push(quote!((#constant, #count))),
            None => {}
        }
    }
    let registers: Vec<u16> = model.records.require("ArchitectedIds")?.get("Registers")?;
    Ok([
        bit_set("Inputs", "What a function needs from its caller or from the runtime.", quote!(u32), &records)?,
        array("INPUT_NAMES", quote!((Text, Inputs)), names),
        array("USER_SGPRS", quote!((Inputs, u16)), user),
        array("SYSTEM_SGPRS", quote!((Inputs, u16)), system),
        array("ARCHITECTED_WORKGROUP_IDS", quote!(u16), registers),
    ]
    .into_iter()
    .collect())
}

fn hidden_arguments(model: &Model<'_>) -> Result<TokenStream, Error> {
    let row = |record: Record<'_>| {
        let kind: &str = record.get("Kind")?;
        let offset: u32 = record.get("Offset")?;
        let bytes: u32 = record.get("Bytes")?;
        let needs = record.get::<Vec<Record<'_>>>("Needs")?.into_iter().map(input);
        Ok(
            quote!(HiddenArgument { kind: #kind, offset: #offset, bytes: #bytes, needs: Inputs::empty() #(.union(#needs))* }),
        )
    };
    let rows = all(model.records.derived_from("Hidden").map(row))?;
    let whole = model.records.require("HiddenArguments")?;
    let bytes: u32 = whole.get("Bytes")?;
    let alignment: u32 = whole.get("Alignment")?;
    Ok(quote! {
        impl HiddenArgument {
            /// The size of them all.
            pub const BYTES: u32 = #bytes;
            /// The alignment of the first.
            pub const ALIGNMENT: u32 = #alignment;
            /// All of them, by rising offset.
            pub const ALL: &[Self] = &[#(#rows),*];
        }
    })
}

pub(super) fn convention(model: &Model<'_>) -> Result<TokenStream, Error> {
    let record = model.records.require("CallingConvention")?;
    let mut numbers = Vec::new();
    for (field, value) in record.fields() {
        let name = format_ident!("{}", field.to_shouty_snake_case());
        numbers.extend(value.to::<u16>().map(|number| quote!(const #name: u16 = #number;)));
    }
    let sgprs: Vec<u16> = record.get("InputSgprs")?;
    let inputs = record.get::<Vec<Record<'_>>>("Inputs")?.into_iter().map(input).zip(sgprs.array_windows());
    let inputs = array(
        "CALL_INPUTS",
        quote!((Inputs, u16, u16)),
        inputs
            .map(|(input, &[first, next])| (input, first, next - first))
            .map(|(input, first, count)| quote!((#input, #first, #count))),
    );
    let set = |field| {
        let mut words = [0u64; 4];
        for number in record.get::<Vec<u8>>(field)? {
            words[usize::from(number / 64)] |= 1 << (number % 64);
        }
        Ok(quote!([#(#words),*]))
    };
    let saved = array("SAVED", quote!([u64; 4]), all(["SavedSgprs", "SavedVgprs", "SavedAgprs"].map(set))?);
    Ok(quote!(#(#numbers)* #inputs #saved))
}

fn policy<'r>(model: &Model<'r>) -> Result<TokenStream, Error> {
    let row = |record: Record<'r>| {
        let modifier = format_ident!("{}", record.get::<&str>("Modifier")?.to_upper_camel_case());
        let shift: u8 = record.get("Shift")?;
        let width: u8 = record.get("Width")?;
        let generations = model.generations_in(record, "Generations")?;
        Ok(quote!((Modifier::#modifier, #shift, #width, #generations)))
    };
    Ok(array(
        "POLICY_FIELDS",
        quote!((Modifier, u8, u8, crate::target::Generations)),
        all(model.records.derived_from("PolicyField").map(row))?,
    ))
}

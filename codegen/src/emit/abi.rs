//! The inputs of kernels, the hidden arguments, and the names of LLVM's intrinsics.

use heck::{ToShoutySnakeCase, ToUpperCamelCase};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::tables::{Texts, array, bit_set, int};
use crate::model::{Model, Operation, all};
use crate::tablegen::{Dag, Error, Record};

pub(super) fn emit(model: &Model<'_>, texts: &mut Texts) -> Result<TokenStream, Error> {
    let parts = [
        inputs(model, texts)?,
        hidden_arguments(model)?,
        intrinsics(model, texts)?,
        scalar_sources(model)?,
        policy(model)?,
    ];
    Ok(parts.into_iter().collect())
}

fn input(record: Record<'_>) -> TokenStream {
    let name = format_ident!("{}", record.name().to_shouty_snake_case());
    quote!(Inputs::#name)
}

fn inputs(model: &Model<'_>, texts: &mut Texts) -> Result<TokenStream, Error> {
    let records: Vec<_> = model.records.derived_from("Input").collect();
    let (mut names, mut user, mut system) = (Vec::new(), Vec::new(), Vec::new());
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
        let (kind, offset, bytes): (&str, u32, u32) =
            (record.get("Kind")?, record.get("Offset")?, record.get("Bytes")?);
        let needs = record.get::<Vec<Record<'_>>>("Needs")?.into_iter().map(input);
        Ok(
            quote!(HiddenArgument { kind: #kind, offset: #offset, bytes: #bytes, needs: Inputs::empty() #(.union(#needs))* }),
        )
    };
    let (rows, whole) =
        (all(model.records.derived_from("Hidden").map(row))?, model.records.require("HiddenArguments")?);
    let (bytes, alignment): (u32, u32) = (whole.get("Bytes")?, whole.get("Alignment")?);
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

fn intrinsics(model: &Model<'_>, texts: &mut Texts) -> Result<TokenStream, Error> {
    let row = |record: Record<'_>| {
        let meaning = if record.is_a("IgnoredIntrinsic") {
            quote!(Intrinsic::Ignored)
        } else if record.is_a("IdentityIntrinsic") {
            quote!(Intrinsic::Identity)
        } else {
            let operation: Record<'_> = if record.is_a("Operation") { record } else { record.get("Meaning")? };
            let opcode = format_ident!("{}", Operation::opcode_name(operation.name()));
            let sources: Dag<'_> = operation.get("Sources")?;
            let is_variadic =
                sources.args().any(|(source, _)| source.to::<Record<'_>>().is_some_and(|it| it.name() == "variadic"));
            let count = int(if is_variadic { u8::MAX.into() } else { sources.args().len() });
            quote!(Intrinsic::Op { opcode: Opcode::#opcode, sources: #count })
        };
        Ok((record.get::<String>("Name")?, meaning))
    };
    let records: Vec<_> = model.records.derived_from("AnyIntrinsic").collect();
    let mut rows: Vec<_> = all(records.iter().copied().map(row))?.into_iter().zip(records).collect();
    rows.sort_by(|a, b| a.0.0.cmp(&b.0.0));
    if let Some([first, second]) = rows.array_windows().find(|[a, b]| a.0.0 == b.0.0) {
        return Err(second
            .1
            .error(format!("`llvm.{}` has two meanings", first.0.0))
            .with_note(first.1, "this is the other"));
    }
    let rows = rows
        .iter()
        .map(|((name, meaning), _)| (texts.text(name), meaning))
        .map(|(name, meaning)| quote!((#name, #meaning)));
    Ok(array("INTRINSICS", quote!((Text, Intrinsic)), rows))
}

fn scalar_sources(model: &Model<'_>) -> Result<TokenStream, Error> {
    let mut arms = Vec::new();
    for operation in model.operations.iter().filter(|operation| operation.record.is_a("GpuOperation")) {
        let sources = &operation.operands[operation.result_count..];
        let bit = |name: &str| match sources.iter().position(|source| source.0 == name) {
            Some(index) => Ok(1u8 << index),
            None => Err(operation.record.error(format!("there is no source `${name}`"))),
        };
        let bits: u8 = all(operation.record.get::<Vec<&str>>("ScalarSources")?.into_iter().map(bit))?.into_iter().sum();
        let opcode = format_ident!("{}", operation.name);
        arms.extend((bits != 0).then(|| quote!(Opcode::#opcode => #bits,)));
    }
    Ok(quote!(#[inline] fn scalar_sources(opcode: Opcode) -> u8 { match opcode { #(#arms)* _ => 0 } }))
}

fn policy<'r>(model: &Model<'r>) -> Result<TokenStream, Error> {
    let row = |record: Record<'r>| {
        let modifier = format_ident!("{}", record.get::<&str>("Modifier")?.to_upper_camel_case());
        let (shift, width): (u8, u8) = (record.get("Shift")?, record.get("Width")?);
        let generations = model.generations_in(record, "Generations")?;
        Ok(quote!((Modifier::#modifier, #shift, #width, #generations)))
    };
    Ok(array("POLICY_FIELDS", quote!((Modifier, u8, u8, u8)), all(model.records.derived_from("PolicyField").map(row))?))
}

//! What generic operations say besides their signatures, and the names of LLVM's intrinsics for them.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::tables::{Texts, array, int};
use crate::model::{Model, Operation, all};
use crate::tablegen::{Dag, Error, Record};

pub(super) fn emit(model: &Model<'_>, texts: &mut Texts) -> Result<TokenStream, Error> {
    Ok([intrinsics(model, texts)?, scalar_sources(model)?, effects_and_steps(model)?].into_iter().collect())
}

fn intrinsics(model: &Model<'_>, texts: &mut Texts) -> Result<TokenStream, Error> {
    let row = |record: Record<'_>| {
        let meaning = if record.is_a("IgnoredIntrinsic") {
            quote!(Intrinsic::Ignored)
        } else if record.is_a("IdentityIntrinsic") {
            quote!(Intrinsic::Identity)
        } else if record.is_a("ReaderIntrinsic") {
            let kind = record.get::<Record<'_>>("Kind")?;
            let variant = format_ident!("{}", kind.name());
            quote!(Intrinsic::#variant)
        } else {
            let operation: Record<'_> = if record.is_a("Operation") { record } else { record.get("Meaning")? };
            let opcode = format_ident!("{}", Operation::opcode_name(operation.name()));
            let sources: Dag<'_> = operation.get("Sources")?;
            let is_variadic =
                sources.args().any(|(source, _)| source.to::<Record<'_>>().is_some_and(|it| it.name() == "variadic"));
            let count = int(if is_variadic { u8::MAX.into() } else { sources.args().len() });
            let variant = if record.is_a("ConstrainedIntrinsic") { quote!(Constrained) } else { quote!(Op) };
            quote!(Intrinsic::#variant { opcode: Opcode::#opcode, sources: #count })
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

fn effects_and_steps(model: &Model<'_>) -> Result<TokenStream, Error> {
    let mut effects = Vec::new();
    let mut steps = Vec::new();
    for Operation { record, name, .. } in &model.operations {
        let opcode = format_ident!("{name}");
        if let Some(effect) = record.get::<&str>("Effect").ok().filter(|effect| !effect.is_empty()) {
            model.memory_operations.named(effect, *record)?;
            let effect = format_ident!("{effect}");
            effects.push(quote!(Opcode::#opcode => Some(MemoryOp::#effect),));
        }
        if record.is_a("Repeats") {
            let step = format_ident!("{}", Operation::opcode_name(record.get::<Record<'_>>("Step")?.name()));
            steps.push(quote!(Opcode::#opcode => Some(Opcode::#step),));
        }
    }
    Ok(quote! {
        fn effect(opcode: Opcode) -> Option<MemoryOp> { match opcode { #(#effects)* _ => None } }
        fn step(opcode: Opcode) -> Option<Opcode> { match opcode { #(#steps)* _ => None } }
    })
}

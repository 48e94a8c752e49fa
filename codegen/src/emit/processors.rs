//! Features and processors.

use heck::ToSnakeCase;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::tables::{array, enumeration, int, variant};
use crate::model::{Model, Processor, all};
use crate::tablegen::{Error, Record, ValueKind};

pub(super) fn emit(model: &Model<'_>) -> Result<TokenStream, Error> {
    let features =
        enumeration("Feature", "Something that sets processors apart.", model.features.all().iter().copied())?;
    let spellings = |table, class| {
        let rows = all(model.records.derived_from(class).map(|feature| {
            let attribute: &str = feature.get("Attribute")?;
            let variant = variant(feature);
            Ok(quote!((#attribute, Feature::#variant)))
        }))?;
        Ok::<_, Error>(array(table, quote!((&str, Feature)), rows))
    };
    let options = spellings("OPTIONS", "Option")?;
    let removable = spellings("REMOVABLE", "Removable")?;
    let processors = all(model.processors.iter().enumerate().map(|(index, it)| processor(model, index, it)))?;
    let processors = array("PROCESSORS", quote!(Processor), processors);
    let generations = int(model.generations.all().len());
    let count = int(model.processors.len());
    Ok(quote! {
        #features
        #options
        #removable
        #processors
        const GENERATION_COUNT: usize = #generations;
        pub(crate) const PROCESSOR_COUNT: usize = #count;
    })
}

/// A `Features`.
pub(super) fn features(bits: u128) -> TokenStream {
    let low = int(bits as u64);
    let high = int(bits >> 64);
    quote!(Features([#low, #high]))
}

fn processor(model: &Model<'_>, index: usize, processor: &Processor<'_>) -> Result<TokenStream, Error> {
    let record = processor.record;
    // Every number and range of the record is a field of the same name.
    let mut figures = Vec::new();
    for (field, value) in record.fields() {
        let value = match value.kind() {
            ValueKind::Int(number) => {
                let number = int(number);
                quote!(#number)
            }
            ValueKind::Record(range) if range.is_a("OffsetRange") => {
                let least = int(range.get::<i64>("Least")?);
                let most = int(range.get::<i64>("Most")?);
                quote!(#least..=#most)
            }
            ValueKind::Unset => return Err(record.error(format!("`{}` has no `{field}`", record.name()))),
            _ => continue,
        };
        let field = format_ident!("{}", field.to_snake_case());
        figures.push(quote!(#field: #value));
    }
    let version = record.get::<Vec<i64>>("Version")?.into_iter().map(int);
    let occupancy = record.get::<Vec<Vec<i64>>>("SgprOccupancy")?.into_iter().map(|step| {
        let step = step.into_iter().map(int);
        quote!((#(#step),*))
    });
    let options = record.get::<Vec<Record>>("Options")?.into_iter().map(variant);
    let name = processor.name();
    let index = int(index);
    let generation = int(processor.generation);
    let members = model.processors.iter().enumerate().filter(|(_, it)| processor.members.contains(&it.record));
    let members = members.map(|(index, _)| int(index));
    let [features, member_features] = [processor.features, processor.member_features].map(features);
    Ok(quote!(Processor {
        name: #name,
        version: [#(#version),*],
        #(#figures,)*
        sgpr_occupancy: &[#(#occupancy),*],
        options: &[#(Feature::#options),*],
        index: #index,
        generation: #generation,
        features: #features,
        members: &[#(#members),*],
        member_features: #member_features,
    }))
}

//! Named registers, ranges of numbered ones, banks and classes.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::tables::{array, enumeration, int, option, variant};
use crate::model::{Model, RegisterClass, all};
use crate::tablegen::{Error, Record};

pub(super) fn emit(model: &Model<'_>) -> Result<TokenStream, Error> {
    let named = named_registers(model)?;
    let banks = banks(model)?;
    let classes = classes(model)?;
    let ranges = all(model.records.derived_from("RegisterRange").map(|range| {
        let prefix: &str = range.get("Prefix")?;
        let file = file(range)?;
        let first = int(range.get::<u16>("First")?);
        let count = int(range.get::<u16>("Count")?);
        let skipped = model.by_generation::<u8>(range, "Skipped")?.into_iter().map(|count| int(count.unwrap_or(0)));
        Ok(quote!(RegisterRange {
            prefix: #prefix, file: #file, first: #first, count: #count, skipped: [#(#skipped),*]
        }))
    }))?;
    let ranges = array("REGISTER_RANGES", quote!(RegisterRange), ranges);
    Ok(quote!(#named #ranges #banks #classes))
}

/// The constant of `Reg` for a named register.
pub(super) fn register(record: Record<'_>) -> TokenStream {
    let name = format_ident!("{}", record.name());
    quote!(Reg::#name)
}

fn file(record: Record<'_>) -> Result<TokenStream, Error> {
    let file = format_ident!("{}", record.get::<&str>("File")?);
    Ok(quote!(RegFile::#file))
}

fn named_registers(model: &Model<'_>) -> Result<TokenStream, Error> {
    let mut constants = Vec::new();
    let mut rows = Vec::new();
    // The first entry for each index and for each code. 255 is beyond the table.
    let mut by_index = [u8::MAX; 256];
    let mut by_code = vec![[u8::MAX; 256]; model.generations.all().len()];
    for (position, record) in model.records.derived_from("NamedRegister").enumerate() {
        let index: u8 = record.get("Index")?;
        let codes = model.by_generation::<i64>(record, "Codes")?;
        let codes: Vec<Option<u8>> = codes.into_iter().map(|code| code?.try_into().ok()).collect();
        let entries = by_code.iter_mut().zip(&codes).filter_map(|(table, &code)| Some(&mut table[usize::from(code?)]));
        for entry in entries.chain([&mut by_index[usize::from(index)]]) {
            *entry = (position as u8).min(*entry);
        }

        let name = format_ident!("{}", record.name());
        let doc: &str = record.get("Doc")?;
        let dwords: u16 = record.get("Dwords")?;
        let index = int(index);
        constants.push(quote!(#[doc = #doc] pub const #name: Self = Self::new(RegFile::Scalar, #index, #dwords);));
        let text: &str = record.get("Text")?;
        let aliases: Vec<&str> = record.get("Aliases")?;
        let is_any_width: bool = record.get("IsAnyWidth")?;
        let codes = codes.iter().map(|&it| option(it.map(int)));
        let with = option(record.get::<Option<Record>>("WithOption")?.map(variant).map(|it| quote!(Feature::#it)));
        rows.push(quote!(NamedRegister {
            reg: Reg::#name, name: #text, aliases: &[#(#aliases),*], is_any_width: #is_any_width, codes: [#(#codes),*],
            with_option: #with
        }));
    }
    let rows = array("NAMED_REGISTERS", quote!(NamedRegister), rows);
    let by_index = array("NAMED_BY_INDEX", quote!(u8), by_index.map(int));
    let by_code = by_code.iter().map(|table| table.map(int)).map(|table| quote!([#(#table),*]));
    let by_code = array("NAMED_BY_CODE", quote!([u8; 256]), by_code);
    Ok(quote!(impl Reg { #(#constants)* } #rows #by_index #by_code))
}

fn banks(model: &Model<'_>) -> Result<TokenStream, Error> {
    let banks = model.records.derived_from("Bank");
    let enumeration = enumeration("Bank", "Where a value lives before it has a register class.", banks.clone())?;
    let rows = all(banks.map(|bank| {
        let name: &str = bank.get("Name")?;
        let file = file(bank)?;
        let costs = bank.get::<Vec<i64>>("CopyCosts")?.into_iter().map(|cost| option((cost >= 0).then(|| int(cost))));
        let mapping = int(bank.get::<u8>("MappingCost")?);
        let split = int(bank.get::<u8>("SplitCost")?);
        let costs = quote!(copy_costs: [#(#costs),*], mapping_cost: #mapping, split_cost: #split);
        Ok(quote!(BankRow { name: #name, file: #file, #costs }))
    }))?;
    let rows = array("BANKS", quote!(BankRow), rows);
    Ok(quote!(#enumeration #rows))
}

fn classes(model: &Model<'_>) -> Result<TokenStream, Error> {
    let mut constants = Vec::new();
    let mut rows = Vec::new();
    for (index, RegisterClass { record: class, width, members, alignments }) in model.classes.iter().enumerate() {
        let name = class.name();
        let constant = format_ident!("{}", class.name());
        let index = int(index);
        constants.push(quote!(pub const #constant: Self = Self(#index);));
        let bank = variant(class.get("InBank")?);
        let width = int(*width);
        let realigned = option(class.get::<Option<Record>>("Realigned")?.map(variant).map(|it| quote!(Feature::#it)));
        let only = option(class.get::<Option<Record>>("Fixed")?.map(register));
        rows.push(quote!(ClassRow { name: #name, bank: Bank::#bank, width: #width, only: #only, members: &[#(#members),*], alignments: [#(#alignments),*], realigned: #realigned }));
    }
    let rows = array("CLASSES", quote!(ClassRow), rows);
    Ok(quote!(#[allow(missing_docs)] impl RegClass { #(#constants)* } #rows))
}

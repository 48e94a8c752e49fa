//! Modifiers, and the notations of their values and of immediates.

use proc_macro2::TokenStream;
use quote::quote;

use super::tables::{Texts, array, enumeration, int, option, variant};
use crate::model::{Field, Model, all};
use crate::tablegen::{Error, Record};

pub(super) fn emit(model: &Model<'_>, texts: &mut Texts) -> Result<TokenStream, Error> {
    let modifiers = modifiers(model, texts)?;
    let notations = notations(model, texts)?;
    let dimensions = all(model.records.derived_from("Dimension").map(|dimension| {
        let coordinates: u8 = dimension.get("Coordinates")?;
        let gradients: u8 = dimension.get("Gradients")?;
        let multisampled: bool = dimension.get("Multisampled")?;
        let layered: bool = dimension.get("Layered")?;
let suffix = texts.text(dimension.get("Suffix")?);
        Ok(quote!(Dimension { coordinates: #coordinates, gradients: #gradients, multisampled: #multisampled, layered: #layered, suffix: #suffix }))
    }))?;
    let dimensions = array("DIMENSIONS", quote!(Dimension), dimensions);
    Ok(quote!(#modifiers #notations #dimensions))
}

fn modifiers(model: &Model<'_>, texts: &mut Texts) -> Result<TokenStream, Error> {
    let records = model.modifiers.all();
    let enumeration = enumeration("Modifier", "A named field that follows the operands.", records.iter().copied())?;
    let names = all(records.iter().map(|it| it.get::<&str>("Name")))?;
    let variants = records.iter().map(|&it| variant(it));
    let rows = all(records.iter().zip(&names).map(|(modifier, name)| {
        let name = texts.text(name);
        let default: i32 = modifier.get("Default")?;
        let notation = variant(modifier.get("Written")?);
        Ok(quote!((#name, #default, Notation::#notation)))
    }))?;
    let rows = array("MODIFIERS", quote!((Text, i32, Notation)), rows);
    Ok(quote! {
        #enumeration
        #rows

        impl Modifier {
            /// The modifier with this name in assembly text.
            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    #(#names => Some(Self::#variants),)*
                    _ => None,
                }
            }
        }
    })
}

fn notations(model: &Model<'_>, texts: &mut Texts) -> Result<TokenStream, Error> {
    let records = model.records.derived_from("Notation");
    let enumeration = enumeration("Notation", "How a number is written in assembly text.", records.clone())?;
    let mut words = Vec::new();
    let mut subfields = Vec::new();
    let mut rows = Vec::new();
    for notation in records {
        let first_word = words.len();
        let first_subfield = subfields.len();
        for run in notation.get::<Vec<Record>>("Vocabulary")? {
            let generations = int(model.generations_in(run, "Generations")?);
            let numbers: Vec<u8> = run.get("Numbers")?;
            let numbers = option((!numbers.is_empty()).then(|| quote!((#(#numbers),*))));
            let named = (run.get::<i64>("First")?..).zip(run.get::<Vec<&str>>("Texts")?);
            for (value, text) in named.filter(|(_, text)| !text.is_empty()) {
                let value = int(value);
                let text = texts.text(text);
                words.push(quote!(Word { value: #value, numbers: #numbers, text: #text, generations: #generations }));
            }
        }
        for part in notation.get::<Vec<Record>>("Subfields")? {
            let name = texts.text(part.get("Name")?);
            let field = Field::new(part.get("Low")?, part.get("Width")?);
            let written = model.records.get(part.get("Written")?).filter(|it| it.is_a("Notation"));
            let written = variant(written.ok_or_else(|| part.error("there is no such notation"))?);
            let generations = int(model.generations_in(part, "Generations")?);
            subfields.push(quote!(Subfield {
                field: #field, notation: Notation::#written, name: #name, generations: #generations
            }));
        }
        let spans = [(first_word, words.len()), (first_subfield, subfields.len())].map(|(start, end)| {
            let (start, length) = (int(start), int(end - start));
            quote!(Span(#start, #length))
        });
        rows.push(quote!((#(#spans),*)));
    }
    let rows = array("NOTATIONS", quote!((Span, Span)), rows);
    let words = array("WORDS", quote!(Word), words);
    let subfields = array("SUBFIELDS", quote!(Subfield), subfields);
    Ok(quote!(#enumeration #rows #words #subfields))
}

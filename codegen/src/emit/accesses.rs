//! What memory instructions do, and the shapes of image addresses.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::tables::{Pool, array, enumeration, int, option, variant};
use crate::Type;
use crate::model::{Model, all};
use crate::tablegen::{Error, Record};

pub(super) fn emit(model: &Model<'_>) -> Result<TokenStream, Error> {
    let doc = "What a memory instruction does at its address. An atomic's value is what it leaves in memory.";
    let operations = enumeration("MemoryOp", doc, model.memory_operations.all().iter().copied())?;
    let (access_of, accesses) = by_opcode(model, "ACCESS_OF", "Accesses");
    let accesses = array("ACCESSES", quote!(Access), all(accesses.into_iter().map(|it| access(model, it)))?);
    let (shape_of, shapes) = by_opcode(model, "IMAGE_SHAPE_OF", "AddressShape");
    let shapes = array("IMAGE_SHAPES", quote!(ImageShape), all(shapes.into_iter().map(shape))?);
    Ok(quote!(#operations #access_of #accesses #shape_of #shapes))
}

/// The distinct traits of a class, and a table of each opcode's index among them, which is too large if it has none.
fn by_opcode<'r>(model: &Model<'r>, name: &str, class: &str) -> (TokenStream, Vec<Record<'r>>) {
    let mut traits = Pool::default();
    let instructions = model.instructions.iter().map(|it| it.traits_of(class).next().map(|it| traits.index(it)));
    let indices = model.operations.iter().map(|_| None).chain(instructions);
    let table = array(name, quote!(u16), indices.map(|index| int(index.unwrap_or(u16::MAX.into()))));
    (table, traits.items().to_vec())
}

fn access<'r>(model: &Model<'r>, record: Record<'r>) -> Result<TokenStream, Error> {
    let operations = &model.memory_operations;
    let op = variant(operations.all()[operations.named(record.get("Operation")?, record)?]);
    let half = Some(record.get::<&str>("Half")?).filter(|half| !half.is_empty()).map(|half| format_ident!("{half}"));
    let ty = Type::from_record(record.get("Ty")?)?;
    let half = option(half.map(|half| quote!(Half::#half)));
    let stride: u8 = record.get("Stride")?;
    let adds_lane: bool = record.get("AddsLane")?;
    Ok(quote!(Access { op: MemoryOp::#op, ty: #ty, half: #half, stride: #stride, adds_lane: #adds_lane }))
}

fn shape(record: Record<'_>) -> Result<TokenStream, Error> {
    let extras: u8 = record.get("Extras")?;
    let gradient_bits: u8 = record.get("GradientBits")?;
    let coordinates: bool = record.get("Coordinates")?;
    let level: bool = record.get("Level")?;
    let gathers: bool = record.get("Gathers")?;
    let multisampled: bool = record.get("Multisampled")?;
    let ray = record.get::<Vec<Vec<u8>>>("Ray")?.into_iter().map(|parts| {
        let parts = parts.into_iter().chain(std::iter::repeat(0)).take(5).map(int);
        quote!([#(#parts),*])
    });
    Ok(quote!(ImageShape {
        extras: #extras, coordinates: #coordinates, level: #level, gradient_bits: #gradient_bits, gathers: #gathers,
        multisampled: #multisampled, ray: [#(#ray),*]
    }))
}

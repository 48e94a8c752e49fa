//! The plain selection rule of each memory instruction: from what it accesses, back to the instruction.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::Type;
use crate::model::Model;
use crate::tablegen::{Error, Record};

/// Each family that selection uses, and its variant of `Addressing`.
const FAMILIES: [(&str, &str); 6] = [
    ("SmemFamily", "Scalar"),
    ("GlobalFamily", "Global"),
    ("FlatFamily", "Flat"),
    ("ScratchFamily", "Scratch"),
    ("BufferFamily", "Buffer"),
    ("DsFamily", "Lds"),
];

pub(super) fn emit(model: &Model<'_>) -> Result<TokenStream, Error> {
    let mut candidates: BTreeMap<(&str, &str, u32), Vec<_>> = BTreeMap::new();
    let mut transfers: BTreeMap<(&str, u32), Vec<_>> = BTreeMap::new();
    for instruction in &model.instructions {
        let family: Record<'_> = instruction.record.get("Kind")?;
        let addressing = FAMILIES.iter().find(|known| known.0 == family.name());
        let (Some((_, addressing)), Some(access)) = (addressing, instruction.traits_of("Accesses").next()) else {
            continue;
        };
        let is_plain = access.get::<&str>("Half")?.is_empty()
            && access.get::<u8>("Stride")? == 0
            && !access.get::<bool>("AddsLane")?;
        let operation = access.get::<&str>("Operation")?;
        let bits = Type::from_record(access.get("Ty")?)?.bits();
        let opcode = format_ident!("{}", instruction.record.name());
        if matches!(operation, "Load" | "LoadSigned" | "Store") {
            transfers.entry((*addressing, bits)).or_default().push(opcode.clone());
        }
        // Some atomics of the LDS have only an address, and find their operand in memory.
        let lacks_data = *addressing == "Lds" && !operation.starts_with("Load") && instruction.sources().len() < 2;
        if is_plain && !lacks_data {
            candidates.entry((*addressing, operation, bits)).or_default().push(opcode);
        }
    }
    let arms = candidates.iter().map(|((addressing, operation, bits), opcodes)| {
        let addressing = format_ident!("{addressing}");
        let operation = format_ident!("{operation}");
        quote!((Addressing::#addressing, MemoryOp::#operation, #bits) => &[#(Opcode::#opcodes),*],)
    });
    let siblings = transfers.values().map(|opcodes| quote!(#(Opcode::#opcodes)|* => &[#(Opcode::#opcodes),*],));
    Ok(quote! {
        fn siblings(opcode: Opcode) -> &'static [Opcode] {
            match opcode { #(#siblings)* _ => &[] }
        }

        fn candidates(addressing: Addressing, op: MemoryOp, bits: u32) -> &'static [Opcode] {
            match (addressing, op, bits) { #(#arms)* _ => &[] }
        }
    })
}

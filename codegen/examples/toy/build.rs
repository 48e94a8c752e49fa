//! Generates an instruction enum, with a decoder and an interpreter, from `toy.td`.

use std::path::PathBuf;

use gcn_codegen::tablegen::{Bit, Bits, Error, Loader, Record, write_if_changed};
use heck::ToUpperCamelCase;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

/// The code for one instruction.
struct Generated {
    variant: TokenStream,
    decode: TokenStream,
    execute: TokenStream,
}

fn main() -> Result<(), Error> {
    let records = Loader::new().load("toy.td")?;
    records.emit_rerun_if_changed();

    let all: Vec<_> = records.derived_from("Instruction").map(generate).collect::<Result<_, _>>()?;
    let variants = all.iter().map(|generated| &generated.variant);
    let decoders = all.iter().map(|generated| &generated.decode);
    let executors = all.iter().map(|generated| &generated.execute);
    let code = quote! {
        /// An instruction and its operands.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(missing_docs)]
        pub enum Instruction { #(#variants,)* }

        impl Instruction {
            /// The instruction that `word` encodes.
            pub fn decode(word: u16) -> Option<Self> {
                match word { #(#decoders,)* _ => None }
            }

            /// Runs the instruction.
            pub fn execute(self, registers: &mut [u16; 8]) {
                match self { #(#executors,)* }
            }
        }
    };
    let folder = PathBuf::from(std::env::var_os("OUT_DIR").expect("Cargo runs build scripts"));
    write_if_changed(folder.join("toy.rs"), code.to_string())
}

fn generate(record: Record<'_>) -> Result<Generated, Error> {
    // The known bits identify the instruction. The others refer to its operands.
    let mut mask = 0u16;
    let mut pattern = 0u16;
    let mut operands = Vec::new();
    for (position, bit) in record.get::<Bits<'_>>("Encoding")?.iter().enumerate() {
        match bit {
            Bit::Known(set) => (mask, pattern) = (mask | 1 << position, pattern | u16::from(set) << position),
            Bit::Field { name, index: 0 } => operands.push((name, position, record.get::<Bits<'_>>(name)?.width())),
            Bit::Field { .. } => {}
            Bit::Unset => return Err(record.error(format_args!("bit {position} of `{record}` is not encoded"))),
        }
    }
    let name = format_ident!("{}", record.name().to_upper_camel_case());
    let fields: Vec<_> = operands.iter().map(|(field, ..)| format_ident!("{field}")).collect();
    let values = operands.iter().map(|(_, position, width)| quote!(extract(word, #position, #width)));
    let method = format_ident!("{}", record.get::<Record<'_>>("Computes")?.get::<&str>("Method")?);
    let right = match record.value("immediate") {
        Some(_) => quote!(immediate.into()),
        None => quote!(registers[usize::from(other)]),
    };
    Ok(Generated {
        variant: quote!(#name { #(#fields: u8,)* }),
        decode: quote!(_ if word & #mask == #pattern => Some(Self::#name { #(#fields: #values,)* })),
        execute: quote! {
            Self::#name { #(#fields,)* } => registers[usize::from(dst)] = registers[usize::from(src)].#method(#right)
        },
    })
}

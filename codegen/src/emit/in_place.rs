//! The shorter forms of instructions that accumulate in place.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::model::{Model, all};
use crate::tablegen::{Error, Record};

pub(super) fn emit(model: &Model<'_>) -> Result<TokenStream, Error> {
    let arms = all(model.records.derived_from("InPlace").map(|pair| {
        let opcode = |field| pair.get::<Record>(field).map(|it| format_ident!("{}", it.name()));
        let (free, tied) = (opcode("Free")?, opcode("WithTie")?);
        Ok(quote!(Self::#free => Some(Self::#tied),))
    }))?;
    Ok(quote! {
        impl Opcode {
            /// The opcode that does the same with its result tied to its last source. A target may lack it.
            #[inline]
            pub fn in_place(self) -> Option<Self> {
                match self { #(#arms)* _ => None }
            }
        }
    })
}

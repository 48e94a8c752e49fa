//! The instructions that do the work of another in a special case.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::model::{Model, all};
use crate::tablegen::{Error, Record};

pub(super) fn emit(model: &Model<'_>) -> Result<TokenStream, Error> {
    let arms = |class| {
        all(model.records.derived_from(class).map(|pair| {
            let opcode = |field| pair.get::<Record>(field).map(|it| format_ident!("{}", it.name()));
            let general = opcode("General")?;
            let special = opcode("Special")?;
            Ok(quote!(Self::#general => Some(Self::#special),))
        }))
    };
    let in_place = arms("InPlace")?;
    let writing_exec = arms("ToExec")?;
    Ok(quote! {
        impl Opcode {
            /// The opcode that does the same with its result tied to its last source. A target may lack it.
            #[inline]
            pub fn in_place(self) -> Option<Self> {
                match self { #(#in_place)* _ => None }
            }

            /// The comparison that makes exec its result. A target may lack it.
            pub fn writing_exec(self) -> Option<Self> {
                match self { #(#writing_exec)* _ => None }
            }
        }
    })
}

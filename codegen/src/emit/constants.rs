//! Inline constants.

use proc_macro2::TokenStream;
use quote::quote;

use super::tables::array;
use crate::model::{Model, all};
use crate::tablegen::Error;

pub(super) fn emit(model: &Model<'_>) -> Result<TokenStream, Error> {
    let integers = model.records.require("InlineIntegers")?;
    let zero: u8 = integers.get("Zero")?;
    let least: i64 = integers.get("Least")?;
    let most: i64 = integers.get("Most")?;
    let floats = all(model.records.derived_from("InlineFloat").map(|float| {
        let code: u8 = float.get("Code")?;
        let texts: Vec<&str> = float.get("Texts")?;
        let [half, bfloat, single, upper, lower] = float.get::<Vec<u64>>("Patterns")?[..] else {
            return Err(float.error("an f64 is given as its upper and its lower word"));
        };
        let double = upper << 32 | lower;
        let lacking = model.generations_in(float, "Lacking")?;
        Ok(quote!(InlineConstant {
            code: #code, lacking: #lacking, text: [#(#texts),*], bits: [#half, #bfloat, #single, #double]
        }))
    }))?;
    let floats = array("INLINE_FLOATS", quote!(InlineConstant), floats);
    Ok(quote! {
        const ZERO_CODE: u8 = #zero;
        const LEAST_INTEGER: i64 = #least;
        const MOST_INTEGER: i64 = #most;
        #floats
    })
}

//! The memory model: one row for each step of each rule.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::tables::{array, bit_set, int, variant};
use crate::model::{Model, all};
use crate::tablegen::{Error, Record};

pub(super) fn emit<'r>(model: &Model<'r>) -> Result<TokenStream, Error> {
    let [occasions, reaches] = ["Occasion", "Reach"].map(|class| model.records.derived_from(class).collect::<Vec<_>>());
    let mut rows = Vec::new();
    for rule in model.records.derived_from("OrderingRule") {
        let bits = |field, all: &[Record<'r>]| {
            let listed: Vec<Record> = rule.get(field)?;
            Ok::<_, Error>(int(all.iter().rev().fold(0, |bits, it| bits << 1 | u32::from(listed.contains(it)))))
        };
        let generations = model.generations_in(rule, "Generations")?;
        let occasions = bits("Occasions", &occasions)?;
        let reach = bits("Reaches", &reaches)?;
        for record in rule.get::<Vec<Record>>("Steps")? {
            let step = step(model, rule, record)?;
            rows.push(quote!(Row {
                generations: #generations,
                occasions: Occasions::from_bits_retain(#occasions),
                reach: Reach::from_bits_retain(#reach),
                step: #step,
            }));
        }
    }
    let occasions = bit_set("Occasions", "When a rule of the memory model applies.", quote!(u16), &occasions)?;
    let reach = bit_set("Reach", "With whom an access synchronizes.", quote!(u8), &reaches)?;
    let rows = array("ROWS", quote!(Row), rows);
    Ok(quote!(#occasions #reach #rows))
}

fn step<'r>(model: &Model<'r>, rule: Record<'r>, step: Record<'r>) -> Result<TokenStream, Error> {
    let setting = |bit: Record<'r>| {
        let modifier = variant(model.modifiers.all()[model.modifiers.named(bit.get("ModifierName")?, rule)?]);
        let value: i32 = bit.get("Value")?;
        Ok(quote!((Modifier::#modifier, #value)))
    };
    if step.is_a("CacheBit") {
        let setting = setting(step)?;
        return Ok(quote!(Step::CacheBit #setting));
    }
    if !step.is_a("CacheOperation") {
        let name = variant(step);
        return Ok(quote!(Step::#name));
    }
    let operation: Record = step.get("Operation")?;
    let generations = model.generations_in(rule, "Generations")?;
    if !model.instructions.iter().any(|it| it.record == operation && generations & !it.generations == 0) {
        return Err(rule.error(format!("not every generation of the rule has `{}`", operation.name())));
    }
    let settings = all(step.get::<Vec<Record>>("Modifiers")?.into_iter().map(setting))?;
    let opcode = format_ident!("{}", operation.name());
    Ok(quote!(Step::CacheOperation(Opcode::#opcode, &[#(#settings),*])))
}

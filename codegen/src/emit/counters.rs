//! Counters: what counts on each, and the instructions that wait for them.

use proc_macro2::TokenStream;
use quote::quote;

use super::tables::{Pool, Runs, array, enumeration, int, variant};
use crate::model::{Condition, Field, Model, Subject, all};
use crate::tablegen::{Error, Record};

pub(super) fn emit(model: &Model<'_>) -> Result<TokenStream, Error> {
    let counters: Vec<_> = model.records.derived_from("Counter").collect();
    let enumeration =
        enumeration("Counter", "A counter of a wave's outstanding operations.", counters.iter().copied())?;
    let names = all(counters.iter().map(|&it| model.by_generation::<&str>(it, "Names")))?;
    let names =
        names.into_iter().map(|names| names.into_iter().map(Option::unwrap_or_default)).map(|it| quote!([#(#it),*]));
    let names = array("COUNTER_NAMES", quote!([&str; Target::GENERATIONS]), names);
    let widths = all(counters.iter().map(|&it| model.by_generation::<u8>(it, "Widths")))?;
    let widths: Vec<Vec<u8>> = widths.iter().map(|it| it.iter().map(|width| width.unwrap_or(0)).collect()).collect();
    let counts_on = counts_on(model, &counters, &widths)?;
    let widths = array("COUNTER_WIDTHS", quote!([u8; Target::GENERATIONS]), widths.iter().map(|it| quote!([#(#it),*])));
    let waits = waits(model)?;
    Ok(quote!(#enumeration #names #widths #counts_on #waits))
}

fn counts_on<'r>(model: &Model<'r>, counters: &[Record<'r>], widths: &[Vec<u8>]) -> Result<TokenStream, Error> {
    let conditions = all(counters.iter().map(|counter| Condition::new(model, counter.get("Counts")?)))?;
    let returning = model.records.require("Returning")?;
    let mut rows = Pool::default();
    let mut indices = vec![rows.index(vec![[0_u8; 2]; model.generations.all().len()]); model.operations.len()];
    for instruction in &model.instructions {
        let bits = |generation: usize, circumstances: &[Record<'r>]| {
            let subject =
                Subject { traits: &instruction.traits, circumstances, operands: &instruction.operands, number: 0 };
            let counts = |&counter: &usize| widths[counter][generation] != 0 && conditions[counter].holds(&subject);
            (0..counters.len()).filter(counts).fold(0, |bits, counter| bits | 1 << counter)
        };
        let row = model
            .lineages
            .iter()
            .enumerate()
            .map(|(at, lineage)| [bits(at, lineage), bits(at, &[lineage, &[returning][..]].concat())]);
        indices.push(rows.index(row.collect()));
    }
    let rows = rows.items().iter().map(|row| {
        let pairs = row.iter().map(|pair| quote!([#(#pair),*]));
        quote!([#(#pairs),*])
    });
    let rows = array("COUNTS_ON", quote!([[u8; 2]; Target::GENERATIONS]), rows);
    let indices = array("COUNTS_ON_OF", quote!(u8), indices.into_iter().map(int));
    Ok(quote!(#rows #indices))
}

fn waits(model: &Model<'_>) -> Result<TokenStream, Error> {
    let mut fields = Runs::default();
    let mut waits = Vec::new();
    let mut waits_of = Vec::new();
    for generation in 0..model.generations.all().len() {
        let start = waits.len();
        for (index, instruction) in model.instructions.iter().enumerate() {
            let mut run = Vec::new();
            for wait in instruction.traits_of("WaitsFor") {
                if (instruction.generations & model.generations_in(wait, "Generations")?) >> generation & 1 != 0 {
                    run.push((variant(wait.get("Awaited")?), Field::read(wait, "Field")?));
                }
            }
            if !run.is_empty() {
                let opcode = int(model.opcode_of(index));
                let span = fields.span(run);
                waits.push(quote!((Opcode(#opcode), #span)));
            }
        }
        let (start, length) = (int(start), int(waits.len() - start));
        waits_of.push(quote!(Span(#start, #length)));
    }
    let fields = fields.items().iter().map(|(counter, field)| quote!((Counter::#counter, #field)));
    let fields = array("WAIT_FIELDS", quote!((Counter, Field)), fields);
    let waits = array("WAITS", quote!((Opcode, Span)), waits);
    let waits_of = array("WAITS_OF", quote!(Span), waits_of);
    Ok(quote!(#fields #waits #waits_of))
}

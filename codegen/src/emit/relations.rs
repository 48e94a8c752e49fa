//! The tables from one opcode to another.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use rustc_hash::FxHashSet;

use super::tables::{enumeration, variant};
use crate::model::{Model, Operation, all};
use crate::tablegen::{Dag, Error, Record};

pub(super) fn emit(model: &Model<'_>) -> Result<TokenStream, Error> {
    let relations = model.records.derived_from("OpcodeMap");
    let enumeration = enumeration("OpcodeMap", "A table from one opcode to another.", relations.clone())?;
    let mut arms = Vec::new();
    for relation in relations {
        let name = variant(relation);
        for pair in pairs(model, relation)? {
            let [from, to] = pair.map(|record| format_ident!("{}", Operation::opcode_name(record.name())));
            arms.push(quote!((OpcodeMap::#name, Self::#from) => Some(Self::#to),));
        }
    }
    Ok(quote! {
        #enumeration

        impl Opcode {
            /// What a table of `defs/relations.td` has for this opcode.
            #[inline]
            pub fn related(self, relation: OpcodeMap) -> Option<Self> {
                match (relation, self) { #(#arms)* _ => None }
            }
        }
    })
}

fn pairs<'r>(model: &Model<'r>, relation: Record<'r>) -> Result<Vec<[Record<'r>; 2]>, Error> {
    let read = |dag: Dag<'r>| {
        let values = [dag.operator()].into_iter().chain(dag.args().map(|argument| argument.0));
        let is_opcode = |record: &Record<'_>| record.is_a("Instruction") || record.is_a("Operation");
        let records: Option<Vec<Record<'r>>> = values.map(|value| value.to().filter(is_opcode)).collect();
        let pair = records.and_then(|records| records.try_into().ok());
        pair.ok_or_else(|| relation.error("each pair is `(FROM TO)`, with two operations or instructions"))
    };
    let mut pairs: Vec<[Record<'r>; 2]> = all(relation.get::<Vec<Dag<'r>>>("Pairs")?.into_iter().map(read))?;
    let prefix: &str = relation.get("Prefix")?;
    let suffix: &str = relation.get("Suffix")?;
    for instruction in model.instructions.iter().filter(|_| !prefix.is_empty() || !suffix.is_empty()) {
        let name = format!("{prefix}{}{suffix}", instruction.name);
        let other = model.records.get(&name).filter(|it| it.is_a("Instruction"));
        pairs.extend(other.map(|other| [instruction.record, other]));
    }
    let mut seen = FxHashSet::default();
    match pairs.iter().find(|[from, _]| !seen.insert(from.name())) {
        Some([from, _]) => Err(relation.error(format!("`{from}` is related twice"))),
        None => Ok(pairs),
    }
}

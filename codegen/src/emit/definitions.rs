//! What `defs/` says about each instruction, as text for people: its place and its semantics.

use proc_macro2::TokenStream;
use quote::quote;

use super::tables::{Texts, array, defs_path, int, option};
use crate::model::{Model, all};
use crate::tablegen::{Dag, Error, Record, Value, ValueKind};

pub(super) fn emit(model: &Model<'_>, texts: &mut Texts) -> Result<TokenStream, Error> {
    let place = |record: Record<'_>, texts: &mut Texts| {
        let file = texts.text(&defs_path(model.records, record));
        let line = int(record.location().line());
        quote!(Place { file: #file, line: #line })
    };
    let definitions = all(model.instructions.iter().map(|instruction| {
        let semantics: Dag = instruction.record.get("Semantics")?;
        let is_described = semantics.operator().to_string() != "opaque";
        let semantics = option(is_described.then(|| texts.text(&spell(semantics))));
        let place = place(instruction.record, texts);
        Ok(quote!((#place, #semantics)))
    }))?;
    let definitions = array("DEFINITIONS", quote!((Place, Option<Text>)), definitions);
    let files = crate::definitions::embed(model.records);
    Ok(quote!(#definitions #files))
}

/// A dag as it is written, with `$x` where TableGen prints `?:$x`.
pub fn spell(dag: Dag<'_>) -> String {
    let argument = |(value, name): (Value<'_>, Option<&str>)| {
        let text = match value.kind() {
            ValueKind::Dag(inner) => spell(inner),
            ValueKind::Int(mask @ 0x100..) => format!("{mask:#x}"),
            _ => value.to_string(),
        };
        match name {
            Some(name) if matches!(value.kind(), ValueKind::Unset) => format!("${name}"),
            Some(name) => format!("{text}:${name}"),
            None => text,
        }
    };
    let arguments: Vec<_> = dag.args().map(argument).collect();
    format!("({}{}{})", dag.operator(), if arguments.is_empty() { "" } else { " " }, arguments.join(", "))
}

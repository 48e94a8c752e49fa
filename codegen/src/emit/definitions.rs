//! What `defs/` says about each instruction, as text for people: its place, its semantics and its patterns.

use std::path::{Path, PathBuf};

use proc_macro2::TokenStream;
use quote::quote;
use rustc_hash::FxHashMap;

use super::tables::{Texts, array, int, option};
use crate::model::{Model, all};
use crate::tablegen::{Dag, Error, Record, Value, ValueKind};

pub(super) fn emit(model: &Model<'_>, texts: &mut Texts) -> Result<TokenStream, Error> {
    let root = model.records.files().first().and_then(|main| main.parent()).unwrap_or(Path::new(""));
    let place = |record: Record<'_>, texts: &mut Texts| {
        let location = record.location();
        let path = PathBuf::from("defs").join(location.path().strip_prefix(root).unwrap_or(location.path()));
        let (file, line) = (texts.text(&path.to_string_lossy().replace('\\', "/")), int(location.line()));
        quote!(Place { file: #file, line: #line })
    };
    let definitions = all(model.instructions.iter().map(|instruction| {
        let semantics: Dag = instruction.record.get("Semantics")?;
        let is_described = semantics.operator().to_string() != "opaque";
        let semantics = option(is_described.then(|| texts.text(&spell(semantics))));
        let place = place(instruction.record, texts);
        Ok(quote!((#place, #semantics)))
    }))?;

    let positions: FxHashMap<_, _> = model.instructions.iter().map(|it| it.record).zip(0_usize..).collect();
    let mut uses = Vec::new();
    for pattern in model.records.derived_from("Pattern") {
        let (source, result, guard): (Dag, Dag, Dag) =
            (pattern.get("Source")?, pattern.get("Result")?, pattern.get("When")?);
        let mut produced: Vec<_> = operators(result).iter().filter_map(|record| positions.get(record)).collect();
        produced.sort_unstable();
        produced.dedup();
        let guard = if guard.args().len() > 0 { format!(" when {}", spell(guard)) } else { String::new() };
        for &position in produced {
            let text = texts.text(&format!("{} => {}{guard}", spell(source), spell(result)));
            let (position, place) = (int(position), place(pattern, texts));
            uses.push(quote!((#position, #place, #text)));
        }
    }
    let definitions = array("DEFINITIONS", quote!((Place, Option<Text>)), definitions);
    let uses = array("PATTERNS", quote!((u16, Place, Text)), uses);
    Ok(quote!(#definitions #uses))
}

/// The records that are operators anywhere in a dag.
fn operators(dag: Dag<'_>) -> Vec<Record<'_>> {
    let inner = dag.args().filter_map(|(value, _)| value.to::<Dag>()).flat_map(operators);
    dag.operator().to().into_iter().chain(inner).collect()
}

/// A dag as it is written, with `$x` where TableGen prints `?:$x`.
fn spell(dag: Dag<'_>) -> String {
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

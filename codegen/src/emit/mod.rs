//! Turns the model into Rust: one file for each hand-written module that includes one.

mod abi;
mod accesses;
mod constants;
mod counters;
mod definitions;
mod descriptor;
mod encodings;
mod hazards;
mod memory_model;
mod memory_opcodes;
mod notations;
mod opcodes;
mod operations;
mod print;
mod processors;
mod registers;
mod relations;
mod signatures;
pub mod tables;
mod timing;
mod variants;

use std::path::{Path, PathBuf};

use proc_macro2::TokenStream;

use crate::definitions::{Base, load};
use crate::model::Model;
use crate::semantics::{Semantics, emit_alu, emit_fold};
use crate::tablegen::{Error, Source, write_if_changed};
pub use definitions::spell;
use tables::Texts;

/// Reads `gcn.td` in the folder `defs`, writes the generated files to `out`, and tells Cargo what they depend on.
///
/// The files that the variable `GCN_DEFS` lists, as `PATH` lists folders, are appended. A file that would not change is
/// left alone.
pub fn generate(defs: impl AsRef<Path>, out: impl AsRef<Path>) -> Result<(), Error> {
    println!("cargo::rerun-if-env-changed=GCN_DEFS");
    let listed = std::env::var_os("GCN_DEFS").unwrap_or_default();
    let added: Vec<PathBuf> = std::env::split_paths(&listed).filter(|path| !path.as_os_str().is_empty()).collect();
    let added: Vec<Source<'_>> = added.iter().map(|path| Source::Path(path)).collect();
    let records = load(Base::Folder(defs.as_ref()), &added)?;
    records.emit_rerun_if_changed();
    let model = Model::new(&records)?;
    for (name, tokens) in files(&model)? {
        write_if_changed(out.as_ref().join(name).with_extension("rs"), print::print(tokens))?;
    }
    Ok(())
}

/// Makes the checks that writing the tables does, and writes nothing.
pub fn check(model: &Model<'_>, semantics: &Semantics) -> Result<(), Error> {
    tables_of(model, semantics, &mut Texts::default()).map(drop)
}

/// The name and the contents of each file.
fn files(model: &Model<'_>) -> Result<Vec<(&'static str, TokenStream)>, Error> {
    let mut texts = Texts::default();
    let semantics = Semantics::new(model)?;
    let patterns = crate::patterns::emit_patterns(model, &semantics)?;
    let mut files = tables_of(model, &semantics, &mut texts)?;
    files.extend([("patterns", patterns.matchers), ("rules", patterns.rules), ("texts", texts.emit())]);
    Ok(files)
}

fn tables_of(
    model: &Model<'_>,
    semantics: &Semantics,
    texts: &mut Texts,
) -> Result<Vec<(&'static str, TokenStream)>, Error> {
    Ok(vec![
        ("processors", processors::emit(model)?),
        ("registers", registers::emit(model)?),
        ("operand_kinds", opcodes::emit_operand_kinds(model)?),
        ("opcodes", opcodes::emit(model, texts)?),
        ("signatures", signatures::emit(model)?),
        ("accesses", accesses::emit(model)?),
        ("counters", counters::emit(model)?),
        ("relations", relations::emit(model)?),
        ("timing", timing::emit(model)?),
        ("variants", variants::emit(model)?),
        ("constants", constants::emit(model)?),
        ("notations", notations::emit(model, texts)?),
        ("encodings", encodings::emit(model, texts)?),
        ("fold", emit_fold(semantics)),
        ("alu", emit_alu(semantics)),
        ("hazards", hazards::emit(model)?),
        ("memory_model", memory_model::emit(model)?),
        ("descriptor", descriptor::emit(model, texts)?),
        ("definitions", definitions::emit(model, texts)?),
        ("abi", abi::emit(model, texts)?),
        ("convention", abi::convention(model)?),
        ("operations", operations::emit(model, texts)?),
        ("memory_opcodes", memory_opcodes::emit(model)?),
    ])
}

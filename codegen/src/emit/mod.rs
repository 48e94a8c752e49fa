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
mod signatures;
pub mod tables;
mod timing;
mod variants;

use std::path::Path;

use proc_macro2::TokenStream;

use crate::model::Model;
use crate::semantics::{Semantics, emit_alu, emit_fold};
use crate::tablegen::{Error, Loader, write_if_changed};
use tables::Texts;

/// Reads `gcn.td` in the folder `defs`, writes the generated files to `out`, and tells Cargo what they depend on.
///
/// A file that would not change is left alone.
pub fn generate(defs: impl AsRef<Path>, out: impl AsRef<Path>) -> Result<(), Error> {
    let records = Loader::new().include_dir(&defs).load(defs.as_ref().join("gcn.td"))?;
    records.emit_rerun_if_changed();
    let model = Model::new(&records)?;
    for (name, tokens) in files(&model)? {
        write_if_changed(out.as_ref().join(name).with_extension("rs"), print::print(tokens))?;
    }
    Ok(())
}

/// The name and the contents of each file.
fn files(model: &Model<'_>) -> Result<Vec<(&'static str, TokenStream)>, Error> {
    let mut texts = Texts::default();
    let semantics = Semantics::new(model)?;
    let patterns = crate::patterns::emit_patterns(model, &semantics)?;
    Ok(vec![
        ("processors", processors::emit(model)?),
        ("registers", registers::emit(model)?),
        ("operand_kinds", opcodes::emit_operand_kinds(model)?),
        ("opcodes", opcodes::emit(model, &mut texts)?),
        ("signatures", signatures::emit(model)?),
        ("accesses", accesses::emit(model)?),
        ("counters", counters::emit(model)?),
        ("timing", timing::emit(model)?),
        ("variants", variants::emit(model)?),
        ("constants", constants::emit(model)?),
        ("notations", notations::emit(model, &mut texts)?),
        ("encodings", encodings::emit(model, &mut texts)?),
        ("fold", emit_fold(&semantics)),
        ("alu", emit_alu(&semantics)),
        ("hazards", hazards::emit(model)?),
        ("memory_model", memory_model::emit(model)?),
        ("descriptor", descriptor::emit(model, &mut texts)?),
        ("definitions", definitions::emit(model, &mut texts)?),
        ("abi", abi::emit(model, &mut texts)?),
        ("convention", abi::convention(model)?),
        ("operations", operations::emit(model, &mut texts)?),
        ("memory_opcodes", memory_opcodes::emit(model)?),
        ("patterns", patterns.matchers),
        ("rules", patterns.rules),
        ("texts", texts.emit()),
    ])
}

//! Tests of the reader through its one entry point. Expected MIR is written in its text form.

mod bitcode;
mod damaged;
mod errors;
mod instructions;
mod module;
mod syntax;
mod threads;

use gcn_isa::Target;
use gcn_mir::{Error, Module};

const SAMPLER_TEXT: &str = include_str!("data/sampler.ll");
const SAMPLER_BITCODE: &[u8] = include_bytes!("data/sampler.bc");

fn target() -> Target {
    Target::new("gfx1100", "").unwrap()
}

/// Reads a module that must be valid.
#[track_caller]
fn module(input: impl AsRef<[u8]>) -> Module {
    let module = gcn_reader::read(input.as_ref()).unwrap();
    for func in module.functions.iter() {
        gcn_mir::verify(func, target()).unwrap();
    }
    module
}

#[track_caller]
fn mir(input: impl AsRef<[u8]>) -> String {
    gcn_mir::text::print(&module(input), target())
}

/// Checks the instructions of a module's last function, apart from its arguments.
#[track_caller]
fn assert_code(text: &str, expected: &str) {
    let module = module(text);
    let printed = gcn_mir::text::print_function(&module, module.functions.last().unwrap(), target());
    let lines = |text: &str| -> Vec<String> {
        let is_shown = |line: &&str| !matches!(*line, "" | "}") && !line.contains("G_ARGUMENT");
        text.lines().map(str::trim).filter(is_shown).map(str::to_owned).collect()
    };
    let code = printed.split_once("bb.0:").unwrap().1;
    assert_eq!(lines(code), lines(expected), "\n{printed}");
}

#[track_caller]
fn error(input: impl AsRef<[u8]>) -> Box<Error> {
    gcn_reader::read(input.as_ref()).map(drop).unwrap_err()
}

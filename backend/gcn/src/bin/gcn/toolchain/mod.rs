//! `gcn cc` and `gcn ld`, which put gcn in the place of LLVM in somebody's build. What it cannot do goes back to LLVM.

pub mod cc;
mod jobs;
pub mod ld;
mod ld_arguments;

use std::ffi::OsStr;
use std::io::Write;
use std::process::Command;

use gcn::{Compiler, Error, Options};
use gcn_isa::Feature;

use crate::compile;
use crate::failure::Failure;

/// Makes it an error that LLVM would have to compile something.
const NO_FALLBACK: &str = "GCN_NO_FALLBACK";

/// Hands work back to LLVM, with one warning.
struct Fallback {
    is_refused: bool,
    has_warned: bool,
}

impl Fallback {
    fn new(is_refused: bool) -> Self {
        let is_set = std::env::var_os(NO_FALLBACK).is_some_and(|value| !value.is_empty() && value != "0");
        Self { is_refused: is_refused || is_set, has_warned: false }
    }

    /// Runs LLVM's command, because gcn cannot compile `what`. If that fails too, its diagnostics are the only ones.
    fn run(&mut self, command: &mut Command, what: &str, cause: &str) -> Result<(), Failure> {
        if self.is_refused {
            return Err(Failure::input(format_args!("gcn cannot compile {what}: {cause}")));
        }
        run(command)?;
        if !std::mem::replace(&mut self.has_warned, true) {
            let _ = writeln!(std::io::stderr(), "gcn: warning: LLVM compiles {what}: {cause}");
        }
        Ok(())
    }
}

/// Runs another program to its end. Its failure is ours.
fn run(command: &mut Command) -> Result<(), Failure> {
    let status = command.status().map_err(|error| cannot_run(command.get_program(), error))?;
    match status.code() {
        Some(0) => Ok(()),
        Some(code) => Err(Failure::passed_on(code)),
        None => Err(Failure::input(format_args!("{} has ended with {status}", command.get_program().display()))),
    }
}

fn cannot_run(program: &OsStr, error: std::io::Error) -> Failure {
    Failure::input(format_args!("cannot run {}: {error}", program.display()))
}

/// A compiler with the patterns of `GCN_PATTERNS`.
fn compiler(options: Options) -> Result<Compiler, Failure> {
    let list = std::env::var_os("GCN_PATTERNS").unwrap_or_default();
    let paths: Vec<_> = std::env::split_paths(&list).filter(|path| !path.as_os_str().is_empty()).collect();
    compile::with_pattern_files(Compiler::new(options), &paths)
}

/// Those of LLVM's features that choose among the modes of a processor. The functions state the others themselves.
fn modes<'a>(features: impl Iterator<Item = &'a str>) -> String {
    let is_mode = |feature: &&str| feature.get(1..).and_then(Feature::from_attribute).is_some();
    features.filter(is_mode).collect::<Vec<_>>().join(",")
}

/// An error in one line.
fn cause(error: &Error) -> String {
    match error {
        Error::Input(error) | Error::InFile { error, .. } => match &error.origin {
            Some(origin) => format!("{error} ({origin})"),
            None => error.to_string(),
        },
        other => other.to_string(),
    }
}

//! The `gcn` command. Each subcommand has a module with its arguments and a `run` function.

mod asm;
mod check;
mod compile;
mod disasm;
mod explain;
mod failure;
mod files;
mod heap;
mod processors;
mod run;
mod target;
mod tblgen;
mod toolchain;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

/// A compiler back end for AMD GPUs.
#[derive(Parser)]
#[command(
    name = "gcn",
    version,
    after_help = "\
Examples:
  gcn compile kernel.ll --mcpu gfx942 -o kernel.hsaco
  gcn disasm kernel.hsaco
  gcn run kernel.hsaco --global 256 --local 64 buf:in.npy 'f32[256]:0'

Each command has its own --help."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

// Only the subcommand that is run has its arguments built, so the summaries stand here.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Compile LLVM IR, as text or bitcode, or MIR text
    Compile(compile::Args),
    /// Assemble a file in LLVM's AMDGPU syntax
    Asm(asm::Args),
    /// Print a code object as assembly
    Disasm(disasm::Args),
    /// Show an instruction's operands, encodings, semantics and patterns, or how a file's instructions are selected
    Explain(explain::Args),
    /// Run a kernel on the emulator
    Run(run::Args),
    /// Run one wave of a graphics shader on the emulator
    Shade(run::shade::Args),
    /// Run a clang command, with gcn in the place of LLVM for AMD GPUs
    Cc(toolchain::cc::Args),
    /// Link bitcode for an AMD GPU, with the arguments of ld.lld
    Ld(toolchain::ld::Args),
    /// Check the definitions of instructions and patterns, with no build
    Check(check::Args),
    /// Evaluate a TableGen file
    Tblgen(tblgen::Args),
    /// List the processors, and the features that each can turn on or off
    Processors,
    /// Print a shell's completions
    #[command(after_help = "Example:\n  source <(gcn completions bash)")]
    Completions { shell: Shell },
}

fn command() -> Command {
    let words: Vec<OsString> = std::env::args_os().collect();
    let own_name = words.first().and_then(|path| Path::new(path).file_name()?.to_str()).unwrap_or_default();
    if toolchain::ld::NAMES.contains(&own_name.trim_end_matches(".exe")) {
        return Command::Ld(toolchain::ld::Args { arguments: words[1..].to_vec() });
    }
    // Another program's arguments are passed on as they are.
    let is_launcher = words.get(1).is_some_and(|word| word == "cc" || word == "ld");
    let respell = if is_launcher { std::convert::identity } else { target::with_two_dashes };
    Cli::parse_from(words.into_iter().map(respell)).command
}

fn main() -> ExitCode {
    let outcome = match command() {
        Command::Cc(args) => toolchain::cc::run_command(args),
        Command::Ld(args) => toolchain::ld::run_command(args),
        Command::Compile(args) => compile::run(args),
        Command::Asm(args) => asm::run(args),
        Command::Disasm(args) => disasm::run(args),
        Command::Explain(args) => explain::run(args),
        Command::Run(args) => run::run(args),
        Command::Shade(args) => run::shade::run(args),
        Command::Check(args) => check::run(args),
        Command::Tblgen(args) => tblgen::run(args),
        Command::Processors => processors::run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "gcn", &mut script);
            files::write(Path::new("-"), &script)
        }
    };
    outcome.map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
}

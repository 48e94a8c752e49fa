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

fn main() -> ExitCode {
    let cli = Cli::parse_from(std::env::args_os().map(target::with_two_dashes));
    let outcome = match cli.command {
        Command::Compile(args) => compile::run(args),
        Command::Asm(args) => asm::run(args),
        Command::Disasm(args) => disasm::run(args),
        Command::Explain(args) => explain::run(args),
        Command::Run(args) => run::run(args),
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

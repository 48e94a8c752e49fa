//! The `gcn` command. Each subcommand has a module with its arguments and a `run` function.

mod asm;
mod compile;
mod disasm;
mod explain;
mod failure;
mod files;
mod run;
mod target;
mod tblgen;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// A compiler back end for AMD GPUs.
#[derive(Parser)]
#[command(name = "gcn", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Compile(compile::Args),
    Asm(asm::Args),
    Disasm(disasm::Args),
    Explain(explain::Args),
    Run(run::Args),
    Tblgen(tblgen::Args),
}

fn main() -> ExitCode {
    let cli = Cli::parse_from(std::env::args_os().map(target::with_two_dashes));
    let outcome = match cli.command {
        Command::Compile(args) => compile::run(args),
        Command::Asm(args) => asm::run(args),
        Command::Disasm(args) => disasm::run(args),
        Command::Explain(args) => explain::run(args),
        Command::Run(args) => run::run(args),
        Command::Tblgen(args) => tblgen::run(args),
    };
    outcome.map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
}

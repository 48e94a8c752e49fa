//! `gcn check`: every check of the definitions, with no build.

use std::path::{Path, PathBuf};
use std::time::Duration;

use gcn::check::{Check, Findings, Solver, Source};

use crate::failure::Failure;
use crate::files;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gcn check --defs defs
  gcn check --prove my-patterns.td")]
pub struct Args {
    /// TableGen files to append to the definitions. Only their own patterns are then evaluated and proved
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// The folder of the definitions [default: those that this command was built from]
    #[arg(long, value_name = "DIR")]
    defs: Option<PathBuf>,

    /// Also ask a solver to prove each pattern
    #[arg(long)]
    prove: bool,

    /// The command of a solver that reads SMT-LIB on its standard input
    #[arg(long, value_name = "COMMAND", default_value = "z3 -in", requires = "prove")]
    solver: String,

    /// How long the solver may take for one question
    #[arg(long, value_name = "SECONDS", default_value_t = 3, requires = "prove")]
    timeout: u32,

    /// Fail if the solver does not finish a pattern that has no floating-point arithmetic, with up to 128 times the timeout
    #[arg(long, requires = "prove")]
    must_finish: bool,

    /// List the patterns that are only sampled, or unchecked
    #[arg(long)]
    list: bool,
}

/// Runs the subcommand.
pub fn run(args: Args) -> Result<(), Failure> {
    let command = args.solver.split_whitespace().map(str::to_owned).collect();
    let solver = args.prove.then(|| Solver { command, timeout: Duration::from_secs(args.timeout.into()) });
    solver.iter().try_for_each(Solver::try_out).map_err(Failure::input)?;

    // All the built-in patterns together get fewer samples, so that the answer comes at once.
    let waves = if args.files.is_empty() { 1 } else { Check::default().waves };
    let files: Vec<Source<'_>> = args.files.iter().map(|path| Source::Path(path)).collect();
    let findings = Check { solver, waves, must_finish: args.must_finish, ..Check::default() }
        .definitions(args.defs.as_deref(), &files);
    let Findings { instructions, claims, patterns, beyond_build } = findings.map_err(Failure::rendered)?;

    let mut text =
        format!("{instructions} instructions, and {claims} claims of their traits, have no fault. Of the patterns:\n");
    text += &if args.list || !files.is_empty() { format!("{patterns:#}") } else { patterns.to_string() };
    text.extend(beyond_build.iter().map(|line| format!("unchecked: {line}\n")));
    files::write(Path::new("-"), text.as_bytes())
}

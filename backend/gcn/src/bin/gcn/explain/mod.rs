//! `gcn explain`: what `defs/` says about an instruction, or about all those of a processor, and how the
//! instructions of a program are selected.

mod instruction;

use std::path::{Path, PathBuf};

use gcn::Question;
use gcn_isa::{Processor, Target};

use crate::failure::Failure;
use crate::target::TargetFlags;
use crate::{compile, files};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gcn explain v_fma_f32 --mcpu gfx942
  gcn explain kernel.ll --mcpu gfx1100 --function saxpy")]
pub struct Args {
    /// A mnemonic, such as v_add_f32; or a file of LLVM IR or MIR, or - for standard input
    #[arg(value_name = "MNEMONIC|IN", required_unless_present = "reference")]
    subject: Option<PathBuf>,
    /// Show only this function of the file
    #[arg(long, value_name = "NAME", conflicts_with = "reference")]
    function: Option<String>,
    /// Also show what stopped each combine and expansion
    #[arg(long, conflicts_with = "reference")]
    rewrites: bool,
    /// Write a reference of all the processor's instructions, as Markdown
    #[arg(long, conflicts_with = "subject", requires = "mcpu")]
    reference: bool,
    /// The output file
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    target: TargetFlags,
    #[command(flatten)]
    code: compile::CodeFlags,
}

/// Runs the subcommand.
pub fn run(args: Args) -> Result<(), Failure> {
    if let Some(path) = args.subject.as_deref().filter(|&it| args.function.is_some() || args.rewrites || is_file(it)) {
        return files::write(&args.output, explain_file(&args, path)?.as_bytes());
    }
    let targets: Vec<Target> = match args.target.mcpu {
        Some(_) => vec![args.target.or_stated(|| None)?],
        None => Processor::all().iter().map(Processor::target).collect(),
    };
    let text = match &args.subject {
        Some(mnemonic) => instruction::explain(&mnemonic.to_string_lossy(), &targets)?,
        None => instruction::reference(targets[0])?,
    };
    files::write(&args.output, text.as_bytes())
}

/// Whether the subject names an input. A mnemonic has only letters, digits and underscores.
fn is_file(subject: &Path) -> bool {
    subject.is_file() || subject.to_string_lossy().contains(|c: char| !c.is_ascii_alphanumeric() && c != '_')
}

fn explain_file(args: &Args, path: &Path) -> Result<String, Failure> {
    let source = files::read(path)?;
    let name = files::display_name(path);
    let function = args.function.as_deref().map(|function| function.strip_prefix('@').unwrap_or(function));
    let question = Question { name: &name, function, stopped_rewrites: args.rewrites };
    let explained = args.code.compiler(args.code.options(&args.target))?.explain(&source, question);
    explained.map_err(compile::failure)
}

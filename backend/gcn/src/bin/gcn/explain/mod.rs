//! `gcn explain`: what `defs/` says about an instruction, or about all those of a processor.

mod instruction;

use std::path::PathBuf;

use gcn_isa::{Processor, Target};

use crate::failure::Failure;
use crate::files;
use crate::target::TargetFlags;

/// Show an instruction's operands, encodings, semantics and patterns
#[derive(clap::Args)]
pub struct Args {
    /// A mnemonic, such as v_add_f32
    #[arg(value_name = "MNEMONIC", required_unless_present = "reference")]
    subject: Option<String>,
    /// Write a reference of all the processor's instructions, as Markdown
    #[arg(long, conflicts_with = "subject", requires = "mcpu")]
    reference: bool,
    /// The output file
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    target: TargetFlags,
}

/// Runs the subcommand.
pub fn run(args: Args) -> Result<(), Failure> {
    let targets: Vec<Target> = match args.target.mcpu {
        Some(_) => vec![args.target.or_stated(|| None)?],
        None => Processor::all().iter().map(Processor::target).collect(),
    };
    let text = match &args.subject {
        Some(mnemonic) => instruction::explain(mnemonic, &targets)?,
        None => instruction::reference(targets[0])?,
    };
    files::write(&args.output, text.as_bytes())
}

//! `gcn disasm`: a code object, or a list of bytes, to assembly text.

use std::path::PathBuf;

use gcn_mc::disassembler::disassemble_hex;
use gcn_mc::object::CodeObject;

use crate::failure::Failure;
use crate::files;
use crate::target::TargetFlags;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gcn disasm kernel.hsaco
  echo '0x01 0x05 0x00 0x06' | gcn disasm - --hex --mcpu gfx1100")]
pub struct Args {
    /// A code object or a relocatable object, or - for standard input
    input: PathBuf,
    /// The output file
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    target: TargetFlags,
    /// Read text with the bytes of one instruction a line (0x01 0x02 ...), and print one line for each
    #[arg(long, requires = "mcpu")]
    hex: bool,
    /// Add each instruction's address and words as a comment
    #[arg(long, conflicts_with = "hex")]
    show_encoding: bool,
}

/// Runs the subcommand.
pub fn run(args: Args) -> Result<(), Failure> {
    let Args { input, output, target, hex, show_encoding } = args;
    let name = files::display_name(&input);
    let text = if hex {
        disassemble_hex(target.or_stated(|| None)?, &name, &files::read_text(&input)?).map_err(Failure::rendered)?
    } else {
        let bytes = files::read(&input)?;
        let mut file = CodeObject::parse(&bytes).map_err(|error| Failure::input(format_args!("{name}: {error}")))?;
        file.object.target = target.applied_to(file.object.target, &name)?;
        file.disassemble(show_encoding)
    };
    files::write(&output, text.as_bytes())
}

//! `gcn asm`: assembly text to a code object.

use std::fmt::Write;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use gcn_mc::assembler::{Assembler, Assembly};

use crate::failure::Failure;
use crate::files;
use crate::target::TargetFlags;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gcn asm kernel.s --mcpu gfx942 -o kernel.hsaco
  echo 'v_add_f32 v0, v1, v2' | gcn asm - --mcpu gfx1100 --show-encoding")]
pub struct Args {
    /// The assembly file, or - for standard input
    input: PathBuf,
    /// The output file, or - for standard output [default: the input with the extension .hsaco or .o]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    target: TargetFlags,
    /// The kind of file to write
    #[arg(long, value_enum, default_value = "hsaco")]
    filetype: FileType,
    /// Print each instruction with its bytes, and write a file only with -o
    #[arg(long)]
    show_encoding: bool,
    /// A folder to search for .include, after that of the including file
    #[arg(short = 'I', value_name = "DIR")]
    include: Vec<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum FileType {
    /// A code object that HIP and HSA load as it is
    Hsaco,
    /// A relocatable object, for a linker
    Obj,
}

/// Runs the subcommand.
pub fn run(args: Args) -> Result<(), Failure> {
    let Args { input, output, target, filetype, show_encoding, include } = args;
    let text = files::read_text(&input)?;
    let is_linked = filetype == FileType::Hsaco;
    let output = output.or_else(|| {
        let extension = if is_linked { "hsaco" } else { "o" };
        (!show_encoding)
            .then(|| if files::is_standard(&input) { input.clone() } else { input.with_extension(extension) })
    });
    let assembler = Assembler {
        target: target.or_stated(|| Assembler::stated_processor(&text))?,
        self_contained: is_linked && output.is_some(),
        list_encodings: show_encoding,
        read_include: Some(&|name, from| read_include(name, from, &include)),
    };
    let Assembly { object, listing } = assembler.assemble(&files::display_name(&input), &text);
    if show_encoding {
        files::write(Path::new("-"), listing.as_bytes())?;
    }
    let object = object.map_err(|errors| {
        let mut report = String::new();
        let _ = errors.iter().try_for_each(|error| writeln!(report, "{error}\n"));
        Failure::rendered(report)
    })?;
    let Some(output) = output else { return Ok(()) };
    let bytes = if is_linked { object.link() } else { object.write_relocatable() };
    files::write(
        &output,
        &bytes.map_err(|error| Failure::input(format_args!("{}: {error}", files::display_name(&input))))?,
    )
}

fn read_include(name: &Path, from: &Path, folders: &[PathBuf]) -> io::Result<(PathBuf, String)> {
    let folders = from.parent().into_iter().chain(folders.iter().map(PathBuf::as_path)).chain([Path::new("")]);
    let path = folders.map(|folder| folder.join(name)).find(|path| path.is_file());
    let path = path.ok_or_else(|| io::Error::other("there is no such file; name its folder with -I"))?;
    // One byte too many is enough for the assembler to refuse it.
    let mut bytes = Vec::new();
    fs::File::open(&path)?.take(Assembler::MAX_EXPANSION_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok((path, files::into_text(bytes)))
}

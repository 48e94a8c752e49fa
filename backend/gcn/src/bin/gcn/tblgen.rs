//! `gcn tblgen`: evaluates a TableGen file, and prints its records.

use std::path::PathBuf;

use gcn_codegen::tablegen::Loader;

use crate::failure::Failure;
use crate::files;

/// Evaluate a TableGen file
#[derive(clap::Args)]
pub struct Args {
    /// The .td file, or - for standard input
    #[arg(value_name = "IN", default_value = "-")]
    input: PathBuf,
    /// A folder in which `include` looks
    #[arg(short = 'I', value_name = "DIR")]
    include_dirs: Vec<PathBuf>,
    /// A macro for `#ifdef`
    #[arg(short = 'D', value_name = "NAME")]
    macros: Vec<String>,
    /// Print classes and records as text (the default)
    #[arg(long, group = "action")]
    print_records: bool,
    /// Print the records as JSON
    #[arg(long, group = "action")]
    dump_json: bool,
    /// Only check the file
    #[arg(long, group = "action")]
    null_backend: bool,
    /// Where to write
    #[arg(short, value_name = "OUT", default_value = "-")]
    output: PathBuf,
}

/// Runs the subcommand.
pub fn run(args: Args) -> Result<(), Failure> {
    let loader = args.include_dirs.iter().fold(Loader::new(), Loader::include_dir);
    let loader = args.macros.iter().fold(loader, Loader::define);
    let records = if files::is_standard(&args.input) {
        loader.load_str(files::display_name(&args.input), String::from_utf8_lossy(&files::read(&args.input)?))
    } else {
        loader.load(&args.input)
    };
    let records = records.map_err(Failure::rendered)?;
    let text = match args {
        Args { null_backend: true, .. } => String::new(),
        Args { dump_json: true, .. } => records.to_json(),
        _ => records.to_string(),
    };
    // The process is about to end, which frees the records faster than dropping them.
    std::mem::forget(records);
    files::write(&args.output, text.as_bytes())
}

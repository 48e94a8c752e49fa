//! `gcn tblgen`: evaluates a TableGen file, and prints its records or renders a template over them.

use std::path::{Path, PathBuf};

use gcn_codegen::tablegen::{Loader, included_templates};

use crate::failure::Failure;
use crate::files;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gcn tblgen defs/gcn.td -I defs --dump-json -o records.json
  gcn tblgen machine.td --template manual.md.tera")]
pub struct Args {
    /// The .td file, or - for standard input
    #[arg(value_name = "IN", default_value = "-")]
    input: PathBuf,
    /// A folder in which `include` looks
    #[arg(short = 'I', value_name = "DIR")]
    include_dirs: Vec<PathBuf>,
    /// A macro for `#ifdef`
    #[arg(short = 'D', value_name = "NAME", value_parser = macro_name)]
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
    /// Render a tera template over the records
    #[arg(long, group = "action", value_name = "FILE")]
    template: Option<PathBuf>,
    /// Where to write [default: standard output]
    #[arg(short, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Also write a Makefile rule that lists the files read
    #[arg(short, value_name = "DEPFILE", requires = "output")]
    dependencies: Option<PathBuf>,
    /// Leave the output alone if it would not change
    #[arg(long, requires = "output")]
    write_if_changed: bool,
}

fn macro_name(name: &str) -> Result<String, &'static str> {
    let is_word = name.chars().all(|character| character.is_ascii_alphanumeric() || character == '_');
    if is_word && name.starts_with(|first: char| !first.is_ascii_digit()) {
        return Ok(name.to_owned());
    }
    Err("a macro is a name of letters, digits and underscores, and has no value")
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
    let mut included = Vec::new();
    let text = match &args {
        Args { template: Some(path), .. } => {
            let name = files::display_name(path);
            let source = files::read(path)?;
            let source = String::from_utf8_lossy(&source);
            included = included_templates(&name, &source);
            records.render(&name, &source).map_err(Failure::rendered)?
        }
        Args { null_backend: true, .. } => String::new(),
        Args { dump_json: true, .. } => records.to_json(),
        _ => records.to_string(),
    };
    let output = args.output.as_deref().unwrap_or(Path::new("-"));
    if let Some(path) = &args.dependencies {
        let inputs =
            records.files().iter().chain(&args.template).chain(&included).filter(|input| !files::is_standard(input));
        let inputs: String = inputs.map(|input| format!(" {}", for_make(input))).collect();
        files::write(path, format!("{}:{inputs}\n", for_make(output)).as_bytes())?;
    }
    // The process is about to end, which frees the records faster than dropping them.
    std::mem::forget(records);
    if args.write_if_changed && output.is_file() && files::read(output).is_ok_and(|old| old == text.as_bytes()) {
        return Ok(());
    }
    files::write(output, text.as_bytes())
}

/// A path as Make and Ninja read it in a rule.
fn for_make(path: &Path) -> String {
    path.display().to_string().replace(' ', "\\ ").replace('#', "\\#").replace('$', "$$")
}

//! `gcn compile`: LLVM IR or MIR text to a code object.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use gcn::check::Source;
use gcn::{BankMode, Compiler, Contraction, Error, FileType, Input, Options, PASSES, Pass, PatternFiles};

use crate::failure::Failure;
use crate::files;
use crate::target::TargetFlags;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gcn compile kernel.ll --mcpu gfx942 -o kernel.hsaco
  gcn compile -O3 a.bc b.bc --link ocml.bc --link ockl.bc -o both.hsaco
gcn compile kernel.bc --mcpu gfx1100 --filetype asm -o - --report")]
pub struct Args {
    /// The input files, which are linked whole, or - for standard input
    #[arg(value_name = "IN", required = true)]
    inputs: Vec<PathBuf>,
    /// The output file, or - for standard output [default: the first input with another extension; MIR goes to -]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    target: TargetFlags,
    #[command(flatten)]
    code: CodeFlags,
    /// The kind of file to write
    #[arg(long, value_enum, default_value = "hsaco")]
    filetype: Kind,
    /// The most threads to compile functions on [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Write MIR text after this pass
    #[arg(long, value_name = "PASS", value_parser = pass())]
    stop_after: Option<&'static Pass>,
    /// Take MIR text on from this pass
    #[arg(long, value_name = "PASS", value_parser = pass())]
    start_before: Option<&'static Pass>,
    /// Run only this pass on MIR text, and write MIR text
    #[arg(long, value_name = "PASS", value_parser = pass(), conflicts_with_all = ["stop_after", "start_before"])]
    run_pass: Option<&'static Pass>,
    /// Leave out the line tables, even if the input has debug information
    #[arg(long)]
    strip_debug: bool,

    /// Print the time of each step to standard error
    #[arg(long)]
    time_passes: bool,
    /// Print each kernel's registers, spills, memory and occupancy to standard error
    #[arg(long)]
    report: bool,
}

// The flags of every subcommand that compiles. Here and on `TargetFlags`, a doc comment would become their summary.
#[derive(clap::Args)]
pub struct CodeFlags {
    /// 0 is the quickest compile that is right; 1 and 2 do the work of llc; 3 first does that of opt -O3
    #[arg(short = 'O', value_name = "LEVEL", default_value_t = 2, overrides_with = "level")]
    #[arg(value_parser = clap::value_parser!(u8).range(0..=3))]
    level: u8,
    /// Take from this LLVM IR what the inputs need. It may be repeated
    #[arg(long, value_name = "LIBRARY")]
    link: Vec<PathBuf>,
    /// Add the patterns of this TableGen file. It may be repeated
    #[arg(long, value_name = "FILE")]
    patterns: Vec<PathBuf>,

    /// Whether to fuse a multiplication and an addition that lack the `contract` flag
    #[arg(long, value_enum, value_name = "WHEN", default_value = "on")]
    fp_contract: Contract,
    /// The LDS that a launch adds to what the kernel declares. It limits occupancy; the code is right with any amount
    #[arg(long, value_name = "BYTES", default_value_t = 0)]
    pub dynamic_lds: u32,
    /// How to select register banks [default: fast at -O0, otherwise greedy]
    #[arg(long, value_enum, value_name = "MODE")]
    regbankselect: Option<Banks>,
    /// Check the MIR after every pass, and the register assignment
    #[arg(long)]
    verify: bool,

    /// Lower every limit, so that small inputs take the rare paths
    #[arg(long, hide = true)]
    stress: bool,
}

impl CodeFlags {
    /// The options that these flags and those of a target ask for.
    pub fn options(&self, target: &TargetFlags) -> Options {
        Options {
            optimize: self.level > 0,
            optimize_ir: self.level == 3,
            contraction: if self.fp_contract == Contract::Fast { Contraction::Fast } else { Contraction::Flagged },
            banks: self.regbankselect.map(|mode| if mode == Banks::Fast { BankMode::Fast } else { BankMode::Greedy }),
            verify: self.verify,
            stress: self.stress,
            dynamic_lds: self.dynamic_lds,
            cpu: target.mcpu.clone(),
            features: target.mattr.clone(),
            system: target.mtriple,
            ..Options::default()
        }
    }

    /// A compiler with these options, and the patterns and the libraries of the flags.
    pub fn compiler(&self, options: Options) -> Result<Compiler, Failure> {
        let compiler = with_pattern_files(Compiler::new(options), &self.patterns)?;
        let sizes = self.link.iter().filter_map(|path| std::fs::metadata(path).ok()).map(|file| file.len());
        crate::heap::prepare_for_libraries(sizes.sum());
        self.link.iter().try_fold(compiler, |compiler, path| Ok(compiler.with_library(&files::open_library(path)?)))
    }
}

/// Loads files of patterns, and prints their warnings.
pub fn with_pattern_files(compiler: Compiler, paths: &[PathBuf]) -> Result<Compiler, Failure> {
    if paths.is_empty() {
        return Ok(compiler);
    }
    let files: Vec<Source<'_>> = paths.iter().map(|path| Source::Path(path)).collect();
    let loaded = PatternFiles::load(&files).map_err(Failure::rendered)?;
    let _ = loaded.warnings().iter().try_for_each(|warning| writeln!(std::io::stderr(), "warning: {warning}"));
    Ok(compiler.with_patterns(&loaded.patterns))
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    /// A code object that HIP and HSA load as it is
    Hsaco,
    /// A relocatable object, for a linker
    Obj,
    /// Assembly text
    Asm,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Contract {
    /// Fuse them all
    Fast,
    /// Fuse only those that have the flag
    On,
    /// The same as `on`, as in llc: the flag always allows it
    Off,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Banks {
    /// Take each instruction's default mapping
    Fast,
    /// Take the mapping that costs least, repairs included
    Greedy,
}

fn pass() -> impl TypedValueParser<Value = &'static Pass> {
    PossibleValuesParser::new(PASSES.iter().map(|pass| pass.name))
        .try_map(|name| Pass::named(&name).ok_or("no such pass"))
}

/// Runs the subcommand.
pub fn run(args: Args) -> Result<(), Failure> {
    let (file_type, extension) = match args.filetype {
        Kind::Hsaco => (FileType::Hsaco, "hsaco"),
        Kind::Obj => (FileType::Obj, "o"),
        Kind::Asm => (FileType::Asm, "s"),
    };
    let options = Options {
        file_type,
        threads: args.threads,
        time_passes: args.time_passes,
        line_tables: !args.strip_debug,
        start_before: args.run_pass.or(args.start_before),
        stop_after: args.run_pass.or(args.stop_after),
        ..args.code.options(&args.target)
    };
    let output = args.output.unwrap_or_else(|| {
        if options.stop_after.is_some() || files::is_standard(&args.inputs[0]) {
            "-".into()
        } else {
            args.inputs[0].with_extension(extension)
        }
    });
    let read = |path: &PathBuf| Ok((files::display_name(path), files::Contents::open(path)?));
    let sources = args.inputs.iter().map(read).collect::<Result<Vec<_>, Failure>>()?;
    let inputs: Vec<Input<'_>> = sources.iter().map(|(name, bytes)| Input { name, bytes: bytes.as_ref() }).collect();
    let compiler = args.code.compiler(options)?;
    let release = || {
        for (_, contents) in &sources {
            contents.release();
        }
    };
    let compiled = compiler.compile_all_releasing(&inputs, release).map_err(failure)?;
    // The process is about to end.
    std::mem::forget(compiler);
    // These are an aside: failing to show them must not lose the output.
    if args.report {
        let _ = compiled.kernels.iter().try_for_each(|kernel| write!(std::io::stderr(), "{kernel}"));
    }
    if args.time_passes {
        let _ = write!(std::io::stderr(), "{}", compiled.timings);
    }
    files::write(&output, &compiled.bytes)
}

/// How the command fails on an error of the compiler.
pub fn failure(error: Error) -> Failure {
    match error {
        Error::InFile { diagnostic, .. } => Failure::rendered(diagnostic),
        Error::Input(_) => Failure::input(error),
        _ => Failure::usage(error),
    }
}

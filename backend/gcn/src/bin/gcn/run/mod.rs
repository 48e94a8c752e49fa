//! `gcn run`: runs a kernel on the emulator.

mod argument;
mod element;
mod npy;
mod progress;
pub mod shade;

use std::path::{Path, PathBuf};

use gcn_emulator::{Error, Launch, Stats};

use self::argument::{Origin, Spelled};
use self::progress::Terminal;
use crate::failure::Failure;
use crate::target::TargetFlags;
use crate::{compile, files};

const ARGUMENT_HELP: &str = "\
Each ARG is one of:
  buf:FILE       a buffer with the file's bytes, or with a .npy file's data
  hex:BYTES      a value, as little-endian bytes
  null           a null pointer
  lds:BYTES      a pointer to that much LDS
  f32:2.5        a value of type i8 to i64, u8 to u64, f16, bf16, f32 or f64
  i32[]:1,2,3    a buffer with these numbers, printed afterwards if it changed
  f32[64]:0      the same, with the numbers repeated to fill 64 elements

Example:
  gcn run saxpy.ll --mcpu gfx1100 --global 4 --local 4 i32:4 f32:2 'f32[]:1,2,3,4' 'f32[4]:10'";

#[derive(clap::Args)]
#[command(after_help = ARGUMENT_HELP)]
pub struct Args {
    /// A code object from any compiler, or IR to compile first
    #[arg(value_name = "IN")]
    input: PathBuf,
    #[command(flatten)]
    target: TargetFlags,
    #[command(flatten)]
    code: compile::CodeFlags,
    /// The kernel to run; needed only if there are several
    #[arg(long, value_name = "NAME")]
    kernel: Option<String>,
    /// The number of work-items in each dimension
    #[arg(long, value_name = "X[,Y,Z]", value_delimiter = ',', required = true)]
    global: Vec<u32>,
    /// The size of a work-group in each dimension
    #[arg(long, value_name = "X[,Y,Z]", value_delimiter = ',', required = true)]
    local: Vec<u32>,
    /// The id of the first work-item, as in OpenCL
    #[arg(long, value_name = "X[,Y,Z]", value_delimiter = ',')]
    offset: Vec<u64>,

    /// Write the buffer of an argument, counted from 0, to a file
    #[arg(long, value_name = "INDEX=FILE", value_parser = parse_save)]
    save: Vec<(usize, PathBuf)>,
    /// Write the numbers of instructions and of modelled cycles as JSON
    #[arg(long, value_name = "FILE")]
    stats: Option<PathBuf>,
    /// Print each instruction of one wave, with its results, on standard error
    #[arg(long, value_name = "WAVE", num_args = 0..=1, require_equals = true, default_missing_value = "0")]
    trace: Option<u64>,
    /// Stop after this many instructions of all waves together [default: 100 million for each work-group]
    #[arg(long, value_name = "N")]
    max_steps: Option<u64>,
    /// Also stop at what LLVM 22 gets wrong, such as later errata; always so for code that gcn compiled
    #[arg(long)]
    pedantic: bool,
    /// The most threads to run work-groups on; no result depends on it [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<std::num::NonZeroUsize>,
    /// Run the code of a generic target on this member, such as gfx1151
    #[arg(long, value_name = "CPU")]
    on: Option<String>,
    /// One for each explicit argument of the kernel
    #[arg(value_name = "ARG")]
    arguments: Vec<Spelled>,
}

fn parse_save(text: &str) -> Result<(usize, PathBuf), &'static str> {
    let parsed = text.split_once('=').and_then(|(index, path)| Some((index.parse().ok()?, path.into())));
    parsed.ok_or("write an argument's number and a file, as in 0=out.bin")
}

/// Runs the command.
pub fn run(call: Args) -> Result<(), Failure> {
    let is_buffer = |index: usize| call.arguments.get(index).is_some_and(Spelled::is_buffer);
    if let Some((index, _)) = call.save.iter().find(|(index, _)| !is_buffer(*index)) {
        return Err(Failure::usage(format_args!("cannot save argument {index}: no buffer is given in that place")));
    }
    let member = call.on.as_deref().map(|cpu| gcn_isa::Target::new(cpu, "")).transpose().map_err(Failure::usage)?;
    let code = code_object(&call.input, &call.code, &call.target)?;
    let (arguments, origins): (_, Vec<Origin>) =
        call.arguments.into_iter().map(Spelled::load).collect::<Result<_, _>>()?;
    let mut launch = Launch {
        kernel: call.kernel,
        global: call.global,
        local: call.local,
        offset: call.offset,
        dynamic_lds: call.code.dynamic_lds,
        arguments,
        memory: Vec::new(),
        trace: call.trace,
        max_steps: call.max_steps,
        pedantic: call.pedantic,
        threads: call.threads,
        processor: member.map(gcn_isa::Target::processor),
    };
    let saves_to_output =
        call.save.iter().map(|(_, path)| path).chain(&call.stats).any(|path| files::is_standard(path));
    let mut terminal = Terminal::new(call.trace.is_some(), saves_to_output);
    let stats = launch.run_observed(&code, &mut terminal).map_err(|error| failure(error, &call.input))?;

    let buffer = |index: usize| launch.arguments[index].as_buffer().unwrap_or_default();
    for (index, path) in &call.save {
        origins[*index].save(buffer(*index), path)?;
    }
    if let Some(path) = &call.stats {
        files::write(path, to_json(&stats).as_bytes())?;
    }
    if saves_to_output {
        return Ok(());
    }
    let changes = origins.iter().enumerate().filter_map(|(index, origin)| {
        origin.show_change(buffer(index)).map(|numbers| format!("argument {index} = {numbers}\n"))
    });
    files::write(Path::new("-"), changes.collect::<String>().as_bytes())
}

/// The code object that the input stands for.
fn code_object(path: &Path, code: &compile::CodeFlags, target: &TargetFlags) -> Result<Vec<u8>, Failure> {
    let bytes = files::read(path)?;
    if bytes.starts_with(b"\x7fELF") {
        return Ok(bytes);
    }
    let input = gcn::Input { name: &files::display_name(path), bytes: &bytes };
    let compiler = code.compiler(code.options(target))?;
    Ok(compiler.compile_all(&[input]).map_err(compile::failure)?.bytes)
}

fn failure(error: Error, input: &Path) -> Failure {
    match error {
        Error::CodeObject(_) => Failure::input(format_args!("{}: {error}", files::display_name(input))),
        Error::Launch(_) => Failure::input(error),
        Error::Stopped(_) => Failure::stopped(error),
    }
}

fn to_json(stats: &Stats) -> String {
    let fields = stats.named().map(|(name, count)| format!("  \"{name}\": {count}"));
    format!("{{\n{}\n}}\n", fields.join(",\n"))
}

//! `gcn ld`: stands in for `ld.lld` where that would compile bitcode for an AMD GPU. Any other link goes to `ld.lld`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use gcn::{Input, Options};
use object::read::archive::ArchiveFile;

use super::ld_arguments::{self, Operand, Request};
use super::{Fallback, run};
use crate::failure::Failure;
use crate::files;

/// The names under which gcn is a linker.
pub const NAMES: [&str; 2] = ["ld.lld", "lld"];
/// The variable that names LLVM's linker, if that is not on the path.
pub const REAL_LLD: &str = "GCN_LLD";

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gcn ld -shared -plugin-opt=mcpu=gfx942 a.bc b.bc libc.a -o k.hsaco
  ln -s \"$(command -v gcn)\" bin/ld.lld && rustc -Clinker=bin/ld.lld -Clinker-plugin-lto ...")]
pub struct Args {
    /// The arguments of ld.lld
    #[arg(value_name = "ARG", trailing_var_arg = true, allow_hyphen_values = true)]
    pub arguments: Vec<OsString>,
}

/// A file, or a member of an archive.
struct Part {
    name: String,
    bytes: Vec<u8>,
    /// Whether it is linked only if it defines something that is needed.
    is_lazy: bool,
}

/// Runs the subcommand.
pub fn run_command(args: Args) -> Result<(), Failure> {
    let words = args.arguments.iter().map(|word| word.to_string_lossy().into_owned()).collect();
    let request = Request::parse(ld_arguments::expand(words, 0));
    let lld = real_lld().map(|program| {
        let mut command = Command::new(program);
        command.args(&args.arguments);
        command
    });
    let no_lld = |cause: &str| Failure::input(format_args!("{cause}, and there is no ld.lld; name one in {REAL_LLD}"));

    let parts = match read_parts(&request) {
        Ok(parts) if parts.iter().any(|part| gcn::is_gpu_bitcode(&part.bytes)) => parts,
        Ok(_) => return run(&mut lld.ok_or_else(|| no_lld("no input is bitcode for an AMD GPU"))?),
        Err(cause) => return run(&mut lld.ok_or_else(|| no_lld(&cause))?),
    };
    let output = request.output.clone().unwrap_or("a.out".into());
    match link(&request, &parts)? {
        Ok(bytes) => files::write(&output, &bytes),
        Err(cause) => {
            let mut lld = lld.ok_or_else(|| no_lld(&cause))?;
            Fallback::new(false).run(&mut lld, &output.display().to_string(), &cause)
        }
    }
}

/// The code object, or why LLVM must make it.
fn link(request: &Request, parts: &[Part]) -> Result<Result<Vec<u8>, String>, Failure> {
    let options = match options(request, parts) {
        Ok(options) => options,
        Err(what) => return Ok(Err(format!("unsupported: {what}"))),
    };
    let inputs = |is_lazy| -> Vec<Input<'_>> {
        let chosen = parts.iter().filter(|part| part.is_lazy == is_lazy && gcn::is_gpu_bitcode(&part.bytes));
        chosen.map(|part| Input { name: &part.name, bytes: &part.bytes }).collect()
    };
    let wanted: Vec<String> =
        request.wanted.iter().chain(options.exported_functions.iter().flatten()).cloned().collect();
    let compiler = super::compiler(options)?;
    let compiled =
        gcn::with_needed_members(&inputs(false), &inputs(true), &wanted).and_then(|all| compiler.compile_all(&all));
    Ok(compiled.map(|compiled| compiled.bytes).map_err(|error| super::cause(&error)))
}

/// Fails with what is not supported.
fn options(request: &Request, parts: &[Part]) -> Result<Options, String> {
    if let Some(flag) = &request.unknown {
        return Err(format!("the linker's flag `{flag}`"));
    }
    if !request.is_shared {
        return Err("a link without `-shared`".into());
    }
    if let Some(native) = parts.iter().find(|part| !part.is_lazy && !gcn::is_gpu_bitcode(&part.bytes)) {
        return Err(format!("linking {}, which is not bitcode", native.name));
    }
    let mut exported_functions = request.internalizes.then(Vec::new);
    if let Some(path) = &request.version_script {
        let names = std::fs::read_to_string(path).ok().and_then(|script| ld_arguments::exported_names(&script));
        exported_functions = Some(names.ok_or_else(|| format!("the version script {}", path.display()))?);
    }
    Ok(Options {
        cpu: request.cpu.clone(),
        features: super::modes(request.features.iter().map(String::as_str)),
        optimize: !request.is_unoptimized,
        optimize_ir: !request.is_unoptimized,
        exported_functions,
        line_tables: !request.strips_lines,
        ..Options::default()
    })
}

fn read_parts(request: &Request) -> Result<Vec<Part>, String> {
    let read = |path: &Path| std::fs::read(path).map_err(|error| format!("cannot read {}: {error}", path.display()));
    let mut parts = Vec::new();
    for (operand, is_whole) in &request.operands {
        let path = match operand {
            Operand::File(path) => path.clone(),
            Operand::Library(name) => find_library(name, &request.folders).ok_or(format!("cannot find -l{name}"))?,
        };
        let bytes = read(&path)?;
        let Ok(archive) = ArchiveFile::parse(&*bytes) else {
            parts.push(Part { name: path.display().to_string(), bytes, is_lazy: false });
            continue;
        };
        let damaged = |error| format!("cannot read {}: {error}", path.display());
        for member in archive.members() {
            let member = member.map_err(damaged)?;
            let name = String::from_utf8_lossy(member.name());
            let contents = match member.is_thin() {
                true => read(&path.with_file_name(&*name))?,
                false => member.data(&*bytes).map_err(damaged)?.to_vec(),
            };
            parts.push(Part { name: format!("{}({name})", path.display()), bytes: contents, is_lazy: !is_whole });
        }
    }
    Ok(parts)
}

fn find_library(name: &str, folders: &[PathBuf]) -> Option<PathBuf> {
    let file = name.strip_prefix(':').map_or_else(|| format!("lib{name}.a"), str::to_owned);
    folders.iter().map(|folder| folder.join(&file)).find(|path| path.is_file())
}

/// LLVM's linker. It is never gcn itself under that name.
fn real_lld() -> Option<PathBuf> {
    let own = std::env::current_exe().and_then(std::fs::canonicalize).ok();
    let path = std::env::var_os("PATH").unwrap_or_default();
    let file = Path::new("ld.lld").with_added_extension(std::env::consts::EXE_EXTENSION);
    let on_path = std::env::split_paths(&path).map(|folder| folder.join(&file));
    let mut candidates = std::env::var_os(REAL_LLD).map(PathBuf::from).into_iter().chain(on_path);
    candidates.find(|program| std::fs::canonicalize(program).is_ok_and(|real| Some(real) != own))
}

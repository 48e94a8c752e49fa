//! `gcn cc`: runs a clang command, with gcn in the place of LLVM for AMD GPUs.
//!
//! A job that compiles a whole program for a GPU is made to write bitcode that is not optimized, and gcn makes the job's
//! own output of that. Bitcode that is linked later, as under `-fgpu-rdc`, stays as clang makes it, since any linker may
//! get it. Where the command itself links, clang finds [`gcn ld`](super::ld) in the place of `lld`.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::Command;

use gcn::{Contraction, FileType, Input, Options};

use super::jobs::{Job, Plan};
use super::{Fallback, NO_FALLBACK, ld, run};
use crate::failure::Failure;
use crate::files;

/// The flags that say what a job writes.
const ACTIONS: [&str; 3] = ["-emit-obj", "-S", "-emit-llvm-bc"];

/// How the flags start that only LLVM's passes can carry out.
const NEEDS_LLVM: [&str; 9] = [
    "-fsanitize=",
    "-fsanitize-coverage",
    "-fprofile-instrument=",
    "-fpass-plugin=",
    "-finstrument-function",
    "-fembed-bitcode",
    "--hipstdpar",
    "-Rpass",
    "-opt-record-file",
];

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gcn cc clang++ -x hip --offload-arch=gfx942 -O3 -c kernels.hip
  cmake -DCMAKE_HIP_COMPILER_LAUNCHER=\"gcn;cc\" ..")]
pub struct Args {
    /// Fail where LLVM would have to compile something. GCN_NO_FALLBACK=1 does the same
    #[arg(long)]
    no_fallback: bool,

    /// clang and its arguments
    #[arg(value_name = "CLANG ARG", required = true, trailing_var_arg = true, allow_hyphen_values = true)]
    command: Vec<OsString>,
}

/// Runs the subcommand.
pub fn run_command(args: Args) -> Result<(), Failure> {
    let (driver, arguments) = args.command.split_first().expect("clap requires one");
    let mut whole = Command::new(driver);
    whole.args(arguments);
    let has_flag = |flag: &str| arguments.iter().any(|word| word == flag);
    let folder = tempfile::Builder::new().prefix("gcn-").tempdir().map_err(no_temporary_file)?;
    let plan = if has_flag("-###") { None } else { Plan::ask(driver, arguments, folder.path()) };
    let Some(plan) = plan else { return run(&mut whole) };

    let mut fallback = Fallback::new(args.no_fallback);
    let output_types: Vec<_> = plan.jobs.iter().map(|job| output_type(job, &plan)).collect();
    if output_types.iter().all(Option::is_none) {
        if plan.jobs.iter().any(Job::links_for_gpu) {
            stand_in_for_lld(&mut whole, &plan, folder.path(), &fallback).map_err(no_temporary_file)?;
        }
        return run(&mut whole);
    }

    // What the driver does besides running jobs.
    if has_flag("-v") || arguments.iter().any(|word| word.as_encoded_bytes().starts_with(b"-MJ")) {
        run(whole.arg("-fdriver-only"))?;
    } else {
        let _ = io::stderr().write_all(plan.diagnostics.as_bytes());
    }
    for (job, output_type) in plan.jobs.iter().zip(output_types) {
        match output_type {
            Some(file_type) => compile(job, file_type, folder.path(), &mut fallback)?,
            None => run(job.command().env("TMPDIR", folder.path()))?,
        }
    }
    Ok(())
}

fn no_temporary_file(error: io::Error) -> Failure {
    Failure::input(format_args!("cannot make a temporary file: {error}"))
}

/// What gcn writes in the place of a job, if it is one for gcn.
fn output_type(job: &Job, plan: &Plan) -> Option<FileType> {
    if !job.compiles_for_gpu() {
        return None;
    }
    // HIP's new driver hands bitcode to a linker even if it is a whole program. That takes an object too.
    let is_whole = job.has("-fcuda-is-device") && !job.has("-fgpu-rdc") && !job.has("-disable-llvm-passes");
    match ACTIONS.into_iter().find(|action| job.has(action))? {
        "-emit-obj" => Some(FileType::Obj),
        "-S" => Some(FileType::Asm),
        _ => (is_whole && plan.jobs.iter().any(Job::links_for_gpu) && !is_compiled_later(job, plan))
            .then_some(FileType::Obj),
    }
}

fn is_compiled_later(job: &Job, plan: &Plan) -> bool {
    plan.jobs.iter().any(|later| later.compiles_for_gpu() && later.0.last().map(String::as_str) == job.value("-o"))
}

fn options(job: &Job, file_type: FileType) -> Options {
    let level = job.0.iter().rfind(|word| word.starts_with("-O"));
    let optimize = level.is_some_and(|level| level != "-O0");
    Options {
        cpu: job.value("-target-cpu").map(str::to_owned),
        features: super::modes(job.values("-target-feature")),
        file_type,
        optimize,
        optimize_ir: optimize,
        contraction: if job.has("-ffp-contract=fast") { Contraction::Fast } else { Contraction::Flagged },
        exported_functions: job.has("-amdgpu-internalize-symbols").then(Vec::new),
        ..Options::default()
    }
}

/// Does the work of a job, with clang as its front end.
fn compile(job: &Job, file_type: FileType, folder: &Path, fallback: &mut Fallback) -> Result<(), Failure> {
    let name = job.value("-main-file-name").unwrap_or_default();
    let what = format!("{name} for {}", job.value("-target-cpu").unwrap_or("any processor"));
    if let Some(flag) = job.0.iter().find(|word| NEEDS_LLVM.iter().any(|start| word.starts_with(start))) {
        return fallback.run(&mut job.command(), &what, &format!("unsupported: `{flag}`"));
    }

    let bitcode = folder.join("device.bc");
    let bitcode_name = bitcode.to_string_lossy();
    let mut front_end = job.clone();
    front_end.0.retain(|word| !ACTIONS.contains(&word.as_str()) && word != "-emit-llvm-uselists");
    front_end.0.splice(2..2, ["-emit-llvm-bc".into(), "-disable-llvm-passes".into()]);
    front_end.set_value("-o", &bitcode_name);
    run(&mut front_end.command())?;

    let bytes = files::read(&bitcode)?;
    match super::compiler(options(job, file_type))?.compile_all(&[Input { name, bytes: &bytes }]) {
        Ok(compiled) => files::write(Path::new(job.value("-o").unwrap_or("-")), &compiled.bytes),
        Err(error) => {
            // From the bitcode, so that the front end does not warn twice.
            let mut back_end = job.clone();
            back_end.set_value("-x", "ir");
            back_end.0.pop();
            back_end.0.push(bitcode_name.into_owned());
            fallback.run(&mut back_end.command(), &what, &super::cause(&error))
        }
    }
}

/// Has the driver, and those that it starts, find gcn where they look for `lld`.
fn stand_in_for_lld(driver: &mut Command, plan: &Plan, folder: &Path, fallback: &Fallback) -> io::Result<()> {
    let gcn = std::env::current_exe()?;
    for name in ld::NAMES {
        let link = folder.join(name).with_added_extension(std::env::consts::EXE_EXTENSION);
        #[cfg(unix)]
        std::os::unix::fs::symlink(&gcn, link)?;
        #[cfg(not(unix))]
        std::fs::copy(&gcn, link)?;
    }
    let earlier = std::env::var_os("COMPILER_PATH");
    let folders = std::iter::once(folder.to_owned()).chain(earlier.iter().flat_map(std::env::split_paths));
    driver.env("COMPILER_PATH", std::env::join_paths(folders).map_err(io::Error::other)?);

    let own_lld = plan.installation.as_ref().map(|folder| folder.join("ld.lld")).filter(|lld| lld.exists());
    if let Some(lld) = own_lld.filter(|_| std::env::var_os(ld::REAL_LLD).is_none()) {
        driver.env(ld::REAL_LLD, lld);
    }
    if fallback.is_refused {
        driver.env(NO_FALLBACK, "1");
    }
    Ok(())
}

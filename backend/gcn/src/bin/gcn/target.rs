//! The flags that choose a GPU, in our spelling and in LLVM's.

use std::ffi::OsString;

/// The long flags that `llc` and `llvm-mc` also take with one dash.
const LLVM_FLAGS: [&str; 7] = ["mcpu", "mattr", "mtriple", "triple", "filetype", "fp-contract", "show-encoding"];

/// Respells `-mcpu=gfx942` as `--mcpu=gfx942`, and leaves every other argument alone.
pub fn with_two_dashes(argument: OsString) -> OsString {
    match argument.to_str().and_then(|text| text.strip_prefix('-')) {
        Some(flag) if flag.split('=').next().is_some_and(|name| LLVM_FLAGS.contains(&name)) => format!("--{flag}").into(),
        _ => argument,
    }
}

/// Which GPU to work for.
#[derive(clap::Args)]
pub struct TargetFlags {
    /// The processor, such as gfx942 or gfx1100
    #[arg(long, value_name = "CPU")]
    pub mcpu: Option<String>,
    /// Features to turn on or off, such as +wavefrontsize64,-xnack
    #[arg(long, value_name = "LIST", default_value = "", hide_default_value = true, allow_hyphen_values = true)]
    pub mattr: String,
    /// Accepted for compatibility with llc and llvm-mc
    #[arg(long, alias = "triple", value_name = "TRIPLE", value_parser = ["amdgcn-amd-amdhsa"])]
    mtriple: Option<String>,
}

//! The flags that choose a GPU, in our spelling and in LLVM's.

use std::ffi::OsString;

use gcn_isa::{Feature, System, Target};

use crate::failure::Failure;

/// The long flags that `llc`, `llvm-mc` and `llvm-tblgen` also take with one dash.
const LLVM_FLAGS: [&str; 11] = [
    "mcpu",
    "mattr",
    "mtriple",
    "triple",
    "filetype",
    "fp-contract",
    "show-encoding",
    "print-records",
    "dump-json",
    "null-backend",
    "write-if-changed",
];

/// Respells `-mcpu=gfx942` as `--mcpu=gfx942`, and leaves every other argument alone.
pub fn with_two_dashes(argument: OsString) -> OsString {
    match argument.to_str().and_then(|text| text.strip_prefix('-')) {
        Some(flag) if flag.split('=').next().is_some_and(|name| LLVM_FLAGS.contains(&name)) => {
            format!("--{flag}").into()
        }
        _ => argument,
    }
}

// Which GPU to work for.
#[derive(clap::Args)]
pub struct TargetFlags {
    /// The processor, such as gfx942 or gfx1100
    #[arg(long, value_name = "CPU")]
    pub mcpu: Option<String>,
    /// Features to turn on or off, such as +wavefrontsize64,-xnack
    #[arg(long, value_name = "LIST", default_value = "", hide_default_value = true, allow_hyphen_values = true)]
    pub mattr: String,
    /// amdgcn-amd-amdhsa, or for shaders amdgcn-mesa-mesa3d or amdgcn-- [default: the input's]
    #[arg(long, alias = "triple", value_name = "TRIPLE", value_parser = parse_triple)]
    pub mtriple: Option<System>,
}

fn parse_triple(triple: &str) -> Result<System, &'static str> {
    let system = System::of_triple(triple).filter(|_| triple.split('-').next() == Some("amdgcn"));
    system.ok_or("the triples are amdgcn-amd-amdhsa, amdgcn-mesa-mesa3d and amdgcn--")
}

impl TargetFlags {
    /// The target of the flags. Without `--mcpu`, the processor is the one that the input states.
    pub fn or_stated<'a>(&'a self, stated: impl FnOnce() -> Option<&'a str>) -> Result<Target, Failure> {
        let missing = || Failure::usage("the input names no processor; choose one, as in --mcpu gfx942");
        let failure = if self.mcpu.is_some() { Failure::usage } else { Failure::input };
        Target::new(self.mcpu.as_deref().or_else(stated).ok_or_else(missing)?, &self.mattr).map_err(failure)
    }

    /// The target of the code object `file` with the options of `--mattr`. `--mcpu` must name its processor.
    pub fn applied_to(&self, actual: Target, file: &str) -> Result<Target, Failure> {
        let name = actual.processor().name;
        if self.or_stated(|| Some(name))?.processor().name != name {
            return Err(Failure::input(format_args!("{file} is for {name}; leave --mcpu out")));
        }
        let modes = [Feature::Wave64, Feature::CuMode].into_iter().filter(|&mode| actual.has(mode));
        let modes: String = modes.filter_map(Feature::attribute).flat_map(|mode| ["+", mode, ","]).collect();
        Target::new(&actual.name(), &(modes + &self.mattr)).map_err(Failure::usage)
    }
}

//! A compiler back end for AMD GPUs: LLVM IR in, a code object out, with no LLVM and no linker.
//!
//! This compiles a kernel, and runs it on the emulator:
//!
//! ```
#![doc = include_str!("../examples/compile_and_run.rs")]
//! ```
//!
//! | To | Use |
//! |---|---|
//! | compile LLVM IR | [`Compiler::compile`], with [`Options`] |
//! | link several inputs, or device libraries | [`Compiler::compile_all`] and [`Compiler::with_library`] |
//! | build a kernel without LLVM IR | [`mir::Builder`] and [`Compiler::compile_module`] |
//! | add patterns | [`gcn_pattern`], [`Compiler::with_patterns`] and [`check_patterns`] |
//! | assemble and disassemble | [`assemble`] and [`disassemble`] |
//! | run a kernel | [`emulator::Launch`] |
//!
//! The default feature `cli` builds the command. A library turns it off with `default-features = false`.

mod archives;
mod compiler;
mod emit;
mod error;
mod explain;
mod front;
mod inline_assembly;
mod machine_code;
mod named_calls;
mod options;
mod pipeline;
mod report;
mod shaders;
mod targets;
mod timings;

pub use archives::with_needed_members;
pub use compiler::{Compiled, Compiler, Input, Library};
pub use error::Error;
pub use explain::Question;
pub use gcn_check::{self as check, PatternFiles, check_patterns};
pub use gcn_isa::rules::Patterns;
pub use gcn_macros::gcn_pattern;
pub use gcn_mc::emit::FileType;
pub use gcn_reader::is_gpu_bitcode;
pub use gcn_regbank::Mode as BankMode;
pub use machine_code::{assemble, disassemble};
pub use options::{Contraction, Options};
pub use pipeline::{PASSES, Pass};
pub use report::{KernelReport, Limit};
pub use timings::Timings;
pub use {gcn_emulator as emulator, gcn_isa as isa, gcn_mc as mc, gcn_mir as mir};
#[doc(hidden)]
pub use {gcn_isa::with_vocabulary, gcn_macros::compile_pattern};

/// The version of this crate.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
/// Changes with every edit to `defs/` or to the back end. It belongs in the key of a cache of compiled kernels.
pub const FINGERPRINT: &str = env!("GCN_FINGERPRINT");

const _: () = {
    const fn is_shareable<T: Send + Sync>() {}
    is_shareable::<(Compiler, Compiled, Error)>();
};

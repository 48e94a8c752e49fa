//! A compiler back end for AMD GPUs: LLVM IR in, a code object out, with no LLVM and no linker.
//!
//! ```
//! let source = "
//!     define amdgpu_kernel void @answer(ptr addrspace(1) %out) {
//!       store i32 42, ptr addrspace(1) %out
//!       ret void
//!     }";
//! let compiler = gcn::Compiler::new(gcn::Options { cpu: Some("gfx1100".into()), ..Default::default() });
//! let compiled = compiler.compile(source.as_bytes())?;
//! assert!(compiled.bytes.starts_with(b"\x7fELF"));
//! assert_eq!(compiled.kernels[0].name, "answer");
//! # Ok::<(), gcn::Error>(())
//! ```

mod assembly;
mod compiler;
mod emit;
mod error;
mod explain;
mod options;
mod pipeline;
mod targets;
mod timings;

pub use compiler::{Compiled, Compiler, KernelReport};
pub use error::Error;
pub use explain::Question;
pub use gcn_check::{self as check, check_patterns};
pub use gcn_isa::rules::Patterns;
pub use gcn_macros::gcn_pattern;
pub use gcn_mc::emit::FileType;
pub use gcn_regbank::Mode as BankMode;
pub use options::{Contraction, Options};
pub use pipeline::{PASSES, Pass};
pub use timings::Timings;
pub use {gcn_emulator as emulator, gcn_isa as isa, gcn_mc as mc, gcn_mir as mir};
#[doc(hidden)]
pub use {gcn_isa::with_vocabulary, gcn_macros::compile_pattern};

//! Reads LLVM IR, as text or as bitcode, straight into generic MIR.
//!
//! `ir` knows what LLVM IR means. `text` and `bitcode` know only how it is written, and both drive `ir`, so that the
//! two forms of a module give the same MIR. Each reads the declarations first and the bodies after them, so that
//! nothing but a function's own values and labels is ever used before it is known.
//!
//! ```
//! let module = gcn_reader::read(b"define amdgpu_kernel void @empty() { ret void }")?;
//! assert!(module.functions[0].attributes.is_kernel);
//! # Ok::<(), Box<gcn_mir::Error>>(())
//! ```

mod bitcode;
mod error;
mod ir;
mod limits;
mod text;

use std::num::NonZeroUsize;

use gcn_mir::{Error, Module, Result, Workers};

pub use bitcode::is_bitcode;

/// Reads a module of LLVM 15 to 24.
///
/// Everything but dominance is checked. Offsets, in errors and in the MIR, count bytes of `input`. As they mean little
/// to a person in bitcode, an error in a body then also names its function.
pub fn read(input: &[u8]) -> Result<Module> {
    read_with(input, &Workers::new(Some(NonZeroUsize::MIN)))
}

/// The same, with the bodies of a long text shared among threads.
pub fn read_with(input: &[u8], workers: &Workers) -> Result<Module> {
    if input.len() > limits::INPUT_BYTES {
        return Err(Error::unsupported(0, "an input of over 2 GiB"));
    }
    if input.starts_with(b"\xff\xfe") || input.starts_with(b"\xfe\xff") {
        return Err(Error::invalid(0, "this text is in UTF-16").with_help("save it as UTF-8"));
    }
    if is_bitcode(input) { bitcode::read(input) } else { text::read(input, workers) }
}

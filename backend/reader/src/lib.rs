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
mod bodies;
mod error;
mod ir;
mod library;
mod limits;
mod text;

use std::num::NonZeroUsize;

use gcn_mir::{Error, Module, Result, Workers};

pub use bitcode::is_bitcode;
pub use library::{Library, Names};

/// How to go through the bodies of a module.
#[derive(Clone, Copy)]
pub struct Reading<'a> {
    /// The threads that share them.
    pub workers: &'a Workers,
    /// Called each time that some megabytes of the input have been passed, few of which will be looked at again.
    pub release: &'a (dyn Fn() + Sync),
}

impl<'a> Reading<'a> {
    /// On these threads, with nothing to release.
    pub fn on(workers: &'a Workers) -> Self {
        Self { workers, release: &|| () }
    }
}

/// An input whose declarations have been read.
trait Source: Send {
    fn translator(&mut self) -> &mut ir::Translator;

    /// Adds the function whose body has this number to the module, or else its refusal.
    fn read_body(&mut self, body: usize) -> Result<()>;

    /// Reads the module's notes and all bodies, once all symbols are there.
    fn read_rest(&mut self, reading: Reading<'_>) -> Result<()>;
}

/// Reads a module of LLVM 15 to 24.
///
/// Everything but dominance is checked. Offsets, in errors and in the MIR, count bytes of `input`. As they mean little
/// to a person in bitcode, an error in a body then also names its function.
pub fn read(input: &[u8]) -> Result<Module> {
    let module = read_with(input, Reading::on(&Workers::new(Some(NonZeroUsize::MIN))))?;
    module.check_supported()?;
    Ok(module)
}

/// The same, with the bodies shared among threads. What is not supported in one function or variable is no error yet,
/// but its [refusal](gcn_mir::SymbolData::refusal).
pub fn read_with(input: &[u8], reading: Reading<'_>) -> Result<Module> {
    let mut source = open(input)?;
    source.translator().keeps_lines = true;
    let outcome = source.translator().make_symbols().and_then(|()| source.read_rest(reading));
    outcome.map_err(|error| source.translator().placed(error))?;
    Ok(std::mem::take(source.translator().module()))
}

/// Whether an input is bitcode that names an AMD GPU as its target.
pub fn is_gpu_bitcode(input: &[u8]) -> bool {
    bitcode::triple(input).is_some_and(|triple| triple.starts_with(b"amdgcn-") || triple.starts_with(b"amdgpu"))
}

fn open(input: &[u8]) -> Result<Box<dyn Source + '_>> {
    if input.len() > limits::INPUT_BYTES {
        return Err(Error::unsupported(0, "an input of over 2 GiB"));
    }
    if input.starts_with(b"\xff\xfe") || input.starts_with(b"\xfe\xff") {
        return Err(Error::invalid(0, "this text is in UTF-16").with_help("save it as UTF-8"));
    }
    Ok(if is_bitcode(input) { Box::new(bitcode::Bitcode::open(input)?) } else { Box::new(text::Text::open(input)?) })
}

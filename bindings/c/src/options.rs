//! The options of a compilation.

use std::ffi::c_char;
use std::num::NonZeroUsize;

use gcn::{Compiler, Contraction, FileType, Options};

use crate::GcnPatterns;
use crate::result::Failure;

/// The kinds of file to write.
#[repr(C)]
pub enum GcnFileType {
    /// A code object that HIP and HSA load as it is.
    Hsaco,
    /// A relocatable object.
    Obj,
    /// Assembly text.
    Asm,
}

/// How to compile. Zeros are the defaults.
#[repr(C)]
pub struct GcnOptions {
    /// The processor, such as "gfx942". If it is null, the input must name one.
    pub cpu: *const c_char,
    /// Features to turn on or off, such as "+wavefrontsize64,-xnack", or null.
    pub features: *const c_char,
    /// A `GcnFileType`.
    pub file_type: u32,
    /// The most threads to compile functions on, or 0 for one for each core.
    pub threads: u32,
    /// Skips the passes that only improve the code, as -O0 does.
    pub no_optimization: bool,
    /// Fuses multiplications and additions even without the `contract` flag.
    pub contract: bool,
    /// Checks the result of every pass.
    pub verify: bool,
    /// Does the work of `opt -O3` first, as -O3 does.
    pub optimize_ir: bool,
    /// Patterns to try before the built-in ones, or null.
    pub patterns: *const GcnPatterns,
    /// The bytes of LDS that launches will add, which limit occupancy. The code is right with any amount.
    pub dynamic_lds: u32,
}

impl GcnOptions {
    pub(crate) unsafe fn compiler(options: *const Self) -> Result<Compiler, Failure> {
        let compiler = Compiler::new(unsafe { Self::read(options)? });
        Ok(match unsafe { options.as_ref().and_then(|options| options.patterns.as_ref()) } {
            Some(patterns) => compiler.with_patterns(&patterns.files.patterns),
            None => compiler,
        })
    }

    pub(crate) unsafe fn read(options: *const Self) -> Result<Options, Failure> {
        let Some(options) = (unsafe { options.as_ref() }) else { return Ok(Options::default()) };
        let file_type = [FileType::Hsaco, FileType::Obj, FileType::Asm].get(options.file_type as usize).copied();
        Ok(Options {
            cpu: unsafe { crate::string(options.cpu) },
            features: unsafe { crate::string(options.features) }.unwrap_or_default(),
            file_type: file_type.ok_or_else(|| Failure::wrong_call("file_type is not a GcnFileType"))?,
            threads: NonZeroUsize::new(options.threads as usize),
            optimize: !options.no_optimization,
            contraction: if options.contract { Contraction::Fast } else { Contraction::Flagged },
            verify: options.verify,
            dynamic_lds: options.dynamic_lds,
            optimize_ir: options.optimize_ir,
            ..Options::default()
        })
    }
}

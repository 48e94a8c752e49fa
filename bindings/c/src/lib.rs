//! gcn as a C library. `include/gcn.h` is made from this crate.
//!
//! Every function may be called from any thread. A panic becomes [`GcnStatus::InternalError`].

#![allow(unsafe_code)]

mod linking;
mod options;
mod patterns;
mod result;
mod run;

use std::ffi::{CStr, CString, c_char, c_void};
use std::sync::LazyLock;

pub use linking::{GcnInput, GcnLibrary};
pub use options::{GcnFileType, GcnOptions};
pub use patterns::GcnPatterns;
use result::Failure;
pub use result::{GcnKernel, GcnResult, GcnStatus};
pub use run::{GcnArgument, GcnArgumentKind, GcnLaunch};

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn gcn_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Changes with every edit to the back end. It belongs in the key of a cache of compiled kernels.
#[unsafe(no_mangle)]
pub extern "C" fn gcn_fingerprint() -> *const c_char {
    static TEXT: LazyLock<CString> = LazyLock::new(|| CString::new(gcn::FINGERPRINT).unwrap_or_default());
    TEXT.as_ptr()
}

/// Compiles LLVM IR, as text or bitcode. The result has the file and its kernels.
///
/// # Safety
///
/// `source` must point at `size` bytes. `options` must be null or valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gcn_compile(source: *const c_void, size: usize, options: *const GcnOptions) -> *mut GcnResult {
    GcnResult::of(|| {
        let (source, compiler) = unsafe { (slice(source.cast(), size)?, GcnOptions::compiler(options)?) };
        let compiled = compiler.compile(source).map_err(|error| Failure::about(&error, source))?;
        Ok((compiled.bytes, compiled.kernels))
    })
}

/// Assembles text in LLVM's AMDGPU syntax. Of the options, the processor, the features and the file type count.
///
/// # Safety
///
/// `text` must point at `size` bytes. `options` must be null or valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gcn_assemble(text: *const c_char, size: usize, options: *const GcnOptions) -> *mut GcnResult {
    GcnResult::of(|| {
        let (text, options) = unsafe { (slice(text.cast(), size)?, GcnOptions::read(options)?) };
        let object = gcn::assemble(&String::from_utf8_lossy(text), &options);
        Ok((object.map_err(|error| Failure::about(&error, text))?, Vec::new()))
    })
}

/// Prints a code object as assembly text.
///
/// # Safety
///
/// `object` must point at `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gcn_disassemble(object: *const c_void, size: usize) -> *mut GcnResult {
    GcnResult::of(|| {
        let object = unsafe { slice(object.cast(), size)? };
        Ok((gcn::disassemble(object).map_err(|error| Failure::about(&error, object))?.into_bytes(), Vec::new()))
    })
}

/// The caller's array, which may be null if it is empty.
unsafe fn slice<'a, T>(items: *const T, count: usize) -> Result<&'a [T], Failure> {
    match (items.is_null(), count) {
        (_, 0) => Ok(&[]),
        (true, _) => Err(Failure::wrong_call("a null pointer has a size")),
        (false, _) => Ok(unsafe { std::slice::from_raw_parts(items, count) }),
    }
}

/// The caller's string, unless it is null.
unsafe fn string(text: *const c_char) -> Option<String> {
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned())
}

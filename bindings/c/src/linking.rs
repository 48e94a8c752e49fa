//! Several inputs, and libraries.

use std::ffi::{c_char, c_void};

use gcn::{Input, Library};

use crate::result::Failure;
use crate::{GcnOptions, GcnResult, slice, string};

/// A file: LLVM IR as text or bitcode, or TableGen.
#[repr(C)]
pub struct GcnInput {
    /// What messages call it, or null.
    pub name: *const c_char,
    /// Its contents.
    pub data: *const c_void,
    /// Their size.
    pub size: usize,
}

impl GcnInput {
    pub(crate) unsafe fn read(&self) -> Result<(String, &[u8]), Failure> {
        unsafe { Ok((string(self.name).unwrap_or_else(|| "input".into()), slice(self.data.cast(), self.size)?)) }
    }
}

/// LLVM IR from which a compilation takes only what it needs. Threads can share it, and each part is read once.
pub struct GcnLibrary(Library);

/// Sets `*library` to a library with a copy of the input, or to null if that fails.
///
/// # Safety
///
/// Both pointers must be valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gcn_library_new(input: *const GcnInput, library: *mut *mut GcnLibrary) -> *mut GcnResult {
    GcnResult::of(|| {
        let (Some(input), false) = (unsafe { input.as_ref() }, library.is_null()) else {
            return Err(Failure::wrong_call("a pointer is null"));
        };
        unsafe { library.write(std::ptr::null_mut()) };
        let (name, bytes) = unsafe { input.read()? };
        let made = Library::new(&name, bytes.to_vec()).map_err(|error| Failure::about(&error, bytes))?;
        unsafe { library.write(Box::into_raw(Box::new(GcnLibrary(made)))) };
        Ok(Default::default())
    })
}

/// Frees a library. Null is ignored.
///
/// # Safety
///
/// It must come from `gcn_library_new`, and must not be used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gcn_library_free(library: *mut GcnLibrary) {
    if !library.is_null() {
        drop(unsafe { Box::from_raw(library) });
    }
}

/// Links the inputs whole, takes what they lack from the first library that has it, and compiles all that to one file.
///
/// # Safety
///
/// Each array must have as many valid items as its count says. `options` must be null or valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gcn_compile_all(
    inputs: *const GcnInput,
    input_count: usize,
    libraries: *const *mut GcnLibrary,
    library_count: usize,
    options: *const GcnOptions,
) -> *mut GcnResult {
    GcnResult::of(|| {
        let mut compiler = unsafe { GcnOptions::compiler(options)? };
        for library in unsafe { slice(libraries, library_count)? } {
            let library = unsafe { library.as_ref() }.ok_or_else(|| Failure::wrong_call("a library is null"))?;
            compiler = compiler.with_library(&library.0);
        }
        let read = unsafe { slice(inputs, input_count)? }.iter().map(|input| unsafe { input.read() });
        let read = read.collect::<Result<Vec<_>, _>>()?;
        let inputs: Vec<Input<'_>> = read.iter().map(|(name, bytes)| Input { name, bytes }).collect();
        let compiled = compiler.compile_all(&inputs).map_err(|error| Failure::about(&error, &[]))?;
        Ok((compiled.bytes, compiled.kernels))
    })
}

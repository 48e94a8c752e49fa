//! Patterns from TableGen files.

use std::ffi::{CString, c_char};
use std::path::Path;

use gcn::PatternFiles;
use gcn::check::Source;

use crate::result::Failure;
use crate::{GcnInput, GcnResult, GcnStatus, slice};

/// The patterns of some TableGen files, for `GcnOptions`. They stay in memory until the process ends, so load them once.
pub struct GcnPatterns {
    pub(crate) files: PatternFiles,
    fingerprint: CString,
}

/// Reads and checks TableGen files, and sets `*patterns` to their patterns, or to null if that fails.
///
/// The result's data is a line of text for each pattern that the check could not reach.
///
/// # Safety
///
/// The array must have as many valid items as its count says, and `patterns` must be valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gcn_patterns_load(
    files: *const GcnInput,
    file_count: usize,
    patterns: *mut *const GcnPatterns,
) -> *mut GcnResult {
    GcnResult::of(|| {
        if patterns.is_null() {
            return Err(Failure::wrong_call("a pointer is null"));
        }
        unsafe { patterns.write(std::ptr::null()) };
        let mut texts = Vec::new();
        for file in unsafe { slice(files, file_count)? } {
            let (name, bytes) = unsafe { file.read()? };
            let text = str::from_utf8(bytes)
                .map_err(|error| Failure::new(GcnStatus::InvalidInput, format_args!("{name}: {error}")))?;
            texts.push((name, text));
        }
        let sources: Vec<Source<'_>> = texts.iter().map(|(name, text)| Source::Text(Path::new(name), text)).collect();
        let files = PatternFiles::load(&sources).map_err(Failure::rendered)?;
        let warnings = files.warnings().join("\n");
        let fingerprint = CString::new(files.fingerprint.as_str()).expect("it has only digits");
        unsafe { patterns.write(Box::into_raw(Box::new(GcnPatterns { files, fingerprint }))) };
        Ok((warnings.into_bytes(), Vec::new()))
    })
}

/// Text that changes with the files, for the key of a cache of compiled kernels. Null gives null.
///
/// # Safety
///
/// `patterns` must be null or come from `gcn_patterns_load`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gcn_patterns_fingerprint(patterns: *const GcnPatterns) -> *const c_char {
    unsafe { patterns.as_ref() }.map_or(std::ptr::null(), |patterns| patterns.fingerprint.as_ptr())
}

//! What every call returns, and who owns it.

use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use gcn::{Error, KernelReport};

/// How a call went.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum GcnStatus {
    /// It succeeded.
    Ok,
    /// The input is wrong.
    InvalidInput,
    /// The options or the arguments are wrong.
    WrongCall,
    /// The emulator stopped the kernel.
    Stopped,
    /// The input or the processor may be valid, but gcn does not support it. Another compiler may.
    Unsupported,
    /// A bug in gcn.
    InternalError,
}

/// What a kernel takes of the GPU, with the functions that it calls.
#[repr(C)]
pub struct GcnKernel {
    /// Its name.
    pub name: *const c_char,
    /// The SGPRs that a wave is given.
    pub sgprs: u32,
    /// Its VGPRs.
    pub vgprs: u32,
    /// Its AGPRs.
    pub agprs: u32,
    /// How many SGPRs were spilled.
    pub spilled_sgprs: u32,
    /// How many VGPRs were spilled.
    pub spilled_vgprs: u32,
    /// Its LDS, without what the launch adds.
    pub lds_bytes: u32,
    /// The scratch memory of each lane.
    pub scratch_bytes: u32,
    /// How many of its waves can share a SIMD.
    pub occupancy: u32,
}

/// The outcome of a call. It is never null. All that it points at lives until `gcn_result_free`.
#[repr(C)]
pub struct GcnResult {
    /// How the call went.
    pub status: GcnStatus,
    /// The diagnostic, which is empty after success.
    pub message: *const c_char,
    /// The output, and after it a zero byte.
    pub data: *const u8,
    /// The size of the output, without that byte.
    pub size: usize,
    /// The kernels that were compiled.
    pub kernels: *const GcnKernel,
    /// How many there are.
    pub kernel_count: usize,
}

/// A result with all that it points at. The caller sees only the first field.
#[repr(C)]
struct Owned {
    result: GcnResult,
    _storage: (CString, Vec<u8>, Vec<GcnKernel>, Vec<CString>),
}

pub(crate) struct Failure {
    status: GcnStatus,
    message: String,
}

impl Failure {
    pub fn new(status: GcnStatus, cause: impl Display) -> Self {
        Self { status, message: format!("error: {cause}") }
    }

    /// Bad input, with a message that is complete.
    pub fn rendered(message: impl Display) -> Self {
        Self { status: GcnStatus::InvalidInput, message: message.to_string() }
    }

    pub fn wrong_call(cause: impl Display) -> Self {
        Self::new(GcnStatus::WrongCall, cause)
    }

    pub fn about(error: &Error, input: &[u8]) -> Self {
        let status = match error {
            _ if error.is_unsupported() => GcnStatus::Unsupported,
            Error::Target(_) | Error::NoProcessor => GcnStatus::WrongCall,
            _ => GcnStatus::InvalidInput,
        };
        Self { status, message: error.render("input", input) }
    }
}

impl GcnResult {
    /// Does a call's work, and lets no panic out.
    pub(crate) fn of(work: impl FnOnce() -> Result<(Vec<u8>, Vec<KernelReport>), Failure>) -> *mut Self {
        let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
            let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Err(Failure::new(GcnStatus::InternalError, format_args!("a bug in gcn: {}", cause.unwrap_or("a panic"))))
        });
        let (status, message, (mut data, reports)) = match outcome {
            Ok(output) => (GcnStatus::Ok, CString::default(), output),
            Err(failure) => (failure.status, c_string(&failure.message), Default::default()),
        };
        let size = data.len();
        data.push(0);
        let names: Vec<CString> = reports.iter().map(|report| c_string(&report.name)).collect();
        let kernels: Vec<GcnKernel> = reports.iter().zip(&names).map(describe).collect();
        let result = Self {
            status,
            message: message.as_ptr(),
            data: data.as_ptr(),
            size,
            kernels: kernels.as_ptr(),
            kernel_count: kernels.len(),
        };
        Box::into_raw(Box::new(Owned { result, _storage: (message, data, kernels, names) })).cast()
    }
}

fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\\00")).unwrap_or_default()
}

fn describe((report, name): (&KernelReport, &CString)) -> GcnKernel {
    let resources = &report.resources;
    GcnKernel {
        name: name.as_ptr(),
        sgprs: resources.total_sgprs(report.target),
        vgprs: resources.vgprs,
        agprs: resources.agprs,
        spilled_sgprs: resources.spilled_sgprs,
        spilled_vgprs: resources.spilled_vgprs,
        lds_bytes: resources.lds_bytes,
        scratch_bytes: resources.scratch_bytes,
        occupancy: report.occupancy,
    }
}

/// Frees a result. Null is ignored.
///
/// # Safety
///
/// The result must come from this library, and must not be used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gcn_result_free(result: *mut GcnResult) {
    if !result.is_null() {
        drop(unsafe { Box::from_raw(result.cast::<Owned>()) });
    }
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::{GcnResult, GcnStatus, gcn_result_free};

    #[test]
    fn a_panic_becomes_a_status() {
        let result = GcnResult::of(|| panic!("on purpose"));
        let (status, message) = unsafe { ((*result).status, CStr::from_ptr((*result).message).to_owned()) };
        unsafe { gcn_result_free(result) };
        assert_eq!((status, &*message), (GcnStatus::InternalError, c"error: a bug in gcn: on purpose"));
    }
}

//! Runs a kernel on the emulator.

use std::ffi::{c_char, c_void};

use gcn::emulator::{Argument, Error, Launch};

use crate::result::Failure;
use crate::{GcnResult, GcnStatus, slice};

/// The kinds of argument.
#[repr(C)]
pub enum GcnArgumentKind {
    /// A pointer to global memory that holds the bytes. The kernel's changes are copied back.
    Buffer,
    /// A value with these bytes.
    Value,
    /// A null pointer.
    Null,
    /// A pointer to `size` bytes of LDS.
    Lds,
}

/// An explicit argument of a kernel.
#[repr(C)]
pub struct GcnArgument {
    /// A `GcnArgumentKind`.
    pub kind: u32,
    /// The bytes of a buffer or of a value.
    pub data: *mut c_void,
    /// How many there are.
    pub size: usize,
}

/// One launch of a kernel.
#[repr(C)]
pub struct GcnLaunch {
    /// The kernel's name, or null for the only one.
    pub kernel: *const c_char,
    /// The number of work-items in each dimension. Unused dimensions are zero.
    pub global: [u32; 3],
    /// The size of a workgroup in each dimension.
    pub local: [u32; 3],
    /// Bytes of LDS beyond what the kernel declares.
    pub dynamic_lds: u32,
    /// The explicit arguments.
    pub arguments: *const GcnArgument,
    /// How many there are.
    pub argument_count: usize,
}

/// Runs a kernel of a code object on the emulator. Buffers change only if it runs to its end.
///
/// # Safety
///
/// `object` must point at `size` bytes. `launch` and all that it points at must be valid, and its buffers writable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gcn_run(object: *const c_void, size: usize, launch: *const GcnLaunch) -> *mut GcnResult {
    GcnResult::of(|| {
        let given = unsafe { launch.as_ref() }.ok_or_else(|| Failure::wrong_call("the launch is null"))?;
        let (object, places) = unsafe { (slice(object.cast(), size)?, slice(given.arguments, given.argument_count)?) };
        let arguments = places.iter().map(|place| unsafe { place.read() }).collect::<Result<_, _>>()?;
        let dimensions = given.global.iter().rposition(|&count| count != 0).map_or(0, |last| last + 1);
        let mut launch = Launch::new(&given.global[..dimensions], &given.local[..dimensions], arguments);
        (launch.kernel, launch.dynamic_lds) = (unsafe { crate::string(given.kernel) }, given.dynamic_lds);
        launch.run(object).map_err(|error| match error {
            Error::CodeObject(_) => Failure::new(GcnStatus::InvalidInput, error),
            Error::Launch(_) => Failure::wrong_call(error),
            Error::Stopped(_) => Failure::new(GcnStatus::Stopped, error),
        })?;
        for (place, argument) in places.iter().zip(&launch.arguments) {
            if let Some(bytes) = argument.as_buffer().filter(|bytes| !bytes.is_empty()) {
                unsafe { place.data.copy_from(bytes.as_ptr().cast(), place.size.min(bytes.len())) };
            }
        }
        Ok(Default::default())
    })
}

impl GcnArgument {
    unsafe fn read(&self) -> Result<Argument, Failure> {
        let bytes = || unsafe { slice(self.data.cast::<u8>(), self.size) }.map(Vec::from);
        Ok(match self.kind {
            kind if kind == GcnArgumentKind::Buffer as u32 => Argument::Buffer(bytes()?),
            kind if kind == GcnArgumentKind::Value as u32 => Argument::Value(bytes()?),
            kind if kind == GcnArgumentKind::Null as u32 => Argument::Null,
            kind if kind == GcnArgumentKind::Lds as u32 => Argument::Lds(self.size.try_into().unwrap_or(u32::MAX)),
            _ => return Err(Failure::wrong_call("an argument's kind is not a GcnArgumentKind")),
        })
    }
}

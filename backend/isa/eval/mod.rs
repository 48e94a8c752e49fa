//! What the pure operations of `defs/generic/` compute.
//!
//! Each has one function here, with the operation's name and generic over its types. The emulator's generated code
//! calls them directly; [`fold`] calls them by opcode, for the constant folder and the check of patterns.

/// Makes each function public and inline. Its documentation is that of the operation in `defs/`.
macro_rules! operations {
    ($(fn $name:ident $(<$($ty:ident: $bound:ident),+>)? ($($arg:ident: $arg_ty:ty),+) -> $result:ty $body:block)*) => {$(
        #[doc = concat!("Computes the operation `", stringify!($name), "`.")]
        #[inline]
        pub fn $name $(<$($ty: $bound),+>)? ($($arg: $arg_ty),+) -> $result $body
    )*};
}

mod float;
mod fold;
mod hardware_float;
mod hardware_integer;
mod integer;
mod scalar;
#[cfg(test)]
mod tests;

pub use fold::fold;
pub use scalar::{Bf16, F16, Float, Int, Scalar, Short, nearest_magnitude, power_of_two};
// A new operation needs only its line in `defs/` and its function.
pub use {float::*, hardware_float::*, hardware_integer::*, integer::*};

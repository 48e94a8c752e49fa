//! The fields of the kernel descriptor, from `defs/descriptor.td`.

use crate::table::{Text, generated};
use crate::target::{Feature, Target};

generated!("descriptor");

/// The value of a field that no directive sets.
#[derive(Clone, Copy)]
enum Initial {
    Value(u32),
    SetWith(Feature),
    SetWithout(Feature),
    Required,
}

struct FieldInfo {
    directive: Option<Text>,
    bit: Option<u16>,
    width: u8,
    user_sgprs: u8,
    initial: Initial,
    /// The bit of each processor that has it.
    processors: u64,
}

impl DescriptorField {
    #[inline]
    fn info(self) -> &'static FieldInfo {
        &FIELDS[self as usize]
    }

    /// Whether the target has it.
    #[inline]
    pub fn exists_on(self, target: Target) -> bool {
        self.info().processors >> target.processor & 1 != 0
    }

    /// The directive that sets it, such as `.amdhsa_kernarg_size`. A field that is computed from others has none.
    pub fn directive(self) -> Option<&'static str> {
        self.info().directive.map(Text::get)
    }

    /// Its first bit in the descriptor. A directive that only goes into a computed field has none.
    #[inline]
    pub fn first_bit(self) -> Option<usize> {
        self.info().bit.map(usize::from)
    }

    /// The largest value that it can have.
    #[inline]
    pub fn max_value(self) -> u32 {
        u32::MAX >> (32 - self.info().width)
    }

    /// How many user SGPRs a wave gets for each unit of its value.
    #[inline]
    pub fn user_sgprs(self) -> u32 {
        self.info().user_sgprs.into()
    }

    /// Its value without a directive, or `None` if the directive is required.
    #[inline]
    pub fn default_on(self, target: Target) -> Option<u32> {
        match self.info().initial {
            Initial::Value(value) => Some(value),
            Initial::SetWith(feature) => Some(target.has(feature).into()),
            Initial::SetWithout(feature) => Some((!target.has(feature)).into()),
            Initial::Required => None,
        }
    }
}

//! The answers to what the conditions of patterns ask, in every stage.

use gcn_isa::Queries;
use gcn_mir::{Function, InstFlags, Value};

/// The operation that a pattern is tried on.
pub struct Root<'a, Zeros> {
    /// Its function.
    pub func: &'a Function,
    /// Its flags.
    pub flags: InstFlags,
    /// Gives the bits of a value that the pass knows to be clear.
    pub zeros: Zeros,
}

/// The flags of the instruction that defines a value.
pub fn flags_of(func: &Function, value: Value) -> InstFlags {
    func.def_inst(value).map_or(InstFlags::empty(), |def| func[def].flags)
}

impl<Zeros: Fn(Value) -> u64> Queries<Value> for Root<'_, Zeros> {
    #[inline]
    fn known_zeros(&self, value: Value) -> u64 {
        (self.zeros)(value) & crate::known_bits::ones(self.func.ty(value).scalar_bits())
    }

    fn has_nsw(&self, value: Value) -> bool {
        flags_of(self.func, value).contains(InstFlags::NSW)
    }

    fn has_nuw(&self, value: Value) -> bool {
        flags_of(self.func, value).contains(InstFlags::NUW)
    }

    fn contracts_with(&self, value: Value) -> bool {
        (flags_of(self.func, value) & self.flags).contains(InstFlags::CONTRACT)
    }

    fn is_nsw(&self) -> bool {
        self.flags.contains(InstFlags::NSW)
    }

    fn ignores_nan(&self) -> bool {
        self.flags.contains(InstFlags::NNAN)
    }

    fn ignores_zero_sign(&self) -> bool {
        self.flags.contains(InstFlags::NSZ)
    }

    fn allows_reciprocal(&self) -> bool {
        self.flags.contains(InstFlags::ARCP)
    }

    fn is_approximate(&self) -> bool {
        self.flags.contains(InstFlags::AFN)
    }

    fn allows_1_ulp(&self) -> bool {
        self.flags.contains(InstFlags::ULP1)
    }

    fn allows_3_ulp(&self) -> bool {
        self.flags.contains(InstFlags::ULP2_5)
    }

    fn is_disjoint(&self) -> bool {
        self.flags.contains(InstFlags::DISJOINT)
    }

    fn flushes_f32(&self) -> bool {
        let mode = self.func.attributes.denormals_f32;
        mode.flush_sources && mode.flush_results
    }

    fn may_flush_f32(&self) -> bool {
        self.func.attributes.denormals_f32.may_flush()
    }
}

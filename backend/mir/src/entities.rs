//! Four-byte handles into a function's and a module's vectors.

use cranelift_entity::entity_impl;

macro_rules! handle {
    ($(#[$doc:meta])* $name:ident, $prefix:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(u32);
        entity_impl!($name, $prefix);

        impl $name {
            /// The handle with this number.
            #[inline]
            pub const fn at(index: usize) -> Self {
                Self(index as u32)
            }

            /// The handle's number, to index a dense side table.
            #[inline]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

handle!(
    /// An SSA value or a constant. Meaningful only in the function that created it.
    Value,
    "%"
);
handle!(
    /// An instruction. It keeps its handle when it moves within its function.
    Inst,
    "inst."
);
handle!(
    /// A basic block. Its number is its place in the function, so reordering renumbers.
    Block,
    "bb."
);
handle!(
    /// A function or a global of a module.
    Symbol,
    "symbol."
);

impl Block {
    /// Where every function starts. It has no predecessors.
    pub const ENTRY: Self = Self(0);
}

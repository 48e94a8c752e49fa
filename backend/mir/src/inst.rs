//! An instruction, apart from its operands.

use std::ops::Range;

use gcn_isa::{Flags, Opcode, Type};

use crate::Memory;

bitflags::bitflags! {
    /// What an operation may assume, with the meanings of LLVM's flags.
    #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
    pub struct InstFlags: u16 {
        /// No unsigned wrap.
        const NUW = 1 << 0;
        /// No signed wrap. On `G_PTRADD` this is `nusw`, which `inbounds` implies.
        const NSW = 1 << 1;
        /// A division or a shift that drops no set bit.
        const EXACT = 1 << 2;
        /// An `or` whose sources share no bit.
        const DISJOINT = 1 << 3;
        /// The source is not negative.
        const NNEG = 1 << 4;
        /// No source or result is NaN.
        const NNAN = 1 << 5;
        /// No source or result is infinite.
        const NINF = 1 << 6;
        /// The sign of zero does not matter.
        const NSZ = 1 << 7;
        /// A division may become a multiplication by the reciprocal.
        const ARCP = 1 << 8;
        /// It may be fused with a neighbour.
        const CONTRACT = 1 << 9;
        /// It may be approximated.
        const AFN = 1 << 10;
        /// It may be reassociated.
        const REASSOC = 1 << 11;
        /// `!fpmath` allows an error of 1 unit in the last place.
        const ULP1 = 1 << 12;
        /// `!fpmath` allows an error of 2.5 units in the last place. `ULP1` is then set too.
        const ULP2_5 = 1 << 13;
        /// No assumption, but the X half of a VOPD pair. The next instruction is the Y half.
        const DUAL = 1 << 14;
        /// It runs with all lanes active.
        const WHOLE_WAVE = 1 << 15;
    }
}

impl InstFlags {
    /// A `G_MUL` whose factors fit in 24 bits. No product is exact, so the two share a bit and a spelling in MIR text.
    pub const SHORT_FACTORS: Self = Self::EXACT;
    /// Narrows [`Self::WHOLE_WAVE`] to the quads that have an active lane. Selected code has no other use for the bit.
    pub const WHOLE_QUADS: Self = Self::NNEG;
}

/// What an instruction does, and where it came from.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Head {
    /// A generic operation, a pseudo-instruction or a machine instruction.
    pub opcode: Opcode,
    /// What it may assume.
    pub flags: InstFlags,
    /// The type that a generic operation works in: that of its first source, or of a `select`'s arms, or of the data
    /// in memory. After legalization this says how the sources' bits are read, whatever their own types are.
    pub ty: Type,
    /// The access, if it touches memory or is a fence.
    pub memory: Memory,
    /// The byte offset in the input of what it was made for.
    pub source: u32,
}

impl Head {
    /// An instruction with no type, flags or access.
    #[inline]
    pub fn new(opcode: Opcode, source: u32) -> Self {
        Self { opcode, flags: InstFlags::empty(), ty: Type::VOID, memory: Memory::default(), source }
    }

    /// The same, working in `ty`.
    #[inline]
    pub fn typed(self, ty: Type) -> Self {
        Self { ty, ..self }
    }

    /// Whether its results in VGPRs matter in inactive lanes too.
    #[inline]
    pub fn writes_all_lanes(&self) -> bool {
        self.flags.contains(InstFlags::WHOLE_WAVE) | (self.opcode == Opcode::SET_INACTIVE)
    }

    /// Whether it must stay even if nothing uses its results.
    #[inline]
    pub fn has_effect(&self) -> bool {
        let flags = self.opcode.flags();
        flags.intersects(Flags::MAY_STORE | Flags::SIDE_EFFECTS | Flags::TERMINATOR | Flags::WRITES_EXEC)
            || flags.contains(Flags::MAY_LOAD) && !self.memory.is_simple()
    }

    /// Whether it only advises the scheduler. It stays in its block, and anything may move past it.
    #[inline]
    pub fn is_hint(&self) -> bool {
        matches!(self.opcode, Opcode::G_SCHED_GROUP_BARRIER | Opcode::G_IGLP_OPT | Opcode::SCHED_GROUP)
    }
}

bitflags::bitflags! {
    /// The instructions that a `SCHED_GROUP` takes. The bits are those of `llvm.amdgcn.sched.group.barrier`.
    #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
    pub struct SchedulingKinds: u16 {
        /// Those of any ALU.
        const ALU = 1;
        /// Those of the vector ALU that are neither matrix products nor transcendental.
        const VECTOR_ALU = 1 << 1;
        /// Those of the scalar ALU.
        const SCALAR_ALU = 1 << 2;
        /// MFMA and WMMA.
        const MATRIX = 1 << 3;
        /// All accesses to vector memory.
        const VECTOR_MEMORY = 1 << 4;
        /// Its loads.
        const VECTOR_READ = 1 << 5;
        /// Its stores and atomics.
        const VECTOR_WRITE = 1 << 6;
        /// All accesses to the LDS.
        const LDS = 1 << 7;
        /// Its loads.
        const LDS_READ = 1 << 8;
        /// Its stores and atomics.
        const LDS_WRITE = 1 << 9;
        /// Those of the transcendental unit.
        const TRANSCENDENTAL = 1 << 10;
    }
}

/// An instruction. Its operands are a run in the function's pool: results, sources, then named modifiers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct InstData {
    pub head: Head,
    pub start: u32,
    pub def_count: u32,
    pub use_count: u32,
}

// With counts in the place of ends, a run takes one check of its bounds and not two.
impl InstData {
    #[inline]
    pub fn defs(&self) -> Range<usize> {
        self.start as usize..self.start as usize + self.def_count as usize
    }

    #[inline]
    pub fn uses(&self) -> Range<usize> {
        self.defs().end..self.defs().end + self.use_count as usize
    }

    #[inline]
    pub fn operands(&self) -> Range<usize> {
        self.start as usize..self.uses().end
    }
}

const _: () = assert!(size_of::<InstData>() <= 32);

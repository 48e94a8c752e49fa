//! LLVM's convention for calls: which registers hold what, and which of them a callee preserves.

use crate::table::generated;
use crate::{Feature, Inputs, Reg, RegFile, Target, Type};

generated!("convention");

/// The convention on one target.
#[derive(Clone, Copy, Debug)]
pub struct Convention(Target);

impl Target {
    /// How its functions call each other.
    pub fn convention(self) -> Convention {
        Convention(self)
    }
}

impl Convention {
    /// Where a call leaves the address to return to.
    pub const RETURN_ADDRESS: Reg = Reg::new(RegFile::Scalar, RETURN_ADDRESS, 2);
    /// The first free byte of the stack.
    pub const STACK_POINTER: Reg = Reg::new(RegFile::Scalar, STACK_POINTER, 1);
    /// The stack pointer as it was on entry, in a function that moves it.
    pub const FRAME_POINTER: Reg = Reg::new(RegFile::Scalar, FRAME_POINTER, 1);
    /// The work-item's three ids, packed.
    pub const WORKITEM_IDS: Reg = Reg::new(RegFile::Vector, WORKITEM_IDS, 1);
    /// The alignment of the stack pointer, in a lane's bytes.
    pub const STACK_ALIGNMENT: u32 = STACK_ALIGNMENT as u32;
    /// The most words that a function returns in VGPRs, from v0. More go through a pointer that is the first argument.
    pub const RESULT_WORDS: usize = RESULT_VGPRS as usize;

    /// Whether each element of a vector is passed in words of its own. Only 16-bit elements share.
    pub fn goes_by_element(ty: Type) -> bool {
        ty.is_vector() && ty.scalar_bits() != 16 && !ty.scalar_bits().is_multiple_of(32)
    }

    /// How many words a value of this type is passed in.
    pub fn word_count(ty: Type) -> usize {
        let by_element = ty.lanes() * ty.scalar_bits().div_ceil(32);
        (if Self::goes_by_element(ty) { by_element } else { ty.bits().div_ceil(32) }) as usize
    }

    /// Whether a callee must preserve the first word of a register. For AGPRs, ask [`Self::preserves`].
    #[inline]
    pub fn is_preserved(reg: Reg) -> bool {
        let word = SAVED[reg.file() as usize].get(usize::from(reg.index() / 64));
        word.is_some_and(|word| word >> (reg.index() % 64) & 1 != 0)
    }

    /// Whether a callee must preserve the first word of a register that may be an AGPR.
    #[inline]
    pub fn preserves(self, reg: Reg) -> bool {
        Self::is_preserved(reg) && !(reg.file() == RegFile::Accumulator && self.0.has(Feature::SeparateAgprs))
    }

    /// The resource of scratch memory, where that is a buffer. It is never allocated.
    pub fn scratch_resource(self) -> Option<Reg> {
        self.register_of(Inputs::SCRATCH_RESOURCE).filter(|_| !self.0.has(Feature::ArchitectedFlatScratch))
    }

    /// The logarithm of how far the stack pointer moves for one byte of each lane.
    pub fn stack_shift(self) -> u32 {
        if self.scratch_resource().is_some() { self.0.wave_size().ilog2() } else { 0 }
    }

    /// Where a callee finds an input. The register may hold others too.
    pub fn register_of(self, input: Inputs) -> Option<Reg> {
        if Inputs::WORKITEM_IDS.contains(&input) {
            return Some(Self::WORKITEM_IDS);
        }
        if Inputs::WORKGROUP_IDS.contains(&input) && self.0.has(Feature::ArchitectedWorkgroupIds) {
            return input.register_of(input, self.0);
        }
        CALL_INPUTS.iter().find(|row| row.0 == input).map(|&(_, first, count)| Reg::new(RegFile::Scalar, first, count))
    }

    /// The VGPRs that take the words of arguments, in order.
    pub fn argument_vgprs(self) -> impl Iterator<Item = Reg> {
        (0..WORKITEM_IDS).map(|index| Reg::new(RegFile::Vector, index, 1))
    }

    /// The SGPRs that take the words of `inreg` arguments, in order.
    pub fn argument_sgprs(self) -> impl Iterator<Item = Reg> {
        let spare = self.register_of(Inputs::SCRATCH_RESOURCE).filter(|_| self.scratch_resource().is_none());
        let spare = spare.into_iter().flat_map(|reg| reg.index()..reg.index() + reg.dwords());
        spare.chain(FIRST_FREE_SGPR..RETURN_ADDRESS).map(|index| Reg::new(RegFile::Scalar, index, 1))
    }
}

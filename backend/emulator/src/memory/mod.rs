//! Memory, and the instructions that reach it.
//!
//! A vector access has two halves that know nothing of each other. Its family (`flat`, `buffer`, `lds`) works out
//! where each lane goes, as a [`Located`]. A [`Transfer`] then moves the data, by what `defs/` says of the opcode.

mod arrival;
mod atomic;
mod buffer;
mod copy;
mod draft;
mod flat;
mod format;
mod lanes;
mod lds;
mod lds_loads;
mod permute;
mod scalar;
mod spaces;
mod tensor;
mod transfer;

use gcn_isa::{Flags, Modifier, Target};
use gcn_mc::Inst;

pub use self::buffer::scratch_resource;
pub use self::draft::{Accesses, Draft, Merger};
pub use self::flat::{flat_scratch_base, private_aperture};
pub use self::lanes::{Memory, View, from_bytes};
pub use self::lds_loads::{LdsLoads, Ticket};
pub use self::spaces::{
    Direction, Global, MAX_BUFFER_SIZE, MAX_BUFFERS, PRIVATE_APERTURE, SCRATCH_BASE, SHARED_APERTURE, Transient,
};
use crate::error::Checked;
use crate::wave::Wave;

/// A memory instruction, ready to run.
pub struct Op(Box<dyn Execute>);

/// What every family of memory instructions can do.
trait Execute {
    fn execute(&self, wave: &mut Wave, memory: &mut Memory) -> Checked;

    /// For a flat instruction without an offset that is about to run, whether any lane goes to the LDS.
    fn reaches_lds(&self, _: &Wave) -> bool {
        false
    }
}

impl Op {
    /// `None` if it is no memory instruction, or one that is not emulated.
    pub fn new(target: Target, inst: &Inst) -> Option<Self> {
        fn boxed(op: impl Execute + 'static) -> Op {
            Op(Box::new(op))
        }
        let flags = inst.opcode.flags();
        if inst.modifier(Modifier::Gds) != 0 || flags.contains(Flags::IMAGE) {
            None
        } else if flags.contains(Flags::SMEM) {
            scalar::Scalar::new(target, inst).map(boxed)
        } else if flags.contains(Flags::TENSOR) {
            tensor::Tensor::new(inst).map(boxed)
        } else if flags.contains(Flags::LDS) {
            (lds::Lds::new(target, inst).map(boxed))
                .or_else(|| lds::Counter::new(inst).map(boxed))
                .or_else(|| arrival::Arrival::new(inst).map(boxed))
                .or_else(|| permute::Permute::new(target, inst).map(boxed))
        } else if flags.contains(Flags::BUFFER) {
            buffer::Buffer::new(target, inst).map(boxed)
        } else if flags.contains(Flags::VMEM) {
            flat::Flat::new(target, inst).map(boxed)
        } else {
            None
        }
    }

    #[inline]
    pub fn execute(&self, wave: &mut Wave, memory: &mut Memory) -> Checked {
        self.0.execute(wave, memory)
    }

    /// See [`Execute::reaches_lds`].
    pub fn reaches_lds(&self, wave: &Wave) -> bool {
        self.0.reaches_lds(wave)
    }
}

//! The scalar and vector ALUs: every instruction that only reads and writes registers.
//!
//! An instruction's arithmetic is a kernel, generated from its semantics in `defs/`. The code here is what all kernels
//! share: it reads the sources through their modifiers, applies the wave's floating-point mode, and writes the results.
//! What a dag cannot say is in [`routines`].

mod destination;
mod directed;
mod dpp;
mod floats;
mod interpolation;
mod kernel;
mod routines;
mod scalar;
mod simd;
mod source;
#[cfg(test)]
mod tests;
mod vector;

use std::sync::Arc;

use gcn_isa::{Opcode, Target};
use gcn_mc::Inst;

use crate::wave::Wave;
pub(crate) use interpolation::{Interpolation, Parameters};
use kernel::{Meaning, meaning};
use routines::Routine;
use scalar::ScalarOp;
use vector::VectorOp;
pub(crate) use vector::Workspace;

/// An ALU instruction, with everything worked out that does not depend on the wave.
#[derive(Clone)]
pub struct Op(Kind);

#[derive(Clone)]
enum Kind {
    Scalar(ScalarOp),
    Vector(Box<VectorOp>),
    Dual(Box<[VectorOp; 2]>),
    Routine(Arc<dyn Routine>),
}

/// Whether `defs/` says what the instruction computes.
pub fn covers(opcode: Opcode) -> bool {
    meaning(opcode).is_some()
}

impl Op {
    /// Prepares an instruction. Gives `None` if it has no semantics, or an operand or modifier has no meaning for it.
    pub fn new(target: Target, inst: &Inst) -> Option<Self> {
        Some(Self(match meaning(inst.opcode)? {
            Meaning::Scalar(kernel) => Kind::Scalar(ScalarOp::new(inst, kernel)?),
            Meaning::Vector(kernels) => Kind::Vector(Box::new(VectorOp::new(target, inst, kernels)?)),
            Meaning::Routine(prepare) => Kind::Routine(prepare(target, inst)?),
        }))
    }

    /// Prepares the two halves of a VOPD instruction.
    pub fn dual(target: Target, x: &Inst, y: &Inst) -> Option<Self> {
        let half = |inst: &Inst| match meaning(inst.opcode)? {
            Meaning::Vector(kernels) => VectorOp::new(target, inst, kernels),
            Meaning::Scalar(_) | Meaning::Routine(_) => None,
        };
        Some(Self(Kind::Dual(Box::new([half(x)?, half(y)?]))))
    }

    /// Runs it on a wave.
    #[inline]
    pub fn execute(&self, wave: &mut Wave) {
        match &self.0 {
            Kind::Scalar(op) => op.execute(wave),
            Kind::Vector(op) => vector::execute(std::array::from_ref(op), wave),
            Kind::Dual(pair) => vector::execute(pair, wave),
            Kind::Routine(routine) => routine.execute(wave),
        }
    }
}

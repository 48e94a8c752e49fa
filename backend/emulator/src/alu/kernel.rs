//! The code generated from the instructions' semantics, and the interface between it and the rest of the ALU.

use std::sync::Arc;

use gcn_isa::eval::{self, Bf16, F16, Scalar};
use gcn_isa::{Opcode, Target};
use gcn_mc::Inst;

use super::routines::{self, Routine};
use super::{directed, simd};
use crate::wave::{Lanes, MAX_LANES, Mode};

// `MAX_VALUES`, `MAX_INPUT_WORDS` and `MAX_OUTPUT_WORDS`; the enums `Control` and `ElementFormat`; the kernels; and
// `fn meaning(Opcode) -> Option<&Meaning>`.
include!(concat!(env!("GCN_GENERATED"), "/alu.rs"));

/// Loops over lanes go in blocks of this many, so that the compiler knows their length.
pub const BLOCK: usize = 32;

/// What an instruction does.
pub enum Meaning {
    /// Computes integers, once for the wave.
    Scalar(Kernel<ScalarFn>),
    /// Computes each lane's results from that lane's sources.
    Vector(VectorKernels),
    /// Prepares a routine.
    Routine(fn(Target, &Inst) -> Option<Arc<dyn Routine>>),
}

/// Where a kernel's input comes from.
#[derive(Clone, Copy)]
pub enum Input {
    /// The operand at this position.
    Operand(u8),
    /// Something that is not an operand.
    Control(Control),
}

/// A generated function, and what to give it.
pub struct Kernel<F> {
    pub inputs: &'static [Input],
    pub run: F,
}

/// Gives the results, in order, and then the new EXEC if the instruction writes it.
pub type ScalarFn = fn(&[u64; MAX_VALUES]) -> [u64; MAX_VALUES];

/// Each input and each result has one word for a lane, or two in a row if it has 64 bits. A lane mask has 0 or 1.
pub type VectorFn = fn(&Inputs<'_>, &mut Outputs);

/// The kernels of a vector instruction.
pub struct VectorKernels {
    pub plain: Kernel<Roundings>,
    /// For an instruction that gives `clamp` a meaning of its own.
    pub saturated: Option<Kernel<Roundings>>,
    /// Whether it takes a minimum or maximum in which a signalling NaN wins, as is right only in IEEE mode.
    pub propagates_signalling: bool,
}

/// A vector function for the default rounding mode, and one that works in every mode but may be slow.
#[derive(Clone, Copy)]
pub struct Roundings {
    pub nearest: VectorFn,
    pub any: VectorFn,
}

/// What a vector function reads.
pub struct Inputs<'a> {
    pub words: [&'a Lanes; MAX_INPUT_WORDS],
    pub lanes: usize,
    pub mode: Mode,
}

/// What a vector function writes.
pub type Outputs = [Lanes; MAX_OUTPUT_WORDS];

impl Inputs<'_> {
    #[inline(always)]
    fn get<T: Scalar>(&self, first: usize, lane: usize) -> T {
        let high = if T::BITS > 32 { self.words[first + 1][lane] } else { 0 };
        T::of([self.words[first][lane], high].bits())
    }
}

/// A lane's value, from the word with this index on.
#[inline(always)]
pub fn get<T: Scalar>(words: &[Lanes], first: usize, lane: usize) -> T {
    T::of([words[first][lane], if T::BITS > 32 { words[first + 1][lane] } else { 0 }].bits())
}

/// Writes a lane's value, from the word with this index on.
#[inline(always)]
pub fn set<T: Scalar>(words: &mut [Lanes], first: usize, lane: usize, value: T) {
    words[first][lane] = value.bits() as u32;
    if T::BITS > 32 {
        words[first + 1][lane] = (value.bits() >> 32) as u32;
    }
}

/// Calls `work` with the number of each of 32 or 64 lanes, in loops that vectorise.
#[inline(always)]
pub fn for_lanes(lanes: usize, mut work: impl FnMut(usize)) {
    for block in 0..(lanes / BLOCK).min(MAX_LANES / BLOCK) {
        for lane in 0..BLOCK {
            work(block * BLOCK + lane);
        }
    }
}

type LaneFn = fn(&Inputs<'_>, &mut Outputs, usize);

#[inline(always)]
fn vectorised(
    inputs: &Inputs<'_>,
    outputs: &mut Outputs,
    lane: impl Fn(&Inputs<'_>, &mut Outputs, usize),
    slow: LaneFn,
) {
    if !simd::try_wide(
        inputs,
        outputs,
        #[inline(always)]
        |inputs, outputs| {
            for_lanes(
                inputs.lanes,
                #[inline(always)]
                |index| lane(inputs, outputs, index),
            );
        },
    ) {
        one_by_one(inputs, outputs, slow);
    }
}

#[inline(never)]
fn one_by_one(inputs: &Inputs<'_>, outputs: &mut Outputs, lane: LaneFn) {
    (0..inputs.lanes).for_each(|index| lane(inputs, outputs, index));
}

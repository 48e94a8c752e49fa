//! The operations that have the flag `Rounds`, in any rounding mode, computed in software.

use gcn_isa::eval::{self, Bf16, F16, Float, Int};
use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Float as _, FloatConvert as _, Round, Status, StatusAnd};

use crate::wave::{Mode, Rounding};

/// Whether the mode needs the functions here, because those of `gcn_isa::eval` would round differently.
#[inline]
pub fn is_needed(mode: Mode) -> bool {
    [16, 32].into_iter().any(|width| mode.rounding(width) != Rounding::NearestEven) || mode.clamps_f16_overflow()
}

/// A type that has a counterpart in software.
pub trait Emulated: Float {
    type Soft: rustc_apfloat::Float;

    fn narrow(value: Double, round: Round) -> StatusAnd<Self::Soft>;

    fn soft(self) -> Self::Soft {
        Self::Soft::from_bits(self.bits().into())
    }
}

macro_rules! emulated {
    ($($ty:ty => $soft:ty),*) => {$(
        impl Emulated for $ty {
            type Soft = $soft;

            fn narrow(value: Double, round: Round) -> StatusAnd<$soft> {
                value.convert_r(round, &mut false)
            }
        }
    )*};
}

emulated!(F16 => Half, Bf16 => BFloat, f32 => Single, f64 => Double);

/// The result of a computation that is given the rounding mode for `F`.
fn rounded<F: Emulated>(mode: Mode, compute: impl FnOnce(Round) -> StatusAnd<F::Soft>) -> F {
    // The mode has no field for bf16.
    let is_bf16 = F::FRACTION_BITS == Bf16::FRACTION_BITS;
    let StatusAnd { status, value } = compute(match mode.rounding(F::BITS) {
        _ if is_bf16 => Round::NearestTiesToEven,
        Rounding::NearestEven => Round::NearestTiesToEven,
        Rounding::Up => Round::TowardPositive,
        Rounding::Down => Round::TowardNegative,
        Rounding::TowardZero => Round::TowardZero,
    });
    let saturates = F::BITS == 16 && mode.clamps_f16_overflow() && status.contains(Status::OVERFLOW);
    F::of(value.to_bits() as u64 - u64::from(saturates && value.is_infinite()))
}

pub fn fadd<F: Emulated>(mode: Mode, a: F, b: F) -> F {
    rounded(mode, |round| a.soft().add_r(b.soft(), round))
}

pub fn fsub<F: Emulated>(mode: Mode, a: F, b: F) -> F {
    rounded(mode, |round| a.soft().sub_r(b.soft(), round))
}

pub fn fmul<F: Emulated>(mode: Mode, a: F, b: F) -> F {
    rounded(mode, |round| a.soft().mul_r(b.soft(), round))
}

pub fn fma<F: Emulated>(mode: Mode, a: F, b: F, c: F) -> F {
    rounded(mode, |round| a.soft().mul_add_r(b.soft(), c.soft(), round))
}

pub fn ldexp<F: Emulated>(mode: Mode, a: F, exponent: u32) -> F {
    rounded(mode, |round| {
        let value = a.soft().scalbn_r((exponent as i32).clamp(-4096, 4096), round);
        if value.is_infinite() && !a.soft().is_infinite() { Status::OVERFLOW } else { Status::OK }.and(value)
    })
}

pub fn fptrunc<F: Emulated, R: Emulated>(mode: Mode, a: F) -> R {
    rounded(mode, |round| R::narrow(a.wide().soft(), round))
}

pub fn sitofp<I: Int, R: Emulated>(mode: Mode, a: I) -> R {
    rounded(mode, |round| R::Soft::from_i128_r(a.signed().into(), round))
}

pub fn uitofp<I: Int, R: Emulated>(mode: Mode, a: I) -> R {
    rounded(mode, |round| R::Soft::from_u128_r(a.bits().into(), round))
}

pub fn fmad_ftz<F: Emulated>(mode: Mode, a: F, b: F, c: F) -> F {
    fadd(mode, fmul(mode, a.flushed(), b.flushed()).flushed(), c.flushed()).flushed()
}

pub fn fmul_legacy<F: Emulated>(mode: Mode, a: F, b: F) -> F {
    if a.magnitude() == 0 || b.magnitude() == 0 { eval::fmul_legacy(a, b) } else { fmul(mode, a, b) }
}

pub fn fma_legacy<F: Emulated>(mode: Mode, a: F, b: F, c: F) -> F {
    if a.magnitude() == 0 || b.magnitude() == 0 { eval::fma_legacy(a, b, c) } else { fma(mode, a, b, c) }
}

//! The floating-point operations of `defs/generic/pure-hardware.td`.
//!
//! The approximations are computed in double precision and rounded, so their last bit may differ from a GPU's.

use std::f64::consts::TAU;

use super::float::frexp;
use super::scalar::power_of_two;
use super::{Bf16, F16, Float, Int, Scalar};
use super::{fadd, fcanonicalize, fma, fmaxnum, fminnum, fmul, fneg, foeq, fptoui_sat, ldexp};

/// The 1201 bits of 2/pi that the hardware holds, from the first after the point.
const TWO_OVER_PI: [u64; 19] = [
    0xa2f9836e4e441529,
    0xfc2757d1f534ddc0,
    0xdb6295993c439041,
    0xfe5163abdebbc561,
    0xb7246e3a424dd2e0,
    0x06492eea09d1921c,
    0xfe1deb1cb129a73e,
    0xe88235f52ebb4484,
    0xe99c7026b45f7e41,
    0x3991d639835339f4,
    0x9c845f8bbdf9283b,
    0x1ff897ffde05980f,
    0xef2f118b5a0a6d1f,
    0x6d367ecf27cb09b7,
    0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b,
    0x3d0739f78a5292ea,
    0x6bfb5fb11f8d5d08,
    0x56033046fc7b0000,
];

operations! {
    fn rcp<F: Float>(a: F) -> F { approximate(a, f64::recip) }
    fn rsq<F: Float>(a: F) -> F { approximate(a, |a| a.sqrt().recip()) }
    fn sqrt<F: Float>(a: F) -> F { approximate(a, f64::sqrt) }
    fn exp2<F: Float>(a: F) -> F { approximate(a, f64::exp2) }
    fn log<F: Float>(a: F) -> F { approximate(a, f64::log2) }
    fn sin<F: Float>(a: F) -> F { if a.magnitude() == 0 { a } else { F::nearest(sine_of_turns(a.wide())) } }
    fn cos<F: Float>(a: F) -> F { F::nearest(sine_of_turns(0.25 - (a.wide() % 1.0).abs())) }
    fn tanh<F: Float>(a: F) -> F { F::nearest(a.wide().tanh()) }

    fn fract<F: Float>(a: F) -> F {
        let fraction = F::nearest(a.wide() - a.wide().floor());
        let one = F::nearest(1.0);
        if foeq(fraction, one) { F::of(one.bits() - 1) } else { fraction }
    }
    fn frexp_mant<F: Float>(a: F) -> F { fcanonicalize(F::nearest(frexp(a.wide()).0)) }
    fn frexp_exp<F: Float, R: Int>(a: F) -> R { R::of(frexp(a.wide()).1 as u64) }
    fn trig_preop(a: f64, segment: u32) -> f64 {
        let first = (segment & 31) as i32 * 53 + (a.stored_exponent() - 1077).max(0);
        let word = |index: i32| u128::from(TWO_OVER_PI.get(index as usize).copied().unwrap_or(0));
        let bits = ((word(first / 64) << 64 | word(first / 64 + 1)) << (first % 64) >> 75) as u64;
        let scale = -53 - first + if a.stored_exponent() >= 1968 { 128 } else { 0 };
        // Bits that a denormal has no room for are cut off, not rounded.
        let lost = (-1074 - scale).max(0);
        ldexp(bits.unbounded_shr(lost as u32) as f64, (scale + lost) as u32)
    }

    fn div_scale_value<F: Float>(a: F, denominator: F, numerator: F) -> F {
        if numerator.magnitude() == 0 || denominator.magnitude() == 0 {
            return F::nearest(f64::NAN);
        }
        let (denominator_steps, numerator_steps) = division_scales(denominator, numerator);
        let steps = if foeq(a, denominator) { denominator_steps } else { numerator_steps };
        ldexp(a, (steps * division_step::<F>()) as u32)
    }
    fn div_scale_flag<F: Float>(_a: F, denominator: F, numerator: F) -> bool {
        let (denominator_steps, numerator_steps) = division_scales(denominator, numerator);
        numerator.magnitude() != 0 && denominator.magnitude() != 0 && denominator_steps != numerator_steps
    }
    fn div_fmas<F: Float>(a: F, b: F, c: F, scaled: bool) -> F {
        if scaled { unscaled_quotient(a, b, c) } else { fma(a, b, c) }
    }
    fn div_fixup<F: Float>(quotient: F, denominator: F, numerator: F) -> F {
        let above = numerator.magnitude();
        let below = denominator.magnitude();
        let vanishes = numerator.stored_exponent() - denominator.stored_exponent() < -F::BIAS - F::FRACTION_BITS as i32;
        let magnitude = if numerator.is_nan() || denominator.is_nan() {
            return fcanonicalize(if numerator.is_nan() { numerator } else { denominator });
        } else if above == below && (above == 0 || above == F::INFINITY) {
            return F::of(F::SIGN | F::INFINITY | F::QUIET);
        } else if below == 0 || above == F::INFINITY {
            F::INFINITY
        } else if below == F::INFINITY || above == 0 || vanishes {
            0
        } else {
            // A quotient far too large has become a NaN on the way here.
            quotient.magnitude().min(F::INFINITY)
        };
        F::of(magnitude | (numerator.bits() ^ denominator.bits()) & F::SIGN)
    }

    fn fmed3<F: Float>(a: F, b: F, c: F) -> F {
        if a.is_nan() || b.is_nan() || c.is_nan() {
            fminnum(fminnum(a, b), c)
        } else {
            fmaxnum(fminnum(a, b), fminnum(fmaxnum(a, b), c))
        }
    }
    fn fmad_ftz<F: Float>(a: F, b: F, c: F) -> F {
        fadd(fmul(a.flushed(), b.flushed()).flushed(), c.flushed()).flushed()
    }
    fn fmul_legacy<F: Float>(a: F, b: F) -> F { if either_is_zero(a, b) { F::of(0) } else { fmul(a, b) } }
    fn fma_legacy<F: Float>(a: F, b: F, c: F) -> F {
        if either_is_zero(a, b) { fadd(F::of(0), c) } else { fma(a, b, c) }
    }
    fn mullit<F: Float>(a: F, b: F, c: F) -> F {
        let lowest = F::of(F::SIGN | (F::INFINITY - 1));
        if b.wide() > lowest.wide() && c.wide() > 0.0 { fmul_legacy(a, b) } else { lowest }
    }

    fn cubeid(x: f32, y: f32, z: f32) -> f32 { f32::from(cube_face(x, y, z)) }
    fn cubesc(x: f32, y: f32, z: f32) -> f32 { [-z, z, x, x, x, -x][usize::from(cube_face(x, y, z))] }
    fn cubetc(x: f32, y: f32, z: f32) -> f32 { [-y, -y, z, -z, -y, -y][usize::from(cube_face(x, y, z))] }
    fn cubema(x: f32, y: f32, z: f32) -> f32 { 2.0 * [x, y, z][usize::from(cube_face(x, y, z) / 2)] }

    fn cvt_pkrtz(low: f32, high: f32) -> [F16; 2] {
        [low, high].map(|value| {
            let nearest = F16::nearest(value.wide());
            F16::of(nearest.bits() - u64::from(nearest.wide().abs() > value.wide().abs()))
        })
    }
    fn cvt_pknorm_i16(low: f32, high: f32) -> [u16; 2] {
        [low, high].map(|value| (value.wide().clamp(-1.0, 1.0) * 32767.0).round_ties_even() as i16 as u16)
    }
    fn cvt_pknorm_u16(low: f32, high: f32) -> [u16; 2] {
        [low, high].map(|value| (value.wide() * 65535.0).round_ties_even() as u16)
    }
    fn cvt_pk_u8_f32(a: f32, byte: u32, old: u32) -> u32 {
        let mut bytes = old.to_le_bytes();
        bytes[byte as usize % 4] = fptoui_sat(a);
        u32::from_le_bytes(bytes)
    }
    fn cvt_off_f32_i4(a: u32) -> f32 { ((a as i32) << 28 >> 28) as f32 / 16.0 }

    fn fdot2(a: [F16; 2], b: [F16; 2], c: f32) -> f32 { dot(a, b, c.flushed()).flushed() }
    fn fdot2_f32_bf16(a: [Bf16; 2], b: [Bf16; 2], c: f32) -> f32 { dot(a, b, c) }
    fn fdot2_f16_f16(a: [F16; 2], b: [F16; 2], c: F16) -> F16 { dot(a, b, c) }
    fn fdot2_bf16_bf16(a: [Bf16; 2], b: [Bf16; 2], c: Bf16) -> Bf16 { dot(a, b, c) }
}

#[inline]
fn approximate<F: Float>(a: F, function: impl Fn(f64) -> f64) -> F {
    let flush = |value: F| if F::BITS == 32 { value.flushed() } else { value };
    flush(F::nearest(function(flush(a).wide())))
}

/// Reduces the angle exactly, to within a quarter turn of zero, so that whole quarters give exact results.
#[inline]
fn sine_of_turns(turns: f64) -> f64 {
    let near = turns - turns.round_ties_even();
    (TAU * if near.abs() > 0.25 { 0.5f64.copysign(near) - near } else { near }).sin()
}

#[inline]
fn either_is_zero<F: Float>(a: F, b: F) -> bool {
    (a.magnitude() == 0) | (b.magnitude() == 0)
}

#[inline]
fn dot<F: Float, S: Float>(a: [F; 2], b: [F; 2], c: S) -> S {
    S::nearest(a[0].wide() * b[0].wide() + a[1].wide() * b[1].wide() + c.wide())
}

/// Twice the axis of the greatest coordinate, plus one if that is negative.
fn cube_face(x: f32, y: f32, z: f32) -> u8 {
    let axis = if z.abs() >= x.abs() && z.abs() >= y.abs() { 2 } else { u8::from(y.abs() >= x.abs()) };
    2 * axis + u8::from([x, y, z][usize::from(axis)] < 0.0)
}

/// The exponent of the factor by which a division scales its operands.
fn division_step<F: Float>() -> i32 {
    2 * F::BITS as i32
}

/// By how many of those steps the denominator and the numerator are scaled.
fn division_scales<F: Float>(denominator: F, numerator: F) -> (i32, i32) {
    let is_tiny = |value: f64| value.abs() < power_of_two(1 - F::BIAS);
    let is_huge = numerator.stored_exponent() - denominator.stored_exponent() >= (F::BIAS + 1) / 4 * 3;
    let residue_underflows = numerator.stored_exponent() <= F::FRACTION_BITS as i32 + i32::from(F::BITS == 64);
    match (is_tiny(denominator.wide().recip()), is_tiny(numerator.wide() / denominator.wide())) {
        _ if is_huge => (1, 0),
        _ if denominator.stored_exponent() == 0 => (1, 1),
        (true, true) => (-1, 0),
        (true, false) => (-1, -1),
        (false, true) => (0, 1),
        (false, false) if residue_underflows => (1, 1),
        (false, false) => (0, 0),
    }
}

/// `a * b + c`, scaled back in the direction that the size of the estimate `c` shows, and rounded once.
fn unscaled_quotient<F: Float>(a: F, b: F, c: F) -> F {
    let sum = fma(a, b, c);
    let step = division_step::<F>();
    if c.stored_exponent() > F::BIAS {
        return ldexp(sum, step as u32);
    }
    // A denormal has fewer bits than the sum. Where the sum is halfway between two, its own error decides.
    let rounded = ldexp(sum, -step as u32);
    let excess = sum.wide() - ldexp(rounded, step as u32).wide();
    let error = fma(a, b, fadd(c, fneg(sum))).wide();
    let is_tie = 2.0 * excess.abs() == ldexp(F::of(1), step as u32).wide();
    if is_tie && error != 0.0 && (error > 0.0) == (excess > 0.0) {
        fadd(rounded, F::of(1 | if excess < 0.0 { F::SIGN } else { 0 }))
    } else {
        rounded
    }
}

//! The operations of `defs/generic/pure-float.td`.
//!
//! Most compute in double precision and round again. For sums, products, quotients and roots of the narrower types
//! that gives the correctly rounded result, and the Rust compiler turns it into one `f32` operation.

use super::scalar::power_of_two;
use super::{Float, Int};

operations! {
    fn fadd<F: Float>(a: F, b: F) -> F { F::nearest(a.wide() + b.wide()) }
    fn fsub<F: Float>(a: F, b: F) -> F { F::nearest(a.wide() - b.wide()) }
    fn fmul<F: Float>(a: F, b: F) -> F { F::nearest(a.wide() * b.wide()) }
    fn fdiv<F: Float>(a: F, b: F) -> F { F::nearest(a.wide() / b.wide()) }
    fn frem<F: Float>(a: F, b: F) -> F { F::nearest(a.wide() % b.wide()) }
    fn fma<F: Float>(a: F, b: F, c: F) -> F { a.fused(b, c) }
    fn ldexp<F: Float>(a: F, exponent: u32) -> F {
        if F::BITS < 64 {
            return F::nearest(a.wide() * power_of_two((exponent as i32).clamp(-400, 400)));
        }
        // In two steps, of which only the second can round.
        let (significand, own) = frexp(a.wide());
        let total = (exponent as i32).saturating_add(own).clamp(-1200, 1200);
        F::nearest(significand * power_of_two(total / 2) * power_of_two(total - total / 2))
    }

    fn fneg<F: Float>(a: F) -> F { F::of(a.bits() ^ F::SIGN) }
    fn fabs<F: Float>(a: F) -> F { F::of(a.magnitude()) }
    fn fcopysign<F: Float>(a: F, b: F) -> F { F::of(a.magnitude() | b.bits() & F::SIGN) }
    fn fcanonicalize<F: Float>(a: F) -> F { if a.is_nan() { F::of(a.bits() | F::QUIET) } else { a } }

    fn fminnum<F: Float>(a: F, b: F) -> F { prefer_number(a, b, precedes(a, b)) }
    fn fmaxnum<F: Float>(a: F, b: F) -> F { prefer_number(a, b, precedes(b, a)) }
    fn fminimum<F: Float>(a: F, b: F) -> F { prefer_nan(a, b, precedes(a, b)) }
    fn fmaximum<F: Float>(a: F, b: F) -> F { prefer_nan(a, b, precedes(b, a)) }

    fn ffloor<F: Float>(a: F) -> F { fcanonicalize(F::nearest(a.wide().floor())) }
    fn fceil<F: Float>(a: F) -> F { fcanonicalize(F::nearest(a.wide().ceil())) }
    fn ftrunc<F: Float>(a: F) -> F { fcanonicalize(F::nearest(a.wide().trunc())) }
    fn frint<F: Float>(a: F) -> F { fcanonicalize(F::nearest(a.wide().round_ties_even())) }
    fn fround<F: Float>(a: F) -> F { fcanonicalize(F::nearest(a.wide().round())) }

    fn fsqrt<F: Float>(a: F) -> F { F::nearest(a.wide().sqrt()) }
    fn fexp2<F: Float>(a: F) -> F { F::nearest(a.wide().exp2()) }
    fn flog2<F: Float>(a: F) -> F { F::nearest(a.wide().log2()) }

    fn foeq<F: Float>(a: F, b: F) -> bool { a.wide() == b.wide() }
    fn fone<F: Float>(a: F, b: F) -> bool { folt(a, b) | fogt(a, b) }
    fn folt<F: Float>(a: F, b: F) -> bool { a.wide() < b.wide() }
    fn fole<F: Float>(a: F, b: F) -> bool { a.wide() <= b.wide() }
    fn fogt<F: Float>(a: F, b: F) -> bool { a.wide() > b.wide() }
    fn foge<F: Float>(a: F, b: F) -> bool { a.wide() >= b.wide() }
    fn ford<F: Float>(a: F, b: F) -> bool { !funo(a, b) }
    fn funo<F: Float>(a: F, b: F) -> bool { a.is_nan() | b.is_nan() }
    fn fueq<F: Float>(a: F, b: F) -> bool { !fone(a, b) }
    fn fune<F: Float>(a: F, b: F) -> bool { !foeq(a, b) }
    fn fult<F: Float>(a: F, b: F) -> bool { !foge(a, b) }
    fn fule<F: Float>(a: F, b: F) -> bool { !fogt(a, b) }
    fn fugt<F: Float>(a: F, b: F) -> bool { !fole(a, b) }
    fn fuge<F: Float>(a: F, b: F) -> bool { !folt(a, b) }
    fn fclass<F: Float>(a: F, classes: u32) -> bool {
        let steps = [a.magnitude() != 0, a.stored_exponent() != 0, a.magnitude() == F::INFINITY];
        let size: u32 = steps.into_iter().map(u32::from).sum();
        let number = if a.has_sign() { 5 - size } else { 6 + size };
        classes >> if a.is_nan() { u32::from(!a.is_signalling()) } else { number } & 1 != 0
    }

    fn fpext<F: Float, R: Float>(a: F) -> R { fcanonicalize(R::nearest(a.wide())) }
    fn fptrunc<F: Float, R: Float>(a: F) -> R { R::nearest(a.wide()) }
    fn sitofp<I: Int, R: Float>(a: I) -> R {
        if I::BITS <= 32 {
            return R::nearest(f64::from(a.signed() as i32));
        }
        let magnitude = uitofp(a.signed().unsigned_abs());
        if a.signed() < 0 { fneg(magnitude) } else { magnitude }
    }
    fn uitofp<I: Int, R: Float>(a: I) -> R {
        // What a double cannot hold must still break a tie in the second rounding.
        let bits = a.bits();
        let rounds_twice = R::BITS < 64 && bits >> 53 != 0;
        R::nearest(if rounds_twice { bits & !0x7ff | u64::from(bits & 0x7ff != 0) << 11 } else { bits } as f64)
    }
    fn fptosi<F: Float, R: Int>(a: F) -> R { fptosi_sat(a) }
    fn fptoui<F: Float, R: Int>(a: F) -> R { fptoui_sat(a) }
    fn fptosi_sat<F: Float, R: Int>(a: F) -> R { super::trunc_ssat(a.wide() as i64 as u64) }
    fn fptoui_sat<F: Float, R: Int>(a: F) -> R { super::trunc_usat(a.wide() as u64) }
}

/// Whether `a` is less than `b`, or -0 where that is +0.
#[inline]
fn precedes<F: Float>(a: F, b: F) -> bool {
    folt(a, b) | (foeq(a, b) & a.has_sign())
}

#[inline]
fn prefer_number<F: Float>(a: F, b: F, a_wins: bool) -> F {
    let takes_a = a.is_signalling() | (!b.is_signalling() & !a.is_nan() & (a_wins | b.is_nan()));
    fcanonicalize(if takes_a { a } else { b })
}

#[inline]
fn prefer_nan<F: Float>(a: F, b: F, a_wins: bool) -> F {
    fcanonicalize(if a.is_nan() | a_wins { a } else { b })
}

/// A significand with a magnitude from 0.5 up to 1, and its exponent. Zero, infinity and NaN stay, with 0.
#[inline]
pub(super) fn frexp(value: f64) -> (f64, i32) {
    if value == 0.0 || !value.is_finite() {
        return (value, 0);
    }
    let (normal, shift) = if value.is_subnormal() { (value * power_of_two(64), 64) } else { (value, 0) };
    let significand = f64::from_bits(normal.to_bits() & !f64::INFINITY.to_bits() | 0.5f64.to_bits());
    (significand, normal.stored_exponent() - 1022 - shift)
}

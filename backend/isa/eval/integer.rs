//! The operations of `defs/generic/pure-integer.td`. Where that says poison, these give some value.

use super::{Int, Scalar};

operations! {
    fn add<I: Int>(a: I, b: I) -> I { I::of(a.bits().wrapping_add(b.bits())) }
    fn sub<I: Int>(a: I, b: I) -> I { I::of(a.bits().wrapping_sub(b.bits())) }
    fn mul<I: Int>(a: I, b: I) -> I { I::of(a.bits().wrapping_mul(b.bits())) }
    fn umulh<I: Int>(a: I, b: I) -> I { I::of(((u128::from(a.bits()) * u128::from(b.bits())) >> I::BITS) as u64) }
    fn smulh<I: Int>(a: I, b: I) -> I { I::of(((i128::from(a.signed()) * i128::from(b.signed())) >> I::BITS) as u64) }
    fn udiv<I: Int>(a: I, b: I) -> I { I::of(a.bits().checked_div(b.bits()).unwrap_or(0)) }
    fn urem<I: Int>(a: I, b: I) -> I { I::of(a.bits().checked_rem(b.bits()).unwrap_or(0)) }
    fn sdiv<I: Int>(a: I, b: I) -> I { I::of(a.signed().checked_div(b.signed()).unwrap_or(0) as u64) }
    fn srem<I: Int>(a: I, b: I) -> I { I::of(a.signed().checked_rem(b.signed()).unwrap_or(0) as u64) }

    fn uaddsat<I: Int>(a: I, b: I) -> I { trunc_usat(a.bits().saturating_add(b.bits())) }
    fn usubsat<I: Int>(a: I, b: I) -> I { I::of(a.bits().saturating_sub(b.bits())) }
    fn saddsat<I: Int>(a: I, b: I) -> I { trunc_ssat(a.signed().saturating_add(b.signed()) as u64) }
    fn ssubsat<I: Int>(a: I, b: I) -> I { trunc_ssat(a.signed().saturating_sub(b.signed()) as u64) }

    fn smin<I: Int>(a: I, b: I) -> I { select(slt(a, b), a, b) }
    fn smax<I: Int>(a: I, b: I) -> I { select(sgt(a, b), a, b) }
    fn umin<I: Int>(a: I, b: I) -> I { select(ult(a, b), a, b) }
    fn umax<I: Int>(a: I, b: I) -> I { select(ugt(a, b), a, b) }
    fn iabs<I: Int>(a: I) -> I { I::of(a.signed().unsigned_abs()) }

    fn and<I: Int>(a: I, b: I) -> I { I::of(a.bits() & b.bits()) }
    fn or<I: Int>(a: I, b: I) -> I { I::of(a.bits() | b.bits()) }
    fn xor<I: Int>(a: I, b: I) -> I { I::of(a.bits() ^ b.bits()) }

    fn shl<I: Int, A: Int>(a: I, amount: A) -> I { I::of(a.bits() << within::<I>(amount)) }
    fn lshr<I: Int, A: Int>(a: I, amount: A) -> I { I::of(a.bits() >> within::<I>(amount)) }
    fn ashr<I: Int, A: Int>(a: I, amount: A) -> I { I::of((a.signed() >> within::<I>(amount)) as u64) }
    fn fshl<I: Int>(high: I, low: I, amount: I) -> I {
        let amount = within::<I>(amount);
        I::of(high.bits() << amount | low.bits() >> 1 >> (I::BITS - 1 - amount))
    }
    fn fshr<I: Int>(high: I, low: I, amount: I) -> I {
        let amount = within::<I>(amount);
        I::of(low.bits() >> amount | high.bits() << 1 << (I::BITS - 1 - amount))
    }

    fn ctpop<I: Int>(a: I) -> I { I::of(a.bits().count_ones().into()) }
    fn ctlz<I: Int>(a: I) -> I { I::of((a.bits().leading_zeros() - (64 - I::BITS)).into()) }
    fn cttz<I: Int>(a: I) -> I { I::of(a.bits().trailing_zeros().min(I::BITS).into()) }
    fn bitreverse<I: Int>(a: I) -> I { I::of(a.bits().reverse_bits() >> (64 - I::BITS)) }
    fn bswap<I: Int>(a: I) -> I { I::of(a.bits().swap_bytes() >> (64 - I::BITS.max(8))) }

    fn eq<I: Int>(a: I, b: I) -> bool { a.bits() == b.bits() }
    fn ne<I: Int>(a: I, b: I) -> bool { a.bits() != b.bits() }
    fn slt<I: Int>(a: I, b: I) -> bool { a.signed() < b.signed() }
    fn sle<I: Int>(a: I, b: I) -> bool { a.signed() <= b.signed() }
    fn sgt<I: Int>(a: I, b: I) -> bool { a.signed() > b.signed() }
    fn sge<I: Int>(a: I, b: I) -> bool { a.signed() >= b.signed() }
    fn ult<I: Int>(a: I, b: I) -> bool { a.bits() < b.bits() }
    fn ule<I: Int>(a: I, b: I) -> bool { a.bits() <= b.bits() }
    fn ugt<I: Int>(a: I, b: I) -> bool { a.bits() > b.bits() }
    fn uge<I: Int>(a: I, b: I) -> bool { a.bits() >= b.bits() }

    fn select<T: Scalar>(condition: bool, then: T, otherwise: T) -> T { if condition { then } else { otherwise } }

    fn zext<I: Int, R: Int>(a: I) -> R { R::of(a.bits()) }
    fn sext<I: Int, R: Int>(a: I) -> R { R::of(a.signed() as u64) }
    fn trunc<I: Int, R: Int>(a: I) -> R { R::of(a.bits()) }
    fn trunc_usat<I: Int, R: Int>(a: I) -> R { R::of(a.bits().min(R::ONES)) }
    fn trunc_ssat<I: Int, R: Int>(a: I) -> R { R::of(a.signed().clamp(R::LEAST, R::MOST) as u64) }
    fn trunc_susat<I: Int, R: Int>(a: I) -> R { trunc_usat(a.signed().max(0) as u64) }

    fn bitcast<T: Scalar, R: Scalar>(a: T) -> R { R::of(a.bits()) }
    fn pack<T: Scalar, R: Scalar>(low: T, high: T) -> R { R::of(low.bits() | high.bits().unbounded_shl(T::BITS)) }
    fn low_half<T: Scalar, R: Scalar>(a: T) -> R { R::of(a.bits()) }
    fn high_half<T: Scalar, R: Scalar>(a: T) -> R { R::of(a.bits() >> (T::BITS / 2)) }
}

/// An amount modulo the width of `I`.
#[inline]
fn within<I: Int>(amount: impl Int) -> u32 {
    amount.bits() as u32 % I::BITS
}

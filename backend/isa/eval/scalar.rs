//! The Rust types that stand for the types of `defs/`.
//!
//! Integers are unsigned, with `bool` for `i1`. A vector of two is an array. Nothing here branches, so that loops over
//! lanes vectorise.

/// A value of at most 64 bits.
pub trait Scalar: Copy {
    /// Its width.
    const BITS: u32;

    /// The value with the lowest of these bits.
    fn of(bits: u64) -> Self;

    /// Its bits, widened with zeros.
    fn bits(self) -> u64;
}

/// An integer, which each operation reads as signed or unsigned.
pub trait Int: Scalar {
    /// The greatest unsigned value.
    const ONES: u64 = u64::MAX >> (64 - Self::BITS);
    /// The greatest signed value.
    const MOST: i64 = (Self::ONES >> 1) as i64;
    /// The least signed value.
    const LEAST: i64 = !Self::MOST;

    /// Its value as a signed number.
    #[inline]
    fn signed(self) -> i64 {
        (self.bits() as i64) << (64 - Self::BITS) >> (64 - Self::BITS)
    }
}

/// A binary floating-point number with infinities and NaNs.
pub trait Float: Scalar {
    /// The width of its fraction.
    const FRACTION_BITS: u32;
    /// Its sign bit.
    const SIGN: u64 = 1 << (Self::BITS - 1);
    /// The bits of positive infinity.
    const INFINITY: u64 = (Self::SIGN - 1) >> Self::FRACTION_BITS << Self::FRACTION_BITS;
    /// The bit that makes a NaN quiet.
    const QUIET: u64 = 1 << (Self::FRACTION_BITS - 1);
    /// What is added to an exponent to store it.
    const BIAS: i32 = (Self::INFINITY >> (Self::FRACTION_BITS + 1)) as i32;

    /// The same number in double precision.
    fn wide(self) -> f64;

    /// The nearest number, with ties to even.
    fn nearest(value: f64) -> Self;

    /// `self * factor + addend`, rounded once.
    fn fused(self, factor: Self, addend: Self) -> Self;

    /// Its bits without the sign.
    #[inline]
    fn magnitude(self) -> u64 {
        self.bits() & !Self::SIGN
    }

    /// Whether its sign bit is set.
    #[inline]
    fn has_sign(self) -> bool {
        self.bits() & Self::SIGN != 0
    }

    /// Its exponent as it is stored: 0 for zero and denormals.
    #[inline]
    fn stored_exponent(self) -> i32 {
        (self.magnitude() >> Self::FRACTION_BITS) as i32
    }

    /// Whether it is a NaN of either kind.
    #[inline]
    fn is_nan(self) -> bool {
        self.magnitude() > Self::INFINITY
    }

    /// Whether it is a signalling NaN.
    #[inline]
    fn is_signalling(self) -> bool {
        self.is_nan() & (self.bits() & Self::QUIET == 0)
    }

    /// The same, but zero of the same sign for a denormal.
    #[inline]
    fn flushed(self) -> Self {
        if self.bits() & Self::INFINITY == 0 { Self::of(self.bits() & Self::SIGN) } else { self }
    }
}

macro_rules! integers {
    ($($ty:ty),*) => {$(
        impl Scalar for $ty {
            const BITS: u32 = <$ty>::BITS;

            #[inline]
            fn of(bits: u64) -> Self {
                bits as Self
            }

            #[inline]
            fn bits(self) -> u64 {
                self.into()
            }
        }

        impl Int for $ty {}
    )*};
}

integers!(u8, u16, u32, u64);

impl Scalar for bool {
    const BITS: u32 = 1;

    #[inline]
    fn of(bits: u64) -> Self {
        bits & 1 != 0
    }

    #[inline]
    fn bits(self) -> u64 {
        self.into()
    }
}

impl Int for bool {}

impl<T: Scalar> Scalar for [T; 2] {
    const BITS: u32 = 2 * T::BITS;

    #[inline]
    fn of(bits: u64) -> Self {
        [T::of(bits), T::of(bits >> T::BITS)]
    }

    #[inline]
    fn bits(self) -> u64 {
        self[0].bits() | self[1].bits() << T::BITS
    }
}

macro_rules! host_floats {
    ($($ty:ty: $bits:ty),*) => {$(
        impl Scalar for $ty {
            const BITS: u32 = <$bits>::BITS;

            #[inline]
            fn of(bits: u64) -> Self {
                Self::from_bits(bits as $bits)
            }

            #[inline]
            fn bits(self) -> u64 {
                self.to_bits().into()
            }
        }

        impl Float for $ty {
            const FRACTION_BITS: u32 = <$ty>::MANTISSA_DIGITS - 1;

            #[inline]
            fn wide(self) -> f64 {
                self.into()
            }

            #[inline]
            fn nearest(value: f64) -> Self {
                value as Self
            }

            #[inline]
            fn fused(self, factor: Self, addend: Self) -> Self {
                self.mul_add(factor, addend)
            }

            #[inline]
            fn is_nan(self) -> bool {
                <$ty>::is_nan(self)
            }
        }
    )*};
}

host_floats!(f32: u32, f64: u64);

/// A 16-bit floating-point number with this many bits of fraction.
#[derive(Clone, Copy, Debug)]
pub struct Short<const FRACTION_BITS: u32>(u16);

/// IEEE binary16.
pub type F16 = Short<10>;

/// The upper half of a binary32.
pub type Bf16 = Short<7>;

impl<const FRACTION_BITS: u32> Scalar for Short<FRACTION_BITS> {
    const BITS: u32 = 16;

    #[inline]
    fn of(bits: u64) -> Self {
        Self(bits as u16)
    }

    #[inline]
    fn bits(self) -> u64 {
        self.0.into()
    }
}

impl<const FRACTION_BITS: u32> Float for Short<FRACTION_BITS> {
    const FRACTION_BITS: u32 = FRACTION_BITS;

    #[inline]
    fn wide(self) -> f64 {
        let aligned = (self.magnitude() as u32) << (23 - FRACTION_BITS);
        let finite = f32::from_bits(aligned) * power_of_two(127 - Self::BIAS) as f32;
        let magnitude = if self.magnitude() < Self::INFINITY { finite.to_bits() } else { aligned | 0x7f80_0000 };
        f32::from_bits(magnitude | u32::from(self.0 & 0x8000) << 16).into()
    }

    #[inline]
    fn nearest(value: f64) -> Self {
        let finite = nearest_magnitude(value, FRACTION_BITS, Self::BIAS).min(Self::INFINITY);
        let payload = value.to_bits() >> (52 - FRACTION_BITS) & (Self::QUIET - 1);
        let magnitude = if value.is_nan() { Self::INFINITY | Self::QUIET | payload } else { finite };
        Self::of(magnitude | value.to_bits() >> 48 & Self::SIGN)
    }

    #[inline]
    fn fused(self, factor: Self, addend: Self) -> Self {
        // The product is exact. Rounding the sum to odd first keeps the second rounding from seeing a false tie.
        let product = self.wide() * factor.wide();
        let addend = addend.wide();
        let sum = product + addend;
        let from_addend = sum - product;
        let error = (product - (sum - from_addend)) + (addend - from_addend);
        let truncated = sum.to_bits().wrapping_sub(u64::from(error.is_sign_negative() != sum.is_sign_negative()));
        Self::nearest(if error.abs() > 0.0 { f64::from_bits(truncated | 1) } else { sum })
    }
}

/// Two to a power from -1022 to 1023.
#[inline]
pub fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

/// The exponent and fraction nearest to a number's magnitude, in a format narrower than `f32` that never overflows.
#[inline]
pub fn nearest_magnitude(value: f64, fraction_bits: u32, bias: i32) -> u64 {
    let magnitude = value.abs().min(power_of_two(256));
    let exponent = (magnitude.stored_exponent() - 1023).max(1 - bias);
    // The last place of this number is that of the result, so adding to it rounds.
    let anchor = power_of_two(exponent + 52 - fraction_bits as i32);
    let significand = (magnitude + anchor).to_bits() - anchor.to_bits();
    (((exponent + bias - 1) as u64) << fraction_bits) + significand
}

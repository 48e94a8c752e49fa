//! The formats of the elements that conversions and matrix instructions work on.

use gcn_isa::eval::{nearest_magnitude, power_of_two};
use gcn_isa::{Feature, Target};

use crate::alu::kernel::ElementFormat;

/// A floating-point format of at most 32 bits.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct FloatFormat {
    pub width: u32,
    fraction_bits: u32,
    is_signed: bool,
    specials: Specials,
}

/// What a format has besides numbers.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum Specials {
    /// Infinities and NaNs, with the greatest exponent.
    Ieee,
    /// A NaN of each sign, with all other bits set.
    Nan,
    /// One NaN in the place of -0. The bias is one greater.
    NanForNegativeZero,
    None,
}

impl FloatFormat {
    /// The format that a target means by this name, if it is one.
    pub fn new(target: Target, name: ElementFormat) -> Option<Self> {
        let of_bytes = |usual| if target.has(Feature::UnsignedZeroFp8) { Specials::NanForNegativeZero } else { usual };
        let (width, fraction_bits, specials) = match name {
            ElementFormat::F32 => (32, 23, Specials::Ieee),
            ElementFormat::F16 => (16, 10, Specials::Ieee),
            ElementFormat::Bf16 => (16, 7, Specials::Ieee),
            ElementFormat::Fp8 => (8, 3, of_bytes(Specials::Nan)),
            ElementFormat::Bf8 => (8, 2, of_bytes(Specials::Ieee)),
            ElementFormat::Fp6 => (6, 3, Specials::None),
            ElementFormat::Bf6 => (6, 2, Specials::None),
            ElementFormat::Fp4 => (4, 1, Specials::None),
            _ => return None,
        };
        Some(Self { width, fraction_bits, is_signed: true, specials })
    }

    /// The format of scales with five bits of exponent and three of fraction. It takes the magnitude of a number.
    pub const E5M3: Self = Self { width: 8, fraction_bits: 3, is_signed: false, specials: Specials::Nan };

    /// The bit above the magnitude.
    fn sign(self) -> u32 {
        1 << (self.width - u32::from(self.is_signed))
    }

    fn bias(self) -> i32 {
        (self.sign() >> (self.fraction_bits + 1)) as i32 - i32::from(self.specials != Specials::NanForNegativeZero)
    }

    /// The bits of the greatest number.
    fn most(self) -> u32 {
        match self.specials {
            Specials::Ieee => self.sign() - (1 << self.fraction_bits) - 1,
            Specials::Nan => self.sign() - 2,
            Specials::NanForNegativeZero | Specials::None => self.sign() - 1,
        }
    }

    /// The number that these bits stand for.
    #[inline]
    pub fn decode(self, bits: u32) -> f64 {
        let magnitude = bits & (self.sign() - 1);
        let exponent = (magnitude >> self.fraction_bits).max(1);
        let significand = magnitude - ((exponent - 1) << self.fraction_bits);
        let value = if self.specials == Specials::Ieee && magnitude == self.most() + 1 {
            f64::INFINITY
        } else if magnitude > self.most() || (self.specials == Specials::NanForNegativeZero && bits == self.sign()) {
            f64::NAN
        } else {
            f64::from(significand) * power_of_two(exponent as i32 - self.bias() - self.fraction_bits as i32)
        };
        if bits & self.sign() != 0 { -value } else { value }
    }

    /// The bits of the nearest number, or with `random` of one of the two neighbours, as likely as it is near.
    ///
    /// What is too large becomes the greatest number if `saturates`, and otherwise infinity or NaN if there is one.
    pub fn encode(self, value: f64, random: Option<u32>, saturates: bool) -> u32 {
        let sign = if self.is_signed && value.is_sign_negative() { self.sign() } else { 0 };
        let nearest = nearest_magnitude(value, self.fraction_bits, self.bias()).min(u64::from(self.most()) + 1) as u32;
        let magnitude = random.map_or(nearest, |random| self.round_at_random(value.abs(), nearest, random));
        // An infinity is not an overflow, except in the formats of a byte or less.
        let saturates = saturates && (value.is_finite() || self.width <= 8) && !value.is_nan();
        match self.specials {
            Specials::NanForNegativeZero if magnitude == 0 => 0,
            _ if magnitude <= self.most() => sign | magnitude,
            _ if saturates => sign | self.most(),
            Specials::Ieee if value.is_nan() => sign | (self.most() + 1) | 1 << (self.fraction_bits - 1),
            Specials::Ieee | Specials::Nan => sign | (self.most() + 1),
            Specials::NanForNegativeZero => self.sign(),
            Specials::None => sign | self.most(),
        }
    }

    /// Adds `random` as a fraction of the last place, and truncates.
    fn round_at_random(self, value: f64, nearest: u32, random: u32) -> u32 {
        let nearest = nearest.min(self.most());
        let below = nearest - u32::from(self.decode(nearest) > value);
        let exponent = (below >> self.fraction_bits).max(1) as i32 - self.bias();
        let excess = (value - self.decode(below)) * power_of_two(32 + self.fraction_bits as i32 - exponent);
        below + u32::from(value.is_nan() || excess.floor() + f64::from(random) >= power_of_two(32))
    }
}

#[cfg(test)]
mod tests {
    use gcn_isa::Target;

    use super::{ElementFormat, FloatFormat};

    fn format(cpu: &str, name: ElementFormat) -> FloatFormat {
        FloatFormat::new(Target::new(cpu, "").unwrap(), name).unwrap()
    }

    #[test]
    fn each_format_has_its_range_and_every_number_its_bits() {
        let cases = [
            ("gfx942", ElementFormat::Fp8, -10, 240.0),
            ("gfx942", ElementFormat::Bf8, -17, 57344.0),
            ("gfx950", ElementFormat::Fp8, -9, 448.0),
            ("gfx1201", ElementFormat::Bf8, -16, 57344.0),
            ("gfx950", ElementFormat::Fp6, -3, 7.5),
            ("gfx950", ElementFormat::Bf6, -4, 28.0),
            ("gfx950", ElementFormat::Fp4, -1, 6.0),
            ("gfx950", ElementFormat::F16, -24, 65504.0),
        ];
        for (cpu, name, least, most) in cases {
            let format = format(cpu, name);
            assert_eq!([format.decode(1), format.decode(format.most())], [2f64.powi(least), most], "{name:?}");
            for bits in (0..1 << format.width).filter(|&bits| !format.decode(bits).is_nan()) {
                let encoded = [None, Some(0), Some(!0)].map(|random| format.encode(format.decode(bits), random, false));
                assert_eq!(encoded, [bits; 3], "{name:?}");
            }
        }
    }

    #[test]
    fn overflow_depends_on_the_format_and_the_mode() {
        let encode = |cpu, name, value| [false, true].map(|saturates| format(cpu, name).encode(value, None, saturates));
        assert_eq!(encode("gfx942", ElementFormat::Fp8, -1e3), [0x80, 0xff]);
        assert_eq!(encode("gfx942", ElementFormat::Fp8, -1e-9), [0, 0]);
        assert_eq!(encode("gfx950", ElementFormat::Fp8, f64::INFINITY), [0x7f, 0x7e]);
        assert_eq!(encode("gfx950", ElementFormat::Bf8, 1e6), [0x7c, 0x7b]);
        assert_eq!(encode("gfx950", ElementFormat::Bf8, f64::NAN), [0x7e, 0x7e]);
        assert_eq!(encode("gfx950", ElementFormat::Fp4, -100.0), [0xf, 0xf]);
    }

    #[test]
    fn stochastic_rounding_goes_up_in_proportion() {
        let fp4 = format("gfx950", ElementFormat::Fp4);
        assert_eq!(
            [0xbfff_ffff, 0xc000_0000].map(|random| fp4.decode(fp4.encode(2.25, Some(random), false))),
            [2.0, 3.0]
        );
    }
}

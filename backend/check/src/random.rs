//! Seeded values, most of them at the edges where patterns go wrong.

use std::hash::{Hash, Hasher};

use gcn_isa::{Type, TypeKind};
use rustc_hash::FxHasher;

/// The SplitMix64 generator.
pub struct Random(u64);

/// The bits that a value of this many has.
pub fn ones(bits: u32) -> u64 {
    !u64::MAX.unbounded_shl(bits)
}

/// The width of the fraction of a floating-point type's elements.
pub fn fraction_bits(ty: Type) -> u32 {
    match (ty.kind(), ty.scalar_bits()) {
        (TypeKind::BFloat, _) => 7,
        (_, 16) => 10,
        (_, 32) => 23,
        _ => 52,
    }
}

impl Random {
    /// Each subject has its own values, so that adding a pattern does not change those of the others.
    pub fn new(seed: u64, subject: &str) -> Self {
        let mut hasher = FxHasher::default();
        (seed, subject).hash(&mut hasher);
        Self(hasher.finish())
    }

    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    pub fn below(&mut self, count: u32) -> u32 {
        (((self.bits() >> 32) * u64::from(count)) >> 32) as u32
    }

    fn pick(&mut self, choices: &[u64]) -> u64 {
        choices.get(self.below(choices.len() as u32) as usize).copied().unwrap_or(0)
    }

    /// The value, or one of its neighbours.
    fn near(&mut self, value: u64) -> u64 {
        value.wrapping_add(self.pick(&[0, 0, 1, u64::MAX]))
    }

    /// The same value as a register holds it.
    pub fn with_garbage(&mut self, ty: Type, value: u64) -> u64 {
        if matches!(ty.bits(), 2..32) { value & ones(ty.bits()) | (self.bits() << ty.bits()) & ones(32) } else { value }
    }

    /// A value of a type. It may be made from one of `related`.
    pub fn value(&mut self, ty: Type, related: &[u64]) -> u64 {
        let width = ty.scalar_bits();
        (0..ty.lanes()).fold(0, |bits, lane| {
            let other = self.pick(related) >> (lane * width) & ones(width);
            let element = match ty.is_float() {
                _ if width == 1 => self.bits(),
                true => self.float(width, fraction_bits(ty), other),
                false => self.integer(width, other),
            };
            bits | (element & ones(width)) << (lane * width)
        })
    }

    fn integer(&mut self, width: u32, other: u64) -> u64 {
        let top = 1 << (width - 1);
        let shift = self.below(width);
        let value = match self.below(14) {
            0 => self.pick(&[0, 0, 1, 2, 3, u64::MAX, u64::MAX - 1, top, top - 1, top + 1]),
            1 => self.below(70).into(),
            2 => 8 * u64::from(self.below(9)),
            3 => 1 << shift,
            4 => ones(self.below(width + 1)) << self.pick(&[0, shift.into()]),
            5 => (self.bits() & 0x0101_0101_0101_0101) * 0xff,
            6 => self.pick(&[other, !other, other.wrapping_neg()]),
            7 => other.wrapping_mul((self.bits() & ones(width)) >> shift),
            8 => other.wrapping_mul(ones(width) / other.max(1)),
            9 => (self.bits() & ones(width)) >> shift,
            10 => !((self.bits() & ones(width)) >> shift),
            11 => self.tie(width) >> self.pick(&[0, shift.into()]),
            _ => self.bits(),
        };
        if self.below(3) == 0 { self.near(value) } else { value }
    }

    /// Bits that end in a one and then zeros, which is where rounding ties.
    fn tie(&mut self, width: u32) -> u64 {
        ((self.bits() | 1) << self.below(width)) & ones(width)
    }

    fn float(&mut self, width: u32, fraction: u32, other: u64) -> u64 {
        let most = ones(width - 1 - fraction);
        let bias = most / 2;
        let infinity = most << fraction;
        let around =
            |random: &mut Self, below: u64, count| (bias + u64::from(random.below(count))).saturating_sub(below);
        let exponent = match self.below(8) {
            0 => self.below(fraction + 3).into(),
            1 => most - 1 - u64::from(self.below(3)),
            2 | 3 => around(self, 2, 10),
            4 | 5 => around(self, 30, 100),
            _ => self.below(most as u32).into(),
        };
        let exponent = exponent.min(most - 1) << fraction;
        let magnitude = match self.below(12) {
            0 => self.pick(&[
                0,
                0,
                infinity,
                infinity | 1,
                infinity | 1 << (fraction - 1),
                1,
                infinity - 1,
                bias << fraction,
            ]),
            1 => self.near(exponent),
            2 => self.near(other),
            3 | 4 => {
                let tie = self.tie(fraction);
                self.near(exponent | tie)
            }
            // Half way between two numbers of a narrower type.
            5 => {
                let dropped = fraction.saturating_sub(self.pick(&[7, 10, 23]) as u32).max(1);
                let tie = ((self.bits() | 1) << (dropped - 1)) & ones(fraction);
                self.near(exponent | tie)
            }
            6 => (self.bits() & ones(fraction)) >> self.below(fraction),
            _ => exponent | self.bits() & ones(fraction),
        };
        magnitude & ones(width - 1) | u64::from(self.below(3) == 0) << (width - 1)
    }
}

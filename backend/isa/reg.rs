//! Physical registers, as ranges of 16-bit units in one space that all processors share.

use std::ops::Range;

/// A set of registers with consecutive numbers.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum RegFile {
    /// SGPRs, followed by the named registers: VCC, EXEC, M0, SCC and the like.
    Scalar,
    /// VGPRs.
    Vector,
    /// AGPRs.
    Accumulator,
}

impl RegFile {
    /// How many 32-bit registers of a file an operand's field can name. Only VGPRs go on beyond: see [`Msbs`](crate::Msbs).
    pub const NAMEABLE: u16 = 256;

    /// How many 32-bit registers the file has room for.
    #[inline]
    pub const fn dwords(self) -> u16 {
        match self {
            Self::Vector => 4 * Self::NAMEABLE,
            Self::Scalar | Self::Accumulator => Self::NAMEABLE,
        }
    }

    /// The number of the file's first unit.
    #[inline]
    pub const fn first_unit(self) -> u16 {
        match self {
            Self::Scalar => 0,
            Self::Vector => 2 * Self::Scalar.dwords(),
            Self::Accumulator => 2 * (Self::Scalar.dwords() + Self::Vector.dwords()),
        }
    }
}

/// A physical register: half of a 32-bit register, a whole one, or a tuple.
///
/// Unit numbers are the same on every processor. They are not encodings.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Reg {
    first: u16,
    count: u16,
}

impl Reg {
    /// How many units all files have together.
    pub const UNITS: usize = (RegFile::Accumulator.first_unit() + 2 * RegFile::Accumulator.dwords()) as usize;

    /// The register of `count` units from unit `first`.
    #[inline]
    pub const fn from_units(first: u16, count: u16) -> Self {
        Self { first, count }
    }

    /// `dwords` 32-bit registers of a file, from number `index`.
    #[inline]
    pub const fn new(file: RegFile, index: u16, dwords: u16) -> Self {
        Self::from_units(file.first_unit() + 2 * index, 2 * dwords)
    }

    /// The file that the register is in.
    #[inline]
    pub const fn file(self) -> RegFile {
        match self.first {
            first if first < RegFile::Vector.first_unit() => RegFile::Scalar,
            first if first < RegFile::Accumulator.first_unit() => RegFile::Vector,
            _ => RegFile::Accumulator,
        }
    }

    /// The number of the first 32-bit register within its file.
    #[inline]
    pub const fn index(self) -> u16 {
        match self.first.checked_sub(RegFile::Vector.first_unit()) {
            Some(unit) => unit / 2 % RegFile::Vector.dwords(),
            None => self.first / 2,
        }
    }

    /// How many 32-bit registers it touches.
    #[inline]
    pub const fn dwords(self) -> u16 {
        (self.first % 2 + self.count + 1) >> 1
    }

    /// Whether it starts in the upper half of a 32-bit register.
    #[inline]
    pub const fn is_high_half(self) -> bool {
        self.first % 2 == 1
    }

    /// The number of its first unit.
    #[inline]
    pub const fn first_unit(self) -> u16 {
        self.first
    }

    /// Its size in units.
    #[inline]
    pub const fn unit_count(self) -> u16 {
        self.count
    }

    /// Its units, to index a table of [`Self::UNITS`] entries.
    #[inline]
    pub const fn units(self) -> Range<usize> {
        self.first as usize..(self.first + self.count) as usize
    }

    /// The `count` units from `offset` units into this register.
    #[inline]
    pub const fn part(self, offset: u16, count: u16) -> Self {
        Self::from_units(self.first + offset, count)
    }

    /// Whether the two share a unit.
    #[inline]
    pub const fn overlaps(self, other: Self) -> bool {
        self.first < other.first + other.count && other.first < self.first + self.count
    }
}

impl std::fmt::Debug for Reg {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Reg({:?})", self.units())
    }
}

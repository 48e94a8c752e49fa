//! Sets of the 16-bit units of one register file.

use std::ops::{BitAnd, BitOr, Not, Range};

use gcn_isa::{Reg, RegFile};

/// The words of a set of the registers that instructions can name, and of a set of all VGPRs. Short sets are quicker.
pub const SHORT: usize = RegFile::NAMEABLE as usize / 32;
pub const LONG: usize = RegFile::Vector.dwords() as usize / 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Units<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Default for Units<WORDS> {
    #[inline]
    fn default() -> Self {
        Self([0; WORDS])
    }
}

/// Visits the words that a run of at most 64 units touches, each with the run's bits in it.
#[inline]
fn for_each_piece<const WORDS: usize>(run: Range<u16>, mut visit: impl FnMut(usize, u64)) {
    let word = usize::from(run.start / 64);
    let shift = u32::from(run.start % 64);
    let length = u32::from(run.end - run.start);
    let ones = u64::MAX.unbounded_shr(64 - length);
    visit(word % WORDS, ones << shift);
    if shift + length > 64 {
        std::hint::cold_path();
        visit((word + 1) % WORDS, ones >> (64 - shift));
    }
}

impl<const WORDS: usize> Units<WORDS> {
    /// One more than the last unit that a set can have.
    pub const END: u16 = 64 * WORDS as u16;

    /// The units below `end`.
    pub fn below(end: u16) -> Self {
        Self(std::array::from_fn(|word| ((1u128 << usize::from(end).saturating_sub(64 * word).min(64)) - 1) as u64))
    }

    /// The units of those 32-bit registers of a file that are wanted.
    pub fn of_registers(file: RegFile, is_wanted: impl Fn(Reg) -> bool) -> Self {
        let mut units = Self::default();
        for index in (0..file.dwords().min(Self::END / 2)).filter(|&index| is_wanted(Reg::new(file, index, 1))) {
            units.insert(2 * index..2 * index + 2);
        }
        units
    }

    /// The same units, as far as a set of another size has them.
    pub fn resized<const OTHER: usize>(&self) -> Units<OTHER> {
        Units(std::array::from_fn(|word| self.0.get(word).copied().unwrap_or(0)))
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    /// How many 32-bit registers the units make.
    pub fn count(&self) -> u16 {
        self.0.iter().map(|word| word.count_ones() as u16).sum::<u16>() / 2
    }

    /// One more than the number of the highest register.
    pub fn registers(&self) -> u16 {
        let highest = self.0.iter().rposition(|&word| word != 0);
        highest.map_or(0, |word| (64 * word as u16 + self.0[word].ilog2() as u16) / 2 + 1)
    }

    #[inline]
    pub fn insert(&mut self, run: Range<u16>) {
        for_each_piece::<WORDS>(run, |word, bits| self.0[word] |= bits);
    }

    #[inline]
    pub fn remove(&mut self, run: Range<u16>) {
        for_each_piece::<WORDS>(run, |word, bits| self.0[word] &= !bits);
    }

    /// Inserts a half, or an aligned word.
    #[inline]
    pub fn insert_atom(&mut self, unit: u16, size: u16) {
        self.0[usize::from(unit / 64) % WORDS] |= u64::from(2 * size - 1) << (unit % 64);
    }

    /// Removes one if it `is_out`, without a branch.
    #[inline]
    pub fn remove_atom_if(&mut self, is_out: bool, unit: u16, size: u16) {
        self.0[usize::from(unit / 64) % WORDS] &= !(u64::from((2 * size - 1) * u16::from(is_out)) << (unit % 64));
    }

    #[inline]
    pub fn has_all(&self, run: Range<u16>) -> bool {
        let mut missing = u64::from(run.end > Self::END);
        for_each_piece::<WORDS>(run, |word, bits| missing |= bits & !self.0[word]);
        missing == 0
    }

    #[inline]
    pub fn has_any(&self, run: Range<u16>) -> bool {
        let mut found = 0;
        for_each_piece::<WORDS>(run, |word, bits| found |= bits & self.0[word]);
        found != 0
    }

    /// The start of the first run of `length` units at a multiple of `alignment`, which is 1, 2, 4 or 8.
    #[inline]
    pub fn first_run(&self, length: u16, alignment: u16) -> Option<u16> {
        let aligned = u64::from_ne_bytes([[0xff, 0x55, 0x11, 0x01][alignment.ilog2() as usize]; 8]);
        (0..WORDS).filter(|&word| self.0[word] != 0).find_map(|word| {
            let mut starts = u128::from(self.0[word]) | u128::from(self.0.get(word + 1).copied().unwrap_or(0)) << 64;
            let mut covered = 1;
            while covered < length {
                let step = covered.min(length - covered);
                starts &= starts >> step;
                covered += step;
            }
            let starts = starts as u64 & aligned;
            (starts != 0).then(|| 64 * word as u16 + starts.trailing_zeros() as u16)
        })
    }

    /// The start of the last such run.
    pub fn last_run(&self, length: u16, alignment: u16) -> Option<u16> {
        let starts = (0..=(2 * self.registers()).checked_sub(length)?).step_by(alignment.into());
        starts.rev().find(|&start| self.has_all(start..start + length))
    }

    /// The start of a 32-bit register that none of `taken` touches: `near` if that will do, or else the first.
    #[inline]
    pub fn spare_word(&self, taken: [&Self; 4], near: Option<u16>) -> Option<u16> {
        let starts = |word: usize| {
            let spare = taken.iter().fold(self.0[word], |spare, taken| spare & !taken.0[word]);
            spare & spare >> 1 & (u64::MAX / 3)
        };
        near.filter(|&unit| starts(usize::from(unit / 64) % WORDS) >> (unit % 64) & 1 != 0).or_else(|| {
            (0..WORDS)
                .map(|word| (word, starts(word)))
                .find(|&(_, starts)| starts != 0)
                .map(|(word, starts)| 64 * word as u16 + starts.trailing_zeros() as u16)
        })
    }
}

impl<const WORDS: usize> BitAnd for Units<WORDS> {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl<const WORDS: usize> BitOr for Units<WORDS> {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl<const WORDS: usize> Not for Units<WORDS> {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}

#[cfg(test)]
mod tests {
    type Units = super::Units<{ super::SHORT }>;

    #[test]
    fn a_run_is_aligned_and_may_span_words() {
        let mut free = Units::default();
        free.insert(2..8);
        free.insert(58..72);
        assert_eq!(free.first_run(4, 2), Some(2));
        assert_eq!(free.first_run(4, 4), Some(4));
        assert_eq!(free.first_run(12, 4), Some(60));
        assert_eq!(free.first_run(14, 4), None);
    }

    #[test]
    fn nothing_lies_beyond_the_file() {
        assert!(Units::below(512).has_all(448..512));
        assert!(!Units::below(512).has_all(510..514));
        assert_eq!(Units::below(70).first_run(64, 8), Some(0));
    }
}

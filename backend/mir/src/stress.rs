//! Lowered limits, so that small test programs take the paths that otherwise only huge ones do.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

/// Whether, and by how much, the compiler's limits and thresholds are lowered. By default none is.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Stress(Option<u64>);

impl Stress {
    /// Lowers the limits by amounts that depend on an input's bytes.
    pub fn of(bytes: &[u8]) -> Self {
        Self(Some(FxBuildHasher.hash_one(bytes)))
    }

    /// The `usual` value of the limit with this name, or under stress one from `least` up to it, more often low.
    #[inline]
    pub fn limit(self, name: &str, least: u32, usual: u32) -> u32 {
        let Some(seed) = self.0 else { return usual };
        let dice = FxBuildHasher.hash_one((seed, name)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        let span = u64::from(usual.saturating_sub(least)) >> (dice % 4);
        usual.min(least + (dice / 4 % (span + 1)) as u32)
    }

    /// Whether to take the rare path with this name although the input does not call for it.
    #[inline]
    pub fn forces(self, name: &str) -> bool {
        self.limit(name, 0, u32::MAX).is_multiple_of(2)
    }
}

#[cfg(test)]
mod tests {
    use super::Stress;

    #[test]
    fn limits_vary_with_the_bytes_and_stay_in_range() {
        let limits: Vec<u32> = (0..=255).map(|byte| Stress::of(&[byte]).limit("registers", 10, 20)).collect();
        assert_eq!((limits.iter().min(), limits.iter().max()), (Some(&10), Some(&20)));
        assert_eq!(Stress::default().limit("registers", 10, 20), 20);
        assert!(!Stress::default().forces("parking"));
    }
}

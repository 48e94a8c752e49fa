//! The barrier of a work-group. Waves signal it and then wait; `s_barrier` does both.

/// Counts the waves that have signalled. A wave that ends no longer takes part, as on the hardware.
pub struct Barrier {
    members: u32,
    signalled: u32,
    completions: u64,
}

impl Barrier {
    pub fn new(members: u32) -> Self {
        Self { members, signalled: 0, completions: 0 }
    }

    /// Returns whether this is the first signal since the barrier last completed.
    pub fn signal(&mut self) -> bool {
        self.signalled += 1;
        let is_first = self.signalled == 1;
        self.complete_if_full();
        is_first
    }

    /// Takes out a wave that has ended.
    pub fn leave(&mut self) {
        self.members -= 1;
        self.complete_if_full();
    }

    fn complete_if_full(&mut self) {
        if self.signalled >= self.members {
            self.signalled = 0;
            self.completions += 1;
        }
    }

    /// Whether the barrier has completed since a wave last passed it, at `passed` completions. If so it passes again.
    pub fn pass(&self, passed: &mut u64) -> bool {
        std::mem::replace(passed, self.completions) < self.completions
    }

    /// How many waves take part, and how many of them have signalled.
    pub fn counts(&self) -> (u32, u32) {
        (self.members, self.signalled)
    }
}

//! The barriers of a work-group. Waves signal it and then wait; `s_barrier` does both.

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

/// The named barrier that a wave has joined, or 0, and how often that had completed when the wave last passed it.
#[derive(Clone, Copy, Default)]
pub struct Membership {
    id: usize,
    passed: u64,
}

/// The barriers from 1 up, for some waves of a work-group. Nothing is done with a number that the kernel does not have.
#[derive(Default)]
pub struct NamedBarriers(Vec<Barrier>);

impl NamedBarriers {
    pub fn new(count: u32) -> Self {
        Self((0..count).map(|_| Barrier::new(0)).collect())
    }

    pub fn get(&mut self, id: usize) -> Option<&mut Barrier> {
        self.0.get_mut(id.checked_sub(1)?)
    }

    /// Forgets the signals of a barrier, which from now on has this many members unless that is 0.
    pub fn initialize(&mut self, id: usize, members: u32) {
        if let Some(barrier) = self.get(id) {
            barrier.members = if members == 0 { barrier.members } else { members };
            barrier.signalled = 0;
        }
    }

    /// Signals a barrier, which from now on has this many members unless that is 0. Returns whether it is the first.
    pub fn signal(&mut self, id: usize, members: u32) -> bool {
        self.get(id).is_some_and(|barrier| {
            barrier.members = if members == 0 { barrier.members } else { members };
            barrier.signal()
        })
    }

    pub fn join(&mut self, id: usize) -> Membership {
        self.get(id).map_or_else(Membership::default, |barrier| Membership { id, passed: barrier.completions })
    }

    /// Ends a membership. Returns whether it was the last.
    pub fn leave(&mut self, membership: &mut Membership) -> bool {
        self.get(std::mem::take(membership).id).filter(|barrier| barrier.members > 0).is_some_and(|barrier| {
            barrier.leave();
            barrier.members == 0
        })
    }

    /// [`Barrier::pass`] for the barrier that a wave has joined.
    pub fn pass(&mut self, membership: &mut Membership) -> bool {
        self.get(membership.id).is_none_or(|barrier| barrier.pass(&mut membership.passed))
    }
}

//! Which loads may be in flight, and how many operations have been issued since each.
//!
//! Within a block a table answers for any register at once. Between blocks there is only the list of what is pending.

use gcn_isa::hazards::members;
use gcn_isa::{Counter, Counters, Feature, Flags, Reg, Target};

use super::counts::Wait;
use crate::flow::State;
use crate::machine::{DWORDS, dwords};

bitflags::bitflags! {
    /// Kinds of operations. Those of different kinds may finish in another order than they were issued in.
    #[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
    pub(super) struct Kinds: u16 {
        const VECTOR = 1 << 0;
        const IMAGE = 1 << 1;
        const FLAT = 1 << 2;
        const LDS = 1 << 3;
        const GDS = 1 << 4;
        const SCALAR = 1 << 5;
        const MESSAGE = 1 << 6;
        const COPY_FROM_LDS = 1 << 7;
        const FLAT_FOR_GLOBAL = 1 << 8;
    }
}

impl Kinds {
    /// Exports have their counter to themselves, so they share bits with others. Like scalar loads they keep no order.
    pub const EXPORT: Self = Self::SCALAR;
    pub const ATTRIBUTE: Self = Self::MESSAGE;

    /// The kind of an instruction that counts on some counter.
    #[inline]
    pub fn of(flags: Flags) -> Self {
        match flags {
            _ if flags.contains(Flags::FLAT) => Self::FLAT,
            _ if flags.contains(Flags::IMAGE) => Self::IMAGE,
            _ if flags.contains(Flags::VMEM) => Self::VECTOR,
            _ if flags.contains(Flags::LDS) => Self::LDS,
            _ if flags.contains(Flags::SMEM) => Self::SCALAR,
            _ if flags.contains(Flags::EXPORT) => Self::EXPORT,
            _ => Self::MESSAGE,
        }
    }
}

/// A dword that an operation may not have written yet.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
struct Pending {
    dword: u16,
    counter: u8,
    /// How many later operations count on the same counter, on the path with the fewest.
    age: u8,
}

impl Pending {
    fn key(&self) -> (u16, u8) {
        (self.dword, self.counter)
    }
}

/// What may be in flight between two blocks.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub(super) struct InFlight {
    /// In the order of their keys.
    pending: Vec<Pending>,
    /// For each counter, what has been issued since it was last zero.
    kinds: [Kinds; Counter::COUNT],
}

impl InFlight {
    /// The state on the far side of a call or a return.
    pub fn stores_only(target: Target) -> Self {
        let mut state = Self::default();
        state.kinds[Counter::Vs as usize].set(Kinds::VECTOR, target.has(Feature::StoreCounter));
        state
    }
}

impl State for InFlight {
    fn join(&mut self, other: &Self) -> bool {
        let kinds = std::array::from_fn(|counter| self.kinds[counter] | other.kinds[counter]);
        let mut is_news = std::mem::replace(&mut self.kinds, kinds) != kinds;
        let known = self.pending.len();
        let mut at = 0;
        for theirs in &other.pending {
            at += self.pending[at..known].iter().take_while(|ours| ours.key() < theirs.key()).count();
            match self.pending[at..known].first_mut().filter(|ours| ours.key() == theirs.key()) {
                Some(ours) if ours.age <= theirs.age => continue,
                Some(ours) => ours.age = theirs.age,
                None => self.pending.push(*theirs),
            }
            is_news = true;
        }
        if known != 0 && self.pending.len() > known {
            self.pending.sort_by_key(Pending::key);
        }
        is_news
    }
}

/// What may be in flight within a block. Operations are numbered on each counter as they are issued.
pub(super) struct Scoreboard {
    target: Target,
    /// For each dword, the counters on which it may be pending.
    counters: [u8; DWORDS],
    /// For each dword, one more than its place in `writers`. It gets one once it needs one in this block.
    rows: [u16; DWORDS],
    /// Some dwords, and for each counter the number of the operation that writes them.
    writers: Vec<(u16, [u32; Counter::COUNT])>,
    /// For each counter the number of the last operation, and of the last one known to be finished.
    issued: [u32; Counter::COUNT],
    finished: [u32; Counter::COUNT],
    kinds: [Kinds; Counter::COUNT],
}

impl Scoreboard {
    /// The number of the last operation before a block. It leaves room for any age.
    const START: u32 = 256;

    pub fn new(target: Target) -> Self {
        Self {
            target,
            counters: [0; DWORDS],
            rows: [0; DWORDS],
            writers: Vec::with_capacity(24),
            issued: [Self::START; Counter::COUNT],
            finished: [0; Counter::COUNT],
            kinds: [Kinds::empty(); Counter::COUNT],
        }
    }

    /// Starts a block. The board must be new or just saved.
    pub fn load(&mut self, state: &InFlight) {
        self.issued = [Self::START; Counter::COUNT];
        self.finished = [0; Counter::COUNT];
        self.kinds = state.kinds;
        for &Pending { dword, counter, age } in &state.pending {
            self.mark(dword.into(), counter.into(), Self::START - u32::from(age));
        }
    }

    /// Ends a block, and empties the board.
    pub fn save(&mut self, state: &mut InFlight) {
        state.kinds = self.kinds;
        state.pending.clear();
        for row in 0..self.writers.len() {
            let dword = self.writers[row].0;
            for counter in members(std::mem::take(&mut self.counters[usize::from(dword)]).into()) {
                if let Some(age) = self.age(dword.into(), counter) {
                    state.pending.push(Pending { dword, counter: counter as u8, age });
                }
            }
            self.rows[usize::from(dword)] = 0;
        }
        self.writers.clear();
        state.pending.sort_unstable_by_key(Pending::key);
    }

    /// Forgets all that is in flight, in favour of another state.
    pub fn reset(&mut self, state: &InFlight) {
        self.finished = self.issued;
        self.save(&mut InFlight::default());
        self.load(state);
    }

    #[inline]
    fn mark(&mut self, dword: usize, counter: usize, number: u32) {
        self.counters[dword] |= 1 << counter;
        if self.rows[dword] == 0 {
            self.writers.push((dword as u16, [0; _]));
            self.rows[dword] = self.writers.len() as u16;
        }
        self.writers[usize::from(self.rows[dword] - 1)].1[counter] = number;
    }

    /// The number of the operation that writes a dword, which has been marked on this counter.
    #[inline]
    fn writer(&self, dword: usize, counter: usize) -> u32 {
        self.writers[usize::from(self.rows[dword] - 1)].1[counter]
    }

    /// The highest count that proves a dword written, if it is pending and the counter drains in order.
    #[inline]
    fn age(&self, dword: usize, counter: usize) -> Option<u8> {
        let writer = self.writer(dword, counter);
        // A wait for the highest value is no wait.
        let highest = || self.target.counter_limit(Counter::ALL[counter]) - 1;
        (writer > self.finished[counter]).then(|| (self.issued[counter] - writer).min(highest()) as u8)
    }

    /// Whether a counter may be above zero.
    pub fn is_busy(&self, counter: Counter) -> bool {
        !self.kinds[counter as usize].is_empty()
    }

    /// Whether the load of an attribute may be pending.
    pub fn has_attribute_loads(&self) -> bool {
        self.kinds[Counter::Exp as usize].contains(Kinds::ATTRIBUTE)
    }

    /// Whether a scalar load may be pending on a counter.
    pub fn has_scalar_loads(&self, counter: Counter) -> bool {
        self.kinds[counter as usize].contains(Kinds::SCALAR)
    }

    /// Whether only a count of zero proves anything.
    fn is_out_of_order(&self, counter: usize) -> bool {
        let kinds = self.kinds[counter];
        let shared = [Kinds::LDS | Kinds::FLAT, Kinds::GDS, Kinds::MESSAGE];
        kinds.contains(Kinds::SCALAR)
            || kinds.contains(Kinds::COPY_FROM_LDS | Kinds::VECTOR)
            || shared.into_iter().filter(|&kind| kinds.intersects(kind)).count() > 1
            || self.target.has(Feature::FlatOutOfOrder) && self.kinds.iter().any(|kinds| kinds.contains(Kinds::FLAT))
    }

    /// Whether a vector memory instruction writes its result after all that are pending on its counters.
    #[inline]
    pub fn writes_in_order(&self, kind: Kinds, counters: Counters) -> bool {
        kind == Kinds::VECTOR
            && self.target.has(Feature::LoadsWriteInOrder)
            && counters.contains(Counter::Vm)
            && self.kinds[Counter::Vm as usize] == Kinds::VECTOR
    }

    /// Records an operation that will write some registers.
    #[inline]
    pub fn issue(&mut self, counter: Counter, kind: Kinds, registers: impl Iterator<Item = Reg>) {
        let counter = counter as usize;
        self.issued[counter] += 1;
        self.kinds[counter] |= kind;
        for reg in registers {
            for dword in dwords(reg) {
                self.mark(dword, counter, self.issued[counter]);
            }
        }
    }

    /// Makes one dword pending exactly as another is.
    pub fn copy(&mut self, to: Reg, from: Reg) {
        let to = dwords(to).start;
        let from = dwords(from).start;
        self.counters[to] = 0;
        for counter in members(self.counters[from].into()) {
            self.mark(to, counter, self.writer(from, counter));
        }
    }

    /// Records an operation that keeps a counter above zero, but that other waits must not count on.
    pub fn occupy(&mut self, counter: Counter) {
        self.kinds[counter as usize] |= Kinds::VECTOR;
    }

    /// Tightens a wait, which must then be applied, so that it covers every pending write of a register.
    #[inline]
    pub fn require(&mut self, reg: Reg, wait: &mut Wait) {
        if reg.unit_count() > 2 || self.counters[dwords(reg).start] != 0 {
            self.require_apart_from(reg, Counters::default(), wait);
        }
    }

    /// The same, but for the writes that count on some counters.
    pub fn require_apart_from(&mut self, reg: Reg, exempt: Counters, wait: &mut Wait) {
        let exempt = exempt.iter().fold(0, |bits, counter| bits | 1 << counter as u8);
        for dword in dwords(reg) {
            self.require_dword(dword, exempt, wait);
        }
    }

    fn require_dword(&mut self, dword: usize, exempt: u8, wait: &mut Wait) {
        for counter in members((self.counters[dword] & !exempt).into()) {
            if let Some(age) = self.age(dword, counter) {
                wait.at_most(Counter::ALL[counter], if age == 0 || self.is_out_of_order(counter) { 0 } else { age });
            }
        }
        self.counters[dword] &= exempt;
    }

    /// Tightens a wait so that nothing stays outstanding on some counters.
    pub fn drain(&self, counters: impl IntoIterator<Item = Counter>, wait: &mut Wait) {
        let busy = counters.into_iter().filter(|&counter| self.is_busy(counter));
        for counter in busy {
            wait.at_most(counter, 0);
        }
    }

    /// Records a wait.
    pub fn apply(&mut self, wait: Wait) {
        for (counter, count) in wait.counts() {
            let counter = counter as usize;
            if count == 0 {
                self.kinds[counter] = Kinds::empty();
            } else if self.is_out_of_order(counter) {
                continue;
            }
            self.finished[counter] = self.finished[counter].max(self.issued[counter] - u32::from(count));
        }
    }
}

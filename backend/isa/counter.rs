//! The counters of outstanding operations, and the instructions that wait for them.

use crate::encoding::Field;
use crate::opcode::Opcode;
use crate::table::{Span, generated};
use crate::target::Target;

generated!("counters");

/// A set of counters.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct Counters(u8);

impl Counters {
    /// Whether the counter is in the set.
    #[inline]
    pub fn contains(self, counter: Counter) -> bool {
        self.0 >> counter as u8 & 1 != 0
    }

    /// Whether the set has no counter.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The set without a counter.
    #[inline]
    pub fn without(self, counter: Counter) -> Self {
        Self(self.0 & !(1 << counter as u8))
    }

    /// The counters in the set.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Counter> {
        Counter::ALL.into_iter().filter(move |&counter| self.contains(counter))
    }
}

impl Counter {
    /// How many counters all processors have together.
    pub const COUNT: usize = Self::ALL.len();
    /// `xcnt`, where there is [`Feature::ReplayCounter`](crate::Feature::ReplayCounter).
    pub const REPLAYS: Self = Self::Exp;
    /// `asynccnt`, on the same processors.
    pub const ASYNCHRONOUS: Self = Self::Sample;
    /// `tensorcnt`, on the same processors.
    pub const TENSOR: Self = Self::Bvh;

    /// The target's name for it, such as `vmcnt` or `loadcnt`.
    pub fn name(self, target: Target) -> &'static str {
        COUNTER_NAMES[self as usize][target.generation()]
    }

    /// Its name before gfx12, which `s_waitcnt` has in every generation.
    pub fn short_name(self) -> &'static str {
        COUNTER_NAMES[self as usize][0]
    }
}

impl Target {
    /// The counters that an instruction counts on. For an atomic, `returns` says whether it has a result.
    #[inline]
    pub fn counters(self, opcode: Opcode, returns: bool) -> Counters {
        Counters(COUNTS_ON[usize::from(COUNTS_ON_OF[opcode.index()])][self.generation()][usize::from(returns)])
    }

    /// The highest value of a counter, at which a wait for it waits for nothing. 0 if the target has no such counter.
    #[inline]
    pub fn counter_limit(self, counter: Counter) -> u32 {
        (1 << COUNTER_WIDTHS[counter as usize][self.generation()]) - 1
    }

    /// The counters that an instruction waits for, each with its place in the immediate, which is its last operand.
    #[inline]
    pub fn wait_fields(self, opcode: Opcode) -> &'static [(Counter, Field)] {
        let found = self.wait_rows().iter().find(|row| row.0 == opcode);
        found.map_or(&[], |row| row.1.of(&WAIT_FIELDS))
    }

    #[inline]
    fn wait_rows(self) -> &'static [(Opcode, Span)] {
        WAITS_OF[self.generation()].of(&WAITS)
    }

    /// The instructions to wait for counters with, the preferred ones first. One that names a counter which the target
    /// no longer has is only there for old code, and is left out.
    #[inline]
    pub fn wait_opcodes(self) -> impl DoubleEndedIterator<Item = Opcode> {
        let exists = move |field: &(Counter, Field)| self.counter_limit(field.0) != 0;
        self.wait_rows().iter().filter(move |row| row.1.of(&WAIT_FIELDS).iter().all(exists)).map(|row| row.0)
    }

    /// The instruction to wait for a counter with. It may wait for others too.
    pub fn wait_opcode(self, counter: Counter) -> Option<Opcode> {
        self.wait_opcodes().find(|&opcode| self.wait_fields(opcode).iter().any(|field| field.0 == counter))
    }

    /// The immediate with which a wait instruction lets `allowed(counter)` operations stay outstanding on each.
    pub fn pack_wait(self, opcode: Opcode, allowed: impl Fn(Counter) -> u32) -> u32 {
        let fields = self.wait_fields(opcode).iter();
        fields.fold(0, |word, &(counter, field)| field.insert(word, allowed(counter).min(field.max())))
    }

    /// How many operations a wait instruction with this immediate lets stay outstanding, on each of its counters.
    pub fn unpack_wait(self, opcode: Opcode, immediate: u32) -> impl Iterator<Item = (Counter, u32)> {
        self.wait_fields(opcode).iter().map(move |&(counter, field)| (counter, field.extract(immediate)))
    }
}

#[cfg(test)]
mod tests {
    use crate::{Counter, Opcode, Target};

    fn counters(cpu: &str, opcode: Opcode, returns: bool) -> Vec<Counter> {
        Target::new(cpu, "").unwrap().counters(opcode, returns).iter().collect()
    }

    #[test]
    fn stores_have_their_own_counter_from_gfx10() {
        assert_eq!(counters("gfx942", Opcode::GLOBAL_STORE_B32, false), [Counter::Vm]);
        assert_eq!(counters("gfx1100", Opcode::GLOBAL_STORE_B32, false), [Counter::Vs]);
        assert_eq!(counters("gfx1100", Opcode::GLOBAL_ATOMIC_ADD_U32, false), [Counter::Vs]);
        assert_eq!(counters("gfx1100", Opcode::GLOBAL_ATOMIC_ADD_U32, true), [Counter::Vm]);
    }

    #[test]
    fn flat_counts_twice() {
        assert_eq!(counters("gfx900", Opcode::FLAT_LOAD_B32, true), [Counter::Vm, Counter::Lgkm]);
        assert_eq!(counters("gfx1201", Opcode::FLAT_LOAD_B32, true), [Counter::Vm, Counter::Ds]);
    }

    #[test]
    fn a_wait_packs_a_split_field() {
        let target = Target::new("gfx900", "").unwrap();
        assert_eq!(target.wait_opcode(Counter::Vm), Some(Opcode::S_WAITCNT));
        let immediate = target.pack_wait(Opcode::S_WAITCNT, |counter| if counter == Counter::Vm { 17 } else { 99 });
        assert_eq!(immediate, 0x4f71);
        let counts: Vec<_> = target.unpack_wait(Opcode::S_WAITCNT, immediate).collect();
        assert_eq!(counts, [(Counter::Vm, 17), (Counter::Exp, 7), (Counter::Lgkm, 15)]);
    }
}

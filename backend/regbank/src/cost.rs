//! What a mapping costs: how often each block runs, times what is done there.

use std::ops::Add;

use gcn_mir::{Block, Function, Structure, Table};

/// How often the entry runs. It leaves room to halve.
const ENTRY_FREQUENCY: u64 = 1 << 16;
/// How many times a loop is taken to run.
const ITERATIONS: u64 = 8;
/// What a repair on an edge costs beyond itself, since the edge's block would otherwise vanish.
const EDGE_PERCENT: u64 = 5;

/// The variants are in rising order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Cost {
    Finite(u64),
    /// Too large to count.
    Saturated,
    Impossible,
}

impl Cost {
    pub const FREE: Self = Self::Finite(0);

    pub fn times(self, frequency: u64) -> Self {
        let Self::Finite(cost) = self else { return self };
        cost.checked_mul(frequency).map_or(Self::Saturated, Self::Finite)
    }

    pub fn on_edge(self) -> Self {
        let Self::Finite(cost) = self else { return self };
        self + Self::Finite(cost.saturating_mul(EDGE_PERCENT).div_ceil(100))
    }
}

impl From<Option<u32>> for Cost {
    fn from(cost: Option<u32>) -> Self {
        cost.map_or(Self::Impossible, |cost| Self::Finite(cost.into()))
    }
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        match (self, other) {
            (Self::Finite(a), Self::Finite(b)) => a.checked_add(b).map_or(Self::Saturated, Self::Finite),
            _ => self.max(other),
        }
    }
}

/// An estimate of how often each block runs. Branches go either way equally often, but for those that leave a loop.
pub fn frequencies(func: &Function, structure: &Structure) -> Table<Block, u64> {
    let mut frequencies = func.block_table(0u64);
    frequencies[Block::ENTRY] = ENTRY_FREQUENCY;
    for block in func.blocks() {
        if structure.loop_of(block) == Some(block) {
            frequencies[block] = frequencies[block].saturating_mul(ITERATIONS);
        }
        let own = frequencies[block].max(1);
        let succs = &func[block].lanes.succs;
        frequencies[block] = own;
        let is_exit =
            |succ: Block| func[succ].lanes.succs.iter().any(|&next| structure.loops_left(succ, next).next().is_some());
        let has_exit = succs.iter().any(|&succ| is_exit(succ));
        for &succ in succs.iter().filter(|&&succ| succ > block) {
            let share = match succs.len() {
                1 => own,
                _ if !has_exit => own / 2,
                _ if is_exit(succ) => own / ITERATIONS,
                _ => own - own / ITERATIONS,
            };
            frequencies[succ] = frequencies[succ].saturating_add(share);
        }
    }
    frequencies
}

#[cfg(test)]
mod tests {
    use gcn_isa::Bank;

    use super::Cost;

    #[test]
    fn sums_saturate_and_finite_is_below_saturated_is_below_impossible() {
        let huge = Cost::Finite(u64::MAX);
        assert_eq!([huge + Cost::Finite(1), huge.times(2)], [Cost::Saturated; 2]);
        assert_eq!(Cost::Saturated + Cost::Impossible, Cost::Impossible);
        assert!(huge < Cost::Saturated && Cost::Saturated < Cost::Impossible);
    }

    #[test]
    fn a_repair_on_an_edge_costs_five_percent_more_rounded_up() {
        assert_eq!([0, 1, 20, 21].map(|cost| Cost::Finite(cost).on_edge()), [0, 2, 21, 23].map(Cost::Finite));
    }

    #[test]
    fn repair_costs_are_those_of_defs() {
        let cost = |from: Bank, to| Cost::from(from.copy_cost(to));
        assert_eq!([cost(Bank::Sgpr, Bank::Vgpr), cost(Bank::Agpr, Bank::Agpr)], [Cost::Finite(1), Cost::Finite(4)]);
        assert_eq!([cost(Bank::Vgpr, Bank::Sgpr), cost(Bank::Vcc, Bank::Sgpr)], [Cost::Impossible; 2]);
        assert_eq!(Bank::Vgpr.split_cost(), 10);
    }
}

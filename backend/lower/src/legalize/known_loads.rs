//! Finds the loads that repeat an earlier one, with nothing between them that may write their memory.

use gcn_isa::Type;
use gcn_mir::{Block, Function, Head, MemoryFlags, Space, Value};
use gcn_simplify::{Dominance, Spaces};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
struct Load {
    value: Value,
    block: Block,
    /// How many writes the walk had passed.
    time: u32,
}

/// The loads so far. The walk must go in reverse post-order, with each loop contiguous.
#[derive(Default)]
pub struct KnownLoads {
    loads: FxHashMap<(Value, Type, Space), Load>,
    now: u32,
    /// The time after the last write to each memory.
    written: [u32; Spaces::COUNT],
    /// For each block, how many before it write to each memory. It is found at the first loop that matters.
    writers_before: Vec<[u32; Spaces::COUNT]>,
}

impl KnownLoads {
    /// Passes an instruction.
    #[inline]
    pub fn pass(&mut self, head: &Head) {
        if !self.loads.is_empty() {
            for memory in Spaces::written_by(head).indices() {
                self.forget(memory);
            }
        }
    }

    fn forget(&mut self, memory: usize) {
        self.now += 1;
        self.written[memory] = self.now;
    }

    /// Passes the start of a loop, where the writes of its earlier turns have happened.
    pub fn enter_loop(&mut self, old: &Function, header: Block, latch: Block) {
        if self.loads.is_empty() {
            return;
        }
        if self.writers_before.is_empty() {
            let mut counts = [0; Spaces::COUNT];
            self.writers_before.push(counts);
            for block in old.blocks() {
                let written =
                    old[block].insts.iter().fold(Spaces::default(), |all, &inst| all | Spaces::written_by(&old[inst]));
                for memory in written.indices() {
                    counts[memory] += 1;
                }
                self.writers_before.push(counts);
            }
        }
        for memory in 0..Spaces::COUNT {
            if self.writers_before[header.index()][memory] != self.writers_before[latch.index() + 1][memory] {
                self.forget(memory);
            }
        }
    }

    /// The value of a simple load, if an earlier one has it.
    pub fn find(&self, head: &Head, address: Value, dominance: &Dominance) -> Option<Value> {
        let load = self.loads.get(&(address, head.ty, head.memory.space))?;
        let is_unchanged = head.memory.is_invariant()
            || head.memory.flags.contains(MemoryFlags::NOT_CLOBBERED)
            || Spaces::of(head.memory.space).indices().all(|memory| self.written[memory] <= load.time);
        (is_unchanged && dominance.dominates_current(load.block)).then_some(load.value)
    }

    pub fn insert(&mut self, head: &Head, address: Value, value: Value, block: Block) {
        self.loads.insert((address, head.ty, head.memory.space), Load { value, block, time: self.now });
    }
}

//! The waits, cache bits and cache operations that `defs/hazards/memory-model.td` gives to ordered accesses.

use crate::notation::Modifier;
use crate::opcode::Opcode;
use crate::table::generated;
use crate::target::Target;

generated!("memory_model");

/// One thing that is done for an access or a fence.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Step {
    /// Waits for accesses to global memory.
    AwaitGlobal,
    /// Waits for loads from global memory, and for what invalidates caches.
    AwaitLoads,
    /// Waits for accesses to LDS.
    AwaitLocal,
    /// Gives the access a modifier.
    CacheBit(Modifier, i32),
    /// Issues an instruction with these modifiers.
    CacheOperation(Opcode, &'static [(Modifier, i32)]),
}

struct Row {
    generations: crate::target::Generations,
    occasions: Occasions,
    reach: Reach,
    step: Step,
}

impl Target {
    /// What is done on any of these occasions for an access of this reach, in order.
    pub fn ordering_steps(self, occasions: Occasions, reach: Reach) -> impl Iterator<Item = Step> {
        let applies = move |row: &&Row| {
            row.generations >> self.generation() & 1 != 0
                && row.occasions.intersects(occasions)
                && row.reach.intersects(reach)
        };
        ROWS.iter().filter(applies).map(|row| row.step)
    }
}

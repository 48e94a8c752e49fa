//! The instructions that touch memory, listed so that those of one loop are quick to find.

use gcn_mir::{Block, Head, Inst};

use crate::{Aliasing, Location, Loops, Spaces};

/// A loop with more in one space is taken to touch all of it.
const MOST_COMPARED: usize = 96;

/// An instruction that touches memory.
#[derive(Clone, Copy)]
pub struct Access {
    /// Which.
    pub inst: Inst,
    /// Where it stands.
    pub block: Block,
    /// What it touches, if that is known.
    pub location: Option<Location>,
}

/// Some of a function's accesses, by space and then in order.
#[derive(Default)]
pub struct Accesses([Vec<Access>; Spaces::COUNT]);

impl Accesses {
    /// Lists each instruction in a loop under the spaces that `spaces` gives for it.
    pub fn new(aliasing: Aliasing<'_>, loops: &Loops, spaces: impl Fn(&Head) -> Spaces) -> Self {
        let mut this = Self::default();
        let func = aliasing.func;
        for block in func.blocks().filter(|&block| loops.of(block).is_some()) {
            for &inst in &func[block].insts {
                let is_ordered = func[inst].memory.ordering > gcn_mir::Ordering::Monotonic;
                for space in spaces(&func[inst]).indices() {
                    this.0[space].push(Access {
                        inst,
                        block,
                        location: aliasing.location_of(inst).filter(|_| !is_ordered),
                    });
                }
            }
        }
        this
    }

    /// Whether each one in a loop that may touch a location is harmless.
    pub fn all_that_alias(
        &self,
        aliasing: Aliasing<'_>,
        (header, last): (Block, Block),
        location: &Location,
        mut is_harmless: impl FnMut(&Access) -> bool,
    ) -> bool {
        Spaces::of(location.memory.space).indices().all(|space| {
            let all = &self.0[space];
            let inside = &all[all.partition_point(|it| it.block < header)..all.partition_point(|it| it.block <= last)];
            let is_apart = |access: &Access| access.location.is_some_and(|other| !aliasing.may_alias(location, &other));
            inside.len() <= MOST_COMPARED && inside.iter().all(|access| is_apart(access) || is_harmless(access))
        })
    }
}

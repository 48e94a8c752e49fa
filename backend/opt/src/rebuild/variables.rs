//! The value of each variable at the end of each new block.
//!
//! One table holds the values at one block, and a log has the writes of every block. Going to another block undoes and
//! redoes the writes on the way through the dominator tree. So a merge costs only as much as its paths have written.

use std::ops::Range;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{PrimaryMap, SecondaryMap};
use gcn_mir::{Block, Function, Value};
use gcn_simplify::Dominance;

use crate::plan::{Lifetime, Variable};

#[derive(Clone, Copy)]
struct Write {
    variable: Variable,
    old: PackedOption<Value>,
    new: Value,
}

pub struct Variables<'a> {
    lifetimes: &'a PrimaryMap<Variable, Lifetime>,
    /// As they are at the end of the block `at`.
    values: SecondaryMap<Variable, PackedOption<Value>>,
    at: Block,
    log: Vec<Write>,
    /// Where the writes of each block start. They end where those of the next do.
    starts: Vec<u32>,
    /// The last merge that has looked at each block, and at each variable.
    seen_blocks: SecondaryMap<Block, u32>,
    seen_variables: SecondaryMap<Variable, u32>,
    /// The place of each variable's last write in the log.
    last_writes: SecondaryMap<Variable, u32>,
}

impl<'a> Variables<'a> {
    pub fn new(lifetimes: &'a PrimaryMap<Variable, Lifetime>) -> Self {
        Self {
            lifetimes,
            values: SecondaryMap::with_capacity(lifetimes.len()),
            at: Block::ENTRY,
            log: Vec::new(),
            starts: vec![0],
            seen_blocks: SecondaryMap::new(),
            seen_variables: SecondaryMap::new(),
            last_writes: SecondaryMap::with_default(u32::MAX),
        }
    }

    #[inline]
    pub fn read(&self, variable: Variable, func: &mut Function) -> Value {
        self.values[variable].expand().unwrap_or_else(|| func.undef(self.lifetimes[variable].ty))
    }

    /// Writes in the current block, which is the last.
    #[inline]
    pub fn write(&mut self, variable: Variable, new: Value) {
        let old = std::mem::replace(&mut self.values[variable], new.into());
        let place = self.last_writes[variable];
        match self.log.get_mut(place as usize).filter(|_| place >= self.starts[self.at.index()]) {
            Some(earlier) => earlier.new = new,
            None => {
                self.last_writes[variable] = self.log.len() as u32;
                self.log.push(Write { variable, old, new });
            }
        }
    }

    fn writes(&self, block: Block) -> Range<usize> {
        self.starts[block.index()] as usize
            ..self.starts.get(block.index() + 1).map_or(self.log.len(), |&end| end as usize)
    }

    /// Makes the table that of the end of a block.
    pub fn go_to(&mut self, target: Block, dominance: &Dominance) {
        let mut from = std::mem::replace(&mut self.at, target);
        let mut to = target;
        let mut way_down = Vec::new();
        while from != to && !self.log.is_empty() {
            if from > to {
                for write in &self.log[self.writes(from)] {
                    self.values[write.variable] = write.old;
                }
                from = dominance.parent(from);
            } else {
                way_down.push(to);
                to = dominance.parent(to);
            }
        }
        for block in way_down.into_iter().rev() {
            for write in &self.log[self.writes(block)] {
                self.values[write.variable] = write.new.into();
            }
        }
    }

    /// Starts the next block with the values that its immediate dominator has.
    pub fn enter(&mut self, block: Block, parent: Block, dominance: &Dominance) {
        self.go_to(parent, dominance);
        self.starts.push(self.log.len() as u32);
        self.at = block;
    }

    /// The variables that are written between `parent` and any of some blocks, and that are live in the old block `old`.
    pub fn changed(
        &mut self,
        blocks: impl Iterator<Item = Block>,
        parent: Block,
        old: Block,
        dominance: &Dominance,
    ) -> Vec<Variable> {
        let mut changed = Vec::new();
        let stamp = self.starts.len() as u32;
        for mut block in blocks.filter(|_| !self.log.is_empty()) {
            while block != parent && std::mem::replace(&mut self.seen_blocks[block], stamp) != stamp {
                for &Write { variable, .. } in &self.log[self.writes(block)] {
                    if std::mem::replace(&mut self.seen_variables[variable], stamp) != stamp
                        && self.lifetimes[variable].reaches(old)
                    {
                        changed.push(variable);
                    }
                }
                block = dominance.parent(block);
            }
        }
        changed.sort_unstable();
        changed
    }
}

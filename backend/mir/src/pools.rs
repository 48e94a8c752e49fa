//! The memory behind a function's instructions, which can serve one function after another.

use cranelift_entity::{EntityRef, PrimaryMap};

use crate::inst::InstData;
use crate::value::ValueData;
use crate::{Function, Inst, Operand, Value};

/// Room for instructions, operands and values. It holds none.
#[derive(Default)]
pub struct Pools {
    insts: PrimaryMap<Inst, InstData>,
    operands: Vec<Operand>,
    values: PrimaryMap<Value, ValueData>,
}

impl Function {
    /// Has a function that is still empty use this room.
    pub fn use_pools(&mut self, pools: Pools) {
        debug_assert!(self.insts.is_empty() && self.values.is_empty());
        Pools { insts: self.insts, operands: self.operands, values: self.values } = pools;
    }

    /// Moves the function to memory of little more than its size, and gives the room that it had.
    pub fn leave_pools(&mut self) -> Pools {
        // Lowering adds a few instructions for the interface and for edges, before it writes the function anew.
        let room = 64 + self.blocks.len();
        Pools {
            insts: move_map(&mut self.insts, room),
            operands: move_entries(&mut self.operands, 3 * room),
            values: move_map(&mut self.values, room),
        }
    }
}

/// Moves entries to a vector with room for so many more, and gives the old one.
fn move_entries<T>(entries: &mut Vec<T>, room: usize) -> Vec<T> {
    let mut old = std::mem::replace(entries, Vec::with_capacity(entries.len() + room));
    entries.append(&mut old);
    old
}

fn move_map<K: EntityRef, V>(map: &mut PrimaryMap<K, V>, room: usize) -> PrimaryMap<K, V> {
    let mut entries = Vec::from(std::mem::take(map));
    let old = move_entries(&mut entries, room);
    *map = entries.into();
    old.into()
}

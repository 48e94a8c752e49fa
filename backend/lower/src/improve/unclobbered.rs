//! Finds the global loads of a kernel that come before anything that may write global memory.
//!
//! They can go through the scalar cache, which does not see vector stores. Blocks are in an order in which only the back
//! edges of loops lead backwards, so the search ends at the first write, or at the outermost loop that has it.

use gcn_isa::{Flags, Opcode};
use gcn_mir::{Block, Function, Inst, MemoryFlags, Space, Structure};

/// Marks those loads.
pub fn mark_unclobbered(func: &mut Function) {
    if !func.attributes.is_kernel {
        return;
    }
    let mut loads: Vec<(Block, Inst)> = Vec::new();
    'search: for block in func.blocks().filter(|&block| !func.is_dead_end(block)) {
        for &inst in &func[block].insts {
            let head = &func[inst];
            let is_private = head.opcode == Opcode::G_STORE && !head.memory.space.may_overlap(Space::Global);
            let is_control = matches!(head.opcode, Opcode::LIVE_IN | Opcode::GET_REGISTER)
                || head.opcode.flags().contains(Flags::TERMINATOR);
            if head.has_effect() && !is_private && !is_control {
                let structure = Structure::new(func);
                let end = structure.loops_left(block, Block::ENTRY).last();
                loads.retain(|load| end.is_none_or(|header| load.0 < header));
                break 'search;
            }
            loads
                .extend((head.opcode == Opcode::G_LOAD && head.memory.space == Space::Global).then_some((block, inst)));
        }
    }
    loads.into_iter().for_each(|(_, load)| func[load].memory.flags |= MemoryFlags::NOT_CLOBBERED);
}

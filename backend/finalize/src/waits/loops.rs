//! Waits before a loop for what would otherwise make a wait inside it too strict in every iteration.

use gcn_isa::{Counter, Feature, Flags, Opcode, Target};
use gcn_mir::{Block, Function, Graph};

use super::counts::Wait;
use super::scoreboard::Scoreboard;
use crate::machine::registers;

/// The last block of the loop that starts at `header`, if one does.
fn latch(func: &Function, header: Block) -> Option<Block> {
    func.edges(Graph::Wave, header).preds.iter().copied().max().filter(|&last| last >= header)
}

/// Tightens the wait at the end of a block, if all that follows is a loop that holds no other.
pub(super) fn prepare_loop(func: &Function, target: Target, block: Block, board: &mut Scoreboard, wait: &mut Wait) {
    let &[header] = &func.edges(Graph::Wave, block).succs[..] else { return };
    let Some(last) = latch(func, header).filter(|_| header > block) else { return };
    // The wait goes before a last `s_branch`, where another branch would pass it by.
    let is_conditional =
        |&last| func.opcode(last).flags().contains(Flags::BRANCH) && func.opcode(last) != Opcode::S_BRANCH;
    if func[block].insts.iter().rev().take(2).any(is_conditional) {
        return;
    }
    let blocks = (header.index()..=last.index()).map(Block::at);
    if blocks.clone().skip(1).any(|inner| latch(func, inner).is_some()) {
        return;
    }
    let insts = blocks.flat_map(|block| &func[block].insts).copied();
    let has = |flags| insts.clone().any(|inst| func.opcode(inst).flags().contains(flags));

    // A pending scalar load would turn the loop's first wait for LDS into one for all of it.
    let shared = target.counters(Opcode::DS_LOAD_B32, true).iter().find(|&counter| board.has_scalar_loads(counter));
    if shared.is_some() && has(Flags::LDS) {
        board.drain(shared, wait);
    }
    // Where stores count among loads, a wait for a load from outside would be one for the last iteration's stores.
    let stores_delay_loads = !target.has(Feature::StoreCounter) && board.is_busy(Counter::Vm);
    if stores_delay_loads && has(Flags::VMEM | Flags::MAY_STORE) && !has(Flags::VMEM | Flags::MAY_LOAD) {
        for reg in insts.flat_map(|inst| registers(func.operands(inst))) {
            board.require(reg, wait);
        }
    }
}

//! Puts any control flow into the normal form that [`gcn_mir::Structure`] describes.
//!
//! Requires generic SSA. No block is duplicated, and the number of blocks grows by a constant factor. The empty blocks
//! that this adds give later passes a place for copies on every edge; layout removes those that stay empty.

mod edges;
mod exits;
mod irreducible;
mod loops;
mod order;
mod switch;

use gcn_mir::{Dominators, Function, Graph, Phase, Result};

/// Normalizes a function's control flow. Fails if a value is used where its definition may not have run.
pub fn normalize_cfg(func: &mut Function) -> Result<()> {
    edges::remove_unreachable(func);
    gcn_mir::check_dominance(func)?;
    if func.block_count() > 1 {
        exits::merge(func);
        edges::split_critical(func);
        switch::lower_all(func);
        irreducible::add_headers(func);
        loops::add_preheaders_and_latches(func);
        let order = order::nested(func, &Dominators::new(func, Graph::Lanes));
        func.reorder_blocks(&order);
    }
    func.phase = Phase::Normalized;
    Ok(())
}

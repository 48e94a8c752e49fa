//! Puts any control flow into the normal form that [`gcn_mir::Structure`] describes.
//!
//! Requires generic SSA. Only dead ends are duplicated, and the number of blocks grows by a constant factor. The empty
//! blocks that this adds give later passes a place for copies on every edge; layout removes those that stay empty.

mod dead_ends;
pub(crate) mod exits;
mod loops;
mod order;

use gcn_mir::{Dominators, Function, Graph, Phase, Result};
use gcn_simplify::cfg::{edges, irreducible, switch};

/// Normalizes a function's control flow. Fails if a value is used where its definition may not have run.
pub fn normalize_cfg(func: &mut Function) -> Result<()> {
    let mut dominators = edges::keep_reachable(func)?;
    if dead_ends::isolate(func, dominators.order()) {
        edges::remove_unreachable(func, &func.reverse_postorder(Graph::Lanes));
        dominators = Dominators::new(func, Graph::Lanes);
    }
    if func.block_count() > 1 {
        // Each edit of the graph adds a block.
        let up_to_date = |func: &Function, known: Dominators| {
            if known.order().len() == func.block_count() { known } else { Dominators::new(func, Graph::Lanes) }
        };
        func.reserve_blocks(func.block_count());
        exits::merge(func, dominators.order());
        edges::split_critical(func);
        switch::lower_all(func);
        dominators = up_to_date(func, dominators);
        irreducible::add_headers(func, &dominators);
        dominators = up_to_date(func, dominators);
        loops::add_preheaders_and_latches(func, &dominators);
        dominators = up_to_date(func, dominators);
        let order = order::nested(func, &dominators);
        func.reorder_blocks(&order);
    }
    func.phase = Phase::Normalized;
    Ok(())
}

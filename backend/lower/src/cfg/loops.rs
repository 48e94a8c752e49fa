//! Gives each loop of a reducible graph a preheader and a single latch.

use gcn_mir::{Block, Dominators, Function};

use gcn_simplify::cfg::edges;

/// Afterwards each header has two predecessors: its preheader, then its latch. Requires that no edge is critical.
pub fn add_preheaders_and_latches(func: &mut Function, dominators: &Dominators) {
    let known = func.block_count();
    for &header in dominators.order() {
        let is_back_edge = |pred: Block| pred.index() < known && dominators.dominates(header, pred);
        if func[header].lanes.preds.iter().any(|&pred| is_back_edge(pred)) {
            edges::funnel(func, header, |pred| !is_back_edge(pred));
            edges::funnel(func, header, is_back_edge);
        }
    }
}

//! Gives each cycle that has several entries a single one.
//!
//! Every edge into an entry goes to a new header instead, which switches on a selector: a phi that holds the number of
//! the entry that the lane was going to. The entries' phis move to the header. No other value needs repair, since each
//! entry could be reached from outside the cycle before. Requires that no edge is critical.

use gcn_isa::{Opcode, Type};
use gcn_mir::{Block, Dominators, Function, Head, Operand, Table, Value};

use super::{edges, switch};

/// Makes the graph reducible.
pub fn add_headers(func: &mut Function, dominators: &Dominators) {
    if is_reducible(func, dominators) {
        return;
    }
    let mut search = Search::default();
    let mut regions = vec![func.blocks().collect::<Vec<_>>()];
    while let Some(region) = regions.pop() {
        for mut cycle in search.cycles(func, &region) {
            cycle.sort_unstable();
            let is_entry =
                |block: &Block| func[*block].lanes.preds.iter().any(|pred| cycle.binary_search(pred).is_err());
            let (entries, inner): (Vec<Block>, Vec<Block>) = cycle.iter().copied().partition(is_entry);
            if entries.len() > 1 {
                dispatch(func, &entries);
            }
            // No inner cycle passes through an entry any more.
            regions.push(inner);
        }
    }
    edges::split_critical(func);
}

pub(super) fn is_reducible(func: &Function, dominators: &Dominators) -> bool {
    func.blocks().all(|block| {
        let is_back_edge = |pred: &&Block| dominators.place(**pred) >= dominators.place(block);
        func[block].lanes.preds.iter().filter(is_back_edge).all(|&pred| dominators.dominates(block, pred))
    })
}

fn dispatch(func: &mut Function, entries: &[Block]) {
    let source = func[func[entries[0]].insts[0]].source;
    let header = func.new_block();
    let edge_count: usize = entries.iter().map(|&entry| func[entry].lanes.preds.len()).sum();
    let mut choices: Vec<Value> = Vec::new();
    let mut numbers = Vec::new();
    for (number, &entry) in entries.iter().enumerate() {
        let phi_count = func.phis(entry).len();
        for phi in func[entry].insts.drain(..phi_count).collect::<Vec<_>>() {
            let mut sources = vec![Operand::from(func.undef(func.ty(func.result(phi)))); edge_count];
            sources[choices.len()..][..func.uses(phi).len()].copy_from_slice(func.uses(phi));
            // A lane that goes to another entry has no use for this phi until it comes back through the header.
            func.set_uses(phi, sources);
            func[header].insts.push(phi);
        }
        numbers.push(func.constant(Type::I32, number as u64));
        for pred in std::mem::take(&mut func[entry].lanes.preds) {
            func[pred].lanes.succs.clear();
            func.add_edge(pred, header);
            choices.push(numbers[number]);
        }
        func.add_edge(header, entry);
    }
    // The first entry is the switch's default, so the selector takes the place of its number.
    numbers[0] = func.new_value(Type::I32);
    let phi = func.new_inst(Head::new(Opcode::PHI, source), [numbers[0]], choices);
    let switch = func.new_inst::<Value, _>(Head::new(Opcode::G_SWITCH, source).typed(Type::I32), [], numbers);
    func[header].insts.extend([phi, switch]);
    switch::lower(func, header);
}

/// Kosaraju's search for strongly connected components, within a set of blocks.
#[derive(Default)]
struct Search {
    /// Which step of which search last saw each block.
    stamps: Table<Block, u32>,
    step: u32,
}

impl Search {
    /// The components of more than one block. With no critical edge, no block is a cycle by itself.
    fn cycles(&mut self, func: &Function, region: &[Block]) -> Vec<Vec<Block>> {
        let [unseen, finished, assigned] = [1, 2, 3].map(|step| self.step + step);
        self.step = assigned;
        self.stamps.resize(func.block_count(), 0);
        for &block in region {
            self.stamps[block] = unseen;
        }
        let mut advance = |block: Block, from, to| {
            let stamp = &mut self.stamps[block];
            (*stamp == from).then(|| *stamp = to).is_some()
        };

        let mut postorder = Vec::with_capacity(region.len());
        let mut stack = Vec::new();
        for &root in region {
            stack.extend(advance(root, unseen, finished).then(|| (root, func[root].lanes.succs.iter())));
            while let Some((block, succs)) = stack.last_mut() {
                match succs.find(|&&succ| advance(succ, unseen, finished)) {
                    Some(&succ) => stack.push((succ, func[succ].lanes.succs.iter())),
                    None => {
                        postorder.push(*block);
                        stack.pop();
                    }
                }
            }
        }

        let mut cycles = Vec::new();
        for &root in postorder.iter().rev() {
            let mut members = Vec::from_iter(advance(root, finished, assigned).then_some(root));
            let mut next = 0;
            while let Some(&member) = members.get(next) {
                members.extend(func[member].lanes.preds.iter().filter(|&&pred| advance(pred, finished, assigned)));
                next += 1;
            }
            if members.len() > 1 {
                cycles.push(members);
            }
        }
        cycles
    }
}

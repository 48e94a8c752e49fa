//! Jump threading: which blocks the walk copies, to lead the edges that decide a branch past that branch.

use cranelift_entity::SecondaryMap;
use gcn_isa::Opcode;
use gcn_mir::{Block, Function, Inst, Value};
use gcn_simplify::Loops;

use crate::cost;

/// The limits on a block that is copied for each constant that decides its branch: its cost, and the copies.
const MOST_THREADED: u32 = 2;
const MOST_THREADS: usize = 8;
/// The most that both ways may need of a block that is copied for each, because it repeats their branch.
const MOST_REPEATING: u32 = 24;

/// What decides a block's branch on some of the edges into it.
#[derive(Clone, Copy)]
pub enum Decider {
    /// The phi at this place, which has a few constants.
    Phi(u16),
    /// An earlier branch on the same condition.
    Branch,
}

/// The blocks whose branches some predecessors decide.
pub fn find_threads(func: &Function, loops: &Loops) -> SecondaryMap<Block, Option<Decider>> {
    let mut threaded = SecondaryMap::new();
    let mut readers = None;
    for block in func.blocks().filter(|&block| func[block].lanes.preds.len() > 1 && !loops.is_header(block)) {
        let decider = deciding_phi(func, block).map(Decider::Phi);
        let mut is_worth_copying = || {
            let readers = readers.get_or_insert_with(|| Readers::new(func));
            readers.cost_for_both_ways(func, block) <= MOST_REPEATING
        };
        let decider =
            decider.or_else(|| (repeats_branch(func, block) && is_worth_copying()).then_some(Decider::Branch));
        if let Some(decider) = decider {
            threaded[block] = Some(decider);
        }
    }
    threaded
}

/// The place of the phi that decides the branch of a small block, if it has a few constants.
pub fn deciding_phi(func: &Function, block: Block) -> Option<u16> {
    let phis = func.phis(block);
    let end = func.terminator(block);
    let body = &func[block].insts[phis.len()..func[block].insts.len() - 1];
    if phis.is_empty() || body.len() > 4 || !matches!(func.opcode(end), Opcode::G_BRANCH | Opcode::G_SWITCH) {
        return None;
    }
    let mut decider: Inst = func.def_inst(func.arg(end, 0))?;
    while body.contains(&decider) {
        let mut variables = func.args(decider).filter(|&arg| func.constant_bits(arg).is_none());
        decider = func.def_inst(variables.next()?).filter(|_| variables.next().is_none())?;
    }
    let place = phis.iter().position(|&phi| phi == decider)?;

    let mut constants: Vec<Value> = func.args(decider).filter(|&arg| func.constant_bits(arg).is_some()).collect();
    constants.sort_unstable();
    constants.dedup();
    let is_cheap = body.iter().all(|&inst| cost::can_speculate(func, inst))
        && body.iter().map(|&inst| cost::of_inst(func, inst)).sum::<u32>() <= MOST_THREADED;
    (is_cheap && (1..=MOST_THREADS).contains(&constants.len())).then(|| place.try_into().ok())?
}

/// Whether a block joins the two ways of a branch, only to branch on the same condition.
fn repeats_branch(func: &Function, block: Block) -> bool {
    let condition = |block: Block| {
        let branch = Some(func.terminator(block)).filter(|&end| func.opcode(end) == Opcode::G_BRANCH);
        branch.map(|branch| func.arg(branch, 0))
    };
    let before = |&block: &Block| match func[block].lanes.preds[..] {
        [before] if func[block].lanes.succs.len() == 1 => Some(before),
        _ => None,
    };
    let fork = |pred: Block| std::iter::successors(Some(pred), before).take(MOST_THREADS).last().unwrap_or(pred);
    let (&[first, second], Some(own)) = (&func[block].lanes.preds[..], condition(block)) else { return false };
    let body = &func[block].insts[..func[block].insts.len() - 1];
    fork(first) == fork(second)
        && condition(fork(first)) == Some(own)
        && body.iter().all(|&inst| cost::can_speculate(func, inst))
}

/// The first and the last block that read each value, besides its own.
struct Readers(SecondaryMap<Value, Option<(Block, Block)>>);

impl Readers {
    fn new(func: &Function) -> Self {
        let mut this = Self(SecondaryMap::new());
        let homes = func.blocks_of_insts();
        for block in func.blocks() {
            for value in func[block].insts.iter().flat_map(|&inst| func.args(inst)) {
                if func.def_inst(value).is_some_and(|def| homes[def] != block) {
                    this.add(value, (block, block));
                }
            }
        }
        this
    }

    fn add(&mut self, value: Value, (first, last): (Block, Block)) {
        self.0[value] = Some(self.0[value].map_or((first, last), |known| (known.0.min(first), known.1.max(last))));
    }

    /// The cost of a block, without what only the first of its two ways needs.
    fn cost_for_both_ways(&mut self, func: &Function, block: Block) -> u32 {
        let ways = &func[block].lanes.succs;
        let first_way = ways[0].min(ways[1])..ways[0].max(ways[1]);
        let mut cost = 0;
        for &inst in func[block].insts.iter().rev() {
            let spans: Vec<(Block, Block)> = func.results(inst).filter_map(|result| self.0[result]).collect();
            if !spans.iter().all(|(first, last)| first_way.contains(first) && first_way.contains(last)) {
                cost += cost::of_inst(func, inst);
            }
            for span in spans {
                for source in func.args(inst) {
                    self.add(source, span);
                }
            }
        }
        cost
    }
}

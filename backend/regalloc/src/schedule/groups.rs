//! Interleaves kinds of instruction as `sched.group.barrier` and `iglp.opt` ask.
//!
//! Each `SCHED_GROUP` takes the next instructions of its kinds from the stretch between two barriers. The members of one
//! group go before those of the next, as far as dependences allow. All else keeps its order.

use gcn_isa::{Flags, Opcode};
use gcn_mir::{Function, SchedulingKinds};
use rustc_hash::FxHashMap;

use super::block::{Body, Demand, EVERYTHING};
use super::tracker::{Plan, Tracker};

struct Group {
    kinds: SchedulingKinds,
    size: usize,
    /// Whether it takes turns with the others of this sort until one finds nothing more.
    repeats: bool,
}

/// Changes a plan to follow the groups of its body, unless that needs more than the limit and more than before.
pub fn interleave(func: &Function, body: &Body<'_>, tracker: &mut Tracker, plan: &mut Plan, limit: Demand) {
    let mut placing = Placing::new(body, &plan.order);
    for stretch in plan.order.split_inclusive(|&node| body.nodes[node as usize].orders & EVERYTHING != 0) {
        let members = members(func, body, stretch);
        let ranks: FxHashMap<u32, usize> = members.iter().copied().zip(0..).collect();
        let mut next = 0;
        for &node in stretch {
            let end = ranks.get(&node).map_or(next, |&rank| next.max(rank));
            for &earlier in &members[next..end] {
                placing.place(earlier);
            }
            next = end;
            placing.place(node);
        }
    }
    let mut interleaved = Plan::default();
    tracker.follow(body, placing.order, &mut interleaved);
    if interleaved.peak().fits(limit.combined(plan.peak(), i32::max)) {
        *plan = interleaved;
    }
}

/// The groups of a stretch, in the order of the source.
fn groups(func: &Function, body: &Body<'_>, stretch: &[u32]) -> Vec<Group> {
    let mut nodes = stretch.to_vec();
    nodes.retain(|&node| body.nodes[node as usize].opcode == Opcode::SCHED_GROUP);
    nodes.sort_unstable();
    let group = |node: u32| {
        let sources = func.uses(body.nodes[node as usize].inst);
        let [kinds, size, repeats] = [0, 1, 2].map(|index| sources.get(index).and_then(|it| it.as_imm()).unwrap_or(0));
        Group { kinds: SchedulingKinds::from_bits_truncate(kinds as u16), size: size as usize, repeats: repeats != 0 }
    };
    nodes.into_iter().map(group).collect()
}

/// The nodes that the groups of a stretch take, in the order that they ask for.
fn members(func: &Function, body: &Body<'_>, stretch: &[u32]) -> Vec<u32> {
    // What each node is, until it is taken.
    let mut kinds: Vec<_> = stretch.iter().map(|&node| kinds_of(body.nodes[node as usize].opcode.flags())).collect();
    // Where the search for each set of kinds has got to.
    let mut cursors: FxHashMap<SchedulingKinds, usize> = FxHashMap::default();
    let mut members = Vec::new();
    // Says whether the group got anything.
    let mut fill = |group: &Group| {
        let cursor = cursors.entry(group.kinds).or_default();
        let mut count = 0;
        while count < group.size && *cursor < stretch.len() {
            if kinds[*cursor].intersects(group.kinds) {
                kinds[*cursor] = SchedulingKinds::empty();
                members.push(stretch[*cursor]);
                count += 1;
            }
            *cursor += 1;
        }
        count > 0
    };
    let (repeating, single): (Vec<Group>, Vec<Group>) =
        groups(func, body, stretch).into_iter().partition(|it| it.repeats);
    for group in &single {
        fill(group);
    }
    while !repeating.is_empty() && repeating.iter().all(&mut fill) {}
    members
}

fn kinds_of(flags: Flags) -> SchedulingKinds {
    use SchedulingKinds as K;
    let by_direction = |read, write| if flags.contains(Flags::MAY_STORE) { write } else { read };
    if flags.intersects(Flags::MFMA | Flags::WMMA) {
        K::ALU | K::MATRIX
    } else if flags.contains(Flags::TRANS) {
        K::ALU | K::TRANSCENDENTAL
    } else if flags.contains(Flags::VALU) {
        K::ALU | K::VECTOR_ALU
    } else if flags.contains(Flags::SALU) && !flags.contains(Flags::SIDE_EFFECTS) {
        K::ALU | K::SCALAR_ALU
    } else if flags.contains(Flags::VMEM) {
        K::VECTOR_MEMORY | by_direction(K::VECTOR_READ, K::VECTOR_WRITE)
    } else if flags.contains(Flags::LDS) {
        K::LDS | by_direction(K::LDS_READ, K::LDS_WRITE)
    } else {
        K::empty()
    }
}

/// Makes an order in which any node may be asked for next.
struct Placing {
    /// By node: its sources, and what it follows in the order of a memory. They are taken as they are placed.
    needs: Vec<Vec<u32>>,
    is_placed: Vec<bool>,
    order: Vec<u32>,
}

impl Placing {
    /// The fixed points of `order` will keep their places among each other and among the nodes that observe them.
    fn new(body: &Body<'_>, order: &[u32]) -> Self {
        const MEMORIES: usize = EVERYTHING.ilog2() as usize + 1;
        let mut needs = vec![Vec::new(); order.len()];
        let mut last_fixed = None;
        let mut last_ordering = [None; MEMORIES];
        let mut observers: [Vec<u32>; MEMORIES] = Default::default();
        for &number in order {
            let node = &body.nodes[number as usize];
            let needs = &mut needs[number as usize];
            needs.extend(body.sources(number));
            if node.orders != 0 {
                needs.extend(last_fixed.replace(number));
            }
            for memory in 0..MEMORIES {
                if node.orders >> memory & 1 != 0 {
                    needs.append(&mut observers[memory]);
                    last_ordering[memory] = Some(number);
                } else if node.observes >> memory & 1 != 0 {
                    needs.extend(last_ordering[memory]);
                    observers[memory].push(number);
                }
            }
            needs.reverse();
        }
        Self { needs, is_placed: vec![false; order.len()], order: Vec::with_capacity(order.len()) }
    }

    /// Appends a node after whatever it needs.
    fn place(&mut self, root: u32) {
        let mut stack = vec![root];
        while let Some(&node) = stack.last() {
            if let Some(needed) = self.needs[node as usize].pop() {
                stack.push(needed);
                continue;
            }
            stack.pop();
            if !std::mem::replace(&mut self.is_placed[node as usize], true) {
                self.order.push(node);
            }
        }
    }
}

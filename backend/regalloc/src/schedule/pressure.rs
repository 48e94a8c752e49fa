//! Orders a block to need few registers.
//!
//! Two orders compete with the source's. In the *lazy* one, a node that frees no more than it takes is put off until
//! something needs it. The *level* one also advances all chains of arithmetic in step, which finishes with what they
//! share: the rows and columns of a matrix product, say.

use super::block::{Body, Demand};
use super::tracker::{Plan, Tracker};

/// Makes `best` the best plan. The search ends at one that needs at most `ample`.
pub fn find_best(body: &Body<'_>, tracker: &mut Tracker, ample: Demand, best: &mut Plan) {
    tracker.follow(body, 0..body.nodes.len() as u32, best);
    if best.peak().fits(ample) {
        return;
    }
    let cost = |plan: &Plan| Some(plan.peak()).map(|peak| (peak.vector.max(ample.vector), peak.scalar));
    let (profile, mut other) = (best.profile.clone(), Plan::default());
    for make_order in [lazy_order, level_order] {
        tracker.follow(body, make_order(body, &profile), &mut other);
        if cost(&other) < cost(best) {
            std::mem::swap(best, &mut other);
        }
        if best.peak().fits(ample) {
            return;
        }
    }
}

fn lazy_order(body: &Body<'_>, profile: &[Demand]) -> Vec<u32> {
    let is_due = |node: u32| {
        let (before, after) = (profile[node as usize], profile[node as usize + 1]);
        if after.vector == before.vector && body.nodes[node as usize].results.vector == 0 {
            after.scalar < before.scalar
        } else {
            after.vector < before.vector
        }
    };
    on_demand(body, 0..body.nodes.len() as u32, is_due)
}

fn level_order(body: &Body<'_>, profile: &[Demand]) -> Vec<u32> {
    let is_due = |node: u32| {
        let is_neutral = profile[node as usize + 1].vector <= profile[node as usize].vector;
        is_neutral && body.nodes[node as usize].results.vector > 0 && !body.nodes[node as usize].is_load
    };
    // A level counts the due nodes on the longest way to a node. Each fixed point starts a new set of levels.
    let (mut levels, mut floor, mut top) = (Vec::with_capacity(body.nodes.len()), 0u32, 0);
    for (index, node) in (0..).zip(body.nodes.iter()) {
        let below = body.sources(index).iter().map(|&source| levels[source as usize]).max().unwrap_or(0);
        let level = match node.orders {
            0 if node.is_load => floor,
            0 => below.max(floor) + u32::from(node.is_matrix || is_due(index)),
            _ => top + 1,
        };
        (floor, top) = (if node.orders == 0 { floor } else { level }, top.max(level));
        levels.push(level);
    }
    let mut nodes: Vec<u32> = (0..body.nodes.len() as u32).collect();
    nodes.sort_by_key(|&node| levels[node as usize]);
    on_demand(body, nodes.into_iter(), is_due)
}

/// Goes through `nodes`, which keep their places among the fixed points. One that is not due waits until it is needed.
pub fn on_demand(body: &Body<'_>, nodes: impl Iterator<Item = u32>, is_due: impl Fn(u32) -> bool) -> Vec<u32> {
    let mut order = Placing {
        body,
        is_placed: vec![false; body.nodes.len()],
        order: Vec::with_capacity(body.nodes.len()),
        stack: Vec::new(),
    };
    // The nodes that have been put off, by each memory that they observe.
    let mut waiting: [Vec<u32>; 4] = Default::default();
    for index in nodes {
        let node = &body.nodes[index as usize];
        for (_, observers) in (0..).zip(&mut waiting).filter(|(bit, _)| node.orders >> bit & 1 != 0) {
            observers.drain(..).for_each(|observer| order.place(observer));
        }
        if node.orders != 0 || node.is_matrix || is_due(index) {
            order.place(index);
        } else {
            (0..)
                .zip(&mut waiting)
                .filter(|(bit, _)| node.observes >> bit & 1 != 0)
                .for_each(|(_, observers)| observers.push(index));
        }
    }
    (0..body.nodes.len() as u32).for_each(|node| order.place(node));
    order.order
}

struct Placing<'a> {
    body: &'a Body<'a>,
    is_placed: Vec<bool>,
    order: Vec<u32>,
    stack: Vec<(u32, usize)>,
}

impl Placing<'_> {
    /// Appends a node after whatever it needs, in the order of its sources. A carry is the last, and so stays next to it.
    fn place(&mut self, root: u32) {
        self.stack.extend((!self.is_placed[root as usize]).then_some((root, 0)));
        while let Some((node, next)) = self.stack.last_mut() {
            let (node, source) = (*node, self.body.sources(*node).get(*next).copied());
            *next += 1;
            match source {
                Some(source) => self.stack.extend((!self.is_placed[source as usize]).then_some((source, 0))),
                None => {
                    self.is_placed[node as usize] = true;
                    self.order.push(node);
                    self.stack.pop();
                }
            }
        }
    }
}

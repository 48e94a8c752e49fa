//! Orders a block to need few registers.
//!
//! Three orders compete with the source's. In the *lazy* one, a node that frees no more than it takes is put off until
//! something needs it. The *level* one also advances all chains of arithmetic in step, which finishes with what they
//! share: the rows and columns of a matrix product, say. The *late* one starts each node as late as the longest chain
//! after it allows, so the terms of a long sum are made one by one.

use super::block::{Body, Demand};
use super::tracker::{Plan, Tracker};

enum Order {
    Lazy,
    Level,
    Late,
}

/// Makes `best` the best plan. The search ends at one that needs at most `ample`.
pub fn find_best(body: &Body<'_>, tracker: &mut Tracker, ample: Demand, best: &mut Plan) {
    tracker.follow(body, 0..body.nodes.len() as u32, best);
    if best.peak().fits(ample) {
        return;
    }
    let cost = |plan: &Plan| Some(plan.peak()).map(|peak| (peak.vector.max(ample.vector), peak.scalar));
    let profile = best.profile.clone();
    let mut other = Plan::default();
    for kind in [Order::Lazy, Order::Level, Order::Late] {
        let order = match kind {
            Order::Lazy => lazy_order(body, 0..body.nodes.len() as u32, &profile),
            Order::Level => level_order(body, &profile),
            Order::Late => {
                tracker.follow(body, by_height(body), &mut other);
                lazy_order(body, other.order.iter().copied(), &other.profile)
            }
        };
        tracker.follow(body, order, &mut other);
        if cost(&other) < cost(best) {
            std::mem::swap(best, &mut other);
        }
        if best.peak().fits(ample) {
            return;
        }
    }
}

/// Improves on an order, which has this profile.
fn lazy_order(body: &Body<'_>, order: impl Iterator<Item = u32> + Clone, profile: &[Demand]) -> Vec<u32> {
    let mut is_eager = vec![false; body.nodes.len()];
    for (node, [before, after]) in order.clone().zip(profile.array_windows()) {
        is_eager[node as usize] =
            if after.vector == before.vector && body.nodes[node as usize].results.get().vector == 0 {
                after.scalar < before.scalar
            } else {
                after.vector < before.vector
            };
    }
    on_demand(body, order, |node| is_eager[node as usize])
}

/// Between fixed points, the nodes with the longest chains after them come first.
fn by_height(body: &Body<'_>) -> Vec<u32> {
    let mut nodes: Vec<u32> = (0..body.nodes.len() as u32).collect();
    let mut heights = vec![0u32; nodes.len()];
    for &node in nodes.iter().rev() {
        let height = heights[node as usize] + 1;
        for &source in body.sources(node).iter() {
            heights[source as usize] = heights[source as usize].max(height);
        }
    }
    for stretch in nodes.split_mut(|&node| body.nodes[node as usize].orders != 0) {
        stretch.sort_by_key(|&node| std::cmp::Reverse(heights[node as usize]));
    }
    nodes
}

fn level_order(body: &Body<'_>, profile: &[Demand]) -> Vec<u32> {
    let is_eager = |node: u32| {
        let is_neutral = profile[node as usize + 1].vector <= profile[node as usize].vector;
        is_neutral && body.nodes[node as usize].results.get().vector > 0 && !body.nodes[node as usize].is_load
    };
    // A level counts the eager nodes on the longest way to a node. Each fixed point starts a new set of levels.
    let mut levels = Vec::with_capacity(body.nodes.len());
    let mut floor = 0u32;
    let mut top = 0;
    for (index, node) in (0..).zip(body.nodes.iter()) {
        let below = body.sources(index).iter().map(|&source| levels[source as usize]).max().unwrap_or(0);
        let level = match node.orders {
            0 if node.is_load => floor,
            0 => below.max(floor) + u32::from(node.is_matrix || is_eager(index)),
            _ => top + 1,
        };
        floor = if node.orders == 0 { floor } else { level };
        top = top.max(level);
        levels.push(level);
    }
    let mut nodes: Vec<u32> = (0..body.nodes.len() as u32).collect();
    nodes.sort_by_key(|&node| levels[node as usize]);
    on_demand(body, nodes.into_iter(), is_eager)
}

/// Goes through `nodes`, which keep their places among the fixed points. One that is not eager waits until it is needed.
pub fn on_demand(body: &Body<'_>, nodes: impl Iterator<Item = u32>, is_eager: impl Fn(u32) -> bool) -> Vec<u32> {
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
            for observer in observers.drain(..) {
                order.place(observer);
            }
        }
        if node.orders != 0 || node.is_matrix || is_eager(index) {
            order.place(index);
        } else {
            for (_, observers) in (0..).zip(&mut waiting).filter(|(bit, _)| node.observes >> bit & 1 != 0) {
                observers.push(index);
            }
        }
    }
    for node in 0..body.nodes.len() as u32 {
        order.place(node);
    }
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
        if !self.is_placed[root as usize] {
            self.stack.push((root, 0));
        }
        while let Some((node, next)) = self.stack.last_mut() {
            let node = *node;
            let source = self.body.sources(node).get(*next).copied();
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

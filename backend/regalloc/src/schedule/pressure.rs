//! Orders a block to need few registers.
//!
//! A node that frees no more than it takes is put off until something needs it. All others keep their order.

use super::block::{Body, Demand, Tracker};

/// The better of the source's order and the lazy one, with its profile. The source's stays if it needs at most `ample`.
pub fn best_order(body: &Body, tracker: &mut Tracker, ample: Demand) -> (Vec<u32>, Vec<Demand>) {
    let peak =
        |profile: &[Demand]| profile.iter().fold(Demand::default(), |peak, &demand| peak.combined(demand, i32::max));
    let source: Vec<u32> = (0..body.nodes.len() as u32).collect();
    let profile = tracker.profile(body, &source);
    if peak(&profile).fits(ample) {
        return (source, profile);
    }
    let lazy = lazy_order(body, &profile);
    let lazy_profile = tracker.profile(body, &lazy);
    let cost = |peak: Demand| (peak.vector.max(ample.vector), peak.scalar);
    if cost(peak(&lazy_profile)) < cost(peak(&profile)) { (lazy, lazy_profile) } else { (source, profile) }
}

fn lazy_order(body: &Body, profile: &[Demand]) -> Vec<u32> {
    let mut order = Placing {
        body,
        is_placed: vec![false; body.nodes.len()],
        order: Vec::with_capacity(body.nodes.len()),
        stack: Vec::new(),
    };
    // The nodes that have been put off, by each memory that they observe.
    let mut waiting: [Vec<u32>; 4] = Default::default();
    for ((index, node), &[before, after]) in (0..).zip(&body.nodes).zip(profile.array_windows()) {
        for (_, observers) in (0..).zip(&mut waiting).filter(|(bit, _)| node.orders >> bit & 1 != 0) {
            observers.drain(..).for_each(|observer| order.place(observer));
        }
        let change = if after.vector == before.vector && body.results(index).vector == 0 {
            after.scalar - before.scalar
        } else {
            after.vector - before.vector
        };
        if node.orders != 0 || node.is_matrix || change < 0 {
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
    body: &'a Body,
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

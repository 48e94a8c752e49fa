//! The registers that an order of a body needs.

use super::block::{Body, Demand};

/// An order of a body's nodes, with the demand before the first and after each.
#[derive(Default)]
pub struct Plan {
    pub order: Vec<u32>,
    pub profile: Vec<Demand>,
}

impl Plan {
    /// The highest demand on each file.
    pub fn peak(&self) -> Demand {
        self.profile.iter().fold(Demand::default(), |peak, &demand| peak.combined(demand, i32::max))
    }
}

/// Follows the live atoms through an order.
#[derive(Default)]
pub struct Tracker {
    /// How many reads of each atom are still to come.
    reads_left: Vec<u32>,
    pub demand: Demand,
}

impl Tracker {
    /// Starts a walk, and empties the plan that will record it.
    pub fn start(&mut self, body: &Body<'_>, plan: &mut Plan) {
        self.rewind(body);
        plan.order.clear();
        plan.order.reserve(body.nodes.len());
        plan.profile.clear();
        plan.profile.reserve(body.nodes.len() + 1);
        plan.profile.push(self.demand);
    }

    fn rewind(&mut self, body: &Body<'_>) {
        self.demand = body.outline.at_start;
        body.read_counts.clone_into(&mut self.reads_left);
    }

    /// Adds a node to the plan.
    #[inline]
    pub fn step(&mut self, body: &Body<'_>, node: u32, plan: &mut Plan) {
        self.pass(body, node);
        plan.order.push(node);
        plan.profile.push(self.demand);
    }

    #[inline]
    fn pass(&mut self, body: &Body<'_>, node: u32) {
        let mut all = 0;
        let mut scalar = 0;
        for touch in body.reads(node) {
            let left = &mut self.reads_left[touch.number()];
            *left -= 1;
            all -= i32::from(*left == 0);
            scalar -= i32::from(*left == 0) & touch.demand().scalar;
        }
        self.demand = self.demand + body.nodes[node as usize].kept.get() + Demand { scalar, vector: all - scalar };
    }

    /// Makes `plan` that of an order.
    pub fn follow(&mut self, body: &Body<'_>, order: impl IntoIterator<Item = u32>, plan: &mut Plan) {
        self.start(body, plan);
        for node in order {
            self.step(body, node, plan);
        }
    }

    /// How many words from vector memory are live after the first nodes of an order.
    pub fn words_from_afar_after(&mut self, body: &Body<'_>, nodes: &[u32]) -> i32 {
        self.rewind(body);
        for &node in nodes.iter() {
            self.pass(body, node);
        }
        let loads = nodes.iter().filter(|&&node| body.nodes[node as usize].is_far);
        loads.flat_map(|&node| body.writes(node)).filter(|touch| self.reads_left[touch.number()] > 0).count() as i32
    }
}

//! Fills the time that a block would spend waiting for loads.
//!
//! It follows a given order on the clock of the cycle model. Where the next node would wait, it looks a bounded
//! distance ahead: first for loads and their addresses, then for any other work that is ready.

use super::block::{Body, Demand, Tracker};

/// How many nodes ahead it looks.
const WINDOW: usize = 384;
/// The time of a node that has not been issued.
const NEVER: u32 = u32::MAX;

pub fn hide(body: &Body, tracker: &mut Tracker, order: Vec<u32>, profile: &[Demand], limit: Demand) -> Vec<u32> {
    if !body.nodes.iter().any(|node| node.is_load) {
        return order;
    }
    let mut leads_to_load: Vec<bool> = body.nodes.iter().map(|node| node.is_load).collect();
    for node in (0..body.nodes.len() as u32).rev() {
        if leads_to_load[node as usize] {
            body.sources(node).iter().for_each(|&source| leads_to_load[source as usize] = true);
        }
    }
    tracker.start(body);
    let mut issue =
        Issue { body, tracker, done_at: vec![NEVER; order.len()], clock: 0, order: Vec::with_capacity(order.len()) };
    // Looking ahead again is of no use until this time, when something more has arrived.
    let mut searched_until = 0;
    for (position, &node) in order.iter().enumerate() {
        if issue.done_at[node as usize] != NEVER {
            continue;
        }
        let ready = issue.ready_at(node);
        if ready > issue.clock && !issue.is_free(node) {
            let end = order.len().min(position + WINDOW);
            let (ahead, demands) = (&order[position + 1..end], &profile[position..end]);
            issue.pull(ahead, demands, limit, NEVER, |node| leads_to_load[node as usize]);
            if ready > searched_until {
                issue.pull(ahead, demands, limit, ready, |_| true);
                searched_until = ready;
            }
        }
        issue.issue(node);
    }
    issue.tracker.end(body);
    issue.order
}

struct Issue<'a> {
    body: &'a Body,
    tracker: &'a mut Tracker,
    /// When each node's results are there.
    done_at: Vec<u32>,
    clock: u32,
    order: Vec<u32>,
}

impl Issue<'_> {
    #[inline]
    fn ready_at(&self, node: u32) -> u32 {
        self.body.sources(node).iter().map(|&source| self.done_at[source as usize]).max().unwrap_or(0)
    }

    /// Whether a node only renames, and so waits for nothing.
    fn is_free(&self, node: u32) -> bool {
        crate::atoms::is_renaming(self.body.opcodes[node as usize])
    }

    fn issue(&mut self, node: u32) {
        let ready = self.ready_at(node);
        self.done_at[node as usize] = if self.is_free(node) {
            ready
        } else {
            let cost = self.body.opcodes[node as usize].cost();
            self.clock = self.clock.max(ready) + cost.issue();
            self.clock + cost.latency()
        };
        self.tracker.step(self.body, node);
        self.order.push(node);
    }

    /// Until the clock reaches `until`, issues those of `ahead` that are wanted and ready, while registers last.
    ///
    /// `demands` has the planned demand before the stalled node, and before each of `ahead`.
    fn pull(&mut self, ahead: &[u32], demands: &[Demand], limit: Demand, until: u32, is_wanted: impl Fn(u32) -> bool) {
        let mut peak = demands[0];
        for (&index, &planned) in ahead.iter().zip(&demands[1..]) {
            peak = peak.combined(planned, i32::max);
            if self.done_at[index as usize] != NEVER || !is_wanted(index) {
                continue;
            }
            let (node, ready) = (&self.body.nodes[index as usize], self.ready_at(index));
            let is_held_back =
                node.orders != 0 || node.after.is_some_and(|after| self.done_at[after as usize] == NEVER);
            if is_held_back || ready == NEVER || ready > self.clock && !self.is_free(index) {
                continue;
            }
            let early = self.tracker.demand.combined(demands[0], |now, planned| (now - planned).max(0));
            let results = self.body.results(index);
            let needed =
                peak.combined(early, |a, b| a + b).combined(results, |sum, more| if more > 0 { sum + more } else { 0 });
            if self.clock >= until || !needed.fits(limit) {
                return;
            }
            self.issue(index);
        }
    }
}

//! Fills the time that a block would spend waiting.
//!
//! It follows a given order on the clock of the cycle model. Where the next node would wait, it looks a bounded
//! distance ahead for others to issue first. One walk does that for loads: first with further loads and their
//! addresses, then with any work that is ready. Another does it for the short waits after hazards and matrices.

use gcn_isa::Target;

use super::block::{Body, Demand, Link, Node, Scc};
use super::timing::Timetable;
use super::tracker::{Plan, Tracker};

/// How many nodes ahead it looks: for loads of vector memory, for anything during a load, during a matrix multiplication, and after any other instruction.
const FAR_WINDOW: usize = 1024;
const LOAD_WINDOW: usize = 384;
const MATRIX_WINDOW: usize = 48;
const SHORT_WINDOW: usize = 20;
/// The most registers that other work leaves to the loads that are still to come.
const KEPT_FOR_LOADS: i32 = 64;
/// The time of a node that has not been issued.
const NEVER: u32 = u32::MAX;

/// How long a block takes once its loads are hidden.
#[derive(Clone, Copy, Default)]
pub struct Outcome {
    pub cycles: u32,
    /// Those of them in which it waits for loads.
    pub waiting: u32,
    /// Whether a load from vector memory would have started earlier with more VGPRs.
    pub lacks_registers: bool,
}

/// Hides the waits of one block after another.
pub struct Hider {
    timetable: Timetable,
    limit: Demand,
    done: Vec<Done>,
    made: Plan,
    leads_to_load: Vec<bool>,
}

impl Hider {
    pub fn new(target: Target) -> Self {
        Self {
            timetable: Timetable::new(target),
            limit: Demand::default(),
            done: Vec::new(),
            made: Plan::default(),
            leads_to_load: Vec::new(),
        }
    }

    /// Improves a plan, within a limit.
    pub fn hide(&mut self, body: &mut Body<'_>, tracker: &mut Tracker, plan: &mut Plan, limit: Demand) -> Outcome {
        self.limit = limit;
        let mut has_load = false;
        let mut has_gap = false;
        for node in &mut *body.nodes {
            node.times = self.timetable.of(node.opcode);
            has_load |= node.is_load;
            has_gap |= (node.times.gap | node.times.busy > 0) | node.is_dpp;
        }
        let body = &*body;
        let outcome = if has_load { self.hide_loads(body, tracker, plan) } else { Outcome::default() };
        if has_gap {
            self.walk(body, tracker, plan, |issue, position| {
                let node = &body.nodes[issue.plan.order[position] as usize];
                if !issue.is_smooth(node) {
                    let window = if node.is_matrix { MATRIX_WINDOW } else { SHORT_WINDOW };
                    issue.pull(
                        position,
                        window,
                        |issue, other| issue.is_smooth(&body.nodes[other as usize]),
                        |issue| issue.is_smooth(node),
                    );
                }
            });
        }
        outcome
    }

    /// Issues the nodes of a plan, and before each those that `fill` does. The result replaces the plan.
    fn walk(
        &mut self,
        body: &Body<'_>,
        tracker: &mut Tracker,
        plan: &mut Plan,
        mut fill: impl FnMut(&mut Issue<'_>, usize),
    ) -> Outcome {
        tracker.start(body, &mut self.made);
        self.done.clear();
        self.done.push(Done::default());
        self.done.resize(plan.order.len() + 1, Done { time: NEVER, ..Done::default() });
        let kept = Demand { scalar: 0, vector: body.outline.words_from_afar.min(KEPT_FOR_LOADS) };
        let mut issue = Issue {
            done: &mut self.done,
            made: &mut self.made,
            dpp_gap: self.timetable.dpp_gap,
            clock: 0,
            count: 0,
            outcome: Outcome::default(),
            matrix_unit_free: 0,
            words_to_load: body.outline.words_from_afar,
            nodes: body.nodes,
            is_roomy: (body.outline.at_start + body.outline.results + kept).fits(self.limit),
            limit: self.limit,
            tracker,
            body,
            plan,
        };
        for (position, &node) in plan.order.iter().enumerate() {
            if !issue.is_issued(Link::to(node)) {
                if !body.nodes[node as usize].times.is_free {
                    fill(&mut issue, position);
                }
                issue.issue(node);
            }
        }
        let outcome = Outcome { cycles: issue.clock, ..issue.outcome };
        std::mem::swap(plan, &mut self.made);
        outcome
    }

    fn hide_loads(&mut self, body: &Body<'_>, tracker: &mut Tracker, plan: &mut Plan) -> Outcome {
        let mut leads_to_load = std::mem::take(&mut self.leads_to_load);
        leads_to_load.clear();
        leads_to_load.extend(body.nodes.iter().map(|node| node.is_load));
        for node in (0..body.nodes.len() as u32).rev() {
            if leads_to_load[node as usize] {
                for &source in body.sources(node).iter() {
                    leads_to_load[source as usize] = true;
                }
            }
        }
        // Looking ahead again is of no use until this time, when something more has arrived.
        let mut searched_until = 0;
        let limit = self.limit;
        let outcome = self.walk(body, tracker, plan, |issue, position| {
            let ready = issue.inputs(&body.nodes[issue.plan.order[position] as usize]).time;
            let is_first = issue.clock == 0;
            if is_first {
                issue.pull(
                    position,
                    LOAD_WINDOW,
                    |_, node| body.nodes[node as usize].is_load || body.nodes[node as usize].times.is_free,
                    |_| false,
                );
            }
            if ready > issue.clock || is_first && !leads_to_load[issue.plan.order[position] as usize] {
                let window = if issue.words_to_load > 0 { FAR_WINDOW } else { LOAD_WINDOW };
                let has_room = issue.pull(position, window, |_, node| leads_to_load[node as usize], |_| false);
                issue.outcome.lacks_registers |= !has_room && issue.words_to_load > 0;
                if ready > searched_until {
                    searched_until = ready;
                    issue.limit.vector -= issue.words_to_load.min(KEPT_FOR_LOADS);
                    issue.pull(position, LOAD_WINDOW, |_, _| true, |issue| issue.clock >= ready);
                    issue.limit = limit;
                }
                issue.outcome.waiting += ready.saturating_sub(issue.clock);
            }
        });
        self.leads_to_load = leads_to_load;
        outcome
    }
}

/// When a node's results are there.
#[derive(Clone, Copy, Default)]
struct Done {
    time: u32,
    /// How many instructions had been issued with it, and how many must have been for its gap to be kept.
    count: u32,
    settled: u32,
}

impl Done {
    #[inline]
    fn later(self, other: Self) -> Self {
        Self {
            time: self.time.max(other.time),
            count: self.count.max(other.count),
            settled: self.settled.max(other.settled),
        }
    }
}

struct Issue<'a> {
    body: &'a Body<'a>,
    nodes: &'a [Node],
    /// Whether every order keeps within the limit. Demand is then not followed.
    is_roomy: bool,
    tracker: &'a mut Tracker,
    plan: &'a Plan,
    limit: Demand,
    dpp_gap: u32,
    /// By link.
    done: &'a mut [Done],
    clock: u32,
    count: u32,
    outcome: Outcome,
    matrix_unit_free: u32,
    /// What is still to come from vector memory.
    words_to_load: i32,
    made: &'a mut Plan,
}

impl Issue<'_> {
    #[inline]
    fn is_issued(&self, link: Link) -> bool {
        self.done[link.index()].time != NEVER
    }

    /// When all sources of a node are there.
    #[inline]
    fn inputs(&self, node: &Node) -> Done {
        if node.is_irregular {
            return self.inputs_but(node, Link::NONE);
        }
        let [first, second, third] = node.few_sources;
        self.done[first.index()].later(self.done[second.index()]).later(self.done[third.index()])
    }

    /// The same for any node, as if one source were there.
    #[inline(never)]
    fn inputs_but(&self, node: &Node, given: Link) -> Done {
        let sources = self.body.sources_of(node).iter().map(|&source| Link::to(source));
        sources.filter(|&source| source != given).fold(Done::default(), |all, source| {
            let done = self.done[source.index()];
            all.later(if source == node.follows && done.time != NEVER { Done { time: 0, ..done } } else { done })
        })
    }

    /// Whether a node would follow its sources at a proper distance, and find its unit free.
    #[inline]
    fn is_smooth(&self, node: &Node) -> bool {
        if node.times.busy > 0 {
            return self.matrix_unit_free <= self.clock;
        }
        let inputs = self.inputs(node);
        let is_too_near = node.is_dpp && node.few_sources[0] != Link::NONE && inputs.count + self.dpp_gap > self.count;
        !node.times.keeps_gap | (inputs.settled <= self.count) & !is_too_near
    }

    fn issue(&mut self, number: u32) {
        let node = &self.nodes[number as usize];
        let times = node.times;
        let inputs = self.inputs(node);
        self.done[Link::to(number).index()] = if times.is_free {
            inputs
        } else {
            self.clock = self.clock.max(inputs.time);
            if times.busy > 0 {
                self.clock = self.clock.max(self.matrix_unit_free);
                self.matrix_unit_free = self.clock + u32::from(times.busy);
            }
            self.words_to_load -= node.results.get().vector * i32::from(node.is_far);
            self.count = self.count.max(inputs.settled * u32::from(times.keeps_gap));
            self.clock += u32::from(times.issue);
            self.count += u32::from(times.fills_gap);
            Done {
                time: self.clock + u32::from(times.latency),
                count: self.count,
                settled: self.count + u32::from(times.gap),
            }
        };
        if self.is_roomy {
            self.made.order.push(number);
        } else {
            self.tracker.step(self.body, number, self.made);
        }
    }

    /// Whether a node whose sources are there at `ready` may be issued now, and would not wait for a load.
    #[inline]
    fn can_rise(&self, node: &Node, ready: u32) -> bool {
        let latest = if node.times.is_free { NEVER - 1 } else { self.clock };
        (ready <= latest) & (node.orders == 0) & self.is_issued(node.after)
    }

    /// The node at this place in the plan, if it reads the SCC of the one before it and can rise with that.
    fn reader_at(&self, place: usize) -> Option<u32> {
        let [writer, reader] = *self.plan.order[place - 1..].first_chunk()?;
        let node = &self.nodes[reader as usize];
        let can_follow = node.scc & (Scc::READS | Scc::DEFINES) == Scc::READS
            && !self.is_issued(Link::to(reader))
            && self.can_rise(node, self.inputs_but(node, Link::to(writer)).time);
        can_follow.then_some(reader)
    }

    /// Until it `is_enough`, issues those of the nodes after `position` that are wanted and ready, while registers last.
    /// Says whether they did last.
    #[inline]
    fn pull(
        &mut self,
        position: usize,
        window: usize,
        is_wanted: impl Fn(&Self, u32) -> bool,
        is_enough: impl Fn(&Self) -> bool,
    ) -> bool {
        let order = &self.plan.order[..];
        let demands = &self.plan.profile[..];
        let mut passed = self.nodes[order[position] as usize].scc;
        let mut is_scc_live = passed.contains(Scc::READS);
        // What the nodes that have risen add to the planned demand from here on. It is part of the actual demand already.
        let mut risen = Demand::default();
        // The highest demand of the plan so far, which is brought up to date only for a node that could rise.
        let mut peak = Demand::default();
        let mut measured = position;
        for (place, &number) in order.iter().enumerate().take(position + window).skip(position + 1) {
            let node = &self.nodes[number as usize];
            let is_open = !self.is_issued(Link::to(number));
            let mut rises = is_open && is_wanted(self, number) && self.can_rise(node, self.inputs(node).time);
            let mut reader = None;
            if !node.scc.is_empty() && is_open {
                rises &= !(node.scc.contains(Scc::OVERWRITES) && is_scc_live);
                // What defines SCC takes its reader along.
                if rises && node.scc.contains(Scc::DEFINES) {
                    reader = self.reader_at(place + 1);
                    rises = reader.is_some();
                }
                if !rises {
                    is_scc_live |= node.scc.contains(Scc::READS) && !passed.contains(Scc::DEFINES);
                    passed |= node.scc;
                }
            }
            if !rises {
                continue;
            }
            if is_enough(self) {
                return true;
            }
            if !self.is_roomy {
                for earlier in std::mem::replace(&mut measured, place)..place {
                    peak = peak.combined(demands[earlier] - risen, i32::max);
                    if self.is_issued(Link::to(order[earlier])) {
                        risen = risen + demands[earlier + 1] - demands[earlier];
                    }
                }
                let early = self.tracker.demand.combined(demands[position], |now, planned| (now - planned).max(0));
                let highest = peak.combined(demands[place] - risen, i32::max) + early;
                if !highest
                    .combined(node.results.get(), |sum, more| if more > 0 { sum + more } else { 0 })
                    .fits(self.limit)
                {
                    return false;
                }
            }
            self.issue(number);
            if let Some(reader) = reader {
                self.issue(reader);
            }
        }
        true
    }
}

//! Fills the time that a block would spend waiting.
//!
//! It follows a given order on the clock of the cycle model. Where the next node would wait, it looks a bounded
//! distance ahead for others to issue first. One walk does that for loads: first with further loads and their
//! addresses, then with any work that is ready. Another does it for the short waits after hazards and matrices.

use gcn_isa::hazards::{Conditions, Rules};
use gcn_isa::{Feature, Flags, Opcode, Target};

use super::block::{Body, Demand, Scc};
use super::tracker::{Plan, Tracker};
use crate::atoms::is_renaming;

/// How many nodes ahead it looks: for loads of vector memory, for anything during a load, during a matrix multiplication, and after any other instruction.
const FAR_WINDOW: usize = 1024;
const LOAD_WINDOW: usize = 384;
const MATRIX_WINDOW: usize = 48;
const SHORT_WINDOW: usize = 20;
/// The most registers that other work leaves to the loads that are still to come.
const KEPT_FOR_LOADS: i32 = 64;
/// The time of a node that has not been issued.
const NEVER: u32 = u32::MAX;

/// What an instruction takes.
#[derive(Clone, Copy, Default)]
struct Times {
    is_free: bool,
    /// Whether it is one of the instructions that gaps count, and whether it must keep them.
    fills_gap: bool,
    keeps_gap: bool,
    issue: u8,
    /// How many instructions should come before one that reads its result.
    gap: u8,
    busy: u8,
    latency: u16,
}

/// The times of each opcode, found when they are first needed.
struct Timetable {
    target: Target,
    rules: Rules,
    times: Vec<Times>,
    places: Vec<u16>,
    dpp_gap: u32,
}

impl Timetable {
    fn new(target: Target) -> Self {
        let rules = Rules::new(target);
        let dpp_gap = rules.gap(target, Opcode::V_MOV_B32, Opcode::V_MOV_B32, Conditions::IS_DPP).into();
        let mut times = Vec::with_capacity(128);
        times.push(Times::default());
        Self { target, rules, times, places: vec![0; Opcode::COUNT], dpp_gap }
    }

    #[inline]
    fn of(&mut self, opcode: Opcode) -> Times {
        if self.places[opcode.index()] == 0 {
            self.places[opcode.index()] = self.times.len() as u16;
            self.times.push(self.find(opcode));
        }
        self.times[usize::from(self.places[opcode.index()])]
    }

    #[inline(never)]
    fn find(&self, opcode: Opcode) -> Times {
        let (target, cost, flags) = (self.target, opcode.cost(), opcode.flags());
        let is_vector = flags.contains(Flags::VALU) || opcode == Opcode::COPY;
        let is_matrix = flags.intersects(Flags::MFMA | Flags::WMMA);
        let hazard = || self.rules.gap(target, opcode, Opcode::V_CNDMASK_B32, Conditions::READS_UPPER_FOR_HIGH);
        // Two independent instructions in a row may become one of VOPD.
        let least = u8::from(target.has(Feature::Vopd) && target.has(Feature::Wave32));
        Times {
            is_free: is_renaming(opcode),
            fills_gap: is_vector || !target.has(Feature::Rdna),
            keeps_gap: flags.contains(Flags::VALU) && !is_matrix,
            issue: cost.issue() as u8,
            gap: if flags.contains(Flags::VALU) { hazard().max(least) } else { 0 },
            busy: Some(target.passes(opcode)).filter(|&passes| passes > 0).unwrap_or(cost.busy()) as u8,
            latency: cost.latency() as u16,
        }
    }
}

/// Hides the waits of one block after another.
pub struct Hider {
    timetable: Timetable,
    limit: Demand,
    times: Vec<Times>,
    done: Vec<Done>,
    made: Plan,
    leads_to_load: Vec<bool>,
}

impl Hider {
    pub fn new(target: Target, limit: Demand) -> Self {
        let (times, done, made, leads_to_load) = Default::default();
        Self { timetable: Timetable::new(target), limit, times, done, made, leads_to_load }
    }

    /// Improves a plan.
    pub fn hide(&mut self, body: &Body<'_>, tracker: &mut Tracker, plan: &mut Plan) {
        self.times.clear();
        self.times.extend(body.nodes.iter().map(|node| self.timetable.of(node.opcode)));
        if body.nodes.iter().any(|node| node.is_load) {
            self.hide_loads(body, tracker, plan);
        }
        if self.times.iter().any(|times| times.gap > 0 || times.busy > 0) || body.nodes.iter().any(|node| node.is_dpp) {
            self.walk(body, tracker, plan, |issue, position| {
                let node = issue.plan.order[position];
                if !issue.is_smooth(node) {
                    let window = if body.nodes[node as usize].is_matrix { MATRIX_WINDOW } else { SHORT_WINDOW };
                    issue.pull(position, window, Issue::is_smooth, |issue| issue.is_smooth(node));
                }
            });
        }
    }

    /// Issues the nodes of a plan, and before each those that `fill` does. The result replaces the plan.
    #[inline(never)]
    fn walk(
        &mut self,
        body: &Body<'_>,
        tracker: &mut Tracker,
        plan: &mut Plan,
        mut fill: impl FnMut(&mut Issue<'_>, usize),
    ) {
        tracker.start(body, &mut self.made);
        self.done.clear();
        self.done.resize(plan.order.len(), Done { time: NEVER, count: 0, settled: 0 });
        let mut issue = Issue {
            done: &mut self.done,
            made: &mut self.made,
            dpp_gap: self.timetable.dpp_gap,
            clock: 0,
            count: 0,
            matrix_unit_free: 0,
            words_to_load: body.outline.words_from_afar,
            times: &self.times,
            limit: self.limit,
            tracker,
            body,
            plan,
        };
        for (position, &node) in plan.order.iter().enumerate() {
            if issue.done[node as usize].time == NEVER {
                if !self.times[node as usize].is_free {
                    fill(&mut issue, position);
                }
                issue.issue(node);
            }
        }
        std::mem::swap(plan, &mut self.made);
    }

    fn hide_loads(&mut self, body: &Body<'_>, tracker: &mut Tracker, plan: &mut Plan) {
        let mut leads_to_load = std::mem::take(&mut self.leads_to_load);
        leads_to_load.clear();
        leads_to_load.extend(body.nodes.iter().map(|node| node.is_load));
        for node in (0..body.nodes.len() as u32).rev() {
            if leads_to_load[node as usize] {
                body.sources(node).iter().for_each(|&source| leads_to_load[source as usize] = true);
            }
        }
        // Looking ahead again is of no use until this time, when something more has arrived.
        let (mut searched_until, limit) = (0, self.limit);
        self.walk(body, tracker, plan, |issue, position| {
            let ready = issue.ready_at(issue.plan.order[position]);
            let is_first = issue.clock == 0;
            if is_first {
                issue.pull(
                    position,
                    LOAD_WINDOW,
                    |issue, node| body.nodes[node as usize].is_load || issue.times[node as usize].is_free,
                    |_| false,
                );
            }
            if ready > issue.clock || is_first && !leads_to_load[issue.plan.order[position] as usize] {
                let window = if issue.words_to_load > 0 { FAR_WINDOW } else { LOAD_WINDOW };
                issue.pull(position, window, |_, node| leads_to_load[node as usize], |_| false);
                if ready > searched_until {
                    searched_until = ready;
                    issue.limit.vector -= issue.words_to_load.min(KEPT_FOR_LOADS);
                    issue.pull(position, LOAD_WINDOW, |_, _| true, |issue| issue.clock >= ready);
                    issue.limit = limit;
                }
            }
        });
        self.leads_to_load = leads_to_load;
    }
}

/// When a node's results are there.
#[derive(Clone, Copy)]
struct Done {
    time: u32,
    /// How many instructions had been issued with it, and how many must have been for its gap to be kept.
    count: u32,
    settled: u32,
}

struct Issue<'a> {
    body: &'a Body<'a>,
    times: &'a [Times],
    tracker: &'a mut Tracker,
    plan: &'a Plan,
    limit: Demand,
    dpp_gap: u32,
    done: &'a mut [Done],
    clock: u32,
    count: u32,
    matrix_unit_free: u32,
    /// What is still to come from vector memory.
    words_to_load: i32,
    made: &'a mut Plan,
}

impl Issue<'_> {
    #[inline]
    fn sources(&self, node: u32) -> impl Iterator<Item = Done> {
        self.body.sources(node).iter().map(move |&source| self.seen_from(node, source))
    }

    #[inline]
    fn seen_from(&self, node: u32, source: u32) -> Done {
        let done = self.done[source as usize];
        if self.body.nodes[node as usize].follows == Some(source) && done.time != NEVER {
            Done { time: 0, ..done }
        } else {
            done
        }
    }

    #[inline]
    fn ready_at(&self, node: u32) -> u32 {
        self.sources(node).map(|done| done.time).max().unwrap_or(0)
    }

    /// Whether a node would follow its sources at a proper distance, and find its unit free.
    #[inline]
    fn is_smooth(&self, node: u32) -> bool {
        let (times, is_dpp) = (self.times[node as usize], self.body.nodes[node as usize].is_dpp);
        let is_kept = |done: Done| done.settled <= self.count && (!is_dpp || done.count + self.dpp_gap <= self.count);
        if times.busy > 0 {
            self.matrix_unit_free <= self.clock
        } else {
            !times.keeps_gap || self.sources(node).all(is_kept)
        }
    }

    fn issue(&mut self, node: u32) {
        let times = self.times[node as usize];
        self.done[node as usize] = if times.is_free {
            let later = |a: Done, b: Done| Done {
                time: a.time.max(b.time),
                count: a.count.max(b.count),
                settled: a.settled.max(b.settled),
            };
            self.sources(node).fold(Done { time: 0, count: 0, settled: 0 }, later)
        } else {
            let (ready, settled) =
                self.sources(node).fold((0, 0), |most, done| (done.time.max(most.0), done.settled.max(most.1)));
            self.clock = self.clock.max(ready);
            if times.busy > 0 {
                self.clock = self.clock.max(self.matrix_unit_free);
                self.matrix_unit_free = self.clock + u32::from(times.busy);
            }
            if self.body.nodes[node as usize].is_far {
                self.words_to_load -= self.body.nodes[node as usize].results.vector;
            }
            if times.keeps_gap {
                self.count = self.count.max(settled);
            }
            self.clock += u32::from(times.issue);
            self.count += u32::from(times.fills_gap);
            Done {
                time: self.clock + u32::from(times.latency),
                count: self.count,
                settled: self.count + u32::from(times.gap),
            }
        };
        self.tracker.step(self.body, node, self.made);
    }

    /// Whether a node may be issued now and would not wait for a load. `given` is about to be issued.
    #[inline(always)]
    fn can_rise(&self, node: u32, given: u32) -> bool {
        let (data, latest) =
            (&self.body.nodes[node as usize], if self.times[node as usize].is_free { NEVER - 1 } else { self.clock });
        data.orders == 0
            && data.after.is_none_or(|after| self.done[after as usize].time != NEVER)
            && self
                .body
                .sources(node)
                .iter()
                .all(|&source| source == given || self.seen_from(node, source).time <= latest)
    }

    /// Until it `is_enough`, issues those of the nodes after `position` that are wanted and ready, while registers last.
    #[inline]
    fn pull(
        &mut self,
        position: usize,
        window: usize,
        is_wanted: impl Fn(&Self, u32) -> bool,
        is_enough: impl Fn(&Self) -> bool,
    ) {
        let (order, demands) = (&self.plan.order[..], &self.plan.profile[..]);
        let (mut peak, mut passed) = (demands[position], self.body.nodes[order[position] as usize].scc);
        let mut is_scc_live = passed.contains(Scc::READS);
        // What the nodes that have risen add to the planned demand from here on. It is part of the actual demand already.
        let mut risen = Demand::default();
        for place in position + 1..order.len().min(position + window) {
            let node = order[place];
            peak = peak.combined(demands[place] - risen, i32::max);
            if self.done[node as usize].time != NEVER {
                risen = risen + demands[place + 1] - demands[place];
                continue;
            }
            let scc = self.body.nodes[node as usize].scc;
            // What defines SCC takes its reader along.
            let reader = order.get(place + 1).copied().filter(|&next| {
                scc.contains(Scc::DEFINES)
                    && self.body.nodes[next as usize].scc & (Scc::READS | Scc::DEFINES) == Scc::READS
            });
            let keeps_scc = !(scc.contains(Scc::OVERWRITES) && is_scc_live)
                && (!scc.contains(Scc::DEFINES)
                    || reader.is_some_and(|it| self.done[it as usize].time == NEVER && self.can_rise(it, node)));
            if !(keeps_scc && is_wanted(self, node) && self.can_rise(node, NEVER)) {
                is_scc_live |= scc.contains(Scc::READS) && !passed.contains(Scc::DEFINES);
                passed |= scc;
                continue;
            }
            let early = self.tracker.demand.combined(demands[position], |now, planned| (now - planned).max(0));
            let results = self.body.nodes[node as usize].results;
            let needed = (peak + early).combined(results, |sum, more| if more > 0 { sum + more } else { 0 });
            if is_enough(self) || !needed.fits(self.limit) {
                return;
            }
            risen = risen + demands[place + 1] - demands[place];
            self.issue(node);
            reader.inspect(|&reader| self.issue(reader));
        }
    }
}

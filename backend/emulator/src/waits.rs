//! Finds missing waits: uses of a register, or of LDS, that a load may not have written yet.
//!
//! A memory instruction takes effect at once, and is then remembered on each of its counters until a wait proves that
//! it has finished. So a kernel's results never depend on timing, and a missing wait is found in every run.

use std::collections::VecDeque;
use std::ops::Range;

use gcn_isa::{Counter, Counters, Feature, Flags, Reg, Target};
use gcn_mc::Inst;

use crate::error::{Cause, Checked, Fault};
use crate::memory::{LdsLoads, Ticket};
use crate::timing::{Clock, Times, latencies};

const REGISTERS: usize = Reg::UNITS / 2;

/// The 32-bit registers that `reg` touches, as numbers below [`REGISTERS`].
#[inline]
fn slots(reg: Reg) -> Range<usize> {
    let first = usize::from(reg.first_unit() / 2);
    first..first + usize::from(reg.dwords())
}

/// A register that an instruction reads or writes.
#[derive(Clone, Copy)]
pub struct Use {
    pub reg: Reg,
    pub is_result: bool,
}

/// What the counters know of an instruction that counts on any.
#[derive(Clone, Copy)]
pub struct Operation {
    pub counters: Counters,
    result: Option<Reg>,
    latencies: [u32; 2],
    /// It loads half of a VGPR from the LDS. Such loads finish in order, and each keeps what the other wrote.
    loads_half_from_lds: bool,
    /// It finishes before all later operations of this kind on its counters.
    in_order: bool,
    /// Its result is written before those of later operations of this kind, which may therefore overwrite it.
    writes_in_order: bool,
    /// Its lanes in the LDS keep no such order, with earlier loads or with later ones.
    is_flat: bool,
    stores_to_scratch: bool,
    /// It is a flat instruction that counts as a global one if no lane goes to the LDS.
    pub may_be_global: bool,
}

impl Operation {
    pub fn new(target: Target, inst: &Inst) -> Option<Self> {
        let result = inst.results().first().and_then(|result| result.as_reg());
        let counters = target.counters(inst.opcode, result.is_some());
        let flags = inst.opcode.flags();
        let is_flat = flags.contains(Flags::FLAT);
        let is_unordered = is_flat && target.has(Feature::FlatOutOfOrder);
        (!counters.is_empty()).then(|| Self {
            counters,
            result: result.filter(|&reg| reg != Reg::NULL),
            latencies: latencies(inst.opcode.cost()),
            loads_half_from_lds: flags.contains(Flags::LDS)
                && inst.opcode.operands().iter().any(|it| it.tied.is_some()),
            in_order: flags.intersects(Flags::VMEM | Flags::LDS | Flags::TENSOR) && !is_unordered
                || counters.contains(Counter::Exp),
            writes_in_order: flags.contains(Flags::VMEM) && !is_unordered && target.has(Feature::LoadsWriteInOrder),
            is_flat,
            stores_to_scratch: flags.contains(Flags::SCRATCH | Flags::MAY_STORE),
            may_be_global: is_flat && target.has(Feature::NoGlobalInsts),
        })
    }

    pub fn as_global(self) -> Self {
        Self { counters: self.counters.without(Counter::Lgkm), in_order: true, ..self }
    }
}

#[derive(Clone, Copy)]
struct Pending {
    operation: Operation,
    pc: u64,
    arrival: Times,
    lds_load: Option<Ticket>,
}

/// The operations that are outstanding on one counter, oldest first.
#[derive(Default)]
struct Queue {
    pending: VecDeque<Pending>,
    /// How many of them are not in order. While there is one, only a wait for zero proves anything.
    unordered: usize,
}

/// The outstanding operations of one wave.
pub struct Waits {
    target: Target,
    queues: [Queue; Counter::COUNT],
    /// For each register, how many entries of the queues have it as their result.
    awaited: [u16; REGISTERS],
    /// How many entries have a result.
    results: usize,
}

impl Waits {
    pub fn new(target: Target) -> Self {
        Self { target, queues: Default::default(), awaited: [0; REGISTERS], results: 0 }
    }

    /// Checks the registers of an instruction that is about to run, and that is itself `operation`.
    #[inline]
    pub fn check(&self, uses: &[Use], operation: Option<&Operation>) -> Checked {
        if self.results == 0 {
            return Ok(());
        }
        let mut awaited = uses.iter().filter(|used| self.awaited[slots(used.reg)].iter().any(|&count| count > 0));
        awaited.try_for_each(|used| self.check_awaited(*used, operation))
    }

    fn check_awaited(&self, used: Use, operation: Option<&Operation>) -> Checked {
        let follows = |earlier: &Operation, counter: Counter| {
            operation.is_some_and(|later| {
                earlier.writes_in_order && later.writes_in_order && !later.is_flat && counter != Counter::Lgkm
                    || earlier.loads_half_from_lds && later.loads_half_from_lds
            })
        };
        let clashes = |pending: &Pending, counter| {
            let overlaps = pending.operation.result.is_some_and(|result| result.whole().overlaps(used.reg));
            overlaps && !(used.is_result && follows(&pending.operation, counter))
        };
        let verb = if used.is_result { "written" } else { "read" };
        let name = || used.reg.to_string();
        self.refuse(clashes, "the load", || format!("{} is {verb} while a load may still write it", name()))
    }

    /// Checks that nothing is outstanding, as `what` needs.
    pub fn check_idle(&self, what: &str) -> Checked {
        self.refuse(|_, _| true, "still outstanding", || format!("{what} needs all counters at zero"))
    }

    /// Checks that no load is outstanding, as `what` needs.
    pub fn check_loads(&self, what: &str) -> Checked {
        self.refuse(
            |pending, _| pending.operation.result.is_some(),
            "the load",
            || format!("{what} needs all loads done"),
        )
    }

    /// Checks that no export is outstanding whose address `is_disturbed`.
    pub fn check_exports(&self, is_disturbed: impl Fn(u64) -> bool) -> Checked {
        let is_export = |it: &Operation| it.counters.contains(Counter::Exp) && it.result.is_none();
        let message = || "EXEC or a VGPR may change while an export has yet to read it".into();
        self.refuse(|pending, _| is_export(&pending.operation) && is_disturbed(pending.pc), "the export", message)
    }

    /// Checks that the VGPRs can be released early.
    pub fn check_release(&self) -> Checked {
        let message = || "the VGPRs are released while a scratch store is outstanding".into();
        self.refuse(|pending, _| pending.operation.stores_to_scratch, "the store", message)
    }

    /// Fails if any outstanding operation is `guilty`, and says which wait is missing.
    fn refuse(
        &self,
        guilty: impl Fn(&Pending, Counter) -> bool,
        label: &'static str,
        message: impl Fn() -> String,
    ) -> Checked {
        let mut culprit = None;
        let mut needed = Vec::new();
        for (counter, queue) in Counter::ALL.into_iter().zip(&self.queues) {
            if let Some((younger, pending)) = queue.pending.iter().rev().enumerate().find(|(_, it)| guilty(it, counter))
            {
                let allowed = if queue.unordered > 0 { 0 } else { younger };
                needed.push(format!("{}({allowed})", counter.name(self.target)));
                culprit = Some(pending.pc);
            }
        }
        let fault = |pc| -> Box<Fault> {
            let text = format!("missing wait: {}; wait for {} first", message(), needed.join(" and "));
            Cause::MissingWait.fault(text).blaming(pc, label)
        };
        culprit.map(fault).map_or(Ok(()), Err)
    }

    /// Notes an operation that was issued at `pc`. If it loads to LDS, `lds_load` is its entry in `lds_loads`.
    pub fn issue(
        &mut self,
        operation: Operation,
        pc: u64,
        now: Times,
        lds_load: Option<Ticket>,
        lds_loads: &mut LdsLoads,
    ) {
        let arrival = std::array::from_fn(|model| now[model] + u64::from(operation.latencies[model]));
        let pending = Pending { operation, pc, arrival, lds_load };
        for counter in operation.counters.iter() {
            if let Some(result) = operation.result {
                for count in &mut self.awaited[slots(result)] {
                    *count += 1;
                }
                self.results += 1;
            }
            let queue = &mut self.queues[counter as usize];
            queue.pending.push_back(pending);
            queue.unordered += usize::from(!operation.in_order);

            // The hardware stalls rather than let a counter overflow, so the oldest of too many has finished.
            // Where that may be any of them, it makes no difference to forget one that has no result.
            let limit = self.target.counter_limit(counter) as usize;
            let finished = if queue.pending.len() - queue.unordered > limit {
                queue.pending.iter().position(|it| it.operation.in_order)
            } else if queue.unordered > limit {
                queue.pending.iter().position(|it| !it.operation.in_order && it.operation.result.is_none())
            } else {
                None
            };
            if let Some(position) = finished {
                self.retire(counter, position, lds_loads);
            }
        }
        if lds_loads.take_announcement() {
            for ticket in self.queues.iter().flat_map(|queue| &queue.pending).filter_map(|pending| pending.lds_load) {
                lds_loads.arrive(ticket);
            }
        }
    }

    /// Waits until at most `allowed` operations are outstanding on a counter.
    #[inline]
    pub fn wait(&mut self, counter: Counter, allowed: usize, clock: &mut Clock, lds_loads: &mut LdsLoads) {
        let queue = &self.queues[counter as usize];
        let excess = queue.pending.len().saturating_sub(allowed);
        if excess > 0 && allowed > 0 && queue.unordered > 0 {
            return clock.stall_until(std::array::from_fn(|model| {
                let mut arrivals: Vec<_> = queue.pending.iter().map(|pending| pending.arrival[model]).collect();
                *arrivals.select_nth_unstable(excess - 1).1
            }));
        }
        for _ in 0..excess {
            clock.stall_until(self.retire(counter, 0, lds_loads));
        }
    }

    /// Lets everything finish, as at the end of the wave.
    pub fn drain(&mut self, lds_loads: &mut LdsLoads) {
        for counter in Counter::ALL {
            self.wait(counter, 0, &mut Clock::default(), lds_loads);
        }
    }

    /// Removes an entry of a queue, and returns the time at which it finishes.
    fn retire(&mut self, counter: Counter, position: usize, lds_loads: &mut LdsLoads) -> Times {
        let queue = &mut self.queues[counter as usize];
        let Some(Pending { operation, arrival, lds_load, .. }) = queue.pending.remove(position) else { return [0; 2] };
        queue.unordered -= usize::from(!operation.in_order);
        if let Some(result) = operation.result {
            for count in &mut self.awaited[slots(result)] {
                *count -= 1;
            }
            self.results -= 1;
        }
        if let Some(ticket) = lds_load {
            lds_loads.arrive(ticket);
        }
        arrival
    }
}

//! Runs the work-groups one after another, and the waves of each in turns.
//!
//! The order is always the same, so a run can be repeated exactly. Turns are short enough for a wave that spins on
//! another of its group to get on.

use crate::barrier::Barrier;
use crate::dispatch::Dispatch;
use crate::error::{Cause, Checked, Fault, Stop};
use crate::grid::Group;
use crate::host::Host;
use crate::launch::{Launch, Observer, Progress};
use crate::memory::{Global, LdsLoads, Transient};
use crate::program::{Allocation, Program};
use crate::start::Starter;
use crate::step::{Context, Shared, State};
use crate::timing::Stats;
use crate::{listing, trace};

/// The most instructions of one wave before the next has its turn.
const TURN: u64 = 16_384;

struct Runner<'a> {
    dispatch: &'a Dispatch,
    observer: &'a mut dyn Observer,
    starter: Starter<'a>,
    program: Program<'a>,
    shared: Shared<'a>,
    host: Option<Host>,
    /// Those of the waves that have ended.
    stats: Stats,
    progress: Progress,
    /// The number of steps at which the running work-group is stopped.
    last_step: u64,
}

/// Runs the whole launch.
pub fn run_all(dispatch: &Dispatch, global: &mut Global, observer: &mut dyn Observer) -> Result<Stats, Box<Stop>> {
    let (target, groups) = (dispatch.target, dispatch.grid.group_count());
    let allocation = Allocation::new(target, &dispatch.kernel.descriptor);
    // An atomic on the last bytes takes their whole word.
    let lds = Transient::new(0, dispatch.lds_size.next_multiple_of(4) as usize);
    let lds_loads = LdsLoads::default();
    let is_pedantic = dispatch.is_pedantic;
    let mut runner = Runner {
        dispatch,
        observer,
        starter: Starter::new(dispatch, allocation),
        program: Program::new(target, &dispatch.image, allocation, is_pedantic),
        shared: Shared { target, allocation, is_pedantic, global, lds, lds_loads, barrier: Barrier::new(0), steps: 0 },
        host: dispatch.hostcall_address.map(Host::new),
        stats: Stats::default(),
        progress: Progress { groups_done: 0, groups, steps: 0 },
        last_step: 0,
    };
    let mut waves = Vec::new();
    for index in 0..groups {
        let group = dispatch.grid.group(index);
        let count = group.item_count().div_ceil(target.wave_size() as usize);
        while waves.len() < count {
            waves.push(runner.starter.context(waves.len()));
        }
        runner.run_group(group, &mut waves[..count])?;
    }
    Ok(runner.stats)
}

impl Runner<'_> {
    fn run_group(&mut self, group: Group, waves: &mut [Context]) -> Result<(), Box<Stop>> {
        let (dispatch, first_wave) = (self.dispatch, self.stats.waves);
        let stop = |place: usize, context: &Context, fault: Box<Fault>| {
            Box::new(listing::stop(dispatch, context, *fault, group.id, first_wave + place as u64))
        };
        self.last_step = dispatch.max_steps.unwrap_or(self.shared.steps + Launch::DEFAULT_GROUP_STEPS);
        self.shared.lds.forget();
        self.shared.barrier = Barrier::new(waves.len() as u32);
        for (place, context) in waves.iter_mut().enumerate() {
            self.starter.start(context, group, place);
        }
        if first_wave == 0 {
            self.starter.check_room(waves.len() as u32).map_err(|fault| stop(0, &waves[0], fault))?;
            let checked = self.starter.check_preload(&mut waves[0], &mut self.program, &mut self.shared);
            checked.map_err(|fault| stop(0, &waves[0], fault))?;
        }

        loop {
            let steps_before = self.shared.steps;
            for (place, context) in waves.iter_mut().enumerate() {
                self.take_turn(context, first_wave + place as u64).map_err(|fault| stop(place, context, fault))?;
            }
            let Some(place) = waves.iter().position(|context| context.state != State::Ended) else { break };
            if self.shared.steps == steps_before {
                let (members, signalled) = self.shared.barrier.counts();
                let message =
                    format!("the barrier cannot complete: {members} waves wait, but {signalled} signalled it");
                waves[place].pc = waves[place].last_pc;
                return Err(stop(place, &waves[place], Cause::Barrier.fault(message)));
            }
        }
        waves.iter().for_each(|context| self.stats += &context.clock);
        self.progress.groups_done += 1;
        self.report_progress();
        Ok(())
    }

    fn take_turn(&mut self, context: &mut Context, number: u64) -> Checked {
        match context.state {
            State::Ended => return Ok(()),
            State::AtBarrier if !self.shared.barrier.pass(&mut context.barriers_passed) => return Ok(()),
            _ => context.state = State::Running,
        }
        let budget = self.last_step.saturating_sub(self.shared.steps).min(TURN);
        if budget == 0 {
            let (what, limit) =
                self.dispatch.max_steps.map_or(("work-group", Launch::DEFAULT_GROUP_STEPS), |it| ("kernel", it));
            let message = format_args!("the {what} has not ended after {limit} instructions; --max-steps allows more");
            return Err(Cause::StepLimit.fault(message));
        }
        if self.dispatch.trace == Some(number) {
            for _ in 0..budget {
                let line = trace::step(self.dispatch, context, &mut self.program, &mut self.shared)?;
                self.observer.trace(&line);
                if context.state != State::Running {
                    break;
                }
            }
        } else {
            context.run(&mut self.program, &mut self.shared, budget)?;
        }
        if let Some(host) = self.host.as_mut().filter(|_| context.state == State::Sleeping) {
            host.serve(self.shared.global, self.observer)?;
        }
        if self.shared.steps - self.progress.steps >= TURN {
            self.report_progress();
        }
        Ok(())
    }

    fn report_progress(&mut self) {
        self.progress.steps = self.shared.steps;
        self.observer.progress(self.progress);
    }
}

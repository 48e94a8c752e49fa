//! Runs work-groups one after another, and the waves of each in turns.
//!
//! The order is always the same, so a run can be repeated exactly. Turns are short enough for a wave that spins on
//! another of its group to get on.

use std::ops::AddAssign;

use gcn_isa::DescriptorField;

use crate::barrier::{Barrier, NamedBarriers};
use crate::dispatch::Dispatch;
use crate::error::{Cause, Checked, Fault, Stop};
use crate::grid::Group;
use crate::host::Host;
use crate::launch::{Launch, Observer, Progress};
use crate::memory::View;
use crate::program::{Allocation, Program};
use crate::start::Starter;
use crate::step::{Context, Shared, State};
use crate::timing::Stats;
use crate::{listing, trace};

/// The most instructions of one wave before the next has its turn.
const TURN: u64 = 16_384;

/// What the work-groups that have ended come to.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub groups: u64,
    /// See [`Progress::steps`].
    pub steps: u64,
    pub stats: Stats,
}

impl Tally {
    pub fn progress(self, dispatch: &Dispatch) -> Progress {
        Progress { groups_done: self.groups, groups: dispatch.grid.group_count(), steps: self.steps }
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.groups += other.groups;
        self.steps += other.steps;
        self.stats += other.stats;
    }
}

pub struct Runner<'a, 'g> {
    dispatch: &'a Dispatch,
    observer: &'a mut dyn Observer,
    starter: Starter<'a>,
    program: Program<'a>,
    shared: Shared<'a, 'g>,
    host: Option<&'a mut Host>,
    /// Each group reuses them.
    waves: Vec<Context>,
    pub tally: Tally,
    /// The number of steps that the observer was last told.
    reported_steps: u64,
    /// The number of steps at which the running work-group is stopped.
    last_step: u64,
}

impl<'a, 'g> Runner<'a, 'g> {
    /// It counts on from `tally`.
    pub fn new(
        dispatch: &'a Dispatch,
        global: View<'a, 'g>,
        observer: &'a mut dyn Observer,
        host: Option<&'a mut Host>,
        tally: Tally,
    ) -> Self {
        let Dispatch { target, is_pedantic, .. } = *dispatch;
        let allocation = Allocation::new(target, &dispatch.kernel.descriptor);
        let shared = Shared {
            has_partners: dispatch.grid.cluster_size.is_some_and(|size| size != [1; 3]),
            steps: tally.steps,
            ..Shared::new(target, allocation, is_pedantic, global, dispatch.lds_size as usize)
        };
        Self {
            dispatch,
            observer,
            starter: Starter::new(dispatch, allocation),
            program: Program::new(target, &dispatch.image, allocation, is_pedantic),
            shared,
            host,
            waves: Vec::new(),
            tally,
            reported_steps: tally.steps,
            last_step: 0,
        }
    }

    /// Runs the group of this number. Besides the launch's own limits, it is stopped when the count of steps is `limit`.
    pub fn run_group(&mut self, index: u64, limit: u64) -> Result<(), Box<Stop>> {
        self.last_step = self.dispatch.max_steps.unwrap_or(self.shared.steps + Launch::DEFAULT_GROUP_STEPS).min(limit);
        let group = self.dispatch.grid.group(index);
        let count = group.item_count().div_ceil(self.dispatch.target.wave_size() as usize);
        let mut waves = std::mem::take(&mut self.waves);
        while waves.len() < count {
            waves.push(self.starter.context(waves.len()));
        }
        self.run_waves(group, index == 0, &mut waves[..count])?;
        self.waves = waves;
        Ok(())
    }

    fn run_waves(&mut self, group: Group, is_first: bool, waves: &mut [Context]) -> Result<(), Box<Stop>> {
        let dispatch = self.dispatch;
        let first_wave = self.tally.stats.waves;
        let stop = |place: usize, context: &Context, fault: Box<Fault>| {
            Box::new(listing::stop(dispatch.code(), context, *fault, group.id, first_wave + place as u64))
        };
        self.shared.lds.forget();
        self.shared.barrier = Barrier::new(waves.len() as u32);
        if DescriptorField::NamedBarrierCount.exists_on(dispatch.target) && waves.len() > 1 {
            let groups_of_four = dispatch.kernel.descriptor.get(DescriptorField::NamedBarrierCount);
            self.shared.named_barriers = NamedBarriers::new(4 * groups_of_four);
        } else {
            self.shared.named_barriers = NamedBarriers::default();
        }
        for (place, context) in waves.iter_mut().enumerate() {
            self.starter.start(context, group, place);
        }
        if is_first {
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
                let message = match waves[place].state {
                    State::AtNamedBarrier => "the named barrier cannot complete: all waves wait".into(),
                    _ => format!("the barrier cannot complete: {members} waves wait, but {signalled} signalled it"),
                };
                waves[place].pc = waves[place].last_pc;
                return Err(stop(place, &waves[place], Cause::Barrier.fault(message)));
            }
        }
        for context in waves {
            let stats = &mut self.tally.stats;
            *stats += &context.clock;
            stats.scratch_bytes = stats.scratch_bytes.max((context.scratch.reached() / context.wave.lanes()) as u64);
        }
        self.tally.groups += 1;
        self.tally.steps = self.shared.steps;
        self.report_progress();
        Ok(())
    }

    fn take_turn(&mut self, context: &mut Context, number: u64) -> Checked {
        match context.state {
            State::Ended => return Ok(()),
            State::AtBarrier if !self.shared.barrier.pass(&mut context.barriers_passed) => return Ok(()),
            State::AtNamedBarrier if !self.shared.named_barriers.pass(&mut context.membership) => return Ok(()),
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
        if context.state == State::Sleeping && self.dispatch.hostcall_address.is_some() {
            let (Some(host), View::Direct(global)) = (&mut self.host, &mut self.shared.global) else {
                return Err(Cause::NotEmulated.fault("the host serves no work-group ahead of its turn"));
            };
            host.serve(global, self.observer)?;
        }
        if self.shared.steps - self.reported_steps >= TURN {
            self.report_progress();
        }
        Ok(())
    }

    fn report_progress(&mut self) {
        self.reported_steps = self.shared.steps;
        self.observer.progress(Progress { steps: self.shared.steps, ..self.tally.progress(self.dispatch) });
    }
}

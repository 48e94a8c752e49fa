//! Runs clusters one after another, and the waves of their work-groups in turns. A work-group may be alone.
//!
//! The order is always the same, so a run can be repeated exactly. Turns are short enough for a wave that spins on
//! another of its cluster to get on.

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
use crate::step::{Context, Local, Shared, State};
use crate::timing::Stats;
use crate::{listing, trace};

/// The most instructions of one wave before the next has its turn.
const TURN: u64 = 16_384;

/// What the work-groups that have ended come to.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub clusters: u64,
    /// See [`Progress::steps`].
    pub steps: u64,
    pub stats: Stats,
}

impl Tally {
    pub fn progress(self, dispatch: &Dispatch) -> Progress {
        Progress {
            groups_done: self.clusters * dispatch.grid.groups_per_cluster(),
            groups: dispatch.grid.group_count(),
            steps: self.steps,
        }
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.clusters += other.clusters;
        self.steps += other.steps;
        self.stats += other.stats;
    }
}

/// A work-group while it runs. During its turn, its `local` is in [`Shared`].
struct Seat {
    group: Group,
    local: Local,
    waves: Vec<Context>,
    /// The number of its first wave in the launch.
    first_wave: u64,
}

impl Seat {
    fn stop(&self, dispatch: &Dispatch, place: usize, fault: Fault) -> Box<Stop> {
        Box::new(listing::stop(
            dispatch.code(),
            &self.waves[place],
            fault,
            self.group.id,
            self.first_wave + place as u64,
        ))
    }
}

pub struct Runner<'a, 'g> {
    dispatch: &'a Dispatch,
    observer: &'a mut dyn Observer,
    starter: Starter<'a>,
    program: Program<'a>,
    shared: Shared<'a, 'g>,
    host: Option<&'a mut Host>,
    /// One for each work-group of a cluster. Each cluster reuses them.
    seats: Vec<Seat>,
    pub tally: Tally,
    /// The number of steps that the observer was last told.
    reported_steps: u64,
    /// The number of steps at which the running cluster is stopped.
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
        let shared = Shared { steps: tally.steps, ..Shared::new(target, allocation, is_pedantic, global, 0) };
        Self {
            dispatch,
            observer,
            starter: Starter::new(dispatch, allocation),
            program: Program::new(target, &dispatch.image, allocation, is_pedantic),
            shared,
            host,
            seats: Vec::new(),
            tally,
            reported_steps: tally.steps,
            last_step: 0,
        }
    }

    /// Runs the cluster of this number. Besides the launch's own limits, it is stopped when the count of steps is `limit`.
    pub fn run_cluster(&mut self, index: u64, limit: u64) -> Result<(), Box<Stop>> {
        let dispatch = self.dispatch;
        let count = dispatch.grid.groups_per_cluster();
        let usual = self.shared.steps + count * Launch::DEFAULT_GROUP_STEPS;
        self.last_step = dispatch.max_steps.unwrap_or(usual).min(limit);
        self.shared.cluster_barrier = dispatch.grid.cluster_size.map(|_| Barrier::new(count as u32));
        let mut seats = std::mem::take(&mut self.seats);
        let mut first_wave = self.tally.stats.waves;
        for place in 0..count as usize {
            let group = dispatch.grid.group(index, place as u64);
            if seats.len() == place {
                seats.push(Seat {
                    group,
                    local: Local::new(dispatch.lds_size as usize),
                    waves: Vec::new(),
                    first_wave,
                });
            }
            let seat = &mut seats[place];
            seat.group = group;
            seat.first_wave = first_wave;
            self.start(seat);
            first_wave += seat.waves.len() as u64;
        }
        if index == 0 {
            let seat = &mut seats[0];
            self.starter.check_room(seat.waves.len() as u32).map_err(|fault| seat.stop(dispatch, 0, *fault))?;
            let checked = self.starter.check_preload(&mut seat.waves[0], &mut self.program, &mut self.shared);
            checked.map_err(|fault| seat.stop(dispatch, 0, *fault))?;
        }
        self.run_seats(&mut seats)?;

        for context in seats.iter().flat_map(|seat| &seat.waves) {
            let stats = &mut self.tally.stats;
            *stats += &context.clock;
            stats.scratch_bytes = stats.scratch_bytes.max((context.scratch.reached() / context.wave.lanes()) as u64);
        }
        self.seats = seats;
        self.tally.clusters += 1;
        self.tally.steps = self.shared.steps;
        self.report_progress();
        Ok(())
    }

    fn start(&mut self, Seat { group, local, waves, .. }: &mut Seat) {
        let dispatch = self.dispatch;
        let count = group.item_count().div_ceil(dispatch.target.wave_size() as usize);
        waves.truncate(count);
        while waves.len() < count {
            waves.push(self.starter.context(waves.len()));
        }
        for (place, context) in waves.iter_mut().enumerate() {
            self.starter.start(context, *group, place);
        }
        local.lds.forget();
        local.barrier = Barrier::new(count as u32);
        if DescriptorField::NamedBarrierCount.exists_on(dispatch.target) && count > 1 {
            let groups_of_four = dispatch.kernel.descriptor.get(DescriptorField::NamedBarrierCount);
            local.named_barriers = NamedBarriers::new(4 * groups_of_four);
        } else {
            local.named_barriers = NamedBarriers::default();
        }
    }

    /// Gives the waves turns until all have ended.
    fn run_seats(&mut self, seats: &mut [Seat]) -> Result<(), Box<Stop>> {
        let dispatch = self.dispatch;
        loop {
            let steps_before = self.shared.steps;
            for seat in seats.iter_mut() {
                std::mem::swap(&mut seat.local, &mut self.shared.local);
                for place in 0..seat.waves.len() {
                    let turn = self.take_turn(&mut seat.waves[place], seat.first_wave + place as u64);
                    turn.map_err(|fault| seat.stop(dispatch, place, *fault))?;
                }
                std::mem::swap(&mut seat.local, &mut self.shared.local);
            }
            let waiting = seats.iter_mut().find_map(|seat| {
                let place = seat.waves.iter().position(|context| context.state != State::Ended)?;
                Some((seat, place))
            });
            let Some((seat, place)) = waiting else { return Ok(()) };
            if self.shared.steps == steps_before {
                let (members, signalled) = seat.local.barrier.counts();
                let context = &mut seat.waves[place];
                let message = match context.state {
                    State::AtNamedBarrier => "the named barrier cannot complete: all waves wait".into(),
                    State::AtClusterBarrier => "the cluster's barrier cannot complete: all waves wait".into(),
                    _ => format!("the barrier cannot complete: {members} waves wait, but {signalled} signalled it"),
                };
                context.pc = context.last_pc;
                return Err(seat.stop(dispatch, place, *Cause::Barrier.fault(message)));
            }
        }
    }

    fn take_turn(&mut self, context: &mut Context, number: u64) -> Checked {
        match context.state {
            State::Ended => return Ok(()),
            State::AtBarrier if !self.shared.local.barrier.pass(&mut context.barriers_passed) => return Ok(()),
            State::AtNamedBarrier if !self.shared.local.named_barriers.pass(&mut context.membership) => return Ok(()),
            State::AtClusterBarrier
                if let Some(barrier) = &self.shared.cluster_barrier
                    && !barrier.pass(&mut context.cluster_barriers_passed) =>
            {
                return Ok(());
            }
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

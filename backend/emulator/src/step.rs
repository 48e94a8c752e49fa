//! The step loop: checks and runs the instructions of one wave until it ends, blocks, or has had its turn.

use gcn_isa::Target;

use crate::barrier::{Barrier, Membership, NamedBarriers};
use crate::calls::Calls;
use crate::error::Checked;
use crate::hardware_registers::HardwareRegisters;
use crate::hazards::Tracker;
use crate::indirect::{self, GPR_INDEXING, SKIPS_VECTORS};
use crate::memory::{LdsLoads, Memory, Transient, View};
use crate::program::{Action, Allocation, Program, Step};
use crate::replays::{Part, Replays};
use crate::shader::Graphics;
use crate::timing::Clock;
use crate::waits::Waits;
use crate::wave::Wave;

/// Whether a wave can go on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Running,
    /// It gives the other waves a turn, and then goes on.
    Sleeping,
    AtBarrier,
    AtNamedBarrier,
    AtClusterBarrier,
    Ended,
}

/// All that belongs to one wave while it runs.
pub struct Context {
    pub wave: Wave,
    pub state: State,
    /// The address of the next instruction. While one runs, and after it has failed, its own.
    pub pc: u64,
    /// The address of the last instruction that has run.
    pub last_pc: u64,
    pub scratch: Transient,
    pub waits: Waits,
    pub replays: Replays,
    pub hazards: Tracker,
    pub calls: Calls,
    pub clock: Clock,
    pub hardware_registers: HardwareRegisters,
    /// See [`Barrier::pass`].
    pub barriers_passed: u64,
    pub cluster_barriers_passed: u64,
    pub membership: Membership,
}

/// What each work-group has for itself.
pub struct Local {
    pub lds: Transient,
    pub lds_loads: LdsLoads,
    pub barrier: Barrier,
    pub named_barriers: NamedBarriers,
}

impl Local {
    pub fn new(lds_bytes: usize) -> Self {
        Self {
            // An atomic on the last bytes takes their whole word.
            lds: Transient::new(0, lds_bytes.next_multiple_of(4)),
            lds_loads: LdsLoads::default(),
            barrier: Barrier::new(0),
            named_barriers: NamedBarriers::default(),
        }
    }
}

/// What the waves of the running work-group share.
pub struct Shared<'a, 'g> {
    pub target: Target,
    pub allocation: Allocation,
    /// See [`Launch::pedantic`](crate::Launch::pedantic).
    pub is_pedantic: bool,
    /// Its members are work-groups. `None` without clusters.
    pub cluster_barrier: Option<Barrier>,
    pub global: View<'a, 'g>,
    pub local: Local,
    /// The instructions that all waves of the launch have run.
    pub steps: u64,
    /// What a shader reaches besides memory.
    pub graphics: Option<Graphics>,
}

impl<'a, 'g> Shared<'a, 'g> {
    /// That of a work-group with no waves yet.
    pub fn new(
        target: Target,
        allocation: Allocation,
        is_pedantic: bool,
        global: View<'a, 'g>,
        lds_bytes: usize,
    ) -> Self {
        Self {
            target,
            allocation,
            is_pedantic,
            cluster_barrier: None,
            global,
            local: Local::new(lds_bytes),
            steps: 0,
            graphics: None,
        }
    }
}

impl Context {
    /// A wave that has ended, with the place and the size of its scratch memory.
    pub fn new(target: Target, scratch_base: u64, scratch_bytes: usize) -> Self {
        Self {
            wave: Wave::new(target.wave_size() as usize),
            state: State::Ended,
            pc: 0,
            last_pc: 0,
            scratch: Transient::new(scratch_base, scratch_bytes),
            waits: Waits::new(target),
            replays: Replays::default(),
            hazards: Tracker::default(),
            calls: Calls::default(),
            clock: Clock::default(),
            hardware_registers: [0; _],
            barriers_passed: 0,
            cluster_barriers_passed: 0,
            membership: Membership::default(),
        }
    }

    /// Runs at most `budget` instructions.
    pub fn run(&mut self, program: &mut Program, shared: &mut Shared, budget: u64) -> Checked {
        let end = shared.steps + budget;
        while shared.steps < end && self.state == State::Running {
            let step = program.issue(self.pc, self.wave.mode, &mut self.hazards)?;
            let next =
                if matches!(step.action, Action::Indirect) || self.wave.mode.0 & (GPR_INDEXING | SKIPS_VECTORS) != 0 {
                    self.execute_indirect(step, shared)?
                } else {
                    self.execute(step, shared)?
                };
            self.last_pc = std::mem::replace(&mut self.pc, next);
            shared.steps += 1;
        }
        Ok(())
    }

    #[inline(never)]
    fn execute_indirect(&mut self, step: &Step, shared: &mut Shared) -> Checked<u64> {
        self.execute(&indirect::resolve(shared.target, shared.allocation, step, &self.wave)?, shared)
    }

    /// Returns the address of the next instruction.
    #[inline(always)]
    fn execute(&mut self, step: &Step, shared: &mut Shared) -> Checked<u64> {
        self.waits.check(&step.uses, step.operation.as_ref())?;
        if step.replay != Part::None {
            self.replays.step(shared, step, self.pc)?;
        }
        self.clock.issue(step.issue);
        self.calls.record(&self.wave, step);
        let mut next = self.pc + u64::from(step.size);
        let mut lds_load = None;
        let mut is_global = false;
        match &step.action {
            Action::Alu(op) => op.execute(&mut self.wave),
            Action::Control(control) => control.execute(self, shared, &mut next)?,
            Action::Memory(op) => {
                is_global = step.operation.as_ref().is_some_and(|it| it.may_be_global) && !op.reaches_lds(&self.wave);
                let Shared { global, local: Local { lds, lds_loads, .. }, .. } = shared;
                let global = global.reborrow();
                let mut memory =
                    Memory { global, lds, lds_loads, scratch: &mut self.scratch, lanes: self.wave.lanes() };
                op.execute(&mut self.wave, &mut memory)?;
                lds_load = lds_loads.claim(self.pc);
            }
            Action::Graphics(op) => op.execute(&mut self.wave, shared.graphics.as_mut())?,
            Action::Indirect => unreachable!("resolving leaves nothing indirect"),
        }
        if let Some(operation) = step.operation {
            let operation = if is_global { operation.as_global() } else { operation };
            self.waits.issue(operation, self.pc, self.clock.times(), lds_load, &mut shared.local.lds_loads);
        }
        Ok(next)
    }
}

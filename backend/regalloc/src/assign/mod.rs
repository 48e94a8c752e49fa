//! Assigns one pool of values, in one walk over the blocks in order.
//!
//! The walk knows where each live atom is: in a register, in a spill slot, or in both. An instruction's operands are
//! brought into the registers that it needs by one parallel copy before it. Room is made by moving atoms aside, and by
//! spilling those that are needed last when no register is free. The first edge into a block decides where its atoms
//! start, and every other edge copies them there.

mod calls;
mod classes;
mod edges;
mod instruction;
mod nameable;
mod next_uses;
mod placement;
mod plain;
mod reloads;
mod repack;
mod state;
mod webs;

use gcn_isa::Target;
use gcn_mir::{Block, Function, Inst, Result, Table};

use self::edges::Edges;
use self::instruction::Request;
use self::next_uses::NextUses;
pub use self::next_uses::is_crowded;
use self::placement::Avoided;
use self::state::State;
use self::webs::Webs;
use crate::Analysis;
use crate::atoms::{Atom, Atoms, Pool};
use crate::liveness::Liveness;
use crate::skips::SkipCopies;
use crate::steps::{Port, Step, Steps};
use crate::units::Units;

/// The position of the last use of an atom that outlives its block.
const LIVE_OUT: u32 = u32::MAX;

/// What a pool's assignment took.
pub struct Usage<const WORDS: usize> {
    /// The numbered registers.
    pub touched: Units<WORDS>,
    /// One more than the last slot.
    pub slots: u32,
}

/// What a pool may take.
pub struct Share<const WORDS: usize> {
    pub pool: Pool,
    pub allocatable: Units<WORDS>,
    pub within_aim: Units<WORDS>,
    pub first_slot: u32,
}

pub struct Assigner<'a, const WORDS: usize> {
    func: &'a mut Function,
    target: Target,
    atoms: &'a mut Atoms,
    webs: Webs,
    liveness: &'a Liveness,
    steps: &'a Steps,
    pool: Pool,
    ports: &'a [Port],
    state: State<WORDS>,
    next_uses: NextUses,
    calls: calls::Calls<WORDS>,
    /// The units that any atom may take.
    allocatable: Units<WORDS>,
    /// Whether they are so few that the sources of an instruction may leave no gap even for a short result.
    is_tight: bool,
    /// Those that cost no occupancy, or that a callable function need not save. No preference is worth going beyond them.
    within_aim: Units<WORDS>,
    avoided: Avoided<WORDS>,
    edges: Edges,
    /// The position of each atom's last use in the current block.
    last_use: Table<Atom, u32>,
    /// The position of the current instruction in the function.
    now: u32,
    block_end: u32,
    /// The copies that go before instructions of the current block, each after its instruction in a pair.
    copies: Vec<(Inst, Inst)>,
}

impl<'a, const WORDS: usize> Assigner<'a, WORDS> {
    /// The pools share the tables that are by atom, since each atom is in one.
    pub fn new(func: &'a mut Function, target: Target, Analysis { atoms, liveness, steps }: &'a mut Analysis) -> Self {
        let count = atoms.data.len();
        Self {
            webs: Webs::new(atoms),
            pool: Pool::Scalar,
            ports: &[],
            state: State::new(count),
            next_uses: NextUses::default(),
            calls: Default::default(),
            allocatable: Units::default(),
            is_tight: false,
            within_aim: Units::default(),
            avoided: Avoided::default(),
            edges: Edges::new(func, liveness, count),
            last_use: Table::new(count, 0),
            now: 0,
            block_end: 0,
            copies: Vec::new(),
            func,
            target,
            atoms,
            liveness,
            steps,
        }
    }

    /// Assigns the values of one pool to some units, and to slots.
    pub fn assign_pool(
        &mut self,
        Share { pool, allocatable, within_aim, first_slot }: Share<WORDS>,
    ) -> Result<Usage<WORDS>> {
        if !self.atoms.has_pool[pool as usize] {
            return Ok(Usage { touched: Units::default(), slots: first_slot });
        }
        self.pool = pool;
        self.allocatable = allocatable;
        self.within_aim = within_aim;
        self.is_tight = allocatable.count() < repack::AMPLE_REGISTERS;
        self.ports = self.steps.ports(pool);
        self.next_uses = NextUses::new(self.func, self.atoms, self.liveness, self.steps, pool, 2 * allocatable.count());
        self.state.start(pool, first_slot);
        self.avoided = Avoided::default();
        self.find_calls();
        self.edges.restart();

        let mut requests = Vec::new();
        for block in self.func.blocks() {
            // The blocks that only the wave passes through hold no vector values.
            if block == Block::ENTRY || self.edges.crossed[block] > 0 {
                self.assign_block(block, &mut requests)?;
            }
        }
        Ok(Usage { touched: self.state.touched, slots: first_slot + self.state.slot_count() })
    }

    /// Gives the copies that no block lists yet.
    pub fn finish(self) -> SkipCopies {
        self.edges.skip_copies
    }

    /// `requests` is spare room.
    fn assign_block(&mut self, block: Block, requests: &mut Vec<Request>) -> Result<()> {
        let graph = self.pool.graph();
        let phis = self.liveness.phis(block, self.pool);
        let steps = self.steps.of(block, self.pool);
        let positions = self.steps.positions(block);
        self.now = positions.start;
        self.block_end = positions.end;
        self.next_uses.enter(block, self.now);
        self.avoided.in_flight = Units::default();
        while self.edges.latches.pop_if(|latch| *latch < block).is_some() {}
        // Only a loop's header has a predecessor that is no earlier, its latch.
        self.edges.latches.extend(self.func.edges(graph, block).preds.last().filter(|&&pred| pred >= block));
        self.enter(block, phis);
        if !phis.is_empty() || !steps.is_empty() {
            // A phi that nothing reads dies where it is made.
            for phi in phis {
                self.atoms.for_each(phi.span, |atom| self.last_use[atom] = self.now);
            }
            self.find_last_uses(block, steps);
            for phi in phis {
                self.release_if_dead(phi.span);
            }
            self.assign_steps(steps, requests)?;
            self.insert_copies(block);
        }
        let count = self.func.edges(graph, block).succs.len();
        if count > 1 {
            self.avoided.at_fork = self.state.occupied;
        }
        for index in 0..count {
            self.cross_edge(block, self.func.edges(graph, block).succs[index]);
        }
        Ok(())
    }

    fn insert_copies(&mut self, block: Block) {
        let mut insts = self.func[block].insts.iter().enumerate();
        let place = |(user, copy)| Some((insts.find(|(_, inst)| **inst == user)?.0, copy));
        let mut placed = self.copies.drain(..).filter_map(place).collect();
        self.func.insert_each(block, &mut placed);
    }

    fn assign_steps(&mut self, mut steps: &[Step], requests: &mut Vec<Request>) -> Result<()> {
        while let Some(step) = steps.split_off_first() {
            self.now = step.position;
            if !self.assign_plainly(step)? {
                self.assign_instruction(step, steps, requests)?;
            }
        }
        Ok(())
    }

    fn find_last_uses(&mut self, block: Block, steps: &[Step]) {
        let atoms = &*self.atoms;
        let last_use = &mut self.last_use;
        for step in steps {
            for port in step.operands(self.ports) {
                atoms.for_each(port.span, |atom| last_use[atom] = step.position);
            }
        }
        self.liveness.at_end(self.func, atoms, block, self.pool, |atom| last_use[atom] = LIVE_OUT);
        self.avoided.hints_ahead.clear();
        self.avoided.is_awaited = !self.avoided.awaited.is_empty();
        if !self.avoided.is_awaited {
            return;
        }
        // Some results of this block may fill the phis that are waiting, so others should leave them those registers.
        for step in steps.iter().rev() {
            for result in step.results(self.ports).iter().rev() {
                for &atom in atoms.list[result.span.range()].iter().rev() {
                    self.avoided.hints_ahead.extend(self.destination(atom).map(|unit| (step.position, unit)));
                }
            }
        }
    }
}

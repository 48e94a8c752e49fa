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
mod outlook;
mod placement;
mod plain;
mod reloads;
mod repack;
mod state;
mod webs;

use gcn_isa::Target;
use gcn_mir::{Block, Function, Inst, Result};

use self::instruction::Request;
use self::outlook::Outlook;
pub use self::outlook::is_crowded;
use self::state::{Home, State};
use self::webs::Webs;
use crate::Analysis;
use crate::atoms::{Atoms, Pool};
use crate::liveness::Liveness;
use crate::steps::{Port, Step, Steps};
use crate::units::Units;

/// The position of the last use of an atom that outlives its block.
const LIVE_OUT: u32 = u32::MAX;

/// What a pool's assignment took.
pub struct Usage {
    /// The numbered registers.
    pub touched: Units,
    /// One more than the last slot.
    pub slots: u32,
}

/// What a pool may take.
pub struct Share {
    pub pool: Pool,
    pub allocatable: Units,
    pub within_aim: Units,
    pub first_slot: u32,
}

pub struct Assigner<'a> {
    func: &'a mut Function,
    target: Target,
    atoms: &'a mut Atoms,
    webs: Webs,
    liveness: &'a Liveness,
    steps: &'a Steps,
    pool: Pool,
    ports: &'a [Port],
    state: State,
    outlook: Outlook,
    calls: calls::Calls,
    /// The units that any atom may take.
    allocatable: Units,
    /// Whether they are so few that the sources of an instruction may leave no gap even for a short result.
    is_tight: bool,
    /// Those that cost no occupancy, or that a callable function need not save. No preference is worth going beyond them.
    within_aim: Units,
    /// Units that are kept for atoms still to be defined, as long as others are free.
    promised: Units,
    /// Units that a load of this block writes for nothing. Whatever took one would wait for that load.
    resting: Units,
    /// The units of the phis that an edge has yet to fill.
    awaited: Units,
    /// Whether there were any at the start of this block.
    is_awaited: bool,
    /// The block whose live atoms the state is known to hold.
    settled_for: Block,
    /// Those that were occupied at the last branch, and so may be on the way that has yet to be taken.
    at_fork: Units,
    /// The units that atoms of this block should get, each with the position of its definition, the earliest last.
    dues: Vec<(u32, u16)>,
    /// The latches of the loops around the current block.
    latches: Vec<Block>,
    /// Where the live atoms of each block start, parallel to the rows of liveness.
    entry_homes: Vec<Home>,
    /// Where each phi's atom starts.
    phi_homes: Vec<Home>,
    /// How many edges into each block have been crossed.
    crossed: Vec<u32>,
    has_edge_copy: Vec<bool>,
    /// The position of each atom's last use in the current block.
    last_use: Vec<u32>,
    /// The position of the current instruction in the function.
    now: u32,
    block_end: u32,
    /// The copies that go before instructions of the current block, each after its instruction in a pair.
    copies: Vec<(Inst, Inst)>,
}

impl<'a> Assigner<'a> {
    /// The pools share the tables that are by atom, since each atom is in one.
    pub fn new(func: &'a mut Function, target: Target, Analysis { atoms, liveness, steps }: &'a mut Analysis) -> Self {
        let count = atoms.data.len();
        Self {
            webs: Webs::new(atoms),
            pool: Pool::Scalar,
            ports: &[],
            state: State::new(count),
            outlook: Outlook::default(),
            calls: Default::default(),
            allocatable: Units::default(),
            is_tight: false,
            within_aim: Units::default(),
            promised: Units::default(),
            resting: Units::default(),
            awaited: Units::default(),
            is_awaited: false,
            settled_for: Block::ENTRY,
            at_fork: Units::default(),
            dues: Vec::new(),
            latches: Vec::new(),
            entry_homes: vec![Home::NOWHERE; liveness.live_in.item_count()],
            phi_homes: vec![Home::NOWHERE; if func.block_count() > 1 { count } else { 0 }],
            crossed: vec![0; func.block_count()],
            has_edge_copy: vec![false; func.block_count()],
            last_use: vec![0; count],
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
    pub fn assign_pool(&mut self, Share { pool, allocatable, within_aim, first_slot }: Share) -> Result<Usage> {
        if !self.atoms.has_pool[pool as usize] {
            return Ok(Usage { touched: Units::default(), slots: first_slot });
        }
        (self.pool, self.allocatable, self.within_aim) = (pool, allocatable, within_aim);
        self.is_tight = allocatable.count() < repack::AMPLE_REGISTERS;
        self.ports = self.steps.ports(pool);
        self.outlook = Outlook::new(self.func, self.atoms, self.liveness, self.steps, pool, 2 * allocatable.count());
        self.state.start(pool, first_slot);
        (self.promised, self.awaited, self.at_fork) = Default::default();
        self.find_calls();
        self.settled_for = Block::ENTRY;
        self.latches.clear();
        self.crossed.fill(0);
        self.has_edge_copy.fill(false);

        let mut requests = Vec::new();
        for block in self.func.blocks() {
            // The blocks that only the wave passes through hold no vector values.
            if block == Block::ENTRY || self.crossed[block.index()] > 0 {
                self.assign_block(block, &mut requests)?;
            }
        }
        Ok(Usage { touched: self.state.touched, slots: first_slot + self.state.slot_count() })
    }

    /// `requests` is spare room.
    fn assign_block(&mut self, block: Block, requests: &mut Vec<Request>) -> Result<()> {
        let graph = self.pool.graph();
        let phis = self.liveness.phis(block, self.pool);
        let steps = self.steps.of(block, self.pool);
        std::ops::Range { start: self.now, end: self.block_end } = self.steps.positions(block);
        self.outlook.enter(block, self.now);
        self.resting = Units::default();
        while self.latches.pop_if(|latch| *latch < block).is_some() {}
        self.latches.extend(self.func.edges(graph, block).preds.last().filter(|&&pred| pred >= block));
        self.enter(block, phis);
        if !phis.is_empty() || !steps.is_empty() {
            phis.iter().for_each(|phi| self.atoms.for_each(phi.span, |atom| self.last_use[atom.index()] = self.now));
            self.find_last_uses(block, steps);
            phis.iter().for_each(|phi| _ = self.release_if_dead(phi.span));
            self.assign_steps(steps, requests)?;
            self.insert_copies(block);
        }
        let count = self.func.edges(graph, block).succs.len();
        if count > 1 {
            self.at_fork = self.state.occupied;
        }
        (0..count).for_each(|index| self.cross_edge(block, self.func.edges(graph, block).succs[index]));
        Ok(())
    }

    fn insert_copies(&mut self, block: Block) {
        let mut insts = self.func[block].insts.iter().enumerate();
        let place = |(user, copy)| Some((insts.find(|(_, inst)| **inst == user)?.0, copy));
        let mut placed = self.copies.drain(..).filter_map(place).collect();
        self.func.insert_each(block, &mut placed);
    }

    #[inline(never)]
    fn assign_steps(&mut self, mut steps: &[Step], requests: &mut Vec<Request>) -> Result<()> {
        while let Some(step) = steps.split_off_first() {
            self.now = step.position;
            if !self.assign_plainly(step)? {
                self.assign_instruction(step, steps, requests)?;
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn find_last_uses(&mut self, block: Block, steps: &[Step]) {
        let (atoms, last_use) = (&*self.atoms, &mut self.last_use[..]);
        for step in steps {
            for port in step.operands(self.ports) {
                atoms.for_each(port.span, |atom| last_use[atom.index()] = step.position);
            }
        }
        self.liveness.at_end(self.func, atoms, block, self.pool, |atom| last_use[atom.index()] = LIVE_OUT);
        self.dues.clear();
        self.is_awaited = !self.awaited.is_empty();
        for step in if self.is_awaited { steps } else { &[] }.iter().rev() {
            for result in step.results(self.ports).iter().rev() {
                for &atom in atoms.list[result.span.range()].iter().rev() {
                    self.dues.extend(self.destination(atom).map(|unit| (step.position, unit)));
                }
            }
        }
    }
}

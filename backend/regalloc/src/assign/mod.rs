//! Assigns one pool of values, in one walk over the blocks in order.
//!
//! The walk knows where each live atom is: in a register, in a spill slot, or in both. An instruction's operands are
//! brought into the registers that it needs by one parallel copy before it. Room is made by moving atoms aside, and by
//! spilling those that are needed last when no register is free. The first edge into a block decides where its atoms
//! start, and every other edge copies them there.

mod edges;
mod instruction;
mod outlook;
mod placement;
mod reloads;
mod state;
mod webs;

use gcn_isa::{Opcode, Target};
use gcn_mir::{Block, Error, Function, Inst, Result};

use self::outlook::Outlook;
pub use self::outlook::is_crowded;
use self::state::{Home, State};
pub use self::webs::Webs;
use crate::atoms::{Atoms, Pool, is_renaming};
use crate::liveness::Liveness;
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

struct Assigner<'a> {
    func: &'a mut Function,
    target: Target,
    atoms: &'a mut Atoms,
    webs: &'a mut Webs,
    liveness: &'a Liveness,
    pool: Pool,
    state: State,
    outlook: Outlook,
    /// The units that any atom may take.
    allocatable: Units,
    /// Those that cost no occupancy, or that a callable function need not save. No preference is worth going beyond them.
    within_aim: Units,
    /// Units that are kept for atoms still to be defined, as long as others are free.
    promised: Units,
    /// Units that a load of this block writes for nothing. Whatever took one would wait for that load.
    resting: Units,
    /// The units of the phis that an edge has yet to fill.
    awaited: Units,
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
    /// The current block's new list of instructions.
    out: Vec<Inst>,
}

/// Assigns the values of one pool to some units, and to slots.
pub fn assign_pool(
    func: &mut Function,
    target: Target,
    atoms: &mut Atoms,
    webs: &mut Webs,
    liveness: &Liveness,
    Share { pool, allocatable, within_aim, first_slot }: Share,
) -> Result<Usage> {
    if !atoms.has_pool[pool as usize] {
        return Ok(Usage { touched: Units::default(), slots: first_slot });
    }
    let count = atoms.data.len();
    let mut assigner = Assigner {
        outlook: Outlook::new(func, atoms, liveness, pool, 2 * allocatable.count()),
        state: State::new(count, pool, first_slot),
        allocatable,
        promised: Units::default(),
        resting: Units::default(),
        entry_homes: vec![Home::NOWHERE; liveness.live_in.item_count()],
        phi_homes: vec![Home::NOWHERE; if func.block_count() > 1 { count } else { 0 }],
        crossed: vec![0; func.block_count()],
        awaited: Units::default(),
        at_fork: Units::default(),
        has_edge_copy: vec![false; func.block_count()],
        within_aim,
        dues: Vec::new(),
        latches: Vec::new(),
        webs,
        last_use: vec![0; count],
        now: 0,
        block_end: 0,
        out: Vec::new(),
        func,
        target,
        atoms,
        liveness,
        pool,
    };
    for block in assigner.func.blocks() {
        // The blocks that only the wave passes through hold no vector values.
        if block == Block::ENTRY || assigner.crossed[block.index()] > 0 {
            assigner.assign_block(block)?;
        }
    }
    if pool == Pool::WholeWave && assigner.state.slot_count() > 0 {
        return Err(Error::unsupported(
            assigner.func.source,
            "more whole-wave values are live at once than half the VGPRs hold",
        ));
    }
    for block in assigner.func.blocks() {
        let phi_count = assigner.func.phis(block).len();
        let mut insts = std::mem::take(&mut assigner.func[block].insts);
        insts.extract_if(..phi_count, |&mut phi| assigner.is_ours(phi)).for_each(drop);
        assigner.func[block].insts = insts;
    }
    Ok(Usage { touched: assigner.state.touched, slots: first_slot + assigner.state.slot_count() })
}

impl Assigner<'_> {
    /// Whether a phi or a renaming belongs to the file.
    fn is_ours(&self, inst: Inst) -> bool {
        self.atoms.pool_of(self.func.result(inst)) == self.pool
    }

    fn assign_block(&mut self, block: Block) -> Result<()> {
        self.now = self.outlook.enter(block);
        (self.resting, self.block_end) = (Units::default(), self.now + self.func[block].insts.len() as u32);
        while self.latches.pop_if(|latch| *latch < block).is_some() {}
        self.latches.extend(self.func.edges(self.pool.graph(), block).preds.last().filter(|&&pred| pred >= block));
        self.enter(block);
        self.find_last_uses(block);
        for phi in self.func.phis(block).iter().filter(|&&phi| self.is_ours(phi)).copied().collect::<Vec<_>>() {
            self.release_if_dead(self.func.result(phi));
        }

        let insts = std::mem::take(&mut self.func[block].insts);
        self.out.reserve(insts.len());
        for (index, &inst) in insts.iter().enumerate() {
            self.now += 1;
            match self.func.opcode(inst) {
                Opcode::PHI => self.out.push(inst),
                opcode if is_renaming(opcode) => self.out.extend((!self.is_ours(inst)).then_some(inst)),
                _ => self.assign_instruction(inst, &insts[index + 1..])?,
            }
        }
        self.func[block].insts = std::mem::replace(&mut self.out, insts);
        self.out.clear();
        let succs = self.func.edges(self.pool.graph(), block).succs.clone();
        if succs.len() > 1 {
            self.at_fork = self.state.occupied;
        }
        for succ in succs {
            self.cross_edge(block, succ);
        }
        Ok(())
    }

    fn find_last_uses(&mut self, block: Block) {
        let func = &*self.func;
        self.dues.clear();
        for (position, &inst) in (self.now + 1..).zip(&func[block].insts) {
            let (operands, position) = match func.opcode(inst) {
                Opcode::PHI => (func.defs(inst), self.now),
                opcode if is_renaming(opcode) => continue,
                _ => (func.operands(inst), position),
            };
            for value in operands.iter().filter_map(|operand| operand.as_value()) {
                self.atoms.of(value).iter().for_each(|atom| self.last_use[atom.index()] = position);
            }
            if self.awaited != Units::default() && position > self.now {
                for &atom in func.results(inst).flat_map(|value| self.atoms.of(value)) {
                    let is_ours = self.atoms.data[atom.index()].pool == self.pool;
                    self.dues.extend(is_ours.then(|| self.destination(atom)).flatten().map(|unit| (position, unit)));
                }
            }
        }
        self.dues.reverse();
        self.liveness.at_end(func, self.atoms, block, self.pool, |atom| self.last_use[atom.index()] = LIVE_OUT);
    }
}

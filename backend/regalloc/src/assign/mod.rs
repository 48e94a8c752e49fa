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
use gcn_mir::{Block, Error, Function, Inst, Operand, Result};

use self::instruction::Request;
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
        is_awaited: false,
        settled_for: Block::ENTRY,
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
    let (mut insts, mut requests) = (Vec::new(), Vec::new());
    for block in assigner.func.blocks() {
        // The blocks that only the wave passes through hold no vector values.
        if block == Block::ENTRY || assigner.crossed[block.index()] > 0 {
            assigner.assign_block(block, &mut insts, &mut requests)?;
        }
    }
    if pool == Pool::WholeWave && assigner.state.slot_count() > 0 {
        return Err(Error::unsupported(
            assigner.func.source,
            "more whole-wave values are live at once than half the VGPRs hold",
        ));
    }
    for block in assigner.func.blocks() {
        let phi_count @ 1.. = assigner.func.phis(block).len() else { continue };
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

    /// `insts` and `requests` are spare room.
    fn assign_block(&mut self, block: Block, insts: &mut Vec<Inst>, requests: &mut Vec<Request>) -> Result<()> {
        self.now = self.outlook.enter(block);
        (self.resting, self.block_end) = (Units::default(), self.now + self.func[block].insts.len() as u32);
        while self.latches.pop_if(|latch| *latch < block).is_some() {}
        self.latches.extend(self.func.edges(self.pool.graph(), block).preds.last().filter(|&&pred| pred >= block));
        self.enter(block);
        if !matches!(self.func[block].insts[..], [only] if self.func.opcode(only) == Opcode::JUMP) {
            self.assign_instructions(block, insts, requests)?;
        }
        let graph = self.pool.graph();
        if self.func.edges(graph, block).succs.len() > 1 {
            self.at_fork = self.state.occupied;
        }
        for index in 0..self.func.edges(graph, block).succs.len() {
            self.cross_edge(block, self.func.edges(graph, block).succs[index]);
        }
        Ok(())
    }

    fn assign_instructions(&mut self, block: Block, insts: &mut Vec<Inst>, requests: &mut Vec<Request>) -> Result<()> {
        self.find_last_uses(block);
        self.func.take_insts(block, insts);
        self.out.reserve(insts.len() * 5 / 4);
        for &phi in insts.iter() {
            if self.func.opcode(phi) != Opcode::PHI {
                break;
            }
            self.is_ours(phi).then(|| self.release_if_dead(self.atoms.span(self.func.result(phi))));
        }
        for (index, &inst) in insts.iter().enumerate() {
            self.now += 1;
            let opcode = self.func.opcode(inst);
            if self.atoms.needs(inst).has(self.pool) || opcode == Opcode::CALL {
                self.assign_instruction(inst, &insts[index + 1..], requests)?;
            } else if !is_renaming(opcode) || !self.is_ours(inst) {
                self.out.push(inst);
            }
        }
        self.func.put_insts(block, &mut self.out);
        Ok(())
    }

    #[inline(never)]
    fn find_last_uses(&mut self, block: Block) {
        let (func, atoms, last_use) = (&*self.func, &*self.atoms, &mut self.last_use[..]);
        let mut note = |operands: &[Operand], position| {
            for value in operands.iter().filter_map(|operand| operand.as_value()) {
                if atoms.pool_of(value) == self.pool {
                    atoms.of(value).iter().for_each(|atom| last_use[atom.index()] = position);
                }
            }
        };
        func.phis(block).iter().for_each(|&phi| note(func.defs(phi), self.now));
        let positions = (self.now + 1..).zip(&func[block].insts).filter(|&(_, &inst)| atoms.needs(inst).has(self.pool));
        positions.clone().for_each(|(position, &inst)| note(func.operands(inst), position));
        self.liveness.at_end(func, atoms, block, self.pool, |atom| last_use[atom.index()] = LIVE_OUT);

        self.dues.clear();
        self.is_awaited = !self.awaited.is_empty();
        for (position, &inst) in self.is_awaited.then_some(positions).into_iter().flatten() {
            for result in func.results(inst).filter(|&result| atoms.pool_of(result) == self.pool) {
                for &atom in atoms.of(result) {
                    self.dues.extend(self.destination(atom).map(|unit| (position, unit)));
                }
            }
        }
        self.dues.reverse();
    }
}

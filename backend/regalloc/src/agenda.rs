//! The operands of a function by pool, in flat lists, so that no later walk has to sort through its instructions.
//!
//! Instructions have *positions*, which rise through the function from one.

use std::ops::Range;

use gcn_isa::Opcode;
use gcn_mir::{Block, Inst};

use crate::atoms::{Atom, Pool, Span};

const POOLS: usize = Pool::ALL.len();

/// An operand that is a value.
#[derive(Clone, Copy)]
pub struct Port {
    pub span: Span,
    /// Its place among the instruction's operands.
    pub index: u32,
}

/// What an instruction may ask of the registers of its operands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Demands {
    Nothing,
    /// Only that its last result is SCC.
    Scc,
    /// Only that it overwrites SCC, with something that is no value.
    SpoilsScc,
    Anything,
}

/// An instruction that has operands in a pool, or a call, which concerns them all.
#[derive(Clone, Copy)]
pub struct Step {
    pub inst: Inst,
    pub position: u32,
    pub opcode: Opcode,
    pub demands: Demands,
    /// Where its ports start, where those of its sources do, and where they end.
    bounds: [u32; 3],
}

#[derive(Clone, Copy)]
pub struct Phi {
    pub inst: Inst,
    pub span: Span,
}

/// What there is of one pool.
#[derive(Default)]
struct Lists {
    phis: Vec<Phi>,
    steps: Vec<Step>,
    ports: Vec<Port>,
    /// How many phis and steps come before each block, and before the end. Empty as long as there are none.
    starts: Vec<[u32; 2]>,
}

impl Lists {
    #[inline]
    fn of(&self, block: Block, which: usize) -> Range<usize> {
        let bounds = self.starts.get(block.index()..block.index() + 2);
        bounds.map_or(0..0, |bounds| bounds[0][which] as usize..bounds[1][which] as usize)
    }
}

/// Renamings are left out, since they neither read nor write a register.
pub struct Agenda {
    lists: [Lists; POOLS],
    /// The last position before each block, and before the end.
    positions: Vec<u32>,
    /// Each read of an atom outside the block that defines it. A phi reads in the predecessors.
    pub far_uses: Vec<(Atom, Block)>,
}

impl Agenda {
    /// An empty one, with room for about so many blocks, instructions and steps.
    pub fn with_capacity(blocks: usize, insts: usize, steps: usize) -> Self {
        let lists = |pool| {
            let room = if matches!(pool, Pool::Scalar | Pool::Vector) { steps } else { 0 };
            Lists { steps: Vec::with_capacity(room), ports: Vec::with_capacity(3 * room), ..Lists::default() }
        };
        Self {
            lists: Pool::ALL.map(lists),
            positions: Vec::with_capacity(blocks + 1),
            far_uses: Vec::with_capacity(if blocks > 1 { insts } else { 0 }),
        }
    }

    /// Starts the next block, or ends the last.
    pub fn add_boundary(&mut self, position: u32) {
        for Lists { phis, steps, starts, .. } in &mut self.lists {
            if phis.len() + steps.len() > 0 {
                if starts.is_empty() {
                    starts.reserve(self.positions.capacity());
                    starts.resize(self.positions.len(), [0; 2]);
                }
                starts.push([phis.len() as u32, steps.len() as u32]);
            }
        }
        self.positions.push(position);
    }

    pub fn add_phi(&mut self, phi: Phi) {
        self.lists[phi.span.pool as usize].phis.push(phi);
    }

    #[inline(always)]
    pub fn add_port(&mut self, port: Port) {
        self.lists[port.span.pool as usize].ports.push(port);
    }

    /// Makes a step of a pool's ports since its last one, of which so many are results.
    #[inline(always)]
    pub fn add_step(
        &mut self,
        pool: usize,
        (inst, opcode): (Inst, Opcode),
        position: u32,
        demands: Demands,
        results: u32,
    ) {
        let Lists { steps, ports, .. } = &mut self.lists[pool % POOLS];
        let first = steps.last().map_or(0, |last| last.bounds[2]);
        steps.push(Step { inst, position, opcode, demands, bounds: [first, first + results, ports.len() as u32] });
    }

    /// The position just before a block's first instruction, and that of its last.
    #[inline]
    pub fn positions(&self, block: Block) -> Range<u32> {
        self.positions[block.index()]..self.positions[block.index() + 1]
    }

    #[inline]
    pub fn phis(&self, block: Block, pool: Pool) -> &[Phi] {
        let lists = &self.lists[pool as usize];
        &lists.phis[lists.of(block, 0)]
    }

    #[inline]
    pub fn steps(&self, block: Block, pool: Pool) -> &[Step] {
        let lists = &self.lists[pool as usize];
        &lists.steps[lists.of(block, 1)]
    }

    /// All ports of a pool, for a step to pick its own from.
    #[inline]
    pub fn ports(&self, pool: Pool) -> &[Port] {
        &self.lists[pool as usize].ports
    }
}

impl Step {
    #[inline]
    pub fn results<'a>(&self, ports: &'a [Port]) -> &'a [Port] {
        &ports[self.bounds[0] as usize..self.bounds[1] as usize]
    }

    #[inline]
    pub fn sources<'a>(&self, ports: &'a [Port]) -> &'a [Port] {
        &ports[self.bounds[1] as usize..self.bounds[2] as usize]
    }

    #[inline]
    pub fn operands<'a>(&self, ports: &'a [Port]) -> &'a [Port] {
        &ports[self.bounds[0] as usize..self.bounds[2] as usize]
    }
}

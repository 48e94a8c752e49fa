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
}

/// What comes before a block.
struct Start {
    position: u32,
    phis: [u32; POOLS],
    steps: [u32; POOLS],
}

/// Renamings are left out, since they neither read nor write a register.
pub struct Agenda {
    lists: [Lists; POOLS],
    /// One for each block, and one for the end.
    starts: Vec<Start>,
    /// Each read of an atom outside the block that defines it. A phi reads in the predecessors.
    pub far_uses: Vec<(Atom, Block)>,
}

impl Agenda {
    /// An empty one, with room for about so many blocks, instructions and steps.
    pub fn with_capacity(blocks: usize, insts: usize, steps: usize) -> Self {
        let room = |pool| if matches!(pool, Pool::Scalar | Pool::Vector) { steps } else { 0 };
        let lists =
            |room| Lists { phis: Vec::new(), steps: Vec::with_capacity(room), ports: Vec::with_capacity(3 * room) };
        Self {
            lists: Pool::ALL.map(|pool| lists(room(pool))),
            starts: Vec::with_capacity(blocks + 1),
            far_uses: Vec::with_capacity(if blocks > 1 { insts } else { 0 }),
        }
    }

    /// Starts the next block, or ends the last.
    pub fn add_boundary(&mut self, position: u32) {
        let phis = self.lists.each_ref().map(|lists| lists.phis.len() as u32);
        self.starts.push(Start { position, phis, steps: self.lists.each_ref().map(|lists| lists.steps.len() as u32) });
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
        self.starts[block.index()].position..self.starts[block.index() + 1].position
    }

    #[inline]
    pub fn phis(&self, block: Block, pool: Pool) -> &[Phi] {
        let start = |index: usize| self.starts[index].phis[pool as usize] as usize;
        &self.lists[pool as usize].phis[start(block.index())..start(block.index() + 1)]
    }

    #[inline]
    pub fn steps(&self, block: Block, pool: Pool) -> &[Step] {
        let start = |index: usize| self.starts[index].steps[pool as usize] as usize;
        &self.lists[pool as usize].steps[start(block.index())..start(block.index() + 1)]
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

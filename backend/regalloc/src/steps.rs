//! The operands of a function by pool, in flat lists, so that no later walk has to sort through its instructions.
//!
//! Instructions have *positions*, which rise through the function from one.

use std::ops::Range;

use gcn_isa::hazards::members;
use gcn_isa::{Flags, Opcode, Target};
use gcn_mir::{Block, Constraint, Function, Inst, Operand};

use crate::atoms::{Atoms, Pool, Span};
use crate::by_block::ByBlock;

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
    ClobbersScc,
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

/// Phis and renamings are left out, since they neither read nor write a register where they stand.
pub struct Steps {
    steps: [ByBlock<Step>; POOLS],
    ports: [Vec<Port>; POOLS],
    /// The last position before each block, and before the end.
    positions: Vec<u32>,
}

impl Steps {
    /// Lists a function whose instructions have their final order. `atoms` learns of the tied and the fixed operands.
    pub fn new(func: &Function, atoms: &mut Atoms, target: Target) -> Self {
        let count = func.listed_inst_count();
        let room = |pool| if matches!(pool, Pool::Scalar | Pool::Vector) { count } else { 0 };
        let mut this = Self {
            steps: Pool::ALL.map(|pool| ByBlock::with_capacity(func.block_count(), room(pool))),
            ports: Pool::ALL.map(|pool| Vec::with_capacity(2 * room(pool))),
            positions: Vec::with_capacity(func.block_count() + 1),
        };
        let mut position = 0;
        for block in func.blocks() {
            this.positions.push(position);
            for &inst in &func[block].insts {
                position += 1;
                let opcode = func.opcode(inst);
                if matches!(opcode, Opcode::PHI | Opcode::COLLECT | Opcode::SPLIT | Opcode::JUMP) {
                    continue;
                }
                let step = Step { inst, position, opcode, demands: Demands::Nothing, bounds: [0; 3] };
                if this.add(func, atoms, block, step, target) == Demands::Anything {
                    note_constraints(func, atoms, block, inst, target);
                }
            }
        }
        this.positions.push(position);
        this
    }

    /// Completes a step, and lists it in each pool that it concerns.
    fn add(&mut self, func: &Function, atoms: &Atoms, block: Block, step: Step, target: Target) -> Demands {
        let Step { inst, opcode, .. } = step;
        let results = func.defs(inst);
        let mut result_counts = [0; POOLS];
        let mut pools = 0;
        let mut has_fixed = false;
        for (index, operand) in func.operands(inst).iter().enumerate() {
            let Operand::Value { value, fixed, .. } = *operand else { continue };
            let span = atoms.span(value);
            self.ports[span.pool as usize].push(Port { span, index: index as u32 });
            result_counts[span.pool as usize] += u32::from(index < results.len());
            pools |= 1 << span.pool as u8;
            has_fixed |= fixed != Operand::ANYWHERE;
        }
        let demands = match results.last() {
            _ if opcode == Opcode::CALL => {
                pools = (1 << POOLS) - 1;
                Demands::Anything
            }
            _ if has_fixed => Demands::Anything,
            Some(Operand::Value { .. }) if opcode.binds_only_scc() => Demands::Scc,
            Some(Operand::Reg { .. }) if opcode.binds_only_scc() => {
                pools |= 1 << Pool::Scalar as u8;
                Demands::ClobbersScc
            }
            _ if func.may_be_constrained(inst, target) => Demands::Anything,
            _ => Demands::Nothing,
        };
        for pool in members(pools).map(|pool| pool % POOLS) {
            let first = self.steps[pool].last().map_or(0, |last| last.bounds[2]);
            let bounds = [first, first + result_counts[pool], self.ports[pool].len() as u32];
            self.steps[pool].push(block, Step { demands, bounds, ..step });
        }
        demands
    }

    /// The position just before a block's first instruction, and that of its last.
    #[inline]
    pub fn positions(&self, block: Block) -> Range<u32> {
        self.positions[block.index()]..self.positions[block.index() + 1]
    }

    #[inline]
    pub fn of(&self, block: Block, pool: Pool) -> &[Step] {
        self.steps[pool as usize].of(block)
    }

    /// All ports of a pool, for a step to pick its own from.
    #[inline]
    pub fn ports(&self, pool: Pool) -> &[Port] {
        &self.ports[pool as usize]
    }
}

/// Notes each source that should share its register with the result, or that must go to a certain one.
fn note_constraints(func: &Function, atoms: &mut Atoms, block: Block, inst: Inst, target: Target) {
    let opcode = func.opcode(inst);
    let operands = func.operands(inst);
    if let [result, _, _, addend, ..] = *operands
        && opcode.flags().intersects(Flags::MFMA | Flags::WMMA)
        && opcode.operands()[3].name() == "c"
    {
        atoms.tie(addend, result);
    }
    for index in func.defs(inst).len()..operands.len() {
        if let Constraint::Tied(result) = func.constraint(inst, index, target) {
            atoms.tie(operands[index], operands[result]);
        }
    }
    if matches!(opcode, Opcode::CALL | Opcode::RETURN) {
        for &source in func.uses(inst) {
            atoms.plan_fixed(block, source);
        }
    }
}

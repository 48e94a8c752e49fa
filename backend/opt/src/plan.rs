//! What one [walk](crate::rebuild) does besides simplifying, and the variables that this takes.
//!
//! A *variable* is a cell of an alloca, or a value that is defined in code that is copied and used outside that. The walk
//! makes phis for it, only where it is live.

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};
use gcn_isa::{Opcode, Type};
use gcn_mir::{Block, Function, Inst, Rows, Value};
use gcn_simplify::{Dominance, Loops, Spaces};

use crate::allocas::{Allocas, Effect};
use crate::threading::Decider;
use crate::unroll::Action;

/// A variable that is read in a deeper nest of loops is taken to live to the end.
const MOST_CLIMBED: usize = 64;

/// A variable. The cells come first, in their order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Variable(u32);
entity_impl!(Variable);

/// The type of a variable, and where it is live.
#[derive(Clone, Copy)]
pub struct Lifetime {
    pub ty: Type,
    /// A block that gives it a value, and that dominates all its uses. Otherwise the entry.
    born: Block,
    /// The last block that it must live in.
    until: Block,
}

impl Lifetime {
    /// Whether it may be live at the start of a block.
    pub fn reaches(self, block: Block) -> bool {
        self.born < block && block <= self.until
    }
}

pub struct Plan {
    pub loops: Loops,
    /// What each loop may write.
    pub written: SecondaryMap<Block, Spaces>,
    pub allocas: Allocas,
    pub actions: SecondaryMap<Block, Action>,
    /// How often each header runs at most.
    pub most_turns: SecondaryMap<Block, Option<u64>>,
    /// The blocks that are copied for each outcome that their predecessors give their branches.
    pub threaded: SecondaryMap<Block, Option<Decider>>,
    /// The results of a phi and a constant that are made again wherever they are used, and so need be no variables.
    pub is_remade: SecondaryMap<Value, bool>,
    pub variables: PrimaryMap<Variable, Lifetime>,
    pub variable_of: SecondaryMap<Value, PackedOption<Variable>>,
    /// The variables that need a phi in each header.
    carried: Option<Rows<Variable>>,
}

impl Plan {
    /// One that changes nothing.
    pub fn new(func: &Function) -> Self {
        let loops = Loops::new(func);
        let mut written: SecondaryMap<Block, Spaces> = SecondaryMap::new();
        for block in func.blocks().rev() {
            let Some(header) = loops.of(block) else { continue };
            written[header] =
                func[block].insts.iter().fold(written[header], |all, &inst| all | Spaces::written_by(&func[inst]));
            if let Some(outer) = loops.outer(header).filter(|_| block == header) {
                written[outer] = written[outer] | written[header];
            }
        }
        Self {
            loops,
            written,
            allocas: Allocas::default(),
            actions: SecondaryMap::new(),
            threaded: SecondaryMap::new(),
            most_turns: SecondaryMap::new(),
            is_remade: SecondaryMap::new(),
            variables: PrimaryMap::new(),
            variable_of: SecondaryMap::new(),
            carried: None,
        }
    }

    /// Whether any code is copied.
    fn has_copies(&self) -> bool {
        !self.threaded.is_empty() || self.actions.values().any(|action| !matches!(action, Action::Keep))
    }

    /// Whether the walk has more to do than to simplify.
    pub fn has_work(&self, func: &Function) -> bool {
        let mut phis = self.loops.headers().iter().flat_map(|&header| func.phis(header));
        self.has_copies() || self.allocas.has_promoted() || phis.any(|&phi| has_one_source(func, phi))
    }

    /// Gives up rotating loops, if there is nothing else to do.
    pub fn drop_lone_rotations(&mut self, func: &Function) {
        if self.actions.values().all(|action| matches!(action, Action::Keep | Action::Rotate)) {
            let rotations = std::mem::take(&mut self.actions);
            if self.has_work(func) {
                self.actions = rotations;
            }
        }
    }

    /// The variables that need a phi in a header.
    pub fn carried(&self, header: Block) -> &[Variable] {
        self.carried.as_ref().map_or(&[], |rows| rows.row(header.index()))
    }

    /// Finds the variables, once all else is decided.
    pub fn find_variables(&mut self, func: &Function) {
        let mut writes = self.add_cells(func);
        if self.has_copies() {
            self.add_values(func, &mut writes);
        }
        if self.loops.headers().is_empty() || self.variables.is_empty() {
            return;
        }

        // What is read in a loop and not born there lives throughout that.
        for variable in self.variables.keys() {
            let lifetime = self.variables[variable];
            let entered = self.loops.around(lifetime.until).take_while(|&header| !self.is_born_in(lifetime, header));
            match entered.take(MOST_CLIMBED).enumerate().last() {
                Some((count, _)) if count + 1 == MOST_CLIMBED => {
                    self.variables[variable].until = Block::at(func.block_count())
                }
                Some((_, header)) => self.variables[variable].until = self.loops.last(header),
                None => {}
            }
        }

        writes.sort_unstable();
        let mut last_carried: SecondaryMap<Block, PackedOption<Variable>> = SecondaryMap::new();
        let mut carried = Vec::new();
        for (variable, block) in writes {
            let lifetime = self.variables[variable];
            for header in self.loops.around(block).take_while(|&header| !self.is_born_in(lifetime, header)) {
                if std::mem::replace(&mut last_carried[header], variable.into()) == variable.into() {
                    break;
                }
                if header <= lifetime.until {
                    carried.push((header.as_u32(), variable));
                }
            }
        }
        self.carried = Some(Rows::new(func.block_count(), carried.iter().copied()));
    }

    /// The header of a loop that is rotated comes before the new one.
    fn is_born_in(&self, lifetime: Lifetime, header: Block) -> bool {
        self.loops.contains(header, lifetime.born)
            && !(lifetime.born == header && matches!(self.actions[header], Action::Rotate))
    }

    /// Makes a variable of each cell, and gives the blocks in loops that write them.
    fn add_cells(&mut self, func: &Function) -> Vec<(Variable, Block)> {
        let unused = |cell: &crate::allocas::Cell| Lifetime { ty: cell.ty, born: Block::ENTRY, until: Block::ENTRY };
        self.variables = self.allocas.cells.iter().map(unused).collect();
        let mut is_touched = vec![false; self.variables.len()];
        let mut writes = Vec::new();
        let mut dominance = Dominance::default();
        let mut entered = Block::ENTRY;
        for touch in &self.allocas.touches {
            while entered < touch.block {
                entered = Block::at(entered.index() + 1);
                let earlier = func[entered].lanes.preds.iter().rev().copied().filter(|&pred| pred < entered);
                dominance.enter(entered, earlier.reduce(|a, b| dominance.common(a, b)).unwrap_or(Block::ENTRY));
            }
            for index in self.allocas.cells_of(touch.alloca, touch.bytes.clone()) {
                let cell = self.allocas.cells[index];
                let variable = Variable(index as u32);
                let covers =
                    touch.bytes.as_ref().is_none_or(|bytes| bytes.start <= cell.start && cell.end() <= bytes.end);
                let is_replaced = touch.effect == Effect::Write && covers;
                let lifetime = &mut self.variables[variable];
                if !std::mem::replace(&mut is_touched[index], true) && is_replaced {
                    lifetime.born = touch.block;
                } else if !dominance.dominates_current(lifetime.born) {
                    lifetime.born = Block::ENTRY;
                }
                if !is_replaced {
                    lifetime.until = touch.block;
                }
                if touch.effect != Effect::Read && self.loops.of(touch.block).is_some() {
                    writes.push((variable, touch.block));
                }
            }
        }
        writes
    }

    /// Makes a variable of each value that is used outside the innermost copied run of blocks that defines it.
    fn add_values(&mut self, func: &Function, writes: &mut Vec<(Variable, Block)>) {
        let mut of_loops: SecondaryMap<Block, Option<(Block, Block)>> = SecondaryMap::new();
        for &header in self.loops.headers() {
            of_loops[header] = match self.actions[header] {
                Action::Peel(_) | Action::Repeat { .. } => Some((header, self.loops.last(header))),
                Action::Keep | Action::Rotate => self.loops.outer(header).and_then(|outer| of_loops[outer]),
            };
        }
        let run_of = |block: Block| match self.actions[block] {
            Action::Rotate => Some((block, block)),
            _ if self.threaded[block].is_some() => Some((block, block)),
            _ => self.loops.of(block).and_then(|header| of_loops[header]),
        };
        let runs: Vec<Option<(Block, Block)>> = func.blocks().map(run_of).collect();

        let homes = func.blocks_of_insts();
        for block in func.blocks() {
            for &inst in &func[block].insts {
                for (index, mut value) in func.args(inst).enumerate() {
                    let Some(born) = func.def_inst(value).map(|def| homes[def]) else { continue };
                    let is_own_phi = |value| func.def_if(value, Opcode::PHI).is_some_and(|phi| homes[phi] == born);
                    let base = match self.actions[born] {
                        // Otherwise a counter that is stepped in its header would become two.
                        Action::Rotate => func.constant_term(value).map(|term| term.base),
                        // And a vector would get a phi for each element.
                        _ if self.threaded[born].is_some() => whole_of(func, value),
                        _ => None,
                    };
                    if let Some(base) = base.filter(|&base| is_own_phi(base)) {
                        self.is_remade[value] = true;
                        value = base;
                    }
                    let user = if func.opcode(inst) == Opcode::PHI { func[block].lanes.preds[index] } else { block };
                    if let Some(variable) = self.variable_of[value].expand() {
                        self.variables[variable].until = self.variables[variable].until.max(user);
                    } else if runs[born.index()].is_some_and(|(first, last)| !(first..=last).contains(&user)) {
                        let variable = self.variables.push(Lifetime { ty: func.ty(value), born, until: user });
                        self.variable_of[value] = variable.into();
                        writes.push((variable, born));
                    }
                }
            }
        }
    }
}

/// Whether a phi has no more than one source besides itself.
pub fn has_one_source(func: &Function, phi: Inst) -> bool {
    let mut others = func.args(phi).filter(|&source| source != func.result(phi));
    others.next().is_none_or(|first| others.all(|source| source == first))
}

/// The value that another is a fixed part of.
fn whole_of(func: &Function, part: Value) -> Option<Value> {
    let def = func.def_if(part, Opcode::G_EXTRACT_ELEMENT).or(func.def_if(part, Opcode::G_EXTRACT_BITS))?;
    func.constant_bits(func.arg(def, 1)).map(|_| func.arg(def, 0))
}

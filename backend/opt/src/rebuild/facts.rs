//! What the branches on the way to a block say about conditions.

use cranelift_entity::SecondaryMap;
use gcn_isa::{Opcode, Type};
use gcn_mir::{Block, Function, Value};

use super::Walk;
use super::merge::Edge;
use crate::relation::Relation;

/// The most branches that are asked about one condition, and how far their conditions are taken apart.
const MOST_ASKED: usize = 12;
const MOST_DEPTH: u32 = 3;

#[derive(Clone, Copy)]
struct Fact {
    condition: Value,
    holds: bool,
    /// The place of the one before it on the way.
    earlier: Option<u32>,
}

#[derive(Default)]
pub struct Facts {
    all: Vec<Fact>,
    /// The place of the last one on the way to each block.
    last: SecondaryMap<Block, Option<u32>>,
}

impl Facts {
    pub fn inherit(&mut self, block: Block, parent: Block) {
        self.last[block] = self.last[parent];
    }

    /// The outcome of a condition in a block.
    fn in_block(&self, func: &Function, block: Block, condition: Value) -> Option<bool> {
        let fact = |place: Option<u32>| place.map(|place| self.all[place as usize]);
        let on_the_way = std::iter::successors(fact(self.last[block]), |later| fact(later.earlier));
        on_the_way.take(MOST_ASKED).find_map(|fact| implied(func, fact.condition, fact.holds, condition, MOST_DEPTH))
    }

    /// The same on an edge.
    pub fn on_edge(&self, func: &Function, edge: &Edge, condition: Value) -> Option<bool> {
        let branch = func[edge.from].insts.last().filter(|&&end| func.opcode(end) == Opcode::G_BRANCH);
        let own = branch.and_then(|&branch| implied(func, func.arg(branch, 0), edge.slot == 0, condition, MOST_DEPTH));
        own.or_else(|| self.in_block(func, edge.from, condition))
    }

    /// Notes the only edge into a block.
    pub fn note_edge(&mut self, func: &Function, edge: &Edge, block: Block) {
        let branch = func.terminator(edge.from);
        if func.opcode(branch) == Opcode::G_BRANCH {
            self.all.push(Fact { condition: func.arg(branch, 0), holds: edge.slot == 0, earlier: self.last[block] });
            self.last[block] = Some(self.all.len() as u32 - 1);
        }
    }
}

impl Walk<'_> {
    /// A condition, or the constant that it is in the current block.
    pub(super) fn decided(&mut self, condition: Value) -> Value {
        let outcome = self.facts.in_block(self.out.func, self.out.block(), condition);
        outcome.map_or(condition, |holds| self.out.func.constant(Type::I1, holds.into()))
    }

    /// The one of two values that a condition chooses whichever edge led here, because a phi has made that choice.
    pub(super) fn chosen_by_phi(&self, condition: Value, choices: [Value; 2]) -> Option<Value> {
        let func = &*self.out.func;
        let block = self.out.block();
        let preds = &func[block].lanes.preds;
        let first = self.out.first_inst()?;
        let phis = choices.map(|choice| func.def_if(choice, Opcode::PHI).filter(|&phi| phi >= first));
        if preds.len() != 2 || phis == [None, None] {
            return None;
        }
        let mut is_right = [true; 2];
        for (place, &from) in preds.iter().enumerate() {
            let slot = func[from].lanes.succs.iter().position(|&succ| succ == block)? as u32;
            let holds = self
                .facts
                .on_edge(func, &Edge { from, slot, sources: 0 }, condition)
                .filter(|_| preds[0] != preds[1])?;
            let [then, otherwise] = [0, 1].map(|way| phis[way].map_or(choices[way], |phi| func.arg(phi, place)));
            is_right[usize::from(holds)] &= then == otherwise;
        }
        is_right.iter().position(|&it| it).map(|way| choices[way])
    }
}

/// The outcome of `asked`, if it follows from that of `known`.
fn implied(func: &Function, known: Value, holds: bool, asked: Value, depth: u32) -> Option<bool> {
    if known == asked {
        return Some(holds);
    }
    let def = func.def_inst(known)?;
    let arg = |index| func.arg(def, index);
    let both = match (func.opcode(def), holds) {
        (Opcode::G_AND, true) | (Opcode::G_OR, false) => [arg(0), arg(1)],
        (Opcode::G_SELECT, true) if func.constant_bits(arg(2)) == Some(0) => [arg(0), arg(1)],
        (Opcode::G_SELECT, false) if func.constant_bits(arg(1)) == Some(1) => [arg(0), arg(2)],
        (opcode, _) => {
            let other =
                func.def_inst(asked).filter(|&other| func[other].ty == func[def].ty && func.uses(other).len() == 2)?;
            let [x, y] = [0, 1].map(|index| func.uses(other)[index].as_value());
            let relation = Relation::of(opcode).map(|it| if holds { it } else { it.opposite() })?;
            let question = Relation::of(func.opcode(other))?;
            let (second, question) =
                if x == Some(arg(0)) { (y?, question) } else { (x.filter(|_| y == Some(arg(0)))?, question.swapped()) };
            if second == arg(1) {
                return relation.decides(question, |_| std::cmp::Ordering::Equal);
            }
            let signed = func.signed_constant(arg(1))?.cmp(&func.signed_constant(second)?);
            let unsigned = func.constant_bits(arg(1)).cmp(&func.constant_bits(second));
            return relation.decides(question, |is_signed| if is_signed { signed } else { unsigned });
        }
    };
    both.into_iter().find_map(|part| implied(func, part, holds, asked, depth.checked_sub(1)?))
}

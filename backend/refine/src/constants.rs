//! Shares the registers that constants are copied to, and fills those of a loop before it.
//!
//! Assignment makes a constant again in place of spilling it, so sharing never costs memory. It can cost occupancy,
//! and the number of shared constants is bounded for that reason.

use gcn_isa::{Bank, Opcode};
use gcn_mir::{Block, Constraint, Inst, Operand, Value};
use smallvec::SmallVec;

use crate::{Refiner, facts};

/// The most constants on offer at one time, and the most that are hoisted out of one loop: in SGPRs, and in VGPRs.
const MOST_SHARED: [usize; 2] = [28, 6];
const MOST_HOISTED: [u8; 2] = [20, 4];
/// For how many instructions an unused VGPR stays on offer.
const VGPR_LIFETIME: u32 = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Constant {
    pub bank: Bank,
    pub words: u32,
    pub bits: u64,
}

struct Offer {
    constant: Constant,
    value: Value,
    home: Block,
    last_used: u32,
}

/// Each has an entry for SGPRs and one for VGPRs.
#[derive(Default)]
pub struct Constants {
    offers: [Vec<Offer>; 2],
    /// By loop header.
    hoisted: Vec<[u8; 2]>,
}

impl Constants {
    pub fn forget(&mut self) {
        for offers in &mut self.offers {
            offers.clear();
        }
    }
}

impl Refiner<'_> {
    fn constant_in(&self, value: Value) -> Option<Constant> {
        let def = self.func.def_inst(value)?;
        let bank = self.func.bank(value)?;
        let (words, bits) = match *self.func.uses(def) {
            [word] if self.func.ty(value).bits() > 1 => (1, word.as_imm()?),
            [low, high] => (2, facts::constant(self.func, low)? | facts::constant(self.func, high)? << 32),
            _ => return None,
        };
        (self.func.ty(value).bits().div_ceil(32) == words).then_some(Constant { bank, words, bits })
    }

    /// `inst` is a copy or a `COLLECT`.
    #[inline]
    pub(crate) fn note_constant(&mut self, inst: Inst) {
        let result = self.func.result(inst);
        self.facts[result].is_constant = self.constant_in(result).is_some();
    }

    pub(crate) fn share_constants(&mut self, inst: Inst) {
        for index in 0..self.func.uses(inst).len() {
            let source = self.func.uses(inst)[index];
            if let Some(own) = source.as_value().filter(|value| self.facts[*value].is_constant)
                && self.func.constraint(inst, self.func.defs(inst).len() + index, self.target) == Constraint::Free
                && let Some(constant) = self.constant_in(own)
            {
                let shared = self.shared(constant, Some(own), self.now, inst);
                self.facts[shared].uses += 1;
                self.func.replace_arg(inst, index, shared);
                self.release(source);
            }
        }
    }

    /// A register that has a constant at `position`, in the current block. `own` is one already.
    pub(crate) fn shared(&mut self, constant: Constant, own: Option<Value>, position: u32, user: Inst) -> Value {
        let kind = usize::from(constant.bank == Bank::Vgpr);
        let innermost = self.structure.loop_of(self.block);
        let is_usable = |offer: &Offer| {
            let is_recent = self.now - offer.last_used <= VGPR_LIFETIME || innermost.is_some_and(|it| offer.home < it);
            offer.constant == constant
                && self.structure.encloses(offer.home, self.block)
                && (constant.bank != Bank::Vgpr || is_recent)
                && self
                    .func
                    .def_inst(offer.value)
                    .is_some_and(|def| self.stands(def) && self.positions[def] <= position)
        };
        if let Some(index) = self.constants.offers[kind].iter().position(is_usable) {
            let offer = &mut self.constants.offers[kind][index];
            offer.last_used = self.now;
            return offer.value;
        }

        self.constants.hoisted.resize(self.func.block_count(), [0; 2]);
        let header = innermost.filter(|header| self.constants.hoisted[header.index()][kind] < MOST_HOISTED[kind]);
        let (value, home) = match header {
            Some(header) => {
                self.constants.hoisted[header.index()][kind] += constant.words as u8;
                (self.fill(constant, self.starts[header.index()] - 1, user), self.structure.parent(header))
            }
            None => (own.unwrap_or_else(|| self.fill(constant, position, user)), self.block),
        };
        let offers = &mut self.constants.offers[kind];
        if offers.len() == MOST_SHARED[kind] {
            offers.swap_remove((0..offers.len()).min_by_key(|&index| offers[index].last_used).unwrap_or(0));
        }
        offers.push(Offer { constant, value, home, last_used: self.now });
        value
    }

    fn fill(&mut self, Constant { bank, words, bits }: Constant, position: u32, user: Inst) -> Value {
        let mut parts: SmallVec<[Operand; 2]> = SmallVec::new();
        for word in 0..words {
            let part = self.new_value(bank, 1);
            self.insert_plain(position, user, Opcode::COPY, &[part], &[Operand::imm((bits >> (32 * word)) as u32)]);
            if words == 1 {
                return part;
            }
            parts.push(part.into());
        }
        let pair = self.new_value(bank, words);
        self.insert_plain(position, user, Opcode::COLLECT, &[pair], &parts);
        pair
    }
}

//! Lets a permutation take its bytes from the words that they first came from.
//!
//! Merging narrow loads leaves a shift for each part. Where the parts are packed again, nothing need be left of either.

use gcn_isa::{Bank, Feature, Opcode};
use gcn_mir::{Inst, Operand};
use smallvec::SmallVec;

use crate::constants::Constant;
use crate::{Refiner, facts};

/// The choice of a permutation for a byte of zeros, and the selector that leaves its second source as it is.
const ZERO_BYTE: u8 = 0x0c;
const UNCHANGED: u32 = 0x0302_0100;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Byte {
    Zero,
    Of(Operand, u8),
}

impl Refiner<'_> {
    /// The bytes that a permutation of VGPRs chooses.
    fn chosen_bytes(&self, inst: Inst) -> Option<[Byte; 4]> {
        let (Opcode::V_PERM_B32, &[high, low, selector]) = (self.func.opcode(inst), self.func.uses(inst)) else {
            return None;
        };
        let choices = (facts::constant(self.func, selector)? as u32).to_le_bytes();
        let mut bytes = [Byte::Zero; 4];
        for (byte, choice) in bytes.iter_mut().zip(choices) {
            match choice {
                0..4 if self.is_vgpr(low) => *byte = Byte::Of(low, choice),
                4..8 if self.is_vgpr(high) => *byte = Byte::Of(high, choice - 4),
                ZERO_BYTE => {}
                _ => return None,
            }
        }
        Some(bytes)
    }

    /// Where a byte was before a shift or a permutation.
    fn earlier_byte(&self, byte: Byte) -> Option<Byte> {
        let Byte::Of(source, index) = byte else { return None };
        match self.shifted_bytes(source) {
            Some((word, by)) if index + (by as u8) < 4 => Some(Byte::Of(word, index + by as u8)),
            Some(_) => Some(Byte::Zero),
            None => Some(self.chosen_bytes(self.near(source)?)?[usize::from(index)]),
        }
    }

    pub(crate) fn permute_directly(&mut self, inst: Inst) -> Option<()> {
        let chosen = self.chosen_bytes(inst)?;
        let bytes = chosen.map(|byte| self.earlier_byte(byte).unwrap_or(byte));
        if bytes == chosen {
            return None;
        }
        let mut words: SmallVec<[Operand; 4]> = SmallVec::new();
        let mut choices = [ZERO_BYTE; 4];
        for (choice, byte) in choices.iter_mut().zip(bytes) {
            if let Byte::Of(word, index) = byte {
                let place = words.iter().position(|&known| known == word).unwrap_or(words.len());
                if place == words.len() {
                    words.push(word);
                }
                *choice = 4 * place as u8 + index;
            }
        }
        let selector = u32::from_le_bytes(choices);
        match words[..] {
            [word] if selector == UNCHANGED => self.alias(inst, word.as_value()?),
            [low @ high] | [low, high] => {
                let selector = if self.target.has(Feature::Vop3Literal) {
                    Operand::imm(selector)
                } else {
                    self.shared(Constant { bank: Bank::Sgpr, words: 1, bits: selector.into() }, None, self.now, inst)
                        .into()
                };
                self.rewrite(inst, Opcode::V_PERM_B32, &[high, low, selector]);
            }
            _ => return None,
        }
        Some(())
    }
}

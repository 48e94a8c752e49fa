//! Moves to and from the word of a tuple that M0 picks.
//!
//! The move keeps the whole tuple as its operand, so that waits and hazards cover any word. Only the first is encoded.

use gcn_isa::{Opcode, Reg, RegFile};
use gcn_mir::Operand;

use super::Lowering;

/// The bits of the index mode that make the first source, and the result, relative.
const RELATIVE_SOURCE: u32 = 1;
const RELATIVE_RESULT: u32 = 8;

impl Lowering<'_> {
    /// `to` is the tuple if it `writes`, and otherwise `from` is.
    pub(super) fn indexed_move(&mut self, to: Reg, from: Operand, writes: bool) {
        let m0 = Operand::from(Reg::M0);
        let is_scalar = to.file() == RegFile::Scalar;
        let opcode = match (is_scalar, writes) {
            (true, false) => Opcode::S_MOVRELS_B32,
            (true, true) => Opcode::S_MOVRELD_B32,
            (false, false) => Opcode::V_MOVRELS_B32,
            (false, true) => Opcode::V_MOVRELD_B32,
        };
        let kept = writes.then_some(Operand::from(to));
        if self.target.supports(opcode) {
            self.push(opcode, &[&[to.into(), from, m0], kept.as_slice()].concat());
        } else {
            self.push(
                Opcode::S_SET_GPR_IDX_ON,
                &[m0, m0, Operand::imm(if writes { RELATIVE_RESULT } else { RELATIVE_SOURCE })],
            );
            self.push(Opcode::V_MOV_B32, &[&[to.into(), from], kept.as_slice()].concat());
            self.push(Opcode::S_SET_GPR_IDX_OFF, &[]);
        }
    }
}

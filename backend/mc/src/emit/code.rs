//! Encodes one function: instructions, labels, branches and references to symbols.
//!
//! Instructions go straight into bytes, and branches are patched at the end. Only if one then does not reach its label,
//! or has a distance that the processor gets wrong, is the code laid out again, by `relax`.

use gcn_isa::hazards::{Special, figures};
use gcn_isa::{Opcode, Reg, Target};

use super::relax;
use crate::object::{Relocation, RelocationKind, SymbolId};
use crate::{EncodeError, Inst, Operand, OperandKind, encode, encode_dual};

/// A place in one function, by a small number that the caller chooses, such as a block's.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Label(pub u32);

/// An encoded function, ready for a [`Module`](super::Module).
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Code {
    pub(super) bytes: Vec<u8>,
    pub(super) relocations: Vec<Relocation>,
    pub(super) marks: Vec<(u32, u32)>,
}

impl Code {
    /// The instructions. The literals that refer to symbols are zero.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The offset and the number of each [mark](CodeBuilder::mark).
    pub fn marks(&self) -> &[(u32, u32)] {
        &self.marks
    }
}

/// Why a function cannot be finished.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
pub enum CodeError {
    /// A branch goes to a label that was never bound.
    #[error("a branch goes to label {}, which is not in the function", .0.0)]
    UnboundLabel(Label),
    /// A branch does not reach its label, and no registers were given for a longer sequence.
    #[error("a branch goes further than 128 KiB, and no SGPR pair is free for a long jump; split the function")]
    BranchTooFar,
    /// The registers given for long jumps cannot be used.
    #[error("a long jump cannot be encoded: {0}")]
    LongJump(#[from] EncodeError),
}

/// Collects the code of one function. It needs nothing of the other functions.
pub struct CodeBuilder {
    pub(super) target: Target,
    pub(super) code: Code,
    /// The offset of each label.
    pub(super) labels: Vec<Option<u32>>,
    /// In the order of their offsets.
    pub(super) branches: Vec<Branch>,
    /// The offset that the last `s_getpc_b64` gives.
    program_counter: usize,
}

pub(super) struct Branch {
    pub offset: u32,
    pub opcode: Opcode,
    pub label: Label,
}

impl CodeBuilder {
    /// How many bytes a branch can go in either direction.
    pub const BRANCH_REACH: u32 = 4 * i16::MAX as u32;

    /// Starts an empty function.
    pub fn new(target: Target) -> Self {
        Self::with_capacity(target, 0)
    }

    /// Starts an empty function, with room for about this many instructions.
    pub fn with_capacity(target: Target, instructions: usize) -> Self {
        let code = Code { bytes: Vec::with_capacity(8 * instructions + 32), ..Code::default() };
        Self { target, code, labels: Vec::new(), branches: Vec::new(), program_counter: 0 }
    }

    /// The number of bytes so far.
    #[inline]
    pub fn size(&self) -> usize {
        self.code.bytes.len()
    }

    /// Appends an instruction.
    #[inline]
    pub fn push(&mut self, inst: &Inst) -> Result<(), EncodeError> {
        encode(self.target, inst, &mut self.code.bytes)?;
        if inst.opcode == Opcode::S_GETPC_B64 {
            self.program_counter = self.size();
        }
        Ok(())
    }

    /// Appends the two halves of a VOPD instruction.
    #[inline]
    pub fn push_dual(&mut self, x: &Inst, y: &Inst) -> Result<(), EncodeError> {
        encode_dual(self.target, x, y, &mut self.code.bytes)
    }

    /// Appends an instruction whose literal, an [`OperandKind::Symbol`], stands for `symbol` plus `offset`.
    ///
    /// A relative `kind` gives the distance from the address that the last `s_getpc_b64` returned. No branch may lie
    /// between the two.
    pub fn push_with_symbol(
        &mut self,
        inst: &Inst,
        kind: RelocationKind,
        symbol: SymbolId,
        offset: i64,
    ) -> Result<(), EncodeError> {
        debug_assert!(inst.operands.iter().any(|operand| matches!(operand.kind, OperandKind::Symbol(_))));
        self.push(inst)?;
        let literal = self.size() - kind.size();
        let distance = if kind.is_relative() { literal - self.program_counter } else { 0 };
        let addend = offset.wrapping_add(distance as i64);
        self.code.relocations.push(Relocation { offset: literal as u64, kind, symbol, addend });
        Ok(())
    }

    /// Appends `s_branch` or a conditional branch, to a label that is bound before or after it.
    pub fn branch(&mut self, opcode: Opcode, label: Label) -> Result<(), EncodeError> {
        let offset = self.size() as u32;
        self.push(&Inst::with_operands(opcode, [Operand::imm(0)]))?;
        self.branches.push(Branch { offset, opcode, label });
        Ok(())
    }

    /// Puts a label before the next instruction.
    #[inline]
    pub fn bind(&mut self, label: Label) {
        let index = label.0 as usize;
        if index >= self.labels.len() {
            self.labels.resize(index + 1, None);
        }
        self.labels[index] = Some(self.size() as u32);
    }

    /// Gives the next instructions a number of the caller's, such as that of their line.
    pub fn mark(&mut self, number: u32) {
        if self.code.marks.last().is_none_or(|last| last.1 != number) {
            self.code.marks.push((self.size() as u32, number));
        }
    }

    /// Appends `s_nop` up to this offset from the function's start. A far branch before it would move it again.
    pub fn pad_to(&mut self, offset: usize) {
        let words = offset.saturating_sub(self.size()) / 4;
        self.code.bytes.extend(std::iter::repeat_n(nop_word(self.target), words).flatten());
    }

    /// Fills in the branches.
    ///
    /// One that goes further than [`Self::BRANCH_REACH`] becomes a longer sequence, which overwrites the SGPR pair
    /// `spare` but keeps SCC.
    pub fn finish(self, spare: Option<Reg>) -> Result<Code, CodeError> {
        self.finish_with_reach(spare, Self::BRANCH_REACH)
    }

    /// The same, as if branches went only `reach` bytes.
    pub fn finish_with_reach(mut self, spare: Option<Reg>, reach: u32) -> Result<Code, CodeError> {
        // Padding may take a word for each branch.
        let may_pad = Special::BranchDistance.exists_on(self.target);
        let unpadded_reach = reach.saturating_sub(if may_pad { 4 * self.branches.len() as u32 } else { 0 });
        let mut needs_padding = false;
        for branch in &self.branches {
            let from = branch.offset;
            let to = self.offset_of(branch.label)?;
            let bytes = &mut self.code.bytes[from as usize..];
            if from.abs_diff(to) > unpadded_reach
                || RelocationKind::Rel16.apply(bytes, from.into(), to.into()).is_none()
            {
                return relax::lay_out(&self, Some(spare.ok_or(CodeError::BranchTooFar)?), reach);
            }
            needs_padding |= may_pad && is_bad_distance(from as usize, to as usize);
        }
        if needs_padding { relax::lay_out(&self, None, reach) } else { Ok(self.code) }
    }

    pub(super) fn offset_of(&self, label: Label) -> Result<u32, CodeError> {
        self.labels.get(label.0 as usize).copied().flatten().ok_or(CodeError::UnboundLabel(label))
    }
}

/// Whether a branch at `from` to `to` goes wrong on the processors with [`Special::BranchDistance`].
pub(super) fn is_bad_distance(from: usize, to: usize) -> bool {
    to == from + 4 * (1 + figures::BAD_BRANCH_WORDS as usize)
}

/// The bytes of an instruction of program control that the target has, with an immediate of 0.
pub(super) fn word_of(target: Target, opcode: Opcode) -> [u8; 4] {
    let mut bytes = Vec::new();
    encode(target, &Inst::with_operands(opcode, [Operand::imm(0)]), &mut bytes).expect("the target has it");
    *bytes.first_chunk().expect("an instruction has a word")
}

/// The bytes of `s_nop 0`, which fills the gaps in code.
pub(crate) fn nop_word(target: Target) -> [u8; 4] {
    word_of(target, Opcode::S_NOP)
}

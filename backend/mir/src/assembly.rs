//! Inline assembly: the text of a statement, and what it asks of the registers of its operands.
//!
//! An `INLINE_ASM` has the statement's outputs and then its clobbers as results. Its sources are the inputs, and last
//! the statement's index in [`Attributes::assembly`](crate::Attributes::assembly). Its results have their banks from
//! the start, and operands in named registers are fixed.

use gcn_isa::{Bank, Opcode, Reg};

use crate::{Constraint, Function, Inst, Operand};

/// One statement.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Assembly {
    /// Its text, in which `${N}` stands for operand N of the instruction and `$$` for a dollar sign.
    pub text: String,
    /// One for each operand but the last.
    pub bindings: Vec<Binding>,
}

/// What a statement asks of one operand.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Binding {
    /// Whether it is in scalar registers.
    pub is_scalar: bool,
    /// For a result, whether it may be written before all sources are read.
    pub is_early: bool,
    /// Whether it has 16 bits, and so is half of a VGPR where halves have names.
    pub is_half: bool,
    /// For a source, the result whose register it shares.
    pub tied: Option<u32>,
    /// The first of the clobbered AGPRs that stand in for its VGPRs during the statement.
    pub agpr: Option<u16>,
}

impl Binding {
    /// The bank of the operand's value.
    pub fn bank(self) -> Bank {
        if self.is_scalar { Bank::Sgpr } else { Bank::Vgpr }
    }
}

impl Function {
    /// The statement of an `INLINE_ASM`.
    pub fn statement(&self, inst: Inst) -> Option<&Assembly> {
        self.attributes.assembly.get(usize::try_from(self.uses(inst).last()?.as_imm()?).ok()?)
    }

    /// What an `INLINE_ASM` asks of an index into [`Self::operands`].
    pub fn binding(&self, inst: Inst, index: usize) -> Binding {
        self.statement(inst).and_then(|statement| statement.bindings.get(index)).copied().unwrap_or_default()
    }

    #[cold]
    pub(crate) fn constraint_of_binding(&self, inst: Inst, index: usize) -> Constraint {
        let binding = self.binding(inst, index);
        match binding.tied.map(|result| result as usize).filter(|&result| result < self.defs(inst).len()) {
            Some(result) => Constraint::Tied(result),
            None if binding.is_early => Constraint::EarlyClobber,
            None => Constraint::Free,
        }
    }

    /// The registers that a value is fixed to, if the operand is one.
    pub fn fixed_register(&self, operand: Operand) -> Option<Reg> {
        let Operand::Value { value, fixed, .. } = operand else { return None };
        (fixed != Operand::ANYWHERE).then(|| Reg::from_units(fixed, 2 * self.ty(value).bits().div_ceil(32) as u16))
    }

    /// The registers that the statements name in their constraints, before assignment.
    pub fn named_by_assembly(&self) -> impl Iterator<Item = Reg> {
        let insts = self.all_insts().take_while(|_| !self.attributes.assembly.is_empty());
        let operands = insts.filter(|&inst| self.opcode(inst) == Opcode::INLINE_ASM).flat_map(|it| self.operands(it));
        operands.filter_map(|&operand| self.fixed_register(operand).or(operand.as_reg()))
    }
}

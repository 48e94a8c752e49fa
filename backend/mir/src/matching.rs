//! How the matchers of patterns see a function.

use gcn_isa::{Opcode, Operator};

use crate::{Function, Inst, Value};

/// A sum of a value and a constant.
#[derive(Clone, Copy, Debug)]
pub struct ConstantTerm {
    /// The `G_ADD` or `G_PTRADD`.
    pub sum: Inst,
    /// The value.
    pub base: Value,
    /// The constant, with its sign.
    pub constant: i64,
}

impl Function {
    /// The parameter that a value is, before the ABI is lowered.
    pub fn parameter_of(&self, value: Value) -> Option<&crate::Parameter> {
        let index = self.constant_bits(self.arg(self.def_if(value, Opcode::G_ARGUMENT)?, 0))?;
        self.attributes.parameters.get(index as usize)
    }

    /// A scalar constant of at most 64 bits, with its sign.
    #[inline]
    pub fn signed_constant(&self, value: Value) -> Option<i64> {
        let spare = 64u32.checked_sub(self.ty(value).bits()).filter(|_| !self.ty(value).is_vector())?.min(63);
        Some((self.constant_bits(value)? as i64) << spare >> spare)
    }

    /// The terms of a number or an address that is a sum with a constant.
    #[inline]
    pub fn constant_term(&self, value: Value) -> Option<ConstantTerm> {
        let sum = self.def_inst(value).filter(|&def| matches!(self.opcode(def), Opcode::G_ADD | Opcode::G_PTRADD))?;
        Some(ConstantTerm { sum, base: self.arg(sum, 0), constant: self.signed_constant(self.arg(sum, 1))? })
    }

    /// The instruction that defines a value, if it has this opcode.
    #[inline]
    pub fn def_if(&self, value: Value, opcode: Opcode) -> Option<Inst> {
        self.def_inst(value).filter(|&def| self.opcode(def) == opcode)
    }

    /// The address space that a source of an operation names.
    pub fn space_arg(&self, inst: Inst, index: usize) -> Option<crate::Space> {
        crate::Space::ALL.get(self.constant_bits(self.uses(inst).get(index)?.as_value()?)? as usize).copied()
    }

    /// A generic operation with its types.
    #[inline]
    pub fn operator(&self, inst: Inst) -> Operator {
        let result = self.results(inst).next().map(|result| self.ty(result)).unwrap_or_default();
        Operator { opcode: self[inst].opcode, ty: self[inst].ty, result }
    }

    /// The sources of the operation whose first result this is, if it is the given one.
    #[inline]
    pub fn sources_if<const N: usize>(&self, value: Value, operator: Operator) -> Option<[Value; N]> {
        let inst = self.def_inst(value)?;
        let head = &self[inst];
        (Operator { opcode: head.opcode, ty: head.ty, result: self.ty(value) } == operator
            && self.uses(inst).len() == N)
            .then(|| std::array::from_fn(|index| self.arg(inst, index)))
    }

    /// The two words that a `COLLECT` makes a value of.
    #[inline]
    pub fn halves(&self, value: Value) -> Option<[Value; 2]> {
        let inst = self.def_inst(value).filter(|&inst| self.opcode(inst) == Opcode::COLLECT)?;
        let [low, high] = self.uses(inst) else { return None };
        Some([low.as_value()?, high.as_value()?])
    }

    /// The result after `first` of the instruction that defines it, which must have one.
    pub fn second_result(&self, first: Value) -> Value {
        self.def_inst(first).and_then(|inst| self.results(inst).nth(1)).expect("the instruction has two results")
    }
}

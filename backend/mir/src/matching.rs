//! How the matchers of patterns see a function.

use gcn_isa::{Opcode, Operator};

use crate::{Function, Inst, Value};

impl Function {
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

//! Spares the instructions that only carry a condition to where it is needed.

use gcn_isa::{Flags, Opcode, Reg};
use gcn_mir::{Constraint, Inst, Operand};

use crate::{Operands, Refiner};

impl Refiner<'_> {
    /// `inst` is of the scalar ALU, or a pseudo-instruction.
    #[inline]
    pub(crate) fn refine_condition(&mut self, inst: Inst) {
        if matches!(self.func.opcode(inst), Opcode::S_AND_B32 | Opcode::S_AND_B64) && self.drop_ballot(inst).is_some() {
            return;
        }
        let last = self.func.operands(inst).len().wrapping_sub(1);
        if !self.func.uses(inst).is_empty() && self.is_in_scc(inst, last) {
            self.compare_again(inst);
        }
        if self.func.defs(inst).len().checked_sub(1).is_some_and(|last| self.is_in_scc(inst, last)) {
            self.last_scc_write = self.now;
            self.last_repeated = None;
        }
    }

    #[inline]
    fn is_in_scc(&self, inst: Inst, index: usize) -> bool {
        self.func.operands(inst)[index].as_value().is_some_and(|value| self.func.ty(value).bits() == 1)
            && self.func.constraint(inst, index, self.target) == Constraint::Fixed(Reg::SCC)
    }

    /// A vector comparison gives zeros for the inactive lanes by itself.
    fn drop_ballot(&mut self, inst: Inst) -> Option<()> {
        let [_, scc, mask, exec] = *self.func.operands(inst) else { return None };
        let comparison = self.near(mask).filter(|&def| self.func.opcode(def).flags().contains(Flags::COMPARE))?;
        let is_needless = exec == Operand::from(self.target.exec()) && self.facts[scc.as_value()?].uses == 0;
        is_needless.then(|| self.alias(inst, self.func.result(comparison)))
    }

    /// Repeats a comparison whose SCC has been overwritten, which costs less than saving and restoring it.
    fn compare_again(&mut self, user: Inst) -> Option<()> {
        let index = self.func.uses(user).len() - 1;
        let source = self.func.uses(user)[index];
        let def = self.func.def_inst(source.as_value()?)?;
        let is_comparison = self.func.opcode(def).flags().contains(Flags::SALU)
            && self.func.defs(def).len() == 1
            && !self.func[def].has_effect()
            && self.func.uses(def).iter().all(|source| source.as_reg().is_none());
        if let Some((_, again)) = self.last_repeated.filter(|&(repeated, again)| {
            repeated == def && self.func.def_inst(again).is_some_and(|it| self.positions[it] >= self.last_scc_write)
        }) {
            self.facts[again].uses += 1;
            self.func.replace_arg(user, index, again);
            self.release(source);
        } else if is_comparison
            && self.positions[def] < self.last_scc_write
            && self.structure.encloses(self.home(def), self.block)
        {
            let sources: Operands = self.func.uses(def).into();
            let again = self.new_value(gcn_isa::Bank::Sgpr, 1);
            self.func.set_type(again, gcn_isa::Type::I1);
            self.insert(self.now, self.func[def], &[again], &sources);
            self.facts[again].uses = 1;
            self.func.replace_arg(user, index, again);
            self.last_scc_write = self.now;
            self.last_repeated = Some((def, again));
            self.release(source);
        }
        Some(())
    }
}

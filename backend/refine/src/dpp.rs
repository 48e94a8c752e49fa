//! Lets an instruction read another lane itself, in place of a move before it.

use gcn_isa::encoding::Form;
use gcn_isa::{Flags, Modifier, Opcode, SourceMods};
use gcn_mir::{Inst, Operand};

use crate::{Operands, Refiner, facts};

impl Refiner<'_> {
    /// A move that writes every lane needs no old value. With `bound_ctrl` it writes zero where there is no source.
    pub(crate) fn drop_old_lanes(&mut self, inst: Inst) -> Option<()> {
        let control = self.func.modifier(inst, Modifier::DppCtrl)?;
        let [source, old, ..] = *self.func.uses(inst) else { return None };
        let has = |modifier| self.func.modifier(inst, modifier).is_some();
        let is_total = has(Modifier::BoundCtrl) || facts::constant(self.func, old) == Some(0);
        (is_total && !has(Modifier::RowMask) && !has(Modifier::BankMask) && !has(Modifier::Fi)).then(|| {
            let control = Operand::Modifier(Modifier::DppCtrl, control);
            self.rewrite(inst, Opcode::V_MOV_B32, &[source, control, Operand::Modifier(Modifier::BoundCtrl, 1)]);
            self.facts[self.func.result(inst)].is_foldable = true;
        })
    }

    /// The move that writes all lanes of a source, for this use alone.
    fn total_move(&self, source: Operand) -> Option<Inst> {
        let is_total = |&def: &Inst| matches!(self.func.uses(def), [_, Operand::Modifier(Modifier::DppCtrl, _), _]);
        self.only_for_this(source).filter(|&def| self.func.opcode(def) == Opcode::V_MOV_B32).filter(is_total)
    }

    pub(crate) fn fold_dpp(&mut self, inst: Inst) -> Option<()> {
        let mut opcode = self.func.opcode(inst);
        let mut sources: Operands = self.func.uses(inst).into();
        let (index, moving) = (0..sources.len()).find_map(|index| Some((index, self.total_move(sources[index])?)))?;
        if index == 1 {
            opcode = opcode.swapped()?;
            sources.swap(0, 1);
        }
        let is_simple =
            |source: &Operand| self.is_vgpr(*source) && (SourceMods::NEG | SourceMods::ABS).contains(source.mods());
        let is_foldable = self.is_plain(inst)
            && opcode.has_form(self.target, Form::Dpp)
            && !opcode.flags().intersects(Flags::CONVERGENT | Flags::SIDE_EFFECTS)
            && opcode
                .operands()
                .iter()
                .all(|info| info.ty.bits() == 32 && info.tied.or(info.fixed.map(|_| 0)).is_none())
            && sources.len() <= 2
            && sources.iter().all(is_simple);
        is_foldable.then(|| {
            sources[0] = self.func.uses(moving)[0].with_mods(sources[0].mods());
            sources.extend_from_slice(&self.func.uses(moving)[1..]);
            self.rewrite(inst, opcode, &sources);
        })
    }
}

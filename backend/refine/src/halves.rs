//! Lets an instruction write the upper half of a word itself, in place of a permutation after it.

use gcn_isa::{Access, Feature, Flags, Half, MemoryOp, Opcode, SourceMods};
use gcn_mir::{Head, Inst, Operand};

use crate::{Operands, Refiner, facts};

/// The selectors of a `v_perm_b32` that has the lower half of its second source under a half of its first.
const UNDER_LOWER_HALF: u64 = 0x0504_0100;
const UNDER_UPPER_HALF: u64 = 0x0706_0100;

impl Refiner<'_> {
    pub(crate) fn write_upper_half(&mut self, inst: Inst) -> Option<()> {
        let [high, low, selector] = *self.func.uses(inst) else { return None };
        let selector = facts::constant(self.func, selector).filter(|_| self.is_vgpr(low))?;
        if selector == UNDER_UPPER_HALF && high == low {
            self.alias(inst, low.as_value()?);
            return Some(());
        }
        let def = self.only_for_this(high).filter(|_| selector == UNDER_LOWER_HALF && self.is_read_once(low))?;
        if self.func.opcode(def).flags().contains(Flags::VALU) {
            self.compute_upper_half(inst, def, low)
        } else {
            self.load_upper_half(inst, def, low)
        }
    }

    /// Turns the permutation into the instruction `def`, with its result tied to `low`.
    fn compute_upper_half(&mut self, inst: Inst, def: Inst, low: Operand) -> Option<()> {
        let mut opcode = self.func.opcode(def);
        let mut sources: Operands = self.func.uses(def).into();
        let count = opcode.operands().len() - opcode.def_count();
        if opcode == Opcode::V_FMA_MIXLO_F16 {
            opcode = Opcode::V_FMA_MIXHI_F16;
            sources[count - 1] = low;
        } else if self.target.has(Feature::RealTrue16) {
            opcode = self.on_halves(def);
            let result = self.func.defs(def)[0];
            if !self.is_plain(def) || !opcode.can_write_upper_half() || !result.mods().is_empty() {
                return None;
            }
            sources.push(low);
            let result = &mut self.func.operands_mut(inst)[0];
            *result = result.with_mods(SourceMods::HIGH);
        } else {
            return None;
        }
        self.rewrite(inst, opcode, &sources);
        Some(())
    }

    /// The load stays where it is, so the lower half must be there by then.
    fn load_upper_half(&mut self, inst: Inst, load: Inst, low: Operand) -> Option<()> {
        let head = self.func[load];
        let position = self.positions[load];
        let access = head.opcode.access().filter(|it| (it.op, it.half, it.ty.bits()) == (MemoryOp::Load, None, 16))?;
        let keeps_other_half = self.target.has(Feature::LoadsKeepOtherHalf);
        let lower = self.func.def_inst(low.as_value()?)?;
        // A lower half that is computed may wait for a load itself.
        let follows =
            self.func.opcode(lower).flags().contains(Flags::VMEM) && self.target.has(Feature::LoadsWriteInOrder);
        let must_wait = head.opcode.flags().contains(Flags::VMEM) && !follows;
        let is_ready = self.positions[lower] < position;
        if !keeps_other_half || must_wait || !is_ready || !head.memory.is_simple() {
            return None;
        }
        let opcode = self.target.sibling(head.opcode, Access { half: Some(Half::High), ..access })?;
        let mut sources: Operands = self.func.uses(load).into();
        sources.insert(opcode.operands().len() - 2, low);
        self.insert(position, Head { opcode, ..head }, &[self.func.result(inst)], &sources);
        self.remove(inst);
        Some(())
    }
}

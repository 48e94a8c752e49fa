//! Activates all lanes, or whole quads, around each run of whole-wave instructions.

use gcn_isa::{Flags, Opcode, Reg, RegFile};
use gcn_mir::{Block, Inst, InstFlags, Operand};

use super::Lowering;
use super::frame::Temporary;

impl Lowering<'_> {
    pub(super) fn widen_exec(&mut self, block: Block) {
        let insts = std::mem::take(&mut self.func[block].insts);
        let opcodes = self.target.mask_opcodes();
        let exec = Operand::from(self.target.exec());
        let scc = Operand::from(Reg::SCC);
        let all_lanes =
            Operand::wide_imm(u64::MAX >> (64 - self.target.wave_size())).expect("all ones is an immediate");
        // Whether SCC is needed before each instruction. What later blocks need is not known.
        let mut is_scc_live = vec![true; insts.len() + 1];
        is_scc_live[insts.len()] = self.func.attributes.shader.is_none() || !self.func[block].wave.succs.is_empty();
        for (index, &inst) in insts.iter().enumerate().rev() {
            is_scc_live[index] =
                self.func.uses(inst).contains(&scc) || is_scc_live[index + 1] && !self.func.defs(inst).contains(&scc);
        }

        self.flags = InstFlags::empty();
        let modes = InstFlags::WHOLE_WAVE | InstFlags::WHOLE_QUADS;
        // Where exec is saved, and the flags of the instructions that it is widened for.
        let mut widened: Option<(Operand, InstFlags)> = None;
        for (inst, is_scc_live) in insts.into_iter().zip(is_scc_live) {
            self.source = self.func[inst].source;
            let flags = self.func[inst].flags;
            let mode = flags.contains(InstFlags::WHOLE_WAVE).then_some(flags & modes);
            let is_over = |&mut (_, current): &mut (Operand, InstFlags)| match mode {
                Some(wanted) => wanted != current,
                None => !self.ignores_exec(inst),
            };
            if let Some((save, _)) = widened.take_if(is_over) {
                self.push(opcodes.mov, &[exec, save]);
            }
            if let Some(mode) = mode.filter(|_| widened.is_none()) {
                let units = self.target.exec().unit_count();
                let save = Operand::from(self.frame.temporary(RegFile::Scalar, Temporary::Exec).part(0, units));
                if mode == modes {
                    self.activate_quads(save, is_scc_live);
                } else if is_scc_live {
                    self.push(opcodes.mov, &[save, exec]);
                    self.push(opcodes.mov, &[exec, all_lanes]);
                } else {
                    self.push(opcodes.or_save_exec, &[save, scc, all_lanes]);
                }
                widened = Some((save, mode));
            }
            self.func[inst].flags -= mode.unwrap_or_default();
            self.out.push(inst);
        }
        self.func.put_insts(block, &mut self.out);
    }

    fn activate_quads(&mut self, save: Operand, is_scc_live: bool) {
        let opcodes = self.target.mask_opcodes();
        let exec = Operand::from(self.target.exec());
        let scc = Operand::from(Reg::SCC);
        let kept = is_scc_live.then(|| Operand::from(self.frame.temporary(RegFile::Scalar, Temporary::Transit)));
        if let Some(kept) = kept {
            self.push(Opcode::S_CSELECT_B32, &[kept, Operand::imm(1), Operand::imm(0), scc]);
        }
        self.push(opcodes.mov, &[save, exec]);
        self.push(opcodes.whole_quads, &[exec, scc, exec]);
        if let Some(kept) = kept {
            self.push(Opcode::S_CMP_LG_U32, &[scc, kept, Operand::imm(0)]);
        }
    }

    fn ignores_exec(&self, inst: Inst) -> bool {
        let names_exec = |operand: &Operand| operand.as_reg().is_some_and(|reg| reg.overlaps(Reg::EXEC));
        self.func.opcode(inst).flags().contains(Flags::SALU)
            && !self.func[inst].has_effect()
            && !self.func.operands(inst).iter().any(names_exec)
    }
}

//! Activates all lanes around each run of whole-wave instructions.

use gcn_isa::{Flags, Reg, RegFile};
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
        for (index, &inst) in insts.iter().enumerate().rev() {
            is_scc_live[index] =
                self.func.uses(inst).contains(&scc) || is_scc_live[index + 1] && !self.func.defs(inst).contains(&scc);
        }

        self.flags = InstFlags::empty();
        let mut saved = None;
        for (inst, is_scc_live) in insts.into_iter().zip(is_scc_live) {
            self.source = self.func[inst].source;
            let is_whole = self.func[inst].flags.contains(InstFlags::WHOLE_WAVE);
            match saved {
                None if is_whole => {
                    let units = self.target.exec().unit_count();
                    let save = Operand::from(self.frame.temporary(RegFile::Scalar, Temporary::Exec).part(0, units));
                    if is_scc_live {
                        self.push(opcodes.mov, &[save, exec]);
                        self.push(opcodes.mov, &[exec, all_lanes]);
                    } else {
                        self.push(opcodes.or_save_exec, &[save, scc, all_lanes]);
                    }
                    saved = Some(save);
                }
                Some(save) if !is_whole && !self.ignores_exec(inst) => {
                    self.push(opcodes.mov, &[exec, save]);
                    saved = None;
                }
                _ => {}
            }
            self.func[inst].flags -= InstFlags::WHOLE_WAVE;
            self.out.push(inst);
        }
        self.func[block].insts = std::mem::take(&mut self.out);
    }

    fn ignores_exec(&self, inst: Inst) -> bool {
        let names_exec = |operand: &Operand| operand.as_reg().is_some_and(|reg| reg.overlaps(Reg::EXEC));
        self.func.opcode(inst).flags().contains(Flags::SALU)
            && !self.func[inst].has_effect()
            && !self.func.operands(inst).iter().any(names_exec)
    }
}

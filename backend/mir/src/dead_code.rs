//! Removes the instructions whose results nothing needs, cycles of phis included.

use gcn_isa::Opcode;

use crate::{Function, Head};

impl Function {
    /// Keeps the instructions that have an effect, and all that they depend on.
    pub fn remove_dead_code(&mut self) {
        self.remove_dead_code_if(|head| !head.has_effect());
    }

    /// Keeps the instructions that may not go, and all that they depend on. Requires blocks in reverse post-order.
    pub fn remove_dead_code_if(&mut self, may_go: impl Fn(&Head) -> bool) {
        let mut is_read = self.value_table(false);
        let mut is_dead = self.inst_table(false);
        let mut pending = Vec::new();
        let mut dead_count = 0usize;
        self.all_insts().rev().for_each(|inst| {
            if !self.results(inst).any(|result| is_read[result]) && may_go(&self[inst]) {
                is_dead[inst] = true;
                dead_count += 1;
            } else if self.opcode(inst) != Opcode::PHI {
                for value in self.args(inst) {
                    is_read[value] = true;
                }
            } else {
                // Only a phi comes before what it reads, which may have seemed dead.
                pending.extend(self.args(inst));
                while let Some(value) = pending.pop() {
                    is_read[value] = true;
                    if let Some(def) = self.def_inst(value).filter(|def| std::mem::take(&mut is_dead[*def])) {
                        dead_count -= 1;
                        pending.extend(self.args(def));
                    }
                }
            }
        });
        if dead_count > 0 {
            for block in self.blocks.values_mut() {
                block.insts.retain(|inst| !is_dead[*inst]);
            }
        }
    }
}

//! Removes the instructions whose results nothing needs, cycles of phis included.

use crate::{Function, Head, Inst};

impl Function {
    /// Keeps the instructions that have an effect, and all that they depend on.
    pub fn remove_dead_code(&mut self) {
        self.remove_dead_code_if(|head| !head.has_effect());
    }

    /// Keeps the instructions that may not go, and all that they depend on.
    pub fn remove_dead_code_if(&mut self, may_go: impl Fn(&Head) -> bool) {
        let mut is_needed = vec![false; self.inst_count()];
        let mut pending: Vec<Inst> = Vec::with_capacity(self.inst_count());
        self.all_insts().filter(|&inst| !may_go(&self[inst])).for_each(|root| {
            is_needed[root.index()] = true;
            pending.push(root);
        });
        while let Some(inst) = pending.pop() {
            for value in self.args(inst) {
                if let Some(def) = self.def_inst(value)
                    && !std::mem::replace(&mut is_needed[def.index()], true)
                {
                    pending.push(def);
                }
            }
        }
        self.blocks.values_mut().for_each(|block| block.insts.retain(|inst| is_needed[inst.index()]));
    }
}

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
        let mut pending: Vec<Inst> = Vec::new();
        for root in self.all_insts().filter(|&inst| !may_go(&self[inst])) {
            is_needed[root.index()] = true;
            pending.push(root);
            while let Some(inst) = pending.pop() {
                let definitions = self.args(inst).filter_map(|value| self.def_inst(value));
                pending.extend(definitions.filter(|def| !std::mem::replace(&mut is_needed[def.index()], true)));
            }
        }
        self.blocks.values_mut().for_each(|block| block.insts.retain(|inst| is_needed[inst.index()]));
    }
}

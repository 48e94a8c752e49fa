//! The inputs that gfx7 and gfx8 read although no operation names them.

use gcn_isa::{Feature, Flags, Inputs, Opcode, Target};

use crate::{Function, Inst, Space};

impl Function {
    /// The inputs that its generic instructions may need for apertures and for traps.
    pub fn inputs_for_apertures(&self, target: Target) -> Inputs {
        let is_segment = |space| matches!(space, Some(Space::Local | Space::Private));
        let used_by = |inst: Inst| match self.opcode(inst) {
            Opcode::G_TRAP => Inputs::IMPLICITARG_PTR | Inputs::QUEUE_PTR,
            Opcode::G_IS_SHARED | Opcode::G_IS_PRIVATE => Inputs::IMPLICITARG_PTR,
            Opcode::G_ADDRSPACECAST if is_segment(self.space_arg(inst, 1)) => Inputs::IMPLICITARG_PTR,
            // The expansions of these ask which segment a flat address is in.
            Opcode::G_MEMMOVE => Inputs::QUEUE_PTR,
            opcode if opcode.flags().contains(Flags::ATOMIC) && self[inst].memory.space == Space::Flat => {
                Inputs::QUEUE_PTR
            }
            _ => Inputs::empty(),
        };
        if target.has(Feature::AperturesInMemory) { self.all_insts().map(used_by).collect() } else { Inputs::empty() }
    }
}

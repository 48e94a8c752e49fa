//! The operations that become pseudo-instructions: phis, tuples, copies and the ends of blocks.

use gcn_isa::{Bank, Opcode, Reg, RegFile, Type};
use gcn_mir::{Inst, Operand, SchedulingKinds, Value, ValueDef};

use crate::Selection;

impl Selection<'_> {
    /// Returns whether the instruction is one of them.
    pub(crate) fn select_pseudo(&mut self, inst: Inst, args: &[Value]) -> bool {
        match self.root.opcode {
            Opcode::GET_REGISTER if !self.is_used(self.func.result(inst)) => {}
            Opcode::LIVE_IN | Opcode::SPLIT | Opcode::JUMP | Opcode::GET_REGISTER => self.pending.push(inst),
            Opcode::CALL | Opcode::RETURN | Opcode::SET_REGISTER => self.bring_to_their_files(inst),
            Opcode::INLINE_ASM => self.assembly(inst),
            Opcode::PHI => {
                for (index, &arg) in args.iter().enumerate() {
                    self.func.uses_mut(inst)[index] = self.source_of_copy(arg, self.func.result(inst));
                }
                self.pending.push(inst);
            }
            Opcode::COPY => self.copy_into(self.func.result(inst), args[0]),
            Opcode::COLLECT => self.collect_into(self.func.result(inst), args),
            Opcode::G_EXTRACT_WORD => self.select_indexed(inst, args[0], args[1], None),
            Opcode::G_INSERT_WORD => self.select_indexed(inst, args[0], args[2], Some(args[1])),
            Opcode::G_BRANCH => self.branch(args[0]),
            Opcode::G_RETURN | Opcode::G_UNREACHABLE | Opcode::G_DEAD_END => {
                self.without_results(Opcode::S_ENDPGM, &[Operand::imm(0)])
            }
            Opcode::G_STRICT_WWM => _ = self.marker(Opcode::STRICT_WWM, inst, args),
            Opcode::G_STRICT_WQM => _ = self.marker(Opcode::STRICT_WQM, inst, args),
            Opcode::G_SET_INACTIVE => _ = self.marker(Opcode::SET_INACTIVE, inst, args),
            Opcode::G_FENCE => self.without_results(Opcode::FENCE, &[]),
            Opcode::G_SCHED_BARRIER | Opcode::G_WAVE_BARRIER => self.without_results(Opcode::SCHED_BARRIER, &[]),
            Opcode::G_SCHED_GROUP_BARRIER => {
                let [Some(kinds), Some(size)] = [args[0], args[1]].map(|arg| self.func.constant_bits(arg)) else {
                    return false;
                };
                self.without_results(Opcode::SCHED_GROUP, &[kinds as u32, size as u32, 0].map(Operand::imm));
            }
            Opcode::G_IGLP_OPT => {
                let Some(strategy) = self.func.constant_bits(args[0]) else { return false };
                // The first two strategies are for matrix products, and the others for attention.
                let between =
                    if strategy < 2 { (SchedulingKinds::LDS, 2) } else { (SchedulingKinds::TRANSCENDENTAL, 1) };
                for (kinds, size) in [between, (SchedulingKinds::MATRIX, 1)] {
                    self.without_results(Opcode::SCHED_GROUP, &[kinds.bits().into(), size, 1].map(Operand::imm));
                }
            }
            // A wave that is its whole workgroup has nothing to wait for.
            Opcode::G_S_BARRIER if self.func.attributes.max_workgroup_size(self.target) <= self.target.wave_size() => {
                self.without_results(Opcode::SCHED_BARRIER, &[]);
            }
            Opcode::G_RELOC_CONSTANT if let ValueDef::Address(symbol, 0) = self.func.def(args[0]) => {
                self.push(Opcode::S_MOV_B32, &[self.func.result(inst).into()], &[Operand::Symbol(symbol)]);
            }
            Opcode::G_SYMBOL_ADDRESS => {
                let ValueDef::Address(symbol, offset) = self.func.def(args[0]) else { return false };
                let scc = Operand::fixed(self.func.new_value_in(Bank::Sgpr, Type::I1), Reg::SCC);
                let results = [self.func.result(inst).into(), scc];
                self.push(Opcode::SYMBOL_ADDRESS, &results, &[Operand::Symbol(symbol), Operand::imm(offset as u32)]);
            }
            _ => return false,
        }
        true
    }

    fn without_results(&mut self, opcode: Opcode, sources: &[Operand]) {
        self.push(opcode, &[], sources);
    }

    /// A pseudo-instruction on words or constants, of which the last is in the result's bank.
    fn marker(&mut self, opcode: Opcode, inst: Inst, args: &[Value]) -> Inst {
        let result = self.func.result(inst);
        let mut sources: Vec<Operand> = args.iter().map(|&arg| self.source_of_copy(arg, result)).collect();
        if opcode == Opcode::SET_INACTIVE {
            sources[1] = self.private_copy(args[1], Bank::Vgpr).into();
        }
        self.push(opcode, &[result.into()], &sources)
    }

    /// Keeps a pseudo-instruction. Each source is scalar unless it is fixed to a VGPR.
    fn bring_to_their_files(&mut self, inst: Inst) {
        for index in 0..self.func.uses(inst).len() {
            let source = self.func.uses(inst)[index];
            let Some(value) = source.as_value() else { continue };
            let bank = if source.is_fixed_to_vgpr() { Bank::Vgpr } else { Bank::Sgpr };
            if self.func.bank(value) != Some(bank) {
                let copy = self.private_copy(value, bank);
                self.func.replace_arg(inst, index, copy);
            }
        }
        self.pending.push(inst);
    }

    /// Keeps inline assembly. A tied source gets a copy of its own, since the statement may read the value elsewhere too.
    fn assembly(&mut self, inst: Inst) {
        for index in 0..self.func.uses(inst).len() {
            let Some(value) = self.func.uses(inst)[index].as_value() else { continue };
            let binding = self.func.binding(inst, self.func.defs(inst).len() + index);
            if self.func.bank(value) != Some(binding.bank()) || binding.tied.is_some() {
                let copy = self.private_copy(value, binding.bank());
                self.func.replace_arg(inst, index, copy);
            }
        }
        self.pending.push(inst);
        // A named SGPR may be one that assignment keeps free for long jumps, so results move on at once.
        for index in 0..self.func.defs(inst).len() {
            let output = self.func.defs(inst)[index];
            let (Some(value), Some(reg)) = (output.as_value(), self.func.fixed_register(output)) else { continue };
            if reg.file() == RegFile::Scalar && reg.is_numbered() && self.is_used(value) {
                let named = self.func.new_value_in(Bank::Sgpr, self.func.ty(value));
                self.func.set_result(inst, index, named);
                self.func.operands_mut(inst)[index] = Operand::fixed(named, reg);
                self.push(Opcode::COPY, &[value.into()], &[named.into()]);
            }
        }
    }

    fn branch(&mut self, condition: Value) {
        match self.func.bank(condition) {
            Some(Bank::Vcc) => self.without_results(Opcode::BRANCH_LANES, &[condition.into()]),
            bank => {
                let condition = if bank.is_some() { condition } else { self.private_copy(condition, Bank::Sgpr) };
                self.without_results(Opcode::BRANCH_SCC, &[Operand::fixed(condition, Reg::SCC)]);
            }
        }
    }
}

//! The values that a wave starts with, and where it finds them.

use gcn_isa::{Bank, Feature, Inputs, Opcode, Reg, RegFile, Target, Type};
use gcn_mir::{Operand, Value};

use super::{KernargLayout, Prologue};

/// The width of each work-item id where all three share a register.
const PACKED_ID_BITS: u32 = 10;

/// The input that an operation reads.
pub fn requested_by(opcode: Opcode) -> Option<Inputs> {
    Some(match opcode {
        Opcode::G_WORKITEM_ID_X => Inputs::WORKITEM_ID_X,
        Opcode::G_WORKITEM_ID_Y => Inputs::WORKITEM_ID_Y,
        Opcode::G_WORKITEM_ID_Z => Inputs::WORKITEM_ID_Z,
        Opcode::G_WORKGROUP_ID_X => Inputs::WORKGROUP_ID_X,
        Opcode::G_WORKGROUP_ID_Y => Inputs::WORKGROUP_ID_Y,
        Opcode::G_WORKGROUP_ID_Z => Inputs::WORKGROUP_ID_Z,
        Opcode::G_DISPATCH_PTR => Inputs::DISPATCH_PTR,
        Opcode::G_DISPATCH_ID => Inputs::DISPATCH_ID,
        Opcode::G_QUEUE_PTR => Inputs::QUEUE_PTR,
        Opcode::G_KERNARG_SEGMENT_PTR => Inputs::KERNARG_PTR,
        Opcode::G_IMPLICITARG_PTR => Inputs::IMPLICITARG_PTR,
        _ => return None,
    })
}

/// The registers that hold the inputs, as values.
pub struct LiveIns {
    registers: Vec<(Reg, Value)>,
    inputs: Inputs,
}

impl LiveIns {
    /// Enables the wanted inputs, and starts the prologue with their `LIVE_IN`.
    pub fn new(prologue: &mut Prologue, wanted: Inputs, target: Target) -> Self {
        let func = &mut *prologue.func;
        let mut inputs = wanted | Inputs::WORKGROUP_ID_X | Inputs::WORKITEM_ID_X;
        // Each id comes only with those before it.
        if inputs.contains(Inputs::WORKITEM_ID_Z) {
            inputs |= Inputs::WORKITEM_ID_Y;
        }
        // Whether registers are spilled is not known yet, and asking for this later would move the other inputs.
        inputs.set(Inputs::FLAT_SCRATCH_INIT, !target.has(Feature::ArchitectedFlatScratch));
        func.resources.inputs = inputs;

        let mut registers: Vec<(Reg, Value)> = Vec::new();
        for reg in inputs.iter().filter_map(|input| inputs.register_of(input, target)) {
            if registers.iter().all(|known| known.0 != reg) {
                let bank = if reg.file() == RegFile::Scalar { Bank::Sgpr } else { Bank::Vgpr };
                registers.push((reg, func.new_value_in(bank, Type::int(32 * u32::from(reg.dwords())))));
            }
        }
        let head = prologue.head(Opcode::LIVE_IN, Type::VOID);
        let results = registers.iter().map(|&(reg, value)| Operand::fixed(value, reg));
        prologue.insts.push(prologue.func.new_inst::<_, Operand>(head, results, []));
        Self { registers, inputs }
    }

    /// Computes one input from its register.
    pub fn value(&self, prologue: &mut Prologue, input: Inputs, layout: &KernargLayout, target: Target) -> Value {
        if input == Inputs::IMPLICITARG_PTR {
            let base = self.value(prologue, Inputs::KERNARG_PTR, layout, target);
            return prologue.with_constant(Opcode::G_PTRADD, base, layout.hidden_offset.into());
        }
        let reg = self.inputs.register_of(input, target);
        let value = self.registers.iter().find(|known| Some(known.0) == reg).expect("the input was enabled").1;
        if let Some(axis) = Inputs::WORKITEM_IDS.iter().position(|&id| id == input) {
            return self.workitem_id(prologue, value, axis, target);
        }
        match input {
            _ if !target.has(Feature::ArchitectedWorkgroupIds) => value,
            Inputs::WORKGROUP_ID_Y => prologue.with_constant(Opcode::G_AND, value, 0xffff),
            Inputs::WORKGROUP_ID_Z => prologue.with_constant(Opcode::G_LSHR, value, 16),
            _ => value,
        }
    }

    fn workitem_id(&self, prologue: &mut Prologue, mut value: Value, axis: usize, target: Target) -> Value {
        let attributes = &prologue.func.attributes;
        let size =
            attributes.required_workgroup_size.map_or(attributes.max_workgroup_size(target), |sizes| sizes[axis]);
        if target.has(Feature::PackedWorkItemIds) && self.inputs.contains(Inputs::WORKITEM_ID_Y) {
            value = prologue.with_constant(Opcode::G_LSHR, value, (PACKED_ID_BITS * axis as u32).into());
            value = prologue.with_constant(Opcode::G_AND, value, (1 << PACKED_ID_BITS) - 1);
        }
        prologue.with_constant(Opcode::G_ASSUME_ZEROS, value, u64::from(size).next_power_of_two().wrapping_neg())
    }
}

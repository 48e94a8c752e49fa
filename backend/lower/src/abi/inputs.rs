//! The values that a wave starts with, and where it finds them.

use gcn_isa::{Convention, Feature, Inputs, Opcode, Type};
use gcn_mir::{Error, Inst, Operand, Result, Value};

use super::{Abi, KernargLayout};

/// The width of each work-item id where all three share a register.
const PACKED_ID_BITS: u32 = 10;
/// Where the hardware puts a wave's id, if it puts the workgroup's ids in trap temporaries too.
const WAVE_ID_REGISTER: &str = "ttmp8";
const WAVE_ID_BITS: std::ops::Range<u64> = 25..30;

impl Abi<'_> {
    /// Has a kernel's descriptor ask for the wanted inputs. A callable function is simply given them.
    pub(super) fn enable_inputs(&mut self, wanted: Inputs) {
        let mut inputs = (wanted | Inputs::WORKGROUP_ID_X | Inputs::WORKITEM_ID_X) - Inputs::SCRATCH_OFFSET;
        // Each id comes only with those before it.
        if inputs.contains(Inputs::WORKITEM_ID_Z) {
            inputs |= Inputs::WORKITEM_ID_Y;
        }
        // Whether registers are spilled is not known yet, and asking for this later would move the other inputs.
        let is_buffer = self.target.convention().scratch_resource().is_some();
        inputs.set(Inputs::SCRATCH_RESOURCE, is_buffer);
        inputs.set(Inputs::FLAT_SCRATCH_INIT, is_buffer && wanted.contains(Inputs::FLAT_SCRATCH_INIT));
        if self.func.attributes.is_kernel {
            self.func.resources.inputs = inputs;
        }
    }

    /// Computes one input from its register.
    pub(super) fn input(&mut self, input: Inputs) -> Value {
        let is_kernel = self.func.attributes.is_kernel;
        let enabled = self.func.resources.inputs;
        if is_kernel && input == Inputs::IMPLICITARG_PTR {
            let base = self.input(Inputs::KERNARG_PTR);
            return self.with_constant(
                Opcode::G_PTRADD,
                base,
                KernargLayout::new(&self.func.attributes).hidden_offset.into(),
            );
        }
        let reg = if is_kernel {
            self.func.resources.register_of(input, self.target)
        } else {
            self.target.convention().register_of(input)
        };
        // Only a kernel knows where its arguments are. To any other function that address is null.
        let Some(value) = reg.map(|reg| self.live_in(reg)) else { return self.func.constant(Type::I64, 0) };
        if let Some(axis) = Inputs::WORKITEM_IDS.iter().position(|&id| id == input) {
            let is_packed =
                !is_kernel || self.target.has(Feature::PackedWorkItemIds) && enabled.contains(Inputs::WORKITEM_ID_Y);
            return self.workitem_id(value, axis, is_packed);
        }
        match input {
            _ if !self.target.has(Feature::ArchitectedWorkgroupIds) => value,
            Inputs::WORKGROUP_ID_Y => self.with_constant(Opcode::G_AND, value, 0xffff),
            Inputs::WORKGROUP_ID_Z => self.with_constant(Opcode::G_LSHR, value, 16),
            _ => value,
        }
    }

    fn workitem_id(&mut self, mut value: Value, axis: usize, is_packed: bool) -> Value {
        let size = self.func.attributes.most_work_items(axis, self.target);
        if is_packed {
            value = self.with_constant(Opcode::G_LSHR, value, (PACKED_ID_BITS * axis as u32).into());
            value = self.with_constant(Opcode::G_AND, value, (1 << PACKED_ID_BITS) - 1);
        }
        self.with_constant(Opcode::G_ASSUME_ZEROS, value, u64::from(size).next_power_of_two().wrapping_neg())
    }

    pub(super) fn wave_id(&mut self, inst: Inst) -> Result<()> {
        let reg = WAVE_ID_REGISTER.parse().ok().filter(|_| self.target.has(Feature::ArchitectedWorkgroupIds));
        let reg = reg.ok_or_else(|| Error::unsupported(self.source, format!("the wave's id on {}", self.target)))?;
        let word = self.read_register(reg);
        let shifted = self.with_constant(Opcode::G_LSHR, word, WAVE_ID_BITS.start);
        let id = self.with_constant(Opcode::G_AND, shifted, (1 << WAVE_ID_BITS.count()) - 1);
        self.copy(self.func.result(inst), id);
        Ok(())
    }

    /// Nothing records the frames of callers, so only a callable function's own is known.
    pub(super) fn return_address(&mut self, inst: Inst) {
        let is_known = !self.func.attributes.is_kernel && self.func.constant_bits(self.func.arg(inst, 0)) == Some(0);
        let address =
            if is_known { self.live_in(Convention::RETURN_ADDRESS) } else { self.func.constant(Type::I64, 0) };
        self.copy(self.func.result(inst), address);
    }

    /// The sources that give a callee these inputs.
    pub(super) fn pass_inputs(&mut self, inputs: Inputs) -> Vec<Operand> {
        let convention = self.target.convention();
        let ids = Inputs::from_iter(Inputs::WORKITEM_IDS);
        let packed = if self.func.attributes.is_kernel && !self.target.has(Feature::PackedWorkItemIds) {
            let mut packed = self.input(Inputs::WORKITEM_ID_X);
            for (axis, id) in (0..).zip(Inputs::WORKITEM_IDS).skip(1).filter(|(_, id)| inputs.contains(*id)) {
                let id = self.input(id);
                let shifted = self.with_constant(Opcode::G_SHL, id, (PACKED_ID_BITS * axis).into());
                packed = self.op(Opcode::G_OR, Type::I32, &[packed, shifted]);
            }
            packed
        } else {
            let own = ids.register_of(Inputs::WORKITEM_ID_X, self.target).filter(|_| self.func.attributes.is_kernel);
            self.live_in(own.unwrap_or(Convention::WORKITEM_IDS))
        };
        let mut sources = vec![Operand::fixed(packed, Convention::WORKITEM_IDS)];
        // The scratch resource, and the ids in trap temporaries, never leave their registers.
        for input in (inputs - ids - Inputs::SCRATCH_RESOURCE).iter() {
            let reg = convention.register_of(input).filter(|reg| reg.is_numbered());
            sources.extend(reg.map(|reg| Operand::fixed(self.input(input), reg)));
        }
        sources
    }
}

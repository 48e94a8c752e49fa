//! The addresses of processors whose buffers have 57 bits of them, and whose scratch memory has flat ones of its own.

use gcn_isa::hazards::figures::SCRATCH_LANE_BIT;
use gcn_isa::{Notation, Opcode, Type};
use gcn_mir::Value;

use super::Legalizer;

impl Legalizer<'_> {
    /// The last three words of a resource. Its size follows the address at once.
    pub(super) fn wide_resource(&mut self, upper: Value, records: &[Value], stride: Value, flags: Value) -> [Value; 3] {
        let target = self.out.target;
        let field = |name| Notation::WideBufferOptions.subfield(target, name).expect("wide buffers have their fields");
        let upper_bits = target.processor().resource_base_bits - 32;
        let low = records[0];
        let high = records.get(1).copied().unwrap_or_else(|| self.out.word_constant(0));
        let upper = self.out.zero_extend(upper, upper_bits);
        let middle = self.out.with_constant(Opcode::G_LSHR, low, (32 - upper_bits).into());
        let top = self.out.with_constant(Opcode::G_LSHR, high, (32 - upper_bits).into());
        let top = self.out.zero_extend(top, field("size_high").width().into());
        let stride = self.out.zero_extend(stride, 16);
        let top = self.with_field(top, stride, field("stride").insert(0, 1).ilog2());
        [
            self.with_field(upper, low, upper_bits),
            self.with_field(middle, high, upper_bits),
            self.with_field(top, flags, field("swizzle_enable").insert(0, 1).ilog2()),
        ]
    }

    fn with_field(&mut self, word: Value, field: Value, shift: u32) -> Value {
        let placed = self.out.with_constant(Opcode::G_SHL, field, shift.into());
        self.out.op(Opcode::G_OR, Type::I32, &[word, placed])
    }

    pub(super) fn private_to_flat(&mut self, pointer: Value) -> Value {
        let args = [u32::MAX, 0].map(|bits| self.out.word_constant(bits));
        let lane = self.out.op(Opcode::G_MBCNT_LO, Type::I32, &args);
        let upper = self.out.with_constant(Opcode::G_SHL, lane, (SCRATCH_LANE_BIT - 32).into());
        let offset = self.out.collect(&[pointer, upper]);
        let base = self.out.convert(Opcode::G_SCRATCH_BASE, Type::VOID, Type::I64, &[]);
        self.out.op(Opcode::G_ADD, Type::I64, &[base, offset])
    }

    pub(super) fn flat_to_private(&mut self, pointer: Value) -> Value {
        let base = self.out.convert(Opcode::G_SCRATCH_BASE, Type::VOID, Type::I64, &[]);
        let words = [pointer, base].map(|address| self.out.word_of(address, 0));
        self.out.op(Opcode::G_SUB, Type::I32, &words)
    }
}

//! Finds the instruction for a memory access.

use crate::table::generated;
use crate::{Accepts, Access, Feature, MemoryOp, Opcode, Target, Type};

generated!("memory_opcodes");

/// How an instruction finds its memory.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub enum Addressing {
    Scalar,
    Global,
    Flat,
    Scratch,
    Buffer,
    Lds,
}

impl Access {
    /// The VGPRs that its data takes, if that has components of 16 bits which the target does not pack.
    pub fn unpacked_dwords(self, target: Target) -> Option<u32> {
        let converts = matches!(self.op, MemoryOp::LoadFormat | MemoryOp::StoreFormat);
        (converts && self.ty.scalar_bits() == 16 && target.has(Feature::UnpackedD16)).then(|| self.ty.lanes())
    }
}

impl Target {
    /// The family of instructions for global memory.
    #[inline]
    pub fn global_addressing(self) -> Addressing {
        match self.has(Feature::NoGlobalInsts) {
            false => Addressing::Global,
            true if self.has(Feature::Addr64) => Addressing::Buffer,
            true => Addressing::Flat,
        }
    }

    /// All its instructions that do `op` on this many bits at one address.
    pub fn memory_opcodes(self, addressing: Addressing, op: MemoryOp, bits: u32) -> impl Iterator<Item = Opcode> {
        candidates(addressing, op, bits).iter().copied().filter(move |&opcode| self.supports(opcode))
    }

    /// The instruction of the same family as a load or a store, that accesses memory in another way.
    pub fn sibling(self, opcode: Opcode, access: Access) -> Option<Opcode> {
        siblings(opcode).iter().copied().find(|&other| other.access() == Some(access) && self.supports(other))
    }

    /// The scalar instruction that reads this many bits of a buffer.
    pub fn scalar_buffer_load(self, bits: u32) -> Option<Opcode> {
        self.memory_opcodes(Addressing::Scalar, MemoryOp::Load, bits)
            .find(|opcode| opcode.operands()[1].ty != Type::I64)
    }

    /// The instruction that does `op` on a `ty` at one address, and that has a result or can do without one.
    #[inline]
    pub fn memory_opcode(self, addressing: Addressing, op: MemoryOp, ty: Type, has_result: bool) -> Option<Opcode> {
        if op == MemoryOp::FAdd
            && has_result
            && addressing != Addressing::Lds
            && self.has(Feature::AtomicAddReturnsNothing)
        {
            return None;
        }
        candidates(addressing, op, ty.bits()).iter().copied().find(|&opcode| {
            let result = opcode.operands()[..opcode.def_count()].first();
            let is_result_right =
                result.map_or(!has_result, |result| has_result || result.accepts.contains(Accepts::OFF));
            let is_type_right =
                opcode.access().is_some_and(|access| access.ty == ty || !access.ty.is_float() && !ty.is_float());
            self.supports(opcode) && is_result_right && is_type_right
        })
    }
}

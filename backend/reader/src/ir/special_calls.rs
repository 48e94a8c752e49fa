//! The intrinsics whose arguments are not simply the sources of an operation: those of images, and those with a name.

use gcn_isa::{Intrinsic, Opcode, Type};
use gcn_mir::{Head, InstFlags, Memory, Result, Space, Value};

use super::globals::Meaning;
use super::{Call, Callee, GlobalId, Node, Translator, TypeId, Typed};
use crate::error::{quoted, unsupported};

impl Translator {
    /// Whether the first of the callee's arguments that is metadata names something.
    pub fn takes_name(&self, callee: Callee) -> bool {
        let Callee::Global(id) = callee else { return false };
        let Meaning::Intrinsic(Some(intrinsic)) = self.globals[id].meaning else { return false };
        matches!(
            intrinsic,
            Intrinsic::Op { opcode: Opcode::G_RELOC_CONSTANT | Opcode::G_READ_REGISTER, .. }
                | Intrinsic::Comparison
                | Intrinsic::Cooperative
                | Intrinsic::RoundingTruncation
        )
    }

    pub(super) fn call_with_name(
        &mut self,
        id: GlobalId,
        opcode: Opcode,
        node: &Node,
        result: TypeId,
    ) -> Result<Typed> {
        let Some(name) = node.operands().first().and_then(Node::as_str) else { return self.wrong_signature(id) };
        if opcode == Opcode::G_RELOC_CONSTANT {
            let symbol = self.linker_symbol(id, name)?;
            let address = self.body.builder.func.address(Type::I32, symbol, 0);
            let value = self.emit(opcode, InstFlags::empty(), TypeId::I32, &[address]);
            return if result == TypeId::I32 { Ok(value) } else { self.wrong_signature(id) };
        }
        let first_bit = match (name, result) {
            ("exec", TypeId::I64) | ("exec_lo", TypeId::I32) => 0,
            ("exec_hi", TypeId::I32) => 32,
            _ => return unsupported(format_args!("reading the register {}", quoted(name.as_bytes()))),
        };
        let builder = &mut self.body.builder;
        let truth = builder.func.constant(Type::I1, 1);
        let first_bit = builder.func.constant(Type::I32, first_bit);
        let lanes = builder.op(Opcode::G_BALLOT, Type::I64, &[truth]);
        Ok(self.emit(Opcode::G_EXTRACT_BITS, InstFlags::empty(), result, &[lanes, first_bit]))
    }

    /// Brings the resource and the sampler to the front. Legalization checks the rest.
    pub(super) fn call_image(&mut self, id: GlobalId, opcode: Opcode, dimension: u8, call: &Call) -> Result<Typed> {
        let single = |(value, _): &(Typed, _)| self.types[value.ty].is_single().then(|| value.value());
        let (Some(instruction), Some(mut args)) =
            (opcode.image_instruction(), call.arguments.iter().map(single).collect::<Option<Vec<Value>>>())
        else {
            return self.wrong_signature(id);
        };
        let has_sampler = instruction.operand_index("ssamp").is_some();
        let from_end = match instruction.image_shape() {
            Some(shape) if shape.is_ray() => 1,
            _ if has_sampler => 5,
            _ => 3,
        };
        let Some(place) = args.len().checked_sub(from_end) else { return self.wrong_signature(id) };
        let builder = &mut self.body.builder;
        let resource = args.remove(place);
        let sampler = if has_sampler { args.remove(place) } else { builder.func.undef(Type::I32) };
        let has_wide_node = args.first().is_some_and(|&node| builder.func.ty(node) == Type::I64);
        let opcode = match opcode {
            Opcode::G_IMAGE_BVH_INTERSECT_RAY if has_wide_node => Opcode::G_IMAGE_BVH64_INTERSECT_RAY,
            other => other,
        };
        args.splice(..0, [resource, sampler, builder.func.constant(Type::I32, dimension.into())]);
        let head = Head { memory: Memory::plain(Space::Global, 2), ..builder.head(opcode, Type::I32) };
        self.push_call(head, call.result, &args)
    }
}

//! `getelementptr`: one `G_PTRADD` for each index that is not constant, then one for the sum of the rest.

use gcn_isa::{Opcode, Type};
use gcn_mir::{InstFlags, Result, Value, ValueDef};

use super::arithmetic::sign_extend;
use super::{Class, Shape, Translator, TypeId, Typed};
use crate::error::{invalid, unsupported};

impl Translator {
    /// `getelementptr`. Among the flags, `NSW` stands for `nusw` and `inbounds`.
    pub fn element_address(
        &mut self,
        flags: InstFlags,
        source: TypeId,
        base: Typed,
        indices: &[Typed],
    ) -> Result<Typed> {
        let Some(space) = self.types.space(base.ty) else { return self.types.mismatch("a pointer", base.ty) };
        let Some(offset_bits) = space.offset_bits() else { return unsupported("`getelementptr` on a buffer resource") };
        let lanes = [base].iter().chain(indices).find_map(|operand| self.types[operand.ty].lanes());
        let offset_type = Type::int(offset_bits).with_lanes(lanes.unwrap_or(1));
        let flags = flags & (InstFlags::NUW | InstFlags::NSW);
        let mut sum_flags = flags;
        let mut pointer = self.broadcast(base, lanes)?;
        let mut fixed_offset = 0u64;
        let mut indexed = source;
        for (position, &index) in indices.iter().enumerate() {
            self.expect_class(index.ty, Class::Int)?;
            let width = self.types[index.ty].mir.scalar_bits();
            let known = self.body.builder.func.constant_bits(index.value()).map(|bits| sign_extend(bits, width) as u64);
            match self.types[indexed].shape {
                _ if position == 0 => {}
                Shape::Array(element, _) | Shape::Vector(element, _) => indexed = element,
                Shape::Struct { .. } => {
                    let Some(field) = known else { return invalid("the index of a struct's field must be constant") };
                    let member = self.types.member(indexed, field)?;
                    indexed = member.ty;
                    fixed_offset = fixed_offset.wrapping_add(member.offset);
                    continue;
                }
                _ => return invalid(format!("{} has no elements to index", self.types.describe(indexed))),
            }
            let stride = self.types.layout(indexed)?.bytes;
            if let Some(known) = known {
                fixed_offset = fixed_offset.wrapping_add(known.wrapping_mul(stride));
            } else if stride != 0 {
                // This term overtakes the constant ones before it. If it is negative, the sum without them may wrap.
                if fixed_offset != 0 && !flags.contains(InstFlags::NUW) {
                    sum_flags = InstFlags::empty();
                }
                let index = self.broadcast(index, lanes)?.value();
                let bytes = self.scale(index, offset_type, Opcode::G_SEXT, stride, flags);
                pointer = self.emit(Opcode::G_PTRADD, sum_flags, pointer.ty, &[pointer.value(), bytes]);
            }
        }
        let moved = self.offset_pointer(pointer.value(), offset_type, fixed_offset, sum_flags);
        Ok(Typed::single(pointer.ty, moved))
    }

    /// An operand as a vector of `lanes`, if there are any.
    #[inline]
    fn broadcast(&mut self, operand: Typed, lanes: Option<u32>) -> Result<Typed> {
        match (lanes, self.types[operand.ty].lanes()) {
            (Some(lanes), None) => self.splat(operand, lanes),
            (wanted, found) if wanted == found => Ok(operand),
            _ => invalid("the vectors of a `getelementptr` must have the same length"),
        }
    }

    /// `count` times `stride`, in the type `ty`.
    pub(super) fn scale(&mut self, count: Value, ty: Type, extension: Opcode, stride: u64, flags: InstFlags) -> Value {
        let count = self.resize(count, ty, extension);
        let (opcode, factor) = match stride {
            1 => return count,
            _ if stride.is_power_of_two() && stride.ilog2() < ty.scalar_bits() => {
                (Opcode::G_SHL, stride.ilog2().into())
            }
            _ => (Opcode::G_MUL, stride),
        };
        let factor = self.body.builder.func.constant(ty, factor);
        self.body.builder.op_with(opcode, flags, ty, &[count, factor])
    }

    /// A pointer moved by a constant. A constant pointer stays one.
    pub(super) fn offset_pointer(&mut self, pointer: Value, offset_type: Type, bytes: u64, flags: InstFlags) -> Value {
        let bytes = sign_extend(bytes, offset_type.scalar_bits());
        let builder = &mut self.body.builder;
        let ty = builder.func.ty(pointer);
        match builder.func.def(pointer) {
            _ if bytes == 0 => pointer,
            ValueDef::Address(symbol, old) if let Ok(new) = bytes.saturating_add(old.into()).try_into() => {
                builder.func.address(ty, symbol, new)
            }
            ValueDef::Constant(old) if ty == offset_type => builder.func.constant(ty, old.wrapping_add_signed(bytes)),
            _ => {
                let bytes = builder.func.constant(offset_type, bytes as u64);
                builder.op_with(Opcode::G_PTRADD, flags, ty, &[pointer, bytes])
            }
        }
    }
}

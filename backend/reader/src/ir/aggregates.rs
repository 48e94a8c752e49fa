//! Values made of others: structs and arrays, which are lists of parts, and vectors.

use std::mem;

use gcn_isa::{Opcode, Type};
use gcn_mir::{InstFlags, Result, Value, ValueDef};

use super::{Class, Shape, Translator, TypeId, Typed};
use crate::error::{invalid, unsupported};
use crate::limits;

impl Translator {
    /// How many MIR values a value of this type is. The caller may then do some work for each.
    #[inline]
    pub(super) fn part_count(&mut self, ty: TypeId) -> Result<usize> {
        if self.types[ty].is_single() {
            return Ok(1);
        }
        let parts = self.types.layout(ty)?.parts;
        if parts > limits::PARTS {
            return unsupported(format_args!("an aggregate value of over {} parts", limits::PARTS));
        }
        self.budget.spend(parts as usize)?;
        Ok(parts as usize)
    }

    /// One of the MIR values of a value.
    #[inline]
    pub(super) fn part(&self, value: Typed, index: usize) -> Value {
        if self.types[value.ty].is_single() { value.value() } else { self.body.parts[value.id as usize + index] }
    }

    /// Appends all the MIR values of a value to a list.
    #[inline]
    pub(super) fn append_parts(&mut self, value: Typed, list: &mut Vec<Value>) -> Result<()> {
        let count = self.part_count(value.ty)?;
        list.extend((0..count).map(|index| self.part(value, index)));
        Ok(())
    }

    /// The aggregate of these parts.
    pub(super) fn aggregate(&mut self, ty: TypeId, parts: &[Value]) -> Typed {
        let id = self.body.parts.len() as u32;
        self.body.parts.extend_from_slice(parts);
        Typed { ty, id }
    }

    /// Makes a value part by part. `make` gets the type and the byte offset of each, and makes no aggregate itself.
    #[inline]
    pub(super) fn build_by_parts(
        &mut self,
        ty: TypeId,
        mut make: impl FnMut(&mut Self, Type, u64) -> Result<Value>,
    ) -> Result<Typed> {
        if self.types[ty].is_single() {
            return Ok(Typed::single(ty, make(self, self.types[ty].mir, 0)?));
        }
        self.build_aggregate(ty, &mut make)
    }

    fn build_aggregate(
        &mut self,
        ty: TypeId,
        make: &mut dyn FnMut(&mut Self, Type, u64) -> Result<Value>,
    ) -> Result<Typed> {
        self.part_count(ty)?;
        let mut part_types = mem::take(&mut self.body.part_types);
        self.types.list_parts(ty, 0, &mut part_types);
        let id = self.body.parts.len() as u32;
        for (part_type, offset) in part_types.drain(..) {
            let part = make(self, part_type, offset)?;
            self.body.parts.push(part);
        }
        self.body.part_types = part_types;
        Ok(Typed { ty, id })
    }

    /// Makes a value from the parts of the same index in others, which have its type.
    #[inline]
    pub(super) fn map_parts<const N: usize>(
        &mut self,
        values: [Typed; N],
        mut make: impl FnMut(&mut Self, Type, u64, [Value; N]) -> Value,
    ) -> Result<Typed> {
        let mut index = 0;
        self.build_by_parts(values[0].ty, |this, ty, offset| {
            let parts = values.map(|value| this.part(value, index));
            index += 1;
            Ok(make(this, ty, offset, parts))
        })
    }

    /// The type and the first part of the member that indices lead to.
    fn follow(&mut self, mut ty: TypeId, indices: &[u64]) -> Result<(TypeId, u32)> {
        if self.types[ty].class != Class::Aggregate {
            return self.types.mismatch("a struct or an array", ty);
        }
        if indices.is_empty() {
            return invalid("expected the index of a member");
        }
        let mut first_part = 0;
        for &index in indices {
            let member = self.types.member(ty, index)?;
            ty = member.ty;
            first_part += member.first_part;
        }
        Ok((ty, first_part))
    }

    /// `extractvalue`.
    pub fn extract_value(&mut self, whole: Typed, indices: &[u64]) -> Result<Typed> {
        let (ty, first_part) = self.follow(whole.ty, indices)?;
        let id = whole.id + first_part;
        Ok(if self.types[ty].is_single() { Typed::single(ty, self.body.parts[id as usize]) } else { Typed { ty, id } })
    }

    /// `insertvalue`.
    pub fn insert_value(&mut self, whole: Typed, member: Typed, indices: &[u64]) -> Result<Typed> {
        let (ty, first_part) = self.follow(whole.ty, indices)?;
        self.types.expect(member.ty, ty)?;
        let old = whole.id as usize;
        let new = self.body.parts.len();
        let count = self.part_count(whole.ty)?;
        self.body.parts.extend_from_within(old..old + count);
        for index in 0..self.part_count(ty)? {
            self.body.parts[new + first_part as usize + index] = self.part(member, index);
        }
        Ok(Typed { ty: whole.ty, id: new as u32 })
    }

    #[inline]
    fn vector_shape(&self, ty: TypeId) -> Result<(TypeId, u32)> {
        match self.types[ty].shape {
            Shape::Vector(element, lanes) => Ok((element, lanes)),
            _ => self.types.mismatch("a vector", ty),
        }
    }

    /// The MIR value of a scalar integer.
    #[inline]
    pub(super) fn integer(&self, value: Typed) -> Result<Value> {
        match self.types[value.ty].shape {
            Shape::Number(ty) if !ty.is_float() => Ok(value.value()),
            _ => self.types.mismatch("an integer", value.ty),
        }
    }

    /// `extractelement`.
    #[inline]
    pub fn extract_element(&mut self, vector: Typed, index: Typed) -> Result<Typed> {
        let (element, lanes) = self.vector_shape(vector.ty)?;
        let index = self.integer(index)?;
        if lanes == 1 {
            return Ok(Typed::single(element, vector.value()));
        }
        Ok(self.emit(Opcode::G_EXTRACT_ELEMENT, InstFlags::empty(), element, &[vector.value(), index]))
    }

    /// `insertelement`.
    #[inline]
    pub fn insert_element(&mut self, vector: Typed, new: Typed, index: Typed) -> Result<Typed> {
        let (element, lanes) = self.vector_shape(vector.ty)?;
        let index = self.integer(index)?;
        self.types.expect(new.ty, element)?;
        if lanes == 1 {
            return Ok(Typed::single(vector.ty, new.value()));
        }
        Ok(self.emit(Opcode::G_INSERT_ELEMENT, InstFlags::empty(), vector.ty, &[vector.value(), new.value(), index]))
    }

    /// `shufflevector`. `G_SHUFFLE` is used only if sources and result are all vectors in MIR too.
    pub fn shuffle(&mut self, first: Typed, second: Typed, mask: Typed) -> Result<Typed> {
        let (element, lanes) = self.vector_shape(first.ty)?;
        let (index_type, length) = self.vector_shape(mask.ty)?;
        self.types.expect(second.ty, first.ty)?;
        self.types.expect(index_type, TypeId::I32)?;
        let func = &self.body.builder.func;
        let mask = mask.value();
        let is_valid = |&index: &Value| match func.def(index) {
            ValueDef::Constant(index) => index < 2 * u64::from(lanes),
            def => def == ValueDef::Undef,
        };
        self.budget.spend(length as usize)?;
        if !(is_valid(&mask) || !func.elements(mask).is_empty() && func.elements(mask).iter().all(is_valid)) {
            return invalid("the mask of a `shufflevector` must be a constant that picks elements of the two vectors");
        }
        let ty = self.types.spread(element, Some(length));
        if lanes > 1 && length > 1 {
            return Ok(self.emit(Opcode::G_SHUFFLE, InstFlags::empty(), ty, &[first.value(), second.value(), mask]));
        }
        let mut result = Typed::single(ty, self.body.builder.func.undef(self.types[ty].mir));
        for lane in 0..length {
            let func = &self.body.builder.func;
            let Some(index) = func.constant_bits(*func.elements(mask).get(lane as usize).unwrap_or(&mask)) else {
                continue;
            };
            let source = if index < lanes.into() { first } else { second };
            let [from, to] = [index % u64::from(lanes), lane.into()].map(|index| self.scalar(TypeId::I32, index));
            let picked = self.extract_element(source, from)?;
            result = self.insert_element(result, picked, to)?;
        }
        Ok(result)
    }

    /// A vector with a scalar in each of its lanes.
    pub(super) fn splat(&mut self, scalar: Typed, lanes: u32) -> Result<Typed> {
        let ty = self.types.spread(scalar.ty, Some(lanes));
        if let Some(bits) = self.body.builder.func.constant_bits(scalar.value()) {
            return Ok(self.scalar(ty, bits));
        }
        let undef = Typed::single(ty, self.body.builder.func.undef(self.types[ty].mir));
        let mask_type = self.types.spread(TypeId::I32, Some(lanes));
        let [zero, mask] = [TypeId::I32, mask_type].map(|ty| self.scalar(ty, 0));
        let first = self.insert_element(undef, scalar, zero)?;
        self.shuffle(first, undef, mask)
    }
}

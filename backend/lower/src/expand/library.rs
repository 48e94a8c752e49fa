//! The intrinsics that are a few other operations on any type, and the accesses under a mask.

use gcn_isa::{Opcode, Type};
use gcn_mir::{Head, Memory, Value};

use super::{Expander, Values, one};

/// Twice as many are the most that a product may have.
const MOST_FIXED_POINT_BITS: u32 = 2048;

impl Expander {
    /// `result` is the type of the first result, or void.
    pub(super) fn library(&mut self, head: Head, args: &[Value], result: Type) -> Option<Values> {
        use Opcode as O;
        match (head.opcode, args) {
            (O::G_LROUND | O::G_LRINT, &[a]) => {
                let whole = self.op(if head.opcode == O::G_LROUND { O::G_FROUND } else { O::G_FRINT }, &[a]);
                one(self.b.op(O::G_FPTOSI, result, &[whole]))
            }
            (O::G_MINIMUMNUM | O::G_MAXIMUMNUM, &[a, b]) => {
                let quiet = [a, b].map(|value| self.op(O::G_FCANONICALIZE, &[value]));
                one(self.op(if head.opcode == O::G_MINIMUMNUM { O::G_FMINNUM } else { O::G_FMAXNUM }, &quiet))
            }
            (O::G_TO_HALF_BITS, &[a]) if matches!(head.ty, Type::F32 | Type::F64) => {
                let half = self.b.op(O::G_FPTRUNC, Type::F16, &[a]);
                one(self.bitcast(half, result))
            }
            (O::G_FROM_HALF_BITS, &[a]) if matches!(result, Type::F32 | Type::F64) => {
                let half = self.bitcast(a, Type::F16);
                one(self.b.op(O::G_FPEXT, result, &[half]))
            }
            (O::G_MODF, &[a]) => {
                let whole = self.op(O::G_FTRUNC, &[a]);
                let zero = self.like(a, 0);
                let is_whole = self.compare(O::G_FOEQ, a, whole);
                let rest = self.op(O::G_FSUB, &[a, whole]);
                let rest = self.select(is_whole, zero, rest);
                Some([self.op(O::G_FCOPYSIGN, &[rest, a]), whole].into_iter().collect())
            }
            (O::G_USHL_SAT | O::G_SSHL_SAT, &[a, amount]) => {
                let is_signed = head.opcode == O::G_SSHL_SAT;
                let shifted = self.op(O::G_SHL, &[a, amount]);
                let back = self.op(if is_signed { O::G_ASHR } else { O::G_LSHR }, &[shifted, amount]);
                let is_exact = self.compare(O::G_EQ, back, a);
                let limit = if is_signed { self.limit_towards(a) } else { self.like(a, -1) };
                one(self.select(is_exact, shifted, limit))
            }
            (O::G_UMUL_FIX | O::G_SMUL_FIX | O::G_UMUL_FIX_SAT | O::G_SMUL_FIX_SAT, &[a, b, scale]) => {
                self.fixed_point_product(head.opcode, a, b, self.b.func.constant_bits(scale)?).and_then(one)
            }
            (O::G_DIV_SCALE_EITHER, &[numerator, denominator, scales_numerator]) => {
                let scaled = self.select(scales_numerator, numerator, denominator);
                let results = [result, Type::I1].map(|ty| self.b.func.new_value(ty));
                self.b.push(Head { opcode: O::G_DIV_SCALE, ..head }, &results, &[scaled, denominator, numerator]);
                Some(results.into_iter().collect())
            }
            (O::G_IS_LITERAL, &[a]) => {
                one(self.b.func.constant(Type::I1, self.b.func.constant_bits(a).is_some().into()))
            }
            (O::G_OBJECTSIZE, &[_, wants_least]) => {
                let [least, most] = [0, u64::MAX].map(|bits| self.b.func.constant(result, bits));
                one(self.select(wants_least, least, most))
            }
            (O::G_STEPVECTOR, []) => {
                let numbers = (0..result.lanes()).map(|lane| self.b.func.constant(result.scalar(), lane.into()));
                let numbers: Vec<Value> = numbers.collect();
                one(self.vector_of(result, numbers))
            }
            (O::G_VECTOR_REVERSE, &[vector]) => {
                let elements = self.elements(vector);
                one(self.vector_of(result, elements.into_iter().rev()))
            }
            (O::G_VECTOR_EXTRACT, &[vector, first]) => {
                let elements = self.elements(vector);
                let first = self.b.func.constant_bits(first)? as usize;
                let part = elements.get(first..)?.get(..result.lanes() as usize)?;
                (head.ty.scalar() == result.scalar())
                    .then(|| self.vector_of(result, part.iter().copied()))
                    .and_then(one)
            }
            (O::G_VECTOR_INSERT, &[vector, part, first]) if self.ty(part).scalar() == result.scalar() => {
                let mut elements = self.elements(vector);
                let part = self.elements(part);
                elements
                    .get_mut(self.b.func.constant_bits(first)? as usize..)?
                    .get_mut(..part.len())?
                    .copy_from_slice(&part);
                one(self.vector_of(result, elements))
            }
            // Before LLVM 22 the alignment was an argument.
            (O::G_MASKED_LOAD, &[pointer, .., mask, others]) if self.ty(others) == result => {
                let elements = self.masked(head, pointer, mask, others)?;
                one(self.vector_of(result, elements))
            }
            (O::G_MASKED_STORE, &[data, pointer, .., mask]) => {
                self.masked(head, pointer, mask, data).map(|_| Values::new())
            }
            _ => None,
        }
    }

    /// The whole product in twice the width, without its last `scale` bits.
    fn fixed_point_product(&mut self, opcode: Opcode, a: Value, b: Value, scale: u64) -> Option<Value> {
        use Opcode as O;
        let is_signed = matches!(opcode, O::G_SMUL_FIX | O::G_SMUL_FIX_SAT);
        let (widen, shift) = if is_signed { (O::G_SEXT, O::G_ASHR) } else { (O::G_ZEXT, O::G_LSHR) };
        let bits = self.ty(a).scalar_bits();
        if scale > bits.into() || bits > MOST_FIXED_POINT_BITS {
            return None;
        }
        let factors = [a, b].map(|factor| self.resize(widen, factor, 2 * bits));
        let product = self.op(O::G_MUL, &factors);
        let scaled = self.with(shift, product, scale as i64);
        let result = self.resize(widen, scaled, bits);
        if matches!(opcode, O::G_UMUL_FIX | O::G_SMUL_FIX) {
            return Some(result);
        }
        let kept = self.resize(widen, result, 2 * bits);
        let fits = self.compare(O::G_EQ, kept, scaled);
        let limit = match is_signed {
            true => {
                let sign = self.op(O::G_XOR, &[a, b]);
                self.limit_towards(sign)
            }
            false => self.like(a, -1),
        };
        Some(self.select(fits, result, limit))
    }

    /// The vector of some elements, or the only one.
    pub(super) fn vector_of(&mut self, ty: Type, elements: impl IntoIterator<Item = Value>) -> Value {
        let start = self.b.func.undef(ty);
        (0..).zip(elements).fold(start, |vector, (lane, element)| {
            let index = self.b.func.constant(Type::I32, lane);
            if ty.is_vector() { self.op(Opcode::G_INSERT_ELEMENT, &[vector, element, index]) } else { element }
        })
    }

    /// Loads over each element of `data` that the mask has, or stores it. There is one pointer, or one for each.
    fn masked(&mut self, head: Head, pointer: Value, mask: Value, data: Value) -> Option<Vec<Value>> {
        let ty = self.ty(data);
        let pointer_type = self.ty(pointer);
        let fits = self.ty(mask) == Type::I1.with_lanes(ty.lanes())
            && ty.scalar_bits().is_multiple_of(8)
            && [1, ty.lanes()]
                .map(|lanes| Type::int(head.memory.space.pointer_bits()).with_lanes(lanes))
                .contains(&pointer_type);
        let [pointers, masks, elements] = fits.then(|| [pointer, mask, data].map(|vector| self.elements(vector)))?;
        let memory = Memory::plain(head.memory.space, 0);
        let access = |(lane, (is_wanted, element)): (usize, (Value, Value))| {
            let way = |this: &mut Self, is_wanted: bool| {
                let mut value = element;
                if is_wanted {
                    let bytes =
                        if pointer_type.is_vector() { 0 } else { lane as u64 * u64::from(ty.scalar_bits() / 8) };
                    let bytes = this.b.func.constant(Type::int(pointer_type.scalar_bits().min(64)), bytes);
                    let address = this.op(Opcode::G_PTRADD, &[pointers[lane.min(pointers.len() - 1)], bytes]);
                    match head.opcode {
                        Opcode::G_MASKED_LOAD => value = this.b.load(ty.scalar(), memory, address),
                        _ => this.b.store(memory, address, element),
                    }
                }
                [value].into_iter().collect()
            };
            self.fork(is_wanted, way)[0]
        };
        Some(masks.into_iter().zip(elements).enumerate().map(access).collect())
    }
}

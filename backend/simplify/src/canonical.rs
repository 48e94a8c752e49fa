//! The optimizer's way into the emitter: operations on any of the source's types.

use gcn_isa::{Flags, Opcode, Type};
use gcn_mir::{Head, InstFlags, Space, Value};

use crate::Emitter;

/// How many choices deep a divisor is searched.
const MOST_CHOICES: u32 = 4;

/// Whether patterns and known bits apply to a type.
fn is_scalar(ty: Type) -> bool {
    !ty.is_vector() && ty.bits() <= 64
}

impl Emitter<'_> {
    /// An operation that has one result and no effect, in its simplest form.
    pub fn simplify(&mut self, head: Head, result: Type, args: &[Value]) -> Value {
        let constant = |this: &Self, index: usize| this.func.constant_bits(args[index]);
        let simpler = match (head.opcode, args) {
            (Opcode::COPY, &[value]) if self.func.ty(value) == result => Some(value),
            (Opcode::G_FREEZE, &[value]) => self.freeze(value),
            (Opcode::G_BITCAST, &[value]) => self.try_extract_bits(value, 0, result),
            (Opcode::G_EXTRACT_BITS, &[value, _]) => {
                constant(self, 1).and_then(|at| self.try_extract_bits(value, at, result))
            }
            (Opcode::G_EXTRACT_ELEMENT, &[vector, _]) => constant(self, 1)
                .and_then(|lane| self.try_extract_bits(vector, lane.checked_mul(result.bits().into())?, result)),
            (Opcode::G_INSERT_ELEMENT, &[vector, element, _]) => {
                constant(self, 2).and_then(|lane| self.insert_constant(vector, element, lane))
            }
            (Opcode::G_CONCAT, parts) => self.try_concat(parts, result),
            (Opcode::G_SELECT, &[condition, then, otherwise]) => {
                self.choose(head, result, [condition, then, otherwise])
            }
            (Opcode::G_PTRADD, &[base, bytes]) => self.pointer_sum(base, bytes, head.flags),
            (Opcode::G_ADDRSPACECAST, &[pointer, _, _]) => self.cast_pointer(pointer, args, result),
            (Opcode::G_IS_SHARED, &[pointer]) => self.is_in_space(pointer, Space::Local),
            (Opcode::G_IS_PRIVATE, &[pointer]) => self.is_in_space(pointer, Space::Private),
            (Opcode::G_IS_LITERAL, _) => constant(self, 0).map(|_| self.func.constant(result, 1)),
            (Opcode::G_WAVEFRONTSIZE, _) => Some(self.func.constant(result, self.target.wave_size().into())),
            _ => self.arithmetic(head, result, args),
        };
        simpler.unwrap_or_else(|| self.once(head, result, args))
    }

    /// An operation with no flags, which works in the type of its first source.
    pub fn build(&mut self, opcode: Opcode, result: Type, args: &[Value]) -> Value {
        let ty = self.func.ty(args[usize::from(opcode == Opcode::G_SELECT)]);
        self.simplify(self.head(opcode, ty), result, args)
    }

    /// An integer with another width. `widen` is `G_ZEXT` or `G_SEXT`.
    pub fn resize(&mut self, value: Value, ty: Type, widen: Opcode) -> Value {
        match self.func.ty(value).bits().cmp(&ty.bits()) {
            std::cmp::Ordering::Less => self.build(widen, ty, &[value]),
            std::cmp::Ordering::Equal => value,
            std::cmp::Ordering::Greater => self.build(Opcode::G_TRUNC, ty, &[value]),
        }
    }

    /// Whether an integer is known to have no sign.
    pub fn is_positive(&self, value: Value) -> bool {
        let bits = self.func.ty(value).bits();
        (1..=64).contains(&bits) && self.known_zeros(value) >> (bits - 1) & 1 != 0
    }

    fn arithmetic(&mut self, head: Head, result: Type, args: &[Value]) -> Option<Value> {
        let Head { opcode, ty, mut flags, .. } = head;
        let are_scalars = is_scalar(result) && args.iter().all(|&arg| is_scalar(self.func.ty(arg)));
        if args.is_empty() || opcode.flags().contains(Flags::PER_WORD) {
            return None;
        }
        if !are_scalars {
            return self.by_element(head, result, args);
        }
        match (opcode, args) {
            (Opcode::G_SHL | Opcode::G_LSHR | Opcode::G_ASHR, &[value, amount]) => {
                let amount = self.resize(amount, Type::I32, Opcode::G_ZEXT);
                return Some(self.op_with(opcode, ty, result, &[value, amount], flags));
            }
            // Of two positive numbers, a sum or a product that keeps its sign does not wrap at all.
            (Opcode::G_ADD | Opcode::G_MUL, &[a, b])
                if flags.contains(InstFlags::NSW) && self.is_positive(a) && self.is_positive(b) =>
            {
                flags |= InstFlags::NUW;
            }
            (Opcode::G_EQ | Opcode::G_NE | Opcode::G_ULT | Opcode::G_UGT | Opcode::G_ULE | Opcode::G_UGE, &[a, b])
                if let Some(outcome) = self.compare_pointers(opcode, a, b) =>
            {
                return Some(outcome);
            }
            (Opcode::G_UDIV, &[a, b])
                if self.func.def_inst(b).is_some()
                    && let Some(amount) = self.exponent(b, MOST_CHOICES) =>
            {
                return Some(self.build(Opcode::G_LSHR, result, &[a, amount]));
            }
            (Opcode::G_SUB, &[a, b]) if let Some(distance) = self.distance(a, b) => {
                return Some(self.func.constant(result, distance as u64));
            }
            _ => {}
        }
        Some(self.op_with(opcode, ty, result, args, flags))
    }

    /// The logarithm of a power of two, or of a choice among such.
    fn exponent(&mut self, value: Value, depth: u32) -> Option<Value> {
        if let Some(bits) = self.func.constant_bits(value) {
            return bits.is_power_of_two().then(|| self.word_constant(bits.ilog2()));
        }
        let choice = self.func.def_if(value, Opcode::G_SELECT).filter(|_| depth > 0)?;
        let then = self.exponent(self.func.arg(choice, 1), depth - 1)?;
        let otherwise = self.exponent(self.func.arg(choice, 2), depth - 1)?;
        Some(self.build(Opcode::G_SELECT, Type::I32, &[self.func.arg(choice, 0), then, otherwise]))
    }

    fn by_element(&mut self, head: Head, result: Type, args: &[Value]) -> Option<Value> {
        let is_alike = |ty: Type| ty.is_vector() && ty.lanes() == result.lanes() && ty.scalar_bits() <= 64;
        let is_by_element = !head.opcode.flags().contains(Flags::WHOLE)
            && !matches!(head.opcode, Opcode::G_SHUFFLE | Opcode::G_PACK | Opcode::G_LOW_HALF | Opcode::G_HIGH_HALF)
            && args.iter().map(|&arg| self.func.ty(arg)).chain([result]).all(is_alike);
        is_by_element.then(|| self.rewrite_vectors(head, result, args))?
    }

    fn freeze(&mut self, value: Value) -> Option<Value> {
        let is_fixed = self.func.constant_bits(value).is_some() || self.func.def_if(value, Opcode::G_FREEZE).is_some();
        (is_fixed || self.func.is_undef(value)).then(|| self.defined(value))
    }

    fn choose(&mut self, head: Head, result: Type, args @ [condition, then, otherwise]: [Value; 3]) -> Option<Value> {
        Some(match self.func.constant_bits(condition) {
            Some(0) => otherwise,
            Some(_) => then,
            None if then == otherwise || self.func.is_undef(condition) => then,
            // An undefined value may be any other, but not poison.
            None if self.func.is_undef(otherwise) && self.func.constant_bits(then).is_some() => then,
            None if self.func.is_undef(then) && self.func.constant_bits(otherwise).is_some() => otherwise,
            None if self.func.is_undef(then) || self.func.is_undef(otherwise) => return None,
            None if !is_scalar(result) => self.by_element(head, result, &args)?,
            None => self.op_with(Opcode::G_SELECT, result, result, &args, head.flags),
        })
    }
}

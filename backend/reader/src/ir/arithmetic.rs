//! Arithmetic, comparisons, selects and casts.

use std::cmp::Ordering;

use gcn_isa::{Opcode, Type};
use gcn_mir::{InstFlags, Result, Space, Value, ValueDef};

use super::{Class, Translator, TypeId, Typed};
use crate::error::invalid;

/// What the word `fast` stands for.
pub const FAST_MATH: InstFlags = InstFlags::NNAN
    .union(InstFlags::NINF)
    .union(InstFlags::NSZ)
    .union(InstFlags::ARCP)
    .union(InstFlags::CONTRACT)
    .union(InstFlags::AFN)
    .union(InstFlags::REASSOC);

/// What `icmp` or `fcmp` tests.
#[derive(Clone, Copy, Debug)]
pub enum Predicate {
    Int(Opcode),
    Float(Opcode),
    /// `fcmp true` and `fcmp false`.
    Always(bool),
}

/// A conversion instruction.
#[derive(Clone, Copy, Debug)]
pub enum Cast {
    /// One that MIR has too.
    Same(Opcode),
    PointerToInt,
    IntToPointer,
}

/// Those of `flags` that mean something on an operation.
#[inline]
fn relevant(opcode: Opcode, flags: InstFlags) -> InstFlags {
    flags
        & match opcode {
            Opcode::G_ADD | Opcode::G_SUB | Opcode::G_MUL | Opcode::G_SHL | Opcode::G_TRUNC => {
                InstFlags::NUW | InstFlags::NSW
            }
            Opcode::G_UDIV | Opcode::G_SDIV | Opcode::G_LSHR | Opcode::G_ASHR => InstFlags::EXACT,
            Opcode::G_OR => InstFlags::DISJOINT,
            Opcode::G_ZEXT | Opcode::G_UITOFP => InstFlags::NNEG,
            Opcode::G_FPEXT | Opcode::G_FPTRUNC => FAST_MATH,
            _ if is_float_arithmetic(opcode) => FAST_MATH,
            _ => InstFlags::empty(),
        }
}

#[inline]
fn is_float_arithmetic(opcode: Opcode) -> bool {
    matches!(opcode, Opcode::G_FADD | Opcode::G_FSUB | Opcode::G_FMUL | Opcode::G_FDIV | Opcode::G_FREM)
}

/// The lowest `width` bits as a signed number.
pub(super) fn sign_extend(bits: u64, width: u32) -> i64 {
    let spare = 64u32.saturating_sub(width);
    (bits << spare) as i64 >> spare
}

impl Translator {
    #[inline]
    pub(super) fn expect_class(&self, ty: TypeId, class: Class) -> Result<()> {
        match class {
            _ if self.types[ty].class == class => Ok(()),
            Class::Float => self.types.mismatch("a floating-point type", ty),
            Class::Pointer => self.types.mismatch("a pointer", ty),
            _ => self.types.mismatch("an integer type", ty),
        }
    }

    /// An arithmetic or bitwise instruction with two operands. Flags that mean nothing on it are dropped.
    #[inline]
    pub fn binary(&mut self, opcode: Opcode, flags: InstFlags, left: Typed, right: Typed) -> Result<Typed> {
        self.expect_class(left.ty, if is_float_arithmetic(opcode) { Class::Float } else { Class::Int })?;
        self.types.expect(right.ty, left.ty)?;
        Ok(self.emit(opcode, relevant(opcode, flags), left.ty, &[left.value(), right.value()]))
    }

    /// `fneg`.
    pub fn negate(&mut self, flags: InstFlags, value: Typed) -> Result<Typed> {
        self.expect_class(value.ty, Class::Float)?;
        Ok(self.emit(Opcode::G_FNEG, flags & FAST_MATH, value.ty, &[value.value()]))
    }

    /// `icmp` and `fcmp`.
    #[inline]
    pub fn compare(&mut self, predicate: Predicate, flags: InstFlags, left: Typed, right: Typed) -> Result<Typed> {
        let (class, flags) = match predicate {
            Predicate::Int(_) if self.types[left.ty].class == Class::Pointer => (Class::Pointer, InstFlags::empty()),
            Predicate::Int(_) => (Class::Int, InstFlags::empty()),
            Predicate::Float(_) | Predicate::Always(_) => (Class::Float, flags & FAST_MATH),
        };
        self.expect_class(left.ty, class)?;
        self.types.expect(right.ty, left.ty)?;
        let ty = self.types.spread(TypeId::I1, self.types[left.ty].lanes());
        Ok(match predicate {
            Predicate::Int(test) | Predicate::Float(test) => self.emit(test, flags, ty, &[left.value(), right.value()]),
            Predicate::Always(outcome) => self.scalar(ty, outcome.into()),
        })
    }

    /// `select`.
    #[inline]
    pub fn select(&mut self, flags: InstFlags, condition: Typed, then: Typed, otherwise: Typed) -> Result<Typed> {
        if condition.ty != TypeId::I1 {
            let by_element = self.types.spread(TypeId::I1, self.types[then.ty].lanes());
            self.types.expect(condition.ty, by_element)?;
        }
        self.types.expect(otherwise.ty, then.ty)?;
        self.map_parts([then, otherwise], |this, ty, _, [then, otherwise]| {
            this.body.builder.op_with(Opcode::G_SELECT, flags & FAST_MATH, ty, &[condition.value(), then, otherwise])
        })
    }

    /// `freeze`.
    pub fn freeze(&mut self, value: Typed) -> Result<Typed> {
        self.map_parts([value], |this, ty, _, part| this.body.builder.op(Opcode::G_FREEZE, ty, &part))
    }

    /// A conversion. One that changes no bit and no MIR type leaves no instruction.
    #[inline]
    pub fn cast(&mut self, cast: Cast, flags: InstFlags, value: Typed, ty: TypeId) -> Result<Typed> {
        if !self.can_cast(cast, value.ty, ty) {
            let [from, to] = [value.ty, ty].map(|ty| self.types.describe(ty));
            return invalid(format!("this instruction cannot convert {from} to {to}"));
        }
        let source = value.value();
        let to = self.types[ty].mir;
        let result = match (cast, self.types.space(value.ty).zip(self.types.space(ty))) {
            (Cast::PointerToInt | Cast::IntToPointer, _) => self.resize(source, to, Opcode::G_ZEXT),
            (Cast::Same(Opcode::G_ADDRSPACECAST), Some(spaces)) => self.change_space(source, to, spaces),
            (Cast::Same(Opcode::G_BITCAST), _) if self.types[value.ty].mir == to => source,
            (Cast::Same(Opcode::G_BITCAST), _)
                if self.types[value.ty].mir.lanes() == to.lanes()
                    && let Some(bits) = self.body.builder.func.constant_bits(source) =>
            {
                self.body.builder.func.constant(to, bits)
            }
            (Cast::Same(opcode), _) => self.body.builder.op_with(opcode, relevant(opcode, flags), to, &[source]),
        };
        Ok(Typed::single(ty, result))
    }

    #[inline]
    fn can_cast(&self, cast: Cast, from: TypeId, to: TypeId) -> bool {
        use Class::{Float, Int, Pointer};
        let is_same_space = || self.types.space(from) == self.types.space(to);
        let from = &self.types[from];
        let to = &self.types[to];
        let classes = (from.class, to.class);
        let growth = to.mir.scalar_bits().cmp(&from.mir.scalar_bits());
        let fits = match cast {
            Cast::PointerToInt => classes == (Pointer, Int),
            Cast::IntToPointer => classes == (Int, Pointer),
            Cast::Same(Opcode::G_TRUNC) => classes == (Int, Int) && growth.is_lt(),
            Cast::Same(Opcode::G_ZEXT | Opcode::G_SEXT) => classes == (Int, Int) && growth.is_gt(),
            Cast::Same(Opcode::G_FPTRUNC) => classes == (Float, Float) && growth.is_lt(),
            Cast::Same(Opcode::G_FPEXT) => classes == (Float, Float) && growth.is_gt(),
            Cast::Same(Opcode::G_FPTOUI | Opcode::G_FPTOSI) => classes == (Float, Int),
            Cast::Same(Opcode::G_UITOFP | Opcode::G_SITOFP) => classes == (Int, Float),
            Cast::Same(Opcode::G_ADDRSPACECAST) => classes == (Pointer, Pointer) && !is_same_space(),
            Cast::Same(_) => return from.is_single() && from.mir.bits() == to.mir.bits() && is_same_space(),
        };
        fits && from.lanes() == to.lanes()
    }

    /// An integer at another width: itself, truncated, or widened by `extension`.
    pub(super) fn resize(&mut self, value: Value, to: Type, extension: Opcode) -> Value {
        let builder = &mut self.body.builder;
        let width = builder.func.ty(value).scalar_bits();
        match (to.scalar_bits().cmp(&width), builder.func.constant_bits(value)) {
            (Ordering::Equal, _) => value,
            (_, Some(bits)) if extension == Opcode::G_ZEXT => builder.func.constant(to, bits),
            (Ordering::Less, _) => builder.op(Opcode::G_TRUNC, to, &[value]),
            (Ordering::Greater, _) => builder.op(extension, to, &[value]),
        }
    }

    /// The address in the second space of what a pointer into the first points at.
    pub(super) fn change_space(&mut self, pointer: Value, ty: Type, (from, to): (Space, Space)) -> Value {
        let builder = &mut self.body.builder;
        if self.body.is_scratch {
            // An initializer has no code. The 64-bit spaces share their addresses, and a segment's null is all ones.
            match (from.pointer_bits(), to, builder.func.def(pointer)) {
                (64, _, _) if to.pointer_bits() == 64 => return pointer,
                (64, Space::Local | Space::Private, ValueDef::Constant(0)) => return builder.func.constant(ty, !0),
                _ => {}
            }
        }
        let [from, to] = [from, to].map(|space| builder.func.constant(Type::I32, space as u64));
        builder.op(Opcode::G_ADDRSPACECAST, ty, &[pointer, from, to])
    }
}

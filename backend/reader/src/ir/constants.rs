//! Constants as the input writes them, and their MIR values in the function that uses them.
//!
//! The form of a value never depends on the spelling: a vector of equal elements is always a plain constant, and
//! equal constants are one value. An expression that is more than a symbol and an offset becomes instructions.

use std::hash::BuildHasher;

use gcn_isa::{Opcode, Type};
use gcn_mir::{InstFlags, Result, Value, ValueDef};
use rustc_hash::FxBuildHasher;

use super::{Cast, Class, GlobalId, Predicate, Shape, Span, Translator, TypeId, Typed};
use crate::error::{invalid, unsupported};
use crate::limits;

/// The place of a constant in [`Constants`]. Bitcode may name one that is yet to come, or never comes.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct ConstantId(pub u32);

/// What a constant expression does.
#[derive(Clone, Copy, Debug)]
pub enum Operator {
    Cast(Cast),
    Binary(Opcode, InstFlags),
    Compare(Predicate),
    Select,
    ElementAddress(TypeId, InstFlags),
    ExtractElement,
    InsertElement,
    Shuffle,
}

/// A constant, without its type.
#[derive(Clone, Copy, Debug)]
pub enum Constant {
    Undef,
    Zero,
    /// A scalar, or each element of a vector.
    Bits(u64),
    /// The same in several words, the lowest first.
    Wide(Span),
    /// The elements of an array or a vector, one word each.
    Data(Span),
    /// A vector with one constant in every lane.
    Splat(ConstantId),
    /// The members of a struct, an array or a vector.
    List(Span),
    Global(GlobalId),
    Expression(Operator, Span),
    /// The text and the constraints of inline assembly, one byte a word.
    Assembly(Span, Span),
    /// Something that is refused by this name if it is used.
    Refused(&'static str),
}

/// A stack of constants. They are checked when they are used.
#[derive(Clone, Default)]
pub struct Constants {
    constants: Vec<(TypeId, Constant)>,
    /// The pool of [`Constant::Wide`] and [`Constant::Data`].
    pub words: Vec<u64>,
    /// The pool of [`Constant::List`] and [`Constant::Expression`].
    pub operands: Vec<ConstantId>,
}

/// The state of [`Constants`] at some time.
#[derive(Clone, Copy)]
pub struct Mark([usize; 3]);

impl Constants {
    /// Adds a constant.
    #[inline]
    pub fn push(&mut self, ty: TypeId, constant: Constant) -> ConstantId {
        self.constants.push((ty, constant));
        ConstantId(self.constants.len() as u32 - 1)
    }

    /// Makes room for so many more.
    pub fn reserve(&mut self, count: usize) {
        self.constants.reserve(count);
    }

    /// How many there are.
    #[inline]
    pub fn count(&self) -> usize {
        self.constants.len()
    }

    /// A constant and its type.
    #[inline]
    pub fn get(&self, id: ConstantId) -> Result<(TypeId, Constant)> {
        self.constants.get(id.0 as usize).copied().map_or_else(|| invalid("an undefined constant is used"), Ok)
    }

    /// The present state, for [`Self::forget_since`].
    pub fn mark(&self) -> Mark {
        Mark([self.constants.len(), self.words.len(), self.operands.len()])
    }

    /// Drops all that was added after a mark.
    pub fn forget_since(&mut self, Mark([constants, words, operands]): Mark) {
        self.constants.truncate(constants);
        self.words.truncate(words);
        self.operands.truncate(operands);
    }
}

impl Translator {
    /// A constant of a scalar type, or a vector with these bits in each element.
    #[inline]
    pub fn scalar(&mut self, ty: TypeId, bits: u64) -> Typed {
        Typed::single(ty, self.body.builder.func.constant(self.types[ty].mir, bits))
    }

    /// The value of a constant in the current function.
    pub fn constant(&mut self, id: ConstantId) -> Result<Typed> {
        if self.body.is_in_phi {
            // Any instructions must dominate the phi's edge.
            return self.in_entry_block(|this| this.constant_within(id, 0));
        }
        self.constant_within(id, 0)
    }

    pub(super) fn constant_within(&mut self, id: ConstantId, depth: u32) -> Result<Typed> {
        let (ty, constant) = self.constants.get(id)?;
        let depth = limits::deeper(depth, "constants")?;
        self.budget.spend(1)?;
        let data = self.types[ty];
        let value = match (constant, data.shape) {
            (Constant::Undef, _) => self.build_by_parts(ty, |this, ty, _| Ok(this.body.builder.func.undef(ty)))?,
            (Constant::Zero, _) => self.build_by_parts(ty, |this, ty, _| Ok(this.body.builder.func.constant(ty, 0)))?,
            (Constant::Bits(bits), _) if data.is_single() => self.scalar(ty, bits),
            (Constant::Wide(words), _) if data.class == Class::Int => {
                let element = self.wide_integer(data.mir.scalar(), words)?;
                self.vector_of(ty, &vec![element; data.mir.lanes() as usize])?
            }
            (Constant::Splat(element), Shape::Vector(element_type, lanes)) => {
                let element = self.constant_within(element, depth)?;
                self.types.expect(element.ty, element_type)?;
                self.vector_of(ty, &vec![element.value(); lanes as usize])?
            }
            (Constant::Data(_) | Constant::List(_), Shape::Vector(..) | Shape::Array(..) | Shape::Struct { .. }) => {
                self.composite_constant(ty, constant, depth)?
            }
            (Constant::Global(global), _) => self.global_address(global, depth)?,
            (Constant::Expression(operator, operands), _) => self.expression(ty, operator, operands, depth)?,
            (Constant::Assembly(..), _) => return invalid("inline assembly can only be called"),
            (Constant::Refused(what), _) => return unsupported(what),
            _ => return invalid(format!("this is not a constant of the type {}", self.types.describe(ty))),
        };
        self.types.expect(value.ty, ty)?;
        Ok(value)
    }

    fn wide_integer(&mut self, ty: Type, words: Span) -> Result<Value> {
        let count = ty.bits().div_ceil(64) as usize;
        self.budget.spend(count)?;
        let given = self.constants.words[words.range()].iter().copied();
        let mut words: Vec<u64> = given.chain(std::iter::repeat(0)).take(count).collect();
        words[count - 1] &= u64::MAX >> (64 * count as u32 - ty.bits());
        let func = &mut self.body.builder.func;
        if words[1..].iter().all(|&word| word == 0) {
            return Ok(func.constant(ty, words[0]));
        }
        let words: Vec<_> = words.into_iter().map(|word| func.constant(Type::I64, word)).collect();
        Ok(self.intern_composite(ty, &words))
    }

    /// Checks that a [`Constant::Data`] or a [`Constant::List`] is as long as its type, and gives its pool's indices.
    pub(super) fn members(&mut self, ty: TypeId, members: Span) -> Result<std::ops::Range<usize>> {
        let count = members.range().len();
        self.budget.spend(count)?;
        if self.types[ty].lanes().map_or(self.types.member_count(ty), u64::from) != count as u64 {
            return invalid(format!("a constant of the type {} cannot have {count} members", self.types.describe(ty)));
        }
        Ok(members.range())
    }

    fn composite_constant(&mut self, ty: TypeId, constant: Constant, depth: u32) -> Result<Typed> {
        let (Constant::Data(members) | Constant::List(members)) = constant else {
            unreachable!("checked by the caller")
        };
        let is_vector = self.types[ty].is_single();
        self.part_count(ty)?;
        let members = self.members(ty, members)?;
        let mut parts = Vec::with_capacity(members.len());
        for (position, index) in (0..).zip(members) {
            let wanted = if is_vector { self.types[ty].scalar } else { self.types.member(ty, position)?.ty };
            let member = match constant {
                Constant::List(_) => self.constant_within(self.constants.operands[index], depth)?,
                _ if self.types[wanted].is_single() => self.scalar(wanted, self.constants.words[index]),
                _ => return self.types.mismatch("numbers", wanted),
            };
            self.types.expect(member.ty, wanted)?;
            self.append_parts(member, &mut parts)?;
        }
        if is_vector { self.vector_of(ty, &parts) } else { Ok(self.aggregate(ty, &parts)) }
    }

    /// The vector of these elements, which are constants or the results of constant expressions.
    fn vector_of(&mut self, ty: TypeId, elements: &[Value]) -> Result<Typed> {
        self.budget.spend(elements.len())?;
        let builder = &mut self.body.builder;
        let mir = self.types[ty].mir;
        let is_uniform = elements.iter().all(|&element| element == elements[0]);
        let value = match builder.func.def(elements[0]) {
            _ if elements.len() == 1 => elements[0],
            ValueDef::Constant(bits) if is_uniform => builder.func.constant(mir, bits),
            ValueDef::Undef if is_uniform => builder.func.undef(mir),
            _ if elements.iter().all(|&element| builder.func.def_inst(element).is_none()) => {
                self.intern_composite(mir, elements)
            }
            _ => (0..).zip(elements).fold(builder.func.undef(mir), |vector, (lane, &element)| {
                let lane = builder.func.constant(Type::I32, lane);
                builder.op(Opcode::G_INSERT_ELEMENT, mir, &[vector, element, lane])
            }),
        };
        Ok(Typed::single(ty, value))
    }

    fn intern_composite(&mut self, ty: Type, elements: &[Value]) -> Value {
        let func = &mut self.body.builder.func;
        let mut key = FxBuildHasher.hash_one((ty, elements));
        loop {
            let value = *self.body.composites.entry(key).or_insert_with(|| func.constant_of(ty, elements));
            if func.ty(value) == ty && func.elements(value) == elements {
                return value;
            }
            key = key.wrapping_add(1);
        }
    }

    fn expression(&mut self, ty: TypeId, operator: Operator, operands: Span, depth: u32) -> Result<Typed> {
        let operands = operands.range().map(|index| self.constant_within(self.constants.operands[index], depth));
        let operands = operands.collect::<Result<Vec<_>>>()?;
        let plain = InstFlags::empty();
        match (operator, &operands[..]) {
            (Operator::Cast(cast), &[value]) => self.cast(cast, plain, value, ty),
            (Operator::Binary(opcode, flags), &[left, right]) => self.binary(opcode, flags, left, right),
            (Operator::Compare(predicate), &[left, right]) => self.compare(predicate, plain, left, right),
            (Operator::Select, &[condition, then, otherwise]) => self.select(plain, condition, then, otherwise),
            (Operator::ElementAddress(source, flags), &[base, ref indices @ ..]) => {
                self.element_address(flags, source, base, indices)
            }
            (Operator::ExtractElement, &[vector, index]) => self.extract_element(vector, index),
            (Operator::InsertElement, &[vector, element, index]) => self.insert_element(vector, element, index),
            (Operator::Shuffle, &[first, second, mask]) => self.shuffle(first, second, mask),
            _ => invalid("a constant expression has the wrong number of operands"),
        }
    }
}

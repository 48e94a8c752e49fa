//! The implicit conversions between integers, bits and lists of them.

use smallvec::SmallVec;

use super::{Id, Op, Store, Ty, Type};
use crate::tablegen::syntax::Span;

impl Store {
    /// The number that an integer, a bit, or up to 64 known bits stand for.
    #[inline]
    pub fn as_int(&self, id: Id) -> Option<i64> {
        match self.op(id) {
            Op::Int | Op::Bit => Some(self.number(id)),
            Op::Bits if !id.is_open() && self.operands(id).len() <= 64 => {
                self.operands(id).iter().rev().try_fold(0, |number, bit| Some(number << 1 | i64::from(bit.as_bit()?)))
            }
            _ => None,
        }
    }

    /// Bit `index` of a value that has one.
    pub fn bit_of(&mut self, id: Id, index: usize) -> Id {
        match self.op(id) {
            Op::Bits => self.operands(id).get(index).copied().unwrap_or(Id::UNSET),
            Op::Int => Id::bit(index < 64 && self.number(id) >> index & 1 == 1),
            Op::Unset => id,
            _ if self.ty(id) == Ty::BIT => id,
            _ => {
                let operands = [id, self.int(index as i64)];
                self.make(Op::BitOf, Ty::BIT, &operands, self.origin(id))
            }
        }
    }

    /// The value that a bit is taken from, and its index there.
    #[inline]
    pub fn bit_source(&self, bit: Id) -> (Id, usize) {
        match self.operands_of(Op::BitOf, bit) {
            Some(&[source, index]) => (source, self.number(index) as usize),
            _ => (bit, 0),
        }
    }

    /// The value as one of type `to`, if that takes no further evaluation.
    #[inline]
    pub fn convert(&mut self, id: Id, to: Ty) -> Option<Id> {
        if self.ty(id) == to || id == Id::UNSET { Some(id) } else { self.convert_other(id, to) }
    }

    fn convert_other(&mut self, id: Id, to: Ty) -> Option<Id> {
        match (self.op(id), self.kind(to)) {
            (Op::Int, Type::Bit) => matches!(self.number(id), 0 | 1).then(|| Id::bit(self.number(id) == 1)),
            (Op::Bit | Op::Bits, Type::Int) => self.as_int(id).map(|number| self.int(number)),
            (Op::Bits, Type::Bit) => (self.operands(id).len() == 1).then(|| self.operands(id)[0]),
            (Op::Int, Type::Bits(width)) => self.cached(id, to, |store| store.int_to_bits(id, width)),
            (Op::List, Type::List(element)) => self.cached(id, to, |store| {
                let old = store.operands(id).to_vec();
                let new: Vec<_> = old.iter().map(|&item| store.convert(item, element)).collect::<Option<_>>()?;
                Some(if new == old { id } else { store.make(Op::List, to, &new, store.origin(id)) })
            }),
            (_, Type::Bits(1)) if self.ty(id) == Ty::BIT => Some(self.make(Op::Bits, to, &[id], Span::default())),
            _ => self.is_subtype(self.ty(id), to).then_some(id),
        }
    }

    fn cached(&mut self, id: Id, to: Ty, convert: impl FnOnce(&mut Self) -> Option<Id>) -> Option<Id> {
        self.conversions.get(&(id, to)).copied().unwrap_or_else(|| {
            let converted = convert(self);
            self.conversions.insert((id, to), converted);
            converted
        })
    }

    fn int_to_bits(&mut self, id: Id, width: usize) -> Option<Id> {
        let number = self.number(id);
        let fits = width >= 64 || number >> width == 0 || width > 0 && number >> (width - 1) == -1;
        fits.then(|| self.split(id, width))
    }

    /// The value as one of type `to`. If it is not known yet whether it fits, the result is a cast that waits.
    #[inline]
    pub fn cast(&mut self, id: Id, to: Ty, origin: Span) -> Option<Id> {
        if self.is_subtype(self.ty(id), to) {
            return Some(id);
        }
        self.convert(id, to)
            .or_else(|| self.is_convertible(self.ty(id), to).then(|| self.make(Op::Cast, to, &[id], origin)))
    }

    /// The value as a field of type `to` holds it: bits are kept one by one, so that each can be set.
    #[inline]
    pub fn cast_for_field(&mut self, id: Id, to: Ty, origin: Span) -> Option<Id> {
        let id = self.cast(id, to, origin)?;
        match self.kind(to) {
            Type::Bits(width) if self.op(id) != Op::Bits => self.cached(id, to, |store| Some(store.split(id, width))),
            _ => Some(id),
        }
    }

    fn split(&mut self, id: Id, width: usize) -> Id {
        let bits: SmallVec<[Id; 64]> = (0..width).map(|index| self.bit_of(id, index)).collect();
        self.bits(&bits)
    }

    /// Whether there is no `?` in the value.
    pub fn is_complete(&self, id: Id) -> bool {
        match self.op(id) {
            Op::Bits | Op::List => self.operands(id).iter().all(|&operand| self.is_complete(operand)),
            op => op != Op::Unset,
        }
    }
}

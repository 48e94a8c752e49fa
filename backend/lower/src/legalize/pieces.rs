//! Where the bits of each old value are among the new ones.
//!
//! Each element of a value has one piece for every 32 bits or part of that. A piece names a new value and an offset into
//! it, and is cut out only when something computes with it. A boolean's piece is a boolean.

use std::num::NonZeroU32;
use std::ops::Range;

use gcn_isa::{Opcode, Type};
use gcn_mir::{Result, Value, ValueDef};

use gcn_simplify::tuple;
use smallvec::SmallVec;

use super::{Legalizer, Values};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Piece {
    pub value: Value,
    /// In bits.
    pub offset: u32,
}

impl From<Value> for Piece {
    fn from(value: Value) -> Self {
        Self { value, offset: 0 }
    }
}

/// The most pieces that a value may have. It bounds the work of one instruction.
const MOST_PIECES: usize = 4096;

#[inline]
pub fn pieces_per_element(ty: Type) -> usize {
    ty.scalar_bits().div_ceil(32) as usize
}

#[inline]
pub fn piece_count(ty: Type) -> usize {
    pieces_per_element(ty) * ty.lanes() as usize
}

/// The type of the new value that holds all of an old one.
#[inline]
pub fn container(ty: Type) -> Type {
    if ty == Type::I1 || ty.is_float() && matches!(ty.bits(), 16 | 32 | 64) {
        ty
    } else {
        tuple(ty.bits().div_ceil(32) as usize)
    }
}

impl Legalizer<'_> {
    /// Makes the pieces from `start` to the end those of an old value.
    #[inline]
    pub(super) fn bind(&mut self, old: Value, start: usize) {
        debug_assert!(self.pieces.len() - start >= piece_count(self.old.ty(old)));
        self.starts[old] = NonZeroU32::new(start as u32 + 1);
    }

    pub(super) fn alias(&mut self, old: Value, same: Value) -> Result<()> {
        let start = self.span(same)?.start;
        self.bind(old, start);
        Ok(())
    }

    /// The pieces of an old value.
    #[inline]
    pub(super) fn span(&mut self, old: Value) -> Result<Range<usize>> {
        let start = match self.starts[old] {
            Some(start) => start.get() as usize - 1,
            None => self.add_constant(old)?,
        };
        Ok(start..start + piece_count(self.old.ty(old)))
    }

    #[inline]
    pub(super) fn check_size(&self, ty: Type) -> Result<()> {
        if piece_count(ty) > MOST_PIECES {
            Err(self.unsupported(format_args!("`{}` is too large a type", ty.in_llvm())))
        } else {
            Ok(())
        }
    }

    #[inline(never)]
    fn add_constant(&mut self, old: Value) -> Result<usize> {
        let ty = self.old.ty(old);
        self.check_size(ty)?;
        let piece_type = if ty.scalar() == Type::I1 { Type::I1 } else { Type::I32 };
        let mut elements = Vec::new();
        for &element in self.old.elements(old) {
            elements.push(self.span(element)?);
        }
        let start = self.pieces.len();
        match self.old.def(old) {
            ValueDef::Constant(bits) => {
                for index in 0..piece_count(ty) {
                    let word = bits.unbounded_shr(32 * (index % pieces_per_element(ty)) as u32);
                    self.pieces.push(self.out.func.constant(piece_type, word).into());
                }
            }
            ValueDef::Elements(_) => {
                for span in elements {
                    self.pieces.extend_from_within(span);
                }
            }
            ValueDef::Address(symbol, offset) if ty == Type::I64 => {
                let address = self.out.func.address(ty, symbol, offset);
                let value = self.out.op(Opcode::G_SYMBOL_ADDRESS, ty, &[address]);
                self.push_scalar(value, ty);
                // It is computed here, so it cannot serve other blocks.
                return Ok(start);
            }
            ValueDef::Address(..) => return Err(self.unsupported("the address of a variable in this address space")),
            _ => self.pieces.resize(start + piece_count(ty), self.out.func.undef(piece_type).into()),
        }
        let is_address = |&element: &Value| matches!(self.old.def(element), ValueDef::Address(..));
        if !self.old.elements(old).iter().any(is_address) {
            self.bind(old, start);
        }
        Ok(start)
    }

    /// Adds the pieces of one element of at most 64 bits.
    #[inline]
    pub(super) fn push_scalar(&mut self, value: Value, ty: Type) {
        self.pieces.push(value.into());
        if ty.scalar_bits() > 32 {
            self.pieces.push(Piece { value, offset: 32 });
        }
    }

    /// The word whose lowest bits a piece is. It may be undefined.
    #[inline]
    pub(super) fn cut(&mut self, piece: Piece) -> Value {
        let word = self.out.word_of(piece.value, piece.offset as usize / 32);
        match piece.offset % 32 {
            0 => word,
            shift => self.out.with_constant(Opcode::G_LSHR, word, shift.into()),
        }
    }

    /// One element of at most 64 bits. A scalar stands for a vector of it.
    #[inline]
    pub(super) fn element(&mut self, old: Value, lane: usize) -> Result<Value> {
        let ty = self.old.ty(old);
        if ty == Type::I64
            && let Some(bits) = self.old.constant_bits(old)
        {
            return Ok(self.out.func.constant(ty, bits));
        }
        let start = self.span(old)?.start;
        let lane = if ty.is_vector() { lane } else { 0 };
        Ok(match pieces_per_element(ty) {
            1 => self.cut(self.pieces[start + lane]),
            _ => self.join_pair(start + 2 * lane),
        })
    }

    /// The value that these pieces are all of, if each has `bits` and they are in its order.
    #[inline]
    fn intact(&self, span: Range<usize>, bits: u32) -> Option<Value> {
        let pieces = &self.pieces[span];
        let value = pieces[0].value;
        let is_all = self.out.func.ty(value).bits().div_ceil(32) == (bits * pieces.len() as u32).div_ceil(32);
        (is_all && (0..).zip(pieces).all(|(index, &piece)| piece == Piece { value, offset: index * bits }))
            .then_some(value)
    }

    /// The tuple of two whole words.
    #[inline(never)]
    fn join_pair(&mut self, first: usize) -> Value {
        let low = self.pieces[first];
        let high = self.pieces[first + 1];
        let is_intact = low.offset == 0 && high == Piece { offset: 32, ..low };
        if is_intact && self.out.func.ty(low.value).bits().div_ceil(32) == 2 {
            return low.value;
        }
        let words = [self.cut(low), self.cut(high)];
        self.out.collect(&words)
    }

    /// The tuple of some whole words.
    pub(super) fn join(&mut self, span: Range<usize>) -> Value {
        self.intact(span.clone(), 32).unwrap_or_else(|| {
            let words: Values = span.map(|index| self.cut(self.pieces[index])).collect();
            self.out.collect(&words)
        })
    }

    /// All of a value in one register or tuple.
    pub(super) fn whole(&mut self, old: Value) -> Result<Value> {
        let ty = self.old.ty(old);
        let span = self.span(old)?;
        if span.len() == 1 {
            return Ok(self.cut(self.pieces[span.start]));
        }
        if let Some(value) = self.intact(span, ty.scalar_bits().min(32)) {
            return Ok(value);
        }
        let words = self.words(old)?;
        Ok(self.out.collect(&words))
    }

    /// The words that a value takes in memory.
    pub(super) fn words(&mut self, old: Value) -> Result<Values> {
        let ty = self.old.ty(old);
        let span = self.span(old)?;
        let bits = ty.scalar_bits();
        if bits.is_multiple_of(32) || !ty.is_vector() && bits > 1 {
            return Ok(span.map(|index| self.cut(self.pieces[index])).collect());
        }
        if !32u32.is_multiple_of(bits) {
            return Ok(self.pack_across_words(span, ty));
        }
        let step = (32 / bits) as usize;
        Ok(span.clone().step_by(step).map(|start| self.pack(start..span.end.min(start + step), bits)).collect())
    }

    /// The words of a vector whose elements do not keep to the bounds of words.
    #[cold]
    fn pack_across_words(&mut self, span: Range<usize>, ty: Type) -> Values {
        let mut words: Values = smallvec::smallvec![self.out.word_constant(0); ty.bits().div_ceil(32) as usize];
        let bits = ty.scalar_bits();
        let mut position = 0;
        for index in span {
            let size = (bits - position % bits).min(32);
            let shift = position % 32;
            let word = position as usize / 32;
            let piece = self.cut(self.pieces[index]);
            let piece = self.out.zero_extend(piece, size);
            let low = self.out.with_constant(Opcode::G_SHL, piece, shift.into());
            words[word] = self.out.op(Opcode::G_OR, Type::I32, &[words[word], low]);
            if shift + size > 32 {
                words[word + 1] = self.out.with_constant(Opcode::G_LSHR, piece, (32 - shift).into());
            }
            position += size;
        }
        words
    }

    /// A word whose lowest bits are these pieces of `bits` each.
    pub(super) fn pack(&mut self, span: Range<usize>, bits: u32) -> Value {
        let first = self.pieces[span.start];
        let is_undefined = |piece: Piece| self.out.func.def(piece.value) == ValueDef::Undef;
        let is_in_place = |(index, &piece): (u32, &Piece)| {
            piece == Piece { offset: first.offset + index * bits, ..first } && piece.offset / 32 == first.offset / 32
                || is_undefined(piece)
        };
        if bits == 1 && span.len() == 1 {
            return self.out.widen_boolean(first.value, 1);
        }
        if bits > 1 && (0..).zip(&self.pieces[span.clone()]).all(is_in_place) {
            return self.cut(first);
        }
        if bits == 8
            && let Some(word) = self.permute(&SmallVec::<[Piece; 4]>::from_slice(&self.pieces[span.clone()]))
        {
            return word;
        }
        let low_count = span.len().next_power_of_two() / 2;
        let middle = span.start + low_count;
        let low_bits = low_count as u32 * bits;
        let low = self.pack(span.start..middle, bits);
        let high = self.pack(middle..span.end, bits);
        self.join_bits(low, low_bits, high)
    }

    /// Defines an old value as all of a new one.
    pub(super) fn define_whole(&mut self, old: Value, new: Value) -> Result<()> {
        let ty = self.old.ty(old);
        let start = self.pieces.len();
        if !ty.is_vector() && ty.bits() <= 64 && (ty != Type::I1 || self.out.func.ty(new) == Type::I1) {
            self.push_scalar(new, ty);
            self.bind(old, start);
            return Ok(());
        }
        self.define_bits(old, |offset| Piece { value: new, offset })
    }

    /// Defines an old value as the bits of some words, from bit `first` on.
    pub(super) fn define_words(&mut self, old: Value, words: &[Value], first: u32) -> Result<()> {
        self.define_bits(old, |offset| Piece {
            value: words[(first + offset) as usize / 32],
            offset: (first + offset) % 32,
        })
    }

    /// Defines an old value by where each of its bits is.
    pub(super) fn define_bits(&mut self, old: Value, locate: impl Fn(u32) -> Piece) -> Result<()> {
        let ty = self.old.ty(old);
        let start = self.pieces.len();
        self.check_size(ty)?;
        let bits = ty.scalar_bits();
        for offset in (0..ty.lanes()).flat_map(|lane| (lane * bits..(lane + 1) * bits).step_by(32)) {
            let mut piece = locate(offset);
            let size = (bits - offset % bits).min(32);
            if piece.offset % 32 + size > 32 {
                let low = Piece { offset: piece.offset & !31, ..piece };
                let high = locate(offset + 32 - piece.offset % 32);
                let args = [self.cut(high), self.cut(low), self.out.word_constant(piece.offset % 32)];
                piece = self.out.op(Opcode::G_FSHR, Type::I32, &args).into();
            }
            if bits == 1 {
                let word = self.cut(piece);
                piece = self.out.lowest_bit(word).into();
            }
            self.pieces.push(piece);
        }
        self.bind(old, start);
        Ok(())
    }
}

/// Whether a vector's narrow elements share words.
pub fn is_packed(ty: Type) -> bool {
    ty.is_vector() && matches!(ty.scalar_bits(), 8 | 16)
}

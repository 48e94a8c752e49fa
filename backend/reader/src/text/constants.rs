//! The syntax of constants.

use gcn_isa::Type;
use gcn_mir::Result;

use super::cursor::{Name, unescape};
use super::keywords::{self, Mnemonic};
use super::{Parser, floats};
use crate::error::quoted;
use crate::ir::{Class, Constant, ConstantId, GlobalId, Operator, Shape, Span, TypeId};
use crate::limits;

impl Parser<'_> {
    /// Takes a number of at most 64 bits, if one of this type is next.
    #[inline]
    pub(super) fn small_number(&mut self, ty: TypeId) -> Option<u64> {
        let Shape::Number(ty) = self.ir.types[ty].shape else { return None };
        let (bits, length) = if ty.is_float() {
            let literal = self.cursor.rest();
            let length = floats::literal_length(literal);
            (floats::parse(&literal[..length], ty)?, length)
        } else {
            let is_negative = self.cursor.peek() == b'-';
            let (magnitude, length) = self.cursor.digits(is_negative.into()).filter(|_| ty.bits() <= 64)?;
            (if is_negative { magnitude.wrapping_neg() } else { magnitude }, length)
        };
        self.cursor.advance(length);
        Some(bits)
    }

    /// Takes a type and a constant of it.
    pub(super) fn typed_constant(&mut self, depth: u32) -> Result<ConstantId> {
        let ty = self.ty()?;
        self.constant(ty, depth)
    }

    /// Takes a constant.
    pub(super) fn constant(&mut self, ty: TypeId, depth: u32) -> Result<ConstantId> {
        let constant = match self.small_number(ty) {
            Some(bits) => Constant::Bits(bits),
            None => self.other_constant(ty, limits::deeper(depth, "constants")?)?,
        };
        Ok(self.ir.constants.push(ty, constant))
    }

    fn other_constant(&mut self, ty: TypeId, depth: u32) -> Result<Constant> {
        let data = self.ir.types[ty];
        let first_member = self.spare.members.len();
        let member = |this: &mut Self| this.member(depth);
        match (self.cursor.peek(), data.shape) {
            (b'@', _) => return self.global().map(Constant::Global),
            (b'<', Shape::Vector(..)) => self.list(b'<', b'>', member)?,
            (b'[', Shape::Array(..)) => self.list(b'[', b']', member)?,
            // A named struct may get its fields later.
            (b'<' | b'{', Shape::Struct { .. } | Shape::Unsized(_)) => drop(self.struct_list(member)?),
            (b'c', Shape::Array(TypeId::I8, _)) if self.cursor.peek_at(1) == b'"' => {
                self.cursor.advance(1);
                let bytes = self.cursor.string()?;
                let words = Span::push(&mut self.ir.constants.words, bytes.iter().map(|&byte| byte.into()));
                return Ok(Constant::Data(words));
            }
            (_, Shape::Number(int))
                if data.class == Class::Int
                    && let Some(words) = self.wide_integer(int) =>
            {
                return Ok(Constant::Wide(Span::push(&mut self.ir.constants.words, words)));
            }
            _ => return self.keyword_constant(ty, depth),
        }
        Ok(Constant::List(self.members_from(first_member)))
    }

    fn member(&mut self, depth: u32) -> Result<()> {
        let member = self.typed_constant(depth)?;
        self.spare.members.push(member);
        Ok(())
    }

    fn members_from(&mut self, first: usize) -> Span {
        Span::push(&mut self.ir.constants.operands, self.spare.members.drain(first..))
    }

    /// Takes an integer of any width, in decimal or as `u0x` and digits, if one is next.
    fn wide_integer(&mut self, ty: Type) -> Option<Vec<u64>> {
        let word = self.cursor.word();
        let (digits, radix, is_negative) = match word {
            [b'u', b'0', b'x', digits @ ..] => (digits, 16, false),
            [b'-', digits @ ..] => (digits, 10, true),
            digits => (digits, 10, false),
        };
        if digits.is_empty() || !digits.iter().all(|&digit| char::from(digit).is_digit(radix)) {
            return None;
        }
        let mut words = vec![0u64; ty.bits().div_ceil(64) as usize];
        let mut multiply_and_add = |factor: u32, flip: u64, mut carry: u64| {
            for word in &mut words {
                let sum = u128::from(*word ^ flip) * u128::from(factor) + u128::from(carry);
                *word = sum as u64;
                carry = (sum >> 64) as u64;
            }
        };
        for &digit in digits {
            multiply_and_add(radix, 0, char::from(digit).to_digit(radix)?.into());
        }
        if is_negative {
            multiply_and_add(1, u64::MAX, 1);
        }
        self.cursor.advance(word.len());
        Some(words)
    }

    fn keyword_constant(&mut self, ty: TypeId, depth: u32) -> Result<Constant> {
        let start = self.cursor;
        let word = self.cursor.word();
        self.cursor.advance(word.len());
        Ok(match (word, self.ir.types[ty].shape) {
            (b"poison" | b"undef", _) => Constant::Undef,
            (b"zeroinitializer", _) | (b"null", Shape::Pointer(_)) | (b"none", Shape::Token) => Constant::Zero,
            (b"true" | b"false", Shape::Number(Type::I1)) => Constant::Bits((word == b"true").into()),
            (b"splat", Shape::Vector(..)) => {
                self.cursor.expect(b'(')?;
                let element = self.typed_constant(depth)?;
                self.cursor.expect(b')')?;
                Constant::Splat(element)
            }
            (b"dso_local_equivalent" | b"no_cfi", _) if self.cursor.peek() == b'@' => Constant::Global(self.global()?),
            (b"blockaddress" | b"ptrauth", _) => return start.refuse(quoted(word)),
            _ => match keywords::mnemonic(word).map(|mnemonic| self.expression(mnemonic, ty, depth)).transpose()? {
                Some(Some(expression)) => expression,
                _ => return start.expected(&format!("a value of the type {}", self.ir.types.describe(ty))),
            },
        })
    }

    /// Takes the rest of a constant expression, if there is one with this mnemonic.
    fn expression(&mut self, mnemonic: Mnemonic, ty: TypeId, depth: u32) -> Result<Option<Constant>> {
        let flags = self.flags();
        let mut operator = match mnemonic {
            Mnemonic::Binary(opcode) => Operator::Binary(opcode, flags),
            Mnemonic::Cast(cast) => Operator::Cast(cast),
            Mnemonic::IntCompare => Operator::Compare(self.cursor.keyword("a predicate", keywords::int_predicate)?),
            Mnemonic::FloatCompare => Operator::Compare(self.cursor.keyword("a predicate", keywords::float_predicate)?),
            Mnemonic::Select => Operator::Select,
            Mnemonic::ExtractElement => Operator::ExtractElement,
            Mnemonic::InsertElement => Operator::InsertElement,
            Mnemonic::Shuffle => Operator::Shuffle,
            Mnemonic::ElementAddress => Operator::ElementAddress(TypeId::VOID, flags),
            _ => return Ok(None),
        };
        if self.cursor.eat_word("inrange") {
            self.cursor.skip_arguments()?;
        }
        let first_member = self.spare.members.len();
        let mut is_first = true;
        self.list(b'(', b')', |this| {
            match (&mut operator, std::mem::take(&mut is_first)) {
                (Operator::ElementAddress(source, _), true) => *source = this.ty()?,
                (Operator::Cast(_), _) => {
                    this.member(depth)?;
                    this.cursor.expect_word("to")?;
                    let result = this.ty()?;
                    this.ir.types.expect(result, ty)?;
                }
                _ => {
                    this.cursor.eat_word("inrange");
                    this.member(depth)?;
                }
            }
            Ok(())
        })?;
        Ok(Some(Constant::Expression(operator, self.members_from(first_member))))
    }

    /// Takes the name of a global.
    pub(super) fn global(&mut self) -> Result<GlobalId> {
        if self.cursor.peek() != b'@' {
            return self.cursor.expected("a name with `@`");
        }
        let key = match self.cursor.name(1)? {
            Name::Text(text) => (true, unescape(text)),
            Name::Number(number) => (false, number.to_le_bytes().to_vec().into()),
        };
        let new =
            |(has_name, name): &(bool, std::borrow::Cow<[u8]>)| self.ir.new_global(if *has_name { name } else { &[] });
        Ok(*self.globals.entry(key).or_insert_with_key(new))
    }
}

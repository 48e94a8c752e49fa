//! The syntax of types.

use gcn_mir::{Error, Result, Space};

use super::Parser;
use super::cursor::Name;
use crate::error::{place, quoted};
use crate::ir::{Signature, TypeId};
use crate::limits;

/// A type with a name.
#[derive(Clone, Copy)]
pub struct NamedType {
    ty: TypeId,
    /// Where it was first used, until it is defined.
    early_use: Option<u32>,
}

/// A short type that has been read.
#[derive(Clone, Copy)]
pub struct RecentType {
    /// Its text, in the bytes that `mask` has.
    written: u128,
    mask: u128,
    length: u8,
    ty: TypeId,
}

impl RecentType {
    /// One that no text matches.
    pub const NONE: Self = Self { written: 1, mask: 0, length: 0, ty: TypeId::VOID };
}

impl<'a> Parser<'a> {
    /// Takes a type.
    #[inline]
    pub(super) fn ty(&mut self) -> Result<TypeId> {
        // Most are one of these, before a value.
        let (ty, length) = match self.cursor.rest() {
            [b'i', b'3', b'2', b' ', b'%' | b'0'..=b'9', ..] => (TypeId::I32, 4),
            [b'i', b'6', b'4', b' ', b'%' | b'0'..=b'9', ..] => (TypeId::I64, 4),
            [b'f', b'l', b'o', b'a', b't', b' ', b'%' | b'0'..=b'9', ..] => (TypeId::FLOAT, 6),
            _ => return self.other_type(),
        };
        self.cursor.jump(self.cursor.position() + length);
        Ok(ty)
    }

    /// A vector or a pointer is likely to be spelled like a recent one.
    #[inline(never)]
    fn other_type(&mut self) -> Result<TypeId> {
        let start = self.cursor.position();
        let Some(&head @ [b'<' | b'p', ..]) = self.cursor.rest().first_chunk::<16>() else {
            return self.type_within(0);
        };
        let written = u128::from_le_bytes(head);
        let place = usize::from(head[1] ^ head[5] ^ if head[0] == b'p' { head[14] } else { 0 });
        let recent = self.recent_types[place % self.recent_types.len()];
        if written & recent.mask == recent.written {
            self.cursor.advance(recent.length.into());
            return self.with_suffixes(recent.ty, 0);
        }
        let ty = self.plain_type(0)?;
        // It ends with its bracket, so that what follows has no part in it.
        let text = self.cursor.since(start).trim_ascii_end();
        if let (length @ ..=16, [.., b'>' | b')']) = (text.len(), text)
            && !text.iter().any(|byte| matches!(byte, b';' | b'/'))
        {
            let mask = u128::MAX >> (128 - 8 * length);
            self.recent_types[place % self.recent_types.len()] =
                RecentType { written: written & mask, mask, length: length as u8, ty };
        }
        self.with_suffixes(ty, 0)
    }

    fn type_within(&mut self, depth: u32) -> Result<TypeId> {
        let ty = self.plain_type(depth)?;
        self.with_suffixes(ty, depth)
    }

    #[inline]
    fn with_suffixes(&mut self, ty: TypeId, depth: u32) -> Result<TypeId> {
        if matches!(self.cursor.peek(), b'*' | b'a' | b'(') { self.type_suffixes(ty, depth) } else { Ok(ty) }
    }

    fn plain_type(&mut self, depth: u32) -> Result<TypeId> {
        let start = self.cursor.position() as u32;
        let cursor = &mut self.cursor;
        let ty = match cursor.peek() {
            b'i' if let Some((bits, length @ ..20)) = cursor.digits(1) => {
                cursor.advance(length);
                self.ir.types.int(bits)
            }
            b'f' if cursor.eat_word("float") => Ok(TypeId::FLOAT),
            b'h' if cursor.eat_word("half") => Ok(TypeId::HALF),
            b'p' if cursor.eat_word("ptr") => self.pointer_in_space(),
            b'<' | b'[' | b'{' => self.composite_type(depth),
            b'%' => self.named_type(),
            _ => self.rare_type(),
        };
        ty.map_err(|error| place(error, start))
    }

    fn rare_type(&mut self) -> Result<TypeId> {
        let word = self.cursor.word();
        let ty = match word {
            b"double" => TypeId::DOUBLE,
            b"bfloat" => TypeId::BFLOAT,
            b"void" => TypeId::VOID,
            b"label" => TypeId::LABEL,
            b"metadata" => TypeId::METADATA,
            b"token" => TypeId::TOKEN,
            // A byte type holds what an integer does, and where pointers came from, which does not matter here.
            [b'b', ..] if let Some((bits, ..20)) = self.cursor.digits(1) => self.ir.types.int(bits)?,
            b"target" => return self.target_type(),
            b"fp128" | b"x86_fp80" | b"ppc_fp128" | b"x86_mmx" | b"x86_amx" => {
                return self.cursor.refuse(format_args!("the type {}", quoted(word)));
            }
            _ => return self.cursor.expected("a type"),
        };
        self.cursor.advance(word.len());
        Ok(ty)
    }

    /// `target("NAME", NUMBER...)`
    fn target_type(&mut self) -> Result<TypeId> {
        self.cursor.eat_word("target");
        self.cursor.expect(b'(')?;
        let ty = self.ir.types.target(self.cursor.raw_string()?)?;
        while self.cursor.eat(b',') {
            self.cursor.number()?;
        }
        self.cursor.expect(b')').map(|()| ty)
    }

    /// Takes `addrspace(N)` if it is next, and gives the type of pointers into that space or else into space 0.
    #[inline]
    pub(super) fn pointer_in_space(&mut self) -> Result<TypeId> {
        if !self.cursor.eat_word("addrspace") {
            return self.ir.types.pointer(0);
        }
        self.cursor.expect(b'(')?;
        let number = match self.cursor.peek() {
            // The data layout's spaces for allocas, globals and programs.
            b'"' => match self.cursor.raw_string()? {
                b"A" => self.ir.types.data_layout().alloca_space.unwrap_or(Space::Private as u64),
                b"G" => self.ir.types.data_layout().global_space,
                b"P" => 0,
                other => return self.cursor.refuse(format_args!("the address space {}", quoted(other))),
            },
            _ => self.cursor.number()?,
        };
        self.cursor.expect(b')')?;
        self.ir.types.pointer(number)
    }

    /// Takes what makes a type into a function type, or into a pointer in the old spelling.
    fn type_suffixes(&mut self, mut ty: TypeId, depth: u32) -> Result<TypeId> {
        loop {
            if self.cursor.peek() == b'*' || self.cursor.word() == b"addrspace" {
                ty = self.pointer_in_space()?;
                self.cursor.expect(b'*')?;
            } else if self.cursor.peek() == b'(' {
                let depth = limits::deeper(depth, "types")?;
                let signature = self.signature(ty, |this| this.type_within(depth))?;
                ty = self.ir.types.function(signature);
            } else {
                return Ok(ty);
            }
        }
    }

    /// Takes the parameters of a function or of its type, of which `parameter` takes one.
    pub(super) fn signature(
        &mut self,
        result: TypeId,
        mut parameter: impl FnMut(&mut Self) -> Result<TypeId>,
    ) -> Result<Signature> {
        let mut signature = Signature { result, parameters: Vec::new(), is_variadic: false };
        self.list(b'(', b')', |this| {
            if this.cursor.eat_word("...") {
                signature.is_variadic = true;
            } else {
                signature.parameters.push(parameter(this)?);
            }
            Ok(())
        })?;
        Ok(signature)
    }

    /// Takes a list in brackets, with commas between its items.
    #[inline]
    pub(super) fn list(&mut self, open: u8, close: u8, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.cursor.expect(open)?;
        if self.cursor.eat(close) {
            return Ok(());
        }
        loop {
            item(self)?;
            if !self.cursor.eat(b',') {
                return self.cursor.expect(close);
            }
        }
    }

    fn composite_type(&mut self, depth: u32) -> Result<TypeId> {
        let depth = limits::deeper(depth, "types")?;
        if self.is_at_struct() {
            let (fields, is_packed) = self.struct_fields(depth)?;
            return Ok(self.ir.types.literal_struct(&fields, is_packed));
        }
        let is_vector = self.cursor.peek() == b'<';
        self.cursor.advance(1);
        if self.cursor.eat_word("vscale") {
            return crate::error::unsupported("a scalable vector");
        }
        let length = self.cursor.number()?;
        self.cursor.expect_word("x")?;
        let element = self.type_within(depth)?;
        self.cursor.expect(if is_vector { b'>' } else { b']' })?;
        if is_vector { self.ir.types.vector(element, length) } else { Ok(self.ir.types.array(element, length)) }
    }

    /// Whether `{` or `<{` is next.
    #[inline]
    pub(super) fn is_at_struct(&self) -> bool {
        let mut ahead = self.cursor;
        ahead.eat(b'<');
        ahead.peek() == b'{'
    }

    /// Takes the members of a struct's type or constant, and tells whether it is packed.
    pub(super) fn struct_list(&mut self, member: impl FnMut(&mut Self) -> Result<()>) -> Result<bool> {
        let is_packed = self.cursor.eat(b'<');
        self.list(b'{', b'}', member)?;
        if is_packed {
            self.cursor.expect(b'>')?;
        }
        Ok(is_packed)
    }

    fn struct_fields(&mut self, depth: u32) -> Result<(Vec<TypeId>, bool)> {
        let mut fields = Vec::new();
        let is_packed = self.struct_list(|this| this.type_within(depth).map(|field| fields.push(field)))?;
        Ok((fields, is_packed))
    }

    /// Takes the name of a type. A number is one more name.
    fn type_name(&mut self) -> Result<&'a [u8]> {
        let rest = &self.cursor.rest()[1..];
        Ok(match self.cursor.name(1)? {
            Name::Text(text) => text,
            Name::Number(_) => &rest[..rest.iter().take_while(|byte| byte.is_ascii_digit()).count()],
        })
    }

    fn named_type(&mut self) -> Result<TypeId> {
        let start = self.cursor.position() as u32;
        let name = self.type_name()?;
        match self.named_types.get(name) {
            Some(known) => Ok(known.ty),
            None if self.is_linked => Err(undefined_type(name, start)),
            None => {
                let ty = self.ir.types.named_struct();
                self.named_types.insert(name, NamedType { ty, early_use: Some(start) });
                Ok(ty)
            }
        }
    }

    /// Takes `%name = type ...`.
    pub(super) fn type_definition(&mut self) -> Result<()> {
        let start = self.cursor;
        let name = self.type_name()?;
        self.cursor.expect(b'=')?;
        self.cursor.expect_word("type")?;
        let (fields, other) = match () {
            () if self.is_at_struct() => (Some(self.struct_fields(0)?), None),
            () if self.cursor.eat_word("opaque") => (None, None),
            () => (None, Some(self.ty()?)),
        };
        let ty = match (self.named_types.get(name), other) {
            (None, _) => other.unwrap_or_else(|| self.ir.types.named_struct()),
            (Some(&NamedType { ty, early_use: Some(_) }), None) => ty,
            (Some(NamedType { early_use: Some(_), .. }), Some(_)) => {
                return start.fail("only a struct may be used before its definition");
            }
            (Some(_), _) => {
                return start.fail(format!("the type {} is defined twice", Name::Text(name).with_sigil('%')));
            }
        };
        if let Some((fields, is_packed)) = fields {
            self.ir.types.set_fields(ty, &fields, is_packed);
        }
        self.named_types.insert(name, NamedType { ty, early_use: None });
        Ok(())
    }

    /// Fails at the first use of a type that has no definition.
    pub(super) fn check_named_types(&self) -> Result<()> {
        let undefined = self.named_types.iter().filter_map(|(&name, ty)| Some((ty.early_use?, name)));
        undefined.min().map_or(Ok(()), |(offset, name)| Err(undefined_type(name, offset)))
    }
}

fn undefined_type(name: &[u8], offset: u32) -> Box<Error> {
    Error::invalid(offset, format!("the type {} is not defined", Name::Text(name).with_sigil('%')))
}

//! Turns the initializer of a global into bytes and relocations.

use gcn_mir::{Global, Result, Value, ValueDef};

use super::{Class, Constant, ConstantId, Shape, Translator, TypeId};
use crate::error::unsupported;
use crate::limits;

/// The contents of a global as they are written.
struct Contents<'a> {
    bytes: Vec<u8>,
    global: &'a mut Global,
    /// How many bytes the module's initializers may still have.
    room: u64,
    is_defined: bool,
}

impl Contents<'_> {
    /// Writes the lowest `width` bits of `bits`, `shift` bits after the byte at `offset`.
    fn write(&mut self, offset: u64, shift: u32, bits: u64, width: u32) -> Result<()> {
        self.is_defined = true;
        let bits = u128::from(bits & u64::MAX >> (64 - width.min(64))) << (shift % 8);
        let used = (128 - bits.leading_zeros()).div_ceil(8) as usize;
        if used == 0 {
            return Ok(());
        }
        let start = offset + u64::from(shift / 8);
        if start + used as u64 > self.room {
            return unsupported(format_args!("over {} MiB of initializers", limits::INITIALIZER_BYTES >> 20));
        }
        let start = start as usize;
        self.bytes.resize(self.bytes.len().max(start + used), 0);
        for (old, new) in self.bytes[start..start + used].iter_mut().zip(bits.to_le_bytes()) {
            *old |= new;
        }
        Ok(())
    }
}

impl Translator {
    /// Fills in the contents of a global.
    pub(super) fn initialize(&mut self, global: &mut Global, ty: TypeId, id: ConstantId) -> Result<()> {
        let mut contents = Contents { bytes: Vec::new(), global, room: self.initializer_room, is_defined: false };
        self.write_constant(&mut contents, 0, ty, id, 0)?;
        self.initializer_room -= contents.bytes.len() as u64;
        contents.global.contents = contents.is_defined.then_some(contents.bytes);
        Ok(())
    }

    fn write_constant(&mut self, to: &mut Contents, offset: u64, ty: TypeId, id: ConstantId, depth: u32) -> Result<()> {
        let (found, constant) = self.constants.get(id)?;
        self.types.expect(found, ty)?;
        let depth = limits::deeper(depth, "constants")?;
        let data = self.types[ty];
        match (constant, data.shape) {
            (Constant::Undef, _) => {}
            (Constant::Zero, _) => to.is_defined = true,
            (Constant::Bits(bits), Shape::Number(number)) => to.write(offset, 0, bits, number.bits())?,
            (Constant::Data(words), Shape::Array(element, _))
                if let Shape::Number(number) = self.types[element].shape =>
            {
                let stride = self.types.layout(element)?.bytes;
                for (position, index) in (0..).zip(self.members(ty, words)?) {
                    to.write(offset + position * stride, 0, self.constants.words[index], number.bits())?;
                }
            }
            (Constant::List(members), _) if data.class == Class::Aggregate => {
                for (position, index) in (0..).zip(self.members(ty, members)?) {
                    let member = self.types.member(ty, position)?;
                    self.write_constant(to, offset + member.offset, member.ty, self.constants.operands[index], depth)?;
                }
            }
            _ if data.is_single() => {
                let value = self.constant_within(id, depth)?.value();
                self.budget.spend(data.mir.lanes() as usize)?;
                self.write_value(to, offset, 0, value)?;
            }
            _ => return unsupported(format_args!("this initializer of a {}", self.types.describe(ty))),
        }
        Ok(())
    }

    fn write_value(&self, to: &mut Contents, offset: u64, shift: u32, value: Value) -> Result<()> {
        let func = &self.body.builder.func;
        let ty = func.ty(value);
        let width = ty.scalar_bits();
        match func.def(value) {
            ValueDef::Undef => Ok(()),
            ValueDef::Constant(bits) => {
                (0..ty.lanes()).try_for_each(|lane| to.write(offset, shift + lane * width, bits, width))
            }
            ValueDef::Elements(_) => {
                let step = if ty.is_vector() { width } else { 64 };
                let mut elements = (0..).zip(func.elements(value));
                elements.try_for_each(|(index, &element)| self.write_value(to, offset, shift + index * step, element))
            }
            ValueDef::Address(symbol, addend) if width == 64 => {
                to.is_defined = true;
                to.global.pointers.push((offset + u64::from(shift / 8), symbol, addend.into()));
                Ok(())
            }
            _ => unsupported("an initializer that is neither a number nor a 64-bit address with an offset"),
        }
    }
}

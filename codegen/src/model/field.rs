//! Bit fields of instructions and of immediates.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};

use crate::tablegen::{Error, Record};

/// The first bit and the width of each piece, the least significant first, and then zeros.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct Field([(u8, u8); 3]);

impl Field {
    /// How many bits the longest instruction has, without a literal.
    pub const LIMIT: usize = 160;

    /// A field in one piece.
    pub fn new(low: u8, width: u8) -> Self {
        Self([(low, width), (0, 0), (0, 0)])
    }

    /// The field in `owner`'s field `name`, which is a record of class `At`.
    pub fn read(owner: Record<'_>, name: &str) -> Result<Self, Error> {
        let pieces: Vec<Vec<i64>> = owner.get::<Record>(name)?.get("Pieces")?;
        let mut field = Self::default();
        if pieces.len() > field.0.len() {
            return Err(owner.error("a field has at most three pieces"));
        }
        for (place, piece) in field.0.iter_mut().zip(pieces) {
            *place = match piece[..] {
                [low @ 0..160, width @ 1..=32] if low % 32 + width <= 32 => (low as u8, width as u8),
                _ => return Err(owner.error("a field's bits go from high to low, within one of five 32-bit words")),
            };
        }
        Ok(field)
    }

    /// Its bits, the least significant first.
    pub fn bits(self) -> impl Iterator<Item = usize> {
        self.0.into_iter().flat_map(|(low, width)| usize::from(low)..usize::from(low + width))
    }

    /// How many bits it has.
    pub fn width(self) -> u32 {
        self.0.iter().map(|piece| u32::from(piece.1)).sum()
    }

    /// Whether it can hold a value.
    pub fn holds(self, value: i64) -> bool {
        (0..1 << self.width()).contains(&value)
    }

    /// The first 128 bits of an instruction that has `value` here and zeros elsewhere.
    pub fn spread(self, value: i64) -> u128 {
        let ones = self.bits().enumerate().filter(|&(index, _)| value >> index & 1 != 0);
        ones.fold(0, |bits, (_, bit)| bits | 1_u128.checked_shl(bit as u32).unwrap_or(0))
    }

    /// Its value in the first 128 bits of an instruction.
    pub fn gather(self, bits: u128) -> i64 {
        let is_set = |bit: usize| bits.checked_shr(bit as u32).unwrap_or(0) & 1 != 0;
        self.bits().enumerate().fold(0, |value, (index, bit)| value | i64::from(is_set(bit)) << index)
    }
}

/// A constant expression of type `gcn_isa::encoding::Field`.
impl ToTokens for Field {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let lows = self.0.map(|piece| Literal::u8_unsuffixed(piece.0));
        let widths = self.0.map(|piece| Literal::u8_unsuffixed(piece.1));
        tokens.extend(quote!(Field { pieces: [#((#lows, #widths)),*] }));
    }
}

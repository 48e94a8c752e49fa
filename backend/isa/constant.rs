//! Constants as operands: the inline ones, which have operand codes, and literals, which follow the instruction.
//!
//! A constant is the bits that the operand reads, zero-extended. For a vector of more than 32 bits that is one element.

use crate::table::generated;
use crate::target::{Generations, Target};
use crate::types::{Type, TypeKind};

generated!("constants");

/// A floating-point number that has an operand code.
#[derive(Debug)]
pub struct InlineConstant {
    /// Its operand code.
    pub code: u8,
    /// How it is written for an operand of up to 32 bits, and for one of 64.
    pub text: [&'static str; 2],
    /// Its bits as an f16, a bf16, an f32 and an f64.
    bits: [u64; 4],
    lacking: Generations,
}

impl InlineConstant {
    /// The constant that an operand of this type reads as these bits.
    #[inline]
    pub fn find(ty: Type, bits: u64) -> Option<&'static Self> {
        let format = float_format(ty);
        INLINE_FLOATS.iter().find(|constant| constant.bits[format] == bits)
    }

    #[inline]
    fn exists_on(&self, target: Target) -> bool {
        self.lacking >> target.generation() & 1 == 0
    }
}

/// Which of an inline float's bit patterns an operand gets. A 16-bit integer gets that of an f32.
#[inline]
fn float_format(ty: Type) -> usize {
    match (ty.kind(), ty.scalar_bits()) {
        (TypeKind::Float, 16) => 0,
        (TypeKind::BFloat, _) => 1,
        (_, 64) => 3,
        _ => 2,
    }
}

impl Type {
    /// How many bits a constant for an operand of this type has: 16, 32 or 64.
    #[inline]
    pub const fn constant_bits(self) -> u32 {
        match self.scalar_bits() {
            64 => 64,
            16 if self.lanes() != 2 => 16,
            _ => 32,
        }
    }
}

/// The operand code that gives an operand of this type these bits, if there is one.
#[inline]
pub fn inline_code(target: Target, ty: Type, bits: u64) -> Option<u8> {
    let float = || InlineConstant::find(ty, bits).filter(|it| it.exists_on(target)).map(|it| it.code);
    let unused = 64 - ty.constant_bits();
    let integer = (bits << unused) as i64 >> unused;
    match integer {
        _ if bits << unused >> unused != bits => float(),
        0..=MOST_INTEGER => Some(ZERO_CODE + integer as u8),
        LEAST_INTEGER..0 => Some(ZERO_CODE + (MOST_INTEGER - integer) as u8),
        _ => float(),
    }
}

/// The code of a number that is an inline constant in every type.
#[inline]
pub(crate) fn small_number_code(bits: u64) -> Option<u8> {
    (bits <= MOST_INTEGER as u64).then(|| ZERO_CODE + bits as u8)
}

/// The bits that an operand code gives an operand of this type, if it is that of an inline constant.
#[inline]
pub fn inline_value(target: Target, ty: Type, code: u8) -> Option<u64> {
    let integer = match i64::from(code) - i64::from(ZERO_CODE) {
        ..0 => return None,
        position @ ..=MOST_INTEGER => position,
        position if MOST_INTEGER - position >= LEAST_INTEGER => MOST_INTEGER - position,
        _ => {
            return INLINE_FLOATS
                .iter()
                .find(|it| it.code == code && it.exists_on(target))
                .map(|it| it.bits[float_format(ty)]);
        }
    };
    Some(integer as u64 & u64::MAX >> (64 - ty.constant_bits()))
}

/// Whether an operand of this type can have these bits without a literal.
#[inline]
pub fn is_inline_constant(target: Target, ty: Type, bits: u64) -> bool {
    inline_code(target, ty, bits).is_some()
}

/// The literal that gives an operand of this type these bits, if there is one.
///
/// An f64 has the literal as its high word, and a 64-bit integer as its low word. An instruction that reads the integer
/// as signed extends the literal's sign, so only a literal below 2^31 means the same to all instructions.
#[inline]
pub fn literal_word(ty: Type, bits: u64) -> Option<u32> {
    match ty.scalar() {
        Type::F64 => (bits as u32 == 0).then_some((bits >> 32) as u32),
        _ => u32::try_from(bits).ok(),
    }
}

/// The literal that means these bits to every instruction with an operand of this type, if there is one.
#[inline]
pub fn exact_literal_word(ty: Type, bits: u64) -> Option<u32> {
    literal_word(ty, bits).filter(|&word| ty != Type::I64 || word as i32 >= 0)
}

/// The bits that a literal gives an operand of this type.
#[inline]
pub fn literal_value(ty: Type, word: u32) -> u64 {
    match ty.constant_bits() {
        16 => u64::from(word as u16),
        64 if ty.is_float() => u64::from(word) << 32,
        _ => word.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::{inline_code, inline_value, literal_word};
    use crate::{Target, Type};

    #[test]
    fn every_code_leads_back_to_itself() {
        let target = Target::new("gfx900", "").unwrap();
        for ty in ["i16", "f16", "bf16", "i32", "f32", "i64", "f64", "v2f16", "v2i16", "v2f32", "v8f16"] {
            let ty: Type = ty.parse().unwrap();
            let values: Vec<_> = (0..=255).filter_map(|code| Some((code, inline_value(target, ty, code)?))).collect();
            assert_eq!(values.len(), 81 + 9);
            assert!(values.iter().all(|&(code, bits)| inline_code(target, ty, bits) == Some(code)), "{ty}");
        }
    }

    #[test]
    fn the_type_decides_what_is_inline() {
        let target = Target::new("gfx900", "").unwrap();
        assert_eq!(inline_code(target, Type::F16, 0x3c00), Some(242));
        assert_eq!(inline_code(target, Type::F32, 0x3c00), None);
        assert_eq!(inline_code(target, Type::I32, 0xffff_fff0), Some(208));
        assert_eq!(inline_code(target, Type::I64, 0xffff_fff0), None);
    }

    #[test]
    fn an_f64_literal_is_the_high_word() {
        assert_eq!(literal_word(Type::F64, 3.0_f64.to_bits()), Some(0x4008_0000));
        assert_eq!(literal_word(Type::F64, 0.1_f64.to_bits()), None);
    }
}

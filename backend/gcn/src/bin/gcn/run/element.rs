//! The number types of typed arguments, and their text in both directions.

use std::fmt;
use std::str::FromStr;

use gcn_isa::{Type, TypeKind};
use half::{bf16, f16};

/// A number type, spelled `i8` to `i64`, `u8` to `u64`, `f16`, `bf16`, `f32` or `f64`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Element {
    ty: Type,
    unsigned: bool,
}

impl Element {
    /// The type of plain bytes.
    pub const BYTE: Self = Self { ty: Type::I8, unsigned: true };

    /// The size in bytes.
    pub fn size(self) -> usize {
        self.ty.bits() as usize / 8
    }

    /// The bytes of a number. Integers may be hexadecimal, and then give the bits.
    pub fn parse(self, text: &str) -> Result<Vec<u8>, String> {
        let text = text.trim();
        let bits = match self.ty {
            Type::F16 => text.parse().ok().map(|value| f16::from_f64(value).to_bits().into()),
            Type::BF16 => text.parse().ok().map(|value| bf16::from_f64(value).to_bits().into()),
            Type::F32 => text.parse().ok().map(|value: f32| value.to_bits().into()),
            Type::F64 => text.parse().ok().map(f64::to_bits),
            _ => self.parse_integer(text),
        };
        let bits = bits.ok_or_else(|| format!("`{text}` is not a number that fits {self}"))?;
        Ok(bits.to_le_bytes()[..self.size()].to_vec())
    }

    fn parse_integer(self, text: &str) -> Option<u64> {
        let (value, unsigned) = match text.strip_prefix("0x") {
            Some(digits) => (i128::from_str_radix(digits, 16).ok()?, true),
            None => (text.parse().ok()?, self.unsigned),
        };
        let count = 1 << self.ty.bits();
        let least = if unsigned { 0 } else { -count / 2 };
        (least..least + count).contains(&value).then_some(value as u64)
    }

    /// The text of the number in `bytes`.
    pub fn show(self, bytes: &[u8]) -> String {
        let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        let unused = 64 - self.ty.bits();
        match self.ty {
            Type::F16 => show_float(f16::from_bits(bits as u16).to_f32()),
            Type::BF16 => show_float(bf16::from_bits(bits as u16).to_f32()),
            Type::F32 => show_float(f32::from_bits(bits as u32)),
            Type::F64 => show_float(f64::from_bits(bits)),
            _ if self.unsigned => bits.to_string(),
            _ => ((bits << unused) as i64 >> unused).to_string(),
        }
    }

    /// NumPy's name for the type. It has no bf16, whose bits are given as integers.
    pub fn numpy_type(self) -> String {
        let kind = match self.ty.kind() {
            TypeKind::Float => 'f',
            TypeKind::Int if !self.unsigned => 'i',
            TypeKind::Int | TypeKind::BFloat => 'u',
        };
        format!("<{kind}{}", self.size())
    }
}

/// The shortest text that reads back as the same number, with an exponent where that is shorter.
fn show_float(value: impl fmt::Debug) -> String {
    format!("{value:?}").trim_end_matches(".0").to_owned()
}

impl FromStr for Element {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let ty: Type = text.replacen('u', "i", 1).parse()?;
        let is_number = !ty.is_vector() && [8, 16, 32, 64].contains(&ty.bits());
        is_number.then_some(Self { ty, unsigned: text.starts_with('u') }).ok_or(())
    }
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.unsigned { write!(f, "u{}", self.ty.bits()) } else { write!(f, "{}", self.ty) }
    }
}

#[cfg(test)]
mod tests {
    use super::Element;

    fn round_trip(ty: &str, text: &str) -> Result<String, String> {
        let element: Element = ty.parse().unwrap();
        element.parse(text).map(|bytes| element.show(&bytes))
    }

    #[test]
    fn numbers_read_back_as_written() {
        let cases = [("i8", "-128"), ("u64", "18446744073709551615"), ("f16", "0.5"), ("bf16", "-3"), ("f32", "1e30")];
        for (ty, text) in cases {
            assert_eq!(round_trip(ty, text).unwrap(), text);
        }
    }

    #[test]
    fn hexadecimal_gives_the_bits() {
        assert_eq!(round_trip("i16", "0xffff").unwrap(), "-1");
    }

    #[test]
    fn a_number_that_does_not_fit_is_refused() {
        for (ty, text) in [("i8", "128"), ("u8", "-1"), ("i32", "1.5"), ("f32", "one"), ("u16", "0x10000")] {
            assert!(round_trip(ty, text).is_err(), "{ty}:{text}");
        }
    }

    #[test]
    fn only_numbers_are_element_types() {
        assert!(["i1", "v2f16", "u24", "f8", ""].iter().all(|name| name.parse::<Element>().is_err()));
    }
}

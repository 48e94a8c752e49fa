//! Symbols and relocations as assembly spells them.

use std::fmt::{self, Write};

use gcn_isa::Reg;

use crate::object::{Object, Relocation, RelocationKind};

/// A symbol's name, in quotes if it needs them.
pub(super) struct Name<'a>(pub &'a str);

impl fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain = self.0.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.$".contains(&byte))
            && self.0.strip_prefix('.').unwrap_or(self.0).starts_with(|it: char| it.is_ascii_alphabetic() || it == '_');
        if is_plain {
            return f.write_str(self.0);
        }
        f.write_char('"')?;
        for character in self.0.chars() {
            match character {
                '"' | '\\' => write!(f, "\\{character}")?,
                '\n' => f.write_str("\\n")?,
                _ => f.write_char(character)?,
            }
        }
        f.write_char('"')
    }
}

/// A string, in quotes.
pub(super) struct Text<'a>(pub &'a str);

impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for character in self.0.chars() {
            match character {
                '"' | '\\' => write!(f, "\\{character}")?,
                _ if character.is_ascii_control() => write!(f, "\\{:03o}", character as u8)?,
                _ => f.write_char(character)?,
            }
        }
        f.write_char('"')
    }
}

/// The expression that makes an assembler leave a relocation.
pub(super) struct Reference<'a> {
    pub object: &'a Object,
    pub relocation: &'a Relocation,
    /// Whether it stands in an instruction, where a bare symbol is relative, and a name may be taken for a register.
    pub is_operand: bool,
}

impl fmt::Display for Reference<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Relocation { kind, symbol, addend, .. } = *self.relocation;
        let name = &self.object[symbol].name;
        if self.is_operand && may_be_operand(name) {
            write!(f, "({}{})", Name(name), kind.suffix())?;
        } else {
            write!(f, "{}{}", Name(name), kind.suffix())?;
        }
        if addend != 0 {
            write!(f, "{addend:+}")?;
        }
        match kind {
            RelocationKind::Rel32 if !self.is_operand => f.write_str("-."),
            RelocationKind::Abs32 if self.is_operand => f.write_str("-0"),
            _ => Ok(()),
        }
    }
}

/// Whether an operand that starts with this name may be read as a register, or as a modifier such as `abs`.
fn may_be_operand(name: &str) -> bool {
    let stem = name.trim_end_matches(|it: char| it.is_ascii_digit());
    name.parse::<Reg>().is_ok()
        || name.starts_with("src_")
        || matches!(stem, "v" | "s" | "a" | "acc" | "ttmp" | "abs" | "neg" | "sext" | "lit" | "off" | "tba" | "tma")
}

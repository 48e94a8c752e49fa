//! The kinds of relocation: their ELF numbers, their spelling in assembly and the values they stand for.

use super::SymbolId;
use crate::descriptor::Descriptor;

/// A field of a section that depends on a symbol's address. The field itself holds zeros.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Relocation {
    /// Where the field starts.
    pub offset: u64,
    /// How its value is computed.
    pub kind: RelocationKind,
    /// The symbol.
    pub symbol: SymbolId,
    /// What is added to the symbol's address, or to that of its GOT entry.
    pub addend: i64,
}

impl Relocation {
    /// The relocation that points the descriptor at `offset` to its kernel's first instruction.
    pub fn of_entry(offset: u64, kernel: SymbolId) -> Self {
        let field = Descriptor::ENTRY_OFFSET_AT as u64;
        Self { offset: offset + field, kind: RelocationKind::Rel64, symbol: kernel, addend: field as i64 }
    }
}

/// How a field is computed from `S`, the symbol's address plus the addend, and `P`, the field's own address.
///
/// The numbers are ELF's `R_AMDGPU_*`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum RelocationKind {
    /// The low word of `S`.
    Abs32Lo = 1,
    /// The high word of `S`.
    Abs32Hi = 2,
    /// `S`.
    Abs64 = 3,
    /// `S - P` in 32 bits.
    Rel32 = 4,
    /// `S - P`.
    Rel64 = 5,
    /// `S` in 32 bits.
    Abs32 = 6,
    /// [`Self::Rel32`] of the symbol's GOT entry.
    GotPcRel = 7,
    /// [`Self::Rel32Lo`] of the symbol's GOT entry.
    GotPcRel32Lo = 8,
    /// [`Self::Rel32Hi`] of the symbol's GOT entry.
    GotPcRel32Hi = 9,
    /// The low word of `S - P`.
    Rel32Lo = 10,
    /// The high word of `S - P`.
    Rel32Hi = 11,
    /// The load address plus the addend. Only a loader sees it.
    Relative64 = 13,
    /// A branch's distance in words, from the next instruction.
    Rel16 = 14,
}

/// Every kind, with what follows a symbol's name in assembly to ask for it.
const KINDS: [(RelocationKind, &str); 13] = [
    (RelocationKind::Abs32Lo, "@abs32@lo"),
    (RelocationKind::Abs32Hi, "@abs32@hi"),
    (RelocationKind::Abs64, ""),
    (RelocationKind::Rel32, ""),
    (RelocationKind::Rel64, "@rel64"),
    (RelocationKind::Abs32, ""),
    (RelocationKind::GotPcRel, "@gotpcrel"),
    (RelocationKind::GotPcRel32Lo, "@gotpcrel32@lo"),
    (RelocationKind::GotPcRel32Hi, "@gotpcrel32@hi"),
    (RelocationKind::Rel32Lo, "@rel32@lo"),
    (RelocationKind::Rel32Hi, "@rel32@hi"),
    (RelocationKind::Relative64, ""),
    (RelocationKind::Rel16, ""),
];

impl RelocationKind {
    /// The kind with this ELF number.
    pub fn from_elf(number: u32) -> Option<Self> {
        KINDS.iter().map(|&(kind, _)| kind).find(|&kind| kind as u32 == number)
    }

    /// The kind that a suffix such as `@rel32@lo` asks for.
    pub fn from_suffix(suffix: &str) -> Option<Self> {
        KINDS.iter().find(|(_, its)| !its.is_empty() && its.eq_ignore_ascii_case(suffix)).map(|&(kind, _)| kind)
    }

    /// What follows the symbol's name in assembly. It is empty where the field's place implies the kind.
    pub fn suffix(self) -> &'static str {
        KINDS.iter().find(|&&(kind, _)| kind == self).map_or("", |&(_, suffix)| suffix)
    }

    /// The size of the field in bytes.
    pub fn size(self) -> usize {
        match self {
            Self::Rel16 => 2,
            Self::Abs64 | Self::Rel64 | Self::Relative64 => 8,
            _ => 4,
        }
    }

    /// Whether it stands for the symbol's GOT entry.
    pub fn uses_got(self) -> bool {
        matches!(self, Self::GotPcRel | Self::GotPcRel32Lo | Self::GotPcRel32Hi)
    }

    /// Whether the value stays the same wherever the object is loaded.
    pub fn is_relative(self) -> bool {
        !matches!(self, Self::Abs32Lo | Self::Abs32Hi | Self::Abs32 | Self::Abs64 | Self::Relative64)
    }

    /// Takes the addend out of the field that starts `bytes`. Objects that are not for HSA keep it there.
    pub(crate) fn take_addend(self, bytes: &mut [u8]) -> i64 {
        let mut whole = [0; 8];
        whole[8 - self.size()..].swap_with_slice(&mut bytes[..self.size()]);
        i64::from_le_bytes(whole) >> (64 - 8 * self.size())
    }

    /// Fills in the field that starts `bytes` and lies at `place`. Fails if the value or the field does not fit.
    pub(crate) fn apply(self, bytes: &mut [u8], place: u64, target: u64) -> Option<()> {
        let value = if self.is_relative() { target.wrapping_sub(place) } else { target } as i64;
        let field = match self {
            Self::Abs32Hi | Self::Rel32Hi | Self::GotPcRel32Hi => value >> 32,
            Self::Rel32 | Self::GotPcRel => i32::try_from(value).ok()?.into(),
            Self::Abs32 if !(i32::MIN.into()..=u32::MAX.into()).contains(&value) => return None,
            Self::Rel16 if value % 4 != 0 => return None,
            Self::Rel16 => i16::try_from(value / 4 - 1).ok()?.into(),
            _ => value,
        };
        bytes.get_mut(..self.size())?.copy_from_slice(&field.to_le_bytes()[..self.size()]);
        Some(())
    }
}

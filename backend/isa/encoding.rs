//! Where an instruction's operands and modifiers are in its bits: the tables behind `gcn-mc`.
//!
//! A [`Layout`] is a form of `defs/formats/` applied to one list of operands. Many instructions share one, and differ
//! only in the number that goes in its opcode field.

use crate::notation::{Modifier, Notation};
use crate::opcode::Opcode;
use crate::operand::{Accepts, SourceMods};
use crate::reg::{Reg, RegFile};
use crate::table::{Span, Text, generated};
use crate::target::{Feature, Target};
use crate::types::{Type, TypeKind};

generated!("encodings");

/// Bits of an instruction, counted from its start. Nearly always they are in one piece.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Field {
    /// The first bit and the width of each piece, the least significant first, and then zeros. Each is within one word.
    pub(crate) pieces: [(u8, u8); 3],
}

impl Field {
    /// A field in one piece.
    #[inline]
    pub const fn new(low: u8, width: u8) -> Self {
        Self { pieces: [(low, width), (0, 0), (0, 0)] }
    }

    /// The first bit and the width of each piece, the least significant first.
    #[inline]
    pub fn pieces(self) -> impl Iterator<Item = (u8, u8)> {
        self.pieces.into_iter().take_while(|piece| piece.1 != 0)
    }

    /// How many bits it has.
    #[inline]
    pub const fn width(self) -> u8 {
        self.pieces[0].1 + self.pieces[1].1 + self.pieces[2].1
    }

    /// The greatest value that it holds.
    #[inline]
    pub const fn max(self) -> u32 {
        ones(self.width())
    }

    /// Its value in an instruction.
    #[inline]
    pub fn read(self, words: &[u32]) -> u32 {
        let piece = |(low, width): (u8, u8)| words[usize::from(low / 32)] >> (low % 32) & ones(width);
        match self.pieces {
            [first, (_, 0), _] => piece(first),
            [first, second, third] => piece(first) | (piece(second) | piece(third) << second.1) << first.1,
        }
    }

    /// Replaces its value in an instruction by the low bits of `value`.
    #[inline]
    pub fn write(self, words: &mut [u32], value: u32) {
        let mut piece = |(low, width): (u8, u8), value: u32| {
            let word = &mut words[usize::from(low / 32)];
            *word = *word & !(ones(width) << (low % 32)) | (value & ones(width)) << (low % 32);
        };
        let [first, second, third] = self.pieces;
        piece(first, value);
        if second.1 != 0 {
            piece(second, value >> first.1);
            piece(third, value >> first.1 >> second.1);
        }
    }

    /// Its value in an immediate.
    #[inline]
    pub fn extract(self, immediate: u32) -> u32 {
        self.read(&[immediate])
    }

    /// The immediate with its value replaced.
    #[inline]
    pub fn insert(self, immediate: u32, value: u32) -> u32 {
        let mut words = [immediate];
        self.write(&mut words, value);
        words[0]
    }
}

#[inline]
const fn ones(width: u8) -> u32 {
    ((1_u64 << width) - 1) as u32
}

/// The place of one operand.
#[derive(Debug)]
pub struct Slot {
    /// How the operand becomes bits.
    pub codec: Codec,
    /// Where those go.
    pub field: Field,
    /// The operand's type.
    pub ty: Type,
    /// What may stand there in this form.
    pub accepts: Accepts,
    /// What decides the size of a register there.
    pub sizing: Sizing,
    /// That size if it is fixed, in wave32 and in wave64.
    pub dwords: [u8; 2],
    /// The modifiers that it takes.
    pub mods: SourceMods,
    /// For each of those, by its position in [`SourceMods`], the bit of the instruction that it flips.
    pub mod_bits: [u8; 8],
    /// The bit that the codec names, or else the one that is set for an AGPR. Operands that share it must agree on it.
    pub extra_bit: Option<u8>,
    /// The operand that a [`Codec::SameRegister`] repeats.
    pub same_as: u8,
    /// How an immediate is written.
    pub notation: Notation,
    /// Whether a VGPR there is half of one, on the targets where halves are registers.
    pub is_half: bool,
    /// Whether the top bit of the VGPR's number selects the half, so that only v0 to v127 can be named.
    pub half_in_field: bool,
    refused: Span,
}

impl Slot {
    /// The named registers that cannot stand there, nor their halves.
    #[inline]
    pub fn refused(&self) -> &'static [Reg] {
        self.refused.of(&REFUSED)
    }
}

impl Form {
    /// The forms of the two halves of a pair: VOPD, which is shorter, and then VOPD3.
    pub const PAIRS: [[Self; 2]; 2] = [[Self::DualX, Self::DualY], [Self::Dual3X, Self::Dual3Y]];

    /// Whether it is half of a pair.
    #[inline]
    pub fn is_dual(self) -> bool {
        matches!(self, Self::DualX | Self::DualY | Self::Dual3X | Self::Dual3Y)
    }

    /// Whether it is the second half of a pair.
    #[inline]
    pub fn is_second(self) -> bool {
        matches!(self, Self::DualY | Self::Dual3Y)
    }
}

/// What a [`Slot`] makes of the usual operands, which have no modifiers. For any other its full rules decide.
#[derive(Clone, Copy, Debug)]
pub struct Shortcut {
    word: u8,
    shift: u8,
    /// The ones of its field. A slot with no bits has none.
    mask: u16,
    /// The units of an SGPR and of a VGPR. Zero where it takes none.
    units: [u8; 2],
    /// What a VGPR's code counts from, and how many VGPRs it can name.
    first_vgpr_code: u16,
    vgprs: u16,
    takes: Takes,
}

/// What else a [`Shortcut`] takes.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum Takes {
    Nothing,
    Anything,
    Vcc,
    SmallNumbers,
}

impl Shortcut {
    const fn of(slot: &Slot, is_wave64: bool) -> Self {
        let [(low, width), (_, more), _] = slot.field.pieces;
        let is_code = matches!(slot.codec, Codec::Code);
        let is_plain = more == 0 && width <= 16 && matches!(slot.sizing, Sizing::Type) && slot.extra_bit.is_none();
        let has_sgprs = is_plain && is_code && slot.accepts.contains(Accepts::SGPR) && width >= 7;
        let has_vgprs = is_plain
            && (is_code || matches!(slot.codec, Codec::Index))
            && slot.accepts.contains(Accepts::VGPR)
            && width >= 8 + is_code as u8;
        let units = 2 * slot.dwords[is_wave64 as usize];
        Self {
            word: low / 32,
            shift: low % 32,
            mask: ones(width) as u16,
            units: [units * has_sgprs as u8, units * has_vgprs as u8],
            first_vgpr_code: FIRST_VGPR_CODE as u16 * is_code as u16,
            vgprs: if slot.half_in_field { 128 } else { 256 },
            takes: match slot.codec {
                Codec::Implicit => Takes::Anything,
                Codec::ShownVcc | Codec::HiddenVcc => Takes::Vcc,
                Codec::Code if is_plain && width >= 8 && slot.accepts.contains(Accepts::INLINE) => Takes::SmallNumbers,
                _ => Takes::Nothing,
            },
        }
    }

    /// Puts a register in an instruction's words, or says that the full rules must decide.
    #[inline]
    pub fn write_register(&self, target: Target, reg: Reg, words: &mut [u32]) -> bool {
        let is_vector = reg.first_unit() >= RegFile::Vector.first_unit();
        let count = reg.unit_count();
        if count != self.units[usize::from(is_vector)].into() {
            let vcc = if target.wave_size() == 64 { Reg::VCC } else { Reg::VCC_LO };
            return self.takes == Takes::Anything || self.takes == Takes::Vcc && reg == vcc;
        }
        let (first, registers, first_code) = if is_vector {
            (reg.first_unit() - RegFile::Vector.first_unit(), self.vgprs, self.first_vgpr_code)
        } else {
            (reg.first_unit(), target.processor().addressable_sgprs as u16, 0)
        };
        let step = if count > 2 { target.alignment(reg.file(), count) } else { 2 };
        let fits = count != 0 && first + count <= 2 * registers && first & (step - 1) == 0;
        if fits {
            self.write(first / 2 + first_code, words);
        }
        fits
    }

    /// The same for a constant.
    #[inline]
    pub fn write_constant(&self, bits: u64, words: &mut [u32]) -> bool {
        let Some(code) = crate::constant::small_number_code(bits).filter(|_| self.takes == Takes::SmallNumbers) else {
            return false;
        };
        self.write(code.into(), words);
        true
    }

    #[inline]
    fn write(&self, code: u16, words: &mut [u32]) {
        let word = &mut words[usize::from(self.word)];
        *word = *word & !(u32::from(self.mask) << self.shift) | u32::from(code) << self.shift;
    }
}

/// The place of one modifier.
#[derive(Debug)]
pub struct ModifierSlot {
    /// Which one it is.
    pub modifier: Modifier,
    /// Its bits. A list of the operands' modifiers has none of its own.
    pub field: Field,
    /// How it is written.
    pub notation: Notation,
    /// Whether the field is two's complement.
    pub is_signed: bool,
    /// Whether it is printed even if it has its default.
    pub is_always_shown: bool,
    /// The bits of its value that the layout fixes as ones.
    pub implied: u8,
    /// For a list such as `op_sel`, the operand modifier that it shows.
    pub listed: SourceMods,
    list: Span,
}

impl ModifierSlot {
    /// For a list such as `op_sel`, the operand that each entry is about.
    #[inline]
    pub fn operands(&self) -> &'static [u8] {
        self.list.of(&BYTES)
    }
}

/// The bits of an instruction in one form.
#[derive(Debug)]
pub struct Layout {
    /// The form.
    pub form: Form,
    /// The number of 32-bit words, without a literal.
    pub words: u8,
    /// The words before any operand, modifier or opcode is put in.
    pub base: [u32; 4],
    /// The bits of `base` that identify the layout.
    pub mask: [u32; 4],
    /// The bits of the first word that give the format and the opcode.
    pub key_mask: u32,
    /// Where the opcode's number goes.
    pub opcode: Field,
    /// The bit of each [`Modifier`] that has a slot.
    pub modifier_set: u128,
    /// The bit of each of those whose field is not zero where the modifier is absent.
    pub defaulted: u128,
    /// The bit of each of those that must be there.
    pub required: u128,
    /// How many operands assembly text has.
    pub shown: u8,
    /// The operand modifiers that are written in lists, and not on the operands.
    pub listed: SourceMods,
    /// The further rules that operands must obey.
    pub rules: Rules,
    suffix: Text,
    slots: Span,
    modifiers: Span,
    addresses: Span,
}

impl Layout {
    /// What is printed after the mnemonic, such as `_e32`.
    #[inline]
    pub fn suffix(&self) -> &'static str {
        self.suffix.get()
    }

    /// The place of each of the opcode's operands.
    #[inline]
    pub fn slots(&self) -> impl ExactSizeIterator<Item = &'static Slot> + Clone + use<> {
        self.slots.of(&SLOT_LISTS).iter().map(|&index| &SLOTS[usize::from(index)])
    }

    /// The shortcut of each.
    #[inline]
    pub fn shortcuts(&self, target: Target) -> &'static [Shortcut] {
        const fn all(is_wave64: bool) -> [Shortcut; SLOT_LISTS.len()] {
            let mut shortcuts = [Shortcut::of(&SLOTS[0], is_wave64); _];
            let mut index = 0;
            while index < SLOT_LISTS.len() {
                shortcuts[index] = Shortcut::of(&SLOTS[SLOT_LISTS[index] as usize], is_wave64);
                index += 1;
            }
            shortcuts
        }
        static SHORTCUTS: [[Shortcut; SLOT_LISTS.len()]; 2] = [all(false), all(true)];
        self.slots.of(&SHORTCUTS[usize::from(target.wave_size() == 64)])
    }

    /// The place of the operand at this position.
    #[inline]
    pub fn slot(&self, operand: usize) -> &'static Slot {
        &SLOTS[usize::from(self.slots.of(&SLOT_LISTS)[operand])]
    }

    /// The places of the modifiers, in the order in which they are printed.
    #[inline]
    pub fn modifiers(&self) -> impl ExactSizeIterator<Item = &'static ModifierSlot> + Clone + use<> {
        self.modifiers.of(&MODIFIER_LISTS).iter().map(|&index| &MODIFIER_SLOTS[usize::from(index)])
    }

    /// Whether a literal in one of its slots can have 64 bits.
    #[inline]
    pub fn takes_wide_literal(&self, target: Target, slot: &Slot) -> bool {
        target.has(Feature::WideLiterals) && self.words == 1 && slot.ty.scalar_bits() == 64
    }

    /// Whether its literal always has 64 bits.
    pub fn has_wide_constant(&self) -> bool {
        self.slots().any(|slot| slot.codec == Codec::Literal && slot.ty.scalar_bits() == 64)
    }

    /// The byte for each register of a [`Codec::AddressList`].
    #[inline]
    pub fn address_fields(&self) -> impl ExactSizeIterator<Item = Field> + use<> {
        self.addresses.of(&BYTES).iter().map(|&low| Field::new(low, 8))
    }
}

/// One way to encode an instruction.
#[derive(Clone, Copy, Debug)]
pub struct Encoding {
    /// Where everything goes.
    pub layout: &'static Layout,
    /// What goes in the opcode field.
    pub number: u16,
}

impl Opcode {
    /// Whether the target has it in a form.
    #[inline]
    pub fn has_form(self, target: Target, form: Form) -> bool {
        const COUNT: usize = Opcode::COUNT * Target::GENERATIONS;
        // The layouts are large, and would each be a miss of the cache.
        static FORMS: [u16; COUNT] = {
            let mut forms = [0; COUNT];
            let mut index = 0;
            let mut row = 0;
            while index < COUNT {
                while row < ENCODING_STARTS[index + 1] as usize {
                    forms[index] |= 1 << LAYOUTS[ENCODINGS[row] as usize >> 16].form as u8;
                    row += 1;
                }
                index += 1;
            }
            forms
        };
        FORMS[target.generation() * Opcode::COUNT + self.index()] >> form as u8 & 1 != 0 && target.meets_needs(self)
    }
}

impl Target {
    /// The ways in which the target encodes an instruction, the preferred one first.
    #[inline]
    pub fn encodings(self, opcode: Opcode) -> impl Iterator<Item = Encoding> + Clone + use<> {
        let rows = match self.meets_needs(opcode) {
            true => {
                let index = self.generation() * Opcode::COUNT + opcode.index();
                &ENCODINGS[ENCODING_STARTS[index] as usize..ENCODING_STARTS[index + 1] as usize]
            }
            false => &[],
        };
        rows.iter().map(|&row| Encoding { layout: &LAYOUTS[row as usize >> 16], number: row as u16 })
    }
}

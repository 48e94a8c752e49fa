//! Reads the sources of vector instructions, one 32-bit word of all lanes at a time, through their modifiers.

use gcn_isa::encoding::Form;
use gcn_isa::eval::{F16, Float, Scalar};
use gcn_isa::{Feature, Flags, Modifier, Reg, RegFile, SourceMods, Target, Type, is_inline_constant};
use gcn_mc::{Inst, Operand, OperandKind};

use super::kernel::{Control, for_lanes};
use crate::wave::{Lanes, Wave};

/// Where a word is.
#[derive(Clone, Copy)]
enum Origin {
    /// A row of [`Wave::vectors`].
    Vector(usize),
    /// An index of [`Wave::scalars`].
    Scalar(usize),
    Constant(u32),
    /// Each lane's bit of a lane mask.
    Mask(Reg),
    LaneId,
}

/// Some bits of a word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Field {
    pub shift: u32,
    pub width: u32,
}

impl Field {
    pub const WHOLE: Self = Self { shift: 0, width: 32 };

    /// The lower or the upper half.
    pub fn half(is_high: bool) -> Self {
        Self { shift: 16 * u32::from(is_high), width: 16 }
    }

    /// What a selector of SDWA stands for: one of four bytes, one of two halves, or all.
    pub fn of_sdwa(selector: i32) -> Option<Self> {
        match selector {
            0..4 => Some(Self { shift: 8 * selector as u32, width: 8 }),
            4 | 5 => Some(Self::half(selector == 5)),
            6 => Some(Self::WHOLE),
            _ => None,
        }
    }

    /// Its bits, in their place.
    pub fn mask(self) -> u32 {
        u32::MAX >> (32 - self.width) << self.shift
    }
}

/// How a word's bits are rearranged.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Shuffle {
    None,
    /// Moves a field to the bottom, and widens it with its sign or with zeros.
    Extract(Field, bool),
    /// Makes the low and the high half of the bits from these shifts on.
    Halves(u32, u32),
    /// Converts the half-precision number at this shift to single precision.
    Widen(u32),
    /// The same for a bf16.
    WidenBf16(u32),
}

/// One word of a source.
#[derive(Clone, Copy)]
pub struct Word {
    origin: Origin,
    shuffle: Shuffle,
    /// The sign bits to clear, and those to flip after that.
    clear: u32,
    flip: u32,
}

/// The bits of a source that is a constant or the null register.
pub fn constant(inst: &Inst, index: usize) -> Option<u64> {
    match inst.operands[index].kind {
        OperandKind::Imm(bits) => {
            let is_literal_of_i64 = inst.opcode.operands()[index].ty == Type::I64
                && bits >> 32 == 0
                && !inst.operands[index].mods.contains(SourceMods::WIDE_LITERAL);
            let is_signed = is_literal_of_i64 && inst.opcode.flags().contains(Flags::SIGNED_LITERAL);
            Some(if is_signed { bits as i32 as u64 } else { bits })
        }
        OperandKind::Reg(reg) if reg.file() == RegFile::Scalar && reg.index() == Reg::NULL.index() => Some(0),
        _ => None,
    }
}

/// The words of a source as they are, without modifiers. A constant fills each element of a wide vector.
pub fn plain_words(target: Target, inst: &Inst, index: usize) -> Option<Vec<Word>> {
    let info = &inst.opcode.operands()[index];
    let ty = info.type_on(target);
    let origin = |word: usize| match (constant(inst, index), inst.operands[index].as_reg()) {
        (Some(bits), _) => Some(Origin::Constant(constant_word(target, inst, index, bits, word))),
        (None, Some(reg)) if info.is_mask => Some(Origin::Mask(reg)),
        (None, Some(reg)) if reg.file() == RegFile::Scalar => Some(Origin::Scalar(usize::from(reg.index()) + word)),
        (None, Some(reg)) => (word < reg.dwords().into()).then(|| Origin::Vector(Wave::row(reg) + word)),
        (None, None) => None,
    };
    let count = match inst.operands[index].as_reg() {
        Some(reg) if ty.bits() > 64 && reg.file() != RegFile::Scalar => reg.dwords().into(),
        _ => ty.bits().div_ceil(32) as usize,
    };
    (0..count).map(|word| origin(word).map(Word::new)).collect()
}

fn constant_word(target: Target, inst: &Inst, index: usize, bits: u64, word: usize) -> u32 {
    let ty = inst.opcode.operands()[index].type_on(target);
    let is_inline = is_inline_constant(target, ty, bits) && !inst.operands[index].mods.contains(SourceMods::LITERAL);
    let repeats = is_inline && inst.opcode.flags().contains(Flags::REPEATS_INLINE) && target.has(Feature::True16);
    match (ty.scalar_bits(), ty.lanes()) {
        (64, _) => (bits >> (word % 2 * 32)) as u32,
        (16, lanes) if lanes > 2 || (lanes == 2 && repeats) => (bits as u32 & 0xffff) * 0x1_0001,
        // A packed pair of words reads a constant as a 64-bit operand would, but with the bits of a 32-bit one.
        (32, 2) if word == 1 && inst.opcode.flags().contains(Flags::PACKED) => {
            if (-16..0).contains(&(bits as i32)) {
                u32::MAX
            } else {
                0
            }
        }
        _ => bits as u32,
    }
}

/// The words of a source, with its modifiers.
pub fn words(target: Target, inst: &Inst, index: usize) -> Option<Vec<Word>> {
    let ty = inst.opcode.operands()[index].type_on(target);
    let operand = inst.operands[index];
    let mut words = plain_words(target, inst, index)?;
    let has = |mods| operand.mods.contains(mods);
    let is_packed = inst.opcode.flags().contains(Flags::PACKED);
    if is_packed && ty.lanes() == 2 && ty.bits() == 64 {
        if target.has(Feature::PackedScalarRepeats) && operand.as_reg().is_none_or(|reg| reg.file() == RegFile::Scalar)
        {
            words[1] = words[0];
        }
        words = vec![words[usize::from(has(SourceMods::HIGH))], words[usize::from(!has(SourceMods::LOW_FOR_HIGH))]];
    } else if ty.bits() <= 32 {
        words[0].shuffle = shuffle(inst, index, ty, operand)?;
    }
    // In a packed instruction, `neg_lo` on a word of small integers says that they are signed.
    if is_packed && ty == Type::I32 {
        return Some(words);
    }
    for element in 0..ty.lanes() {
        let sign = (element + 1) * ty.scalar_bits() - 1;
        let negates = has(if is_packed && element == 1 { SourceMods::NEG_HI } else { SourceMods::NEG });
        if let Some(word) = words.get_mut(sign as usize / 32) {
            word.clear |= u32::from(has(SourceMods::ABS)) << (sign % 32);
            word.flip |= u32::from(negates) << (sign % 32);
        }
    }
    Some(words)
}

/// The bits that SDWA selects of a source, if the instruction has that form and the source is one of its two.
pub fn sdwa_field(inst: &Inst, index: usize) -> Option<Option<Field>> {
    let selector = match inst.opcode.operands()[index].name() {
        "a" if inst.form == Some(Form::Sdwa) => Modifier::Src0Sel,
        "b" if inst.form == Some(Form::Sdwa) => Modifier::Src1Sel,
        _ => return Some(None),
    };
    Field::of_sdwa(inst.modifier(selector)).map(Some)
}

fn shuffle(inst: &Inst, index: usize, ty: Type, operand: Operand) -> Option<Shuffle> {
    let has = |mods| operand.mods.contains(mods);
    let high = Field::half(operand.is_high());
    Some(match sdwa_field(inst, index)? {
        Some(Field::WHOLE) => Shuffle::None,
        Some(field) => Shuffle::Extract(field, has(SourceMods::SEXT)),
        None if has(SourceMods::HALF) => match operand.as_imm() {
            Some(bits) if !has(SourceMods::LITERAL) && is_inline_float(bits) => Shuffle::None,
            _ if inst.opcode.flags().contains(Flags::MIXES_BF16) => Shuffle::WidenBf16(high.shift),
            _ => Shuffle::Widen(high.shift),
        },
        None if ty.lanes() == 2 && inst.opcode.flags().contains(Flags::PACKED) => {
            match (high.shift, Field::half(!has(SourceMods::LOW_FOR_HIGH)).shift) {
                (0, 16) => Shuffle::None,
                (low, high) => Shuffle::Halves(low, high),
            }
        }
        None if operand.is_high() && inst.opcode.operands()[index].is_half => Shuffle::Extract(high, false),
        None => Shuffle::None,
    })
}

/// Whether a source of a mixed-precision instruction is a constant such as 1.0, which is that in either precision.
fn is_inline_float(bits: u64) -> bool {
    gcn_isa::InlineConstant::find(Type::F32, bits).is_some()
}

impl Word {
    fn new(origin: Origin) -> Self {
        Self { origin, shuffle: Shuffle::None, clear: 0, flip: 0 }
    }

    /// The word that a control stands for, if vector instructions have it.
    pub fn of_control(inst: &Inst, control: Control) -> Option<Self> {
        let is_signed = |name| inst.operand(name).map(|operand| operand.mods.contains(SourceMods::NEG).into());
        Some(Self::new(match control {
            Control::LaneId => Origin::LaneId,
            Control::ASigned => Origin::Constant(is_signed("a")?),
            Control::BSigned => Origin::Constant(is_signed("b")?),
            Control::TruthTable => Origin::Constant(inst.modifier(Modifier::Bitop3) as u32),
            Control::Exec32 | Control::Exec64 => return None,
        }))
    }

    /// The row of [`Wave::vectors`] that holds the word just as it is needed, if there is one.
    pub fn plain_row(&self) -> Option<usize> {
        match self.origin {
            Origin::Vector(row) if self.shuffle == Shuffle::None && self.clear | self.flip == 0 => Some(row),
            _ => None,
        }
    }

    /// Reads the word without its modifiers.
    #[inline(always)]
    pub fn fetch(&self, wave: &Wave, into: &mut Lanes) {
        let lanes = wave.lanes();
        match self.origin {
            Origin::Vector(row) => {
                let row = &wave.vectors[row];
                for_lanes(lanes, |lane| into[lane] = row[lane]);
            }
            Origin::Scalar(index) => {
                let value = wave.scalars[index];
                for_lanes(lanes, |lane| into[lane] = value);
            }
            Origin::Constant(value) => for_lanes(lanes, |lane| into[lane] = value),
            Origin::Mask(reg) => {
                let halves = &wave.scalars[usize::from(reg.index())..][..2];
                for_lanes(lanes, |lane| into[lane] = halves[lane / 32] >> (lane % 32) & 1);
            }
            Origin::LaneId => for_lanes(lanes, |lane| into[lane] = lane as u32),
        }
    }

    /// Applies the modifiers to a word that was fetched.
    #[inline(always)]
    pub fn modify(&self, lanes: usize, word: &mut Lanes) {
        match self.shuffle {
            Shuffle::None => {}
            Shuffle::Extract(Field { shift, width }, is_signed) => {
                let kept = if is_signed { u32::MAX } else { u32::MAX >> (32 - width) };
                map(lanes, word, |bits| ((bits << (32 - shift - width)) as i32 >> (32 - width)) as u32 & kept);
            }
            Shuffle::Halves(low, high) => map(lanes, word, |bits| bits >> low & 0xffff | bits >> high << 16),
            Shuffle::WidenBf16(shift) => map(lanes, word, |bits| bits >> shift << 16),
            Shuffle::Widen(shift) => map(lanes, word, |bits| (F16::of((bits >> shift).into()).wide() as f32).to_bits()),
        }
        if self.clear | self.flip != 0 {
            map(lanes, word, |bits| bits & !self.clear ^ self.flip);
        }
    }

    /// The word in every lane, with its modifiers.
    pub fn read(&self, wave: &Wave) -> Lanes {
        let mut word = [0; _];
        self.fetch(wave, &mut word);
        self.modify(wave.lanes(), &mut word);
        word
    }
}

#[inline(always)]
fn map(lanes: usize, word: &mut Lanes, change: impl Fn(u32) -> u32) {
    for_lanes(lanes, |lane| word[lane] = change(word[lane]));
}

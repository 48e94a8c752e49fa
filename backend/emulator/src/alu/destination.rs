//! Writes the results of vector instructions.

use gcn_isa::encoding::Form;
use gcn_isa::{Feature, Flags, Modifier, Reg, RegFile, Target};
use gcn_mc::Inst;

use super::kernel::{BLOCK, for_lanes};
use super::source::Field;
use crate::wave::{Lanes, Wave};

/// Where one word of a result goes.
#[derive(Clone, Copy)]
pub enum Destination {
    /// Nowhere.
    Dropped,
    /// To a row of [`Wave::vectors`].
    Vector(usize),
    /// To some bits of a row.
    Part(usize, Field, Rest),
    /// One bit for each lane, to a lane mask.
    Mask(Reg),
    /// The value of any lane, for all have the same, to a scalar register.
    Scalar(Reg),
}

/// What becomes of the bits of a register that a result does not fill.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rest {
    Zeroed,
    /// Those above get the result's sign, and those below zero.
    SignExtended,
    Kept,
}

impl Destination {
    /// The places of the words of a result.
    pub fn of_result(target: Target, inst: &Inst, index: usize) -> Option<Vec<Self>> {
        let info = &inst.opcode.operands()[index];
        let operand = inst.operands[index];
        let bits = info.type_on(target).bits();
        let words = 0..bits.div_ceil(32) as usize;
        Some(match operand.as_reg() {
            Some(reg) if reg.file() != RegFile::Scalar => match part(target, inst, bits, operand.is_high())? {
                (Field::WHOLE, _) => words.map(|word| Self::Vector(Wave::row(reg) + word)).collect(),
                (field, rest) => vec![Self::Part(Wave::row(reg), field, rest)],
            },
            Some(reg) if reg.index() != Reg::NULL.index() => {
                vec![if info.is_mask { Self::Mask(reg) } else { Self::Scalar(reg) }]
            }
            _ => words.map(|_| Self::Dropped).collect(),
        })
    }

    /// Writes a word in the lanes of a mask. A lane mask gets zero for the others.
    #[inline(always)]
    pub fn write(&self, wave: &mut Wave, word: &Lanes, enabled: u64) {
        let lanes = wave.lanes();
        match *self {
            Self::Dropped => {}
            Self::Vector(row) => merge(&mut wave.vectors[row], lanes, enabled, |lane, _| word[lane]),
            Self::Part(row, field, rest) => {
                let kept = if rest == Rest::Kept { !field.mask() } else { 0 };
                let spare = 32 - field.width;
                let written = if rest == Rest::SignExtended { u32::MAX } else { field.mask() };
                let placed = |bits: u32| (((bits << spare) as i32 >> spare) as u32) << field.shift & written;
                merge(&mut wave.vectors[row], lanes, enabled, |lane, old| old & kept | placed(word[lane]));
            }
            Self::Mask(reg) => wave.set_mask(reg, to_mask(word, lanes) & enabled),
            Self::Scalar(reg) => wave.set_scalar(reg, word[0]),
        }
    }
}

/// Which bits of its VGPR a result of this many bits fills.
fn part(target: Target, inst: &Inst, bits: u32, is_high: bool) -> Option<(Field, Rest)> {
    if inst.form == Some(Form::Sdwa) && bits <= 32 {
        let rests = [Rest::Zeroed, Rest::SignExtended, Rest::Kept];
        let rest = *rests.get(inst.modifier(Modifier::DstUnused) as usize)?;
        return Some((Field::of_sdwa(inst.modifier(Modifier::DstSel))?, rest));
    }
    let zeroes = target.has(Feature::ZeroesHighHalf) && !inst.opcode.flags().contains(Flags::KEEPS_OTHER_HALF);
    Some(if bits == 16 && (is_high || !zeroes) {
        (Field::half(is_high), Rest::Kept)
    } else {
        (Field::WHOLE, Rest::Zeroed)
    })
}

/// Gives each lane of a mask a value that depends on its number and its old value.
#[inline(always)]
fn merge(row: &mut Lanes, lanes: usize, enabled: u64, value: impl Fn(usize, u32) -> u32) {
    let halves = [enabled as u32, (enabled >> BLOCK) as u32];
    for_lanes(lanes, |lane| {
        let chosen = (halves[lane / BLOCK] >> (lane % BLOCK) & 1).wrapping_neg();
        row[lane] = value(lane, row[lane]) & chosen | row[lane] & !chosen;
    });
}

/// The lane mask of a word that is 0 or 1 in each lane.
#[inline(always)]
pub fn to_mask(word: &Lanes, lanes: usize) -> u64 {
    let half = |first: usize| u64::from((0..BLOCK).fold(0, |mask, lane| mask | word[first + lane] << lane));
    half(0) | if lanes > BLOCK { half(BLOCK) << BLOCK } else { 0 }
}

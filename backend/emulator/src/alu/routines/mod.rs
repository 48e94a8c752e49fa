//! The families of instructions that no dag describes. Each function here is a `Routine` of `defs/`: it takes an
//! instruction and the arguments from its line, and prepares it.

mod convert;
mod format;
mod lanes;
mod layout;
mod matrix;

use std::sync::Arc;

use gcn_isa::Target;
use gcn_mc::Inst;

use super::destination::Destination;
use super::source::{self, Word};
use crate::wave::{Lanes, Wave};
pub use convert::{dither, dot_f8, look_up, narrow, saturate_nibbles, sliding_sad, widen, widen_blocks};
pub use lanes::{
    broadcast_in_group, butterfly_in_group, permute_row, read_first_lane, read_lane, shift_in_group, swap_groups,
    swap_halves, write_lane,
};
pub use matrix::{deep_swmmac, deep_wmma, mfma, smfmac, swmmac, wmma, wmma_gfx11};

/// A prepared instruction.
pub trait Routine: Send + Sync {
    /// Runs it on a wave.
    fn execute(&self, wave: &mut Wave);
}

impl<F: Fn(&mut Wave) + Send + Sync> Routine for F {
    fn execute(&self, wave: &mut Wave) {
        self(wave);
    }
}

/// A prepared instruction, unless it has an operand or a modifier that means nothing.
type Prepared = Option<Arc<dyn Routine>>;

fn prepared(routine: impl Fn(&mut Wave) + Send + Sync + 'static) -> Prepared {
    Some(Arc::new(routine))
}

/// The words of the source with this name, without its modifiers.
fn plain(target: Target, inst: &Inst, name: &str) -> Option<Vec<Word>> {
    source::plain_words(target, inst, inst.opcode.operand_index(name)?)
}

/// The words of the source with this name, with its modifiers.
fn modified(target: Target, inst: &Inst, name: &str) -> Option<Vec<Word>> {
    source::words(target, inst, inst.opcode.operand_index(name)?)
}

fn read(words: &[Word], wave: &Wave) -> Vec<Lanes> {
    words.iter().map(|word| word.read(wave)).collect()
}

fn write(destinations: &[Destination], wave: &mut Wave, words: &[Lanes], enabled: u64) {
    for (destination, word) in destinations.iter().zip(words) {
        destination.write(wave, word, enabled);
    }
}

/// A lane's field of up to 32 bits, where the words of an operand follow each other from bit 0.
#[inline]
fn field(words: &[Lanes], lane: usize, first: u32, width: u32) -> u32 {
    let word = |index: u32| words.get(index as usize).map_or(0, |word| u64::from(word[lane]));
    ((word(first / 32) | word(first / 32 + 1) << 32) >> (first % 32)) as u32 & u32::MAX >> (32 - width)
}

/// Sets bits in such a field.
#[inline]
fn insert(words: &mut [Lanes], lane: usize, first: u32, bits: u32) {
    let placed = u64::from(bits) << (first % 32);
    for (word, bits) in words[first as usize / 32..].iter_mut().zip([placed, placed >> 32]) {
        word[lane] |= bits as u32;
    }
}

//! Instructions that move values between lanes.

use gcn_isa::{SourceMods, Target};
use gcn_mc::Inst;

use super::{Prepared, plain, prepared};
use crate::alu::destination::Destination;
use crate::alu::dpp::{Gather, ROW};
use crate::alu::source::Word;
use crate::wave::{MAX_LANES, Wave, lanes_in};

fn source(target: Target, inst: &Inst, name: &str) -> Option<Word> {
    plain(target, inst, name)?.pop()
}

fn result(target: Target, inst: &Inst, index: usize) -> Option<Destination> {
    Destination::of_result(target, inst, index)?.pop()
}

/// The lane that a scalar source names.
fn named_lane(word: &Word, wave: &Wave) -> usize {
    word.read(wave)[0] as usize % wave.lanes()
}

fn from_lane(target: Target, inst: &Inst, lane: impl Fn(&Wave) -> usize + Send + Sync + 'static) -> Prepared {
    let value = source(target, inst, "a")?;
    let result = result(target, inst, 0)?;
    prepared(move |wave| result.write(wave, &[value.read(wave)[lane(wave)]; _], 0))
}

pub fn read_first_lane(target: Target, inst: &Inst) -> Prepared {
    from_lane(target, inst, |wave| lanes_in(wave.exec()).next().unwrap_or(0))
}

pub fn read_lane(target: Target, inst: &Inst) -> Prepared {
    let lane = source(target, inst, "b")?;
    from_lane(target, inst, move |wave| named_lane(&lane, wave))
}

pub fn write_lane(target: Target, inst: &Inst) -> Prepared {
    let value = source(target, inst, "a")?;
    let lane = source(target, inst, "b")?;
    let result = result(target, inst, 0)?;
    prepared(move |wave| result.write(wave, &value.read(wave), 1 << named_lane(&lane, wave)))
}

pub fn permute_row(target: Target, inst: &Inst, across: bool) -> Prepared {
    let value = source(target, inst, "a")?;
    let choices = source(target, inst, "b")?;
    let result = result(target, inst, 0)?;
    let upper_choices = source(target, inst, "c");
    let is_set = |name| inst.operand(name).is_some_and(|operand| operand.mods.contains(SourceMods::HIGH));
    let fetches_inactive = is_set("a");
    let reads_zero = is_set("b");
    prepared(move |wave| {
        let choices = choices.read(wave);
        let upper = upper_choices.map(|word| word.read(wave)[0]);
        let choice = |lane: usize| match upper {
            Some(upper) => (if lane % ROW < 8 { choices[0] } else { upper }) >> (lane % 8 * 4),
            None => choices[lane],
        };
        let row = |lane: usize| (lane - lane % ROW) ^ if across { ROW } else { 0 };
        let from = std::array::from_fn(|lane| (row(lane) + choice(lane) as usize % ROW) as u8);
        let mut word = value.read(wave);
        let gather = Gather { from, in_range: !0, writable: !0, fetches_inactive, reads_zero };
        let enabled = gather.apply(&mut word, wave.lanes(), wave.exec());
        result.write(wave, &word, enabled);
    })
}

pub fn swap_halves(target: Target, inst: &Inst) -> Prepared {
    let value = source(target, inst, "a")?;
    let result = result(target, inst, 0)?;
    prepared(move |wave| {
        if wave.lanes() == MAX_LANES {
            let mut word = value.read(wave);
            word.rotate_left(MAX_LANES / 2);
            result.write(wave, &word, wave.exec());
        }
    })
}

pub fn swap_groups(target: Target, inst: &Inst, lanes: usize) -> Prepared {
    let sources = [source(target, inst, "a")?, source(target, inst, "old")?];
    let results = [result(target, inst, 0)?, result(target, inst, 1)?];
    let odd_groups = (0..MAX_LANES).filter(|lane| lane & lanes != 0).fold(0, |mask, lane| mask | 1 << lane);
    let is_set = |modifier| inst.modifier(modifier) != 0;
    let fetches_inactive = is_set(gcn_isa::Modifier::Fi);
    let reads_zero = is_set(gcn_isa::Modifier::BoundCtrl);
    let from = std::array::from_fn(|lane| (lane ^ lanes) as u8);
    let gathers =
        [odd_groups, !odd_groups].map(|writable| Gather { from, in_range: !0, writable, fetches_inactive, reads_zero });
    prepared(move |wave| {
        let words = sources.map(|source| source.read(wave));
        for ((mut word, gather), result) in words.into_iter().zip(&gathers).zip(results) {
            let enabled = gather.apply(&mut word, wave.lanes(), wave.exec());
            result.write(wave, &word, enabled);
        }
    })
}

/// An exchange within groups of lanes. `from` takes a lane, the second source and the size of a group.
fn in_groups(target: Target, inst: &Inst, from: impl Fn(u32, u32, u32) -> u32 + Send + Sync + 'static) -> Prepared {
    let [value, choice, size] = [source(target, inst, "a")?, source(target, inst, "b")?, source(target, inst, "c")?];
    let result = result(target, inst, 0)?;
    prepared(move |wave| {
        let word = value.read(wave);
        let choice = choice.read(wave)[0];
        let size = size.read(wave)[0].clamp(1, wave.lanes() as u32);
        let moved = std::array::from_fn(|lane| word[from(lane as u32, choice, size) as usize % wave.lanes()]);
        result.write(wave, &moved, wave.exec());
    })
}

pub fn broadcast_in_group(target: Target, inst: &Inst) -> Prepared {
    in_groups(target, inst, |lane, choice, size| lane - lane % size + choice % size)
}

pub fn shift_in_group(target: Target, inst: &Inst, up: bool) -> Prepared {
    in_groups(target, inst, move |lane, distance, size| match up {
        true if distance <= lane % size => lane - distance,
        false if distance < size - lane % size => lane + distance,
        _ => lane,
    })
}

pub fn butterfly_in_group(target: Target, inst: &Inst) -> Prepared {
    in_groups(target, inst, |lane, mask, size| if lane ^ mask < lane - lane % size + size { lane ^ mask } else { lane })
}

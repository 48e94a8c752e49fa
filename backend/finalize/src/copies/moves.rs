//! Turns copies and parallel copies into moves of single words.
//!
//! A move is made once nothing else needs what it overwrites. What is left then are cycles, each of which is opened by
//! swaps or through a temporary. No move changes SCC unless SCC is its result.

use gcn_isa::{Feature, Opcode, Reg, RegFile, Type, is_inline_constant};
use gcn_mir::{Inst, Operand};
use smallvec::SmallVec;

use super::Lowering;
use super::frame::Temporary;
use super::halves::Half;

/// A word, or a half of one.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Place {
    word: Operand,
    is_upper: Option<bool>,
}

impl Place {
    /// Orders the places that a move can write.
    fn key(self) -> Option<(u8, u32, Option<bool>)> {
        match self.word {
            Operand::Reg { reg, .. } => Some((0, reg.first_unit().into(), self.is_upper)),
            Operand::Slot(file, slot) => Some((1 + file as u8, slot, self.is_upper)),
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
struct Move {
    to: Place,
    from: Place,
    /// How many moves have yet to read `to`.
    readers: u32,
    is_done: bool,
}

type Moves = SmallVec<[Move; 4]>;

/// Moves in halves each word that another move touches half of, so that two places are the same or apart.
#[cold]
fn split_around_halves(moves: &mut Moves) {
    let mut next = 0;
    while let Some(&Move { to, from, .. }) = moves.get(next) {
        next += 1;
        let is_in_the_way = |other: &Move| {
            other.to.is_upper.is_none()
                && [other.to, other.from].iter().any(|it| it.word == to.word || it.word == from.word)
        };
        while let Some(index) = moves.iter().position(is_in_the_way).filter(|_| to.is_upper.is_some()) {
            let whole = moves.remove(index);
            next -= usize::from(index < next);
            moves.extend([false, true].map(Some).map(|is_upper| Move {
                to: Place { is_upper, ..whole.to },
                from: Place { is_upper, ..whole.from },
                ..whole
            }));
        }
    }
}

pub fn word(operand: Operand, index: u16) -> Operand {
    match (operand, operand.as_imm()) {
        (Operand::Reg { reg, .. }, _) => reg.part(2 * index, 2).into(),
        (Operand::Slot(file, slot), _) => Operand::Slot(file, slot + u32::from(index)),
        (_, Some(bits)) => Operand::imm(bits.unbounded_shr(32 * u32::from(index)) as u32),
        _ => operand,
    }
}

fn file_of(place: Operand) -> RegFile {
    if let Operand::Slot(file, _) = place { file } else { place.as_reg().map_or(RegFile::Scalar, Reg::file) }
}

impl Lowering<'_> {
    pub(super) fn copy(&mut self, inst: Inst) {
        if let [to @ Operand::Reg { reg, .. }, from] = *self.func.operands(inst)
            && reg.unit_count() == 2
            && (from.as_imm().is_some() || from.as_reg().is_some_and(|from| from.unit_count() == 2))
        {
            let to = word(to, 0);
            let from = word(from, 0);
            return if to != from {
                self.transfer(to, from)
            };
        }
        let mut moves = Moves::new();
        let mut has_halves = false;
        for (&to, &from) in self.func.defs(inst).iter().zip(self.func.uses(inst)).filter(|pair| *pair.1 != Operand::Off)
        {
            // A half that is spilled takes the lower half of its slot.
            let is_half = [to, from].iter().any(|place| place.as_reg().is_some_and(|reg| reg.unit_count() == 1));
            let place = |operand: Operand, index| Place {
                word: word(operand.as_reg().map_or(operand, |reg| reg.whole().into()), index),
                is_upper: is_half.then(|| operand.as_reg().is_some_and(Reg::is_high_half)),
            };
            let words = (0..to.as_reg().or(from.as_reg()).map_or(1, Reg::dwords))
                .map(|index| (place(to, index), place(from, index)));
            moves.extend(words.filter(|(to, from)| to != from).map(|(to, from)| Move {
                to,
                from,
                readers: 0,
                is_done: false,
            }));
            has_halves |= is_half;
        }
        if has_halves {
            split_around_halves(&mut moves);
        }
        moves.sort_unstable_by_key(|each| each.to.key());
        let writer_of =
            |moves: &[Move], place: Place| moves.binary_search_by_key(&place.key(), |each| each.to.key()).ok();
        for index in 0..moves.len() {
            if let Some(writer) = writer_of(&moves, moves[index].from) {
                moves[writer].readers += 1;
            }
        }
        // Makes a move if it is ready, and gives the one that it may have made ready.
        let mut make = |moves: &mut Moves, index: usize| {
            if moves[index].readers > 0 || moves[index].is_done {
                return None;
            }
            self.fill(moves[index].to, moves[index].from);
            moves[index].is_done = true;
            let writer = writer_of(moves, moves[index].from)?;
            moves[writer].readers -= 1;
            Some(writer)
        };
        // Spills and reloads take turns, each in the order of their places, so that neighbours can be joined.
        let spills = moves.partition_point(|each| each.to.word.as_reg().is_some())..moves.len();
        if !spills.is_empty() {
            for index in spills.clone().chain(0..moves.len()).chain(0..spills.start) {
                make(&mut moves, index);
            }
        }
        for first in 0..moves.len() {
            let mut next = Some(first);
            while let Some(index) = next {
                next = make(&mut moves, index);
            }
        }
        for first in 0..moves.len() {
            let mut cycle: SmallVec<[Place; 4]> = SmallVec::new();
            let mut next = Some(first);
            while let Some(index) = next.filter(|&index| !moves[index].is_done) {
                cycle.push(moves[index].to);
                moves[index].is_done = true;
                next = writer_of(&moves, moves[index].from);
            }
            self.rotate(&cycle);
        }
    }

    /// Gives each place what the next one holds, and the last what the first holds.
    fn rotate(&mut self, cycle: &[Place]) {
        let [first, .., last] = *cycle else { return };
        let is_vgpr = |place: &Place| place.word.as_reg().is_some_and(|reg| reg.file() == RegFile::Vector);
        if first.is_upper.is_none() && cycle.iter().all(is_vgpr) && self.target.supports(Opcode::V_SWAP_B32) {
            for [a, b] in cycle.array_windows() {
                self.push(Opcode::V_SWAP_B32, &[a.word, b.word, b.word, a.word]);
            }
            return;
        }
        let saved = Place { word: self.temporary(file_of(first.word), Temporary::Cycle), ..first };
        self.fill(saved, first);
        for &[to, from] in cycle.array_windows() {
            self.fill(to, from);
        }
        self.fill(last, saved);
    }

    fn fill(&mut self, to: Place, from: Place) {
        match to.is_upper.zip(from.is_upper) {
            Some(halves) => self.transfer_half(Half(to.word, halves.0), Half(from.word, halves.1)),
            None => self.transfer(to.word, from.word),
        }
    }

    /// Whether one instruction moves this to an AGPR. None takes a literal, and a separate file is filled from VGPRs.
    fn reaches_agpr(&self, from: Operand) -> bool {
        match from.as_imm() {
            Some(bits) => is_inline_constant(self.target, Type::I32, bits),
            None => file_of(from) == RegFile::Vector || !self.target.has(Feature::SeparateAgprs),
        }
    }

    pub(super) fn transfer(&mut self, to: Operand, from: Operand) {
        let scc = Operand::from(Reg::SCC);
        let is_ordinary = |place: Operand| place.as_reg().is_some() && place != scc;
        match (to, from) {
            (Operand::Slot(file, slot), _) if is_ordinary(from) && file_of(from) == file => {
                self.spill(file, slot, from, false)
            }
            (_, Operand::Slot(file, slot)) if is_ordinary(to) && file_of(to) == file => {
                self.spill(file, slot, to, true)
            }
            (Operand::Slot(file, _), _) | (_, Operand::Slot(file, _)) => {
                let temporary = self.temporary(file, Temporary::Transit);
                self.transfer(temporary, from);
                self.transfer(to, temporary);
            }
            _ if file_of(to) == RegFile::Accumulator && !self.reaches_agpr(from) => {
                let temporary = self.temporary(RegFile::Vector, Temporary::Transit);
                self.transfer(temporary, from);
                self.transfer(to, temporary);
            }
            _ => {
                let (opcode, operands) = match (file_of(to), file_of(from)) {
                    _ if to == scc => (Opcode::S_CMP_LG_U32, &[scc, from, Operand::imm(0)][..]),
                    _ if from == scc => (Opcode::S_CSELECT_B32, &[to, Operand::imm(1), Operand::imm(0), scc][..]),
                    (RegFile::Scalar, _) => (Opcode::S_MOV_B32, &[to, from][..]),
                    (RegFile::Vector, RegFile::Accumulator) => (Opcode::V_ACCVGPR_READ_B32, &[to, from][..]),
                    (RegFile::Vector, _) => (Opcode::V_MOV_B32, &[to, from][..]),
                    (RegFile::Accumulator, RegFile::Accumulator) => (Opcode::V_ACCVGPR_MOV_B32, &[to, from][..]),
                    (RegFile::Accumulator, _) => (Opcode::V_ACCVGPR_WRITE_B32, &[to, from][..]),
                };
                self.push(opcode, operands);
            }
        }
    }
}

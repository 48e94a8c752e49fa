//! Turns copies and parallel copies into moves of single words.
//!
//! A move is made once nothing else needs what it overwrites. What is left then are cycles, each of which is opened by
//! swaps or through a temporary. No move changes SCC unless SCC is its result.

use gcn_isa::{Modifier, Opcode, Reg, RegFile};
use gcn_mir::{Inst, Memory, Operand, Space};
use smallvec::SmallVec;

use super::Lowering;
use super::frame::{SlotHome, Temporary};

/// The move of one word.
#[derive(Clone, Copy)]
struct Move {
    to: Operand,
    from: Operand,
    /// How many moves have yet to read `to`.
    readers: u32,
    is_done: bool,
}

/// Orders the places that a move can write.
fn key(place: Operand) -> Option<(u8, u32)> {
    match place {
        Operand::Reg { reg, .. } => Some((0, reg.first_unit().into())),
        Operand::Slot(file, slot) => Some((1 + file as u8, slot)),
        _ => None,
    }
}

pub fn word(operand: Operand, index: u16) -> Operand {
    match (operand, operand.as_imm()) {
        (Operand::Reg { reg, .. }, _) => reg.part(2 * index, 2).into(),
        (_, Some(bits)) => Operand::imm(bits.unbounded_shr(32 * u32::from(index)) as u32),
        _ => operand,
    }
}

fn file_of(place: Operand) -> RegFile {
    if let Operand::Slot(file, _) = place { file } else { place.as_reg().map_or(RegFile::Scalar, Reg::file) }
}

impl Lowering<'_> {
    pub(super) fn copy(&mut self, inst: Inst) {
        let mut moves: SmallVec<[Move; 4]> = SmallVec::new();
        for (&to, &from) in self.func.defs(inst).iter().zip(self.func.uses(inst)).filter(|pair| *pair.1 != Operand::Off)
        {
            let words = (0..to.as_reg().map_or(1, Reg::dwords)).map(|index| (word(to, index), word(from, index)));
            moves.extend(words.filter(|(to, from)| to != from).map(|(to, from)| Move {
                to,
                from,
                readers: 0,
                is_done: false,
            }));
        }
        moves.sort_unstable_by_key(|each| key(each.to));
        let writer_of = |moves: &[Move], place| moves.binary_search_by_key(&key(place), |each| key(each.to)).ok();
        for index in 0..moves.len() {
            if let Some(writer) = writer_of(&moves, moves[index].from) {
                moves[writer].readers += 1;
            }
        }
        for first in 0..moves.len() {
            let mut next = Some(first);
            while let Some(index) = next.filter(|&index| moves[index].readers == 0 && !moves[index].is_done) {
                self.transfer(moves[index].to, moves[index].from);
                moves[index].is_done = true;
                next = writer_of(&moves, moves[index].from).inspect(|&writer| moves[writer].readers -= 1);
            }
        }
        for first in 0..moves.len() {
            let mut cycle: SmallVec<[Operand; 4]> = SmallVec::new();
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
    fn rotate(&mut self, cycle: &[Operand]) {
        let [first, .., last] = *cycle else { return };
        if cycle.iter().all(|place| place.as_reg().is_some_and(|reg| reg.file() == RegFile::Vector)) {
            for &[a, b] in cycle.array_windows() {
                self.push(Opcode::V_SWAP_B32, &[a, b, b, a]);
            }
            return;
        }
        let saved = self.frame.temporary(file_of(first), Temporary::Cycle).into();
        self.transfer(saved, first);
        cycle.array_windows().for_each(|&[to, from]| self.transfer(to, from));
        self.transfer(last, saved);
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
                let temporary = self.frame.temporary(file, Temporary::Transit).into();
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

    /// Moves a word between a register and a slot of its file.
    fn spill(&mut self, file: RegFile, slot: u32, reg: Operand, is_reload: bool) {
        match self.frame.home(file, slot) {
            SlotHome::Lane(vgpr, lane) if is_reload => {
                _ = self.push(Opcode::V_READLANE_B32, &[reg, vgpr.into(), Operand::imm(lane)])
            }
            SlotHome::Lane(vgpr, lane) => {
                _ = self.push(Opcode::V_WRITELANE_B32, &[vgpr.into(), reg, Operand::imm(lane), vgpr.into()])
            }
            SlotHome::Agpr(agpr) if is_reload => self.transfer(reg, agpr.into()),
            SlotHome::Agpr(agpr) => self.transfer(agpr.into(), reg),
            SlotHome::Scratch(offset) => self.access_frame(offset, reg, is_reload),
        }
    }

    fn access_frame(&mut self, mut offset: i32, reg: Operand, is_load: bool) {
        let (resource, processor) = (self.target.convention().scratch_resource(), self.target.processor());
        let mut vector = Operand::Off;
        if !(if resource.is_some() { &processor.buffer_offset } else { &processor.global_offset }).contains(&offset) {
            vector = self.frame.temporary(RegFile::Vector, Temporary::Extra).into();
            self.transfer(vector, Operand::imm(std::mem::take(&mut offset) as u32));
        }
        let offset = Operand::Modifier(Modifier::Offset, offset);
        let access = match (resource, self.frame_base.map(Operand::from)) {
            (Some(resource), base) => {
                let opcode = if is_load { Opcode::BUFFER_LOAD_B32 } else { Opcode::BUFFER_STORE_B32 };
                let has_vector = Operand::Modifier(Modifier::Offen, (vector != Operand::Off).into());
                self.push(opcode, &[reg, vector, resource.into(), base.unwrap_or(Operand::imm(0)), offset, has_vector])
            }
            (None, base) if is_load => {
                self.push(Opcode::SCRATCH_LOAD_B32, &[reg, vector, base.unwrap_or(Operand::Off), offset])
            }
            (None, base) => self.push(Opcode::SCRATCH_STORE_B32, &[vector, reg, base.unwrap_or(Operand::Off), offset]),
        };
        self.func[access].memory = Memory::plain(Space::Private, 2);
    }
}

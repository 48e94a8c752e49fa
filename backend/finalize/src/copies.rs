//! Turns copies and parallel copies into moves, and the other pseudo-instructions with registers into theirs.
//!
//! Requires assigned registers. A move is made once nothing else needs what it overwrites. What is left then are
//! cycles, each of which is opened by a swap or through a temporary. No move changes SCC unless SCC is its result.

use gcn_isa::{Feature, Modifier, Opcode, Reg, RegFile, Target};
use gcn_mir::{Error, Function, Head, Inst, Memory, Operand, Result, Space, Symbol, Symbols};
use smallvec::SmallVec;

use crate::frame::{Frame, SlotHome};

/// Lowers the copies of a function, and settles where its spill slots are.
pub fn lower_copies(func: &mut Function, symbols: &Symbols, target: Target) -> Result<()> {
    let mut lowering = Lowering { frame: Frame::new(func, target), source: func.source, out: Vec::new(), func, target };
    for block in lowering.func.blocks() {
        let insts = std::mem::take(&mut lowering.func[block].insts);
        lowering.out.reserve(insts.len());
        for inst in insts {
            lowering.source = lowering.func[inst].source;
            match (lowering.func.opcode(inst), lowering.func.operands(inst)) {
                (Opcode::COPY | Opcode::PARALLEL_COPY, _) => lowering.copy(inst),
                (Opcode::LIVE_IN | Opcode::SCHED_BARRIER, _) => {}
                (Opcode::SYMBOL_ADDRESS, &[Operand::Reg { reg, .. }, _, Operand::Symbol(symbol), offset]) => {
                    lowering.symbol_address(reg, symbol, symbols[symbol].is_preemptible(), offset.as_imm().unwrap_or(0) as i32);
                }
                (opcode @ (Opcode::SYMBOL_ADDRESS | Opcode::COLLECT | Opcode::SPLIT), _) => {
                    return Err(Error::invalid(lowering.source, format!("this {opcode} cannot be lowered")));
                }
                _ => lowering.out.push(inst),
            }
        }
        lowering.func[block].insts = std::mem::take(&mut lowering.out);
    }
    lowering.frame.finish(func, target)
}

struct Lowering<'a> {
    func: &'a mut Function,
    target: Target,
    frame: Frame,
    source: u32,
    out: Vec<Inst>,
}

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

fn word(operand: Operand, index: u16) -> Operand {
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
    fn push(&mut self, opcode: Opcode, operands: &[Operand]) -> Inst {
        let (results, sources) = operands.split_at(opcode.def_count());
        let inst = self.func.new_inst(Head::new(opcode, self.source), results.iter().copied(), sources.iter().copied());
        self.out.push(inst);
        inst
    }

    fn copy(&mut self, inst: Inst) {
        let mut moves: SmallVec<[Move; 4]> = SmallVec::new();
        for (&to, &from) in self.func.defs(inst).iter().zip(self.func.uses(inst)).filter(|pair| *pair.1 != Operand::Off) {
            let words = (0..to.as_reg().map_or(1, Reg::dwords)).map(|index| (word(to, index), word(from, index)));
            moves.extend(words.filter(|(to, from)| to != from).map(|(to, from)| Move { to, from, readers: 0, is_done: false }));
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
        let saved = self.frame.temporary(file_of(first), 1).into();
        self.transfer(saved, first);
        cycle.array_windows().for_each(|&[to, from]| self.transfer(to, from));
        self.transfer(last, saved);
    }

    fn transfer(&mut self, to: Operand, from: Operand) {
        let scc = Operand::from(Reg::SCC);
        let is_ordinary = |place: Operand| place.as_reg().is_some() && place != scc;
        match (to, from) {
            (Operand::Slot(file, slot), _) if is_ordinary(from) && file_of(from) == file => self.spill(file, slot, from, false),
            (_, Operand::Slot(file, slot)) if is_ordinary(to) && file_of(to) == file => self.spill(file, slot, to, true),
            (Operand::Slot(file, _), _) | (_, Operand::Slot(file, _)) => {
                let temporary = self.frame.temporary(file, 0).into();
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
            SlotHome::Lane(vgpr, lane) if is_reload => _ = self.push(Opcode::V_READLANE_B32, &[reg, vgpr.into(), Operand::imm(lane)]),
            SlotHome::Lane(vgpr, lane) => _ = self.push(Opcode::V_WRITELANE_B32, &[vgpr.into(), reg, Operand::imm(lane), vgpr.into()]),
            SlotHome::Agpr(agpr) if is_reload => self.transfer(reg, agpr.into()),
            SlotHome::Agpr(agpr) => self.transfer(agpr.into(), reg),
            SlotHome::Scratch(mut offset) => {
                let mut base = Operand::Off;
                if !self.target.has(Feature::ScratchSvs) || !self.target.processor().global_offset.contains(&offset) {
                    base = self.frame.temporary(RegFile::Scalar, 0).into();
                    self.transfer(base, Operand::imm(std::mem::take(&mut offset) as u32));
                }
                let offset = Operand::Modifier(Modifier::Offset, offset);
                let access = match is_reload {
                    true => self.push(Opcode::SCRATCH_LOAD_B32, &[reg, Operand::Off, base, offset]),
                    false => self.push(Opcode::SCRATCH_STORE_B32, &[Operand::Off, reg, base, offset]),
                };
                self.func[access].memory = Memory::plain(Space::Private, 2);
            }
        }
    }

    /// Adds the distance of a symbol to the program counter. One that another object may replace is found in the GOT.
    fn symbol_address(&mut self, result: Reg, symbol: Symbol, is_in_got: bool, offset: i32) {
        let (whole, scc) = (Operand::from(result), Operand::from(Reg::SCC));
        let [low, high] = [0, 1].map(|index| word(whole, index));
        self.push(Opcode::S_GETPC_B64, &[whole]);
        if self.target.has(Feature::GetPcZeroExtends) {
            self.push(Opcode::S_SEXT_I32_I16, &[high, high]);
        }
        let addend = Operand::Modifier(Modifier::Offset, if is_in_got { 0 } else { offset });
        self.push(Opcode::S_ADD_U32, &[low, scc, low, Operand::Symbol(symbol), addend]);
        self.push(Opcode::S_ADDC_U32, &[high, scc, high, Operand::Symbol(symbol), scc, addend]);
        if is_in_got {
            let load = self.push(Opcode::S_LOAD_B64, &[whole, whole, Operand::Off]);
            self.func[load].memory = Memory::plain(Space::Constant, 3);
        }
        if is_in_got && offset != 0 {
            self.push(Opcode::S_ADD_U32, &[low, scc, low, Operand::imm(offset as u32)]);
            self.push(Opcode::S_ADDC_U32, &[high, scc, high, Operand::imm((offset >> 31) as u32), scc]);
        }
    }
}

//! Runs one instruction on the emulator, with each operand in a register of its own.

use std::collections::hash_map::Entry;

use gcn_emulator::alu::{self, Op};
use gcn_emulator::wave::Wave as Registers;
use gcn_isa::{Accepts, Modifier, Opcode, OperandInfo, Reg, RegFile, Source, SourceMods, Target, is_inline_constant};
use gcn_mc::{Inst, Operand, decode, encode};
use rustc_hash::FxHashMap;

use crate::evaluate::{Column, Obstacle, Wave};
use crate::graph::Id;
use crate::random::{Random, ones};

pub struct Machine {
    pub target: Target,
    registers: Registers,
    prepared: FxHashMap<Inst, Op>,
}

impl Machine {
    pub fn new(target: Target) -> Self {
        Self { target, registers: Registers::new(target.wave_size() as usize), prepared: FxHashMap::default() }
    }

    /// Gives the instruction's results.
    pub fn run(
        &mut self,
        opcode: Opcode,
        sources: &[Source<Id>],
        modifiers: &[(Modifier, u64)],
        wave: &Wave,
        random: &mut Random,
    ) -> Result<Vec<Column>, Obstacle> {
        let infos = opcode.operands();
        let target = self.target;
        let result_count = opcode.def_count();
        let is_wide = infos.iter().any(|info| info.ty.bits() > 64);
        if !alu::covers(opcode) || is_wide || result_count + sources.len() != infos.len() {
            return Err(Obstacle::NoMeaning(opcode.to_string()));
        }
        let invalid = |cause: &dyn std::fmt::Display| Obstacle::Invalid(format!("{opcode} on {target}: {cause}"));

        let mut inst = Inst::new(opcode);
        let results: Vec<Reg> = (0..result_count).map(|index| self.register(infos, index)).collect();
        for (operand, &reg) in inst.operands.iter_mut().zip(&results) {
            let garbage = (0..if reg.file() == RegFile::Scalar { 1 } else { wave.lanes }).map(|_| random.bits());
            self.write(reg, &Column::new(garbage.collect()));
            *operand = reg.into();
        }
        for (index, source) in (result_count..).zip(sources) {
            inst.operands[index] = match *source {
                Source::Value(id, mods) => self.place(infos, index, &wave.columns[id], mods).ok_or_else(|| {
                    invalid(&format_args!(
                        "`${}` needs a constant or a scalar, and may get neither",
                        infos[index].name()
                    ))
                })?,
                Source::Reg(reg) => reg.into(),
                Source::Off => Operand::OFF,
            };
        }
        if modifiers.iter().any(|modifier| modifier.0 == Modifier::OpSel) {
            return Err(Obstacle::NoMeaning("`OpSel`, which the selector spreads over the operands,".into()));
        }
        for &(modifier, bits) in modifiers.iter() {
            inst.set_modifier(modifier, bits as i32);
        }

        if let Entry::Vacant(entry) = self.prepared.entry(inst) {
            let mut bytes = Vec::new();
            encode(target, &inst, &mut bytes).map_err(|error| invalid(&error))?;
            let op = decode(target, &bytes).and_then(|(packet, _)| Op::new(target, packet.first()));
            entry.insert(op.ok_or_else(|| Obstacle::NoMeaning(opcode.to_string()))?);
        }
        self.registers.set_mask(Reg::EXEC, wave.exec);
        self.prepared[&inst].execute(&mut self.registers);
        Ok(results.iter().zip(infos).map(|(&reg, info)| self.read(reg, info)).collect())
    }

    fn register(&self, infos: &[OperandInfo], index: usize) -> Reg {
        let info = &infos[index];
        let dwords =
            if info.is_mask { self.target.wave_size() } else { info.type_on(self.target).bits() }.div_ceil(32) as u16;
        match (info.fixed, info.tied) {
            (Some(fixed), _) if info.is_mask => fixed.part(0, 2 * dwords),
            (Some(fixed), _) => fixed,
            (_, Some(result)) => self.register(infos, result.into()),
            _ if info.accepts.contains(Accepts::VGPR) => Reg::new(RegFile::Vector, 2 * index as u16, dwords),
            _ if info.accepts.contains(Accepts::AGPR) => Reg::new(RegFile::Accumulator, 2 * index as u16, dwords),
            _ => Reg::new(RegFile::Scalar, 2 * index as u16, dwords),
        }
    }

    /// Puts a source where its operand can take it, if there is such a place.
    fn place(&mut self, infos: &[OperandInfo], index: usize, column: &Column, mods: SourceMods) -> Option<Operand> {
        let info = &infos[index];
        let reg = self.register(infos, index);
        let ty = info.type_on(self.target);
        let bits = column.lane(0) & ones(ty.bits());
        let takes_register = info.fixed.or(info.tied.map(|_| reg)).is_some()
            || info.accepts.intersects(Accepts::SGPR | Accepts::VGPR | Accepts::AGPR);
        // An SGPR would take room on the constant bus.
        let is_inline = reg.file() == RegFile::Scalar
            && info.fixed.is_none()
            && info.accepts.contains(Accepts::INLINE)
            && !(column.is_mask || info.is_mask)
            && is_inline_constant(self.target, ty, bits);
        if column.is_constant && (is_inline || !takes_register) {
            return Some(Operand::imm(bits).with(mods));
        }
        takes_register.then(|| self.write(reg, column))??;
        Some(Operand::reg(reg).with(mods))
    }

    fn write(&mut self, reg: Reg, column: &Column) -> Option<()> {
        let lanes = self.registers.lanes();
        match reg.file() {
            _ if reg == Reg::SCC => self.registers.set_scalar(reg, (column.scalar(lanes)? & 1) as u32),
            RegFile::Scalar if reg.dwords() == 2 => self.registers.set_pair(reg, column.scalar(lanes)?),
            RegFile::Scalar => self.registers.set_scalar(reg, column.scalar(lanes)? as u32),
            _ => {
                for word in 0..usize::from(reg.dwords()) {
                    let row = &mut self.registers.vectors[Registers::row(reg) + word];
                    for (lane, bits) in row[..lanes].iter_mut().enumerate() {
                        *bits = (column.lane(lane) >> (32 * word)) as u32;
                    }
                }
            }
        }
        Some(())
    }

    fn read(&self, reg: Reg, info: &OperandInfo) -> Column {
        let registers = &self.registers;
        let bits = ones(32 * u32::from(reg.dwords()));
        match reg.file() {
            _ if info.is_mask => Column::of_mask(registers.mask(reg), registers.lanes()),
            RegFile::Scalar => Column::new(vec![registers.pair(reg) & bits]),
            _ => {
                let word = |word: usize, lane: usize| u64::from(registers.vectors[Registers::row(reg) + word][lane]);
                Column::new((0..registers.lanes()).map(|lane| (word(0, lane) | word(1, lane) << 32) & bits).collect())
            }
        }
    }
}

//! Where spill slots and temporaries are, beyond the registers and the scratch memory that the function has so far.

use gcn_isa::{Feature, Inputs, Opcode, Reg, RegFile, Target};
use gcn_mir::{Block, Error, Function, Head, Operand, Resources, Result};

/// What holds a spilled word.
pub enum SlotHome {
    /// An SGPR goes to one lane of a VGPR that holds nothing else.
    Lane(Reg, u32),
    /// A VGPR goes to an AGPR while the budget has any.
    Agpr(Reg),
    /// And then to this offset in scratch memory.
    Scratch(i32),
}

pub struct Frame {
    resources: Resources,
    wave_size: u32,
    first_lane_vgpr: u16,
    /// The first temporary SGPR and VGPR.
    first_temporaries: [u16; 2],
    agpr_slots: u32,
    first_scratch_slot: u32,
}

impl Frame {
    pub fn new(func: &Function, target: Target) -> Self {
        let (mut resources, wave_size) = (func.resources, target.wave_size());
        let (first_lane_vgpr, first_scratch_slot) = (resources.vgprs, resources.scratch_bytes);
        resources.vgprs += resources.sgpr_spills.div_ceil(wave_size) as u16;
        let waves = func.attributes.least_waves_per_simd(target);
        let spare = if target.has(Feature::Agprs) { target.vector_registers_for(waves) - target.vgprs_for(waves) } else { 0 };
        let agpr_slots = resources.vgpr_spills.min(spare);
        resources.agprs = resources.agprs.max(agpr_slots as u16);
        resources.scratch_bytes += 4 * (resources.vgpr_spills - agpr_slots);
        let first_temporaries = [resources.sgprs, resources.vgprs];
        Self { resources, wave_size, first_lane_vgpr, first_temporaries, agpr_slots, first_scratch_slot }
    }

    pub fn home(&self, file: RegFile, slot: u32) -> SlotHome {
        if file == RegFile::Scalar {
            let vgpr = Reg::new(RegFile::Vector, self.first_lane_vgpr + (slot / self.wave_size) as u16, 1);
            return SlotHome::Lane(vgpr, slot % self.wave_size);
        }
        match slot.checked_sub(self.agpr_slots) {
            Some(slot) => SlotHome::Scratch((self.first_scratch_slot + 4 * slot) as i32),
            None => SlotHome::Agpr(Reg::new(RegFile::Accumulator, slot as u16, 1)),
        }
    }

    /// One of the two registers of a file that assignment has left room for.
    pub fn temporary(&mut self, file: RegFile, which: u16) -> Reg {
        let (file, index, count) = match file {
            RegFile::Scalar => (file, self.first_temporaries[0] + which, &mut self.resources.sgprs),
            _ => (RegFile::Vector, self.first_temporaries[1] + which, &mut self.resources.vgprs),
        };
        *count = (index + 1).max(*count);
        Reg::new(file, index, 1)
    }

    /// Records what the function takes, and sets up scratch memory where the hardware does not.
    pub fn finish(self, func: &mut Function, target: Target) -> Result<()> {
        func.resources = self.resources;
        let most = target.processor().max_scratch_bytes;
        if self.resources.scratch_bytes > most {
            let message = format!("this kernel needs {} bytes of private memory; a lane can have {most}", self.resources.scratch_bytes);
            return Err(Error::invalid(func.source, message));
        }
        if self.resources.scratch_bytes > 0 && !target.has(Feature::ArchitectedFlatScratch) {
            set_up_flat_scratch(func, target)?;
        }
        Ok(())
    }
}

/// Adds the wave's offset to the base of scratch memory, before anything else has overwritten either.
fn set_up_flat_scratch(func: &mut Function, target: Target) -> Result<()> {
    // The offset is the last input, so asking for it now moves no other.
    func.resources.inputs |= Inputs::SCRATCH_OFFSET;
    let find = |input| func.resources.inputs.register_of(input, target);
    let (Some(base), Some(offset)) = (find(Inputs::FLAT_SCRATCH_INIT), find(Inputs::SCRATCH_OFFSET)) else {
        return Err(Error::invalid(func.source, "scratch memory needs the input FLAT_SCRATCH_INIT on this processor"));
    };
    func.resources.sgprs = func.resources.sgprs.max(offset.index() + 1);

    let is_by_setreg = target.has(Feature::FlatScratchBySetreg);
    let sum = if is_by_setreg { base } else { Reg::FLAT_SCRATCH };
    let ([base_low, base_high], [low, high]) = ([0, 2].map(|at| base.part(at, 2).into()), [0, 2].map(|at| sum.part(at, 2).into()));
    let scc = Operand::from(Reg::SCC);
    let mut code: Vec<(Opcode, Vec<Operand>)> = vec![
        (Opcode::S_ADD_U32, vec![low, scc, base_low, offset.into()]),
        (Opcode::S_ADDC_U32, vec![high, scc, base_high, Operand::imm(0), scc]),
    ];
    if is_by_setreg {
        for (name, half) in [("HW_REG_FLAT_SCR_LO", low), ("HW_REG_FLAT_SCR_HI", high)] {
            let register = target.hardware_register(name).expect("a processor that sets FLAT_SCRATCH so has the register");
            code.push((Opcode::S_SETREG_B32, vec![Operand::imm(register), half]));
        }
    }
    let build = |(opcode, operands): (Opcode, Vec<Operand>)| {
        let (results, sources) = operands.split_at(opcode.def_count());
        func.new_inst(Head::new(opcode, func.source), results.iter().copied(), sources.iter().copied())
    };
    let insts: Vec<_> = code.into_iter().map(build).collect();
    func[Block::ENTRY].insts.splice(..0, insts);
    Ok(())
}

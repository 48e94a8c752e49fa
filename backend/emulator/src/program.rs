//! The kernel's code, decoded once. An instruction is prepared when a wave first reaches it, so code that never runs
//! costs nothing, and may be anything.

use std::collections::HashMap;

use gcn_isa::{Feature, Flags, Msbs, Reg, RegFile, Target};
use gcn_mc::descriptor::Descriptor;
use gcn_mc::object::{Image, Segment};
use gcn_mc::{Inst, Packet};

use crate::control::Control;
use crate::error::{Cause, Checked, Fault};
use crate::hazards::{Checks, Tracker};
use crate::replays::Part;
use crate::timing::Issue;
use crate::waits::{Operation, Use};
use crate::wave::{FILE_SIZE, Mode};
use crate::{alu, indirect, memory, shader};

/// How many registers of each file the descriptor asks for.
#[derive(Clone, Copy)]
pub struct Allocation {
    pub sgprs: u32,
    pub vgprs: u32,
    pub agprs: u32,
}

impl Allocation {
    pub fn new(target: Target, descriptor: &Descriptor) -> Self {
        let total = descriptor.vgpr_count(target);
        let vgprs = descriptor.accum_offset(target).unwrap_or(total).min(total).min(target.addressable_vgprs().into());
        let agprs = match target.has(Feature::Agprs) {
            true if target.has(Feature::SeparateAgprs) => vgprs,
            true => (total - vgprs).min(FILE_SIZE as u32),
            false => 0,
        };
        Self { sgprs: descriptor.sgpr_count(target).min(target.processor().addressable_sgprs), vgprs, agprs }
    }

    /// The register `distance` after `reg`, if the wave owns it. Named registers are always its own.
    pub fn shifted(self, reg: Reg, distance: u32) -> Checked<Reg> {
        let (owned, kind) = match reg.file() {
            RegFile::Scalar if distance == 0 && reg.range().is_none_or(|range| range.first > 0) => return Ok(reg),
            RegFile::Scalar => (self.sgprs, "SGPRs"),
            RegFile::Vector => (self.vgprs, "VGPRs"),
            RegFile::Accumulator => (self.agprs, "AGPRs"),
        };
        if u64::from(reg.index() + reg.dwords()) + u64::from(distance) <= owned.into() {
            return Ok(Reg::from_units(reg.first_unit() + 2 * distance as u16, reg.unit_count()));
        }
        let index = if distance > 0 { format!(" with the index {distance}") } else { String::new() };
        Err(Cause::Register
            .fault(format_args!("{reg}{index} is beyond the {owned} {kind} that the descriptor asks for")))
    }
}

/// What an instruction does.
pub enum Action {
    Alu(alu::Op),
    Memory(memory::Op),
    Control(Control),
    Graphics(Box<shader::Op>),
    /// Its operands depend on the wave's state: see [`indirect`].
    Indirect,
}

impl Action {
    /// `None` if the instruction is not emulated.
    pub fn new(target: Target, packet: &Packet) -> Option<Self> {
        match packet {
            _ if packet.insts().any(indirect::is_indirect) => Some(Self::Indirect),
            Packet::Dual(x, y) => alu::Op::dual(target, x, y).map(Self::Alu),
            Packet::Single(inst) => (Control::new(target, inst).map(Self::Control))
                .or_else(|| memory::Op::new(target, inst).map(Self::Memory))
                .or_else(|| alu::Op::new(target, inst).map(Self::Alu))
                .or_else(|| shader::Op::new(target, inst).map(Self::Graphics)),
        }
    }
}

/// One instruction, ready to run.
pub struct Step {
    pub action: Action,
    /// In bytes.
    pub size: u8,
    pub issue: Issue,
    pub uses: Box<[Use]>,
    pub operation: Option<Operation>,
    pub replay: Part,
    /// Those that it was decoded with.
    msbs: Msbs,
    pub packet: Box<Packet>,
}

impl Step {
    /// Fails if the instruction is not emulated, or names a register that is not the wave's.
    pub fn new(target: Target, allocation: Allocation, packet: &Packet, size: u8) -> Checked<Self> {
        let inst = packet.first();
        let action = Action::new(target, packet).ok_or_else(|| not_emulated(target, inst))?;
        let uses: Box<[Use]> = packet.insts().flat_map(uses).collect();
        for used in &uses {
            allocation.shifted(used.reg, 0)?;
        }
        let issue = Issue::new(target, inst);
        let operation = Operation::new(target, inst);
        let replay = Part::of(target, inst);
        Ok(Self { action, size, issue, uses, operation, replay, msbs: Msbs::default(), packet: Box::new(*packet) })
    }
}

/// The fault for an instruction that is not emulated.
pub fn not_emulated(target: Target, inst: &Inst) -> Box<Fault> {
    Cause::NotEmulated.fault(format_args!("`{}` is not emulated", inst.opcode.mnemonic(target)))
}

/// The registers of an instruction, sources first. A 16-bit load does not read the half that it keeps.
fn uses(inst: &Inst) -> impl Iterator<Item = Use> {
    let is_load = inst.opcode.flags().contains(Flags::MAY_LOAD);
    let operands = inst.operands.iter().zip(inst.opcode.operands()).enumerate().rev();
    let named =
        operands.filter(move |(_, (_, info))| !(is_load && info.tied.is_some())).filter_map(|(index, (operand, _))| {
            Some(Use { reg: operand.as_reg()?, is_result: index < inst.opcode.def_count() })
        });
    inst.addresses.iter().map(|reg| Use { reg, is_result: false }).chain(named)
}

/// The instruction at an address, and its size in bytes.
pub fn fetch(target: Target, image: &Image, pc: u64) -> Checked<(Packet, usize)> {
    let holds_pc = |segment: &&Segment| segment.executable && pc.wrapping_sub(segment.address) < segment.size;
    let Some(segment) = image.segments.iter().find(holds_pc).filter(|_| pc.is_multiple_of(4)) else {
        return Err(Cause::UnknownInstruction.fault(format_args!("there is no code at {pc:#x}")));
    };
    let bytes = &segment.data[(pc - segment.address) as usize..];
    gcn_mc::decode(target, bytes).ok_or_else(|| {
        let word = memory::from_bytes(&bytes[..bytes.len().min(4)]);
        Cause::UnknownInstruction.fault(format_args!("{word:#010x} is no instruction of {}", target.processor().name))
    })
}

/// The instructions that have been reached.
pub struct Program<'a> {
    target: Target,
    image: &'a Image,
    allocation: Allocation,
    /// The address of the first dword of code.
    start: u64,
    /// For each dword of code, one more than the position in `steps` of the instruction that starts there, or 0.
    positions: Vec<u32>,
    /// The positions of instructions that run with several settings of the high bits of VGPRs.
    variants: HashMap<(usize, Msbs), usize>,
    steps: Vec<Step>,
    /// The same instructions, at the same positions, as the hazard checks see them.
    hazards: Checks,
}

impl<'a> Program<'a> {
    pub fn new(target: Target, image: &'a Image, allocation: Allocation, is_pedantic: bool) -> Self {
        let code = image.segments.iter().filter(|segment| segment.executable);
        let start = code.clone().map(|segment| segment.address & !3).min().unwrap_or(0);
        let end = code.map(|segment| segment.address + segment.size).max().unwrap_or(0);
        Self {
            target,
            image,
            allocation,
            start,
            positions: vec![0; (end - start).div_ceil(4) as usize],
            variants: HashMap::new(),
            steps: Vec::new(),
            hazards: Checks::new(target, allocation.vgprs + allocation.agprs, is_pedantic),
        }
    }

    /// The instruction at `pc`.
    #[inline]
    pub fn step(&mut self, pc: u64, mode: Mode) -> Checked<&Step> {
        self.position(pc, mode).map(|position| &self.steps[position])
    }

    /// The same as a wave's next instruction, which must not break a hazard rule.
    #[inline]
    pub fn issue(&mut self, pc: u64, mode: Mode, tracker: &mut Tracker) -> Checked<&Step> {
        let position = self.position(pc, mode)?;
        tracker.step(&self.hazards, position)?;
        Ok(&self.steps[position])
    }

    #[inline]
    fn position(&mut self, pc: u64, mode: Mode) -> Checked<usize> {
        let msbs = Msbs(if self.target.has(Feature::HighVgprs) { (mode.0 >> Msbs::FIRST_MODE_BIT) as u8 } else { 0 });
        // Rotating sends an address that is not aligned out of range.
        let dword = pc.wrapping_sub(self.start).rotate_right(2) as usize;
        match self.positions.get(dword) {
            Some(&position) if position > 0 && self.steps[position as usize - 1].msbs == msbs => {
                Ok(position as usize - 1)
            }
            _ => self.prepare(pc, dword, msbs),
        }
    }

    #[cold]
    fn prepare(&mut self, pc: u64, dword: usize, msbs: Msbs) -> Checked<usize> {
        if let Some(&position) = self.variants.get(&(dword, msbs)) {
            return Ok(position);
        }
        let (packet, size) = fetch(self.target, self.image, pc)?;
        let packet = packet.with_msbs(msbs);
        self.steps.push(Step { msbs, ..Step::new(self.target, self.allocation, &packet, size as u8)? });
        self.hazards.add(&packet, pc);
        if self.positions[dword] == 0 {
            self.positions[dword] = self.steps.len() as u32;
        } else {
            self.variants.insert((dword, msbs), self.steps.len() - 1);
        }
        Ok(self.steps.len() - 1)
    }
}

//! Where spill slots and temporaries are: in the registers that assignment left unused, and beyond the allocas.

use gcn_isa::hazards::members;
use gcn_isa::{Convention, Reg, RegFile, Target};
use gcn_mir::{Function, InstFlags, Resources};

/// What holds a spilled word.
pub enum SlotHome {
    /// An SGPR goes to one lane of a VGPR that holds nothing else.
    Lane(Reg, u32),
    /// A VGPR goes to an AGPR while the budget has any.
    Agpr(Reg),
    /// And then to this offset in the frame.
    Scratch(i32),
}

/// What a temporary is for. Each has a register of its own.
#[derive(Clone, Copy)]
pub enum Temporary {
    /// A word on its way to or from a slot.
    Transit,
    /// The word that opens a cycle.
    Cycle,
    /// An offset too large for an instruction, or with SGPRs the saved exec mask.
    Extra,
}

/// One bit for each 32-bit register of each file.
#[derive(Clone, Copy, Default)]
pub struct RegisterSet([[u64; 4]; 3]);

impl RegisterSet {
    #[inline]
    pub fn insert(&mut self, reg: Reg) {
        let (dword, words) = (usize::from(reg.first_unit() / 2), self.0.as_flattened_mut());
        if reg.dwords() == 1 {
            return words[dword / 64] |= 1 << (dword % 64);
        }
        let end = (dword + usize::from(reg.dwords())).min(64 * words.len());
        (dword..end).for_each(|dword| words[dword / 64] |= 1 << (dword % 64));
    }

    pub fn contains(&self, reg: Reg) -> bool {
        self.0[reg.file() as usize][usize::from(reg.index() / 64)] >> (reg.index() % 64) & 1 != 0
    }

    pub fn of(self, file: RegFile) -> impl Iterator<Item = Reg> {
        let words = (0..).step_by(64).zip(self.0[file as usize]);
        words.flat_map(move |(first, word)| members(word).map(move |bit| Reg::new(file, first + bit as u16, 1)))
    }
}

pub struct Frame {
    pub resources: Resources,
    is_kernel: bool,
    wave_size: u32,
    touched: RegisterSet,
    /// Whether that includes what the code names. Most kernels never ask for a register, and are not searched.
    has_seen_code: bool,
    /// What the function writes, and which VGPRs of that in inactive lanes too.
    pub written: RegisterSet,
    pub written_whole: RegisterSet,
    lane_vgprs: Vec<Reg>,
    /// The SGPR pairs, and then the VGPRs.
    temporaries: [Option<Reg>; (Resources::TEMPORARY_SGPR_PAIRS + Resources::TEMPORARY_VGPRS) as usize],
    first_agpr: u16,
    agpr_slots: u32,
    first_scratch_slot: u32,
}

impl Frame {
    pub fn new(func: &Function, target: Target) -> Self {
        let (mut resources, is_kernel) = (func.resources, func.attributes.is_kernel);
        let [mut touched, mut written, mut written_whole] = [RegisterSet::default(); 3];
        for inst in (!is_kernel).then(|| func.all_insts()).into_iter().flatten() {
            if func.opcode(inst) != gcn_isa::Opcode::LIVE_IN {
                let set =
                    if func[inst].flags.contains(InstFlags::WHOLE_WAVE) { &mut written_whole } else { &mut written };
                func.defs(inst).iter().filter_map(|operand| operand.as_reg()).for_each(|reg| set.insert(reg));
            }
        }
        written_whole.of(RegFile::Scalar).for_each(|reg| written.insert(reg));
        for reg in resources.reserved_sgprs(is_kernel, target) {
            touched.insert(reg);
            resources.sgprs = resources.sgprs.max(reg.index() + reg.dwords());
        }

        // A call may overwrite the lower AGPRs, and a callee would have to save the others.
        let spare = if is_kernel && !resources.has_calls { func.attributes.agpr_budget(target) } else { 0 };
        let (first_agpr, first_scratch_slot) = (resources.agprs, resources.scratch_bytes);
        let agpr_slots = resources.vgpr_spills.min(spare.saturating_sub(first_agpr.into()));
        resources.agprs += agpr_slots as u16;
        resources.scratch_bytes += 4 * (resources.vgpr_spills - agpr_slots);
        Self {
            wave_size: target.wave_size(),
            lane_vgprs: Vec::new(),
            temporaries: Default::default(),
            resources,
            is_kernel,
            touched,
            has_seen_code: false,
            written,
            written_whole,
            first_agpr,
            agpr_slots,
            first_scratch_slot,
        }
    }

    /// Must come before a register is claimed, while the blocks list all instructions.
    pub fn see_code(&mut self, func: &Function) {
        if !std::mem::replace(&mut self.has_seen_code, true) {
            let operands = func.all_insts().flat_map(|inst| func.operands(inst));
            operands.filter_map(|operand| operand.as_reg()).for_each(|reg| self.touched.insert(reg));
        }
    }

    /// The lowest unused register that will do. Assignment has left enough of each kind within the budget.
    fn claim(&mut self, file: RegFile, dwords: u16, will_do: impl Fn(Reg) -> bool) -> Reg {
        debug_assert!(self.has_seen_code);
        let mut candidates = (0..RegFile::UNITS / 2).step_by(dwords.into()).map(|index| Reg::new(file, index, dwords));
        let is_unused = |reg: Reg| (0..dwords).all(|word| !self.touched.contains(reg.part(2 * word, 2)));
        // MIR that was written by hand may have left none. The encoder then refuses the register.
        let reg = candidates.find(|&reg| is_unused(reg) && will_do(reg)).unwrap_or(Reg::SCC);
        self.touched.insert(reg);
        self.count(reg);
        reg
    }

    pub fn home(&mut self, file: RegFile, slot: u32) -> SlotHome {
        if file == RegFile::Scalar {
            while self.lane_vgprs.len() <= (slot / self.wave_size).min(RegFile::UNITS.into()) as usize {
                let has_calls = self.resources.has_calls;
                let vgpr = self.claim(RegFile::Vector, 1, |reg| !has_calls || Convention::is_preserved(reg));
                self.written_whole.insert(vgpr);
                self.lane_vgprs.push(vgpr);
            }
            return SlotHome::Lane(
                self.lane_vgprs[self.lane_vgprs.len().min((slot / self.wave_size) as usize + 1) - 1],
                slot % self.wave_size,
            );
        }
        match slot.checked_sub(self.agpr_slots) {
            Some(slot) => SlotHome::Scratch(self.first_scratch_slot.wrapping_add(slot.wrapping_mul(4)) as i32),
            None => SlotHome::Agpr(Reg::new(RegFile::Accumulator, self.first_agpr + slot as u16, 1)),
        }
    }

    /// Notes that the function names a register.
    pub fn count(&mut self, reg: Reg) {
        let count = if reg.file() == RegFile::Scalar { &mut self.resources.sgprs } else { &mut self.resources.vgprs };
        *count = (reg.index() + reg.dwords()).max(*count);
    }

    /// A slot after all others, to save a register of the caller's in.
    pub fn new_slot(&mut self, file: RegFile) -> u32 {
        let count =
            if file == RegFile::Scalar { &mut self.resources.sgpr_spills } else { &mut self.resources.vgpr_spills };
        *count += 1;
        let slot = *count - 1;
        self.resources.scratch_bytes += if file == RegFile::Scalar { 0 } else { 4 };
        self.home(file, slot);
        slot
    }

    /// A register that no callee need save. With SGPRs, [`Temporary::Extra`] is a pair.
    pub fn temporary(&mut self, file: RegFile, purpose: Temporary) -> Reg {
        let (file, index, dwords) = match file {
            RegFile::Scalar => (file, purpose as usize / 2, 2),
            _ => (RegFile::Vector, Resources::TEMPORARY_SGPR_PAIRS as usize + purpose as usize, 1),
        };
        let is_kernel = self.is_kernel;
        let reg = self.temporaries[index]
            .unwrap_or_else(|| self.claim(file, dwords, |reg| is_kernel || !Convention::is_preserved(reg)));
        self.temporaries[index] = Some(reg);
        if file == RegFile::Scalar && index == 0 { reg.part(2 * purpose as u16, 2) } else { reg }
    }
}

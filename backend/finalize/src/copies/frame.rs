//! Where spill slots and temporaries are: in the registers that assignment left unused, and beyond the allocas.

use gcn_isa::hazards::members;
use gcn_isa::{Opcode, Reg, RegFile, Target};
use gcn_mir::{Function, InstFlags, Resources};

use crate::machine::{DWORDS, dwords, registers};

/// What holds a spilled word.
pub enum SlotHome {
    /// An SGPR goes to one lane of a VGPR that holds nothing else.
    Lane(Reg, u32),
    /// When there are too many of those, to one lane of a vector slot, a *page*.
    Page(u32, u32),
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
    /// The exec mask, while all lanes are active.
    Exec,
    /// An offset into the frame that is too large for an instruction.
    Offset,
    /// A page of spilled SGPRs, while one of them is read or written.
    Page,
}

/// One bit for each 32-bit register of each file.
#[derive(Clone, Copy, Default)]
pub struct RegisterSet([u64; DWORDS / 64]);

impl RegisterSet {
    #[inline]
    pub fn insert(&mut self, reg: Reg) {
        let dword = usize::from(reg.first_unit() / 2);
        let words = &mut self.0;
        if reg.dwords() == 1 {
            return words[dword / 64] |= 1 << (dword % 64);
        }
        let end = (dword + usize::from(reg.dwords())).min(64 * words.len());
        for dword in dword..end {
            words[dword / 64] |= 1 << (dword % 64);
        }
    }

    pub fn contains(&self, reg: Reg) -> bool {
        let dword = dwords(reg).start;
        self.0[dword / 64] >> (dword % 64) & 1 != 0
    }

    fn has_any(&self, reg: Reg) -> bool {
        (0..reg.dwords()).any(|word| self.contains(reg.part(2 * word, 2)))
    }

    pub fn of(self, file: RegFile) -> impl Iterator<Item = Reg> {
        let words = (0..file.dwords()).step_by(64).zip(self.0.into_iter().skip(usize::from(file.first_unit()) / 128));
        words.flat_map(move |(first, word)| members(word).map(move |bit| Reg::new(file, first + bit as u16, 1)))
    }
}

pub struct Frame {
    pub resources: Resources,
    is_kernel: bool,
    target: Target,
    /// The VGPRs that leave room for a whole workgroup.
    most_vgprs: u16,
    /// The registers that the code names, those of them that it reads, and those that are taken here.
    named: RegisterSet,
    read: RegisterSet,
    claimed: RegisterSet,
    /// Whether a temporary had to be a register that inline assembly uses too.
    pub has_shared_temporary: bool,
    /// Whether the sets include what the code names. Most kernels never ask for a register, and are not searched.
    has_seen_code: bool,
    /// What the function writes, and which VGPRs of that in inactive lanes too.
    pub written: RegisterSet,
    pub written_whole: RegisterSet,
    lane_vgprs: Vec<Reg>,
    pages: Vec<u32>,
    scalar_temporaries: [Option<Reg>; Resources::TEMPORARY_SGPRS.len()],
    vector_temporaries: [Option<Reg>; 3],
    first_agpr: u16,
    agpr_slots: u32,
    first_scratch_slot: u32,
}

impl Frame {
    pub fn new(func: &Function, target: Target) -> Self {
        let mut resources = func.resources;
        let is_kernel = func.attributes.is_kernel;
        let [mut claimed, mut written, mut written_whole] = [RegisterSet::default(); 3];
        // Nothing needs restoring after a dead end.
        for block in func.blocks().filter(|&block| !is_kernel && !func.is_dead_end(block)) {
            for &inst in func[block].insts.iter().filter(|&&inst| func.opcode(inst) != Opcode::LIVE_IN) {
                let set =
                    if func[inst].flags.contains(InstFlags::WHOLE_WAVE) { &mut written_whole } else { &mut written };
                for reg in registers(func.defs(inst)) {
                    set.insert(reg);
                }
            }
        }
        for reg in written_whole.of(RegFile::Scalar) {
            written.insert(reg);
        }
        for reg in resources.reserved_sgprs(is_kernel, target) {
            claimed.insert(reg);
            resources.sgprs = resources.sgprs.max(reg.index() + reg.dwords());
        }

        // A callable function would have to save the AGPRs that a call preserves, and count on its callers' room.
        let spare = if is_kernel { func.attributes.agpr_budget(target) } else { 0 };
        let is_safe = |&index: &u16| {
            !resources.has_calls || target.convention().preserves(Reg::new(RegFile::Accumulator, index, 1))
        };
        let first_agpr = (resources.agprs..spare as u16).find(is_safe).unwrap_or(spare as u16);
        let first_scratch_slot = resources.scratch_bytes;
        let agpr_slots = resources.vgpr_spills.min(spare - u32::from(first_agpr));
        if agpr_slots > 0 {
            resources.agprs = first_agpr + agpr_slots as u16;
        }
        resources.scratch_bytes += 4 * (resources.vgpr_spills - agpr_slots);
        Self {
            target,
            most_vgprs: target.vgprs_for(func.attributes.waves_for_workgroup(target)) as u16,
            lane_vgprs: Vec::new(),
            pages: Vec::new(),
            scalar_temporaries: Default::default(),
            vector_temporaries: Default::default(),
            resources,
            is_kernel,
            named: RegisterSet::default(),
            read: RegisterSet::default(),
            claimed,
            has_shared_temporary: false,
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
            for inst in func.all_insts() {
                for reg in registers(func.operands(inst)) {
                    self.named.insert(reg);
                }
                for reg in registers(func.uses(inst)) {
                    self.read.insert(reg);
                }
            }
        }
    }

    /// The unclaimed runs of registers that the function may have, from the lowest.
    fn runs(&self, file: RegFile, dwords: u16) -> impl DoubleEndedIterator<Item = Reg> {
        debug_assert!(self.has_seen_code);
        let count =
            if file == RegFile::Scalar { self.target.processor().usable_sgprs() as u16 } else { self.most_vgprs };
        let runs = (0..count / dwords).map(move |run| Reg::new(file, run * dwords, dwords));
        runs.filter(|&reg| !self.claimed.has_any(reg))
    }

    /// Registers that hold nothing between two instructions, and whether inline assembly uses them too.
    ///
    /// Assignment has left enough. Assembly may name them all the same, but its values are there only around it.
    fn find_temporary(&self, file: RegFile, dwords: u16) -> (Reg, bool) {
        let suitable = || self.runs(file, dwords).filter(|&reg| self.resources.suits_temporary(self.is_kernel, reg));
        match suitable()
            .find(|&reg| !self.named.has_any(reg))
            .or_else(|| suitable().find(|&reg| !self.read.has_any(reg)))
        {
            Some(reg) => (reg, false),
            None => (suitable().next_back().expect("few registers are ever claimed"), true),
        }
    }

    fn claim(&mut self, reg: Reg) -> Reg {
        self.claimed.insert(reg);
        self.count(reg);
        reg
    }

    /// Chooses the SGPRs for long jumps. They are counted only if the code turns out to have any.
    pub fn choose_long_jump_pair(&mut self, func: &Function) {
        let above = self.resources.sgprs.next_multiple_of(2);
        let first = match self.scalar_temporaries[0] {
            Some(pair) => pair.index(),
            None if self.is_kernel && u32::from(above) + 2 <= self.target.processor().usable_sgprs() => above,
            None => {
                self.see_code(func);
                self.find_temporary(RegFile::Scalar, 2).0.index()
            }
        };
        self.resources.long_jump_sgpr = Some(first);
    }

    fn scalar_home(&mut self, slot: u32) -> SlotHome {
        let row = (slot / self.target.wave_size()) as usize;
        let lane = slot % self.target.wave_size();
        while self.lane_vgprs.len() + self.pages.len() <= row {
            let may_take_vgpr = self.resources.most_lane_vgprs.is_none_or(|most| self.lane_vgprs.len() < most.into());
            let is_fit = |&reg: &Reg| !self.named.has_any(reg) && self.resources.suits_lanes(self.is_kernel, reg);
            let vgpr =
                if may_take_vgpr && self.pages.is_empty() { self.runs(RegFile::Vector, 1).find(is_fit) } else { None };
            if let Some(vgpr) = vgpr {
                self.claim(vgpr);
                self.written_whole.insert(vgpr);
                self.lane_vgprs.push(vgpr);
            } else {
                let page = self.new_slot(RegFile::Vector);
                self.pages.push(page);
                let transit = self.temporary(RegFile::Vector, Temporary::Page);
                self.written_whole.insert(transit);
            }
        }
        match self.lane_vgprs.get(row) {
            Some(&vgpr) => SlotHome::Lane(vgpr, lane),
            None => SlotHome::Page(self.pages[row - self.lane_vgprs.len()], lane),
        }
    }

    pub fn home(&mut self, file: RegFile, slot: u32) -> SlotHome {
        if file == RegFile::Scalar {
            return self.scalar_home(slot.min(self.target.max_scratch_bytes() * self.target.wave_size()));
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

    /// A register that no callee need save. [`Temporary::Exec`] is a pair.
    pub fn temporary(&mut self, file: RegFile, purpose: Temporary) -> Reg {
        let is_scalar = file == RegFile::Scalar;
        let index = match purpose {
            Temporary::Transit => 0,
            Temporary::Cycle => usize::from(!is_scalar),
            Temporary::Exec => 1,
            Temporary::Offset | Temporary::Page => 2,
        };
        let known = if is_scalar { self.scalar_temporaries[index] } else { self.vector_temporaries[index] };
        let reg = known.unwrap_or_else(|| {
            let (file, dwords) =
                if is_scalar { (file, Resources::TEMPORARY_SGPRS[index]) } else { (RegFile::Vector, 1) };
            let (reg, is_shared) = self.find_temporary(file, dwords);
            self.has_shared_temporary |= is_shared;
            self.claim(reg)
        });
        (if is_scalar { &mut self.scalar_temporaries } else { &mut self.vector_temporaries })[index] = Some(reg);
        // The two scalar temporaries of copies make one pair.
        if is_scalar && index == 0 { reg.part(2 * purpose as u16, 2) } else { reg }
    }
}

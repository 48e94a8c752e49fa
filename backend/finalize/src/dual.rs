//! Pairs independent vector instructions, so that VOPD issues them as one.
//!
//! Requires physical registers, and must come before waits are placed. Afterwards the X half of each pair has
//! [`InstFlags::DUAL`] and the Y half follows it. An instruction moves up to a recent one that it can pair with, if
//! nothing in between writes its sources or touches its result. The pairs obey `defs/hazards/operands.td`.

use std::collections::VecDeque;

use gcn_isa::encoding::Form;
use gcn_isa::hazards::{Special, figures};
use gcn_isa::{Feature, Flags, Modifier, Reg, RegFile, Target, is_inline_constant};
use gcn_mir::{Function, Inst, InstFlags, Operand};

use crate::dual_long::{LongHalf, respell_second};
use crate::machine::{DWORDS, DwordTable, dwords, registers};
use crate::msbs::{Need, has_high_vgpr};

/// How many instructions one may move past. More would make it wait sooner for a load than the scheduler meant it to.
const WINDOW: u32 = 16;

/// Which of two instructions may exchange their sources, the fewest first.
const SWAPS: [[bool; 2]; 4] = [[false, false], [false, true], [true, false], [true, true]];

/// Forms the VOPD pairs of a function, if its target has them.
pub fn pair_instructions(func: &mut Function, target: Target) {
    if !target.has(Feature::Vopd) || !target.has(Feature::Wave32) {
        return;
    }
    let mut pairing = Pairing {
        target,
        accesses: DwordTable::new(),
        has_long_pairs: gcn_isa::Opcode::V_MOV_B32.has_form(target, Form::Dual3X),
        from_dpp: vec![None; if target.has(Feature::DualAfterDppBug) { DWORDS } else { 0 }],
        now: 0,
        last_load: 0,
        singles: VecDeque::with_capacity(WINDOW as usize),
    };
    let mut slots = Vec::new();
    for block in func.blocks() {
        let mut insts = std::mem::take(&mut func[block].insts);
        pairing.singles.clear();
        slots.reserve(insts.len());
        for inst in insts.drain(..) {
            pairing.place(func, inst, &mut slots);
        }
        for (first, second) in slots.drain(..) {
            insts.push(first);
            insts.extend(second);
        }
        func[block].insts = insts;
    }
}

/// When a dword was last written, and last read.
#[derive(Clone, Copy, Default)]
struct Access {
    written: u32,
    read: u32,
    /// Whether a load has written it, and nothing has waited for that yet.
    is_awaited: bool,
}

#[derive(Clone, Copy)]
struct DppWrite {
    time: u32,
    is_overwritten: bool,
}

struct Pairing {
    target: Target,
    accesses: DwordTable<Access>,
    /// Whether the target has VOPD3.
    has_long_pairs: bool,
    /// When DPP last wrote each dword. Empty unless the target has the erratum.
    from_dpp: Vec<Option<DppWrite>>,
    /// The time of the last slot. It counts on through all blocks.
    now: u32,
    /// That of the last load.
    last_load: u32,
    /// The instructions that later ones can still pair with, each with its time, the earliest first.
    singles: VecDeque<(u32, Candidate)>,
}

impl Pairing {
    /// Gives an instruction a slot of its own at the end, or a share in a recent one.
    fn place(&mut self, func: &mut Function, inst: Inst, slots: &mut Vec<(Inst, Option<Inst>)>) {
        let flags = func.opcode(inst).flags();
        let mut candidate = Candidate::of(func, inst, self.target);
        if self.has_long_pairs {
            candidate = Candidate::with_long_form(candidate, func, inst, self.target);
        }
        if !self.from_dpp.is_empty() {
            candidate = candidate.filter(|_| !self.reads_from_dpp(func, inst));
            self.record_dpp(func, inst);
        }
        if let Some(candidate) = &candidate
            && let Some((index, fit)) = self.find_partner(func, candidate)
        {
            let (time, partner) = self.singles.remove(index).expect("the partner is a single");
            for (half, _) in [&partner, candidate].into_iter().zip(fit.swaps).filter(|&(_, swaps)| swaps) {
                half.swap_sources(func);
            }
            let [x, y] = if fit.is_in_order { [partner.inst, inst] } else { [inst, partner.inst] };
            func[x].flags |= InstFlags::DUAL;
            if self.has_long_pairs {
                respell_second(func, y);
            }
            let slot = slots.len() - 1 - (self.now - time) as usize;
            slots[slot] = (x, Some(y));
            self.record(func, inst, time);
            return;
        }

        self.now += 1;
        slots.push((inst, None));
        let stays_behind = Flags::WRITES_EXEC | Flags::SIDE_EFFECTS | Flags::TERMINATOR | Flags::PSEUDO | Flags::WAIT;
        if flags.intersects(stays_behind) || registers(func.defs(inst)).any(|reg| reg.overlaps(Reg::EXEC)) {
            self.singles.clear();
        } else if self.singles.front().is_some_and(|&(time, _)| self.now - time >= WINDOW) {
            self.singles.pop_front();
        }
        if let Some(candidate) = candidate {
            self.singles.push_back((self.now, candidate));
        }
        if flags.contains(Flags::MAY_LOAD) {
            self.last_load = self.now;
        }
        if !self.singles.is_empty() || self.last_load == self.now {
            self.record(func, inst, self.now);
        }
    }

    fn record(&mut self, func: &Function, inst: Inst, time: u32) {
        let (results, sources) = func.operands(inst).split_at(func.defs(inst).len());
        for reg in registers(sources) {
            self.accesses.for_each(reg, |access| {
                access.read = access.read.max(time);
                access.is_awaited = false;
            });
        }
        let is_awaited = func.opcode(inst).flags().contains(Flags::MAY_LOAD);
        for reg in registers(results) {
            self.accesses.for_each(reg, |access| *access = Access { written: time, is_awaited, ..*access });
        }
    }

    /// Whether a source is a result of DPP, or was one so recently that a pair would need wait states.
    fn reads_from_dpp(&self, func: &Function, inst: Inst) -> bool {
        let mut writes = registers(func.uses(inst)).filter_map(|reg| self.from_dpp[dwords(reg).start]);
        writes.any(|write| !write.is_overwritten || self.now - write.time <= figures::DPP_TO_DUAL_STATES + WINDOW)
    }

    fn record_dpp(&mut self, func: &Function, inst: Inst) {
        let is_dpp = func.modifier(inst, Modifier::DppCtrl).or(func.modifier(inst, Modifier::Dpp8)).is_some();
        for dword in registers(func.defs(inst)).flat_map(dwords) {
            if is_dpp {
                self.from_dpp[dword] = Some(DppWrite { time: self.now, is_overwritten: false });
            } else if let Some(write) = &mut self.from_dpp[dword] {
                write.is_overwritten = true;
            }
        }
    }

    /// The latest single that fits, and how.
    fn find_partner(&self, func: &Function, candidate: &Candidate) -> Option<(usize, Fit)> {
        let accesses = |reg| dwords(reg).map(|dword| self.accesses.get(dword));
        // A wait must not hold up the loads that follow.
        let ready = |access: Access| if access.is_awaited { self.last_load } else { access.written };
        let written =
            registers(func.operands(candidate.inst)).flat_map(accesses).map(|access| ready(access) + 1).max()?;
        // Both halves read before either writes, so the partner itself may read the result's register.
        let earliest = accesses(candidate.result).fold(written, |time, access| time.max(access.read));
        let reachable = self.singles.iter().enumerate().rev().take_while(|(_, (time, _))| *time >= earliest);
        let mut long =
            reachable.clone().filter_map(|(index, (_, single))| Some((index, single.fit_long(func, candidate)?)));
        let mut short =
            reachable.filter_map(|(index, (_, single))| Some((index, single.fit(func, candidate, self.target)?)));
        short.next().or_else(|| candidate.long.and_then(|_| long.next()))
    }
}

/// How an instruction and a later one are encoded together.
struct Fit {
    /// Whether the earlier one is the X half.
    is_in_order: bool,
    /// Which of them must exchange their sources.
    swaps: [bool; 2],
}

/// An instruction that can be half of a pair.
#[derive(Clone, Copy)]
struct Candidate {
    inst: Inst,
    result: Reg,
    can_be_x: bool,
    /// The VGPR banks that it reads through each source field, as it is and with its first two sources exchanged.
    /// Each field has eight bits. `None` if that order cannot be encoded.
    banks: [Option<u32>; 2],
    /// Its SGPR, which may be its mask. Each half has one at most.
    scalar: Option<Reg>,
    literal: Option<u64>,
    long: Option<LongHalf>,
}

impl Candidate {
    fn of(func: &Function, inst: Inst, target: Target) -> Option<Self> {
        let opcode = func.opcode(inst);
        let operands = func.operands(inst);
        let infos = opcode.operands();
        if !opcode.has_form(target, Form::DualY) || operands.len() != infos.len() {
            return None;
        }
        let can_be_x = opcode.has_form(target, Form::DualX);
        let mut scalar = None;
        let mut literal = None;
        for (info, &operand) in infos.iter().zip(operands) {
            match operand {
                _ if !operand.mods().is_empty() => return None,
                Operand::Reg { reg, .. } if info.is_mask && reg != Reg::VCC_LO => return None,
                Operand::Reg { reg, .. } if reg.file() == RegFile::Scalar && scalar.is_some() => return None,
                Operand::Reg { reg, .. } if reg.file() == RegFile::Scalar => scalar = Some(reg),
                Operand::Reg { .. } => {}
                _ => {
                    let bits = operand.as_imm()?;
                    if !info.accepts.contains(gcn_isa::Accepts::INLINE) || !is_inline_constant(target, info.ty, bits) {
                        literal = Some(bits);
                    }
                }
            }
        }

        let bank = |operand: Operand, count: u32| {
            let reg = operand.as_reg().filter(|reg| reg.file() == RegFile::Vector)?;
            Some(1 << (u32::from(reg.index()) % count))
        };
        let count = if Special::DualParity.exists_on(target) { 2 } else { figures::VGPR_BANKS };
        // The second source must be a VGPR. Where a literal factor precedes it, it is read as an addend.
        let is_addend = literal.is_some() && infos.get(2).is_some_and(|info| info.name() == "k");
        let second = operands.get(2 + usize::from(is_addend)).copied();
        let accumulator = infos.last().and_then(|info| info.tied).and_then(|_| bank(operands[0], 2)).unwrap_or(0);
        let banks = |first, second: Option<Operand>| {
            let second = match second {
                Some(second) if is_addend => bank(second, count)? << 8 | bank(second, 2)? << 16,
                Some(second) => bank(second, count)? << 8,
                None => 0,
            };
            Some(bank(first, count).unwrap_or(0) | second | accumulator << 16)
        };
        let can_swap = opcode.swapped().is_some_and(|other| other == opcode || other.has_form(target, Form::DualX));
        let swapped = second.filter(|_| can_swap).and_then(|second| banks(second, Some(operands[1])));
        let banks = [banks(operands[1], second), swapped];
        (banks != [None; 2]).then_some(Self {
            inst,
            result: operands[0].as_reg()?,
            can_be_x,
            banks,
            scalar,
            literal,
            long: None,
        })
    }

    fn with_long_form(short: Option<Self>, func: &Function, inst: Inst, target: Target) -> Option<Self> {
        let Some(long) = LongHalf::of(func, inst, target) else { return short };
        let result = func.defs(inst)[0].as_reg()?;
        let bare = Self { inst, result, can_be_x: false, banks: [None; 2], scalar: None, literal: None, long: None };
        Some(Self { long: Some(long), ..short.unwrap_or(bare) })
    }

    /// Whether one setting of the high bits of VGPRs serves both, with these exchanges of their sources.
    fn shares_msbs(&self, func: &Function, other: &Self, swaps: [bool; 2]) -> bool {
        if !has_high_vgpr(func, self.inst) && !has_high_vgpr(func, other.inst) {
            return true;
        }
        let need = |inst: Inst, swaps: bool| {
            let operands = func.operands(inst);
            let place = |index| if swaps && matches!(index, 1 | 2) { 3 - index } else { index };
            Need::of(func.opcode(inst), (0..operands.len()).map(|index| operands[place(index)]))
        };
        need(self.inst, swaps[0])
            .zip(need(other.inst, swaps[1]))
            .is_some_and(|(ours, theirs)| ours.and(theirs).is_some())
    }

    /// [`Self::fit`] for VOPD3.
    fn fit_long(&self, func: &Function, other: &Self) -> Option<Fit> {
        let (ours, theirs) = self.long.zip(other.long)?;
        // The X half must not overwrite a source of the other, and only the later one can. Doubles take several cycles,
        // so their sources are kept as well.
        let overwrites_source = || registers(func.uses(self.inst)).any(|source| source.overlaps(other.result));
        let is_in_order = ours.can_precede(&theirs);
        if !is_in_order && !theirs.can_precede(&ours) || (!is_in_order || ours.is_double) && overwrites_source() {
            return None;
        }
        let is_fit = |&swaps: &[bool; 2]| ours.fits_beside(&theirs, swaps) && self.shares_msbs(func, other, swaps);
        Some(Fit { is_in_order, swaps: SWAPS.into_iter().find(is_fit)? })
    }

    /// How it can be encoded together with a later instruction, which does not read its result.
    fn fit(&self, func: &Function, other: &Self, target: Target) -> Option<Fit> {
        if self.result.index() % 2 == other.result.index() % 2 {
            return None;
        }
        let overwrites_source = || registers(func.uses(self.inst)).any(|source| source == other.result);
        if !self.can_be_x && (!other.can_be_x || Special::DualOverwrite.exists_on(target) && overwrites_source()) {
            return None;
        }
        if self.literal.zip(other.literal).is_some_and(|(ours, theirs)| ours != theirs) {
            return None;
        }
        let further = other.scalar.filter(|&scalar| Some(scalar) != self.scalar);
        let scalars =
            self.scalar.iter().chain(&further).count() + usize::from(self.literal.or(other.literal).is_some());
        if scalars > target.processor().constant_bus_limit as usize {
            return None;
        }
        let swaps = SWAPS.into_iter().find(|&swaps| {
            let banks = self.banks[usize::from(swaps[0])].zip(other.banks[usize::from(swaps[1])]);
            banks.is_some_and(|(ours, theirs)| ours & theirs == 0)
                && (!target.has(Feature::HighVgprs) || self.shares_msbs(func, other, swaps))
        })?;
        Some(Fit { is_in_order: self.can_be_x, swaps })
    }

    fn swap_sources(&self, func: &mut Function) {
        func[self.inst].opcode = func.opcode(self.inst).swapped().expect("only then is the other order encodable");
        func.uses_mut(self.inst).swap(0, 1);
    }
}

//! Follows the rules that keep two instructions at a distance.
//!
//! Each instruction that opens a hazard stays on a short list until all its hazards are over. Sets of rules are bits,
//! so operands are looked at only when the opcodes of two instructions fit the same rule.

use gcn_isa::hazards::{
    AluWrites, Clocks, Conditions, Fix, OtherWrite, Part, Relation, RuleSet, Rules, Variant, hardware_register,
    members, writes_vskip,
};
use gcn_isa::{Flags, Modifier, Opcode, Reg, RegFile, SourceMods, Target};
use gcn_mir::{Function, Inst, Operand};
use smallvec::SmallVec;

use super::{Repair, register_at};
use crate::machine::{Packet, registers};

/// An instruction whose hazards may not be over.
#[derive(Clone, Copy, PartialEq)]
struct Producer {
    inst: Inst,
    /// The rules in which it is the first instruction, less those that are `dormant`.
    rules: RuleSet,
    /// Those that hold only once a certain instruction has come between.
    dormant: RuleSet,
    /// What has been issued since, on the path with the least.
    elapsed: Clocks,
    horizon: Clocks,
    /// The [`footprint`] of the operands by which it opens them, or all ones.
    footprint: u64,
}

/// Producers that last longer than this many wait states get a footprint.
const SHORT_HORIZON: u8 = 4;

/// More than any rule asks for.
const MOST_VECTOR_NOPS: u8 = 32;

/// A bit for each eight VGPRs or AGPRs that some registers touch. Most pairs of instructions share none.
///
/// The AGPRs have the upper half of the bits, and the VGPRs beyond v255 wrap around.
#[inline]
fn footprint(registers: impl Iterator<Item = Reg>) -> u64 {
    let first = RegFile::Vector.first_unit();
    registers.filter(|reg| reg.first_unit() >= first).fold(0, |bits, reg| {
        let [low, high] = [0, reg.unit_count() - 1].map(|unit| (reg.first_unit() - first + unit) / 16);
        let start = low + if reg.file() == RegFile::Accumulator { 32 } else { 0 };
        bits | (u64::MAX >> 63u16.saturating_sub(high - low)).rotate_left(start.into())
    })
}

/// The producers at a point.
#[derive(Clone, PartialEq, Default)]
pub(super) struct OpenPairs(SmallVec<[Producer; 4]>);

impl OpenPairs {
    /// Takes in those of another path, and says whether that was news.
    pub fn join(&mut self, other: &Self) -> bool {
        let mut is_news = false;
        for theirs in &other.0 {
            if let Some(ours) = self.0.iter_mut().find(|ours| ours.inst == theirs.inst) {
                let rules = ours.rules | theirs.rules;
                let dormant = ours.dormant | theirs.dormant;
                let joined = Producer { rules, dormant, elapsed: ours.elapsed.least(theirs.elapsed), ..*ours };
                is_news |= std::mem::replace(ours, joined) != joined;
            } else {
                self.0.push(*theirs);
                is_news = true;
            }
        }
        is_news
    }

    /// Lets time pass.
    #[inline]
    pub fn tick(&mut self, ticks: Clocks) {
        let producers = self.0.as_mut_slice();
        let mut kept = 0;
        for index in 0..producers.len() {
            let producer = &mut producers[index];
            producer.elapsed = producer.elapsed.plus(ticks);
            if !producer.elapsed.exceeds(producer.horizon) {
                if kept != index {
                    producers[kept] = producers[index];
                }
                kept += 1;
            }
        }
        self.0.truncate(kept);
    }
}

/// What has to go before an instruction.
#[derive(Clone, Copy, Default)]
pub(super) struct Needs {
    pub wait_states: u8,
    pub writes: AluWrites,
    separator: Option<Repair>,
}

impl Needs {
    #[inline]
    pub fn is_nothing(&self) -> bool {
        self.wait_states == 0 && self.writes.is_empty() && self.separator.is_none()
    }

    /// Takes in the fix of a hazard that lasts up to `limits`. `ready` is a VGPR that can be moved to itself. Without
    /// one, `v_nop` stands in, which the manuals allow.
    fn add(&mut self, target: Target, fix: Fix, limits: Clocks, elapsed: Clocks, ready: Option<Reg>) {
        match (fix, ready) {
            (Fix::InsertNops, _) => self.wait_states = self.wait_states.max(limits.0[0] + 1 - elapsed.0[0]),
            (Fix::AwaitVectorWrites, _) => self.writes |= AluWrites::VA_VDST,
            (Fix::InsertSelfMove, Some(reg)) => self.separator = Some(Repair::SelfMove(Opcode::V_MOV_B32, reg)),
            (Fix::InsertSelfMove | Fix::InsertVectorNop, _) => {
                let ends_it = |&count: &u8| elapsed.plus(Repair::VectorNops(count).ticks(target)).exceeds(limits);
                let count = (1..=MOST_VECTOR_NOPS).find(ends_it).unwrap_or(1);
                self.separator = match self.separator {
                    Some(Repair::VectorNops(earlier)) => Some(Repair::VectorNops(earlier.max(count))),
                    other => other.or(Some(Repair::VectorNops(count))),
                };
            }
        }
    }

    /// The wait is first, as the separator may read what it waits for.
    pub fn repairs(self) -> impl Iterator<Item = Repair> {
        let wait = (!self.writes.is_empty()).then_some(Repair::Await(self.writes));
        let nops = (self.wait_states != 0).then_some(Repair::WaitStates(self.wait_states));
        [wait, self.separator, nops].into_iter().flatten()
    }
}

/// A target's rules, applied to one function.
pub(super) struct PairRules<'a> {
    func: &'a Function,
    target: Target,
    rules: Rules,
    /// Those that take an instruction between the two.
    across: RuleSet,
    /// Those that a wait for `va_vdst` ends.
    ended_by_wait: RuleSet,
    /// Those that take a VGPR or an AGPR that both instructions have.
    on_vectors: RuleSet,
    /// Whether the packet at hand reads its result's register, as DPP does for the lanes that it leaves alone.
    reads_result: bool,
    /// The rules in which each instruction of the packet at hand plays each part.
    parts: [[RuleSet; 3]; 2],
}

impl<'a> PairRules<'a> {
    pub fn new(func: &'a Function, target: Target, mut rules: Rules) -> Self {
        // Where any vector instruction opens a hazard, it pays to see first which of them the function could run into.
        if rules.may_open(target.role(Opcode::V_MOV_B32)) {
            let has_modifier = |inst| matches!(func.operands(inst).last(), Some(Operand::Modifier(..)));
            rules = rules.among(func.all_insts().map(|inst| (target.role(func.opcode(inst)), has_modifier(inst))));
        }
        let across = rules.select(|rule| rule.takes_across);
        let ended_by_wait = rules.select(|rule| rule.fix == Fix::AwaitVectorWrites);
        let on_vectors =
            rules.select(|rule| rule.through.file() != RegFile::Scalar && rule.operands != Relation::Unrelated);
        Self { func, target, rules, across, ended_by_wait, on_vectors, reads_result: false, parts: [[0; 3]; 2] }
    }

    /// Whether a packet has nothing to do with the rules, as none is open and it opens none. The rest can then be skipped.
    #[inline]
    pub fn ignores(&self, open: &OpenPairs, packet: Packet<'_>) -> bool {
        open.0.is_empty()
            && !packet.insts.iter().any(|&inst| self.rules.may_open(self.target.role(self.func.opcode(inst))))
    }

    /// What a packet needs before it. Must be asked before the packet is issued.
    #[inline]
    pub fn needs(&mut self, open: &OpenPairs, packet: Packet<'_>) -> Needs {
        let mut needs = Needs::default();
        for (half, &inst) in packet.insts.iter().enumerate() {
            let mut met = self.conditions(inst);
            met.set(Conditions::IS_DUAL, packet.insts.len() > 1);
            self.parts[half] = self.rules.parts(self.target.role(self.func.opcode(inst)), met);
            self.reads_result = met.contains(Conditions::IS_DPP);
            let mut touched = None;
            let second = self.parts[half][Part::Second as usize];
            for producer in open.0.iter().filter(|producer| producer.rules & second != 0) {
                let touched = *touched.get_or_insert_with(|| footprint(registers(self.func.operands(inst))));
                let apart = if touched & producer.footprint == 0 { self.on_vectors } else { 0 };
                for number in members(producer.rules & second & !apart) {
                    self.check(open, producer, inst, number, &mut needs);
                }
            }
        }
        needs
    }

    /// Adds what a call or a return needs before it, so that no hazard is open for the code behind it.
    pub fn close_all(&self, open: &OpenPairs, needs: &mut Needs) {
        for producer in &open.0 {
            let elapsed = producer.elapsed.plus(Clocks::LEAVING);
            for number in members(producer.rules | producer.dormant) {
                let rule = self.rules.rule(number);
                let limits = rule.limits(|| self.variant(producer.inst).passes(self.target));
                if !elapsed.exceeds(limits) && self.touches(producer.inst, number, Part::First, rule.through) {
                    needs.add(self.target, rule.fix, limits, elapsed, None);
                }
            }
        }
    }

    /// Records a packet, which takes `ticks`.
    #[inline]
    pub fn issue(&self, open: &mut OpenPairs, packet: Packet<'_>, ticks: Clocks) {
        open.tick(ticks);
        for (&inst, &[first, _, across]) in packet.insts.iter().zip(&self.parts) {
            for number in members(across) {
                if self.touches(inst, number, Part::Across, self.rules.rule(number).across_through) {
                    for producer in open.0.iter_mut() {
                        producer.rules |= producer.dormant & 1 << number;
                    }
                }
            }
            if first != 0 {
                let rules = first & !self.across;
                let dormant = first & self.across;
                let horizon = self.rules.horizon(self.target.role(self.func.opcode(inst)), first);
                let opening =
                    members(first & self.on_vectors).flat_map(|number| self.registers(inst, number, Part::First));
                let is_long = (SHORT_HORIZON + 1..Clocks::NEVER).contains(&horizon.0[0]);
                let footprint = if is_long { footprint(opening) } else { u64::MAX };
                open.0.push(Producer { inst, rules, dormant, elapsed: Clocks::default(), horizon, footprint });
            }
        }
    }

    /// Records a wait for `va_vdst`.
    pub fn end_vector_writes(&self, open: &mut OpenPairs) {
        open.0.retain(|producer| {
            producer.rules &= !self.ended_by_wait;
            producer.dormant &= !self.ended_by_wait;
            producer.rules | producer.dormant != 0
        });
    }

    /// Adds to `needs` what one rule asks for between a producer and an instruction.
    fn check(&self, open: &OpenPairs, producer: &Producer, inst: Inst, number: usize, needs: &mut Needs) {
        let func = self.func;
        let rule = self.rules.rule(number);
        let limits = rule.limits(|| self.variant(producer.inst).passes(self.target));
        if producer.elapsed.exceeds(limits)
            || !rule.relates_opcodes(|| self.variant(producer.inst) == self.variant(inst))
            || !self.are_related(producer.inst, inst, number)
            || rule.other_write.is_some_and(|write| !self.has_other_write(open, producer, inst, number, write))
        {
            return;
        }
        needs.add(self.target, rule.fix, limits, producer.elapsed, register_at(func.uses(inst), 0));
    }

    fn variant(&self, inst: Inst) -> Variant {
        self.target.variant(self.func.opcode(inst), |modifier| self.func.modifier(inst, modifier).unwrap_or(0))
    }

    #[inline]
    fn registers(&self, inst: Inst, number: usize, part: Part) -> impl Iterator<Item = Reg> {
        let role = self.target.role(self.func.opcode(inst));
        let operands = self.func.operands(inst);
        self.rules.operands(role, number, part).registers(|index| register_at(operands, index))
    }

    /// Whether an instruction plays its part on one of some registers, or needs none for it.
    fn touches(&self, inst: Inst, number: usize, part: Part, through: Reg) -> bool {
        through.unit_count() == 0 || self.registers(inst, number, part).any(|reg| reg.overlaps(through))
    }

    fn are_related(&self, first: Inst, second: Inst, number: usize) -> bool {
        let rule = self.rules.rule(number);
        match rule.operands {
            Relation::Unrelated => self.touches(first, number, Part::First, rule.through),
            Relation::SameHardwareRegister => {
                let named =
                    |inst| hardware_register(self.func.opcode(inst), |index| self.func.operands(inst)[index].as_imm());
                named(first) == named(second)
            }
            _ => {
                let kept = register_at(self.func.defs(second), 0).filter(|_| self.reads_result);
                self.registers(first, number, Part::First).any(|written| {
                    self.registers(second, number, Part::Second).chain(kept).any(|read| rule.relates(written, read))
                })
            }
        }
    }

    /// Whether another producer may be the further write that a rule takes. Joins blur the order of the two, so any
    /// that is recent enough counts.
    fn has_other_write(
        &self,
        open: &OpenPairs,
        first: &Producer,
        second: Inst,
        number: usize,
        write: OtherWrite,
    ) -> bool {
        open.0.iter().any(|other| {
            other.inst != first.inst
                && other.dormant >> number & 1 != 0
                && other.elapsed.0[usize::from(write.clock)] <= write.before_second
                && self.are_related(other.inst, second, number)
        })
    }

    /// The conditions of `defs/hazards/classes.td` that an instruction meets.
    #[inline]
    fn conditions(&self, inst: Inst) -> Conditions {
        let opcode = self.func.opcode(inst);
        let operands = self.func.operands(inst);
        let flags = opcode.flags();
        let mut met = Conditions::empty();
        if flags.contains(Flags::VALU) {
            met.set(
                Conditions::WRITES_PART,
                operands.first().is_some_and(|result| result.mods().contains(SourceMods::HIGH)),
            );
            // Only inline assembly reads these.
            if !self.func.attributes.assembly.is_empty() {
                let is_zero_flag = |reg| matches!(reg, Reg::SRC_VCCZ | Reg::SRC_EXECZ);
                met.set(Conditions::READS_ZERO_FLAG, registers(operands).any(is_zero_flag));
            }
            if flags.contains(Flags::PACKED) {
                let first_source = self.func.uses(inst).first().map(|source| source.mods()).unwrap_or_default();
                let is_mixed = opcode.operands().iter().any(|info| info.mods.contains(SourceMods::HALF));
                let has_bit =
                    if is_mixed { first_source & SourceMods::HALF } else { !first_source & SourceMods::LOW_FOR_HIGH };
                met.set(Conditions::READS_UPPER_FOR_HIGH, !has_bit.is_empty());
            }
        } else if flags.contains(Flags::BUFFER | Flags::MAY_STORE) {
            let offset = opcode.operand_index("soffset").and_then(|index| register_at(operands, index));
            met.set(Conditions::HAS_CONSTANT_OFFSET, offset.is_none());
        } else if flags.contains(Flags::SIDE_EFFECTS) {
            met.set(Conditions::WRITES_VSKIP, writes_vskip(self.target, opcode, |index| operands[index].as_imm()));
        }
        for operand in operands.iter().rev() {
            match *operand {
                Operand::Modifier(Modifier::DppCtrl | Modifier::Dpp8, _) => met |= Conditions::IS_DPP,
                Operand::Modifier(Modifier::DstSel, part) if part != Modifier::DstSel.default_value() => {
                    met |= Conditions::WRITES_PART;
                }
                Operand::Modifier(Modifier::Gds, 1) => met |= Conditions::HAS_GDS_BIT,
                Operand::Modifier(..) => {}
                _ => break,
            }
        }
        met
    }
}

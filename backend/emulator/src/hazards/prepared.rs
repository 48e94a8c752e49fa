//! What the hazard checks need to know of a target and of an instruction, worked out before anything runs.

use gcn_isa::encoding::Form;
use gcn_isa::hazards::{
    AluWrites, Clocks, Conditions, Groups, Part, Role, RuleSet, Rules, Special, Variant, figures, writes_vskip,
};
use gcn_isa::{Feature, Flags, Modifier, Opcode, Reg, SourceMods, Target};
use gcn_mc::{Inst, Operand, Packet};

/// The hazards that a kernel's waves are checked for, and its instructions.
pub struct Checks {
    /// The instructions, in the order in which they were added.
    pub(super) code: Vec<Prepared>,
    pub(super) target: Target,
    pub(super) rules: Rules,
    /// The rules that need an instruction between the two.
    pub(super) across: RuleSet,
    pub(super) has_stale_vccz: bool,
    pub(super) has_mask_overwrite: bool,
    pub(super) has_scalar_forwarding: bool,
    pub(super) has_overtaking: bool,
    /// How many VGPRs a wave has.
    pub(super) vgprs: u32,
    /// Whether the rules that LLVM 22 does not keep are checked too.
    pub(super) is_pedantic: bool,
}

impl Checks {
    /// The checks for waves that have this many VGPRs, AGPRs included.
    pub fn new(target: Target, vgprs: u32, is_pedantic: bool) -> Self {
        let rules = Rules::checked(target, is_pedantic);
        Self {
            code: Vec::new(),
            target,
            rules,
            across: rules.select(|rule| rule.takes_across),
            has_stale_vccz: Special::StaleVccz.exists_on(target),
            has_mask_overwrite: Special::MaskOverwrite.exists_on(target),
            has_scalar_forwarding: Special::ScalarForwarding.exists_on(target),
            has_overtaking: Special::OVERTAKING.iter().any(|rule| rule.exists_on(target)),
            vgprs,
            is_pedantic,
        }
    }

    pub(super) fn has(&self, rule: Special) -> bool {
        rule.hazard().is_checked_on(self.target, self.is_pedantic)
    }

    /// Adds the instruction at an address, under the next index.
    pub fn add(&mut self, packet: &Packet, address: u64) {
        self.code.push(Prepared::new(self, packet, address));
    }
}

/// An instruction, or one half of a VOPD pair.
pub(super) struct Half {
    pub opcode: Opcode,
    pub role: &'static Role,
    pub variant: Variant,
    /// The rules in which it plays each [`Part`].
    pub parts: [RuleSet; 3],
    pub operands: Box<[Operand]>,
}

impl Half {
    /// The registers through which it plays a part in a rule. None if it does not play it.
    pub fn registers(&self, rules: Rules, number: usize, part: Part) -> impl Iterator<Item = Reg> {
        let plays = self.plays(number, part);
        rules.operands(self.role, number, part).registers(|index| self.operands[index].as_reg()).filter(move |_| plays)
    }

    pub fn plays(&self, number: usize, part: Part) -> bool {
        self.parts[part as usize] >> number & 1 != 0
    }

    pub fn results(&self) -> impl Iterator<Item = Reg> + Clone {
        self.operands[..self.opcode.def_count()].iter().filter_map(|operand| operand.as_reg())
    }

    pub fn sources(&self) -> impl Iterator<Item = Reg> + Clone {
        self.operands[self.opcode.def_count()..].iter().filter_map(|operand| operand.as_reg())
    }
}

/// An instruction as the checks see it.
pub(super) struct Prepared {
    /// The rules that it makes worth checking: as the instruction between where one is needed, and else as the first.
    pub opens: RuleSet,
    /// Those in which it is the second instruction.
    pub closes: RuleSet,
    /// Whether it matters to a rule that is not about a pair.
    pub is_special: bool,
    pub address: u64,
    pub ticks: Clocks,
    pub halves: Box<[Half]>,
    /// What it waits for, if it is `s_waitcnt_depctr`.
    pub awaits: AluWrites,
    /// Whether it is a call or a return.
    pub leaves: bool,
    /// Its unit, if it is a memory instruction that may be replayed.
    pub unit: Option<Flags>,
    /// A rule that its own operands break.
    pub broken_rule: Option<Special>,
    /// The scalar registers below M0 that it reads, reads as a lane mask, and writes: one bit for each.
    pub read: u128,
    pub read_as_mask: u128,
    pub written: u128,
}

impl Prepared {
    fn new(checks: &Checks, packet: &Packet, address: u64) -> Self {
        let target = checks.target;
        let inst = packet.first();
        let half = |inst: &Inst| {
            let role = target.role(inst.opcode);
            let mut operands: Box<[Operand]> = inst.operands[..].into();
            if matches!(packet, Packet::Dual(..))
                && Special::DualInShadow.exists_on(target)
                && !checks.has(Special::DualInShadow)
            {
                operands[0] = Operand::OFF;
            }
            Half {
                opcode: inst.opcode,
                role,
                variant: target.variant(inst.opcode, |modifier| inst.modifier(modifier)),
                parts: checks.rules.parts(role, conditions(target, packet, inst)),
                operands,
            }
        };
        let halves: Box<[Half]> = packet.insts().map(half).collect();
        let plays = |part: Part| halves.iter().fold(0, |set, half| set | half.parts[part as usize]);
        let Role { mut ticks, groups, .. } = *halves[0].role;

        let immediate = inst.operands.last().and_then(|operand| operand.as_imm()).unwrap_or(0) as u32;
        if inst.opcode == Opcode::S_NOP {
            ticks.0[0] += (immediate % figures::LONGEST_NOP) as u8;
        }
        let is_wait = inst.opcode == Opcode::S_WAITCNT_DEPCTR;
        let awaits = if is_wait { AluWrites::awaited_by(target, immediate) } else { AluWrites::empty() };
        let leaves = groups.contains(Groups::LEAVES);
        if leaves {
            ticks = ticks.most(Clocks::LEAVING);
        }
        // On RDNA, LLVM 22 breaks only the runs of scalar memory.
        let is_strict = checks.is_pedantic || !target.has(Feature::Rdna);
        let unit = inst.opcode.flags() & if is_strict { Flags::SMEM | Flags::VMEM } else { Flags::SMEM };
        let unit = (!unit.is_empty() && Special::Replay.exists_on(target)).then_some(unit);
        let broken_rule = super::operands::broken_rule(checks, packet);

        let masks = packet.insts().flat_map(|inst| {
            let sources = inst.opcode.operands().iter().zip(inst.operands.iter()).skip(inst.opcode.def_count());
            sources.filter(|(info, _)| info.is_mask).filter_map(|(_, operand)| operand.as_reg())
        });
        let read = scalar_bits(halves.iter().flat_map(Half::sources));
        let written = scalar_bits(halves.iter().flat_map(Half::results));
        let tracks_scalars = (checks.has_mask_overwrite || checks.has_scalar_forwarding)
            && (read | written != 0 || is_wait || groups.contains(Groups::AWAITS_SCALAR_WRITES));
        let tracks_vccz =
            checks.has_stale_vccz && (written & super::scalars::VCC != 0 || groups.contains(Groups::BRANCHES_ON_VCC));
        Self {
            opens: plays(Part::First) & !checks.across | plays(Part::Across),
            closes: plays(Part::Second),
            is_special: leaves
                || unit.is_some()
                || broken_rule.is_some()
                || tracks_scalars
                || tracks_vccz
                || checks.has_overtaking,
            address,
            ticks,
            awaits,
            leaves,
            unit,
            broken_rule,
            read,
            read_as_mask: scalar_bits(masks),
            written,
            halves,
        }
    }

    pub fn flags(&self) -> Flags {
        self.halves[0].opcode.flags()
    }
}

fn scalar_bits(registers: impl Iterator<Item = Reg>) -> u128 {
    let scalars = registers.filter(|reg| reg.first_unit() < Reg::M0.first_unit());
    scalars.fold(0, |bits, reg| bits | ((1 << reg.dwords()) - 1) << reg.index())
}

/// The conditions that an instruction meets, of those that checked rules ask for.
fn conditions(target: Target, packet: &Packet, inst: &Inst) -> Conditions {
    let mut met = Conditions::empty();
    let is_zero_flag = |source: &Operand| matches!(source.as_reg(), Some(Reg::SRC_VCCZ | Reg::SRC_EXECZ));
    met.set(Conditions::IS_DUAL, matches!(packet, Packet::Dual(..)));
    met.set(Conditions::READS_ZERO_FLAG, inst.sources().iter().any(is_zero_flag));
    met.set(Conditions::WRITES_VSKIP, writes_vskip(target, inst.opcode, |index| inst.operands[index].as_imm()));
    let writes_high = inst.results().first().is_some_and(|result| result.mods.contains(SourceMods::HIGH));
    met.set(Conditions::IS_DPP, inst.form == Some(Form::Dpp));
    met.set(Conditions::WRITES_PART, writes_high || inst.modifiers.has(Modifier::DstSel));
    met.set(Conditions::HAS_GDS_BIT, inst.modifiers.has(Modifier::Gds));
    if inst.opcode.flags().contains(Flags::BUFFER) {
        met.set(Conditions::HAS_CONSTANT_OFFSET, inst.operand("soffset").and_then(Operand::as_reg).is_none());
    }
    met
}

//! The hazards of `defs/hazards/`: which instructions must be kept apart, how far, and by what.
//!
//! These tables are all that the compiler's pass and the emulator's check have in common.

use crate::notation::{Modifier, Notation};
use crate::opcode::{Flags, Opcode};
use crate::operand::Accepts;
use crate::reg::{Reg, RegFile};
use crate::table::generated;
use crate::target::{Feature, Target};
use crate::types::{Type, TypeKind};

generated!("hazards");

/// A set of a target's pair rules, one bit for each.
pub type RuleSet = u64;

/// The numbers of the rules in a set.
#[inline]
pub fn members(mut set: RuleSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}

/// A count on each clock. The first counts wait states.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Clocks(pub [u8; 8]);

impl Clocks {
    /// As a limit, one that is never passed.
    pub const NEVER: u8 = u8::MAX;

    /// What a call or a return counts for.
    pub const LEAVING: Self = Self::wait_states(figures::LEAVING_WAIT_STATES as u8);

    /// That many wait states, and nothing else.
    #[inline]
    pub const fn wait_states(count: u8) -> Self {
        Self([count, 0, 0, 0, 0, 0, 0, 0])
    }

    /// The sums, which stop at 255.
    #[inline]
    pub fn plus(self, other: Self) -> Self {
        Self(std::array::from_fn(|clock| self.0[clock].saturating_add(other.0[clock])))
    }

    /// The lesser count on each clock.
    #[inline]
    pub fn least(self, other: Self) -> Self {
        Self(std::array::from_fn(|clock| self.0[clock].min(other.0[clock])))
    }

    /// The greater count on each clock.
    #[inline]
    pub fn most(self, other: Self) -> Self {
        Self(std::array::from_fn(|clock| self.0[clock].max(other.0[clock])))
    }

    /// Whether any count is above its limit.
    #[inline]
    pub fn exceeds(self, limits: Self) -> bool {
        u64::from_ne_bytes(std::array::from_fn(|clock| self.0[clock].saturating_sub(limits.0[clock]))) != 0
    }
}

/// Some of an instruction's operands.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct OperandSet(u16);

impl OperandSet {
    const EXEC: u16 = 1 << 15;

    /// Whether the instruction takes part just by being issued.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Their registers, given the register of each index into [`Opcode::operands`].
    #[inline]
    pub fn registers(self, register: impl Fn(usize) -> Option<Reg>) -> impl Iterator<Item = Reg> {
        members(self.0.into())
            .filter_map(move |bit| if 1 << bit == Self::EXEC { Some(Reg::EXEC) } else { register(bit) })
    }
}

/// The three parts that an instruction can play in a rule.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Part {
    /// It opens the hazard.
    First,
    /// It must not come too soon.
    Second,
    /// It stands between the two, and without it there is no hazard.
    Across,
}

/// What is said of every rule.
#[derive(Debug)]
pub struct Hazard {
    /// What goes wrong.
    pub doc: &'static str,
    /// The source of the rule, if LLVM 22 does not keep it.
    pub erratum: Option<&'static str>,
    needs: &'static [Feature],
    without: &'static [Feature],
}

impl Hazard {
    /// Whether the target has it. A generic one has the hazards of all its members.
    #[inline]
    pub fn exists_on(&self, target: Target) -> bool {
        self.needs.iter().all(|&feature| target.may_have(feature))
            && !self.without.iter().any(|&feature| target.has(feature))
    }

    /// Whether code for the target is checked for it. Errata are only if the check is pedantic.
    pub fn is_checked_on(&self, target: Target, is_pedantic: bool) -> bool {
        self.exists_on(target) && (is_pedantic || self.erratum.is_none())
    }
}

/// Two instructions that must be kept apart.
#[derive(Debug)]
pub struct Rule {
    /// What goes wrong, and where.
    pub hazard: Hazard,
    /// The registers that it is about.
    pub through: Reg,
    /// The same for [`Part::Across`].
    pub across_through: Reg,
    /// How the operands are related.
    pub operands: Relation,
    /// How the opcodes are related.
    pub opcodes: Opcodes,
    /// What the compiler inserts.
    pub fix: Fix,
    /// Whether it holds only if an instruction plays [`Part::Across`].
    pub takes_across: bool,
    /// Limits beyond which it is over, whatever the first instruction.
    pub horizon: Clocks,
    /// The further write that the hazard takes, if it does.
    pub other_write: Option<OtherWrite>,
    limits: Clocks,
    adds_passes: bool,
    is_precaution: bool,
}

/// A write of another source of the second instruction, after [`Part::Across`].
#[derive(Clone, Copy, Debug)]
pub struct OtherWrite {
    /// Which of the [`Clocks`] counts.
    pub clock: u8,
    /// The most instructions between the first instruction and this write.
    pub after_first: u8,
    /// The most between this write and the second instruction.
    pub before_second: u8,
}

impl Rule {
    /// The most that may have come between the two instructions for the hazard to exist, given the first one's passes.
    #[inline]
    pub fn limits(&self, passes: impl FnOnce() -> u32) -> Clocks {
        let mut limits = self.limits;
        if self.adds_passes {
            // The table holds the figure less one, which may be below zero.
            limits.0[0] = limits.0[0].wrapping_add(passes() as u8);
        }
        limits
    }

    /// Whether the rule is about two instructions, given whether their [`Variant`]s are the same.
    #[inline]
    pub fn relates_opcodes(&self, are_same: impl FnOnce() -> bool) -> bool {
        match self.opcodes {
            Opcodes::AnyOpcode => true,
            Opcodes::SameOpcode => are_same(),
            Opcodes::OtherOpcode => !are_same(),
        }
    }

    /// Whether the rule is about operands in these registers.
    #[inline]
    pub fn relates(&self, first: Reg, second: Reg) -> bool {
        let is_shared = first.overlaps(second) && first.overlaps(self.through) && second.overlaps(self.through);
        match self.operands {
            Relation::SameTuple => is_shared && first == second,
            Relation::PartlyOverlapping => is_shared && first != second,
            _ => is_shared,
        }
    }
}

/// What an opcode has to do with hazards in one generation.
#[derive(Debug)]
pub struct Role {
    /// The rules in which it can play each [`Part`].
    parts: [RuleSet; 3],
    /// The clocks that count it.
    pub ticks: Clocks,
    /// Limits beyond which every hazard is over that it opens without meeting a condition.
    horizon: Clocks,
    /// The groups that it is in.
    pub groups: Groups,
    /// Where its operands in rule 0 are in [`Table::operands`].
    row: u16,
}

/// The rules that some processor of a generation has.
struct Table {
    rules: &'static [Rule],
    /// For each condition, the rules that ask it of their first and of their second instruction.
    conditional: [[RuleSet; 2]; CONDITION_COUNT],
    role_of: &'static [u8; Opcode::COUNT],
    roles: &'static [Role],
    operands: &'static [[u16; 3]],
}

impl Table {
    /// The rules that ask more of their first and of their second instruction than these conditions.
    fn ruled_out(&self, met: Conditions) -> [RuleSet; 2] {
        let unmet = self.conditional.iter().enumerate().filter(|(bit, _)| met.bits() >> bit & 1 == 0);
        unmet.fold([0; 2], |all, (_, rules)| [all[0] | rules[0], all[1] | rules[1]])
    }
}

/// The pair rules of a target.
#[derive(Clone, Copy)]
pub struct Rules {
    table: &'static Table,
    active: RuleSet,
    /// Those that ask any condition of their first and of their second instruction.
    conditional: [RuleSet; 2],
}

impl Rules {
    /// Every rule that code for the target should obey.
    pub fn new(target: Target) -> Self {
        Self::those(target, |rule| rule.hazard.exists_on(target))
    }

    /// The rules that all correct code obeys, with the errata if `is_pedantic`.
    pub fn checked(target: Target, is_pedantic: bool) -> Self {
        Self::those(target, |rule| !rule.is_precaution && rule.hazard.is_checked_on(target, is_pedantic))
    }

    fn those(target: Target, holds: impl Fn(&Rule) -> bool) -> Self {
        let table = &TABLES[target.generation()];
        Self {
            table,
            conditional: table.ruled_out(Conditions::empty()),
            active: table.rules.iter().rev().fold(0, |set, rule| set << 1 | RuleSet::from(holds(rule))),
        }
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.active == 0
    }

    /// The rule with this number.
    #[inline]
    pub fn rule(self, number: usize) -> &'static Rule {
        &self.table.rules[number]
    }

    /// The rules that pass a test.
    pub fn select(self, test: impl Fn(&Rule) -> bool) -> RuleSet {
        members(self.active).filter(|&number| test(self.rule(number))).fold(0, |set, number| set | 1 << number)
    }

    /// Those that some instructions could run into, or leave open for another function. Each instruction comes with
    /// whether it may have DPP.
    pub fn among(mut self, instructions: impl Iterator<Item = (&'static Role, bool)>) -> Self {
        let needs_dpp = self.table.ruled_out(!Conditions::IS_DPP);
        let mut played = [0; 2];
        let mut groups = Groups::empty();
        for (role, may_have_dpp) in instructions {
            for part in [Part::First as usize, Part::Second as usize] {
                played[part] |= role.parts[part] & !if may_have_dpp { 0 } else { needs_dpp[part] };
            }
            groups |= role.groups;
        }
        let [firsts, mut seconds] = played;
        if groups.contains(Groups::LEAVES) {
            seconds |= self.select(|rule| !Clocks::LEAVING.exceeds(rule.horizon));
        }
        self.active &= firsts & seconds;
        self
    }

    /// Limits beyond which every hazard is over that an instruction opens, as the first of the rules in `opened`.
    #[inline]
    pub fn horizon(self, role: &Role, opened: RuleSet) -> Clocks {
        let conditional = members(opened & self.conditional[Part::First as usize]);
        conditional.fold(role.horizon, |horizon, number| horizon.most(self.rule(number).horizon))
    }

    /// Whether an instruction is the first of any rule, under some conditions.
    #[inline]
    pub fn may_open(self, role: &Role) -> bool {
        role.parts[Part::First as usize] & self.active != 0
    }

    /// The rules in which an instruction can play each [`Part`], given the conditions that it meets.
    #[inline]
    pub fn parts(self, role: &Role, met: Conditions) -> [RuleSet; 3] {
        let mut parts = role.parts.map(|rules| rules & self.active);
        let [first, second] = if met.is_empty() { self.conditional } else { self.table.ruled_out(met) };
        parts[Part::First as usize] &= !first;
        parts[Part::Second as usize] &= !second;
        parts
    }

    /// How many instructions should stand between one and another that reads its result, as a guide to scheduling.
    pub fn gap(self, target: Target, first: Opcode, second: Opcode, met: Conditions) -> u8 {
        let plays = |opcode, part| self.parts(target.role(opcode), met)[part as usize];
        let results = &first.operands()[..first.def_count()];
        let is_about_result = |rule: &&Rule| {
            let is_scalar = rule.through.file() == RegFile::Scalar;
            !rule.takes_across && results.iter().any(|info| info.accepts.contains(Accepts::VGPR) != is_scalar)
        };
        let rules = members(plays(first, Part::First) & plays(second, Part::Second)).map(|number| self.rule(number));
        let limits = rules.filter(is_about_result).flat_map(|rule| rule.limits(|| target.passes(first)).0);
        limits.map(|limit| limit.wrapping_add(1)).max().unwrap_or(0)
    }

    /// The operands through which an instruction plays a part in a rule.
    #[inline]
    pub fn operands(self, role: &Role, number: usize, part: Part) -> OperandSet {
        OperandSet(self.table.operands[usize::from(role.row) + number][part as usize])
    }
}

impl Target {
    /// What an opcode has to do with hazards.
    #[inline]
    pub fn role(self, opcode: Opcode) -> &'static Role {
        let table = &TABLES[self.generation()];
        &table.roles[usize::from(table.role_of[opcode.index()])]
    }

    /// What an instruction with these modifiers does.
    pub fn variant(self, opcode: Opcode, modifier: impl Fn(Modifier) -> i32) -> Variant {
        let has_formats = self.role(opcode).groups.contains(Groups::FASTER_WITHOUT_BYTES);
        Variant { opcode, formats: has_formats.then(|| [Modifier::Cbsz, Modifier::Blgp].map(modifier)) }
    }

    /// Whether an operand is sure to read an inline constant with these bits as just those.
    #[inline]
    pub fn reads_inline_as_written(self, opcode: Opcode, ty: Type, bits: u64) -> bool {
        let is_doubtful = ty.kind() == TypeKind::BFloat
            || opcode.flags().contains(Flags::REPEATS_INLINE) && ty.is_vector()
            || self.role(opcode).groups.contains(Groups::MISREADS_INLINE);
        bits == 0 || !is_doubtful
    }
}

/// An opcode, with the formats of its matrices if modifiers choose those.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Variant {
    opcode: Opcode,
    formats: Option<[i32; 2]>,
}

impl Variant {
    /// The passes that it takes, if it is a matrix instruction.
    pub fn passes(self, target: Target) -> u32 {
        let is_narrow = |format: &i32| *format > figures::LAST_BYTE_FORMAT as i32;
        let is_faster = self.formats.is_some_and(|formats| formats.iter().all(is_narrow));
        target.passes(self.opcode) >> u32::from(is_faster)
    }
}

impl Special {
    /// Those in which an instruction overtakes an earlier one of another unit. They are tracked together.
    pub const OVERTAKING: [Self; 4] =
        [Self::VectorMemorySource, Self::ScalarMemorySource, Self::ExecSource, Self::AccessAcrossBranch];

    /// Whether the target has this hazard.
    #[inline]
    pub fn exists_on(self, target: Target) -> bool {
        self.hazard().exists_on(target)
    }

    /// What goes wrong, and where.
    #[inline]
    pub fn hazard(self) -> &'static Hazard {
        &SPECIALS[self as usize]
    }
}

bitflags::bitflags! {
    /// What `s_waitcnt_depctr` can wait for: writes of the ALUs, and one kind of read.
    #[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
    pub struct AluWrites: u8 {
        /// The vector ALU's to VGPRs.
        const VA_VDST = 1 << 0;
        /// The vector ALU's to SGPRs.
        const VA_SDST = 1 << 1;
        /// The vector ALU's to VCC.
        const VA_VCC = 1 << 2;
        /// The scalar ALU's.
        const SA_SDST = 1 << 3;
        /// The reads of their sources by vector memory and the LDS.
        const VM_VSRC = 1 << 4;
    }
}

impl AluWrites {
    /// The writes that a field of the immediate is for.
    fn of_field(name: &str) -> Self {
        match name {
            "depctr_va_vdst" => Self::VA_VDST,
            "depctr_va_sdst" => Self::VA_SDST,
            "depctr_va_vcc" => Self::VA_VCC,
            "depctr_sa_sdst" => Self::SA_SDST,
            "depctr_vm_vsrc" => Self::VM_VSRC,
            _ => Self::empty(),
        }
    }

    /// The immediate that waits for these and nothing else.
    pub fn immediate(self, target: Target) -> u32 {
        let others =
            Notation::Dependences.subfields(target).filter(|part| !self.intersects(Self::of_field(part.name())));
        others.fold(0, |word, part| part.field.insert(word, part.field.max()))
    }

    /// Those that an immediate waits for to the last one.
    pub fn awaited_by(target: Target, immediate: u32) -> Self {
        let zeros = Notation::Dependences.subfields(target).filter(|part| part.field.extract(immediate) == 0);
        zeros.map(|part| Self::of_field(part.name())).collect()
    }
}

/// The number of the hardware register that `s_getreg` or `s_setreg` names, given the constant of each operand.
pub fn hardware_register(opcode: Opcode, constant: impl Fn(usize) -> Option<u64>) -> Option<u64> {
    Some(hardware_field(opcode, constant)? & 0x3f)
}

/// Whether an instruction is an `s_setreg` of a field that includes VSKIP, given the constant of each operand.
pub fn writes_vskip(target: Target, opcode: Opcode, constant: impl Fn(usize) -> Option<u64>) -> bool {
    const VSKIP: u32 = 28;
    if !matches!(opcode, Opcode::S_SETREG_B32 | Opcode::S_SETREG_IMM32_B32) {
        return false;
    }
    let field = hardware_field(opcode, constant).unwrap_or(0) as u32;
    let notation = Notation::HardwareRegister;
    let [id, offset, last] =
        ["id", "offset", "size"].map(|name| notation.subfield(target, name).map_or(0, |part| part.extract(field)));
    notation.value(target, "HW_REG_MODE") == Some(id as i32) && (offset..=offset + last).contains(&VSKIP)
}

fn hardware_field(opcode: Opcode, constant: impl Fn(usize) -> Option<u64>) -> Option<u64> {
    constant(opcode.operands().iter().position(|operand| operand.accepts == Accepts::IMMEDIATE)?)
}

#[cfg(test)]
mod tests {
    use super::{AluWrites, Conditions, Part, Rules, members};
    use crate::{Opcode, Target};

    /// The most wait states that any rule asks for between the two opcodes, whatever their operands.
    fn wait_states(cpu: &str, first: Opcode, second: Opcode) -> u8 {
        let target = Target::new(cpu, "").unwrap();
        let rules = Rules::new(target);
        let plays = |opcode, part| rules.parts(target.role(opcode), Conditions::empty())[part as usize];
        let shared = members(plays(first, Part::First) & plays(second, Part::Second));
        shared.map(|number| rules.rule(number).limits(|| target.passes(first)).0[0] + 1).max().unwrap_or(0)
    }

    #[test]
    fn the_gap_after_a_matrix_multiplication_follows_its_passes_on_each_processor() {
        let gap = |cpu| wait_states(cpu, Opcode::V_MFMA_F32_16X16X16_F16, Opcode::V_ADD_F32);
        assert_eq!(["gfx90a", "gfx942", "gfx950", "gfx9-4-generic"].map(gap), [11, 7, 8, 8]);
    }

    #[test]
    fn a_rule_holds_only_where_its_features_are() {
        let gap = |cpu| wait_states(cpu, Opcode::V_EXP_F32, Opcode::V_ADD_F32);
        assert_eq!([gap("gfx900"), gap("gfx942")], [0, 1]);
        assert!(Rules::new(Target::new("gfx1030", "").unwrap()).is_empty());
    }

    #[test]
    fn a_wait_for_the_alus_reads_back() {
        let target = Target::new("gfx1201", "").unwrap();
        let writes = AluWrites::VA_VCC | AluWrites::SA_SDST;
        assert_eq!(writes.immediate(target), 0xff9c);
        assert_eq!(AluWrites::awaited_by(target, 0xff9c), writes);
    }
}

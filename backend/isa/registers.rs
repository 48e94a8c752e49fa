//! The names and operand codes of registers, and the banks and classes that hold them.

use std::fmt;
use std::str::FromStr;

use crate::reg::{Reg, RegFile};
use crate::table::generated;
use crate::target::{Feature, Target};

generated!("registers");

/// A scalar register that has a name in place of a number.
#[derive(Debug)]
pub struct NamedRegister {
    /// Where it is in the scalar file.
    pub reg: Reg,
    /// Its name in assembly text.
    pub name: &'static str,
    /// Further names that the assembler takes.
    pub aliases: &'static [&'static str],
    /// Whether it can be an operand of any width.
    pub is_any_width: bool,
    codes: [Option<u8>; Target::GENERATIONS],
    with_option: Option<Feature>,
}

impl NamedRegister {
    /// Every named register.
    pub fn all() -> &'static [NamedRegister] {
        &NAMED_REGISTERS
    }

    /// Its operand code, or `None` if the target's instructions cannot name it.
    #[inline]
    pub fn code(&self, target: Target) -> Option<u8> {
        let exists = self.with_option.is_none_or(|option| target.processor().options.contains(&option));
        self.codes[target.generation()].filter(|_| exists)
    }

    /// The register that an operand of `dwords` dwords names by this code.
    #[inline]
    pub fn from_code(target: Target, code: u8, dwords: u16) -> Option<&'static NamedRegister> {
        let first = usize::from(NAMED_BY_CODE[target.generation()][usize::from(code)]);
        // A pair and its low half have one code, and are next to each other.
        let candidates = NAMED_REGISTERS.iter().skip(first).take(2);
        candidates
            .filter(|named| named.code(target) == Some(code))
            .find(|named| named.is_any_width || named.reg.dwords() == dwords)
    }
}

/// Registers that are written as a prefix and a number, such as `ttmp3`.
#[derive(Debug)]
pub struct RegisterRange {
    /// What comes before the number.
    pub prefix: &'static str,
    /// The file that they are in.
    pub file: RegFile,
    /// The index in that file of number 0.
    pub first: u16,
    /// How many there are.
    pub count: u16,
    skipped: [u8; Target::GENERATIONS],
}

impl RegisterRange {
    /// The range with this prefix.
    #[inline]
    pub fn from_prefix(prefix: &str) -> Option<&'static RegisterRange> {
        REGISTER_RANGES.iter().find(|range| range.prefix == prefix)
    }

    /// How many operand codes at its start belong to other registers on a target. It is that much shorter there.
    #[inline]
    pub fn skipped(&self, target: Target) -> u16 {
        self.skipped[target.generation()].into()
    }

    /// The registers numbered `first` to `last`, if the range has them.
    #[inline]
    pub fn get(&self, first: u16, last: u16) -> Option<Reg> {
        (first <= last && last < self.count).then(|| Reg::new(self.file, self.first + first, last - first + 1))
    }
}

impl Reg {
    /// The register's entry, if it has a name of its own.
    #[inline]
    pub fn named(self) -> Option<&'static NamedRegister> {
        let first = usize::from(*NAMED_BY_INDEX.get(usize::from(self.first_unit() / 2))?);
        NAMED_REGISTERS.iter().skip(first).take(2).find(|named| named.reg == self)
    }

    /// The range of numbered registers that the whole of this one is in.
    #[inline]
    pub fn range(self) -> Option<&'static RegisterRange> {
        let holds = |range: &&RegisterRange| {
            range.file == self.file()
                && range.first <= self.index()
                && self.index() + self.dwords() <= range.first + range.count
        };
        REGISTER_RANGES.iter().find(holds)
    }

    /// The whole 32-bit registers that it touches.
    #[inline]
    pub const fn whole(self) -> Self {
        Self::from_units(self.first_unit() & !1, 2 * self.dwords())
    }

    /// The smallest class that has the register, if any does.
    pub fn class(self) -> Option<RegClass> {
        let only = RegClass::all().find(|class| class.only() == Some(self));
        only.or_else(|| (self.unit_count() <= WIDEST).then(|| RegClass::in_file(self.file(), self.unit_count())))
    }
}

impl fmt::Display for Reg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let whole = self.whole();
        match (whole.named(), whole.range()) {
            (Some(named), _) => f.write_str(named.name)?,
            (None, range) => {
                let (prefix, first) = range.map_or(("s", self.index()), |it| (it.prefix, self.index() - it.first));
                match self.dwords() {
                    ..=1 => write!(f, "{prefix}{first}")?,
                    dwords => write!(f, "{prefix}[{first}:{}]", first + dwords - 1)?,
                }
            }
        }
        match (self.unit_count(), self.is_high_half()) {
            (1, false) => f.write_str(".l"),
            (1, true) => f.write_str(".h"),
            _ => Ok(()),
        }
    }
}

impl FromStr for Reg {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        for (suffix, offset) in [(".l", 0), (".h", 1)] {
            if let Some(whole) = text.strip_suffix(suffix).filter(|whole| !whole.contains('.')) {
                let whole: Reg = whole.parse()?;
                return if whole.dwords() == 1 { Ok(whole.part(offset, 1)) } else { Err(()) };
            }
        }
        if let Some(named) = NAMED_REGISTERS.iter().find(|named| named.name == text) {
            return Ok(named.reg);
        }
        let (prefix, numbers) = text.split_at(text.find(|c: char| !c.is_ascii_lowercase()).ok_or(())?);
        let (first, last) = match numbers.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            Some(inner) => inner.split_once(':').unwrap_or((inner, inner)),
            None => (numbers, numbers),
        };
        let first = first.parse().map_err(drop)?;
        let last = last.parse().map_err(drop)?;
        RegisterRange::from_prefix(prefix).and_then(|range| range.get(first, last)).ok_or(())
    }
}

struct BankRow {
    name: &'static str,
    file: RegFile,
    copy_costs: [Option<u8>; Bank::ALL.len()],
    mapping_cost: u8,
    split_cost: u8,
}

impl Bank {
    /// Its name in MIR text, such as `sgpr`.
    pub fn name(self) -> &'static str {
        BANKS[self as usize].name
    }

    /// The bank with this name.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|bank| bank.name() == name)
    }

    /// The file that its registers are in.
    #[inline]
    pub fn file(self) -> RegFile {
        BANKS[self as usize].file
    }

    /// The cost of making one word in this bank.
    #[inline]
    pub fn mapping_cost(self) -> u32 {
        BANKS[self as usize].mapping_cost.into()
    }

    /// The cost of taking a value of this bank apart into words and putting it together again.
    pub fn split_cost(self) -> u32 {
        BANKS[self as usize].split_cost.into()
    }

    /// The cost of a copy from this bank to another, or `None` if a copy cannot do that.
    #[inline]
    pub fn copy_cost(self, to: Bank) -> Option<u32> {
        BANKS[self as usize].copy_costs[to as usize].map(u32::from)
    }
}

/// Registers of one bank and width: all of them, those that `defs/` lists, or one special register.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RegClass(u8);

struct ClassRow {
    name: &'static str,
    bank: Bank,
    /// In bits. 0 is the size of a wave.
    width: u16,
    only: Option<Reg>,
    /// Where each member starts, in the order of allocation. Empty if every aligned run is one.
    members: &'static [u16],
    /// In units: without the feature `realigned`, and with it.
    alignments: [u16; 2],
    realigned: Option<Feature>,
}

/// The units of the widest class.
const WIDEST: u16 = 64;

/// For each file and number of units, the first class that has every such register.
static GENERAL_CLASSES: [[RegClass; WIDEST as usize + 1]; 3] = {
    let mut table = [[RegClass(u8::MAX); _]; _];
    let mut index = CLASSES.len();
    while index > 0 {
        index -= 1;
        let row = &CLASSES[index];
        let mut units = 0;
        while row.width > 0 && row.members.is_empty() && row.only.is_none() && units <= row.width as usize / 16 {
            table[BANKS[row.bank as usize].file as usize][units] = RegClass(index as u8);
            units += 1;
        }
    }
    let mut file = 0;
    while file < table.len() {
        assert!(table[file][WIDEST as usize].0 != u8::MAX, "each register file needs a class of 1024 bits");
        file += 1;
    }
    table
};

impl RegClass {
    /// Every class.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..CLASSES.len() as u8).map(Self)
    }

    /// The narrowest class of a bank that holds `bits` bits. The `vcc` bank has the lane masks whatever `bits` is.
    pub fn new(bank: Bank, bits: u32) -> Option<Self> {
        match bank {
            Bank::Vcc => Some(Self::LANE_MASK),
            _ => (bits <= 16 * u32::from(WIDEST)).then(|| Self::in_file(bank.file(), bits.div_ceil(16) as u16)),
        }
    }

    /// The narrowest class of a file with so many units, or else the widest.
    #[inline]
    pub(crate) fn in_file(file: RegFile, units: u16) -> Self {
        GENERAL_CLASSES[file as usize][usize::from(units.min(WIDEST))]
    }

    /// The multiple of units at which its members start.
    #[inline]
    pub fn alignment(self, target: Target) -> u16 {
        let row = self.row();
        row.alignments[usize::from(row.realigned.is_some_and(|feature| target.has(feature)))]
    }

    /// Its members on a target, in the order of allocation.
    pub fn members(self, target: Target) -> impl Iterator<Item = Reg> + Clone {
        let row = self.row();
        let file = self.bank().file();
        let units = self.units(target);
        let registers = match file {
            _ if row.only.is_some() => 0,
            RegFile::Scalar => target.processor().addressable_sgprs as u16,
            RegFile::Accumulator if !target.has(Feature::Agprs) => 0,
            RegFile::Accumulator => file.dwords(),
            RegFile::Vector => target.addressable_vgprs(),
        };
        let alignment = self.alignment(target).max(target.alignment(file, units));
        let every_start = 0..if row.members.is_empty() { 2 * registers } else { 0 };
        let starts = row.members.iter().map(|index| 2 * index).chain(every_start);
        let starts = starts.filter(move |start| start.is_multiple_of(alignment) && start + units <= 2 * registers);
        row.only.into_iter().chain(starts.map(move |start| Reg::from_units(file.first_unit() + start, units)))
    }

    /// Whether a register is a member, or the half of one.
    pub fn contains(self, reg: Reg, target: Target) -> bool {
        self.members(target).any(|member| member.whole() == reg.whole())
    }

    #[inline]
    fn row(self) -> &'static ClassRow {
        &CLASSES[usize::from(self.0)]
    }

    /// Its name in `defs/`, such as `VGPR_64`.
    pub fn name(self) -> &'static str {
        self.row().name
    }

    /// The bank that its registers are in.
    #[inline]
    pub fn bank(self) -> Bank {
        self.row().bank
    }

    /// The size of each register, in 16-bit units.
    #[inline]
    pub fn units(self, target: Target) -> u16 {
        match self.row().width {
            0 => target.wave_size() as u16 / 16,
            width => width / 16,
        }
    }

    /// The one register of a class that has no others.
    #[inline]
    pub fn only(self) -> Option<Reg> {
        self.row().only
    }

    /// Whether each lane has a register of its own.
    #[inline]
    pub fn is_vector(self) -> bool {
        self.bank().file() != RegFile::Scalar
    }

    /// The class for the same value if it may differ between lanes.
    pub fn vector_equivalent(self) -> Self {
        match self.bank() {
            _ if self.is_vector() => self,
            Bank::Sgpr if self.only() != Some(Reg::SCC) => {
                Self::new(Bank::Vgpr, self.row().width.into()).unwrap_or(self)
            }
            _ => Self::LANE_MASK,
        }
    }

    /// The class of a part of `bits` bits, in the same file. With no size, the class itself.
    pub fn part(self, bits: Option<u32>) -> Option<Self> {
        let bank = if self.is_vector() { self.bank() } else { Bank::Sgpr };
        bits.map_or(Some(self), |bits| Self::new(bank, bits))
    }

    /// The most values of the class that can be in registers at once.
    pub fn pressure_limit(self, target: Target) -> u32 {
        let mut members: Vec<Reg> = self.members(target).collect();
        members.sort_by_key(|member| member.first_unit());
        members.dedup_by(|later, kept| later.overlaps(*kept));
        members.len() as u32
    }
}

impl fmt::Debug for RegClass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

#[cfg(test)]
mod tests {
    use crate::{Bank, Reg, RegClass, Target};

    #[test]
    fn names_round_trip() {
        for name in ["s0", "s[4:7]", "v255", "v1.h", "v0.l", "a[0:31]", "ttmp[2:3]", "vcc", "vcc_hi", "scc", "null"] {
            assert_eq!(name.parse::<Reg>().unwrap().to_string(), name);
        }
        for name in ["s106", "v[3:2]", "v[0:1].l", "v0.l.l", "x1", "v", ""] {
            assert!(name.parse::<Reg>().is_err(), "{name}");
        }
    }

    #[test]
    fn there_are_classes_of_tuples_halves_masks_and_named_registers() {
        for bank in [Bank::Sgpr, Bank::Vgpr, Bank::Agpr] {
            assert!([16, 32, 96, 512, 1024].into_iter().all(|bits| RegClass::new(bank, bits).is_some()), "{bank:?}");
        }
        let lanes = |features| 16 * RegClass::LANE_MASK.units(Target::new("gfx1100", features).unwrap());
        assert_eq!([lanes(""), lanes("+wavefrontsize64")], [32, 64]);
        let named = [Reg::SCC, Reg::VCC, Reg::EXEC, Reg::M0];
        assert!(named.into_iter().all(|reg| reg.class().and_then(RegClass::only) == Some(reg)));
    }

    #[test]
    fn a_register_gives_its_class() {
        let class = |name: &str| name.parse::<Reg>().unwrap().class();
        assert_eq!(class("s[2:3]"), Some(RegClass::SGPR_64));
        assert_eq!(class("v3.h"), Some(RegClass::VGPR_16));
        assert_eq!(class("m0"), Some(RegClass::ONLY_M0));
        assert_eq!(class("v[0:63]"), None);
    }

    #[test]
    fn classes_have_vector_equivalents() {
        assert!(RegClass::AGPR_32.is_vector() && !RegClass::LANE_MASK.is_vector());
        assert_eq!(RegClass::SGPR_96.vector_equivalent(), RegClass::VGPR_96);
        assert_eq!(RegClass::ONLY_SCC.vector_equivalent(), RegClass::LANE_MASK);
        assert_eq!(RegClass::AGPR_64.vector_equivalent(), RegClass::AGPR_64);
    }

    #[test]
    fn a_part_is_in_the_same_file() {
        assert_eq!(RegClass::AGPR_128.part(Some(64)), Some(RegClass::AGPR_64));
        assert_eq!(RegClass::LANE_MASK.part(Some(32)), Some(RegClass::SGPR_32));
        assert_eq!(RegClass::VGPR_128.part(None), Some(RegClass::VGPR_128));
    }

    #[test]
    fn pressure_limits_follow_alignment() {
        let target = Target::new("gfx942", "").unwrap();
        let limits = [RegClass::VGPR_96, RegClass::LANE_MASK, RegClass::ONLY_VCC].map(|it| it.pressure_limit(target));
        assert_eq!(limits, [64, 51, 1]);
    }

    #[test]
    fn no_copy_makes_a_value_uniform() {
        assert_eq!(Bank::Vgpr.copy_cost(Bank::Sgpr), None);
        assert_eq!(Bank::Agpr.copy_cost(Bank::Agpr), Some(4));
    }
}

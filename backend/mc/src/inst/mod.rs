//! Single instructions: their bytes and their text, both ways, by the tables of `gcn_isa::encoding`.

mod check;
mod decode;
mod encode;
mod error;
mod image;
mod index;
mod packed;
mod parse;
mod print;
mod registers;
#[cfg(test)]
mod tests;

use std::ops::{Deref, DerefMut};

use gcn_isa::encoding::Form;
use gcn_isa::{Modifier, Msbs, Opcode, Reg, SourceMods};

pub use check::{check, check_dual};
pub use decode::decode;
pub use encode::{Code, encode, encode_dual};
pub use error::{Culprit, EncodeError, Problem};
pub use parse::{Constants, Expressions, ParseError, Parsed, Value, lookup_mnemonic, parse};
pub(crate) use print::print_bytes;
pub use print::{print, print_with};

/// Half of a pair has the second of these in its mnemonic, in place of the first.
const VECTOR_PREFIX: &str = "v_";
const DUAL_PREFIX: &str = "v_dual_";

/// What an operand is.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub enum OperandKind {
    /// An optional operand that is absent.
    #[default]
    Off,
    /// A register. For a 16-bit operand a whole VGPR means its low half, or with [`SourceMods::HIGH`] its high half.
    Reg(Reg),
    /// A constant as the bits of the operand's type, zero-extended. A branch has its signed distance in dwords.
    Imm(u64),
    /// A literal or a branch target that only the caller can resolve, by this number. It is encoded as zero.
    Symbol(u32),
    /// The registers of [`Inst::addresses`].
    List,
}

/// An operand with its modifiers.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct Operand {
    /// What it is.
    pub kind: OperandKind,
    /// What is done to it on the way.
    pub mods: SourceMods,
}

impl Operand {
    /// An optional operand that is absent.
    pub const OFF: Self = Self::new(OperandKind::Off);

    /// An operand without modifiers.
    #[inline]
    pub const fn new(kind: OperandKind) -> Self {
        Self { kind, mods: SourceMods::empty() }
    }

    /// A register without modifiers.
    #[inline]
    pub const fn reg(reg: Reg) -> Self {
        Self::new(OperandKind::Reg(reg))
    }

    /// A constant without modifiers.
    #[inline]
    pub const fn imm(bits: u64) -> Self {
        Self::new(OperandKind::Imm(bits))
    }

    /// The same with these modifiers too.
    #[inline]
    pub const fn with(self, mods: SourceMods) -> Self {
        Self { kind: self.kind, mods: self.mods.union(mods) }
    }

    /// Its register, if it is one.
    #[inline]
    pub const fn as_reg(self) -> Option<Reg> {
        if let OperandKind::Reg(reg) = self.kind { Some(reg) } else { None }
    }

    /// Its bits, if it is a constant.
    #[inline]
    pub const fn as_imm(self) -> Option<u64> {
        if let OperandKind::Imm(bits) = self.kind { Some(bits) } else { None }
    }

    /// Whether it is the upper half of its register, by name or by modifier.
    #[inline]
    pub fn is_high(self) -> bool {
        self.mods.contains(SourceMods::HIGH) || self.as_reg().is_some_and(Reg::is_high_half)
    }
}

impl From<Reg> for Operand {
    #[inline]
    fn from(reg: Reg) -> Self {
        Self::reg(reg)
    }
}

/// The operands of an instruction: a slice with one for each of [`Opcode::operands`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Operands {
    all: [Operand; Opcode::MAX_OPERANDS],
    count: u8,
}

impl Deref for Operands {
    type Target = [Operand];

    #[inline]
    fn deref(&self) -> &[Operand] {
        &self.all[..self.count.into()]
    }
}

impl DerefMut for Operands {
    #[inline]
    fn deref_mut(&mut self) -> &mut [Operand] {
        &mut self.all[..self.count.into()]
    }
}

impl std::fmt::Debug for Operands {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.deref().fmt(f)
    }
}

/// The modifiers of an instruction that do not have their defaults.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default)]
pub struct Modifiers {
    /// The bit of each modifier that is here.
    present: u128,
    /// Their values, in the order of those bits, and then zeros.
    values: [i32; Self::CAPACITY],
}

impl Modifiers {
    /// How many there can be at once, which is more than any instruction has.
    pub const CAPACITY: usize = 14;

    #[inline]
    fn position(&self, modifier: Modifier) -> usize {
        (self.present & ((1 << modifier as u8) - 1)).count_ones() as usize
    }

    /// Whether a modifier has another value than its default.
    #[inline]
    pub fn has(&self, modifier: Modifier) -> bool {
        self.present >> modifier as u8 & 1 != 0
    }

    /// The value of a modifier.
    #[inline]
    pub fn get(&self, modifier: Modifier) -> i32 {
        if self.has(modifier) { self.values[self.position(modifier)] } else { modifier.default_value() }
    }

    /// Sets the value of a modifier.
    ///
    /// # Panics
    /// If more than [`Self::CAPACITY`] would then differ from their defaults.
    #[inline]
    pub fn set(&mut self, modifier: Modifier, value: i32) {
        let is_default = value == modifier.default_value();
        if is_default && !self.has(modifier) {
            return;
        }
        let position = self.position(modifier);
        let count = self.present.count_ones() as usize;
        if is_default {
            self.values.copy_within(position + 1..count, position);
            self.values[count - 1] = 0;
            self.present &= !(1 << modifier as u8);
            return;
        }
        if !self.has(modifier) && position < count {
            self.values.copy_within(position..count, position + 1);
        }
        self.present |= 1 << modifier as u8;
        self.values[position] = value;
    }

    /// The modifiers that differ from their defaults, with their values.
    pub fn iter(&self) -> impl Iterator<Item = (Modifier, i32)> {
        Modifier::ALL.into_iter().filter(|&modifier| self.has(modifier)).zip(self.values)
    }
}

impl std::fmt::Debug for Modifiers {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

/// The VGPRs of an image address that is not one tuple.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct Addresses {
    /// The number and the dwords of each, and then zeros.
    registers: [(u8, u8); Self::CAPACITY],
}

impl Addresses {
    /// The most that an instruction can have.
    pub const CAPACITY: usize = 13;

    /// Adds a register. Returns `None` if the list is full or the register is not made of whole VGPRs.
    pub fn push(&mut self, reg: Reg) -> Option<()> {
        let free = self.registers.iter_mut().find(|entry| entry.1 == 0)?;
        let is_fit = reg.file() == gcn_isa::RegFile::Vector && reg == reg.whole() && reg.range().is_some();
        *free = is_fit.then_some((reg.index() as u8, u8::try_from(reg.dwords()).ok()?))?;
        Some(())
    }

    /// The registers, in order.
    pub fn iter(&self) -> impl Iterator<Item = Reg> + Clone {
        let used = self.registers.iter().take_while(|entry| entry.1 != 0);
        used.map(|&(index, dwords)| Reg::new(gcn_isa::RegFile::Vector, index.into(), dwords.into()))
    }
}

/// One machine instruction.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Inst {
    /// What it does.
    pub opcode: Opcode,
    /// How it is encoded. With `None` the encoder takes the shortest form that fits.
    pub form: Option<Form>,
    /// Its results and then its sources. The encoder ignores the fixed ones, and tied ones that are off.
    pub operands: Operands,
    /// Its named fields.
    pub modifiers: Modifiers,
    /// What an [`OperandKind::List`] stands for.
    pub addresses: Addresses,
}

impl Inst {
    /// An instruction with its form left open, no modifiers, and every operand off.
    #[inline]
    pub fn new(opcode: Opcode) -> Self {
        let count = opcode.operands().len() as u8;
        let operands = Operands { all: [Operand::OFF; Opcode::MAX_OPERANDS], count };
        Self { opcode, form: None, operands, modifiers: Modifiers::default(), addresses: Addresses::default() }
    }

    /// The same, with its first operands given.
    #[inline]
    pub fn with_operands(opcode: Opcode, operands: impl IntoIterator<Item = Operand>) -> Self {
        let mut inst = Self::new(opcode);
        for (place, operand) in inst.operands.iter_mut().zip(operands) {
            *place = operand;
        }
        inst
    }

    /// Its results.
    #[inline]
    pub fn results(&self) -> &[Operand] {
        &self.operands[..self.opcode.def_count()]
    }

    /// Its sources.
    #[inline]
    pub fn sources(&self) -> &[Operand] {
        &self.operands[self.opcode.def_count()..]
    }

    /// The operand with this name in `defs/`.
    pub fn operand(&self, name: &str) -> Option<Operand> {
        self.opcode.operand_index(name).map(|index| self.operands[index])
    }

    /// The value of a modifier, which is its default if it is absent.
    #[inline]
    pub fn modifier(&self, modifier: Modifier) -> i32 {
        self.modifiers.get(modifier)
    }

    /// Sets the value of a modifier. See [`Modifiers::set`].
    #[inline]
    pub fn set_modifier(&mut self, modifier: Modifier, value: i32) {
        self.modifiers.set(modifier, value);
    }

    /// Replaces each register among the operands with what `change` gives for its index and for it.
    pub fn change_registers(&mut self, change: impl Fn(usize, Reg) -> Reg) {
        for (index, operand) in self.operands.iter_mut().enumerate() {
            if let OperandKind::Reg(reg) = &mut operand.kind {
                *reg = change(index, *reg);
            }
        }
    }
}

/// What is issued in one step.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[allow(clippy::large_enum_variant, reason = "decoding must not allocate")]
pub enum Packet {
    /// One instruction.
    Single(Inst),
    /// The X and the Y half of a VOPD instruction.
    Dual(Inst, Inst),
}

impl Packet {
    /// The instruction, or the X half of a pair.
    #[inline]
    pub fn first(&self) -> &Inst {
        let (Self::Single(first) | Self::Dual(first, _)) = self;
        first
    }

    /// The same with the VGPRs that it means while these high bits are set.
    pub fn with_msbs(self, msbs: Msbs) -> Self {
        let widen = |mut inst: Inst| {
            let opcode = inst.opcode;
            inst.change_registers(|index, reg| msbs.apply(opcode, index, reg));
            inst
        };
        match self {
            Self::Single(inst) => Self::Single(widen(inst)),
            Self::Dual(x, y) => Self::Dual(widen(x), widen(y)),
        }
    }

    /// The high bits that it sets, if it is `s_set_vgpr_msb`.
    pub fn new_msbs(&self) -> Option<Msbs> {
        let inst = Some(self.first()).filter(|inst| inst.opcode == Opcode::S_SET_VGPR_MSB)?;
        Some(Msbs::of_immediate(inst.operands[0].as_imm()? as u32))
    }

    /// Its one or two instructions.
    pub fn insts(&self) -> impl Iterator<Item = &Inst> + Clone {
        let second = if let Self::Dual(_, second) = self { Some(second) } else { None };
        std::iter::once(self.first()).chain(second)
    }
}

impl From<Inst> for Packet {
    #[inline]
    fn from(inst: Inst) -> Self {
        Self::Single(inst)
    }
}

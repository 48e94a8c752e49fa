//! The operands of instructions, and the constraints on their registers.

use gcn_isa::{Modifier, Reg, RegFile, SourceMods, Type};

use crate::{Block, Function, Symbol, Value};

/// A result or a source. Generic operations have only values; constants are values too.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Operand {
    /// An SSA value, which assignment replaces with a register.
    Value {
        /// The value.
        value: Value,
        /// How it is read.
        mods: SourceMods,
        /// The first unit of the register that it must be in, or [`Operand::ANYWHERE`]. The tables give machine
        /// instructions their constraints; this is for pseudo-instructions.
        fixed: u16,
    },
    /// A physical register. Before assignment only reserved ones appear, such as EXEC, and the SCC that the
    /// structurizer's instructions overwrite.
    Reg {
        /// The register.
        reg: Reg,
        /// How it is read.
        mods: SourceMods,
    },
    /// A constant of a machine instruction. Make it with [`Operand::imm`] and read it with [`Operand::as_imm`].
    Imm {
        /// One half of the constant.
        half: u32,
        /// Where the other half comes from.
        widening: Widening,
        /// How it is read.
        mods: SourceMods,
    },
    /// A literal of 64 bits, which only the shortest encodings of gfx1250 have room for.
    WideLiteral {
        /// A constant of the function, which is no source of the instruction.
        constant: Value,
        /// How it is read.
        mods: SourceMods,
    },
    /// The target of a machine branch. Until blocks are laid out, terminators use their block's successors instead.
    Block(Block),
    /// A word that is spilled from a register file. Only a `PARALLEL_COPY` has one.
    Slot(RegFile, u32),
    /// A function or a global.
    Symbol(Symbol),
    /// A named field, such as an offset. These follow the sources.
    Modifier(Modifier, i32),
    /// An optional operand that is left out. As the source of a copy or a phi, it is undefined.
    Off,
}

const _: () = assert!(size_of::<Operand>() == 8);

/// How 32 bits stand for 64. Any other constant needs [`Operand::WideLiteral`].
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Widening {
    /// The upper half is zero.
    Zeros,
    /// The upper half is all ones.
    Ones,
    /// They are the upper half, and the lower one is zero.
    Upper,
}

impl Operand {
    /// The `fixed` of a value that any register of its class may hold.
    pub const ANYWHERE: u16 = u16::MAX;

    /// A constant of at most 32 bits.
    #[inline]
    pub fn imm(bits: u32) -> Self {
        Self::Imm { half: bits, widening: Widening::Zeros, mods: SourceMods::default() }
    }

    /// A 64-bit constant, if an operand can hold it.
    #[inline]
    pub fn wide_imm(bits: u64) -> Option<Self> {
        let (half, widening) = match (bits as u32, (bits >> 32) as u32) {
            (low, 0) => (low, Widening::Zeros),
            (low, u32::MAX) => (low, Widening::Ones),
            (0, high) => (high, Widening::Upper),
            _ => return None,
        };
        Some(Self::Imm { half, widening, mods: SourceMods::default() })
    }

    /// A value that must be in `reg`.
    #[inline]
    pub fn fixed(value: Value, reg: Reg) -> Self {
        Self::Value { value, mods: SourceMods::default(), fixed: reg.first_unit() }
    }

    /// Whether it is a value that must be in a certain VGPR.
    pub fn is_fixed_to_vgpr(self) -> bool {
        matches!(self, Self::Value { fixed, .. } if fixed != Self::ANYWHERE && Reg::from_units(fixed, 1).file() == RegFile::Vector)
    }

    /// The value, if it is one.
    #[inline]
    pub fn as_value(self) -> Option<Value> {
        if let Self::Value { value, .. } = self { Some(value) } else { None }
    }

    /// The register, if it is one.
    #[inline]
    pub fn as_reg(self) -> Option<Reg> {
        if let Self::Reg { reg, .. } = self { Some(reg) } else { None }
    }

    /// The constant's bits, if it is one.
    #[inline]
    pub fn as_imm(self) -> Option<u64> {
        let Self::Imm { half, widening, .. } = self else { return None };
        let half = u64::from(half);
        Some(match widening {
            Widening::Zeros => half,
            Widening::Ones => half | u64::MAX << 32,
            Widening::Upper => half << 32,
        })
    }

    /// How it is read.
    #[inline]
    pub fn mods(self) -> SourceMods {
        match self {
            Self::Value { mods, .. }
            | Self::Reg { mods, .. }
            | Self::Imm { mods, .. }
            | Self::WideLiteral { mods, .. } => mods,
            _ => SourceMods::default(),
        }
    }

    /// The same value, register or constant, read in another way.
    #[inline]
    pub fn with_mods(mut self, new: SourceMods) -> Self {
        if let Self::Value { mods, .. }
        | Self::Reg { mods, .. }
        | Self::Imm { mods, .. }
        | Self::WideLiteral { mods, .. } = &mut self
        {
            *mods = new;
        }
        self
    }
}

impl Function {
    /// An operand for a literal of 64 bits.
    pub fn wide_literal(&mut self, bits: u64) -> Operand {
        Operand::WideLiteral { constant: self.constant(Type::I64, bits), mods: SourceMods::default() }
    }

    /// An operand for any constant: an immediate if that can hold it.
    pub fn imm_or_wide_literal(&mut self, bits: u64) -> Operand {
        Operand::wide_imm(bits).unwrap_or_else(|| self.wide_literal(bits))
    }

    /// The bits of an operand that is either.
    pub fn operand_bits(&self, operand: Operand) -> Option<u64> {
        if let Operand::WideLiteral { constant, .. } = operand {
            self.constant_bits(constant)
        } else {
            operand.as_imm()
        }
    }
}

impl From<Value> for Operand {
    #[inline]
    fn from(value: Value) -> Self {
        Self::Value { value, mods: SourceMods::default(), fixed: Self::ANYWHERE }
    }
}

impl From<Reg> for Operand {
    #[inline]
    fn from(reg: Reg) -> Self {
        Self::Reg { reg, mods: SourceMods::default() }
    }
}

/// What assignment must respect for one operand.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Constraint {
    /// Any register of the value's class.
    Free,
    /// This register.
    Fixed(Reg),
    /// A member of this class.
    Within(gcn_isa::RegClass),
    /// A source that shares its register with the result of this index.
    Tied(usize),
    /// A result that is written before the sources are read, and so overlaps none but a source tied to it.
    EarlyClobber,
}

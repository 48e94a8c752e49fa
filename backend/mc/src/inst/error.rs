//! Why an instruction cannot be encoded.

use std::fmt;

use gcn_isa::{Accepts, Modifier, Opcode, SourceMods, Target};

/// The part of an instruction that is at fault.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Culprit {
    /// No part in particular.
    Whole,
    /// The operand at this position of [`Opcode::operands`].
    Operand(u8),
    /// A modifier.
    Modifier(Modifier),
}

/// The rule that is broken.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Problem {
    /// The target does not have the instruction.
    Unsupported,
    /// It does not have it in the form that was asked for.
    NoSuchForm,
    /// The text does not have this many operands.
    OperandCount(u8),
    /// The operand is none of these kinds.
    Kind(Accepts),
    /// The register does not have this many dwords.
    Size(u8),
    /// The register does not start at a multiple of this.
    Alignment(u8),
    /// The target has no such register, or does not allow it here.
    Register,
    /// The text has a whole VGPR where half of one is due (`true`), or the other way round.
    Half(bool),
    /// The list of address registers does not go with `dim` and `a16`.
    AddressList,
    /// A 16-bit operand of a 32-bit encoding is beyond v127.
    BeyondHalves,
    /// The operand is not VCC.
    NotVcc,
    /// The operand is not in the register that it is tied to.
    NotTied,
    /// Operands that must all be VGPRs or all AGPRs are not.
    MixedFiles,
    /// The operand does not take these modifiers.
    Modifiers(SourceMods),
    /// The constant is neither inline nor a possible literal.
    Constant,
    /// There is already a literal with another value.
    SecondLiteral,
    /// The number is outside these bounds.
    Range(i32, u32),
    /// The instruction does not take the modifier.
    Unexpected,
    /// The instruction needs the modifier.
    Missing,
    /// The value is not one that goes with the operands.
    Value,
    /// The operand is one scalar value more than the limit. The other is the operand with the first.
    ConstantBus {
        /// How many scalar values the instruction can read.
        limit: u8,
        /// The operand that has the first of them.
        first: u8,
    },
    /// The operand overlaps the result in a way that the hardware does not allow.
    Overlap,
    /// The operands at one position of a VOPD pair are in one bank: their numbers are equal modulo this.
    Bank(u8),
}

/// An instruction that the target cannot encode or execute.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct EncodeError {
    /// The target.
    pub target: Target,
    /// The instruction; of a pair, the half at fault.
    pub opcode: Opcode,
    /// Whether that is the second half of a pair.
    pub in_second: bool,
    /// Its part at fault.
    pub culprit: Culprit,
    /// The rule that is broken.
    pub problem: Problem,
}

/// An [`EncodeError`] before it is known which encoding's to report.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) struct Fault(pub Culprit, pub Problem);

impl Fault {
    pub fn operand(index: usize, problem: Problem) -> Self {
        Self(Culprit::Operand(index as u8), problem)
    }

    pub fn modifier(modifier: Modifier, problem: Problem) -> Self {
        Self(Culprit::Modifier(modifier), problem)
    }

    /// How far an encoding got. The fault of the one that got furthest is the most telling.
    pub fn progress(self) -> u8 {
        match self {
            Self(Culprit::Whole, _) => 2,
            Self(Culprit::Modifier(_), Problem::Unexpected) => 0,
            Self(Culprit::Modifier(modifier), Problem::Missing) if modifier.default_value() < 0 => 1,
            Self(Culprit::Modifier(_), Problem::Missing) => 3,
            Self(Culprit::Operand(index), Problem::Kind(_) | Problem::NotVcc | Problem::Modifiers(_)) => 4 + 2 * index,
            Self(Culprit::Operand(index), _) => 5 + 2 * index,
            Self(Culprit::Modifier(_), Problem::Value) => u8::MAX - 1,
            Self(Culprit::Modifier(_), _) => u8::MAX,
        }
    }

    /// Keeps the more telling of two faults.
    pub fn or_later(self, later: Self) -> Self {
        if later.progress() > self.progress() { later } else { self }
    }

    pub fn of(self, target: Target, opcode: Opcode) -> EncodeError {
        EncodeError { target, opcode, in_second: false, culprit: self.0, problem: self.1 }
    }
}

impl EncodeError {
    pub(super) fn second(self) -> Self {
        Self { in_second: true, ..self }
    }

    /// What to do about it, where the message does not say.
    pub fn help(&self) -> Option<&'static str> {
        match self.problem {
            Problem::ConstantBus { .. } => Some("copy one to a vector register first with `v_mov_b32`"),
            Problem::SecondLiteral | Problem::Constant => Some("move the constant to a register first"),
            Problem::BeyondHalves => Some("use the 64-bit form, `_e64`"),
            _ => None,
        }
    }
}

fn kinds(accepts: Accepts) -> String {
    const NAMES: [(Accepts, &str); 8] = [
        (Accepts::SGPR, "a scalar register"),
        (Accepts::VGPR, "a VGPR"),
        (Accepts::AGPR, "an AGPR"),
        (Accepts::INLINE, "an inline constant"),
        (Accepts::LITERAL, "a literal"),
        (Accepts::IMMEDIATE, "an integer"),
        (Accepts::LABEL, "a label"),
        (Accepts::OFF, "`off`"),
    ];
    let names: Vec<_> = NAMES.iter().filter(|name| accepts.contains(name.0)).map(|name| name.1).collect();
    match names.split_last() {
        Some((last, [])) => (*last).into(),
        Some((last, rest)) => format!("{} or {last}", rest.join(", ")),
        None => "absent".into(),
    }
}

impl fmt::Display for EncodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mnemonic = self.opcode.mnemonic(self.target);
        let cpu = self.target.processor().name;
        let part = match self.culprit {
            Culprit::Whole => format!("`{mnemonic}`"),
            Culprit::Modifier(modifier) => format!("`{}`", modifier.name()),
            Culprit::Operand(index) => {
                let name = self.opcode.operands().get(usize::from(index)).map_or("", |operand| operand.name());
                let name = match name {
                    "d" => "dst",
                    "sd" => "sdst",
                    "a" => "src0",
                    "b" => "src1",
                    "c" => "src2",
                    "k" => "imm",
                    other => other,
                };
                format!("operand {name} of `{mnemonic}`")
            }
        };
        match self.problem {
            Problem::Unsupported => write!(f, "{cpu} does not have {part}"),
            Problem::NoSuchForm => {
                write!(f, "{part} does not have this form on {cpu} in wave{}", self.target.wave_size())
            }
            Problem::OperandCount(1) => write!(f, "{part} has one operand"),
            Problem::OperandCount(count) => write!(f, "{part} has {count} operands"),
            Problem::Half(true) => write!(f, "{part} must be half of a VGPR, such as `v0.l`"),
            Problem::Half(false) => write!(f, "{part} cannot be half of a register"),
            Problem::AddressList => write!(f, "{part} does not have the registers that `dim` and `a16` call for"),
            Problem::Kind(accepts) => write!(f, "{part} must be {}", kinds(accepts)),
            Problem::Size(dwords) => write!(f, "{part} must have {} bits", 32 * u32::from(dwords)),
            Problem::Alignment(step) => write!(f, "{part} must start at a multiple of {step}"),
            Problem::Register => write!(f, "{part} cannot be this register on {cpu}"),
            Problem::BeyondHalves => write!(f, "{part} can only be a half of v0 to v127 in this form"),
            Problem::NotVcc if self.target.wave_size() == 32 => write!(f, "{part} must be `vcc_lo` in this form"),
            Problem::NotVcc => write!(f, "{part} must be `vcc` in this form"),
            Problem::NotTied => write!(f, "{part} must be the register of the operand that it is tied to"),
            Problem::MixedFiles => write!(f, "{part} must be in the same register file as the other data"),
            Problem::Modifiers(mods) => {
                let names: Vec<_> = mods.iter_names().map(|(name, _)| name.to_lowercase()).collect();
                write!(f, "{part} does not take the modifier `{}` in this form", names.join("`, `"))
            }
            Problem::Constant => write!(f, "{part} cannot hold this constant"),
            Problem::SecondLiteral => write!(f, "{part} is a second literal; an instruction has room for one"),
            Problem::Range(least, most) => write!(f, "{part} must be from {least} to {most}"),
            Problem::Unexpected => write!(f, "`{mnemonic}` does not take {part} in this form on {cpu}"),
            Problem::Missing => write!(f, "`{mnemonic}` needs {part} with these operands"),
            Problem::Value => write!(f, "`{mnemonic}` does not take this value of {part} with these operands on {cpu}"),
            Problem::ConstantBus { limit, .. } => {
                let (reads, allows) = if limit == 1 { ("two", "one") } else { ("three", "two") };
                write!(f, "`{mnemonic}` reads {reads} scalar registers or literals; {cpu} allows {allows}")
            }
            Problem::Overlap => write!(f, "{part} must not overlap the result in this way"),
            Problem::Bank(banks) => write!(f, "{part} must differ modulo {banks} from that of the other half"),
        }
    }
}

impl std::error::Error for EncodeError {}

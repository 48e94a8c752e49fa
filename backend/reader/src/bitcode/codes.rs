//! The numbers that stand for kinds of block, operations and flags.

use gcn_isa::Opcode;
use gcn_mir::{InstFlags, Ordering, Result, Visibility};

use super::lookup;
use crate::error::{invalid, unsupported};
use crate::ir::{Cast, FAST_MATH, Linking, Predicate, alignment_log2};

/// The kinds of block.
pub mod block {
    pub const ABBREVIATIONS: u64 = 0;
    pub const MODULE: u64 = 8;
    pub const ATTRIBUTE_LISTS: u64 = 9;
    pub const ATTRIBUTE_GROUPS: u64 = 10;
    pub const CONSTANTS: u64 = 11;
    pub const FUNCTION: u64 = 12;
    pub const VALUE_NAMES: u64 = 14;
    pub const METADATA: u64 = 15;
    pub const ATTACHMENTS: u64 = 16;
    pub const TYPES: u64 = 17;
    pub const BUNDLE_TAGS: u64 = 21;
    pub const METADATA_KINDS: u64 = 22;
    pub const STRINGS: u64 = 23;
    pub const SCOPE_NAMES: u64 = 26;
}

#[inline]
pub fn binary(code: u64, is_float: bool) -> Result<Opcode> {
    Ok(match (code, is_float) {
        (0, false) => Opcode::G_ADD,
        (1, false) => Opcode::G_SUB,
        (2, false) => Opcode::G_MUL,
        (3, false) => Opcode::G_UDIV,
        (4, false) => Opcode::G_SDIV,
        (5, false) => Opcode::G_UREM,
        (6, false) => Opcode::G_SREM,
        (7, false) => Opcode::G_SHL,
        (8, false) => Opcode::G_LSHR,
        (9, false) => Opcode::G_ASHR,
        (10, false) => Opcode::G_AND,
        (11, false) => Opcode::G_OR,
        (12, false) => Opcode::G_XOR,
        (0, true) => Opcode::G_FADD,
        (1, true) => Opcode::G_FSUB,
        (2, true) => Opcode::G_FMUL,
        (4, true) => Opcode::G_FDIV,
        (6, true) => Opcode::G_FREM,
        _ => return invalid(format!("there is no binary operation {code} on this type")),
    })
}

#[inline]
pub fn cast(code: u64) -> Result<Cast> {
    const CASTS: [Cast; 14] = [
        Cast::Same(Opcode::G_TRUNC),
        Cast::Same(Opcode::G_ZEXT),
        Cast::Same(Opcode::G_SEXT),
        Cast::Same(Opcode::G_FPTOUI),
        Cast::Same(Opcode::G_FPTOSI),
        Cast::Same(Opcode::G_UITOFP),
        Cast::Same(Opcode::G_SITOFP),
        Cast::Same(Opcode::G_FPTRUNC),
        Cast::Same(Opcode::G_FPEXT),
        Cast::PointerToInt,
        Cast::IntToPointer,
        Cast::Same(Opcode::G_BITCAST),
        Cast::Same(Opcode::G_ADDRSPACECAST),
        Cast::PointerToInt,
    ];
    lookup(&CASTS, code, "conversion").copied()
}

#[inline]
pub fn predicate(code: u64) -> Result<Predicate> {
    #[rustfmt::skip]
    const FLOAT: [Opcode; 14] = [
        Opcode::G_FOEQ, Opcode::G_FOGT, Opcode::G_FOGE, Opcode::G_FOLT, Opcode::G_FOLE, Opcode::G_FONE, Opcode::G_FORD,
        Opcode::G_FUNO, Opcode::G_FUEQ, Opcode::G_FUGT, Opcode::G_FUGE, Opcode::G_FULT, Opcode::G_FULE, Opcode::G_FUNE,
    ];
    #[rustfmt::skip]
    const INT: [Opcode; 10] = [
        Opcode::G_EQ, Opcode::G_NE, Opcode::G_UGT, Opcode::G_UGE, Opcode::G_ULT, Opcode::G_ULE,
        Opcode::G_SGT, Opcode::G_SGE, Opcode::G_SLT, Opcode::G_SLE,
    ];
    match code {
        0 | 15 => Ok(Predicate::Always(code != 0)),
        1..15 => Ok(Predicate::Float(FLOAT[code as usize - 1])),
        _ => lookup(&INT, code.wrapping_sub(32), "predicate").map(|&opcode| Predicate::Int(opcode)),
    }
}

pub fn memory_operation(code: u64) -> Result<Opcode> {
    #[rustfmt::skip]
    const OPERATIONS: [Opcode; 21] = [
        Opcode::G_ATOMIC_XCHG, Opcode::G_ATOMIC_ADD, Opcode::G_ATOMIC_SUB, Opcode::G_ATOMIC_AND, Opcode::G_ATOMIC_NAND,
        Opcode::G_ATOMIC_OR, Opcode::G_ATOMIC_XOR, Opcode::G_ATOMIC_SMAX, Opcode::G_ATOMIC_SMIN, Opcode::G_ATOMIC_UMAX,
        Opcode::G_ATOMIC_UMIN, Opcode::G_ATOMIC_FADD, Opcode::G_ATOMIC_FSUB, Opcode::G_ATOMIC_FMAX,
        Opcode::G_ATOMIC_FMIN, Opcode::G_ATOMIC_UINC_WRAP, Opcode::G_ATOMIC_UDEC_WRAP, Opcode::G_ATOMIC_USUB_COND,
        Opcode::G_ATOMIC_USUB_SAT, Opcode::G_ATOMIC_FMAXIMUM, Opcode::G_ATOMIC_FMINIMUM,
    ];
    OPERATIONS.get(code as usize).map_or_else(|| unsupported(format_args!("the atomic operation {code}")), |&it| Ok(it))
}

pub fn ordering(code: u64) -> Result<Ordering> {
    const ORDERINGS: [Ordering; 7] = [
        Ordering::NotAtomic,
        Ordering::Unordered,
        Ordering::Monotonic,
        Ordering::Acquire,
        Ordering::Release,
        Ordering::AcquireRelease,
        Ordering::SequentiallyConsistent,
    ];
    lookup(&ORDERINGS, code, "memory ordering").copied()
}

/// The flags of an operation on floating-point numbers, or else all that the field may mean on integers.
#[inline]
pub fn flags(field: Option<u64>, is_float: bool) -> InstFlags {
    const FIRST_INT: InstFlags =
        InstFlags::NUW.union(InstFlags::EXACT).union(InstFlags::DISJOINT).union(InstFlags::NNEG);
    const FLOAT: [InstFlags; 8] = [
        FAST_MATH,
        InstFlags::NNAN,
        InstFlags::NINF,
        InstFlags::NSZ,
        InstFlags::ARCP,
        InstFlags::CONTRACT,
        InstFlags::AFN,
        InstFlags::REASSOC,
    ];
    match field {
        None => InstFlags::empty(),
        Some(field) if is_float => by_bit(field, FLOAT),
        Some(field) => by_bit(field, [FIRST_INT, InstFlags::NSW]),
    }
}

/// The flags of a `getelementptr`: `inbounds`, `nusw` and `nuw`.
#[inline]
pub fn address_flags(field: u64) -> InstFlags {
    by_bit(field, [InstFlags::NSW, InstFlags::NSW, InstFlags::NUW])
}

#[inline]
fn by_bit<const N: usize>(field: u64, meanings: [InstFlags; N]) -> InstFlags {
    (0..N).filter(|bit| field >> bit & 1 != 0).map(|bit| meanings[bit]).collect()
}

/// An alignment, which is written as one more than its logarithm, or as zero if there is none.
#[inline]
pub fn alignment(field: u64) -> Result<Option<u8>> {
    field.checked_sub(1).map(|log2| alignment_log2(1 << log2.min(63))).transpose()
}

pub fn linking(code: u64) -> Linking {
    match code {
        2 => Linking::List,
        12 => Linking::Copy,
        3 | 9 => Linking::Internal,
        7 | 8 | 16..=19 => Linking::Weak { is_equivalent: matches!(code, 17 | 19), is_discardable: code >= 18 },
        _ => Linking::External,
    }
}

pub fn visibility(code: Option<u64>) -> Visibility {
    match code {
        Some(1) => Visibility::Hidden,
        Some(2) => Visibility::Protected,
        _ => Visibility::Default,
    }
}

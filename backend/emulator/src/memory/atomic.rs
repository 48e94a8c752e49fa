//! Atomic operations, for every family that has them.

use gcn_isa::{Access, Feature, MemoryOp, Opcode, Target, Type, TypeKind, eval};
use gcn_mc::Inst;

use super::lanes::{Memory, Space};
use super::transfer::Located;
use crate::error::Checked;
use crate::operand::{self, WideLanes};
use crate::wave::{MAX_LANES, Mode, Wave};

/// A vector atomic, with the rows of its registers.
pub struct Atomic {
    access: Access,
    pub result: Option<usize>,
    data: [Option<usize>; 2],
    /// Whether an f32 addition in global memory flushes denormals, whatever the mode is.
    flushes_in_global: bool,
}

impl Atomic {
    /// The first operand is the one named `data`. A second is `data1`, or follows the first in the same tuple.
    pub fn new(target: Target, inst: &Inst, access: Access, data: &str) -> Option<Self> {
        let first = operand::register(inst, data);
        let dwords = access.ty.bits() as u16 / 32;
        let second = first.filter(|tuple| tuple.dwords() > dwords).map(|tuple| Wave::row(tuple) + usize::from(dwords));
        let data = [first.map(Wave::row), second.or_else(|| operand::row(inst, "data1"))];
        let flushes_in_global = target.has(Feature::AtomicAddFlushes) && access.ty == Type::F32;
        is_atomic(access.op).then_some(Self { access, result: operand::row(inst, "vdst"), data, flushes_in_global })
    }

    /// In bytes.
    pub fn size(&self) -> u32 {
        self.access.ty.bits() / 8
    }

    /// The two operands of each lane. One that the instruction lacks is 0.
    pub fn operands(&self, wave: &Wave) -> [WideLanes; 2] {
        self.data.map(|row| wave.wide_lanes(row, self.size() as usize / 4))
    }

    /// Changes memory, and returns the old values.
    pub fn apply(
        &self,
        at: &Located,
        operands: &[WideLanes; 2],
        mode: Mode,
        memory: &mut Memory,
    ) -> Checked<WideLanes> {
        let Access { op, ty, .. } = self.access;
        let (flushes_sources, flushes_result) = match at.request.space {
            _ if op != MemoryOp::FAdd || ty == Type::F64 => (false, false),
            Space::Lds => (mode.flushes_sources(ty.scalar_bits()), mode.flushes_results(ty.scalar_bits())),
            _ => (self.flushes_in_global, self.flushes_in_global),
        };
        let flush = |bits, wanted| if wanted { without_denormals(ty, bits) } else { bits };
        let mut values = [0; MAX_LANES];
        memory.update(&at.piece(0, self.size()), self.size() as usize, &mut |lane, old| {
            values[lane] = old;
            let [old, data] = [old, operands[0][lane]].map(|bits| flush(bits, flushes_sources));
            flush(combine(op, ty, old, data, operands[1][lane]), flushes_result)
        })?;
        Ok(values)
    }

    /// Writes the old values to the result, if there is one.
    pub fn deliver(&self, wave: &mut Wave, old: &WideLanes, mask: u64) {
        for (row, dword) in self.result.into_iter().flat_map(|row| row..).zip(0..self.size() / 4) {
            wave.merge_lanes(row, &old.map(|bits| (bits >> (32 * dword)) as u32), mask);
        }
    }
}

fn is_atomic(op: MemoryOp) -> bool {
    !matches!(op, MemoryOp::LoadFormat | MemoryOp::LoadFormatToLds | MemoryOp::StoreFormat)
}

/// The new value in memory. Bits above the type's width are 0 in the operands, and do not matter in the result.
pub fn combine(op: MemoryOp, ty: Type, old: u64, data: u64, data2: u64) -> u64 {
    let fold = |operation, result, other| eval::fold(operation, ty, result, &[old, other]).unwrap_or(old);
    let with = |operation| fold(operation, ty, data);
    let equals = |other| fold(if ty.is_float() { Opcode::G_FOEQ } else { Opcode::G_EQ }, Type::I1, other) != 0;
    match op {
        MemoryOp::CompareSwap if !equals(data2) => old,
        MemoryOp::CompareFirstSwap if !equals(data) => old,
        MemoryOp::CompareFirstSwap => data2,
        MemoryOp::Add => old.wrapping_add(data),
        MemoryOp::Sub => old.wrapping_sub(data),
        MemoryOp::ReverseSub => data.wrapping_sub(old),
        MemoryOp::SubClamp => old.saturating_sub(data),
        MemoryOp::CondSub => old.checked_sub(data).unwrap_or(old),
        MemoryOp::Wrap => old.checked_sub(data).unwrap_or(old.wrapping_add(data2)),
        MemoryOp::SMin => with(Opcode::G_SMIN),
        MemoryOp::UMin => old.min(data),
        MemoryOp::SMax => with(Opcode::G_SMAX),
        MemoryOp::UMax => old.max(data),
        MemoryOp::And => old & data,
        MemoryOp::Or => old | data,
        MemoryOp::Xor => old ^ data,
        MemoryOp::MaskOr => old & !data | data2,
        MemoryOp::Inc if old >= data => 0,
        MemoryOp::Inc => old + 1,
        MemoryOp::Dec if (1..=data).contains(&old) => old - 1,
        MemoryOp::FAdd => with(Opcode::G_FADD),
        MemoryOp::FMin => with(Opcode::G_FMINNUM),
        MemoryOp::FMax => with(Opcode::G_FMAXNUM),
        MemoryOp::CondSwap => {
            const MARKS: u64 = 1 << 63 | 1 << 31;
            let replaced = ((data & MARKS) >> 31) * u64::from(u32::MAX);
            old & !replaced | data & !MARKS & replaced
        }
        MemoryOp::OrderedAdd if old as u32 != data as u32 => old,
        MemoryOp::OrderedAdd => (old >> 32).wrapping_add(data >> 32) << 32 | u64::from((old as u32).wrapping_add(1)),
        // A swap, a comparison that has succeeded, and a decrement that wraps.
        _ => data,
    }
}

/// Replaces each denormal element by a zero of its sign.
fn without_denormals(ty: Type, bits: u64) -> u64 {
    let width = ty.scalar_bits();
    let exponent_bits = if width == 16 && ty.kind() == TypeKind::Float { 5 } else { 8 };
    let fraction = (1 << (width - 1 - exponent_bits)) - 1;
    let exponent = ((1 << (width - 1)) - 1) & !fraction;
    let shifts = (0..ty.lanes()).map(|element| element * width);
    shifts.filter(|shift| bits >> shift & exponent == 0).fold(bits, |bits, shift| bits & !(fraction << shift))
}

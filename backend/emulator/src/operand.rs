//! Reads and writes the plain operands of memory and control instructions, which have no modifiers.

use gcn_isa::Reg;
use gcn_mc::{Inst, Operand, OperandKind};

use crate::wave::{Lanes, MAX_LANES, Wave, lanes_in};

/// A 64-bit value for each lane.
pub type WideLanes = [u64; MAX_LANES];

/// The register of the operand with this name, unless it is absent, off or `null`.
pub fn register(inst: &Inst, name: &str) -> Option<Reg> {
    inst.operand(name)?.as_reg().filter(|&reg| reg != Reg::NULL).map(Reg::whole)
}

/// The row of [`Wave::vectors`] at which the vector operand with this name starts.
pub fn row(inst: &Inst, name: &str) -> Option<usize> {
    register(inst, name).map(Wave::row)
}

impl Wave {
    /// The value of a scalar operand of up to 64 bits. One that is off is 0.
    #[inline]
    pub(crate) fn operand(&self, operand: Operand) -> u64 {
        match operand.kind {
            OperandKind::Reg(reg) if reg.dwords() > 1 => self.pair(reg),
            OperandKind::Reg(reg) => self.scalar(reg).into(),
            OperandKind::Imm(bits) => bits,
            _ => 0,
        }
    }

    /// Writes a scalar result of up to 64 bits, unless it is `null` or off.
    #[inline]
    pub(crate) fn set_operand(&mut self, operand: Operand, value: u64) {
        match operand.as_reg() {
            None | Some(Reg::NULL) => {}
            Some(reg) if reg.dwords() > 1 => self.set_pair(reg, value),
            Some(reg) => self.set_scalar(reg, value as u32),
        }
    }

    /// The lanes of one or two rows from `row` on, zero-extended. Without a row they are 0.
    #[inline]
    pub(crate) fn wide_lanes(&self, row: Option<usize>, dwords: usize) -> WideLanes {
        let mut values = [0; MAX_LANES];
        for (dword, lanes) in row.iter().flat_map(|&row| &self.vectors[row..row + dwords]).enumerate() {
            for (value, &part) in values.iter_mut().zip(lanes) {
                *value |= u64::from(part) << (32 * dword);
            }
        }
        values
    }

    /// Writes the lanes of `mask` in one row.
    #[inline]
    pub(crate) fn merge_lanes(&mut self, row: usize, values: &Lanes, mask: u64) {
        if mask == self.all_lanes() {
            self.vectors[row] = *values;
        } else {
            for lane in lanes_in(mask) {
                self.vectors[row][lane] = values[lane];
            }
        }
    }
}

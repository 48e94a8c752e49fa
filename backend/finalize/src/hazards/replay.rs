//! Breaks the runs of memory instructions that could not be replayed after a page fault.
//!
//! The hardware may issue a whole run again. That is harmless only if the run keeps its sources and does not store
//! after it has loaded.

use gcn_isa::{Flags, Reg};
use gcn_mir::{Function, Inst};

use crate::machine::{DWORDS, dwords, registers};

/// The instructions of a run are all of one unit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Unit {
    Scalar,
    Vector,
}

#[derive(Clone, Copy, Default)]
struct RegSet([u64; DWORDS / 64]);

impl RegSet {
    /// Adds a register, and says whether another set has a part of it.
    fn insert(&mut self, reg: Reg, other: &Self) -> bool {
        dwords(reg).fold(false, |is_shared, dword| {
            self.0[dword / 64] |= 1 << (dword % 64);
            is_shared | (other.0[dword / 64] >> (dword % 64) & 1 != 0)
        })
    }
}

/// The run that the last instruction belongs to.
#[derive(Default)]
pub(super) struct Run {
    unit: Option<Unit>,
    read: RegSet,
    written: RegSet,
    has_loaded: bool,
    /// It overwrites a source, or it is not known what it does. Nothing can be added then.
    is_closed: bool,
}

impl Run {
    /// Starts a block that may be entered in a run of some unit.
    pub fn resume(&mut self, unit: Option<Unit>) {
        self.unit = unit;
        self.is_closed = true;
    }

    pub fn unit(&self) -> Option<Unit> {
        self.unit
    }

    /// Records an instruction, and says whether something must separate it from the one before.
    #[inline]
    pub fn is_broken_for(&mut self, func: &Function, inst: Inst, is_separate: bool) -> bool {
        let flags = func.opcode(inst).flags();
        if !flags.intersects(Flags::SMEM | Flags::VMEM) {
            self.unit = None;
            return false;
        }
        let unit = Some(if flags.contains(Flags::SMEM) { Unit::Scalar } else { Unit::Vector });
        let follows = self.unit == unit && !is_separate;
        if follows && !self.is_closed && !(self.has_loaded && flags.contains(Flags::MAY_STORE)) {
            self.add(func, inst);
            if !self.is_closed {
                return false;
            }
        }
        *self = Self { unit, ..Self::default() };
        self.add(func, inst);
        follows
    }

    fn add(&mut self, func: &Function, inst: Inst) {
        for reg in registers(func.uses(inst)) {
            self.is_closed |= self.read.insert(reg, &self.written);
        }
        for reg in registers(func.defs(inst)) {
            self.is_closed |= self.written.insert(reg, &self.read);
            self.has_loaded = true;
        }
    }
}

//! The counters of loops.

use gcn_isa::Opcode;
use gcn_mir::{Function, Inst, InstFlags, Value};

/// A phi in a loop's header to which each turn adds a constant.
#[derive(Clone, Copy, Debug)]
pub struct Counter {
    /// Its value on entry.
    pub start: Value,
    /// The sum that is its next value.
    pub sum: Inst,
    /// The constant, with its sign.
    pub step: i64,
    /// Those of the sum.
    pub flags: InstFlags,
}

impl Counter {
    /// Recognizes one. The phi must be in a header, whose predecessors are the preheader and the latch.
    pub fn of(func: &Function, phi: Inst) -> Option<Self> {
        if func.opcode(phi) != Opcode::PHI || func.uses(phi).len() != 2 {
            return None;
        }
        let next = func.constant_term(func.arg(phi, 1)).filter(|term| term.base == func.result(phi))?;
        Some(Self { start: func.arg(phi, 0), sum: next.sum, step: next.constant, flags: func[next.sum].flags })
    }

    /// The bits that it never has, given those that it lacks at the start: the lowest ones, if it steps over them.
    pub fn low_zeros(self, at_start: u64) -> u64 {
        !u64::MAX.unbounded_shl((at_start & !(self.step as u64)).trailing_ones())
    }
}

//! Has one lane do an atomic update for the whole wave, where all lanes name the same address.
//!
//! The memory would take such updates one at a time, and a loop that swaps would go round once for each lane. Each
//! lane's result is what it would have seen had the lanes gone in order.

use gcn_isa::encoding::Form;
use gcn_isa::{Notation, Opcode as O, Target, Type};
use gcn_mir::{Function, Head, Inst, MemoryFlags, Space, Value, ValueDef};

use super::{Expander, atomics};

/// How many operations deep a value is searched for anything that may differ between lanes.
const MOST_DEPTH: u32 = 5;
/// The lanes that one DPP shift moves among.
const ROW: u32 = 16;

/// Whether a value plainly is the same in all lanes. The full analysis needs normal control flow, which comes later.
fn is_uniform(func: &Function, value: Value, depth: u32) -> bool {
    let ValueDef::Inst(def) = func.def(value) else { return true };
    match func.opcode(def) {
        O::G_ARGUMENT if func.attributes.shader.is_some() => func.parameter_of(value).is_some_and(|it| it.in_register),
        O::G_ARGUMENT => func.attributes.is_kernel,
        O::G_WORKGROUP_ID_X | O::G_WORKGROUP_ID_Y | O::G_WORKGROUP_ID_Z => true,
        O::G_PTRADD | O::G_ADD | O::G_SUB | O::G_MUL | O::G_SHL | O::G_ZEXT | O::G_SEXT | O::G_TRUNC | O::COPY => {
            depth > 0 && func.args(def).all(|source| is_uniform(func, source, depth - 1))
        }
        _ => false,
    }
}

/// The operation that gathers the lanes' data, and the number that it leaves any other unchanged with.
fn gathering(atomic: &Head) -> Option<(O, u64)> {
    let step = atomic.opcode.repeated_op()?;
    let sign = 1 << (atomic.ty.bits() - 1);
    Some(match step {
        O::G_SUB => (O::G_ADD, 0),
        O::G_ADD | O::G_OR | O::G_XOR | O::G_UMAX => (step, 0),
        O::G_AND | O::G_UMIN => (step, u64::MAX),
        O::G_SMAX => (step, sign),
        O::G_SMIN => (step, sign - 1),
        _ => return None,
    })
}

/// Whether an atomic operation gains by it. The LDS is too quick for a sum across lanes to pay.
pub fn is_worthwhile(func: &Function, inst: Inst, target: Target) -> bool {
    let head = &func[inst];
    let can_scan = || O::V_MOV_B32.has_form(target, Form::Dpp);
    let is_slow =
        || head.memory.space == Space::Global && (head.ty == Type::I32 || !atomics::is_native(func, head, target));
    matches!(head.memory.space, Space::Global | Space::Local)
        && !head.memory.flags.contains(MemoryFlags::VOLATILE)
        && matches!(head.ty, Type::I32 | Type::I64)
        && gathering(head).is_some()
        && func.uses(inst).len() == 2
        && func.attributes.max_workgroup_size(target) > 1
        && is_uniform(func, func.arg(inst, 0), MOST_DEPTH)
        && (is_slow() && can_scan() || is_uniform(func, func.arg(inst, 1), MOST_DEPTH))
}

impl Expander {
    pub(super) fn combined_atomic(&mut self, head: Head, pointer: Value, data: Value) -> Option<Value> {
        let step = head.opcode.repeated_op()?;
        let (gather, neutral) = gathering(&head)?;
        let active = self.active_lanes();
        let below = self.lanes_below(active);
        let is_first = self.compare_with(O::G_EQ, below, 0);
        let (total, earlier) = if is_uniform(&self.b.func, data, MOST_DEPTH) {
            let count = self.op(O::G_CTPOP, &[active]);
            (self.repeated(gather, data, count), self.repeated(gather, data, below))
        } else {
            self.scan(gather, data, neutral)?
        };
        let old = self.fork(is_first, |this, is_first| {
            let old = if is_first { this.shared(head, &[pointer, total]) } else { this.b.func.undef(head.ty) };
            [old].into_iter().collect()
        });
        let old = self.op(O::G_READFIRSTLANE, &old);
        let seen = self.op(step, &[old, earlier]);
        Some(if matches!(gather, O::G_ADD | O::G_XOR) { seen } else { self.select(is_first, old, seen) })
    }

    /// What `count` lanes with the same data come to. For most operations, only a count above zero is right.
    fn repeated(&mut self, gather: O, data: Value, count: Value) -> Value {
        let count = match gather {
            O::G_ADD => count,
            O::G_XOR => self.with(O::G_AND, count, 1),
            _ => return data,
        };
        let count = self.resize(O::G_ZEXT, count, self.ty(data).bits());
        self.op(O::G_MUL, &[data, count])
    }

    /// What the data of all active lanes come to, and those of the lanes below each.
    fn scan(&mut self, gather: O, data: Value, neutral: u64) -> Option<(Value, Value)> {
        let row_shift = Notation::DppControl.words(self.target).find(|word| word.text() == "row_shr")?;
        let neutral = self.b.func.constant(self.ty(data), neutral);
        let all = self.b.func.constant(Type::I32, 0xf);
        let keeps_old = self.b.func.constant(Type::I1, 0);
        let shifted = |this: &mut Self, word: Value, lanes: u32| {
            let control = this.b.func.constant(Type::I32, row_shift.value as u64 + u64::from(lanes));
            this.op(O::G_UPDATE_DPP, &[neutral, word, control, all, all, keeps_old])
        };
        let mut sums = self.op(O::G_SET_INACTIVE, &[data, neutral]);
        for power in 0..ROW.ilog2() {
            let further = shifted(self, sums, 1 << power);
            sums = self.op(gather, &[sums, further]);
        }
        let within_row = shifted(self, sums, 1);
        let within_row = self.op(O::G_STRICT_WWM, &[within_row]);
        let lane = self.lane_number();
        let mut total = neutral;
        let mut earlier_rows = neutral;
        for first in (0..self.target.wave_size()).step_by(ROW as usize) {
            let is_reached = self.compare_with(O::G_UGE, lane, first.into());
            earlier_rows = self.select(is_reached, total, earlier_rows);
            let last = self.like(lane, (first + ROW - 1).into());
            let row = self.op(O::G_READLANE, &[sums, last]);
            let row = self.op(O::G_STRICT_WWM, &[row]);
            total = if first == 0 { row } else { self.op(gather, &[total, row]) };
        }
        Some((total, self.op(gather, &[within_row, earlier_rows])))
    }
}

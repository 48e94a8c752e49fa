//! Operations across lanes that take several instructions.

use gcn_isa::{Feature, Opcode, Type};
use gcn_mir::{Head, Value};

use super::{Expander, Values, one};

/// The comparisons in the order of LLVM's predicates, from 1 and from 32.
const FLOAT_PREDICATES: [Opcode; 14] = {
    use Opcode as O;
    [
        O::G_FOEQ,
        O::G_FOGT,
        O::G_FOGE,
        O::G_FOLT,
        O::G_FOLE,
        O::G_FONE,
        O::G_FORD,
        O::G_FUNO,
        O::G_FUEQ,
        O::G_FUGT,
        O::G_FUGE,
        O::G_FULT,
        O::G_FULE,
        O::G_FUNE,
    ]
};
const INTEGER_PREDICATES: [Opcode; 10] = {
    use Opcode as O;
    [O::G_EQ, O::G_NE, O::G_UGT, O::G_UGE, O::G_ULT, O::G_ULE, O::G_SGT, O::G_SGE, O::G_SLT, O::G_SLE]
};

impl Expander {
    /// The waves of a workgroup meet first, and then one of them signals for all.
    pub(super) fn cluster_barrier(&mut self) -> Option<Values> {
        const WORKGROUP: i64 = -1;
        const CLUSTER: i64 = -3;
        let effect = |this: &mut Self, opcode, ty, id: i64, results: &[Value]| {
            let id = this.b.func.constant(ty, id as u64);
            this.b.push(this.b.head(opcode, ty), results, &[id]);
        };
        let is_first = self.target.has(gcn_isa::Feature::Clusters).then(|| self.b.func.new_value(Type::I1))?;
        effect(self, Opcode::G_S_BARRIER_SIGNAL_ISFIRST, Type::I32, WORKGROUP, &[is_first]);
        effect(self, Opcode::G_S_BARRIER_WAIT, Type::I16, WORKGROUP, &[]);
        self.fork(is_first, |this, signals| {
            if signals {
                effect(this, Opcode::G_S_BARRIER_SIGNAL, Type::I32, CLUSTER, &[]);
            }
            Values::new()
        });
        effect(self, Opcode::G_S_BARRIER_WAIT, Type::I16, CLUSTER, &[]);
        Some(Values::new())
    }

    pub(super) fn across_lanes(&mut self, head: Head, args: &[Value], results: &[Type]) -> Option<Values> {
        let result = *results.first()?;
        if head.ty.is_vector() && head.opcode != Opcode::G_WAVE_SHUFFLE {
            return None;
        }
        match (head.opcode, args) {
            (Opcode::G_ICMP | Opcode::G_FCMP, &[a, b, predicate]) => {
                let (predicates, first) = if head.opcode == Opcode::G_FCMP {
                    (&FLOAT_PREDICATES[..], 1)
                } else {
                    (&INTEGER_PREDICATES[..], 32)
                };
                let predicate = self.b.func.constant_bits(predicate)?;
                let Some(&comparison) = predicates.get(predicate.wrapping_sub(first) as usize) else {
                    // LLVM leaves the result undefined, but for the predicate that always holds.
                    let holds = self.b.func.constant(Type::I1, (predicate == 15).into());
                    return one(self.b.op(Opcode::G_BALLOT, result, &[holds]));
                };
                let holds = self.compare(comparison, a, b);
                one(self.b.op(Opcode::G_BALLOT, result, &[holds]))
            }
            (Opcode::G_WAVE_SHUFFLE, &[value, lane]) if result.bits() == 32 => {
                let word = self.bitcast(value, Type::I32);
                let word = self.shuffle(word, lane);
                one(self.bitcast(word, result))
            }
            (Opcode::G_LANES_IF | Opcode::G_LANES_ELSE, &[source]) => {
                let taken = if head.opcode == Opcode::G_LANES_IF { source } else { self.own_bit(source) };
                let others = self.with(Opcode::G_XOR, taken, 1);
                Some([taken, self.b.op(Opcode::G_BALLOT, *results.get(1)?, &[others])].into_iter().collect())
            }
            (Opcode::G_LANES_LOOP, &[mask]) => one(self.own_bit(mask)),
            (Opcode::G_IF_BREAK, &[leaves, mask]) => {
                let lanes = self.b.op(Opcode::G_BALLOT, result, &[leaves]);
                one(self.op(Opcode::G_OR, &[mask, lanes]))
            }
            (opcode, &[value]) => one(self.reduce_wave(opcode.repeated_op()?, value)),
            _ => None,
        }
    }

    /// How many bits of a mask are below each lane's own.
    pub(super) fn lanes_below(&mut self, mask: Value) -> Value {
        let low = self.resize(Opcode::G_ZEXT, mask, 32);
        let zero = self.b.func.constant(Type::I32, 0);
        let count = self.op(Opcode::G_MBCNT_LO, &[low, zero]);
        if self.target.has(Feature::Wave32) {
            return count;
        }
        let high = self.with(Opcode::G_LSHR, mask, 32);
        let high = self.resize(Opcode::G_ZEXT, high, 32);
        self.op(Opcode::G_MBCNT_HI, &[high, count])
    }

    pub(super) fn lane_number(&mut self) -> Value {
        let all = self.b.func.constant(Type::int(self.target.wave_size()), u64::MAX);
        self.lanes_below(all)
    }

    pub(super) fn active_lanes(&mut self) -> Value {
        let truth = self.b.func.constant(Type::I1, 1);
        self.b.op(Opcode::G_BALLOT, Type::int(self.target.wave_size()), &[truth])
    }

    /// Each lane's bit of a mask, which may itself differ between lanes.
    fn own_bit(&mut self, mask: Value) -> Value {
        let lane = self.lane_number();
        let lane = self.resize(Opcode::G_ZEXT, lane, self.ty(mask).bits());
        let shifted = self.op(Opcode::G_LSHR, &[mask, lane]);
        self.resize(Opcode::G_ZEXT, shifted, 1)
    }

    fn shuffle(&mut self, word: Value, lane: Value) -> Value {
        use Opcode as O;
        let address = self.with(O::G_SHL, lane, 2);
        let reaches_all = !self.target.has(Feature::HalfWavePermute) || self.target.has(Feature::Wave32);
        if reaches_all && self.target.supports(O::DS_BPERMUTE_B32) {
            return self.op(O::G_DS_BPERMUTE, &[address, word]);
        }
        let zero = self.like(word, 0);
        if !self.target.supports(O::V_PERMLANE64_B32) {
            // Nothing but a scalar register leads to every other lane.
            let lane = self.with(O::G_AND, lane, 63);
            return (0..64).fold(zero, |found, other| {
                let is_wanted = self.compare_with(O::G_EQ, lane, other);
                let read = self.with(O::G_READLANE, word, other);
                self.select(is_wanted, read, found)
            });
        }
        // The lane that brings a word over from the other half may be inactive.
        let [all_addresses, all_words] = [address, word].map(|value| self.op(O::G_SET_INACTIVE, &[value, zero]));
        let swapped = self.op(O::G_PERMLANE64, &[all_words]);
        let far = self.op(O::G_DS_BPERMUTE, &[all_addresses, swapped]);
        let far = self.op(O::G_STRICT_WWM, &[far]);
        let near = self.op(O::G_DS_BPERMUTE, &[address, word]);
        let ones = self.like(word, -1);
        let own = self.op(O::G_MBCNT_LO, &[ones, zero]);
        let differences = self.op(O::G_XOR, &[own, lane]);
        let half = self.with(O::G_AND, differences, 32);
        let is_near = self.compare_with(O::G_EQ, half, 0);
        self.select(is_near, near, far)
    }

    /// Takes the active lanes in turn, in a loop that all of them go round. A difference starts from zero.
    fn reduce_wave(&mut self, step: Opcode, value: Value) -> Value {
        use Opcode as O;
        let active = self.active_lanes();
        let zero = self.like(value, 0);
        let round = |this: &mut Self, state: &[Value]| {
            let [total, lanes] = [state[0], state[1]];
            let lane = this.op(O::G_CTTZ, &[lanes]);
            let lane = this.resize(O::G_ZEXT, lane, 32);
            let read = this.op(O::G_READLANE, &[value, lane]);
            let mut total = this.op(step, &[total, read]);
            if !matches!(step, O::G_SUB | O::G_FSUB) {
                let is_first = this.compare(O::G_EQ, lanes, active);
                total = this.select(is_first, read, total);
            }
            let below = this.with(O::G_SUB, lanes, 1);
            let rest = this.op(O::G_AND, &[lanes, below]);
            ([total, rest].into_iter().collect(), this.compare_with(O::G_NE, rest, 0))
        };
        self.repeat(&[zero, active], round)[0]
    }
}

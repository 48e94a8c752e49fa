//! What the operations mean that `gcn_isa::eval` does not fold: elementary functions, and moves between lanes.

use gcn_isa::{Opcode, Operator, Type};

use crate::evaluate::{Column, Wave};
use crate::random::{fraction_bits, ones};

/// A floating-point number in double precision.
pub fn widen(ty: Type, bits: u64) -> f64 {
    let wide = Operator { opcode: Opcode::G_FPEXT, ty, result: Type::F64 }.fold(&[bits]);
    wide.map_or(f64::NAN, f64::from_bits)
}

/// The two ways in which an integer can wrap.
#[derive(Clone, Copy, Default)]
pub struct Wraps {
    pub signed: bool,
    pub unsigned: bool,
}

impl Wraps {
    /// Whether an operation wraps in any of these ways.
    pub fn occur_in(self, Operator { opcode, ty, .. }: Operator, sources: &[u64]) -> bool {
        let (&[a, b], 1..=64, false) = (sources, ty.bits(), ty.is_vector()) else { return false };
        let spare = 128 - ty.bits();
        let wraps = |widen: &dyn Fn(i128) -> i128| {
            let a = widen(a.into());
            let amount = b as u32 % ty.bits();
            let b = widen(b.into());
            let exact = match opcode {
                Opcode::G_ADD => a + b,
                Opcode::G_SUB => a - b,
                Opcode::G_MUL => a.saturating_mul(b),
                Opcode::G_SHL => a.saturating_mul(1 << amount),
                _ => 0,
            };
            widen(exact) != exact
        };
        self.signed && wraps(&|bits| bits << spare >> spare)
            || self.unsigned && wraps(&|bits| bits & i128::from(ones(ty.bits())))
    }
}

/// For an operation with two results, the pure operation that gives each.
pub fn results(operator: Operator) -> [Option<Operator>; 2] {
    match operator.opcode {
        Opcode::G_DIV_SCALE => [
            Some(Operator { opcode: Opcode::G_DIV_SCALE_VALUE, ..operator }),
            Some(Operator { opcode: Opcode::G_DIV_SCALE_FLAG, result: Type::I1, ..operator }),
        ],
        _ => [None; 2],
    }
}

/// Whether [`in_one_lane`] gives `None` only for poison.
pub fn has_meaning(operator: Operator, source_count: usize) -> bool {
    // With one in each element, or the least number above zero, no operation gives poison.
    let width = operator.ty.scalar_bits();
    let lowest_bits = (0..operator.ty.lanes()).fold(0, |bits, lane| bits | 1u64.unbounded_shl(lane * width));
    operator.ty.bits() <= 64 && in_one_lane(operator, &vec![lowest_bits; source_count]).is_some()
}

/// Whether LLVM leaves the result open: a minimum or a maximum may take a signalling NaN for a quiet one, or not.
pub fn is_open(Operator { opcode, ty, .. }: Operator, sources: &[u64]) -> bool {
    let is_signalling = |bits: u64| widen(ty.scalar(), bits).is_nan() && bits >> (fraction_bits(ty) - 1) & 1 == 0;
    matches!(opcode, Opcode::G_FMINNUM | Opcode::G_FMAXNUM | Opcode::G_FMED3)
        && sources.iter().any(|bits| (0..ty.lanes()).any(|lane| is_signalling(bits >> (lane * ty.scalar_bits()))))
}

/// The result of an operation, or `None` for poison.
pub fn in_one_lane(operator: Operator, sources: &[u64]) -> Option<u64> {
    let source = |index: usize| widen(operator.ty, sources[index]);
    let exact = match operator.opcode {
        Opcode::G_FEXP => source(0).exp(),
        Opcode::G_FEXP10 => 10f64.powf(source(0)),
        Opcode::G_FLOG => source(0).ln(),
        Opcode::G_FLOG10 => source(0).log10(),
        Opcode::G_FSIN => source(0).sin(),
        Opcode::G_FCOS => source(0).cos(),
        Opcode::G_FPOW => (source(0) > 0.0).then(|| source(0).powf(source(1)))?,
        _ => return operator.fold(sources),
    };
    Operator { opcode: Opcode::G_FPTRUNC, ty: Type::F64, result: operator.result }.fold(&[exact.to_bits()])
}

/// The result of an operation that depends on the other lanes, or on the lane's number.
pub fn across_lanes(operator: Operator, sources: &[&Column], wave: &Wave) -> Option<Column> {
    let each = |value: &dyn Fn(usize) -> u64| Column::new((0..wave.lanes).map(value).collect());
    let all = |value: u64| Column::new(vec![value]);
    let votes =
        |column: &Column| (0..wave.lanes).fold(0, |mask, lane| mask | (column.lane(lane) & 1) << lane) & wave.exec;
    let chosen = |column: &Column| column.lane(0) as usize % wave.lanes;
    let count_below = |mask: &Column, addend: &Column, first: u32| {
        let below = |lane: usize| (mask.lane(lane) << first & ones(lane as u32)).count_ones();
        each(&|lane| (u64::from(below(lane)) + addend.lane(lane)) & ones(32))
    };
    Some(match (operator.opcode, sources) {
        (Opcode::G_TO_MASK, [truth]) => each(&|_| truth.lane(0)),
        (Opcode::G_ANY_LANE, [mask]) => all(u64::from(votes(mask) != 0)),
        (Opcode::G_BALLOT, [mask]) => all(votes(mask) & ones(operator.result.bits())),
        (Opcode::G_READFIRSTLANE, [value]) => all(value.lane(wave.exec.trailing_zeros() as usize)),
        (Opcode::G_READLANE, [value, lane]) => all(value.lane(chosen(lane))),
        (Opcode::G_WRITELANE, [value, at, old]) => {
            each(&|lane| if lane == chosen(at) { value } else { old }.lane(lane))
        }
        (Opcode::G_MBCNT_LO, [mask, addend]) => count_below(mask, addend, 0),
        (Opcode::G_MBCNT_HI, [mask, addend]) => count_below(mask, addend, 32),
        _ => return None,
    })
}

//! Decides, lane by lane, whether the result of a rule is what its source allows.

use gcn_isa::rules::{Node, Query, Term};
use gcn_isa::{Opcode, Operator, Type, Unit};

use crate::evaluate::{Column, Wave};
use crate::graph::{Graph, Id};
use crate::random::{fraction_bits, ones};
use crate::reference::widen;
use crate::sample::Tally;

/// A sample on which the two sides differ.
pub struct Mismatch {
    /// By how many units in the last place.
    distance: u64,
    pub text: String,
}

pub fn compare(graph: &Graph, wave: &Wave, tally: &mut Tally) {
    let ty = packed_floats(graph).unwrap_or(graph.rule.source().ty());
    let mut result = wave.columns[graph.result].clone();
    if ty == Type::I1 && graph.rule.kind().unit() == Some(Unit::Vector) {
        result = Column::of_mask(result.scalar(wave.lanes).unwrap_or(0), wave.lanes);
    }
    let counted = if wave.varies() { wave.exec } else { 1 } & !wave.poison;
    for lane in (0..wave.lanes).filter(|lane| counted >> lane & 1 != 0) {
        let sample = Sample { graph, wave, lane };
        if !sample.keeps_promises() || graph.rule.domain().any(|condition| sample.evaluate(condition) != Some(1)) {
            continue;
        }
        tally.samples += 1;
        // A scalar boolean is 0 or 1, with no garbage.
        let found = result.lane(lane) & if ty == Type::I1 { u64::MAX } else { ones(ty.bits()) };
        let expected = sample.value(graph.root) & ones(ty.bits());
        let distance =
            [Some(expected), sample.contracted()].into_iter().flatten().map(|it| sample.distance(ty, it, found)).min();
        if let Some(distance) = distance.filter(|&it| it > tally.worst.as_ref().map_or(0, |worst| worst.distance)) {
            tally.worst = Some(Mismatch { distance, text: sample.describe(ty, expected, found, distance) });
        }
    }
}

pub fn moves_bits(opcode: Opcode) -> bool {
    matches!(opcode, Opcode::G_FNEG | Opcode::G_FABS | Opcode::G_FCOPYSIGN | Opcode::G_SELECT)
}

/// The vector that a word holds, if the root packs two results of narrowing. Their NaNs are as open as a vector's.
fn packed_floats(graph: &Graph) -> Option<Type> {
    let (Operator { opcode: Opcode::G_PACK, .. }, &[low, high]) = graph.operation(graph.root)? else { return None };
    let low = graph.operation(low)?.0;
    let high = graph.operation(high)?.0;
    (low == high && low.opcode == Opcode::G_FPTRUNC).then(|| low.result.with_lanes(2))
}

struct Sample<'a> {
    graph: &'a Graph,
    wave: &'a Wave,
    lane: usize,
}

impl Sample<'_> {
    fn value(&self, id: Id) -> u64 {
        self.wave.columns[id].lane(self.lane)
    }

    fn evaluate(&self, term: Term) -> Option<u64> {
        match term.node() {
            Node::Constant(bits) => Some(bits),
            Node::Operation(operator) => {
                operator.fold(&term.args().map(|arg| self.evaluate(arg)).collect::<Option<Vec<_>>>()?)
            }
            _ => self.graph.named(term).map(|id| self.value(id)),
        }
    }

    /// Whether the values are as the queries said. A query that is not listed only grants a tolerance.
    fn keeps_promises(&self) -> bool {
        let Graph { root, names, rule, .. } = self.graph;
        let root_sources = self.graph.operation(*root).map_or(&[][..], |operation| operation.1);
        let is_denormal =
            |&(term, id): &(Term, Id)| term.ty() == Type::F32 && f32::from_bits(self.value(id) as u32).is_subnormal();
        let is_nan = |&(term, id): &(Term, Id)| term.ty().is_float() && widen(term.ty(), self.value(id)).is_nan();
        self.graph.promises.borrow().iter().filter(|promise| promise.answer != 0).all(|promise| match promise.query {
            Query::KnownZeros => self.value(promise.values[0]) & promise.answer == 0,
            Query::IsDisjoint => root_sources.iter().fold(u64::MAX, |common, &id| common & self.value(id)) == 0,
            Query::IgnoresNan => !names.iter().chain([&(rule.source(), *root)]).any(is_nan),
            Query::FlushesF32 => !names.iter().chain([&(rule.source(), *root)]).any(is_denormal),
            _ => true,
        })
    }

    /// The root's value without the rounding of a product that `contracts_with` has allowed it to absorb.
    fn contracted(&self) -> Option<u64> {
        let (root, args) = self.graph.operation(self.graph.root)?;
        let position = args.iter().position(|&arg| self.graph.promised(Query::ContractsWith, &[arg]) != 0)?;
        let (product, &[x, y]) = self.graph.operation(args[position])? else { return None };
        let fold = |opcode, sources: &[u64]| Operator { opcode, ..root }.fold(sources);
        let mut terms = [self.value(x), self.value(y), self.value(*args.get(position ^ 1)?)];
        match (root.opcode, product.opcode) {
            (Opcode::G_FADD, Opcode::G_FMUL) => {}
            (Opcode::G_FSUB, Opcode::G_FMUL) => {
                let subtracted = &mut terms[if position == 0 { 2 } else { 0 }];
                *subtracted = fold(Opcode::G_FNEG, &[*subtracted])?;
            }
            _ => return None,
        }
        fold(Opcode::G_FMA, &terms)
    }

    /// By how many units the elements differ at most, or 0 if that is within the tolerance.
    fn distance(&self, ty: Type, expected: u64, found: u64) -> u64 {
        if expected == found || !ty.is_float() || moves_bits(self.graph.rule.root()) {
            return u64::from(expected != found);
        }
        let (ulps, absolute_error) = self.graph.rule.tolerance();
        let width = ty.scalar_bits();
        let sign = 1 << (width - 1);
        let infinity = ones(width - 1) & !ones(fraction_bits(ty));
        let is_granted = |query| self.graph.promises.borrow().iter().any(|it| it.query == query && it.answer != 0);
        let distance = |element: u32| {
            let [a, b] = [expected, found].map(|bits| bits >> (element * width) & ones(width));
            let [size_a, size_b] = [a & !sign, b & !sign];
            let units = if (a ^ b) & sign == 0 { size_a.abs_diff(size_b) } else { (size_a + size_b).max(1) };
            match (size_a > infinity, size_b > infinity) {
                (true, true) => 0,
                (true, false) | (false, true) => u64::MAX,
                _ if size_a | size_b == 0 && is_granted(Query::IgnoresZeroSign) => 0,
                _ if units <= ulps.into() || (widen(ty.scalar(), a) - widen(ty.scalar(), b)).abs() < absolute_error => {
                    0
                }
                _ => units,
            }
        };
        (0..ty.lanes()).map(distance).max().unwrap_or(0)
    }

    fn describe(&self, ty: Type, expected: u64, found: u64, distance: u64) -> String {
        let variables = self.graph.names.iter().filter(|entry| entry.0.node() == Node::Variable);
        let values: Vec<_> =
            variables.map(|&(term, id)| format!("{term} = {}", spell(term.ty(), self.value(id)))).collect();
        let is_measured = ty.is_float() && distance != u64::MAX;
        format!(
            "on {}, wave{}, with {}: the source gives {}, and the result {}{}",
            self.graph.target,
            self.wave.lanes,
            values.join(", "),
            spell(ty, expected),
            spell(ty, found),
            if is_measured { format!(", which is {distance} ulps away") } else { String::new() },
        )
    }
}

fn spell(ty: Type, bits: u64) -> String {
    match ty {
        Type::F64 => format!("{bits:#x} ({:e})", widen(ty, bits)),
        _ if ty.is_float() && !ty.is_vector() => format!("{bits:#x} ({:e})", widen(ty, bits) as f32),
        _ => format!("{bits:#x}"),
    }
}

//! Runs one wave of values through a graph.

use gcn_isa::rules::{Query, Term};
use gcn_isa::{Flags, Opcode, Operator, Type, Unit};

use crate::graph::{Graph, Id, Step};
use crate::machine::Machine;
use crate::random::{Random, ones};
use crate::reference;

/// Why a graph has no values.
pub enum Obstacle {
    /// Nothing here says what this operation or instruction computes.
    NoMeaning(String),
    /// The same, for a part of the source.
    Undefined(String),
    /// The result is not a program.
    Invalid(String),
}

/// The value of a step.
#[derive(Clone, Default)]
pub struct Column {
    /// One for each lane, or one for all.
    pub lanes: Vec<u64>,
    /// Whether a scalar register holds it as one bit for each lane.
    pub is_mask: bool,
    pub is_constant: bool,
}

impl Column {
    pub fn new(lanes: Vec<u64>) -> Self {
        Self { lanes, ..Self::default() }
    }

    pub fn of_mask(mask: u64, lanes: usize) -> Self {
        Self { is_mask: true, ..Self::new((0..lanes).map(|lane| mask >> lane & 1).collect()) }
    }

    pub fn lane(&self, lane: usize) -> u64 {
        self.lanes[lane.min(self.lanes.len() - 1)]
    }

    /// What a scalar register holds, if one can hold it.
    pub fn scalar(&self, lanes: usize) -> Option<u64> {
        match self.lanes[..] {
            _ if self.is_mask => Some((0..lanes).fold(0, |mask, lane| mask | (self.lane(lane) & 1) << lane)),
            [only] => Some(only),
            _ => None,
        }
    }
}

pub struct Wave {
    pub lanes: usize,
    /// The active lanes.
    pub exec: u64,
    /// The lanes in which the source gives poison.
    pub poison: u64,
    /// One for each step.
    pub columns: Vec<Column>,
}

impl Wave {
    pub fn run(graph: &Graph, machine: &mut Machine, random: &mut Random) -> Result<Self, Obstacle> {
        let lanes = graph.target.wave_size() as usize;
        let some = random.bits() | random.bits() | 1 << random.below(lanes as u32);
        let exec = ones(lanes as u32) & if random.below(2) == 0 { some } else { u64::MAX };
        let mut wave = Self { lanes, exec, poison: 0, columns: Vec::new() };
        let mut second = Column::default();
        for (id, step) in graph.steps.iter().enumerate() {
            let column = match step {
                Step::Variable(term) => wave.draw(graph, id, *term, random)?,
                Step::Constant(ty, bits) => {
                    Column { is_mask: *ty == Type::I1 && has_masks(graph), is_constant: true, lanes: vec![*bits] }
                }
                Step::Operation(operator, args) => {
                    let mut evaluate =
                        |operator| wave.operation(operator, args, id <= graph.root, graph.forbidden_wraps(id), random);
                    let [first, other] = reference::results(*operator);
                    second = other.map(&mut evaluate).transpose()?.unwrap_or_default();
                    evaluate(first.unwrap_or(*operator))?
                }
                Step::Instruction(opcode, sources, modifiers) => {
                    let mut results = machine.run(*opcode, sources, modifiers, &wave, random)?.into_iter();
                    let first = results.next().ok_or_else(|| Obstacle::NoMeaning(opcode.to_string()))?;
                    second = results.next().unwrap_or_default();
                    first
                }
                Step::Second(first) if second.lanes.is_empty() => {
                    let opcode = graph.operation(*first).map_or(Opcode::COPY, |operation| operation.0.opcode);
                    return Err(Obstacle::NoMeaning(format!("the second result of {opcode}")));
                }
                Step::Second(_) => std::mem::take(&mut second),
                Step::Word(tuple, index) => wave.map(&[*tuple], |bits| bits[0] >> (32 * index) & ones(32)),
                Step::Pair(low, high) => wave.map(&[*low, *high], |words| words[0] & ones(32) | words[1] << 32),
            };
            wave.columns.push(column);
        }
        Ok(wave)
    }

    /// Whether the lanes have different values.
    pub fn varies(&self) -> bool {
        self.columns.iter().any(|column| column.lanes.len() > 1)
    }

    fn draw(&self, graph: &Graph, id: Id, variable: Term, random: &mut Random) -> Result<Column, Obstacle> {
        let ty = variable.ty();
        if ty.bits() > 64 {
            return Err(Obstacle::Undefined(format!("a value of type {ty}")));
        }
        let (root, args) = graph.operation(graph.root).expect("a source is an operation");
        let is_scalar_source =
            (0..args.len().min(8)).any(|at| args[at] == id && root.opcode.scalar_sources() >> at & 1 != 0);
        let is_scalar_rule =
            graph.rule.kind().unit() == Some(Unit::Scalar) && !root.opcode.flags().contains(Flags::CONVERGENT);
        let is_uniform = is_scalar_source || is_scalar_rule || root.opcode == Opcode::G_TO_MASK;

        let mut related = graph.constants.clone();
        let known = related.len();
        let mut draw_lane = |lane: usize| {
            let earlier = self.columns.iter().map(|column| column.lane(lane));
            // The constants of a long expansion must not crowd out the other variables.
            related.truncate(known);
            for _ in 0..=known / 2 {
                related.extend(earlier.clone());
            }
            let mut zeros = graph.promised(Query::KnownZeros, &[id]);
            if graph.promised(Query::IsDisjoint, &[]) != 0 {
                zeros |=
                    args.iter().filter_map(|&arg| gcn_isa::Context::bits(graph, arg)).fold(0, |all, bits| all | bits);
            }
            let value = random.value(ty, &related) & !zeros;
            random.with_garbage(ty, value)
        };
        let lanes = (0..if is_uniform { 1 } else { self.lanes }).map(&mut draw_lane).collect();
        Ok(Column { is_mask: ty == Type::I1 && !is_uniform, ..Column::new(lanes) })
    }

    fn map(&self, args: &[Id], mut function: impl FnMut(&[u64]) -> u64) -> Column {
        let count = args.iter().map(|&arg| self.columns[arg].lanes.len()).max().unwrap_or(1);
        let mut sources = vec![0; args.len()];
        let lanes = (0..count).map(|lane| {
            for (source, &arg) in sources.iter_mut().zip(args) {
                *source = self.columns[arg].lane(lane);
            }
            function(&sources)
        });
        Column::new(lanes.collect())
    }

    fn operation(
        &mut self,
        operator: Operator,
        args: &[Id],
        is_source: bool,
        forbidden: reference::Wraps,
        random: &mut Random,
    ) -> Result<Column, Obstacle> {
        let sources: Vec<&Column> = args.iter().map(|&arg| &self.columns[arg]).collect();
        if let Some(column) = reference::across_lanes(operator, &sources, self) {
            return Ok(column);
        }
        if !reference::has_meaning(operator, args.len()) {
            let obstacle = if is_source { Obstacle::Undefined } else { Obstacle::NoMeaning };
            return Err(obstacle(format!("{} on {}", operator.opcode, operator.ty)));
        }
        let mut is_poison = Vec::new();
        let column = self.map(args, |sources| {
            let bits = reference::in_one_lane(operator, sources).filter(|_| !forbidden.occur_in(operator, sources));
            is_poison.push(u64::from(bits.is_none() || reference::is_open(operator, sources)));
            let bits = bits.unwrap_or_else(|| random.bits() & ones(operator.result.bits()));
            random.with_garbage(operator.result, bits)
        });
        if is_source {
            self.poison |= Column { is_mask: true, ..Column::new(is_poison) }.scalar(self.lanes).unwrap_or(0);
        }
        Ok(column)
    }
}

/// Whether the booleans of a rule are lane masks.
pub fn has_masks(graph: &Graph) -> bool {
    graph.rule.kind().unit() == Some(Unit::Vector) || graph.rule.root().flags().contains(Flags::CONVERGENT)
}

//! Finds rewrites that undo each other, by giving the source of one to the compiler's own emitter.

use gcn_isa::rules::{Event, Rule, RuleSet, Stage};
use gcn_isa::{Context, Target, Type};
use gcn_mir::{Attributes, Function, InstFlags, Symbol, Value};
use gcn_simplify::Emitter;

use crate::graph::{Graph, Step};
use crate::random::Random;
use crate::sample::matching_graph;

/// How many choices of its constants a rule is tried with.
const TRIES: u32 = 4;
/// How many of the last rewrites are looked at for those that repeat.
const LAST_REWRITES: usize = 12;

/// The rules that follow each other without end, if this one is among them. `recording` has the rules of `plain`.
pub fn cycle(rule: Rule, targets: &[Target], plain: &RuleSet, recording: &RuleSet) -> Option<Vec<Rule>> {
    let target = *targets.iter().find(|&&target| rule.kind().unit().is_none() && rule.suits(target).is_ok())?;
    let mut constants = Vec::new();
    let mut random = Random::new(0, "");
    let mut graphs = (0..TRIES).map_while(|_| matching_graph(rule, target, &mut constants, &mut random));
    let graph = graphs.find(|graph| runs_deep(graph, plain))?;

    runs_deep(&graph, recording);
    let winner = |event| if let Event::Tried { rule, stop: None, .. } = event { Some(rule) } else { None };
    let mut cycle: Vec<Rule> = Vec::new();
    for other in recording.take_journal().into_iter().rev().filter_map(winner).take(LAST_REWRITES) {
        if !cycle.iter().any(|known| known.is_same_pattern(other)) {
            cycle.insert(0, other);
        }
    }
    cycle.iter().any(|other| other.place() == rule.place()).then_some(cycle)
}

fn runs_deep(graph: &Graph, rules: &RuleSet) -> bool {
    let stage = graph.rule.kind().stage();
    let held_in = |ty: Type| match ty.bits() {
        bits if stage != Stage::Canonical && bits > 1 => Type::int(bits.next_multiple_of(32)),
        _ => ty,
    };
    let mut func = Function::new(Symbol::from_u32(0), Attributes::default());
    func.new_block();
    let mut out = Emitter::new(&mut func, graph.target, stage, 0);
    out.rules = Some(rules);

    let mut values: Vec<Value> = Vec::new();
    for step in &graph.steps[..=graph.root] {
        values.push(match step {
            Step::Variable(term) => out.new_value(held_in(term.ty())),
            Step::Constant(ty, bits) => out.constant(*ty, *bits),
            Step::Pair(low, high) => out.pair(values[*low], values[*high]),
            Step::Operation(operator, args) if operator.opcode.def_count() == 1 => {
                let args: Vec<Value> = args.iter().map(|&arg| values[arg]).collect();
                out.op_with(operator.opcode, operator.ty, operator.result, &args, InstFlags::empty())
            }
            _ => return false,
        });
    }
    out.has_run_deep
}

//! Both sides of a rule as one list of steps, for one choice of its constants.
//!
//! The graph is the context in which the rule is matched. It answers queries at random, and notes each answer as a
//! promise about the values that are drawn later.

use std::cell::RefCell;

use gcn_isa::rules::{Host, Kind, Node, Query, Rule, Stop, Term};
use gcn_isa::{Context, Modifier, Opcode, Operator, ResultFlags, Source, Target, Type};

use crate::random::{Random, ones};
use crate::reference::Wraps;

/// The position of a step.
pub type Id = usize;

pub enum Step {
    Variable(Term),
    Constant(Type, u64),
    Operation(Operator, Vec<Id>),
    Instruction(Opcode, Vec<Source<Id>>, Vec<(Modifier, u64)>),
    Word(Id, usize),
    Pair(Id, Id),
    Second(Id),
}

/// A query, the values that it was about, and its answer.
pub struct Promise {
    pub query: Query,
    pub values: Vec<Id>,
    pub answer: u64,
}

pub struct Graph {
    pub rule: Rule,
    pub target: Target,
    pub steps: Vec<Step>,
    /// The step of the source's root. Those of the result come after it.
    pub root: Id,
    pub result: Id,
    /// The step of each variable and named node of the source.
    pub names: Vec<(Term, Id)>,
    pub promises: RefCell<Vec<Promise>>,
    /// The constants of the source, near which variables are worth trying.
    pub constants: Vec<u64>,
    /// The wraps that the flags of all the source's operations rule out. A rule that keeps flags hands them on.
    shared_flags: Wraps,
    answers: RefCell<Random>,
}

impl Graph {
    /// Draws constants, and matches the rule. `constants` has the variables that have turned out to need to be one.
    pub fn new(rule: Rule, target: Target, constants: &mut Vec<Option<u16>>, random: &mut Random) -> Option<Self> {
        let mut graph = Self {
            rule,
            target,
            steps: Vec::new(),
            root: 0,
            result: 0,
            names: Vec::new(),
            promises: RefCell::default(),
            shared_flags: match rule.kind() {
                Kind::Canonical if rule.keeps_flags() => {
                    Wraps { signed: random.below(2) == 0, unsigned: random.below(2) == 0 }
                }
                _ => Wraps::default(),
            },
            constants: Vec::new(),
            answers: RefCell::new(Random::new(random.bits(), "")),
        };
        graph.root = graph.add_source(rule.source(), constants, random);
        let args = graph.operation(graph.root)?.1.to_vec();
        match rule.test(&mut graph, &args) {
            Ok(found) => graph.result = found.build(&mut graph),
            Err(stop) => {
                constants.extend(if let Stop::NotConstant(variable) = stop { Some(variable.name_id()) } else { None });
                return None;
            }
        }
        Some(graph)
    }

    fn push(&mut self, step: Step) -> Id {
        self.steps.push(step);
        self.steps.len() - 1
    }

    /// Where there is a second result, the next step is that.
    fn push_with_results(&mut self, opcode: Opcode, step: Step) -> Id {
        let first = self.push(step);
        self.steps.extend((opcode.def_count() > 1).then_some(Step::Second(first)));
        first
    }

    fn add_source(&mut self, term: Term, constants: &[Option<u16>], random: &mut Random) -> Id {
        if let Some(id) = self.named(term) {
            return id;
        }
        let args: Vec<Id> = term.args().map(|arg| self.add_source(arg, constants, random)).collect();
        let id = match term.node() {
            Node::Variable if constants.contains(&term.name_id()) => {
                let bits = random.value(term.ty(), &self.constants);
                self.constant(term.ty(), bits)
            }
            Node::Constant(bits) => self.constant(term.ty(), bits),
            Node::Operation(operator) => self.push_with_results(operator.opcode, Step::Operation(operator, args)),
            Node::Pair => self.pair(args[0], args[1]),
            Node::Raw => args[0],
            _ => self.push(Step::Variable(term)),
        };
        self.names.extend(term.name_id().map(|_| (term, id)));
        id
    }

    pub fn named(&self, term: Term) -> Option<Id> {
        self.names.iter().find(|entry| entry.0.name_id() == term.name_id()).map(|entry| entry.1)
    }

    pub fn operation(&self, id: Id) -> Option<(Operator, &[Id])> {
        if let Step::Operation(operator, args) = &self.steps[id] { Some((*operator, args)) } else { None }
    }

    fn type_of(&self, id: Id) -> Type {
        match self.steps[id] {
            Step::Variable(term) => term.ty(),
            Step::Constant(ty, _) => ty,
            Step::Operation(operator, _) => operator.result,
            Step::Pair(..) => Type::I64,
            _ => Type::I32,
        }
    }

    /// The wraps that make an operation poison.
    pub fn forbidden_wraps(&self, id: Id) -> Wraps {
        let has = |query| self.promised(query, &[id]) != 0;
        Wraps {
            signed: self.shared_flags.signed
                || has(Query::HasNsw)
                || id == self.root && self.promised(Query::IsNsw, &[]) != 0,
            unsigned: self.shared_flags.unsigned || has(Query::HasNuw),
        }
    }

    /// The answer that was given to a query about these values, or zero if it was not asked.
    pub fn promised(&self, query: Query, values: &[Id]) -> u64 {
        let promises = self.promises.borrow();
        promises.iter().find(|it| it.query == query && it.values == values).map_or(0, |it| it.answer)
    }
}

impl Context for Graph {
    type Value = Id;

    fn target(&self) -> Target {
        self.target
    }

    fn sources<const N: usize>(&self, value: Id, operator: Operator) -> Option<[Id; N]> {
        self.operation(value).filter(|found| found.0 == operator)?.1.try_into().ok()
    }

    fn halves(&mut self, value: Id) -> Option<[Id; 2]> {
        if let Step::Pair(low, high) = self.steps[value] { Some([low, high]) } else { None }
    }

    fn bits(&self, value: Id) -> Option<u64> {
        if let Step::Constant(_, bits) = self.steps[value] { Some(bits) } else { None }
    }

    fn constant(&mut self, ty: Type, bits: u64) -> Id {
        self.constants.push(bits);
        self.push(Step::Constant(ty, bits))
    }

    fn word(&mut self, tuple: Id, index: usize) -> Id {
        self.push(Step::Word(tuple, index))
    }

    fn pair(&mut self, low: Id, high: Id) -> Id {
        self.push(Step::Pair(low, high))
    }

    fn second(&self, first: Id) -> Id {
        first + 1
    }
}

impl Host<Self> for Graph {
    fn ask(&self, query: Query, values: &[Id]) -> Option<u64> {
        if !self.promises.borrow().iter().any(|it| it.query == query && it.values == values) {
            let mut random = self.answers.borrow_mut();
            let answer = match (query, values.first().and_then(|&value| self.bits(value))) {
                (Query::KnownZeros, Some(bits)) => !bits & ones(self.type_of(values[0]).bits()),
                (Query::KnownZeros, None) => random.value(self.type_of(values[0]), &self.constants),
                _ => u64::from(random.below(4) != 0),
            };
            self.promises.borrow_mut().push(Promise { query, values: values.to_vec(), answer });
        }
        Some(self.promised(query, values))
    }

    fn build_operation(&mut self, operator: Operator, sources: &[Id], flags: ResultFlags) -> Id {
        let id = self.push_with_results(operator.opcode, Step::Operation(operator, sources.to_vec()));
        let query = match flags {
            ResultFlags::Nsw => Query::HasNsw,
            ResultFlags::Nuw => Query::HasNuw,
            ResultFlags::None | ResultFlags::Kept => return id,
        };
        self.promises.get_mut().push(Promise { query, values: vec![id], answer: 1 });
        id
    }

    fn build_instruction(&mut self, opcode: Opcode, sources: &[Source<Id>], with: &[(Modifier, u64)]) -> Id {
        self.push_with_results(opcode, Step::Instruction(opcode, sources.to_vec(), with.to_vec()))
    }
}

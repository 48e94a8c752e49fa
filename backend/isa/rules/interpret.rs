//! Matches one rule and builds its result, as its generated code would.

use smallvec::SmallVec;

use super::{Kind, Node, Query, Rule, Stage, Term};
use crate::{
    Context, Modifier, Opcode, Operator, Queries, ResultFlags, Rewriter, Selector, Source, SourceMods, Target, Unit,
};

/// What the interpreter needs of a pass. `Role` only keeps the implementations for rewriters and selectors apart.
pub trait Host<Role>: Context {
    /// Says that the result keeps only the flags that a matched value has too. Only canonical patterns call it.
    fn share_flags_of(&mut self, _inner: Self::Value) {}
    /// The answer to a query, if this pass has one.
    fn ask(&self, query: Query, values: &[Self::Value]) -> Option<u64>;
    /// Builds a generic operation. Only combines and expansions call it.
    fn build_operation(&mut self, operator: Operator, sources: &[Self::Value], flags: ResultFlags) -> Self::Value;
    /// Builds a machine instruction. Only selection patterns call it.
    fn build_instruction(
        &mut self,
        opcode: Opcode,
        sources: &[Source<Self::Value>],
        with: &[(Modifier, u64)],
    ) -> Self::Value;
}

/// The stage of combines and expansions.
pub enum Rewriting {}

/// The stage of selection patterns.
pub enum Selecting {}

impl<C: Rewriter> Host<Rewriting> for C {
    fn share_flags_of(&mut self, inner: C::Value) {
        self.share_flags(inner);
    }

    fn ask(&self, query: Query, values: &[C::Value]) -> Option<u64> {
        self.queries().answer(query, values)
    }

    fn build_operation(&mut self, operator: Operator, sources: &[C::Value], flags: ResultFlags) -> C::Value {
        self.operation(operator, sources, flags)
    }

    fn build_instruction(&mut self, opcode: Opcode, _: &[Source<C::Value>], _: &[(Modifier, u64)]) -> C::Value {
        unreachable!("the pattern compiler refuses {opcode} in a rewrite")
    }
}

impl<C: Selector> Host<Selecting> for C {
    fn ask(&self, query: Query, values: &[C::Value]) -> Option<u64> {
        self.queries().answer(query, values)
    }

    fn build_operation(&mut self, operator: Operator, _: &[C::Value], _: ResultFlags) -> C::Value {
        unreachable!("in a selection pattern, {} computes on constants", operator.opcode)
    }

    fn build_instruction(
        &mut self,
        opcode: Opcode,
        sources: &[Source<C::Value>],
        with: &[(Modifier, u64)],
    ) -> C::Value {
        self.instruction(opcode, sources, with)
    }
}

/// The test that a rule fails. It displays as a reason.
#[derive(Clone, Copy, Debug)]
pub enum Stop {
    /// An operand is not this operation or this constant.
    Shape(Term),
    /// An operand is this operation, which may not be looked into.
    Obstacle(Term, &'static str),
    /// A name stands for two values.
    Differs(Term),
    /// A variable is not a constant.
    NotConstant(Term),
    /// A condition does not hold.
    False(Term),
    /// An operation on constants gives poison, or a Rust function gives `None`.
    Undefined(Term),
    /// The target lacks a feature or an instruction.
    Lacks(Term),
    /// The target needs no expansion.
    Selectable,
}

impl Stop {
    /// Orders the stops of a pattern's arrangements by how near each came to matching.
    pub fn progress(self) -> u8 {
        match self {
            Self::Shape(_) => 0,
            Self::Differs(_) | Self::NotConstant(_) => 1,
            Self::Obstacle(..) => 2,
            Self::False(_) | Self::Undefined(_) => 3,
            Self::Lacks(_) | Self::Selectable => 4,
        }
    }
}

impl Rule {
    /// Whether it is one of those that are tried on an operation in a stage.
    #[inline]
    pub fn is_for(self, operator: Operator, stage: Stage) -> bool {
        (self.root(), self.kind().stage()) == (operator.opcode, stage)
            && (!self.row.is_typed || self.source().node() == Node::Operation(operator))
    }

    /// Tests what it asks of the target.
    pub fn suits(self, target: Target) -> Result<(), Stop> {
        let is_lacking = |need: &Term| match need.node() {
            Node::Feature(feature) => !target.has(feature),
            Node::Instruction(opcode) => !target.supports(opcode),
            _ => false,
        };
        if let (Kind::Expand, Node::Operation(operator)) = (self.kind(), self.source().node())
            && operator.is_selectable(Unit::Vector, target)
        {
            return Err(Stop::Selectable);
        }
        self.needs().find(is_lacking).map_or(Ok(()), |need| Err(Stop::Lacks(need)))
    }

    /// Tests it on an operation that it [is for](Self::is_for). Nothing is built.
    pub fn test<S, C: Host<S>>(self, cx: &mut C, args: &[C::Value]) -> Result<Match<C::Value>, Stop> {
        let mut found =
            Match { rule: self, values: SmallVec::new(), inner: SmallVec::new(), computed: SmallVec::new() };
        found.match_sources(cx, self.source(), args)?;
        for condition in self.conditions() {
            if found.bits(cx, condition)? != 1 {
                return Err(Stop::False(condition));
            }
        }
        found.compute_constants(cx, self.result())?;
        self.suits(cx.target()).map(|()| found)
    }
}

/// A rule that applies, and the values of its names.
pub struct Match<V> {
    rule: Rule,
    values: SmallVec<[(u16, V); 8]>,
    /// The operations that were matched below the root.
    inner: SmallVec<[V; 4]>,
    /// The bits of each term of the result that computes on constants.
    computed: SmallVec<[(u16, u64); 4]>,
}

impl<V: Copy + Eq> Match<V> {
    /// Builds the rule's result.
    pub fn build<S, C: Host<S, Value = V>>(mut self, cx: &mut C) -> V {
        if self.rule.kind() == Kind::Canonical && self.rule.keeps_flags() {
            for &inner in self.inner.iter() {
                cx.share_flags_of(inner);
            }
        }
        self.build_term(cx, self.rule.result())
    }

    fn find(&self, term: Term) -> Option<V> {
        self.values.iter().rfind(|entry| Some(entry.0) == term.name_id()).map(|entry| entry.1)
    }

    fn value(&self, variable: Term) -> V {
        self.find(variable).expect("the pattern compiler refuses an unbound name")
    }

    fn match_sources<C: Context<Value = V>>(&mut self, cx: &mut C, term: Term, sources: &[V]) -> Result<(), Stop> {
        if term.args().len() != sources.len() {
            return Err(Stop::Shape(term));
        }
        term.args().zip(sources).try_for_each(|(arg, &source)| self.match_value(cx, arg, source))
    }

    fn match_value<C: Context<Value = V>>(&mut self, cx: &mut C, term: Term, value: V) -> Result<(), Stop> {
        match self.find(term) {
            Some(first) if first != value => return Err(Stop::Differs(term)),
            Some(_) => {}
            None => self.values.extend(term.name_id().map(|name| (name, value))),
        }
        match term.node() {
            Node::Variable => Ok(()),
            Node::Constant(bits) if cx.bits(value) == Some(bits) => Ok(()),
            Node::Raw => self.match_value(cx, term.arg(0), value),
            Node::Pair if let Some(halves) = cx.halves(value) => self.match_sources(cx, term, &halves),
            Node::Operation(operator) => match sources(cx, value, operator, term.args().len()) {
                Some(sources) => {
                    self.inner.push(value);
                    self.match_sources(cx, term, &sources)
                }
                None => Err(cx.obstacle(value, operator).map_or(Stop::Shape(term), |why| Stop::Obstacle(term, why))),
            },
            _ => Err(Stop::Shape(term)),
        }
    }

    fn bits<S, C: Host<S, Value = V>>(&self, cx: &C, term: Term) -> Result<u64, Stop> {
        let args = || term.args().map(|arg| self.bits(cx, arg)).collect::<Result<SmallVec<[u64; 4]>, _>>();
        let bits = match term.node() {
            Node::Constant(bits) => Some(bits),
            Node::Variable => return cx.bits(self.value(term)).ok_or(Stop::NotConstant(term)),
            Node::IsConstant => args().map(|_| Some(1))?,
            Node::Operation(operator) => operator.fold(&args()?),
            Node::Function(index, _) => term.table.functions[usize::from(index)](cx.target(), &args()?),
            Node::Query(query) => cx.ask(query, &term.args().map(|arg| self.value(arg)).collect::<SmallVec<[V; 2]>>()),
            _ => None,
        };
        bits.ok_or(Stop::Undefined(term))
    }

    fn is_computed(&self, term: Term) -> bool {
        match term.node() {
            Node::Operation(_) => self.rule.kind().unit().is_some(),
            node => matches!(node, Node::Function(..)),
        }
    }

    /// Computes the constants of the result first, so that nothing is built unless they all exist.
    fn compute_constants<S, C: Host<S, Value = V>>(&mut self, cx: &C, term: Term) -> Result<(), Stop> {
        let constant = match term.node() {
            _ if self.is_computed(term) => term,
            Node::Modifier(_) => term.arg(0),
            Node::NegIf | Node::HighIf => self.compute_constants(cx, term.arg(1)).map(|()| term.arg(0))?,
            _ => return term.args().try_for_each(|arg| self.compute_constants(cx, arg)),
        };
        self.computed.push((constant.index, self.bits(cx, constant)?));
        Ok(())
    }

    fn computed(&self, term: Term) -> u64 {
        self.computed.iter().find(|entry| entry.0 == term.index).expect("constants are computed in the test").1
    }

    fn build_term<S, C: Host<S, Value = V>>(&mut self, cx: &mut C, term: Term) -> V {
        let value = match term.node() {
            Node::Variable => return self.value(term),
            Node::Constant(bits) => cx.constant(term.ty(), bits),
            Node::Instruction(opcode) => self.build_instruction(cx, opcode, term),
            _ if self.is_computed(term) => cx.constant(term.ty(), self.computed(term)),
            node @ (Node::Nsw | Node::Nuw) if let Node::Operation(operator) = term.arg(0).node() => {
                let args: SmallVec<[V; 4]> = term.arg(0).args().map(|arg| self.build_term(cx, arg)).collect();
                cx.build_operation(operator, &args, if node == Node::Nsw { ResultFlags::Nsw } else { ResultFlags::Nuw })
            }
            node => {
                let args: SmallVec<[V; 4]> = term.args().map(|arg| self.build_term(cx, arg)).collect();
                match (node, &args[..]) {
                    (Node::Raw | Node::Seq, &[.., last]) => last,
                    (Node::Pair, &[low, high]) => cx.pair(low, high),
                    (Node::Lo, &[tuple]) => cx.word(tuple, 0),
                    (Node::Hi, &[tuple]) => cx.word(tuple, 1),
                    (Node::Second, &[first]) => cx.second(first),
                    (Node::Operation(operator), _) => {
                        let flags = if self.rule.keeps_flags() { ResultFlags::Kept } else { ResultFlags::None };
                        cx.build_operation(operator, &args, flags)
                    }
                    _ => unreachable!("the pattern compiler refuses to build {term}"),
                }
            }
        };
        self.values.extend(term.name_id().map(|name| (name, value)));
        value
    }

    fn build_instruction<S, C: Host<S, Value = V>>(&mut self, cx: &mut C, opcode: Opcode, term: Term) -> V {
        let mut sources = SmallVec::<[Source<V>; 4]>::new();
        let mut modifiers = SmallVec::<[(Modifier, u64); 4]>::new();
        for arg in term.args() {
            match arg.node() {
                Node::Modifier(modifier) => modifiers.push((modifier, self.computed(arg.arg(0)))),
                Node::Register(reg) => sources.push(Source::Reg(reg)),
                Node::Exec => sources.push(Source::Reg(cx.target().exec())),
                node @ (Node::NegIf | Node::HighIf) => {
                    let mut mods = if node == Node::NegIf { SourceMods::NEG } else { SourceMods::HIGH };
                    mods.set(mods, self.computed(arg.arg(0)) != 0);
                    sources.push(Source::Value(self.build_term(cx, arg.arg(1)), mods));
                }
                _ => sources.push(Source::Value(self.build_term(cx, arg), SourceMods::empty())),
            }
        }
        cx.build_instruction(opcode, &sources, &modifiers)
    }
}

/// [`Context::sources`], for a count that is known only now.
fn sources<C: Context>(cx: &C, value: C::Value, operator: Operator, count: usize) -> Option<SmallVec<[C::Value; 4]>> {
    macro_rules! by_count {
        ($($count:literal)*) => {
            match count {
                $($count => cx.sources::<$count>(value, operator).map(|sources| SmallVec::from_slice(&sources)),)*
                _ => None,
            }
        };
    }
    by_count!(0 1 2 3 4 5 6 7 8)
}

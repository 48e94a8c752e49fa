//! Turns both sides of a rule, and its conditions, into terms.

use std::cell::Cell;

use gcn_codegen::semantics::Semantics;
use gcn_isa::rules::{Kind, Node, Query, Rule, Term};
use gcn_isa::{Flags, Opcode, Operator, Type, Unit};

use super::floats::Float;
use super::operations::{self, Outcome};
use super::script::{Bits, Script};

/// Why a rule cannot be put to the solver.
pub type Result<T> = std::result::Result<T, String>;

/// What a register holds.
#[derive(Clone, Copy)]
pub struct Value {
    /// Its meaningful bits. Above them is garbage, but for a scalar boolean.
    pub bits: Bits,
    /// Whether it has a bit for each lane.
    pub is_mask: bool,
    /// Only in the source can it be.
    pub is_poison: Bits,
    /// The flags `nsw` and `nuw` of its definition.
    pub flags: [Bits; 2],
    pub second: Option<(Bits, bool)>,
}

/// The question for the solver.
pub struct Goal {
    /// The rule matches, and its source has a meaning.
    pub applies: Bits,
    /// Its two sides differ, unless they are the very same term.
    pub differs: Option<Bits>,
    pub variables: Vec<(&'static str, Bits)>,
    /// What the source and the result give.
    pub sides: [Bits; 2],
}

impl Goal {
    pub fn is_wrong(&self, script: &Script) -> Bits {
        script.and(self.applies, self.differs.unwrap_or_else(|| script.constant(1, 0)))
    }
}

pub struct Translation<'a> {
    pub script: Script,
    pub semantics: &'a Semantics,
    rule: Rule,
    lanes: u32,
    has_used_lanes: Cell<bool>,
    names: Vec<(Term, Value)>,
    /// The operations of the source, with the root last.
    matched: Vec<(Vec<Bits>, Value)>,
    assumptions: Vec<Bits>,
    /// Whether zeros of either sign are alike.
    ignores_zero_sign: Option<Bits>,
    /// Tells apart the garbage of the result's operations.
    built: u32,
    /// Where the result's operations are poison, if that counts as wrong in itself.
    poisons: Option<Vec<Bits>>,
}

impl<'a> Translation<'a> {
    pub fn new(rule: Rule, lanes: u32, semantics: &'a Semantics) -> Self {
        let (names, matched, assumptions) = Default::default();
        let (script, has_used_lanes) = Default::default();
        Self {
            script,
            semantics,
            rule,
            lanes,
            has_used_lanes,
            names,
            matched,
            assumptions,
            ignores_zero_sign: None,
            built: 0,
            poisons: None,
        }
    }

    /// Asks for more: that no operation of a rewrite's result is poison. No garbage then hides what they compute.
    pub fn forbidding_poison(self) -> Self {
        Self { poisons: self.rule.kind().unit().is_none().then(Vec::new), ..self }
    }

    pub fn depends_on_wave_size(&self) -> bool {
        self.has_used_lanes.get()
    }

    pub fn goal(&mut self) -> Result<Goal> {
        let source = self.rule.source();
        let ty = self.rule.source().ty();
        let root = self.source(source)?;
        let variables = self.names.iter().filter(|it| it.0.node() == Node::Variable).map(|it| it.0);
        let variables: Vec<Term> = variables.collect();
        for condition in self.rule.conditions() {
            let holds = self.computed(condition, true)?;
            self.assumptions.push(holds);
        }
        for condition in self.rule.domain() {
            let holds = self.computed(condition, false)?;
            self.assumptions.push(holds);
        }
        let mut result = self.result(self.rule.result())?;
        result.is_mask |= ty == Type::I1 && result.bits.width > 1 && self.rule.kind().unit() == Some(Unit::Vector);

        // A scalar boolean is 0 or 1, with no garbage.
        let compared = if ty == Type::I1 && !result.is_mask { Type::int(result.bits.width) } else { ty };
        let s = &self.script;
        let sides = [s.resize(self.read(root, ty), compared.bits(), false), self.read(result, compared)];
        let shown = |term: Term| {
            let value = self.named(term)?;
            Some((term.name()?, self.read(value, term.ty())))
        };
        let differs = (sides[0] != sides[1]).then(|| self.differ(sides));
        Ok(Goal {
            applies: self.assumptions.iter().fold(s.not(root.is_poison), |all, &one| s.and(all, one)),
            differs: self.poisons.iter().flatten().copied().chain(differs).reduce(|a, b| s.or(a, b)),
            variables: variables.into_iter().filter_map(shown).collect(),
            sides,
        })
    }

    fn differ(&self, sides: [Bits; 2]) -> Bits {
        let s = &self.script;
        let source = self.rule.source();
        // The two results of narrowing that a word holds are as open as a vector's.
        let narrowed = |half: Term| matches!(half.node(), Node::Operation(it) if it.opcode == Opcode::G_FPTRUNC);
        let is_packed = self.rule.root() == Opcode::G_PACK && source.args().all(narrowed);
        let ty = if is_packed { source.arg(0).ty().with_lanes(2) } else { source.ty() };
        if !ty.is_float() || crate::compare::moves_bits(self.rule.root()) {
            return s.test("distinct", sides[0], sides[1]);
        }
        s.any((0..ty.lanes()).map(|lane| {
            let bits = sides.map(|side| s.extract(side, lane * ty.scalar_bits(), ty.scalar_bits()));
            let [a, b] = bits.map(|bits| Float::new(s, ty, bits));
            let are_zeros = self.ignores_zero_sign.map(|flag| s.and(flag, s.and(a.is_zero(), b.is_zero())));
            s.not(s.any([s.test("=", bits[0], bits[1]), s.and(a.is_nan(), b.is_nan())].into_iter().chain(are_zeros)))
        }))
    }

    fn has_masks(&self) -> bool {
        self.rule.kind().unit() == Some(Unit::Vector) || self.rule.root().flags().contains(Flags::CONVERGENT)
    }

    pub fn wave_size(&self) -> u32 {
        self.has_used_lanes.set(true);
        self.lanes
    }

    /// The number of the lane that stands for all.
    pub fn lane(&self, width: u32) -> Bits {
        self.script.resize(self.script.free(self.wave_size().ilog2(), "lane"), width, false)
    }

    /// The active lanes, among which that one is.
    pub fn exec(&self) -> Bits {
        self.mask_with(self.script.free(self.wave_size(), "exec"), self.script.constant(1, 1))
    }

    fn mask_with(&self, others: Bits, own: Bits) -> Bits {
        let s = &self.script;
        let bit = s.binary("bvshl", s.like(others, 1), self.lane(others.width));
        s.choose(own, s.or(others, bit), s.and(others, s.not(bit)))
    }

    /// The whole of a mask. Of one that was computed, only this lane's bit is known.
    fn mask(&self, value: Value) -> Bits {
        match value.bits.width {
            1 => self.mask_with(self.script.free(self.wave_size(), format_args!("around {}", value.bits)), value.bits),
            _ => self.read(Value { is_mask: false, ..value }, Type::int(self.wave_size())),
        }
    }

    pub fn plain(&self, bits: Bits, is_mask: bool) -> Value {
        let no = self.script.constant(1, 0);
        Value { bits, is_mask, is_poison: no, flags: [no; 2], second: None }
    }

    fn garbage(&self, below: Bits) -> Bits {
        self.script.free(64, format_args!("above {below}"))
    }

    /// A register as an operand of some type sees it.
    pub fn read(&self, value: Value, ty: Type) -> Bits {
        let s = &self.script;
        let bits = value.bits;
        let width = ty.bits();
        match (value.is_mask, bits.width) {
            (true, 1) if width == 1 => bits,
            (true, _) if width == 1 => {
                let mask = self.mask(value);
                s.extract(s.binary("bvlshr", mask, self.lane(mask.width)), 0, 1)
            }
            (true, _) => self.read(self.plain(self.mask(value), false), ty),
            (false, own) if own == 1 || width <= own => s.resize(bits, width, false),
            (false, own) => s.concat([bits, s.resize(self.garbage(bits), width - own, false)]),
        }
    }

    fn named(&self, term: Term) -> Option<Value> {
        self.names.iter().rfind(|it| it.0.name_id() == term.name_id()).map(|it| it.1)
    }

    fn name(&mut self, term: Term, value: Value) -> Value {
        self.names.extend(term.name_id().map(|_| (term, value)));
        value
    }

    fn constant(&self, ty: Type, bits: Bits) -> Value {
        match ty.bits() {
            1 if self.has_masks() => self.plain(self.script.resize(bits, self.lanes, true), true),
            1 => self.plain(bits, false),
            width => self.plain(self.script.resize(bits, width.next_multiple_of(32), false), false),
        }
    }

    /// The sources of an operation. A choice is of whole registers.
    fn operands(&self, operator: Operator, term: Term, values: &[Value]) -> Vec<Bits> {
        let ty = |index: usize| {
            if operator.opcode == Opcode::G_SELECT && index > 0 { operator.ty } else { term.arg(index).ty() }
        };
        values.iter().enumerate().map(|(index, &value)| self.read(value, ty(index))).collect()
    }

    fn operation(&self, operator: Operator, term: Term, values: &[Value]) -> Result<(Outcome, bool)> {
        let s = &self.script;
        let sure = |bits| Outcome { bits, is_poison: s.constant(1, 0) };
        let votes = || s.and(self.mask(values[0]), self.exec());
        let args = self.operands(operator, term, values);
        Ok(match operator.opcode {
            Opcode::G_TO_MASK => (sure(s.resize(args[0], self.wave_size(), true)), true),
            Opcode::G_ANY_LANE => (sure(s.not(s.is(votes(), 0))), false),
            Opcode::G_BALLOT => (sure(s.resize(votes(), operator.result.bits(), false)), false),
            Opcode::G_MBCNT_LO | Opcode::G_MBCNT_HI => {
                let first = if operator.opcode == Opcode::G_MBCNT_HI { 32 } else { 0 };
                let is_below = |bit: u32| s.test("bvult", s.constant(32, (first + bit).into()), self.lane(32));
                let counted = s.and(args[0], s.concat((0..32).map(is_below)));
                (sure(s.binary("bvadd", operations::population(s, counted), args[1])), false)
            }
            opcode => {
                let outcome = operations::outcome(s, &self.semantics.operators, operator, &args);
                let outcome = outcome.ok_or(if opcode.flags().intersects(Flags::CONVERGENT | Flags::DIVERGENT) {
                    "it moves data between lanes"
                } else {
                    "it rests on an operation that the solver is not told the meaning of"
                })?;
                (outcome, operator.result == Type::I1 && self.has_masks())
            }
        })
    }

    /// Whether an operation wraps although one of its flags says otherwise.
    fn breaks_flags(&self, operator: Operator, args: &[Bits], flags: [Bits; 2]) -> Bits {
        let s = &self.script;
        let may_have = |flag: Bits| flag != s.constant(1, 0) && !operator.ty.is_vector();
        let broken = flags.into_iter().zip([true, false]).filter(|it| may_have(it.0));
        s.any(
            broken.filter_map(|(flag, is_signed)| {
                Some(s.and(flag, operations::wraps(s, operator.opcode, args, is_signed)?))
            }),
        )
    }

    /// Whether the rule can depend on `nsw` and on `nuw`.
    fn heeds_flags(&self) -> [bool; 2] {
        let asks = |queries: &[Query]| {
            let mut nodes = self.rule.conditions().flat_map(Term::nodes);
            self.rule.keeps_flags()
                || nodes.any(|it| matches!(it.node(), Node::Query(query) if queries.contains(&query)))
        };
        [asks(&[Query::HasNsw, Query::IsNsw]), asks(&[Query::HasNuw])]
    }

    fn source(&mut self, term: Term) -> Result<Value> {
        if let Some(value) = self.named(term) {
            return Ok(value);
        }
        let values = term.args().map(|arg| self.source(arg)).collect::<Result<Vec<_>>>()?;
        let s = &self.script;
        let ty = term.ty();
        let [heeds_nsw, heeds_nuw] = self.heeds_flags();
        let flag = |name, is_heeded| match is_heeded {
            true => s.free(1, format_args!("{name} of {} {:?}", self.matched.len(), term.name())),
            false => s.constant(1, 0),
        };
        let flags = [flag("nsw", heeds_nsw), flag("nuw", heeds_nuw)];
        let is_any_poison = s.any(values.iter().map(|value| value.is_poison));
        let value = match term.node() {
            Node::Variable => {
                let is_mask = ty == Type::I1 && self.has_masks() && self.rule.root() != Opcode::G_TO_MASK;
                Value { flags, ..self.plain(s.free(ty.bits(), format_args!("${:?}", term.name())), is_mask) }
            }
            Node::Constant(bits) => self.constant(ty, s.constant(ty.bits(), bits)),
            Node::Raw => values[0],
            Node::Pair => Value { is_poison: is_any_poison, ..self.pair(&values) },
            Node::Operation(operator) => {
                let (outcome, is_mask) = self.operation(operator, term, &values)?;
                let args = self.operands(operator, term, &values);
                let inherited = match values[..] {
                    [test, then, otherwise] if operator.opcode == Opcode::G_SELECT => {
                        s.or(test.is_poison, s.choose(args[0], then.is_poison, otherwise.is_poison))
                    }
                    _ => is_any_poison,
                };
                let broken = self.breaks_flags(operator, &args, flags);
                let is_poison = s.any([inherited, outcome.is_poison, broken, self.is_open(operator, &args)]);
                let value = Value { is_poison, flags, ..self.plain(outcome.bits, is_mask) };
                self.matched.push((args, value));
                value
            }
            _ => return Err(format!("the solver is not told the meaning of {term}")),
        };
        Ok(self.name(term, value))
    }

    fn floats(&self, ty: Type, bits: Bits) -> impl Iterator<Item = Float<'_>> {
        let element = move |lane| self.script.extract(bits, lane * ty.scalar_bits(), ty.scalar_bits());
        (0..if ty.is_float() { ty.lanes() } else { 0 }).map(move |lane| Float::new(&self.script, ty, element(lane)))
    }

    fn is_open(&self, operator: Operator, args: &[Bits]) -> Bits {
        let args =
            args.iter().filter(|_| matches!(operator.opcode, Opcode::G_FMINNUM | Opcode::G_FMAXNUM | Opcode::G_FMED3));
        self.script.any(args.flat_map(|&arg| self.floats(operator.ty, arg)).map(Float::is_signalling))
    }

    fn pair(&self, words: &[Value]) -> Value {
        self.plain(self.script.concat(words.iter().map(|&word| self.read(word, Type::I32))), false)
    }

    /// A condition, or a constant of the result. The rule does not apply where it is poison.
    pub fn computed(&mut self, term: Term, needs_constants: bool) -> Result<Bits> {
        let bits = match term.node() {
            Node::Constant(bits) => self.script.constant(term.ty().bits(), bits),
            Node::Variable => {
                let value = self.named(term).ok_or("a name is unbound")?;
                if needs_constants {
                    let s = &self.script;
                    let is_splat =
                        value.is_mask.then(|| s.test("=", self.mask(value), s.resize(value.bits, self.lanes, true)));
                    self.assumptions.extend([s.is(self.garbage(value.bits), 0)].into_iter().chain(is_splat));
                }
                self.read(value, term.ty())
            }
            Node::IsConstant => self.computed(term.arg(0), true).map(|_| self.script.constant(1, 1))?,
            Node::Query(query) => self.query(query, term)?,
            Node::Operation(operator) => {
                let args = term.args().map(|arg| self.computed(arg, needs_constants)).collect::<Result<Vec<_>>>()?;
                let values: Vec<Value> = args.into_iter().map(|bits| self.constant_value(bits)).collect();
                let (outcome, _) = self.operation(operator, term, &values)?;
                self.assumptions.push(self.script.not(outcome.is_poison));
                self.script.resize(outcome.bits, term.ty().bits(), false)
            }
            _ => return Err("it has a function in Rust".into()),
        };
        Ok(bits)
    }

    fn constant_value(&self, bits: Bits) -> Value {
        let width = if bits.width == 1 { 1 } else { bits.width.next_multiple_of(32) };
        self.plain(self.script.resize(bits, width, false), false)
    }

    /// Any answer that is true of the values.
    fn query(&mut self, query: Query, term: Term) -> Result<Bits> {
        let s = &self.script;
        let about = term.args().next().and_then(|arg| Some((self.named(arg)?, arg.ty())));
        let (root_args, root) = self.matched.last().ok_or("the source is no operation")?;
        let answer = s.free(term.ty().bits(), term);
        let of_any_number = |test: fn(Float<'_>) -> Bits| {
            let named =
                self.names.iter().map(|&(term, value)| (term.ty(), value)).chain([(self.rule.source().ty(), *root)]);
            let named = named.filter(|it| query != Query::FlushesF32 || it.0 == Type::F32);
            s.any(named.flat_map(|(ty, value)| self.floats(ty, self.read(value, ty))).map(test))
        };
        let is_untrue = match (query, about) {
            (Query::HasNsw, Some((value, _))) => return Ok(value.flags[0]),
            (Query::HasNuw, Some((value, _))) => return Ok(value.flags[1]),
            (Query::IsNsw, _) => return Ok(root.flags[0]),
            (Query::ContractsWith, _) => return Err("it may round less often than its source".into()),
            (Query::KnownZeros, Some((value, ty))) => s.not(s.is(s.and(answer, self.read(value, ty)), 0)),
            (Query::IsDisjoint, _) => {
                s.and(answer, s.not(s.is(s.and(root_args[0], root_args[root_args.len() - 1]), 0)))
            }
            (Query::IgnoresNan, _) => s.and(answer, of_any_number(|it| it.is_nan())),
            (Query::FlushesF32, _) => s.and(answer, of_any_number(|it| it.is_denormal())),
            _ => s.constant(1, 0),
        };
        self.ignores_zero_sign = self.ignores_zero_sign.or((query == Query::IgnoresZeroSign).then_some(answer));
        self.assumptions.push(s.not(is_untrue));
        Ok(answer)
    }

    /// The flags that the result's operations get.
    fn kept_flags(&self) -> [Bits; 2] {
        let s = &self.script;
        let sharing = if self.rule.kind() == Kind::Canonical { 0 } else { self.matched.len() - 1 };
        let can_wrap = matches!(self.rule.root(), Opcode::G_ADD | Opcode::G_SUB | Opcode::G_MUL | Opcode::G_SHL);
        let shared = |flag: usize| self.matched[sharing..].iter().map(|it| it.1.flags[flag]).reduce(|a, b| s.and(a, b));
        [0, 1].map(|flag| shared(flag).filter(|_| self.rule.keeps_flags() && can_wrap).unwrap_or(s.constant(1, 0)))
    }

    fn built_operation(&mut self, term: Term, flags: [Bits; 2]) -> Result<Value> {
        let Node::Operation(operator) = term.node() else { return Err("only an operation has flags".into()) };
        let values = term.args().map(|arg| self.result(arg)).collect::<Result<Vec<_>>>()?;
        let (outcome, is_mask) = self.operation(operator, term, &values)?;
        let s = &self.script;
        let broken = self.breaks_flags(operator, &self.operands(operator, term, &values), flags);
        let no = s.constant(1, 0);
        if outcome.is_poison == no && broken == no {
            return Ok(self.plain(outcome.bits, is_mask));
        }
        if let Some(poisons) = &mut self.poisons {
            poisons.push(s.or(outcome.is_poison, broken));
            return Ok(self.plain(outcome.bits, is_mask));
        }
        self.built += 1;
        let garbage = s.free(outcome.bits.width, format_args!("poison {}", self.built));
        Ok(self.plain(s.choose(s.or(outcome.is_poison, broken), garbage, outcome.bits), is_mask))
    }

    pub fn result(&mut self, term: Term) -> Result<Value> {
        let value = match term.node() {
            Node::Variable => return self.named(term).ok_or_else(|| "a name is unbound".into()),
            Node::Instruction(opcode) => self.instruction(opcode, term)?,
            Node::Operation(_) if self.rule.kind().unit().is_none() => self.built_operation(term, self.kept_flags())?,
            Node::Constant(_) | Node::Operation(_) | Node::Function(..) => {
                let bits = self.computed(term, true)?;
                self.constant(term.ty(), bits)
            }
            node @ (Node::Nsw | Node::Nuw) => {
                let flags = [Node::Nsw, Node::Nuw].map(|flag| self.script.constant(1, (node == flag).into()));
                self.built_operation(term.arg(0), flags)?
            }
            node => {
                let values = term.args().map(|arg| self.result(arg)).collect::<Result<Vec<_>>>()?;
                let word = |tuple, index: u32| {
                    self.plain(self.script.extract(self.read(tuple, Type::I64), 32 * index, 32), false)
                };
                match (node, &values[..]) {
                    (Node::Raw | Node::Seq, &[.., last]) => last,
                    (Node::Pair, _) => self.pair(&values),
                    (Node::Lo, &[tuple]) => word(tuple, 0),
                    (Node::Hi, &[tuple]) => word(tuple, 1),
                    (Node::Second, &[Value { second: Some((bits, is_mask)), .. }]) => self.plain(bits, is_mask),
                    (Node::Exec, _) => self.plain(self.exec(), true),
                    _ => return Err("it rests on an operation that the solver is not told the meaning of".into()),
                }
            }
        };
        Ok(self.name(term, value))
    }
}

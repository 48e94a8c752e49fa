//! The assembler's symbols, and the evaluation of expressions over them.
//!
//! A label's offset is final once it is defined, because no instruction changes its size later. A variable (`.set`)
//! may be defined again: a use sees the latest definition, or the first if it comes before them all.

use std::ops::Range;

use gcn_isa::Target;
use rustc_hash::FxHashMap;

use super::expression::{Expression, Operator, Term};
use crate::object::{Place, RelocationKind, Symbol, SymbolId, TEMPORARY_PREFIX};

/// The first symbols: the registers used so far, and the processor's version.
const PREDEFINED: [&str; 5] = [
    ".amdgcn.next_free_sgpr",
    ".amdgcn.next_free_vgpr",
    ".amdgcn.gfx_generation_number",
    ".amdgcn.gfx_generation_minor",
    ".amdgcn.gfx_generation_stepping",
];

/// What an expression comes to: `plus - minus + constant`.
#[derive(Clone, Copy, Default)]
pub(super) struct Value {
    pub plus: Option<SymbolId>,
    pub minus: Option<SymbolId>,
    pub constant: i64,
    /// The relocation that a suffix of `plus` asks for.
    pub kind: Option<RelocationKind>,
}

impl Value {
    fn number(constant: i64) -> Self {
        Self { constant, ..Self::default() }
    }

    pub fn as_number(self) -> Option<i64> {
        (self.plus.is_none() && self.minus.is_none()).then_some(self.constant)
    }
}

/// Why an expression has no value.
#[derive(Clone, Copy)]
pub(super) enum Problem {
    /// It may have one once this symbol is defined.
    Undefined(SymbolId),
    Cycle(SymbolId),
    Invalid(&'static str),
}

#[derive(Clone)]
enum Definition {
    /// None so far. At the end of the input this means a symbol of another object.
    Missing,
    Label,
    Known(Value),
    /// A variable that is not evaluated yet, with the reason that the last attempt failed.
    Formula(Range<usize>, Option<Problem>),
    /// A variable on the stack of the current evaluation.
    Evaluating,
}

struct Entry {
    definition: Definition,
    /// Whether a stored expression refers to it, so that a new definition needs a new entry.
    is_captured: bool,
}

pub(super) struct Symbols {
    pub target: Target,
    /// What becomes the object's list.
    pub list: Vec<Symbol>,
    /// The terms of all symbolic expressions.
    pub terms: Vec<Term>,
    /// Whether the input has ended, so that nothing more will be defined.
    pub is_complete: bool,
    entries: Vec<Entry>,
    by_name: FxHashMap<String, SymbolId>,
    /// The last and the next label with each number.
    numbered: FxHashMap<u64, [Option<SymbolId>; 2]>,
}

impl std::ops::Index<SymbolId> for Symbols {
    type Output = Symbol;

    fn index(&self, id: SymbolId) -> &Symbol {
        &self.list[id.index()]
    }
}

impl std::ops::IndexMut<SymbolId> for Symbols {
    fn index_mut(&mut self, id: SymbolId) -> &mut Symbol {
        &mut self.list[id.index()]
    }
}

impl Symbols {
    pub fn new(target: Target) -> Self {
        let room = PREDEFINED.len() + 2;
        let mut symbols = Self {
            target,
            list: Vec::with_capacity(room),
            terms: Vec::new(),
            is_complete: false,
            entries: Vec::with_capacity(room),
            by_name: FxHashMap::with_capacity_and_hasher(room, Default::default()),
            numbered: FxHashMap::default(),
        };
        for (name, value) in PREDEFINED.into_iter().zip([0, 0].into_iter().chain(target.processor().version)) {
            symbols.assign(name, Expression::Constant(value.into()));
        }
        symbols
    }

    fn add(&mut self, symbol: Symbol) -> SymbolId {
        let definition = if symbol.place == Place::Undefined { Definition::Missing } else { Definition::Label };
        self.entries.push(Entry { definition, is_captured: false });
        self.list.push(symbol);
        SymbolId(self.list.len() as u32 - 1)
    }

    /// The symbol with this name, which is made if it is new.
    pub fn named(&mut self, name: &str) -> SymbolId {
        self.by_name.get(name).copied().unwrap_or_else(|| {
            let id = self.add(Symbol { name: name.into(), ..Symbol::default() });
            self.by_name.insert(name.into(), id);
            id
        })
    }

    /// A label that no name reaches.
    pub fn anonymous(&mut self, place: Place) -> SymbolId {
        self.add(Symbol { name: format!("{TEMPORARY_PREFIX}unnamed{}", self.list.len()), place, ..Symbol::default() })
    }

    pub fn is_defined(&self, id: SymbolId) -> bool {
        !matches!(self.entries[id.index()].definition, Definition::Missing)
    }

    pub fn is_name_defined(&self, name: &str) -> bool {
        self.by_name.get(name).is_some_and(|&id| self.is_defined(id))
    }

    /// The label that `1f` (`forward`) or `1b` means.
    pub fn numbered_label(&mut self, number: u64, forward: bool) -> Option<SymbolId> {
        let known = self.numbered.get(&number).and_then(|pair| pair[usize::from(forward)]);
        if known.is_some() || !forward {
            return known;
        }
        let id =
            self.add(Symbol { name: format!("{TEMPORARY_PREFIX}{number}f.{}", self.list.len()), ..Symbol::default() });
        self.numbered.entry(number).or_default()[1] = Some(id);
        Some(id)
    }

    pub fn define_numbered_label(&mut self, number: u64, place: Place) {
        let id = self.numbered_label(number, true).expect("a forward label is made on demand");
        self.numbered.insert(number, [Some(id), None]);
        self.define_label(id, place);
    }

    /// Defines a label, unless the symbol is defined already.
    pub fn define_label(&mut self, id: SymbolId, place: Place) -> bool {
        let is_new = !self.is_defined(id);
        if is_new {
            self.entries[id.index()].definition = Definition::Label;
            self[id].place = place;
        }
        is_new
    }

    /// Defines a variable, or defines it again. A label cannot become one.
    pub fn assign(&mut self, name: &str, expression: Expression) -> Option<SymbolId> {
        let mut id = self.named(name);
        match self.entries[id.index()] {
            Entry { definition: Definition::Label, .. } => return None,
            Entry { definition: Definition::Missing, .. } | Entry { is_captured: false, .. } => {}
            _ => {
                let hidden = Symbol { name: format!("{TEMPORARY_PREFIX}{name}"), ..Symbol::default() };
                let symbol = std::mem::replace(&mut self[id], hidden);
                id = self.add(symbol);
                self.by_name.insert(name.into(), id);
            }
        }
        self.entries[id.index()].definition = match expression {
            Expression::Constant(value) => Definition::Known(Value::number(value)),
            Expression::Symbolic(terms) => Definition::Formula(terms, None),
        };
        Some(id)
    }

    /// Raises `.amdgcn.next_free_sgpr` and `.amdgcn.next_free_vgpr` to at least these values.
    #[inline]
    pub fn note_registers(&mut self, ends: [u32; 2]) {
        for (entry, end) in self.entries.iter_mut().zip(ends) {
            if let Definition::Known(known) = &mut entry.definition {
                known.constant = known.constant.max(end.into());
            }
        }
    }

    /// The symbols that the input has named.
    pub fn own(&self) -> impl Iterator<Item = SymbolId> + use<> {
        (PREDEFINED.len() as u32..self.list.len() as u32).map(SymbolId)
    }

    /// Moves out the symbols of the object, without the predefined ones.
    pub fn take_list(&mut self) -> Vec<Symbol> {
        self.list[..PREDEFINED.len()].fill(Symbol::default());
        std::mem::take(&mut self.list)
    }

    /// The term for a use of a name: its number if it has one by now.
    pub fn reference(&mut self, name: &str, kind: Option<RelocationKind>) -> Term {
        let id = self.named(name);
        let entry = &mut self.entries[id.index()];
        if let (Definition::Known(value), None) = (&entry.definition, kind)
            && let Some(number) = value.as_number()
        {
            return Term::Number(number);
        }
        entry.is_captured = true;
        Term::Symbol(id, kind)
    }

    /// Whether the value of an expression is computed from no label.
    pub fn is_free_of_labels(&self, expression: &Expression) -> bool {
        let is_label = |term: &Term| matches!(term, Term::Symbol(id, _) if self[*id].place != Place::Undefined);
        !matches!(expression, Expression::Symbolic(terms) if self.terms[terms.clone()].iter().any(is_label))
    }

    /// The value of a symbol.
    pub fn value_of(&mut self, id: SymbolId) -> Result<Value, Problem> {
        self.terms.push(Term::Symbol(id, None));
        let value = self.evaluate(&Expression::Symbolic(self.terms.len() - 1..self.terms.len()));
        self.terms.pop();
        value
    }

    /// The value of an expression. Each variable is evaluated once, and remembers a failure until its cause is gone.
    pub fn evaluate(&mut self, expression: &Expression) -> Result<Value, Problem> {
        let terms = match expression {
            Expression::Constant(value) => return Ok(Value::number(*value)),
            Expression::Symbolic(terms) => terms.clone(),
        };
        // The variables being evaluated, each with its terms and those that its user has left.
        let mut open = Vec::new();
        let result = self.run(terms, &mut open);
        for (id, terms, _) in open {
            self.entries[id.index()].definition = Definition::Formula(terms, result.err());
        }
        result
    }

    fn run(
        &mut self,
        mut left: Range<usize>,
        open: &mut Vec<(SymbolId, Range<usize>, Range<usize>)>,
    ) -> Result<Value, Problem> {
        let mut stack: Vec<Value> = Vec::new();
        let pop = |stack: &mut Vec<Value>| stack.pop().expect("the parser balances terms");
        loop {
            let Some(position) = left.next() else {
                let value = pop(&mut stack);
                let Some((id, _, outer)) = open.pop() else { return Ok(value) };
                self.entries[id.index()].definition = Definition::Known(value);
                left = outer;
                continue;
            };
            let value = match self.terms[position] {
                Term::Number(number) => Value::number(number),
                Term::Apply(operator) => {
                    let right = pop(&mut stack);
                    self.combine(operator, pop(&mut stack), right)?
                }
                Term::Symbol(id, kind) => match self.entries[id.index()].definition.clone() {
                    Definition::Missing if !self.is_complete || self[id].is_temporary() => {
                        return Err(Problem::Undefined(id));
                    }
                    Definition::Known(value) if kind.is_none() => value,
                    Definition::Known(Value { minus: Some(_), .. }) => return Err(Problem::Invalid(NOT_AN_ADDRESS)),
                    Definition::Missing | Definition::Label | Definition::Known(_) => {
                        Value { plus: Some(id), kind, ..Value::default() }
                    }
                    Definition::Evaluating => return Err(Problem::Cycle(id)),
                    Definition::Formula(_, Some(problem)) if self.still_holds(problem) => return Err(problem),
                    Definition::Formula(terms, _) => {
                        self.entries[id.index()].definition = Definition::Evaluating;
                        open.push((id, terms.clone(), position..left.end));
                        left = terms;
                        continue;
                    }
                },
            };
            stack.push(value);
        }
    }

    fn still_holds(&self, problem: Problem) -> bool {
        match problem {
            Problem::Undefined(id) => !self.is_defined(id) && (!self.is_complete || self[id].is_temporary()),
            Problem::Cycle(_) | Problem::Invalid(_) => true,
        }
    }

    fn combine(&self, operator: Operator, a: Value, b: Value) -> Result<Value, Problem> {
        if let (Some(a), Some(b)) = (a.as_number(), b.as_number()) {
            return operator.apply(self.target, a, b).map(Value::number).ok_or(Problem::Invalid("division by zero"));
        }
        let invalid = || {
            let missing = [a.plus, a.minus, b.plus, b.minus].into_iter().flatten().find(|&id| !self.is_defined(id));
            Err(missing.map_or(Problem::Invalid(NOT_AN_ADDRESS), Problem::Undefined))
        };
        let b = match operator {
            Operator::Add => b,
            Operator::Subtract if b.kind.is_none() => {
                Value { plus: b.minus, minus: b.plus, constant: b.constant.wrapping_neg(), kind: None }
            }
            _ => return invalid(),
        };
        if a.plus.and(b.plus).is_some() || a.minus.and(b.minus).is_some() {
            return invalid();
        }
        let constant = a.constant.wrapping_add(b.constant);
        let sum = Value { plus: a.plus.or(b.plus), minus: a.minus.or(b.minus), constant, kind: a.kind.or(b.kind) };
        Ok(match [sum.plus, sum.minus].map(|id| id.map(|id| self[id].place)) {
            [Some(Place::In(section, end)), Some(Place::In(same, start))] if section == same && sum.kind.is_none() => {
                Value::number(constant.wrapping_add_unsigned(end).wrapping_sub_unsigned(start))
            }
            _ => sum,
        })
    }

    /// Says what a problem is.
    pub fn describe(&self, problem: Problem) -> String {
        match problem {
            Problem::Undefined(id) if !self.by_name.contains_key(&self[id].name) => "no such label follows".into(),
            Problem::Undefined(id) if self.is_complete => format!("`{}` is not defined", self[id].name),
            Problem::Undefined(id) => format!("`{}` must be defined before this line", self[id].name),
            Problem::Cycle(id) => format!("`{}` is defined in terms of itself", self[id].name),
            Problem::Invalid(reason) => reason.into(),
        }
    }
}

pub(super) const NOT_AN_ADDRESS: &str = "the expression is neither a number nor one symbol plus a number";

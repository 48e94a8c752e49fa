//! Asks about polynomials in linear arithmetic, which solvers decide quickly and reliably.
//!
//! Each product of variables becomes an unknown of its own. Two kinds of lemma, true of all integers, say what it is:
//!
//! - Each comparison is multiplied by each *factor*, which is a source of a product or a divisor. From `p >= 0` and
//!   `f >= 0` follows `p f >= 0`, and so on for the other signs.
//! - Where a variable has a small value, a product is that multiple of its other variables.
//!
//! So "unsatisfiable" is a proof, and any other answer says nothing.

use std::collections::{BTreeMap, BTreeSet};

use num_bigint::BigInt;

use super::polynomial::{Monomial, Polynomial, Range, Terms, Variable};

/// How a polynomial is compared with zero.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relation {
    /// It is known to be no less.
    Bound,
    AtLeast,
    Equal,
}

/// How much a question tells the solver.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// Only equations are multiplied, and the unknowns are reals.
    Equations,
    /// Inequalities are multiplied too.
    Inequalities,
    /// The unknowns are integers, among which a solver may search for long.
    Integers,
}

impl Effort {
    pub const ALL: [Self; 3] = [Self::Equations, Self::Inequalities, Self::Integers];
}

/// Variables, and assertions about them. A formula is its text in SMT-LIB.
#[derive(Clone, Default)]
pub struct System {
    variables: usize,
    monomials: BTreeSet<Monomial>,
    assertions: Vec<String>,
    comparisons: BTreeSet<(Relation, Terms)>,
    factors: BTreeMap<Terms, Range>,
}

impl System {
    /// A new unknown in a range.
    pub fn variable(&mut self, range: &Range) -> Polynomial {
        let least = Polynomial::constant(range.least.clone());
        let span = &range.most - &range.least;
        if span <= BigInt::ZERO {
            return least;
        }
        // A choice between two values is a bit, whose powers are all alike.
        let is_choice = span == BigInt::from(1);
        let range = if is_choice { Range::unsigned(1) } else { range.clone() };
        let variable = Polynomial::of(vec![Variable { number: self.variables, range: range.clone() }]);
        self.variables += 1;
        self.bound(&variable, &range);
        // As a real, it could otherwise lie just beside the values that the lemmas are about.
        for value in small_values(&range) {
            self.aside(Relation::Equal, &(&variable - &Polynomial::constant(value)));
        }
        if is_choice { &variable + &least } else { variable }
    }

    pub fn assert(&mut self, formula: String) {
        self.assertions.push(formula);
    }

    /// Asserts that a polynomial lies in a range.
    pub fn bound(&mut self, value: &Polynomial, range: &Range) {
        let above_least = value - &Polynomial::constant(range.least.clone());
        let below_most = &Polynomial::constant(range.most.clone()) - value;
        for difference in [above_least, below_most] {
            let formula = self.compare(Relation::Bound, &difference);
            self.assert(formula);
        }
    }

    /// The formula `a >= b`.
    pub fn at_least(&mut self, a: &Polynomial, b: &Polynomial) -> String {
        self.compare(Relation::AtLeast, &(a - b))
    }

    /// The formula `a == b`.
    pub fn equal(&mut self, a: &Polynomial, b: &Polynomial) -> String {
        self.compare(Relation::Equal, &(a - b))
    }

    /// A comparison with zero that the lemmas do not multiply.
    pub fn aside(&mut self, relation: Relation, value: &Polynomial) -> String {
        let spelled = self.spell(value);
        // What lies between two integers is ruled out, so that reals can stand for them.
        match relation {
            Relation::Bound => {}
            Relation::AtLeast => self.assert(format!("(or (>= {spelled} 0) (<= {spelled} (- 1)))")),
            Relation::Equal => self.assert(format!("(or (= {spelled} 0) (>= {spelled} 1) (<= {spelled} (- 1)))")),
        }
        format!("({} {spelled} 0)", if relation == Relation::Equal { "=" } else { ">=" })
    }

    fn compare(&mut self, relation: Relation, difference: &Polynomial) -> String {
        let content = difference.content().max(1.into());
        let difference = difference.map(|coefficient| coefficient / &content);
        let formula = self.aside(relation, &difference);
        // The lemmas about small values say all there is to say of bits.
        if difference.terms.keys().flatten().any(|variable| variable.range != Range::unsigned(1)) {
            self.comparisons.insert((relation, difference.terms));
        }
        formula
    }

    /// A product, whose sources become factors of the lemmas.
    pub fn product(&mut self, a: &Polynomial, b: &Polynomial) -> Polynomial {
        let product = a * b;
        if a.as_constant().is_none() && b.as_constant().is_none() {
            for factor in [a, b] {
                self.factors.insert(factor.terms.clone(), factor.range.clone());
            }
            let Range { least, most } = &product.range;
            let is_in_range = format!("(<= {} {} {})", number(least), self.spell(&product), number(most));
            self.assert(is_in_range);
        }
        product
    }

    /// A polynomial as a linear term.
    fn spell(&mut self, value: &Polynomial) -> String {
        let mut text = String::from("(+ 0 0");
        for (monomial, coefficient) in &value.terms {
            if monomial.is_empty() {
                text += &format!(" {}", number(coefficient));
            } else {
                text += &format!(" (* {} {})", number(coefficient), name(monomial));
                self.monomials.insert(monomial.clone());
            }
        }
        text + ")"
    }

    /// Asks whether all assertions can hold.
    pub fn question(&self, effort: Effort) -> String {
        let mut system = self.clone();
        for (terms, range) in &self.factors {
            let factor = Polynomial { terms: terms.clone(), range: range.clone() };
            for (relation, terms) in &self.comparisons {
                if *relation == Relation::Equal || effort != Effort::Equations {
                    system.multiply(*relation, &Polynomial::new(terms.clone()), &factor);
                }
            }
        }

        // The lemmas of a product bring in shorter ones.
        let mut declared = BTreeSet::new();
        while let Some(monomial) = system.monomials.pop_last() {
            if declared.insert(monomial.clone()) && monomial.len() > 1 {
                system.spell_out_small_values(&monomial);
            }
        }

        let sort = if effort == Effort::Integers { "Int" } else { "Real" };
        let mut text = String::from("(set-logic ALL)\n");
        text.extend(declared.iter().map(|monomial| format!("(declare-const {} {sort})\n", name(monomial))));
        text.extend(system.assertions.iter().map(|formula| format!("(assert {formula})\n")));
        text + "(check-sat)\n"
    }

    /// Adds what follows from a comparison of `value` with zero for its product with a factor.
    fn multiply(&mut self, relation: Relation, value: &Polynomial, factor: &Polynomial) {
        if relation == Relation::Equal {
            let lemma = format!("(=> (= {} 0) (= {} 0))", self.spell(value), self.spell(&(value * factor)));
            return self.assert(lemma);
        }
        let minus_one = Polynomial::constant(-1);
        let mut values = vec![value.clone()];
        if relation == Relation::AtLeast {
            values.push(&minus_one - value);
        }
        let mut factors = vec![factor.clone()];
        if factor.range.least < BigInt::ZERO {
            factors.push(&minus_one * factor);
        }
        for value in &values {
            for factor in &factors {
                let [a, b, product] = [value, factor, &(value * factor)].map(|it| self.spell(it));
                self.assert(format!("(=> (and (>= {a} 0) (>= {b} 0)) (>= {product} 0))"));
            }
        }
    }

    fn spell_out_small_values(&mut self, monomial: &Monomial) {
        for (index, variable) in monomial.iter().enumerate() {
            let mut others = monomial.clone();
            others.remove(index);
            let others = Polynomial::of(others);
            let unknown = self.spell(&Polynomial::of(vec![variable.clone()]));
            for value in small_values(&variable.range) {
                let multiple = self.spell(&(&others * &Polynomial::constant(value)));
                self.assert(format!("(=> (= {unknown} {}) (= {} {multiple}))", number(&value.into()), name(monomial)));
            }
        }
    }
}

/// The values of a variable for which its products are spelled out.
fn small_values(range: &Range) -> impl Iterator<Item = i32> {
    (-1..=1).filter(|&value| Range::new(value, value).is_within(range))
}

fn name(monomial: &Monomial) -> String {
    monomial.iter().map(|variable| format!("v{}", variable.number)).collect()
}

fn number(value: &BigInt) -> String {
    if *value < BigInt::ZERO { format!("(- {})", value.magnitude()) } else { value.to_string() }
}

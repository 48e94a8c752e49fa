//! Spells a script's terms as polynomials over the integers, where products and quotients obey their algebra.
//!
//! Each term has a *congruent form*, which equals it modulo 2 to its width. Sums and products use that, so that no
//! remainder hides a polynomial. A quotient is a new variable, of which it is said that the remainder is in range.
//! Where an operation has no spelling, its result is any number.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_integer::Integer;

use super::linear::{Relation, System};
use super::polynomial::{Polynomial, Range, Terms, power_of_two};
use super::script::{Bits, Shape};

/// A longer polynomial is replaced by a variable, so that none grows without bound.
const MOST_TERMS: usize = 24;

/// How many variables have their sign tried both ways.
const MOST_SIGNS: usize = 4;

/// Asks whether a truth can hold, where a term may be known to be a constant.
///
/// There is a system for each choice of the variables' signs, unless that plainly makes the truth false. If none has a
/// solution, the truth cannot hold.
pub fn systems(shapes: &[Shape], truth: Bits, known: Option<(Bits, u64)>, variables: &[Bits]) -> Vec<System> {
    let confined = known.and_then(|(term, value)| confine(shapes, term, Range::new(value, value)));
    let mut choices = vec![Vec::from_iter(confined.clone())];
    let has_sign = |it: &&Bits| it.width > 1 && confined.as_ref().is_none_or(|confined| confined.0 != **it);
    for &variable in variables.iter().filter(has_sign).take(MOST_SIGNS) {
        let Range { least, most } = Range::signed(variable.width);
        let halves = [Range::new(0, most), Range::new(least, -1)];
        let with_each = |ranges: Vec<_>| halves.clone().map(|half| [ranges.clone(), vec![(variable, half)]].concat());
        choices = choices.into_iter().flat_map(with_each).collect();
    }

    let mut systems = Vec::new();
    for ranges in choices {
        let mut speller = Speller {
            shapes,
            ranges,
            forms: vec![None; shapes.len()],
            quotients: BTreeMap::new(),
            common_bits: BTreeMap::new(),
            system: System::default(),
        };
        if known.is_none_or(|(term, value)| speller.assume(term, value)) && speller.assume(truth, 1) {
            systems.push(speller.system);
        }
    }
    systems
}

/// Given that a term is congruent to a number in a range, finds the same for the variable that it is computed from.
fn confine(shapes: &[Shape], term: Bits, range: Range) -> Option<(Bits, Range)> {
    match shapes[term.index()] {
        Shape::Opaque => Some((term, range)),
        Shape::Binary(ref operation, a, b) if operation == "bvsub" => match (&shapes[a.index()], &shapes[b.index()]) {
            (_, Shape::Constant(bits)) => confine(shapes, a, Range::new(range.least + bits, range.most + bits)),
            (Shape::Constant(bits), _) => confine(shapes, b, Range::new(bits - range.most, bits - range.least)),
            _ => None,
        },
        Shape::LeadingZeros(a) if range.least == range.most => {
            let length = a.width.checked_sub(u32::try_from(range.least).ok()?)?;
            confine(shapes, a, Range::new(power_of_two(length) / 2, power_of_two(length) - 1))
        }
        _ => None,
    }
}

fn constant(value: impl Into<BigInt>) -> Polynomial {
    Polynomial::constant(value)
}

struct Speller<'a> {
    shapes: &'a [Shape],
    /// Where the congruent forms of some variables lie.
    ranges: Vec<(Bits, Range)>,
    /// The congruent form of each term that has been needed.
    forms: Vec<Option<Polynomial>>,
    /// By dividend and divisor, and by range if the divisor may be zero.
    quotients: BTreeMap<([Terms; 2], Option<Range>), Polynomial>,
    /// The bitwise `and` of two numbers.
    common_bits: BTreeMap<[Terms; 2], Polynomial>,
    system: System,
}

impl Speller<'_> {
    /// Asserts a term's value. False if it plainly has another.
    fn assume(&mut self, term: Bits, value: u64) -> bool {
        let is_possible = match self.shapes[term.index()] {
            Shape::Not(a) if a.width == 1 && value <= 1 => self.assume(a, 1 - value),
            Shape::Binary(ref operation, a, b)
                if a.width == 1 && matches!((operation.as_str(), value), ("bvand", 1) | ("bvor", 0)) =>
            {
                self.assume(a, value) && self.assume(b, value)
            }
            _ => {
                let unsigned = self.unsigned(term);
                let is_so = self.system.equal(&unsigned, &constant(value));
                self.system.assert(is_so);
                Range::new(value, value).is_within(&unsigned.range)
            }
        };
        self.forms[term.index()] = Some(constant(value));
        is_possible
    }

    fn congruent(&mut self, term: Bits) -> Polynomial {
        if let Some(form) = &self.forms[term.index()] {
            return form.clone();
        }
        let mut form = self.spell(term);
        if let Some(value) = form.as_constant() {
            form = constant(value.clone()).reduced(&power_of_two(term.width));
        } else if form.terms.len() > MOST_TERMS {
            let variable = self.system.variable(&form.range);
            let is_same = self.system.equal(&variable, &form);
            self.system.assert(is_same);
            form = variable;
        }
        self.forms[term.index()] = Some(form.clone());
        form
    }

    fn unsigned(&mut self, term: Bits) -> Polynomial {
        let form = self.congruent(term);
        self.low_bits(&form, term.width)
    }

    fn signed(&mut self, term: Bits) -> Polynomial {
        let form = self.congruent(term);
        if form.range.is_within(&Range::signed(term.width)) {
            return form;
        }
        let excess = &self.sign(term) * &constant(power_of_two(term.width));
        (&self.unsigned(term) - &excess).within(&Range::signed(term.width))
    }

    fn sign(&mut self, term: Bits) -> Polynomial {
        let unsigned = self.unsigned(term);
        self.quotient_variable(&unsigned, &power_of_two(term.width - 1))
    }

    fn spell(&mut self, term: Bits) -> Polynomial {
        match self.shapes[term.index()] {
            Shape::Opaque => match self.ranges.iter().find(|it| it.0 == term) {
                Some((_, range)) => self.system.variable(range),
                None => self.system.variable(&Range::unsigned(term.width)),
            },
            Shape::Constant(bits) => constant(bits),
            Shape::Not(a) => &constant(power_of_two(a.width) - 1) - &self.unsigned(a),
            Shape::Binary(ref operation, a, b) => self.binary(operation, a, b),
            Shape::Test(ref comparison, a, b) => self.test(comparison, a, b),
            Shape::Choose(test, a, b) => {
                let test = self.unsigned(test);
                if let Some(test) = test.as_constant() {
                    return self.congruent(if *test == BigInt::ZERO { b } else { a });
                }
                let [a, b] = [a, b].map(|it| self.congruent(it));
                (&b + &(&test * &(&a - &b))).within(&a.range.union(&b.range))
            }
            Shape::Extract(a, first) if first + 1 == a.width => self.sign(a),
            Shape::Extract(a, first) => {
                let whole = self.congruent(a);
                self.quotient(&whole, &constant(power_of_two(first)))
            }
            Shape::Concat(high, low) => {
                &(&self.unsigned(high) * &constant(power_of_two(low.width))) + &self.unsigned(low)
            }
            Shape::Extend(a, false) => self.unsigned(a),
            Shape::Extend(a, true) => self.signed(a),
            Shape::Magnitude(a) => {
                let unit = &constant(1) - &(&constant(2) * &self.sign(a));
                (&self.signed(a) * &unit).within(&Range::new(0, power_of_two(a.width - 1)))
            }
            Shape::LeadingZeros(a) => {
                let zeros = (0..=a.width).map(|length| (power_of_two(length) - 1, BigInt::from(a.width - length)));
                let value = self.unsigned(a);
                self.steps(&value, zeros.collect())
            }
        }
    }

    fn binary(&mut self, operation: &str, a: Bits, b: Bits) -> Polynomial {
        match operation {
            "bvadd" => &self.congruent(a) + &self.congruent(b),
            "bvsub" => &self.congruent(a) - &self.congruent(b),
            "bvmul" => {
                let [a, b] = [a, b].map(|it| self.congruent(it));
                self.system.product(&a, &b)
            }
            "bvshl" => {
                let value = self.congruent(a);
                let scale = self.scale(b);
                self.system.product(&value, &scale)
            }
            "bvlshr" | "bvashr" => {
                let value = if operation == "bvashr" { self.signed(a) } else { self.unsigned(a) };
                let scale = self.scale(b);
                self.quotient(&value, &scale)
            }
            "bvudiv" | "bvurem" => {
                let [dividend, divisor] = [a, b].map(|it| self.unsigned(it));
                let quotient = self.unsigned_quotient(&dividend, &divisor, a.width);
                if operation == "bvudiv" {
                    return quotient;
                }
                (&dividend - &(&quotient * &divisor)).within(&Range::new(0, dividend.range.most))
            }
            "bvand" | "bvor" | "bvxor" => self.bitwise(operation, a, b),
            _ => self.system.variable(&Range::unsigned(a.width)),
        }
    }

    fn test(&mut self, comparison: &str, a: Bits, b: Bits) -> Polynomial {
        let Some((kind, relation)) = comparison.strip_prefix("bv").map(|it| it.split_at(1)) else {
            let is_equal = self.is_equal(a, b);
            return if comparison == "=" { is_equal } else { &constant(1) - &is_equal };
        };
        let [a, b] = [a, b].map(|it| if kind == "s" { self.signed(it) } else { self.unsigned(it) });
        let margin = match relation {
            "ge" => &a - &b,
            "gt" => &(&a - &b) - &constant(1),
            "le" => &b - &a,
            _ => &(&b - &a) - &constant(1),
        };
        if margin.range.least >= BigInt::ZERO || margin.range.most < BigInt::ZERO {
            return constant(margin.range.least >= BigInt::ZERO);
        }
        let formula = self.system.at_least(&margin, &constant(0));
        self.truth(&formula)
    }

    fn is_equal(&mut self, a: Bits, b: Bits) -> Polynomial {
        let modulus = power_of_two(a.width);
        let mut difference = &self.congruent(a) - &self.congruent(b);
        if !difference.range.is_within(&Range::new(1 - &modulus, &modulus - 1)) {
            difference = self.low_bits(&difference, a.width);
        }
        let zero = Range::new(0, 0);
        if difference.range == zero || !zero.is_within(&difference.range) {
            return constant(difference.range == zero);
        }
        // An inequality has a side, which the lemmas need.
        self.system.at_least(&difference, &constant(0));
        self.system.at_least(&constant(0), &difference);
        let formula = self.system.equal(&difference, &constant(0));
        self.truth(&formula)
    }

    /// A formula as a bit.
    fn truth(&mut self, formula: &str) -> Polynomial {
        let bit = self.system.variable(&Range::unsigned(1));
        let is_set = self.system.at_least(&bit, &constant(1));
        self.system.assert(format!("(= {is_set} {formula})"));
        bit
    }

    /// What a shift multiplies or divides by.
    fn scale(&mut self, amount: Bits) -> Polynomial {
        let mut scales: Vec<_> = (0..amount.width).map(|count| (count.into(), power_of_two(count))).collect();
        scales.push((power_of_two(amount.width), power_of_two(amount.width)));
        let amount = self.unsigned(amount);
        self.steps(&amount, scales)
    }

    /// The value of the first step whose limit a number does not exceed. The limits rise, and one of them holds.
    fn steps(&mut self, number: &Polynomial, mut steps: Vec<(BigInt, BigInt)>) -> Polynomial {
        steps.retain(|(limit, _)| *limit >= number.range.least);
        steps.truncate(1 + steps.partition_point(|(limit, _)| *limit < number.range.most));
        let values = steps.iter().map(|(_, value)| Range::new(value.clone(), value.clone()));
        let result = self.system.variable(&values.reduce(|a, b| a.union(&b)).expect("one of the limits holds"));
        let mut formula = "true".to_string();
        for (limit, value) in steps.into_iter().rev() {
            let is_within = self.system.aside(Relation::AtLeast, &(&constant(limit) - number));
            let has_value = self.system.aside(Relation::Equal, &(&result - &constant(value)));
            formula = format!("(ite {is_within} {has_value} {formula})");
        }
        self.system.assert(formula);
        result
    }

    /// A number modulo 2 to a width.
    fn low_bits(&mut self, value: &Polynomial, width: u32) -> Polynomial {
        if value.range.is_within(&Range::unsigned(width)) {
            return value.clone();
        }
        let modulus = constant(power_of_two(width));
        let value = value.reduced(&power_of_two(width));
        let excess = &self.quotient(&value, &modulus) * &modulus;
        (&value - &excess).within(&Range::unsigned(width))
    }

    /// By zero it is any number of the width.
    fn unsigned_quotient(&mut self, dividend: &Polynomial, divisor: &Polynomial, width: u32) -> Polynomial {
        if divisor.range.least > BigInt::ZERO {
            return self.quotient(dividend, divisor);
        }
        self.quotient_in(dividend, divisor, &Range::unsigned(width))
    }

    /// By a positive number, rounded down.
    fn quotient(&mut self, dividend: &Polynomial, divisor: &Polynomial) -> Polynomial {
        let Some(divisor) = divisor.as_constant() else {
            let Range { least, most } = &divisor.range;
            return self.quotient_in(
                dividend,
                divisor,
                &dividend.range.divided(least).union(&dividend.range.divided(most)),
            );
        };
        // The terms that are multiples of the divisor need no variable.
        let whole = dividend.map(|it| if it.is_multiple_of(divisor) { it / divisor } else { BigInt::ZERO });
        let rest = dividend.map(|it| if it.is_multiple_of(divisor) { BigInt::ZERO } else { it.clone() });
        (&whole + &self.quotient_variable(&rest, divisor)).within(&dividend.range.divided(divisor))
    }

    fn quotient_variable(&mut self, dividend: &Polynomial, divisor: &BigInt) -> Polynomial {
        let common = dividend.content().gcd(divisor);
        let range = dividend.range.divided(divisor);
        self.quotient_in(&dividend.map(|it| it / &common), &constant(divisor / &common), &range)
    }

    /// A variable in a range, which is the quotient if the divisor is positive. The divisor is never negative.
    fn quotient_in(&mut self, dividend: &Polynomial, divisor: &Polynomial, range: &Range) -> Polynomial {
        if range.least == range.most {
            return constant(range.least.clone());
        }
        let may_be_zero = divisor.range.least <= BigInt::ZERO;
        let key = ([dividend.terms.clone(), divisor.terms.clone()], may_be_zero.then(|| range.clone()));
        if let Some(quotient) = self.quotients.get(&key) {
            return quotient.clone();
        }
        let quotient = self.system.variable(range);
        let remainder = dividend - &self.system.product(&quotient, divisor);
        if let Some(divisor) = divisor.as_constant().filter(|it| **it > BigInt::ZERO) {
            self.system.bound(&remainder, &Range::new(0, divisor - 1));
        } else {
            let is_positive = self.system.at_least(divisor, &constant(1));
            let is_enough = self.system.at_least(&remainder, &constant(0));
            let is_too_much = self.system.at_least(&remainder, divisor);
            self.system.assert(format!("(=> {is_positive} (and {is_enough} (not {is_too_much})))"));
        }
        self.quotients.insert(key, quotient.clone());
        quotient
    }

    /// Exact for bits, and with a mask of low bits. Otherwise only the sign is.
    fn bitwise(&mut self, operation: &str, a: Bits, b: Bits) -> Polynomial {
        let from_and = |x: &Polynomial, y: &Polynomial, and: &Polynomial| match operation {
            "bvand" => and.clone(),
            "bvor" => &(x + y) - and,
            _ => &(x + y) - &(&constant(2) * and),
        };
        // With a source that is all zeros or all ones, `and` is a product.
        let [x, y] = [a, b].map(|it| self.congruent(it));
        if a.width > 1 && [&x, &y].iter().any(|it| it.range.is_within(&Range::new(-1, 0))) {
            return from_and(&x, &y, &(&constant(0) - &(&x * &y)));
        }

        let [x, y] = [a, b].map(|it| self.unsigned(it));
        if let Some(and) = self.masked(&x, &y).or_else(|| self.masked(&y, &x)) {
            return from_and(&x, &y, &and).within(&Range::unsigned(a.width));
        }
        if a.width == 1 {
            let [x, y] = [x, y].map(|it| self.system.at_least(&it, &constant(1)));
            return self.truth(&format!("({} {x} {y})", &operation["bv".len()..]));
        }

        let half = constant(power_of_two(a.width - 1));
        let [x_sign, y_sign] = [a, b].map(|it| self.sign(it));
        let sign = from_and(&x_sign, &y_sign, &(&x_sign * &y_sign)).within(&Range::unsigned(1));
        let below_sign = Range::unsigned(a.width - 1);
        let [x, y] = [&x - &(&x_sign * &half), &y - &(&y_sign * &half)];
        let and = self.common_bits(&x, &y, &below_sign);
        &(&sign * &half) + &from_and(&x, &y, &and).within(&below_sign)
    }

    /// `value & mask`, if both are constants or the mask is of low bits.
    fn masked(&mut self, value: &Polynomial, mask: &Polynomial) -> Option<Polynomial> {
        let mask = mask.as_constant()?;
        if let Some(value) = value.as_constant() {
            return Some(constant(value & mask));
        }
        let width = mask.bits() as u32;
        (*mask == Range::unsigned(width).most).then(|| self.low_bits(value, width))
    }

    /// A variable for `x & y`. Each source without it, and the two together, are in the range that both sources are in.
    fn common_bits(&mut self, x: &Polynomial, y: &Polynomial, range: &Range) -> Polynomial {
        let key = [x.terms.clone(), y.terms.clone()];
        if let Some(and) = self.common_bits.get(&key) {
            return and.clone();
        }
        let and = self.system.variable(range);
        for bits in [x - &and, y - &and, &(x + y) - &and] {
            self.system.bound(&bits, range);
        }
        self.common_bits.insert(key, and.clone());
        and
    }
}

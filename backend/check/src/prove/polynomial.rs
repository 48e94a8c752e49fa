//! Polynomials with integer coefficients, and the ranges that their values lie in.

use std::collections::BTreeMap;
use std::ops::{Add, Mul, Sub};

use num_bigint::BigInt;
use num_integer::Integer;

/// An unknown integer.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Variable {
    pub number: usize,
    pub range: Range,
}

/// The variables of a product, in order. One that is 0 or 1 occurs at most once.
pub type Monomial = Vec<Variable>;

/// The integers from one to another, with both.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Range {
    pub least: BigInt,
    pub most: BigInt,
}

impl Range {
    pub fn new(least: impl Into<BigInt>, most: impl Into<BigInt>) -> Self {
        Self { least: least.into(), most: most.into() }
    }

    pub fn unsigned(width: u32) -> Self {
        Self::new(0, power_of_two(width) - 1)
    }

    pub fn signed(width: u32) -> Self {
        Self::new(-power_of_two(width - 1), power_of_two(width - 1) - 1)
    }

    pub fn is_within(&self, other: &Self) -> bool {
        other.least <= self.least && self.most <= other.most
    }

    pub fn union(&self, other: &Self) -> Self {
        Self::new((&self.least).min(&other.least).clone(), (&self.most).max(&other.most).clone())
    }

    pub fn intersection(&self, other: &Self) -> Self {
        Self::new((&self.least).max(&other.least).clone(), (&self.most).min(&other.most).clone())
    }

    /// Of the quotients by a positive number, rounded down.
    pub fn divided(&self, divisor: &BigInt) -> Self {
        Self::new(self.least.div_floor(divisor), self.most.div_floor(divisor))
    }

    fn plus(&self, other: &Self) -> Self {
        Self::new(&self.least + &other.least, &self.most + &other.most)
    }

    fn times(&self, other: &Self) -> Self {
        let mut corners = [
            &self.least * &other.least,
            &self.least * &other.most,
            &self.most * &other.least,
            &self.most * &other.most,
        ];
        corners.sort();
        let [least, _, _, most] = corners;
        Self { least, most }
    }
}

pub fn power_of_two(exponent: u32) -> BigInt {
    BigInt::from(1) << exponent
}

/// The coefficient of each monomial. None is zero.
pub type Terms = BTreeMap<Monomial, BigInt>;

/// A polynomial, with a range that it is known to lie in. That may be narrower than its variables' ranges show.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Polynomial {
    pub terms: Terms,
    pub range: Range,
}

impl Polynomial {
    /// The sum of some terms.
    pub fn new(terms: impl IntoIterator<Item = (Monomial, BigInt)>) -> Self {
        let mut sum = Terms::new();
        for (monomial, coefficient) in terms {
            *sum.entry(monomial).or_default() += coefficient;
        }
        sum.retain(|_, coefficient| *coefficient != BigInt::ZERO);

        let mut range = Range::new(0, 0);
        for (monomial, coefficient) in &sum {
            let alone = Range::new(coefficient.clone(), coefficient.clone());
            range = range.plus(&monomial.iter().fold(alone, |range, variable| range.times(&variable.range)));
        }
        Self { terms: sum, range }
    }

    pub fn constant(value: impl Into<BigInt>) -> Self {
        Self::new([(Monomial::new(), value.into())])
    }

    pub fn of(monomial: Monomial) -> Self {
        Self::new([(monomial, 1.into())])
    }

    pub fn as_constant(&self) -> Option<&BigInt> {
        (self.range.least == self.range.most).then_some(&self.range.least)
    }

    /// Notes that it is known to lie in a range.
    pub fn within(self, range: &Range) -> Self {
        Self { range: self.range.intersection(range), ..self }
    }

    /// The greatest common divisor of the coefficients.
    pub fn content(&self) -> BigInt {
        self.terms.values().fold(BigInt::ZERO, |divisor, coefficient| divisor.gcd(coefficient))
    }

    /// With other coefficients, each computed from the old one.
    pub fn map(&self, change: impl Fn(&BigInt) -> BigInt) -> Self {
        let changed = Self::new(self.terms.iter().map(|(monomial, old)| (monomial.clone(), change(old))));
        if changed.terms == self.terms { self.clone() } else { changed }
    }

    /// The congruent polynomial whose coefficients are nearest to zero.
    pub fn reduced(&self, modulus: &BigInt) -> Self {
        let half: BigInt = (modulus - 1) / 2;
        self.map(|coefficient| (coefficient + &half).mod_floor(modulus) - &half)
    }
}

impl Add for &Polynomial {
    type Output = Polynomial;

    fn add(self, other: Self) -> Polynomial {
        let terms = self.terms.clone().into_iter().chain(other.terms.clone());
        Polynomial::new(terms).within(&self.range.plus(&other.range))
    }
}

impl Sub for &Polynomial {
    type Output = Polynomial;

    fn sub(self, other: Self) -> Polynomial {
        self + &(other * &Polynomial::constant(-1))
    }
}

impl Mul for &Polynomial {
    type Output = Polynomial;

    fn mul(self, other: Self) -> Polynomial {
        let mut terms = Vec::new();
        for (left, left_coefficient) in &self.terms {
            for (right, right_coefficient) in &other.terms {
                let mut monomial = [&left[..], &right[..]].concat();
                monomial.sort();
                monomial.dedup_by(|a, b| a == b && a.range == Range::unsigned(1));
                terms.push((monomial, left_coefficient * right_coefficient));
            }
        }
        Polynomial::new(terms).within(&self.range.times(&other.range))
    }
}

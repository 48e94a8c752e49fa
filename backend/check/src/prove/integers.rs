//! Spells a script's terms in the theory of integers, where a solver can reason about products and quotients.
//!
//! A term `n` has three forms: `rn` is congruent to it, `un` is its unsigned value and `sn` its signed one. Sums and
//! products use the first, so that no remainder hides a polynomial. Where an operation has no spelling, its result is
//! any number. So "unsatisfiable" is a proof, and any other answer says nothing.

use std::fmt::Write;

use super::script::{Bits, Shape};

/// How many bits a congruent form is known to fit in, with a sign or without.
#[derive(Clone, Copy)]
struct Size {
    bits: u32,
    is_signed: bool,
}

impl Size {
    fn unsigned(bits: u32) -> Self {
        Self { bits, is_signed: false }
    }

    fn signed(bits: u32) -> Self {
        Self { bits, is_signed: true }
    }

    fn with_sign(self) -> u32 {
        self.bits + u32::from(!self.is_signed)
    }

    fn join(self, other: Self, bits: impl Fn(u32, u32) -> u32) -> Self {
        match self.is_signed || other.is_signed {
            true => Self::signed(bits(self.with_sign(), other.with_sign())),
            false => Self::unsigned(bits(self.bits, other.bits)),
        }
    }
}

fn power(exponent: u32) -> String {
    1u128
        .checked_shl(exponent)
        .map_or_else(|| format!("(* {} {})", power(64), power(exponent - 64)), |it| it.to_string())
}

/// Defines all terms. Those in `known` are the constants given.
pub fn definitions(shapes: &[(Bits, Shape)], known: Option<(Bits, u64)>) -> String {
    let mut text = String::new();
    let mut sizes = Vec::new();
    for (term, shape) in shapes {
        let (whole, half) = (power(term.width), power(term.width - 1));
        let (mut form, mut size) = congruent_form(*term, shape, shapes, known.map(|it| it.0), &sizes);
        if form.contains(&format!("any{term}")) {
            declare(&mut text, &format!("any{term}"), term.width);
        }
        if has_words(*term, shape) {
            ["low", "high"].iter().for_each(|word| declare(&mut text, &format!("{word}{term}"), 32));
        }
        if let Some((_, value)) = known.filter(|it| it.0 == *term) {
            let _ = writeln!(text, "(assert (= (mod {form} {whole}) {value}))");
            (form, size) = (value.to_string(), Size::unsigned(64 - value.leading_zeros()));
        }
        let unsigned = match size {
            Size { bits, is_signed: false } if bits <= term.width => format!("r{term}"),
            _ => format!("(mod r{term} {whole})"),
        };
        let signed = match size.with_sign() <= term.width {
            true => format!("r{term}"),
            false => format!("(ite (< u{term} {half}) u{term} (- u{term} {whole}))"),
        };
        for (prefix, form) in [("r", form), ("u", unsigned), ("s", signed)] {
            let _ = writeln!(text, "(define-fun {prefix}{term} () Int {form})");
        }
        sizes.push(size);
    }
    text
}

fn declare(text: &mut String, name: &str, bits: u32) {
    let _ = writeln!(text, "(declare-const {name} Int) (assert (and (<= 0 {name}) (< {name} {})))", power(bits));
}

/// Whether a term is spelled as two words, which are then no quotient and no remainder.
fn has_words(term: Bits, shape: &Shape) -> bool {
    term.width == 64 && matches!(shape, Shape::Opaque)
}

fn congruent_form(
    term: Bits,
    shape: &Shape,
    shapes: &[(Bits, Shape)],
    fixed: Option<Bits>,
    sizes: &[Size],
) -> (String, Size) {
    let is_in_words = |a: &Bits| Some(*a) != fixed && has_words(*a, &shapes[a.index()].1);
    let size = |it: &Bits| sizes[it.index()];
    let own = Size::unsigned(term.width);
    match shape {
        _ if has_words(term, shape) => (format!("(+ (* high{term} {}) low{term})", power(32)), own),
        Shape::Extract(a, 0) if is_in_words(a) && term.width == 32 => (format!("low{a}"), own),
        Shape::Extract(a, 32) if is_in_words(a) && term.width == 32 => (format!("high{a}"), own),
        Shape::Exceeds(a, width, false) => (format!("(ite (< u{a} {}) 0 1)", power(*width)), own),
        Shape::Exceeds(a, width, true) => {
            (format!("(ite (and (<= (- {0}) s{a}) (< s{a} {0})) 0 1)", power(width - 1)), own)
        }
        Shape::Opaque => (format!("any{term}"), own),
        Shape::Constant(bits) => (bits.to_string(), Size::unsigned(64 - bits.leading_zeros())),
        Shape::LeadingZeros(a) => {
            let shorter = |rest, bits| format!("(ite (< u{a} {}) {} {rest})", power(bits), a.width - bits);
            ((0..a.width).rfold("0".into(), shorter), own)
        }
        Shape::Not(a) => (format!("(- {} 1 u{a})", power(a.width)), own),
        Shape::Choose(test, a, b) => (format!("(ite (= u{test} 1) r{a} r{b})"), size(a).join(size(b), u32::max)),
        Shape::Extract(a, 0) => (format!("r{a}"), size(a)),
        Shape::Extract(a, first) if first + 1 == a.width => (format!("(ite (< s{a} 0) 1 0)"), own),
        Shape::Extract(a, first) => (format!("(div u{a} {})", power(*first)), Size::unsigned(a.width - first)),
        Shape::Concat(high, low) => (format!("(+ (* u{high} {}) u{low})", power(low.width)), own),
        Shape::Extend(a, false) => (format!("u{a}"), Size::unsigned(a.width)),
        Shape::Extend(a, true) => (format!("s{a}"), Size::signed(a.width)),
        Shape::Test(comparison, a, b) => (format!("(ite {} 1 0)", test(comparison, *a, *b)), own),
        Shape::Binary(operation, a, b) => match operation.as_str() {
            "bvadd" => (format!("(+ r{a} r{b})"), size(a).join(size(b), |a, b| a.max(b) + 1)),
            "bvsub" => (format!("(- r{a} r{b})"), Size::signed(size(a).with_sign().max(size(b).with_sign()) + 1)),
            "bvmul" => (format!("(* r{a} r{b})"), size(a).join(size(b), |a, b| a + b)),
            "bvshl" => (shift(*b, "*", &format!("r{a}")), Size { bits: size(a).bits + a.width, ..size(a) }),
            "bvlshr" => (shift(*b, "div", &format!("u{a}")), own),
            "bvashr" => (shift(*b, "div", &format!("s{a}")), Size::signed(a.width)),
            "bvudiv" => (format!("(ite (= u{b} 0) any{term} (div u{a} u{b}))"), own),
            "bvurem" => (format!("(ite (= u{b} 0) u{a} (mod u{a} u{b}))"), own),
            "bvsdiv" => {
                let quotient = format!("(div (abs s{a}) (abs s{b}))");
                let signed = format!("(ite (= (< s{a} 0) (< s{b} 0)) {quotient} (- {quotient}))");
                (format!("(ite (= u{b} 0) any{term} {signed})"), Size::signed(a.width + 1))
            }
            "bvsrem" => {
                let rest = format!("(mod (abs s{a}) (abs s{b}))");
                (format!("(ite (= u{b} 0) s{a} (ite (< s{a} 0) (- {rest}) {rest}))"), Size::signed(a.width))
            }
            _ => bitwise(operation, term, *a, *b),
        },
    }
}

fn test(comparison: &str, a: Bits, b: Bits) -> String {
    let Some((form, relation)) = comparison.strip_prefix("bv").map(|it| it.split_at(1)) else {
        return format!("({comparison} u{a} u{b})");
    };
    let relation = match relation {
        "lt" => "<",
        "le" => "<=",
        "gt" => ">",
        _ => ">=",
    };
    format!("({relation} {form}{a} {form}{b})")
}

/// A shift, as a choice among the constant ones.
fn shift(by: Bits, operation: &str, number: &str) -> String {
    let by_constant = |count| format!("({operation} {number} {})", power(count));
    (0..by.width)
        .rfold(by_constant(by.width), |rest, count| format!("(ite (= u{by} {count}) {} {rest})", by_constant(count)))
}

/// Exact where a source is all zeros or all ones, and for `and` with the mask of a shift's amount.
fn bitwise(operation: &str, term: Bits, a: Bits, b: Bits) -> (String, Size) {
    let ones = format!("(- {} 1)", power(a.width));
    let with = |mask: Bits, other: Bits, rest: String| {
        let (if_zeros, if_ones) = match operation {
            "bvand" => ("0".into(), format!("u{other}")),
            "bvor" => (format!("u{other}"), ones.clone()),
            _ => (format!("u{other}"), format!("(- {ones} u{other})")),
        };
        match a.width {
            1 => format!("(ite (= u{mask} 0) {if_zeros} {if_ones})"),
            _ => format!("(ite (= u{mask} 0) {if_zeros} (ite (= u{mask} {ones}) {if_ones} {rest}))"),
        }
    };
    let (width, half) = (a.width, power(a.width - 1));
    let (low_bits, has_sign) = (format!("(mod any{term} {half})"), format!("(or (< s{a} 0) (< s{b} 0))"));
    let mixed = match operation {
        "bvand" if width.is_power_of_two() => format!("(ite (= u{b} {}) (mod u{a} {width}) any{term})", width - 1),
        "bvor" => format!("(+ {low_bits} (ite {has_sign} {half} 0))"),
        "bvxor" => format!("(+ {low_bits} (ite (= (< s{a} 0) (< s{b} 0)) 0 {half}))"),
        _ => format!("any{term}"),
    };
    (with(b, a, with(a, b, mixed)), Size::unsigned(width))
}

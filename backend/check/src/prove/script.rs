//! Writes SMT-LIB. Every term is a vector of bits, and a truth is one bit. Equal terms are one.

use std::cell::RefCell;
use std::fmt::{self, Write};

use rustc_hash::FxHashMap;

/// A term, which displays as its name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Bits {
    number: u32,
    pub width: u32,
}

impl fmt::Display for Bits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "t{}", self.number)
    }
}

impl Bits {
    pub fn index(self) -> usize {
        self.number as usize
    }
}

/// What a term is made of, for the theory of integers.
pub enum Shape {
    Opaque,
    Constant(u64),
    Not(Bits),
    Binary(String, Bits, Bits),
    Test(String, Bits, Bits),
    Choose(Bits, Bits, Bits),
    /// With the first bit.
    Extract(Bits, u32),
    /// The high part is first.
    Concat(Bits, Bits),
    /// With whether the sign is extended.
    Extend(Bits, bool),
    /// How many of a number's highest bits are clear.
    LeadingZeros(Bits),
    /// Whether a number does not fit a width, with a sign or without.
    Exceeds(Bits, u32, bool),
}

#[derive(Clone, Copy)]
pub enum Theory {
    Bits,
    Integers,
}

#[derive(Default)]
pub struct Script(RefCell<Contents>);

#[derive(Default)]
struct Contents {
    text: String,
    terms: FxHashMap<String, Bits>,
    shapes: Vec<(Bits, Shape)>,
    functions: Vec<String>,
    has_floats: bool,
    /// A term, and the few values of it that matter.
    cases: Option<(Bits, Vec<u64>)>,
}

impl Script {
    fn intern(&self, width: u32, key: String, write: impl FnOnce(&mut String, Bits, &str) -> fmt::Result) -> Bits {
        let contents = &mut *self.0.borrow_mut();
        let new = Bits { number: contents.terms.len() as u32, width };
        *contents.terms.entry(key).or_insert_with_key(|key| {
            contents.has_floats |= key.contains("fp");
            write(&mut contents.text, new, key).expect("a string takes any text");
            contents.shapes.push((new, Shape::Opaque));
            new
        })
    }

    pub fn shaped(&self, term: Bits, shape: Shape) -> Bits {
        self.0.borrow_mut().shapes[term.index()].1 = shape;
        term
    }

    /// Says that a question may be easier for each of these values of a term. The first such variable counts, or else the
    /// first such term.
    pub fn suggest_cases(&self, term: Bits, values: impl Iterator<Item = u64>) {
        let mut contents = self.0.borrow_mut();
        let rank = |term: Bits| match contents.shapes[term.index()].1 {
            Shape::Constant(_) => 0,
            Shape::Opaque => 2,
            _ => 1,
        };
        if rank(term) > contents.cases.as_ref().map_or(0, |cases| rank(cases.0)) {
            contents.cases = Some((term, values.collect()));
        }
    }

    /// The question in the theory of integers, with a term that is known and further assertions.
    pub fn in_integers(&self, truth: Bits, known: Option<(Bits, u64)>, more: &str) -> String {
        let definitions = super::integers::definitions(&self.0.borrow().shapes, known);
        format!("(set-logic ALL)\n{definitions}{more}(assert (= u{truth} 1))\n(check-sat)\n")
    }

    /// The ways to ask the same question that are left if the solver cannot answer [`Self::text`]. Each is a list of
    /// questions, which must all be unsatisfiable.
    pub fn other_ways(&self, truth: Bits) -> Vec<Vec<String>> {
        let contents = self.0.borrow();
        if contents.has_floats || !contents.functions.is_empty() {
            return Vec::new();
        }
        let ask = |theory, known: Option<(Bits, u64)>, more: String| match theory {
            Theory::Integers => self.in_integers(truth, known, &more),
            Theory::Bits => {
                let case = known.map(|(term, value)| format!("(assert (= {term} (_ bv{value} {})))\n", term.width));
                let case = case.unwrap_or(more);
                format!("(set-logic QF_BV)\n{}{case}(assert (= {truth} #b1))\n(check-sat)\n", contents.text)
            }
        };
        let whole = vec![ask(Theory::Integers, None, String::new())];
        let Some((term, values)) = &contents.cases else { return vec![whole] };
        let by_cases = |theory| {
            let is_not = |value| match theory {
                Theory::Bits => format!("(assert (distinct {term} (_ bv{value} {})))\n", term.width),
                Theory::Integers => format!("(assert (distinct u{term} {value}))\n"),
            };
            let rest = ask(theory, None, values.iter().map(is_not).collect());
            values.iter().map(|&value| ask(theory, Some((*term, value)), String::new())).chain([rest]).collect()
        };
        vec![by_cases(Theory::Integers), by_cases(Theory::Bits), whole]
    }

    /// A term as SMT-LIB spells it.
    pub fn term(&self, width: u32, text: String) -> Bits {
        self.intern(width, text, |out, name, text| writeln!(out, "(define-fun {name} () (_ BitVec {width}) {text})"))
    }

    /// Any value, but the same one for the same key.
    pub fn free(&self, width: u32, key: impl fmt::Display) -> Bits {
        self.intern(width, format!("free {width} {key}"), |out, name, _| {
            writeln!(out, "(declare-const {name} (_ BitVec {width}))")
        })
    }

    /// Any value of which `condition` holds, where `?` stands for it. There must be one.
    pub fn such_that(&self, width: u32, condition: String) -> Bits {
        self.intern(width, condition, |out, name, condition| {
            writeln!(
                out,
                "(declare-const {name} (_ BitVec {width}))\n(assert {})",
                condition.replace('?', &name.to_string())
            )
        })
    }

    /// The result of a function of which nothing is known but its name.
    pub fn unknown(&self, width: u32, name: &str, args: &[Bits]) -> Bits {
        let widths: Vec<String> = args.iter().map(|arg| format!("(_ BitVec {})", arg.width)).collect();
        let declaration = format!("(declare-fun |{name}| ({}) (_ BitVec {width}))\n", widths.join(" "));
        let mut contents = self.0.borrow_mut();
        if !contents.functions.contains(&declaration) {
            contents.text += &declaration;
            contents.functions.push(declaration);
        }
        drop(contents);
        self.apply(width, &format!("|{name}|"), args)
    }

    pub fn has_unknown_functions(&self) -> bool {
        !self.0.borrow().functions.is_empty()
    }

    /// Asks whether a truth can hold, and if so for the values of some terms.
    pub fn text(&self, truth: Bits, shown: &[Bits]) -> String {
        let contents = self.0.borrow();
        let logic = match (contents.has_floats, contents.functions.is_empty()) {
            (false, true) => "QF_BV",
            (false, false) => "QF_UFBV",
            (true, true) => "QF_BVFP",
            (true, false) => "ALL",
        };
        let values: String = shown.iter().map(|term| format!("(get-value ({term}))\n")).collect();
        let start = format!("(set-option :produce-models true)\n(set-logic {logic})\n");
        format!("{start}{}(assert (= {truth} #b1))\n(check-sat)\n{values}", contents.text)
    }

    fn apply(&self, width: u32, function: &str, args: &[Bits]) -> Bits {
        let args: Vec<String> = args.iter().map(Bits::to_string).collect();
        self.term(width, format!("({function} {})", args.join(" ")))
    }

    pub fn constant(&self, width: u32, bits: u64) -> Bits {
        let bits = bits & crate::random::ones(width);
        self.shaped(self.term(width, format!("(_ bv{bits} {width})")), Shape::Constant(bits))
    }

    /// A constant of the width of another term.
    pub fn like(&self, other: Bits, bits: u64) -> Bits {
        self.constant(other.width, bits)
    }

    /// One of SMT-LIB's operations on two vectors of one width, such as `bvadd`.
    pub fn binary(&self, operation: &str, a: Bits, b: Bits) -> Bits {
        self.shaped(self.apply(a.width, operation, &[a, b]), Shape::Binary(operation.into(), a, b))
    }

    /// The same with a constant.
    pub fn with(&self, operation: &str, a: Bits, b: u64) -> Bits {
        self.binary(operation, a, self.like(a, b))
    }

    /// A formula as a bit.
    pub fn truth(&self, formula: impl fmt::Display) -> Bits {
        self.term(1, format!("(ite {formula} #b1 #b0)"))
    }

    /// One of SMT-LIB's comparisons, such as `bvult` or `=`.
    pub fn test(&self, comparison: &str, a: Bits, b: Bits) -> Bits {
        self.shaped(self.truth(format_args!("({comparison} {a} {b})")), Shape::Test(comparison.into(), a, b))
    }

    /// Whether a number is another than `low`, which is its low bits.
    pub fn exceeds(&self, whole: Bits, low: Bits, is_signed: bool) -> Bits {
        let differs = self.test("distinct", whole, self.resize(low, whole.width, is_signed));
        self.shaped(differs, Shape::Exceeds(whole, low.width, is_signed))
    }

    pub fn is(&self, a: Bits, bits: u64) -> Bits {
        self.test("=", a, self.like(a, bits))
    }

    pub fn not(&self, a: Bits) -> Bits {
        self.shaped(self.apply(a.width, "bvnot", &[a]), Shape::Not(a))
    }

    pub fn and(&self, a: Bits, b: Bits) -> Bits {
        self.binary("bvand", a, b)
    }

    pub fn or(&self, a: Bits, b: Bits) -> Bits {
        self.binary("bvor", a, b)
    }

    pub fn any(&self, truths: impl IntoIterator<Item = Bits>) -> Bits {
        truths.into_iter().fold(self.constant(1, 0), |all, truth| self.or(all, truth))
    }

    pub fn choose(&self, condition: Bits, then: Bits, otherwise: Bits) -> Bits {
        // z3 4.8 takes minutes to read a long chain of choices that are macros.
        let term = self.such_that(then.width, format!("(= ? (ite (= {condition} #b1) {then} {otherwise}))"));
        self.shaped(term, Shape::Choose(condition, then, otherwise))
    }

    pub fn extract(&self, a: Bits, first: u32, width: u32) -> Bits {
        if width == a.width {
            return a;
        }
        let term = self.apply(width, &format!("(_ extract {} {first})", first + width - 1), &[a]);
        self.shaped(term, Shape::Extract(a, first))
    }

    pub fn sign(&self, a: Bits) -> Bits {
        self.extract(a, a.width - 1, 1)
    }

    /// Parts side by side, the lowest first.
    pub fn concat(&self, parts: impl IntoIterator<Item = Bits>) -> Bits {
        let join = |low: Bits, high: Bits| {
            self.shaped(self.apply(low.width + high.width, "concat", &[high, low]), Shape::Concat(high, low))
        };
        parts.into_iter().reduce(join).expect("there is a part")
    }

    /// Cuts a number, or widens it.
    pub fn resize(&self, a: Bits, width: u32, is_signed: bool) -> Bits {
        let kind = if is_signed { "sign" } else { "zero" };
        match width.checked_sub(a.width) {
            Some(more @ 1..) => {
                self.shaped(self.apply(width, &format!("(_ {kind}_extend {more})"), &[a]), Shape::Extend(a, is_signed))
            }
            _ => self.extract(a, 0, width),
        }
    }
}

//! Writes SMT-LIB. Every term is a vector of bits, and a truth is one bit. Equal terms are one.

use std::cell::{Ref, RefCell};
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
    /// A signed number without its sign.
    Magnitude(Bits),
}

#[derive(Default)]
pub struct Script(RefCell<Contents>);

#[derive(Default)]
struct Contents {
    text: String,
    terms: FxHashMap<String, Bits>,
    shapes: Vec<Shape>,
    /// The name and the declaration of each unknown function.
    functions: Vec<(String, String)>,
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
            contents.shapes.push(Shape::Opaque);
            new
        })
    }

    pub fn shaped(&self, term: Bits, shape: Shape) -> Bits {
        self.0.borrow_mut().shapes[term.index()] = shape;
        term
    }

    /// Says that a question may be easier for each of these values of a term. The first such variable counts, or else the
    /// first such term.
    pub fn suggest_cases(&self, term: Bits, values: impl Iterator<Item = u64>) {
        let mut contents = self.0.borrow_mut();
        let rank = |term: Bits| match contents.shapes[term.index()] {
            Shape::Constant(_) => 0,
            Shape::Opaque => 2,
            _ => 1,
        };
        if rank(term) > contents.cases.as_ref().map_or(0, |cases| rank(cases.0)) {
            contents.cases = Some((term, values.collect()));
        }
    }

    /// The term that was suggested, and its values.
    pub fn cases(&self) -> Option<(Bits, Vec<u64>)> {
        self.0.borrow().cases.clone()
    }

    /// What each term is made of.
    pub fn shapes(&self) -> Ref<'_, [Shape]> {
        Ref::map(self.0.borrow(), |contents| &contents.shapes[..])
    }

    /// Whether it divides, or multiplies two unknowns. Solvers are slow at that in bits.
    pub fn is_nonlinear(&self) -> bool {
        let shapes = self.shapes();
        let varies = |term: &Bits| !matches!(shapes[term.index()], Shape::Constant(_));
        shapes.iter().any(|shape| match shape {
            Shape::Binary(operation, a, b) if operation == "bvmul" => varies(a) && varies(b),
            Shape::Binary(operation, ..) => operation == "bvudiv" || operation == "bvurem",
            _ => false,
        })
    }

    pub fn has_floats(&self) -> bool {
        self.0.borrow().has_floats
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
        if contents.functions.iter().all(|it| it.1 != declaration) {
            contents.text += &declaration;
            contents.functions.push((name.into(), declaration));
        }
        drop(contents);
        self.apply(width, &format!("|{name}|"), args)
    }

    /// The name of the first one.
    pub fn unknown_function(&self) -> Option<String> {
        self.0.borrow().functions.first().map(|it| it.0.clone())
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
        match self.shapes()[condition.index()] {
            Shape::Constant(0) => return otherwise,
            Shape::Constant(_) => return then,
            _ if then == otherwise => return then,
            _ => {}
        }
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

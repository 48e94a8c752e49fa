//! The operations on floating-point numbers in SMT-LIB. A NaN that is computed is any quiet one.

use gcn_isa::{Opcode as O, Operator, Type};

use super::script::{Bits, Script};
use crate::random::{fraction_bits, ones};

/// A number of one format.
#[derive(Clone, Copy)]
pub struct Float<'a> {
    script: &'a Script,
    ty: Type,
    bits: Bits,
}

/// The conversion to a format.
fn to_format(ty: Type, function: &str) -> String {
    format!("(_ {function} {} {})", ty.scalar_bits() - 1 - fraction_bits(ty), fraction_bits(ty) + 1)
}

impl std::fmt::Display for Float<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "({} {})", to_format(self.ty, "to_fp"), self.bits)
    }
}

impl<'a> Float<'a> {
    pub fn new(script: &'a Script, ty: Type, bits: Bits) -> Self {
        Self { script, ty: ty.scalar(), bits }
    }

    fn magnitude(self) -> Bits {
        self.script.extract(self.bits, 0, self.bits.width - 1)
    }

    fn infinity(self) -> Bits {
        self.script.like(self.magnitude(), !ones(fraction_bits(self.ty)))
    }

    fn quiet_bit(self) -> u32 {
        fraction_bits(self.ty) - 1
    }

    pub fn is_nan(self) -> Bits {
        self.script.test("bvugt", self.magnitude(), self.infinity())
    }

    pub fn is_signalling(self) -> Bits {
        self.script.and(self.is_nan(), self.script.not(self.script.extract(self.bits, self.quiet_bit(), 1)))
    }

    pub fn is_zero(self) -> Bits {
        self.script.is(self.magnitude(), 0)
    }

    pub fn is_denormal(self) -> Bits {
        let s = self.script;
        s.and(
            s.not(self.is_zero()),
            s.test("bvule", self.magnitude(), s.like(self.magnitude(), ones(fraction_bits(self.ty)))),
        )
    }

    fn quieted(self) -> Bits {
        self.script.choose(self.is_nan(), self.script.with("bvor", self.bits, 1 << self.quiet_bit()), self.bits)
    }

    /// A bit for each class, in the order of `fclass`.
    fn classes(self) -> Bits {
        let s = self.script;
        let is_infinite = s.test("=", self.magnitude(), self.infinity());
        let is_normal = s.not(s.any([self.is_nan(), is_infinite, self.is_denormal(), self.is_zero()]));
        let sizes = [is_infinite, is_normal, self.is_denormal(), self.is_zero()];
        let negative = sizes.map(|size| s.and(size, s.sign(self.bits)));
        let positive = sizes.map(|size| s.and(size, s.not(s.sign(self.bits))));
        let nans = [self.is_signalling(), s.and(self.is_nan(), s.not(self.is_signalling()))];
        s.concat(nans.into_iter().chain(negative).chain(positive.into_iter().rev()))
    }

    /// `a` is less, or -0 where `b` is +0.
    fn precedes(a: Self, b: Self) -> Bits {
        let s = a.script;
        s.or(s.truth(format!("(fp.lt {a} {b})")), s.and(s.truth(format!("(fp.eq {a} {b})")), s.sign(a.bits)))
    }

    fn extreme(opcode: O, a: Self, b: Self) -> Self {
        let s = a.script;
        let a_wins =
            if matches!(opcode, O::G_FMINNUM | O::G_FMINIMUM) { Self::precedes(a, b) } else { Self::precedes(b, a) };
        let takes_a = match opcode {
            O::G_FMINIMUM | O::G_FMAXIMUM => s.or(a.is_nan(), a_wins),
            _ => s.or(a.is_signalling(), s.and(s.not(s.or(b.is_signalling(), a.is_nan())), s.or(a_wins, b.is_nan()))),
        };
        Self { bits: Self { bits: s.choose(takes_a, a.bits, b.bits), ..a }.quieted(), ..a }
    }
}

/// The bits of a number that SMT-LIB spells.
fn computed(s: &Script, ty: Type, number: &str) -> Bits {
    let bits = format!("({} ?)", to_format(ty, "to_fp"));
    let quiet = fraction_bits(ty) - 1;
    let is_quiet = format!("(= ((_ extract {quiet} {quiet}) ?) #b1)");
    s.such_that(ty.bits(), format!("(and (= {bits} {number}) (=> (fp.isNaN {bits}) {is_quiet}))"))
}

/// For a conversion to an integer, whether the number is below its range, above it, or no number.
pub fn out_of_range(s: &Script, Operator { opcode, ty, result }: Operator, a: Bits) -> [Bits; 3] {
    let a = Float::new(s, ty, a);
    let span = 2f64.powi(result.bits() as i32);
    let (least, end) =
        if matches!(opcode, O::G_FPTOSI | O::G_FPTOSI_SAT) { (-span / 2.0, span / 2.0) } else { (0.0, span) };
    let whole = format!("({} RNE (fp.roundToIntegral RTZ {a}))", to_format(Type::F64, "to_fp"));
    let limit = |limit: f64| Float::new(s, Type::F64, s.constant(64, limit.to_bits()));
    [
        s.truth(format!("(fp.lt {whole} {})", limit(least))),
        s.truth(format!("(fp.geq {whole} {})", limit(end))),
        a.is_nan(),
    ]
}

pub fn bits(s: &Script, operator: Operator, args: &[Bits]) -> Option<Bits> {
    let Operator { opcode, ty, result } = operator;
    let [a, b, c] = [0, 1, 2].map(|index| Float::new(s, ty, args[index.min(args.len() - 1)]));
    let number = |text: String| computed(s, result, &text);
    let ordered = |comparison: &str| s.truth(format!("(fp.{comparison} {a} {b})"));
    let rounded = |mode: &str| number(format!("(fp.roundToIntegral {mode} {a})"));
    Some(match opcode {
        O::G_FADD | O::G_FSUB | O::G_FMUL | O::G_FDIV => {
            // One order for both lets the solver see that they commute.
            let [a, b] =
                if matches!(opcode, O::G_FADD | O::G_FMUL) && b.to_string() < a.to_string() { [b, a] } else { [a, b] };
            number(format!("(fp.{} RNE {a} {b})", opcode.name()[3..].to_lowercase()))
        }
        O::G_FMA => number(format!("(fp.fma RNE {a} {b} {c})")),
        O::G_FSQRT => number(format!("(fp.sqrt RNE {a})")),
        O::G_FNEG => s.with("bvxor", a.bits, 1 << (ty.bits() - 1)),
        O::G_FABS => s.concat([a.magnitude(), s.constant(1, 0)]),
        O::G_FCOPYSIGN => s.concat([a.magnitude(), s.sign(b.bits)]),
        O::G_FCANONICALIZE => a.quieted(),
        O::G_FMINNUM | O::G_FMAXNUM | O::G_FMINIMUM | O::G_FMAXIMUM => Float::extreme(opcode, a, b).bits,
        O::G_FMED3 => {
            let (least, most) = (|a, b| Float::extreme(O::G_FMINNUM, a, b), |a, b| Float::extreme(O::G_FMAXNUM, a, b));
            let median = most(least(a, b), least(most(a, b), c));
            s.choose(s.any([a, b, c].map(Float::is_nan)), least(least(a, b), c).bits, median.bits)
        }
        O::G_FFLOOR => rounded("RTN"),
        O::G_FCEIL => rounded("RTP"),
        O::G_FTRUNC => rounded("RTZ"),
        O::G_FRINT => rounded("RNE"),
        O::G_FROUND => rounded("RNA"),
        O::G_FOEQ => ordered("eq"),
        O::G_FOLT => ordered("lt"),
        O::G_FOLE => ordered("leq"),
        O::G_FOGT => ordered("gt"),
        O::G_FOGE => ordered("geq"),
        O::G_FONE => s.or(ordered("lt"), ordered("gt")),
        O::G_FUNO => s.or(a.is_nan(), b.is_nan()),
        O::G_FORD | O::G_FUEQ | O::G_FUNE | O::G_FULT | O::G_FULE | O::G_FUGT | O::G_FUGE => {
            let opposites = [
                (O::G_FORD, O::G_FUNO),
                (O::G_FUEQ, O::G_FONE),
                (O::G_FUNE, O::G_FOEQ),
                (O::G_FULT, O::G_FOGE),
                (O::G_FULE, O::G_FOGT),
                (O::G_FUGT, O::G_FOLE),
                (O::G_FUGE, O::G_FOLT),
            ];
            let (_, opcode) = opposites.into_iter().find(|pair| pair.0 == opcode)?;
            s.not(bits(s, Operator { opcode, ..operator }, args)?)
        }
        O::G_FCLASS => s.not(s.is(s.and(a.classes(), s.extract(args[1], 0, 10)), 0)),
        O::G_FPEXT | O::G_FPTRUNC => number(format!("({} RNE {a})", to_format(result, "to_fp"))),
        O::G_SITOFP => {
            number(format!("({} RNE {})", to_format(result, "to_fp"), s.resize(args[0], ty.bits() + 1, true)))
        }
        O::G_UITOFP => {
            number(format!("({} RNE {})", to_format(result, "to_fp"), s.resize(args[0], ty.bits() + 1, false)))
        }
        O::G_FPTOSI | O::G_FPTOUI | O::G_FPTOSI_SAT | O::G_FPTOUI_SAT => {
            let is_signed = matches!(opcode, O::G_FPTOSI | O::G_FPTOSI_SAT);
            let width = result.bits();
            let within = s.term(width, format!("((_ fp.to_{}bv {width}) RTZ {a})", if is_signed { 's' } else { 'u' }));
            let most = s.constant(width, ones(width - u32::from(is_signed)));
            let [is_below, is_above, is_nan] = out_of_range(s, operator, a.bits);
            s.choose(is_nan, s.constant(width, 0), s.choose(is_below, s.not(most), s.choose(is_above, most, within)))
        }
        _ => return None,
    })
}

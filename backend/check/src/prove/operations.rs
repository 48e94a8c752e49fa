//! The pure operations in SMT-LIB. A test holds each to the constant folder.

use gcn_codegen::semantics::Operators;
use gcn_isa::{Opcode as O, Operator};

use super::floats;
use super::script::{Bits, Script, Shape};

/// A result, and whether it is poison.
#[derive(Clone, Copy)]
pub struct Outcome {
    pub bits: Bits,
    pub is_poison: Bits,
}

/// What an operation gives, unless it is not pure.
pub fn outcome(script: &Script, operators: &Operators, operator: Operator, args: &[Bits]) -> Option<Outcome> {
    let name = operator.opcode.name().strip_prefix("G_")?.to_lowercase();
    let signature = &operators.get(&name).filter(|it| it.is_pure)?.signature;
    let lanes = if (0..args.len()).any(|index| signature.takes_by_element(index)) { operator.ty.lanes() } else { 1 };
    if lanes == 1 {
        return Some(of_scalars(script, operator, args));
    }

    let scalar = Operator { ty: operator.ty.scalar(), result: operator.result.scalar(), ..operator };
    let element = |lane: u32| {
        let part = |(index, &arg): (usize, &Bits)| match signature.takes_by_element(index) {
            // The amount of a shift may be a word that holds one for each element.
            true => script.extract(arg, lane * operator.ty.scalar_bits(), operator.ty.scalar_bits()),
            false => arg,
        };
        of_scalars(script, scalar, &args.iter().enumerate().map(part).collect::<Vec<_>>())
    };
    let elements: Vec<Outcome> = (0..lanes).map(element).collect();
    let is_poison = script.any(elements.iter().map(|it| it.is_poison));
    Some(Outcome { bits: script.concat(elements.iter().map(|it| it.bits)), is_poison })
}

fn of_scalars(s: &Script, operator: Operator, args: &[Bits]) -> Outcome {
    let Operator { opcode, ty, result } = operator;
    let bits = integer(s, opcode, result.bits(), args)
        .or_else(|| hardware(s, opcode, args))
        .or_else(|| floats::bits(s, operator, args))
        .unwrap_or_else(|| s.unknown(result.bits(), &format!("{opcode} {ty} {result}"), args));
    let is_poison = match (opcode, args) {
        (O::G_SHL | O::G_LSHR | O::G_ASHR, &[a, by]) => {
            s.test("bvuge", s.resize(by, 64, false), s.constant(64, a.width.into()))
        }
        (O::G_UDIV | O::G_UREM, &[_, b]) => s.is(b, 0),
        (O::G_SDIV | O::G_SREM, &[a, b]) => s.or(s.is(b, 0), s.and(s.is(a, 1 << (a.width - 1)), s.is(b, u64::MAX))),
        (O::G_FPTOSI | O::G_FPTOUI, &[a]) => s.any(floats::out_of_range(s, operator, a)),
        _ => s.constant(1, 0),
    };
    Outcome { bits, is_poison }
}

/// Whether a sum, a difference, a product or a left shift wraps.
pub fn wraps(s: &Script, opcode: O, args: &[Bits], is_signed: bool) -> Option<Bits> {
    let &[a, b] = args else { return None };
    let exact = |operation, width| {
        let whole = s.binary(operation, s.resize(a, width, is_signed), s.resize(b, width, is_signed));
        s.test("distinct", whole, s.resize(s.binary(operation, a, b), width, is_signed))
    };
    Some(match opcode {
        O::G_ADD => exact("bvadd", a.width + 1),
        O::G_SUB => exact("bvsub", a.width + 1),
        O::G_MUL => exact("bvmul", 2 * a.width),
        O::G_SHL => {
            let by = amount(s, a, b);
            s.test("distinct", s.binary(if is_signed { "bvashr" } else { "bvlshr" }, s.binary("bvshl", a, by), by), a)
        }
        _ => return None,
    })
}

/// The amount of a shift of `a`, modulo its width.
fn amount(s: &Script, a: Bits, by: Bits) -> Bits {
    s.suggest_cases(by, 0..a.width.into());
    s.with("bvand", s.resize(by, a.width, false), u64::from(a.width) - 1)
}

/// Narrows a number, which has a sign or not, to the nearest that has one or not.
fn saturate(s: &Script, a: Bits, from_signed: bool, width: u32, to_signed: bool) -> Bits {
    let wide = s.resize(a, a.width + 1, from_signed);
    let most = s.constant(width, crate::random::ones(width - u32::from(to_signed)));
    let least = s.not(most);
    let is_beyond = |comparison, limit| s.test(comparison, wide, s.resize(limit, wide.width, to_signed));
    s.choose(is_beyond("bvsgt", most), most, s.choose(is_beyond("bvslt", least), least, s.extract(a, 0, width)))
}

/// Negates a number if another is negative.
fn with_sign_of(s: &Script, other: Bits, a: Bits) -> Bits {
    s.choose(s.sign(other), s.binary("bvsub", s.like(a, 0), a), a)
}

fn magnitude(s: &Script, a: Bits) -> Bits {
    s.shaped(with_sign_of(s, a, a), Shape::Magnitude(a))
}

fn bits_of(s: &Script, a: Bits) -> impl DoubleEndedIterator<Item = Bits> {
    (0..a.width).map(move |bit| s.extract(a, bit, 1))
}

/// How many bits are set.
pub fn population(s: &Script, a: Bits) -> Bits {
    // Sums of a few bits are much easier for a solver.
    let narrow = bits_of(s, a).map(|bit| s.resize(bit, a.width.ilog2() + 1, false));
    s.resize(narrow.reduce(|sum, bit| s.binary("bvadd", sum, bit)).expect("it has a bit"), a.width, false)
}

/// The position of the first bit that is set, or their number.
fn first_set(s: &Script, bits: impl Iterator<Item = Bits>, width: u32) -> Bits {
    let bits: Vec<Bits> = bits.collect();
    let none = s.constant(width, bits.len() as u64);
    bits.iter().enumerate().rfold(none, |later, (at, &bit)| s.choose(bit, s.constant(width, at as u64), later))
}

fn high_product(s: &Script, a: Bits, b: Bits, is_signed: bool) -> Bits {
    let wide = |it| s.resize(it, 2 * a.width, is_signed);
    s.extract(s.binary("bvmul", wide(a), wide(b)), a.width, a.width)
}

fn integer(s: &Script, opcode: O, width: u32, args: &[Bits]) -> Option<Bits> {
    let a = *args.first()?;
    let b = args.get(1).copied().unwrap_or(a);
    let smt_name = || format!("bv{}", opcode.name()[2..].to_lowercase());
    let either = |comparison| s.choose(s.test(comparison, a, b), a, b);
    let saturating = |operation, is_signed| {
        let wide = |it| s.resize(it, a.width + 2, is_signed);
        saturate(s, s.binary(operation, wide(a), wide(b)), true, width, is_signed)
    };
    let funnel = || (s.concat([b, a]), s.resize(amount(s, a, args[2]), 2 * a.width, false));
    Some(match opcode {
        O::G_ADD | O::G_SUB | O::G_MUL | O::G_AND | O::G_OR | O::G_XOR => s.binary(&smt_name(), a, b),
        O::G_UDIV | O::G_UREM => s.binary(&smt_name(), a, b),
        O::G_SDIV => with_sign_of(s, a, with_sign_of(s, b, s.binary("bvudiv", magnitude(s, a), magnitude(s, b)))),
        O::G_SREM => with_sign_of(s, a, s.binary("bvurem", magnitude(s, a), magnitude(s, b))),
        O::G_SHL | O::G_LSHR | O::G_ASHR => s.binary(&smt_name(), a, amount(s, a, b)),
        O::G_SLT | O::G_SLE | O::G_SGT | O::G_SGE | O::G_ULT | O::G_ULE | O::G_UGT | O::G_UGE => {
            s.test(&smt_name(), a, b)
        }
        O::G_EQ => s.test("=", a, b),
        O::G_NE => s.test("distinct", a, b),
        O::G_UMULH | O::G_SMULH => high_product(s, a, b, opcode == O::G_SMULH),
        O::G_UADDSAT | O::G_SADDSAT => saturating("bvadd", opcode == O::G_SADDSAT),
        O::G_USUBSAT | O::G_SSUBSAT => saturating("bvsub", opcode == O::G_SSUBSAT),
        O::G_SMIN => either("bvslt"),
        O::G_SMAX => either("bvsgt"),
        O::G_UMIN => either("bvult"),
        O::G_UMAX => either("bvugt"),
        O::G_IABS => magnitude(s, a),
        O::G_FSHL => s.extract(s.binary("bvshl", funnel().0, funnel().1), width, width),
        O::G_FSHR => s.extract(s.binary("bvlshr", funnel().0, funnel().1), 0, width),
        O::G_CTPOP => {
            s.suggest_cases(a, (0..a.width).map(|bit| 1 << bit));
            population(s, a)
        }
        O::G_CTLZ => s.shaped(first_set(s, bits_of(s, a).rev(), width), Shape::LeadingZeros(a)),
        O::G_CTTZ => first_set(s, bits_of(s, a), width),
        O::G_BITREVERSE => s.concat(bits_of(s, a).rev()),
        O::G_BSWAP if width >= 8 => s.concat((0..width / 8).rev().map(|byte| s.extract(a, 8 * byte, 8))),
        O::G_SELECT => s.choose(a, b, args[2]),
        O::G_ZEXT | O::G_TRUNC | O::G_BITCAST | O::G_LOW_HALF => s.resize(a, width, false),
        O::G_SEXT => s.resize(a, width, true),
        O::G_TRUNC_USAT => saturate(s, a, false, width, false),
        O::G_TRUNC_SSAT => saturate(s, a, true, width, true),
        O::G_TRUNC_SUSAT => saturate(s, a, true, width, false),
        O::G_PACK => s.concat([a, b]),
        O::G_HIGH_HALF => s.extract(a, width, width),
        _ => return None,
    })
}

/// `count` bits of `a` from `offset` on, where `count` may be its whole width.
fn field(s: &Script, a: Bits, offset: Bits, count: Bits, is_signed: bool) -> Bits {
    let shift = if is_signed { "bvashr" } else { "bvlshr" };
    let spare = s.binary("bvsub", s.like(a, a.width.into()), count);
    let at_top = s.binary("bvshl", s.binary(shift, a, amount(s, a, offset)), spare);
    s.binary(shift, at_top, spare)
}

/// A signed sum of the products of elements of some width. Each source comes with whether its elements are signed.
fn signed_dot(s: &Script, width: u32, sources: [(Bits, Bits); 2], addend: Bits, is_clamped: Bits) -> Bits {
    let wide = addend.width + 1;
    let mut sum = s.resize(addend, wide, true);
    for first in (0..addend.width).step_by(width as usize) {
        let [a, b] = sources.map(|(source, is_signed)| {
            let element = s.extract(source, first, width);
            s.choose(is_signed, s.resize(element, wide, true), s.resize(element, wide, false))
        });
        sum = s.binary("bvadd", sum, s.binary("bvmul", a, b));
    }
    s.choose(is_clamped, saturate(s, sum, true, addend.width, true), s.extract(sum, 0, addend.width))
}

fn hardware(s: &Script, opcode: O, args: &[Bits]) -> Option<Bits> {
    Some(match (opcode, args) {
        (O::G_CVT_PK_I16 | O::G_CVT_PK_U16, _) => {
            let is_signed = opcode == O::G_CVT_PK_I16;
            s.concat(args.iter().map(|&it| saturate(s, it, is_signed, 16, is_signed)))
        }
        (O::G_MUL_U24 | O::G_MUL_I24 | O::G_MULHI_U24 | O::G_MULHI_I24, &[a, b]) => {
            let is_signed = matches!(opcode, O::G_MUL_I24 | O::G_MULHI_I24);
            let [a, b] = [a, b].map(|it| s.resize(s.extract(it, 0, 24), 32, is_signed));
            if matches!(opcode, O::G_MUL_U24 | O::G_MUL_I24) {
                s.binary("bvmul", a, b)
            } else {
                high_product(s, a, b, is_signed)
            }
        }
        (O::G_SDOT4 | O::G_SDOT8, &[a, b, addend, is_clamped]) => {
            let yes = s.constant(1, 1);
            signed_dot(s, if opcode == O::G_SDOT4 { 8 } else { 4 }, [(a, yes), (b, yes)], addend, is_clamped)
        }
        (O::G_SUDOT4 | O::G_SUDOT8, &[a_is_signed, a, b_is_signed, b, addend, is_clamped]) => {
            let width = if opcode == O::G_SUDOT4 { 8 } else { 4 };
            signed_dot(s, width, [(a, a_is_signed), (b, b_is_signed)], addend, is_clamped)
        }
        (O::G_UBFE | O::G_SBFE, &[a, offset, count]) => field(s, a, offset, amount(s, a, count), opcode == O::G_SBFE),
        (O::G_UBFE_PACKED | O::G_SBFE_PACKED, &[a, both]) => {
            let count = s.extract(both, 16, 7);
            let most = s.constant(7, a.width.into());
            let count = s.resize(s.choose(s.test("bvult", count, most), count, most), a.width, false);
            field(s, a, both, count, opcode == O::G_SBFE_PACKED)
        }
        (O::G_SFFBH, &[a]) => {
            let differing = s.binary("bvxor", a, s.resize(s.sign(a), a.width, true));
            s.choose(s.is(differing, 0), s.constant(32, u64::MAX), first_set(s, bits_of(s, differing).rev(), 32))
        }
        (O::G_PERM, &[a, b, choices]) => {
            let bytes = s.concat([b, a]);
            let option = |choice: u32| match choice {
                0..8 => s.extract(bytes, 8 * choice, 8),
                8..12 => s.resize(s.extract(bytes, 16 * (choice - 8) + 15, 1), 8, true),
                _ => s.constant(8, 0),
            };
            let pick = |by| {
                (0..13)
                    .fold(s.constant(8, 0xff), |rest, choice| s.choose(s.is(by, choice.into()), option(choice), rest))
            };
            s.concat((0..4).map(|byte| pick(s.extract(choices, 8 * byte, 8))))
        }
        (O::G_ALIGNBYTE, &[a, b, count]) => {
            let by = s.resize(s.concat([s.constant(3, 0), s.extract(count, 0, 2)]), 64, false);
            s.extract(s.binary("bvlshr", s.concat([b, a]), by), 0, 32)
        }
        (O::G_BITOP3, &[a, b, c, table]) => (0..8).fold(s.like(a, 0), |all, row| {
            let term = |value, bit: u32| if row & bit != 0 { value } else { s.not(value) };
            let is_chosen = s.resize(s.extract(table, row, 1), a.width, true);
            s.or(all, s.and(s.and(term(a, 4), term(b, 2)), s.and(term(c, 1), is_chosen)))
        }),
        _ => return None,
    })
}

//! Checks the operations against known values, the host's arithmetic and identities.

use super::{Bf16, F16, Float, Scalar, fold};
use crate::{Opcode, Type, eval};

/// A seeded stream of well-mixed bits.
fn random(count: usize) -> impl Iterator<Item = u64> {
    (1..=count as u64).map(|index| {
        let mixed = index.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb)
    })
}

fn check_short<F: Float>() {
    for bits in (0..F::INFINITY).flat_map(|bits| [bits, bits | F::SIGN]) {
        let value = F::of(bits).wide();
        let next = F::of(bits + 1).wide();
        assert_eq!(F::nearest(value).bits(), bits);
        if next.is_finite() {
            let tie = (value + next) / 2.0;
            let around = [tie.to_bits() - 1, tie.to_bits(), tie.to_bits() + 1];
            assert_eq!(around.map(|wide| F::nearest(f64::of(wide)).bits()), [bits, bits + (bits & 1), bits + 1]);
        }
    }
    assert_eq!(F::nearest(1e300).bits(), F::INFINITY);
    assert!(F::nearest(f64::NAN).wide().is_nan());
}

#[test]
fn short_floats_round_to_nearest_even() {
    check_short::<F16>();
    check_short::<Bf16>();
    assert_eq!([0x3c00, 0x7bff, 1].map(|bits| F16::of(bits).wide()), [1.0, 65504.0, 2f64.powi(-24)]);
    assert_eq!([65519.9, 65520.0].map(|value| F16::nearest(value).bits()), [0x7bff, 0x7c00]);
    assert_eq!(Bf16::of(0xc049).wide(), f32::from_bits(0xc049_0000).into());
}

#[test]
fn a_tiny_addend_breaks_a_tie_in_fma() {
    let [a, b, tiny] = [1.0625, 1.0625, 1e-30].map(Bf16::nearest);
    assert_eq!([tiny, eval::fneg(tiny)].map(|c| eval::fma(a, b, c).wide()), [1.132_812_5, 1.125]);
}

/// The sequence that compilers emit for a correctly rounded division.
fn divide<F: Float>(numerator: F, denominator: F) -> F {
    let below = eval::div_scale_value(denominator, denominator, numerator);
    let above = eval::div_scale_value(numerator, denominator, numerator);
    let residue = |estimate, target| eval::fma(eval::fneg(below), estimate, target);
    let refine = |inverse| eval::fma(residue(inverse, F::nearest(1.0)), inverse, inverse);
    let inverse = refine(refine(eval::rcp(below)));
    let first = eval::fmul(above, inverse);
    let second = eval::fma(residue(first, above), inverse, first);
    let scaled = eval::div_scale_flag(numerator, denominator, numerator);
    eval::div_fixup(eval::div_fmas(residue(second, above), inverse, second, scaled), denominator, numerator)
}

fn check_division<F: Float>() {
    let one = F::nearest(1.0).bits();
    let edges = [0, 1, 3, F::QUIET, 2 * F::QUIET, one, one + 1, F::INFINITY - 1, F::INFINITY, F::INFINITY | 1];
    let values: Vec<F> = random(600).map(|bits| bits >> (64 - F::BITS)).chain(edges).map(F::of).collect();
    for (&numerator, &denominator) in values.iter().flat_map(|a| values.iter().map(move |b| (a, b))) {
        let found = divide(numerator, denominator);
        let exact = eval::fdiv(numerator, denominator);
        let agrees = found.bits() == exact.bits() || (found.is_nan() && exact.is_nan());
        assert!(agrees, "{:e} / {:e} gives {:e}", numerator.wide(), denominator.wide(), found.wide());
    }
}

#[test]
fn the_division_helpers_round_correctly() {
    check_division::<f32>();
    check_division::<f64>();
}

#[test]
fn integers_convert_with_one_rounding() {
    for bits in random(2000).flat_map(|bits| [bits, bits >> 40 << 39 | 1]) {
        assert_eq!(eval::uitofp::<u64, f32>(bits), bits as f32);
        assert_eq!(eval::sitofp::<u64, f32>(bits), bits as i64 as f32);
        assert_eq!(eval::sitofp::<u64, f64>(bits), bits as i64 as f64);
    }
}

#[test]
fn extremes_follow_the_nan_and_zero_rules() {
    let quiet = f32::NAN;
    let signalling = f32::from_bits(0x7f80_0001);
    assert_eq!([eval::fminnum(quiet, 1.0), eval::fmaxnum(1.0, quiet)], [1.0, 1.0]);
    assert_eq!(eval::fminnum(1.0, signalling).to_bits(), 0x7fc0_0001);
    assert!(eval::fminimum(1.0, quiet).is_nan() && eval::fmaximum(quiet, 1.0).is_nan());
    assert_eq!([eval::fminnum(0.0, -0.0), eval::fmaxnum(-0.0, 0.0)].map(f32::to_bits), [1 << 31, 0]);
    assert_eq!([eval::fmed3(3.0, 1.0, 2.0), eval::fmed3(3.0, quiet, 2.0)], [2.0, 2.0]);
}

#[test]
fn each_number_is_in_one_class() {
    let negative = [f32::NEG_INFINITY, -1.0, -1e-40, -0.0];
    let values = [f32::from_bits(0x7f80_0001), f32::NAN].into_iter().chain(negative);
    for (class, value) in values.chain(negative.into_iter().rev().map(f32::abs)).enumerate() {
        assert!(eval::fclass(value, 1 << class) && !eval::fclass(value, !(1 << class)), "{value}");
    }
}

#[test]
fn parts_of_numbers() {
    assert_eq!((eval::frexp_mant(-1e-40f32), eval::frexp_exp::<f32, u32>(1e-40) as i32), (-0.544_448_85, -132));
    assert_eq!(eval::ldexp(f64::from_bits(1), 2097), 2f64.powi(1023));
    assert_eq!(eval::ldexp(1.5f64, -1074i32 as u32).to_bits(), 2);
    assert_eq!(eval::fract(-1e-20f32).to_bits(), 0x3f7f_ffff);
    assert_eq!(eval::trig_preop(1.0, 0) + eval::trig_preop(1.0, 1), std::f64::consts::FRAC_2_PI);
    assert_eq!([0.25f32, 0.5, -0.25, 1e30].map(eval::sin), [1.0, 0.0, -1.0, 0.0]);
    assert_eq!([0.0f32, 0.25, -0.5].map(eval::cos), [1.0, 0.0, -1.0]);
    assert_eq!(eval::cvt_pkrtz(1e9, -1.000_9).bits(), 0xbc00_7bff);
    assert_eq!([eval::rcp(1e-39f32), eval::exp2(-130f32)], [f32::INFINITY, 0.0]);
}

#[test]
fn bits_and_bytes() {
    assert_eq!(eval::perm(0x8877_6655, 0x4433_2211, 0x0b0c_0700), 0xff00_8811);
    assert_eq!([eval::ubfe(0xabcdu32, 4, 8), eval::sbfe(0xabcdu32, 4, 8), eval::sbfe(!0, 4, 32)], [0xbc, !0x43, 0]);
    assert_eq!(eval::sbfe_packed(1u64 << 63, 0x40_0020), !0x7fff_ffff);
    assert_eq!([0, !0, 1, 0xc000_0000u32].map(eval::sffbh), [!0, !0, 31, 2]);
    assert_eq!([0, 8].map(|amount| eval::fshr(0x12u32, 0x3456, amount)), [0x3456, 0x1200_0034]);
    assert_eq!([0, 8].map(|amount| eval::fshl(0x12u32, 0x3400_0000, amount)), [0x12, 0x1234]);
    assert_eq!(eval::bitop3(0xf0u8, 0xcc, 0xaa, 0x96), 0x96);
    assert_eq!([eval::s_wqm(0x1020u32), eval::s_quadmask(0x1020u32)], [0xf0f0, 0b1010]);
    assert_eq!([eval::mul_i24(0x7fff_ffff, 2), eval::mulhi_u24(!0, !0)], [!1, 0xffff]);
    assert_eq!([eval::sad_u8(0x0105, 0x0300, 1), eval::msad_u8(0x0105, 0x0300, 1)], [8, 3]);
    assert_eq!(eval::sudot4(true, 0x02ff, false, 0x03ff, 0, false) as i32, -249);
    assert_eq!([false, true].map(|clamp| eval::udot8(2, 1, !0, clamp)), [1, !0]);
}

#[test]
fn fold_works_on_scalars_and_by_element() {
    let pair = Type::I16.with_lanes(2);
    assert_eq!(fold(Opcode::G_ADD, Type::I8, Type::I8, &[200, 100]), Some(44));
    assert_eq!(fold(Opcode::G_SLT, Type::I16, Type::I1, &[0x8000, 0]), Some(1));
    assert_eq!(fold(Opcode::G_SEXT, Type::I1, Type::I32, &[1]), Some(0xffff_ffff));
    assert_eq!(fold(Opcode::G_SHL, pair, pair, &[0x8001_0001, 0x0001_0004]), Some(0x0002_0010));
    assert_eq!(fold(Opcode::G_SELECT, pair, pair, &[1, 0x1_0002, 0]), Some(0x1_0002));
    assert_eq!(fold(Opcode::G_HIGH_HALF, pair, Type::I16, &[0x1_0002]), Some(1));
    assert_eq!(fold(Opcode::G_FSUB, Type::F16, Type::F16, &[0x7c00, 0x7c00]), Some(0x7e00));
    assert_eq!(fold(Opcode::G_FNEG, Type::F16, Type::F16, &[0x7c01]), Some(0xfc01));
}

#[test]
fn fold_declines_poison_and_what_it_cannot_compute() {
    assert_eq!(fold(Opcode::G_SHL, Type::I32, Type::I32, &[1, 32]), None);
    assert_eq!(fold(Opcode::G_SDIV, Type::I8, Type::I8, &[0x80, 0xff]), None);
    assert_eq!(fold(Opcode::G_FPTOUI, Type::F32, Type::I8, &[256f32.bits()]), None);
    assert_eq!(fold(Opcode::G_FPTOUI, Type::F32, Type::I8, &[(-0.5f32).bits()]), Some(0));
    assert_eq!(fold(Opcode::G_ADD, Type::int(24), Type::int(24), &[1, 2]), None);
    assert_eq!(fold(Opcode::G_ADD, Type::I32, Type::I32, &[1]), None);
    assert_eq!(fold(Opcode::V_ADD_F32, Type::F32, Type::F32, &[0, 0]), None);
}

//! The integer operations of `defs/generic/pure-hardware.td`.

use super::{Int, Scalar, ashr, ctlz, lshr, trunc_ssat, trunc_usat};

operations! {
    fn cvt_pk_i16(low: u32, high: u32) -> [u16; 2] { [trunc_ssat(low), trunc_ssat(high)] }
    fn cvt_pk_u16(low: u32, high: u32) -> [u16; 2] { [trunc_usat(low), trunc_usat(high)] }

    fn mul_u24(a: u32, b: u32) -> u32 { product_of_24_bits(a, b, false) as u32 }
    fn mul_i24(a: u32, b: u32) -> u32 { product_of_24_bits(a, b, true) as u32 }
    fn mulhi_u24(a: u32, b: u32) -> u32 { (product_of_24_bits(a, b, false) >> 32) as u32 }
    fn mulhi_i24(a: u32, b: u32) -> u32 { (product_of_24_bits(a, b, true) >> 32) as u32 }

    fn ubfe<I: Int>(a: I, offset: u32, width: u32) -> I { unsigned_field(a, offset, width % I::BITS) }
    fn sbfe<I: Int>(a: I, offset: u32, width: u32) -> I { signed_field(a, offset, width % I::BITS) }
    fn ubfe_packed<I: Int>(a: I, field: u32) -> I { unsigned_field(a, field, (field >> 16 & 127).min(I::BITS)) }
    fn sbfe_packed<I: Int>(a: I, field: u32) -> I { signed_field(a, field, (field >> 16 & 127).min(I::BITS)) }

    fn sffbh<I: Int>(a: I) -> u32 {
        let differing = I::of((a.signed() ^ a.signed() >> 63) as u64);
        if differing.bits() == 0 { u32::MAX } else { ctlz(differing).bits() as u32 }
    }
    fn perm(a: u32, b: u32, c: u32) -> u32 {
        let bytes = [b, a].bits();
        u32::from_le_bytes(c.to_le_bytes().map(|choice| match choice {
            0..8 => (bytes >> (8 * choice)) as u8,
            8..12 => 0xff * (bytes >> (16 * (choice - 8) + 15) & 1) as u8,
            12 => 0,
            _ => 0xff,
        }))
    }
    fn alignbyte(a: u32, b: u32, c: u32) -> u32 { ([b, a].bits() >> (c % 4 * 8)) as u32 }
    fn bitop3<I: Int>(a: I, b: I, c: I, table: u32) -> I {
        let term = |value: I, is_set: u32| if is_set != 0 { value.bits() } else { !value.bits() };
        let rows = (0..8).filter(|row| table >> row & 1 != 0);
        I::of(rows.fold(0, |bits, row| bits | term(a, row & 4) & term(b, row & 2) & term(c, row & 1)))
    }
    fn prng_b32(a: u32) -> u32 { a << 1 ^ ((a >> 31) * 197) }

    fn s_bitreplicate(a: u32) -> u64 { (0..32).fold(0, |bits, bit| bits | (u64::from(a >> bit & 1) * 3) << (2 * bit)) }
    fn s_quadmask<I: Int>(a: I) -> I { I::of(occupied_quads(a).fold(0, |bits, quad| bits | 1 << quad)) }
    fn s_wqm<I: Int>(a: I) -> I { I::of(occupied_quads(a).fold(0, |bits, quad| bits | 15 << (4 * quad))) }

    fn lerp(a: u32, b: u32, c: u32) -> u32 {
        let byte = |word, index| element(word, 8, index, false);
        let average = |index| (byte(a, index) + byte(b, index) + byte(c, index) % 2) / 2;
        (0..4).fold(0, |bytes, index| bytes | (average(index) as u32) << (8 * index))
    }
    fn sad_u8(a: u32, b: u32, c: u32) -> u32 { c.wrapping_add(distances(a, b, 8, false)) }
    fn sad_hi_u8(a: u32, b: u32, c: u32) -> u32 { c.wrapping_add(distances(a, b, 8, false) << 16) }
    fn sad_u16(a: u32, b: u32, c: u32) -> u32 { c.wrapping_add(distances(a, b, 16, false)) }
    fn msad_u8(a: u32, b: u32, c: u32) -> u32 { c.wrapping_add(distances(a, b, 8, true)) }

    fn sdot2(a: [u16; 2], b: [u16; 2], c: u32, clamp: bool) -> u32 {
        add_signed(dot(16, (a.bits() as u32, true), (b.bits() as u32, true)), c, clamp)
    }
    fn udot2(a: [u16; 2], b: [u16; 2], c: u32, clamp: bool) -> u32 {
        add_unsigned(dot(16, (a.bits() as u32, false), (b.bits() as u32, false)), c, clamp)
    }
    fn sdot4(a: u32, b: u32, c: u32, clamp: bool) -> u32 { sudot4(true, a, true, b, c, clamp) }
    fn sdot8(a: u32, b: u32, c: u32, clamp: bool) -> u32 { sudot8(true, a, true, b, c, clamp) }
    fn udot4(a: u32, b: u32, c: u32, clamp: bool) -> u32 { add_unsigned(dot(8, (a, false), (b, false)), c, clamp) }
    fn udot8(a: u32, b: u32, c: u32, clamp: bool) -> u32 { add_unsigned(dot(4, (a, false), (b, false)), c, clamp) }
    fn sudot4(a_signed: bool, a: u32, b_signed: bool, b: u32, c: u32, clamp: bool) -> u32 {
        add_signed(dot(8, (a, a_signed), (b, b_signed)), c, clamp)
    }
    fn sudot8(a_signed: bool, a: u32, b_signed: bool, b: u32, c: u32, clamp: bool) -> u32 {
        add_signed(dot(4, (a, a_signed), (b, b_signed)), c, clamp)
    }
}

/// The element with this index, where a word holds elements of this width.
#[inline]
fn element(word: u32, width: u32, index: u32, is_signed: bool) -> i64 {
    let at_top = word << (32 - width * (index + 1));
    if is_signed { (at_top as i32 >> (32 - width)).into() } else { (at_top >> (32 - width)).into() }
}

#[inline]
fn product_of_24_bits(a: u32, b: u32, is_signed: bool) -> i64 {
    element(a, 24, 0, is_signed) * element(b, 24, 0, is_signed)
}

#[inline]
fn unsigned_field<I: Int>(a: I, offset: u32, width: u32) -> I {
    I::of(lshr(a, offset).bits() & !u64::MAX.unbounded_shl(width))
}

#[inline]
fn signed_field<I: Int>(a: I, offset: u32, width: u32) -> I {
    I::of(ashr(a, offset).signed().unbounded_shl(64 - width).unbounded_shr(64 - width) as u64)
}

/// The numbers of the groups of four bits in which any is set.
fn occupied_quads<I: Int>(a: I) -> impl Iterator<Item = u32> {
    (0..I::BITS / 4).filter(move |quad| a.bits() >> (4 * quad) & 15 != 0)
}

#[inline]
fn distances(a: u32, b: u32, width: u32, skips_zeros: bool) -> u32 {
    let pairs = (0..32 / width).map(|index| (element(a, width, index, false), element(b, width, index, false)));
    pairs.map(|(a, b)| if skips_zeros && b == 0 { 0 } else { a.abs_diff(b) as u32 }).sum()
}

/// The dot product of two words, each with whether its elements are signed.
#[inline]
fn dot(width: u32, a: (u32, bool), b: (u32, bool)) -> i64 {
    (0..32 / width).map(|index| element(a.0, width, index, a.1) * element(b.0, width, index, b.1)).sum()
}

#[inline]
fn add_signed(product: i64, addend: u32, clamp: bool) -> u32 {
    let sum = (product + addend.signed()) as u64;
    if clamp { trunc_ssat(sum) } else { sum as u32 }
}

#[inline]
fn add_unsigned(product: i64, addend: u32, clamp: bool) -> u32 {
    let sum = product as u64 + addend.bits();
    if clamp { trunc_usat(sum) } else { sum as u32 }
}

//! Evaluates a pure operation that is known only at run time.

use super::{Bf16, F16, Float, Scalar};
use crate::table::generated;
use crate::{Opcode, Type, TypeKind};

/// The most sources that a pure operation has.
const MAX_SOURCES: usize = 8;

/// Evaluates `$body` with `$name` as the Rust type of `$ty`, or returns `None` if that is not of this kind.
macro_rules! with_type {
    (Int, $ty:expr, $name:ident => $body:expr) => {
        with_type!($ty, $name => $body;
            Type::I1 => bool, Type::I8 => u8, Type::I16 => u16, Type::I32 => u32, Type::I64 => u64)
    };
    (Float, $ty:expr, $name:ident => $body:expr) => {
        with_type!($ty, $name => $body; Type::F16 => F16, Type::BF16 => Bf16, Type::F32 => f32, Type::F64 => f64)
    };
    (Any, $ty:expr, $name:ident => $body:expr) => {
        with_type!(Int, Type::int($ty.bits().min(Type::LIMIT)), $name => $body)
    };
    ($ty:expr, $name:ident => $body:expr; $($pattern:pat => $rust:ty),*) => {
        match $ty {
            $($pattern => {
                type $name = $rust;
                $body
            })*
            _ => return None,
        }
    };
}

// `fn by_element(op) -> Option<u8>`: for a pure operation, the set of sources that it takes by element.
// `fn evaluate(op, ty, result, sources) -> Option<u64>`: calls its function.
generated!("fold");

/// The bits of a pure operation's result, from those of its sources. All are widened with zeros.
///
/// `ty` is the type of the first source, or for `select` that of its arms. Integers have 1, 8, 16, 32 or 64 bits, and
/// vectors at most 64 in all. Gives `None` for other types, for poison, and for an operation that is not pure. A NaN
/// that is computed, and not just moved, is always the same one, so that no result depends on the host.
pub fn fold(op: Opcode, ty: Type, result: Type, sources: &[u64]) -> Option<u64> {
    let by_element = by_element(op)?;
    if by_element == 0 || !ty.is_vector() {
        return fold_whole(op, ty, result, sources);
    }
    if ty.lanes() != result.lanes() || ty.bits() > 64 || result.bits() > 64 {
        return None;
    }
    let mut elements = [0; MAX_SOURCES];
    let elements = elements.get_mut(..sources.len())?;
    (0..ty.lanes()).try_fold(0, |bits, lane| {
        for (index, (element, &source)) in elements.iter_mut().zip(sources).enumerate() {
            *element = if by_element >> index & 1 != 0 { element_of(source, ty, lane) } else { source };
        }
        Some(bits | fold_whole(op, ty.scalar(), result.scalar(), elements)? << (lane * result.scalar_bits()))
    })
}

fn element_of(bits: u64, ty: Type, lane: u32) -> u64 {
    bits >> (lane * ty.scalar_bits()) & !u64::MAX.unbounded_shl(ty.scalar_bits())
}

fn fold_whole(op: Opcode, ty: Type, result: Type, sources: &[u64]) -> Option<u64> {
    let bits = evaluate(op, ty, result, sources)?;
    if is_poison(op, ty, result, sources)? {
        return None;
    }
    if result.kind() == TypeKind::Int || result.is_vector() || moves_bits(op) {
        return Some(bits);
    }
    Some(with_type!(Float, result, F => canonical::<F>(bits)))
}

fn canonical<F: Float>(bits: u64) -> u64 {
    if F::of(bits).is_nan() { F::INFINITY | F::QUIET } else { bits }
}

/// Whether a floating-point number, or any element of a vector of them, is a denormal.
pub fn has_denormal(ty: Type, bits: u64) -> bool {
    const DENORMAL_CLASSES: u64 = 1 << 4 | 1 << 7;
    let class = |lane| fold(Opcode::G_FCLASS, ty.scalar(), Type::I1, &[element_of(bits, ty, lane), DENORMAL_CLASSES]);
    (0..ty.lanes()).any(|lane| class(lane) == Some(1))
}

/// Whether an operation takes floating-point numbers as mere bits, whatever the wave's modes are.
pub fn moves_bits(op: Opcode) -> bool {
    matches!(
        op,
        Opcode::G_FNEG
            | Opcode::G_FABS
            | Opcode::G_FCOPYSIGN
            | Opcode::G_SELECT
            | Opcode::G_BITCAST
            | Opcode::G_PACK
            | Opcode::G_LOW_HALF
            | Opcode::G_HIGH_HALF
    )
}

fn is_poison(op: Opcode, ty: Type, result: Type, sources: &[u64]) -> Option<bool> {
    Some(match op {
        Opcode::G_SHL | Opcode::G_LSHR | Opcode::G_ASHR => sources[1] >= u64::from(ty.bits()),
        Opcode::G_UDIV | Opcode::G_UREM => sources[1] == 0,
        Opcode::G_SDIV | Opcode::G_SREM => {
            sources[1] == 0 || *sources == [1 << (ty.bits() - 1), element_of(u64::MAX, ty, 0)]
        }
        Opcode::G_FPTOSI | Opcode::G_FPTOUI => {
            let whole = with_type!(Float, ty, F => F::of(sources[0]).wide().trunc());
            let span = super::power_of_two(result.bits() as i32);
            let range = if op == Opcode::G_FPTOSI { -span / 2.0..span / 2.0 } else { 0.0..span };
            !range.contains(&whole)
        }
        _ => false,
    })
}

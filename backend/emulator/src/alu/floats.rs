//! What the wave's mode and the output modifiers do to the floating-point operands of an instruction.

use gcn_isa::eval::{self, Bf16, F16, Float};
use gcn_isa::{Type, TypeKind};

use super::kernel::{for_lanes, get, set};
use crate::wave::{Lanes, Mode};

/// Changes to every element of an operand, in the order of the fields.
#[derive(Clone, Copy, PartialEq, Default)]
pub struct Adjustment {
    /// Quiets signalling NaNs.
    pub quiets: bool,
    /// The factor of `omod`, which also turns -0 into +0.
    pub scale: Option<f64>,
    pub flushes: bool,
    /// Limits to the range from 0 to 1.
    pub clamps: bool,
    /// Whether a NaN is clamped to zero, or stays.
    pub clamps_nan: bool,
}

/// Whether the mode keeps all denormals.
#[inline]
pub fn keeps_denormals(mode: Mode) -> bool {
    [16, 32].into_iter().all(|width| !mode.flushes_sources(width) && !mode.flushes_results(width))
}

/// Whether the denormal mode applies to a type. It has no field for `bf16`.
pub fn follows_mode(ty: Type) -> bool {
    ty.kind() == TypeKind::Float
}

impl Adjustment {
    /// Changes an operand of this type, which starts at the first of these words.
    pub fn apply(self, ty: Type, words: &mut [Lanes], lanes: usize) {
        if self == Self::default() {
            return;
        }
        match (ty.scalar(), ty.is_vector()) {
            (Type::F16, false) => self.on_scalars::<F16>(words, lanes),
            (Type::F16, true) => self.on_pairs::<F16>(words, lanes),
            (Type::BF16, false) => self.on_scalars::<Bf16>(words, lanes),
            (Type::BF16, true) => self.on_pairs::<Bf16>(words, lanes),
            (Type::F32, false) => self.on_scalars::<f32>(words, lanes),
            (Type::F32, true) => self.on_pairs::<f32>(words, lanes),
            _ => self.on_scalars::<f64>(words, lanes),
        }
    }

    fn on_scalars<F: Float>(self, words: &mut [Lanes], lanes: usize) {
        if self == (Self { flushes: true, ..Self::default() }) {
            for_lanes(lanes, |lane| set(words, 0, lane, get::<F>(words, 0, lane).flushed()));
        } else {
            for lane in 0..lanes {
                set(words, 0, lane, self.on_value(get::<F>(words, 0, lane)));
            }
        }
    }

    fn on_pairs<F: Float>(self, words: &mut [Lanes], lanes: usize) {
        for lane in 0..lanes {
            set(words, 0, lane, get::<[F; 2]>(words, 0, lane).map(|value| self.on_value(value)));
        }
    }

    #[inline]
    fn on_value<F: Float>(self, mut value: F) -> F {
        if self.quiets {
            value = eval::fcanonicalize(value);
        }
        if let Some(scale) = self.scale {
            value = eval::fadd(F::nearest(value.wide() * scale).flushed(), F::of(0));
        }
        if self.flushes {
            value = value.flushed();
        }
        if self.clamps && (self.clamps_nan || !value.is_nan()) {
            value = F::nearest(if value.wide() > 0.0 { value.wide().min(1.0) } else { 0.0 });
        }
        value
    }
}

//! What generic operations say besides their signatures, and what LLVM's intrinsics stand for.

use crate::table::{Text, generated, row_named};
use crate::{Dimension, Flags, MemoryOp, Opcode};

generated!("operations");

impl Opcode {
    /// One bit for each source of a generic operation that must be the same in all lanes.
    #[inline]
    pub fn scalar_sources(self) -> u8 {
        scalar_sources(self)
    }

    /// What a generic atomic or buffer operation does to memory, if instructions can do that.
    pub fn memory_op(self) -> Option<MemoryOp> {
        effect(self)
    }

    /// The instruction that a generic operation on an image is named for.
    pub fn image_instruction(self) -> Option<Self> {
        self.flags().contains(Flags::GENERIC | Flags::IMAGE).then(|| Self::from_name(&self.name()[2..]))?
    }

    /// What a user would call a generic operation: its intrinsic, or else its name in LLVM's manner.
    pub fn in_llvm(self) -> String {
        let is_it = |row: &&(Text, Intrinsic)| matches!(row.1, Intrinsic::Op { opcode, .. } if opcode == self);
        let own = self.name().trim_start_matches("G_").to_lowercase();
        match (own.strip_prefix("atomic_"), INTRINSICS.iter().find(is_it)) {
            (Some("cmpxchg"), _) => "`cmpxchg`".into(),
            (Some(operation), _) => format!("`atomicrmw {operation}`"),
            (None, Some(row)) if !matches!(self, Self::G_AND | Self::G_FDIV | Self::G_ADDRSPACECAST) => {
                format!("`llvm.{}`", row.0.get())
            }
            (None, _) => format!("`{own}`"),
        }
    }

    /// The operation that a reduction or an atomic update applies.
    pub fn repeated_op(self) -> Option<Self> {
        step(self)
    }
}

/// What a call of an LLVM intrinsic means.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Intrinsic {
    /// Nothing: it only informs the optimizer or a debugger.
    Ignored,
    /// Its first argument.
    Identity,
    /// An operation.
    Op {
        /// Which one.
        opcode: Opcode,
        /// How many of the first arguments are its sources. Others are hints.
        sources: u8,
    },
    /// An operation that rounds as the wave's mode says.
    Constrained {
        /// Which one.
        opcode: Opcode,
        /// How many of the first arguments are its sources.
        sources: u8,
    },
    /// A comparison whose predicate is an argument.
    Comparison,
    /// `fptrunc` with a rounding of its own.
    RoundingTruncation,
    /// A load or a store that is atomic for several lanes together.
    Cooperative,
    /// `prefetch`.
    Prefetching,
    /// `va_start`.
    VaStart,
    /// `va_copy`.
    VaCopy,
    /// An operation on an image, or on a ray.
    Image {
        /// Which one.
        opcode: Opcode,
        /// The value of [`Modifier::Dim`](crate::Modifier::Dim). Zero for a ray.
        dimension: u8,
    },
}

impl Intrinsic {
    /// The intrinsic of this name, which starts with `llvm.` and may end with types.
    pub fn find(name: &str) -> Option<Self> {
        let mut name = name.strip_prefix("llvm.")?;
        let mut dimension = None;
        loop {
            if let Some(index) = row_named!(INTRINSICS, 0, name) {
                return match INTRINSICS[index].1 {
                    Self::Op { opcode, .. } if let Some(instruction) = opcode.image_instruction() => {
                        let dimension = dimension.or(instruction.image_shape()?.is_ray().then_some(0))?;
                        Some(Self::Image { opcode, dimension })
                    }
                    other => dimension.is_none().then_some(other),
                };
            }
            let (rest, suffix) = name.rsplit_once('.').filter(|_| dimension.is_none())?;
            if !is_type(suffix) {
                dimension = Some(Dimension::value_of_suffix(suffix)?);
            }
            name = rest;
        }
    }
}

/// Whether a part of an intrinsic's name is a mangled type, such as `v4f32` or `p3`.
fn is_type(text: &str) -> bool {
    let scalar = text.strip_prefix('v').map_or(text, |rest| rest.trim_start_matches(|c: char| c.is_ascii_digit()));
    // tinygrad spells scalars as the IR does.
    let is_word = matches!(scalar, "half" | "bfloat" | "float" | "double" | "ptr");
    let width = ["i", "f", "bf", "p"].iter().find_map(|kind| scalar.strip_prefix(kind));
    // The types of a struct's fields follow `sl_`, and its name `s_`.
    is_word
        || text.starts_with("sl_")
        || text.starts_with("s_")
        || width.is_some_and(|width| width.starts_with(|c: char| c.is_ascii_digit()))
}

#[cfg(test)]
mod tests {
    use crate::{Intrinsic, Opcode};

    #[test]
    fn only_types_may_follow_a_name() {
        assert_eq!(Intrinsic::find("llvm.ctlz.v2i32"), Some(Intrinsic::Op { opcode: Opcode::G_CTLZ, sources: 1 }));
        assert_eq!(Intrinsic::find("llvm.invariant.end.p5"), Some(Intrinsic::Ignored));
        assert_eq!(Intrinsic::find("llvm.amdgcn.rcp.legacy"), None);
    }
}

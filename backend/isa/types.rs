//! The types that operations work on.

use std::fmt;
use std::str::FromStr;

/// How the bits of a scalar are read.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum TypeKind {
    /// Two's complement. Operations say whether it is signed. Pointers are integers too.
    Int,
    /// IEEE 754 binary16, binary32 or binary64.
    Float,
    /// The upper half of a binary32.
    BFloat,
}

/// A scalar, or a vector of scalars, spelled `i32`, `bf16` or `v4f32`.
// Bits 0-14: the scalar's width. Bits 15-16: its kind. Bits 17-31: the number of elements.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Default)]
pub struct Type(u32);

#[allow(missing_docs)]
impl Type {
    /// The type of nothing, with no bits.
    pub const VOID: Self = Self(0);
    pub const I1: Self = Self::int(1);
    pub const I8: Self = Self::int(8);
    pub const I16: Self = Self::int(16);
    pub const I32: Self = Self::int(32);
    pub const I64: Self = Self::int(64);
    pub const F16: Self = Self::new(TypeKind::Float, 16, 1);
    pub const BF16: Self = Self::new(TypeKind::BFloat, 16, 1);
    pub const F32: Self = Self::new(TypeKind::Float, 32, 1);
    pub const F64: Self = Self::new(TypeKind::Float, 64, 1);
}

impl Type {
    /// The most bits in a scalar, and the most elements in a vector.
    pub const LIMIT: u32 = (1 << 15) - 1;

    /// A vector of `lanes` scalars. A vector of one is the scalar itself. Both counts are at most [`Self::LIMIT`].
    #[inline]
    pub const fn new(kind: TypeKind, scalar_bits: u32, lanes: u32) -> Self {
        debug_assert!(scalar_bits <= Self::LIMIT && lanes <= Self::LIMIT);
        Self(scalar_bits | (kind as u32) << 15 | lanes << 17)
    }

    /// The integer of this many bits.
    #[inline]
    pub const fn int(bits: u32) -> Self {
        Self::new(TypeKind::Int, bits, 1)
    }

    /// A vector of `lanes` of this type's scalars.
    #[inline]
    pub const fn with_lanes(self, lanes: u32) -> Self {
        debug_assert!(lanes <= Self::LIMIT);
        Self(self.0 & !(u32::MAX << 17) | lanes << 17)
    }

    /// The type of one element.
    #[inline]
    pub const fn scalar(self) -> Self {
        self.with_lanes(1)
    }

    /// The kind of the scalar or of its elements.
    #[inline]
    pub const fn kind(self) -> TypeKind {
        match self.0 >> 15 & 3 {
            0 => TypeKind::Int,
            1 => TypeKind::Float,
            _ => TypeKind::BFloat,
        }
    }

    /// The width of one element.
    #[inline]
    pub const fn scalar_bits(self) -> u32 {
        self.0 & Self::LIMIT
    }

    /// The number of elements: 1 for a scalar.
    #[inline]
    pub const fn lanes(self) -> u32 {
        self.0 >> 17
    }

    /// The width of the whole.
    #[inline]
    pub const fn bits(self) -> u32 {
        self.scalar_bits() * self.lanes()
    }

    /// Whether there are several elements.
    #[inline]
    pub const fn is_vector(self) -> bool {
        self.lanes() > 1
    }

    /// Whether the elements are floating-point numbers of any format.
    #[inline]
    pub const fn is_float(self) -> bool {
        self.0 >> 15 & 3 != TypeKind::Int as u32
    }

    /// The type as LLVM IR spells it, such as `<2 x float>`.
    pub fn in_llvm(self) -> String {
        match self {
            _ if self.is_vector() => format!("<{} x {}>", self.lanes(), self.scalar().in_llvm()),
            Self::F16 => "half".into(),
            Self::BF16 => "bfloat".into(),
            Self::F32 => "float".into(),
            Self::F64 => "double".into(),
            _ => self.to_string(),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::VOID {
            return f.write_str("void");
        }
        if self.is_vector() {
            write!(f, "v{}", self.lanes())?;
        }
        let prefix = match self.kind() {
            TypeKind::Int => "i",
            TypeKind::Float => "f",
            TypeKind::BFloat => "bf",
        };
        write!(f, "{prefix}{}", self.scalar_bits())
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Type {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let count = |digits: &str| digits.parse().ok().filter(|count| (1..=Self::LIMIT).contains(count)).ok_or(());
        let (lanes, scalar) = match text.strip_prefix('v') {
            Some(rest) => {
                let (digits, scalar) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).ok_or(())?);
                (count(digits)?, scalar)
            }
            None => (1, text),
        };
        let scalar = match scalar {
            "f16" => Self::F16,
            "bf16" => Self::BF16,
            "f32" => Self::F32,
            "f64" => Self::F64,
            _ => Self::int(count(scalar.strip_prefix('i').ok_or(())?)?),
        };
        Ok(scalar.with_lanes(lanes))
    }
}

//! The types of `defs/types.td`, as the generator sees them. Generated code uses `gcn_isa::Type`.

use std::fmt;
use std::str::FromStr;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

/// How the bits of a scalar are read.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub enum TypeKind {
    /// Two's complement.
    Int,
    /// IEEE 754 binary16, binary32 or binary64.
    Float,
    /// The upper half of a binary32.
    BFloat,
}

/// A scalar, or a vector of scalars, spelled `i32`, `bf16` or `v4f32`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Type {
    /// The kind of the scalar or of its elements.
    pub kind: TypeKind,
    /// The width of one element.
    pub scalar_bits: u32,
    /// The number of elements: 1 for a scalar.
    pub lanes: u32,
}

impl Type {
    /// The integer of this many bits.
    pub const fn int(bits: u32) -> Self {
        Self { kind: TypeKind::Int, scalar_bits: bits, lanes: 1 }
    }

    /// The IEEE floating-point number of this many bits.
    pub const fn float(bits: u32) -> Self {
        Self { kind: TypeKind::Float, scalar_bits: bits, lanes: 1 }
    }

    /// The width of the whole.
    pub const fn bits(self) -> u32 {
        self.scalar_bits * self.lanes
    }

    /// A vector of `lanes` of this type's scalars.
    pub const fn with_lanes(self, lanes: u32) -> Self {
        Self { lanes, ..self }
    }

    /// The type of one element.
    pub const fn scalar(self) -> Self {
        self.with_lanes(1)
    }

    /// Whether there are several elements.
    pub const fn is_vector(self) -> bool {
        self.lanes > 1
    }

    /// Whether the elements are floating-point numbers of any format.
    pub const fn is_float(self) -> bool {
        !matches!(self.kind, TypeKind::Int)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_vector() {
            write!(f, "v{}", self.lanes)?;
        }
        let prefix = match self.kind {
            TypeKind::Int => "i",
            TypeKind::Float => "f",
            TypeKind::BFloat => "bf",
        };
        write!(f, "{prefix}{}", self.scalar_bits)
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
        let count = |digits: &str| digits.parse().ok().filter(|count| (1..1 << 15).contains(count)).ok_or(());
        let (lanes, scalar) = match text.strip_prefix('v') {
            Some(rest) => {
                let (digits, scalar) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).ok_or(())?);
                (count(digits)?, scalar)
            }
            None => (1, text),
        };
        let scalar = match scalar {
            "f16" | "f32" | "f64" => Self::float(count(&scalar[1..])?),
            "bf16" => Self { kind: TypeKind::BFloat, ..Self::float(16) },
            _ => Self::int(count(scalar.strip_prefix('i').ok_or(())?)?),
        };
        Ok(scalar.with_lanes(lanes))
    }
}

/// A constant expression of type `gcn_isa::Type`. It needs `Type` and `TypeKind` in scope.
impl ToTokens for Type {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let kind = match self.kind {
            TypeKind::Int => quote!(Int),
            TypeKind::Float => quote!(Float),
            TypeKind::BFloat => quote!(BFloat),
        };
        let Self { scalar_bits, lanes, .. } = self;
        tokens.extend(quote!(Type::new(TypeKind::#kind, #scalar_bits, #lanes)));
    }
}

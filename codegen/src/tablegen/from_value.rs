//! The Rust types as which values can be read.

use super::{Bit, Bits, Dag, List, Record, Value, ValueKind};

/// A type that [`Record::get`] and [`Value::to`] can return.
///
/// Integers read an `int`, a `bit`, or known `bits` as an unsigned number, if it fits. `u64` also reads a negative
/// `int` as its 64 bits, since that is what `0xffff000000000000` is. `Option` reads `?` as `None`.
pub trait FromValue<'r>: Sized {
    /// What the value has to be, for an error: "a string".
    fn expected() -> String;

    /// The value as this type, if it is one.
    fn from_value(value: Value<'r>) -> Option<Self>;
}

macro_rules! from_kind {
    ($($rust:ty, $kind:ident, $expected:literal;)*) => {$(
        impl<'r> FromValue<'r> for $rust {
            fn expected() -> String {
                $expected.to_owned()
            }

            fn from_value(value: Value<'r>) -> Option<Self> {
                if let ValueKind::$kind(inner) = value.kind() { Some(inner.into()) } else { None }
            }
        }
    )*};
}

from_kind! {
    &'r str, Str, "a string";
    String, Str, "a string";
    Record<'r>, Record, "a record";
    Dag<'r>, Dag, "a dag";
    Bits<'r>, Bits, "bits";
    List<'r>, List, "a list";
}

macro_rules! from_integer {
    ($($rust:ty = $from_int:expr;)*) => {$(
        impl FromValue<'_> for $rust {
            fn expected() -> String {
                format!("an integer from {} to {}", Self::MIN, Self::MAX)
            }

            fn from_value(value: Value<'_>) -> Option<Self> {
                match value.kind() {
                    ValueKind::Int(number) => Self::try_from($from_int(number)).ok(),
                    ValueKind::Bits(bits) => Self::try_from(bits.to_u128()?).ok(),
                    _ => None,
                }
            }
        }
    )*};
    ($($rust:ty),*) => { from_integer! { $($rust = i128::from;)* } };
}

from_integer!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u128, usize);
from_integer! { u64 = i64::cast_unsigned; }

impl FromValue<'_> for bool {
    fn expected() -> String {
        "0 or 1".to_owned()
    }

    fn from_value(value: Value<'_>) -> Option<Self> {
        value.to::<u8>().filter(|&number| number <= 1).map(|number| number == 1)
    }
}

impl<'r> FromValue<'r> for Value<'r> {
    fn expected() -> String {
        "a value".to_owned()
    }

    fn from_value(value: Self) -> Option<Self> {
        Some(value)
    }
}

impl<'r, T: FromValue<'r>> FromValue<'r> for Vec<T> {
    fn expected() -> String {
        format!("a list in which each element is {}", T::expected())
    }

    fn from_value(value: Value<'r>) -> Option<Self> {
        value.to::<List<'r>>()?.iter().map(T::from_value).collect()
    }
}

impl<'r, T: FromValue<'r>> FromValue<'r> for Option<T> {
    fn expected() -> String {
        format!("{} or `?`", T::expected())
    }

    fn from_value(value: Value<'r>) -> Option<Self> {
        match value.kind() {
            ValueKind::Unset => Some(None),
            // A `bits` field that was never set holds a `?` in each bit.
            ValueKind::Bits(bits) if bits.width() > 0 && bits.iter().all(|bit| bit == Bit::Unset) => Some(None),
            _ => T::from_value(value).map(Some),
        }
    }
}

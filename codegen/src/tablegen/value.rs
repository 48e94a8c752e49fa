//! The values in the fields of records.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::store::{Id, Op};
use super::{FromValue, Record, Records};

/// Any value. It displays as TableGen, and equal values compare in constant time.
#[derive(Clone, Copy)]
pub struct Value<'r> {
    pub(super) records: &'r Records,
    pub(super) id: Id,
}

/// A [`Value`], taken apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind<'r> {
    /// `?`
    Unset,
    /// An `int` or a `bit`.
    Int(i64),
    /// A `bits<n>`.
    Bits(Bits<'r>),
    /// A `string` or `code`.
    Str(&'r str),
    /// A `list`.
    List(List<'r>),
    /// A `dag`.
    Dag(Dag<'r>),
    /// A def.
    Record(Record<'r>),
    /// An expression that depends on a field that is not set. Only a `field`, or a record made as a value, has one.
    Unresolved,
}

impl<'r> Value<'r> {
    /// What it is.
    pub fn kind(self) -> ValueKind<'r> {
        let store = &self.records.store;
        let kind = match store.op(self.id) {
            Op::Unset => Some(ValueKind::Unset),
            Op::Int | Op::Bit => store.as_int(self.id).map(ValueKind::Int),
            Op::Bits => Some(ValueKind::Bits(Bits(self))),
            Op::List => Some(ValueKind::List(List(self))),
            Op::Dag => Some(ValueKind::Dag(Dag(self))),
            Op::Def => store.as_def(self.id).map(|id| ValueKind::Record(self.records.record(id))),
            _ => store.as_str(self.id).map(ValueKind::Str),
        };
        kind.unwrap_or(ValueKind::Unresolved)
    }

    /// The value as a `T`, if it is one.
    pub fn to<T: FromValue<'r>>(self) -> Option<T> {
        T::from_value(self)
    }

    fn operands(self) -> &'r [Id] {
        self.records.store.operands(self.id)
    }

    fn with(self, id: Id) -> Self {
        Self { id, ..self }
    }
}

impl PartialEq for Value<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && std::ptr::eq(self.records, other.records)
    }
}

impl Eq for Value<'_> {}

impl Hash for Value<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.id.hash(hasher);
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.records.store.text(self.id))
    }
}

impl fmt::Debug for Value<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

/// A list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct List<'r>(Value<'r>);

impl<'r> List<'r> {
    /// Its elements.
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Value<'r>> + ExactSizeIterator + Clone {
        self.0.operands().iter().map(move |&id| self.0.with(id))
    }
}

/// A fixed number of bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bits<'r>(Value<'r>);

/// One of [`Bits`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bit<'r> {
    /// 0 or 1.
    Known(bool),
    /// `?`, or an expression that is not resolved.
    Unset,
    /// A bit of another field of the record, which is not set: in an encoding, an operand's bit.
    Field {
        /// The field's name.
        name: &'r str,
        /// Which of its bits.
        index: usize,
    },
}

impl<'r> Bits<'r> {
    /// How many there are.
    pub fn width(self) -> usize {
        self.0.operands().len()
    }

    /// The bits, least significant first.
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Bit<'r>> + ExactSizeIterator + Clone {
        let store = &self.0.records.store;
        self.0.operands().iter().map(move |&bit| {
            let (source, index) = store.bit_source(bit);
            match bit.as_bit() {
                Some(known) => Bit::Known(known),
                None if store.op(source) == Op::Variable => {
                    Bit::Field { name: &store.symbols[store.symbol(source)], index }
                }
                None => Bit::Unset,
            }
        })
    }

    /// Their value as an unsigned number, if all are known and it fits.
    pub fn to_u128(self) -> Option<u128> {
        let mut bits = self.0.operands().iter().rev();
        bits.try_fold(0u128, |number, bit| Some(number.checked_mul(2)? | u128::from(bit.as_bit()?)))
    }
}

/// An operator with arguments, each of which may have a name. It displays as TableGen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dag<'r>(Value<'r>);

impl<'r> Dag<'r> {
    /// What comes first in the parentheses.
    pub fn operator(self) -> Value<'r> {
        self.0.with(self.0.operands()[0])
    }

    /// The name of the operator, without the `$`: `sum` in `(add:$sum 1, 2)`.
    pub fn name(self) -> Option<&'r str> {
        self.0.records.store.as_str(self.0.operands()[1])
    }

    /// The arguments, each with its name without the `$`. The value of a lone `$name` is `?`.
    pub fn args(self) -> impl DoubleEndedIterator<Item = (Value<'r>, Option<&'r str>)> + ExactSizeIterator + Clone {
        let pairs = self.0.operands()[2..].chunks_exact(2);
        pairs.map(move |pair| (self.0.with(pair[0]), self.0.records.store.as_str(pair[1])))
    }
}

impl fmt::Display for Dag<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

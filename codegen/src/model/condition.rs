//! Conditions on an instruction in one generation, as forms and counters state them.

use super::instruction::Operand;
use super::{Model, all};
use crate::Type;
use crate::tablegen::{Error, Record};

/// What a condition is asked about.
#[derive(Clone, Copy)]
pub struct Subject<'a, 'r> {
    /// The instruction's traits.
    pub traits: &'a [Record<'r>],
    /// Further traits that hold for this question: the generation, above all.
    pub circumstances: &'a [Record<'r>],
    /// The instruction's operands.
    pub operands: &'a [Operand<'r>],
    /// Its number in the generation.
    pub number: i64,
}

/// A record of class `Trait`, read as a condition.
pub struct Condition<'r>(Kind<'r>);

enum Kind<'r> {
    Trait(Record<'r>),
    All(Vec<Condition<'r>>),
    Any(Vec<Condition<'r>>),
    None(Vec<Condition<'r>>),
    NumberIn(i64, i64),
    Has { name: &'r str, types: Vec<Type>, accepted: u8, needs_sign: bool, needs_tie: bool, least_bits: u32 },
}

impl<'r> Condition<'r> {
    /// Reads a condition.
    pub fn new(model: &Model<'r>, record: Record<'r>) -> Result<Self, Error> {
        let inner = || all(record.get::<Vec<Record>>("Conditions")?.into_iter().map(|inner| Self::new(model, inner)));
        Ok(Self(if record.is_a("AllOf") {
            Kind::All(inner()?)
        } else if record.is_a("AnyOf") {
            Kind::Any(inner()?)
        } else if record.is_a("NoneOf") {
            Kind::None(inner()?)
        } else if record.is_a("NumberIn") {
            Kind::NumberIn(record.get("Least")?, record.get("Most")?)
        } else if record.is_a("Has") {
            Kind::Has {
                name: record.get("Operand")?,
                types: all(record.get::<Vec<Record>>("Types")?.into_iter().map(Type::from_record))?,
                accepted: model.operand_kinds.bits(record.get::<Option<Record>>("Accepted")?.as_slice()) as u8,
                needs_sign: record.get("NeedsSign")?,
                needs_tie: record.get("NeedsTie")?,
                least_bits: record.get("LeastBits")?,
            }
        } else if ["Flag", "Property", "Generation"].iter().any(|class| record.is_a(class)) {
            Kind::Trait(record)
        } else {
            return Err(record
                .error(format!("`{}` is used as a condition", record.name()))
                .with_help("only flags, properties and generations can be tested"));
        }))
    }

    /// Whether it holds.
    pub fn holds(&self, subject: &Subject<'_, 'r>) -> bool {
        match &self.0 {
            Kind::Trait(record) => subject.circumstances.contains(record) || subject.traits.contains(record),
            Kind::All(inner) => inner.iter().all(|it| it.holds(subject)),
            Kind::Any(inner) => inner.iter().any(|it| it.holds(subject)),
            Kind::None(inner) => !inner.iter().any(|it| it.holds(subject)),
            Kind::NumberIn(least, most) => (least..=most).contains(&&subject.number),
            Kind::Has { name, types, accepted, needs_sign, needs_tie, least_bits } => {
                subject.operands.iter().any(|operand| {
                    (name.is_empty() || operand.name == *name)
                        && (types.is_empty() || types.contains(&operand.ty))
                        && operand.accepts & accepted == *accepted
                        && (operand.has_sign || !needs_sign)
                        && (operand.tied.is_some() || !needs_tie)
                        && operand.ty.bits() >= *least_bits
                })
            }
        }
    }
}

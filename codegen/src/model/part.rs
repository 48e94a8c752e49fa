//! The parts of a form, read once from their records, and the choices among them that an instruction leaves open.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::condition::{Condition, Subject};
use super::field::Field;
use super::{Model, all};
use crate::tablegen::{Error, Record};

/// A record of class `Part`.
pub struct Part<'r> {
    pub record: Record<'r>,
    pub kind: Kind<'r>,
}

/// `defs/formats/form.td` explains each.
pub enum Kind<'r> {
    If { condition: Condition<'r>, then: Vec<Rc<Part<'r>>>, otherwise: Vec<Rc<Part<'r>>> },
    Choice(Vec<Rc<Part<'r>>>),
    Require(Condition<'r>),
    Constant { field: Field, value: i64, identifies: bool, is_shared: bool },
    Format { words: u8, prefix_field: Field, prefix: i64, opcode: Field },
    MoreWords(u8),
    NumberOffset(i64),
    Suffix(&'r str),
    Form,
    Rule(u8),
    Place(Place<'r>),
    AccumulatorBit { operands: Vec<&'r str>, position: u8 },
    AddressBytes(Vec<u8>),
    Flip { operand: &'r str, modifier: usize, position: u8 },
    Setting(Setting<'r>),
}

pub struct Place<'r> {
    pub operand: &'r str,
    pub codec: Record<'r>,
    pub field: Field,
    /// What the codec and the part both allow.
    pub holds: u8,
    pub extra_bit: Option<u8>,
    pub dwords: Option<u8>,
    pub sizing: Record<'r>,
    pub refused: Vec<Record<'r>>,
}

pub struct Setting<'r> {
    pub modifier: usize,
    pub field: Field,
    pub notation: Record<'r>,
    pub is_signed: bool,
    pub is_always_shown: bool,
    pub listed: u8,
    pub operands: Vec<&'r str>,
}

/// The parts that have been read.
#[derive(Default)]
pub struct Parts<'r>(FxHashMap<Record<'r>, Rc<Part<'r>>>);

impl<'r> Parts<'r> {
    pub fn get(&mut self, model: &Model<'r>, record: Record<'r>) -> Result<Rc<Part<'r>>, Error> {
        if let Some(part) = self.0.get(&record) {
            return Ok(Rc::clone(part));
        }
        let part = Rc::new(Part { record, kind: self.read(model, record)? });
        self.0.insert(record, Rc::clone(&part));
        Ok(part)
    }

    fn list(&mut self, model: &Model<'r>, record: Record<'r>, field: &str) -> Result<Vec<Rc<Part<'r>>>, Error> {
        all(record.get::<Vec<Record>>(field)?.into_iter().map(|inner| self.get(model, inner)))
    }

    fn read(&mut self, model: &Model<'r>, record: Record<'r>) -> Result<Kind<'r>, Error> {
        let condition = || Condition::new(model, record.get("Condition")?);
        let valued = |field: &str, value: &str| {
            let field = Field::read(record, field)?;
            let value = record.get(value)?;
            let misfit = || record.error(format!("{value:#x} does not fit in {} bits", field.width()));
            field.holds(value).then_some((field, value)).ok_or_else(misfit)
        };
        let class = record.superclasses().into_iter().find(|class| CLASSES.contains(class));
        Ok(match class.unwrap_or_default() {
            "If" => Kind::If {
                condition: condition()?,
                then: self.list(model, record, "Then")?,
                otherwise: self.list(model, record, "Otherwise")?,
            },
            "Choice" => Kind::Choice(self.list(model, record, "Alternatives")?),
            "Require" => Kind::Require(condition()?),
            "Constant" => {
                let (field, value) = valued("Field", "Value")?;
                Kind::Constant {
                    field,
                    value,
                    identifies: record.get("Identifies")?,
                    is_shared: record.get("IsShared")?,
                }
            }
            "Format" => {
                let (prefix_field, prefix) = valued("PrefixField", "Prefix")?;
                Kind::Format {
                    words: record.get("Words")?,
                    prefix_field,
                    prefix,
                    opcode: Field::read(record, "Opcode")?,
                }
            }
            "MoreWords" => Kind::MoreWords(record.get("Count")?),
            "NumberOffset" => Kind::NumberOffset(record.get("Offset")?),
            "Suffix" => Kind::Suffix(record.get("Text")?),
            "FormKind" => Kind::Form,
            "Rule" => Kind::Rule(model.rules.bits(&[record]) as u8),
            "Place" => Kind::Place(read_place(model, record)?),
            "AccumulatorBit" => {
                Kind::AccumulatorBit { operands: record.get("Operands")?, position: record.get("Position")? }
            }
            "AddressBytes" => Kind::AddressBytes(record.get("Lows")?),
            "Flip" => Kind::Flip {
                operand: record.get("Operand")?,
                modifier: model.source_modifiers.named(record.get("Modifier")?, record)?,
                position: record.get("Position")?,
            },
            "Setting" => Kind::Setting(read_setting(model, record)?),
            _ => return Err(record.error(format!("a part is of one of the classes {}", CLASSES.join(", ")))),
        })
    }
}

const CLASSES: [&str; 15] = [
    "If",
    "Choice",
    "Require",
    "Constant",
    "Format",
    "MoreWords",
    "NumberOffset",
    "Suffix",
    "FormKind",
    "Rule",
    "Place",
    "AccumulatorBit",
    "AddressBytes",
    "Flip",
    "Setting",
];

fn read_place<'r>(model: &Model<'r>, record: Record<'r>) -> Result<Place<'r>, Error> {
    let codec: Record = record.get("Encoded")?;
    let kinds =
        |owner: Record<'r>, field| owner.get::<Vec<_>>(field).map(|kinds| model.operand_kinds.bits(&kinds) as u8);
    let only = Some(kinds(record, "Only")?).filter(|&only| only != 0).unwrap_or(u8::MAX);
    Ok(Place {
        operand: record.get("Operand")?,
        codec,
        field: Field::read(record, "Field")?,
        holds: kinds(codec, "Holds")? & only,
        extra_bit: record.get::<i64>("ExtraBit")?.try_into().ok(),
        dwords: record.get::<i64>("Dwords")?.try_into().ok(),
        sizing: record.get("SizedBy")?,
        refused: record.get("Refuses")?,
    })
}

fn read_setting<'r>(model: &Model<'r>, record: Record<'r>) -> Result<Setting<'r>, Error> {
    let modifier = model.modifiers.named(record.get("Modifier")?, record)?;
    Ok(Setting {
        modifier,
        field: Field::read(record, "Field")?,
        notation: record
            .get::<Option<_>>("Written")?
            .map_or_else(|| model.modifiers.all()[modifier].get("Written"), Ok)?,
        is_signed: record.get("IsSigned")?,
        is_always_shown: record.get("IsAlwaysShown")?,
        listed: match record.get("Listed")? {
            "" => 0,
            name => 1 << model.source_modifiers.named(name, record)?,
        },
        operands: record.get("Operands")?,
    })
}

impl<'r> Part<'r> {
    /// Extends each list of plain parts by what this one is for an instruction. A choice multiplies the lists.
    pub fn expand<'p>(&'p self, subject: &Subject<'_, 'r>, lists: &mut Vec<Vec<&'p Part<'r>>>) {
        match &self.kind {
            _ if lists.is_empty() => {}
            Kind::If { condition, then, otherwise } => {
                for part in if condition.holds(subject) { then } else { otherwise } {
                    part.expand(subject, lists);
                }
            }
            Kind::Choice(alternatives) => {
                let before = std::mem::take(lists);
                for alternative in alternatives {
                    let mut chosen = before.clone();
                    alternative.expand(subject, &mut chosen);
                    lists.append(&mut chosen);
                }
            }
            Kind::Require(condition) if condition.holds(subject) => {}
            Kind::Require(_) => lists.clear(),
            _ => lists.iter_mut().for_each(|list| list.push(self)),
        }
    }
}

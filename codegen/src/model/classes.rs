//! Register classes.

use super::{Instruction, all};
use crate::tablegen::{Error, Record, Records};

/// A record of class `RegisterClass`.
pub struct RegisterClass<'r> {
    /// Its record.
    pub record: Record<'r>,
    /// In bits. 0 is the size of a wave.
    pub width: u16,
    /// The index in its file at which each member starts, in the order of allocation. Empty if every run is one.
    pub members: Vec<u16>,
    /// In units of 16 bits: as a rule, and with the feature `Realigned`.
    pub alignments: [u16; 2],
}

pub(super) fn read(records: &Records) -> Result<Vec<RegisterClass<'_>>, Error> {
    let classes = all(records.derived_from("RegisterClass").map(|record| RegisterClass::new(records, record)))?;
    match classes.get(usize::from(u8::MAX)) {
        Some(extra) => Err(extra.record.error("there can be at most 255 register classes")),
        None => Ok(classes),
    }
}

impl<'r> RegisterClass<'r> {
    fn new(records: &'r Records, record: Record<'r>) -> Result<Self, Error> {
        let width: u16 = record.get("Width")?;
        let members: Vec<u16> = record.get("Members")?;
        if width > 1024 || width != 16 && !width.is_multiple_of(32) {
            return Err(record.error("the width of a class is 0, 16, or a multiple of 32 up to 1024"));
        }
        let units = |field| match record.get::<u16>(field)? {
            bits @ (16 | 32 | 64 | 128) => Ok(bits / 16),
            _ => Err(record.error_at(&[field], "an alignment is 16, 32, 64 or 128 bits")),
        };
        let alignments = [units("Alignment")?, units("OtherAlignment")?];

        let file: &str = record.get::<Record<'_>>("InBank")?.get("File")?;
        let mut ranges = records.derived_from("RegisterRange");
        let range = ranges.find(|range| range.get::<&str>("File").is_ok_and(|other| other == file));
        let count: u32 = range.map_or(Ok(0), |range| range.get("Count"))?;
        for &member in &members {
            let fault = if u32::from(member) + u32::from(width.div_ceil(32).max(1)) > count {
                "lies beyond the registers of its bank"
            } else if !(2 * member).is_multiple_of(alignments[0]) {
                "is not aligned as the class says"
            } else if members.iter().filter(|&&other| other == member).count() > 1 {
                "is there twice"
            } else {
                continue;
            };
            return Err(record.error_at(&["Members"], format!("the member {member} {fault}")));
        }
        Ok(Self { record, width, members, alignments })
    }
}

/// The class of an operand, if that lists its members. Any other is only a bank and a width.
pub(super) fn listed_class<'r>(operand: Record<'r>, bits: u32) -> Result<Option<Record<'r>>, Error> {
    let class = if operand.is_a("Within") { operand.get("Class")? } else { operand };
    if !class.is_a("RegisterClass") {
        return Ok(None);
    }
    if let width @ 1.. = class.get::<u32>("Width")?
        && width.div_ceil(32) != bits.div_ceil(32)
    {
        return Err(operand.error(format!("`{class}` has {width} bits, and this type has {bits}")));
    }
    Ok((!class.get::<Vec<u16>>("Members")?.is_empty()).then_some(class))
}

/// Refuses what would take an operand out of its class after assignment.
pub(super) fn check_operands(instructions: &[Instruction<'_>]) -> Result<(), Error> {
    let fault = |instruction: &Instruction<'_>| {
        let classes =
            |it: &Instruction<'_>| it.sources().iter().take(2).map(|it| it.class.is_some()).collect::<Vec<_>>();
        let is_tied_to_class = |result: usize| instruction.operands[result].class.is_some();
        let mut sources = instruction.sources().iter();
        let message = if sources.any(|it| it.tied.is_some_and(|result| it.class.is_some() || is_tied_to_class(result)))
        {
            "a tied operand cannot have a class that lists its members"
        } else if instruction.swapped.is_some() && classes(instruction).contains(&true) {
            "sources that may be exchanged cannot have a class that lists its members"
        } else {
            return None;
        };
        Some(instruction.record.error(message))
    };
    Error::merge_all(instructions.iter().filter_map(fault))
}

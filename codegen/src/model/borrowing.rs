//! The generations that take their numbers from another, for the instructions that a condition chooses.

use rustc_hash::FxHashMap;

use super::condition::{Condition, Subject};
use super::instruction::Instruction;
use super::{Model, all, name_sets};
use crate::tablegen::{Error, Record};

/// A record of class `Borrowing`.
struct Borrowing<'r> {
    borrower: usize,
    lender: usize,
    condition: Condition<'r>,
    /// How many instructions are defined before it.
    covered: usize,
}

/// All of them, in their order.
pub(super) struct Borrowings<'r> {
    list: Vec<Borrowing<'r>>,
    /// Each instruction's position, and the `Named` sets that it is in.
    instructions: FxHashMap<Record<'r>, (usize, Vec<Record<'r>>)>,
}

impl<'r> Borrowings<'r> {
    pub fn new(model: &Model<'r>) -> Result<Self, Error> {
        let records = model.records;
        let list = all(records.derived_from("Borrowing").map(|record| {
            let generation = |field| record.get(field).map(|it| model.generations.position(it).unwrap_or_default());
            Ok(Borrowing {
                borrower: generation("Borrower")?,
                lender: generation("Lender")?,
                condition: Condition::new(model, record.get("Condition")?)?,
                covered: records.defs().take_while(|&it| it != record).filter(|it| it.is_a("Instruction")).count(),
            })
        }))?;
        let instructions = records.derived_from("Instruction").zip(name_sets(records)?.into_iter().enumerate());
        Ok(Self { list, instructions: instructions.collect() })
    }

    /// An instruction's number in each generation, by an `Op`.
    pub fn numbers(
        &self,
        model: &Model<'r>,
        instruction: &Instruction<'r>,
        op: Record<'r>,
    ) -> Result<Vec<Option<i64>>, Error> {
        let generations = model.generations.all();
        let stated = all(op.get::<Vec<Record>>("Numbers")?.iter().map(|entry| entry.get::<Record>("Key")))?;
        let mut numbers = model.by_generation::<i64>(op, "Numbers")?;
        let (position, sets) = &self.instructions[&instruction.record];
        for borrowing in self.list.iter().filter(|it| !stated.contains(&generations[it.borrower])) {
            let owners = generations.iter().zip(&numbers).filter(|(_, number)| matches!(number, Some(0..)));
            let circumstances: Vec<_> = owners.map(|(&generation, _)| generation).chain(sets.iter().copied()).collect();
            let subject = Subject {
                traits: &instruction.traits,
                circumstances: &circumstances,
                operands: &instruction.operands,
                number: 0,
            };
            let borrows = *position < borrowing.covered && borrowing.condition.holds(&subject);
            let number = numbers[borrowing.lender].filter(|_| borrows);
            for (index, lineage) in model.lineages.iter().enumerate() {
                let decides = |it: &&Record<'r>| **it == generations[borrowing.borrower] || stated.contains(it);
                if lineage.iter().find(decides) == Some(&generations[borrowing.borrower]) {
                    numbers[index] = number;
                }
            }
        }
        Ok(numbers)
    }
}

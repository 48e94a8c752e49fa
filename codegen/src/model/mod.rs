//! The machine that `defs/` describes, read from its records and checked.
//!
//! The model has what several emitters need, and what takes work to derive: above all each instruction's encodings,
//! which come from applying its forms to its operands. An emitter reads simpler facts from the records themselves.

mod borrowing;
mod clashes;
mod classes;
mod condition;
mod field;
mod generations;
mod instruction;
mod layout;
mod named;
mod names;
mod part;
mod processors;
#[cfg(test)]
mod tests;

pub use classes::RegisterClass;
pub use condition::{Condition, Subject};
pub use field::Field;
pub use instruction::{Encoding, Instruction, Operand, Operation, kinds_of};
pub use layout::{Layout, ModifierSlot, Slot};
pub use names::is_identifier;
pub use processors::Processor;

pub use self::named::name_sets;
use crate::tablegen::{Error, Record, Records};

/// A set of generations, with the bit of each at its position in [`Model::generations`].
pub type Generations = u32;

/// The records of one class, in the order of their definitions. A position here is a variant or a bit in generated code.
pub struct Catalog<'r> {
    class: &'static str,
    records: Vec<Record<'r>>,
}

impl<'r> Catalog<'r> {
    fn new(records: &'r Records, class: &'static str, limit: u32) -> Result<Self, Error> {
        let records: Vec<_> = records.derived_from(class).collect();
        match records.get(limit as usize) {
            Some(extra) => Err(extra.error(format!("there can be at most {limit} records of class `{class}`"))),
            None => Ok(Self { class, records }),
        }
    }

    /// The records.
    pub fn all(&self) -> &[Record<'r>] {
        &self.records
    }

    /// The position of a record, if it is of the class.
    pub fn position(&self, record: Record<'r>) -> Option<usize> {
        self.records.iter().position(|&other| other == record)
    }

    /// The bits of those records that are of the class.
    pub fn bits(&self, records: &[Record<'r>]) -> u128 {
        records.iter().filter_map(|&record| self.position(record)).fold(0, |bits, position| bits | 1 << position)
    }

    /// The position of the record whose field `Name` is `name`. If there is none, `user` is to blame.
    pub fn named(&self, name: &str, user: Record<'r>) -> Result<usize, Error> {
        let found = self.records.iter().position(|record| record.get::<&str>("Name").is_ok_and(|own| own == name));
        found.ok_or_else(|| user.error(format!("there is no `{}` named `{name}`", self.class)))
    }

    /// The bit of the record that is defined as `name`, or 0.
    fn bit(&self, name: &str) -> u8 {
        self.records.iter().position(|record| record.name() == name).map_or(0, |position| 1 << position)
    }
}

/// A processor with one setting of its options.
pub struct Target<'r> {
    /// The processor's name.
    pub name: &'r str,
    /// Its position in [`Model::generations`].
    pub generation: usize,
    /// The bits of its features.
    pub features: u128,
}

/// Everything that the emitters work from.
pub struct Model<'r> {
    /// All records.
    pub records: &'r Records,
    /// The features, generations included.
    pub features: Catalog<'r>,
    /// The sets of encodings.
    pub generations: Catalog<'r>,
    /// Each generation, followed by its ancestors.
    pub lineages: Vec<Vec<Record<'r>>>,
    /// The register classes.
    pub classes: Vec<RegisterClass<'r>>,
    /// The flags of operations and instructions.
    pub flags: Catalog<'r>,
    /// What an operand can be.
    pub operand_kinds: Catalog<'r>,
    /// The modifiers of operands.
    pub source_modifiers: Catalog<'r>,
    /// The modifiers of instructions.
    pub modifiers: Catalog<'r>,
    /// What memory instructions can do.
    pub memory_operations: Catalog<'r>,
    /// The kinds of form, in the order in which the encoder prefers them.
    pub forms: Catalog<'r>,
    /// The rules that a layout can impose.
    pub rules: Catalog<'r>,
    /// The processors, in the order of their versions.
    pub processors: Vec<Processor<'r>>,
    /// The operations, which have the first opcodes.
    pub operations: Vec<Operation<'r>>,
    /// The instructions, which have the rest.
    pub instructions: Vec<Instruction<'r>>,
    /// The distinct layouts of all encodings.
    pub layouts: Vec<Layout<'r>>,
}

impl<'r> Model<'r> {
    /// Reads and checks the records. The error has every instruction that is wrong.
    pub fn new(records: &'r Records) -> Result<Self, Error> {
        names::check_spellings(records)?;
        let mut model = Self {
            records,
            features: Catalog::new(records, "Feature", u128::BITS)?,
            generations: Catalog::new(records, "Generation", Generations::BITS)?,
            flags: Catalog::new(records, "Flag", u64::BITS)?,
            operand_kinds: Catalog::new(records, "OperandKind", u8::BITS)?,
            source_modifiers: Catalog::new(records, "SourceModifier", u8::BITS)?,
            modifiers: Catalog::new(records, "Modifier", u128::BITS)?,
            memory_operations: Catalog::new(records, "MemoryOperation", u8::MAX.into())?,
            forms: Catalog::new(records, "FormKind", u16::BITS)?,
            rules: Catalog::new(records, "Rule", u8::BITS)?,
            lineages: Vec::new(),
            classes: classes::read(records)?,
            processors: Vec::new(),
            operations: Vec::new(),
            instructions: Vec::new(),
            layouts: Vec::new(),
        };
        model.lineages = generations::lineages(model.generations.all())?;
        model.processors = processors::read(&model)?;
        model.operations = all(records.derived_from("Operation").map(|record| Operation::new(&model, record)))?;
        let mut layouts = layout::Layouts::new(&model)?;
        let borrowings = borrowing::Borrowings::new(&model)?;
        let instructions =
            records.derived_from("Instruction").map(|it| Instruction::new(&model, &mut layouts, &borrowings, it));
        (model.instructions, model.layouts) = (all(instructions)?, layouts.finish());
        instruction::pair_swapped(&mut model.instructions)?;
        classes::check_operands(&model.instructions)?;
        clashes::check(&model)?;
        names::check(&model)?;
        Ok(model)
    }

    /// Each processor with each setting of its options.
    pub fn targets(&self) -> Result<Vec<Target<'r>>, Error> {
        let waves = self.features.bits(&[self.records.require("Wave32")?, self.records.require("Wave64")?]);
        let mut targets = Vec::new();
        for processor in &self.processors {
            let mut settings = vec![processor.features];
            for option in processor.record.get::<Vec<Record<'r>>>("Options")? {
                let bit = self.features.bits(&[option]);
                settings = settings.into_iter().flat_map(|features| [features, features ^ bit]).collect();
            }
            settings.retain(|features| (features & waves).is_power_of_two());
            let name = processor.record.name();
            let generation = processor.generation;
            targets.extend(settings.into_iter().map(|features| Target { name, generation, features }));
        }
        Ok(targets)
    }

    /// The number of the opcode of the instruction at this position.
    pub fn opcode_of(&self, instruction: usize) -> usize {
        self.operations.len() + instruction
    }
}

/// All values, or all errors.
pub fn all<T>(results: impl IntoIterator<Item = Result<T, Error>>) -> Result<Vec<T>, Error> {
    let mut values = Vec::new();
    Error::merge_all(results.into_iter().filter_map(|result| result.map(|value| values.push(value)).err()))?;
    Ok(values)
}

//! Operations and instructions: their operands, flags, names and encodings.

use rustc_hash::FxHashMap;

use super::borrowing::Borrowings;
use super::condition::Subject;
use super::layout::Layouts;
use super::{Generations, Model, all};
use crate::Type;
use crate::tablegen::{Dag, Error, Record, Value};

/// A record of class `Operation`: a generic operation or a pseudo-instruction.
pub struct Operation<'r> {
    /// Its record.
    pub record: Record<'r>,
    /// The name of its opcode: `G_ADD` for `add`, and `COPY` for `COPY`.
    pub name: String,
    /// The bits of its flags in [`Model::flags`].
    pub flags: u64,
    /// The names of its results and then of its sources, each with its type unless that is a variable.
    pub operands: Vec<(&'r str, Option<Type>)>,
    /// How many of those are results.
    pub result_count: usize,
}

impl<'r> Operation<'r> {
    pub(super) fn new(model: &Model<'r>, record: Record<'r>) -> Result<Self, Error> {
        let operands = |field| {
            let named =
                record.get::<Dag>(field)?.args().filter_map(|(value, name)| Some((value.to::<Record>()?, name)));
            all(named.filter(|(kind, _)| kind.name() != "variadic").map(|(kind, name)| {
                Ok((name.unwrap_or_default(), kind.is_a("Type").then(|| Type::from_record(kind)).transpose()?))
            }))
        };
        let results = operands("Results")?;
        Ok(Self {
            record,
            name: Self::opcode_name(record.name()),
            flags: model.flags.bits(&record.get::<Vec<_>>("Flags")?) as u64,
            result_count: results.len(),
            operands: [results, operands("Sources")?].concat(),
        })
    }

    /// The name of the opcode of the operation or instruction that is defined as `name`.
    pub fn opcode_name(name: &str) -> String {
        if name.contains(char::is_lowercase) { format!("G_{}", name.to_uppercase()) } else { name.into() }
    }
}

/// A result or a source of an instruction.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Operand<'r> {
    /// Its name, without the `$`.
    pub name: &'r str,
    /// Its type, in wave32 if that matters.
    pub ty: Type,
    /// Its type in wave64.
    pub wave64_ty: Type,
    /// The bits of what it can be, in [`Model::operand_kinds`].
    pub accepts: u8,
    /// The named register that it always is.
    pub fixed: Option<Record<'r>>,
    /// Its class, if that lists its members.
    pub class: Option<Record<'r>>,
    /// For a source, the result that is in the same register.
    pub tied: Option<usize>,
    /// Whether it is fixed or tied so that no form needs a place for it.
    pub is_hidden: bool,
    /// For a result, whether it is written before all sources are read.
    pub is_early_clobber: bool,
    /// Whether it has one bit for each lane.
    pub is_mask: bool,
    /// Whether it is half of a VGPR, where a form can select one.
    pub is_half: bool,
    /// Whether it takes `neg` and `abs`.
    pub has_sign: bool,
    /// How it is written, if it is an immediate.
    pub notation: Record<'r>,
    /// The named registers that it cannot be.
    pub refused: Vec<Record<'r>>,
}

impl<'r> Operand<'r> {
    /// `usual` is what it accepts unless it says otherwise.
    fn new(
        model: &Model<'r>,
        owner: Record<'r>,
        (value, name): (Value<'r>, Option<&'r str>),
        usual: u8,
    ) -> Result<Self, Error> {
        let kind = value.to::<Record>().filter(|kind| kind.is_a("Type") || kind.is_a("Operand"));
        let (Some(kind), Some(name)) = (kind, name) else {
            return Err(owner.error(format!("the operand `{value}` needs a type or an `Operand`, and a name")));
        };
        let ty = Type::from_record(if kind.is_a("Type") { kind } else { kind.get("Ty")? })?;
        let plain = Self {
            name,
            ty,
            wave64_ty: ty,
            accepts: usual,
            fixed: None,
            class: None,
            tied: None,
            is_hidden: false,
            is_early_clobber: false,
            is_mask: false,
            is_half: ty.bits() == 16,
            has_sign: ty.is_float(),
            notation: model.records.require("Integer")?,
            refused: Vec::new(),
        };
        if kind.is_a("Type") {
            return Ok(plain);
        }
        let fixed: Option<Record> = kind.get("Fixed")?;
        let is_tied: bool = kind.get("IsTied")?;
        let accepts = model.operand_kinds.bits(&kind.get::<Vec<_>>("Accepts")?) as u8;
        Ok(Self {
            wave64_ty: Type::from_record(kind.get("Wave64Ty")?)?,
            accepts: if accepts == 0 { usual } else { accepts },
            class: super::classes::listed_class(kind, ty.bits())?,
            fixed,
            tied: if is_tied { Some(0) } else { kind.get::<i64>("SharesResult")?.try_into().ok() },
            is_hidden: is_tied || fixed.is_some(),
            is_early_clobber: kind.get("IsEarlyClobber")?,
            is_mask: kind.get("IsMask")?,
            is_half: kind.get("IsHalf")?,
            has_sign: kind.get("HasSign")?,
            notation: kind.get("Written")?,
            refused: kind.get("Refuses")?,
            ..plain
        })
    }
}

/// What an `Operand` or a register class accepts. A bare type does not say.
pub fn kinds_of(operand: Record<'_>) -> Option<Vec<Record<'_>>> {
    operand.value("Accepts")?.to()
}

/// One way to encode an instruction.
#[derive(Clone, Copy)]
pub struct Encoding {
    /// A position in [`Model::layouts`].
    pub layout: usize,
    /// What goes in the opcode field.
    pub number: i64,
}

/// A record of class `Instruction`.
pub struct Instruction<'r> {
    /// Its record.
    pub record: Record<'r>,
    /// The name of its opcode.
    pub name: &'r str,
    /// The traits of its family, of its profile and of its own line, and the flags of its memory operation.
    pub traits: Vec<Record<'r>>,
    /// The bits of its flags in [`Model::flags`].
    pub flags: u64,
    /// The bits of the features that it needs, in [`Model::features`].
    pub needs: u128,
    /// Its results and then its sources.
    pub operands: Vec<Operand<'r>>,
    /// How many of those are results.
    pub result_count: usize,
    /// The generations that have it by itself, and not only as half of a pair.
    pub generations: Generations,
    /// Its mnemonic in each generation.
    pub mnemonics: Vec<String>,
    /// Its other spellings, each with the generations that take it.
    pub aliases: Vec<(String, Generations)>,
    /// Its encodings in each generation, the preferred one first.
    pub encodings: Vec<Vec<Encoding>>,
    /// The position of the instruction that is the same with the first two sources exchanged.
    pub swapped: Option<usize>,
}

impl<'r> Instruction<'r> {
    pub(super) fn new(
        model: &Model<'r>,
        layouts: &mut Layouts<'_, 'r>,
        borrowings: &Borrowings<'r>,
        record: Record<'r>,
    ) -> Result<Self, Error> {
        let family: Record = record.get("Kind")?;
        let profile: Record = record.get("Operands")?;
        let mut traits = all([family, profile, record].map(|owner| owner.get::<Vec<Record>>("Traits")))?.concat();
        if let Some(&access) = traits.iter().find(|it| it.is_a("Accesses")) {
            let operation = model.memory_operations.named(access.get("Operation")?, record)?;
            traits.extend(model.memory_operations.all()[operation].get::<Vec<Record>>("Flags")?);
        }
        let mut instruction = Self {
            record,
            name: record.name(),
            flags: model.flags.bits(&traits) as u64,
            needs: model.features.bits(&traits),
            traits,
            operands: Vec::new(),
            result_count: 0,
            generations: 0,
            mnemonics: vec![record.name().to_lowercase(); model.generations.all().len()],
            aliases: Vec::new(),
            encodings: vec![Vec::new(); model.generations.all().len()],
            swapped: None,
        };
        instruction.read_operands(model, family, profile)?;
        instruction.read_names(model)?;
        let numbers = borrowings.numbers(model, &instruction, record.get("Numbering")?)?;
        instruction.generations = instruction.encode(model, layouts, family.get("Encoding")?, numbers)?;
        for pair in instruction.traits_of("Paired").collect::<Vec<_>>() {
            let numbers = model.by_generation(pair.get("Numbering")?, "Numbers")?;
            instruction.encode(model, layouts, pair.get("Encoding")?, numbers)?;
        }
        Ok(instruction)
    }

    /// Its traits of one class.
    pub fn traits_of<'a>(&'a self, class: &'a str) -> impl Iterator<Item = Record<'r>> + 'a {
        self.traits.iter().copied().filter(move |it| it.is_a(class))
    }

    /// Whether it has the flag or property that is defined as `name`.
    pub fn has_trait(&self, name: &str) -> bool {
        self.traits.iter().any(|it| it.name() == name)
    }

    /// Its results.
    pub fn results(&self) -> &[Operand<'r>] {
        &self.operands[..self.result_count]
    }

    /// Its sources.
    pub fn sources(&self) -> &[Operand<'r>] {
        &self.operands[self.result_count..]
    }

    fn read_operands(&mut self, model: &Model<'r>, family: Record<'r>, profile: Record<'r>) -> Result<(), Error> {
        for (list, usual) in [("Results", "Result"), ("Sources", "Source")] {
            self.result_count = self.operands.len();
            let usual = model.operand_kinds.bits(&family.get::<Vec<_>>(usual)?) as u8;
            for argument in profile.get::<Dag>(list)?.args() {
                let mut operand = Operand::new(model, self.record, argument, usual)?;
                let fault = |fault| self.record.error(format!("`${}` of `{}` {fault}", operand.name, self.name));
                if self.operands.iter().any(|other| other.name == operand.name) {
                    return Err(fault("is there twice"));
                }
                if let Some(result) = operand.tied {
                    let result = self.results().get(result).ok_or_else(|| fault("is tied to no result"))?;
                    operand.accepts = result.accepts & !model.operand_kinds.bit("OFF");
                }
                self.operands.push(operand);
            }
        }
        Ok(())
    }

    fn read_names(&mut self, model: &Model<'r>) -> Result<(), Error> {
        let own = self.name.to_lowercase();
        for name in self.traits_of("Name").collect::<Vec<_>>() {
            let text: String = name.get("Text")?;
            let generations = model.generations_in(name, "Generations")?;
            for (_, mnemonic) in self.mnemonics.iter_mut().enumerate().filter(|(bit, _)| generations >> bit & 1 != 0) {
                mnemonic.clone_from(&text);
            }
            self.aliases.push((text, model.generations_in(name, "AliasIn")?));
            self.aliases.push((own.clone(), model.generations_in(name, "OwnNameIn")?));
        }
        self.aliases.retain(|alias| alias.1 != 0);
        Ok(())
    }

    /// Adds the encodings of a form, with a number for each generation. Returns the generations that have one.
    fn encode(
        &mut self,
        model: &Model<'r>,
        layouts: &mut Layouts<'_, 'r>,
        form: Record<'r>,
        numbers: Vec<Option<i64>>,
    ) -> Result<Generations, Error> {
        let shape = [self.record.get("Kind")?, self.record.get("Operands")?];
        let traits: Vec<_> = self.traits.iter().copied().filter(|it| it.is_a("Flag") || it.is_a("Property")).collect();
        let limited: Vec<_> = self.traits_of("In").collect();
        let mut generations = 0;
        for (index, (lineage, number)) in model.lineages.iter().zip(numbers).enumerate() {
            if let Some(number @ 0..) = number {
                let mut traits = traits.clone();
                for &limited in &limited {
                    if model.generations_in(limited, "Generations")? >> index & 1 != 0 {
                        traits.extend(limited.get::<Vec<Record>>("Properties")?);
                    }
                }
                let subject = Subject { traits: &traits, circumstances: lineage, operands: &self.operands, number };
                self.encodings[index].extend(layouts.encodings(self.record, form, shape, &subject)?);
                generations |= 1 << index;
            }
        }
        Ok(generations)
    }
}

/// Tells each instruction which one it is with its first two sources exchanged.
pub(super) fn pair_swapped(instructions: &mut [Instruction<'_>]) -> Result<(), Error> {
    let positions: FxHashMap<_, _> = instructions.iter().enumerate().map(|(index, it)| (it.name, index)).collect();
    for index in 0..instructions.len() {
        let instruction = &instructions[index];
        let other = match instruction.traits_of("Swapped").next() {
            Some(swapped) => {
                let name: &str = swapped.get("Other")?;
                *positions
                    .get(name)
                    .ok_or_else(|| instruction.record.error(format!("there is no instruction `{name}`")))?
            }
            None if instruction.has_trait("Commutative") => index,
            None => continue,
        };
        instructions[index].swapped = Some(other);
        instructions[other].swapped = Some(index);
    }
    Ok(())
}

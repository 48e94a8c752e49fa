//! Processors, and what a generic one takes from its members.

use super::{Catalog, Model, all};
use crate::tablegen::{Error, Record};

/// A GPU, or a generic processor that stands for several.
pub struct Processor<'r> {
    /// Its record, which has its figures.
    pub record: Record<'r>,
    /// Its position in [`Model::generations`].
    pub generation: usize,
    /// The bits of its features in [`Model::features`], its generation included.
    pub features: u128,
    /// The processors that run its code, if it is generic.
    pub members: Vec<Record<'r>>,
    /// The features that it lacks and a member has. Hazards that need them hold for it too.
    pub member_features: u128,
}

impl Processor<'_> {
    /// What `--mcpu` calls it.
    pub fn name(&self) -> String {
        if self.members.is_empty() { self.record.name().into() } else { self.record.name().replace('_', "-") }
    }
}

/// All processors in the order of their versions, the generic ones last.
pub(super) fn read<'r>(model: &Model<'r>) -> Result<Vec<Processor<'r>>, Error> {
    let records = Catalog::new(model.records, "Processor", u64::BITS)?;
    let mut processors = all(records.all().iter().map(|&record| {
        let mut processor = read_one(model, record)?;
        take_from_members(model, &mut processor)?;
        Ok(((!processor.members.is_empty(), record.get::<Vec<i64>>("Version")?), processor))
    }))?;
    processors.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(processors.into_iter().map(|(_, processor)| processor).collect())
}

fn read_one<'r>(model: &Model<'r>, record: Record<'r>) -> Result<Processor<'r>, Error> {
    let generation = model.generations.position(record.get("Encodings")?).unwrap_or_default();
    let listed = model.features.bits(&record.get::<Vec<_>>("Features")?);
    let features = listed | model.features.bits(&model.lineages[generation]);
    Ok(Processor { record, generation, features, members: record.get("Members")?, member_features: 0 })
}

fn take_from_members<'r>(model: &Model<'r>, generic: &mut Processor<'r>) -> Result<(), Error> {
    let bugs = model.features.bits(&model.records.derived_from("Bug").collect::<Vec<_>>());
    for &record in &generic.members {
        let member = read_one(model, record)?;
        let lacking = generic.features & !bugs & !member.features;
        let problem = if !member.members.is_empty() {
            "is generic itself".into()
        } else if member.generation != generic.generation {
            "has other encodings".into()
        } else if lacking != 0 {
            format!("lacks `{}`", model.features.all()[lacking.trailing_zeros() as usize])
        } else {
            generic.member_features |= member.features;
            continue;
        };
        let error = generic.record.error(format!("`{record}` is a member of `{}`, but {problem}", generic.record));
        return Err(error.with_note(record, "the member"));
    }
    generic.features |= generic.member_features & bugs;
    generic.member_features &= !generic.features;
    Ok(())
}

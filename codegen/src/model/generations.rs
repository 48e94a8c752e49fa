//! Generations: what each inherits from its parent, and the lists that they key.

use super::{Generations, Model, all};
use crate::tablegen::{Error, FromValue, Record};

/// Each generation, followed by its parent, that one's parent, and so on. A parent is defined earlier, so this ends.
pub(super) fn lineages<'r>(generations: &[Record<'r>]) -> Result<Vec<Vec<Record<'r>>>, Error> {
    all(generations.iter().map(|&generation| {
        let mut lineage = vec![generation];
        while let Some(parent) = lineage[lineage.len() - 1].get::<Option<Record<'r>>>("Parent")? {
            if lineage.contains(&parent) {
                return Err(generation.error("a generation cannot be its own ancestor"));
            }
            lineage.push(parent);
        }
        Ok(lineage)
    }))
}

impl<'r> Model<'r> {
    /// The generations in a record's field, and those that inherit from them, but for those in its `NotIn`.
    pub fn generations_in(&self, record: Record<'r>, field: &str) -> Result<Generations, Error> {
        let listed: Vec<Record<'r>> = record.get(field)?;
        let left_out: Vec<Record<'r>> = record.value("NotIn").and_then(|list| list.to()).unwrap_or_default();
        let is_listed = |lineage: &Vec<Record<'r>>| {
            lineage.iter().any(|it| listed.contains(it)) && !lineage.iter().any(|it| left_out.contains(it))
        };
        Ok(self.lineages.iter().enumerate().fold(0, |bits, (bit, it)| bits | Generations::from(is_listed(it)) << bit))
    }

    /// What a list of `For` has for each generation, or else for its nearest ancestor.
    pub fn by_generation<T: FromValue<'r>>(&self, record: Record<'r>, field: &str) -> Result<Vec<Option<T>>, Error> {
        let entries: Vec<Record<'r>> = record.get(field)?;
        let keys = all(entries.iter().map(|entry| entry.get::<Record<'r>>("Key")))?;
        all(self.lineages.iter().map(|lineage| {
            let place = lineage.iter().find_map(|generation| keys.iter().rposition(|key| key == generation));
            place.map(|place| entries[place].get("Value")).transpose()
        }))
    }
}

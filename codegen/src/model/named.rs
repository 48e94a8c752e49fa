//! Sets of instructions that are given by their names.

use crate::tablegen::{Error, Record, Records};

/// For each instruction, the `Named` sets that it is in.
pub fn name_sets(records: &Records) -> Result<Vec<Vec<Record<'_>>>, Error> {
    let names: Vec<&str> = records.derived_from("Instruction").map(Record::name).collect();
    let mut sets = vec![Vec::new(); names.len()];
    for set in records.derived_from("Named") {
        for pattern in set.get::<Vec<&str>>("Patterns")? {
            let members = names.iter().zip(&mut sets).filter(|(name, _)| fits(pattern, name));
            if members.map(|(_, sets)| sets.push(set)).count() == 0 {
                return Err(set.error(format!("no instruction is named `{pattern}`")));
            }
        }
    }
    Ok(sets)
}

/// Whether a name fits a pattern in which `*` stands for any text.
fn fits(pattern: &str, name: &str) -> bool {
    let Some((head, rest)) = pattern.split_once('*') else { return pattern == name };
    name.strip_prefix(head)
        .is_some_and(|tail| (0..=tail.len()).any(|skip| tail.get(skip..).is_some_and(|it| fits(rest, it))))
}

#[cfg(test)]
mod tests {
    use super::fits;

    #[test]
    fn a_star_stands_for_any_text() {
        assert!(fits("V_*_F32", "V_ADD_F32") && fits("V_*", "V_") && fits("*A*B", "AAB"));
        assert!(!fits("V_*_F32", "V_F32") && !fits("V_ADD", "V_ADD_F32"));
    }
}

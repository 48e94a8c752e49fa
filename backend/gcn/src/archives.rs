//! Chooses members of archives, as a linker does.

use gcn_reader::Names;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Error, Input};

/// The `inputs`, and after them the `members` that define what they, or the names in `wanted`, still need.
///
/// A name goes to the first member that defines it. That is taken whole, and may need others in its turn.
pub fn with_needed_members<'a>(
    inputs: &[Input<'a>],
    members: &[Input<'a>],
    wanted: &[String],
) -> Result<Vec<Input<'a>>, Error> {
    let mut chosen = inputs.to_vec();
    if members.is_empty() {
        return Ok(chosen);
    }
    let names_of = |files: &[Input<'_>]| -> Result<Vec<Names>, Error> {
        let read =
            |file: &Input<'_>| Names::read(file.bytes).map_err(|error| Error::in_file(error, file.name, file.bytes));
        files.iter().map(read).collect()
    };
    let own = names_of(inputs)?;
    let offered = names_of(members)?;
    let mut suppliers = FxHashMap::default();
    for (index, names) in offered.iter().enumerate().rev() {
        suppliers.extend(names.defined.iter().map(|name| (name, index)));
    }

    let mut defined: FxHashSet<&String> = own.iter().flat_map(|names| &names.defined).collect();
    let mut needed: Vec<&String> = own.iter().flat_map(|names| &names.undefined).chain(wanted).collect();
    while let Some(name) = needed.pop() {
        if let Some(&index) = suppliers.get(name).filter(|_| !defined.contains(name)) {
            chosen.push(members[index]);
            defined.extend(&offered[index].defined);
            needed.extend(&offered[index].undefined);
        }
    }
    Ok(chosen)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_members_that_are_needed_are_taken() {
        let file = |name, text: &'static str| Input { name, bytes: text.as_bytes() };
        let main = file("main", "declare void @a()\ndeclare extern_weak void @unused()");
        let members = [
            file("b", "define void @b() { ret void }"),
            file("unused", "define void @unused() { ret void }"),
            file("a", "declare void @b()\ndefine void @a() { ret void }"),
            file("second a", "define void @a() { ret void }"),
        ];
        let chosen = with_needed_members(&[main], &members, &[]).unwrap();
        assert_eq!(chosen.iter().map(|input| input.name).collect::<Vec<_>>(), ["main", "a", "b"]);
    }
}

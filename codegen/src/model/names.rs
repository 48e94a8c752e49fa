//! Checks that what must be unique is, that each instruction exists somewhere, and that names can be Rust's.

use rustc_hash::FxHashMap;

use super::{Instruction, Model};
use crate::tablegen::{Error, Record};

/// The classes whose records give their names to items in Rust.
const NAMING_ITEMS: [&str; 8] =
    ["Trait", "Operation", "Instruction", "NamedRegister", "RegisterClass", "Query", "Routine", "Processor"];

/// Whether Rust takes a text as an identifier, once it has a prefix or another case.
pub fn is_identifier(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
}

/// A text field that becomes a name in Rust, and cannot.
fn misspelled_field(record: Record<'_>) -> Option<Error> {
    let is_one_of = |choices: &[&str], text: &str| choices.contains(&text);
    record.fields().find_map(|(field, value)| {
        let text: &str = value.to()?;
        let wanted = match field {
            "File" if !is_one_of(&["Scalar", "Vector", "Accumulator"], text) => "`Scalar`, `Vector` or `Accumulator`",
            "Half" if !is_one_of(&["", "Low", "High"], text) => "empty, `Low` or `High`",
            "Modifier" if record.is_a("PolicyField") && !is_identifier(text) => "a word",
            "Name" if record.is_anonymous() && record.value("Doc").is_some() && !is_identifier(text) => "a word",
            _ => return None,
        };
        let is_ours = ["Bank", "RegisterRange", "Accesses", "PolicyField"].iter().any(|class| record.is_a(class));
        (is_ours || field == "Name")
            .then(|| record.error_at(&[text], format!("`{field}` must be {wanted}, and not `{text}`")))
    })
}

pub(super) fn check_spellings(records: &crate::tablegen::Records) -> Result<(), Error> {
    let fault = |record: Record<'_>| {
        if let Some(error) = misspelled_field(record) {
            return Some(error);
        }
        let name = record.name();
        if !is_identifier(name) && !record.is_a("Pattern") {
            let is_emitted = record.value("Doc").is_some() || NAMING_ITEMS.iter().any(|class| record.is_a(class));
            return is_emitted
                .then(|| record.error(format!("`{name}` must be made of letters, digits and underscores")));
        }
        let is_miscased = name.contains(char::is_lowercase) && record.is_a("Instruction");
        is_miscased.then(|| record.error(format!("`{name}` is an instruction, whose name must be in capitals")))
    };
    Error::merge_all(records.defs().filter_map(fault))
}

pub(super) fn check(model: &Model<'_>) -> Result<(), Error> {
    let mut errors = Vec::new();
    for (field, what) in [("ElfMachine", "ELF number"), ("Version", "version")] {
        let mut owners = FxHashMap::default();
        // A generic processor borrows the version of a member.
        let is_generic = |record| model.processors.iter().any(|it| it.record == record && !it.members.is_empty());
        for record in model.records.derived_from("Processor").filter(|&it| field != "Version" || !is_generic(it)) {
            let value = record.value(field).map(|value| value.to_string()).unwrap_or_default();
            if let Some(first) = owners.insert(value.clone(), record) {
                let error = record.error_at(&[&value], format!("`{record}` has the {what} of `{first}`"));
                errors.push(error.with_note(first, "the other processor"));
            }
        }
    }

    let targets = model.targets()?;
    let mut spelled: FxHashMap<(usize, &str), Vec<&Instruction<'_>>> = FxHashMap::default();
    for instruction in &model.instructions {
        let has = |generation: usize, features: u128| {
            !instruction.encodings[generation].is_empty() && instruction.needs & !features == 0
        };
        if !targets.iter().any(|target| has(target.generation, target.features)) {
            errors.push(missing_everywhere(instruction));
        }
        let generations = (0..model.generations.all().len()).filter(|bit| instruction.generations >> bit & 1 != 0);
        let clash = generations.filter_map(|generation| {
            let mnemonic = &instruction.mnemonics[generation];
            let others = spelled.entry((generation, mnemonic)).or_default();
            let clash = others.iter().filter(|other| has_same_syntax(instruction, other)).find_map(|other| {
                let needs = instruction.needs | other.needs;
                let target = targets.iter().find(|it| it.generation == generation && needs & !it.features == 0)?;
                let message =
                    format!("the mnemonic `{mnemonic}` is already that of `{}` on {}", other.name, target.name);
                Some(instruction.record.error(message).with_note(other.record, "the other instruction"))
            });
            others.push(instruction);
            clash
        });
        errors.extend(clash.last());
    }
    Error::merge_all(errors)
}

/// Whether the assembler could not tell two instructions apart by their operands.
fn has_same_syntax(a: &Instruction<'_>, b: &Instruction<'_>) -> bool {
    let shown = |instruction: &Instruction<'_>| -> Vec<u32> {
        instruction.operands.iter().filter(|it| !it.is_hidden).map(|it| it.ty.bits().div_ceil(32)).collect()
    };
    shown(a) == shown(b)
}

fn missing_everywhere(instruction: &Instruction<'_>) -> Error {
    let message = format!("no processor has `{}`", instruction.name);
    if instruction.encodings.iter().all(Vec::is_empty) {
        return instruction.record.error_at(&["Op"], message).with_help("give it a number in some generation");
    }
    let needs: Vec<&str> = instruction.traits_of("Feature").map(Record::name).collect();
    let help = format!("none of those that have a number for it has {}", needs.join(" and "));
    instruction.record.error_at(&needs, message).with_help(help)
}

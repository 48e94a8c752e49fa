//! From a mnemonic, with its suffix, to the opcodes and forms that it can mean.

use std::ops::Range;
use std::sync::OnceLock;

use gcn_isa::encoding::{Encoding, Form};
use gcn_isa::{Opcode, Processor, Target};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::cursor::Cursor;
use super::{ParseError, Result, error};
use crate::inst::encode::{has_dual, is_dual};
use crate::inst::{DUAL_PREFIX, VECTOR_PREFIX};

/// The forms that each suffix asks for. Without one, any will do.
const SUFFIXES: [(&str, &[Form]); 5] = [
    ("_e64_dpp", &[Form::E64Dpp, Form::E64Dpp8]),
    ("_e32", &[Form::E32, Form::Plain]),
    ("_e64", &[Form::E64]),
    ("_dpp", &[Form::Dpp, Form::Dpp8]),
    ("_sdwa", &[Form::Sdwa]),
];

/// The instructions with one spelling.
#[derive(Default)]
pub(super) struct Entry {
    opcodes: SmallVec<[Opcode; 4]>,
    /// The bit of each modifier that any of their encodings has.
    pub modifier_set: u64,
}

/// The spellings of one processor.
fn entries(target: Target) -> &'static FxHashMap<&'static str, Entry> {
    static TABLES: [OnceLock<FxHashMap<&str, Entry>>; Processor::COUNT] = [const { OnceLock::new() }; Processor::COUNT];
    TABLES[target.processor().index()].get_or_init(|| {
        let mut entries: FxHashMap<_, Entry> = FxHashMap::with_capacity_and_hasher(Opcode::COUNT, Default::default());
        for (name, opcode) in Opcode::all().map(|opcode| (opcode.mnemonic(target), opcode)).chain(target.aliases()) {
            if let Some(set) = target.encodings(opcode).map(|it| it.layout.modifier_set).reduce(|a, b| a | b) {
                let entry = entries.entry(name).or_default();
                entry.modifier_set |= set;
                if !entry.opcodes.contains(&opcode) {
                    entry.opcodes.push(opcode);
                }
            }
        }
        entries
    })
}

/// The entry for a mnemonic, and the forms that it asks for. `half` is the form for a `v_dual_*`.
fn find(target: Target, name: &str, half: Form) -> Option<(&'static Entry, u16)> {
    let entries = entries(target);
    let bits = |forms: &[Form]| forms.iter().fold(0, |bits, &form| bits | 1 << form as u8);
    if let Some(rest) = name.strip_prefix(DUAL_PREFIX) {
        return Some((entries.get([VECTOR_PREFIX, rest].concat().as_str())?, bits(&[half])));
    }
    let suffixed = SUFFIXES.iter().find_map(|(suffix, forms)| Some((name.strip_suffix(suffix)?, bits(forms))));
    let (name, forms) = suffixed.unwrap_or((name, !bits(&[Form::DualX, Form::DualY])));
    Some((entries.get(name)?, forms))
}

/// The instructions that the target's assembler knows by this mnemonic, which may have a suffix or be an old name.
pub fn lookup_mnemonic(target: Target, mnemonic: &str) -> &'static [Opcode] {
    find(target, &mnemonic.to_ascii_lowercase(), Form::DualY).map_or(&[], |(entry, _)| &entry.opcodes)
}

/// A mnemonic that has been read.
#[derive(Clone, Copy)]
pub(super) struct Mnemonic {
    pub entry: &'static Entry,
    /// The bit of each form that it can mean.
    forms: u16,
    start: usize,
    end: usize,
}

impl Mnemonic {
    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }

    pub fn is_dual(self) -> bool {
        Form::ALL.into_iter().any(|form| is_dual(form) && self.forms == 1 << form as u8)
    }

    /// The encodings that it can mean, the preferred one first.
    #[inline]
    pub fn candidates(self, target: Target) -> impl Iterator<Item = (Opcode, Encoding)> {
        let all =
            self.entry.opcodes.iter().flat_map(move |&opcode| target.encodings(opcode).map(move |it| (opcode, it)));
        all.filter(move |(_, encoding)| self.forms >> encoding.layout.form as u8 & 1 != 0)
    }
}

pub(super) fn read(cursor: &mut Cursor<'_>, half: Form) -> Result<Mnemonic> {
    let (target, start) = (cursor.target, cursor.position());
    let name = cursor.peek_name();
    if name.is_empty() {
        return cursor.expected("an instruction");
    }
    cursor.advance(name.len());
    let found = find(target, name, half).or_else(|| find(target, &name.to_ascii_lowercase(), half));
    let Some((entry, forms)) = found else { return Err(unknown(target, name, cursor.since(start))) };
    let mnemonic = Mnemonic { entry, forms, start, end: start + name.len() };
    let cpu = target.processor().name;
    match mnemonic.candidates(target).next() {
        Some(_) if mnemonic.is_dual() && !has_dual(target) => error(mnemonic.range(), format!("`{name}` needs wave32")),
        Some(_) => Ok(mnemonic),
        None if mnemonic.is_dual() => {
            error(mnemonic.range(), format!("`{name}` cannot be this half of a pair on {cpu}"))
        }
        None => error(mnemonic.range(), format!("{cpu} has this instruction, but not in the form `{name}`")),
    }
}

/// The error for a mnemonic that the target does not have.
#[cold]
fn unknown(target: Target, name: &str, range: Range<usize>) -> Box<ParseError> {
    let meanings = |processor: &Processor| lookup_mnemonic(processor.target(), name);
    let others: Vec<_> = Processor::all().iter().filter(|it| !meanings(it).is_empty()).collect();
    let cpu = target.processor().name;
    let (message, help) = if others.is_empty() {
        let distance = |known: &str| (strsim::levenshtein(name, known), known.to_owned());
        let close = entries(target).keys().filter(|known| known.len().abs_diff(name.len()) <= 1).map(|it| distance(it));
        let closest = close.min().filter(|closest| closest.0 <= 2);
        (format!("unknown instruction `{name}`"), closest.map(|closest| format!("did you mean `{}`?", closest.1)))
    } else {
        let names: Vec<_> = others.iter().map(|processor| processor.name).collect();
        let renamed = others.iter().flat_map(|it| meanings(it)).find(|&&opcode| target.supports(opcode));
        let help = renamed.map(|opcode| format!("on {cpu} it is called `{}`", opcode.mnemonic(target)));
        (format!("{cpu} does not have `{name}`; {} do", names.join(", ")), help)
    };
    Box::new(ParseError { help, ..ParseError::new(range, message) })
}

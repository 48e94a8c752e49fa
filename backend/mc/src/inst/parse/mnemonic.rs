//! From a mnemonic, with its suffix, to the opcodes and forms that it can mean.

use std::ops::Range;
use std::sync::OnceLock;

use gcn_isa::encoding::{Encoding, Form, Layout};
use gcn_isa::{Accepts, Opcode, Processor, Target};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::cursor::Cursor;
use super::{ParseError, Result, error};
use crate::inst::encode::has_dual;
use crate::inst::{DUAL_PREFIX, VECTOR_PREFIX};

/// An encoding that a mnemonic can mean. It repeats the layout's form, to spare a cache miss.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub layout: &'static Layout,
    pub opcode: Opcode,
    pub number: u16,
    form: Form,
}

/// The instructions with one spelling.
#[derive(Default)]
pub(super) struct Entry {
    opcodes: SmallVec<[Opcode; 4]>,
    candidates: Vec<Candidate>,
    /// The bit of each form that they have.
    forms: u16,
    /// The bit of each modifier that any of them has.
    pub modifier_set: u128,
    /// Whether any has an immediate, which may have a notation of its own.
    pub has_immediates: bool,
}

impl Entry {
    fn add(&mut self, target: Target, opcode: Opcode) {
        if self.opcodes.contains(&opcode) {
            return;
        }
        self.opcodes.push(opcode);
        for Encoding { layout, number } in target.encodings(opcode) {
            self.candidates.push(Candidate { layout, opcode, number, form: layout.form });
            self.forms |= bits(&[layout.form]);
            self.modifier_set |= layout.modifier_set;
        }
        self.has_immediates |=
            opcode.operands().iter().any(|it| it.accepts.intersects(Accepts::IMMEDIATE | Accepts::LABEL));
    }
}

#[inline]
fn bits(forms: &[Form]) -> u16 {
    forms.iter().fold(0, |bits, &form| bits | 1 << form as u8)
}

/// The spellings of one processor.
fn entries(target: Target) -> &'static FxHashMap<&'static str, Entry> {
    static TABLES: [OnceLock<FxHashMap<&str, Entry>>; Processor::COUNT] = [const { OnceLock::new() }; Processor::COUNT];
    TABLES[target.processor().index()].get_or_init(|| {
        let mut entries: FxHashMap<_, Entry> = FxHashMap::default();
        let names = Opcode::all().map(|opcode| (opcode.mnemonic(target), opcode)).chain(target.aliases());
        for (name, opcode) in names.filter(|&(_, opcode)| target.encodings(opcode).next().is_some()) {
            entries.entry(name).or_default().add(target, opcode);
        }
        entries
    })
}

/// The entry for a mnemonic, and the forms that it asks for. `half` is 0 or 1, for a `v_dual_*`.
fn find(target: Target, name: &str, half: usize) -> Option<(&'static Entry, u16)> {
    let entries = entries(target);
    if let Some(rest) = name.strip_prefix(DUAL_PREFIX) {
        return Some((
            entries.get([VECTOR_PREFIX, rest].concat().as_str())?,
            bits(&Form::PAIRS.map(|pair| pair[half])),
        ));
    }
    let with = |suffix: &str, forms: &[Form]| Some((name.strip_suffix(suffix)?, bits(forms)));
    let suffixed = with("_e32", &[Form::E32, Form::Plain])
        .or_else(|| with("_e64", &[Form::E64]))
        .or_else(|| with("_e64_dpp", &[Form::E64Dpp, Form::E64Dpp8]))
        .or_else(|| with("_dpp", &[Form::Dpp, Form::Dpp8]))
        .or_else(|| with("_sdwa", &[Form::Sdwa]));
    let (name, forms) = suffixed.unwrap_or((name, !bits(Form::PAIRS.as_flattened())));
    Some((entries.get(name)?, forms))
}

/// The instructions that the target's assembler knows by this mnemonic, which may have a suffix or be an old name.
pub fn lookup_mnemonic(target: Target, mnemonic: &str) -> &'static [Opcode] {
    find(target, &mnemonic.to_ascii_lowercase(), 1).map_or(&[], |(entry, _)| &entry.opcodes)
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
        self.forms & bits(Form::PAIRS.as_flattened()) != 0
    }

    pub fn in_form(self, form: Form) -> Option<Candidate> {
        self.candidates().find(|candidate| candidate.form == form)
    }

    /// The encodings that it can mean, the preferred one first. There is at least one.
    #[inline]
    pub fn candidates(self) -> impl Iterator<Item = Candidate> {
        self.entry.candidates.iter().copied().filter(move |candidate| self.forms >> candidate.form as u8 & 1 != 0)
    }
}

pub(super) fn read(cursor: &mut Cursor<'_>, half: usize) -> Result<Mnemonic> {
    let target = cursor.target;
    let start = cursor.position();
    let name = cursor.peek_name();
    if name.is_empty() {
        return cursor.expected("an instruction");
    }
    cursor.advance(name.len());
    let found = find(target, name, half).or_else(|| find(target, &name.to_ascii_lowercase(), half));
    let Some((entry, forms)) = found else { return Err(unknown(target, name, cursor.since(start))) };
    let mnemonic = Mnemonic { entry, forms, start, end: start + name.len() };
    let cpu = target.processor().name;
    match entry.forms & forms != 0 {
        true if mnemonic.is_dual() && !has_dual(target) => error(mnemonic.range(), format!("`{name}` needs wave32")),
        true => Ok(mnemonic),
        false if mnemonic.is_dual() => {
            error(mnemonic.range(), format!("`{name}` cannot be this half of a pair on {cpu}"))
        }
        false => error(mnemonic.range(), format!("{cpu} has this instruction, but not in the form `{name}`")),
    }
}

/// The error for a mnemonic that the target does not have.
#[cold]
fn unknown(target: Target, name: &str, range: Range<usize>) -> Box<ParseError> {
    let meanings = |processor: &Processor| lookup_mnemonic(processor.target(), name);
    let others: Vec<_> = Processor::all().iter().filter(|it| !meanings(it).is_empty()).collect();
    let cpu = target.processor().name;
    let (message, help) = if others.is_empty() {
        let closest = gcn_isa::spelling::nearest(name, entries(target).keys().map(|known| &**known));
        (format!("unknown instruction `{name}`"), closest.map(|closest| format!("did you mean `{closest}`?")))
    } else {
        let names: Vec<_> = others.iter().map(|processor| processor.name).collect();
        let renamed = others.iter().flat_map(|it| meanings(it)).find(|&&opcode| target.supports(opcode));
        let help = renamed.map(|opcode| format!("on {cpu} it is called `{}`", opcode.mnemonic(target)));
        (format!("{cpu} does not have `{name}`; {} do", names.join(", ")), help)
    };
    Box::new(ParseError { help, ..ParseError::new(range, message) })
}

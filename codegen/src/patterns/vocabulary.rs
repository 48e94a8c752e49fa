//! The operators that patterns can use, and their signatures.

use std::collections::BTreeSet;
use std::collections::hash_map::Entry;
use std::fmt;
use std::str::FromStr;

use heck::ToUpperCamelCase;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use rustc_hash::FxHashMap;

use crate::Type;
use crate::model::Operation;
use crate::semantics::{Constraint, Signature, Size, Slot};
use crate::tablegen::{Dag, Error, Record, Records};

/// Joins a pattern's source, result and conditions into one tree, so that their types are inferred together.
pub(super) const RULE: &str = "a pattern";

/// What an operator stands for.
#[derive(Clone, PartialEq, Eq, Debug)]
pub(super) enum Word {
    Operation {
        is_pure: bool,
        is_commutative: bool,
    },
    Instruction,
    Modifier,
    Register,
    Feature,
    /// A Rust function on constants, by its position among those of its pattern.
    Function(usize),
    Query {
        doc: String,
    },
    /// One of the operators of `defs/patterns/classes.td`.
    Builtin,
}

/// What else is known of an operation or an instruction.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(super) enum Mark {
    SecondResult,
    /// Legalization leaves none.
    NeverLegal,
    /// It may not be moved or dropped.
    Effects,
    /// It reads no VGPR.
    ScalarUnit,
    /// Its first result cannot be in an SGPR.
    VectorResult,
}

impl Mark {
    const ALL: [Self; 5] = [Self::SecondResult, Self::NeverLegal, Self::Effects, Self::ScalarUnit, Self::VectorResult];

    /// Those of an operation or an instruction.
    fn of(record: Record<'_>) -> Result<Vec<Self>, Error> {
        let is_instruction = record.is_a("Instruction");
        let profile = if is_instruction { record.get("Operands")? } else { record };
        let mut traits: Vec<Record<'_>> = record.get(if is_instruction { "Traits" } else { "Flags" })?;
        let results: Vec<Record<'_>> = profile.get::<Dag<'_>>("Results")?.args().filter_map(|it| it.0.to()).collect();
        let mut has_vector_result = false;
        if is_instruction {
            let family: Record<'_> = record.get("Kind")?;
            traits.extend(
                [profile, family].map(|it| it.get::<Vec<Record<'_>>>("Traits")).into_iter().flatten().flatten(),
            );
            let own = results.first().and_then(|first| crate::model::kinds_of(*first)).filter(|it| !it.is_empty());
            let kinds = own.map_or_else(|| family.get::<Vec<Record<'_>>>("Result"), Ok)?;
            has_vector_result = !results.is_empty() && kinds.iter().all(|kind| kind.name() != "SGPR");
        }
        let has_any = |names: &[&str]| traits.iter().any(|it| names.contains(&it.name()));
        let holds = [
            results.len() > 1,
            has_any(&["NeverLegal"]),
            has_any(&["MayLoad", "MayStore", "SideEffects", "Convergent", "WritesExec"])
                || results.is_empty()
                || traits.iter().any(|it| it.is_a("Accesses")),
            has_any(&["Salu", "Smem"]),
            has_vector_result,
        ];
        Ok(Self::ALL.into_iter().zip(holds).filter(|it| it.1).map(|it| it.0).collect())
    }
}

/// The operators that patterns can use. Its text form carries it from `gcn-isa` to the macro.
#[derive(Default)]
pub struct Vocabulary {
    words: FxHashMap<String, (Word, Signature)>,
    marks: FxHashMap<String, Vec<Mark>>,
}

impl Vocabulary {
    pub(super) fn new(records: &Records) -> Result<Self, Error> {
        let any = || Slot::Variable("T".to_owned(), Constraint::Any);
        let word = || Slot::Fixed(Type::int(32));
        let boolean = || Slot::Fixed(Type::int(1));
        let builtins = [
            (RULE, Signature { variadic: true, ..Signature::new(any(), vec![any(), any()]) }),
            ("raw", Signature::new(Slot::Anything, vec![Slot::Anything])),
            ("pair", Signature::new(Slot::Fixed(Type::int(64)), vec![word(), word()])),
            ("lo", Signature::new(word(), vec![Slot::Anything])),
            ("hi", Signature::new(word(), vec![Slot::Anything])),
            ("second", Signature::new(Slot::Anything, vec![Slot::Anything])),
            ("seq", Signature::new(any(), vec![Slot::Anything, any()])),
            ("nsw", Signature::new(any(), vec![any()])),
            ("nuw", Signature::new(any(), vec![any()])),
            ("exec", Signature::new(Slot::Anything, vec![])),
            ("is_constant", Signature::new(boolean(), vec![Slot::Anything])),
            ("neg_if", Signature::new(any(), vec![boolean(), any()])),
            ("high_if", Signature::new(any(), vec![boolean(), any()])),
        ];
        let mut words: FxHashMap<_, _> =
            builtins.into_iter().map(|(name, signature)| (name.to_owned(), (Word::Builtin, signature))).collect();

        let mut add = |record: Record<'_>, word, signature| words.insert(record.name().to_owned(), (word, signature));
        for record in records.derived_from("Feature") {
            add(record, Word::Feature, Signature::new(boolean(), vec![]));
        }
        for record in records.derived_from("NamedRegister") {
            add(record, Word::Register, Signature::new(Slot::Anything, vec![]));
        }
        for record in records.derived_from("ModifierOperator") {
            add(record, Word::Modifier, Signature::new(word(), vec![Slot::Anything]));
        }
        for record in records.derived_from("Query") {
            add(record, Word::Query { doc: record.get("Doc")? }, signature(record)?);
        }

        let mut marks = FxHashMap::default();
        // Many instructions share a profile.
        let mut profiles = FxHashMap::default();
        for record in records.derived_from("Instruction") {
            let profile: Record<'_> = record.get("Operands")?;
            let signature = match profiles.entry(profile.name()) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(Signature { variadic: true, ..signature(profile)? }),
            };
            add(record, Word::Instruction, signature.clone());
            marks.insert(record.name().to_owned(), Mark::of(record)?);
        }
        for record in records.derived_from("Operation") {
            let is_commutative =
                record.get::<Vec<Record<'_>>>("Flags")?.iter().any(|flag| flag.name() == "Commutative");
            let mut signature = signature(record)?;
            if record.is_a("IntShift") {
                // Legalization makes every amount a word.
                signature.sources[1] = word();
            }
            if record.name() == super::calls::WITH_EFFECTS {
                signature.result = Slot::Anything;
            }
            add(record, Word::Operation { is_pure: record.is_a("Pure"), is_commutative }, signature);
            marks.insert(record.name().to_owned(), Mark::of(record)?);
        }
        Ok(Self { words, marks })
    }

    /// Adds a Rust function on constants, which is the `index`th of its pattern. Gives `false` if its name is taken.
    pub fn add_function(&mut self, name: &str, index: usize, result: Type, sources: &[Type]) -> bool {
        let signature = Signature::new(Slot::Fixed(result), sources.iter().copied().map(Slot::Fixed).collect());
        self.words.insert(name.to_owned(), (Word::Function(index), signature)).is_none()
    }

    /// Whether a dag can start with this name.
    pub fn is_operator(&self, name: &str) -> bool {
        self.word(name).is_some_and(|word| *word != Word::Feature)
    }

    /// Whether `Needs` can list this name.
    pub fn is_feature(&self, name: &str) -> bool {
        self.word(name) == Some(&Word::Feature)
    }

    /// The name that is most like a misspelled one, if any is near.
    pub fn nearest(&self, name: &str) -> Option<&str> {
        let distance = |word: &str| strsim::osa_distance(&word.to_lowercase(), &name.to_lowercase());
        let words = self.words.keys().filter(|word| word.len().abs_diff(name.len()) <= 2);
        words.map(|word| (distance(word), word.as_str())).min().filter(|it| it.0 <= name.len() / 3).map(|it| it.1)
    }

    /// The name and the documentation of each query, sorted.
    pub(super) fn queries(&self) -> BTreeSet<(&str, &str)> {
        let words = self.words.iter().map(|(name, entry)| (name, &entry.0));
        words
            .filter_map(|(name, word)| if let Word::Query { doc } = word { Some((&**name, &**doc)) } else { None })
            .collect()
    }

    pub(super) fn has(&self, name: &str, mark: Mark) -> bool {
        self.marks.get(name).is_some_and(|marks| marks.contains(&mark))
    }

    /// The variant of `Query` for a query.
    pub(super) fn variant(name: &str) -> Ident {
        format_ident!("{}", name.to_upper_camel_case())
    }

    pub(super) fn word(&self, name: &str) -> Option<&Word> {
        self.words.get(name).map(|entry| &entry.0)
    }

    pub(super) fn signature(&self, name: &str) -> Option<&Signature> {
        self.words.get(name).map(|entry| &entry.1)
    }

    /// The path of an operation's or an instruction's constant.
    pub(super) fn opcode(name: &str) -> TokenStream {
        let constant = format_ident!("{}", Operation::opcode_name(name));
        quote!(Opcode::#constant)
    }
}

/// How the text form spells the words that have no further data.
const PLAIN_WORDS: [(&str, Word); 10] = [
    ("effect", Word::Operation { is_pure: false, is_commutative: false }),
    ("commutative-effect", Word::Operation { is_pure: false, is_commutative: true }),
    ("pure", Word::Operation { is_pure: true, is_commutative: false }),
    ("commutative", Word::Operation { is_pure: true, is_commutative: true }),
    ("instruction", Word::Instruction),
    ("modifier", Word::Modifier),
    ("register", Word::Register),
    ("feature", Word::Feature),
    ("builtin", Word::Builtin),
    ("query", Word::Query { doc: String::new() }),
];
const SIZES: [Size; 5] = [Size::Wider, Size::Narrower, Size::Same, Size::Double, Size::Half];
const CONSTRAINTS: [Constraint; 3] = [Constraint::Any, Constraint::Int, Constraint::Float];

/// One line for each word: its name, its kind, its result, its sources and its marks, with commas between them.
impl fmt::Display for Vocabulary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut words: Vec<_> = self.words.iter().collect();
        words.sort_unstable_by_key(|entry| entry.0);
        for (name, (word, signature)) in words {
            write!(f, "{name},{}", PLAIN_WORDS.iter().find(|it| it.1 == *word).map_or("query", |it| it.0))?;
            for slot in [&signature.result].into_iter().chain(&signature.sources) {
                match slot {
                    Slot::Fixed(ty) => write!(f, ",{ty}")?,
                    Slot::Variable(name, constraint) => write!(f, ",{name}:{constraint:?}")?,
                    Slot::Anything => f.write_str(",any")?,
                }
            }
            signature.size.iter().try_for_each(|size| write!(f, ",{size:?}"))?;
            self.marks.get(name).into_iter().flatten().try_for_each(|mark| write!(f, ",{mark:?}"))?;
            f.write_str(if signature.variadic { ",variadic\n" } else { "\n" })?;
        }
        Ok(())
    }
}

impl FromStr for Vocabulary {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let mut vocabulary = Self::default();
        for line in text.lines() {
            let mut fields = line.split(',');
            let (name, kind) = fields.next().zip(fields.next()).ok_or(())?;
            let word = PLAIN_WORDS.into_iter().find(|it| it.0 == kind).ok_or(())?.1;
            let mut signature = Signature::new(fields.next().and_then(slot).ok_or(())?, Vec::new());
            for field in fields {
                match field {
                    _ if let Some(slot) = slot(field) => signature.sources.push(slot),
                    "variadic" => signature.variadic = true,
                    _ if let Some(mark) = spelled_as(Mark::ALL, field) => {
                        vocabulary.marks.entry(name.to_owned()).or_default().push(mark)
                    }
                    _ => signature.size = Some(spelled_as(SIZES, field).ok_or(())?),
                }
            }
            vocabulary.words.insert(name.to_owned(), (word, signature));
        }
        Ok(vocabulary)
    }
}

fn slot(text: &str) -> Option<Slot> {
    match text.split_once(':') {
        Some((name, constraint)) => Some(Slot::Variable(name.to_owned(), spelled_as(CONSTRAINTS, constraint)?)),
        None if text == "any" => Some(Slot::Anything),
        None => text.parse().ok().map(Slot::Fixed),
    }
}

fn spelled_as<T: fmt::Debug>(choices: impl IntoIterator<Item = T>, text: &str) -> Option<T> {
    choices.into_iter().find(|choice| format!("{choice:?}") == text)
}

/// The signature of a record with `Results` and `Sources`. It has the first result, or a boolean in place of none.
fn signature(record: Record<'_>) -> Result<Signature, Error> {
    let mut variadic = false;
    let mut slots = |field| -> Result<Vec<Slot>, Error> {
        let mut operands: Vec<Record<'_>> =
            record.get::<Dag<'_>>(field)?.args().filter_map(|(value, _)| value.to()).collect();
        variadic = operands.pop_if(|last| last.name() == "variadic").is_some();
        operands.into_iter().map(Slot::from_record).collect()
    };
    let result = slots("Results")?.into_iter().next().unwrap_or(Slot::Fixed(Type::int(1)));
    let sources = slots("Sources")?;
    let size = if record.is_a("Sized") { Signature::from_record(record)?.and_then(|whole| whole.size) } else { None };
    Ok(Signature { result, sources, variadic, size })
}

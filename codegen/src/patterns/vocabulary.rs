//! The operators that patterns can use, and their signatures.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use rustc_hash::FxHashMap;

use crate::Type;
use crate::model::Operation;
use crate::semantics::{Constraint, Signature, Slot};
use crate::tablegen::{Dag, Error, Record, Records};

/// Joins a pattern's source, result and conditions into one tree, so that their types are inferred together.
pub const RULE: &str = "a pattern";

/// What an operator stands for.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Word {
    Operation {
        is_pure: bool,
        is_commutative: bool,
    },
    Instruction,
    Modifier,
    Register,
    Query {
        doc: String,
    },
    /// One of the operators of `defs/patterns/classes.td`.
    Builtin,
}

pub struct Vocabulary {
    words: FxHashMap<String, (Word, Signature)>,
}

impl Vocabulary {
    pub fn new(records: &Records) -> Result<Self, Error> {
        let any = || Slot::Variable("T".to_owned(), Constraint::Any);
        let (word, boolean) = (|| Slot::Fixed(Type::int(32)), || Slot::Fixed(Type::int(1)));
        let builtins = [
            (RULE, Signature { variadic: true, ..Signature::new(any(), vec![any(), any()]) }),
            ("raw", Signature::new(Slot::Anything, vec![Slot::Anything])),
            ("pair", Signature::new(Slot::Fixed(Type::int(64)), vec![word(), word()])),
            ("lo", Signature::new(word(), vec![Slot::Anything])),
            ("hi", Signature::new(word(), vec![Slot::Anything])),
            ("second", Signature::new(Slot::Anything, vec![Slot::Anything])),
            ("seq", Signature::new(any(), vec![Slot::Anything, any()])),
            ("exec", Signature::new(Slot::Anything, vec![])),
            ("is_constant", Signature::new(boolean(), vec![Slot::Anything])),
            ("neg_if", Signature::new(any(), vec![boolean(), any()])),
            ("high_if", Signature::new(any(), vec![boolean(), any()])),
        ];
        let mut words: FxHashMap<_, _> =
            builtins.into_iter().map(|(name, signature)| (name.to_owned(), (Word::Builtin, signature))).collect();

        for record in records.defs() {
            let entry = if record.is_a("Operation") {
                let is_commutative =
                    record.get::<Vec<Record<'_>>>("Flags")?.iter().any(|flag| flag.name() == "Commutative");
                let mut signature = signature(record)?;
                if record.is_a("IntShift") {
                    // Legalization makes every amount a word.
                    signature.sources[1] = word();
                }
                (Word::Operation { is_pure: record.is_a("Pure"), is_commutative }, signature)
            } else if record.is_a("Instruction") {
                (Word::Instruction, Signature { variadic: true, ..signature(record.get("Operands")?)? })
            } else if record.is_a("Query") {
                (Word::Query { doc: record.get("Doc")? }, signature(record)?)
            } else if record.is_a("ModifierOperator") {
                (Word::Modifier, Signature::new(word(), vec![Slot::Anything]))
            } else if record.is_a("NamedRegister") {
                (Word::Register, Signature::new(Slot::Anything, vec![]))
            } else {
                continue;
            };
            words.insert(record.name().to_owned(), entry);
        }
        Ok(Self { words })
    }

    pub fn word(&self, name: &str) -> Option<&Word> {
        self.words.get(name).map(|entry| &entry.0)
    }

    pub fn signature(&self, name: &str) -> Option<&Signature> {
        self.words.get(name).map(|entry| &entry.1)
    }

    /// The path of an operation's or an instruction's constant.
    pub fn opcode(name: &str) -> TokenStream {
        let constant = format_ident!("{}", Operation::opcode_name(name));
        quote!(Opcode::#constant)
    }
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

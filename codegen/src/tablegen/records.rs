//! The result of an evaluation, and its records.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::path::PathBuf;

use super::error::suggest;
use super::store::{RecordId, Store};
use super::syntax::SourceMap;
use super::{Error, FromValue, Location, Value};

/// Everything that a file defines. `Display` gives the text of `--print-records`.
pub struct Records {
    pub(super) store: Store,
    pub(super) sources: SourceMap,
    pub(super) files: Vec<PathBuf>,
}

/// A file that an evaluation has read.
#[derive(Clone, Copy, Debug)]
pub struct Reading<'r> {
    /// The name by which it was included, unless it was given to the loader.
    pub included_as: Option<&'r str>,
    /// Where errors say that it is.
    pub path: &'r std::path::Path,
    /// What it holds.
    pub text: &'r str,
}

impl Records {
    /// Each time that a file was read, from disk or not, in order.
    pub fn readings(&self) -> impl Iterator<Item = Reading<'_>> {
        self.sources.readings.iter().map(|(name, index)| {
            let file = &self.sources.files[*index];
            Reading { included_as: name.as_deref(), path: &file.path, text: &file.text }
        })
    }

    /// The files that were read: the main one, if it is on disk, and then those it included.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// Tells Cargo to run the build script again when one of [`files`](Self::files) changes.
    pub fn emit_rerun_if_changed(&self) {
        for file in &self.files {
            println!("cargo::rerun-if-changed={}", file.display());
        }
    }

    /// The def called `name`.
    pub fn get(&self, name: &str) -> Option<Record<'_>> {
        self.store.defs_by_name.get(&self.store.symbols.find(name)?).map(|&id| self.record(id))
    }

    /// The def called `name`, or an error that says it is missing.
    pub fn require(&self, name: &str) -> Result<Record<'_>, Error> {
        self.get(name).ok_or_else(|| {
            Error::new(format_args!("there is no def `{name}`"))
                .with_suggestion(suggest(name, self.defs().map(Record::name)))
        })
    }

    /// All defs, anonymous ones too, in the order of their definition.
    pub fn defs(&self) -> impl DoubleEndedIterator<Item = Record<'_>> + ExactSizeIterator + Clone {
        self.store.defs.iter().map(|&id| self.record(id))
    }

    /// The defs that derive from `class`, anonymous ones too, in the order of their definition.
    /// A class that does not exist has none.
    pub fn derived_from<'r>(&'r self, class: &str) -> impl DoubleEndedIterator<Item = Record<'r>> + Clone + use<'r> {
        let class = self.class(class);
        self.defs().filter(move |record| class.is_some_and(|class| record.derives(class)))
    }

    /// The names of all classes, sorted.
    pub fn class_names(&self) -> Vec<&str> {
        self.by_name(self.store.classes.values()).into_iter().map(Record::name).collect()
    }

    pub(super) fn record(&self, id: RecordId) -> Record<'_> {
        Record { records: self, id }
    }

    pub(super) fn by_name<'a>(&self, ids: impl IntoIterator<Item = &'a RecordId>) -> Vec<Record<'_>> {
        let mut records: Vec<_> = ids.into_iter().map(|&id| self.record(id)).collect();
        records.sort_by_cached_key(|record| record.name());
        records
    }

    fn class(&self, name: &str) -> Option<RecordId> {
        self.store.classes.get(&self.store.symbols.find(name)?).copied()
    }
}

impl fmt::Display for Records {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let classes =
            ("------------- Classes -----------------\n", "class ", self.by_name(self.store.classes.values()));
        let defs = ("------------- Defs -----------------\n", "def ", self.by_name(&self.store.defs));
        let mut text = String::new();
        for (heading, keyword, records) in [classes, defs] {
            out.write_str(heading)?;
            for record in records {
                text.replace_range(.., keyword);
                self.store.write_record(&mut text, record.id);
                out.write_str(&text)?;
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Records {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_list().entries(self.defs()).finish()
    }
}

/// A def. It displays as its name.
#[derive(Clone, Copy)]
pub struct Record<'r> {
    pub(super) records: &'r Records,
    pub(super) id: RecordId,
}

impl<'r> Record<'r> {
    fn store(self) -> &'r Store {
        &self.records.store
    }

    /// Its name. That of an anonymous record is `anonymous_` and a number.
    pub fn name(self) -> &'r str {
        self.store().name_of(self.id)
    }

    /// Whether it came from `def :` without a name, or from `Class<..>` as a value.
    pub fn is_anonymous(self) -> bool {
        self.store()[self.id].anonymous
    }

    /// Whether it derives from `class`, directly or not.
    pub fn is_a(self, class: &str) -> bool {
        self.records.class(class).is_some_and(|class| self.derives(class))
    }

    fn derives(self, class: RecordId) -> bool {
        self.store().derives(self.store().type_of_record(self.id), class)
    }

    /// The names of the classes that it derives from, each after its own parents.
    pub fn superclasses(self) -> Vec<&'r str> {
        self.store().superclasses(self.id).into_iter().map(|class| self.store().name_of(class)).collect()
    }

    /// The place of its `def`.
    pub fn location(self) -> Location {
        self.records.sources.locate(self.store()[self.id].span)
    }

    /// An error at its `def`, with the `defm`s and loops that made it.
    ///
    /// If the message has a part of the `def` between backticks, that part is underlined.
    pub fn error(self, message: impl fmt::Display) -> Error {
        self.error_at(&[], message)
    }

    /// The same at a part of its `def`, which is looked for within the parts before it. One that is not there, because
    /// it was computed, is passed over.
    pub fn error_at(self, parts: &[&str], message: impl fmt::Display) -> Error {
        let message = message.to_string();
        let sources = &self.records.sources;
        let span = super::parts::find(sources, self.store()[self.id].span, parts, &message, self.name());
        self.store().trail(self.id).fold(sources.locate(span).error(message), |error, step| {
            error.with_note_at(self.records.sources.locate(step.span), self.store().describe_step(step))
        })
    }

    /// Its fields, in the order of their declaration.
    pub fn fields(self) -> impl ExactSizeIterator<Item = (&'r str, Value<'r>)> + Clone {
        let store = self.store();
        let records = self.records;
        let fields = store.fields(self.id).iter().zip(&store[self.id].values);
        fields.map(move |(field, &id)| (&store.symbols[field.name], Value { records, id }))
    }

    /// The value of `field`, if it has such a field.
    pub fn value(self, field: &str) -> Option<Value<'r>> {
        Some(Value { records: self.records, id: self.store()[self.id].values[self.position(field)?] })
    }

    fn position(self, field: &str) -> Option<usize> {
        self.store().position(self.id, self.store().symbols.find(field)?)
    }

    /// The value of `field` as a `T`. A missing field or a value of another kind is an error at the record.
    pub fn get<T: FromValue<'r>>(self, field: &str) -> Result<T, Error> {
        let Some(position) = self.position(field) else {
            let error = self.error(format_args!("`{self}` has no field `{field}`"));
            return Err(error.with_suggestion(suggest(field, self.fields().map(|(name, _)| name))));
        };
        let value = Value { records: self.records, id: self.store()[self.id].values[position] };
        T::from_value(value).ok_or_else(|| {
            let expected = T::expected();
            let found = self.store().describe(value.id);
            let declared = self.records.sources.locate(self.store().fields(self.id)[position].span);
            self.error(format_args!("expected {expected} in field `{field}` of `{self}`, found {found}"))
                .with_note_at(declared, "the field is declared here")
        })
    }
}

impl PartialEq for Record<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && std::ptr::eq(self.records, other.records)
    }
}

impl Eq for Record<'_> {}

impl Hash for Record<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.id.hash(hasher);
    }
}

impl fmt::Display for Record<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

impl fmt::Debug for Record<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

//! How the values of properties are written and read: numbers, strings, words, sets, lists and records.

use std::fmt::Write;

use super::lexer::{Cursor, is_word_byte, quote, unquote};
use crate::{Module, Result, Symbol};

/// The text so far, and the module whose symbols it names.
pub struct Output<'a> {
    pub text: String,
    pub module: &'a Module,
}

impl Output<'_> {
    /// Appends anything that can be displayed.
    pub fn put(&mut self, item: impl std::fmt::Display) {
        write!(self.text, "{item}").expect("a string takes any text");
    }

    /// Appends items with a separator between them.
    pub fn join<T>(&mut self, items: impl IntoIterator<Item = T>, separator: &str, mut put: impl FnMut(&mut Self, T)) {
        for (index, item) in items.into_iter().enumerate() {
            self.put(if index == 0 { "" } else { separator });
            put(self, item);
        }
    }
}

/// The value of a property.
pub trait Property {
    /// Appends its text.
    fn write(&self, out: &mut Output);

    /// Takes its text.
    fn read(cursor: &mut Cursor) -> Result<Self>
    where
        Self: Sized;

    /// Appends the text of a list of these.
    fn write_list(items: &[Self], out: &mut Output)
    where
        Self: Sized,
    {
        out.put("[\n    ");
        out.join(items, "\n    ", |out, item| item.write(out));
        out.put("\n  ]");
    }

    /// Takes the text of a list of these.
    fn read_list(cursor: &mut Cursor) -> Result<Vec<Self>>
    where
        Self: Sized,
    {
        let mut items = Vec::new();
        cursor.list(["[", "]"], |cursor| Self::read(cursor).map(|item| items.push(item)))?;
        Ok(items)
    }
}

/// A property by its name.
pub type Field<'a> = (&'static str, &'a dyn Property);

/// A struct whose fields are properties.
pub trait Record: Default {
    /// The fields that do not have their defaults.
    fn fields(&self) -> Vec<Field<'_>>;

    /// Takes the value of the field with this name, and tells whether there is one.
    fn read_field(&mut self, name: &str, cursor: &mut Cursor) -> Result<bool>;
}

/// Appends `name: value`.
pub fn write_field(out: &mut Output, (name, value): Field) {
    out.put(format_args!("{name}: "));
    value.write(out);
}

/// Appends fields in braces.
pub fn write_fields<'a>(out: &mut Output, fields: impl IntoIterator<Item = Field<'a>>) {
    out.put("{ ");
    out.join(fields, ", ", write_field);
    out.put(if out.text.ends_with("{ ") { "}" } else { " }" });
}

/// Takes `name: value`. `read` takes the value, and tells whether it knows the name.
pub fn read_field(cursor: &mut Cursor, read: impl FnOnce(&str, &mut Cursor) -> Result<bool>) -> Result<()> {
    let start = cursor.at;
    let name = cursor.next();
    if cursor.eat(":") && read(name, cursor)? {
        return Ok(());
    }
    cursor.at = start;
    cursor.expected("the name of a property and a colon")
}

/// Takes fields in braces.
pub fn read_fields(cursor: &mut Cursor, mut read: impl FnMut(&str, &mut Cursor) -> Result<bool>) -> Result<()> {
    cursor.list(["{", "}"], |cursor| read_field(cursor, &mut read))
}

/// Makes a struct a [`Record`] and a [`Property`]. Every field must be listed, so that none is lost in text.
macro_rules! record {
    ($name:ident { $($field:ident),* $(,)? } $(except { $($other:ident),* })?) => {
        impl Record for $name {
            fn fields(&self) -> Vec<Field<'_>> {
                let (Self { $($field,)* $($($other: _,)*)? }, usual) = (self, Self::default());
                let fields = [$((*$field != usual.$field).then_some((stringify!($field), $field as &dyn Property))),*];
                fields.into_iter().flatten().collect()
            }

            fn read_field(&mut self, name: &str, cursor: &mut Cursor) -> Result<bool> {
                match name {
                    $(stringify!($field) => self.$field = Property::read(cursor)?,)*
                    _ => return Ok(false),
                }
                Ok(true)
            }
        }

        impl Property for $name {
            fn write(&self, out: &mut Output) {
                write_fields(out, self.fields());
            }

            fn read(cursor: &mut Cursor) -> Result<Self> {
                let mut record = Self::default();
                read_fields(cursor, |name, cursor| record.read_field(name, cursor)).map(|()| record)
            }
        }
    };
}
pub(super) use record;

/// Something that is written as one of a set of words.
pub trait Word: Sized {
    /// Its word.
    fn word(&self) -> &'static str;

    /// What a word stands for.
    fn from_word(word: &str) -> Option<Self>;
}

/// Makes an enum a [`Word`] and a [`Property`].
macro_rules! words {
    ($name:ident { $($variant:ident = $word:literal),* $(,)? }) => {
        impl Word for $name {
            fn word(&self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)*
                }
            }

            fn from_word(word: &str) -> Option<Self> {
                match word {
                    $($word => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }

        impl Property for $name {
            fn write(&self, out: &mut Output) {
                out.put(self.word());
            }

            fn read(cursor: &mut Cursor) -> Result<Self> {
                cursor.take(concat!("one of", $(" `", $word, "`"),*), Self::from_word)
            }
        }
    };
}
pub(super) use words;

/// The words of the flags in a set: their names in lower case.
pub fn flag_words<F: bitflags::Flags>(flags: F) -> impl Iterator<Item = String> {
    flags.iter_names().map(|(name, _)| name.to_lowercase())
}

/// The flag that a word stands for.
pub fn flag_from_word<F: bitflags::Flags>(word: &str) -> Option<F> {
    let is_meant = |name: &str| name.bytes().map(|byte| byte.to_ascii_lowercase()).eq(word.bytes());
    F::FLAGS.iter().find(|flag| is_meant(flag.name())).map(|flag| F::from_bits_retain(flag.value().bits()))
}

/// Appends a set of flags in braces.
pub fn write_flags<F: bitflags::Flags>(flags: F, out: &mut Output) {
    out.put("{");
    out.join(flag_words(flags), ", ", |out, word| out.put(word));
    out.put("}");
}

/// Takes a set of flags in braces.
pub fn read_flags<F: bitflags::Flags>(cursor: &mut Cursor) -> Result<F> {
    let mut flags = F::empty();
    cursor
        .list(["{", "}"], |cursor| cursor.take("the name of a flag", flag_from_word).map(|flag| flags.insert(flag)))?;
    Ok(flags)
}

macro_rules! integers {
    ($($name:ty),*) => {$(
        impl Property for $name {
            fn write(&self, out: &mut Output) {
                out.put(self);
            }

            fn read(cursor: &mut Cursor) -> Result<Self> {
                cursor.integer()
            }
        }
    )*};
}
integers!(u16, u32, u64, i32, i64);

/// A list of bytes is a string of hexadecimal digits.
impl Property for u8 {
    fn write(&self, out: &mut Output) {
        out.put(self);
    }

    fn read(cursor: &mut Cursor) -> Result<Self> {
        cursor.integer()
    }

    fn write_list(bytes: &[Self], out: &mut Output) {
        out.put('"');
        for byte in bytes.iter() {
            out.put(format_args!("{byte:02x}"));
        }
        out.put('"');
    }

    fn read_list(cursor: &mut Cursor) -> Result<Vec<Self>> {
        cursor.take("a string of pairs of hexadecimal digits", |text| {
            let digits = unquote(text)?;
            (0..digits.len()).step_by(2).map(|at| Self::from_str_radix(digits.get(at..at + 2)?, 16).ok()).collect()
        })
    }
}

impl Property for bool {
    fn write(&self, out: &mut Output) {
        out.put(self);
    }

    fn read(cursor: &mut Cursor) -> Result<Self> {
        cursor.parse("`true` or `false`")
    }
}

impl Property for String {
    fn write(&self, out: &mut Output) {
        out.put(quote(self));
    }

    fn read(cursor: &mut Cursor) -> Result<Self> {
        cursor.take("a string", unquote)
    }
}

impl Property for Symbol {
    fn write(&self, out: &mut Output) {
        let name = &out.module.symbols[*self].name;
        let is_plain = !name.is_empty() && name.bytes().all(is_word_byte);
        out.put(format_args!("@{}", if is_plain { name.clone() } else { quote(name) }));
    }

    fn read(cursor: &mut Cursor) -> Result<Self> {
        cursor.symbol()
    }
}

impl<T: Property> Property for Option<T> {
    fn write(&self, out: &mut Output) {
        match self {
            Some(value) => value.write(out),
            None => out.put("none"),
        }
    }

    fn read(cursor: &mut Cursor) -> Result<Self> {
        if cursor.eat("none") { Ok(None) } else { T::read(cursor).map(Some) }
    }
}

impl<T: Property> Property for Box<T> {
    fn write(&self, out: &mut Output) {
        T::write(self, out);
    }

    fn read(cursor: &mut Cursor) -> Result<Self> {
        T::read(cursor).map(Box::new)
    }
}

impl<T: Property> Property for Vec<T> {
    fn write(&self, out: &mut Output) {
        T::write_list(self, out);
    }

    fn read(cursor: &mut Cursor) -> Result<Self> {
        T::read_list(cursor)
    }
}

fn write_tuple(out: &mut Output, items: &[&dyn Property]) {
    out.put("(");
    out.join(items, ", ", |out, item| item.write(out));
    out.put(")");
}

fn read_next<T: Property>(cursor: &mut Cursor) -> Result<T> {
    cursor.expect(",")?;
    T::read(cursor)
}

impl<A: Property, B: Property> Property for (A, B) {
    fn write(&self, out: &mut Output) {
        write_tuple(out, &[&self.0, &self.1]);
    }

    fn read(cursor: &mut Cursor) -> Result<Self> {
        cursor.in_parentheses(|cursor| Ok((A::read(cursor)?, read_next(cursor)?)))
    }
}

impl<A: Property, B: Property, C: Property> Property for (A, B, C) {
    fn write(&self, out: &mut Output) {
        write_tuple(out, &[&self.0, &self.1, &self.2]);
    }

    fn read(cursor: &mut Cursor) -> Result<Self> {
        cursor.in_parentheses(|cursor| Ok((A::read(cursor)?, read_next(cursor)?, read_next(cursor)?)))
    }
}

impl<T: Property> Property for [T; 3] {
    fn write(&self, out: &mut Output) {
        write_tuple(out, &[&self[0], &self[1], &self[2]]);
    }

    fn read(cursor: &mut Cursor) -> Result<Self> {
        <(T, T, T)>::read(cursor).map(Self::from)
    }
}

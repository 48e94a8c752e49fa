//! What the emitters share: literals, enums and bit sets from records, and pools that store each entry once.

use std::hash::Hash;

use heck::{ToShoutySnakeCase, ToUpperCamelCase};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};
use rustc_hash::FxHashMap;

use crate::model::all;
use crate::tablegen::{Error, Record, Records};

/// An integer literal without a suffix.
pub fn int(value: impl TryInto<i128>) -> Literal {
    Literal::i128_unsuffixed(value.try_into().unwrap_or(i128::MAX))
}

/// `Some(..)` or `None`.
pub fn option(value: Option<impl ToTokens>) -> TokenStream {
    value.map_or_else(|| quote!(None), |value| quote!(Some(#value)))
}

/// A static array.
pub fn array<T: ToTokens>(name: &str, ty: TokenStream, items: impl IntoIterator<Item = T>) -> TokenStream {
    let name = format_ident!("{name}");
    let items = items.into_iter().collect::<Vec<_>>();
    let count = int(items.len());
    quote!(static #name: [#ty; #count] = [#(#items),*];)
}

/// The file of a record, from the root of the repository.
pub fn defs_path(records: &Records, record: Record<'_>) -> String {
    crate::definitions::shown_path(records, record.location().path())
}

/// What a record is called in Rust: its field `Name` if it is anonymous, and otherwise its own name without the
/// prefix or suffix that all of its class have.
fn base_name<'r>(record: Record<'r>) -> &'r str {
    const AFFIXES: [(&str, &str, &str); 6] = [
        ("Codec", "As", ""),
        ("Sizing", "By", ""),
        ("FormKind", "", "Form"),
        ("Rule", "", "Rule"),
        ("Counter", "", "Cnt"),
        ("Bank", "", "Bank"),
    ];
    let name = if record.is_anonymous() { record.get("Name").unwrap_or(record.name()) } else { record.name() };
    let affixes = AFFIXES.iter().find(|affixes| record.is_a(affixes.0));
    affixes.and_then(|(_, prefix, suffix)| name.strip_prefix(prefix)?.strip_suffix(suffix)).unwrap_or(name)
}

/// The enum variant that stands for a record.
pub fn variant(record: Record<'_>) -> Ident {
    let name = base_name(record);
    format_ident!("{}", if name.starts_with(char::is_uppercase) { name.into() } else { name.to_upper_camel_case() })
}

/// An enum with a variant for each record, documented by its field `Doc`, and a constant `ALL`.
pub fn enumeration<'r>(
    name: &str,
    doc: &str,
    records: impl IntoIterator<Item = Record<'r>>,
) -> Result<TokenStream, Error> {
    let records: Vec<_> = records.into_iter().collect();
    let name = format_ident!("{name}");
    let count = int(records.len());
    let variants: Vec<_> = records.iter().map(|&record| variant(record)).collect();
    let docs = all(records.iter().map(|record| record.get::<&str>("Doc")))?;
    Ok(quote! {
        #[doc = #doc]
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
        #[repr(u8)]
        pub enum #name { #(#[doc = #docs] #variants,)* }

        impl #name {
            /// Every variant, in order.
            pub const ALL: [Self; #count] = [#(Self::#variants),*];
        }
    })
}

/// A set with a bit for each record, documented by its field `Doc`.
pub fn bit_set(name: &str, doc: &str, bits: TokenStream, records: &[Record<'_>]) -> Result<TokenStream, Error> {
    let name = format_ident!("{name}");
    let constants = records.iter().map(|&record| format_ident!("{}", base_name(record).to_shouty_snake_case()));
    let docs = all(records.iter().map(|record| record.get::<&str>("Doc")))?;
    let positions = (0..records.len()).map(int);
    Ok(quote! {
        bitflags::bitflags! {
            #[doc = #doc]
            #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
            pub struct #name: #bits { #(#[doc = #docs] const #constants = 1 << #positions;)* }
        }
    })
}

/// A table in which equal entries have one index.
pub struct Pool<T> {
    indices: FxHashMap<T, usize>,
    items: Vec<T>,
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self { indices: FxHashMap::default(), items: Vec::new() }
    }
}

impl<T: Clone + Eq + Hash> Pool<T> {
    /// The index of an entry, which is added if it is new.
    pub fn index(&mut self, item: T) -> usize {
        *self.indices.entry(item).or_insert_with_key(|item| {
            self.items.push(item.clone());
            self.items.len() - 1
        })
    }

    /// The entries.
    pub fn items(&self) -> &[T] {
        &self.items
    }
}

/// A table of runs, in which equal runs are stored once.
pub struct Runs<T> {
    starts: FxHashMap<Vec<T>, usize>,
    items: Vec<T>,
}

impl<T> Default for Runs<T> {
    fn default() -> Self {
        Self { starts: FxHashMap::default(), items: Vec::new() }
    }
}

impl<T: Clone + Eq + Hash> Runs<T> {
    /// The `Span` of a run, which is added if it is new.
    pub fn span(&mut self, run: Vec<T>) -> TokenStream {
        let length = int(run.len());
        let start = int(*self.starts.entry(run).or_insert_with_key(|run| {
            self.items.extend_from_slice(run);
            self.items.len() - run.len()
        }));
        quote!(Span(#start, #length))
    }

    /// The entries of all runs.
    pub fn items(&self) -> &[T] {
        &self.items
    }
}

/// The strings of all tables, which refer to them by index so that they need no relocations.
#[derive(Default)]
pub struct Texts(Pool<String>);

impl Texts {
    /// The index of a string.
    pub fn index(&mut self, text: &str) -> Literal {
        int(self.0.index(text.into()))
    }

    /// The `Text` of a string.
    pub fn text(&mut self, text: &str) -> TokenStream {
        let index = self.index(text);
        quote!(Text(#index))
    }

    pub(super) fn emit(&self) -> TokenStream {
        let joined = self.0.items().concat();
        let ends = self.0.items().iter().scan(0, |end, text| {
            *end += text.len();
            Some(*end)
        });
        let starts = array("TEXT_STARTS", quote!(u32), std::iter::once(0).chain(ends).map(int));
        quote! {
            const TEXTS: &str = #joined;
            #starts
        }
    }
}

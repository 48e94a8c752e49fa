//! The indices by which generated tables refer to strings and to runs of other tables.

/// Includes a file that the build script has generated.
macro_rules! generated {
    ($name:literal) => {
        include!(concat!(env!("OUT_DIR"), "/", $name, ".rs"));
    };
}
pub(crate) use generated;

generated!("texts");

/// A string of the generated tables.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Text(pub(crate) u16);

impl Text {
    #[inline]
    pub(crate) fn get(self) -> &'static str {
        let index = usize::from(self.0);
        &TEXTS[TEXT_STARTS[index] as usize..TEXT_STARTS[index + 1] as usize]
    }
}

impl std::fmt::Debug for Text {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.get().fmt(f)
    }
}

/// A run of entries in another table: its start and its length.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span(pub(crate) u16, pub(crate) u8);

impl Span {
    #[inline]
    pub(crate) fn of<T>(self, table: &'static [T]) -> &'static [T] {
        &table[usize::from(self.0)..usize::from(self.0) + usize::from(self.1)]
    }
}

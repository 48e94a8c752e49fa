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

/// Finds the rows of a table by their names. A search by halves would miss the cache at each step.
///
/// `N` is a power of two, and more than the rows. Each place has one more than the number of a row, or zero.
pub(crate) struct NameIndex<const N: usize>([u16; N]);

impl<const N: usize> NameIndex<N> {
    pub(crate) const EMPTY: Self = Self([0; N]);

    /// Where the search for a name starts, by its FNV-1a hash.
    const fn start(mut name: &[u8]) -> usize {
        let mut hash = 0x811c_9dc5_u32;
        while let [byte, rest @ ..] = name {
            hash = (hash ^ *byte as u32).wrapping_mul(0x0100_0193);
            name = rest;
        }
        (hash >> 8) as usize % N
    }

    pub(crate) const fn insert(&mut self, Text(name): Text, row: usize) {
        let start = TEXT_STARTS[name as usize] as usize;
        let end = TEXT_STARTS[name as usize + 1] as usize;
        let mut place = Self::start(TEXTS.as_bytes().split_at(end).0.split_at(start).1);
        while self.0[place] != 0 {
            place = (place + 1) % N;
        }
        self.0[place] = row as u16 + 1;
    }

    /// The number of the row with this name.
    pub(crate) fn find(&self, name: &str, name_of: impl Fn(usize) -> Text) -> Option<usize> {
        let mut rows =
            (Self::start(name.as_bytes())..).map_while(|place| usize::from(self.0[place % N]).checked_sub(1));
        rows.find(|&row| name_of(row).get() == name)
    }
}

/// The number of the row of a static table that has a name in the given field.
macro_rules! row_named {
    ($table:ident, $field:tt, $name:expr) => {{
        use $crate::table::NameIndex;
        static INDEX: NameIndex<{ (2 * $table.len()).next_power_of_two() }> = {
            let mut index = NameIndex::EMPTY;
            let mut row = 0;
            while row < $table.len() {
                index.insert($table[row].$field, row);
                row += 1;
            }
            index
        };
        INDEX.find($name, |row| $table[row].$field)
    }};
}
pub(crate) use row_named;

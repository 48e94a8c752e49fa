//! Where instructions are in the program that a front end compiled.
//!
//! An instruction has only its source offset. [`Lines`] says which line of the user's stands behind an offset. Code that
//! gcn inlines gets offsets beyond every input, which its function's [`Inlined`] takes apart again.

use std::fmt;
use std::sync::Arc;

/// A file of the user's.
#[derive(PartialEq, Eq, Hash, Debug, Default)]
pub struct SourceFile {
    /// What a relative name is relative to.
    pub directory: String,
    /// Its path.
    pub name: String,
}

/// A function of the user's.
#[derive(PartialEq, Eq, Hash, Debug, Default)]
pub struct Routine {
    /// Its name in the program.
    pub name: String,
    /// Its mangled name, if that is another.
    pub linkage_name: String,
    /// Where it is defined.
    pub file: Arc<SourceFile>,
    /// The line of its definition.
    pub line: u32,
}

/// A function, and the file that some of its code is in.
#[derive(Debug)]
pub struct LexicalScope {
    /// The function.
    pub routine: Arc<Routine>,
    /// Mostly the function's own.
    pub file: Arc<SourceFile>,
}

/// A place in the user's program.
#[derive(Debug)]
pub struct Location {
    /// From 1, or 0 for code that belongs to no line.
    pub line: u32,
    /// From 1, or 0 for the whole line.
    pub column: u32,
    /// Its function and its file.
    pub scope: Arc<LexicalScope>,
    /// The call, if the front end has inlined the function.
    pub inlined_at: Option<Arc<Location>>,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.scope.file.name, self.line)?;
        if self.column > 0 { write!(f, ":{}", self.column) } else { Ok(()) }
    }
}

/// The locations of instructions and of functions, by their source offsets.
#[derive(Clone, Debug, Default)]
pub struct Lines {
    /// The start of each function is among them, with a location or without.
    entries: Vec<(u32, Option<Arc<Location>>)>,
}

impl Lines {
    /// Adds an entry, which wins over an earlier one with the same offset.
    pub fn push(&mut self, source: u32, location: Option<Arc<Location>>) {
        self.entries.push((source, location));
    }

    /// Adds those of an input that starts at this source offset.
    pub fn append(&mut self, other: Self, start: u32) {
        self.entries.extend(other.entries.into_iter().map(|(source, location)| (start + source, location)));
    }

    /// Readies it for questions. None if it has no location.
    pub fn sorted(mut self) -> Option<Self> {
        if self.entries.iter().all(|entry| entry.1.is_none()) {
            return None;
        }
        self.entries.sort_by_key(|entry| entry.0);
        Some(self)
    }

    fn entry_before(&self, source: u32) -> Option<(u32, &Arc<Location>)> {
        let (start, location) = self.entries[..self.entries.partition_point(|entry| entry.0 <= source)].last()?;
        Some((*start, location.as_ref()?))
    }

    /// The location of what starts at an offset.
    pub fn at(&self, source: u32) -> Option<&Arc<Location>> {
        self.entry_before(source).filter(|entry| entry.0 == source).map(|entry| entry.1)
    }

    /// For people: that location, or else the last one before it in its function.
    pub fn describe(&self, source: u32) -> Option<String> {
        let (start, location) = self.entry_before(source).filter(|entry| entry.1.line > 0)?;
        Some(format!("{} {location}", if start == source { "at" } else { "after" }))
    }
}

/// The calls that the code of one function has been inlined through.
#[derive(Clone, Debug, Default)]
pub struct Inlined {
    copies: Vec<Copied>,
}

#[derive(Clone, Copy, Debug)]
struct Copied {
    /// An offset in an input.
    original: u32,
    /// The call, which may be a copy itself.
    call: u32,
    depth: u32,
}

impl Inlined {
    /// The first source offset that stands for a copy. The inputs must end before it.
    pub const FIRST_SOURCE: u32 = 1 << 31;
    /// Code that is inlined through more calls counts as that of the last of these.
    const MOST_DEPTH: u32 = 64;

    fn get(&self, source: u32) -> Option<Copied> {
        self.copies.get(source.checked_sub(Self::FIRST_SOURCE)? as usize).copied()
    }

    /// What a source offset is a copy of, and the call that it was made for.
    pub fn parts(&self, source: u32) -> (u32, Option<u32>) {
        self.get(source).map_or((source, None), |copy| (copy.original, Some(copy.call)))
    }

    /// The offset in an input that a source offset stands for.
    pub fn original(&self, source: u32) -> u32 {
        self.parts(source).0
    }

    /// Gives an error the offset that it has in an input.
    pub fn place(&self, mut error: Box<crate::Error>) -> Box<crate::Error> {
        error.offset = self.original(error.offset);
        error
    }

    /// The source offset of a copy, for `call`, of what has `source` in `callee`.
    ///
    /// `made` remembers the answers for this call, and starts empty.
    pub fn copy(&mut self, callee: &Self, source: u32, call: u32, made: &mut rustc_hash::FxHashMap<u32, u32>) -> u32 {
        if let Some(&known) = made.get(&source) {
            return known;
        }
        let (original, inner_call) = callee.parts(source);
        let call = inner_call.map_or(call, |inner_call| self.copy(callee, inner_call, call, made));
        let depth = self.get(call).map_or(1, |outer| outer.depth + 1);
        let mut copy = call;
        if depth <= Self::MOST_DEPTH {
            copy = Self::FIRST_SOURCE + self.copies.len() as u32;
            self.copies.push(Copied { original, call, depth });
        }
        made.insert(source, copy);
        copy
    }
}

//! DWARF: which line of the user's program each instruction comes from, and through which inlined calls.

mod frames;
mod lines;

use gimli::write::{EndianVec, RelocateWriter, RelocationTarget, Sections};
use gimli::{Encoding, Format, LittleEndian};

pub(crate) use self::lines::{LINE_SECTION, LineRow, LineTable};
use crate::object::{
    LinkError, Object, Place, Relocation, RelocationKind, Section, SectionId, Symbol, SymbolId, SymbolKind,
};

/// A source file.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct File {
    /// What a relative name is relative to. It may be empty.
    pub directory: String,
    /// Its path.
    pub name: String,
}

/// A place in a source file.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct Position {
    /// The index of the file.
    pub file: usize,
    /// From 1, or 0 for no line.
    pub line: u32,
    /// From 1, or 0 for the whole line.
    pub column: u32,
}

/// A function of the user's program.
#[derive(Clone, Debug)]
pub struct Routine {
    /// Its name there.
    pub name: String,
    /// Its mangled name. It may be empty.
    pub linkage_name: String,
    /// Where it is defined.
    pub position: Position,
}

/// The code of a routine within a function.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    /// The index of the routine.
    pub routine: usize,
    /// The earlier frame that it is inlined into, and where the call is. Only the first frame has none.
    pub call: Option<(usize, Position)>,
}

/// Where the code from an offset on comes from.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    /// In bytes from the function's start.
    pub offset: u32,
    /// The index of the innermost frame.
    pub frame: usize,
    /// The place in that frame's routine.
    pub position: Position,
}

/// A function in the object.
#[derive(Clone, Debug)]
pub struct Function {
    /// Its symbol.
    pub symbol: SymbolId,
    /// Its own frame, and then those of inlined calls.
    pub frames: Vec<Frame>,
    /// By rising offset.
    pub rows: Vec<Row>,
}

/// What a compiler knows of where its code comes from.
#[derive(Clone, Debug, Default)]
pub struct DebugInfo {
    /// The source files.
    pub files: Vec<File>,
    /// The functions of the user's program.
    pub routines: Vec<Routine>,
    /// The functions of the object, in the order of their code.
    pub functions: Vec<Function>,
}

/// Whether a section holds DWARF.
pub(crate) fn is_debug(section: &Section) -> bool {
    section.name.starts_with(".debug_")
}

fn encoding(version: u16) -> Encoding {
    Encoding { address_size: 8, format: Format::Dwarf32, version }
}

/// The bytes of a string of DWARF, which has no NUL.
fn string(text: &str) -> Vec<u8> {
    text.bytes().filter(|&byte| byte != 0).collect()
}

/// An address for gimli. Its "symbol" is a section.
fn address(section: SectionId, offset: u64) -> gimli::write::Address {
    gimli::write::Address::Symbol { symbol: section.index(), addend: offset as i64 }
}

/// A section as gimli writes it.
#[derive(Clone)]
struct Draft {
    bytes: EndianVec<LittleEndian>,
    relocations: Vec<gimli::write::Relocation>,
}

impl Draft {
    fn sections() -> Sections<Self> {
        Sections::new(Self { bytes: EndianVec::new(LittleEndian), relocations: Vec::new() })
    }
}

impl RelocateWriter for Draft {
    type Writer = EndianVec<LittleEndian>;

    fn writer(&self) -> &Self::Writer {
        &self.bytes
    }

    fn writer_mut(&mut self) -> &mut Self::Writer {
        &mut self.bytes
    }

    fn relocate(&mut self, relocation: gimli::write::Relocation) {
        self.relocations.push(relocation);
    }
}

impl Object {
    /// Appends what gimli has written to the sections of the same names.
    fn append_drafts(&mut self, mut drafts: Sections<Draft>) -> Result<(), LinkError> {
        let mut starts = rustc_hash::FxHashMap::default();
        drafts.for_each_mut(|kind, draft| {
            if draft.bytes.slice().is_empty() {
                return Ok(());
            }
            let section = self.section_named(kind.name());
            let base = self[section].size();
            self[section].data.extend(draft.bytes.take());
            for it in &draft.relocations {
                let target = match it.target {
                    RelocationTarget::Symbol(index) => SectionId(index as u32),
                    RelocationTarget::Section(other) => self.section_named(other.name()),
                };
                let symbol = *starts.entry(target).or_insert_with(|| self.start_of(target));
                let kind = if it.size == 8 { RelocationKind::Abs64 } else { RelocationKind::Abs32 };
                self[section].relocations.push(Relocation {
                    offset: base + it.offset as u64,
                    kind,
                    symbol,
                    addend: it.addend,
                });
            }
            Ok(())
        })
    }

    fn section_named(&mut self, name: &str) -> SectionId {
        let known = self.sections().find(|(_, section)| section.name == name).map(|(id, _)| id);
        known.unwrap_or_else(|| self.add_section(Section::named(name)))
    }

    /// The symbol for the start of a section.
    fn start_of(&mut self, section: SectionId) -> SymbolId {
        let kind = SymbolKind::Section;
        let place = Place::In(section, 0);
        let known = self.symbols().find(|(_, symbol)| (symbol.kind, symbol.place) == (kind, place)).map(|(id, _)| id);
        known.unwrap_or_else(|| {
            self.add_symbol(Symbol { name: self[section].name.clone(), kind, place, ..Symbol::default() })
        })
    }
}

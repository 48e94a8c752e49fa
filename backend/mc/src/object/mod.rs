//! An object in memory, and its two forms on disk.
//!
//! The compiler and the assembler both build an [`Object`]. [`Object::write_relocatable`] makes input for a linker of
//! it, and [`Object::link`] a code object that HSA and HIP load as it is. [`CodeObject`] reads either, whoever wrote it.

mod elf_writer;
mod identity;
mod link;
mod load;
mod read;
mod relocatable;
mod relocation;
#[cfg(test)]
mod tests;

use ::object::elf;
use gcn_isa::{System, Target};

pub use identity::{CodeObjectVersion, TRIPLE, processor_of_id, target_id};
pub use load::{Image, LoadedKernel};
pub use read::{CodeObject, ReadError, Segment};
pub use relocation::{Relocation, RelocationKind};

/// What a descriptor's symbol has after the name of its kernel.
pub const DESCRIPTOR_SUFFIX: &str = ".kd";

/// The start of the names of symbols that stay out of the file unless a relocation needs them.
pub(crate) const TEMPORARY_PREFIX: &str = ".L";

/// The section with the register settings of shaders.
pub const CONFIG_SECTION: &str = ".AMDGPU.config";
const COMMENT_SECTION: &str = ".comment";
/// How gcn's line in that section starts.
pub(crate) const PRODUCER: &str = "gcn ";
const NOTE_OWNER: &[u8] = b"AMDGPU";
const NT_AMDGPU_METADATA: u32 = 32;
const NT_AMD_HSA_ISA_NAME: u32 = 11;

/// The sections, symbols and relocations of one translation unit.
#[derive(Clone)]
pub struct Object {
    /// The GPU that the code is for.
    pub target: Target,
    /// What loads it. Any but HSA takes only a relocatable object.
    pub system: System,
    /// The version of the ABI.
    pub version: CodeObjectVersion,
    /// Indexed by [`SectionId`].
    pub sections: Vec<Section>,
    /// Indexed by [`SymbolId`].
    pub symbols: Vec<Symbol>,
}

/// Why an [`Object`] cannot be written.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum LinkError {
    /// A relocation names a symbol that nothing defines. `user` is the function or variable that holds it.
    #[error("`{symbol}` is used by `{user}` but not defined; define it, or write a relocatable object and link that")]
    Undefined { symbol: String, user: String },
    /// A loader could not fill in the relocation.
    #[error("`{user}` cannot refer to `{symbol}` in this way: {reason}")]
    Unrelocatable { symbol: String, user: String, reason: &'static str },
    /// The file would pass [`Object::MAX_FILE_BYTES`] or [`Object::MAX_SECTIONS`].
    #[error("the object is too large: the limits are 1 GiB and {} sections", Object::MAX_SECTIONS)]
    TooLarge,
}

impl Object {
    /// The size of the largest file that is written, and of the largest image that is loaded.
    pub const MAX_FILE_BYTES: u64 = 1 << 30;
    /// The most sections that are written.
    pub const MAX_SECTIONS: usize = 20_000;

    /// An object with nothing in it.
    pub fn new(target: Target, version: CodeObjectVersion) -> Self {
        Self { target, system: System::Hsa, version, sections: Vec::new(), symbols: Vec::new() }
    }

    /// Appends a section.
    pub fn add_section(&mut self, section: Section) -> SectionId {
        self.sections.push(section);
        SectionId(self.sections.len() as u32 - 1)
    }

    /// Appends a symbol. No other global symbol may have its name.
    pub fn add_symbol(&mut self, symbol: Symbol) -> SymbolId {
        self.symbols.push(symbol);
        SymbolId(self.symbols.len() as u32 - 1)
    }

    /// Adds the `.note` section, around metadata in MessagePack.
    pub fn add_metadata_note(&mut self, metadata: &[u8]) {
        self.sections.push(Section::note(NOTE_OWNER, NT_AMDGPU_METADATA, metadata));
    }

    /// Adds the `.note` section of an object that is not for HSA, which has its target id.
    pub(crate) fn add_target_note(&mut self) {
        let note = Section::note(b"AMD", NT_AMD_HSA_ISA_NAME, self.target_id().as_bytes());
        self.sections.push(Section { flags: elf::SectionFlags(0), ..note });
    }

    /// Adds the `.comment` section, if there is a line for it.
    pub(crate) fn add_comments<Line: AsRef<[u8]>>(&mut self, lines: &[Line]) {
        if lines.is_empty() {
            return;
        }
        let mut comment = Section::named(COMMENT_SECTION);
        comment.flags = elf::SHF_MERGE | elf::SHF_STRINGS;
        comment.entry_size = 1;
        comment.data.push(0);
        for line in lines {
            comment.data.extend(line.as_ref().iter().chain(&[0]));
        }
        self.sections.push(comment);
    }

    /// Says in `.comment` that this version of gcn compiled the code.
    pub fn add_producer(&mut self) {
        self.add_comments(&[[PRODUCER, env!("CARGO_PKG_VERSION")].concat()]);
    }

    /// The line of `.comment` that says which version of gcn compiled the code, if one did.
    pub(crate) fn producer(&self) -> Option<&str> {
        let comments = self.sections.iter().filter(|section| section.name == COMMENT_SECTION);
        let lines = comments.flat_map(|section| section.data.split(|&byte| byte == 0));
        lines.filter_map(|line| str::from_utf8(line).ok()).find(|line| line.starts_with(PRODUCER))
    }

    /// The sections with their ids.
    pub fn sections(&self) -> impl Iterator<Item = (SectionId, &Section)> + Clone {
        (0..).map(SectionId).zip(&self.sections)
    }

    /// The symbols with their ids.
    pub fn symbols(&self) -> impl Iterator<Item = (SymbolId, &Symbol)> + Clone {
        (0..).map(SymbolId).zip(&self.symbols)
    }

    /// The name of the function or variable at a place, or failing that of the section.
    fn name_at(&self, section: SectionId, offset: u64) -> &str {
        let start = |symbol: &Symbol| match symbol.place {
            Place::In(its, start) if its == section && start <= offset && !symbol.is_temporary() => Some(start),
            _ => None,
        };
        let before = self.symbols.iter().filter(|symbol| symbol.kind != SymbolKind::Section && start(symbol).is_some());
        before.max_by_key(|symbol| start(symbol)).map_or(&self[section].name, |symbol| &symbol.name)
    }
}

macro_rules! handle {
    ($(#[$doc:meta])* $id:ident, $item:ty, $field:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
        pub struct $id(pub u32);

        impl $id {
            /// Its position in the object's list.
            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl std::ops::Index<$id> for Object {
            type Output = $item;

            #[inline]
            fn index(&self, id: $id) -> &$item {
                &self.$field[id.index()]
            }
        }

        impl std::ops::IndexMut<$id> for Object {
            #[inline]
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$field[id.index()]
            }
        }
    };
}

handle!(
    /// A section of one [`Object`]. They are numbered from 0 in the order they were added.
    SectionId, Section, sections
);
handle!(
    /// A symbol of one [`Object`]. They are numbered from 0 in the order they were added.
    SymbolId, Symbol, symbols
);

/// A run of code or data.
#[derive(Clone, Debug)]
pub struct Section {
    /// Such as `.text`.
    pub name: String,
    /// The ELF type.
    pub kind: elf::SectionType,
    /// The ELF flags.
    pub flags: elf::SectionFlags,
    /// A power of two.
    pub alignment: u64,
    /// The size of the entries that a linker may merge, or 0.
    pub entry_size: u64,
    /// The symbol that names its COMDAT group.
    pub group: Option<SymbolId>,
    /// The contents. Empty in a section of zeros.
    pub data: Vec<u8>,
    /// The size of a section of zeros, which takes no room in the file.
    pub zeros: u64,
    /// The places in `data` that depend on a symbol's address.
    pub relocations: Vec<Relocation>,
}

impl Section {
    /// An empty section, with the type and flags that ELF gives its name.
    pub fn named(name: &str) -> Self {
        let is = |stem: &str| name.strip_prefix(stem).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
        let writable = elf::SHF_ALLOC | elf::SHF_WRITE;
        let (kind, flags) = match name {
            _ if is(".text") => (elf::SHT_PROGBITS, elf::SHF_ALLOC | elf::SHF_EXECINSTR),
            _ if is(".rodata") => (elf::SHT_PROGBITS, elf::SHF_ALLOC),
            _ if is(".data") => (elf::SHT_PROGBITS, writable),
            _ if is(".bss") => (elf::SHT_NOBITS, writable),
            _ if is(".init_array") => (elf::SHT_INIT_ARRAY, writable),
            _ if is(".fini_array") => (elf::SHT_FINI_ARRAY, writable),
            ".note" => (elf::SHT_NOTE, elf::SHF_ALLOC),
            _ => (elf::SHT_PROGBITS, elf::SectionFlags(0)),
        };
        let (data, relocations) = Default::default();
        Self { name: name.into(), kind, flags, alignment: 1, entry_size: 0, group: None, data, zeros: 0, relocations }
    }

    fn note(owner: &[u8], kind: u32, contents: &[u8]) -> Self {
        let mut note = Self::named(".note");
        note.data.reserve(contents.len() + 24);
        for word in [owner.len() as u32 + 1, contents.len() as u32, kind] {
            note.data.extend(word.to_le_bytes());
        }
        for part in [owner, contents] {
            note.data.extend_from_slice(part);
            note.align_to(4, [0; 4]);
        }
        note
    }

    /// Its size in memory.
    #[inline]
    pub fn size(&self) -> u64 {
        self.data.len() as u64 + self.zeros
    }

    /// Whether it holds only zeros, and takes no room in the file.
    #[inline]
    pub fn is_zeros(&self) -> bool {
        self.kind == elf::SHT_NOBITS
    }

    /// Whether it holds instructions.
    pub fn is_code(&self) -> bool {
        self.has(elf::SHF_EXECINSTR)
    }

    /// Whether it has an ELF flag.
    pub fn has(&self, flag: elf::SectionFlags) -> bool {
        self.flags.0 & flag.0 != 0
    }

    /// Pads to a multiple of `alignment`: with zeros up to a whole word, then with `word`.
    pub fn align_to(&mut self, alignment: u64, word: [u8; 4]) {
        self.alignment = self.alignment.max(alignment);
        let gap = self.size().next_multiple_of(alignment) - self.size();
        self.append_zeros(gap % 4);
        if self.is_zeros() {
            self.zeros += gap / 4 * 4;
        } else {
            self.data.extend(std::iter::repeat_n(word, gap as usize / 4).flatten());
        }
    }

    /// Appends this many bytes of zero.
    pub fn append_zeros(&mut self, count: u64) {
        if self.is_zeros() {
            self.zeros += count;
        } else {
            self.data.resize(self.data.len() + count as usize, 0);
        }
    }
}

/// A name for an address or a number.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Symbol {
    /// Any text without a NUL.
    pub name: String,
    /// Which objects see it.
    pub binding: Binding,
    /// Whether the loader sees it.
    pub visibility: Visibility,
    /// What it names.
    pub kind: SymbolKind,
    /// Where it is.
    pub place: Place,
    /// The size of what it names, or 0.
    pub size: u64,
}

impl Symbol {
    /// Whether it is a label that is left out of files.
    pub fn is_temporary(&self) -> bool {
        self.binding == Binding::Local && self.name.starts_with(TEMPORARY_PREFIX)
    }

    /// Whether a loader can look it up.
    pub fn is_exported(&self) -> bool {
        self.binding != Binding::Local && self.visibility != Visibility::Hidden && self.place != Place::Undefined
    }
}

/// Which objects see a symbol.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Binding {
    /// Only its own.
    #[default]
    Local,
    /// All that are linked together.
    Global,
    /// All; another definition wins, and with none its address is 0.
    Weak,
}

/// Whether the loader sees a global symbol.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Visibility {
    /// It does, and to a linker the symbol may be replaced at load time: code must reach it through the GOT.
    #[default]
    Default,
    /// It does, and this object always uses its own definition.
    Protected,
    /// It does not.
    Hidden,
}

/// What a symbol names.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum SymbolKind {
    /// A label or a number.
    #[default]
    Unknown,
    /// A function or a kernel's entry point.
    Function,
    /// A variable or a kernel's descriptor.
    Data,
    /// The start of a section.
    Section,
}

/// Where a symbol is.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Place {
    /// In another object.
    #[default]
    Undefined,
    /// Nowhere: it is this number.
    Absolute(u64),
    /// At this offset into a section.
    In(SectionId, u64),
}

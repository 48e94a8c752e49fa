//! Reads a code object or a relocatable object from any compiler. Nothing in the file is trusted.

use ::object::read::elf::{FileHeader, NoteIterator, ProgramHeader, SectionHeader, SectionTable, Sym};
use ::object::{LittleEndian as LE, SectionIndex, elf};
use gcn_isa::Feature;

use super::{
    Binding, NOTE_OWNER, NT_AMDGPU_METADATA, Object, Place, Relocation, RelocationKind, Section, SectionId, Symbol,
    SymbolId, SymbolKind, Visibility,
};
use crate::descriptor::{Descriptor, DescriptorField as Field};
use crate::metadata::Node;

type Header = elf::FileHeader64<LE>;

/// Why a file is not a usable code object.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
#[error("{0}")]
pub struct ReadError(pub(super) String);

impl From<::object::Error> for ReadError {
    fn from(error: ::object::Error) -> Self {
        damaged(error)
    }
}

pub(super) fn damaged(cause: impl std::fmt::Display) -> ReadError {
    ReadError(format!("the code object is damaged: {cause}"))
}

/// A range of addresses that the loader fills.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Segment {
    /// Its start, from the load address.
    pub address: u64,
    /// Its size in memory. What `data` leaves is zero.
    pub size: u64,
    /// Its first bytes.
    pub data: Vec<u8>,
    /// Whether kernels may write to it.
    pub writable: bool,
    /// Whether it holds code.
    pub executable: bool,
}

/// An ELF file for an AMD GPU, linked or relocatable.
pub struct CodeObject {
    /// Its target, symbols and sections, without ELF's own tables. The loader's relocations are with their sections.
    pub object: Object,
    /// What the loader maps. A relocatable object has none.
    pub segments: Vec<Segment>,
    /// The document in its `NT_AMDGPU_METADATA` note.
    pub metadata: Option<Node>,
    addresses: Vec<u64>,
}

impl CodeObject {
    /// Whether these bytes start as an ELF file does.
    pub fn is_elf(bytes: &[u8]) -> bool {
        bytes.starts_with(&elf::ELFMAG)
    }

    /// Reads a file. The target has the wave size and the CU mode of the first kernel.
    pub fn parse(bytes: &[u8]) -> Result<Self, ReadError> {
        if !Self::is_elf(bytes) {
            return Err(ReadError("not a code object: it is no ELF file".into()));
        }
        let header = Header::parse(bytes)?;
        if !header.is_little_endian() || header.e_machine(LE) != elf::EM_AMDGPU {
            return Err(ReadError("not a code object: the ELF file is not for an AMD GPU".into()));
        }
        let object = Object::with_identity(header.e_ident(), header.e_flags(LE).0).map_err(ReadError)?;
        let mut reader = Reader {
            bytes,
            table: header.sections(LE, bytes)?,
            is_linked: header.e_type(LE) != elf::ET_REL,
            // Parts of a file may overlap, and a small one must not make gigabytes of copies.
            allowance: 16 * bytes.len(),
            ids: Vec::new(),
            file: Self { object, segments: Vec::new(), metadata: None, addresses: Vec::new() },
        };
        reader.read_segments(header)?;
        reader.read_sections()?;
        reader.read_symbols_and_relocations()?;
        reader.read_groups()?;
        let mut file = reader.file;
        file.metadata = file.object.metadata()?;
        let first = file.object.descriptors().next();
        if let Some((_, descriptor)) = first {
            let target = &mut file.object.target;
            let modes = [(Field::WavefrontSize32, Feature::Wave64), (Field::WorkgroupProcessorMode, Feature::CuMode)];
            for (field, feature) in modes {
                if field.exists_on(*target) && descriptor.get(field) == 0 {
                    *target = target.with(feature, true).unwrap_or(*target);
                }
            }
        }
        Ok(file)
    }

    /// Whether it is linked, so that a loader can take it.
    pub fn is_linked(&self) -> bool {
        !self.segments.is_empty()
    }

    /// Where a section starts, from the load address. In a relocatable object all start at 0.
    pub fn section_address(&self, section: SectionId) -> u64 {
        self.addresses[section.index()]
    }
}

impl Object {
    /// The metadata of the notes. Linking several objects leaves several, whose lists are joined.
    pub fn metadata(&self) -> Result<Option<Node>, ReadError> {
        let mut found: Option<Node> = None;
        for note in self.metadata_notes()? {
            let document = Node::from_msgpack(note).map_err(damaged)?;
            match &mut found {
                Some(first) => first.append_kernels(document),
                None => found = Some(document),
            }
        }
        Ok(found)
    }

    /// Whether gcn compiled all of the code. Where several objects were linked, `.comment` does not tell.
    pub fn is_compiled_by_gcn(&self) -> Result<bool, ReadError> {
        Ok(self.producer().is_some()
            && self.metadata_notes()?.len() == usize::from(self.system == gcn_isa::System::Hsa))
    }

    fn metadata_notes(&self) -> Result<Vec<&[u8]>, ReadError> {
        let mut found = Vec::new();
        for section in self.sections.iter().filter(|section| section.kind == elf::SHT_NOTE) {
            for note in NoteIterator::<Header>::new(LE, section.alignment, &section.data)? {
                let note = note?;
                if note.name() == NOTE_OWNER && note.n_type(LE).0 == NT_AMDGPU_METADATA {
                    found.push(note.desc());
                }
            }
        }
        Ok(found)
    }

    /// The descriptor that a symbol names, if it is one.
    pub fn descriptor(&self, symbol: SymbolId) -> Option<Descriptor> {
        let symbol = &self[symbol];
        let Place::In(section, offset) = symbol.place else { return None };
        let is_descriptor = symbol.kind == SymbolKind::Data && symbol.name.ends_with(super::DESCRIPTOR_SUFFIX);
        let bytes = self[section].data.get(usize::try_from(offset).ok()?..)?.first_chunk()?;
        (is_descriptor && symbol.size == Descriptor::SIZE as u64).then(|| Descriptor::from_bytes(*bytes))
    }

    /// Every kernel descriptor, with its symbol.
    pub fn descriptors(&self) -> impl Iterator<Item = (SymbolId, Descriptor)> {
        self.symbols().filter_map(|(id, _)| Some((id, self.descriptor(id)?)))
    }
}

struct Reader<'a> {
    bytes: &'a [u8],
    table: SectionTable<'a, Header>,
    is_linked: bool,
    /// How many more bytes may be copied out of the file.
    allowance: usize,
    /// What became of each section of the file.
    ids: Vec<Option<SectionId>>,
    file: CodeObject,
}

impl Reader<'_> {
    fn spend(&mut self, bytes: usize) -> Result<(), ReadError> {
        self.allowance = self.allowance.checked_sub(bytes).ok_or_else(|| damaged("its parts overlap many times"))?;
        Ok(())
    }

    fn copy(&mut self, bytes: &[u8]) -> Result<Vec<u8>, ReadError> {
        self.spend(bytes.len()).map(|()| bytes.to_vec())
    }

    fn text(&mut self, bytes: &[u8]) -> Result<String, ReadError> {
        self.spend(bytes.len()).map(|()| String::from_utf8_lossy(bytes).into_owned())
    }

    fn section_id(&self, index: SectionIndex) -> Option<SectionId> {
        self.ids.get(index.0).copied().flatten()
    }

    fn read_segments(&mut self, header: &Header) -> Result<(), ReadError> {
        for segment in header.program_headers(LE, self.bytes)?.iter().filter(|it| it.p_type(LE) == elf::PT_LOAD) {
            let data = segment.data(LE, self.bytes).map_err(|()| damaged("a segment lies outside the file"))?;
            let address = segment.p_vaddr(LE);
            let size = segment.p_memsz(LE);
            if data.len() as u64 > size || address.checked_add(size).is_none() {
                return Err(damaged("a segment has an impossible size"));
            }
            let has = |flag: elf::ProgramFlags| segment.p_flags(LE).0 & flag.0 != 0;
            let data = self.copy(data)?;
            let writable = has(elf::PF_W);
            let executable = has(elf::PF_X);
            self.file.segments.push(Segment { address, size, data, writable, executable });
        }
        Ok(())
    }

    fn read_sections(&mut self) -> Result<(), ReadError> {
        const KEPT: [elf::SectionType; 5] =
            [elf::SHT_PROGBITS, elf::SHT_NOBITS, elf::SHT_NOTE, elf::SHT_INIT_ARRAY, elf::SHT_FINI_ARRAY];
        for header in self.table.iter() {
            let kind = header.sh_type(LE);
            if !KEPT.contains(&kind) {
                self.ids.push(None);
                continue;
            }
            let alignment = header.sh_addralign(LE).max(1);
            if !alignment.is_power_of_two() {
                return Err(damaged("a section's alignment is no power of two"));
            }
            let section = Section {
                name: self.text(self.table.section_name(LE, header)?)?,
                kind,
                flags: elf::SectionFlags(header.sh_flags(LE).0 & !elf::SHF_GROUP.0),
                alignment,
                entry_size: header.sh_entsize(LE),
                group: None,
                data: self.copy(header.data(LE, self.bytes)?)?,
                zeros: if kind == elf::SHT_NOBITS { header.sh_size(LE) } else { 0 },
                relocations: Vec::new(),
            };
            self.ids.push(Some(self.file.object.add_section(section)));
            self.file.addresses.push(if self.is_linked { header.sh_addr(LE) } else { 0 });
        }
        Ok(())
    }

    fn symbol(&mut self, table: SectionIndex, entry: &elf::Sym64<LE>) -> Result<Symbol, ReadError> {
        let value = entry.st_value(LE);
        let section = entry.st_shndx(LE).index().and_then(|index| self.section_id(SectionIndex(index.into())));
        let place = match section {
            Some(section) => Place::In(section, value.wrapping_sub(self.file.section_address(section))),
            None if entry.is_absolute(LE) => Place::Absolute(value),
            None => Place::Undefined,
        };
        let kind = match entry.st_type() {
            elf::STT_FUNC => SymbolKind::Function,
            elf::STT_OBJECT => SymbolKind::Data,
            elf::STT_SECTION => SymbolKind::Section,
            _ => SymbolKind::Unknown,
        };
        let name = match section.filter(|_| kind == SymbolKind::Section) {
            Some(section) => self.text(self.file.object[section].name.clone().as_bytes())?,
            None => {
                let strings = self.table.strings(LE, self.bytes, self.table.section(table)?.link(LE))?;
                self.text(entry.name(LE, strings)?)?
            }
        };
        let binding = match entry.st_bind() {
            elf::STB_LOCAL => Binding::Local,
            elf::STB_WEAK => Binding::Weak,
            _ => Binding::Global,
        };
        let visibility = match entry.st_visibility() {
            elf::STV_DEFAULT => Visibility::Default,
            elf::STV_PROTECTED => Visibility::Protected,
            _ => Visibility::Hidden,
        };
        Ok(Symbol { name, binding, visibility, kind, place, size: entry.st_size(LE) })
    }

    fn read_groups(&mut self) -> Result<(), ReadError> {
        for header in self.table.iter() {
            let Some((_, members)) = header.group(LE, self.bytes)? else { continue };
            self.spend(size_of_val(members))?;
            let signature = Some(SymbolId(header.sh_info(LE))).filter(|id| id.index() < self.file.object.symbols.len());
            for member in members {
                if let Some(section) = self.section_id(SectionIndex(member.get(LE) as usize)) {
                    self.file.object[section].group = signature;
                }
            }
        }
        Ok(())
    }

    fn read_symbols_and_relocations(&mut self) -> Result<(), ReadError> {
        let mut symbols = self.table.symbols(LE, self.bytes, elf::SHT_SYMTAB)?;
        let dynamic = self.table.symbols(LE, self.bytes, elf::SHT_DYNSYM)?;
        if symbols.is_empty() {
            symbols = dynamic;
        }
        // The null entry is kept, so that ids are ELF's numbers. It is the symbol of `Relative64`.
        for entry in symbols.iter() {
            let symbol = self.symbol(symbols.section(), entry)?;
            self.file.object.add_symbol(symbol);
        }
        let by_name = self.file.object.symbols().filter(|(_, symbol)| symbol.binding != Binding::Local);
        let by_name: rustc_hash::FxHashMap<_, _> = by_name.map(|(id, symbol)| (symbol.name.clone(), id)).collect();
        let loaded =
            self.file.object.sections().filter(|(_, section)| section.has(elf::SHF_ALLOC) && section.size() > 0);
        let mut by_address: Vec<_> = loaded.map(|(id, _)| (self.file.section_address(id), id)).collect();
        by_address.sort_unstable();

        for header in self.table.iter() {
            let (entries, table) = match (header.rela(LE, self.bytes)?, header.rel(LE, self.bytes)?) {
                (Some((entries, table)), _) => (entries.to_vec(), table),
                (_, Some((entries, table))) => (entries.iter().cloned().map(Into::into).collect(), table),
                _ => continue,
            };
            self.spend(size_of_val(&entries[..]))?;
            for entry in entries {
                let number = entry.r_type(LE, false).0;
                if number == 0 || (self.is_linked && table != dynamic.section()) {
                    continue;
                }
                let kind = RelocationKind::from_elf(number)
                    .ok_or_else(|| ReadError(format!("relocations of type {number} are not supported")))?;
                let index = entry.r_sym(LE, false);
                let symbol = if table == symbols.section() || index == 0 {
                    Some(SymbolId(index)).filter(|id| id.index() < symbols.len())
                } else {
                    let entry = dynamic.symbol(::object::SymbolIndex(index as usize))?;
                    by_name.get(&self.text(dynamic.symbol_name(LE, entry)?)?).copied()
                };
                let place = entry.r_offset.get(LE);
                let section = if self.is_linked {
                    by_address[..by_address.partition_point(|&(start, _)| start <= place)].last().map(|&(_, id)| id)
                } else {
                    self.section_id(header.info_link(LE))
                };
                let (symbol, section) = symbol.zip(section).ok_or_else(|| damaged("a relocation refers to nothing"))?;
                let offset = place - self.file.section_address(section);
                let section = &mut self.file.object[section];
                if offset.saturating_add(kind.size() as u64) > section.data.len() as u64 {
                    return Err(damaged("a relocation lies outside its section"));
                }
                let addend = match header.sh_type(LE) {
                    elf::SHT_REL => kind.take_addend(&mut section.data[offset as usize..]),
                    _ => entry.r_addend.get(LE),
                };
                section.relocations.push(Relocation { offset, kind, symbol, addend });
            }
        }
        Ok(())
    }
}

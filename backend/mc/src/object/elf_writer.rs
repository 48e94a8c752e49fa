//! What relocatable and linked files share: the placing of sections, string and symbol tables, and headers.
//!
//! Every section is placed first. The contents are then written in the same order, into one buffer of the final size.

use ::object::write::elf::{Encoder, FileHeader, FileHeaderLayout, ProgramHeader, SectionHeader, Sym};
use ::object::{LittleEndian, elf};

use super::{Binding, LinkError, Object, Place, Section, SymbolId, SymbolKind, Visibility};

/// The size of a symbol, and of a relocation.
pub(super) const ENTRY_BYTES: u64 = 24;

pub(super) fn encoder() -> Encoder<LittleEndian> {
    Encoder::new(LittleEndian, true, elf::EM_AMDGPU)
}

/// The header of a section of the object, not yet placed.
pub(super) fn header_of(section: &Section) -> SectionHeader {
    SectionHeader {
        sh_type: section.kind,
        sh_flags: section.flags,
        sh_addralign: section.alignment,
        sh_entsize: section.entry_size,
        ..SectionHeader::default()
    }
}

/// The sections of a file, numbered from 1.
pub(super) struct ElfWriter {
    headers: Vec<SectionHeader>,
    names: Vec<u8>,
    end: u64,
    segment_count: u32,
    /// The file so far.
    pub out: Vec<u8>,
}

impl ElfWriter {
    /// Starts a file with room for this many program headers.
    pub fn new(object: &Object, segment_count: u32) -> Result<Self, LinkError> {
        let mut sizes = object.sections.iter().map(|section| section.size().saturating_add(section.alignment));
        let too_many = object.sections.len() > Object::MAX_SECTIONS;
        if too_many || sizes.try_fold(Object::MAX_FILE_BYTES, u64::checked_sub).is_none() {
            return Err(LinkError::TooLarge);
        }
        let mut headers = Vec::with_capacity(object.sections.len() + 12);
        headers.push(SectionHeader::default());
        let mut names = Vec::with_capacity(160);
        names.push(0);
        let end = encoder().file_header_size() + u64::from(segment_count) * encoder().program_header_size();
        Ok(Self { headers, names, end, segment_count, out: Vec::new() })
    }

    /// The number that the next section will get.
    pub fn next_index(&self) -> u32 {
        self.headers.len() as u32
    }

    /// Places a section after the others, and returns its number. Its name is the parts of `name` joined.
    pub fn place(&mut self, name: &[&str], size: u64, header: SectionHeader) -> u32 {
        let sh_name = self.names.len() as u32;
        for part in name.iter() {
            self.names.extend_from_slice(part.as_bytes());
        }
        self.names.push(0);
        let sh_offset = self.end.next_multiple_of(header.sh_addralign.max(1));
        if header.sh_type != elf::SHT_NOBITS {
            self.end = sh_offset + size;
        }
        self.headers.push(SectionHeader { sh_name, sh_offset, sh_size: size, ..header });
        self.next_index() - 1
    }

    pub fn header(&self, index: u32) -> &SectionHeader {
        &self.headers[index as usize]
    }

    pub fn header_mut(&mut self, index: u32) -> &mut SectionHeader {
        &mut self.headers[index as usize]
    }

    /// Places `.symtab` and `.strtab`, and returns the number of the first.
    pub fn place_symbols(&mut self, table: &SymbolTable) -> u32 {
        let header = encoder().symtab_section_header(self.next_index() + 1, table.first_global);
        let index = self.place(&[".symtab"], table.size(), header);
        self.place(&[".strtab"], table.names.len() as u64, encoder().strtab_section_header());
        index
    }

    /// Ends the placing, and writes the file header and the program headers.
    pub fn begin(&mut self, object: &Object, e_type: elf::FileType, segments: &[ProgramHeader]) {
        debug_assert_eq!(segments.len(), self.segment_count as usize);
        const NAME: &str = ".shstrtab";
        let size = self.names.len() + NAME.len() + 1;
        let shstrtab_index = self.place(&[NAME], size as u64, encoder().strtab_section_header());
        let layout = FileHeaderLayout {
            e_phoff: if segments.is_empty() { 0 } else { encoder().file_header_size() },
            segment_num: self.segment_count,
            e_shoff: self.end.next_multiple_of(8),
            section_num: self.next_index(),
            shstrtab_index,
        };
        let (os_abi, abi_version, flags) = object.identity();
        let header = FileHeader {
            os_abi,
            abi_version,
            e_type,
            e_machine: elf::EM_AMDGPU,
            e_entry: 0,
            e_flags: elf::FileFlags(flags),
        };
        self.out.reserve((layout.e_shoff + u64::from(layout.section_num) * encoder().section_header_size()) as usize);
        encoder().file_header(&mut self.out, &header, &layout).expect("there are few segments");
        for segment in segments.iter() {
            encoder().program_header(&mut self.out, segment);
        }
    }

    /// Pads the file to the start of a section, for its contents to be appended.
    pub fn seek(&mut self, index: u32) -> &mut Vec<u8> {
        let header = &self.headers[index as usize];
        if header.sh_type != elf::SHT_NOBITS {
            debug_assert!(self.out.len() as u64 <= header.sh_offset);
            self.out.resize(header.sh_offset as usize, 0);
        }
        &mut self.out
    }

    /// Writes the entries of a symbol table at section `index`. `sections` has the number of each of the object's.
    pub fn write_symbols(&mut self, index: u32, table: &SymbolTable, object: &Object, sections: &[u32]) {
        encoder().null_symbol(self.seek(index));
        for (position, &(id, st_name)) in table.entries.iter().enumerate() {
            let symbol = &object[id];
            let binding = match symbol.binding {
                _ if position as u32 + 1 < table.first_global => elf::STB_LOCAL,
                Binding::Weak => elf::STB_WEAK,
                _ => elf::STB_GLOBAL,
            };
            let kind = match symbol.kind {
                SymbolKind::Unknown => elf::STT_NOTYPE,
                SymbolKind::Function => elf::STT_FUNC,
                SymbolKind::Data => elf::STT_OBJECT,
                SymbolKind::Section => elf::STT_SECTION,
            };
            let visibility = match symbol.visibility {
                Visibility::Default => elf::STV_DEFAULT,
                Visibility::Protected => elf::STV_PROTECTED,
                Visibility::Hidden => elf::STV_HIDDEN,
            };
            let (section, st_shndx, st_value) = match symbol.place {
                Place::Undefined => (None, elf::SHN_UNDEF, 0),
                Place::Absolute(value) => (None, elf::SHN_ABS, value),
                Place::In(section, offset) => {
                    let number = sections[section.index()];
                    (Some(number), elf::SHN_UNDEF, self.header(number).sh_addr.wrapping_add(offset))
                }
            };
            let st_info = elf::SymbolInfo::new(binding, kind);
            let st_other = elf::SymbolOther(visibility.0);
            let entry = Sym { section, st_name, st_info, st_other, st_shndx, st_value, st_size: symbol.size };
            encoder().symbol(&mut self.out, &entry);
        }
    }

    /// Writes what [`Self::place_symbols`] placed at `index`, the section names and the section headers.
    pub fn finish(mut self, index: u32, table: &SymbolTable, object: &Object, sections: &[u32]) -> Vec<u8> {
        self.write_symbols(index, table, object, sections);
        self.out.extend_from_slice(&table.names);
        self.out.extend_from_slice(&self.names);
        self.out.resize(self.out.len().next_multiple_of(8), 0);
        for header in self.headers.iter() {
            encoder().section_header(&mut self.out, header);
        }
        self.out
    }
}

/// Symbols in the order of a table, with their names. ELF wants the local ones first.
pub(super) struct SymbolTable {
    /// Each symbol with the offset of its name. The table's null entry is not among them.
    pub entries: Vec<(SymbolId, u32)>,
    pub names: Vec<u8>,
    first_global: u32,
}

impl SymbolTable {
    pub fn new(
        object: &Object,
        locals: impl IntoIterator<Item = SymbolId>,
        globals: impl IntoIterator<Item = SymbolId>,
    ) -> Self {
        let mut entries = Vec::with_capacity(object.symbols.len());
        entries.extend(locals.into_iter().map(|id| (id, 0)));
        let first_global = entries.len() as u32 + 1;
        entries.extend(globals.into_iter().map(|id| (id, 0)));
        let mut names = Vec::with_capacity(entries.iter().fold(1, |sum, &(id, _)| sum + object[id].name.len() + 1));
        names.push(0);
        for (id, name) in entries.iter_mut().filter(|(id, _)| object[*id].kind != SymbolKind::Section) {
            *name = names.len() as u32;
            names.extend_from_slice(object[*id].name.as_bytes());
            names.push(0);
        }
        Self { entries, names, first_global }
    }

    /// The size of the table in the file.
    pub fn size(&self) -> u64 {
        (self.entries.len() as u64 + 1) * ENTRY_BYTES
    }
}

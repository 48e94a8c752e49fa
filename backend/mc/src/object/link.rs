//! Links one object into a shared library, which is what HSA and HIP call a code object.
//!
//! There are three segments: read-only (headers, notes, the dynamic tables, descriptors and constants), code, and
//! writable (`.dynamic`, the GOT and variables). Every symbol binds to this object's own definition, so all that is left
//! for the loader is to add its load address to each pointer.

use ::object::elf;
use ::object::write::elf::{GnuHashTable, ProgramHeader, Rel, SectionHeader};
use rustc_hash::FxHashMap;

use super::elf_writer::{ENTRY_BYTES, ElfWriter, SymbolTable, encoder, header_of};
use super::{Binding, LinkError, Object, Place, Relocation, RelocationKind, Section, SectionId, SymbolId, SymbolKind};

const PAGE_BYTES: u64 = 0x1000;
const POINTER_BYTES: u64 = 8;

/// Where a section goes. The order is that of the file.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Area {
    Notes,
    Constants,
    Code,
    Variables,
    Zeros,
    NotLoaded,
}

impl Area {
    fn of(section: &Section) -> Self {
        match section.kind {
            _ if !section.has(elf::SHF_ALLOC) => Self::NotLoaded,
            elf::SHT_NOTE => Self::Notes,
            elf::SHT_NOBITS => Self::Zeros,
            _ if section.is_code() => Self::Code,
            _ if section.has(elf::SHF_WRITE) => Self::Variables,
            _ => Self::Constants,
        }
    }
}

impl Object {
    /// The object as a loadable `ET_DYN` file.
    pub fn link(&self) -> Result<Vec<u8>, LinkError> {
        if let Some(bounded) = self.with_bounds_defined() {
            return bounded.link();
        }
        let has = |area| self.sections.iter().any(|section| Area::of(section) == area);
        // PT_PHDR, two PT_LOAD and PT_DYNAMIC are always there.
        let segment_count = 4 + u32::from(has(Area::Code)) + u32::from(has(Area::Notes));
        let mut linker = Linker {
            object: self,
            file: ElfWriter::new(self, segment_count)?,
            numbers: vec![0; self.sections.len()],
            got: Got::default(),
            got_section: 0,
            pointer_count: 0,
            segments: Vec::with_capacity(segment_count as usize),
        };
        linker.scan_relocations()?;
        linker.write(segment_count)
    }

    /// The same object with the symbols for the bounds of tables, if it lacks any: `__init_array_start`, `__stop_NAME`.
    fn with_bounds_defined(&self) -> Option<Self> {
        let bound = |name: &str| {
            let (is_end, mut sections): (bool, Vec<_>) = match name {
                "__init_array_start" | "__init_array_end" | "__fini_array_start" | "__fini_array_end" => {
                    let kind = if name.starts_with("__init") { elf::SHT_INIT_ARRAY } else { elf::SHT_FINI_ARRAY };
                    (name.ends_with("end"), self.sections().filter(|it| it.1.kind == kind).collect())
                }
                _ => {
                    let own = name.strip_prefix("__start_").or(name.strip_prefix("__stop_"))?;
                    (name.starts_with("__stop_"), self.sections().filter(|it| it.1.name == own).collect())
                }
            };
            sections.sort_by_key(|it| order_of(it.1));
            let &(id, section) = if is_end { sections.last() } else { sections.first() }?;
            Some(Place::In(id, if is_end { section.size() } else { 0 }))
        };
        let undefined = self.symbols().filter(|(_, symbol)| symbol.place == Place::Undefined);
        let bounds: Vec<_> = undefined.filter_map(|(id, symbol)| Some((id, bound(&symbol.name)?))).collect();
        if bounds.is_empty() {
            return None;
        }
        let mut object = self.clone();
        for (id, place) in bounds {
            object[id].place = place;
        }
        Some(object)
    }
}

/// Sorts the sections of one area. The parts of a table of constructors come together, by their priorities.
fn order_of(section: &Section) -> (u32, u32) {
    if ![elf::SHT_INIT_ARRAY, elf::SHT_FINI_ARRAY].contains(&section.kind) {
        return (0, 0);
    }
    (section.kind.0, section.name.rsplit('.').next().and_then(|number| number.parse().ok()).unwrap_or(u32::MAX))
}

/// The symbols that have an entry in the global offset table.
#[derive(Default)]
struct Got {
    symbols: Vec<SymbolId>,
    slots: FxHashMap<SymbolId, u64>,
}

struct Linker<'a> {
    object: &'a Object,
    file: ElfWriter,
    /// The number in the file of each of the object's sections.
    numbers: Vec<u32>,
    got: Got,
    got_section: u32,
    /// How many pointers the loader must fix.
    pointer_count: u64,
    segments: Vec<ProgramHeader>,
}

impl<'a> Linker<'a> {
    fn relocations(&self) -> impl Iterator<Item = (SectionId, &'a Relocation)> + use<'a> {
        self.object.sections().flat_map(|(id, section)| section.relocations.iter().map(move |it| (id, it)))
    }

    fn sections_in(&self, area: Area) -> impl Iterator<Item = (SectionId, &'a Section)> + use<'a> {
        let mut sections: Vec<_> = self.object.sections().filter(|(_, section)| Area::of(section) == area).collect();
        sections.sort_by_key(|it| order_of(it.1));
        sections.into_iter()
    }

    /// Whether a symbol's value depends on the load address.
    fn moves(&self, symbol: SymbolId) -> bool {
        matches!(self.object[symbol].place, Place::In(..))
    }

    /// Whether the loader must fix this field.
    fn is_pointer(&self, section: SectionId, relocation: &Relocation) -> bool {
        !relocation.kind.is_relative() && self.moves(relocation.symbol) && self.object[section].has(elf::SHF_ALLOC)
    }

    fn names(&self, section: SectionId, relocation: &Relocation) -> (String, String) {
        (self.object[relocation.symbol].name.clone(), self.object.name_at(section, relocation.offset).into())
    }

    fn refuse(&self, section: SectionId, relocation: &Relocation, reason: &'static str) -> LinkError {
        let (symbol, user) = self.names(section, relocation);
        LinkError::Unrelocatable { symbol, user, reason }
    }

    /// Checks each relocation, and counts the GOT's entries and the loader's work.
    fn scan_relocations(&mut self) -> Result<(), LinkError> {
        for (section, relocation) in self.relocations() {
            let id = relocation.symbol;
            let symbol = &self.object[relocation.symbol];
            if symbol.place == Place::Undefined && symbol.binding != Binding::Weak {
                let (symbol, user) = self.names(section, relocation);
                return Err(LinkError::Undefined { symbol, user });
            }
            if relocation.kind.uses_got() {
                if !self.got.slots.contains_key(&id) {
                    self.got.slots.insert(id, self.got.symbols.len() as u64 * POINTER_BYTES);
                    self.got.symbols.push(id);
                    self.pointer_count += u64::from(self.moves(id));
                }
            } else if relocation.kind.is_relative() && !self.moves(id) {
                return Err(self.refuse(section, relocation, "it is in no section, so its distance is unknown"));
            } else if self.is_pointer(section, relocation) {
                if relocation.kind != RelocationKind::Abs64 {
                    return Err(self.refuse(
                        section,
                        relocation,
                        "an address needs 64 bits; use `@rel32@lo` and `@hi`",
                    ));
                }
                if Area::of(&self.object[section]) != Area::Variables {
                    return Err(self.refuse(section, relocation, "a pointer must be writable; use `.data.rel.ro`"));
                }
                self.pointer_count += 1;
            }
        }
        Ok(())
    }

    fn place_area(&mut self, area: Area) {
        for (id, section) in self.sections_in(area) {
            self.numbers[id.index()] = self.file.place(&[&section.name], section.size(), header_of(section));
        }
    }

    fn write_area(&mut self, area: Area) {
        for (id, section) in self.sections_in(area) {
            self.file.seek(self.numbers[id.index()]).extend_from_slice(&section.data);
        }
    }

    /// Gives addresses to the sections from number `first` on, and makes a segment of them, on pages of its own.
    fn end_load_segment(&mut self, first: u32, p_flags: elf::ProgramFlags) {
        let numbers = first..self.file.next_index();
        if numbers.is_empty() {
            return;
        }
        let p_align = numbers.clone().map(|number| self.file.header(number).sh_addralign).fold(PAGE_BYTES, u64::max);
        let (p_offset, p_vaddr) = match self.segments.last().filter(|last| last.p_type == elf::PT_LOAD) {
            None => (0, 0),
            Some(last) => {
                let offset = self.file.header(first).sh_offset;
                (offset, (last.p_vaddr + last.p_memsz).next_multiple_of(p_align) + offset % p_align)
            }
        };
        let mut p_filesz = 0;
        let mut p_memsz = 0;
        for number in numbers {
            let header = self.file.header_mut(number);
            if header.sh_type == elf::SHT_NOBITS {
                header.sh_addr = (p_vaddr + p_memsz).next_multiple_of(header.sh_addralign);
            } else {
                header.sh_addr = p_vaddr + (header.sh_offset - p_offset);
                p_filesz = header.sh_offset - p_offset + header.sh_size;
            }
            p_memsz = header.sh_addr - p_vaddr + header.sh_size;
        }
        let p_type = elf::PT_LOAD;
        let p_paddr = p_vaddr;
        self.segments.push(ProgramHeader { p_type, p_flags, p_offset, p_vaddr, p_paddr, p_filesz, p_memsz, p_align });
    }

    /// Adds a segment that tells the loader where the sections `first..=last` are.
    fn point_at(&mut self, p_type: elf::ProgramType, p_flags: elf::ProgramFlags, first: u32, last: u32) {
        let first = self.file.header(first);
        let last = self.file.header(last);
        let size = last.sh_offset + last.sh_size - first.sh_offset;
        let segment = inner_segment(p_type, first.sh_offset, first.sh_addr, size);
        self.segments.push(ProgramHeader { p_flags, p_align: first.sh_addralign, ..segment });
    }

    fn write(mut self, segment_count: u32) -> Result<Vec<u8>, LinkError> {
        let object = self.object;
        let exports = Exports::new(object);
        let named = object.symbols().filter(|(_, symbol)| {
            symbol.place != Place::Undefined && symbol.kind != SymbolKind::Section && !symbol.is_temporary()
        });
        let select = |global| named.clone().filter(move |(_, symbol)| symbol.is_exported() == global).map(|(id, _)| id);
        let table = SymbolTable::new(object, select(false), select(true));

        let start = encoder().file_header_size();
        let size = u64::from(segment_count) * encoder().program_header_size();
        self.segments.push(inner_segment(elf::PT_PHDR, start, start, size));
        self.place_area(Area::Notes);
        let dynsym = exports.place(&mut self.file);
        let rela = (self.pointer_count > 0).then(|| {
            let plain = encoder().relocation_section_header(true);
            let header = SectionHeader { sh_flags: elf::SHF_ALLOC, sh_link: dynsym, ..plain };
            self.file.place(&[".rela.dyn"], self.pointer_count * ENTRY_BYTES, header)
        });
        self.place_area(Area::Constants);
        self.end_load_segment(1, elf::PF_R);

        let code = self.file.next_index();
        self.place_area(Area::Code);
        self.end_load_segment(code, elf::PF_R | elf::PF_X);

        let size = self.dynamic_entries(dynsym, rela).count() as u64 * encoder().dyn_size();
        let dynamic = self.file.place(&[".dynamic"], size, encoder().dynamic_section_header(dynsym + Exports::DYNSTR));
        if !self.got.symbols.is_empty() {
            let header = SectionHeader { sh_addralign: POINTER_BYTES, ..header_of(&Section::named(".data")) };
            self.got_section = self.file.place(&[".got"], self.got.symbols.len() as u64 * POINTER_BYTES, header);
        }
        self.place_area(Area::Variables);
        self.place_area(Area::Zeros);
        self.end_load_segment(dynamic, elf::PF_R | elf::PF_W);
        self.point_at(elf::PT_DYNAMIC, elf::PF_R | elf::PF_W, dynamic, dynamic);
        if dynsym > 1 {
            self.point_at(elf::PT_NOTE, elf::PF_R, 1, dynsym - 1);
        }
        self.place_area(Area::NotLoaded);
        let symtab = self.file.place_symbols(&table);

        self.file.begin(object, elf::ET_DYN, &self.segments);
        self.write_area(Area::Notes);
        exports.write(&mut self.file, dynsym, object, &self.numbers);
        if let Some(rela) = rela {
            self.write_pointers(rela);
        }
        self.write_area(Area::Constants);
        self.write_area(Area::Code);
        self.file.seek(dynamic);
        for (tag, value) in self.dynamic_entries(dynsym, rela) {
            encoder().dynamic(&mut self.file.out, tag, value).expect("any value fits 64 bits");
        }
        for &symbol in &self.got.symbols {
            let address = self.address(symbol);
            self.file.out.extend(address.to_le_bytes());
        }
        for area in [Area::Variables, Area::NotLoaded] {
            self.write_area(area);
        }
        self.apply_relocations()?;
        Ok(self.file.finish(symtab, &table, object, &self.numbers))
    }

    fn dynamic_entries(&self, dynsym: u32, rela: Option<u32>) -> impl Iterator<Item = (elf::DynamicTag, u64)> + use<> {
        let table = |number| self.file.header(dynsym + number);
        let pointers = rela
            .map(|rela| self.file.header(rela))
            .map(|rela| [(elf::DT_RELA, rela.sh_addr), (elf::DT_RELASZ, rela.sh_size), (elf::DT_RELAENT, ENTRY_BYTES)]);
        pointers.into_iter().flatten().chain([
            (elf::DT_SYMTAB, table(0).sh_addr),
            (elf::DT_SYMENT, ENTRY_BYTES),
            (elf::DT_STRTAB, table(Exports::DYNSTR).sh_addr),
            (elf::DT_STRSZ, table(Exports::DYNSTR).sh_size),
            (elf::DT_GNU_HASH, table(Exports::GNU_HASH).sh_addr),
            (elf::DT_HASH, table(Exports::HASH).sh_addr),
            (elf::DT_NULL, 0),
        ])
    }

    fn address_in(&self, section: SectionId, offset: u64) -> u64 {
        self.file.header(self.numbers[section.index()]).sh_addr.wrapping_add(offset)
    }

    fn address(&self, symbol: SymbolId) -> u64 {
        match self.object[symbol].place {
            Place::Undefined => 0,
            Place::Absolute(value) => value,
            Place::In(section, offset) => self.address_in(section, offset),
        }
    }

    fn got_address(&self, symbol: SymbolId) -> u64 {
        self.file.header(self.got_section).sh_addr + self.got.slots[&symbol]
    }

    fn write_pointers(&mut self, rela: u32) {
        let in_got = self.got.symbols.iter().filter(|&&id| self.moves(id)).map(|&id| (self.got_address(id), id, 0));
        let in_data = self.relocations().filter(|&(section, relocation)| self.is_pointer(section, relocation));
        let in_data = in_data.map(|(section, it)| (self.address_in(section, it.offset), it.symbol, it.addend));
        let entry = |(r_offset, symbol, addend): (u64, SymbolId, i64)| Rel {
            r_offset,
            r_sym: 0,
            r_type: elf::RelocationType(RelocationKind::Relative64 as u32),
            r_addend: addend.wrapping_add_unsigned(self.address(symbol)),
        };
        let entries: Vec<Rel> = in_got.chain(in_data).map(entry).collect();
        let out = self.file.seek(rela);
        for entry in entries.iter() {
            encoder().relocation(out, true, entry);
        }
    }

    fn apply_relocations(&mut self) -> Result<(), LinkError> {
        for (section, relocation) in self.relocations() {
            let Relocation { offset, kind, symbol, addend } = *relocation;
            let base = if kind.uses_got() { self.got_address(symbol) } else { self.address(symbol) };
            let place = self.address_in(section, offset);
            let start = self.file.header(self.numbers[section.index()]).sh_offset as usize;
            let contents = self.file.out.get_mut(start..start + self.object[section].data.len());
            let field = contents.and_then(|contents| contents.get_mut(offset as usize..));
            if field.and_then(|field| kind.apply(field, place, base.wrapping_add_signed(addend))).is_none() {
                return Err(self.refuse(section, relocation, "the value does not fit its field"));
            }
        }
        Ok(())
    }
}

/// A read-only segment that lies inside a loaded one.
fn inner_segment(p_type: elf::ProgramType, p_offset: u64, p_vaddr: u64, size: u64) -> ProgramHeader {
    let p_flags = elf::PF_R;
    let p_paddr = p_vaddr;
    let p_align = POINTER_BYTES;
    ProgramHeader { p_type, p_flags, p_offset, p_vaddr, p_paddr, p_filesz: size, p_memsz: size, p_align }
}

/// The symbols that a loader looks up, with both kinds of hash table.
struct Exports {
    table: SymbolTable,
    shape: GnuHashTable,
}

impl Exports {
    // How many sections after `.dynsym` each table comes.
    const GNU_HASH: u32 = 1;
    const HASH: u32 = 2;
    const DYNSTR: u32 = 3;

    fn new(object: &Object) -> Self {
        let mut ids: Vec<_> = object.symbols().filter(|(_, symbol)| symbol.is_exported()).map(|(id, _)| id).collect();
        let symbol_count = ids.len() as u32;
        let bucket_count = symbol_count / 4 + 1;
        ids.sort_by_cached_key(|&id| elf::gnu_hash(object[id].name.as_bytes()) % bucket_count);
        let bloom_count = bucket_count.next_power_of_two();
        let shape = GnuHashTable { bucket_count, bloom_count, bloom_shift: 26, symbol_base: 1, symbol_count };
        Self { table: SymbolTable::new(object, [], ids), shape }
    }

    /// Places the four sections, and returns the number of `.dynsym`.
    fn place(&self, file: &mut ElfWriter) -> u32 {
        let elf = encoder();
        let dynsym = file.next_index();
        let GnuHashTable { bucket_count, bloom_count, symbol_count, .. } = self.shape;
        file.place(&[".dynsym"], self.table.size(), elf.dynsym_section_header(dynsym + Self::DYNSTR, 1));
        let size = elf.gnu_hash_size(bloom_count, bucket_count, symbol_count);
        file.place(&[".gnu.hash"], size, elf.gnu_hash_section_header(dynsym));
        file.place(&[".hash"], elf.hash_size(bucket_count, symbol_count + 1), elf.hash_section_header(dynsym));
        file.place(&[".dynstr"], self.table.names.len() as u64, elf.dynstr_section_header());
        dynsym
    }

    fn write(&self, file: &mut ElfWriter, dynsym: u32, object: &Object, sections: &[u32]) {
        let name = |position: u32| object[self.table.entries[position as usize].0].name.as_bytes();
        file.write_symbols(dynsym, &self.table, object, sections);
        encoder().gnu_hash_table(file.seek(dynsym + Self::GNU_HASH), &self.shape, |it| elf::gnu_hash(name(it)));
        let hash = |number: u32| number.checked_sub(1).map(|position| elf::hash(name(position)));
        encoder().hash_table(
            file.seek(dynsym + Self::HASH),
            self.shape.bucket_count,
            self.shape.symbol_count + 1,
            hash,
        );
        file.seek(dynsym + Self::DYNSTR).extend_from_slice(&self.table.names);
    }
}

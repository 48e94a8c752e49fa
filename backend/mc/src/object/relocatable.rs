//! Writes an object as a relocatable ELF file, for a linker or for a loader that applies relocations itself.

use ::object::elf;
use ::object::write::elf::{Rel, SectionHeader};
use rustc_hash::FxHashMap;

use super::elf_writer::{ENTRY_BYTES, ElfWriter, SymbolTable, encoder, header_of};
use super::{Binding, LinkError, Object, Place, Relocation, Symbol, SymbolId, SymbolKind};

impl Object {
    /// The object as an `ET_REL` file.
    pub fn write_relocatable(&self) -> Result<Vec<u8>, LinkError> {
        // Mesa finds each addend in its field.
        let is_rela = self.system == gcn_isa::System::Hsa;
        let (prefix, entry_bytes) = if is_rela { (".rela", ENTRY_BYTES) } else { (".rel", ENTRY_BYTES - 8) };
        let table = self.relocatable_symbols();
        let mut numbers = vec![0; self.symbols.len()];
        for (number, (id, _)) in (1..).zip(&table.entries) {
            numbers[id.index()] = number;
        }

        // ELF wants a group before its members, and each section here is followed by its relocations.
        let groups = self.groups();
        let mut next = groups.len() as u32 + 1;
        let mut sections = Vec::with_capacity(self.sections.len());
        for section in &self.sections {
            sections.push(next);
            next += 1 + u32::from(!section.relocations.is_empty());
        }
        let symtab = next;
        let group_words = |members: &[usize]| -> Vec<u8> {
            let numbers = |&member: &usize| sections[member]..sections.get(member + 1).copied().unwrap_or(symtab);
            [elf::GRP_COMDAT.0].into_iter().chain(members.iter().flat_map(numbers)).flat_map(u32::to_le_bytes).collect()
        };

        let mut file = ElfWriter::new(self, 0)?;
        for (signature, members) in &groups {
            let sh_link = symtab;
            let sh_info = numbers[signature.index()];
            let header = SectionHeader { sh_link, sh_info, ..encoder().comdat_section_header() };
            file.place(&[".group"], group_words(members).len() as u64, header);
        }
        for section in &self.sections {
            let in_group = if section.group.is_some() { elf::SHF_GROUP } else { elf::SectionFlags(0) };
            let header = SectionHeader { sh_flags: section.flags | in_group, ..header_of(section) };
            let sh_info = file.place(&[&section.name], section.size(), header);
            if !section.relocations.is_empty() {
                let plain = encoder().relocation_section_header(is_rela);
                let header = SectionHeader { sh_link: symtab, sh_info, sh_flags: plain.sh_flags | in_group, ..plain };
                file.place(&[prefix, &section.name], section.relocations.len() as u64 * entry_bytes, header);
            }
        }
        file.place_symbols(&table);

        file.begin(self, elf::ET_REL, &[]);
        for (index, (_, members)) in (1..).zip(&groups) {
            file.seek(index).extend(group_words(members));
        }
        for (section, &index) in self.sections.iter().zip(&sections) {
            file.seek(index).extend_from_slice(&section.data);
            let start = file.out.len() - section.data.len();
            for Relocation { offset, kind, addend, .. } in section.relocations.iter().filter(|_| !is_rela) {
                file.out[start + *offset as usize..][..kind.size()]
                    .copy_from_slice(&addend.to_le_bytes()[..kind.size()]);
            }
            if !section.relocations.is_empty() {
                file.seek(index + 1);
            }
            for relocation in &section.relocations {
                let entry = Rel {
                    r_offset: relocation.offset,
                    r_sym: numbers[relocation.symbol.index()],
                    r_type: elf::RelocationType(relocation.kind as u32),
                    r_addend: relocation.addend,
                };
                encoder().relocation(&mut file.out, is_rela, &entry);
            }
        }
        Ok(file.finish(symtab, &table, self, &sections))
    }

    /// Every named definition, and whatever else a relocation or a group refers to.
    fn relocatable_symbols(&self) -> SymbolTable {
        let mut used = vec![false; self.symbols.len()];
        for section in &self.sections {
            let symbols = section.relocations.iter().map(|relocation| relocation.symbol);
            for id in symbols.chain(section.group) {
                used[id.index()] = true;
            }
        }
        let is_named = |symbol: &Symbol| !symbol.is_temporary() && symbol.kind != SymbolKind::Section;
        let kept = self.symbols().filter(|(id, it)| used[id.index()] || (it.place != Place::Undefined && is_named(it)));
        let is_local = |symbol: &Symbol| symbol.binding == Binding::Local && symbol.place != Place::Undefined;
        let select = |local| kept.clone().filter(move |(_, symbol)| is_local(symbol) == local).map(|(id, _)| id);
        SymbolTable::new(self, select(true), select(false))
    }

    /// Each COMDAT group's symbol, with the positions of its sections.
    fn groups(&self) -> Vec<(SymbolId, Vec<usize>)> {
        let mut groups = Vec::new();
        let mut positions = FxHashMap::default();
        for (member, section) in self.sections.iter().enumerate() {
            let Some(signature) = section.group else { continue };
            let position = *positions.entry(signature).or_insert_with(|| {
                groups.push((signature, Vec::new()));
                groups.len() - 1
            });
            groups[position].1.push(member);
        }
        groups
    }
}

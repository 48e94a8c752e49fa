//! Prints an object as assembly.
//!
//! For an object that is not linked, an assembler makes the same code, data, relocations and metadata of the text. That
//! is how the compiler writes assembly. In a linked one, the distances between sections are plain numbers by now.

mod code;
mod data;
mod hex;
mod names;
#[cfg(test)]
mod tests;

use std::fmt::{self, Write};
use std::ops::{Range, RangeFrom};

use ::object::elf;
use gcn_isa::Feature;
use rustc_hash::FxHashMap;

use crate::assembler::{SECTION_FLAGS, SECTION_TYPES};
use crate::debug::{LINE_SECTION, LineTable, is_debug};
use crate::metadata::{Metadata, Node};
use crate::object::{
    Binding, CONFIG_SECTION, CodeObject, DESCRIPTOR_SUFFIX, Object, Place, Relocation, RelocationKind, Section,
    SectionId, Symbol, SymbolId, SymbolKind, Visibility,
};
pub use hex::disassemble_hex;
use names::{Name, Text};

impl Object {
    /// The object as assembly text.
    pub fn to_assembly(&self) -> String {
        Printer::print(self, self.metadata().ok().flatten().as_ref(), None, None)
    }
}

impl CodeObject {
    /// The file as assembly text. With `encodings`, a comment gives each instruction's address and words.
    pub fn disassemble(&self, encodings: bool) -> String {
        let mut object = self.object.clone();
        // What the loader adds its address to becomes a place in a section again.
        let mut starts = Vec::new();
        for (id, section) in self.object.sections().filter(|(_, section)| is_shown(section)) {
            let name = section.name.clone();
            let kind = SymbolKind::Section;
            let place = Place::In(id, 0);
            starts
                .push((self.section_address(id), object.add_symbol(Symbol { name, kind, place, ..Symbol::default() })));
        }
        starts.sort_unstable();
        let relocations = object.sections.iter_mut().flat_map(|section| &mut section.relocations);
        for relocation in relocations.filter(|relocation| relocation.kind == RelocationKind::Relative64) {
            let address = relocation.addend as u64;
            if let Some(&(start, symbol)) = starts[..starts.partition_point(|it| it.0 <= address)].last() {
                let addend = (address - start) as i64;
                *relocation = Relocation { kind: RelocationKind::Abs64, symbol, addend, ..*relocation };
            }
        }
        let address_of = |section| self.section_address(section);
        let linked: Option<&dyn Fn(SectionId) -> u64> = self.is_linked().then_some(&address_of);
        Printer::print(&object, self.metadata.as_ref(), encodings.then_some(self), linked)
    }
}

fn is_shown(section: &Section) -> bool {
    section.has(elf::SHF_ALLOC) && section.kind != elf::SHT_NOTE || section.name == CONFIG_SECTION
}

/// Where a symbol starts or ends. At one offset, the ends come first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Mark {
    End(SymbolId),
    Start(SymbolId),
}

struct Printer<'a> {
    out: String,
    object: &'a Object,
    /// Where the addresses for the comments come from.
    file: Option<&'a CodeObject>,
    /// The defined symbols by name, to get from a kernel to its descriptor and back.
    by_name: FxHashMap<&'a str, SymbolId>,
    /// The SGPRs and VGPRs that the metadata gives for each descriptor.
    counts: FxHashMap<String, (u32, u32)>,
    /// The numbers that are left for the labels of branches.
    label_numbers: RangeFrom<usize>,
    lines: LineTable,
    /// What the last `.loc` has said of `is_stmt`.
    is_statement: bool,
    /// Whether DWARF's other sections are printed. They must still have their relocations, and refer to one line table.
    shows_debug_sections: bool,
}

/// The part of a section between two marks.
struct Piece<'a> {
    id: SectionId,
    section: &'a Section,
    range: Range<u64>,
    /// Those that start in it, by offset.
    relocations: &'a [Relocation],
}

impl<'a> Piece<'a> {
    /// Its contents, which are empty in a section of zeros.
    fn bytes(&self) -> &'a [u8] {
        self.section.data.get(self.range.start as usize..self.range.end as usize).unwrap_or_default()
    }
}

impl<'a> Printer<'a> {
    fn print(
        object: &'a Object,
        metadata: Option<&Node>,
        file: Option<&'a CodeObject>,
        linked: Option<&dyn Fn(SectionId) -> u64>,
    ) -> String {
        let lines = LineTable::read(object, linked);
        let kernels = metadata.and_then(|document| Metadata::from_document(document).ok()).unwrap_or_default().kernels;
        let defined = object.symbols().filter(|(_, symbol)| matches!(symbol.place, Place::In(..)));
        let mut printer = Self {
            out: String::new(),
            object,
            file,
            by_name: defined.map(|(id, symbol)| (symbol.name.as_str(), id)).collect(),
            counts: kernels.into_iter().map(|kernel| (kernel.symbol, (kernel.sgprs, kernel.vgprs))).collect(),
            label_numbers: 0..,
            shows_debug_sections: linked.is_none() && lines.units == 1,
            lines,
            is_statement: true,
        };
        printer.whole(metadata).expect("a string takes any text");
        printer.out
    }

    fn whole(&mut self, metadata: Option<&Node>) -> fmt::Result {
        let object = self.object;
        let target = self.object.target;
        let modes = [(Feature::Wave64, "+wavefrontsize64"), (Feature::CuMode, "+cumode")];
        let modes: Vec<_> =
            modes.iter().filter(|it| target.has(Feature::Rdna) && target.has(it.0)).map(|it| it.1).collect();
        if !modes.is_empty() {
            writeln!(self.out, "; Assemble with --mattr={}", modes.join(","))?;
        }
        if object.system == gcn_isa::System::Hsa {
            writeln!(self.out, "\t.amdgcn_target \"{}\"", object.target_id())?;
            writeln!(self.out, "\t.amdhsa_code_object_version {}", object.version as u32)?;
        } else {
            writeln!(self.out, "\t.amd_amdgpu_isa \"{}\"", object.target_id())?;
        }

        for (number, file) in &self.lines.files {
            writeln!(self.out, "\t.file {number} {} {}", Text(&file.directory), Text(&file.name))?;
        }
        let mut marks = vec![Vec::new(); object.sections.len()];
        for (id, symbol) in object.symbols().filter(|(_, it)| it.kind != SymbolKind::Section && !it.name.is_empty()) {
            match symbol.place {
                Place::In(section, start) if start <= object[section].size() => {
                    marks[section.index()].push((start, Mark::Start(id)));
                    let end = start.saturating_add(symbol.size);
                    if symbol.size > 0 && end <= object[section].size() {
                        marks[section.index()].push((end, Mark::End(id)));
                    }
                }
                Place::Absolute(value) if symbol.binding != Binding::Local => {
                    self.attributes(symbol)?;
                    writeln!(self.out, "\t.set {}, {}", Name(&symbol.name), value as i64)?;
                }
                Place::Undefined if symbol.binding == Binding::Weak || symbol.visibility != Visibility::Default => {
                    self.attributes(symbol)?;
                }
                _ => {}
            }
        }
        // Code comes first: a descriptor takes its binding from what is known of its kernel.
        let is_wanted = |section: &Section| is_shown(section) || self.shows_debug_sections && is_debug(section);
        let mut sections: Vec<_> =
            object.sections().zip(marks).filter(|((_, section), _)| is_wanted(section)).collect();
        sections.sort_by_key(|((_, section), _)| !section.is_code());
        for ((id, section), marks) in sections {
            self.section(id, section, marks)?;
        }
        if let Some(document) = metadata {
            writeln!(self.out, "\n\t.amdgpu_metadata\n{}\t.end_amdgpu_metadata", document.to_yaml())?;
        }
        if let Some(producer) = object.producer() {
            writeln!(self.out, "\n\t.ident \"{}\"", producer.as_bytes().escape_ascii())?;
        }
        Ok(())
    }

    fn attributes(&mut self, symbol: &Symbol) -> fmt::Result {
        let name = Name(&symbol.name);
        let descriptor = self.by_name.get(&*format!("{}{DESCRIPTOR_SUFFIX}", symbol.name));
        let descriptor = descriptor.filter(|&&id| self.object.descriptor(id).is_some()).map(|&id| &self.object[id]);
        match symbol.binding {
            Binding::Local => {}
            Binding::Global => writeln!(self.out, "\t.globl {name}")?,
            Binding::Weak => writeln!(self.out, "\t.weak {name}")?,
        }
        // `.amdhsa_kernel` gives the descriptor the visibility of the kernel, and then protects the kernel.
        match descriptor.unwrap_or(symbol).visibility {
            Visibility::Default => {}
            Visibility::Protected => writeln!(self.out, "\t.protected {name}")?,
            Visibility::Hidden => writeln!(self.out, "\t.hidden {name}")?,
        }
        match symbol.kind {
            SymbolKind::Function => writeln!(self.out, "\t.type {name},@function"),
            SymbolKind::Data => writeln!(self.out, "\t.type {name},@object"),
            SymbolKind::Unknown | SymbolKind::Section => Ok(()),
        }
    }

    fn section_header(&mut self, section: &Section) -> fmt::Result {
        let flags: String = SECTION_FLAGS.iter().filter(|it| section.has(it.1)).map(|it| it.0).collect();
        let kind = SECTION_TYPES.iter().find(|it| it.1 == section.kind).unwrap_or(&SECTION_TYPES[0]).0;
        let group = if section.group.is_some() { "G" } else { "" };
        write!(self.out, "\n\t.section {},\"{flags}{group}\",@{kind}", Name(&section.name))?;
        if section.has(elf::SHF_MERGE) {
            write!(self.out, ",{}", section.entry_size)?;
        }
        if let Some(group) = section.group {
            write!(self.out, ",{},comdat", Name(&self.object[group].name))?;
        }
        writeln!(self.out, "\n\t.p2align {}", section.alignment.trailing_zeros())
    }

    fn section(&mut self, id: SectionId, section: &Section, mut marks: Vec<(u64, Mark)>) -> fmt::Result {
        self.section_header(section)?;
        // An assembler fills it from the `.loc` lines.
        if section.name == LINE_SECTION {
            let starts =
                marks.iter().filter_map(|mark| if let (0, Mark::Start(symbol)) = *mark { Some(symbol) } else { None });
            return starts
                .into_iter()
                .try_for_each(|symbol| writeln!(self.out, "{}:", Name(&self.object[symbol].name)));
        }
        marks.sort_unstable();
        let mut relocations = section.relocations.clone();
        relocations.sort_by_key(|relocation| relocation.offset);
        let piece = |range: Range<u64>| {
            let [first, end] = [range.start, range.end].map(|at| relocations.partition_point(|it| it.offset < at));
            Piece { id, section, range, relocations: &relocations[first..end] }
        };

        // A descriptor is printed whole, so only one with no other symbol inside is taken for one.
        let mut start = 0;
        let mut is_padding = false;
        let mut skip_end = None;
        for (index, &(offset, mark)) in marks.iter().enumerate() {
            self.piece(&piece(start.min(offset)..offset), is_padding)?;
            start = start.max(offset);
            is_padding = matches!(mark, Mark::End(_));
            match mark {
                Mark::End(symbol) if skip_end == Some(symbol) => {}
                Mark::End(symbol) => writeln!(self.out, "\t.size {0}, .-{0}", Name(&self.object[symbol].name))?,
                Mark::Start(symbol) => {
                    let end = marks.get(index + 1).filter(|next| next.1 == Mark::End(symbol)).map(|next| next.0);
                    if let Some(end) = end
                        && self.descriptor(symbol, &piece(offset..end))?
                    {
                        (start, skip_end) = (end, Some(symbol));
                    } else {
                        self.attributes(&self.object[symbol])?;
                        writeln!(self.out, "{}:", Name(&self.object[symbol].name))?;
                    }
                }
            }
        }
        self.piece(&piece(start..section.size()), is_padding)
    }

    fn piece(&mut self, piece: &Piece, may_be_padding: bool) -> fmt::Result {
        if piece.range.is_empty() || (may_be_padding && self.padding(piece)?) {
            Ok(())
        } else if piece.section.is_code() && !piece.section.is_zeros() {
            self.code(piece)
        } else {
            self.data(piece)
        }
    }
}

//! What a compiler emits through.
//!
//! It declares its symbols in a [`Module`], encodes each function with a [`CodeBuilder`] of its own, on any thread, and
//! then defines the symbols. [`Module::finish`] gives an [`Object`], from which come all three kinds of file. Nothing
//! here makes text or allocates for each instruction; assembly is the disassembly of the finished object.

mod code;
mod kernel;
mod relax;
mod shader;
#[cfg(test)]
mod tests;

use ::object::elf;
use gcn_isa::{Opcode, System, Target};
use rustc_hash::FxHashMap;

use crate::descriptor::{Descriptor, DescriptorError};
use crate::metadata::{self, Interface, KernelEntry, Usage};
use crate::object::{
    Binding, CodeObjectVersion, DESCRIPTOR_SUFFIX, LinkError, Object, Place, Relocation, Section, SectionId, Symbol,
    SymbolId, SymbolKind, Visibility, target_id,
};
pub(crate) use code::nop_word;
pub use code::{Code, CodeBuilder, CodeError, Label};
pub use kernel::{Denormals, FloatModes, Inputs, Kernel, Resources};
pub use shader::ShaderStage;

/// The kinds of file that an [`Object`] can become.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum FileType {
    /// A code object that HSA and HIP load as it is. For shaders it is the relocatable object, which Mesa loads.
    #[default]
    Hsaco,
    /// A relocatable object.
    Obj,
    /// Text, of which an assembler makes the same sections.
    Asm,
}

impl Object {
    /// The object as a file.
    pub fn write(&self, file_type: FileType) -> Result<Vec<u8>, LinkError> {
        match file_type {
            FileType::Hsaco if self.system == System::Hsa => self.link(),
            FileType::Hsaco | FileType::Obj => self.write_relocatable(),
            FileType::Asm => Ok(self.to_assembly().into_bytes()),
        }
    }
}

/// A global variable or constant.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Data {
    /// Its first bytes. The rest is zero, and so are the fields of `relocations`.
    pub bytes: Vec<u8>,
    /// Its size, at least that of `bytes`.
    pub size: u64,
    /// A power of two, or 0 for none.
    pub alignment: u64,
    /// Whether kernels only read it.
    pub is_constant: bool,
    /// The addresses in it, with offsets from its start.
    pub relocations: Vec<Relocation>,
}

/// An object that is being built. The order of the calls decides the bytes.
pub struct Module {
    object: Object,
    kernels: Vec<DefinedKernel>,
    /// Laid out at the end, so that the descriptors start `.rodata`: some loaders look for the first one there.
    data: Vec<(SymbolId, Data)>,
    aliases: Vec<(SymbolId, SymbolId, u64)>,
    printf: Vec<String>,
    /// The sections that symbols have asked for.
    homes: FxHashMap<SymbolId, String>,
    sections: FxHashMap<String, SectionId>,
    nop: [u8; 4],
}

struct DefinedKernel {
    entry: SymbolId,
    descriptor: Descriptor,
    interface: Interface,
    usage: Usage,
}

const TEXT: SectionId = SectionId(0);

impl Module {
    /// A module with nothing in it.
    pub fn new(target: Target, version: CodeObjectVersion) -> Self {
        let mut object = Object::new(target, version);
        object.add_section(Section::named(".text"));
        let (kernels, data, aliases, printf, homes) = Default::default();
        let sections = [(".text".to_owned(), TEXT)].into_iter().collect();
        Self { object, kernels, data, aliases, printf, homes, sections, nop: nop_word(target) }
    }

    /// Makes it an object for another system than HSA, which has shaders in the place of kernels.
    pub fn set_system(&mut self, system: System) {
        self.object.system = system;
    }

    /// Adds a symbol, whose name no other may have. The ids count from 0, so a caller can use its own numbers.
    ///
    /// One that is never defined belongs to another object, and is left out unless something refers to it.
    pub fn declare(&mut self, name: impl Into<String>, binding: Binding, visibility: Visibility) -> SymbolId {
        self.object.add_symbol(Symbol { name: name.into(), binding, visibility, ..Symbol::default() })
    }

    /// Puts a symbol that is yet to be defined in a section of its own choice.
    pub fn set_section(&mut self, symbol: SymbolId, name: &str) {
        self.homes.insert(symbol, name.into());
    }

    /// Defines a callable function. Its `alignment` is a power of two, or 0 for none.
    pub fn define_function(&mut self, symbol: SymbolId, code: Code, alignment: u64) {
        let padding = self.object.target.processor().code_end_padding as usize;
        let section = self.code_section(symbol);
        let text = &mut self.object[section];
        text.align_to(alignment.max(4), self.nop);
        text.data.reserve(code.bytes.len() + 2 * padding);
        self.define(symbol, SymbolKind::Function, section, &code.bytes, code.bytes.len() as u64, &code.relocations);
    }

    /// Has the function or kernel that is defined next start at a multiple of this many bytes.
    pub fn align_code(&mut self, symbol: SymbolId, alignment: u64) {
        let section = self.code_section(symbol);
        self.object[section].align_to(alignment, self.nop);
    }

    fn code_section(&mut self, symbol: SymbolId) -> SectionId {
        let Some(name) = self.homes.get(&symbol).cloned() else { return TEXT };
        let section = self.aligned_section(&name, 1);
        self.object[section].kind = elf::SHT_PROGBITS;
        self.object[section].flags |= elf::SHF_ALLOC | elf::SHF_EXECINSTR;
        section
    }

    /// Defines a kernel, and with it a descriptor and an entry in the metadata.
    pub fn define_kernel(&mut self, symbol: SymbolId, code: Code, kernel: Kernel) -> Result<(), DescriptorError> {
        let target = self.object.target;
        let descriptor = kernel.descriptor(target, code.bytes.len())?;
        self.define_function(symbol, code, Descriptor::ENTRY_ALIGNMENT);
        let usage = kernel.usage(target, &descriptor);
        self.kernels.push(DefinedKernel { entry: symbol, descriptor, interface: kernel.interface, usage });
        Ok(())
    }

    /// Defines a global variable or constant.
    pub fn define_data(&mut self, symbol: SymbolId, data: Data) {
        self.data.push((symbol, data));
    }

    /// Makes `symbol` another name for the place `offset` bytes into a function, a variable or an earlier alias.
    pub fn define_alias(&mut self, symbol: SymbolId, aliasee: SymbolId, offset: u64) {
        self.aliases.push((symbol, aliasee, offset));
    }

    /// Adds a format string of OpenCL's `printf` to the metadata.
    pub fn add_printf_format(&mut self, format: impl Into<String>) {
        self.printf.push(format.into());
    }

    /// Lays out descriptors, data and metadata.
    pub fn finish(mut self) -> Result<Object, LinkError> {
        let code: Vec<SectionId> = self.object.sections().filter(|it| it.1.is_code()).map(|it| it.0).collect();
        // Mesa pads the code itself, once it has joined a shader to its epilog.
        let is_for_hsa = self.object.system == System::Hsa;
        for section in code.into_iter().filter(|_| is_for_hsa) {
            self.pad_code(section);
        }
        let kernels = std::mem::take(&mut self.kernels);
        let descriptors: Vec<_> = kernels.iter().map(|kernel| self.define_descriptor(kernel)).collect();

        let mut sizes = self.data.iter().map(|(_, data)| data.size.saturating_add(data.alignment));
        sizes.try_fold(Object::MAX_FILE_BYTES, u64::checked_sub).ok_or(LinkError::TooLarge)?;
        for (symbol, data) in std::mem::take(&mut self.data) {
            let is_zero = data.relocations.is_empty() && data.bytes.iter().all(|&byte| byte == 0);
            let usual = match data.is_constant {
                true if data.relocations.is_empty() => ".rodata",
                true => ".data.rel.ro",
                false if is_zero => ".bss",
                false => ".data",
            };
            let home = self.homes.remove(&symbol);
            let section = self.aligned_section(home.as_deref().unwrap_or(usual), data.alignment.max(1));
            self.object[section].flags |= Section::named(usual).flags;
            if self.object[section].is_zeros() && !is_zero {
                let user = self.object[symbol].name.clone();
                let symbol = self.object[section].name.clone();
                return Err(LinkError::Unrelocatable { symbol, user, reason: "the section holds only zeros" });
            }
            let bytes = if self.object[section].is_zeros() { &[] } else { &data.bytes[..] };
            self.define(symbol, SymbolKind::Data, section, bytes, data.size, &data.relocations);
        }
        for &(symbol, aliasee, offset) in &self.aliases {
            let Symbol { place: Place::In(section, start), kind, size, .. } = self.object[aliasee] else {
                let [user, symbol] = [symbol, aliasee].map(|id| self.object[id].name.clone());
                return Err(LinkError::Undefined { symbol, user });
            };
            let alias = &mut self.object[symbol];
            alias.place = Place::In(section, start.wrapping_add(offset));
            alias.kind = kind;
            alias.size = size.saturating_sub(offset);
        }

        if !is_for_hsa {
            self.object.add_target_note();
            self.object.add_producer();
            return Ok(self.object);
        }
        let object = &self.object;
        let entries = kernels.iter().zip(descriptors).map(|(kernel, descriptor)| KernelEntry {
            name: &object[kernel.entry].name,
            symbol: &object[descriptor].name,
            interface: &kernel.interface,
            usage: &kernel.usage,
        });
        let target = target_id(object.target);
        let version = object.version.metadata_version();
        let document = metadata::write_document(&target, version, &entries.collect::<Vec<_>>(), &self.printf);
        self.object.add_metadata_note(&document);
        self.object.add_producer();
        Ok(self.object)
    }

    /// Pads the code, so that prefetching after its last instruction stays inside it.
    fn pad_code(&mut self, section: SectionId) {
        let target = self.object.target;
        let processor = target.processor();
        let text = &mut self.object[section];
        let word =
            if target.supports(Opcode::S_CODE_END) { code::word_of(target, Opcode::S_CODE_END) } else { self.nop };
        if !text.data.is_empty() {
            text.align_to(processor.code_end_alignment.into(), word);
            text.data.extend(std::iter::repeat_n(word, processor.code_end_padding as usize / 4).flatten());
        }
    }

    fn define_descriptor(&mut self, kernel: &DefinedKernel) -> SymbolId {
        let entry = &mut self.object[kernel.entry];
        let name = [&entry.name, DESCRIPTOR_SUFFIX].concat();
        let binding = entry.binding;
        let visibility = entry.visibility;
        // The descriptor's relocation is resolved at link time, so the code must not be replaceable.
        if visibility == Visibility::Default {
            entry.visibility = Visibility::Protected;
        }
        let symbol = self.declare(name, binding, visibility);
        let size = Descriptor::SIZE as u64;
        let section = self.aligned_section(".rodata", size);
        let entry = Relocation::of_entry(0, kernel.entry);
        self.define(symbol, SymbolKind::Data, section, kernel.descriptor.as_bytes(), size, &[entry]);
        symbol
    }

    /// The section with this name, padded to `alignment`.
    fn aligned_section(&mut self, name: &str, alignment: u64) -> SectionId {
        let id = *self.sections.entry(name.into()).or_insert_with(|| self.object.add_section(Section::named(name)));
        self.object[id].align_to(alignment, [0; 4]);
        id
    }

    /// Appends `bytes` and then zeros up to `size`, and points the symbol at them.
    fn define(
        &mut self,
        symbol: SymbolId,
        kind: SymbolKind,
        id: SectionId,
        bytes: &[u8],
        size: u64,
        relocations: &[Relocation],
    ) {
        let section = &mut self.object[id];
        let start = section.size();
        section.data.extend_from_slice(bytes);
        section.append_zeros(size.saturating_sub(bytes.len() as u64));
        section.relocations.extend(relocations.iter().map(|it| Relocation { offset: start + it.offset, ..*it }));
        let symbol = &mut self.object[symbol];
        symbol.kind = kind;
        symbol.place = Place::In(id, start);
        symbol.size = size;
    }
}

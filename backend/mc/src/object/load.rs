//! Does a loader's work: lays a code object out in memory, relocates it, and finds its kernels.

use gcn_isa::Target;
use rustc_hash::FxHashMap;

use super::read::damaged;
use super::{Binding, CodeObject, CodeObjectVersion, Object, Place, ReadError, RelocationKind, Segment, SymbolKind};
use crate::descriptor::Descriptor;
use crate::metadata::{Interface, Metadata};

/// A code object as it lies in the GPU's memory. All addresses include the load address.
pub struct Image {
    /// The GPU that it is for, with the wave size of its first kernel.
    pub target: Target,
    /// The version of its ABI.
    pub version: CodeObjectVersion,
    /// The relocated segments. The `data` of each has its whole size.
    pub segments: Vec<Segment>,
    /// The kernels, in the order of the metadata.
    pub kernels: Vec<LoadedKernel>,
    /// The format strings of OpenCL's `printf`.
    pub printf: Vec<String>,
    /// The address and name of each function, by address.
    pub functions: Vec<(u64, String)>,
    /// See [`Object::is_compiled_by_gcn`].
    pub is_compiled_by_gcn: bool,
}

/// What a runtime needs to launch a kernel.
#[derive(Clone, Debug)]
pub struct LoadedKernel {
    /// Its name in the metadata.
    pub name: String,
    /// Its descriptor.
    pub descriptor: Descriptor,
    /// The address of the descriptor, which a dispatch packet holds.
    pub descriptor_address: u64,
    /// The address of its first instruction.
    pub entry: u64,
    /// Its arguments, and the launches that it allows.
    pub interface: Interface,
}

impl Image {
    /// Loads a file at `base`, a multiple of the page size. A relocatable object is linked first.
    pub fn load(bytes: &[u8], base: u64) -> Result<Self, ReadError> {
        let mut file = CodeObject::parse(bytes)?;
        if !file.is_linked() {
            file = CodeObject::parse(&file.object.link().map_err(|error| ReadError(error.to_string()))?)?;
        }
        let mut segments = std::mem::take(&mut file.segments);
        let mut end = 0;
        for segment in &mut segments {
            if std::mem::replace(&mut end, segment.address + segment.size) > segment.address {
                return Err(damaged("its segments overlap"));
            }
            if end > Object::MAX_FILE_BYTES {
                return Err(ReadError("the code object needs more than 1 GiB of memory".into()));
            }
            let mut whole = vec![0; segment.size as usize];
            whole[..segment.data.len()].copy_from_slice(&segment.data);
            segment.data = whole;
            segment.address = segment.address.wrapping_add(base);
        }
        let address_of = |place| match place {
            Place::Undefined => 0,
            Place::Absolute(value) => value,
            Place::In(section, offset) => base.wrapping_add(file.section_address(section)).wrapping_add(offset),
        };

        let object = &file.object;
        for (id, section) in object.sections() {
            for relocation in &section.relocations {
                let symbol = &object[relocation.symbol];
                let target = match symbol.place {
                    _ if relocation.kind == RelocationKind::Relative64 => base,
                    Place::Undefined if symbol.binding != Binding::Weak => {
                        return Err(ReadError(format!(
                            "the code object uses `{}` but does not define it",
                            symbol.name
                        )));
                    }
                    place => address_of(place),
                };
                let place = address_of(Place::In(id, relocation.offset));
                let field = bytes_at(&mut segments, place);
                field
                    .and_then(|field| {
                        relocation.kind.apply(field, place, target.wrapping_add_signed(relocation.addend))
                    })
                    .ok_or_else(|| damaged("a relocation cannot be applied"))?;
            }
        }

        let metadata = file.metadata.as_ref().map(Metadata::from_document).transpose().map_err(damaged)?;
        let Metadata { kernels, printf } = metadata.unwrap_or_default();
        let descriptors: FxHashMap<_, _> = object.descriptors().map(|it| (object[it.0].name.as_str(), it)).collect();
        let kernels = kernels.into_iter().map(|kernel| {
            let missing = || damaged(format_args!("the descriptor `{}` is missing", kernel.symbol));
            let &(symbol, descriptor) = descriptors.get(kernel.symbol.as_str()).ok_or_else(missing)?;
            let descriptor_address = address_of(object[symbol].place);
            let entry = descriptor_address.wrapping_add_signed(descriptor.entry_offset());
            Ok(LoadedKernel { name: kernel.name, descriptor, descriptor_address, entry, interface: kernel.interface })
        });
        let kernels = kernels.collect::<Result<_, ReadError>>()?;

        let functions =
            object.symbols.iter().filter(|it| it.kind == SymbolKind::Function && it.place != Place::Undefined);
        let mut functions: Vec<_> = functions.map(|symbol| (address_of(symbol.place), symbol.name.clone())).collect();
        functions.sort();
        let is_compiled_by_gcn = object.is_compiled_by_gcn()?;
        Ok(Self {
            target: object.target,
            version: object.version,
            segments,
            kernels,
            printf,
            functions,
            is_compiled_by_gcn,
        })
    }

    /// The kernel with this name.
    pub fn kernel(&self, name: &str) -> Option<&LoadedKernel> {
        self.kernels.iter().find(|kernel| kernel.name == name)
    }

    /// The name of the last function that starts at or before `address`, and the distance from its start.
    pub fn function_at(&self, address: u64) -> Option<(&str, u64)> {
        let (start, name) = self.functions[..self.functions.partition_point(|(start, _)| *start <= address)].last()?;
        Some((name, address - start))
    }
}

/// The bytes from `address` to the end of its segment.
fn bytes_at(segments: &mut [Segment], address: u64) -> Option<&mut [u8]> {
    let index = segments.partition_point(|segment| segment.address <= address).checked_sub(1)?;
    let segment = &mut segments[index];
    segment.data.get_mut(usize::try_from(address.checked_sub(segment.address)?).ok()?..)
}

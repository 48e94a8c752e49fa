//! Does a runtime's work before a launch: loads the code, and fills in the arguments and the dispatch packet.

use std::num::NonZeroUsize;
use std::sync::Arc;

use gcn_isa::hazards::figures::{QUEUE_PRIVATE_BASE, QUEUE_SHARED_BASE};
use gcn_isa::{Feature, Target};
use gcn_mc::descriptor::DescriptorField as Field;
use gcn_mc::metadata::{self, KernelKind, ValueKind};
use gcn_mc::object::{Image, LoadedKernel};

use crate::error::Error;
use crate::grid::Grid;
use crate::launch::{Argument, Launch};
use crate::memory::{Direction, Global, MAX_BUFFER_SIZE, MAX_BUFFERS, PRIVATE_APERTURE, SHARED_APERTURE};
use crate::{garbage, host};

/// The scratch that each lane gets on top of the descriptor's if the kernel has a dynamic stack.
const DYNAMIC_STACK: u32 = 16 << 10;
/// The most bytes of scratch for a lane, and of arguments. Both are far more than any GPU offers.
const MAX_SEGMENT_SIZE: u32 = 1 << 20;
const PAGE_SIZE: u64 = 4096;
/// The size of the runtime's `amd_queue_t`, and where in it the high words of the apertures are.
const QUEUE_SIZE: usize = 256;

/// Everything about a launch that stays the same while it runs.
pub struct Dispatch {
    pub target: Target,
    pub image: Arc<Image>,
    /// Where address 0 of the code object is.
    pub image_base: u64,
    pub kernel: LoadedKernel,
    pub grid: Grid,
    /// Bytes for a work-group.
    pub lds_size: u32,
    /// Bytes for a lane, in whole dwords.
    pub scratch_size: u32,
    /// A copy of the kernarg segment, to preload from.
    pub kernargs: Vec<u8>,
    pub kernarg_address: u64,
    pub packet_address: u64,
    pub queue_address: u64,
    /// The index and address of each buffer argument.
    pub buffers: Vec<(usize, u64)>,
    /// The address of each of [`Launch::memory`].
    pub memory: Vec<u64>,
    pub hostcall_address: Option<u64>,
    pub trace: Option<u64>,
    pub max_steps: Option<u64>,
    pub threads: Option<NonZeroUsize>,
    pub is_pedantic: bool,
}

/// Sets up global memory with a code object in it. Also returns where its address 0 is.
pub fn load(code_object: &[u8]) -> Result<(Arc<Image>, u64, Global), Error> {
    let mut global = Global::default();
    let base = global.next_address(0, PAGE_SIZE);
    let image = Image::load(code_object, base).map_err(|error| Error::CodeObject(error.to_string()))?;
    place_image(&image, base, &mut global);
    Ok((Arc::new(image), base, global))
}

impl Dispatch {
    pub fn code(&self) -> crate::listing::Code<'_> {
        crate::listing::Code { target: self.target, image: &self.image, image_base: self.image_base }
    }

    /// Moves the launch's buffers to global memory. After an error the launch is as it was.
    pub fn new(launch: &mut Launch, image: &Arc<Image>, image_base: u64, global: &mut Global) -> Result<Self, String> {
        let kernel = choose_kernel(image, launch.kernel.as_deref())?.clone();
        let descriptor = &kernel.descriptor;
        // The kernels of one code object may differ in their wave size and their mode.
        let wave_size = if descriptor.get(Field::WavefrontSize32) != 0 { Feature::Wave32 } else { Feature::Wave64 };
        let target = image.target.with(wave_size, true).unwrap_or(image.target);
        let target = target.with(Feature::CuMode, descriptor.get(Field::WorkgroupProcessorMode) == 0).unwrap_or(target);
        let target = launch.processor.map_or(Ok(target), |it| target.running_on(it)).map_err(|it| it.to_string())?;
        let grid = Grid::new(launch, &kernel.interface, target.processor().max_workgroup_size)?;
        let (hidden, explicit): (Vec<_>, Vec<_>) =
            kernel.interface.arguments.iter().partition(|it| it.kind.is_hidden());
        check_arguments(&kernel.name, &explicit, launch)?;

        let fixed_lds = descriptor.get(Field::GroupSegmentFixedSize);
        let (lds_offsets, lds_size) =
            lay_out_lds(u64::from(fixed_lds) + u64::from(launch.dynamic_lds), &explicit, launch);
        let lds_size = within(lds_size, target.processor().lds_size, "LDS for a work-group")?;
        let stack = descriptor.get(Field::UsesDynamicStack) * DYNAMIC_STACK;
        let scratch_size = u64::from(descriptor.get(Field::PrivateSegmentFixedSize)) + u64::from(stack);
        let scratch_size = within(scratch_size.next_multiple_of(4), MAX_SEGMENT_SIZE, "scratch for a lane")?;
        let ends = kernel.interface.arguments.iter().map(|it| u64::from(it.offset) + u64::from(it.size));
        let kernarg_size =
            within(ends.fold(kernel.interface.kernarg_size.into(), u64::max), MAX_SEGMENT_SIZE, "arguments")?;

        let mut kernargs = Vec::new();
        garbage::extend(&mut kernargs, kernarg_size as usize);
        let mut fill = |slot: &metadata::Argument, bytes: &[u8]| {
            let padded = bytes.iter().copied().chain(std::iter::repeat(0));
            for (to, byte) in kernargs[slot.offset as usize..][..slot.size as usize].iter_mut().zip(padded) {
                *to = byte;
            }
        };
        let memory = place_memory(launch, &explicit, global);
        let mut buffers = Vec::new();
        for (index, (slot, argument)) in explicit.iter().zip(&mut launch.arguments).enumerate() {
            match argument {
                Argument::Buffer(bytes) => {
                    let address = global.allocate(describe(index, slot), std::mem::take(bytes), Direction::Write);
                    buffers.push((index, address));
                    fill(slot, &address.to_le_bytes());
                }
                Argument::Pointer { memory: index, offset } => fill(slot, &(memory[*index] + *offset).to_le_bytes()),
                Argument::Value(bytes) => fill(slot, bytes),
                // LDS address 0 is in use, so its null pointer is all ones.
                Argument::Null if slot.kind == ValueKind::DynamicSharedPointer => fill(slot, &u32::MAX.to_le_bytes()),
                Argument::Null => fill(slot, &[]),
                Argument::Lds(_) => fill(slot, &lds_offsets[index].to_le_bytes()),
            }
        }
        let queue_address = global.allocate("the queue", queue(), Direction::Read);
        let mut hostcall_address = None;
        for slot in hidden {
            let value = match slot.kind {
                ValueKind::HiddenHostcallBuffer => {
                    *hostcall_address.get_or_insert_with(|| host::allocate_buffer(global))
                }
                kind => hidden_value(kind, &grid, lds_size - fixed_lds, queue_address),
            };
            fill(slot, &value.to_le_bytes());
        }
        let kernarg_address = global.allocate("the kernel's arguments", kernargs.clone(), Direction::Read);
        let packet = packet(&grid, [scratch_size, lds_size], [kernel.descriptor_address, kernarg_address]);
        let packet_address = global.allocate("the dispatch packet", packet, Direction::Read);
        Ok(Self {
            is_pedantic: launch.pedantic || image.is_compiled_by_gcn,
            target,
            image: image.clone(),
            image_base,
            kernel,
            grid,
            lds_size,
            scratch_size,
            kernargs,
            kernarg_address,
            packet_address,
            queue_address,
            buffers,
            memory,
            hostcall_address,
            trace: launch.trace,
            max_steps: launch.max_steps,
            threads: launch.threads,
        })
    }
}

fn place_image(image: &Image, base: u64, global: &mut Global) {
    let mut bytes = Vec::new();
    let mut writable = None;
    for segment in &image.segments {
        let start = (segment.address - base) as usize;
        bytes.resize(start, 0);
        bytes.extend(&segment.data);
        if segment.writable {
            writable.get_or_insert(start..start).end = bytes.len();
        }
    }
    global.place("the code object", base, bytes, writable.unwrap_or_default());
}

/// Moves [`Launch::memory`] to global memory, each part under the name of the first argument that points into it.
fn place_memory(launch: &mut Launch, slots: &[&metadata::Argument], global: &mut Global) -> Vec<u64> {
    let mut names = vec![String::new(); launch.memory.len()];
    for (index, (slot, argument)) in slots.iter().zip(&launch.arguments).enumerate().rev() {
        if let Argument::Pointer { memory, .. } = argument {
            names[*memory] = format!("the memory of {}", describe(index, slot));
        }
    }
    let parts = std::mem::take(&mut launch.memory).into_iter().zip(names);
    parts.map(|(bytes, name)| global.allocate(name, bytes, Direction::Write)).collect()
}

fn choose_kernel<'a>(image: &'a Image, name: Option<&str>) -> Result<&'a LoadedKernel, String> {
    const LISTED: usize = 12;
    let names = || {
        let listed: Vec<_> = image.kernels.iter().take(LISTED).map(|kernel| kernel.name.as_str()).collect();
        listed.join(", ") + if image.kernels.len() > LISTED { " and more" } else { "" }
    };
    let launchable: Vec<_> = image.kernels.iter().filter(|it| it.interface.kind == KernelKind::Normal).collect();
    match (name, launchable.as_slice()) {
        (_, []) => Err("the code object's metadata lists no kernel".into()),
        (None, [only]) => Ok(only),
        (None, _) => Err(format!("name the kernel to run; the code object has {}", names())),
        (Some(name), _) => image.kernel(name).ok_or_else(|| {
            match gcn_isa::spelling::nearest(name, image.kernels.iter().map(|kernel| kernel.name.as_str())) {
                Some(nearest) => format!("there is no kernel `{name}`; did you mean `{nearest}`?"),
                None => format!("there is no kernel `{name}`; the code object has {}", names()),
            }
        }),
    }
}

fn describe(index: usize, slot: &metadata::Argument) -> String {
    slot.name.as_ref().map_or_else(|| format!("argument {index}"), |name| format!("argument {index} (`{name}`)"))
}

fn check_arguments(kernel: &str, slots: &[&metadata::Argument], launch: &Launch) -> Result<(), String> {
    let arguments = &launch.arguments;
    if slots.len() != arguments.len() {
        let noun = if slots.len() == 1 { "argument" } else { "arguments" };
        return Err(format!("`{kernel}` takes {} {noun}, not {}", slots.len(), arguments.len()));
    }
    if arguments.iter().filter_map(Argument::as_buffer).count() + launch.memory.len() > MAX_BUFFERS {
        return Err(format!("a launch has at most {MAX_BUFFERS} buffers"));
    }
    if launch.memory.iter().any(|bytes| bytes.len() as u64 > MAX_BUFFER_SIZE) {
        return Err(format!("a buffer has more than {MAX_BUFFER_SIZE} bytes"));
    }
    for (index, (slot, argument)) in slots.iter().zip(arguments).enumerate() {
        let (given, fits) = match argument {
            Argument::Buffer(bytes) if bytes.len() as u64 > MAX_BUFFER_SIZE => {
                return Err(format!("{} has more than {MAX_BUFFER_SIZE} bytes", describe(index, slot)));
            }
            Argument::Pointer { memory, offset }
                if launch.memory.get(*memory).is_none_or(|bytes| *offset > bytes.len() as u64) =>
            {
                return Err(format!("{} points outside the memory of the launch", describe(index, slot)));
            }
            Argument::Buffer(_) | Argument::Pointer { .. } => ("a buffer".into(), slot.size == 8),
            Argument::Value(bytes) => (format!("a value of {} bytes", bytes.len()), slot.size as usize == bytes.len()),
            Argument::Null => ("a null pointer".into(), slot.size == 8 || slot.kind == ValueKind::DynamicSharedPointer),
            Argument::Lds(_) => ("a pointer to LDS".into(), slot.kind == ValueKind::DynamicSharedPointer),
        };
        if !fits {
            let wanted = match slot.kind {
                ValueKind::GlobalBuffer => "a buffer".into(),
                ValueKind::DynamicSharedPointer => "a pointer to LDS".into(),
                _ => format!("a value of {} bytes", slot.size),
            };
            return Err(format!("{} of `{kernel}` must be {wanted}, not {given}", describe(index, slot)));
        }
    }
    Ok(())
}

/// Where the LDS of each argument would start, from `start` on, and where the last ends.
fn lay_out_lds(start: u64, slots: &[&metadata::Argument], launch: &Launch) -> (Vec<u64>, u64) {
    let mut end = start;
    let offsets = slots.iter().zip(&launch.arguments).map(|(slot, argument)| {
        let offset = end.next_multiple_of(slot.pointee_align.unwrap_or(1).max(1).into());
        if let Argument::Lds(size) = argument {
            end = offset + u64::from(*size);
        }
        offset
    });
    (offsets.collect(), end)
}

fn within(size: u64, limit: u32, what: &str) -> Result<u32, String> {
    let fitting = u32::try_from(size).ok().filter(|&size| size <= limit);
    fitting.ok_or_else(|| format!("the launch needs {size} bytes of {what}, but the limit is {limit}"))
}

/// OpenCL's `printf` buffer and the heap get null pointers.
fn hidden_value(kind: ValueKind, grid: &Grid, dynamic_lds: u32, queue: u64) -> u64 {
    let whole_groups = |axis: usize| (grid.global[axis] / grid.local[axis]).into();
    let remainder = |axis: usize| (grid.global[axis] % grid.local[axis]).into();
    match kind {
        ValueKind::HiddenBlockCountX => whole_groups(0),
        ValueKind::HiddenBlockCountY => whole_groups(1),
        ValueKind::HiddenBlockCountZ => whole_groups(2),
        ValueKind::HiddenGroupSizeX => grid.local[0].into(),
        ValueKind::HiddenGroupSizeY => grid.local[1].into(),
        ValueKind::HiddenGroupSizeZ => grid.local[2].into(),
        ValueKind::HiddenRemainderX => remainder(0),
        ValueKind::HiddenRemainderY => remainder(1),
        ValueKind::HiddenRemainderZ => remainder(2),
        ValueKind::HiddenGlobalOffsetX => grid.offset[0],
        ValueKind::HiddenGlobalOffsetY => grid.offset[1],
        ValueKind::HiddenGlobalOffsetZ => grid.offset[2],
        ValueKind::HiddenGridDims => grid.dimensions.into(),
        ValueKind::HiddenDynamicLdsSize => dynamic_lds.into(),
        ValueKind::HiddenPrivateBase => PRIVATE_APERTURE >> 32,
        ValueKind::HiddenSharedBase => SHARED_APERTURE >> 32,
        ValueKind::HiddenQueuePtr => queue,
        _ => 0,
    }
}

fn queue() -> Vec<u8> {
    let mut bytes = vec![0; QUEUE_SIZE];
    for (offset, base) in [(QUEUE_SHARED_BASE, SHARED_APERTURE), (QUEUE_PRIVATE_BASE, PRIVATE_APERTURE)] {
        bytes[offset as usize..][..4].copy_from_slice(&((base >> 32) as u32).to_le_bytes());
    }
    bytes
}

/// HSA's `hsa_kernel_dispatch_packet_t`, with the sizes of scratch and LDS, and the descriptor's and kernargs' places.
fn packet(grid: &Grid, segment_sizes: [u32; 2], addresses: [u64; 2]) -> Vec<u8> {
    const KERNEL_DISPATCH: u16 = 2;
    let [x, y, z] = grid.local.map(|size| size as u16);
    let mut bytes = [KERNEL_DISPATCH, grid.dimensions, x, y, z, 0].map(u16::to_le_bytes).concat();
    bytes.extend(grid.global.into_iter().chain(segment_sizes).flat_map(u32::to_le_bytes));
    bytes.extend(addresses.into_iter().chain([0, 0]).flat_map(u64::to_le_bytes));
    bytes
}

//! The addresses and range checks of buffer instructions. `defs/resources.td` has the fields of their descriptors.

use gcn_isa::encoding::Field;
use gcn_isa::{Feature, MemoryOp, Modifier, Notation, Opcode, Reg, Target};
use gcn_mc::{Inst, Operand};

use super::Execute;
use super::format::{Format, Formatted};
use super::lanes::{Addresses, Memory, Request, Space};
use super::lds::Alignment;
use super::spaces::SCRATCH_BASE;
use super::transfer::{self, Located, Transfer};
use crate::error::{Cause, Checked};
use crate::operand;
use crate::wave::{Lanes, MAX_LANES, Wave, lanes_in};

/// Where a target's descriptors have the fields that differ between generations.
#[derive(Clone, Copy)]
struct Layout {
    /// In the second dword.
    swizzle: Field,
    /// In the fourth, as the following.
    format: Field,
    index_stride: Field,
    adds_lane: Field,
    range_check: Option<Field>,
}

impl Layout {
    fn new(target: Target) -> Option<Self> {
        let option = |name| Notation::BufferOptions.subfield(target, name);
        Some(Self {
            swizzle: Notation::BufferStride.subfield(target, "swizzle_enable")?,
            format: option("format")?,
            index_stride: option("index_stride")?,
            adds_lane: option("add_tid_enable")?,
            range_check: option("oob_select"),
        })
    }
}

/// The descriptor through which a wave reaches scratch where the hardware does not set that up.
/// The wave adds its own offset.
pub fn scratch_resource(target: Target) -> [u32; 4] {
    let mut words = [SCRATCH_BASE as u32, (SCRATCH_BASE >> 32) as u32, u32::MAX, 0];
    if let Some(layout) = Layout::new(target) {
        words[1] = layout.swizzle.insert(words[1], 1);
        words[3] = layout.adds_lane.insert(layout.index_stride.insert(0, (target.wave_size() / 8).ilog2()), 1);
        words[3] = layout.range_check.map_or(words[3], |field| field.insert(words[3], 2));
    }
    words
}

/// What all generations' descriptors agree on.
pub struct Resource {
    pub base: u64,
    pub stride: u32,
    pub records: u32,
    words: [u32; 4],
}

impl Resource {
    pub fn read(wave: &Wave, reg: Reg) -> Self {
        let words: [u32; 4] = std::array::from_fn(|dword| wave.scalars[usize::from(reg.index()) + dword]);
        Self { base: wave.pair(reg) & ((1 << 48) - 1), stride: words[1] >> 16 & 0x3fff, records: words[2], words }
    }
}

/// A descriptor where there is [`Feature::WideBuffers`].
pub struct WideResource {
    pub base: u64,
    /// In bytes.
    pub size: u64,
    stride: u64,
    is_swizzled: bool,
    /// Whether an access must end within the stride too.
    checks_stride: bool,
}

impl WideResource {
    pub fn read(target: Target, wave: &Wave, reg: Reg) -> Self {
        let base_bits = target.processor().resource_base_bits;
        let [third, fourth] = [2, 3].map(|dword| wave.scalars[usize::from(reg.index()) + dword]);
        let option =
            |name| Notation::WideBufferOptions.subfield(target, name).map_or(0, |it| u64::from(it.extract(fourth)));
        Self {
            base: wave.pair(reg) & ((1 << base_bits) - 1),
            size: wave.pair(reg) >> base_bits | (option("size_high") << 32 | u64::from(third)) << (64 - base_bits),
            stride: option("stride") * [1, 4, 8, 32][option("stride_scale") as usize],
            is_swizzled: option("swizzle_enable") != 0,
            checks_stride: option("oob_select") != 0,
        }
    }
}

/// The bytes of an element, and the records that take turns, where such a buffer is swizzled. Its range is not checked.
const WIDE_SWIZZLE: [u64; 2] = [16, 32];

/// Where an offset into the record with an index is, if `lanes` records take turns with `element` bytes each.
#[inline]
fn swizzled((index, offset): (u64, u64), stride: u64, element: u64, lanes: u64) -> u64 {
    let in_group = index & (lanes - 1);
    let in_element = offset & (element - 1);
    (index - in_group) * stride + (offset - in_element) * lanes + in_group * element + in_element
}

/// Which lanes are in range.
#[derive(Clone, Copy)]
enum RangeCheck {
    All,
    None,
    /// Those whose index is below the number of records.
    Index,
    /// The same, and their bytes end within the stride.
    IndexAndStride,
    /// Those whose bytes end by this offset.
    Bytes(u64),
}

enum Data {
    Plain(Transfer),
    /// With the instruction's own format, if it is a typed one.
    Formatted(Formatted, Option<u32>),
    /// A store of one dword for each lane, out of LDS.
    FromLds,
}

/// A buffer instruction.
pub struct Buffer {
    target: Target,
    layout: Layout,
    resource: Reg,
    scalar_offset: Operand,
    offset: u32,
    /// The rows of the VGPRs with the lanes' indices and offsets.
    index_row: Option<usize>,
    offset_row: Option<usize>,
    /// With `addr64`, the first row of the lanes' addresses.
    address_row: Option<usize>,
    alignment: Option<Alignment>,
    /// The row that says whether the access has failed, which it never does.
    status_row: Option<usize>,
    data: Data,
}

impl Buffer {
    pub fn new(target: Target, inst: &Inst) -> Option<Self> {
        let data = match inst.opcode.access() {
            None if inst.opcode == Opcode::BUFFER_STORE_LDS_DWORD => Data::FromLds,
            None => return None,
            Some(access)
                if matches!(access.op, MemoryOp::LoadFormat | MemoryOp::LoadFormatToLds | MemoryOp::StoreFormat) =>
            {
                let mut modifiers = target.encodings(inst.opcode).flat_map(|encoding| encoding.layout.modifiers());
                let is_typed = modifiers.any(|slot| slot.modifier == Modifier::Format);
                Data::Formatted(
                    Formatted::new(target, inst, access),
                    is_typed.then(|| inst.modifier(Modifier::Format) as u32),
                )
            }
            Some(access) => Data::Plain(Transfer::new(target, inst, access, "vdata")?),
        };
        let enabled = |modifier| inst.modifier(modifier) != 0;
        let last_row = |name| operand::register(inst, name).map(|reg| Wave::row(reg) + usize::from(reg.dwords()) - 1);
        Some(Self {
            target,
            layout: Layout::new(target)?,
            resource: operand::register(inst, "srsrc")?,
            scalar_offset: inst.operand("soffset")?,
            offset: inst.modifier(Modifier::Offset) as u32,
            index_row: operand::row(inst, "vaddr").filter(|_| enabled(Modifier::Idxen)),
            offset_row: last_row("vaddr").filter(|_| enabled(Modifier::Offen)),
            address_row: operand::row(inst, "vaddr").filter(|_| enabled(Modifier::Addr64)),
            alignment: inst.opcode.access().map(|access| Alignment::new(target, access)),
            status_row: last_row("vdst").filter(|_| enabled(Modifier::Tfe)),
            data,
        })
    }

    /// `unit` is the number of bytes that are checked together.
    fn range_check(&self, resource: &Resource, scalar_offset: u64, unit: u32) -> RangeCheck {
        let layout = self.layout;
        let options = resource.words[3];
        let records = u64::from(resource.records);
        let adds_lane = layout.adds_lane.extract(options) != 0;
        let is_swizzled = layout.swizzle.extract(resource.words[1]) != 0;
        let is_typed = matches!(self.data, Data::Formatted(_, Some(_)));
        if Format::is_invalid(self.target, layout.format.extract(options)) && !adds_lane && !is_typed {
            return RangeCheck::None;
        }
        match layout.range_check.map(|field| field.extract(options)) {
            None if self.address_row.is_some() => RangeCheck::All,
            None if adds_lane && self.index_row.is_none() => RangeCheck::All,
            None if resource.stride != 0 && self.index_row.is_some() => RangeCheck::Index,
            // Here only the first byte counts.
            None => RangeCheck::Bytes(records + u64::from(unit) - 1),
            Some(0) => RangeCheck::IndexAndStride,
            Some(1) => RangeCheck::Index,
            Some(2) if records == 0 => RangeCheck::None,
            Some(2) => RangeCheck::All,
            Some(_) if is_swizzled && resource.stride != 0 => RangeCheck::IndexAndStride,
            Some(_) => RangeCheck::Bytes(records.saturating_sub(scalar_offset)),
        }
    }

    /// Stops at the scratch addresses that gfx7 and gfx8 get wrong.
    fn check_scratch(&self, located: &Located, wave: &Wave) -> Checked {
        if located.request.space == Space::Global || !self.target.has(Feature::ScratchRangeChecked) {
            return Ok(());
        }
        let is_negative = |lane: &usize| self.offset_row.is_some_and(|row| (wave.vectors[row][*lane] as i32) < 0);
        if let Some(lane) = lanes_in(wave.exec()).find(is_negative) {
            return Err(
                Cause::Address.fault(format_args!("lane {lane} has a negative scratch base, which is out of range"))
            );
        }
        self.alignment.map_or(Ok(()), |alignment| alignment.check(located))
    }

    fn locate_wide(&self, wave: &Wave) -> Located {
        let resource = WideResource::read(self.target, wave, self.resource);
        let row = |row: Option<usize>| row.map_or([0; MAX_LANES], |row| wave.vectors[row]);
        let offsets = row(self.offset_row).map(|offset| u64::from(offset) + u64::from(self.offset));
        let indices = row(self.index_row);
        let scalar_offset = wave.operand(self.scalar_offset) & u64::from(u32::MAX);
        if resource.is_swizzled {
            let [element, lanes] = WIDE_SWIZZLE;
            let place = |lane: usize| (indices[lane].into(), offsets[lane] + scalar_offset);
            let addresses =
                std::array::from_fn(|lane| resource.base + swizzled(place(lane), resource.stride, element, lanes));
            return Located::new(
                Space::Swizzled { element: element as u8, lanes: lanes as u8 },
                addresses,
                wave.exec(),
            );
        }
        let total = |lane: usize| u64::from(indices[lane]) * resource.stride + offsets[lane] + scalar_offset;
        let record = if resource.checks_stride && resource.stride != 0 { resource.stride } else { u64::MAX };
        let room = std::array::from_fn(|lane| {
            let room =
                resource.size.saturating_sub(total(lane)).min(record.saturating_sub(offsets[lane] + scalar_offset));
            room.min(u32::MAX.into()) as u32
        });
        let addresses = std::array::from_fn(|lane| resource.base + total(lane));
        Located { request: Request { space: Space::Global, addresses, mask: wave.exec() }, room: Some(room) }
    }

    fn locate(&self, resource: &Resource, unit: u32, wave: &Wave) -> Located {
        let layout = self.layout;
        let options = resource.words[3];
        let row = |row: Option<usize>| row.map_or([0; MAX_LANES], |row| wave.vectors[row]);
        let offsets = row(self.offset_row).map(|offset| offset.wrapping_add(self.offset));
        let mut indices = row(self.index_row);
        if layout.adds_lane.extract(options) != 0 {
            for (index, lane) in indices.iter_mut().zip(0..) {
                *index = index.wrapping_add(lane);
            }
        }

        let scalar_offset = wave.operand(self.scalar_offset) & u64::from(u32::MAX);
        let base = resource.base + scalar_offset;
        let stride = u64::from(resource.stride);
        let place = |lane: usize| (u64::from(indices[lane]), u64::from(offsets[lane]));
        let (space, mut addresses): (_, Addresses) = match layout.swizzle.extract(resource.words[1]) {
            0 => (Space::Global, std::array::from_fn(|lane| base + place(lane).0 * stride + place(lane).1)),
            swizzle => {
                let element: u64 = if swizzle == 1 { 4 } else { 16 };
                let lanes: u64 = 8 << layout.index_stride.extract(options);
                let addresses = std::array::from_fn(|lane| base + swizzled(place(lane), stride, element, lanes));
                (Space::Swizzled { element: element as u8, lanes: lanes as u8 }, addresses)
            }
        };

        if self.address_row.is_some() {
            for (address, own) in addresses.iter_mut().zip(wave.wide_lanes(self.address_row, 2)) {
                *address = address.wrapping_add(own);
            }
        }

        let if_indexed = |lane: usize, room: u32| if indices[lane] < resource.records { room } else { 0 };
        let room: Option<Lanes> = match self.range_check(resource, scalar_offset, unit) {
            RangeCheck::All => None,
            RangeCheck::None => Some([0; MAX_LANES]),
            RangeCheck::Index => Some(std::array::from_fn(|lane| if_indexed(lane, u32::MAX))),
            RangeCheck::IndexAndStride => {
                Some(std::array::from_fn(|lane| if_indexed(lane, resource.stride.saturating_sub(offsets[lane]))))
            }
            RangeCheck::Bytes(end) => {
                Some(offsets.map(|offset| end.saturating_sub(offset.into()).min(u32::MAX.into()) as u32))
            }
        };
        Located { request: Request { space, addresses, mask: wave.exec() }, room }
    }
}

impl Execute for Buffer {
    fn execute(&self, wave: &mut Wave, memory: &mut Memory) -> Checked {
        let resource = Resource::read(wave, self.resource);
        match &self.data {
            Data::Plain(transfer) if self.target.has(Feature::WideBuffers) => {
                transfer.run(&self.locate_wide(wave), wave, memory)?;
            }
            Data::Plain(transfer) => {
                let located = self.locate(&resource, transfer.unit(), wave);
                self.check_scratch(&located, wave)?;
                transfer.run(&located, wave, memory)?;
            }
            Data::Formatted(formatted, typed) => {
                let format = match *typed {
                    Some(number) => Format::of_instruction(self.target, number)?,
                    None => Format::of_descriptor(
                        self.target,
                        self.layout.format.extract(resource.words[3]),
                        resource.words[3],
                    )?,
                };
                formatted.run(&format, &self.locate(&resource, format.size(), wave), wave, memory)?;
            }
            Data::FromLds => {
                let values = memory.read(&transfer::lds_place(1, self.offset as i32, wave.exec(), wave).1, 4)?;
                memory.write(&self.locate(&resource, 4, wave).piece(0, 4), 4, &values)?;
            }
        }
        if let Some(row) = self.status_row {
            wave.merge_lanes(row, &[0; MAX_LANES], wave.exec());
        }
        Ok(())
    }
}

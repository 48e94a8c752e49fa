//! Moves data between registers and memory, once the addresses are known. All families share this.

use gcn_isa::{Access, Feature, Half, MemoryOp, Modifier, Reg, Target};
use gcn_mc::Inst;

use super::atomic::Atomic;
use super::copy::LaneCopy;
use super::lanes::{Addresses, Memory, Request, Space};
use super::lds_loads::Footprint;
use crate::error::Checked;
use crate::operand;
use crate::wave::{Lanes, MAX_LANES, Wave, lanes_in};

/// Where the lanes of an instruction go.
pub struct Located {
    /// Its mask has the lanes that take part, in range or not.
    pub request: Request,
    /// For a buffer, how many bytes from each lane's address are in range. The others read 0 and are not written.
    pub room: Option<Lanes>,
}

impl Located {
    /// Addresses that have no range check.
    pub fn new(space: Space, addresses: Addresses, mask: u64) -> Self {
        Self { request: Request { space, addresses, mask }, room: None }
    }

    /// The lanes whose first `size` bytes are in range.
    #[inline]
    pub fn in_range(&self, size: u32) -> u64 {
        let Some(room) = &self.room else { return self.request.mask };
        room.iter().rev().fold(0, |mask, &room| mask << 1 | u64::from(room >= size)) & self.request.mask
    }

    /// The access to `size` bytes at `offset` from each address.
    #[inline]
    pub fn piece(&self, offset: u32, size: u32) -> Request {
        let mut request = self.request.advanced(offset);
        request.mask = self.in_range(offset + size);
        request
    }
}

/// The part of a VGPR that a load writes.
#[derive(Clone, Copy)]
pub struct Destination {
    pub row: usize,
    half: Option<Half>,
    /// Whether a load into one half clears the other.
    clears: bool,
}

impl Destination {
    pub fn new(target: Target, row: usize, half: Option<Half>) -> Self {
        Self { row, half, clears: target.has(Feature::SramEcc) }
    }

    /// Writes the lanes of `mask` in the `dword`th register.
    #[inline]
    pub fn write(self, wave: &mut Wave, dword: usize, mut values: Lanes, mask: u64) {
        let row = self.row + dword;
        if let Some(half) = self.half {
            let shift = shift_of(Some(half));
            let kept = if self.clears { 0 } else { !(0xffff << shift) };
            for (new, old) in values.iter_mut().zip(wave.vectors[row]) {
                *new = (*new & 0xffff) << shift | old & kept;
            }
        }
        wave.merge_lanes(row, &values, mask);
    }
}

/// How far up in its register a half is.
pub fn shift_of(half: Option<Half>) -> u32 {
    if half == Some(Half::High) { 16 } else { 0 }
}

/// The exchange of a transposing load: in each `group` of lanes, lane `i` gets column `i` of the matrix whose rows they
/// have read.
#[derive(Clone, Copy)]
pub struct Transposition {
    group: usize,
    elements: usize,
    /// The dwords of the result. With fewer than were read, the lower lanes read and the upper ones get the rest.
    dwords: usize,
    /// The lane that reads each lane's row. Groups may take turns, four or eight lanes at a time.
    reader: fn(usize) -> usize,
}

/// What an instruction does with its data.
pub enum Transfer {
    Load {
        to: Destination,
        size: u32,
        signed: bool,
    },
    Store {
        row: usize,
        size: u32,
        shift: u32,
    },
    Atomic(Atomic),
    Copy(LaneCopy),
    /// Its instruction's offset applies to the LDS address too.
    ToLds {
        size: u32,
        signed: bool,
        offset: i32,
    },
    /// The dwords whose bits are set in M0.
    Block {
        row: usize,
        loads: bool,
    },
    Transposed {
        row: usize,
        size: u32,
        exchange: Transposition,
    },
}

impl Transfer {
    /// The transfer of an instruction whose data to store, if it has any, is the operand named `data`.
    pub fn new(target: Target, inst: &Inst, access: Access, data: &str) -> Option<Self> {
        let size = access.ty.bits() / 8;
        let result = operand::row(inst, "vdst");
        let signed = matches!(access.op, MemoryOp::LoadSigned | MemoryOp::LoadSignedToLds);
        Some(match access.op {
            MemoryOp::Load | MemoryOp::LoadSigned => {
                Self::Load { to: Destination::new(target, result?, access.half), size, signed }
            }
            MemoryOp::Store => Self::Store { row: operand::row(inst, data)?, size, shift: shift_of(access.half) },
            MemoryOp::LoadToLds | MemoryOp::LoadSignedToLds => {
                Self::ToLds { size, signed, offset: inst.modifier(Modifier::Offset) }
            }
            MemoryOp::CopyToLds | MemoryOp::CopyFromLds => Self::Copy(LaneCopy::new(inst, access)?),
            MemoryOp::LoadBlock => Self::Block { row: result?, loads: true },
            MemoryOp::StoreBlock => Self::Block { row: operand::row(inst, data)?, loads: false },
            MemoryOp::LoadTransposed => {
                // Elements of 4 and 6 bits have no type of their own, and come 16 to a lane.
                let elements = if access.ty.scalar_bits() < 32 { access.ty.lanes() as usize } else { 16 };
                let is_local = inst.operand("addr").is_some();
                let group = if is_local && !target.has(Feature::Rdna) { 16 } else { elements };
                let reader: fn(usize) -> usize = match 8 * size as usize / elements {
                    _ if !target.has(Feature::Rdna) => |lane| lane,
                    4 => |lane| lane & !24 | (lane & 8) << 1 | (lane & 16) >> 1,
                    6 => |lane| lane & !28 | (lane & 12) << 1 | (lane & 16) >> 2,
                    8 if is_local => |lane| lane & !12 | (lane & 4) << 1 | (lane & 8) >> 1,
                    _ => |lane| lane,
                };
                let dwords = operand::register(inst, "vdst")?.dwords().into();
                Self::Transposed { row: result?, size, exchange: Transposition { group, elements, dwords, reader } }
            }
            _ => Self::Atomic(Atomic::new(target, inst, access, data)?),
        })
    }

    /// The bytes that are range-checked together.
    pub fn unit(&self) -> u32 {
        match self {
            Self::Load { size, .. } | Self::Store { size, .. } | Self::ToLds { size, .. } => 4.min(*size),
            Self::Atomic(atomic) => atomic.size(),
            Self::Block { .. } | Self::Transposed { .. } | Self::Copy(_) => 4,
        }
    }

    /// Moves the data of the lanes that are `at`.
    pub fn run(&self, at: &Located, wave: &mut Wave, memory: &mut Memory) -> Checked {
        let mask = at.request.mask;
        match *self {
            Self::Load { to, size, signed } => {
                for dword in 0..size.div_ceil(4) {
                    to.write(wave, dword as usize, load(at, dword, size, signed, memory)?, mask);
                }
            }
            Self::Store { row, size: size @ ..4, shift } => {
                memory.write(&at.piece(0, size), size as usize, &wave.vectors[row].map(|value| value >> shift))?;
            }
            Self::Store { row, size, .. } => {
                for dword in 0..size / 4 {
                    memory.write(&at.piece(4 * dword, 4), 4, &wave.vectors[row + dword as usize])?;
                }
            }
            Self::Atomic(ref atomic) => {
                let old = atomic.apply(at, &atomic.operands(wave), wave.mode, memory)?;
                atomic.deliver(wave, &old, mask);
            }
            Self::ToLds { size, signed, offset } => {
                let dwords = (0..size.div_ceil(4)).map(|dword| load(at, dword, size, signed, memory));
                store_to_lds(&dwords.collect::<Checked<Vec<_>>>()?, offset, mask, wave, memory)?;
            }
            Self::Copy(ref copy) => copy.run(at, wave, memory)?,
            Self::Block { row, loads } => {
                for dword in lanes_in(wave.scalar(Reg::M0).into()) {
                    let request = at.piece(4 * dword as u32, 4);
                    if loads {
                        wave.merge_lanes(row + dword, &memory.read(&request, 4)?, mask);
                    } else {
                        memory.write(&request, 4, &wave.vectors[row + dword])?;
                    }
                }
            }
            Self::Transposed { row, size, exchange } => load_transposed(at, row, size, exchange, wave, memory)?,
        }
        Ok(())
    }
}

/// The `dword`th register of a load of `size` bytes.
#[inline]
fn load(at: &Located, dword: u32, size: u32, signed: bool, memory: &mut Memory) -> Checked<Lanes> {
    let size = size.min(4);
    let values = memory.read(&at.piece(4 * dword, size), size as usize)?;
    let unused = 32 - 8 * size;
    Ok(if signed { values.map(|value| ((value << unused) as i32 >> unused) as u32) } else { values })
}

/// Where `dwords` for each lane of `mask` are in LDS, for the instructions that move data between it and memory.
pub fn lds_place(dwords: usize, offset: i32, mask: u64, wave: &Wave) -> (Footprint, Request) {
    let start = (wave.scalar(Reg::M0) & 0x3fffc).wrapping_add_signed(offset);
    let size = 4 * dwords as u32;
    let footprint = Footprint { start, stride: size.next_power_of_two(), size, mask };
    let addresses = std::array::from_fn(|lane| start.wrapping_add(lane as u32 * footprint.stride).into());
    (footprint, Request { space: Space::Lds, addresses, mask })
}

/// Ends a load to LDS.
pub fn store_to_lds(dwords: &[Lanes], offset: i32, mask: u64, wave: &Wave, memory: &mut Memory) -> Checked {
    let (footprint, request) = lds_place(dwords.len(), offset, mask, wave);
    for (offset, values) in (0..).step_by(4).zip(dwords) {
        memory.write(&request.advanced(offset), 4, values)?;
    }
    memory.lds_loads.begin(footprint);
    Ok(())
}

fn load_transposed(
    at: &Located,
    row: usize,
    size: u32,
    Transposition { group, elements, dwords, reader }: Transposition,
    wave: &mut Wave,
    memory: &mut Memory,
) -> Checked {
    let readers = wave.lanes() * dwords / (size as usize / 4);
    let mut read = [0_u128; MAX_LANES];
    for dword in 0..size / 4 {
        let mut request = at.piece(4 * dword, 4);
        request.mask &= u64::MAX >> (MAX_LANES - readers);
        let values = memory.read(&request, 4)?;
        for (bits, value) in read.iter_mut().zip(values) {
            *bits |= u128::from(value) << (32 * dword);
        }
    }
    read = std::array::from_fn(|lane| read[reader(lane)]);
    let width = 8 * size as usize / elements;
    let column = |lane: usize| -> u128 {
        let first = lane - lane % group;
        let column = lane % group;
        let element = |row: usize| read[first + (row * group + column) / elements] >> (column % elements * width);
        (0..elements).map(|row| (element(row) & ((1 << width) - 1)) << (row * width)).sum()
    };
    let shares: [u128; MAX_LANES] = std::array::from_fn(|lane| match lane < wave.lanes() {
        true => column(lane % readers) >> (lane / readers * 32 * dwords),
        false => 0,
    });
    for dword in 0..dwords {
        wave.merge_lanes(row + dword, &shares.map(|bits| (bits >> (32 * dword)) as u32), at.request.mask);
    }
    Ok(())
}

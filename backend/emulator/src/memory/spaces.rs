//! The three memories that a wave can reach, and where they lie in the address space.
//!
//! Each answers one question: which bytes surround this address, if the access is allowed at all.

use std::ops::Range;

use crate::garbage;

/// The flat addresses of LDS start here, and those of a lane's scratch at [`PRIVATE_APERTURE`]. Each spans 4 GiB.
pub const SHARED_APERTURE: u64 = 1 << 48;
/// See [`SHARED_APERTURE`].
pub const PRIVATE_APERTURE: u64 = 2 << 48;
/// Where the scratch of a work-group's waves really is. No other allocation lies above.
pub const SCRATCH_BASE: u64 = 0x7000_0000_0000;

/// Each allocation has 2^33 addresses to itself, so finding it takes a shift.
const SLOT_BITS: u32 = 33;
/// No allocation is in the first slots, where null pointers and truncated ones end up.
const FIRST_SLOT: u64 = 16;
const ALIGNMENT: u64 = 256;
/// Reads may run on to a multiple of this.
const CACHE_LINE: usize = 64;

/// The most bytes in one buffer.
pub const MAX_BUFFER_SIZE: u64 = 1 << 32;
/// The most buffers in one launch.
pub const MAX_BUFFERS: usize = 8192;

/// Whether an access only reads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Read,
    Write,
    /// An atomic, which may run on to the end of its word.
    Update,
}

/// Bytes that may all be accessed, and the address of the first.
pub struct Window<'a> {
    pub base: u64,
    pub bytes: &'a mut [u8],
}

impl Window<'_> {
    /// The `size` bytes at `address`, if all are in the window.
    #[inline]
    pub fn get(&mut self, address: u64, size: usize) -> Option<&mut [u8]> {
        self.bytes.get_mut(usize::try_from(address.wrapping_sub(self.base)).ok()?..)?.get_mut(..size)
    }
}

struct Allocation {
    name: String,
    base: u64,
    size: usize,
    writable: Range<usize>,
    /// Whether anything has written to it.
    is_output: bool,
    /// Padded to a whole cache line.
    bytes: Vec<u8>,
}

impl Allocation {
    /// The bytes that allow an access.
    #[inline]
    fn allowing(&self, direction: Direction) -> Range<usize> {
        match direction {
            Direction::Read => 0..self.bytes.len(),
            Direction::Write => self.writable.clone(),
            Direction::Update => self.writable.start..self.writable.end.next_multiple_of(4),
        }
    }
}

/// Global memory: the code object, the kernel's arguments and its buffers.
#[derive(Default)]
pub struct Global {
    allocations: Vec<Allocation>,
}

impl Global {
    /// The address that the next allocation gets if it has `size` bytes.
    ///
    /// It lies across a multiple of 4 GiB, so that address arithmetic which drops a carry fails.
    pub fn next_address(&self, size: usize, alignment: u64) -> u64 {
        let middle = (FIRST_SLOT + self.allocations.len() as u64) << SLOT_BITS | 1 << 32;
        middle - (size as u64 / 2).max(1).next_multiple_of(alignment)
    }

    /// Adds an allocation at an address from [`Self::next_address`].
    pub fn place(&mut self, name: impl Into<String>, base: u64, mut bytes: Vec<u8>, writable: Range<usize>) {
        let size = bytes.len();
        garbage::extend(&mut bytes, size.next_multiple_of(CACHE_LINE));
        self.allocations.push(Allocation { name: name.into(), base, size, writable, is_output: false, bytes });
    }

    /// Adds an allocation, and returns its address.
    pub fn allocate(&mut self, name: impl Into<String>, bytes: Vec<u8>, allows: Direction) -> u64 {
        let base = self.next_address(bytes.len(), ALIGNMENT);
        let writable = if allows == Direction::Write { 0..bytes.len() } else { 0..0 };
        self.place(name, base, bytes, writable);
        base
    }

    /// Takes back the bytes of the allocation at `address`.
    pub fn release(&mut self, address: u64) -> Vec<u8> {
        let Some(allocation) = self.allocations.get_mut(Self::slot(address)) else { return Vec::new() };
        let mut bytes = std::mem::take(&mut allocation.bytes);
        bytes.truncate(allocation.size);
        bytes
    }

    #[inline]
    fn slot(address: u64) -> usize {
        (address >> SLOT_BITS).wrapping_sub(FIRST_SLOT) as u32 as usize
    }

    /// The allocation nearest to `address`, as far as it allows the access.
    #[inline]
    pub fn window(&mut self, address: u64, direction: Direction) -> Window<'_> {
        let Some(found) = self.allocations.get_mut(Self::slot(address)) else {
            return Window { base: 0, bytes: &mut [] };
        };
        found.is_output |= direction != Direction::Read;
        let allowed = found.allowing(direction);
        Window { base: found.base + allowed.start as u64, bytes: &mut found.bytes[allowed] }
    }

    /// The bytes of an access if it is allowed, and whether anything has written to their allocation.
    #[inline]
    pub fn peek(&self, address: u64, size: usize, direction: Direction) -> Option<(&[u8], bool)> {
        let found = self.allocations.get(Self::slot(address))?;
        let allowed = found.allowing(direction);
        let offset = usize::try_from(address.wrapping_sub(found.base + allowed.start as u64)).ok()?;
        Some((found.bytes[allowed].get(offset..)?.get(..size)?, found.is_output))
    }

    /// Says what is wrong with an access of `size` bytes at `address`.
    pub fn describe(&self, address: u64, size: usize) -> String {
        let Some(Allocation { name, base, size: limit, .. }) = self.allocations.get(Self::slot(address)) else {
            return format!("at {address:#x}, outside every buffer");
        };
        let offset = address.wrapping_sub(*base) as i64;
        if offset >= 0 && offset as usize + size <= *limit {
            format!("at offset {offset} of {name}, which is read-only there")
        } else {
            format!("at offset {offset} of {name}, which has {limit} bytes")
        }
    }
}

/// Memory that starts as garbage for each work-group: its LDS, or the scratch of one of its waves.
///
/// Only what is touched is ever filled, so a large allocation that is hardly used costs nothing.
pub struct Transient {
    base: u64,
    size: usize,
    bytes: Vec<u8>,
}

impl Transient {
    /// It is filled in steps of this many bytes, which in scratch are a word or two of each lane.
    const PAGE: usize = 256;

    /// `size` bytes from the address `base`.
    pub fn new(base: u64, size: usize) -> Self {
        Self { base, size, bytes: Vec::new() }
    }

    /// The address of the first byte.
    pub fn base(&self) -> u64 {
        self.base
    }

    /// The number of bytes.
    pub fn size(&self) -> usize {
        self.size
    }

    /// How many bytes there are up to the end of the last page that has been touched.
    pub fn reached(&self) -> usize {
        self.bytes.len()
    }

    /// Turns everything back into garbage.
    pub fn forget(&mut self) {
        self.bytes.clear();
    }

    /// The bytes up to and including the `size` at `address`, as far as they exist.
    #[inline]
    pub fn window(&mut self, address: u64, size: usize) -> Window<'_> {
        let end = address.wrapping_sub(self.base).saturating_add(size as u64);
        if end > self.bytes.len() as u64 && end <= self.size as u64 {
            garbage::extend(&mut self.bytes, (end as usize).next_multiple_of(Self::PAGE).min(self.size));
        }
        Window { base: self.base, bytes: &mut self.bytes }
    }
}

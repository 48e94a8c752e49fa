//! Reads and writes memory for all lanes of a wave at once, a dword or less for each lane.

use super::draft::Draft;
use super::lds_loads::LdsLoads;
use super::spaces::{Direction, Global, SCRATCH_BASE, Transient, Window};
use crate::error::{Cause, Checked, Fault};

use crate::wave::{Lanes, MAX_LANES, lanes_in};

/// The most that a scalar instruction moves.
const MAX_SCALAR_BYTES: usize = 4 * super::scalar::MAX_DWORDS;

/// An address for each lane.
pub type Addresses = [u64; MAX_LANES];

/// Which memory addresses refer to, and how a lane's bytes follow each other there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Space {
    /// LDS, whose addresses wrap at 32 bits.
    Lds,
    /// Global memory.
    Global,
    /// Global memory in which `lanes` lanes take turns with `element` bytes each, as they do in scratch.
    Swizzled { element: u8, lanes: u8 },
}

/// Where some lanes access memory.
#[derive(Clone)]
pub struct Request {
    pub space: Space,
    pub addresses: Addresses,
    pub mask: u64,
}

impl Request {
    /// The same lanes' accesses `bytes` further on.
    #[inline]
    pub fn advanced(&self, bytes: u32) -> Self {
        let bytes = u64::from(bytes);
        let mut next = self.clone();
        let addresses = next.addresses.iter_mut();
        match self.space {
            _ if bytes == 0 => {}
            Space::Lds | Space::Global => {
                let mask = if matches!(self.space, Space::Lds) { u32::MAX.into() } else { u64::MAX };
                for address in addresses {
                    *address = address.wrapping_add(bytes) & mask;
                }
            }
            Space::Swizzled { element, lanes } => {
                let element = u64::from(element);
                let gap = element * u64::from(lanes - 1);
                for address in addresses {
                    let crossings = ((*address & (element - 1)) + bytes) >> element.trailing_zeros();
                    *address = address.wrapping_add(bytes + crossings * gap);
                }
            }
        }
        next
    }

    /// Whether some lane's `size` bytes are not next to each other.
    #[inline]
    fn is_split(&self, size: usize) -> bool {
        let Space::Swizzled { element, .. } = self.space else { return false };
        lanes_in(self.mask)
            .any(|lane| (self.addresses[lane] as usize & usize::from(element - 1)) + size > element.into())
    }
}

/// Global memory as a work-group sees it.
pub enum View<'a, 'g> {
    Direct(&'a mut Global),
    Draft(&'a mut Draft<'g>),
}

impl<'g> View<'_, 'g> {
    #[inline]
    pub fn reborrow(&mut self) -> View<'_, 'g> {
        match self {
            Self::Direct(global) => View::Direct(global),
            Self::Draft(draft) => View::Draft(draft),
        }
    }
}

/// All the memory that one wave can reach.
pub struct Memory<'a, 'g> {
    pub global: View<'a, 'g>,
    pub lds: &'a mut Transient,
    /// The loads of any wave that are still on their way into `lds`.
    pub lds_loads: &'a mut LdsLoads,
    pub scratch: &'a mut Transient,
    /// The number of lanes that share `scratch`.
    pub lanes: usize,
}

impl Memory<'_, '_> {
    /// Reads 1, 2 or 4 bytes for each lane. Other lanes and the upper bits are zero.
    pub fn read(&mut self, request: &Request, size: usize) -> Checked<Lanes> {
        let mut values = [0; MAX_LANES];
        if request.is_split(size) {
            for byte in 0..size as u32 {
                let part = self.read(&request.advanced(byte), 1)?;
                for (value, part) in values.iter_mut().zip(part) {
                    *value |= part << (8 * byte);
                }
            }
            return Ok(values);
        }
        self.check_arrived(request, size)?;
        let read = |lane: usize, bytes: &mut [u8]| values[lane] = from_bytes(bytes) as u32;
        match size {
            1 => self.visit::<1>(request, Direction::Read, read)?,
            2 => self.visit::<2>(request, Direction::Read, read)?,
            _ => self.visit::<4>(request, Direction::Read, read)?,
        }
        Ok(values)
    }

    /// Writes the low 1, 2 or 4 bytes of each lane's value. Of lanes with the same address, the highest wins.
    pub fn write(&mut self, request: &Request, size: usize, values: &Lanes) -> Checked {
        if request.is_split(size) {
            return (0..size as u32)
                .try_for_each(|byte| self.write(&request.advanced(byte), 1, &values.map(|value| value >> (8 * byte))));
        }
        let write = |lane: usize, bytes: &mut [u8]| to_bytes(values[lane].into(), bytes);
        match size {
            1 => self.visit::<1>(request, Direction::Write, write),
            2 => self.visit::<2>(request, Direction::Write, write),
            _ => self.visit::<4>(request, Direction::Write, write),
        }
    }

    /// Replaces each lane's 4 or 8 bytes by `change(lane, old)`, lowest lane first.
    pub fn update(&mut self, request: &Request, size: usize, change: &mut dyn FnMut(usize, u64) -> u64) -> Checked {
        if let Some(lane) = lanes_in(request.mask).find(|&lane| !request.addresses[lane].is_multiple_of(size as u64)) {
            let address = request.addresses[lane];
            let message =
                format_args!("lane {lane} has an atomic of {size} bytes at {address:#x}, which is not aligned");
            return Err(Cause::Address.fault(message));
        }
        self.check_arrived(request, size)?;
        let update = |lane: usize, bytes: &mut [u8]| to_bytes(change(lane, from_bytes(bytes)), bytes);
        match size {
            4 => self.visit::<4>(request, Direction::Update, update),
            _ => self.visit::<8>(request, Direction::Update, update),
        }
    }

    /// Calls `each` with the `size` bytes of global memory at `address`, for a scalar instruction.
    pub fn scalar(&mut self, address: u64, size: usize, direction: Direction, each: impl FnOnce(&mut [u8])) -> Checked {
        let done = match &mut self.global {
            View::Draft(draft) if !is_scratch(address) => {
                // A scalar atomic counts as a write, although it reads too.
                let bytes = &mut [0; MAX_SCALAR_BYTES][..size];
                draft.load(address, bytes).and_then(|()| draft.change(address, bytes, direction, each))
            }
            _ => self.window(Space::Global, address, size, direction).get(address, size).map(each),
        };
        done.ok_or_else(|| self.refuse("the wave", Space::Global, address, size, direction))
    }

    #[inline]
    fn check_arrived(&self, request: &Request, size: usize) -> Checked {
        if request.space == Space::Lds { self.lds_loads.check(request, size) } else { Ok(()) }
    }

    /// Calls `each` with every lane's bytes. Lanes nearly always share a buffer, which is then looked up once.
    #[inline]
    fn visit<const SIZE: usize>(
        &mut self,
        request: &Request,
        direction: Direction,
        mut each: impl FnMut(usize, &mut [u8]),
    ) -> Checked {
        let mut left = request.mask;
        while let Some(first) = lanes_in(left).next() {
            let address = request.addresses[first];
            let stuck = match &mut self.global {
                View::Draft(draft) if request.space != Space::Lds && !is_scratch(address) => {
                    lanes_in(left).find(|&lane| {
                        draft.visit::<SIZE>(request.addresses[lane], direction, |bytes| each(lane, bytes)).is_none()
                    })
                }
                _ => {
                    let mut window = self.window(request.space, address, SIZE, direction);
                    lanes_in(left).find(|&lane| {
                        window.get(request.addresses[lane], SIZE).map(|bytes| each(lane, bytes)).is_none()
                    })
                }
            };
            match stuck {
                None => break,
                Some(lane) if lane > first => left &= u64::MAX << lane,
                Some(lane) => {
                    return Err(self.refuse(&format!("lane {lane}"), request.space, address, SIZE, direction));
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn window(&mut self, space: Space, address: u64, size: usize, direction: Direction) -> Window<'_> {
        match (space, &mut self.global) {
            (Space::Lds, _) => self.lds.window(address, size),
            (_, View::Direct(global)) if !is_scratch(address) => global.window(address, direction),
            _ => self.scratch.window(address, size),
        }
    }

    #[cold]
    fn refuse(&self, who: &str, space: Space, address: u64, size: usize, direction: Direction) -> Box<Fault> {
        let place = match space {
            Space::Lds => format!("at LDS address {address:#x}; the work-group has {} bytes", self.lds.size()),
            _ if is_scratch(address) => {
                let offset = address.wrapping_sub(self.scratch.base()) as i64;
                let in_lane = offset.div_euclid(4 * self.lanes as i64) * 4 + offset.rem_euclid(4);
                format!(
                    "at scratch offset {}; each lane has {} bytes",
                    in_lane as i32,
                    self.scratch.size() / self.lanes
                )
            }
            _ => match &self.global {
                View::Direct(global) => global.describe(address, size),
                View::Draft(_) => "where it cannot ahead of its turn".into(),
            },
        };
        let verb = if direction == Direction::Read { "reads" } else { "writes" };
        let unit = if size == 1 { "byte" } else { "bytes" };
        Cause::Address.fault(format_args!("{who} {verb} {size} {unit} {place}"))
    }
}

/// Whether an address is where any 32-bit scratch offset can lead.
#[inline]
fn is_scratch(address: u64) -> bool {
    address.wrapping_sub(SCRATCH_BASE) < 1 << 40
}

/// The number in up to eight little-endian bytes.
#[inline]
pub fn from_bytes(bytes: &[u8]) -> u64 {
    let mut whole = [0; 8];
    whole[..bytes.len()].copy_from_slice(bytes);
    u64::from_le_bytes(whole)
}

/// Stores as much of a number as up to eight bytes hold.
#[inline]
pub fn to_bytes(value: u64, bytes: &mut [u8]) {
    bytes.copy_from_slice(&value.to_le_bytes()[..bytes.len()]);
}

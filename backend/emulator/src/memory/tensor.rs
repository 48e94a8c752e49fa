//! Copies a tile of a tensor between global memory and LDS, as the descriptor in SGPRs says.

use gcn_isa::{Opcode, Reg};
use gcn_mc::Inst;

use super::Execute;
use super::arrival::arrive_after_copies;
use super::lanes::{Memory, Request, Space};
use crate::error::{Cause, Checked};
use crate::operand;
use crate::wave::{MAX_LANES, Wave};

const DIMENSIONS: usize = 5;
const MOST_REPEATS: u64 = 256;

/// `tensor_load_to_lds` or `tensor_store_from_lds`.
pub struct Tensor {
    groups: [Option<Reg>; 4],
    loads: bool,
}

impl Tensor {
    pub fn new(inst: &Inst) -> Option<Self> {
        let groups = ["group0", "group1", "group2", "group3"].map(|name| operand::register(inst, name));
        Some(Self { groups, loads: inst.opcode == Opcode::TENSOR_LOAD_TO_LDS })
    }
}

/// What a descriptor says. Lengths and strides count elements, and the first dimension is contiguous.
struct Tile {
    local: u64,
    global: u64,
    element: u64,
    lengths: [u64; DIMENSIONS],
    tensor_lengths: [u64; DIMENSIONS],
    strides: [u64; DIMENSIONS],
    /// After so many bytes, a load skips so many in LDS.
    padding: Option<(u64, u64)>,
    /// The rows to take, if they are not consecutive.
    rows: Option<Vec<u64>>,
    /// How often the tile is copied, and how much further on each next one is in LDS and in the tensor.
    repeats: u64,
    local_step: u64,
    global_step: u64,
    /// The address of the barrier to arrive at afterwards.
    barrier: Option<u64>,
}

impl Tile {
    /// `None` for a descriptor that asks for nothing.
    fn read(groups: [Option<Reg>; 4], wave: &Wave) -> Option<Self> {
        let bits = |group: usize, first: u16, width: u16| -> u64 {
            let bit = |reg: Reg, at: u16| u64::from(wave.scalars[usize::from(reg.index() + at / 32)] >> (at % 32) & 1);
            groups[group].map_or(0, |reg| (0..width).map(|place| bit(reg, first + place) << place).sum())
        };
        if bits(0, 0, 2) == 0 {
            return None;
        }
        let mut tile = Self {
            local: bits(0, 32, 32),
            global: bits(0, 64, 57),
            element: 1 << bits(1, 16, 2),
            lengths: [bits(1, 112, 16), bits(1, 128, 16), bits(1, 144, 16), bits(2, 112, 16), bits(3, 80, 16)],
            tensor_lengths: [bits(1, 48, 32), bits(1, 80, 32), bits(2, 0, 32), bits(2, 32, 32), bits(3, 48, 32)],
            strides: [1, bits(1, 160, 48), bits(1, 208, 48), bits(2, 64, 48), bits(3, 0, 48)],
            padding: (bits(1, 20, 1) != 0).then(|| (8 << bits(1, 22, 3), 4 * (bits(1, 25, 7) + 1))),
            rows: None,
            repeats: 1,
            local_step: 0,
            global_step: 0,
            barrier: (bits(1, 18, 1) != 0).then(|| 8 * bits(1, 32, 16)),
        };
        if bits(0, 31, 1) != 0 {
            let width = 16 << bits(0, 30, 1);
            let firsts = (0..256).step_by(width.into()).take(tile.lengths[1] as usize);
            let rows: Vec<_> =
                firsts.map(|first: u16| bits(2 + usize::from(first / 128), first % 128, width)).collect();
            tile.lengths = [tile.lengths[0], rows.len() as u64, 0, 0, 0];
            tile.rows = Some(rows);
        } else if bits(1, 19, 1) != 0 {
            // The fields of the fourth dimension say how to iterate.
            tile.repeats = tile.lengths[3] + 1;
            tile.local_step = tile.tensor_lengths[3];
            tile.global_step = tile.strides[3];
            tile.lengths[3..].fill(0);
        }
        Some(tile)
    }

    /// The number of elements. A dimension of length 0 is not used.
    fn count(&self) -> u64 {
        self.lengths[1..].iter().fold(self.lengths[0], |count, &length| count.saturating_mul(length.max(1)))
    }

    /// The place in each dimension of the element that is this many from the tensor's first.
    fn coordinates(&self, mut offset: u64) -> [u64; DIMENSIONS] {
        let mut dimensions: Vec<usize> =
            (0..DIMENSIONS).filter(|&it| self.lengths[it] != 0 && self.strides[it] != 0).collect();
        dimensions.sort_by_key(|&dimension| self.strides[dimension]);
        let mut places = [0; DIMENSIONS];
        for &dimension in dimensions.iter().rev() {
            places[dimension] = offset / self.strides[dimension];
            offset %= self.strides[dimension];
        }
        places
    }

    /// The global address of an element of the tile that starts at `origin`, unless it is beyond the tensor.
    fn address(&self, origin: &[u64; DIMENSIONS], mut element: u64) -> Option<u64> {
        let mut offset = 0_u64;
        for dimension in (0..DIMENSIONS).filter(|&dimension| self.lengths[dimension] != 0) {
            let place = origin[dimension] + element % self.lengths[dimension];
            element /= self.lengths[dimension];
            let place = self.rows.as_ref().filter(|_| dimension == 1).map_or(place, |rows| rows[place as usize]);
            if place >= self.tensor_lengths[dimension] {
                return None;
            }
            offset = offset.wrapping_add(place.wrapping_mul(self.strides[dimension]));
        }
        Some(self.global.wrapping_add(offset.wrapping_mul(self.element)))
    }
}

impl Execute for Tensor {
    fn execute(&self, wave: &mut Wave, memory: &mut Memory) -> Checked {
        let Some(tile) = Tile::read(self.groups, wave) else { return Ok(()) };
        if tile.count().saturating_mul(tile.element) > memory.lds.size() as u64 {
            let message = format_args!("the tile is larger than the work-group's {} bytes of LDS", memory.lds.size());
            return Err(Cause::Address.fault(message));
        }
        if tile.repeats > MOST_REPEATS {
            return Err(Cause::Address.fault(format_args!("a tensor copy iterates more than {MOST_REPEATS} times")));
        }
        let (interval, gap) = tile.padding.filter(|_| self.loads).unwrap_or((u64::MAX, 0));
        let in_lds = |repeat: u64, element: u64| {
            let bytes = (repeat * tile.local_step + element) * tile.element;
            tile.local + bytes + bytes / interval * gap
        };
        for repeat in 0..tile.repeats {
            self.copy(&tile, &tile.coordinates(repeat * tile.global_step), |element| in_lds(repeat, element), memory)?;
        }
        if self.loads {
            let starts =
                (0..tile.repeats).flat_map(|repeat| (0..tile.count()).map(move |element| in_lds(repeat, element)));
            memory.lds_loads.begin_scattered(starts.map(|start| start..start + tile.element), "tensorcnt");
        }
        let Some(address) = tile.barrier else { return Ok(()) };
        arrive_after_copies(&Request { space: Space::Lds, addresses: [address; _], mask: 1 }, memory)
    }
}

impl Tensor {
    fn copy(
        &self,
        tile: &Tile,
        origin: &[u64; DIMENSIONS],
        in_lds: impl Fn(u64) -> u64,
        memory: &mut Memory,
    ) -> Checked {
        let count = tile.count();
        // The elements take the places of lanes.
        for first in (0..count).step_by(MAX_LANES) {
            let mut local = Request { space: Space::Lds, addresses: [0; _], mask: 0 };
            let mut global = Request { space: Space::Global, ..local };
            for (lane, element) in (first..count).take(MAX_LANES).enumerate() {
                let address = tile.address(origin, element);
                (local.addresses[lane], global.addresses[lane]) = (in_lds(element), address.unwrap_or(0));
                local.mask |= 1 << lane;
                global.mask |= u64::from(address.is_some()) << lane;
            }
            let (from, to) = if self.loads { (&global, &local) } else { (&local, &global) };
            let unit = tile.element.min(4) as usize;
            for offset in (0..tile.element as u32).step_by(4) {
                let values = memory.read(&from.advanced(offset), unit)?;
                memory.write(&to.advanced(offset), unit, &values)?;
            }
        }
        Ok(())
    }
}

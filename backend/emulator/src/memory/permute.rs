//! The `ds_*` instructions that exchange values between lanes, and touch no memory.

use gcn_isa::{Feature, Modifier, Opcode, Target};
use gcn_mc::Inst;

use super::Execute;
use super::lanes::Memory;
use crate::error::Checked;
use crate::operand;
use crate::wave::{MAX_LANES, Wave, lanes_in};

enum Route {
    /// Each lane reads from the lane that this table has for it.
    Swizzle([u8; MAX_LANES]),
    /// Each lane reads from the lane that its address names. An inactive one gives 0 unless `from_inactive`.
    Pull { from_inactive: bool },
    /// Each lane writes to the lane that its address names. The highest wins, and one that gets nothing has 0.
    Push,
}

/// `ds_swizzle_b32`, `ds_bpermute_b32` or `ds_permute_b32`.
pub struct Permute {
    route: Route,
    result: usize,
    addresses: usize,
    data: usize,
    offset: u32,
    /// The bits of a lane's number that an address decides.
    reach: usize,
}

impl Permute {
    pub fn new(target: Target, inst: &Inst) -> Option<Self> {
        let offset = inst.modifier(Modifier::Offset) as u32;
        let route = match inst.opcode {
            Opcode::DS_SWIZZLE_B32 => Route::Swizzle(std::array::from_fn(|lane| swizzled(offset, lane as u32) as u8)),
            Opcode::DS_BPERMUTE_B32 => Route::Pull { from_inactive: false },
            Opcode::DS_BPERMUTE_FI_B32 => Route::Pull { from_inactive: true },
            Opcode::DS_PERMUTE_B32 => Route::Push,
            _ => return None,
        };
        let result = operand::row(inst, "vdst")?;
        let addresses = operand::row(inst, "addr")?;
        let data = operand::row(inst, "data0").unwrap_or(addresses);
        let reach = if target.has(Feature::HalfWavePermute) { 31 } else { target.wave_size() as usize - 1 };
        Some(Self { route, result, addresses, data, offset, reach })
    }
}

/// The lane that `lane` reads under a swizzle pattern. All stay within their 32 lanes.
fn swizzled(pattern: u32, lane: u32) -> u32 {
    let [low, middle, high] = [0, 5, 10].map(|shift| pattern >> shift & 31);
    let source = match pattern {
        // The order of an FFT.
        0xe000.. => (lane.reverse_bits() >> 27) >> low.count_ones() | lane & low,
        // A rotation, to the right if bit 10 is set.
        0xc000.. => lane & low | (lane + if high & 1 != 0 { 32 - middle } else { middle }) & !low,
        // Any lane of the same four.
        0x8000.. => lane & !3 | pattern >> (2 * (lane & 3)) & 3,
        _ => (lane & low | middle) ^ high,
    };
    lane & 32 | source & 31
}

impl Execute for Permute {
    fn execute(&self, wave: &mut Wave, _: &mut Memory) -> Checked {
        let exec = wave.exec();
        let data = &wave.vectors[self.data];
        let addresses = &wave.vectors[self.addresses];
        let named =
            |lane: usize| lane & !self.reach | (addresses[lane].wrapping_add(self.offset) / 4) as usize & self.reach;
        let read = |source: usize, valid: u64| if valid >> source & 1 != 0 { data[source] } else { 0 };
        let mut values = [0; MAX_LANES];
        for lane in lanes_in(exec) {
            match self.route {
                Route::Swizzle(ref sources) => values[lane] = read(sources[lane].into(), exec),
                Route::Pull { from_inactive } => {
                    values[lane] = read(named(lane), if from_inactive { u64::MAX } else { exec })
                }
                Route::Push => values[named(lane)] = data[lane],
            }
        }
        wave.merge_lanes(self.result, &values, exec);
        Ok(())
    }
}

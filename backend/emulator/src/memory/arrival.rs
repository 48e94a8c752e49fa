//! Barriers in 64 bits of LDS: how many arrivals are pending less one, above that a phase, and then the first count.

use gcn_isa::hazards::figures::PENDING_COUNT_BITS;
use gcn_isa::{Modifier, Opcode};
use gcn_mc::Inst;

use super::Execute;
use super::lanes::{Memory, Request};
use super::lds::locate;
use crate::error::Checked;
use crate::operand;
use crate::wave::{Lanes, MAX_LANES, Wave};

/// `ds_atomic_barrier_arrive_rtn_b64` or `ds_atomic_async_barrier_arrive_b64`. Each lane arrives.
pub struct Arrival {
    address: usize,
    offset: u32,
    /// The rows of the count and of the result. The asynchronous one has neither, and counts one.
    rows: Option<(usize, usize)>,
}

impl Arrival {
    pub fn new(inst: &Inst) -> Option<Self> {
        let rows = match inst.opcode {
            Opcode::DS_ATOMIC_BARRIER_ARRIVE_RTN_B64 => {
                Some((operand::row(inst, "data0")?, operand::row(inst, "vdst")?))
            }
            Opcode::DS_ATOMIC_ASYNC_BARRIER_ARRIVE_B64 => None,
            _ => return None,
        };
        Some(Self { address: operand::row(inst, "addr")?, offset: inst.modifier(Modifier::Offset) as u32, rows })
    }
}

impl Execute for Arrival {
    fn execute(&self, wave: &mut Wave, memory: &mut Memory) -> Checked {
        let request = locate(&wave.vectors[self.address], self.offset, wave.exec()).request;
        let Some((counts, result)) = self.rows else { return arrive_after_copies(&request, memory) };
        let old = arrive(&request, &wave.vectors[counts], memory)?;
        for dword in 0..2 {
            wave.merge_lanes(result + dword, &old.map(|bits| (bits >> (32 * dword)) as u32), request.mask);
        }
        Ok(())
    }
}

/// Arrives once for each lane, which tells the work-group that the wave's copies so far are done.
pub fn arrive_after_copies(request: &Request, memory: &mut Memory) -> Checked {
    memory.lds_loads.announce();
    arrive(request, &[1; MAX_LANES], memory).map(drop)
}

/// Returns what each lane found. A count that goes below zero has borrowed from the phase, and starts again.
fn arrive(request: &Request, counts: &Lanes, memory: &mut Memory) -> Checked<[u64; MAX_LANES]> {
    let count_mask = (1 << PENDING_COUNT_BITS) - 1;
    let mut found = [0; MAX_LANES];
    memory.update(request, 8, &mut |lane, old| {
        found[lane] = old;
        let mut state = (old as u32).wrapping_sub(counts[lane]);
        if state >> (PENDING_COUNT_BITS - 1) & 1 != 0 {
            state = state & !count_mask | u32::from((old >> 32) as u16);
        }
        old >> 32 << 32 | u64::from(state)
    })?;
    Ok(found)
}

//! The loads from global memory to LDS that no wait has covered yet. No wave of the group may read what they write.

use std::ops::Range;

use super::lanes::Request;
use crate::error::{Cause, Checked};
use crate::wave::{MAX_LANES, lanes_in};

/// Names one load to LDS.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub struct Ticket(u64);

/// The LDS that a load writes: for each lane of `mask`, `size` bytes at `start` plus `stride` times its number.
#[derive(Clone, Copy)]
pub struct Footprint {
    pub start: u32,
    pub stride: u32,
    pub size: u32,
    pub mask: u64,
}

impl Footprint {
    fn contains(self, address: u64) -> bool {
        let distance = (address as u32).wrapping_sub(self.start);
        let lane = distance / self.stride;
        lane < MAX_LANES as u32 && self.mask >> lane & 1 != 0 && distance % self.stride < self.size
    }
}

/// What one load writes.
enum Region {
    Lanes(Footprint),
    /// With the name of the counter that it counts on.
    Ranges(Vec<Range<u64>>, &'static str),
}

impl Region {
    fn contains(&self, address: u64) -> bool {
        match self {
            Self::Lanes(footprint) => footprint.contains(address),
            Self::Ranges(ranges, _) => ranges.iter().any(|range| range.contains(&address)),
        }
    }
}

/// The loads that are on their way into one work-group's LDS.
#[derive(Default)]
pub struct LdsLoads {
    /// Each with the address of its instruction.
    in_flight: Vec<(Ticket, u64, Region)>,
    /// The load of the instruction that is running.
    unclaimed: Option<Region>,
    last: Ticket,
    /// Whether the running instruction tells a barrier that its wave's loads are done.
    is_announced: bool,
}

impl LdsLoads {
    /// Notes that the running instruction loads to LDS.
    pub fn begin(&mut self, footprint: Footprint) {
        self.unclaimed = Some(Region::Lanes(footprint));
    }

    /// The same for one that writes anywhere, and counts on `counter`.
    pub fn begin_scattered(&mut self, ranges: impl Iterator<Item = Range<u64>>, counter: &'static str) {
        let mut joined: Vec<Range<u64>> = Vec::new();
        for range in ranges {
            match joined.last_mut() {
                Some(last) if last.end == range.start => last.end = range.end,
                _ => joined.push(range),
            }
        }
        self.unclaimed = Some(Region::Ranges(joined, counter));
    }

    /// If the instruction at `pc` has begun a load, its ticket.
    #[inline]
    pub fn claim(&mut self, pc: u64) -> Option<Ticket> {
        let footprint = self.unclaimed.take()?;
        self.last.0 += 1;
        self.in_flight.push((self.last, pc, footprint));
        Some(self.last)
    }

    /// Notes that the running instruction arrives at a barrier after its wave's loads.
    pub fn announce(&mut self) {
        self.is_announced = true;
    }

    /// Whether it has done so.
    #[inline]
    pub fn take_announcement(&mut self) -> bool {
        std::mem::take(&mut self.is_announced)
    }

    /// Notes that a wait has covered a load.
    pub fn arrive(&mut self, ticket: Ticket) {
        self.in_flight.retain(|load| load.0 != ticket);
    }

    /// Checks a read of `size` bytes for each lane.
    #[inline]
    pub fn check(&self, request: &Request, size: usize) -> Checked {
        for &(_, pc, ref footprint) in &self.in_flight {
            let mut addresses = lanes_in(request.mask).map(|lane| request.addresses[lane]);
            if let Some(address) =
                addresses.find(|&at| footprint.contains(at) || footprint.contains(at + size as u64 - 1))
            {
                let counter = if let Region::Ranges(_, counter) = footprint { counter } else { "vmcnt" };
                let message = format_args!(
                    "missing wait: LDS address {address:#x} is read while a load may still write it; \
                     the wave that loads must wait for {counter} first"
                );
                return Err(Cause::MissingWait.fault(message).blaming(pc, "the load"));
            }
        }
        Ok(())
    }
}

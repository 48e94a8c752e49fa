//! The addresses of flat, global and scratch instructions.

use gcn_isa::hazards::figures::{FLAT_SCRATCH_UNIT, SCRATCH_APERTURE_BIT, SCRATCH_LANE_BIT};
use gcn_isa::{Feature, Flags, Modifier, Reg, Target};
use gcn_mc::{Inst, Operand};

use super::Execute;
use super::lanes::{Addresses, Memory, Space};
use super::lds::Alignment;
use super::spaces::{PRIVATE_APERTURE, SCRATCH_BASE, SHARED_APERTURE};
use super::transfer::{Located, Transfer};
use crate::error::{Cause, Checked};
use crate::operand;
use crate::wave::{Wave, lanes_in};

/// Where the flat addresses of scratch start, if they name their wave and lane.
const GLOBAL_SCRATCH_APERTURE: u64 = 8 << SCRATCH_APERTURE_BIT;

/// Where the flat addresses of scratch start.
pub fn private_aperture(target: Target) -> u64 {
    if target.has(Feature::GlobalScratch) { GLOBAL_SCRATCH_APERTURE } else { PRIVATE_APERTURE }
}

/// The flat address of the scratch of a wave's first lane, if such addresses name their wave and lane.
pub fn flat_scratch_base(wave: &Wave) -> u64 {
    GLOBAL_SCRATCH_APERTURE | (wave.pair(Reg::FLAT_SCRATCH) / wave.lanes() as u64)
}

/// A flat, global or scratch instruction.
pub struct Flat {
    target: Target,
    flags: Flags,
    vector: Option<Reg>,
    scalar: Option<Reg>,
    offset: i32,
    adds_lane: bool,
    /// The bytes that one step of a 32-bit VGPR stands for, and whether it has a sign.
    scale: u64,
    is_signed: bool,
    alignment: Alignment,
    transfer: Transfer,
}

impl Flat {
    pub fn new(target: Target, inst: &Inst) -> Option<Self> {
        let access = inst.opcode.access()?;
        Some(Self {
            target,
            flags: inst.opcode.flags(),
            vector: operand::register(inst, "vaddr"),
            scalar: operand::register(inst, "saddr"),
            offset: inst.modifier(Modifier::Offset),
            adds_lane: access.adds_lane,
            scale: if inst.modifiers.has(Modifier::ScaleOffset) { (access.ty.bits() / 8).into() } else { 1 },
            is_signed: target.has(Feature::SignedGlobalIndex),
            alignment: Alignment::new(target, access),
            transfer: Transfer::new(target, inst, access, "vdata")?,
        })
    }

    /// Stops at the scratch addresses that some processors get wrong. `bases` are without the immediate offset.
    fn check_scratch(&self, scalar: u64, bases: &Addresses, exec: u64) -> Checked {
        let refuse =
            |problem: &str| Err(Cause::Address.fault(format_args!("{problem} on {}", self.target.processor().name)));
        if self.target.has(Feature::NegativeScratchOffsetBug) && self.scalar.is_some() && self.offset < 0 && exec != 0 {
            return refuse("a negative scratch offset from an SGPR base faults");
        }
        let is_odd_step_back = self.vector.is_some() && self.offset < 0 && self.offset % 4 != 0;
        if self.target.has(Feature::UnalignedScratchBug) && is_odd_step_back && exec != 0 {
            return refuse("a negative scratch offset that is not a multiple of four goes wrong");
        }
        for vector in lanes_in(exec).map(|lane| bases[lane].wrapping_sub(scalar)) {
            if !self.target.has(Feature::SignedScratchBase) && (scalar | vector) >> 31 != 0 {
                return refuse("a base register of the scratch address is negative, but it is taken as unsigned");
            }
            let carries = (scalar.wrapping_add_signed(self.offset.into()) & 3) + (vector & 3) > 3;
            if self.target.has(Feature::ScratchSwizzleBug) && self.scalar.is_some() && carries {
                return refuse(
                    "adding the VGPR to the rest of the scratch address carries out of bit 1, which goes wrong",
                );
            }
        }
        Ok(())
    }

    /// Sends each lane to the segment that its address is in.
    fn run_flat(&self, bases: &Addresses, addresses: Addresses, wave: &mut Wave, memory: &mut Memory) -> Checked {
        let deciding = if self.target.has(Feature::FlatApertureFromBase) { bases } else { &addresses };
        let within = |aperture: u64, bits: u32| -> u64 {
            lanes_in(wave.exec()).filter(|&lane| deciding[lane] >> bits == aperture >> bits).map(|lane| 1 << lane).sum()
        };
        let names_lane = self.target.has(Feature::GlobalScratch);
        let shared = within(SHARED_APERTURE, 32);
        let private = within(private_aperture(self.target), if names_lane { SCRATCH_APERTURE_BIT } else { 32 });
        let global = wave.exec() & !(shared | private);
        if shared != 0 {
            let in_lds = addresses.map(|address| address & u64::from(u32::MAX));
            let located = Located::new(Space::Lds, in_lds, shared);
            self.alignment.check(&located)?;
            self.transfer.run(&located, wave, memory)?;
        }
        if private != 0 && names_lane {
            self.transfer.run(&in_global_scratch(&addresses, private, wave), wave, memory)?;
        } else if private != 0 && self.flags.contains(Flags::ATOMIC) {
            let message =
                format_args!("lane {} has an atomic on scratch memory, which has none", private.trailing_zeros());
            return Err(Cause::Address.fault(message));
        } else if private != 0 {
            let located = in_scratch(self.target, &addresses, private, wave);
            self.alignment.check(&located)?;
            self.transfer.run(&located, wave, memory)?;
        }
        self.transfer.run(&Located::new(Space::Global, addresses, global), wave, memory)
    }
}

impl Execute for Flat {
    fn reaches_lds(&self, wave: &Wave) -> bool {
        let addresses = wave.wide_lanes(self.vector.map(Wave::row), 2);
        lanes_in(wave.exec()).any(|lane| addresses[lane] >> 32 == SHARED_APERTURE >> 32)
    }

    fn execute(&self, wave: &mut Wave, memory: &mut Memory) -> Checked {
        let scalar = wave.operand(self.scalar.map_or(Operand::OFF, Operand::reg));
        let mut bases = wave.wide_lanes(self.vector.map(Wave::row), self.vector.map_or(0, |reg| reg.dwords().into()));
        if self.is_signed && self.vector.is_some_and(|reg| reg.dwords() == 1) {
            bases = bases.map(|index| (index as i32 as u64).wrapping_mul(self.scale));
        }
        let lane_step = if self.adds_lane { 4 } else { 0 };
        for (base, lane) in bases.iter_mut().zip(0..) {
            *base = base.wrapping_add(scalar).wrapping_add(lane * lane_step);
        }
        let addresses = bases.map(|base| base.wrapping_add_signed(self.offset.into()));
        if self.flags.contains(Flags::FLAT) {
            self.run_flat(&bases, addresses, wave, memory)
        } else if self.flags.contains(Flags::SCRATCH) {
            self.check_scratch(scalar, &bases, wave.exec())?;
            self.transfer.run(&in_scratch(self.target, &addresses, wave.exec(), wave), wave, memory)
        } else {
            self.transfer.run(&Located::new(Space::Global, addresses, wave.exec()), wave, memory)
        }
    }
}

/// Where the lanes' 32-bit scratch `offsets` are: each dword of scratch has one dword for every lane.
fn in_scratch(target: Target, offsets: &Addresses, mask: u64, wave: &Wave) -> Located {
    let base = match target.has(Feature::FlatScratchByOffset) {
        true => SCRATCH_BASE + u64::from(wave.scalar(Reg::FLAT_SCRATCH_HI)) * u64::from(FLAT_SCRATCH_UNIT),
        false => wave.pair(Reg::FLAT_SCRATCH),
    };
    let lanes = wave.lanes() as u64;
    let addresses = std::array::from_fn(|lane| {
        let offset = offsets[lane] & u64::from(u32::MAX);
        base.wrapping_add((offset & !3) * lanes + 4 * lane as u64 + (offset & 3))
    });
    Located::new(Space::Swizzled { element: 4, lanes: lanes as u8 }, addresses, mask)
}

/// The same for flat addresses that name their wave and lane.
fn in_global_scratch(addresses: &Addresses, mask: u64, wave: &Wave) -> Located {
    let lanes = wave.lanes() as u64;
    let addresses = addresses.map(|address| {
        let offset = address & ((1 << SCRATCH_LANE_BIT) - 1);
        (offset & !3) * lanes + 4 * ((address >> SCRATCH_LANE_BIT) % lanes) + (offset & 3)
    });
    Located::new(Space::Swizzled { element: 4, lanes: lanes as u8 }, addresses, mask)
}

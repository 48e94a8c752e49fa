//! The addresses of `ds_*` instructions, which wrap at 32 bits.

use gcn_isa::{Access, Feature, Flags, Modifier, Opcode, Reg, Target};
use gcn_mc::Inst;

use super::Execute;
use super::atomic::Atomic;
use super::lanes::{Memory, Request, Space};
use super::transfer::{Destination, Located, Transfer};
use crate::error::{Cause, Checked};
use crate::garbage;
use crate::operand::{self, WideLanes};
use crate::wave::{Lanes, MAX_LANES, Wave, lanes_in};

/// The hardware drops every write beyond the LDS. Triton relies on that for gfx1250, and turns lanes off with this.
const NOWHERE: u32 = i32::MAX as u32;

/// The bytes to which an access must be aligned, because the processor would get it wrong otherwise.
#[derive(Clone, Copy)]
pub struct Alignment {
    in_lds: u64,
    in_scratch: u64,
    /// What is said of another address.
    verdict: &'static str,
}

impl Alignment {
    pub fn new(target: Target, access: Access) -> Self {
        let size = u64::from(access.ty.bits() / 8).next_power_of_two();
        if target.has(Feature::AlignedLocalAccess) {
            return Self { in_lds: size, in_scratch: size.min(4), verdict: "which this processor needs" };
        }
        let is_needed = target.has(Feature::MisalignedLdsBug) && !target.has(Feature::CuMode) && size > 4;
        Self { in_lds: if is_needed { size } else { 1 }, in_scratch: 1, verdict: "which works only in CU mode" }
    }

    #[inline]
    pub fn check(self, located: &Located) -> Checked {
        let Request { space, addresses, mask } = &located.request;
        let (bytes, kind) = match space {
            Space::Lds if self.in_lds > 1 => (self.in_lds, "an LDS"),
            Space::Swizzled { .. } if self.in_scratch > 1 => (self.in_scratch, "a scratch"),
            _ => return Ok(()),
        };
        match lanes_in(*mask).find(|&lane| !addresses[lane].is_multiple_of(bytes)) {
            Some(lane) => Err(Cause::Address.fault(format_args!(
                "lane {lane} has {kind} address that is not a multiple of {bytes}, {}",
                self.verdict
            ))),
            None => Ok(()),
        }
    }
}

/// Stops at an access that is not below the limit in M0, which the hardware would drop.
fn check_limit(located: &Located, size: u32, wave: &Wave) -> Checked {
    let limit = wave.scalar(Reg::M0);
    if limit == garbage::word(Reg::M0.index().into()) && located.request.mask != 0 {
        return Err(Cause::Address.fault("M0 limits the addresses in the LDS, and has not been set"));
    }
    match lanes_in(located.request.mask).find(|&lane| located.request.addresses[lane] + u64::from(size) > limit.into())
    {
        Some(lane) => {
            Err(Cause::Address.fault(format_args!("lane {lane} goes beyond the {limit} bytes of LDS that M0 allows")))
        }
        None => Ok(()),
    }
}

/// The lanes of a mask whose address is not [`NOWHERE`].
pub fn somewhere(mask: u64, bases: &Lanes) -> u64 {
    lanes_in(mask).filter(|&lane| bases[lane] != NOWHERE).map(|lane| 1 << lane).sum()
}

/// A load, store or atomic on LDS.
pub struct Lds {
    /// The row of the addresses. Without one, each lane has a dword from M0 on.
    row: Option<usize>,
    /// The offset in bytes, and what is done there.
    first: (u32, Transfer),
    second: Option<(u32, Transfer)>,
    /// Whether it is an atomic whose operand is in LDS too. The offset then leads to that.
    from_lds: bool,
    alignment: Alignment,
    /// Whether it is a store that may go [`NOWHERE`].
    may_drop: bool,
    /// The bytes at each address, if they must be below M0.
    limited_size: Option<u32>,
}

impl Lds {
    pub fn new(target: Target, inst: &Inst) -> Option<Self> {
        let access = inst.opcode.access()?;
        let row = operand::row(inst, "addr");
        let first = Transfer::new(target, inst, access, "data0")?;
        let alignment = Alignment::new(target, access);
        let may_drop = target.has(Feature::Gfx125) && matches!(first, Transfer::Store { .. });
        let limited_size = target.has(Feature::LdsLimitInM0).then(|| access.ty.bits() / 8);
        if access.stride == 0 {
            let from_lds = inst.opcode.flags().contains(Flags::ATOMIC) && inst.operand("data0").is_none();
            return Some(Self {
                row,
                first: (inst.modifier(Modifier::Offset) as u32, first),
                second: None,
                from_lds,
                alignment,
                may_drop,
                limited_size,
            });
        }
        let mut second = Transfer::new(target, inst, access, "data1")?;
        let dwords = access.ty.bits() as usize / 32;
        if let Transfer::Load { to: Destination { row, .. }, .. } | Transfer::Atomic(Atomic { result: Some(row), .. }) =
            &mut second
        {
            *row += dwords;
        }
        let offset = |modifier| inst.modifier(modifier) as u32 * u32::from(access.stride) * 4 * dwords as u32;
        let first = (offset(Modifier::Offset0), first);
        let second = Some((offset(Modifier::Offset1), second));
        Some(Self { row, first, second, from_lds: false, alignment, may_drop, limited_size })
    }
}

pub fn locate(bases: &Lanes, offset: u32, mask: u64) -> Located {
    Located::new(Space::Lds, bases.map(|base| base.wrapping_add(offset).into()), mask)
}

impl Execute for Lds {
    fn execute(&self, wave: &mut Wave, memory: &mut Memory) -> Checked {
        let bases = match self.row {
            Some(row) => wave.vectors[row],
            None => std::array::from_fn(|lane| (wave.scalar(Reg::M0) & 0xffff) + 4 * lane as u32),
        };
        let exec = if self.may_drop { somewhere(wave.exec(), &bases) } else { wave.exec() };
        if let Some(size) = self.limited_size {
            for (offset, _) in std::iter::once(&self.first).chain(&self.second) {
                check_limit(&locate(&bases, if self.from_lds { 0 } else { *offset }, exec), size, wave)?;
            }
        }
        match (&self.first, &self.second) {
            ((offset, Transfer::Atomic(atomic)), None) if self.from_lds => {
                with_lds_operand(atomic, &bases, *offset, wave, memory)
            }
            // The result of the first exchange may be the data of the second.
            ((offset, Transfer::Atomic(first)), Some((second_offset, Transfer::Atomic(second)))) => {
                let first_old =
                    first.apply(&locate(&bases, *offset, exec), &first.operands(wave), wave.mode, memory)?;
                let second_old =
                    second.apply(&locate(&bases, *second_offset, exec), &second.operands(wave), wave.mode, memory)?;
                first.deliver(wave, &first_old, exec);
                second.deliver(wave, &second_old, exec);
                Ok(())
            }
            (first, second) => std::iter::once(first).chain(second).try_for_each(|(offset, transfer)| {
                let located = locate(&bases, *offset, exec);
                self.alignment.check(&located)?;
                transfer.run(&located, wave, memory)
            }),
        }
    }
}

/// The distance to the operand is a signed 15-bit number of dwords: the offset's, or with its top bit the address's.
fn with_lds_operand(atomic: &Atomic, bases: &Lanes, offset: u32, wave: &Wave, memory: &mut Memory) -> Checked {
    let in_address = offset >> 15 != 0;
    let targets = bases.map(|base| if in_address { base & 0x1ffff } else { base });
    let distance = |lane: usize| (if in_address { bases[lane] } else { offset << 17 }) as i32 >> 17;
    let sources =
        locate(&std::array::from_fn(|lane| targets[lane].wrapping_add_signed(4 * distance(lane))), 0, wave.exec());
    let mut data: WideLanes = [0; MAX_LANES];
    for offset in (0..atomic.size()).step_by(4) {
        let parts = memory.read(&sources.piece(offset, 4), 4)?;
        for (value, part) in data.iter_mut().zip(parts) {
            *value |= u64::from(part) << (8 * offset);
        }
    }
    atomic.apply(&locate(&targets, 0, wave.exec()), &[data, [0; MAX_LANES]], wave.mode, memory).map(drop)
}

/// `ds_append` and `ds_consume`: one atomic for the whole wave, by the number of its active lanes.
pub struct Counter {
    row: usize,
    offset: u32,
    sign: i64,
}

impl Counter {
    pub fn new(inst: &Inst) -> Option<Self> {
        let sign = match inst.opcode {
            Opcode::DS_APPEND => 1,
            Opcode::DS_CONSUME => -1,
            _ => return None,
        };
        Some(Self { row: operand::row(inst, "vdst")?, offset: inst.modifier(Modifier::Offset) as u32, sign })
    }
}

impl Execute for Counter {
    fn execute(&self, wave: &mut Wave, memory: &mut Memory) -> Checked {
        let exec = wave.exec();
        let address = (wave.scalar(Reg::M0) & 0xffff) + self.offset;
        let first_lane =
            Request { space: Space::Lds, addresses: [address.into(); MAX_LANES], mask: exec & exec.wrapping_neg() };
        let mut before = 0;
        memory.update(&first_lane, 4, &mut |_, old| {
            before = old as u32;
            old.wrapping_add_signed(self.sign * i64::from(exec.count_ones()))
        })?;
        wave.merge_lanes(self.row, &[before; MAX_LANES], exec);
        Ok(())
    }
}

//! Scalar memory instructions: one access for the whole wave, whatever EXEC is.

use gcn_isa::{Access, Feature, MemoryOp, Modifier, Opcode, Reg, Target};
use gcn_mc::{Inst, Operand};

use super::buffer::{Resource, WideResource};
use super::lanes::{Memory, from_bytes, to_bytes};
use super::spaces::Direction;
use super::{Execute, atomic};
use crate::error::{Cause, Checked};
use crate::operand;
use crate::wave::Wave;

/// The most dwords of one access.
pub const MAX_DWORDS: usize = 16;

/// A scalar load, store or atomic.
pub struct Scalar {
    target: Target,
    access: Access,
    /// An address, or a buffer descriptor.
    base: Reg,
    scalar_offset: Operand,
    /// The bytes that one step of the offset register stands for.
    scale: u64,
    offset: i64,
    result: Option<Reg>,
    data: Option<Reg>,
}

impl Scalar {
    pub fn new(target: Target, inst: &Inst) -> Option<Self> {
        const IN_SCRATCH: [Opcode; 6] = [
            Opcode::S_SCRATCH_LOAD_DWORD,
            Opcode::S_SCRATCH_LOAD_DWORDX2,
            Opcode::S_SCRATCH_LOAD_DWORDX4,
            Opcode::S_SCRATCH_STORE_DWORD,
            Opcode::S_SCRATCH_STORE_DWORDX2,
            Opcode::S_SCRATCH_STORE_DWORDX4,
        ];
        let access = inst.opcode.access()?;
        let unit = if inst.modifiers.has(Modifier::ScaleOffset) { access.ty.bits() / 8 } else { 1 };
        Some(Self {
            target,
            access,
            base: operand::register(inst, "sbase")?,
            scalar_offset: inst.operand("soffset")?,
            scale: if IN_SCRATCH.contains(&inst.opcode) { 64 } else { unit.into() },
            offset: i64::from(inst.modifier(Modifier::Offset)) * i64::from(target.processor().smem_offset_unit),
            result: operand::register(inst, "sdst"),
            data: operand::register(inst, "sdata"),
        })
    }

    /// The address, and how many of the `size` bytes there are in range. Each part is rounded down by itself.
    fn locate(&self, size: usize, wave: &Wave) -> Checked<(u64, usize)> {
        let aligned = |part: u64| part & !(size.min(4) as u64 - 1);
        let offset = aligned(wave.operand(self.scalar_offset) * self.scale).wrapping_add(aligned(self.offset as u64));
        if (offset as i64) < 0 && !(self.target.has(Feature::SignedGlobalIndex) && self.base.dwords() < 4) {
            return Err(Cause::Address.fault("the offsets of a scalar memory access add up to less than zero"));
        }
        if self.base.dwords() < 4 {
            return Ok((aligned(wave.pair(self.base)).wrapping_add(offset), size));
        }
        if self.target.has(Feature::WideBuffers) {
            let resource = WideResource::read(self.target, wave, self.base);
            let room = resource.size.saturating_sub(offset).min(size as u64);
            return Ok((aligned(resource.base) + offset, aligned(room) as usize));
        }
        let resource = Resource::read(wave, self.base);
        let room = (u64::from(resource.stride.max(1)) * u64::from(resource.records)).saturating_sub(offset);
        Ok((aligned(resource.base) + offset, aligned(room.min(size as u64)) as usize))
    }
}

impl Execute for Scalar {
    fn execute(&self, wave: &mut Wave, memory: &mut Memory) -> Checked {
        let Access { op, ty, .. } = self.access;
        let size = ty.bits() as usize / 8;
        let (address, room) = self.locate(size, wave)?;
        let registers =
            |reg: Option<Reg>| reg.map_or(0..0, |reg| reg.index().into()..(reg.index() + reg.dwords()).into());
        let [mut data, mut result] = [[[0; 4]; MAX_DWORDS]; 2];
        for (bytes, word) in data.iter_mut().zip(&wave.scalars[registers(self.data)]) {
            *bytes = word.to_le_bytes();
        }
        let data = data.as_flattened();
        let result_bytes = result.as_flattened_mut();
        match op {
            _ if room == 0 => {}
            MemoryOp::Load | MemoryOp::LoadSigned => {
                memory.scalar(address, room, Direction::Read, |bytes| result_bytes[..room].copy_from_slice(bytes))?;
                if op == MemoryOp::LoadSigned && result_bytes[size - 1] >> 7 != 0 {
                    result_bytes[size..4].fill(u8::MAX);
                }
            }
            MemoryOp::Store => {
                memory.scalar(address, room, Direction::Write, |bytes| bytes.copy_from_slice(&data[..room]))?
            }
            _ if room < size => {}
            _ => memory.scalar(address, size, Direction::Write, |bytes| {
                result_bytes[..size].copy_from_slice(bytes);
                let [old, data, data2] = [bytes, &data[..size], &data[size..2 * size]].map(from_bytes);
                to_bytes(atomic::combine(op, ty, old, data, data2), bytes);
            })?,
        }
        let results = wave.scalars[registers(self.result)].iter_mut().take(size.div_ceil(4));
        for (word, bytes) in results.zip(result) {
            *word = u32::from_le_bytes(bytes);
        }
        Ok(())
    }
}

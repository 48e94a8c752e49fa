//! The asynchronous copies between global memory and LDS, in which each lane has an address in both.

use gcn_isa::{Access, MemoryOp, Modifier};
use gcn_mc::Inst;

use super::lanes::{Addresses, Memory, Request, Space};
use super::lds::somewhere;
use super::transfer::Located;
use crate::error::Checked;
use crate::operand;
use crate::wave::{Wave, lanes_in};

pub struct LaneCopy {
    /// The row of the addresses in LDS, and what is added to them.
    row: usize,
    offset: i32,
    size: u32,
    loads: bool,
}

impl LaneCopy {
    pub fn new(inst: &Inst, access: Access) -> Option<Self> {
        let offset = inst.modifier(Modifier::Offset);
        let loads = access.op == MemoryOp::CopyToLds;
        Some(Self { row: operand::row(inst, "lds")?, offset, size: access.ty.bits() / 8, loads })
    }

    /// Copies from or to the global addresses `at`.
    pub fn run(&self, at: &Located, wave: &Wave, memory: &mut Memory) -> Checked {
        let addresses: Addresses =
            wave.vectors[self.row].map(|address| address.wrapping_add_signed(self.offset).into());
        let mask = if self.loads { somewhere(at.request.mask, &wave.vectors[self.row]) } else { at.request.mask };
        let local = Request { space: Space::Lds, addresses, mask };
        let global = Request { mask, ..at.request };
        let (from, to) = if self.loads { (&global, &local) } else { (&local, &global) };
        let unit = self.size.min(4) as usize;
        for offset in (0..self.size).step_by(4) {
            let values = memory.read(&from.advanced(offset), unit)?;
            memory.write(&to.advanced(offset), unit, &values)?;
        }
        if self.loads {
            let ranges = lanes_in(local.mask).map(|lane| addresses[lane]..addresses[lane] + u64::from(self.size));
            memory.lds_loads.begin_scattered(ranges, "asynccnt");
        }
        Ok(())
    }
}

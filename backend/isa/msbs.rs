//! The VGPRs beyond v255. An instruction has the low eight bits of a VGPR's number, and MODE has the other two.

use crate::{Feature, Flags, MemoryOp, Opcode, Reg, RegFile, Target};

/// Those two bits for each of the four kinds of operand, in the order of MODE: the result, and then three sources.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct Msbs(pub u8);

impl Msbs {
    /// Where they start in MODE.
    pub const FIRST_MODE_BIT: u32 = 12;

    /// Those that `s_set_vgpr_msb` asks for. It has the result's last.
    pub fn of_immediate(immediate: u32) -> Self {
        Self((immediate as u8).rotate_left(2))
    }

    /// The immediate that asks for them. The hardware ignores its high byte, where a trap handler finds the old ones.
    pub fn immediate(self, old: Self) -> u32 {
        u16::from_le_bytes([self, old].map(|msbs| msbs.0.rotate_right(2))).into()
    }

    /// The register that an instruction means by the one that it names at an index into its operands.
    pub fn apply(self, opcode: Opcode, index: usize, named: Reg) -> Reg {
        match opcode.first_msb(index) {
            Some(bit) if named.file() == RegFile::Vector => {
                named.part(2 * RegFile::NAMEABLE * u16::from(self.0 >> bit & 3), named.unit_count())
            }
            _ => named,
        }
    }
}

impl Reg {
    /// The two high bits of a VGPR's number. For any other register they are zero.
    #[inline]
    pub const fn msbs(self) -> u8 {
        (self.index() / RegFile::NAMEABLE) as u8
    }

    /// The register as an instruction names it.
    #[inline]
    pub const fn without_msbs(self) -> Self {
        Self::from_units(self.first_unit() - 2 * RegFile::NAMEABLE * self.msbs() as u16, self.unit_count())
    }
}

impl Opcode {
    /// Where [`Msbs`] has the bits for an operand. `None` for the scales of a matrix product, which end at v255.
    pub fn first_msb(self, index: usize) -> Option<u8> {
        let infos = self.operands();
        let index = infos[index].tied.map_or(index, usize::from);
        let kind = match infos[index].name() {
            "scale_a" | "scale_b" => return None,
            "d2" | "addr" | "vaddr" => 1,
            "vdata" if self.flags().contains(Flags::BUFFER) => 0,
            "lds" if self.access().is_some_and(|access| access.op == MemoryOp::CopyToLds) => 0,
            "data0" | "vdata" | "lds" => 2,
            "data1" => 3,
            _ => (index + 1).saturating_sub(self.def_count()).min(3),
        };
        Some(2 * kind as u8)
    }
}

impl Target {
    /// The most VGPRs that a wave can have.
    #[inline]
    pub fn addressable_vgprs(self) -> u16 {
        if self.has(Feature::HighVgprs) { RegFile::Vector.dwords() } else { RegFile::NAMEABLE }
    }

    /// Whether a register, if it is a VGPR, ends within those.
    pub fn reaches(self, reg: Reg) -> bool {
        reg.file() != RegFile::Vector || reg.index() + reg.dwords() <= self.addressable_vgprs()
    }
}

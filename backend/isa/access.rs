//! What a memory instruction does to memory, in terms that all families share.

use crate::opcode::Opcode;
use crate::table::generated;
use crate::types::{Type, TypeKind};

generated!("accesses");

/// A half of a 32-bit register.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Half {
    /// Bits 0 to 15.
    Low,
    /// Bits 16 to 31.
    High,
}

/// The effect of a memory instruction. Its flags say how it finds the address.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Access {
    /// What it does at the address.
    pub op: MemoryOp,
    /// The type in memory, at one address.
    pub ty: Type,
    /// For a `d16` instruction, the half of the register that it reads or writes.
    pub half: Option<Half>,
    /// For a DS instruction with two addresses, the elements that one step of an offset stands for. Otherwise 0.
    pub stride: u8,
    /// Whether each lane adds four times its number to the address, which then has no VGPR.
    pub adds_lane: bool,
}

/// What decides the sizes of an image instruction's data and address.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct ImageShape {
    /// How many whole dwords come first in the address: offset, bias and the value to compare with.
    pub extras: u8,
    /// Whether the address has the coordinates of the dimension.
    pub coordinates: bool,
    /// Whether it ends with a level of detail, a clamp or a mip level.
    pub level: bool,
    /// The bits of each gradient, or 0 if it has none.
    pub gradient_bits: u8,
    /// Whether the result has four components whatever `dmask` is.
    pub gathers: bool,
    /// Whether the image must be a multisampled one.
    pub multisampled: bool,
    /// For ray tracing, the dwords of each part of the address, and then zeros. Without and with `a16`.
    pub ray: [[u8; 5]; 2],
}

impl ImageShape {
    /// Whether the address is a ray.
    pub fn is_ray(&self) -> bool {
        self.ray[0][0] != 0
    }
}

bitflags::bitflags! {
    /// The switches of a legalized operation on an image.
    #[derive(Clone, Copy, PartialEq, Eq, Debug)]
    pub struct ImageSwitches: u32 {
        /// A further word of the result says whether the access failed.
        const TFE = 1 << 0;
        /// A further word of the result warns of a level of detail that was clamped.
        const LWE = 1 << 1;
        /// The coordinates count texels.
        const UNORM = 1 << 2;
        /// The coordinates have 16 bits.
        const A16 = 1 << 3;
        /// The gradients have 16 bits.
        const G16 = 1 << 4;
        /// The data has 16 bits for each component.
        const D16 = 1 << 5;
    }
}

impl Opcode {
    /// What it does to memory, if it is a load, a store or an atomic.
    #[inline]
    pub fn access(self) -> Option<Access> {
        ACCESSES.get(usize::from(ACCESS_OF[self.index()])).copied()
    }

    /// The make-up of its operands, if it is an image instruction.
    #[inline]
    pub fn image_shape(self) -> Option<&'static ImageShape> {
        IMAGE_SHAPES.get(usize::from(IMAGE_SHAPE_OF[self.index()]))
    }
}

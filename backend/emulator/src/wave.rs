//! The registers of one wave: all that an ALU instruction can see or change.

use gcn_isa::{Reg, RegFile};

use crate::alu::Workspace;

/// The most lanes in a wave.
pub const MAX_LANES: usize = 64;

/// How many 32-bit registers the scalar file has room for, and that of the AGPRs.
pub const FILE_SIZE: usize = RegFile::NAMEABLE as usize;

/// How many vector registers there are: VGPRs and AGPRs.
pub const ROWS: usize = Reg::UNITS / 2 - FILE_SIZE;

/// One VGPR or AGPR. A wave of 32 lanes uses the first half, and the second holds nothing.
pub type Lanes = [u32; MAX_LANES];

/// The register files of a wave, and its floating-point mode.
///
/// Nothing here checks that a register is the wave's own, or ready: that is done before an instruction runs.
pub struct Wave {
    /// SGPRs and the named registers, by [`Reg::index`]. SCC is 0 or 1, and NULL stays 0.
    pub scalars: [u32; FILE_SIZE],
    /// VGPRs and then AGPRs, by [`Wave::row`].
    pub vectors: Box<[Lanes; ROWS]>,
    /// The MODE register.
    pub mode: Mode,
    lanes: usize,
    /// Made by the first vector instruction, and kept for the next.
    pub(crate) workspace: Option<Box<Workspace>>,
}

impl Wave {
    /// A wave of 32 or 64 lanes, all active, with every other register zero.
    pub fn new(lanes: usize) -> Self {
        let vectors = vec![[0; MAX_LANES]; ROWS].try_into().expect("the length is the array's");
        let mut wave = Self { scalars: [0; FILE_SIZE], vectors, mode: Mode::DEFAULT, lanes, workspace: None };
        wave.set_mask(Reg::EXEC, wave.all_lanes());
        wave
    }

    /// The number of lanes: 32 or 64.
    #[inline]
    pub fn lanes(&self) -> usize {
        self.lanes
    }

    /// A mask with a bit for each lane.
    #[inline]
    pub fn all_lanes(&self) -> u64 {
        u64::MAX >> (MAX_LANES - self.lanes)
    }

    /// The active lanes.
    #[inline]
    pub fn exec(&self) -> u64 {
        self.mask(Reg::EXEC)
    }

    /// The lane mask that starts at a scalar register: one register or two, by the wave's size.
    #[inline]
    pub fn mask(&self, reg: Reg) -> u64 {
        self.pair(reg) & self.all_lanes()
    }

    /// Writes the lane mask that starts at a scalar register.
    #[inline]
    pub fn set_mask(&mut self, reg: Reg, mask: u64) {
        if self.lanes == MAX_LANES { self.set_pair(reg, mask) } else { self.set_scalar(reg, mask as u32) }
    }

    /// The first 32 bits of a scalar register.
    #[inline]
    pub fn scalar(&self, reg: Reg) -> u32 {
        self.scalars[usize::from(reg.index())]
    }

    /// Writes the first 32 bits of a scalar register.
    #[inline]
    pub fn set_scalar(&mut self, reg: Reg, value: u32) {
        self.scalars[usize::from(reg.index())] = value;
    }

    /// The first 64 bits from a scalar register on.
    #[inline]
    pub fn pair(&self, reg: Reg) -> u64 {
        let index = usize::from(reg.index());
        u64::from(self.scalars[index]) | u64::from(self.scalars[(index + 1) % FILE_SIZE]) << 32
    }

    /// Writes the first 64 bits from a scalar register on.
    #[inline]
    pub fn set_pair(&mut self, reg: Reg, value: u64) {
        let index = usize::from(reg.index());
        self.scalars[index] = value as u32;
        self.scalars[(index + 1) % FILE_SIZE] = (value >> 32) as u32;
    }

    /// Where in [`Self::vectors`] a VGPR or AGPR starts. A tuple goes on in the following rows.
    #[inline]
    pub const fn row(reg: Reg) -> usize {
        (reg.first_unit() - RegFile::Vector.first_unit()) as usize / 2
    }
}

/// The numbers of the lanes in a mask, lowest first.
#[inline]
pub fn lanes_in(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize % MAX_LANES);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

/// How a result that is not exact is rounded.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Rounding {
    /// To the nearest, and ties to even.
    NearestEven,
    /// Towards positive infinity.
    Up,
    /// Towards negative infinity.
    Down,
    /// Towards zero.
    TowardZero,
}

/// The bits of the MODE register. Widths are 16, 32 or 64; 16 and 64 share their fields.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Mode(pub u32);

impl Mode {
    /// What compilers ask for unless told otherwise: round to nearest, keep denormals, DX10 clamp, IEEE.
    pub const DEFAULT: Self = Self(0x3f0);
    /// The same without IEEE mode, as shaders have it.
    pub const SHADER: Self = Self(0x1f0);

    /// How results of this width are rounded.
    #[inline]
    pub fn rounding(self, width: u32) -> Rounding {
        match self.field(0, width) {
            0 => Rounding::NearestEven,
            1 => Rounding::Up,
            2 => Rounding::Down,
            _ => Rounding::TowardZero,
        }
    }

    /// Whether denormal sources of this width are read as zero.
    #[inline]
    pub fn flushes_sources(self, width: u32) -> bool {
        self.field(4, width) & 1 == 0
    }

    /// Whether denormal results of this width become zero.
    #[inline]
    pub fn flushes_results(self, width: u32) -> bool {
        self.field(4, width) & 2 == 0
    }

    /// The same, but with denormals of every width read and written as zero.
    #[inline]
    pub fn without_denormals(self) -> Self {
        Self(self.0 & !0xf0)
    }

    /// Whether clamping turns a NaN into zero. Always so on processors without this bit.
    #[inline]
    pub fn dx10_clamp(self) -> bool {
        self.0 >> 8 & 1 != 0
    }

    /// Whether signalling NaNs are quieted and propagated, and output modifiers ignored.
    #[inline]
    pub fn ieee(self) -> bool {
        self.0 >> 9 & 1 != 0
    }

    /// Whether a 16-bit or 8-bit result that overflows becomes the largest number in place of infinity.
    #[inline]
    pub fn clamps_f16_overflow(self) -> bool {
        self.0 >> 23 & 1 != 0
    }

    #[inline]
    fn field(self, first_bit: u32, width: u32) -> u32 {
        self.0 >> (first_bit + if width == 32 { 0 } else { 2 }) & 3
    }
}

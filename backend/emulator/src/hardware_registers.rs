//! The registers that `s_getreg_b32` and `s_setreg_b32` reach.

use gcn_isa::{Notation, Reg, Target};

use crate::memory::{PRIVATE_APERTURE, SHARED_APERTURE};
use crate::step::Context;

/// Where a hardware register's value is.
#[derive(Clone, Copy)]
enum Home {
    Mode,
    Scalar(Reg),
    Apertures,
    Cycles,
    /// In [`HardwareRegisters`], by its id.
    Plain(usize),
}

const HOMES: [(&str, Home); 7] = [
    ("HW_REG_MODE", Home::Mode),
    ("HW_REG_WAVE_MODE", Home::Mode),
    ("HW_REG_FLAT_SCR_LO", Home::Scalar(Reg::FLAT_SCRATCH_LO)),
    ("HW_REG_FLAT_SCR_HI", Home::Scalar(Reg::FLAT_SCRATCH_HI)),
    ("HW_REG_SH_MEM_BASES", Home::Apertures),
    ("HW_REG_SHADER_CYCLES", Home::Cycles),
    ("HW_REG_SHADER_CYCLES_LO", Home::Cycles),
];

/// The registers that have no effect here. They start as 0, and read back what was written.
pub type HardwareRegisters = [u32; 64];

/// Some bits of a hardware register.
#[derive(Clone, Copy)]
pub struct HardwareField {
    home: Home,
    shift: u32,
    mask: u32,
}

impl HardwareField {
    /// The field that an instruction's immediate names: the id in 6 bits, the offset in 5, and the size less one in 5.
    pub fn new(target: Target, immediate: u32) -> Self {
        let id = immediate & 63;
        let shift = immediate >> 6 & 31;
        let size = (immediate >> 11 & 31) + 1;
        let named =
            HOMES.into_iter().find(|(name, _)| Notation::HardwareRegister.value(target, name) == Some(id as i32));
        let home = named.map_or(Home::Plain(id as usize), |(_, home)| home);
        Self { home, shift, mask: u32::MAX >> (32 - size) << shift }
    }

    /// `size` bits of MODE from bit `shift`.
    pub fn of_mode(shift: u32, size: u32) -> Self {
        Self { home: Home::Mode, shift, mask: ((1 << size) - 1) << shift }
    }

    pub fn get(self, context: &Context) -> u32 {
        let whole = match self.home {
            Home::Mode => context.wave.mode.0,
            Home::Scalar(reg) => context.wave.scalar(reg),
            Home::Apertures => (SHARED_APERTURE >> 32 | PRIVATE_APERTURE >> 48) as u32,
            Home::Cycles => context.clock.now() as u32,
            Home::Plain(id) => context.hardware_registers[id],
        };
        (whole & self.mask) >> self.shift
    }

    pub fn set(self, context: &mut Context, value: u32) {
        let whole = match self.home {
            Home::Mode => &mut context.wave.mode.0,
            Home::Scalar(reg) => &mut context.wave.scalars[usize::from(reg.index())],
            Home::Apertures | Home::Cycles => return,
            Home::Plain(id) => &mut context.hardware_registers[id],
        };
        *whole = *whole & !self.mask | value << self.shift & self.mask;
    }
}

//! A strict emulator of AMD GPU kernels.

pub mod alu;
pub mod wave;

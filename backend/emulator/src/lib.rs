//! A strict emulator of AMD GPU kernels.

pub mod wave;

//! A strict emulator of AMD GPU kernels.

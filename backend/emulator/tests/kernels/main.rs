//! Small kernels in assembly, run through the library.

mod buffers;
mod cdna5;
mod control;
mod gfx7_gfx8;
mod kernel;
mod launch;
mod lds;
mod memory;
mod reports;
mod shaders;
mod threads;
mod waits;
